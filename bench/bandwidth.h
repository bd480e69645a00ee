/* What bounds a crowd on many threads: how fast the machine writes memory. */
#ifndef BENCH_BANDWIDTH_H
#define BENCH_BANDWIDTH_H

#include <stddef.h>
#include <stdint.h>

/* Bytes a nanosecond, at best, with that many threads filling that many bytes between them. */
double write_bandwidth(size_t bytes, uint32_t threads);

#endif
