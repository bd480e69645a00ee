/* An arena frees many allocations at once, so that code can return early on any failure. */
#ifndef SN_BASE_MEMORY_H
#define SN_BASE_MEMORY_H

#include "base/error.h"

#define SN_CACHE_LINE 64

typedef struct sn_arena {
    sinew_allocator allocator;
    void *newest; /* Each block starts with a pointer to the one before. */
} sn_arena;

sn_arena sn_arena_make(const sinew_allocator *allocator);

/* Zeroed and aligned to a cache line. NULL only on failure, even for a count of 0. */
void *sn_arena_allocate(sn_arena *arena, size_t count, size_t item_size);

/* The arena may itself lie in one of its blocks. */
void sn_arena_free(const sn_arena *arena);

/* Points `pointer` at `count` zeroed items, or returns the failure. */
#define ALLOCATE(pointer, arena, count, error)                                       \
    do {                                                                             \
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers. */ \
        (pointer) = sn_arena_allocate(arena, count, sizeof *(pointer));              \
        if (!(pointer)) return FAIL_MEMORY(error);                                   \
    } while (0)

/* Brackets a call that builds something: scratch memory, and the default floating-point mode. */
typedef struct sn_work {
    sn_arena scratch;
    uint64_t float_mode;
} sn_work;

sn_work sn_work_begin(const sinew_allocator *allocator);

/* Passes `result` on. */
static inline sinew_result sn_work_end(sn_work *work, sinew_result result) {
    sn_arena_free(&work->scratch);
    sinew_float_mode_leave(work->float_mode);
    return result;
}

static inline size_t sn_round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

#endif
