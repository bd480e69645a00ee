/* Crowds, meshes and libraries that are too large for something, and memory that runs out. */
#include "compare.h"

#include <stdlib.h>

/* Each has its own time, and every `period`th needs the CPU. The caller frees both. */
static sinew_evaluation *many_plans(const scene *s, uint32_t count, uint32_t period,
                                    sinew_op **ops) {
    sinew_evaluation *plans = calloc(count, sizeof *plans);
    *ops = calloc(count, sizeof **ops);
    if (!plans || !*ops) abort();
    for (uint32_t i = 0; i < count; i++) {
        (*ops)[i] =
            sinew_op_clip((i % period ? s->compressed : s->exact)[CLIP_GENTLE], i % 499 * 0.001, 1);
        plans[i] = (sinew_evaluation){s->meshes[MESH_PLAIN], *ops + i, .op_count = 1};
    }
    return plans;
}

/* A device with a higher limit than lavapipe's is held to that. */
static void a_crowd_goes_past_the_limit_on_one_buffer(void **state) {
    (void)state;
    enum { LIMIT = 128 << 20, CHARACTERS = 80000, AT_ONCE = 20000 };
    open_gpu(
        (sinew_gpu_desc){.max_buffer_bytes = LIMIT, .cpu = &(sinew_evaluator_desc){.threads = 3}});
    const scene *s = scene_of(7);
    sinew_gpu_crowd *crowd = crowd_of(s->meshes[MESH_PLAIN], CHARACTERS, SINEW_GPU_MODEL_MATRICES);
    sinew_gpu_range first = sinew_gpu_crowd_locate(crowd, SINEW_GPU_MODEL_MATRICES, 0);
    sinew_gpu_range next = sinew_gpu_crowd_locate(crowd, SINEW_GPU_MODEL_MATRICES, first.count + 1);
    assert_true(first.stride * CHARACTERS > LIMIT && first.stride * first.count <= LIMIT);
    assert_true(next.buffer && next.buffer != first.buffer && next.offset == first.stride);

    sinew_op *ops;
    sinew_evaluation *plans = many_plans(s, CHARACTERS, 100, &ops);
    expect_ok(sinew_gpu_crowd_set_plans(crowd, plans, CHARACTERS, &last_error));
    expect_ok(sinew_gpu_crowd_run(crowd, &last_error));
    assert_int_equal(sinew_gpu_crowd_get_report(crowd).on_cpu, CHARACTERS / 100);

    sinew_evaluator *evaluator;
    expect_ok(sinew_evaluator_create(NULL, &evaluator, &last_error));
    sinew_matrix *got = calloc(AT_ONCE, first.stride), want[SCENE_BONES];
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        if (i % AT_ONCE == 0)
            expect_ok(sinew_gpu_crowd_read(crowd, SINEW_GPU_MODEL_MATRICES, i, AT_ONCE, got,
                                           &last_error));
        plans[i].model = want;
        expect_ok(sinew_evaluate(evaluator, &plans[i], 1, &last_error));
        expect_matrices(got + (size_t)(i % AT_ONCE) * SCENE_BONES, want, SCENE_BONES);
    }
    sinew_evaluator_destroy(evaluator);
    free(got);
    free(plans);
    free(ops);
}

static void every_output_is_cut_into_buffers_alike(void **state) {
    (void)state;
    enum { CHARACTERS = 50 };
    open_gpu((sinew_gpu_desc){.max_buffer_bytes = 48 << 10});
    const scene *s = scene_of(7);
    sinew_gpu_crowd *crowd = crowd_of(s->meshes[MESH_PLAIN], CHARACTERS, ALL_OUTPUTS);
    assert_in_range(sinew_gpu_crowd_locate(crowd, SINEW_GPU_NORMALS, 0).count, 1, CHARACTERS / 3);
    sinew_op *ops;
    sinew_evaluation *plans = many_plans(s, CHARACTERS, 4, &ops);
    assert_int_equal(run_plans(crowd, plans + 20, 15).on_cpu, 4);
    assert_int_equal(run_plans(crowd, plans, CHARACTERS).on_cpu, 13);
    free(plans);
    free(ops);
}

/* A chain, so that it is as deep as it is large. Its two surfaces have a skin each, and the second
 * is rigid and has no normals. */
