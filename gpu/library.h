/* Which clips, masks and bone sets lie where on the device, and the bytes still to be sent. */
#ifndef SGPU_LIBRARY_H
#define SGPU_LIBRARY_H

#include "clip.h"

typedef enum sgpu_kind { SGPU_CLIP, SGPU_MASK, SGPU_BONE_SET } sgpu_kind;

/* Both are retained, so that their addresses stay theirs. */
typedef struct sgpu_key {
    const void *asset;
    const sinew_mesh *mesh; /* In whose order of bones it is stored. NULL for a clip. */
} sgpu_key;

typedef struct sgpu_item {
    sgpu_key key;
    sgpu_kind kind;
    sinew_gpu_reason reason; /* Why it is not on the device. */
    uint32_t word;           /* Of a mask or bone set. */
    sgpu_clip clip;
} sgpu_item;

typedef struct sgpu_library {
    const sinew_allocator *allocator;
    sgpu_item *items; /* A hash table, at most half full. */
    uint32_t item_count, item_capacity;
    uint32_t capacity, used, sent; /* Quads. */
    sgpu_block unsent;
} sgpu_library;

void sgpu_library_init(sgpu_library *library, const sinew_allocator *allocator, uint64_t bytes);

/* Leaves it empty, with no memory of its own. */
void sgpu_library_clear(sgpu_library *library);

/* The key's item, or the free one that it would take. */
static inline sgpu_item *sgpu_library_probe(const sgpu_library *library, sgpu_key key) {
    uint64_t hash = ((uintptr_t)key.asset + 3 * (uintptr_t)key.mesh) * UINT64_C(0x9e3779b97f4a7c15);
    for (uint32_t i = (uint32_t)(hash >> 32);; i++) {
        sgpu_item *item = &library->items[i & (library->item_capacity - 1)];
        if (!item->key.asset || (item->key.asset == key.asset && item->key.mesh == key.mesh))
            return item;
    }
}

/* NULL if it has not been added. Any number of threads may look at once. */
static inline const sgpu_item *sgpu_library_find(const sgpu_library *library, sgpu_key key) {
    const sgpu_item *item = library->items ? sgpu_library_probe(library, key) : NULL;
    return item && item->key.asset ? item : NULL;
}

/* Finds or adds. The item lasts until the next is added. NULL if memory has run out. */
const sgpu_item *sgpu_library_add(sgpu_library *library, sgpu_kind kind, sgpu_key key);

/* Call it once the unsent quads are on their way. */
void sgpu_library_mark_sent(sgpu_library *library);

#endif
