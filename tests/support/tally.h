#ifndef SINEW_TESTS_TALLY_H
#define SINEW_TESTS_TALLY_H

#include <sinew/base.h>

/* Counts what is allocated through it, and refuses the allocation numbered `fail_at`, from 1. */
typedef struct tally {
    _Atomic long allocations, live;
    long fail_at;
} tally;
sinew_allocator tallying_allocator(tally *t);

#endif
