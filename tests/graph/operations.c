/* The plan operations that graphs are made of, written by hand. */
#include "harness.h"

#define RUN(...) run((const sinew_op[]){__VA_ARGS__}, COUNT(((const sinew_op[]){__VA_ARGS__})))
#define CHECK(...)                                                \
    sinew_plan_check(stage.mesh, (const sinew_op[]){__VA_ARGS__}, \
                     COUNT(((const sinew_op[]){__VA_ARGS__})), &last_error)
#define BONE(index) ((sinew_skeleton_bone){index})

static sinew_op term(const char *clip, float weight) {
    return sinew_op_clip(sinew_model_find_clip(stage_model(), clip, NULL), 0, weight);
}

static sinew_op flagged(sinew_op op, uint16_t flags) {
    op.flags = flags;
    return op;
}

/* 0 if it is absent. */
static double smile_of(const sinew_pose *pose) {
    float value;
    sinew_pose_get_curve(pose, sinew_mesh_find_curve(stage.mesh, "smile"), &value);
    return value;
}

static sinew_pose *run(const sinew_op *ops, uint32_t count) {
    sinew_evaluator *evaluator;
    expect_ok(sinew_evaluator_create(NULL, &evaluator, &last_error));
    sinew_evaluation evaluation = {stage.mesh, ops, count, .local = pose_of(stage.mesh)};
    sinew_result result = sinew_evaluate(evaluator, &evaluation, 1, &last_error);
    sinew_evaluator_destroy(evaluator);
    expect_ok(result);
    float alone;
    sinew_plan_curve(ops, count, "smile", &alone);
    expect_near(alone, smile_of(evaluation.local), 1e-6);
    return evaluation.local;
}

static void add_smile(const char *name, float value) {
    add_clip(name, (sinew_track[]){track_of("smile", SINEW_CHANNEL_CURVE, 1, FLOATS(0), &value)},
             1);
}

static int calls;

/* Puts the spine at a model-space x, and the hand at its own place before that. */
static void reach(sinew_posing *posing, const void *arguments) {
    calls++;
    sinew_transform spine = sinew_posing_model(posing, BONE(SPINE)),
                    hand = sinew_posing_model(posing, BONE(HAND));
    spine.translation.x = *(const float *)arguments;
    sinew_posing_set_model(posing, BONE(SPINE), spine);
    sinew_posing_set_model(posing, BONE(HAND), hand);
}

static void a_modify_blends_the_bones_that_it_sets(void **state) {
    (void)state;
    sinew_call call = {&(sinew_operation){.bones = reach}, FLOATS(10)};
    sinew_pose *pose = RUN(term("x0", 1), term("x2", 1), sinew_op_modify(&call, 1));
    expect_vec3(position_of(pose, "head"), 11, 3, 0, 1e-5);
    expect_vec3(position_of(pose, "hand"), 4, 4, 0, 1e-5);
    pose = RUN(term("x1", 0.1f), sinew_op_modify(&call, 0.25f), term("x0", 1));
    expect_vec3(position_of(pose, "spine"), 2, 2, 0, 1e-5);
    calls = 0;
    expect_vec3(position_of(RUN(term("x1", 1), sinew_op_modify(&call, 0)), "spine"), 2, 2, 0, 0);
    assert_int_equal(calls, 0);
}

static void set_nonsense(sinew_posing *posing, const void *arguments) {
    (void)arguments;
    assert_ptr_equal(sinew_posing_mesh(posing), stage.mesh);
    assert_true(sinew_posing_has(posing, BONE(TAIL)));
    sinew_transform bad = sinew_posing_other(posing, BONE(HIP));
    expect_vec3(bad.translation, 0, 0, 0, 0);
    for (int index = -1; index < 1000; index += 100) {
        assert_false(sinew_posing_has(posing, BONE(index)));
        expect_vec3(sinew_posing_model(posing, BONE(index)).scale, 1, 1, 1, 0);
        sinew_posing_set_model(posing, BONE(index), bad);
    }
    bad.translation.z = NAN;
    sinew_posing_set_local(posing, BONE(HIP), bad);
    sinew_posing_set_model(posing, BONE(SPINE), bad);
}

