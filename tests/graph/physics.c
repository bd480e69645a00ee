/* Poses that are made after the frame: with ragdolls, between ticks, and for hit boxes. */
#include "figure.h"

#define BODY(index, x, y, z, turn, share) \
    { .bone = {index}, .position = {x, y, z}, .rotation = (turn), .weight = (share) }
#define blend_with(...) \
    expect_ok(sinew_character_blend_physics(hero, LIST_OF(sinew_body, __VA_ARGS__), &last_error))

static void a_body_pulls_its_bone_by_its_weight_and_the_rest_follow(void **state) {
    (void)state;
    start("root: {type: modify_bone, bone: root, translation: [0, 1, 0], input: @x0}");
    step(0.1);
    blend_with(BODY(ROOT, 0, 0, 0, yaw(0), 0.25f));
    expect_vec3(model_position(ROOT), 0, 0.75, 0, 1e-6);
    expect_vec3(model_position(HAND), 0, 4.75, 0, 1e-6);
    expect_vec3(local(ROOT).translation, 0, 0.75, 0, 1e-6);
    blend_with(BODY(ROOT, 0, 0, 0, yaw(0), 0.5f));
    expect_vec3(model_position(ROOT), 0, 0.5, 0, 1e-6);
    step(0.1);
    expect_vec3(model_position(ROOT), 0, 1, 0, 1e-6);
}

static void bodies_are_in_world_space_in_any_order(void **state) {
    (void)state;
    start("root: @x0");
    expect_ok(sinew_character_place(hero, (sinew_transform){{10, 0, 0}, yaw(90), {2, 2, 2}}, false,
                                    &last_error));
    step(0.1);
    blend_with(BODY(HEAD, 10, 8, -6, pitch(90), 1), BODY(HIP, 12, 2, 0, yaw(90), 1));
    expect_vec3(model_position(HIP), 0, 1, 1, 1e-5);
    expect_vec3(model_position(SPINE), 0, 2, 1, 1e-5);
    sinew_matrix hand;
    expect_ok(sinew_character_locate(hero, "hand", &hand, &last_error));
    expect_vec3(sinew_matrix_translation(&hand), 10, 8, -4, 1e-4);
}

static void the_blend_is_in_local_space_against_the_whole_ragdoll(void **state) {
    (void)state;
    start("root: @x0");
    blend_with(BODY(HIP, 0, 1, 0, pitch(90), 0.5f), BODY(SPINE, 0, 1, 1, pitch(90), 1));
    expect_vec3(model_position(SPINE), 0, 1 + HALF_ROOT_2, HALF_ROOT_2, 1e-5);
    expect_rotation(model_rotation(SPINE), pitch(45));
}

static void weight_0_leaves_the_animated_pose_exactly(void **state) {
    (void)state;
    add_turn("turned", "spine", pitch(33));
    start("root: {type: blend, alpha: 0.3, inputs: [@arc, @turned]}");
    step(0.37);
    sinew_matrix before[BONE_COUNT];
    memcpy(before, sinew_character_matrices(hero), sizeof before);
    blend_with(BODY(SPINE, 5, 5, 5, yaw(70), 0));
    assert_memory_equal(sinew_character_matrices(hero), before, sizeof before);
    expect_ok(sinew_character_blend_physics(hero, NULL, 0, &last_error));
    assert_memory_equal(sinew_character_matrices(hero), before, sizeof before);
}

static void weight_0_leaves_a_held_pose_too(void **state) {
    (void)state;
    start("root: @fast");
    pace(hero, .rate = 4, .evaluation_only = true);
    expect_xs(0.1, 1, 1);
    blend_with(BODY(SPINE, 5, 5, 5, yaw(70), 0));
    expect_x(1);
}

