#define _POSIX_C_SOURCE 200809L

#include "session.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

extern char **environ;

/* In a group of its own, so that Ctrl-C leaves the browser open, and away from our terminal. */
bool cli_open_browser(const char *url) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&files)) return false;
    bool opened = false;
    if (!posix_spawnattr_init(&attributes)) {
        for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
            posix_spawn_file_actions_addopen(&files, file, "/dev/null", O_RDWR, 0);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        pid_t child;
        opened = !posix_spawnp(&child, OPENER, &files, &attributes,
                               (char *[]){OPENER, (char *)url, NULL}, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&files);
    return opened;
}
