/* Spring bones in a character: the avatar node. */
#include "studio.h"

#define SWINGING "root: {type: avatar, wind: spot, input: " DANCE "}"

static place running(int frame) {
    return (place){{0.2 * sin(frame * 0.15), 0, frame * 0.02}, about((vec){0, 1, 0}, frame * 2)};
}

static plain_pose posed(int frame, place where) {
    plain_pose pose = plain_of(dancing(frame * TICK));
    for (int i = 0; i < 3; i++) plain_constrain(&doll, &pose, &doll.constraints[i]);
    pose.above = where;
    return pose;
}

static plain_springs at_rest(int frame, place where) {
    plain_pose pose = posed(frame, where);
    return plain_springs_at(&doll, &pose);
}

/* Runs the frames after `from`, up to `to`, on the hero and on `plain`. */
static void run_both(plain_springs *plain, int from, int to) {
    for (int frame = from + 1; frame <= to; frame++) {
        plain_pose want = posed(frame, running(frame));
        plain_swing(&doll, plain, &want);
        want.above = ORIGIN;
        stand(running(frame), false);
        step(TICK);
        expect_hero(&want, 3e-4);
    }
}

/* The hero's first update starts its springs. */
static plain_springs begin(void) {
    step(0);
    return at_rest(0, ORIGIN);
}

static void the_node_follows_the_specification_in_the_wind(void **state) {
    (void)state;
    start_doll(SWINGING);
    plain_springs plain = begin();
    run_both(&plain, 0, 40);
    set_spot(plain.wind = (vec){0.5, 0.1, -0.3});
    run_both(&plain, 40, 100);
}

static void a_character_with_no_graph_has_constraints_and_springs(void **state) {
    (void)state;
    hero = character_in(stage.world, (sinew_character_desc){.model = doll_model()});
    play("dance", 0);
    expect_ok(sinew_character_place(hero, sinew_transform_identity(), true, &last_error));
    plain_springs plain = begin();
    run_both(&plain, 0, 60);
}

static void a_teleport_or_a_reset_starts_them_at_rest(void **state) {
    (void)state;
    start_doll(SWINGING);
    stand((place){{-40, 0, 7}, NO_TURN}, true);
    steps(30, TICK);
    stand(running(31), true);
    step(TICK);
    plain_pose want = posed(31, ORIGIN);
    expect_hero(&want, 1e-4);
    plain_springs plain = at_rest(31, running(31));
    run_both(&plain, 31, 60);

    stand(ORIGIN, false);
    expect_ok(sinew_character_reset(hero, &last_error));
    want = posed(0, ORIGIN);
    expect_hero(&want, 1e-4);
    plain = begin();
    run_both(&plain, 0, 20);
}

static void evaluating_again_or_peeking_moves_nothing(void **state) {
    (void)state;
    const sinew_graph *graph = doll_graph(SWINGING);
    sinew_character calm = character_of(graph);
    sinew_pose *pose = pose_of(doll_mesh());
    hero = character_of(graph);
    for (int frame = 0; frame < 60; frame++) {
        double dt = frame < 30 ? TICK : 0.011;
        expect_ok(sinew_character_step(calm, dt, &last_error));
        expect_ok(sinew_character_step(hero, dt, &last_error));
        expect_ok(sinew_character_evaluate(hero, &last_error));
        expect_ok(sinew_character_get_pose(hero, pose, &last_error));
        expect_same_bones(hero, calm);
        plain_pose got = plain_of(pose);
        expect_hero(&got, 1e-5);
    }
}

static void a_pose_that_two_nodes_read_swings_once(void **state) {
    (void)state;
    start_doll("poses: {own: {type: avatar, input: " DANCE "}}, root: {type: blend, alpha: 0.5, "
               "inputs: [{type: cached, pose: own}, {type: cached, pose: own}]}");
    plain_springs plain = begin();
    run_both(&plain, 0, 40);
}

static void a_dropped_joint_rests_and_the_others_do_not_change(void **state) {
    (void)state;
    const sinew_graph *graph =
        doll_graph("lods: [{}, {without: [hair3, skirt, twist]}], " SWINGING);
    sinew_character fine = character_of(graph);
    hero = character_of(graph);
    expect_ok(sinew_character_set_lod(hero, 1, &last_error));
    steps(40, TICK);
    assert_memory_equal(&sinew_character_matrices(hero)[P_HAIR],
                        &sinew_character_matrices(fine)[P_HAIR], sizeof(sinew_matrix[2]));
    static const int dropped[] = {P_HAIR_3, P_SKIRT, P_TWIST};
    for (uint32_t i = 0; i < COUNT(dropped); i++) {
        const sinew_bone *bone = &doll.bones[dropped[i]];
        expect_rotation(
            model_rotation(dropped[i]),
            sinew_quat_multiply(model_rotation(bone->parent), bone->reference.rotation));
    }
    expect_ok(sinew_character_set_lod(hero, 0, &last_error));
    step(TICK);
    expect_same_bones(hero, fine);
}

