/* All that the command needs beyond standard C. */
#ifndef SINEW_CLI_PLATFORM_H
#define SINEW_CLI_PLATFORM_H

#include "../os/os.h"
#include "command.h"

/* Runs the program with its arguments in UTF-8, and output that is UTF-8 with no line ending
 * changed. Writing to a closed pipe is an error rather than a signal. */
int cli_with_system(int (*run)(int count, char **words), int count, char **words);

/* Whether that errno, from writing to standard output, is such an error. */
bool cli_reader_has_left(int number);

/* Makes the first Ctrl-C or SIGTERM a request to finish; a second one ends the program. */
void cli_catch_interrupt(void);
bool cli_interrupted(void);

/* Until that value of sos_seconds, or such a request. */
void cli_sleep_until(double time);

bool cli_stderr_is_terminal(void);

unsigned long cli_process_id(void);

/* It does not wait for the browser. */
bool cli_open_browser(const char *url);

/* Links are followed. All are zero for a file that is missing. */
typedef struct cli_file_facts {
    bool exists, regular;
    uint64_t volume, number; /* Together they tell it from other files. */
    uint64_t size, changed;  /* The time is in the system's own units. */
} cli_file_facts;

cli_file_facts cli_look_at(const char *path);

/* These give 0, or a code for sos_explain. The first gives forward slashes, for the caller to free.
 */
int cli_real_path(const char *path, char **out);
int cli_try_writing(const char *path);
int cli_move_file(const char *from, const char *to); /* A replaced file keeps its permissions. */

void cli_delete_file(const char *path);

/* `folder` ends in a slash. False if it is no folder that can be read. */
bool cli_list_folder(const char *folder, void (*visit)(const char *name, void *user), void *user);

/* Unlike a pipe, it can be read twice. */
bool cli_is_regular_file(const char *path);

/* Whether both exist and are one file, by whatever links. */
bool cli_same_file(const char *a, const char *b);

/* Refuses to replace a file that may hold the user's own work, unless forced. */
sinew_result cli_check_new_file(const char *path, bool force, sinew_error *error);

/* Gives the file that `path` leads to, and a free name beside it under which to write its
 * successor. Both are NULL for a pipe or a device. The caller frees them, even on failure. */
sinew_result cli_name_draft(const char *path, char **target, char **draft, sinew_error *error);

/* The way to the file `path` from the folder of `from`, for the caller to free. */
sinew_result cli_relative_path(const char *path, const char *from, char **out, sinew_error *error);

#endif
