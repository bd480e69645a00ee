#include "rigs.h"

#include <math.h>

static const sinew_mesh_bone hip = {1};

static sinew_pose *pose_with_hip(const sinew_mesh *mesh, float x, sinew_quat rotation,
                                 float scale) {
    sinew_pose *pose = pose_of(mesh);
    sinew_transform local = {{x, 0, 0}, rotation, {scale, scale, scale}};
    expect_ok(sinew_pose_set_local(pose, hip, local, &last_error));
    return pose;
}

static sinew_pose *blend_of(sinew_pose *a, float a_weight, sinew_pose *b, float b_weight) {
    sinew_pose *pose = pose_of(sinew_pose_mesh(a));
    const sinew_pose *inputs[] = {a, b};
    expect_ok(sinew_pose_blend(pose, inputs, FLOATS(a_weight, b_weight), 2, &last_error));
    return pose;
}

static sinew_quat signed_by(sinew_quat q, bool negate) {
    return negate ? (sinew_quat){-q.x, -q.y, -q.z, -q.w} : q;
}

static sinew_pose *with_curve(sinew_pose *pose, const char *name, float value) {
    int32_t curve = sinew_mesh_find_curve(sinew_pose_mesh(pose), name);
    expect_ok(sinew_pose_set_curve(pose, curve, value, &last_error));
    return pose;
}

static void expect_curve(const sinew_pose *pose, const char *name, bool present, double want) {
    float value;
    int32_t curve = sinew_mesh_find_curve(sinew_pose_mesh(pose), name);
    assert_int_equal(sinew_pose_get_curve(pose, curve, &value), present);
    expect_near(value, want, 1e-6);
}

static void model_space_is_relative_to_the_origin_not_the_root(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(simple_mesh());
    expect_vec3(position_of(pose, "hip"), 0, 0.7, 0, 1e-7);
    expect_vec3(sinew_pose_get_model(pose, hip).translation, 0, 0.7, 0, 1e-7);
}

static void uneven_and_negative_scale_shear_the_children(void **state) {
    (void)state;
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", 0, 0, 0, 0),
                          bone_at("tip", 1, 0, 0, 1)};
    bones[0].reference.scale = (sinew_vec3){-2, 1, 3};
    bones[1].reference.rotation = yaw(45);
    expect_vec3(position_of(pose_of(mesh_of(NULL, bones, 3)), "tip"), -2 * HALF_ROOT_2, 0,
                3 * HALF_ROOT_2, 1e-6);
}

static void blends_cross_half_a_turn_the_short_way(void **state) {
    (void)state;
    for (int i = 0; i < 16; i++) {
        sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", 0, 0, 1, 0)};
        bones[1].reference.rotation = yaw(90 * (i >> 2));
        sinew_mesh *mesh = mesh_of(NULL, bones, 2);
        sinew_quat q[2] = {signed_by(yaw(178), i & 1), signed_by(yaw(-178), i & 2)};
        sinew_pose *pose =
            blend_of(pose_with_hip(mesh, 0, q[0], 1), 0.5f, pose_with_hip(mesh, 0, q[1], 1), 0.5f);
        expect_quat(local_of(pose, "hip").rotation, 0, 1, 0, 0, 1e-6);

        /* And where sampling and blending are one pass. */
        sinew_op ops[2];
        for (int k = 0; k < 2; k++) {
            sinew_track track = track_of("hip", SINEW_CHANNEL_ROTATION, 1, NULL, &q[k].x);
            ops[k] = sinew_op_clip(compressed(clip_with(mesh, track), 0), 0, 0.5f);
        }
        sinew_evaluator *evaluator;
        sinew_evaluation evaluation = {
            .mesh = mesh, .ops = ops, .op_count = 2, .local = pose_of(mesh)};
        expect_ok(sinew_evaluator_create(NULL, &evaluator, &last_error));
        expect_ok(sinew_evaluate(evaluator, &evaluation, 1, &last_error));
        sinew_evaluator_destroy(evaluator);
        expect_quat(local_of(evaluation.local, "hip").rotation, 0, 1, 0, 0, 1e-6);
    }
}

