/* Bones that follow others: by rotation, by roll and by aim. */
#include "studio.h"

static sinew_pose *constrained(sinew_pose *pose) {
    sinew_pose_apply_constraints(pose);
    return pose;
}

static void turn_bone(sinew_pose *pose, plain_pose *plain, int32_t bone, quat normalised) {
    plain_turn(&doll, plain, bone, normalised);
    sinew_transform local = doll.bones[bone].reference;
    local.rotation = to_quat(plain->locals[bone].turn);
    expect_ok(sinew_pose_set_local(pose, MESH_BONE(bone), local, &last_error));
}

static void a_twist_bone_takes_half_of_the_hands_roll_and_none_of_its_bend(void **state) {
    (void)state;
    doll.avatar.constraint_count = 1;
    sinew_pose *pose = pose_of(doll_mesh());
    plain_pose want = plain_rest(&doll);
    turn_bone(pose, &want, P_LEFT_HAND,
              product(about((vec){0, 1, 1}, 50), about((vec){1, 0, 0}, 80)));
    plain_turn(&doll, &want, P_TWIST, about((vec){1, 0, 0}, 40));
    expect_near(pose_error(constrained(pose), &want), 0, 1e-5);
}

static void a_sleeve_points_at_the_elbow(void **state) {
    (void)state;
    sinew_pose *pose = constrained(dancing(0.7));
    plain_pose got = plain_of(pose);
    vec sleeve = plain_place(&doll, &got, P_SLEEVE).at,
        elbow = plain_place(&doll, &got, P_LEFT_FOREARM).at;
    expect_near(gap(plain_place(&doll, &got, P_CUFF).at, elbow), gap(sleeve, elbow) - 0.1, 1e-6);
}

static void every_kind_follows_the_specification_at_any_weight(void **state) {
    (void)state;
    rng r = {1};
    for (int round = 0; round < 60; round++) {
        new_doll(round & 1);
        for (int i = 0; i < 3; i++) {
            doll.constraints[i].weight = round < 2 ? (float)round : rng_between(&r, 0, 1);
            doll.constraints[i].source.index = (int32_t)rng_below(&r, P_TWIST);
            doll.constraints[i].axis = rng_vec3(&r, 2);
        }
        sinew_pose *pose = pose_of(doll_mesh());
        plain_pose want = plain_rest(&doll);
        for (int32_t i = 0; i < PUPPET_BONES; i++)
            turn_bone(pose, &want, i, quat_of(rng_turn(&r, 2.5f)));
        for (int i = 0; i < 3; i++) plain_constrain(&doll, &want, &doll.constraints[i]);
        expect_near(pose_error(constrained(pose), &want), 0, 2e-5);
    }
}

/* The cuff aims at the end of the hair, so it waits for the sleeve above it and the hair. That
 * waits for the sleeve, which waits for the twist. */
static void sources_and_ancestors_come_first_in_any_order(void **state) {
    (void)state;
    const sinew_constraint ordered[] = {
        doll.constraints[0],
        {SINEW_CONSTRAINT_ROTATION, {P_SLEEVE}, {P_TWIST}, .weight = 1},
        {SINEW_CONSTRAINT_ROTATION, {P_HAIR}, {P_SLEEVE}, .weight = 1},
        {SINEW_CONSTRAINT_AIM, {P_CUFF}, {P_HAIR_END}, {0, 1, 0}, .weight = 1}};
    sinew_constraint listed[COUNT(ordered)];
    for (uint32_t round = 0; round < 8; round++) {
        for (uint32_t i = 0; i < 4; i++)
            listed[i] = ordered[(round < 4 ? round + i : round - i) % 4];
        doll_changed();
        doll.avatar.constraints = listed;
        doll.avatar.constraint_count = COUNT(listed);
        sinew_pose *pose = dancing(0.5);
        plain_pose want = plain_of(pose);
        for (uint32_t i = 0; i < COUNT(ordered); i++) plain_constrain(&doll, &want, &ordered[i]);
        expect_near(pose_error(constrained(pose), &want), 0, 1e-5);
    }
}

static void cycles_are_refused(void **state) {
    (void)state;
    static const struct {
        sinew_constraint_kind kind;
        int32_t twist_source, sleeve_source;
    } cycles[] = {{SINEW_CONSTRAINT_ROLL, P_TWIST, P_HEAD},
                  {SINEW_CONSTRAINT_ROTATION, P_SLEEVE, P_TWIST},
                  {SINEW_CONSTRAINT_AIM, P_CUFF, P_TWIST},
                  {SINEW_CONSTRAINT_AIM, P_HEAD, P_CUFF}};
    for (uint32_t i = 0; i < COUNT(cycles); i++) {
        sinew_model *model;
        doll.constraints[0].kind = doll.constraints[1].kind = cycles[i].kind;
        doll.constraints[0].source.index = cycles[i].twist_source;
        doll.constraints[1].source.index = cycles[i].sleeve_source;
        expect_error(puppet_model(&doll, &stage.allocator, &model, &last_error),
                     SINEW_ERROR_BAD_DATA, "cycle");
    }
}

static void the_node_runs_them_unless_it_is_told_not_to(void **state) {
    (void)state;
    plain_pose free = plain_of(dancing(0.5)), want = free, half = free;
    for (int i = 0; i < 3; i++) plain_constrain(&doll, &want, &doll.constraints[i]);
    for (int i = P_TWIST; i <= P_CUFF; i++)
        half.locals[i].turn = slerp(free.locals[i].turn, want.locals[i].turn, 0.5);
    const char *const keys[] = {"constraints: false", "constraints: true", "alpha: 0.5"};
    const plain_pose *const wants[] = {&free, &want, &half};
    for (uint32_t i = 0; i < COUNT(keys); i++) {
        start_doll("root: {type: avatar, springs: false, %s, input: @dance}", keys[i]);
        step(0.5);
        expect_hero(wants[i], 1e-5);
    }
}

static void a_mesh_with_no_avatar_is_left_as_it_is(void **state) {
    (void)state;
    start("root: {type: avatar, input: @ramp}");
    expect_xs(0.25, 0.25, 0.5);
    expect_vec3(position_of(constrained(pose_of(stage.mesh)), "hand"), 100, 4, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(a_twist_bone_takes_half_of_the_hands_roll_and_none_of_its_bend),
        AVATAR_TEST(a_sleeve_points_at_the_elbow),
        AVATAR_TEST(every_kind_follows_the_specification_at_any_weight),
        AVATAR_TEST(sources_and_ancestors_come_first_in_any_order),
        AVATAR_TEST(cycles_are_refused),
        AVATAR_TEST(the_node_runs_them_unless_it_is_told_not_to),
        AVATAR_TEST(a_mesh_with_no_avatar_is_left_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
