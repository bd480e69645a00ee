/* The clips, blends and layers that a command line asks for, played on one character. */
#ifndef SINEW_CLI_MOTION_H
#define SINEW_CLI_MOTION_H

#include "performance.h"

/* A layer or an additive. */
typedef struct cli_overlay_arguments {
    const char *clip;
    cli_texts mask;
    double weight;
} cli_overlay_arguments;

typedef struct cli_motion_arguments {
    cli_texts clips;
    cli_numbers weights;
    cli_overlay_arguments layer, additive;
    const char *additive_base;
    const char *file; /* With one, `clips` names one of its clips. */
    bool no_springs, mirror;
} cli_motion_arguments;

#define CLI_MOTION_DEFAULTS \
    { .layer.weight = 1, .additive.weight = 1 }

extern const cli_option cli_motion_options[];

/* Fills a field that is a cli_isa_choice. */
typedef uint32_t cli_isa_choice;
extern const cli_option cli_isa_options[];
sinew_result cli_choose_isa(cli_isa_choice choice, sinew_isa *isa, sinew_error *error);

typedef struct cli_overlay {
    const sinew_clip *clip; /* NULL if there is none. */
    sinew_mask *mask;
    float weight;
} cli_overlay;

typedef struct cli_motion {
    const cli_asset *asset;
    double duration;

    /* The pose from the latest cli_motion_evaluate. */
    sinew_matrix *model;
    float *morph_weights;

    sinew_isa isa;
    sinew_evaluator *evaluator;
    sinew_op *ops; /* Starts with the blend's clips. */
    uint32_t blend_count;
    double blend_duration;
    cli_overlay layer, additive;
    const sinew_clip *additive_base;

    cli_performance performance; /* If it has a clip, it plays in place of all those. */
} cli_motion;

/* Close it even if opening fails. */
sinew_result cli_motion_open(cli_motion *motion, cli_asset *asset,
                             const cli_motion_arguments *arguments, cli_isa_choice isa,
                             sinew_error *error);
void cli_motion_close(cli_motion *motion);

/* Whether the command line asks for any clip. */
bool cli_motion_given(const cli_motion_arguments *arguments);

sinew_result cli_check_finite(const sinew_mesh *mesh, const sinew_matrix *model,
                              sinew_error *error);

/* Time is clamped to the duration. Fails if the pose is not finite. */
sinew_result cli_motion_evaluate(cli_motion *motion, double time, sinew_error *error);

#endif
