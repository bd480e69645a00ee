#include "rig/skinning.h"

#include "base/maths.h"

#include <string.h>

static void skin_matrices(const sn_kernels *kernels, const sinew_skin *skin,
                          const sinew_matrix *model, sinew_matrix *out) {
    kernels->skin_matrices(model, (const int32_t *)skin->bones, skin->inverse_binds,
                           skin->joint_count, out);
}

void sn_all_skin_matrices(const sn_kernels *kernels, const sinew_mesh *mesh,
                          const sinew_matrix *model, sinew_matrix *out) {
    const sinew_skin *skins = mesh->geometry->skins;
    for (uint32_t i = 0; i < mesh->geometry->skin_count; i++)
        skin_matrices(kernels, &skins[i], model, out + skins[i].first_joint);
}

sinew_result sinew_skin_matrices(const sinew_mesh *mesh, uint32_t skin, const sinew_matrix *model,
                                 sinew_matrix *out, sinew_error *error) {
    REQUIRE(mesh, error);
    REQUIRE(model, error);
    REQUIRE(out, error);
    if (out == model) return FAIL(error, INVALID_ARGUMENT, "out must not be the model matrices");
    if (skin != SINEW_ALL_SKINS && skin >= mesh->geometry->skin_count) {
        return FAIL(error, NOT_FOUND, "there is no skin %u; the mesh has %u", skin,
                    mesh->geometry->skin_count);
    }
    uint64_t mode = sinew_float_mode_enter();
    if (skin == SINEW_ALL_SKINS) {
        sn_all_skin_matrices(sn_kernels_best(), mesh, model, out);
    } else {
        skin_matrices(sn_kernels_best(), &mesh->geometry->skins[skin], model, out);
    }
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

static float morph_weight(const sinew_mesh *mesh, const float *weights, uint32_t morph) {
    return weights ? weights[morph] : mesh->morphs[morph].default_weight;
}

/* Morphs go into the output arrays, which the skinning then reads in place. */
static void apply_morphs(const sn_kernels *kernels, const sinew_skinning *skinning,
                         const sinew_surface *surface, sn_vertex_arrays *vertices) {
    for (uint32_t i = 0; i < surface->morph_target_count; i++) {
        const sinew_morph_target *target = &surface->morph_targets[i];
        float weight = morph_weight(skinning->mesh, skinning->morph_weights, target->morph);
        if (fabsf(weight) <= SN_WEIGHT_EPSILON || target->vertex_count == 0) continue;
        if (vertices->positions != vertices->out_positions) {
            size_t bytes = vertices->count * sizeof(sinew_vec3);
            vertices->positions = memcpy(vertices->out_positions, vertices->positions, bytes);
            if (vertices->normals)
                vertices->normals = memcpy(vertices->out_normals, vertices->normals, bytes);
        }
        size_t first = (size_t)target->first_vertex * 3, count = (size_t)target->vertex_count * 3;
        kernels->add_scaled(vertices->out_positions + first, (const float *)target->positions,
                            weight, count);
        if (!vertices->normals || !target->normals) continue;
        kernels->add_scaled(vertices->out_normals + first, (const float *)target->normals, weight,
                            count);
    }
}

sinew_result sinew_skin_vertices(const sinew_skinning *skinning, sinew_error *error) {
    REQUIRE_DESC(skinning, error);
    REQUIRE(skinning->mesh, error);
    REQUIRE(skinning->skin_matrices, error);
    const sn_geometry *geometry = skinning->mesh->geometry;
    if (skinning->surface >= geometry->surface_count) {
        return FAIL(error, NOT_FOUND, "there is no surface %u; the mesh has %u", skinning->surface,
                    geometry->surface_count);
    }
    const sinew_surface *surface = &geometry->surfaces[skinning->surface];
    REQUIRE_ARRAY(skinning->positions, surface->vertex_count, error);
    const sn_kernels *kernels;
    TRY(sn_kernels_select(skinning->isa, &kernels, error));
    if (surface->vertex_count == 0) return SINEW_OK;

    sn_vertex_arrays vertices = {.positions = (const float *)surface->positions,
                                 .out_positions = (float *)skinning->positions,
                                 .count = surface->vertex_count};
    if (skinning->normals) {
        vertices.normals = (const float *)surface->normals;
        vertices.out_normals = (float *)skinning->normals;
    }
    uint64_t mode = sinew_float_mode_enter();
    apply_morphs(kernels, skinning, surface, &vertices);
    kernels->skin(&geometry->blocks[skinning->surface], skinning->skin_matrices, &vertices);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

static void add_moved_box(sinew_box *bounds, const sinew_matrix *matrix, const sinew_box *box,
                          float growth) {
    sinew_vec3 low = box->min, high = box->max;
    sinew_vec3 middle = {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
    sinew_vec3 half = {high.x - middle.x + growth, high.y - middle.y + growth,
                       high.z - middle.z + growth};
    sinew_matrix magnitudes = *matrix;
    for (int i = 0; i < 12; i++) magnitudes.rows[i / 4][i % 4] = fabsf(matrix->rows[i / 4][i % 4]);
    sinew_vec3 centre = sinew_matrix_point(matrix, middle);
    sinew_vec3 reach = sinew_matrix_direction(&magnitudes, half);

    /* Skinning rounds in its own way, by an amount that grows with the numbers it adds. */
    sinew_vec3 corner = {fabsf(middle.x) + half.x, fabsf(middle.y) + half.y,
                         fabsf(middle.z) + half.z};
    sinew_vec3 largest = sinew_matrix_point(&magnitudes, corner);
    float slack = 1e-6f * (largest.x + largest.y + largest.z);
    reach = (sinew_vec3){reach.x + slack, reach.y + slack, reach.z + slack};
    sn_box_add(bounds, (sinew_vec3){centre.x - reach.x, centre.y - reach.y, centre.z - reach.z});
    sn_box_add(bounds, (sinew_vec3){centre.x + reach.x, centre.y + reach.y, centre.z + reach.z});
}

/* A skinned vertex is a weighted mean of points in its joints' boxes, so it lies among them. */
sinew_box sinew_mesh_bounds(const sinew_mesh *mesh, const sinew_matrix *model,
                            const float *morph_weights) {
    uint64_t mode = sinew_float_mode_enter();
    float heaviest = 0;
    for (uint32_t i = 0; i < mesh->morph_count; i++)
        heaviest = (float)sn_max(heaviest, fabsf(morph_weight(mesh, morph_weights, i)));

    sinew_box bounds = sn_box_empty();
    for (uint32_t s = 0; s < mesh->geometry->skin_count; s++) {
        const sinew_skin *skin = &mesh->geometry->skins[s];
        for (uint32_t i = 0; i < skin->joint_count; i++) {
            const sn_joint_extent *extent = &mesh->geometry->extents[s][i];
            if (sn_box_is_empty(&extent->box)) continue;
            sinew_matrix matrix =
                sinew_matrix_multiply(&model[skin->bones[i].index], &skin->inverse_binds[i]);
            add_moved_box(&bounds, &matrix, &extent->box, heaviest * extent->morph_reach);
        }
    }
    uint32_t bones = sn_box_is_empty(&bounds) ? mesh->bones.count : 0;
    for (uint32_t i = 0; i < bones; i++) sn_box_add(&bounds, sinew_matrix_translation(&model[i]));
    sinew_float_mode_leave(mode);
    return bounds;
}

sinew_matrix sinew_socket_matrix(const sinew_mesh *mesh, int32_t socket,
                                 const sinew_matrix *model) {
    if (!sn_index_below(socket, mesh->socket_count)) return sinew_matrix_identity();
    uint64_t mode = sinew_float_mode_enter();
    sinew_matrix offset = sinew_matrix_from_transform(mesh->sockets[socket].offset);
    sinew_matrix matrix = sinew_matrix_multiply(&model[mesh->sockets[socket].bone.index], &offset);
    sinew_float_mode_leave(mode);
    return matrix;
}
