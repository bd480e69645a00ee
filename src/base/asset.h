/* The first member of every reference-counted object. */
#ifndef SN_BASE_ASSET_H
#define SN_BASE_ASSET_H

#include "base/blob.h"

typedef struct sn_asset {
    int32_t references;
    sn_arena arena; /* Holds the object itself, and its lookup tables. */
    sn_blob blob;   /* Zero if it has none. */
} sn_asset;

/* A zeroed object of `size` bytes with one reference, or NULL. */
void *sn_asset_create(const sinew_allocator *allocator, size_t size);

/* The same for an object that keeps `blob` alive and shares its allocator. */
void *sn_asset_create_on(const sn_blob *blob, size_t size);

/* Gives its argument, which may be NULL. */
void *sn_asset_retain(const void *object);

/* True if that was the last reference: release what the object holds, then call sn_asset_free. */
bool sn_asset_drop(const void *object);
void sn_asset_free(const void *object);

static inline const sinew_allocator *sn_asset_allocator(const void *object) {
    return &((const sn_asset *)object)->arena.allocator;
}

#endif
