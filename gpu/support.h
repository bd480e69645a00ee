/* What the library's files share, Vulkan apart. */
#ifndef SGPU_SUPPORT_H
#define SGPU_SUPPORT_H

#include "../common/results.h"

#include <sinew/gpu.h>
#include <sinew/offload.h>

#include <string.h>

typedef struct sgpu_quad {
    uint32_t x, y, z, w;
} sgpu_quad;

static inline uint64_t sgpu_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t sgpu_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t sgpu_divide_up(uint64_t count, uint64_t size) {
    return (count + size - 1) / size;
}

static inline uint64_t sgpu_quads(uint64_t bytes) {
    return sgpu_divide_up(bytes, sizeof(sgpu_quad));
}

static inline uint32_t sgpu_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Memory that only grows. */
typedef struct sgpu_block {
    void *bytes;
    size_t size;
} sgpu_block;

/* Keeps the first `kept` bytes. False if memory has run out. */
static inline bool sgpu_reserve(const sinew_allocator *allocator, sgpu_block *block, uint64_t size,
                                size_t kept) {
    if (size <= block->size) return true;
    size = sgpu_max(size, block->size + block->size / 2);
    void *bytes = size == (size_t)size ? sinew_allocate(allocator, (size_t)size, 1) : NULL;
    if (!bytes) return false;
    if (kept) memcpy(bytes, block->bytes, kept);
    sinew_free(allocator, block->bytes);
    *block = (sgpu_block){bytes, (size_t)size};
    return true;
}

#endif
