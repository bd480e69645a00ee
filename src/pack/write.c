#include "pack/format.h"

#include <string.h>

/* Without bytes, it only counts the entries and adds up their sizes. */
typedef struct packer {
    uint8_t *bytes;
    uint32_t entry_count;
    uint64_t offset;
} packer;

static uint32_t add_entry(packer *p, uint32_t kind, uint32_t skeleton, const sn_blob *blob) {
    if (p->bytes) {
        pack_entry entry = {kind, skeleton, p->offset, blob->size, blob->hash};
        memcpy(p->bytes + sizeof(pack_header) + p->entry_count * sizeof entry, &entry,
               sizeof entry);
        memcpy(p->bytes + p->offset, blob->bytes, blob->size);
    }
    p->offset += blob->size;
    return p->entry_count++;
}

/* A clip from before or after a merge has a skeleton of its own, which its neighbours often share.
 */
static void add_entries(packer *p, const sinew_model *model) {
    const sinew_mesh *mesh = model->mesh;
    const sn_blob *main_skeleton = &mesh->skeleton->asset.blob, *latest = main_skeleton;
    uint32_t latest_entry = add_entry(p, ENTRY_SKELETON, 0, main_skeleton);
    add_entry(p, ENTRY_GEOMETRY, 0, &mesh->geometry->asset.blob);
    add_entry(p, ENTRY_MESH, 0, &mesh->asset.blob);
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const sn_blob *skeleton = &model->clips[i]->skeleton->asset.blob;
        bool is_main = skeleton->hash == main_skeleton->hash;
        if (!is_main && skeleton->hash != latest->hash) {
            latest = skeleton;
            latest_entry = add_entry(p, ENTRY_SKELETON, 0, skeleton);
        }
        add_entry(p, ENTRY_CLIP, is_main ? 0 : latest_entry, &model->clips[i]->asset.blob);
    }
    if (model->asset.blob.bytes) add_entry(p, ENTRY_GRAPH, 0, &model->asset.blob);
}

static pack_header header_of(const sinew_model *model) {
    packer p = {0};
    add_entries(&p, model);
    /* The oldest version that can hold it, so that older programs open what they can. */
    pack_header header = {.version = model->asset.blob.bytes ? 2 : 1,
                          .entry_count = p.entry_count,
                          .size = first_blob_offset(p.entry_count) + p.offset};
    memcpy(header.magic, PACK_MAGIC, sizeof header.magic);
    return header;
}

size_t sinew_pack_size(const sinew_model *model) {
    return (size_t)header_of(model).size;
}

sinew_result sinew_pack_write(const sinew_model *model, void *bytes, size_t capacity,
                              sinew_error *error) {
    REQUIRE(model, error);
    REQUIRE(bytes, error);
    pack_header header = header_of(model);
    if (capacity < header.size) {
        return FAIL(error, INVALID_ARGUMENT,
                    "the pack needs %llu bytes, but there is room for %llu",
                    (unsigned long long)header.size, (unsigned long long)capacity);
    }
    packer p = {bytes, 0, first_blob_offset(header.entry_count)};
    memset(bytes, 0, (size_t)p.offset);
    add_entries(&p, model);
    header.directory_hash = directory_hash(bytes, header.entry_count);
    memcpy(bytes, &header, sizeof header);
    return SINEW_OK;
}
