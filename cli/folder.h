/* The files that --clips names, one by one or by their folder. */
#ifndef SINEW_CLI_FOLDER_H
#define SINEW_CLI_FOLDER_H

#include "command.h"

/* Appends a copy of each path, or for a folder the paths of the animation files in it, in order of
 * name and without `model`. The caller frees the list with cli_free_texts, even on failure. */
sinew_result cli_list_clip_files(const cli_texts *paths, const char *model, cli_texts *out,
                                 sinew_error *error);

#endif
