/* The modify_bone, copy_bone and set_curve nodes. */
#include "harness.h"

/* The hip is at (0, 1, 0) with a yaw of 90 degrees, and the spine 1 above it, pitched by 90. */
static void add_twisted(void) {
    sinew_track tracks[] = {
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 1, FLOATS(0), FLOATS(0, 1, 0)),
        track_of("hip", SINEW_CHANNEL_ROTATION, 1, FLOATS(0),
                 FLOATS(0, HALF_ROOT_2, 0, HALF_ROOT_2)),
        track_of("spine", SINEW_CHANNEL_ROTATION, 1, FLOATS(0),
                 FLOATS(HALF_ROOT_2, 0, 0, HALF_ROOT_2))};
    add_clip("twisted", tracks, COUNT(tracks));
}

/* The character stands at (0, 0, 5), facing backwards. */
static void modify_spine(const char *keys) {
    start(PARAMS "root: {type: modify_bone, input: @twisted, bone: spine, %s}", keys);
    expect_ok(sinew_character_place(hero, (sinew_transform){{0, 0, 5}, yaw(180), {1, 1, 1}}, false,
                                    &last_error));
    step(0.1);
}

static void a_change_is_blended_in_and_children_follow(void **state) {
    (void)state;
    start("root: {type: modify_bone, input: @x0, bone: spine, "
          "translation: [0, 1, 0], space: model, alpha: 0.25}");
    expect_vec3(model_position(HIP), 0, 1, 0, 1e-6);
    expect_vec3(model_position(SPINE), 0, 2.25, 0, 1e-6);
    expect_vec3(model_position(HAND), 0, 4.25, 0, 1e-6);
    expect_vec3(model_position(TAIL), 0, 2, 0, 1e-6);
}

static void a_translation_is_in_the_space_that_is_named(void **state) {
    (void)state;
    add_twisted();
    static const struct {
        const char *keys;
        double x, y, z;
    } cases[] = {{"space: parent", 1, 2, 0},
                 {"space: model", 0, 2, 1},
                 {"space: bone", 0, 1, 0},
                 {"space: world", 0, 2, -1},
                 {"space: parent, mode: replace", 1, 1, 0},
                 {"space: model, mode: replace", 0, 0, 1},
                 {"space: world, mode: replace", 0, 0, 4}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        char keys[100];
        snprintf(keys, sizeof keys, "translation: [0, 0, 1], %s", cases[i].keys);
        modify_spine(keys);
        expect_vec3(model_position(SPINE), cases[i].x, cases[i].y, cases[i].z, 1e-5);
        expect_rotation(local(SPINE).rotation, pitch(90));
    }
}

static void a_rotation_is_in_the_space_that_is_named(void **state) {
    (void)state;
    add_twisted();
    sinew_quat spine = sinew_quat_multiply(yaw(90), pitch(90));
    modify_spine("rotation: [30, 0, 0]");
    expect_rotation(local(SPINE).rotation, pitch(120));
    modify_spine("rotation: [0, 30, 0], space: bone");
    expect_rotation(model_rotation(SPINE), sinew_quat_multiply(spine, yaw(30)));
    modify_spine("rotation: [30, 0, 0], rotation_space: model");
    expect_rotation(model_rotation(SPINE), sinew_quat_multiply(pitch(30), spine));
    modify_spine("rotation: [30, 0, 0], space: world");
    expect_rotation(model_rotation(SPINE), sinew_quat_multiply(pitch(-30), spine));
    modify_spine(
        "rotation: [0, 0, 0, 2], space: model, rotation_mode: replace, translation: [1, 0, 0]");
    expect_rotation(model_rotation(SPINE), yaw(0));
    expect_vec3(model_position(SPINE), 1, 2, 0, 1e-5);
    modify_spine("rotation: [20, 50, 0], mode: replace");
    expect_rotation(local(SPINE).rotation, sinew_quat_multiply(yaw(50), pitch(20)));
}

static void a_scale_multiplies_or_replaces(void **state) {
    (void)state;
#define DOUBLED                                          \
    "{type: modify_bone, bone: root, scale: [2, 2, 2], " \
    "input: {type: modify_bone, bone: hip, scale: [3, 3, 3]}}"
    start("root: {type: modify_bone, bone: hip, scale: [1, 2, 3], input: " DOUBLED "}");
    expect_vec3(local(HIP).scale, 3, 6, 9, 1e-5);
    start("root: {type: modify_bone, bone: hip, "
          "scale: [1, 2, 3], scale_mode: replace, scale_space: model, input: " DOUBLED "}");
    expect_vec3(local(HIP).scale, 0.5, 1, 1.5, 1e-5);
}

