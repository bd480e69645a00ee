#include "oracle.h"
#include "rigs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CROWD = 300 };

static struct {
    sinew_op ops[SCENE_MOST_OPS];
    sinew_matrix model[SCENE_MOST_BONES];
    float morphs[SCENE_MORPHS];
} crowd[CROWD];
static sinew_evaluation evaluations[CROWD];

static void plan_crowd(const scene *s, sinew_clip *const *clips, uint64_t seed) {
    rng r = {seed};
    memset(crowd, 0, sizeof crowd);
    for (int i = 0; i < CROWD; i++) {
        evaluations[i] =
            (sinew_evaluation){.mesh = s->meshes[i % 40 < 27 ? MESH_PLAIN : MESH_OTHER],
                               .ops = crowd[i].ops,
                               .op_count = scene_plan(s, clips, &r, crowd[i].ops),
                               .model = crowd[i].model,
                               .morph_weights = crowd[i].morphs};
    }
}

static sinew_result evaluate(const sinew_evaluator_desc *desc, const sinew_evaluation *list,
                             size_t count) {
    sinew_evaluator *evaluator;
    expect_ok(sinew_evaluator_create(desc, &evaluator, &last_error));
    sinew_result result = sinew_evaluate(evaluator, list, count, &last_error);
    sinew_evaluator_destroy(evaluator);
    return result;
}

/* Holds the crowd against the oracle, which runs the same plans on the exact clips. */
static void expect_crowd_as_planned(const scene *s, uint64_t seed, double tolerance) {
    rng r = {seed};
    int compared = 0;
    for (int i = 0; i < CROWD; i++) {
        const sinew_mesh *mesh = evaluations[i].mesh;
        sinew_op ops[SCENE_MOST_OPS];
        oracle_pose pose;
        oracle_matrix want[SCENE_MOST_BONES];
        oracle_plan(mesh, ops, scene_plan(s, s->exact, &r, ops), &pose);
        for (int32_t m = 0; m < SCENE_MORPHS; m++) {
            sinew_morph morph = sinew_mesh_get_morph(mesh, m);
            int32_t curve = sinew_mesh_find_curve(mesh, morph.name);
            expect_near(crowd[i].morphs[m],
                        pose.present[curve] ? pose.curves[curve] : morph.default_weight, 1e-5);
        }
        if (pose.ambiguous) continue;
        compared++;
        oracle_model(mesh, &pose, want);
        expect_near(oracle_gap(want, crowd[i].model, sinew_mesh_bone_count(mesh)), 0, tolerance);
    }
    assert_true(compared > CROWD * 2 / 3);
}

static void random_plans_follow_the_rules(void **state) {
    (void)state;
    for (uint64_t seed = 30; seed < 33; seed++) {
        const scene *s = scene_of(seed);
        plan_crowd(s, s->exact, seed);
        expect_ok(evaluate(NULL, evaluations, CROWD));
        expect_crowd_as_planned(s, seed, 1e-4);
        plan_crowd(s, s->compressed, seed);
        expect_ok(evaluate(&(sinew_evaluator_desc){.threads = 3}, evaluations, CROWD));
        expect_crowd_as_planned(s, seed, 4e-3);
    }
}

static void a_character_gets_the_same_bits_alone_or_by_way_of_a_pose(void **state) {
    (void)state;
    const scene *s = scene_of(33);
    plan_crowd(s, s->compressed, 33);
    expect_ok(evaluate(NULL, evaluations, CROWD));
    sinew_pose *poses[] = {pose_of(s->meshes[MESH_PLAIN]), pose_of(s->meshes[MESH_OTHER])};
    for (int i = 0; i < CROWD; i++) {
        sinew_matrix model[SCENE_MOST_BONES] = {0}, skin[2][SCENE_JOINTS];
        sinew_evaluation alone = evaluations[i];
        alone.model = NULL;
        alone.skin_matrices = skin[0];
        alone.local = poses[alone.mesh != s->meshes[MESH_PLAIN]];
        expect_ok(evaluate(NULL, &alone, 1));
        sinew_pose_to_model(alone.local, model);
        assert_memory_equal(model, crowd[i].model, sizeof model);
        expect_ok(sinew_skin_matrices(alone.mesh, 0, model, skin[1], &last_error));
        assert_memory_equal(skin[0], skin[1], sizeof skin[0]);
    }
}

