#define _POSIX_C_SOURCE 200809L

#include "platform.h"

#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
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

void cli_survive_closed_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}
