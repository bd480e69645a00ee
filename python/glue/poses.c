/* Fills arrays of poses from a clip, from other arrays or from characters. */
#include "glue.h"

#include <string.h>

typedef struct writer {
    const sinew_mesh *mesh;
    const py_poses *out;
    uint32_t bone_count, curve_count, morph_count, surface_count;
    size_t vertex_count;

    /* Room for one pose. */
    sinew_pose *pose;
    sinew_matrix *model, *skin;
    float *morph_weights;
    sinew_vec3 *sorted;
} writer;

/* Close it whether or not this fails. */
static sinew_result open_writer(writer *w, const sinew_mesh *mesh, const py_poses *out,
                                sinew_error *error) {
    *w = (writer){.mesh = mesh,
                  .out = out,
                  .bone_count = sinew_mesh_bone_count(mesh),
                  .curve_count = sinew_mesh_curve_count(mesh),
                  .morph_count = sinew_mesh_morph_count(mesh),
                  .surface_count = out->vertices ? sinew_mesh_surface_count(mesh) : 0};
    for (uint32_t i = 0; i < w->surface_count; i++)
        w->vertex_count += sinew_mesh_get_surface(mesh, i).vertex_count;
    w->model = sinew_allocate(NULL, w->bone_count, sizeof *w->model);
    w->skin = sinew_allocate(NULL, sinew_mesh_joint_count(mesh) + 1, sizeof *w->skin);
    w->morph_weights = sinew_allocate(NULL, w->morph_count + 1, sizeof *w->morph_weights);
    w->sorted = sinew_allocate(NULL, w->vertex_count + 1, sizeof *w->sorted);
    if (w->model && w->skin && w->morph_weights && w->sorted)
        return sinew_pose_create(mesh, &w->pose, error);
    sinew_error_set(error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    return SINEW_ERROR_OUT_OF_MEMORY;
}

static void close_writer(writer *w) {
    sinew_pose_destroy(w->pose);
    sinew_free(NULL, w->model);
    sinew_free(NULL, w->skin);
    sinew_free(NULL, w->morph_weights);
    sinew_free(NULL, w->sorted);
}

static void write_locals(const writer *w, size_t row) {
    const py_poses *out = w->out;
    for (uint32_t i = 0; i < w->bone_count; i++) {
        sinew_transform local = sinew_pose_get_local(w->pose, (sinew_mesh_bone){(int32_t)i});
        size_t at = row * w->bone_count + i;
        out->translations[at] = local.translation;
        out->rotations[at] = local.rotation;
        out->scales[at] = local.scale;
    }
    for (uint32_t i = 0; i < w->curve_count; i++) {
        size_t at = row * w->curve_count + i;
        out->curves_present[at] = sinew_pose_get_curve(w->pose, (int32_t)i, &out->curves[at]);
    }
}

static sinew_result read_locals(const writer *w, const py_poses *in, size_t row,
                                sinew_error *error) {
    sinew_result result = SINEW_OK;
    for (uint32_t i = 0; !result && i < w->bone_count; i++) {
        size_t at = row * w->bone_count + i;
        sinew_transform local = {in->translations[at], in->rotations[at], in->scales[at]};
        result = sinew_pose_set_local(w->pose, (sinew_mesh_bone){(int32_t)i}, local, error);
    }
    /* Here the same curves are present in every row. */
    for (uint32_t i = 0; !result && i < w->curve_count; i++) {
        if (in->curves_present[i])
            result = sinew_pose_set_curve(w->pose, (int32_t)i, in->curves[row * w->curve_count + i],
                                          error);
    }
    if (result) sinew_error_prefix(error, "pose %zu", row);
    return result;
}

static sinew_result write_vertices(const writer *w, const sinew_matrix *model,
                                   const float *morph_weights, sinew_vec3 *out,
                                   sinew_error *error) {
    sinew_result result = sinew_skin_matrices(w->mesh, SINEW_ALL_SKINS, model, w->skin, error);
    for (uint32_t i = 0; !result && i < w->surface_count; i++) {
        sinew_surface surface = sinew_mesh_get_surface(w->mesh, i);
        sinew_skinning skinning = {
            .mesh = w->mesh,
            .surface = i,
            .skin_matrices = w->skin + sinew_mesh_get_skin(w->mesh, surface.skin).first_joint,
            .morph_weights = morph_weights,
            .positions = w->sorted};
        result = sinew_skin_vertices(&skinning, error);
        for (uint32_t v = 0; v < surface.vertex_count; v++)
            out[surface.source_vertices ? surface.source_vertices[v] : v] = w->sorted[v];
        out += surface.vertex_count;
    }
    return result;
}

static sinew_result write_results(const writer *w, size_t row, const sinew_matrix *model,
                                  const float *morph_weights, sinew_error *error) {
    static const float last_row[4] = {0, 0, 0, 1};
    const py_poses *out = w->out;
    for (uint32_t i = 0; out->matrices && i < w->bone_count; i++) {
        float *matrix = out->matrices + (row * w->bone_count + i) * 16;
        memcpy(matrix, &model[i], sizeof *model);
        memcpy(matrix + 12, last_row, sizeof last_row);
    }
    for (uint32_t i = 0; out->morph_weights && i < w->morph_count; i++)
        out->morph_weights[row * w->morph_count + i] = morph_weights[i];
    if (!w->vertex_count) return SINEW_OK;
    return write_vertices(w, model, morph_weights, out->vertices + row * w->vertex_count, error);
}

static sinew_result write_pose(const writer *w, size_t row, sinew_error *error) {
    if (w->out->translations) {
        write_locals(w, row);
        return SINEW_OK;
    }
    if (sinew_pose_is_additive(w->pose))
        return sinew_error_set(
            error, SINEW_ERROR_MISMATCH,
            "the clip is additive, so it has only the differences that sample() gives");
    sinew_pose_to_model(w->pose, w->model);
    sinew_pose_morph_weights(w->pose, w->morph_weights);
    return write_results(w, row, w->model, w->morph_weights, error);
}

sinew_result py_sample_clip(const sinew_mesh *mesh, const sinew_clip *clip, const double *times,
                            size_t count, const py_poses *out, sinew_error *error) {
    writer w;
    sinew_result result = open_writer(&w, mesh, out, error);
    for (size_t i = 0; !result && i < count; i++) {
        result = sinew_pose_sample(w.pose, clip, times[i], error);
        if (!result) result = write_pose(&w, i, error);
    }
    close_writer(&w);
    return result;
}

sinew_result py_convert_poses(const sinew_mesh *mesh, const py_poses *locals, size_t count,
                              const py_poses *out, sinew_error *error) {
    writer w;
    sinew_result result = open_writer(&w, mesh, out, error);
    for (size_t i = 0; !result && i < count; i++) {
        result = read_locals(&w, locals, i, error);
        if (!result) result = write_pose(&w, i, error);
    }
    close_writer(&w);
    return result;
}

/* They all have the same mesh. */
sinew_result py_read_poses(const sinew_character *characters, size_t count, const py_poses *out,
                           sinew_error *error) {
    if (!count) return SINEW_OK;
    writer w;
    sinew_result result = open_writer(&w, sinew_character_mesh(characters[0]), out, error);
    for (size_t i = 0; !result && i < count; i++) {
        if (out->translations) {
            result = sinew_character_get_pose(characters[i], w.pose, error);
            write_locals(&w, i);
        } else {
            result = write_results(&w, i, sinew_character_matrices(characters[i]),
                                   sinew_character_morph_weights(characters[i]), error);
        }
    }
    close_writer(&w);
    return result;
}

void py_sample_curve(const sinew_clip *clip, const char *name, const double *times, size_t count,
                     float *out) {
    for (size_t i = 0; i < count; i++) sinew_clip_curve(clip, name, times[i], &out[i]);
}
