#include "tally.h"

#include "system.h"

static void *tally_allocate(size_t size, size_t alignment, void *user) {
    tally *t = user;
    if (++t->allocations == t->fail_at) return NULL;
    t->live++;
    return allocate_aligned(size, alignment);
}

static void tally_free(void *memory, void *user) {
    ((tally *)user)->live--;
    free_aligned(memory);
}

sinew_allocator tallying_allocator(tally *t) {
    return (sinew_allocator){tally_allocate, tally_free, t};
}