static void absent_bones_and_values_that_are_not_finite_are_ignored(void **state) {
    (void)state;
    sinew_call call = {&(sinew_operation){.bones = set_nonsense}, NULL};
    expect_vec3(position_of(RUN(term("x1", 1), sinew_op_modify(&call, 1)), "hand"), 4, 4, 0, 0);
}

static void take_hip(sinew_posing *posing, const void *arguments) {
    (void)arguments;
    sinew_posing_set_local(posing, BONE(HIP), sinew_posing_other(posing, BONE(HIP)));
}

static void multiply_curves(sinew_curve_step *step, const void *arguments) {
    (void)arguments;
    if (step->id == sinew_id_of("smile") && step->other_present)
        step->value *= step->other * step->weight;
}

static void a_merge_reads_the_top_sum_and_blends_curves_by_default(void **state) {
    (void)state;
    add_smile("wide", 0.8f);
    add_smile("thin", 0.4f);
    sinew_operation operation = {.bones = take_hip};
    sinew_call call = {&operation, NULL};
    sinew_pose *pose =
        RUN(term("x2", 1), sinew_op_begin(), term("x10", 1), sinew_op_merge(&call, 0.25f));
    expect_near(local_of(pose, "hip").translation.x, 4, 1e-6);
    expect_near(local_of(pose, "tail").translation.x, 2, 0);
    expect_near(smile_of(RUN(term("wide", 1), sinew_op_begin(), term("thin", 1),
                             sinew_op_merge(&call, 0.25f))),
                0.7, 1e-6);
    expect_near(smile_of(RUN(term("wide", 1), sinew_op_modify(&call, 1))), 0.8, 1e-6);
    operation = (sinew_operation){.curve = multiply_curves};
    expect_near(smile_of(RUN(term("wide", 1), sinew_op_begin(), term("thin", 1),
                             sinew_op_merge(&call, 0.25f))),
                0.08, 1e-6);
}

static void stored_poses_are_loaded_any_number_of_times(void **state) {
    (void)state;
    add_smile("wide", 0.8f);
    sinew_pose *pose = RUN(sinew_op_begin(), term("x0", 1), term("wide", 1), sinew_op_store(63),
                           sinew_op_begin(), sinew_op_load(63, 1), term("x10", 1),
                           sinew_op_store(0), sinew_op_load(0, 1), sinew_op_load(63, 1),
                           sinew_op_begin(), sinew_op_load(63, 1), sinew_op_layer(NULL, 0.5f));
    expect_near(local_of(pose, "hip").translation.x, 45, 1e-4);
    expect_near(smile_of(pose), 0.35, 1e-6);
    pose = RUN(sinew_op_begin(), term("x2", 1), sinew_op_store(1), sinew_op_load(1, 1),
               sinew_op_begin(), term("x10", 1), sinew_op_store(1), sinew_op_load(1, 1));
    expect_near(local_of(pose, "hip").translation.x, 6, 1e-5);
}

static void a_model_space_difference_is_applied_on_the_left(void **state) {
    (void)state;
    add_turn("turned", "hip", yaw(90));
    add_turn("bent", "spine", pitch(30));
    sinew_pose *pose = RUN(term("turned", 1), sinew_op_begin(), term("bent", 1), sinew_op_begin(),
                           term("x0", 1), flagged(sinew_op_subtract(), SINEW_OP_MODEL_SPACE),
                           flagged(sinew_op_add(NULL, 0.5f), SINEW_OP_MODEL_SPACE));
    expect_rotation(sinew_pose_get_model(pose, MESH_BONE(HAND)).rotation,
                    sinew_quat_multiply(pitch(15), yaw(90)));
    pose = RUN(term("turned", 1), sinew_op_begin(), term("bent", 1),
               flagged(sinew_op_layer(NULL, 1), SINEW_OP_MODEL_SPACE));
    expect_rotation(sinew_pose_get_model(pose, MESH_BONE(HAND)).rotation, pitch(30));
}

