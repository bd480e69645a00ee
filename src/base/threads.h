/* The system's threads. One of the threads_*.c files provides them, and the others are empty. */
#ifndef SN_BASE_THREADS_H
#define SN_BASE_THREADS_H

#include "base/memory.h"

#if defined(SINEW_NO_THREADS) || (defined(__wasm__) && !defined(_REENTRANT))
#define SN_THREADS_NONE 1
#elif defined(_WIN32)
#define SN_THREADS_WINDOWS 1
#else
#define SN_THREADS_POSIX 1
#endif

/* Threads that run one function, with a lock between them. */
typedef struct sn_threads sn_threads;

typedef enum sn_condition { SN_WORK_READY, SN_WORK_DONE, SN_CONDITION_COUNT } sn_condition;

/* Makes room for `capacity` threads in the arena, and starts none. */
sinew_result sn_threads_create(uint32_t capacity, void (*run)(void *context), void *context,
                               sn_arena *arena, sn_threads **out, sinew_error *error);

/* Starts one more. False if the system refuses. */
bool sn_threads_add(sn_threads *threads);

/* Waits for them all to return, and gives up the lock for good. */
void sn_threads_join(sn_threads *threads);

void sn_threads_lock(sn_threads *threads);
void sn_threads_unlock(sn_threads *threads);

/* Lets go of the lock meanwhile. It may end with no cause. */
void sn_threads_sleep(sn_threads *threads, sn_condition condition);
void sn_threads_wake(sn_threads *threads, sn_condition condition);

/* Lets another thread run. */
void sn_thread_yield(void);

#endif
