/* The solvers as plain functions, on cases that can be worked out on paper. The puppet's left arm
 * runs along +X from (0.2, 1.45, 0), with bones of 0.3 and 0.25; its head is at (0, 1.6, 0). */
#include "studio.h"

static const sinew_vec3 ahead = {0, 0, 1}, up = {0, 1, 0}, shoulder = {0.2f, 1.45f, 0};

static sinew_pose *reached(sinew_two_bone_desc desc, float weight) {
    sinew_pose *pose = pose_of(studio_mesh());
    if (!desc.limb.end.index) desc.limb.end.index = P_LEFT_HAND;
    expect_ok(sinew_pose_two_bone_ik(pose, &desc, weight, &last_error));
    return pose;
}

static sinew_vec3 pointing(const sinew_pose *pose, int bone, sinew_vec3 direction) {
    return carried_by(studio_mesh(), bone, matrix_of(pose, bone), direction);
}

static void turn_bone(sinew_pose *pose, int bone, sinew_vec3 axis, double degrees) {
    sinew_transform local = sinew_pose_get_local(pose, MESH_BONE(bone));
    sinew_quat model = sinew_pose_get_model(pose, MESH_BONE(bone)).rotation;
    axis = sinew_quat_rotate(sinew_quat_conjugate(model), axis);
    local.rotation =
        sinew_quat_multiply(local.rotation, sinew_quat_from_axis_angle(axis, degrees * DEGREES));
    expect_ok(sinew_pose_set_local(pose, MESH_BONE(bone), local, &last_error));
}

/* The elbow of a triangle with sides 0.3, 0.25 and 0.25 is 0.18 along and 0.24 out. */
static void the_middle_joint_goes_towards_the_pole(void **state) {
    (void)state;
    sinew_two_bone_desc desc = {
        .target = {0.45f, 1.45f, 0}, .pole = {9, 1.45f, -1}, .has_pole = true};
    sinew_pose *pose = reached(desc, 1);
    expect_at(place_in(pose, P_LEFT_HAND), desc.target, 1e-5);
    expect_vec3(place_in(pose, P_LEFT_FOREARM), 0.38, 1.45, -0.24, 1e-5);
    expect_rotation(local_of(pose, "leftHand").rotation,
                    local_of(pose_of(studio_mesh()), "leftHand").rotation);
    desc.pole = (sinew_vec3){0, -5, 0};
    expect_vec3(place_in(reached(desc, 1), P_LEFT_FOREARM), 0.38, 1.21, 0, 1e-5);
}

static void with_no_use_for_the_pole_it_bends_as_the_input_does(void **state) {
    (void)state;
    for (int has_pole = 0; has_pole < 2; has_pole++) {
        sinew_pose *pose = pose_of(studio_mesh());
        turn_bone(pose, P_LEFT_FOREARM, ahead, 30);
        sinew_two_bone_desc desc = {
            {.end = {P_LEFT_HAND}}, {0.45f, 1.45f, 0}, {7, 1.45f, 0}, .has_pole = has_pole};
        desc.pole.y = place_in(pose, P_LEFT_ARM).y;
        expect_ok(sinew_pose_two_bone_ik(pose, &desc, 1, &last_error));
        expect_vec3(place_in(pose, P_LEFT_FOREARM), 0.38, 1.21, 0, 1e-4);
    }
}

static void a_hinge_rights_a_joint_that_is_bent_backwards(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(studio_mesh());
    turn_bone(pose, P_LEFT_SHIN, (sinew_vec3){1, 0, 0}, -4);
    sinew_two_bone_desc desc = {{.end = {P_LEFT_FOOT}, .hinge = {1, 0, 0}},
                                .target = {0.1f, 0.26f, 0}};
    expect_ok(sinew_pose_two_bone_ik(pose, &desc, 1, &last_error));
    expect_vec3(place_in(pose, P_LEFT_SHIN), 0.1, 0.58, 0.24, 1e-4);
    expect_vec3(pointing(pose, P_LEFT_THIGH, (sinew_vec3){1, 0, 0}), 1, 0, 0, 1e-4);
}

