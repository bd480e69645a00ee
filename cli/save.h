/* Writing a command's output. A model takes the format that the extension names. */
#ifndef SINEW_CLI_SAVE_H
#define SINEW_CLI_SAVE_H

#include "command.h"

/* Call it before any long work: the name must end in .glb, .bvh, .vrma or .sinew. */
sinew_result cli_check_model_output(const char *output, sinew_error *error);

/* Whether the format holds a single clip and no geometry. */
bool cli_holds_one_clip(const char *output);

/* For the table of each command that saves a model. */
#define CLI_SAMPLE_LIMIT_OPTION(offset)                                                          \
    {                                                                                            \
        "sample-limit", "N", CLI_COUNT, offset,                                                  \
            .min = 1, .max = UINT32_MAX,                                                         \
            .help =                                                                              \
                "the most frames times bones of a BVH or VRMA (default 4194304, plus 256 a key)" \
    }

/* Saves the clips as they are, exact or compressed, and prints a line that says what was written.
 */
sinew_result cli_save_model(const sinew_model *model, const char *output, uint32_t sample_limit,
                            sinew_error *error);

/* With no `output`, it goes to standard output. */
sinew_result cli_save_text(const char *text, const char *output, sinew_error *error);

#endif