static void followers_buffers_and_packets_see_the_ragdoll(void **state) {
    (void)state;
    start("root: @x1");
    sinew_character follower = coat_for(hero);
    sinew_matrix skin[JOINT_COUNT];
    expect_ok(sinew_character_set_skin_buffer(hero, skin, &last_error));
    expect_ok(sinew_character_override_morph(hero, "smile", 2, &last_error));
    pace(hero, .rate = 4);
    step(0.1);
    blend_with(BODY(HIP, 7, 1, 0, yaw(0), 1));
    expect_bone_x(follower, COAT_TAIL, 8);
    expect_near(matrix_x(skin[HIP_JOINT]), -93, 1e-4);
    expect_near(packet_of(hero)->bounds.min.x, 7, 1e-2);
    expect_morph(hero, SMILE, 2);
    step(0.1);
    expect_bone_x(follower, COAT_TAIL, 2);
    expect_near(matrix_x(skin[HIP_JOINT]), -99, 1e-4);
}

static void a_ragdoll_reaches_the_graph_only_through_a_snapshot(void **state) {
    (void)state;
    start(PARAMS "root: {type: inertial, input: {type: select, index: v, inertial: true, "
                 "duration: 0.2, inputs: [@x1, @x0, {type: snapshot, pose: fallen}]}}");
    for (int i = 0; i < 2; i++) {
        step(0.05);
        blend_with(BODY(HIP, 30, 1, 0, yaw(0), 1));
    }
    expect_ok(sinew_character_snapshot(hero, "fallen", NULL, &last_error));
    set("v", 1);
    expect_xs(0.05, 0.8965, 0.5);
    set("v", 2);
    expect_xs(1, 30);
}

static void bad_bodies_are_refused(void **state) {
    (void)state;
    start("root: @x1");
    const sinew_body bad[] = {
        BODY(BONE_COUNT, 0, 0, 0, yaw(0), 1), BODY(-1, 0, 0, 0, yaw(0), 1),
        BODY(HIP, NAN, 0, 0, yaw(0), 1),      BODY(HIP, 0, 0, 0, yaw(0), 1.5f),
        BODY(HIP, 0, 0, 0, yaw(0), NAN),      BODY(HIP, 0, 0, 0, yaw(NAN), 1)};
    for (uint32_t i = 0; i < COUNT(bad); i++) {
        sinew_body bodies[] = {BODY(HIP, 9, 0, 0, yaw(0), 1), bad[i]};
        assert_true(sinew_character_blend_physics(hero, bodies, 2, &last_error));
        expect_text(last_error.message, "bodies[1]");
    }
    assert_true(sinew_character_blend_physics(hero, NULL, 1, NULL));
    expect_error(sinew_character_blend_physics(coat_for(hero), NULL, 0, &last_error),
                 SINEW_ERROR_MISMATCH, "follower");
    expect_x(1);
}

static void start_ticking(const char *graph) {
    hero = character_from(
        (sinew_character_desc){.graph = graph_of("%s", graph), .between_ticks = true});
}

static void draw(float alpha) {
    expect_ok(sinew_world_interpolate(stage.world, alpha, &last_error));
}

