#include "compare.h"

#include <stdlib.h>

#define TOLERANCE 1e-4

sinew_gpu *gpu;
double farthest;

int gpu_close(void **state) {
    sinew_gpu_destroy(gpu);
    gpu = NULL;
    return stage_close(state);
}

void open_gpu(sinew_gpu_desc desc) {
    sinew_evaluator_desc cpu = desc.cpu ? *desc.cpu : (sinew_evaluator_desc){0};
    cpu.allocator = &stage.allocator;
    desc.cpu = &cpu;
    expect_ok(sinew_gpu_create(&desc, &gpu, &last_error));
}

sinew_gpu_crowd *crowd_of(const sinew_mesh *mesh, uint32_t capacity, sinew_gpu_output outputs) {
    sinew_gpu_crowd_desc desc = {.mesh = mesh, .capacity = capacity, .outputs = outputs};
    sinew_gpu_crowd *crowd;
    expect_ok(sinew_gpu_crowd_create(gpu, &desc, &crowd, &last_error));
    return crowd;
}

static void expect_point(sinew_vec3 got, sinew_vec3 want, double scale) {
    double x = got.x - want.x, y = got.y - want.y, z = got.z - want.z;
    double distance = scale * sqrt(x * x + y * y + z * z);
    expect_near(distance, 0, TOLERANCE);
    farthest = fmax(farthest, distance);
}

void expect_matrices(const sinew_matrix *got, const sinew_matrix *want, size_t count) {
    const sinew_vec3 points[] = {{0, 0, 0}, {0.1f, 0, 0}, {0, 0.1f, 0}, {0, 0, 0.1f}};
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < COUNT(points); k++)
            expect_point(sinew_matrix_point(&got[i], points[k]),
                         sinew_matrix_point(&want[i], points[k]), 1);
    }
}

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) abort();
    return memory;
}

/* NULL if the crowd lacks that output. */
static void *read_output(sinew_gpu_crowd *crowd, sinew_gpu_output output, uint32_t character) {
    size_t size = (size_t)sinew_gpu_crowd_locate(crowd, output, character).stride;
    if (size == 0) return NULL;
    void *bytes = zeroed(size, 1);
    expect_ok(sinew_gpu_crowd_read(crowd, output, character, 1, bytes, &last_error));
    return bytes;
}

static void expect_vertices(const sinew_vec3 *positions, const sinew_vec3 *normals,
                            sinew_skinning skinning) {
    const sinew_matrix *all = skinning.skin_matrices;
    for (size_t first = 0; skinning.surface < sinew_mesh_surface_count(skinning.mesh);
         skinning.surface++) {
        sinew_surface surface = sinew_mesh_get_surface(skinning.mesh, skinning.surface);
        skinning.skin_matrices = all + sinew_mesh_get_skin(skinning.mesh, surface.skin).first_joint;
        skinning.positions = zeroed(surface.vertex_count, sizeof(sinew_vec3));
        skinning.normals = zeroed(surface.vertex_count, sizeof(sinew_vec3));
        expect_ok(sinew_skin_vertices(&skinning, &last_error));
        for (size_t i = 0; i < surface.vertex_count; i++) {
            if (positions) expect_point(positions[first + i], skinning.positions[i], 1);
            if (normals) expect_point(normals[first + i], skinning.normals[i], 0.1);
        }
        first += surface.vertex_count;
        free(skinning.positions);
        free(skinning.normals);
    }
}

void expect_pose(sinew_gpu_crowd *crowd, uint32_t character, const sinew_mesh *mesh,
                 const sinew_matrix *model, const float *morph_weights) {
    void *got[4];
    for (uint32_t i = 0; i < COUNT(got); i++) got[i] = read_output(crowd, 1u << i, character);
    assert_true(got[0] || got[1]);
    sinew_matrix *skin = zeroed(sinew_mesh_joint_count(mesh), sizeof *skin);
    expect_ok(sinew_skin_matrices(mesh, SINEW_ALL_SKINS, model, skin, &last_error));
    if (got[0]) expect_matrices(got[0], model, sinew_mesh_bone_count(mesh));
    if (got[1]) expect_matrices(got[1], skin, sinew_mesh_joint_count(mesh));
    expect_vertices(
        got[2], got[3],
        (sinew_skinning){.mesh = mesh, .skin_matrices = skin, .morph_weights = morph_weights});
    for (uint32_t i = 0; i < COUNT(got); i++) free(got[i]);
    free(skin);
}

void expect_plan(sinew_gpu_crowd *crowd, uint32_t character, sinew_evaluation plan) {
    sinew_evaluator *evaluator;
    expect_ok(sinew_evaluator_create(NULL, &evaluator, &last_error));
    plan.model = zeroed(sinew_mesh_bone_count(plan.mesh), sizeof(sinew_matrix));
    plan.morph_weights = zeroed(sinew_mesh_morph_count(plan.mesh), sizeof(float));
    expect_ok(sinew_evaluate(evaluator, &plan, 1, &last_error));
    expect_pose(crowd, character, plan.mesh, plan.model, plan.morph_weights);
    sinew_evaluator_destroy(evaluator);
    free(plan.model);
    free(plan.morph_weights);
}

sinew_gpu_report run_plans(sinew_gpu_crowd *crowd, const sinew_evaluation *plans, uint32_t count) {
    expect_ok(sinew_gpu_crowd_set_plans(crowd, plans, count, &last_error));
    expect_ok(sinew_gpu_crowd_run(crowd, &last_error));
    for (uint32_t i = 0; i < count; i++) expect_plan(crowd, i, plans[i]);
    return sinew_gpu_crowd_get_report(crowd);
}
