#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include "platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define OPENER "open"
#define st_mtim st_mtimespec
#else
#define OPENER "xdg-open"
#endif

extern char **environ;

int cli_with_system(int (*run)(int count, char **words), int count, char **words) {
    signal(SIGPIPE, SIG_IGN);
    return run(count, words);
}

bool cli_reader_has_left(int number) {
    return number == EPIPE;
}

/* Any thread may get the signal. */
static atomic_int interrupted;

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

bool cli_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

unsigned long cli_process_id(void) {
    return (unsigned long)getpid();
}

cli_file_facts cli_look_at(const char *path) {
    struct stat s;
    if (stat(path, &s)) return (cli_file_facts){0};
    return (cli_file_facts){.exists = true,
                            .regular = S_ISREG(s.st_mode),
                            .volume = (uint64_t)s.st_dev,
                            .number = s.st_ino,
                            .size = (uint64_t)s.st_size,
                            .changed = (uint64_t)s.st_mtim.tv_sec * 1000000000 +
                                       (uint64_t)s.st_mtim.tv_nsec};
}

int cli_real_path(const char *path, char **out) {
    *out = realpath(path, NULL);
    return *out ? 0 : errno;
}

int cli_try_writing(const char *path) {
    return access(path, W_OK) ? errno : 0;
}

int cli_move_file(const char *from, const char *to) {
    struct stat old;
    if (!stat(to, &old)) (void)chmod(from, old.st_mode & 0777); /* Not every disk has modes. */
    return rename(from, to) ? errno : 0;
}

void cli_delete_file(const char *path) {
    remove(path);
}

bool cli_list_folder(const char *folder, void (*visit)(const char *name, void *user), void *user) {
    DIR *entries = opendir(folder);
    if (!entries) return false;
    for (const struct dirent *entry; (entry = readdir(entries));) visit(entry->d_name, user);
    closedir(entries);
    return true;
}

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
