/* The options that say how a file is read, which most commands share. */
#ifndef SINEW_CLI_LOAD_ARGUMENTS_H
#define SINEW_CLI_LOAD_ARGUMENTS_H

#include "command.h"

/* In the order of sinew_hips_mode. */
#define CLI_HIPS_CHOICES "auto|sent|scaled|grounded|rest"

typedef struct cli_load_arguments {
    bool exact, compact, allow_outside_files, retarget;
    uint32_t memory_limit, file_limit; /* MiB. */
    uint32_t bone_limit, key_limit, duration_limit, depth_limit;
    double tolerance, scale;
    sinew_axis up, forward;
    cli_texts clip_files, trims;
    sinew_hips_mode hips_mode;
    const char *hips, *map, *motion_map;

    /* Optional: also told of warnings, and of every error in a graph. */
    sinew_problem_fn report;
    void *user;
} cli_load_arguments;

extern const cli_option cli_load_options[];
extern const cli_option cli_tolerance_options[]; /* More of them, for commands that compress. */
extern const cli_option cli_reading_options[];   /* Just those that let a file be read. */
extern const cli_option cli_avatar_options[];    /* Those, and the model's mapping. */
extern const cli_option cli_recording_options[]; /* Just the limits of a recording's reader. */
extern const cli_option cli_mapping_options[];   /* Just those of retargeting. */

/* Refuses options that contradict each other. */
sinew_result cli_check_load_arguments(const cli_load_arguments *load, sinew_error *error);

/* Prints a warning and reports it. It fits sinew_warning_fn, with the arguments as `load`. */
void cli_load_warn(const char *message, void *load);

/* For loading exact clips, with warnings on standard error. */
sinew_load_options cli_load_options_of(const cli_load_arguments *load);

static inline bool cli_changes_model(const cli_load_arguments *load) {
    return load->clip_files.count || load->hips || load->trims.count;
}

/* The name of an option that was given and that sets the clips' form, or NULL. */
static inline const char *cli_compression_option(const cli_load_arguments *load) {
    return load->exact           ? "exact"
           : load->tolerance > 0 ? "tolerance"
           : load->compact       ? "compact"
                                 : NULL;
}

#endif
