/* Making a mirror. Reflecting a bone's partner gives a frame that differs from the bone's own by a
 * fixed change of axes, and the reference pose shows which. */
#include "pose/mirror.h"

#include "base/motion_maths.h"

#include <string.h>

/* A rotation, times -1 if it is `improper`. A reflection is half a turn about its axis, times -1.
 */
typedef struct axes {
    sinew_quat rotation;
    bool improper;
} axes;

static axes reflection_along(uint32_t axis) {
    return (axes){{(float)(axis == 0), (float)(axis == 1), (float)(axis == 2), 0}, true};
}

static axes axes_of(const sinew_transform *frame) {
    if (frame->scale.x >= 0) return (axes){frame->rotation, false};
    return (axes){sn_product(frame->rotation, reflection_along(0).rotation), true};
}

static double size_of(const sinew_transform *frame) {
    return sn_norm(frame->scale);
}

static sinew_result copy_pairs(sinew_mirror *mirror, const sinew_mirror_options *options,
                               sinew_error *error) {
    sn_arena *arena = &mirror->asset.arena;
    uint32_t count = 0;
    ALLOCATE(mirror->pairs, arena, 2 * (size_t)options->pair_count, error);
    for (uint32_t i = 0; i < options->pair_count; i++) {
        const char *names[] = {options->pairs[i].one, options->pairs[i].other};
        if (!names[0] || !names[1]) return FAIL(error, INVALID_ARGUMENT, "pair %u lacks a name", i);
        const sn_names *bones = &mirror->mesh->bones.names;
        bool is_bone = sn_names_find(bones, names[0]) != SINEW_NONE;
        if (is_bone != (sn_names_find(bones, names[1]) != SINEW_NONE))
            return sn_names_missing(bones, "bone", names[is_bone], error);
        for (int k = 0; k < 2; k++) {
            char *copy;
            ALLOCATE(copy, arena, strlen(names[k]) + 1, error);
            names[k] = memcpy(copy, names[k], strlen(names[k]) + 1);
        }
        mirror->pairs[count++] = (sinew_name_pair){names[0], names[1]};
        if (strcmp(names[0], names[1]) != 0)
            mirror->pairs[count++] = (sinew_name_pair){names[1], names[0]};
    }
    mirror->pair_names = SN_NAMES(mirror->pairs, count);
    return sn_names_index(&mirror->pair_names, "paired name", arena, error);
}

/* The way to match up the axes that is nearest to the turn. A bone that is its own partner takes
 * one of the first four, which undo themselves. */
static void match_axes(sn_reflection *own, sn_reflection *partner) {
    static const uint8_t orders[][3] = {{0, 1, 2}, {0, 2, 1}, {2, 1, 0},
                                        {1, 0, 2}, {1, 2, 0}, {2, 0, 1}};
    sinew_matrix turn =
        sinew_matrix_from_transform((sinew_transform){{0, 0, 0}, own->after, {1, 1, 1}});
    float best = -1;
    for (int i = 0; i < (own == partner ? 4 : 6); i++) {
        float fit = 0;
        for (int k = 0; k < 3; k++) fit += fabsf(turn.rows[orders[i][k]][k]);
        if (fit <= best) continue;
        best = fit;
        for (uint8_t k = 0; k < 3; k++) {
            own->axes[k] = orders[i][k];
            partner->axes[orders[i][k]] = k;
        }
    }
}

