/* Gaze by bones and by expressions, as functions and as a node. */
#include "studio.h"

/* Both kinds, facing both ways. */
enum { VARIANTS = 4 };

static void choose(int variant) {
    new_doll(variant & 1);
    if (!(variant & 2)) return;
    sinew_gaze *gaze = &doll.avatar.gaze;
    *gaze = (sinew_gaze){SINEW_GAZE_EXPRESSIONS, gaze->offset, {10, 0.1f}, {70, 1.5f}, {40, 0.9f},
                         .up = {50, 0.6f}};
}

static void expect_weights(const float *morphs, const double weights[4]) {
    for (int i = 0; i < 4; i++) expect_near(morphs[P_LOOK_UP + i], fmin(weights[i], 1), 2e-5);
}

static void a_look_to_the_left_turns_the_left_eye_further(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(doll_mesh());
    expect_ok(sinew_humanoid_look(doll_humanoid(), pose, (sinew_vec3){1, 0, 1}, &last_error));
    plain_pose rest = plain_rest(&doll);
    static const struct {
        int32_t bone;
        double degrees;
    } eyes[] = {{P_LEFT_EYE, 45.0 / 80 * 16}, {P_RIGHT_EYE, 45.0 / 60 * 8}};
    for (uint32_t i = 0; i < COUNT(eyes); i++) {
        quat now = quat_of(sinew_pose_get_model(pose, MESH_BONE(eyes[i].bone)).rotation);
        expect_rotation(
            to_quat(product(now, inverse(plain_place(&doll, &rest, eyes[i].bone).turn))),
            yaw(eyes[i].degrees));
    }
}

static void the_functions_follow_the_specification(void **state) {
    (void)state;
    rng r = {1};
    for (int round = 0; round < 100 * VARIANTS; round++) {
        if (round % 100 == 0) choose(round / 100);
        sinew_pose *pose = dancing(rng_between(&r, 0, 2));
        plain_pose want = plain_of(pose);
        sinew_vec3 target = rng_vec3(&r, 3);
        double weights[4] = {0};
        float morphs[PUPPET_EXPRESSIONS];
        expect_ok((round % 2 ? sinew_humanoid_look_at : sinew_humanoid_look)(doll_humanoid(), pose,
                                                                             target, &last_error));
        plain_look(&doll, &want,
                   round % 2 ? plain_direction(&doll, &want, vec_of(target)) : vec_of(target),
                   weights);
        expect_near(pose_error(pose, &want), 0, 1e-5);
        sinew_pose_morph_weights(pose, morphs);
        expect_weights(morphs, weights);
    }
}

static void the_node_does_the_same_in_every_space(void **state) {
    (void)state;
    static const char *const spaces[] = {"world", "model", "head"};
    rng r = {2};
    for (int round = 0; round < 3 * VARIANTS; round++) {
        choose(round / 3);
        start_doll("root: {type: gaze, target: spot, space: %s, input: @dance}", spaces[round % 3]);
        for (int frame = 1; frame < 20; frame++) {
            place where = {vec_of(rng_vec3(&r, 2)), NO_TURN};
            where.turn = quat_of(rng_turn(&r, 3));
            vec target = vec_of(rng_vec3(&r, 3));
            stand(where, false);
            set_spot(round % 3 == 0 ? point_in(where, target) : target);
            step(0.1);
            plain_pose want = plain_of(dancing(frame * 0.1));
            double weights[4] = {0};
            plain_look(&doll, &want,
                       round % 3 == 2 ? target : plain_direction(&doll, &want, target), weights);
            expect_hero(&want, 1e-3);
            expect_weights(sinew_character_morph_weights(hero), weights);
        }
    }
}

static void alpha_goes_part_of_the_way_from_the_input(void **state) {
    (void)state;
    static const char graph[] =
        "root: {type: gaze, target: [1, 0, 1], space: head, alpha: 0.5, input: "
        "{type: set_curve, curves: {'expression.lookRight': 0.4}}}";
    start_doll("%s", graph);
    plain_pose want = plain_rest(&doll);
    plain_turn(&doll, &want, P_LEFT_EYE, about((vec){0, 1, 0}, 4.5));
    plain_turn(&doll, &want, P_RIGHT_EYE, about((vec){0, 1, 0}, 3));
    expect_hero(&want, 1e-5);
    expect_near(morph(P_LOOK_RIGHT), 0.4, 1e-6);
    choose(2);
    start_doll("%s", graph);
    expect_near(morph(P_LOOK_LEFT), 45.0 / 70 * 1.5 / 2, 1e-5);
    expect_near(morph(P_LOOK_RIGHT), 0.2, 1e-6);
}

static void with_no_settings_the_eyes_follow_up_to_30_degrees(void **state) {
    (void)state;
    doll.avatar.gaze = (sinew_gaze){0};
    start_doll("root: {type: gaze, target: spot, space: head}");
    static const double degrees[][2] = {{20, 20}, {-80, -30}, {0, 0}};
    for (uint32_t i = 0; i < COUNT(degrees); i++) {
        set_spot(turned(about((vec){1, 0, 0}, degrees[i][0]), (vec){0, 0, degrees[i][0] != 0}));
        step(0);
        plain_pose want = plain_rest(&doll);
        plain_turn(&doll, &want, P_LEFT_EYE, about((vec){1, 0, 0}, degrees[i][1]));
        plain_turn(&doll, &want, P_RIGHT_EYE, about((vec){1, 0, 0}, degrees[i][1]));
        expect_hero(&want, 1e-5);
    }
}

static void a_body_with_no_eyes_is_left_as_it_is(void **state) {
    (void)state;
    doll.human_bones[SINEW_HUMAN_EYE].index =
        doll.human_bones[SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT].index = SINEW_NONE;
    start_doll("root: {type: gaze, target: [1, 2, 3]}");
    plain_pose want = plain_rest(&doll);
    expect_hero(&want, 1e-5);
    sinew_pose *pose = pose_of(doll_mesh());
    expect_ok(sinew_humanoid_look_at(doll_humanoid(), pose, (sinew_vec3){1, 2, 3}, &last_error));
    expect_near(pose_error(pose, &want), 0, 1e-5);
}

static void a_bad_target_pose_or_rig_is_refused(void **state) {
    (void)state;
    expect_error(
        sinew_humanoid_look(doll_humanoid(), dancing(0), (sinew_vec3){NAN, 0, 1}, &last_error),
        SINEW_ERROR_INVALID_ARGUMENT, "not finite");
    expect_error(sinew_humanoid_look_at(doll_humanoid(), pose_of(stage.mesh), (sinew_vec3){0, 0, 1},
                                        &last_error),
                 SINEW_ERROR_MISMATCH, "mesh");
    sinew_graph *graph;
    assert_int_not_equal(try_graph("root: {type: gaze, target: [0, 0, 1]}", &graph), SINEW_OK);
    expect_text(last_error.message, "leftUpperLeg");
    assert_int_not_equal(try_doll_graph("root: {type: gaze}", &graph), SINEW_OK);
    expect_text(last_error.message, "target");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(a_look_to_the_left_turns_the_left_eye_further),
        AVATAR_TEST(the_functions_follow_the_specification),
        AVATAR_TEST(the_node_does_the_same_in_every_space),
        AVATAR_TEST(alpha_goes_part_of_the_way_from_the_input),
        AVATAR_TEST(with_no_settings_the_eyes_follow_up_to_30_degrees),
        AVATAR_TEST(a_body_with_no_eyes_is_left_as_it_is),
        AVATAR_TEST(a_bad_target_pose_or_rig_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
