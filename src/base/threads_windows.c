#include "base/threads.h"

#include <sinew/jobs.h>

#if SN_THREADS_WINDOWS
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <process.h>
#include <windows.h>

struct sn_threads {
    SRWLOCK lock; /* Zero is how this and the conditions start. */
    CONDITION_VARIABLE conditions[SN_CONDITION_COUNT];
    void (*run)(void *context);
    void *context;
    HANDLE *started;
    uint32_t count;
};

uint32_t sinew_processor_count(void) {
    DWORD_PTR allowed = 0, present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    uint32_t count = 0;
    for (; allowed; allowed &= allowed - 1) count++;
    /* A process that spans several groups of processors has no mask. */
    if (!count) count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count ? count : 1;
}

sinew_result sn_threads_create(uint32_t capacity, void (*run)(void *context), void *context,
                               sn_arena *arena, sn_threads **out, sinew_error *error) {
    ALLOCATE(*out, arena, 1, error);
    **out = (sn_threads){.run = run, .context = context};
    ALLOCATE((*out)->started, arena, capacity, error);
    return SINEW_OK;
}

static unsigned __stdcall enter(void *argument) {
    sn_threads *threads = argument;
    threads->run(threads->context);
    return 0;
}

bool sn_threads_add(sn_threads *threads) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers. */
    HANDLE thread = (HANDLE)_beginthreadex(NULL, 0, enter, threads, 0, NULL);
    if (thread) threads->started[threads->count++] = thread;
    return thread != NULL;
}

void sn_threads_join(sn_threads *threads) {
    for (uint32_t i = 0; i < threads->count; i++) {
        WaitForSingleObject(threads->started[i], INFINITE);
        CloseHandle(threads->started[i]);
    }
}

void sn_threads_lock(sn_threads *threads) {
    AcquireSRWLockExclusive(&threads->lock);
}

void sn_threads_unlock(sn_threads *threads) {
    ReleaseSRWLockExclusive(&threads->lock);
}

void sn_threads_sleep(sn_threads *threads, sn_condition condition) {
    SleepConditionVariableSRW(&threads->conditions[condition], &threads->lock, INFINITE, 0);
}

void sn_threads_wake(sn_threads *threads, sn_condition condition) {
    WakeAllConditionVariable(&threads->conditions[condition]);
}

void sn_thread_yield(void) {
    SwitchToThread();
}
#endif