static void reflect_bone(sinew_mirror *mirror, const sinew_matrix *model, int32_t bone) {
    const sinew_bone *bones = mirror->mesh->bones.items;
    sn_reflection *own = &mirror->bones[bone];
    sinew_transform parent = sinew_transform_identity(), across = parent;
    if (bone > 0) {
        parent = sinew_matrix_to_transform(&model[bones[bone].parent]);
        across = sinew_matrix_to_transform(&model[bones[own->partner].parent]);
    }
    axes to = axes_of(&parent), from = axes_of(&across), plane = reflection_along(mirror->axis);
    own->before = sinew_quat_normalize(
        sn_product(sn_product(sn_inverse(to.rotation), plane.rotation), from.rotation));
    own->after = sinew_quat_normalize(
        sn_product(sn_inverse(sn_product(own->before, bones[own->partner].reference.rotation)),
                   bones[bone].reference.rotation));
    double ratio = size_of(&across) / size_of(&parent);
    own->stretch = ratio > 1e-6 && ratio < 1e6 ? (float)ratio : 1;
    if (to.improper == from.improper) own->stretch = -own->stretch;
    if (own->partner >= bone) match_axes(own, &mirror->bones[own->partner]);
}

static sinew_result build(sinew_mirror *mirror, const sinew_mirror_options *options,
                          sn_arena *scratch, sinew_error *error) {
    const sinew_mesh *mesh = mirror->mesh;
    sinew_matrix *model;
    TRY(copy_pairs(mirror, options, error));
    ALLOCATE(mirror->bones, &mirror->asset.arena, mesh->bones.count, error);
    ALLOCATE(mirror->curves, &mirror->asset.arena, mesh->curve_count, error);
    ALLOCATE(model, scratch, mesh->bones.count, error);
    sn_bones_to_model(mesh->bones.items, mesh->bones.count, model);
    TRY(sn_pair_bones(mirror, options->axis, model, scratch, error));
    for (int32_t i = 0; i < (int32_t)mesh->bones.count; i++) {
        if (mirror->bones[i].partner != SINEW_NONE) reflect_bone(mirror, model, i);
    }
    for (int32_t i = (int32_t)mesh->bones.count - 1; i > 0; i--) {
        if (mirror->bones[i].partner > i)
            mirror->plane = model[mesh->bones.items[i].parent].rows[mirror->axis][3];
    }
    for (uint32_t i = 0; i < mesh->curve_count; i++) {
        char buffer[SN_LONGEST_MIRRORED_NAME];
        int32_t partner =
            sn_names_find(&mesh->curve_names, sn_mirror_name(mirror, mesh->curves[i].name, buffer));
        mirror->curves[i] = partner == SINEW_NONE ? i : (uint32_t)partner;
    }
    return SINEW_OK;
}

sinew_result sinew_mirror_create(const sinew_mesh *mesh, const sinew_mirror_options *options,
                                 sinew_mirror **out, sinew_error *error) {
    static const sinew_mirror_options defaults;
    REQUIRE_OUT(out, error);
    REQUIRE(mesh, error);
    if (!options) options = &defaults;
    REQUIRE_DESC(options, error);
    REQUIRE_ARRAY(options->pairs, options->pair_count, error);
    if (options->axis > SINEW_MIRROR_Z) return FAIL(error, INVALID_ARGUMENT, "the axis is unknown");
    sinew_mirror *mirror = sn_asset_create(sn_asset_allocator(mesh), sizeof *mirror);
    if (!mirror) return FAIL_MEMORY(error);
    mirror->mesh = sinew_mesh_retain(mesh);
    sn_work work = sn_work_begin(sn_asset_allocator(mesh));
    sinew_result result = sn_work_end(&work, build(mirror, options, &work.scratch, error));
    if (result) sinew_mirror_destroy(mirror);
    *out = result ? NULL : mirror;
    return result;
}

void sinew_mirror_destroy(sinew_mirror *mirror) {
    if (!sn_asset_drop(mirror)) return;
    const sinew_mesh *mesh = mirror->mesh;
    sn_asset_free(mirror);
    sinew_mesh_release(mesh);
}

sinew_mesh_bone sinew_mirror_bone(const sinew_mirror *mirror, sinew_mesh_bone bone) {
    bool is_there = mirror && sn_index_below(bone.index, mirror->mesh->bones.count);
    return (sinew_mesh_bone){is_there ? mirror->bones[bone.index].partner : SINEW_NONE};
}
