/* Plain plans: every operation and key format, and each way to the CPU. */
#include "compare.h"

#define PLAN(its_mesh, ...)                                   \
    (sinew_evaluation) {                                      \
        .mesh = (its_mesh), .ops = (sinew_op[]){__VA_ARGS__}, \
        .op_count = COUNT(((sinew_op[]){__VA_ARGS__}))        \
    }

static uint32_t word_at(const uint8_t *blob, size_t offset) {
    uint32_t word;
    memcpy(&word, blob + offset, sizeof word);
    return word;
}

/* Sets a bit for each format, for rotations and for the other channels. */
static void note_formats(const sinew_clip *clip, uint32_t formats[2]) {
    enum { ENTRIES = 2 };
    size_t size;
    const uint8_t *blob = sinew_clip_blob(clip, &size);
    uint32_t start = word_at(blob, 8 + 8 * ENTRIES), count = word_at(blob, 12 + 8 * ENTRIES) / 8;
    for (uint32_t i = 0; i < count; i++)
        formats[i % 3 != SINEW_CHANNEL_ROTATION] |= 1u << blob[start + 8 * i];
}

/* The scene's clips at a tolerance, with a still one for that which has keyed tracks. */
static void compress_all(const scene *s, float tolerance, sinew_clip **clips, uint32_t formats[2]) {
    sinew_track held =
        track_of("bone3", SINEW_CHANNEL_ROTATION, 1, FLOATS(0), FLOATS(0.6f, 0, 0, 0.8f));
    for (int i = 0; i < SCENE_CLIPS; i++) {
        clips[i] = compressed(
            i == CLIP_AWKWARD ? clip_with(s->meshes[MESH_PLAIN], held) : s->exact[i], tolerance);
        if (sinew_clip_get_info(clips[i]).keyed_tracks) clips[i] = s->compressed[i];
        note_formats(clips[i], formats);
    }
}

static void random_plans_match_the_cpu(void **state) {
    (void)state;
    enum { CHARACTERS = 53 };
    static sinew_op ops[CHARACTERS][SCENE_MOST_OPS];
    const float tolerances[] = {0, 2e-5f, 1e-2f};
    uint32_t formats[2] = {0};
    open_gpu((sinew_gpu_desc){0});
    const scene *s = scene_of(7);
    rng r = {1};
    sinew_gpu_crowd *crowds[SCENE_MESHES];
    for (int m = 0; m < SCENE_MESHES; m++)
        crowds[m] = crowd_of(s->meshes[m], CHARACTERS, ALL_OUTPUTS);
    for (uint32_t t = 0; t < COUNT(tolerances); t++) {
        sinew_clip *clips[SCENE_CLIPS];
        compress_all(s, tolerances[t], clips, formats);
        for (int m = 0; m < SCENE_MESHES; m++) {
            sinew_evaluation plans[CHARACTERS];
            for (uint32_t i = 0; i < CHARACTERS; i++)
                plans[i] =
                    (sinew_evaluation){s->meshes[m], ops[i], scene_plan(s, clips, &r, ops[i]),
                                       .bones = i % 5 ? NULL : s->bone_sets[m]};
            assert_int_equal(run_plans(crowds[m], plans, CHARACTERS - t).on_cpu, 0);
        }
    }
    /* Every format of a clip that is not compact. Format 3 is for rotations alone. */
    assert_int_equal(formats[0], 0x1f);
    assert_int_equal(formats[1], 0x17);
}

/* Calm spells and lively ones, so that its segments differ, on rotations that lack each component
 * in turn. The root also moves and grows. */
static sinew_clip *long_clip(const sinew_mesh *mesh) {
    enum { KEYS = 1201, TRACKS = SCENE_BONES + 2 };
    static float values[TRACKS][4 * KEYS];
    sinew_track tracks[TRACKS];
    rng r = {3};
    for (int32_t t = 0; t < TRACKS; t++) {
        sinew_channel channel = t < SCENE_BONES ? SINEW_CHANNEL_ROTATION : 2 * (uint32_t)(t % 2);
        sinew_quat rest = rng_turn(&r, 6);
        for (int key = 0; key < KEYS; key++) {
            double vigour = key / 256 % 2 ? 0.4 / (1 + t % 8) : 0.002;
            float swing = (float)(vigour * sin(key * 0.21 + t));
            sinew_quat q = sinew_quat_multiply(rest, yaw(swing * 57));
            sinew_vec3 v = {1 + swing, 1 - swing / 2, 1 + swing / 3};
            if (channel == SINEW_CHANNEL_ROTATION) memcpy(&values[t][4 * key], &q, sizeof q);
            if (channel != SINEW_CHANNEL_ROTATION) memcpy(&values[t][3 * key], &v, sizeof v);
        }
        const char *name = sinew_mesh_get_bone(mesh, MESH_BONE(t < SCENE_BONES ? t : 0)).name;
        tracks[t] = (sinew_track){name, channel, .key_count = KEYS, .frame_time = 1.0 / 30,
                                  .values = values[t]};
    }
    return clip_of(mesh, tracks, TRACKS);
}