static void pose_functions_and_plans_give_the_same_bits(void **state) {
    (void)state;
    const scene *s = scene_of(34);
    const sinew_mesh *mesh = s->meshes[MESH_OTHER];
    sinew_pose *a = pose_at(mesh, s->compressed[CLIP_GENTLE], 0.1);
    sinew_pose *b = pose_at(mesh, s->compressed[CLIP_WILD], 0.2), *mine = pose_of(mesh);
    sinew_pose *additive = pose_at(mesh, s->compressed[CLIP_ADDITIVE], 0.3);
    expect_ok(sinew_pose_blend(mine, (const sinew_pose *[]){a, b}, FLOATS(0.3f, 0.9f), 2, NULL));
    expect_ok(sinew_pose_layer(mine, a, s->mask, 0.7f, NULL));
    expect_ok(sinew_pose_add(mine, additive, NULL, 0.4f, NULL));

    /* The plan reads the pose that it writes, also after its first result is ready. */
    sinew_op ops[] = {sinew_op_pose(a, 0.3f),     sinew_op_pose(b, 0.9f),        sinew_op_begin(),
                      sinew_op_pose(a, 1),        sinew_op_layer(s->mask, 0.7f), sinew_op_begin(),
                      sinew_op_pose(additive, 1), sinew_op_add(NULL, 0.4f)};
    sinew_matrix got[SCENE_MOST_BONES] = {0}, want[SCENE_MOST_BONES] = {0};
    float got_morphs[SCENE_MORPHS], want_morphs[SCENE_MORPHS];
    sinew_evaluation evaluation = {.mesh = mesh,
                                   .ops = ops,
                                   .op_count = COUNT(ops),
                                   .model = got,
                                   .local = a,
                                   .morph_weights = got_morphs};
    expect_ok(evaluate(NULL, &evaluation, 1));
    sinew_pose_to_model(mine, want);
    sinew_pose_morph_weights(mine, want_morphs);
    assert_memory_equal(got, want, sizeof got);
    assert_memory_equal(got_morphs, want_morphs, sizeof got_morphs);
}

static void bones_outside_the_set_rest_and_the_others_keep_their_bits(void **state) {
    (void)state;
    const scene *s = scene_of(35);
    plan_crowd(s, s->compressed, 35);
    for (int i = 0; i < 80; i++) {
        sinew_evaluation pair[] = {evaluations[i], evaluations[i]};
        const sinew_mesh *mesh = pair[0].mesh;
        pair[0].local = pose_of(mesh);
        pair[1].local = pose_of(mesh);
        pair[1].model = NULL;
        pair[1].bones = s->bone_sets[mesh != s->meshes[MESH_PLAIN]];
        expect_ok(evaluate(NULL, pair, 2));
        for (int32_t b = 0; b < (int32_t)sinew_mesh_bone_count(mesh); b++) {
            sinew_transform got = sinew_pose_get_local(pair[1].local, MESH_BONE(b));
            sinew_transform want = sinew_compact_from_mesh(pair[1].bones, MESH_BONE(b)).index >= 0
                                       ? sinew_pose_get_local(pair[0].local, MESH_BONE(b))
                                       : sinew_mesh_get_bone(mesh, MESH_BONE(b)).reference;
            assert_memory_equal(&got, &want, sizeof got);
        }
    }
}

/* The least that a host may do: it runs the tasks late, backwards, on the waiting thread. */
typedef struct lazy_jobs {
    sinew_task_fn task;
    void *context;
    uint32_t count;
} lazy_jobs;

static void *lazy_start(sinew_task_fn task, void *context, uint32_t count, void *user) {
    *(lazy_jobs *)user = (lazy_jobs){task, context, count};
    return user;
}

static void lazy_wait(void *ticket, void *user) {
    assert_ptr_equal(ticket, user);
    const lazy_jobs *jobs = ticket;
    for (uint32_t i = jobs->count; i-- > 0;) jobs->task(jobs->context, i);
}

static void the_hosts_job_system_does_the_work(void **state) {
    (void)state;
    const scene *s = scene_of(36);
    lazy_jobs lazy = {0};
    sinew_job_system jobs = {
        .start = lazy_start, .wait = lazy_wait, .user = &lazy, .worker_count = 4};
    plan_crowd(s, s->exact, 36);
    expect_ok(evaluate(&(sinew_evaluator_desc){.jobs = &jobs}, evaluations, CROWD));
    assert_int_equal(lazy.count, 4);
    expect_crowd_as_planned(s, 36, 1e-4);
}

static void only_the_first_frame_allocates(void **state) {
    (void)state;
    tally t = {0};
    sinew_allocator allocator = tallying_allocator(&t);
    scene s;
    sinew_evaluator *evaluator;
    sinew_evaluator_desc desc = {.threads = 8, .allocator = &allocator};
    expect_ok(scene_create(&s, 37, &allocator, &last_error));
    expect_ok(sinew_evaluator_create(&desc, &evaluator, &last_error));
    plan_crowd(&s, s.compressed, 37);
    expect_ok(sinew_evaluate(evaluator, evaluations, CROWD, &last_error));
    long allocations = t.allocations;
    for (size_t frame = 0; frame < 50; frame++) {
        /* Other outputs make no difference. */
        evaluations[frame].skin_matrices = evaluations[frame].model;
        evaluations[frame].model = NULL;
        expect_ok(sinew_evaluate(evaluator, evaluations + frame, CROWD - frame, &last_error));
    }
    assert_int_equal(t.allocations, allocations);
    sinew_evaluator_destroy(evaluator);
    scene_release(&s);
    assert_int_equal(t.live, 0);
}

