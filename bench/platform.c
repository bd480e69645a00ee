#define _POSIX_C_SOURCE 200809L

#include "platform.h"

#include "support.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static double read_clock(clockid_t id) {
    struct timespec now;
    if (clock_gettime(id, &now) != 0) fail("cannot read the clock");
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double thread_clock(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double wall_clock(void) {
    return read_clock(CLOCK_MONOTONIC);
}

static void open_pipe(int ends[2]) {
    if (pipe(ends) != 0) fail("cannot make a pipe");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

bool child_start(child *process, char *const arguments[]) {
    int input[2], output[2];
    open_pipe(input);
    open_pipe(output);

    /* A child that dies should give a failed write, which we can explain. */
    signal(SIGPIPE, SIG_IGN);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    pid_t id = 0;
    bool started = posix_spawnp(&id, arguments[0], &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    if (!started) {
        close(input[1]);
        close(output[0]);
        return false;
    }
    *process = (child){fdopen(input[1], "w"), fdopen(output[0], "r"), id};
    if (!process->input || !process->output) fail("cannot talk to %s", arguments[0]);
    return true;
}

void child_finish(child *process) {
    fclose(process->input);
    fclose(process->output);
    waitpid((pid_t)process->id, NULL, 0);
}
