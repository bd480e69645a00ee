/* `sinew bench --gpu`. */
#ifndef SINEW_CLI_BENCH_GPU_H
#define SINEW_CLI_BENCH_GPU_H

#include "bench/crowd.h"

typedef struct cli_gpu_arguments {
    bool on, skin;
    const char *device;
} cli_gpu_arguments;

extern const cli_option cli_gpu_options[];

/* Populates and times the crowd, compares it with the CPU's, and prints the report. */
sinew_result cli_bench_gpu(cli_crowd *crowd, const cli_gpu_arguments *arguments, bool json,
                           sinew_error *error);

#endif
