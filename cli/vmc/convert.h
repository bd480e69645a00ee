/* A VMC recording as a model with one clip. */
#ifndef SINEW_CLI_VMC_CONVERT_H
#define SINEW_CLI_VMC_CONVERT_H

#include "asset.h"

typedef struct cli_convert_arguments {
    const char *output, *avatar, *name;
    uint32_t bones, sample_limit;
    sinew_hips_mode hips;
    cli_load_arguments load;
} cli_convert_arguments;

/* It writes no file, and ignores `output`. */
sinew_result cli_convert_take(const char *path, const cli_convert_arguments *arguments,
                              sinew_model **out, sinew_error *error);

#endif
