/* What the library's files share. */
#ifndef SVMC_SUPPORT_H
#define SVMC_SUPPORT_H

#include "../../common/results.h"

#include <sinew/humanoid.h>

#include <string.h>

/* The core refuses a capture that reaches further. */
#define SVMC_FARTHEST 1e9

/* Of a UDP datagram. */
#define SVMC_MOST_BYTES 65535

static inline sinew_allocator svmc_allocator(const sinew_allocator *given) {
    return given ? *given : (sinew_allocator){0};
}

/* Frees an object that holds its own allocator. */
static inline void svmc_free(sinew_allocator allocator, void *memory) {
    sinew_free(&allocator, memory);
}

/* Numbers are big-endian, in packets and in recordings. */
static inline uint32_t svmc_load(const void *bytes) {
    uint8_t b[4];
    memcpy(b, bytes, 4);
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static inline uint64_t svmc_load_64(const uint8_t *bytes) {
    return (uint64_t)svmc_load(bytes) << 32 | svmc_load(bytes + 4);
}

static inline void svmc_store(void *bytes, uint32_t value) {
    const uint8_t b[] = {(uint8_t)(value >> 24), (uint8_t)(value >> 16), (uint8_t)(value >> 8),
                         (uint8_t)value};
    memcpy(bytes, b, 4);
}

/* Most of a capture is room for expressions, which this skips. */
static inline void svmc_copy_capture(sinew_capture *to, const sinew_capture *from) {
    size_t tail = offsetof(sinew_capture, frame);
    memcpy(to, from,
           offsetof(sinew_capture, expressions) +
               from->expression_count * sizeof *from->expressions);
    memcpy((char *)to + tail, (const char *)from + tail, sizeof *to - tail);
}

#endif
