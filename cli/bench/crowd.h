/* The crowd that `sinew bench` times, on the CPU or on a GPU. */
#ifndef SINEW_CLI_BENCH_CROWD_H
#define SINEW_CLI_BENCH_CROWD_H

#include "asset.h"
#include "json.h"

enum { CLI_CROWD_TIMES = 5 };

typedef struct cli_crowd {
    const cli_asset *asset;
    uint32_t count;
    sinew_evaluator_desc cpu;
    sinew_evaluation *evaluations; /* With no outputs. */
    sinew_op *ops;
    uint32_t frames;                 /* Timed. */
    double seconds[CLI_CROWD_TIMES]; /* The median of each. The first is the whole frame. */
} cli_crowd;

/* Each character blends the asset's clips, at its own phases and weights. */
sinew_result cli_crowd_populate(cli_crowd *crowd, sinew_error *error);
void cli_crowd_free(cli_crowd *crowd);

/* Runs one frame, and gives up to CLI_CROWD_TIMES times. */
typedef sinew_result (*cli_frame_fn)(const cli_crowd *crowd, void *user, double *seconds,
                                     sinew_error *error);

sinew_result cli_crowd_measure(cli_crowd *crowd, cli_frame_fn run, void *user, sinew_error *error);

/* What every report starts with. The object is left open. */
void cli_crowd_start_json(const cli_crowd *crowd, cli_json *json);
void cli_crowd_print_title(const cli_crowd *crowd);

#endif
