/* A pack is a model as bytes that the runtime uses in place. io.h reads and writes the files. */
#ifndef SINEW_PACK_H
#define SINEW_PACK_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The newest format. This library opens it and all earlier ones, and writes the oldest that can
 * hold the model. */
#define SINEW_PACK_VERSION 2

SINEW_API size_t sinew_pack_size(const sinew_model *model);

/* Writes sinew_pack_size bytes. One model gives the same bytes on every platform. */
SINEW_API sinew_result sinew_pack_write(const sinew_model *model, void *bytes, size_t capacity,
                                        sinew_error *error);

/* Whether the bytes start as a pack does. */
SINEW_API bool sinew_pack_detect(const void *bytes, size_t size);

typedef struct sinew_pack_options {
    const sinew_allocator *allocator; /* NULL: the C library's. */
    bool copy;                        /* Work on a copy, so that the bytes may go at once. */

    /* Called once when nothing needs the bytes any more, also if opening fails. Optional. */
    void (*release)(void *user);
    void *release_user;
    uint64_t reserved[4];
} sinew_pack_options;

/* Checks the pack whole and gives a model that points into it, so the bytes must stay unchanged
 * while any of its assets lives. They may be read-only or mapped. Alignment to 64 is fastest, and
 * bytes not aligned to 8 are copied. `options` may be NULL. */
SINEW_API sinew_result sinew_pack_open(const void *bytes, size_t size,
                                       const sinew_pack_options *options, sinew_model **out,
                                       sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
