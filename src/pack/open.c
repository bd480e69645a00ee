#include "pack/format.h"

#include <string.h>

typedef struct unpacker {
    sn_storage *storage;
    const uint8_t *bytes;
    size_t size;
    uint64_t next_offset;

    sinew_skeleton **skeletons; /* Per entry. */
    sn_geometry *geometry;
    sinew_mesh *mesh;
    sinew_clip **clips;
    sn_blob graph;
    uint32_t opened, clip_count;
} unpacker;

bool sinew_pack_detect(const void *bytes, size_t size) {
    /* Without the line end, so that a pack whose line ends were changed is still told so. */
    size_t length = strlen(PACK_MAGIC) - 2;
    return bytes && size >= length && memcmp(bytes, PACK_MAGIC, length) == 0;
}

static sinew_result check_header(const void *bytes, size_t size, sinew_error *error) {
    pack_header header;
    if (!sinew_pack_detect(bytes, size)) return FAIL(error, BAD_DATA, "byte 0: not a sinew pack");
    if (size < sizeof header)
        return FAIL(error, BAD_DATA, "byte %u: the pack is truncated in its header",
                    (unsigned)size);
    memcpy(&header, bytes, sizeof header);
    if (memcmp(header.magic, PACK_MAGIC, sizeof header.magic) != 0)
        return FAIL(error, BAD_DATA, "byte 6: the pack is damaged; was it copied as text?");
    if (header.version == 0 || header.version > SINEW_PACK_VERSION) {
        return FAIL(error, UNSUPPORTED,
                    "byte 8: the pack has version %u, and this sinew reads up to %d; update sinew",
                    header.version, SINEW_PACK_VERSION);
    }
    if (header.size != size) {
        return FAIL(error, BAD_DATA,
                    "byte 16: the pack should have %llu bytes but has %llu; it is %s",
                    (unsigned long long)header.size, (unsigned long long)size,
                    size < header.size ? "truncated" : "damaged");
    }
    if (first_blob_offset(header.entry_count) > size ||
        directory_hash(bytes, header.entry_count) != header.directory_hash)
        return FAIL(error, BAD_DATA, "byte 32: the directory is damaged; make the pack again");
    return SINEW_OK;
}

static sinew_result open_entry(unpacker *u, const pack_entry *entry, sinew_error *error) {
    if (entry->offset != u->next_offset || entry->size % SN_CACHE_LINE ||
        entry->size > u->size - u->next_offset)
        return FAIL(error, BAD_DATA, "it does not follow the entry before it inside the pack");
    u->next_offset += entry->size;
    sn_blob blob;
    sinew_result result =
        sn_blob_init(&blob, u->storage, u->bytes + entry->offset, (size_t)entry->size, error);
    if (blob.hash != entry->hash)
        return FAIL(error, BAD_DATA,
                    "its checksum is wrong, so it is damaged; make the pack again");
    TRY(result);

    const sinew_skeleton *skeleton =
        entry->skeleton < u->opened ? u->skeletons[entry->skeleton] : NULL;
    if (entry->kind == ENTRY_SKELETON)
        return sn_skeleton_open(&blob, &u->skeletons[u->opened], error);
    if (entry->kind == ENTRY_GEOMETRY && !u->geometry)
        return sn_geometry_open(&blob, &u->geometry, error);
    if (entry->kind == ENTRY_MESH && skeleton && u->geometry && !u->mesh)
        return sn_mesh_open(&blob, skeleton, u->geometry, &u->mesh, error);
    if (entry->kind == ENTRY_CLIP && skeleton)
        return sn_clip_open(&blob, skeleton, &u->clips[u->clip_count++], error);
    if (entry->kind == ENTRY_GRAPH && !u->graph.bytes) {
        u->graph = blob;
        return SINEW_OK;
    }
    return FAIL(error, BAD_DATA, "it is unknown, repeated, or lacks an entry that it needs");
}

static const char *kind_name(uint32_t kind) {
    static const char *const names[] = {"skeleton", "geometry", "mesh", "clip", "graph"};
    return kind >= ENTRY_SKELETON && kind <= ENTRY_GRAPH ? names[kind - ENTRY_SKELETON] : "entry";
}

static sinew_result open_entries(unpacker *u, sn_arena *scratch, sinew_model **out,
                                 sinew_error *error) {
    const pack_header *header = (const pack_header *)u->bytes;
    const pack_entry *entries = (const pack_entry *)(header + 1);
    ALLOCATE(u->skeletons, scratch, header->entry_count, error);
    ALLOCATE(u->clips, scratch, header->entry_count, error);
    u->next_offset = first_blob_offset(header->entry_count);
    for (; u->opened < header->entry_count; u->opened++) {
        const pack_entry *entry = &entries[u->opened];
        TRY_AT(open_entry(u, entry, error), error, "%s at byte %llu", kind_name(entry->kind),
               (unsigned long long)entry->offset);
    }
    if (!u->mesh) return FAIL(error, BAD_DATA, "byte 32: the directory lists no mesh");
    sinew_model_desc desc = {
        .mesh = u->mesh, .clips = (const sinew_clip *const *)u->clips, .clip_count = u->clip_count};
    TRY(sinew_model_create(&desc, out, error));
    if (u->graph.bytes) sn_model_set_graph(*out, &u->graph);
    return SINEW_OK;
}

static sinew_result unpack(unpacker *u, sinew_model **out, sinew_error *error) {
    sn_work work = sn_work_begin(sn_storage_allocator(u->storage));
    sinew_result result = open_entries(u, &work.scratch, out, error);
    for (uint32_t i = 0; i < u->opened; i++) sinew_skeleton_release(u->skeletons[i]);
    for (uint32_t i = 0; i < u->clip_count; i++) sinew_clip_release(u->clips[i]);
    sn_geometry_release(u->geometry);
    sinew_mesh_release(u->mesh);
    return sn_work_end(&work, result);
}

/* Sets `borrowed` once the storage has taken over calling the options' `release`. */
static sinew_result open_pack(const void *bytes, size_t size, const sinew_pack_options *options,
                              bool *borrowed, sinew_model **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(options, error);
    TRY(check_header(bytes, size, error));
    unpacker u = {.bytes = bytes, .size = size};
    if (options->copy || (uintptr_t)bytes % sizeof(uint64_t)) {
        uint8_t *copy;
        u.storage = sn_storage_create(options->allocator, size, &copy);
        if (u.storage) u.bytes = memcpy(copy, bytes, size);
    } else {
        u.storage = sn_storage_borrow(options->allocator, options->release, options->release_user);
        *borrowed = u.storage != NULL;
    }
    if (!u.storage) return FAIL_MEMORY(error);
    sinew_result result = unpack(&u, out, error);
    sn_storage_release(u.storage);
    return result;
}

sinew_result sinew_pack_open(const void *bytes, size_t size, const sinew_pack_options *options,
                             sinew_model **out, sinew_error *error) {
    static const sinew_pack_options defaults;
    if (!options) options = &defaults;
    bool borrowed = false;
    sinew_result result = open_pack(bytes, size, options, &borrowed, out, error);
    if (!borrowed && options->release) options->release(options->release_user);
    return result;
}
