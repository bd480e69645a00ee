#include "base/maths.h"
#include "rig/mesh.h"

#include <string.h>

/* Adds the surface in the reference pose, and the bones that it follows, to the box. */
static void measure_surface(const sn_geometry *geometry, uint32_t index, const sinew_matrix *model,
                            sinew_matrix *matrices, sinew_vec3 *posed, sinew_box *box) {
    const sinew_surface *surface = &geometry->surfaces[index];
    const sinew_skin *skin = &geometry->skins[surface->skin];
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        const sinew_matrix *bone = &model[skin->bones[i].index];
        matrices[i] = sinew_matrix_multiply(bone, &skin->inverse_binds[i]);
        if (!sn_box_is_empty(&geometry->extents[surface->skin][i].box))
            sn_box_add(box, sinew_matrix_translation(bone));
    }
    sn_vertex_arrays vertices = {(const float *)surface->positions, NULL, (float *)posed, NULL,
                                 surface->vertex_count};
    sn_kernels_best()->skin(&geometry->blocks[index], matrices, &vertices);
    for (uint32_t i = 0; i < surface->vertex_count; i++) sn_box_add(box, posed[i]);
}

static sinew_result measure(const sinew_mesh_desc *desc, const sn_geometry *geometry,
                            sn_arena *scratch, float *size, sinew_error *error) {
    uint32_t most_joints = 0, most_vertices = 0;
    for (uint32_t i = 0; i < geometry->skin_count; i++)
        most_joints = sn_max_u32(most_joints, geometry->skins[i].joint_count);
    for (uint32_t i = 0; i < geometry->surface_count; i++)
        most_vertices = sn_max_u32(most_vertices, geometry->surfaces[i].vertex_count);
    sinew_matrix *model, *matrices;
    sinew_vec3 *posed;
    ALLOCATE(model, scratch, desc->bone_count, error);
    ALLOCATE(matrices, scratch, most_joints, error);
    ALLOCATE(posed, scratch, most_vertices, error);

    sn_bones_to_model(desc->bones, desc->bone_count, model);
    sinew_box box = sn_box_empty();
    for (uint32_t i = 0; i < geometry->surface_count; i++)
        measure_surface(geometry, i, model, matrices, posed, &box);
    *size = sn_box_diagonal(&box);
    if (*size == 0) *size = sn_bones_size(model, desc->bone_count);
    return SINEW_OK;
}

static sinew_result find_skeleton(const sinew_mesh_desc *desc, sinew_skeleton **out,
                                  sinew_error *error) {
    if (desc->skeleton)
        return sinew_skeleton_merge(desc->skeleton, desc->bones, desc->bone_count, out, error);
    sinew_skeleton_desc own = {
        .bones = desc->bones, .bone_count = desc->bone_count, .allocator = desc->allocator};
    return sinew_skeleton_create(&own, out, error);
}

static sinew_result assemble(const sinew_mesh_desc *desc, const sn_geometry *geometry, float size,
                             sn_arena *scratch, sinew_mesh **out, sinew_error *error) {
    sn_blob_writer writer;
    sn_blob blob;
    sn_blob_begin(&writer, &scratch->allocator);
    TRY(sn_blob_finish(&writer, sn_mesh_write(&writer, desc, size, error), &blob, error));
    sinew_skeleton *skeleton;
    sinew_result result = find_skeleton(desc, &skeleton, error);
    if (!result) result = sn_mesh_open(&blob, skeleton, geometry, out, error);
    sinew_skeleton_release(skeleton);
    sn_storage_release(blob.storage);
    return result;
}

static sinew_result create(const sinew_mesh_desc *desc, sn_arena *scratch, sinew_mesh **out,
                           sinew_error *error) {
    TRY(sn_bones_check(desc->bones, desc->bone_count, error));
    sn_geometry *geometry;
    TRY(sn_geometry_create(desc, scratch, &geometry, error));
    float size;
    sinew_result result = measure(desc, geometry, scratch, &size, error);
    if (!result) result = assemble(desc, geometry, size, scratch, out, error);
    sn_geometry_release(geometry);
    return result;
}