static void a_refused_evaluation_writes_nothing_and_stops_no_other(void **state) {
    (void)state;
    const scene *s = scene_of(38);
    static const sinew_matrix untouched[SCENE_MOST_BONES];
    plan_crowd(s, s->compressed, 38);
    crowd[70].ops[0] = sinew_op_clip(NULL, 0, 1);
    evaluations[200].mesh = NULL;
    expect_error(evaluate(&(sinew_evaluator_desc){.threads = 4}, evaluations, CROWD),
                 SINEW_ERROR_INVALID_ARGUMENT, "evaluations[70]: ops[0]: clip is NULL");
    for (int i = 0; i < CROWD; i++) {
        if (i == 70 || i == 200) {
            assert_memory_equal(crowd[i].model, untouched, sizeof untouched);
        } else {
            assert_memory_not_equal(crowd[i].model, untouched, sizeof untouched);
        }
    }
}

static void expect_bad_plan(const scene *s, sinew_op first, sinew_op second, sinew_result code,
                            const char *text) {
    sinew_op ops[] = {first, second};
    expect_error(sinew_plan_check(s->meshes[MESH_PLAIN], ops, 2, &last_error), code, text);
}

static void malformed_plans_are_refused_by_operation(void **state) {
    (void)state;
    const scene *s = scene_of(39);
    sinew_op full = sinew_op_clip(s->exact[CLIP_WILD], 0, 1);
    sinew_op additive = sinew_op_clip(s->exact[CLIP_ADDITIVE], 0, 1);
    expect_bad_plan(s, full, additive, SINEW_ERROR_MISMATCH, "ops[1]: an additive pose cannot");
    expect_bad_plan(s, full, sinew_op_end(1), SINEW_ERROR_INVALID_ARGUMENT, "ops[1]: it has no");
    expect_bad_plan(s, sinew_op_begin(), full, SINEW_ERROR_INVALID_ARGUMENT,
                    "the plan ends before");
    expect_bad_plan(s, (sinew_op){0}, full, SINEW_ERROR_INVALID_ARGUMENT, "ops[0]: its kind 0");
    expect_bad_plan(s, sinew_op_clip(full.source, NAN, 1), full, SINEW_ERROR_INVALID_ARGUMENT,
                    "clip \"wild\": the time is not finite");

    sinew_evaluation evaluation = {
        .mesh = s->meshes[MESH_PLAIN], .ops = &additive, .op_count = 1, .model = crowd[0].model};
    expect_error(evaluate(NULL, &evaluation, 1), SINEW_ERROR_MISMATCH, "ends in an additive pose");
}

static void plans_may_be_as_deep_as_the_limit_and_of_any_length(void **state) {
    (void)state;
    enum { LONG = 900 };
    static sinew_op ops[LONG];
    sinew_mesh *mesh = simple_mesh();
    sinew_track ramp =
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 299), FLOATS(0, 0, 0, 299, 0, 0));
    sinew_clip *clip = clip_with(mesh, ramp);
    sinew_evaluation evaluation = {
        .mesh = mesh, .ops = ops, .op_count = LONG, .local = pose_of(mesh)};
    for (int i = 0; i < LONG / 3; i++) {
        ops[3 * i] = sinew_op_begin();
        ops[3 * i + 1] = sinew_op_clip(clip, i, 1);
        ops[3 * i + 2] = sinew_op_end(1);
    }
    expect_ok(evaluate(NULL, &evaluation, 1));
    expect_near(local_of(evaluation.local, "hip").translation.x, 149.5, 1e-3);

    for (int i = 0; i < 2 * SINEW_MAX_PLAN_DEPTH; i++)
        ops[i] = i < SINEW_MAX_PLAN_DEPTH ? sinew_op_begin() : sinew_op_end(1);
    evaluation.op_count = 2 * SINEW_MAX_PLAN_DEPTH - 1;
    expect_error(evaluate(NULL, &evaluation, 1), SINEW_ERROR_LIMIT, "ops[31]");
    ops[SINEW_MAX_PLAN_DEPTH - 1] = sinew_op_clip(clip, 7, 1);
    expect_ok(evaluate(NULL, &evaluation, 1));
    expect_near(local_of(evaluation.local, "hip").translation.x, 7, 1e-5);
}

