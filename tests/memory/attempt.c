#include "attempt.h"

#include <string.h>

/* A call that failed may keep room that it made, as a world does for its lists. */
enum { MOST_KEPT = 32 };

typedef enum supply { PLENTY, ONE_REFUSED, ALL_LATER_REFUSED } supply;

bool starved;
size_t bytes_held;
uint64_t outcome;
uint64_t (*observe)(void);

static struct {
    supply supply;
    long live, refusals;
    /* Of the try in progress, which has a number unless none is. */
    long number, last_number, asked, refuse_at, survivors;
    long times_kept;
    uint64_t observed;
} heap;

/* A block starts with the number of the try that made it, and its size. */
static void *allocate(size_t size, size_t alignment, void *user) {
    (void)user;
    if (starved) return NULL;
    heap.asked += heap.number != 0;
    if (heap.number && (heap.supply == ONE_REFUSED ? heap.asked == heap.refuse_at
                                                   : heap.supply && heap.asked >= heap.refuse_at))
        return NULL;
    assert_int_equal(alignment, 64);
    long *block = allocate_aligned(size + 64, 64);
    block[0] = heap.number;
    block[1] = (long)size;
    bytes_held += size;
    heap.live++;
    heap.survivors++;
    return (char *)block + 64;
}

static void release(void *memory, void *user) {
    (void)user;
    long *block = (long *)((char *)memory - 64);
    heap.live--;
    heap.survivors -= block[0] == heap.number;
    bytes_held -= (size_t)block[1];
    free_aligned(block);
}

const sinew_allocator scarce = {allocate, release, NULL};

static void start_try(long refuse_at) {
    heap.number = ++heap.last_number;
    heap.asked = heap.survivors = 0;
    heap.refuse_at = refuse_at;
}

void attempt_begin(void) {
    heap.observed = observe ? observe() : 0;
    absorb(&outcome, &heap.observed, sizeof heap.observed);
    heap.times_kept = 0;
    start_try(1);
}

static void complain(const char *fault, const char *file, int line) {
    print_error("without allocation %ld, %s\n", heap.refuse_at, fault);
    _fail(file, line);
}

bool attempt_again(sinew_result result, const void *out, const char *file, int line) {
    bool kept = heap.survivors > 0;
    heap.number = 0;
    if (!heap.supply || heap.asked < heap.refuse_at) {
        check_ok(result, file, line);
        return false;
    }
    heap.refusals++;
    check_error(result, SINEW_ERROR_OUT_OF_MEMORY, "out of memory", file, line);
    if (out && memcmp(out, &(void *){NULL}, sizeof(void *)) != 0)
        complain("the result is not cleared", file, line);
    if (observe && observe() != heap.observed) complain("something has changed", file, line);
    if (kept && ++heap.times_kept > MOST_KEPT) complain("it keeps ever more", file, line);
    /* What it kept it will not ask for again, which moves the later allocations forward. */
    start_try(kept ? 1 : heap.refuse_at + 1);
    return true;
}

void run_with_scarce_memory(void (*tour)(void)) {
    uint64_t with_plenty = 0;
    for (supply way = PLENTY; way <= ALL_LATER_REFUSED; way++) {
        memset(&heap, 0, sizeof heap);
        heap.supply = way;
        outcome = EMPTY_HASH;
        observe = NULL;
        tour();
        if (way == PLENTY) with_plenty = outcome;
        assert_int_equal(outcome, with_plenty);
        assert_int_equal(heap.live, 0);
        assert_true(way == PLENTY || heap.refusals > 0);
    }
    print_message("%ld allocations refused\n", heap.refusals);
}