static void compact_clips_match_the_cpu_in_every_segment(void **state) {
    (void)state;
    enum { GAPS = 299, SEGMENTS = 11 };
    static sinew_op ops[GAPS + 2][2];
    static sinew_evaluation plans[GAPS + 2];
    const float tolerances[] = {2e-4f, 1e-2f};
    uint32_t formats[2] = {0}, most_segments = 0;
    open_gpu((sinew_gpu_desc){0});
    const scene *s = scene_of(7);
    const sinew_clip *exact = long_clip(s->meshes[MESH_PLAIN]);
    for (int m = 0; m < SCENE_MESHES; m++) {
        sinew_compress_options options = {.tolerance = tolerances[m], .compact = true};
        sinew_clip *clip;
        expect_ok(sinew_clip_compress(exact, &options, &clip, &last_error));
        note_formats(keep_clip(clip), formats);
        size_t size;
        uint32_t segments = word_at(sinew_clip_blob(clip, &size), 12 + 8 * SEGMENTS) / 8;
        assert_true(sinew_clip_get_info(clip).compact);
        if (segments > most_segments) most_segments = segments;
        for (uint32_t i = 0; i < COUNT(plans); i++) {
            ops[i][0] = sinew_op_clip(clip, (4.0 * i + 0.3 * (i % 3) - 0.3) / 30, 1);
            ops[i][1] = sinew_op_clip(s->compressed[CLIP_GENTLE], 0.2, 0.3f);
            plans[i] = (sinew_evaluation){s->meshes[m], ops[i], .op_count = 1 + i % 2};
        }
        sinew_gpu_crowd *crowd = crowd_of(s->meshes[m], COUNT(plans), SINEW_GPU_MODEL_MATRICES);
        assert_int_equal(run_plans(crowd, plans, COUNT(plans)).on_cpu, 0);
    }
    assert_true(most_segments > 1);
    assert_int_equal(formats[0] & 0x60, 0x60);
    assert_int_equal(formats[1] & 0x20, 0x20);
}

static void nothing(sinew_posing *posing, const void *arguments) {
    (void)posing, (void)arguments;
}

static void raise_root(sinew_posing *posing, const void *arguments) {
    sinew_transform root = sinew_posing_local(posing, (sinew_skeleton_bone){0});
    root.translation.y += *(const float *)arguments;
    sinew_posing_set_local(posing, (sinew_skeleton_bone){0}, root);
}

static sinew_op in_model_space(sinew_op op) {
    op.flags |= SINEW_OP_MODEL_SPACE;
    return op;
}

/* It moves a bone whose translation MESH_OTHER scales, and was made on bones 2 long. */
static sinew_clip *giants_clip(const scene *s) {
    float lengths[SCENE_MOST_BONES];
    for (uint32_t i = 0; i < COUNT(lengths); i++) lengths[i] = 2;
    sinew_track track = track_of("bone5", SINEW_CHANNEL_TRANSLATION, 1, FLOATS(0), FLOATS(1, 2, 0));
    sinew_clip_desc desc = {
        .mesh = s->meshes[MESH_OTHER], .tracks = &track, .track_count = 1, .bone_lengths = lengths};
    sinew_clip *clip;
    expect_ok(sinew_clip_create(&desc, &clip, &last_error));
    return compressed(keep_clip(clip), 0);
}

