/* Failure, memory and random numbers. A benchmark has nothing to save, so failures end it. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <sinew/sinew.h>

#ifdef __cplusplus
#define BENCH_NORETURN [[noreturn]]
extern "C" {
#else
#define BENCH_NORETURN _Noreturn
#endif

/* A line on standard error. `fail` then exits with status 1. */
void note(const char *format, ...);
BENCH_NORETURN void fail(const char *format, ...);
void require(sinew_result result, const sinew_error *error);

/* Zeroed, aligned to 64 and never NULL. */
void *new_array(size_t count, size_t item_size);
void free_array(void *memory);

void sort_numbers(double *values, size_t count);

/* In [0, 1), and a function of its arguments alone, so that every contender sees the same. */
double random_at(uint64_t stream, uint64_t index);

/* All that a library has asked for so far; freeing takes nothing off. */
typedef struct tally {
    uint64_t allocations, bytes;
} tally;

/* Everything that sinew allocates in this program goes through this. */
extern const sinew_allocator counting_allocator;
tally counting_allocator_tally(void);
/* The bytes that are not yet freed. */
uint64_t counting_allocator_held(void);

#ifdef __cplusplus
}
#endif
#endif
