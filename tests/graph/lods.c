/* Levels of detail: which bones and curves they keep, and what they switch off. */
#include "figure.h"

static void a_level_keeps_its_bones_those_with_bodies_and_their_ancestors(void **state) {
    (void)state;
    start("lods: [{}, {bones: [head]}], physics_bones: [tail], root: @x1");
    assert_string_equal(animated(), "all");
    set_lod(1);
    assert_string_equal(animated(), "0 1 2 3 5");
    assert_int_equal(sinew_compact_from_mesh(sinew_character_bones(hero), MESH_BONE(HAND)).index,
                     SINEW_NONE);
}

static void dropping_a_bone_drops_those_below_it_but_no_socket_or_body(void **state) {
    (void)state;
    start("lods: [{without: [head]}, {without: [hip]}], root: @x1");
    assert_string_equal(animated(), "0 1 2 5");
    set_lod(1);
    assert_string_equal(animated(), "0 1 2");
    start("lods: [{without: [hip]}], physics_bones: [head], root: @x1");
    assert_string_equal(animated(), "0 1 2 3");
}

static void a_dropped_bone_rests_on_its_parent_and_the_others_do_not_change(void **state) {
    (void)state;
    add_turn("turned", "head", pitch(90));
    start(LODS "root: {type: blend, alpha: 0.5, inputs: [@x2, @turned]}");
    sinew_matrix fine[BONE_COUNT];
    memcpy(fine, sinew_character_matrices(hero), sizeof fine);
    set_lod(1);
    step(0);
    for (int i = 0; i < BONE_COUNT; i++) {
        if (i != HAND)
            assert_memory_equal(&sinew_character_matrices(hero)[i], &fine[i], sizeof *fine);
    }
    expect_vec3(model_position(HAND), 3, 3 + HALF_ROOT_2, HALF_ROOT_2, 1e-5);
    expect_vec3(local(HAND).translation, 0, 1, 0, 0);
    set_lod(0);
    step(0);
    assert_memory_equal(sinew_character_matrices(hero), fine, sizeof fine);
}

static void characters_of_one_batch_each_have_their_own_level(void **state) {
    (void)state;
    const sinew_graph *graph = graph_of(LODS "root: @x1");
    sinew_character crowd[21];
    for (uint32_t i = 0; i < COUNT(crowd); i++) hero = crowd[i] = character_of(graph);
    for (uint32_t frame = 0; frame < 3; frame++) {
        for (uint32_t i = 0; i < COUNT(crowd); i++)
            expect_ok(sinew_character_set_lod(crowd[i], (i + frame) % 3, &last_error));
        step(0.1);
        for (uint32_t i = 0; i < COUNT(crowd); i++)
            expect_bone_x(crowd[i], HAND, 4 - (i + frame) % 3);
    }
}

static void a_level_past_the_last_is_the_last_also_after_a_reload(void **state) {
    (void)state;
    start(LODS "root: @x1");
    set_lod(UINT32_MAX);
    assert_int_equal(sinew_character_get_activity(hero).lod, 2);
    reload(graph_of("lods: [{}, {without: [tail]}], root: @x1"));
    assert_int_equal(sinew_character_get_activity(hero).lod, 1);
    assert_string_equal(animated(), "0 1 2 3 4");
}

static void a_change_shows_in_an_evaluation_and_disturbs_no_clock_or_window(void **state) {
    (void)state;
    start(LODS
          "clips: {ramp: {notifies: [{name: w, time: 0, duration: 1}]}}, root: " SLOT("@ramp"));
    sinew_montage montage = perform("ramp2", OPTIONS(.blend_in = 1));
    expect_notifies(0.2, "begin w, tick w");
    set_lod(2);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_bone_x(hero, HAND, 0.4);
    expect_notifies(0.2, "tick w");
    expect_position(montage, 0.4);
    expect_x(0.4);
}

