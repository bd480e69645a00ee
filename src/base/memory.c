#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *system_allocate(size_t size) {
#ifdef _WIN32
    return _aligned_malloc(size, SN_CACHE_LINE);
#else
    return aligned_alloc(SN_CACHE_LINE, size);
#endif
}

static void system_free(void *memory) {
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

static bool too_large(size_t count, size_t item_size) {
    return item_size && count > SIZE_MAX / 2 / item_size;
}

void *sinew_allocate(const sinew_allocator *allocator, size_t count, size_t item_size) {
    if (too_large(count, item_size)) return NULL;
    size_t size =
        count && item_size ? sn_round_up(count * item_size, SN_CACHE_LINE) : SN_CACHE_LINE;
    void *memory = allocator && allocator->allocate
                       ? allocator->allocate(size, SN_CACHE_LINE, allocator->user)
                       : system_allocate(size);
    return memory ? memset(memory, 0, size) : NULL;
}

void sinew_free(const sinew_allocator *allocator, void *memory) {
    if (!memory) return;
    if (!allocator || !allocator->allocate) {
        system_free(memory);
    } else if (allocator->free) {
        allocator->free(memory, allocator->user);
    }
}

sn_arena sn_arena_make(const sinew_allocator *allocator) {
    sn_arena arena = {0};
    if (allocator) arena.allocator = *allocator;
    return arena;
}

void *sn_arena_allocate(sn_arena *arena, size_t count, size_t item_size) {
    if (too_large(count, item_size)) return NULL;
    void **block = sinew_allocate(&arena->allocator, SN_CACHE_LINE + count * item_size, 1);
    if (!block) return NULL;
    *block = arena->newest;
    arena->newest = block;
    return (char *)block + SN_CACHE_LINE;
}

void sn_arena_free(const sn_arena *arena) {
    sn_arena rest = *arena;
    while (rest.newest) {
        void **block = rest.newest;
        rest.newest = *block;
        sinew_free(&rest.allocator, block);
    }
}

sn_work sn_work_begin(const sinew_allocator *allocator) {
    return (sn_work){sn_arena_make(allocator), sinew_float_mode_enter()};
}
