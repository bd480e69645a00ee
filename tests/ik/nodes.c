/* The solvers in graphs. */
#include "studio.h"

#define SPOT "params: {spot: [0, 0, 0], w: 1}, "
#define ARM "type: two_bone_ik, end: leftHand, "

static sinew_vec3 world_position(const char *name) {
    sinew_matrix matrix;
    expect_ok(sinew_character_locate(hero, name, &matrix, &last_error));
    return sinew_matrix_translation(&matrix);
}

static sinew_vec3 hero_pointing(int bone, sinew_vec3 direction) {
    return carried_by(studio_mesh(), bone, sinew_character_matrices(hero)[bone], direction);
}

/* The socket moves 50 mm in each frame, which is the gap that the last frame's pose would leave. */
static void a_target_on_the_same_skeleton_does_not_lag(void **state) {
    (void)state;
    enter("root: {" ARM "target_bone: grip, rotation: [0, 0, 0], input: @sweep}");
    for (int frame = 0; frame < 15; frame++) {
        sinew_vec3 before = world_position("grip");
        step(1.0 / 60);
        expect_near(apart(world_position("grip"), before), 0.05, 1e-4);
        expect_at(world_position("leftHand"), world_position("grip"), 1e-5);
        expect_rotation(model_rotation(P_LEFT_HAND), model_rotation(P_RIGHT_HAND));
    }
}

static void points_are_in_the_space_or_on_the_bone_that_is_named(void **state) {
    (void)state;
    enter(SPOT "root: {" ARM
               "target: spot, space: world, rotation: [0, 0, 0], pole_bone: leftFoot}");
    place_hero(10, 0, 5, 90);
    set_vector("spot", 10, 1.45f, 4.55f);
    step(0.1);
    expect_vec3(world_position("leftHand"), 10, 1.45, 4.55, 1e-5);
    expect_vec3(model_position(P_LEFT_FOREARM), 0.38, 1.21, 0, 1e-4);
    expect_rotation(model_rotation(P_LEFT_HAND), yaw(-90));

    sinew_ik_target targets[3];
    assert_int_equal(sinew_character_ik_targets(hero, targets, 3), 2);
    assert_string_equal(targets[0].param, "spot");
    assert_int_equal(targets[0].bone.index, P_LEFT_HAND);
    expect_vec3(targets[0].position, 10, 1.45, 4.55, 1e-5);
    assert_string_equal(targets[1].key, "pole");
    assert_null(targets[1].param);
    expect_vec3(targets[1].position, 10, 0.1, 4.9, 1e-5);
}

static void a_world_target_holds_under_root_motion_however_it_is_applied(void **state) {
    (void)state;
    enter("clips: {stroll: {root_motion: true}}, root: {" ARM
          "target: [0.5, 1.3, 0.3], space: world, input: @stroll}");
    step(0.1);
    expect_ok(sinew_character_apply_motion(hero, NULL, &last_error));
    expect_vec3(world_position("leftHand"), 0.5, 1.3, 0.3, 1e-5);

    expect_ok(sinew_world_update(stage.world, 0.1, &last_error));
    take_motion();
    place_hero(0, -0.2f, 0.1f, 5);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_ok(sinew_world_finish(stage.world, &last_error));
    expect_vec3(world_position("leftHand"), 0.5, 1.3, 0.3, 1e-5);
}

static void a_control_is_skipped_at_no_alpha_or_without_its_bones(void **state) {
    (void)state;
    enter(SPOT "lods: [{}, {without: [leftFoot]}, {}], root: {" ARM
               "target: [0.3, 1.2, 0.2], pole_bone: leftFoot, alpha: w, max_lod: 1}");
    static const struct {
        float alpha;
        uint32_t lod;
    } cases[] = {{0, 0}, {1, 1}, {1, 2}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        set("w", cases[i].alpha);
        expect_ok(sinew_character_set_lod(hero, cases[i].lod, &last_error));
        step(0.1);
        expect_vec3(model_position(P_LEFT_HAND), 0.75, 1.45, 0, 1e-5);
    }
    expect_ok(sinew_character_set_lod(hero, 0, &last_error));
    step(0.1);
    expect_vec3(model_position(P_LEFT_HAND), 0.3, 1.2, 0.2, 1e-5);
}

static void the_keys_of_the_other_solvers_are_in_degrees(void **state) {
    (void)state;
    const sinew_vec3 ahead = {0, 0, 1}, up = {0, 1, 0};
    enter("root: {type: look_at, bones: [{bone: neck, limit: 10}, head], target: [5, 1.6, 0], "
          "max_yaw: 70}");
    expect_near(degrees_between(hero_pointing(P_NECK, ahead), ahead), 10, 0.01);
    expect_near(degrees_between(hero_pointing(P_HEAD, ahead), ahead), 70, 0.01);

    enter("root: {type: fabrik, root: spine, end: head, target: [0, 1, 9], cone: 10, limits: "
          "[{bone: neck, hinge: [1, 0, 0], min: 0, max: 25}]}");
    expect_near(degrees_between(hero_pointing(P_SPINE, up), up), 10, 0.05);
    expect_near(degrees_between(hero_pointing(P_NECK, up), up), 45, 0.05);

    enter("root: {type: twist, source: leftHand, bones: [twist], input: {type: modify_bone, bone: "
          "leftHand, rotation: [100, 0, 0], space: model}}");
    expect_near(degrees_between(hero_pointing(P_TWIST, up), up), 50, 0.01);

    enter("root: {type: orientation_warp, angle: 450, spine: [chest]}");
    expect_vec3(model_position(P_LEFT_FOOT), 0, 0.1, -0.1, 1e-5);
    expect_vec3(hero_pointing(P_SPINE, ahead), 1, 0, 0, 1e-5);
    expect_vec3(model_position(P_LEFT_HAND), 0.75, 1.45, 0, 1e-5);

    enter("root: {type: stride_warp, scale: 0.5, direction: [1, 0, 0], legs: [leftFoot], input: "
          "{type: modify_bone, bone: leftUpperLeg, rotation: [0, 0, 30], space: model}}");
    expect_near(model_position(P_LEFT_FOOT).x, 0.3, 1e-5);
}