static void a_layer_has_flags_for_its_curves(void **state) {
    (void)state;
    add_smile("wide", 0.8f);
    add_smile("thin", 0.4f);
    static const uint16_t flags[] = {0, SINEW_OP_CURVES_OVERRIDE, SINEW_OP_CURVES_MAX,
                                     SINEW_OP_CURVES_BASE};
    static const double smiles[] = {0.5, 0.8, 0.8, 0.4};
    for (uint32_t i = 0; i < COUNT(flags); i++) {
        sinew_op layer = flagged(sinew_op_layer(NULL, 0.25f), flags[i]);
        expect_near(smile_of(RUN(term("thin", 1), sinew_op_begin(), term("wide", 1), layer)),
                    smiles[i], 1e-6);
        expect_near(smile_of(RUN(term("thin", 1), sinew_op_begin(), term("x0", 1), layer)), 0.4,
                    1e-6);
    }
}

static void malformed_plans_are_refused_at_the_operation(void **state) {
    (void)state;
    const sinew_result wrong = SINEW_ERROR_INVALID_ARGUMENT;
    sinew_op begin = sinew_op_begin(), full = term("x0", 1), subtract = sinew_op_subtract();
    sinew_call call = {&(sinew_operation){.bones = take_hip}, NULL}, empty = {0};
    expect_error(CHECK(sinew_op_load(3, 1)), wrong, "ops[0]: no pose is stored under 3");
    expect_error(CHECK(begin, sinew_op_store(64)), wrong, "ops[1]");
    expect_error(CHECK(sinew_op_store(0)), wrong, "no sinew_op_begin");
    expect_error(CHECK(begin, begin, sinew_op_store(0), sinew_op_end(1)), wrong,
                 "must lie on the first");
    expect_error(CHECK(sinew_op_merge(&call, 1)), wrong, "no sinew_op_begin");
    expect_error(CHECK(sinew_op_modify(NULL, 1)), wrong, "ops[0]");
    expect_error(CHECK(sinew_op_modify(&empty, 1)), wrong, "operation");
    expect_error(CHECK(sinew_op_modify(&call, NAN)), wrong, "not finite");
    expect_error(CHECK(flagged(full, SINEW_OP_MODEL_SPACE)), wrong, "flags");
    expect_error(CHECK(begin, flagged(sinew_op_add(NULL, 1), SINEW_OP_CURVES_MAX)), wrong, "flags");
    expect_error(
        CHECK(begin, flagged(sinew_op_layer(NULL, 1), SINEW_OP_CURVES_MAX | SINEW_OP_CURVES_BASE)),
        wrong, "flags");

    sinew_op on_additives = flagged(sinew_op_modify(&call, 1), SINEW_OP_ON_ADDITIVES);
    expect_error(CHECK(full, on_additives), SINEW_ERROR_MISMATCH, "additive");
    expect_error(CHECK(full, begin, subtract, sinew_op_modify(&call, 1)), SINEW_ERROR_MISMATCH,
                 "ops[3]");
    expect_ok(CHECK(full, begin, subtract, on_additives));
    expect_error(CHECK(begin, full, begin, subtract, sinew_op_store(0), full, sinew_op_load(0, 1)),
                 SINEW_ERROR_MISMATCH, "ops[6]");

    float value = 1;
    assert_false(sinew_plan_curve((sinew_op[]){sinew_op_load(3, 1)}, 1, "smile", &value));
    expect_near(value, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_modify_blends_the_bones_that_it_sets),
        GRAPH_TEST(absent_bones_and_values_that_are_not_finite_are_ignored),
        GRAPH_TEST(a_merge_reads_the_top_sum_and_blends_curves_by_default),
        GRAPH_TEST(stored_poses_are_loaded_any_number_of_times),
        GRAPH_TEST(a_model_space_difference_is_applied_on_the_left),
        GRAPH_TEST(a_layer_has_flags_for_its_curves),
        GRAPH_TEST(malformed_plans_are_refused_at_the_operation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
