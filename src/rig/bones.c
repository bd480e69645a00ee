#include "rig/bones.h"

#include "base/maths.h"

typedef struct bone_record {
    uint32_t name;
    int32_t parent;
    sinew_transform reference;
    uint32_t translation_mode, tag;
} bone_record;
_Static_assert(sizeof(bone_record) == 56, "the pack format");

static sinew_result check_bone(const sinew_bone *bone, uint32_t index, sinew_error *error) {
    REQUIRE_DESC(bone, error);
    if (index == 0 && bone->parent != SINEW_NONE)
        return FAIL(error, BAD_DATA,
                    "the first bone is the root, so its parent must be SINEW_NONE");
    if (index > 0 && bone->parent == SINEW_NONE)
        return FAIL(error, BAD_DATA, "it has no parent, but only the first bone may be a root");
    if (index > 0 && !sn_index_below(bone->parent, index))
        return FAIL(error, BAD_DATA, "its parent %d is not an earlier bone", bone->parent);
    if (bone->translation_mode > SINEW_TRANSLATION_SCALED)
        return FAIL(error, BAD_DATA, "%u is not a translation mode", bone->translation_mode);
    sinew_transform reference = sn_transform_completed(bone->reference);
    return sn_transform_check(&reference, error);
}

sinew_result sn_bones_check(const sinew_bone *bones, uint32_t count, sinew_error *error) {
    if (count == 0) return FAIL(error, BAD_DATA, "there are no bones; a root is needed");
    if (count > SINEW_MAX_BONES)
        return FAIL(error, LIMIT, "%u bones are over the limit of %d", count, SINEW_MAX_BONES);
    REQUIRE(bones, error);
    for (uint32_t i = 0; i < count; i++) {
        if (!bones[i].name || !bones[i].name[0])
            return FAIL(error, BAD_DATA, "bone %u has no name", i);
        TRY_AT(check_bone(&bones[i], i, error), error, "bone %u \"%s\"", i, bones[i].name);
    }
    return SINEW_OK;
}

sinew_result sn_bones_write(sn_blob_writer *writer, uint32_t section, const sinew_bone *bones,
                            uint32_t count, bool for_mesh, sinew_error *error) {
    TRY(sn_bones_check(bones, count, error));
    for (const sinew_bone *bone = bones; bone < bones + count; bone++) {
        bone_record record = {sn_blob_append_string(writer, bone->name), bone->parent,
                              sn_transform_completed(bone->reference),
                              for_mesh ? bone->translation_mode : 0, for_mesh ? bone->tag : 0};

        sn_blob_append(writer, section, &record, 1, sizeof record);
    }
    return SINEW_OK;
}

sinew_result sn_bones_open(sn_bones *bones, const sn_blob *blob, uint32_t section, sn_arena *arena,
                           sinew_error *error) {
    const bone_record *records = sn_blob_section(blob, section, sizeof *records, &bones->count);
    ALLOCATE(bones->items, arena, bones->count, error);
    for (uint32_t i = 0; i < bones->count; i++) {
        bones->items[i] = (sinew_bone){.name = sn_blob_string(blob, records[i].name),
                                       .parent = records[i].parent,
                                       .reference = sn_transform_completed(records[i].reference),
                                       .translation_mode = records[i].translation_mode,
                                       .tag = records[i].tag};
    }
    TRY(sn_bones_check(bones->items, bones->count, error));
    bones->names = SN_NAMES(bones->items, bones->count);
    return sn_names_index(&bones->names, "bone", arena, error);
}

sinew_bone sn_bones_get(const sn_bones *bones, int32_t index) {
    if (sn_index_below(index, bones->count)) return bones->items[index];
    return (sinew_bone){.parent = SINEW_NONE, .reference = sinew_transform_identity()};
}

float sn_bone_length(const sinew_bone *bone) {
    sinew_vec3 t = bone->reference.translation;
    return (float)sn_min(sn_length(t.x, t.y, t.z), FLT_MAX);
}

void sn_bones_to_model(const sinew_bone *bones, uint32_t count, sinew_matrix *model) {
    for (uint32_t i = 0; i < count; i++) {
        sinew_matrix local =
            sinew_matrix_from_transform(sn_transform_completed(bones[i].reference));
        model[i] = i ? sinew_matrix_multiply(&model[bones[i].parent], &local) : local;
    }
}

float sn_bones_size(const sinew_matrix *model, uint32_t count) {
    sinew_box box = sn_box_empty();
    for (uint32_t i = count > 2 ? 1 : 0; i < count; i++)
        sn_box_add(&box, sinew_matrix_translation(&model[i]));
    float size = sn_box_diagonal(&box);
    return size > 0 ? size : 1;
}