static void out_of_reach_it_points_softens_or_stretches(void **state) {
    (void)state;
    sinew_two_bone_desc desc = {.target = plus(shoulder, ahead, 0.66)};
    expect_vec3(place_in(reached(desc, 1), P_LEFT_HAND), 0.2, 1.45, 0.55, 1e-5);
    desc.stretch = 0.1f;
    expect_vec3(place_in(reached(desc, 1), P_LEFT_HAND), 0.2, 1.45, 0.605, 1e-5);
    desc.stretch = 0.5f;
    expect_vec3(place_in(reached(desc, 1), P_LEFT_FOREARM), 0.2, 1.45, 0.36, 1e-4);

    /* Softened, it follows up to 0.44, and then falls behind with no jump in its speed. */
    desc = (sinew_two_bone_desc){.soften = 0.2f};
    double reach = 0.40, speed = 1;
    for (int step = 41; step < 80; step++) {
        desc.target = plus(shoulder, ahead, step / 100.0);
        sinew_pose *pose = pose_of(studio_mesh());
        desc.limb.end.index = P_LEFT_HAND;
        expect_ok(sinew_pose_two_bone_ik(pose, &desc, 1, &last_error));
        double now = place_in(pose, P_LEFT_HAND).z, gain = (now - reach) * 100;
        if (step <= 44) expect_near(gain, 1, 1e-3);
        assert_true(now < 0.549 && gain > 0 && gain < speed + 1e-3 && gain > speed - 0.1);
        reach = now;
        speed = gain;
    }
}

static void the_end_takes_a_rotation_and_weight_blends_locally(void **state) {
    (void)state;
    sinew_two_bone_desc desc = {.target = {0.3f, 1.2f, 0.2f}, .rotation = {0, 2, 0, 2}};
    sinew_pose *whole = reached(desc, 1), *half = reached(desc, 0.5f), *none = reached(desc, 0);
    expect_rotation(sinew_pose_get_model(whole, MESH_BONE(P_LEFT_HAND)).rotation, yaw(90));
    expect_vec3(place_in(none, P_LEFT_HAND), 0.75, 1.45, 0, 1e-5);
    for (int bone = P_LEFT_ARM; bone <= P_LEFT_HAND; bone++)
        expect_rotation(sinew_pose_get_local(half, MESH_BONE(bone)).rotation,
                        sinew_quat_slerp(sinew_pose_get_local(none, MESH_BONE(bone)).rotation,
                                         sinew_pose_get_local(whole, MESH_BONE(bone)).rotation,
                                         0.5));
}

static void other_bones_may_lie_between_the_joints(void **state) {
    (void)state;
    sinew_two_bone_desc desc = {{{P_LEFT_HAND}, {P_LEFT_FOREARM}, {P_SPINE}, {0, 0, 0}},
                                .target = {0.1f, 1.2f, 0.6f}};
    sinew_pose *pose = reached(desc, 1);
    expect_at(place_in(pose, P_LEFT_HAND), desc.target, 1e-5);
    expect_rotation(local_of(pose, "leftUpperArm").rotation,
                    local_of(pose_of(studio_mesh()), "leftUpperArm").rotation);
}

static sinew_pose *looking(sinew_look_at_desc desc, float limit) {
    const sinew_look_joint joints[] = {
        {.bone = {P_CHEST}, .limit = limit}, {.bone = {P_NECK}}, {.bone = {P_HEAD}, .share = 2}};
    desc.joints = joints;
    desc.joint_count = COUNT(joints);
    sinew_pose *pose = pose_of(studio_mesh());
    expect_ok(sinew_pose_look_at(pose, &desc, 1, &last_error));
    return pose;
}

static sinew_vec3 towards(double degrees) {
    return (sinew_vec3){(float)(3 * sin(degrees * DEGREES)), 1.6f,
                        (float)(3 * cos(degrees * DEGREES))};
}

static double yaw_of(const sinew_pose *pose, int bone) {
    sinew_vec3 way = pointing(pose, bone, ahead);
    return atan2f(way.x, way.z) / DEGREES;
}