static void a_pin_keeps_a_bone_on_that_character_alone(void **state) {
    (void)state;
    start(LODS "root: @x1");
    sinew_character other = character_of(sinew_character_graph(hero));
    expect_ok(sinew_character_set_lod(other, 2, &last_error));
    set_lod(2);
    pin(hero, "hand", true);
    assert_string_equal(animated(), "0 1 2 3 4");
    step(0.1);
    expect_bone_x(hero, HAND, 4);
    expect_bone_x(other, HAND, 2);
    pin(hero, "hand", false);
    pin(hero, "tail", true);
    assert_string_equal(animated(), "0 1 2 5");
    expect_error(sinew_character_pin_bone(hero, "hands", true, &last_error), SINEW_ERROR_NOT_FOUND,
                 "\"hand\"");
}

static void pins_outlast_a_reset_a_reload_and_a_change_of_mesh(void **state) {
    (void)state;
    start(LODS "root: @x1");
    set_lod(2);
    pin(hero, "tail", true);
    expect_ok(sinew_character_reset(hero, &last_error));
    step(0.1);
    expect_bone_x(hero, TAIL, 2);
    reload(graph_of("lods: [{bones: [head]}], root: @x2"));
    assert_string_equal(animated(), "0 1 2 3 5");
    reload(graph_on(coat, "lods: [{bones: [hip]}], root: @x3"));
    assert_string_equal(animated(), "0 1 2");
    step(0.1);
    expect_bone_x(hero, COAT_TAIL, 6);
}

static void the_pose_of_a_reset_or_a_new_mesh_has_the_pinned_bones(void **state) {
    (void)state;
    start(LODS "root: @x1");
    set_lod(2);
    pin(hero, "tail", true);
    expect_ok(sinew_character_reset(hero, &last_error));
    expect_bone_x(hero, TAIL, 2);
    reload(graph_on(coat, "lods: [{bones: [hip]}], root: @x3"));
    expect_bone_x(hero, COAT_TAIL, 6);
}

static void the_screen_size_chooses_the_coarsest_level_that_is_above_it(void **state) {
    (void)state;
    start("lods: [{}, {screen_size: 0.5}, {}, {screen_size: 0.125}], root: @x1");
    static const float sizes[] = {9, 0.5f, 0.49f, 0.21f, 0.19f, 0.125f, 0.12f, 0};
    static const uint32_t lods[] = {0, 0, 1, 1, 2, 2, 3, 3};
    for (uint32_t i = 0; i < COUNT(sizes); i++) {
        expect_ok(sinew_character_set_screen_size(hero, sizes[i], &last_error));
        assert_int_equal(sinew_character_get_activity(hero).lod, lods[i]);
    }
    expect_error(sinew_character_set_screen_size(hero, NAN, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "size");
    assert_int_equal(sinew_character_get_activity(hero).lod, 3);
}

/* A line of size 1, whose last bones reach 0.14, 0.08 and 0.04 to its tip, 0.02 beyond the last. */
static void suggested_levels_drop_the_shortest_reaches_first(void **state) {
    (void)state;
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", 0, 0, 0, 0),
                          bone_at("spine", 1, 0, 0.88f, 0),     bone_at("head", 2, 0, 0.06f, 0),
                          bone_at("hand", 3, 0, 0.04f, 0),      bone_at("nail", 4, 0, 0.02f, 0)};
    sinew_mesh *line = mesh_of(sinew_mesh_skeleton(stage.mesh), bones, COUNT(bones));
    hero = character_of(graph_on(line, "root: @x1"));
    static const char *const wanted[] = {"all", "0 1 2 3", "0 1 2", "0 1"};
    for (uint32_t lod = 0; lod < COUNT(wanted); lod++) {
        set_lod(lod);
        assert_string_equal(animated(), wanted[lod]);
    }
    hero = character_of(graph_on(line, "lods: [{detail: 0.03}], root: @x1"));
    assert_string_equal(animated(), "0 1 2 3 4");
}

static void a_curve_is_dropped_past_its_level_or_with_its_last_bone(void **state) {
    (void)state;
    start(
        LODS
        "curve_lods: {frown: {max_lod: 0}, smile: {bones: [hand, tail]}, loose: {bones: [hand]}}, "
        "clips: {x1: {curves: {smile: 0.5, frown: 0.7, glow: 2, loose: 3}}}, root: @x1");
    expect_morph(hero, FROWN, 0.7);
    expect_near(curve("loose"), 3, 0);
    set_lod(1);
    step(0.1);
    expect_morph(hero, SMILE, 0.5);
    expect_morph(hero, FROWN, 0.1);
    assert_true(isnan(curve("frown")) && isnan(curve("loose")));
    set_lod(2);
    step(0.1);
    expect_morph(hero, SMILE, 0);
    expect_near(curve("glow"), 2, 0);
    pin(hero, "hand", true);
    step(0.1);
    expect_morph(hero, SMILE, 0.5);
    expect_near(curve("loose"), 3, 0);
}