sinew_result sinew_mesh_create(const sinew_mesh_desc *desc, sinew_mesh **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    sn_work work =
        sn_work_begin(desc->skeleton ? sn_asset_allocator(desc->skeleton) : desc->allocator);
    return sn_work_end(&work, create(desc, &work.scratch, out, error));
}

/* One array after the other, or NULL if there is no memory. */
static void *joined(sn_arena *arena, const void *first, size_t first_count, const void *second,
                    size_t second_count, size_t item_size) {
    char *items = sn_arena_allocate(arena, first_count + second_count, item_size);
    if (items && first_count) memcpy(items, first, first_count * item_size);
    if (items && second_count)
        memcpy(items + first_count * item_size, second, second_count * item_size);
    return items;
}

static sinew_result set_modes_around(const sinew_mesh *mesh, const char *name, sinew_bone *bones,
                                     sinew_error *error) {
    int32_t hips = sn_names_find(&mesh->bones.names, name);
    if (hips == SINEW_NONE) return sn_names_missing(&mesh->bones.names, "bone", name, error);
    for (int32_t i = 0; i < (int32_t)mesh->bones.count; i++) {
        bool below = i > 0 && bones[bones[i].parent].translation_mode != SINEW_TRANSLATION_CLIP;
        bones[i].translation_mode = i == hips ? SINEW_TRANSLATION_SCALED
                                    : below   ? SINEW_TRANSLATION_REFERENCE
                                              : SINEW_TRANSLATION_CLIP;
    }
    return SINEW_OK;
}

static sinew_result derive(const sinew_mesh *mesh, const sinew_mesh_changes *changes,
                           sn_arena *scratch, sinew_mesh **out, sinew_error *error) {
    sinew_bone *bones =
        joined(scratch, mesh->bones.items, mesh->bones.count, NULL, 0, sizeof *bones);
    sinew_mesh_desc desc = {.skeleton = changes->skeleton ? changes->skeleton : mesh->skeleton,
                            .avatar = changes->avatar ? changes->avatar : sinew_mesh_avatar(mesh),
                            .bones = bones,
                            .morphs = mesh->morphs,
                            .bone_count = mesh->bones.count,
                            .morph_count = mesh->morph_count,
                            .socket_count = mesh->socket_count + changes->socket_count,
                            .curve_count = mesh->curve_count + changes->curve_count};
    desc.sockets = joined(scratch, mesh->sockets, mesh->socket_count, changes->sockets,
                          changes->socket_count, sizeof(sinew_socket));
    desc.curves = joined(scratch, mesh->curves, mesh->curve_count, changes->curves,
                         changes->curve_count, sizeof(sinew_curve));
    if (!bones || !desc.sockets || !desc.curves) return FAIL_MEMORY(error);
    for (uint32_t i = 0; changes->translation_modes && i < desc.bone_count; i++)
        bones[i].translation_mode = changes->translation_modes[i];
    if (changes->hips) TRY(set_modes_around(mesh, changes->hips, bones, error));
    return assemble(&desc, mesh->geometry, mesh->size, scratch, out, error);
}

sinew_result sinew_mesh_derive(const sinew_mesh *mesh, const sinew_mesh_changes *changes,
                               sinew_mesh **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(mesh, error);
    REQUIRE_DESC(changes, error);
    if (changes->hips && changes->translation_modes)
        return FAIL(error, INVALID_ARGUMENT, "set hips or translation_modes, not both");
    REQUIRE_ARRAY(changes->sockets, changes->socket_count, error);
    REQUIRE_ARRAY(changes->curves, changes->curve_count, error);
    sn_work work = sn_work_begin(sn_asset_allocator(mesh));
    return sn_work_end(&work, derive(mesh, changes, &work.scratch, out, error));
}
