/* Shorthand for failing and for passing a failure on. */
#ifndef SN_BASE_ERROR_H
#define SN_BASE_ERROR_H

#include <sinew/base.h>

/* Repeats the code so that static analysis knows the result. */
#define FAIL(error, code, ...) \
    (sinew_error_set(error, SINEW_ERROR_##code, __VA_ARGS__), (sinew_result)SINEW_ERROR_##code)

#define FAIL_MEMORY(error) FAIL(error, OUT_OF_MEMORY, "out of memory")

#define TRY(call)                              \
    do {                                       \
        sinew_result tried_ = (call);          \
        if (tried_ != SINEW_OK) return tried_; \
    } while (0)

/* As TRY, and a failure's message gets a place, given as for printf. */
#define TRY_AT(call, error, ...)                    \
    do {                                            \
        sinew_result tried_ = (call);               \
        if (tried_ != SINEW_OK) {                   \
            sinew_error_prefix(error, __VA_ARGS__); \
            return tried_;                          \
        }                                           \
    } while (0)

#define REQUIRE(pointer, error)                                                    \
    do {                                                                           \
        if (!(pointer)) return FAIL(error, INVALID_ARGUMENT, #pointer " is NULL"); \
    } while (0)

#define REQUIRE_ARRAY(pointer, count, error) \
    do {                                     \
        if (count) REQUIRE(pointer, error);  \
    } while (0)

/* Also clears the result, as every failed call must. */
#define REQUIRE_OUT(out, error) \
    do {                        \
        REQUIRE(out, error);    \
        *(out) = NULL;          \
    } while (0)

#define REQUIRE_DESC(desc, error)                                                                \
    do {                                                                                         \
        REQUIRE(desc, error);                                                                    \
        if (sn_any_set((desc)->reserved, sizeof(desc)->reserved))                                \
            return sn_refuse_reserved(#desc, error), (sinew_result)SINEW_ERROR_INVALID_ARGUMENT; \
    } while (0)

static inline bool sn_any_set(const uint64_t *words, size_t bytes) {
    uint64_t any = 0;
    for (size_t i = 0; i < bytes / sizeof *words; i++) any |= words[i];
    return any != 0;
}

void sn_refuse_reserved(const char *what, sinew_error *error);

#endif