static void they_start_at_rest_after_being_switched_off(void **state) {
    (void)state;
    static const char *const switches[] = {"max_lod: 0", "alpha: '1 - v'"};
    for (uint32_t i = 0; i < COUNT(switches); i++) {
        start_doll("lods: [{}, {}], root: {type: avatar, %s, input: " DANCE "}", switches[i]);
        for (uint32_t phase = 0; phase < 3; phase++) {
            expect_ok(sinew_character_set_lod(hero, phase == 1, &last_error));
            set("v", (float)(phase == 1));
            steps(phase < 2 ? 15 : 1, TICK);
            plain_pose off = plain_of(dancing(0.5));
            if (phase == 1) expect_hero(&off, 1e-4);
        }
        plain_pose want = posed(31, ORIGIN);
        expect_hero(&want, 1e-4);
    }
}

static void a_slower_rate_takes_the_steps_of_the_frames_that_it_skips(void **state) {
    (void)state;
    const sinew_graph *graph = doll_graph("root: {type: avatar, wind: [0.5, 0, 0]}");
    for (int evaluation_only = 0; evaluation_only < 2; evaluation_only++) {
        sinew_character quick = character_of(graph);
        hero = character_of(graph);
        step(0);
        sinew_pacing pacing = {.rate = 3, .evaluation_only = evaluation_only};
        expect_ok(sinew_character_set_pacing(hero, &pacing, &last_error));
        int runs = 0;
        for (int frame = 0; frame < 30; frame++) {
            step(TICK);
            if (!sinew_character_get_activity(hero).evaluated) continue;
            sinew_vec3 want =
                sinew_matrix_translation(&sinew_character_matrices(quick)[P_HAIR_END]);
            expect_vec3(model_position(P_HAIR_END), want.x, want.y, want.z, 1e-5);
            runs++;
        }
        assert_int_equal(runs, 10);
        assert_true(model_position(P_HAIR_END).x > 0.05);
    }
}

static void they_carry_on_through_a_reload(void **state) {
    (void)state;
    start_doll(SWINGING);
    plain_springs plain = begin();
    run_both(&plain, 0, 30);
    expect_ok(
        sinew_character_set_graph(hero, doll_graph("max_windows: 3, " SWINGING), &last_error));
    run_both(&plain, 30, 60);
}

static void a_restored_character_swings_to_the_same_bits(void **state) {
    (void)state;
    start_doll(SWINGING);
    sinew_character first = hero, second = character_of(sinew_character_graph(hero));
    for (int frame = 0; frame < 23; frame++) {
        stand(running(frame), false);
        step(0.013);
    }
    static saved_bytes bytes;
    sinew_save *save = new_save();
    write_bytes(save_hero(0), &bytes);
    expect_ok(sinew_save_read(save, stage.world, bytes.bytes, bytes.size, &last_error));
    expect_ok(sinew_character_restore(second, save, 0, &last_error));
    for (int frame = 23; frame < 60; frame++) {
        expect_same_bones(first, second);
        for (int i = 0; i < 2; i++) {
            hero = i ? second : first;
            stand(running(frame), false);
        }
        step(0.013);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(the_node_follows_the_specification_in_the_wind),
        AVATAR_TEST(a_character_with_no_graph_has_constraints_and_springs),
        AVATAR_TEST(a_teleport_or_a_reset_starts_them_at_rest),
        AVATAR_TEST(evaluating_again_or_peeking_moves_nothing),
        AVATAR_TEST(a_pose_that_two_nodes_read_swings_once),
        AVATAR_TEST(a_dropped_joint_rests_and_the_others_do_not_change),
        AVATAR_TEST(they_start_at_rest_after_being_switched_off),
        AVATAR_TEST(a_slower_rate_takes_the_steps_of_the_frames_that_it_skips),
        AVATAR_TEST(they_carry_on_through_a_reload),
        AVATAR_TEST(a_restored_character_swings_to_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