static sinew_mesh *snake(uint32_t count) {
    static char names[1100][8];
    static sinew_bone bones[1100];
    for (uint32_t i = 0; i < count; i++) {
        snprintf(names[i], sizeof *names, "b%u", i % 10000);
        bones[i] = bone_at(names[i], (int32_t)i - 1, 0, 0, 1.0f / (float)count);
        bones[i].reference.rotation = yaw(90.0 / count);
    }
    const sinew_mesh_bone ends[] = {{0}, {(int32_t)count - 1}};
    const sinew_vec3 points[] = {{0.1f, 0.2f, 0.3f}, {0, 1, 0}};
    const sinew_skin skins[] = {{.bones = ends, .joint_count = 2},
                                {.bones = ends + 1, .joint_count = 1}};
    const sinew_surface surfaces[] = {{.vertex_count = 1,
                                       .positions = points,
                                       .normals = points + 1,
                                       .joints = (const uint16_t[]){0, 1},
                                       .weights = FLOATS(1, 3),
                                       .influence_count = 2},
                                      {.skin = 1, .vertex_count = 2, .positions = points}};
    return mesh_from((sinew_mesh_desc){.bones = bones,
                                       .bone_count = count,
                                       .skins = skins,
                                       .skin_count = 2,
                                       .surfaces = surfaces,
                                       .surface_count = 2});
}

static void meshes_of_any_size_are_posed(void **state) {
    (void)state;
    open_gpu((sinew_gpu_desc){0});
    const uint32_t sizes[] = {1, 257, 1100};
    for (uint32_t i = 0; i < COUNT(sizes); i++) {
        const sinew_mesh *mesh = snake(sizes[i]);
        sinew_track turn = track_of("b0", SINEW_CHANNEL_ROTATION, 2, FLOATS(0, 1),
                                    FLOATS(0, 0, 0, 1, 0.28f, 0, 0, 0.96f));
        const sinew_clip *clip = compressed(clip_with(mesh, turn), 0);
        const sinew_op ops[] = {sinew_op_clip(clip, 0.3, 1), sinew_op_clip(clip, 0.9, 1)};
        const sinew_evaluation plans[] = {{mesh, ops, .op_count = 1},
                                          {mesh, ops + 1, .op_count = 1}};
        sinew_gpu_report report = run_plans(crowd_of(mesh, 2, ALL_OUTPUTS), plans, 2);
        assert_int_equal(
            report.by_reason[i < 2 ? SINEW_GPU_ON_DEVICE : SINEW_GPU_REASON_LARGE_MESH], 2);
    }
}

static void a_full_library_leaves_clips_to_the_cpu_until_it_is_cleared(void **state) {
    (void)state;
    const scene *s = scene_of(7);
    const sinew_mesh *mesh = s->meshes[MESH_PLAIN];
    const sinew_clip *a = s->compressed[CLIP_GENTLE], *b = s->compressed[CLIP_FOR_OTHER];
    uint64_t a_bytes = sinew_clip_get_info(a).bytes, b_bytes = sinew_clip_get_info(b).bytes;
    open_gpu((sinew_gpu_desc){.library_bytes = a_bytes + b_bytes - 16});
    sinew_gpu_crowd *crowd = crowd_of(mesh, 2, SINEW_GPU_MODEL_MATRICES);
    const sinew_op ops[] = {sinew_op_clip(a, 0.3, 1), sinew_op_clip(b, 0.2, 1)};
    const sinew_evaluation plans[] = {{mesh, ops, .op_count = 1}, {mesh, ops + 1, .op_count = 1}};

    expect_error(sinew_gpu_upload(gpu, s->model, &last_error), SINEW_ERROR_LIMIT, "library_bytes");
    assert_true(sinew_gpu_get_info(gpu).library_bytes_used >= a_bytes);
    assert_int_equal(run_plans(crowd, plans, 2).on_cpu, 1);
    assert_int_equal(sinew_gpu_crowd_get_reason(crowd, 1), SINEW_GPU_REASON_LIBRARY_FULL);

    expect_ok(sinew_gpu_crowd_set_plans(crowd, plans, 2, &last_error));
    sinew_gpu_forget(gpu);
    expect_error(sinew_gpu_crowd_run(crowd, &last_error), SINEW_ERROR_INVALID_ARGUMENT, "no frame");
    assert_int_equal(run_plans(crowd, plans + 1, 1).on_cpu, 0);
    assert_in_range(sinew_gpu_get_info(gpu).library_bytes_used, b_bytes, b_bytes + 1024);
}