#define HAIR                                                                                     \
    "type: springs, chains: [{bone: hair, stiffness: 0, drag: 0.3, gravity: [0, 0, 3], radius: " \
    "0.02}]"

static void a_spring_chain_hangs_along_gravity_outside_its_colliders(void **state) {
    (void)state;
    enter("root: {" HAIR "}");
    steps(300, 1.0 / 60);
    expect_vec3(model_position(P_HAIR_END), 0, 1.7, 0.33, 2e-3);
    enter("root: {" HAIR ", colliders: [{bone: head, offset: [0, 0.09, 0.05], radius: 0.1}]}");
    for (int frame = 0; frame < 300; frame++) {
        step(1.0 / 60);
        for (int bone = P_HAIR_2; bone <= P_HAIR_END; bone++)
            assert_true(apart(model_position(bone), (sinew_vec3){0, 1.69f, 0.05f}) > 0.11);
    }
}

static void a_spring_chain_trails_its_character_and_comes_to_rest(void **state) {
    (void)state;
    enter("root: {type: springs, chains: [hair2]}");
    sinew_vec3 rest = model_position(P_HAIR_END);
    for (int frame = 0; frame < 10; frame++) {
        place_hero(0.05f * (float)frame, 0, 0, 0);
        step(1.0 / 60);
    }
    assert_true(model_position(P_HAIR_END).x < -0.05);
    steps(200, 1.0 / 60);
    expect_at(model_position(P_HAIR_END), rest, 1e-4);
}

static void mistakes_name_their_place_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"type: two_bone_ik, end: hips, target: [0, 0, 0]",
         "root: a limb needs two bones above its end, and \"hips\" has 1"},
        {"type: two_bone_ik, end: root, target: [0, 0, 0]", "\"root\" has 0"},
        {"type: two_bone_ik, end: head", "\"target\" is missing"},
        {ARM "target_bone: grips", "root.target_bone: no bone named \"grips\""},
        {ARM "middle: head, target: [0, 0, 0]", "\"leftHand\" does not hang below \"head\""},
        {"type: look_at, bones: [head, neck], target: [0, 0, 0]",
         "\"neck\" does not hang below \"head\""},
        {"type: fabrik, root: head, end: hips, target: [0, 0, 0], cone: 5", "does not hang below"},
        {"type: fabrik, root: hips, end: head, target: [0, 0, 0], limits: [{bone: neck, min: 9, "
         "max: 2}]",
         "root.limits: a hinge's min is 9"},
        {"type: twist, source: head, bones: [head]", "takes no share"},
        {"type: foot_placement, legs: [leftFoot, leftFoot]", "share a bone"},
        {"type: foot_placement, legs: [spine]", "no pelvis above \"root\""},
        {"type: orientation_warp, angle: 0, spine: [root]",
         "\"root\" does not hang below \"hips\""},
        {"type: springs, chains: []", "needs at least 1"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        char text[256];
        sinew_graph *graph;
        snprintf(text, sizeof text, "root: {%s}", cases[i][0]);
        assert_int_not_equal(try_in_studio(text, &graph), SINEW_OK);
        expect_text(stage.problems, cases[i][1]);
    }
}

static void running_out_of_memory_while_building_leaks_nothing(void **state) {
    (void)state;
    const char *text =
        "clips: {dance: {notifies: [{name: left, time: 0}]}, other: {mirror: dance}}, root: {type: "
        "foot_placement, input: {" HAIR ", input: {type: look_at, bones: [head], target: [0, 0, "
        "0], input: {type: mirror, input: @other}}}}";
    sinew_graph *graph = NULL;
    for (long skipped = 1; !graph; skipped += 1 + skipped / 50) {
        stage.memory.fail_at = stage.memory.allocations + skipped;
        sinew_result result = try_in_studio(text, &graph);
        assert_int_equal(result, graph ? SINEW_OK : SINEW_ERROR_OUT_OF_MEMORY);
    }
    assert_true(stage.memory.allocations < stage.memory.fail_at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_target_on_the_same_skeleton_does_not_lag),
        STUDIO_TEST(points_are_in_the_space_or_on_the_bone_that_is_named),
        STUDIO_TEST(a_world_target_holds_under_root_motion_however_it_is_applied),
        STUDIO_TEST(a_control_is_skipped_at_no_alpha_or_without_its_bones),
        STUDIO_TEST(the_keys_of_the_other_solvers_are_in_degrees),
        STUDIO_TEST(a_spring_chain_hangs_along_gravity_outside_its_colliders),
        STUDIO_TEST(a_spring_chain_trails_its_character_and_comes_to_rest),
        STUDIO_TEST(mistakes_name_their_place_and_cause),
        STUDIO_TEST(running_out_of_memory_while_building_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
