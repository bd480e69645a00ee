/* Failing and passing failures on, for the code that stands on the public API. */
#ifndef SINEW_COMMON_RESULTS_H
#define SINEW_COMMON_RESULTS_H

#include <sinew/base.h>

/* It repeats the code, so that the analyzer knows that it is not SINEW_OK. */
#define FAIL(error, code, ...) \
    (sinew_error_set(error, SINEW_ERROR_##code, __VA_ARGS__), (sinew_result)SINEW_ERROR_##code)

#define FAIL_MEMORY(error) FAIL(error, OUT_OF_MEMORY, "out of memory")

#define TRY(call)                            \
    do {                                     \
        sinew_result tried = (call);         \
        if (tried != SINEW_OK) return tried; \
    } while (0)

#define REQUIRE(pointer, error)                                                       \
    do {                                                                              \
        if (!(pointer)) return FAIL(error, INVALID_ARGUMENT, "%s is NULL", #pointer); \
    } while (0)

#define REQUIRE_DESC(desc, error)                                                    \
    do {                                                                             \
        REQUIRE(desc, error);                                                        \
        TRY(check_reserved((desc)->reserved, sizeof(desc)->reserved, #desc, error)); \
    } while (0)

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

static inline sinew_result check_reserved(const uint64_t *reserved, size_t size, const char *what,
                                          sinew_error *error) {
    for (size_t i = 0; i < size / sizeof *reserved; i++) {
        if (reserved[i])
            return FAIL(error, INVALID_ARGUMENT,
                        "%s: `reserved` is not zero; zero the struct, or use a newer library",
                        what);
    }
    return SINEW_OK;
}

#endif
