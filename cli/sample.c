#include "sample.h"

#include "command.h"
#include "text.h"

#include <stdlib.h>

/* Gives the vertices in the order of the source file, for the caller to free. */
static sinew_result skin_surface(const cli_sample *sample, uint32_t index, sinew_vec3 **out,
                                 sinew_error *error) {
    sinew_surface surface = sinew_mesh_get_surface(sample->mesh, index);
    size_t count = surface.vertex_count;
    sinew_matrix *matrices =
        calloc(sinew_mesh_get_skin(sample->mesh, surface.skin).joint_count, sizeof *matrices);
    sinew_vec3 *positions = *out = calloc(2 * count + 1, sizeof *positions);
    if (!matrices || !positions) {
        free(matrices);
        return FAIL_MEMORY(error);
    }
    sinew_skinning skinning = {.mesh = sample->mesh,
                               .surface = index,
                               .isa = sample->isa,
                               .skin_matrices = matrices,
                               .morph_weights = sample->morph_weights,
                               .positions = positions + count};
    sinew_result result =
        sinew_skin_matrices(sample->mesh, surface.skin, sample->model, matrices, error);
    if (!result) result = sinew_skin_vertices(&skinning, error);
    for (size_t v = 0; v < count; v++) {
        positions[surface.source_vertices[v]] = positions[count + v];
    }
    free(matrices);
    return result;
}

static void json_surface(cli_json *json, const sinew_surface *surface,
                         const sinew_vec3 *positions) {
    cli_json_object(json, NULL);
    cli_json_index(json, "node", cli_node(surface->tag));
    cli_json_count(json, "primitive", surface->subtag);
    if (positions) {
        cli_json_array(json, "positions");
        for (uint32_t v = 0; v < surface->vertex_count; v++) {
            cli_json_float(json, NULL, positions[v].x);
            cli_json_float(json, NULL, positions[v].y);
            cli_json_float(json, NULL, positions[v].z);
        }
        cli_json_end(json);
    }
    cli_json_end(json);
}

static void print_surface(uint32_t index, const sinew_surface *surface,
                          const sinew_vec3 *positions) {
    printf("\n  vertices of surface %u ", index);
    cli_put(stdout, surface->name, 0);
    putchar('\n');
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        printf("  %7u %11.5f %11.5f %11.5f\n", v, positions[v].x, positions[v].y, positions[v].z);
    }
}

/* As JSON, or else as text. */
static sinew_result put_surfaces(cli_json *json, const cli_sample *sample, sinew_error *error) {
    sinew_result result = SINEW_OK;
    for (uint32_t i = 0; i < sinew_mesh_surface_count(sample->mesh) && !result; i++) {
        sinew_surface surface = sinew_mesh_get_surface(sample->mesh, i);
        sinew_vec3 *positions = NULL;
        if (sample->vertices) result = skin_surface(sample, i, &positions, error);
        if (!result && json) json_surface(json, &surface, positions);
        if (!result && !json && positions) print_surface(i, &surface, positions);
        free(positions);
    }
    return result;
}

static void json_joints(cli_json *json, const cli_sample *sample) {
    cli_json_array(json, "joints");
    for (int32_t i = 0; i < (int32_t)sinew_mesh_bone_count(sample->mesh); i++) {
        sinew_bone bone = sinew_mesh_get_bone(sample->mesh, (sinew_mesh_bone){i});
        float columns[16];
        sinew_matrix_to_columns(&sample->model[i], columns);
        cli_json_object(json, NULL);
        cli_json_text(json, "name", bone.name);
        cli_json_index(json, "node", cli_node(bone.tag));
        cli_json_floats(json, "model", columns, 16);
        cli_json_end(json);
    }
    cli_json_end(json);
}

/* Importers keep the morphs of one node together. */
static void json_morphs(cli_json *json, const cli_sample *sample) {
    int32_t count = (int32_t)sinew_mesh_morph_count(sample->mesh);
    cli_json_array(json, "morphs");
    for (int32_t first = 0, end = 0; first < count; first = end) {
        uint32_t tag = sinew_mesh_get_morph(sample->mesh, first).tag;
        cli_json_object(json, NULL);
        cli_json_index(json, "node", cli_node(tag));
        cli_json_array(json, "names");
        for (; end < count && sinew_mesh_get_morph(sample->mesh, end).tag == tag; end++) {
            cli_json_text(json, NULL, sinew_mesh_get_morph(sample->mesh, end).name);
        }
        cli_json_end(json);
        cli_json_floats(json, "weights", sample->morph_weights + first, (size_t)(end - first));
        cli_json_end(json);
    }
    cli_json_end(json);
}

sinew_result cli_json_sample(cli_json *json, const cli_sample *sample, sinew_error *error) {
    json_joints(json, sample);
    json_morphs(json, sample);
    cli_json_array(json, "meshes");
    TRY(put_surfaces(json, sample, error));
    cli_json_end(json);
    return SINEW_OK;
}

sinew_result cli_print_sample(const cli_sample *sample, sinew_error *error) {
    int32_t bone_count = (int32_t)sinew_mesh_bone_count(sample->mesh);
    int width = 4;
    for (int32_t i = 0; i < bone_count; i++) {
        width = cli_widen(width, sinew_mesh_get_bone(sample->mesh, (sinew_mesh_bone){i}).name);
    }
    printf("  %-*s %10s %10s %10s  %7s %7s %7s %7s\n", width, "bone", "x", "y", "z", "qx", "qy",
           "qz", "qw");
    for (int32_t i = 0; i < bone_count; i++) {
        sinew_transform at = sinew_matrix_to_transform(&sample->model[i]);
        fputs("  ", stdout);
        cli_put(stdout, sinew_mesh_get_bone(sample->mesh, (sinew_mesh_bone){i}).name, width);
        printf(" %10.4f %10.4f %10.4f  %7.4f %7.4f %7.4f %7.4f\n", at.translation.x,
               at.translation.y, at.translation.z, at.rotation.x, at.rotation.y, at.rotation.z,
               at.rotation.w);
    }
    for (int32_t i = 0; i < (int32_t)sinew_mesh_morph_count(sample->mesh); i++) {
        fputs("  morph ", stdout);
        cli_put(stdout, sinew_mesh_get_morph(sample->mesh, i).name, 0);
        printf(" = %.4f\n", sample->morph_weights[i]);
    }
    return put_surfaces(NULL, sample, error);
}
