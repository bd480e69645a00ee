/* malloc at a tenth of the size of the C library's. Free blocks merge with their neighbours, and
 * wait in lists by size. Every block is aligned to UNIT, which is all that sinew asks for. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its header would want its own names for the parameters. */
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *memory, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
void free(void *memory);

enum { UNIT = 64, PAGE = 65536, EXACT_BINS = 32, BINS = EXACT_BINS + 32 };

typedef struct block {
    size_t size_before; /* 0 for the first. */
    size_t size : 31, used : 1;
    struct block *next, **link; /* While it is free; the user's bytes start here. */
} block;

#define HEADER offsetof(block, next)

static block *bins[BINS];
static block *end; /* A header alone, which is always used. */

static block *offset_by(void *start, ptrdiff_t bytes) {
    return (block *)((char *)start + bytes);
}

static block **bin_of(size_t size) {
    size_t units = size / UNIT;
    return &bins[units < EXACT_BINS ? units : EXACT_BINS + 31 - (size_t)__builtin_clzl(units)];
}

static void resize(block *b, size_t size) {
    b->size = size & INT32_MAX;
    offset_by(b, (ptrdiff_t)size)->size_before = size;
}

static void unlist(block *b) {
    *b->link = b->next;
    if (b->next) b->next->link = b->link;
}

static void release(block *b) {
    size_t size = b->size;
    block *after = offset_by(b, (ptrdiff_t)size),
          *before = offset_by(b, -(ptrdiff_t)b->size_before);
    if (!after->used) {
        unlist(after);
        size += after->size;
    }
    if (before != b && !before->used) {
        unlist(b = before);
        size += before->size;
    }
    resize(b, size);
    b->used = false;
    b->link = bin_of(size);
    b->next = *b->link;
    if (b->next) b->next->link = &b->next;
    *b->link = b;
}

/* Each growth is slow, so it takes an eighth more than it has if it can. */
static bool grow(size_t size) {
    size_t least = size / PAGE + 2, pages = least + __builtin_wasm_memory_size(0) / 8;
    size_t first = __builtin_wasm_memory_grow(0, pages);
    if (first == SIZE_MAX) first = __builtin_wasm_memory_grow(0, pages = least);
    if (first == SIZE_MAX) return false;
    char *start = (char *)(first * PAGE); /* NOLINT(performance-no-int-to-ptr) */
    block *added = end ? end : offset_by(start, UNIT - HEADER);
    end = offset_by(start, (ptrdiff_t)(pages * PAGE - HEADER));
    end->used = true;
    resize(added, (size_t)((char *)end - (char *)added));
    release(added);
    return true;
}

static block *find(size_t size) {
    for (block **bin = bin_of(size); bin < bins + BINS; bin++) {
        for (block *b = *bin; b; b = b->next) {
            if (b->size >= size) return b;
        }
    }
    return NULL;
}

void *malloc(size_t size) {
    if (size > INT32_MAX - 4 * PAGE) return NULL;
    size = (size + HEADER + UNIT - 1) / UNIT * UNIT;
    block *b = find(size);
    if (!b && grow(size)) b = find(size);
    if (!b) return NULL;
    unlist(b);
    b->used = true;
    size_t spare = b->size - size;
    if (spare) {
        block *rest = offset_by(b, (ptrdiff_t)size);
        resize(b, size);
        resize(rest, spare);
        release(rest);
    }
    return offset_by(b, HEADER);
}

/* The optimiser makes calls to this. */
void *calloc(size_t count, size_t size) {
    void *memory = __builtin_mul_overflow(count, size, &size) ? NULL : malloc(size);
    return memory ? __builtin_memset(memory, 0, size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t size) {
    return alignment <= UNIT ? malloc(size) : NULL;
}

void free(void *memory) {
    if (memory) release(offset_by(memory, -(ptrdiff_t)HEADER));
}

/* Only unused parts of the C library call this, but without it they would bring their own heap. */
void *realloc(void *memory, size_t size) {
    void *moved = malloc(size);
    if (!moved || !memory) return moved;
    size_t held = offset_by(memory, -(ptrdiff_t)HEADER)->size - HEADER;
    __builtin_memcpy(moved, memory, held < size ? held : size);
    free(memory);
    return moved;
}
