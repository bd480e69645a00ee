#include "rig/skeleton.h"

#include "base/hash.h"
#include "base/maths.h"
#include "rig/groups.h"

enum { SECTION_BONES = 1, SECTION_SLOTS };

static sinew_result open_slots(sinew_skeleton *skeleton, sinew_error *error) {
    uint32_t count;
    skeleton->slots =
        sn_blob_section(&skeleton->asset.blob, SECTION_SLOTS, sizeof(uint32_t), &count);
    if (count != skeleton->bones.count) return FAIL(error, BAD_DATA, "not every bone has a slot");
    ALLOCATE(skeleton->slot_bones, &skeleton->asset.arena, count, error);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = skeleton->slots[i];
        bool after_parent = i ? slot > skeleton->slots[skeleton->bones.items[i].parent] : slot == 0;
        if (slot >= count || !after_parent || skeleton->slot_bones[slot])
            return FAIL(error, BAD_DATA, "bone %u has a slot that is taken or out of order", i);
        skeleton->slot_bones[slot] = i;
    }
    return SINEW_OK;
}

static sinew_result open_skeleton(sinew_skeleton *skeleton, sinew_error *error) {
    sn_arena *arena = &skeleton->asset.arena;
    TRY(sn_bones_open(&skeleton->bones, &skeleton->asset.blob, SECTION_BONES, arena, error));
    TRY(open_slots(skeleton, error));

    skeleton->group_count = sn_group_count(skeleton->bones.count);
    ALLOCATE(skeleton->reference, arena, skeleton->group_count, error);
    ALLOCATE(skeleton->identity, arena, skeleton->group_count, error);
    ALLOCATE(skeleton->lengths, arena, skeleton->group_count * SN_LANES, error);
    ALLOCATE(skeleton->lineage, arena, skeleton->bones.count, error);
    for (uint32_t slot = 0; slot < skeleton->group_count * SN_LANES; slot++) {
        sn_write_transform(skeleton->reference, slot, sinew_transform_identity());
        sn_write_transform(skeleton->identity, slot, sinew_transform_identity());
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; i < skeleton->bones.count; i++) {
        const sinew_bone *bone = &skeleton->bones.items[i];
        sn_write_transform(skeleton->reference, skeleton->slots[i],
                           sn_transform_without_dust(bone->reference));
        skeleton->lengths[skeleton->slots[i]] = sn_bone_length(bone);
        uint32_t place[2] = {(uint32_t)bone->parent, skeleton->slots[i]};
        hash = sn_hash(hash, bone->name, strlen(bone->name));
        hash = sn_hash(hash, place, sizeof place);
        hash = skeleton->lineage[i] = sn_hash(hash, &bone->reference, sizeof bone->reference);
    }
    return SINEW_OK;
}

sinew_result sn_skeleton_open(const sn_blob *blob, sinew_skeleton **out, sinew_error *error) {
    sinew_skeleton *skeleton = sn_asset_create_on(blob, sizeof *skeleton);
    if (!skeleton) return FAIL_MEMORY(error);
    sinew_result result = open_skeleton(skeleton, error);
    if (result) sinew_skeleton_release(skeleton);
    *out = result ? NULL : skeleton;
    return result;
}

/* Orders the bones from `first` on by how far their subtrees reach. That keeps parents first, and
 * gathers the fingers and leaves, which often stand still, into groups that clips then skip. */
static sinew_result assign_slots(const sinew_bone *bones, uint32_t count, uint32_t first,
                                 uint32_t *slots, sn_arena *scratch, sinew_error *error) {
    sinew_matrix *model;
    double *reach;
    sn_ranked *order;
    ALLOCATE(model, scratch, count, error);
    ALLOCATE(reach, scratch, count, error);
    ALLOCATE(order, scratch, count, error);
    sn_bones_to_model(bones, count, model);
    for (uint32_t i = count; i-- > 0;) {
        order[i] = (sn_ranked){~sn_key_from_double(reach[i]), i};
        if (i == 0) break;
        int32_t parent = bones[i].parent;
        double length = sn_distance(sinew_matrix_translation(&model[i]),
                                    sinew_matrix_translation(&model[parent]));
        reach[parent] = sn_max(reach[parent], reach[i] + sn_clamp(length, 0, FLT_MAX));
    }
    sn_sort(order + first, count - first);
    for (uint32_t slot = first; slot < count; slot++) slots[order[slot].index] = slot;
    return SINEW_OK;
}

/* `base` is NULL, or the skeleton whose bones start the list. */
static sinew_result write_skeleton(sn_blob_writer *writer, const sinew_bone *bones, uint32_t count,
                                   const sinew_skeleton *base, sn_arena *scratch,
                                   sinew_error *error) {
    TRY(sn_bones_write(writer, SECTION_BONES, bones, count, false, error));
    uint32_t *slots;
    ALLOCATE(slots, scratch, count, error);
    if (base) memcpy(slots, base->slots, base->bones.count * sizeof *slots);
    TRY(assign_slots(bones, count, base ? base->bones.count : 0, slots, scratch, error));
    sn_blob_append(writer, SECTION_SLOTS, slots, count, sizeof *slots);
    return SINEW_OK;
}

