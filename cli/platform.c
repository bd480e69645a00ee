/* What is the same on every system. The rest is in posix.c and windows.c. */
#include "platform.h"

#include "../os/paths.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

void cli_sleep_until(double time) {
    for (double left; !cli_interrupted() && (left = time - sos_seconds()) > 0;)
        sos_sleep(left < 0.1 ? left : 0.1);
}

bool cli_is_regular_file(const char *path) {
    return cli_look_at(path).regular;
}

bool cli_same_file(const char *a, const char *b) {
    cli_file_facts first = cli_look_at(a), second = cli_look_at(b);
    return first.exists && second.exists && first.volume == second.volume &&
           first.number == second.number;
}

sinew_result cli_check_new_file(const char *path, bool force, sinew_error *error) {
    if (force || !cli_is_regular_file(path)) return SINEW_OK;
    return sinew_error_set(error, SINEW_ERROR_IO,
                           "%s: the file exists; choose another name, or give --force", path);
}

/* With links followed, as ".." follows them, and a slash at the end. The caller frees it. */
static sinew_result real_folder(const char *path, char **out, sinew_error *error) {
    char *folder = cli_path_beside(path, "."), *real = NULL;
    if (!folder) return FAIL_MEMORY(error);
    int problem = cli_real_path(folder, &real);
    free(folder);
    if (problem) {
        sinew_error_set(error, SINEW_ERROR_IO, "%s: its folder: %s", path,
                        sos_explain(problem).text);
        return SINEW_ERROR_IO;
    }
    size_t length = strlen(real);
    *out = cli_join(real, length, real[length - 1] == '/' ? "" : "/");
    free(real);
    return *out ? SINEW_OK : FAIL_MEMORY(error);
}

/* Between two drives there is no way but the whole path. */
static char *way_between(const char *here, const char *there, const char *name) {
    size_t shared = 0, length = 0;
    for (size_t i = 0; here[i] && here[i] == there[i]; i++) {
        if (here[i] == '/') shared = i + 1;
    }
    size_t size = 3 * strlen(here) + strlen(there) + strlen(name) + 1;
    char *way = malloc(size);
    if (!way) return NULL;
    for (const char *at = here + shared; shared && *at; at++) {
        if (*at == '/') length += (size_t)snprintf(way + length, size - length, "../");
    }
    snprintf(way + length, size - length, "%s%s", there + shared, name);
    return way;
}

sinew_result cli_relative_path(const char *path, const char *from, char **out, sinew_error *error) {
    char *here = NULL, *there = NULL;
    sinew_result result = real_folder(from, &here, error);
    if (!result) result = real_folder(path, &there, error);
    if (!result) {
        *out = way_between(here, there, path + sos_folder_length(path));
        if (!*out) result = FAIL_MEMORY(error);
    }
    free(here);
    free(there);
    return result;
}

sinew_result cli_name_draft(const char *path, char **target, char **draft, sinew_error *error) {
    *target = *draft = NULL;
    cli_file_facts old = cli_look_at(path);
    if (old.exists && !old.regular) return SINEW_OK;
    char *folder = NULL;
    TRY(real_folder(path, &folder, error));
    free(folder);
    int problem = old.exists ? cli_try_writing(path) : 0;
    if (old.exists && !problem) problem = cli_real_path(path, target);
    if (problem)
        return sinew_error_set(error, SINEW_ERROR_IO, "%s: cannot write it: %s", path,
                               sos_explain(problem).text);
    if (!old.exists) *target = cli_join("", 0, path);
    if (!*target) return FAIL_MEMORY(error);
    for (unsigned attempt = 0;; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".sinew-%lu-%u.tmp", cli_process_id(), attempt);
        *draft = cli_join(*target, sos_folder_length(*target), name);
        if (!*draft) return FAIL_MEMORY(error);
        if (!cli_look_at(*draft).exists) return SINEW_OK;
        free(*draft);
    }
}
