#define _XOPEN_SOURCE 700

#include "platform.h"

#include "text.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

void cli_catch_interrupt(void) {
    struct sigaction action = {.sa_handler = on_interrupt,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool cli_interrupted(void) {
    return interrupted;
}

void cli_sleep_until(double time) {
    for (double left; !interrupted && (left = time - cli_seconds()) > 0;)
        nanosleep(&(struct timespec){.tv_nsec = (long)((left < 0.1 ? left : 0.1) * 1e9)}, NULL);
}

bool cli_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

bool cli_is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool cli_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

sinew_result cli_check_new_file(const char *path, bool force, sinew_error *error) {
    if (force || !cli_is_regular_file(path)) return SINEW_OK;
    return sinew_error_set(error, SINEW_ERROR_IO,
                           "%s: the file exists; choose another name, or give --force", path);
}

static sinew_result read_all(FILE *file, char **text, sinew_error *error) {
    enum { MOST_BYTES = 1 << 28 };
    for (size_t size = 0, room = 1 << 16; room <= MOST_BYTES; room *= 2) {
        char *larger = realloc(*text, room + 1);
        if (!larger) return cli_out_of_memory(error);
        *text = larger;
        size += fread(larger + size, 1, room - size, file);
        larger[size] = 0;
        if (ferror(file)) {
            return sinew_error_set(error, SINEW_ERROR_IO, "cannot read it: %s", strerror(errno));
        }
        if (strlen(larger) < size) {
            return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "byte %zu: this is not UTF-8 text",
                                   strlen(larger));
        }
        if (size < room) return SINEW_OK;
    }
    return sinew_error_set(error, SINEW_ERROR_LIMIT,
                           "the file is larger than the limit of 256 MiB");
}

sinew_result cli_read_text(const char *path, char **text, sinew_error *error) {
    *text = NULL;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return errno == ENOENT
                   ? sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "no such file")
                   : sinew_error_set(error, SINEW_ERROR_IO, "cannot open it: %s", strerror(errno));
    }
    sinew_result result = read_all(file, text, error);
    fclose(file);
    return result;
}

/* With links followed, as ".." follows them, and a slash at the end. */
static sinew_result real_folder(const char *path, char real[PATH_MAX + 1], sinew_error *error) {
    char *folder = cli_path_beside(path, ".");
    if (!folder) return cli_out_of_memory(error);
    bool found = realpath(folder, real) != NULL;
    if (!found) sinew_error_set(error, SINEW_ERROR_IO, "%s: its folder: %s", path, strerror(errno));
    free(folder);
    if (found && real[1]) memcpy(real + strlen(real), "/", 2);
    return found ? SINEW_OK : SINEW_ERROR_IO;
}

sinew_result cli_relative_path(const char *path, const char *from, char **out, sinew_error *error) {
    char here[PATH_MAX + 1], there[PATH_MAX + 1], way[3 * PATH_MAX];
    CLI_TRY(real_folder(from, here, error));
    CLI_TRY(real_folder(path, there, error));
    size_t shared = 0, length = 0;
    for (size_t i = 0; here[i] && here[i] == there[i]; i++) {
        if (here[i] == '/') shared = i + 1;
    }
    for (const char *at = here + shared; *at; at++) {
        if (*at == '/') length += (size_t)snprintf(way + length, sizeof way - length, "../");
    }
    length += (size_t)snprintf(way + length, sizeof way - length, "%s", there + shared);
    const char *slash = strrchr(path, '/');
    *out = cli_join(way, length, slash ? slash + 1 : path);
    return *out ? SINEW_OK : cli_out_of_memory(error);
}

sinew_result cli_name_draft(const char *path, char **target, char **draft, sinew_error *error) {
    *target = *draft = NULL;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) return SINEW_OK;
    char folder[PATH_MAX + 1];
    CLI_TRY(real_folder(path, folder, error));
    *target = exists ? realpath(path, NULL) : cli_join(path, strlen(path), "");
    if (!*target || (exists && access(path, W_OK)))
        return sinew_error_set(error, SINEW_ERROR_IO, "%s: cannot write it: %s", path,
                               strerror(errno));
    char ending[32];
    snprintf(ending, sizeof ending, ".%ld.tmp", (long)getpid());
    *draft = cli_join(*target, strlen(*target), ending);
    return *draft ? SINEW_OK : cli_out_of_memory(error);
}

void cli_survive_closed_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}