static void past_its_level_a_node_passes_its_base_and_its_other_inputs_stop(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        double x;
        bool plays;
    } nodes[] = {{"type: modify_bone, input: @x1, bone: hip, translation: [2, 0, 0]", 3, false},
                 {"type: layer, base: @x1, over: {type: clip, clip: x3, name: other}", 3, true},
                 {"type: additive, base: @x1, add: {type: clip, clip: more, name: other}", 3, true},
                 {"type: aim_offset, base: @x1, yaw: 0, samples: [{clip: aim, at: 0}]", 3, false}};
    for (uint32_t i = 0; i < COUNT(nodes); i++) {
        start(LODS "clips: {more: {name: x2, additive: x0}, aim: {name: x2, additive: {clip: x0, "
                   "space: model}}}, root: {max_lod: 1, %s}",
              nodes[i].keys);
        set_lod(1);
        expect_xs(0.1, nodes[i].x);
        set_lod(2);
        expect_xs(0.1, 1, 1);
        if (nodes[i].plays) expect_time("other", 0.1);
        set_lod(0);
        expect_xs(0.1, nodes[i].x);
    }
    sinew_graph *graph;
    expect_error(try_graph("root: {type: blend, max_lod: 1, inputs: [@x0, @x1]}", &graph),
                 SINEW_ERROR_BAD_DATA, "no base");
}

static void a_control_whose_bone_is_dropped_is_skipped(void **state) {
    (void)state;
    start(LODS "root: {type: copy_bone, from: hand, to: tail, space: model, input: "
               "{type: modify_bone, bone: hand, translation: [5, 0, 0], input: @x1}}");
    expect_bone_x(hero, TAIL, 9);
    set_lod(1);
    step(0.1);
    expect_bone_x(hero, HAND, 3);
    expect_bone_x(hero, TAIL, 2);
}

static void notifies_and_windows_stop_past_their_level(void **state) {
    (void)state;
    start(LODS "clips: {ramp: {loop: true, notifies: [{name: n, time: 0.5, max_lod: 1}, "
               "{name: w, time: 0, duration: 0.9, max_lod: 0}]}}, root: @ramp");
    expect_notifies(0.2, "begin w, tick w");
    set_lod(1);
    expect_notifies(0.4, "n, end w interrupted");
    set_lod(2);
    expect_notifies(1, "");
    set_lod(0);
    expect_notifies(0.1, "begin w, tick w");
}

static void an_inertial_blend_goes_on_across_levels_bone_by_bone(void **state) {
    (void)state;
    start(PARAMS LODS "root: {type: inertial, input: {type: select, index: on, inertial: true, "
                      "duration: 0.2, inputs: [@x1, @x0]}}");
    steps(2, 0.05);
    set("on", 1);
    expect_xs(0.05, 0.8965);
    set_lod(1);
    expect_xs(0.05, 0.5);
    expect_bone_x(hero, HAND, 1.5);
    set_lod(0);
    expect_xs(0.05, 0.1035);
    expect_bone_x(hero, HEAD, 3 * 0.1035);
}

static void a_bone_that_comes_back_has_no_inertial_history(void **state) {
    (void)state;
    start(PARAMS LODS "root: {type: inertial, input: {type: select, index: on, inertial: true, "
                      "duration: 0.2, inputs: [@x3, @x2]}}");
    set_lod(1);
    steps(2, 0.05);
    set("on", 1);
    set_lod(0);
    expect_xs(0.05, 2.8965);
    expect_near(model_position(HAND).x - model_position(HEAD).x, 2, 1e-4);
}