static void a_look_is_shared_along_the_chain(void **state) {
    (void)state;
    sinew_pose *pose = looking((sinew_look_at_desc){.target = towards(80)}, 0);
    expect_near(yaw_of(pose, P_CHEST), 20, 0.01);
    expect_near(yaw_of(pose, P_NECK), 40, 0.01);
    expect_near(yaw_of(pose, P_HEAD), 80, 0.01);
    pose = looking((sinew_look_at_desc){.target = towards(80)}, (float)(5 * DEGREES));
    expect_near(yaw_of(pose, P_CHEST), 5, 0.01);
    expect_near(yaw_of(pose, P_NECK), 30, 0.01);
    expect_near(yaw_of(pose, P_HEAD), 80, 0.01);
}

static void the_eye_sees_the_target_and_the_head_stays_level(void **state) {
    (void)state;
    sinew_look_at_desc desc = {.target = {-0.7f, 2.3f, 0.4f}, .offset = {0.03f, 0.06f, 0.08f}};
    sinew_pose *pose = looking(desc, 0);
    expect_near(degrees_between(pointing(pose, P_HEAD, ahead),
                                minus(desc.target, place_in(pose, P_LEFT_EYE))),
                0, 0.01);
    /* The shortest turn would roll it by 20 degrees. */
    expect_near(degrees_between(pointing(pose, P_HEAD, (sinew_vec3){1, 0, 0}), up), 90, 2);
}

static void a_look_keeps_its_limits_and_never_snaps_behind_the_back(void **state) {
    (void)state;
    sinew_look_at_desc desc = {.max_yaw = (float)(60 * DEGREES),
                               .max_pitch = (float)(10 * DEGREES)};
    double before = 0;
    for (int degrees = 10; degrees <= 360; degrees += 10) {
        desc.target = towards(degrees);
        double now = yaw_of(looking(desc, 0), P_HEAD);
        if (degrees <= 120) expect_near(now, degrees < 60 ? degrees : 60, 0.01);
        expect_near(now, before, 10.01);
        before = now;
    }
    desc.target = (sinew_vec3){0, 9, 1};
    expect_near(degrees_between(pointing(looking(desc, 0), P_HEAD, ahead), up), 80, 0.01);
}

static void the_limits_of_its_joints_are_enough_to_keep_a_look_from_snapping(void **state) {
    (void)state;
    const float limit = (float)(30 * DEGREES);
    const sinew_look_joint joints[] = {{{P_NECK}, .limit = limit}, {{P_HEAD}, .limit = limit}};
    double before = 0;
    for (int degrees = 10; degrees <= 360; degrees += 10) {
        sinew_pose *pose = pose_of(studio_mesh());
        sinew_look_at_desc desc = {joints, COUNT(joints), .target = towards(degrees)};
        expect_ok(sinew_pose_look_at(pose, &desc, 1, &last_error));
        if (degrees == 90) expect_near(yaw_of(pose, P_HEAD), 60, 0.01);
        expect_near(yaw_of(pose, P_HEAD), before, 10.01);
        before = yaw_of(pose, P_HEAD);
    }
}

static void a_straight_chain_shares_its_bend(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(studio_mesh());
    sinew_fabrik_desc desc = {{P_HIPS}, {P_HEAD}, {0, 1.5f, 0}, .rotation = yaw(30)};
    expect_ok(sinew_pose_fabrik(pose, &desc, 1, &last_error));
    expect_at(place_in(pose, P_HEAD), desc.target, 1e-5);
    expect_rotation(sinew_pose_get_model(pose, MESH_BONE(P_HEAD)).rotation, yaw(30));
    for (int bone = P_SPINE; bone < P_HEAD; bone++) {
        double bend = degrees_between(minus(place_in(pose, bone), place_in(pose, bone - 1)),
                                      minus(place_in(pose, bone + 1), place_in(pose, bone)));
        assert_true(bend > 10 && bend < 70);
    }
}