static void a_control_with_no_alpha_changes_no_bit(void **state) {
    (void)state;
    add_twisted();
    start("root: @twisted");
    sinew_character plain = hero;
    modify_spine("translation: [1, 2, 3], rotation: [4, 5, 6], space: world, alpha: 0.000009");
    assert_memory_equal(sinew_character_matrices(hero), sinew_character_matrices(plain),
                        sizeof(sinew_matrix[BONE_COUNT]));
}

static void a_control_is_skipped_on_a_mesh_that_lacks_its_bone(void **state) {
    (void)state;
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", 0, 7, 0, 0)};
    sinew_character_desc desc = {.graph = graph_of("root: {type: copy_bone, from: hand, to: hip, "
                                                   "input: {type: modify_bone, bone: spine, "
                                                   "translation: [1, 1, 1], space: model}}"),
                                 .mesh =
                                     mesh_of(sinew_mesh_skeleton(stage.mesh), bones, COUNT(bones))};
    expect_ok(sinew_character_create(stage.world, &desc, &hero, &last_error));
    expect_xs(0.1, 7);
}

static void a_control_under_a_bone_of_no_size_stays_finite(void **state) {
    (void)state;
    start("root: {type: modify_bone, bone: spine, translation: [1, 0, 0], space: model, "
          "input: {type: modify_bone, bone: hip, scale: [0, 0, 0], input: @x1}}");
    expect_vec3(model_position(HAND), 1, 1, 0, 1e-6);
}

static void a_bone_is_copied_in_either_space(void **state) {
    (void)state;
    add_twisted();
    start("root: {type: copy_bone, input: @twisted, from: head, to: tail}");
    expect_vec3(model_position(TAIL), 1, 2, 0, 1e-5);
    expect_rotation(model_rotation(TAIL), sinew_quat_multiply(yaw(90), pitch(90)));
    start("root: {type: copy_bone, "
          "input: @twisted, from: head, to: tail, rotation: false, alpha: 0.5}");
    expect_vec3(model_position(TAIL), 0.5, 2, 0, 1e-5);
    expect_rotation(local(TAIL).rotation, yaw(0));
    for (int scale = 0; scale < 2; scale++) {
        start("root: {type: copy_bone, from: hip, to: hand, space: parent, translation: false, "
              "scale: %s, input: {type: modify_bone, bone: hip, scale: [2, 2, 2], "
              "translation: [5, 0, 0], input: @twisted}}",
              scale ? "true" : "false");
        expect_vec3(local(HAND).translation, 0, 1, 0, 0);
        expect_rotation(local(HAND).rotation, yaw(90));
        expect_near(local(HAND).scale.x, 1 + scale, 1e-6);
    }
}

static void a_curve_is_replaced_added_to_or_scaled(void **state) {
    (void)state;
    static const struct {
        const char *mode;
        double smile, frown;
    } cases[] = {{"replace", 1.1, 0.25}, {"add", 1.3, 0.25}, {"scale", 1, 0}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        start(PARAMS "clips: {x1: {curves: {smile: 0.8}}}, root: {type: set_curve, "
                     "input: @x1, mode: %s, alpha: 0.25, curves: {smile: '2 * v', frown: v}}",
              cases[i].mode);
        set("v", 1);
        expect_xs(0.1, 1);
        expect_near(curve("smile"), cases[i].smile, 1e-6);
        expect_near(sinew_character_morph_weights(hero)[0], cases[i].smile, 1e-6);
        expect_near(sinew_character_morph_weights(hero)[1], cases[i].frown, 1e-6);
    }
    assert_true(isnan(curve("frown")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_change_is_blended_in_and_children_follow),
        GRAPH_TEST(a_translation_is_in_the_space_that_is_named),
        GRAPH_TEST(a_rotation_is_in_the_space_that_is_named),
        GRAPH_TEST(a_scale_multiplies_or_replaces),
        GRAPH_TEST(a_control_with_no_alpha_changes_no_bit),
        GRAPH_TEST(a_control_is_skipped_on_a_mesh_that_lacks_its_bone),
        GRAPH_TEST(a_control_under_a_bone_of_no_size_stays_finite),
        GRAPH_TEST(a_bone_is_copied_in_either_space),
        GRAPH_TEST(a_curve_is_replaced_added_to_or_scaled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