static void what_cannot_be_made_is_refused_with_the_cause(void **state) {
    (void)state;
    expect_error(sinew_gpu_create(&(sinew_gpu_desc){.device_name = "abacus"}, &gpu, &last_error),
                 SINEW_ERROR_NOT_FOUND, "\"abacus\" in its name; there is \"");
    expect_error(sinew_gpu_create(&(sinew_gpu_desc){.frames_in_flight = 9}, &gpu, &last_error),
                 SINEW_ERROR_LIMIT, "frames_in_flight");
    expect_error(
        sinew_gpu_create(&(sinew_gpu_desc){.library_bytes = UINT64_MAX}, &gpu, &last_error),
        SINEW_ERROR_LIMIT, "library_bytes");
    expect_error(
        sinew_gpu_create(&(sinew_gpu_desc){.vulkan = &(sinew_gpu_vulkan){0}}, &gpu, &last_error),
        SINEW_ERROR_INVALID_ARGUMENT, "instance");

    open_gpu((sinew_gpu_desc){.max_buffer_bytes = 4096});
    const sinew_mesh *mesh = scene_of(7)->meshes[MESH_PLAIN];
    const struct {
        sinew_result code;
        const char *text;
        sinew_gpu_crowd_desc desc;
    } cases[] = {{SINEW_ERROR_INVALID_ARGUMENT, "capacity", {.mesh = mesh}},
                 {SINEW_ERROR_INVALID_ARGUMENT, "outputs", {mesh, 1, .outputs = 16}},
                 {SINEW_ERROR_MISMATCH, "no skin", {stage.mesh, .capacity = 1}},
                 {SINEW_ERROR_OUT_OF_MEMORY, "characters need", {mesh, .capacity = UINT32_MAX}},
                 {SINEW_ERROR_LIMIT, "the limit is 4096", {mesh, .capacity = 1}}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        sinew_gpu_crowd *crowd;
        expect_error(sinew_gpu_crowd_create(gpu, &cases[i].desc, &crowd, &last_error),
                     cases[i].code, cases[i].text);
        assert_null(crowd);
    }
}

static sinew_result make_everything(const scene *s) {
    sinew_evaluator_desc cpu = {.allocator = &stage.allocator};
    sinew_gpu_crowd_desc desc = {s->meshes[MESH_OTHER], 1, .outputs = SINEW_GPU_MODEL_MATRICES};
    sinew_gpu_crowd *crowd;
    sinew_result result = sinew_gpu_create(&(sinew_gpu_desc){.cpu = &cpu}, &gpu, &last_error);
    if (!result) result = sinew_gpu_upload(gpu, s->model, &last_error);
    if (!result) result = sinew_gpu_crowd_create(gpu, &desc, &crowd, &last_error);
    sinew_gpu_destroy(gpu);
    gpu = NULL;
    return result;
}

static void making_anything_may_run_out_of_memory(void **state) {
    (void)state;
    const scene *s = scene_of(7);
    long before = stage.memory.allocations, live = stage.memory.live;
    expect_ok(make_everything(s));
    long count = stage.memory.allocations - before;
    assert_true(count >= 6);
    for (long turn = 1; turn <= count; turn++) {
        stage.memory.fail_at = stage.memory.allocations + turn;
        expect_error(make_everything(s), SINEW_ERROR_OUT_OF_MEMORY, "memory");
        assert_int_equal(stage.memory.live, live);
    }
}

static void a_frame_can_be_set_again_after_memory_ran_out(void **state) {
    (void)state;
    open_gpu((sinew_gpu_desc){0});
    const scene *s = scene_of(7);
    sinew_gpu_crowd *crowd = crowd_of(s->meshes[MESH_PLAIN], 4, SINEW_GPU_MODEL_MATRICES);
    sinew_op *ops;
    sinew_evaluation *plans = many_plans(s, 4, 2, &ops);
    plans[1].bones = s->bone_sets[MESH_PLAIN];
    int failures = 0;
    for (long allowed = 0; allowed < 10; allowed++) {
        sinew_gpu_forget(gpu);
        stage.memory.fail_at = stage.memory.allocations + allowed + 1;
        sinew_result result = sinew_gpu_crowd_set_plans(crowd, plans, 4, &last_error);
        stage.memory.fail_at = 0;
        if (result) expect_error(result, SINEW_ERROR_OUT_OF_MEMORY, "memory");
        failures += result != SINEW_OK;
        assert_int_equal(run_plans(crowd, plans, 4).on_cpu, 2);
    }
    assert_true(failures >= 3);

    long before = stage.memory.allocations;
    expect_ok(sinew_gpu_crowd_set_plans(crowd, plans, 4, &last_error));
    expect_ok(sinew_gpu_crowd_run(crowd, &last_error));
    assert_int_equal(stage.memory.allocations, before);
    free(plans);
    free(ops);
}

int test_limits(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_crowd_goes_past_the_limit_on_one_buffer),
        GPU_TEST(every_output_is_cut_into_buffers_alike),
        GPU_TEST(meshes_of_any_size_are_posed),
        GPU_TEST(a_full_library_leaves_clips_to_the_cpu_until_it_is_cleared),
        GPU_TEST(what_cannot_be_made_is_refused_with_the_cause),
        GPU_TEST(making_anything_may_run_out_of_memory),
        GPU_TEST(a_frame_can_be_set_again_after_memory_ran_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