static void a_drawn_pose_lies_between_the_last_two_ticks(void **state) {
    (void)state;
    sinew_character plain = character_of(graph_of(RISING));
    start_ticking(RISING);
    sinew_character follower = coat_for(hero);
    sinew_matrix skin[JOINT_COUNT];
    expect_ok(sinew_character_set_skin_buffer(hero, skin, &last_error));
    expect_ok(sinew_character_override_morph(hero, "frown", 7, &last_error));
    draw(0.5f);
    expect_x(0);
    step(0.1);
    for (int tick = 1; tick < 4; tick++) {
        begin_frame(0.1);
        end_frame();
        expect_x(tick + 1);
        static const float alphas[] = {0.25f, 0, 1, 0.75f};
        for (uint32_t i = 0; i < COUNT(alphas); i++) {
            double x = tick + (double)alphas[i];
            draw(alphas[i]);
            expect_x(x);
            expect_morph(hero, SMILE, x);
            expect_morph(hero, FROWN, 7);
            expect_bone_x(follower, HIP, x);
            expect_near(matrix_x(skin[HIP_JOINT]), x - 100, 1e-4);
            expect_bone_x(plain, HIP, tick + 1);
        }
    }
    expect_error(sinew_world_interpolate(stage.world, 1.01f, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "alpha");
    expect_error(sinew_world_interpolate(stage.world, NAN, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "alpha");
}

static void ticks_blend_in_local_space(void **state) {
    (void)state;
    start_ticking(PARAMS "root: {type: modify_bone, input: @x0, bone: hip, rotation: [v, 0, 0]}");
    step(0.1);
    set("v", 90);
    step(0.1);
    draw(0.5f);
    expect_vec3(model_position(SPINE), 0, 1 + HALF_ROOT_2, HALF_ROOT_2, 1e-5);
}

static void nothing_is_drawn_across_a_jump_and_a_ragdoll_stays(void **state) {
    (void)state;
    start_ticking(LODS "root: @fast");
    set_lod(1);
    step(0.1);
    set_lod(0);
    step(0.1);
    draw(0.5f);
    expect_bone_x(hero, HAND, 3 * 1.5 + 2);
    move_to(0, true);
    step(0.1);
    draw(0.5f);
    expect_x(3);
    step(0.1);
    blend_with(BODY(HIP, 30, 1, 0, yaw(0), 1));
    draw(0.5f);
    expect_x(30);
    step(0.1);
    reload(graph_of("root: @fast"));
    draw(0.5f);
    expect_x(4.5);
    reload(graph_on(coat, "root: @fast"));
    draw(0.5f);
    expect_x(5);
    expect_ok(sinew_character_reset(hero, &last_error));
    draw(0.5f);
    expect_x(0);
}

static void hit_boxes_come_from_the_last_update_and_change_nothing(void **state) {
    (void)state;
    start(PARAMS LODS "root: {type: inertial, input: {type: select, index: on, inertial: true, "
                      "duration: 0.2, inputs: [@x1, @x0]}}");
    sinew_bone_set *head;
    expect_ok(sinew_bone_set_create(stage.mesh, &MESH_BONE(HEAD), 1, &head, &last_error));
    steps(2, 0.05);
    set("on", 1);
    uint64_t revision = sinew_character_revision(hero);
    expect_ok(sinew_world_update(stage.world, 0.05, &last_error));
    sinew_matrix boxes[BONE_COUNT];
    expect_ok(sinew_character_evaluate_bones(hero, head, boxes, &last_error));
    static const int depths[] = {0, 1, 2, 3, 3, 1};
    for (int i = 0; i < BONE_COUNT; i++) expect_near(matrix_x(boxes[i]), depths[i] * 0.8965, 1e-3);
    assert_int_equal(sinew_character_revision(hero), revision);
    expect_x(1);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_ok(sinew_world_finish(stage.world, &last_error));
    expect_bone_x(hero, HAND, 4 * 0.8965);
    expect_xs(0.05, 0.5);

    start(LODS "root: @x1");
    set_lod(2);
    step(0.1);
    expect_ok(sinew_character_evaluate_bones(hero, NULL, boxes, &last_error));
    expect_near(matrix_x(boxes[HAND]), 4, 1e-5);
    assert_true(sinew_character_evaluate_bones(hero, head, NULL, NULL));
    sinew_character follower = coat_for(hero);
    expect_error(sinew_character_evaluate_bones(follower, head, boxes, &last_error),
                 SINEW_ERROR_MISMATCH, "mesh");
    expect_error(sinew_character_evaluate_bones(follower, NULL, boxes, &last_error),
                 SINEW_ERROR_MISMATCH, "leader");
    sinew_bone_set_release(head);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(a_body_pulls_its_bone_by_its_weight_and_the_rest_follow),
        FIGURE_TEST(bodies_are_in_world_space_in_any_order),
        FIGURE_TEST(the_blend_is_in_local_space_against_the_whole_ragdoll),
        FIGURE_TEST(weight_0_leaves_the_animated_pose_exactly),
        FIGURE_TEST(weight_0_leaves_a_held_pose_too),
        FIGURE_TEST(followers_buffers_and_packets_see_the_ragdoll),
        FIGURE_TEST(a_ragdoll_reaches_the_graph_only_through_a_snapshot),
        FIGURE_TEST(bad_bodies_are_refused),
        FIGURE_TEST(a_drawn_pose_lies_between_the_last_two_ticks),
        FIGURE_TEST(ticks_blend_in_local_space),
        FIGURE_TEST(nothing_is_drawn_across_a_jump_and_a_ragdoll_stays),
        FIGURE_TEST(hit_boxes_come_from_the_last_update_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
