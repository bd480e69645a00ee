#include "base/asset.h"

#include "base/platform.h"

void *sn_asset_create(const sinew_allocator *allocator, size_t size) {
    sn_arena arena = sn_arena_make(allocator);
    sn_asset *asset = sn_arena_allocate(&arena, 1, size);
    if (!asset) return NULL;
    asset->references = 1;
    asset->arena = arena;
    return asset;
}

void *sn_asset_create_on(const sn_blob *blob, size_t size) {
    sn_asset *asset = sn_asset_create(sn_storage_allocator(blob->storage), size);
    if (!asset) return NULL;
    asset->blob = *blob;
    sn_storage_retain(blob->storage);
    return asset;
}

void *sn_asset_retain(const void *object) {
    sn_asset *asset = (sn_asset *)object;
    if (asset) sn_atomic_add(&asset->references, 1);
    return asset;
}

bool sn_asset_drop(const void *object) {
    sn_asset *asset = (sn_asset *)object;
    return asset && sn_atomic_add(&asset->references, -1) == 1;
}

void sn_asset_free(const void *object) {
    const sn_asset *asset = object;
    sn_storage_release(asset->blob.storage);
    sn_arena_free(&asset->arena);
}