static void a_bone_that_comes_back_during_a_blend_takes_no_part_in_it(void **state) {
    (void)state;
    static const char *const methods[] = {"", "method: dead_blend, "};
    for (uint32_t i = 0; i < COUNT(methods); i++) {
        start(PARAMS LODS
              "root: {type: inertial, %s input: {type: select, index: on, inertial: true, "
              "duration: 0.2, inputs: [@x3, @x2]}}",
              methods[i]);
        set_lod(1);
        steps(2, 0.05);
        set("on", 1);
        step(0.05);
        set_lod(0);
        expect_xs(0.05, 2.5);
        expect_near(model_position(HAND).x - model_position(HEAD).x, 2, 1e-4);
    }
}

static void a_snapshot_is_cut_to_the_level_that_shows_it(void **state) {
    (void)state;
    start(PARAMS LODS
          "root: {type: select, index: on, inputs: [@x1, {type: snapshot, pose: held}]}");
    expect_ok(sinew_character_snapshot(hero, "held", NULL, &last_error));
    set("on", 1);
    set_lod(1);
    steps(2, 1);
    expect_bone_x(hero, HAND, 3);
    set_lod(0);
    step(1);
    expect_bone_x(hero, HAND, 4);
}

static void a_sampled_pose_has_the_bones_of_a_new_pin(void **state) {
    (void)state;
    start(LODS "root: @x1");
    set_lod(2);
    step(0.1);
    expect_near(local(HAND).translation.x, 0, 0);
    pin(hero, "hand", true);
    expect_near(local(HAND).translation.x, 1, 1e-6);
}

static void a_graph_lists_its_levels(void **state) {
    (void)state;
    const sinew_graph *graph = graph_of(
        "lods: [{}, {screen_size: 0.25, rate: 3, interpolate: true}, {rate: 5}], root: @x0");
    static const double sizes[] = {1, 0.25, 0.1};
    for (uint32_t i = 0; i < COUNT(sizes); i++) {
        sinew_lod_info info = sinew_graph_get_lod(graph, i);
        assert_int_equal(info.rate, 1 + 2 * i);
        assert_int_equal(info.interpolate, i == 1);
        expect_near(info.screen_size, sizes[i], 1e-7);
    }
    assert_int_equal(sinew_graph_get_lod(graph, 3).rate, 0);
    assert_int_equal(sinew_graph_get_lod(graph_of("root: @x0"), 3).rate, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(a_level_keeps_its_bones_those_with_bodies_and_their_ancestors),
        FIGURE_TEST(dropping_a_bone_drops_those_below_it_but_no_socket_or_body),
        FIGURE_TEST(a_dropped_bone_rests_on_its_parent_and_the_others_do_not_change),
        FIGURE_TEST(characters_of_one_batch_each_have_their_own_level),
        FIGURE_TEST(a_level_past_the_last_is_the_last_also_after_a_reload),
        FIGURE_TEST(a_change_shows_in_an_evaluation_and_disturbs_no_clock_or_window),
        FIGURE_TEST(a_pin_keeps_a_bone_on_that_character_alone),
        FIGURE_TEST(pins_outlast_a_reset_a_reload_and_a_change_of_mesh),
        FIGURE_TEST(the_pose_of_a_reset_or_a_new_mesh_has_the_pinned_bones),
        FIGURE_TEST(the_screen_size_chooses_the_coarsest_level_that_is_above_it),
        FIGURE_TEST(suggested_levels_drop_the_shortest_reaches_first),
        FIGURE_TEST(a_curve_is_dropped_past_its_level_or_with_its_last_bone),
        FIGURE_TEST(past_its_level_a_node_passes_its_base_and_its_other_inputs_stop),
        FIGURE_TEST(a_control_whose_bone_is_dropped_is_skipped),
        FIGURE_TEST(notifies_and_windows_stop_past_their_level),
        FIGURE_TEST(an_inertial_blend_goes_on_across_levels_bone_by_bone),
        FIGURE_TEST(a_bone_that_comes_back_has_no_inertial_history),
        FIGURE_TEST(a_bone_that_comes_back_during_a_blend_takes_no_part_in_it),
        FIGURE_TEST(a_snapshot_is_cut_to_the_level_that_shows_it),
        FIGURE_TEST(a_sampled_pose_has_the_bones_of_a_new_pin),
        GRAPH_TEST(a_graph_lists_its_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
