#define _POSIX_C_SOURCE 200809L

#include "os.h"

#include <locale.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <time.h>

FILE *sos_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

sos_reason sos_explain(int code) {
    sos_reason reason;
    if (strerror_r(code, reason.text, sizeof reason.text))
        snprintf(reason.text, sizeof reason.text, "error %d", code);
    return reason;
}

static double seconds_of(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static struct timespec timespec_of(double seconds) {
    return (struct timespec){(time_t)seconds, (long)((seconds - floor(seconds)) * 1e9)};
}

double sos_seconds(void) {
    return seconds_of(CLOCK_MONOTONIC);
}

void sos_sleep(double seconds) {
    struct timespec span = timespec_of(seconds);
    nanosleep(&span, NULL);
}

static void *enter(void *argument) {
    const sos_thread *thread = argument;
    thread->run(thread->user);
    return NULL;
}

int sos_thread_start(sos_thread *thread, void (*run)(void *user), void *user) {
    *thread = (sos_thread){.run = run, .user = user};
    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int problem = pthread_create(&thread->native, NULL, enter, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return problem;
}

void sos_thread_join(sos_thread *thread) {
    pthread_join(thread->native, NULL);
}

void sos_monitor_destroy(sos_monitor *monitor) {
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

void sos_lock(sos_monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
}

void sos_unlock(sos_monitor *monitor) {
    pthread_mutex_unlock(&monitor->lock);
}

void sos_wake(sos_monitor *monitor) {
    pthread_cond_broadcast(&monitor->changed);
}

void sos_wait(sos_monitor *monitor, double seconds) {
    if (!isfinite(seconds)) {
        pthread_cond_wait(&monitor->changed, &monitor->lock);
        return;
    }
    /* Not every system lets a condition use the steady clock, so the wait is kept short. */
    struct timespec deadline = timespec_of(seconds_of(CLOCK_REALTIME) + fmin(seconds, 1));
    pthread_cond_timedwait(&monitor->changed, &monitor->lock, &deadline);
}

void *sos_enter_plain_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void sos_leave_plain_locale(void *previous) {
    if (previous) freelocale(uselocale(previous));
}