static void a_hinge_and_a_cone_stop_a_chain(void **state) {
    (void)state;
    const sinew_joint_limit limits[] = {
        {.bone = {P_LEFT_ARM}},
        {{P_LEFT_FOREARM}, .hinge = {0, 0, 2}, .max = (float)(30 * DEGREES)}};
    sinew_fabrik_desc desc = {
        {P_LEFT_ARM}, {P_LEFT_HAND}, {0.5f, 3, 1}, .limits = limits, .limit_count = COUNT(limits)};
    sinew_pose *pose = pose_of(studio_mesh());
    expect_ok(sinew_pose_fabrik(pose, &desc, 1, &last_error));
    expect_vec3(place_in(pose, P_LEFT_FOREARM), 0.5, 1.45, 0, 1e-5);
    expect_near(degrees_between(minus(place_in(pose, P_LEFT_HAND), place_in(pose, P_LEFT_FOREARM)),
                                (sinew_vec3){1, 0, 0}),
                30, 0.01);
}

static double roll_of(const sinew_pose *pose, int bone) {
    sinew_vec3 way = pointing(pose, bone, up);
    return atan2f(way.z, way.y) / DEGREES;
}

static void twist_is_shared_out_and_swing_is_not(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(studio_mesh());
    turn_bone(pose, P_LEFT_HAND, (sinew_vec3){1, 0, 0}, 120);
    turn_bone(pose, P_LEFT_HAND, ahead, 40);
    sinew_matrix hand = matrix_of(pose, P_LEFT_HAND);
    sinew_twist_bone bones[] = {{{P_TWIST}, .share = 0.5f}, {{P_LEFT_FOREARM}, .share = 0.25f}};
    sinew_twist_desc desc = {{P_LEFT_HAND}, bones, .bone_count = 1};
    for (int again = 0; again < 2; again++) {
        expect_ok(sinew_pose_spread_twist(pose, &desc, 1, &last_error));
        expect_near(roll_of(pose, P_TWIST), 60, 0.01);
        expect_vec3(pointing(pose, P_TWIST, (sinew_vec3){1, 0, 0}), 1, 0, 0, 1e-5);
    }
    desc.bones = bones + 1;
    expect_ok(sinew_pose_spread_twist(pose, &desc, 1, &last_error));
    expect_near(roll_of(pose, P_LEFT_FOREARM), 30, 0.01);
    sinew_matrix after = matrix_of(pose, P_LEFT_HAND);
    for (int i = 0; i < 12; i++)
        expect_near(after.rows[i / 4][i % 4], hand.rows[i / 4][i % 4], 1e-5);

    pose = pose_of(studio_mesh());
    turn_bone(pose, P_LEFT_FOREARM, (sinew_vec3){1, 0, 0}, 80);
    bones[0].share = -0.75f;
    expect_ok(sinew_pose_spread_twist(
        pose, &(sinew_twist_desc){{P_LEFT_FOREARM}, bones, .bone_count = 1}, 1, &last_error));
    expect_near(roll_of(pose, P_TWIST), 20, 0.01);
}

static void warping_moves_the_feet_and_spares_the_upper_body(void **state) {
    (void)state;
    sinew_legs *legs;
    expect_ok(sinew_legs_create(&(sinew_legs_desc){.mesh = studio_mesh()}, &legs, &last_error));
    sinew_pose *pose = pose_of(studio_mesh());
    turn_bone(pose, P_LEFT_THIGH, (sinew_vec3){1, 0, 0}, -30);
    sinew_quat foot = sinew_pose_get_model(pose, MESH_BONE(P_LEFT_FOOT)).rotation;
    double height = 0.9 - 0.8 * cos(30 * DEGREES);
    expect_ok(sinew_pose_warp_stride(pose, legs, (sinew_vec3){0, 0, 0}, 1.2f, 1, &last_error));
    expect_vec3(place_in(pose, P_LEFT_FOOT), 0.1, height, 0.48, 1e-4);
    expect_vec3(place_in(pose, P_RIGHT_FOOT), -0.1, 0.1, 0, 1e-4);
    expect_vec3(place_in(pose, P_LEFT_THIGH), 0.1, height + 0.64, 0, 1e-4);
    expect_rotation(sinew_pose_get_model(pose, MESH_BONE(P_LEFT_FOOT)).rotation, foot);
    assert_true(place_in(pose, P_RIGHT_SHIN).z > 0.1);

    expect_ok(sinew_pose_warp_orientation(pose, legs, (float)(90 * DEGREES), 1, &last_error));
    expect_vec3(place_in(pose, P_LEFT_FOOT), 0.48, height, -0.1, 1e-4);
    expect_near(yaw_of(pose, P_SPINE), 45, 0.01);
    expect_near(yaw_of(pose, P_HEAD), 0, 0.01);
    sinew_legs_destroy(legs);
}

