/* All that the benchmark needs of the operating system. */
#ifndef BENCH_PLATFORM_H
#define BENCH_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

/* Nanoseconds. */
typedef double (*clock_fn)(void);
double thread_clock(void);
double wall_clock(void);

typedef struct child {
    FILE *input, *output; /* Its standard input and output. */
    long id;
} child;

/* Finds the program on PATH and uses no shell. */
bool child_start(child *process, char *const arguments[]);
/* Closes its input and waits for it. */
void child_finish(child *process);

#endif