static sinew_result build(const sinew_bone *bones, uint32_t count, const sinew_skeleton *base,
                          sn_arena *scratch, sinew_skeleton **out, sinew_error *error) {
    sn_blob_writer writer;
    sn_blob blob;
    sn_blob_begin(&writer, &scratch->allocator);
    sinew_result result = write_skeleton(&writer, bones, count, base, scratch, error);
    TRY(sn_blob_finish(&writer, result, &blob, error));
    result = sn_skeleton_open(&blob, out, error);
    sn_storage_release(blob.storage);
    return result;
}

sinew_result sinew_skeleton_create(const sinew_skeleton_desc *desc, sinew_skeleton **out,
                                   sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    sn_work work = sn_work_begin(desc->allocator);
    return sn_work_end(&work,
                       build(desc->bones, desc->bone_count, NULL, &work.scratch, out, error));
}

static sinew_result merge(const sinew_skeleton *skeleton, const sinew_bone *bones, uint32_t count,
                          sn_arena *scratch, sinew_skeleton **out, sinew_error *error) {
    TRY(sn_bones_check(bones, count, error));
    sn_names names = SN_NAMES(bones, count);
    TRY(sn_names_index(&names, "bone", scratch, error));
    const sn_bones *old = &skeleton->bones;
    if (strcmp(bones[0].name, old->items[0].name) != 0) {
        return FAIL(error, MISMATCH, "the root is \"%s\", but the skeleton's is \"%s\"",
                    bones[0].name, old->items[0].name);
    }

    sinew_bone *merged;
    int32_t *indices;
    ALLOCATE(merged, scratch, old->count + count, error);
    ALLOCATE(indices, scratch, count, error);
    memcpy(merged, old->items, old->count * sizeof *merged);
    uint32_t merged_count = old->count;
    for (uint32_t i = 1; i < count; i++) {
        int32_t parent = indices[bones[i].parent];
        indices[i] = sn_names_find(&old->names, bones[i].name);
        if (indices[i] == SINEW_NONE) {
            indices[i] = (int32_t)merged_count++;
            merged[indices[i]] = bones[i];
            merged[indices[i]].parent = parent;
        } else if (merged[indices[i]].parent != parent) {
            return FAIL(error, MISMATCH,
                        "bone \"%s\" is under \"%s\", but in the skeleton under \"%s\"",
                        bones[i].name, merged[parent].name, merged[merged[indices[i]].parent].name);
        }
    }
    if (merged_count > old->count)
        return build(merged, merged_count, skeleton, scratch, out, error);
    *out = sinew_skeleton_retain(skeleton);
    return SINEW_OK;
}

sinew_result sinew_skeleton_merge(const sinew_skeleton *skeleton, const sinew_bone *bones,
                                  uint32_t bone_count, sinew_skeleton **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(skeleton, error);
    sn_work work = sn_work_begin(sn_asset_allocator(skeleton));
    return sn_work_end(&work, merge(skeleton, bones, bone_count, &work.scratch, out, error));
}

sinew_skeleton *sinew_skeleton_retain(const sinew_skeleton *skeleton) {
    return sn_asset_retain(skeleton);
}

void sinew_skeleton_release(const sinew_skeleton *skeleton) {
    if (sn_asset_drop(skeleton)) sn_asset_free(skeleton);
}

bool sinew_skeleton_compatible(const sinew_skeleton *a, const sinew_skeleton *b) {
    uint32_t last_shared = sn_min_u32(a->bones.count, b->bones.count) - 1;
    return a->lineage[last_shared] == b->lineage[last_shared];
}

sinew_result sn_skeleton_mismatch(const sinew_skeleton *own, const sinew_skeleton *other,
                                  const char *what, sinew_error *error) {
    uint32_t last = sn_min_u32(own->bones.count, other->bones.count) - 1, bone = 0;
    while (bone < last && own->lineage[bone] == other->lineage[bone]) bone++;
    return FAIL(error, MISMATCH,
                "the %s is for another skeleton, which differs from bone %u (\"%s\") on; merge the "
                "mesh into that skeleton, or bind the %s by name",
                what, bone, own->bones.items[bone].name, what);
}

uint64_t sinew_skeleton_hash(const sinew_skeleton *skeleton) {
    return skeleton->asset.blob.hash;
}

uint32_t sinew_skeleton_bone_count(const sinew_skeleton *skeleton) {
    return skeleton->bones.count;
}

sinew_skeleton_bone sinew_skeleton_find_bone(const sinew_skeleton *skeleton, const char *name) {
    return (sinew_skeleton_bone){sn_names_find(&skeleton->bones.names, name)};
}

sinew_bone sinew_skeleton_get_bone(const sinew_skeleton *skeleton, sinew_skeleton_bone bone) {
    return sn_bones_get(&skeleton->bones, bone.index);
}