static void what_cannot_be_solved_is_refused_by_name(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(studio_mesh());
#define REACH(...) sinew_pose_two_bone_ik(pose, &(sinew_two_bone_desc){__VA_ARGS__}, 1, &last_error)
    expect_error(REACH(.limb.end = {P_HIPS}), SINEW_ERROR_MISMATCH, "\"hips\" has 1");
    expect_error(REACH(.limb.end = {99}), SINEW_ERROR_NOT_FOUND, "no bone 99");
    expect_error(REACH(.limb = {{P_LEFT_HAND}, {P_LEFT_SHIN}, {P_HIPS}, {0, 0, 0}}),
                 SINEW_ERROR_MISMATCH, "\"leftHand\" does not hang below \"leftLowerLeg\"");
    expect_error(REACH(.limb.end = {P_LEFT_HAND}, .target.y = NAN), SINEW_ERROR_INVALID_ARGUMENT,
                 "not finite");
    expect_error(REACH(.limb.end = {P_LEFT_HAND}, .soften = 2), SINEW_ERROR_INVALID_ARGUMENT,
                 "soften is 2");
    expect_error(sinew_pose_look_at(pose, &(sinew_look_at_desc){0}, 1, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "no joints");
    sinew_fabrik_desc chain = {
        {P_SPINE}, {P_HEAD}, .limits = &(sinew_joint_limit){.bone = {P_HIPS}}, .limit_count = 1};
    expect_error(sinew_pose_fabrik(pose, &chain, 1, &last_error), SINEW_ERROR_MISMATCH,
                 "\"hips\" has a limit");
    sinew_legs *legs;
    expect_error(sinew_legs_create(&(sinew_legs_desc){.mesh = stage.mesh}, &legs, &last_error),
                 SINEW_ERROR_NOT_FOUND, "list the legs");
    expect_vec3(place_in(pose, P_LEFT_HAND), 0.75, 1.45, 0, 1e-5);
    expect_ok(sinew_pose_subtract(pose, pose_of(studio_mesh()), &last_error));
    expect_error(REACH(.limb.end = {P_LEFT_HAND}), SINEW_ERROR_MISMATCH, "additive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(the_middle_joint_goes_towards_the_pole),
        STUDIO_TEST(with_no_use_for_the_pole_it_bends_as_the_input_does),
        STUDIO_TEST(a_hinge_rights_a_joint_that_is_bent_backwards),
        STUDIO_TEST(out_of_reach_it_points_softens_or_stretches),
        STUDIO_TEST(the_end_takes_a_rotation_and_weight_blends_locally),
        STUDIO_TEST(other_bones_may_lie_between_the_joints),
        STUDIO_TEST(a_look_is_shared_along_the_chain),
        STUDIO_TEST(the_eye_sees_the_target_and_the_head_stays_level),
        STUDIO_TEST(a_look_keeps_its_limits_and_never_snaps_behind_the_back),
        STUDIO_TEST(the_limits_of_its_joints_are_enough_to_keep_a_look_from_snapping),
        STUDIO_TEST(a_straight_chain_shares_its_bend),
        STUDIO_TEST(a_hinge_and_a_cone_stop_a_chain),
        STUDIO_TEST(twist_is_shared_out_and_swing_is_not),
        STUDIO_TEST(warping_moves_the_feet_and_spares_the_upper_body),
        STUDIO_TEST(what_cannot_be_solved_is_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