static void a_large_rig_blends_clips_from_before_and_after_a_merge(void **state) {
    (void)state;
    enum { BONES = 700, EARLY_BONES = 75 };
    static char names[BONES][8];
    static sinew_bone bones[BONES];
    static sinew_track tracks[BONES];
    static float keys[BONES][6];
    static sinew_matrix model[9][BONES];
    for (int32_t i = 0; i < BONES; i++) {
        snprintf(names[i], sizeof names[i], "b%d", i);
        bones[i] = bone_at(names[i], i ? 0 : SINEW_NONE, 0, 0, i ? 1 : 0);
        keys[i][3] = (float)i / 100;
        tracks[i] = track_of(names[i], SINEW_CHANNEL_TRANSLATION, 2, NULL, keys[i]);
        tracks[i].frame_time = 1;
    }
    sinew_mesh *early = mesh_of(NULL, bones, EARLY_BONES);
    sinew_mesh *late = mesh_of(sinew_mesh_skeleton(early), bones, BONES);
    sinew_op ops[] = {sinew_op_clip(compressed(clip_of(early, tracks, EARLY_BONES), 1e-3f), 1, 1),
                      sinew_op_clip(compressed(clip_of(late, tracks, BONES), 1e-3f), 0.5, 1)};
    for (int i = 0; i < 9; i++)
        evaluations[i] =
            (sinew_evaluation){.mesh = late, .ops = ops, .op_count = 2, .model = model[i]};
    expect_ok(evaluate(NULL, evaluations, 9));
    for (int i = 0; i < BONES; i++) {
        bool both = i < EARLY_BONES;
        expect_vec3(sinew_matrix_translation(&model[i % 9][i]), i / 100.0 * (both ? 0.75 : 0.25), 0,
                    both ? 0 : 0.5, 1e-3);
    }
}

static void a_plan_gives_a_curve_that_no_mesh_declares(void **state) {
    (void)state;
    sinew_clip *clip = clip_with(
        simple_mesh(), track_of("plant", SINEW_CHANNEL_CURVE, 2, FLOATS(0, 1), FLOATS(0, 1)));
    sinew_op ops[] = {sinew_op_clip(clip, 0.8, 0.75f), sinew_op_reference(0.25f), sinew_op_end(1)};
    float value;
    assert_true(sinew_plan_curve(ops, 2, "plant", &value));
    expect_near(value, 0.6, 1e-6);
    assert_false(sinew_plan_curve(ops, 2, "lift", &value));
    assert_false(sinew_plan_curve(ops, 3, "plant", &value));
    const sinew_op malformed[] = {
        {0}, sinew_op_reference(NAN), sinew_op_clip(clip, NAN, 1), sinew_op_pose(NULL, 1)};
    for (uint32_t i = 0; i < COUNT(malformed); i++) {
        ops[1] = malformed[i];
        assert_false(sinew_plan_curve(ops, 2, "plant", &value));
    }
    ops[0] = ops[1] = sinew_op_clip(clip, 1, 3e38f);
    assert_true(sinew_plan_curve(ops, 2, "plant", &value));
    expect_near(value, 1, 0);
}

static void an_instruction_set_that_is_missing_is_refused(void **state) {
    (void)state;
    sinew_evaluator *evaluator;
    sinew_evaluator_desc desc = {.isa = sinew_isa_available(SINEW_ISA_NEON) ? SINEW_ISA_AVX2
                                                                            : SINEW_ISA_NEON};
    expect_error(sinew_evaluator_create(&desc, &evaluator, &last_error), SINEW_ERROR_UNSUPPORTED,
                 sinew_isa_name(desc.isa));
    expect_error(sinew_pose_set_isa(pose_of(simple_mesh()), 99, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "99");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(random_plans_follow_the_rules),
        RIG_TEST(a_character_gets_the_same_bits_alone_or_by_way_of_a_pose),
        RIG_TEST(pose_functions_and_plans_give_the_same_bits),
        RIG_TEST(bones_outside_the_set_rest_and_the_others_keep_their_bits),
        RIG_TEST(the_hosts_job_system_does_the_work),
        RIG_TEST(only_the_first_frame_allocates),
        RIG_TEST(a_refused_evaluation_writes_nothing_and_stops_no_other),
        RIG_TEST(malformed_plans_are_refused_by_operation),
        RIG_TEST(plans_may_be_as_deep_as_the_limit_and_of_any_length),
        RIG_TEST(a_large_rig_blends_clips_from_before_and_after_a_merge),
        RIG_TEST(a_plan_gives_a_curve_that_no_mesh_declares),
        RIG_TEST(an_instruction_set_that_is_missing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
