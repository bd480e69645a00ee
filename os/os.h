/* Files, time, threads and the locale, from posix.c or windows.c. All text is UTF-8. */
#ifndef SINEW_OS_H
#define SINEW_OS_H

#include <stdbool.h>
#include <stdio.h>

#ifdef _WIN32
typedef void *sos_native_thread, *sos_native_lock, *sos_native_condition;
#else
#include <pthread.h>
typedef pthread_t sos_native_thread;
typedef pthread_mutex_t sos_native_lock;
typedef pthread_cond_t sos_native_condition;
#endif

/* As fopen, with the modes "rb", "wb", "wbx" and "ab". */
FILE *sos_open(const char *path, const char *mode);

/* The words for one of the system's own codes: an errno, or on Windows what GetLastError gives. */
typedef struct sos_reason {
    char text[256];
} sos_reason;

sos_reason sos_explain(int code);

/* From an arbitrary start; never goes back. */
double sos_seconds(void);

/* It may end early. */
void sos_sleep(double seconds);

/* It must not move while it runs. */
typedef struct sos_thread {
    sos_native_thread native;
    void (*run)(void *user);
    void *user;
} sos_thread;

/* Gives 0 or the system's code. The thread takes none of the host's signals. */
int sos_thread_start(sos_thread *thread, void (*run)(void *user), void *user);
void sos_thread_join(sos_thread *thread);

/* A lock, and a condition that goes with it. */
typedef struct sos_monitor {
    sos_native_lock lock;
    sos_native_condition changed;
} sos_monitor;

#ifdef _WIN32
#define SOS_MONITOR_INITIALIZER \
    { NULL, NULL }
#else
#define SOS_MONITOR_INITIALIZER \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER }
#endif

void sos_monitor_destroy(sos_monitor *monitor);
void sos_lock(sos_monitor *monitor);
void sos_unlock(sos_monitor *monitor);
void sos_wake(sos_monitor *monitor);

/* Lets go of the lock until a wake, or for `seconds` if they are finite. It may end early. */
void sos_wait(sos_monitor *monitor, double seconds);

/* jansson and scanf follow the locale's decimal point. This sets the calling thread's alone. */
void *sos_enter_plain_locale(void);
void sos_leave_plain_locale(void *previous);

#endif
