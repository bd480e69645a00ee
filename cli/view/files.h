/* The files that a show is made from. They are looked at by name, so it makes no difference whether
 * an editor writes into a file or renames another over it. */
#ifndef SINEW_CLI_VIEW_FILES_H
#define SINEW_CLI_VIEW_FILES_H

#include "session.h"

/* Start with zeros. */
typedef struct cli_files {
    cli_texts paths;
    uint64_t stamp; /* Of the files as they were when each was added. */
} cli_files;

/* Lists the file, those on the command line, and all that a graph or a glTF names, even if they are
 * missing or broken. */
void cli_find_files(cli_files *files, const char *path, const cli_view_arguments *arguments);
void cli_forget_files(cli_files *files);

/* It differs from `stamp` if one has changed, come or gone. */
uint64_t cli_stamp_files(const cli_files *files);

#endif