static void blend_weights_are_clamped_and_normalised(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_pose *a = pose_with_hip(mesh, 0, yaw(0), 1), *b = pose_with_hip(mesh, 4, yaw(90), 5);
    sinew_transform mixed = local_of(blend_of(a, 3, b, 1), "hip");
    expect_near(2 * asin((double)mixed.rotation.y) * 180 / SINEW_PI, 21.60, 0.01);
    expect_near(mixed.translation.x, 1, 1e-6);
    expect_near(mixed.scale.z, 2, 1e-6);

    sinew_transform lone = local_of(blend_of(a, -1, b, 0.3f), "hip"), want = local_of(b, "hip");
    assert_memory_equal(&lone, &want, sizeof lone);
    expect_vec3(local_of(blend_of(a, 0, b, 1e-6f), "hip").translation, 0, 0.5, 0, 0);

    const sinew_pose *inputs[] = {b, a};
    expect_ok(sinew_pose_blend(a, inputs, FLOATS(1, 1), 2, &last_error));
    expect_near(local_of(a, "hip").translation.x, 2, 1e-6);
    expect_error(sinew_pose_blend(a, inputs, FLOATS(1, NAN), 2, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "inputs[1]: the weight is not finite");
    expect_near(local_of(a, "hip").translation.x, 2, 1e-6);
}

static void a_layer_blends_by_its_weight_times_the_mask(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_mask *mask;
    sinew_mask_desc desc = {.skeleton = sinew_mesh_skeleton(mesh), .weights = FLOATS(0, 0.5f, 1)};
    expect_ok(sinew_mask_create(&desc, &mask, &last_error));
    sinew_pose *base = with_curve(pose_with_hip(mesh, 0, yaw(0), 1), "smile", 0.4f);
    sinew_pose *layer = with_curve(pose_with_hip(mesh, 2, yaw(0), 1), "glow", 1);
    expect_ok(sinew_pose_set_local(layer, MESH_BONE(0), sinew_transform_identity(), &last_error));
    expect_ok(sinew_pose_layer(base, layer, mask, 0.5f, &last_error));
    sinew_mask_release(mask);
    expect_near(local_of(base, "hip").translation.x, 0.5, 1e-6);
    expect_near(local_of(base, "root").translation.y, 0.2f, 0);
    expect_curve(base, "smile", true, 0.4);
    expect_curve(base, "glow", true, 0.5);
}

static void a_difference_is_taken_in_the_bones_own_frame(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_pose *reference = pose_with_hip(mesh, 1, (sinew_quat){1, 0, 0, 1}, 2);
    sinew_pose *additive = pose_with_hip(mesh, 3, (sinew_quat){0.5f, 0.5f, 0.5f, 0.5f}, 4);
    expect_ok(sinew_pose_subtract(additive, reference, &last_error));
    assert_true(sinew_pose_is_additive(additive));

    expect_ok(sinew_pose_add(reference, additive, NULL, 1, &last_error));
    expect_quat(local_of(reference, "hip").rotation, 0.5, 0.5, 0.5, 0.5, 1e-6);
    expect_vec3(local_of(reference, "hip").translation, 3, 0, 0, 1e-6);
    expect_vec3(local_of(reference, "spine").translation, 0, 0.3f, 0, 0);

    sinew_pose *base = pose_with_hip(mesh, 0, (sinew_quat){0, 0, 1, 1}, 3);
    expect_ok(sinew_pose_add(base, additive, NULL, 1, &last_error));
    expect_quat(local_of(base, "hip").rotation, -0.5, 0.5, 0.5, 0.5, 1e-6);

    base = pose_with_hip(mesh, 0, yaw(0), 3);
    expect_ok(sinew_pose_add(base, additive, NULL, 0.5f, &last_error));
    expect_near(local_of(base, "hip").scale.x, 4.5, 1e-6);
}

static void a_base_of_no_scale_gives_no_difference_in_scale(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_pose *pose = pose_with_hip(mesh, 0, yaw(0), 2);
    expect_ok(sinew_pose_subtract(pose, pose_with_hip(mesh, 0, yaw(0), 0), &last_error));
    expect_vec3(local_of(pose, "hip").scale, 1, 1, 1, 0);
}

static void full_and_additive_poses_do_not_mix(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_pose *full = pose_of(mesh), *additive = pose_of(mesh);
    expect_ok(sinew_pose_subtract(additive, full, &last_error));
    expect_error(sinew_pose_layer(full, additive, NULL, 1, &last_error), SINEW_ERROR_MISMATCH,
                 "cannot be blended");
    expect_error(sinew_pose_add(full, full, NULL, 1, &last_error), SINEW_ERROR_MISMATCH,
                 "only an additive pose");
    expect_error(sinew_pose_subtract(additive, full, &last_error), SINEW_ERROR_MISMATCH,
                 "a full pose is needed");
    expect_error(sinew_pose_layer(full, pose_of(simple_mesh()), NULL, 1, &last_error),
                 SINEW_ERROR_MISMATCH, "another mesh");
    sinew_pose_reset(additive);
    assert_false(sinew_pose_is_additive(additive));
    expect_vec3(position_of(additive, "spine"), 0, 1, 0, 1e-6);
}

static void an_absent_curve_blends_as_zero(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_pose *pose =
        blend_of(with_curve(pose_of(mesh), "glow", 0.8f), 0.75f, pose_of(mesh), 0.25f);
    expect_curve(pose, "glow", true, 0.6);
    expect_curve(pose, "smile", false, 0);
    assert_true(sinew_mesh_get_curve(mesh, sinew_mesh_find_curve(mesh, "glow")).material);
    assert_false(sinew_mesh_get_curve(mesh, sinew_mesh_find_curve(mesh, "smile")).material);
}

static void morphs_follow_override_then_curve_then_default(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_clip *frown =
        clip_with(mesh, track_of("frown", SINEW_CHANNEL_CURVE, 1, NULL, FLOATS(1.5f)));
    sinew_pose *pose = pose_at(mesh, frown, 0);
    int32_t morph = sinew_mesh_find_morph(mesh, "frown");
    float weights[2];
    sinew_pose_morph_weights(pose, weights);
    expect_near(weights[morph], 1.5, 0);

    expect_ok(sinew_pose_override_morph(pose, morph, -0.5f, &last_error));
    expect_ok(sinew_pose_sample(pose, clip_of(mesh, NULL, 0), 0, &last_error));
    sinew_pose_morph_weights(pose, weights);
    expect_near(weights[morph], -0.5, 0);

    sinew_pose_clear_morph_override(pose, morph);
    sinew_pose_morph_weights(pose, weights);
    expect_near(weights[morph], 0.1f, 0);
    assert_int_equal(sinew_mesh_find_morph(mesh, "glow"), SINEW_NONE);
}

static void a_pose_lives_in_the_callers_memory_at_any_alignment(void **state) {
    (void)state;
    const scene *s = scene_of(20);
    const sinew_mesh *mesh = s->meshes[MESH_PLAIN];
    const sinew_clip *clip = s->compressed[CLIP_WILD];
    size_t size = sinew_pose_bytes(mesh);
    sinew_vec3 want = position_of(pose_at(mesh, clip, 0.2), "bone36");
    for (size_t offset = 0; offset < 64; offset += 9) {
        char *memory = test_malloc(size + offset);
        assert_null(sinew_pose_init(mesh, memory + offset, size - 1));
        sinew_pose *pose = sinew_pose_init(mesh, memory + offset, size);
        expect_ok(sinew_pose_sample(pose, clip, 0.2, &last_error));
        expect_vec3(position_of(pose, "bone36"), want.x, want.y, want.z, 0);
        test_free(memory);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(model_space_is_relative_to_the_origin_not_the_root),
        RIG_TEST(uneven_and_negative_scale_shear_the_children),
        RIG_TEST(blends_cross_half_a_turn_the_short_way),
        RIG_TEST(blend_weights_are_clamped_and_normalised),
        RIG_TEST(a_layer_blends_by_its_weight_times_the_mask),
        RIG_TEST(a_difference_is_taken_in_the_bones_own_frame),
        RIG_TEST(a_base_of_no_scale_gives_no_difference_in_scale),
        RIG_TEST(full_and_additive_poses_do_not_mix),
        RIG_TEST(an_absent_curve_blends_as_zero),
        RIG_TEST(morphs_follow_override_then_curve_then_default),
        RIG_TEST(a_pose_lives_in_the_callers_memory_at_any_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