static void rests_and_stored_poses_stay_on_the_device(void **state) {
    (void)state;
    open_gpu((sinew_gpu_desc){0});
    const scene *s = scene_of(7);
    const sinew_mesh *mesh = s->meshes[MESH_OTHER];
    const sinew_op a = sinew_op_clip(s->compressed[CLIP_GENTLE], 0.2, 0.7f),
                   b = sinew_op_clip(s->compressed[CLIP_FOR_OTHER], 0.31, 2),
                   change = sinew_op_clip(s->compressed[CLIP_ADDITIVE], 0.1, 1),
                   unheard = sinew_op_clip(s->exact[CLIP_WILD], 0.1, 0), begin = sinew_op_begin(),
                   rest = sinew_op_reference(0.5f), add = sinew_op_add(NULL, 0.8f);
    const sinew_call call = {&(sinew_operation){.bones = raise_root}, &(float){1}};
    const sinew_evaluation plans[] = {
        {.mesh = mesh},
        PLAN(mesh, unheard),
        PLAN(mesh, sinew_op_clip(giants_clip(s), 0, 1)),
        PLAN(mesh, a, unheard, sinew_op_clip(b.source, -1e300, 1),
             sinew_op_clip(b.source, 1e300, 1)),
        PLAN(mesh, a, begin, rest, begin, rest, sinew_op_end(3), change, add),
        PLAN(mesh, a, begin, rest, begin, change, sinew_op_layer(s->mask, 0.4f), add),
        PLAN(mesh, a, begin, change, begin, rest, sinew_op_layer(NULL, 0.4f), add),
        PLAN(mesh, a, begin, rest, begin, sinew_op_layer(NULL, 0.4f), change, add),
        PLAN(mesh, rest, begin, change, add, a),
        PLAN(mesh, b, begin, begin, a, sinew_op_subtract(), rest, add),
        PLAN(mesh, a, b, sinew_op_modify(&call, 0), rest),
        PLAN(mesh, a, begin, b, in_model_space(sinew_op_layer(NULL, 0)), b),
        PLAN(mesh, rest, begin, a, b, sinew_op_store(63), sinew_op_load(63, 1), begin, b,
             sinew_op_load(63, 3), sinew_op_layer(s->mask, 1)),
        PLAN(mesh, rest, begin, change, rest, sinew_op_store(0), begin, rest, sinew_op_store(1), b,
             sinew_op_load(1, 1), begin, sinew_op_load(1, 1), sinew_op_load(0, 2), add),
        PLAN(mesh, begin, a, sinew_op_store(2), begin, b, sinew_op_load(2, 1), sinew_op_store(2),
             begin, sinew_op_layer(NULL, 1), sinew_op_load(2, 1))};
    sinew_gpu_crowd *crowd = crowd_of(mesh, COUNT(plans), ALL_OUTPUTS);
    assert_int_equal(run_plans(crowd, plans, COUNT(plans)).on_cpu, 0);
}

/* Any operation that the device runs, with the weights at which steps are left out. */
static sinew_op any_op(const scene *s, rng *r) {
    static const sinew_operation on_curves = {0};
    static const sinew_call call = {&on_curves, NULL};
    const float weights[] = {0, 5e-6f, 0.3f, 0.6f, 0.999999f, 1};
    const int clips[] = {CLIP_GENTLE, CLIP_FOR_OTHER, CLIP_ADDITIVE};
    float weight = weights[rng_below(r, COUNT(weights))];
    const sinew_clip *clip = s->compressed[clips[rng_below(r, COUNT(clips))]];
    const sinew_mask *mask = rng_below(r, 2) ? s->mask : NULL;
    uint16_t number = (uint16_t)rng_below(r, 2);
    sinew_op modify = sinew_op_modify(&call, weight);
    if (number) modify.flags |= SINEW_OP_ON_ADDITIVES;
    const sinew_op ops[] = {sinew_op_clip(clip, rng_between(r, -0.1f, 1), weight),
                            sinew_op_reference(weight),
                            sinew_op_load(number, weight),
                            sinew_op_begin(),
                            modify,
                            sinew_op_end(weight),
                            sinew_op_layer(mask, weight),
                            sinew_op_add(mask, weight),
                            sinew_op_subtract(),
                            sinew_op_store(number)};
    uint32_t pick = rng_below(r, COUNT(ops) + 5);
    return ops[pick < COUNT(ops) ? pick : pick % 2 * 3];
}

/* Draws operations that may come next, until it has `least` and no sum is open. Half of the plans
 * first store a pose of each kind, as chance seldom would. */
static uint32_t any_plan(const scene *s, rng *r, uint32_t least, sinew_op *ops) {
    uint32_t count = 0;
    for (uint16_t number = 0, stores = rng_below(r, 2) ? 2 : 0; number < stores; number++) {
        ops[count++] = sinew_op_begin();
        ops[count++] = sinew_op_clip(s->compressed[number ? CLIP_ADDITIVE : CLIP_GENTLE], 0.2, 1);
        ops[count++] = sinew_op_store(number);
    }
    for (least += count;; count %= SCENE_MOST_OPS) {
        ops[count] = any_op(s, r);
        sinew_error error;
        sinew_result result = sinew_plan_check(s->meshes[MESH_OTHER], ops, count + 1, &error);
        if (!result || strstr(error.message, "the plan ends before")) count++;
        if (!result && count >= least) return count;
    }
}

