/* What the library's files share. */
#ifndef SVMC_SUPPORT_H
#define SVMC_SUPPORT_H

#include <sinew/base.h>

#include <string.h>

#define FAIL(error, code, ...) \
    (sinew_error_set(error, SINEW_ERROR_##code, __VA_ARGS__), (sinew_result)SINEW_ERROR_##code)

#define TRY(call)                            \
    do {                                     \
        sinew_result tried = (call);         \
        if (tried != SINEW_OK) return tried; \
    } while (0)

#define REQUIRE(pointer, error)                                                       \
    do {                                                                              \
        if (!(pointer)) return FAIL(error, INVALID_ARGUMENT, "%s is NULL", #pointer); \
    } while (0)

#define REQUIRE_DESC(desc, error)                                                         \
    do {                                                                                  \
        REQUIRE(desc, error);                                                             \
        TRY(svmc_check_reserved((desc)->reserved, sizeof(desc)->reserved, #desc, error)); \
    } while (0)

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

/* Of a UDP datagram. */
#define SVMC_MOST_BYTES 65535

static inline sinew_result svmc_check_reserved(const uint64_t *reserved, size_t size,
                                               const char *what, sinew_error *error) {
    for (size_t i = 0; i < size / sizeof *reserved; i++) {
        if (reserved[i])
            return FAIL(error, INVALID_ARGUMENT,
                        "%s: `reserved` is not zero; zero the struct, or use a newer library",
                        what);
    }
    return SINEW_OK;
}

static inline sinew_allocator svmc_allocator(const sinew_allocator *given) {
    return given ? *given : (sinew_allocator){0};
}

/* Frees an object that holds its own allocator. */
static inline void svmc_free(sinew_allocator allocator, void *memory) {
    sinew_free(&allocator, memory);
}

/* Numbers are big-endian, in packets and in recordings. */
static inline uint64_t svmc_load(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | bytes[i];
    return value;
}

static inline void svmc_store(uint8_t *bytes, size_t size, uint64_t value) {
    for (; size--; value >>= 8) bytes[size] = (uint8_t)value;
}

#endif
