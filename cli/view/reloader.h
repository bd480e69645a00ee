/* Loads a show again whenever its files change, on a thread of its own, so that the world runs on
 * while a large model compresses. */
#ifndef SINEW_CLI_VIEW_RELOADER_H
#define SINEW_CLI_VIEW_RELOADER_H

#include "show.h"

typedef struct cli_reloader cli_reloader;

/* Make it before the first load, so that a save during that one is not missed. */
sinew_result cli_reloader_create(const char *path, const cli_view_arguments *arguments,
                                 cli_reloader **out, sinew_error *error);
void cli_reloader_destroy(cli_reloader *reloader);

/* The latest attempt, for the caller to free; false if there has been none since the last. */
bool cli_reloader_take(cli_reloader *reloader, cli_show *show);

#endif