/* The steps work out which sums are additive apart from the core, so the two must agree. */
static void any_row_of_operations_is_run_or_refused_as_on_the_cpu(void **state) {
    (void)state;
    enum { PLANS = 1000 };
    static sinew_op ops[PLANS][SCENE_MOST_OPS];
    static sinew_evaluation plans[PLANS];
    open_gpu((sinew_gpu_desc){0});
    const scene *s = scene_of(7);
    const sinew_mesh *mesh = s->meshes[MESH_OTHER];
    sinew_gpu_crowd *crowd = crowd_of(mesh, PLANS, SINEW_GPU_MODEL_MATRICES);
    sinew_evaluator *evaluator;
    expect_ok(sinew_evaluator_create(NULL, &evaluator, &last_error));
    sinew_matrix model[SCENE_MOST_BONES];
    rng r = {5};
    for (uint32_t count = 0; count < PLANS;) {
        sinew_evaluation plan = {mesh, ops[count],
                                 .op_count = any_plan(s, &r, 1 + count % 16, ops[count])};
        plans[count] = plan;
        plan.model = model;
        sinew_result result = sinew_evaluate(evaluator, &plan, 1, NULL);
        assert_int_equal(sinew_gpu_crowd_set_plans(crowd, plans + count, 1, NULL), result);
        count += !result;
    }
    assert_int_equal(run_plans(crowd, plans, PLANS).on_cpu, 0);
    sinew_evaluator_destroy(evaluator);
}

/* `depth` sums within the first, each with a clip. */
static sinew_evaluation nested(const sinew_mesh *mesh, sinew_op clip, uint32_t depth,
                               sinew_op *ops) {
    for (uint32_t i = 0; i < depth; i++) {
        clip.time += 0.02;
        ops[2 * i] = sinew_op_begin();
        ops[2 * i + 1] = clip;
        ops[2 * depth + i] = sinew_op_end(4);
    }
    return (sinew_evaluation){mesh, ops, .op_count = 3 * depth};
}

static void what_needs_the_cpu_lands_in_the_same_buffers(void **state) {
    (void)state;
    open_gpu((sinew_gpu_desc){0});
    const scene *s = scene_of(7);
    const sinew_mesh *mesh = s->meshes[MESH_PLAIN];
    const sinew_op a = sinew_op_clip(s->compressed[CLIP_GENTLE], 0.2, 1),
                   b = sinew_op_clip(s->compressed[CLIP_FOR_OTHER], 0.4, 1),
                   begin = sinew_op_begin();
    const sinew_call raise = {&(sinew_operation){.bones = raise_root}, &(float){1}},
                     merge = {&(sinew_operation){.bones = nothing}, NULL};
    sinew_op deep[2][3 * 13], many[257];
    for (uint32_t i = 0; i < COUNT(many); i++) many[i] = sinew_op_clip(a.source, i * 0.001, 1);
    const struct {
        sinew_gpu_reason reason;
        sinew_evaluation plan;
    } cases[] = {
        {SINEW_GPU_REASON_OPERATION, PLAN(mesh, a, sinew_op_modify(&raise, 0.5f))},
        {SINEW_GPU_ON_DEVICE, PLAN(mesh, a, b)},
        {SINEW_GPU_REASON_OPERATION, PLAN(mesh, a, begin, b, sinew_op_merge(&merge, 1))},
        {SINEW_GPU_REASON_POSE, PLAN(mesh, a, sinew_op_pose(pose_at(mesh, b.source, 0.1), 1))},
        {SINEW_GPU_REASON_MODEL_SPACE,
         PLAN(mesh, a, begin, b, in_model_space(sinew_op_layer(s->mask, 1)))},
        {SINEW_GPU_REASON_KEYED_TRACKS, PLAN(mesh, sinew_op_clip(s->exact[CLIP_WILD], 0.3, 1))},
        {SINEW_GPU_REASON_KEYED_TRACKS,
         PLAN(mesh, a, sinew_op_clip(s->compressed[CLIP_AWKWARD], 0.3, 1))},
        {SINEW_GPU_ON_DEVICE, nested(mesh, a, 12, deep[0])},
        {SINEW_GPU_REASON_LARGE_PLAN, nested(mesh, a, 13, deep[1])},
        {SINEW_GPU_ON_DEVICE, {mesh, many, .op_count = 256}},
        {SINEW_GPU_REASON_LARGE_PLAN, {mesh, many, .op_count = 257}},
        {SINEW_GPU_REASON_LARGE_PLAN,
         PLAN(mesh, sinew_op_clip(a.source, 0, 3e38f), sinew_op_clip(b.source, 0, 3e38f))}};
    sinew_evaluation plans[COUNT(cases)];
    uint32_t by_reason[SINEW_GPU_MAX_REASONS] = {0};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        plans[i] = cases[i].plan;
        by_reason[cases[i].reason]++;
    }
    sinew_gpu_crowd *crowd = crowd_of(mesh, COUNT(plans), ALL_OUTPUTS);
    sinew_gpu_report report = run_plans(crowd, plans, COUNT(plans));
    for (uint32_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(sinew_gpu_crowd_get_reason(crowd, i), cases[i].reason);
    assert_memory_equal(report.by_reason, by_reason, sizeof by_reason);
    assert_int_equal(report.on_cpu, 9);
    assert_true(report.timed && report.pose_seconds > 0 && report.skin_seconds > 0);
}

