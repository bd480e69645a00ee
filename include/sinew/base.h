/* Errors, memory and instruction sets: what every other header builds on.
 *
 * Conventions of the whole API:
 * - A fallible call returns a sinew_result, which is 0 on success. On failure it changes nothing,
 *   sets *out to NULL and fills `error`, which may be NULL.
 * - Zero a descriptor, then set the fields you need by name. It is read during the call only.
 *   Later releases put new fields where `reserved` is, so a non-zero `reserved` is refused.
 * - Skeletons, meshes, clips, masks, bone sets, models and graphs are immutable, reference-counted
 *   and safe to share between threads. `create` gives you one reference, and getters lend theirs.
 *   Releasing or destroying NULL does nothing.
 * - A call takes first the object that it works on, then its inputs, its outputs and `error`.
 * - Names are case-sensitive UTF-8. */
#ifndef SINEW_BASE_H
#define SINEW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SINEW_VERSION_MAJOR 0
#define SINEW_VERSION_MINOR 1
#define SINEW_VERSION_PATCH 0

/* A shared build defines this to export the API. */
#ifndef SINEW_API
#define SINEW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The index of something that is absent. */
#define SINEW_NONE (-1)

typedef uint32_t sinew_result;
enum {
    SINEW_OK = 0,
    SINEW_ERROR_INVALID_ARGUMENT = 1, /* The call is wrong, whatever the data. */
    SINEW_ERROR_OUT_OF_MEMORY = 2,
    SINEW_ERROR_BAD_DATA = 3,    /* Truncated, inconsistent or not finite. */
    SINEW_ERROR_UNSUPPORTED = 4, /* Valid, but not for this build or processor. */
    SINEW_ERROR_NOT_FOUND = 5,
    SINEW_ERROR_MISMATCH = 6, /* Two assets do not fit each other. */
    SINEW_ERROR_LIMIT = 7,
    SINEW_ERROR_IO = 8,
    SINEW_ERROR_CANCELLED = 9,
    SINEW_ERROR_BUSY = 10, /* The world is in the middle of a frame. */
    SINEW_DEFERRED = 11    /* No failure: an event handler's call will run after the delivery. */
};

typedef struct sinew_error {
    sinew_result code;
    char message[1020]; /* "place: cause", for people. */
} sinew_error;

/* The library's version, such as "0.1.0". */
SINEW_API const char *sinew_version(void);

/* The name of the constant, such as "SINEW_ERROR_BAD_DATA". */
SINEW_API const char *sinew_result_name(sinew_result result);

/* For importers of your own: fills `error` as printf would, and returns `code`. */
SINEW_API sinew_result sinew_error_set(sinew_error *error, sinew_result code, const char *format,
                                       ...);

/* Puts "place: " before the message, where `format` gives the place. */
SINEW_API void sinew_error_prefix(sinew_error *error, const char *format, ...);

/* Stands for a name, to save looking it up. It is the same in every graph and on every platform. */
typedef uint64_t sinew_id;
SINEW_API sinew_id sinew_id_of(const char *name);

/* Copied by whatever takes it. Both functions may be called from any thread. An asset made from
 * another one, such as a clip from a skeleton, uses that one's allocator. */
typedef struct sinew_allocator {
    void *(*allocate)(size_t size, size_t alignment, void *user); /* NULL on failure. */
    void (*free)(void *memory, void *user);
    void *user;
} sinew_allocator;

/* Zeroed memory for `count` items, aligned to 64 bytes, or NULL on failure or overflow.
 * A NULL or zeroed allocator is the C library's. */
SINEW_API void *sinew_allocate(const sinew_allocator *allocator, size_t count, size_t item_size);
SINEW_API void sinew_free(const sinew_allocator *allocator, void *memory);

/* Called during long work with the share that is done, from 0 to 1. Return false to cancel. */
typedef bool (*sinew_progress_fn)(float done, void *user);

/* Every instruction set gives the same bits; choose one only to test or to measure it. */
typedef uint32_t sinew_isa;
enum {
    SINEW_ISA_BEST = 0,
    SINEW_ISA_SCALAR = 1,
    SINEW_ISA_SSE2 = 2,
    SINEW_ISA_AVX2 = 3,
    SINEW_ISA_NEON = 4,
    SINEW_ISA_AVX512 = 5
};

/* Whether both this build and this processor have it. */
SINEW_API bool sinew_isa_available(sinew_isa isa);

/* What SINEW_ISA_BEST stands for here. */
SINEW_API sinew_isa sinew_isa_best(void);

/* "best", "scalar", "sse2", "avx2", "neon" or "avx512"; NULL past the last. */
SINEW_API const char *sinew_isa_name(sinew_isa isa);

/* Hosts often flush denormals or change the rounding mode, which would change results. Calls that
 * build assets or compute poses switch to the IEEE defaults and back by themselves. Use this pair
 * around arithmetic of your own that must give the same bits everywhere, as an importer's must.
 * It leaves the x87 unit alone, whose rounding mode glibc's strtod and printf follow. */
SINEW_API uint64_t sinew_float_mode_enter(void);
SINEW_API void sinew_float_mode_leave(uint64_t previous);

#ifdef __cplusplus
}
#endif
#endif
