#include "library.h"

/* The first quad is never used, so that 0 can stand for none. */
enum { FIRST_QUAD = 1, LEAST_ITEMS = 64 };

void sgpu_library_init(sgpu_library *library, const sinew_allocator *allocator, uint64_t bytes) {
    *library = (sgpu_library){.allocator = allocator,
                              .capacity = (uint32_t)(bytes / sizeof(sgpu_quad)),
                              .used = FIRST_QUAD,
                              .sent = FIRST_QUAD};
}

void sgpu_library_clear(sgpu_library *library) {
    for (uint32_t i = 0; i < library->item_capacity; i++) {
        const sgpu_item *item = &library->items[i];
        if (item->kind == SGPU_CLIP) sinew_clip_release(item->key.asset);
        if (item->kind == SGPU_MASK) sinew_mask_release(item->key.asset);
        if (item->kind == SGPU_BONE_SET) sinew_bone_set_release(item->key.asset);
        sinew_mesh_release(item->key.mesh);
    }
    sinew_free(library->allocator, library->items);
    sinew_free(library->allocator, library->unsent.bytes);
    sgpu_library_init(library, library->allocator, library->capacity * sizeof(sgpu_quad));
}

static bool make_room_for_item(sgpu_library *library) {
    if (2 * (library->item_count + 1) <= library->item_capacity) return true;
    sgpu_library larger = *library;
    larger.item_capacity = (uint32_t)sgpu_max(2 * library->item_capacity, LEAST_ITEMS);
    larger.items = sinew_allocate(library->allocator, larger.item_capacity, sizeof(sgpu_item));
    if (!larger.items) return false;
    for (uint32_t i = 0; i < library->item_capacity; i++) {
        const sgpu_item *item = &library->items[i];
        if (item->key.asset) *sgpu_library_probe(&larger, item->key) = *item;
    }
    sinew_free(library->allocator, library->items);
    *library = larger;
    return true;
}

static void write_bones(const sgpu_item *item, uint32_t *words) {
    const sinew_mesh *mesh = item->key.mesh;
    for (uint32_t i = 0; i < sinew_mesh_bone_count(mesh); i++) {
        sinew_mesh_bone bone = {(int32_t)i};
        if (item->kind == SGPU_MASK) {
            words[i] =
                sgpu_bits(sinew_mask_weight(item->key.asset, sinew_mesh_to_skeleton(mesh, bone)));
        } else if (sinew_compact_from_mesh(item->key.asset, bone).index != SINEW_NONE) {
            words[i / 32] |= 1u << i % 32;
        }
    }
}

static bool place(sgpu_library *library, sgpu_item *item) {
    uint64_t quads;
    if (item->kind == SGPU_CLIP) {
        item->reason = sgpu_clip_measure(item->key.asset, &quads);
    } else {
        quads = sgpu_divide_up(sinew_mesh_bone_count(item->key.mesh),
                               item->kind == SGPU_MASK ? 4 : 4 * 32);
    }
    if (!item->reason && library->used + quads > library->capacity)
        item->reason = SINEW_GPU_REASON_LIBRARY_FULL;
    if (item->reason) return true;

    size_t waiting = (library->used - library->sent) * sizeof(sgpu_quad);
    if (!sgpu_reserve(library->allocator, &library->unsent, waiting + quads * sizeof(sgpu_quad),
                      waiting))
        return false;
    void *out = (char *)library->unsent.bytes + waiting;
    if (item->kind == SGPU_CLIP) {
        item->clip = sgpu_clip_write(item->key.asset, library->used, out);
    } else {
        item->word = 4 * library->used;
        write_bones(item, out);
    }
    library->used += (uint32_t)quads;
    return true;
}

const sgpu_item *sgpu_library_add(sgpu_library *library, sgpu_kind kind, sgpu_key key) {
    const sgpu_item *found = sgpu_library_find(library, key);
    if (found) return found;
    sgpu_item item = {.key = key, .kind = kind};
    if (!make_room_for_item(library) || !place(library, &item)) return NULL;
    if (kind == SGPU_CLIP) sinew_clip_retain(key.asset);
    if (kind == SGPU_MASK) sinew_mask_retain(key.asset);
    if (kind == SGPU_BONE_SET) sinew_bone_set_retain(key.asset);
    sinew_mesh_retain(key.mesh);
    library->item_count++;
    sgpu_item *kept = sgpu_library_probe(library, key);
    *kept = item;
    return kept;
}

void sgpu_library_mark_sent(sgpu_library *library) {
    sinew_free(library->allocator, library->unsent.bytes);
    library->unsent = (sgpu_block){0};
    library->sent = library->used;
}