static void a_bad_plan_is_named_and_sets_no_frame(void **state) {
    (void)state;
    open_gpu((sinew_gpu_desc){0});
    const scene *s = scene_of(7);
    const sinew_mesh *mesh = s->meshes[MESH_PLAIN];
    const sinew_op a = sinew_op_clip(s->compressed[CLIP_GENTLE], 0.2, 1),
                   change = sinew_op_clip(s->compressed[CLIP_ADDITIVE], 0, 1);
    const struct {
        sinew_result code;
        const char *text;
        sinew_evaluation plan;
    } cases[] = {
        {SINEW_ERROR_MISMATCH, "mesh", PLAN(s->meshes[MESH_OTHER], a)},
        {SINEW_ERROR_MISMATCH, "bone set", {mesh, .bones = s->bone_sets[MESH_OTHER]}},
        {SINEW_ERROR_INVALID_ARGUMENT, "reserved", {mesh, .reserved = {1}}},
        {SINEW_ERROR_INVALID_ARGUMENT, "ops[1]", PLAN(mesh, a, sinew_op_end(1))},
        {SINEW_ERROR_INVALID_ARGUMENT, "finite", PLAN(mesh, sinew_op_clip(a.source, NAN, 1))},
        {SINEW_ERROR_MISMATCH, "additive", PLAN(mesh, change)},
        {SINEW_ERROR_MISMATCH, "additive",
         PLAN(mesh, sinew_op_begin(), a, sinew_op_store(0), change)},
        {SINEW_ERROR_MISMATCH, "additive",
         PLAN(mesh, sinew_op_clip(s->exact[CLIP_ADDITIVE], 0, 1))}};
    sinew_gpu_crowd *crowd = crowd_of(mesh, 2, SINEW_GPU_MODEL_MATRICES);
    sinew_evaluation plans[3] = {PLAN(mesh, a)};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        plans[1] = cases[i].plan;
        expect_ok(sinew_gpu_crowd_set_plans(crowd, plans, 1, &last_error));
        expect_error(sinew_gpu_crowd_set_plans(crowd, plans, 2, &last_error), cases[i].code,
                     cases[i].text);
        expect_error(sinew_gpu_crowd_set_plans(crowd, plans, 2, &last_error), cases[i].code,
                     "evaluations[1]: ");
        expect_error(sinew_gpu_crowd_run(crowd, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                     "no frame");
    }
    expect_error(sinew_gpu_crowd_set_plans(crowd, plans, 3, &last_error), SINEW_ERROR_LIMIT,
                 "capacity");
    run_plans(crowd, NULL, 0);
    run_plans(crowd, plans, 1);

    sinew_matrix out[SCENE_BONES];
    expect_error(sinew_gpu_crowd_read(crowd, SINEW_GPU_MODEL_MATRICES, 1, 1, out, &last_error),
                 SINEW_ERROR_NOT_FOUND, "character 1");
    expect_error(sinew_gpu_crowd_read(crowd, SINEW_GPU_NORMALS, 0, 1, out, &last_error),
                 SINEW_ERROR_NOT_FOUND, "outputs");
}

int test_plans(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(random_plans_match_the_cpu),
        GPU_TEST(compact_clips_match_the_cpu_in_every_segment),
        GPU_TEST(rests_and_stored_poses_stay_on_the_device),
        GPU_TEST(any_row_of_operations_is_run_or_refused_as_on_the_cpu),
        GPU_TEST(what_needs_the_cpu_lands_in_the_same_buffers),
        GPU_TEST(a_bad_plan_is_named_and_sets_no_frame)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
