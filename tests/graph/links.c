/* Graphs made of graphs: links, layers that the game swaps, and post-process graphs. */
#include "figure.h"

#define SHIFT(x, input) \
    "{type: modify_bone, bone: hip, translation: [" x ", 0, 0], input: " input "}"
#define INPUT "{type: input}"
#define WINDOW(clip, name) \
    "clips: {" clip ": {notifies: [{name: " name ", time: 0, duration: 1}]}}, "

static void a_link_takes_named_poses_and_bound_shared_and_own_parameters(void **state) {
    (void)state;
    start(PARAMS "graphs: {g: {params: {mix: 0, w: 0, own: 0.5}, root: " SHIFT(
        "'w + own'",
        "{type: blend, alpha: mix, inputs: [{type: input, pose: b}, " INPUT
        "]}") "}}, "
              "root: {type: link, graph: g, params: {mix: 'v / 2'}, inputs: {a: @x10, b: @x2}}");
    expect_x(2.5);
    set("v", 0.5f);
    expect_xs(0.1, 4.5);
    set("w", 100);
    set("g.own", 1);
    expect_xs(0.1, 105);
}

static void two_links_of_one_graph_have_their_own_state_and_a_reset_clears_it(void **state) {
    (void)state;
#define PLAYER "{params: {speed: 1}, root: {type: clip, name: p, clip: fast, rate: speed}}"
    start("graphs: {a: " PLAYER ", b: " PLAYER "}, root: {type: blend, alpha: 0.5, inputs: ["
          "{type: link, graph: a}, {type: link, graph: b, params: {speed: 3}}]}");
    expect_xs(0.1, 2, 4);
    expect_time("a.p", 0.2);
    expect_time("b.p", 0.6);
    expect_ok(sinew_character_reset(hero, &last_error));
    expect_xs(0.1, 2);
}

static void an_input_that_is_read_twice_or_passed_down_runs_once(void **state) {
    (void)state;
    start("graphs: {g: {graphs: {h: {root: " SHIFT(
        "4", INPUT) "}}, root: {type: blend, alpha: 0.5, "
                    "inputs: [" INPUT ", {type: link, graph: h, inputs: {a: " INPUT
                    "}}]}}}, " WINDOW("fast",
                                      "w") "root: {type: link, graph: g, inputs: {a: @fast}}");
    expect_notifies(0.1, "begin w, tick w", "tick w");
    expect_x(4);
}

static void a_link_shares_montages_events_and_motion(void **state) {
    (void)state;
    start("graphs: {g: {clips: {walk: {root_motion: true, notifies: [{name: n, time: 0.15}]}}, "
          "root: " SLOT("@walk") "}}, montages: {m: {slot: body, clip: x3, " NO_FADES "}}, "
                                 "root: {type: link, graph: g}");
    expect_strides(0.1, 0.2, 0.2);
    assert_string_equal(news(NOTIFIES), "n");
    perform("m", NULL);
    expect_xs(0.1, 3);
}

static void a_link_shares_sync_groups(void **state) {
    (void)state;
    start("graphs: {g: {root: {type: clip, name: p, clip: ramp2, loop: true, sync: feet}}}, "
          "root: {type: blend, alpha: 0.25, inputs: [{type: clip, clip: ramp, loop: true, sync: "
          "feet}, "
          "{type: link, graph: g}]}");
    steps(2, 0.1);
    expect_time("g.p", 0.4);
}

#define SWITCH "{type: select, index: on, inertial: true, duration: 0.2, inputs: [@x1, @x0]}"

static void inertial_requests_pass_out_of_a_link_and_in_through_its_inputs(void **state) {
    (void)state;
    static const char *const graphs[] = {
        "graphs: {g: {params: {on: false}, root: " SWITCH
        "}}, root: {type: inertial, input: {type: link, graph: g}}",
        "graphs: {g: {root: {type: inertial, input: " INPUT
        "}}}, root: {type: link, graph: g, inputs: {a: " SWITCH "}}"};
    for (uint32_t i = 0; i < COUNT(graphs); i++) {
        start(PARAMS "%s", graphs[i]);
        steps(2, 0.05);
        set("on", 1);
        expect_xs(0.05, 0.8965, 0.5);
    }
}

static void past_its_level_a_link_shows_its_first_input(void **state) {
    (void)state;
    start(LODS "graphs: {g: {root: " SHIFT(
        "5", INPUT) "}}, "
                    "root: {type: link, graph: g, max_lod: 0, inputs: {a: @fast, b: @x20}}");
    expect_xs(0.1, 6);
    set_lod(1);
    expect_xs(0.1, 2);
    set_lod(0);
    expect_xs(0.1, 8);
}

static void bad_links_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"graphs: {g: {root: {type: link, graph: g}}}, root: {type: link, graph: g}", "\"g\""},
        {"graphs: {arm: {root: @x0}}, root: {type: link, graph: arms}", "\"arm\""},
        {"graphs: {g: {root: @x0}}, root: {type: blend, inputs: [{type: link, graph: g}, {type: "
         "link, graph: g}]}",
         "linked already"},
        {"graphs: {g: {root: {type: input, pose: leg}}}, root: {type: link, graph: g, inputs: "
         "{legs: @x0}}",
         "\"legs\""},
        {"graphs: {g: {params: {lift: 0}, root: @x0}}, root: {type: link, graph: g, params: "
         "{lifts: 1}}",
         "lift\""},
        {"graphs: {g: {layers: {a: @x0}}}, root: {type: link, graph: g}", "no \"root\""},
        {"graphs: {g: {layers: {a: @x0}}}, root: {type: linked_layer, name: b, graph: g}",
         "no layer \"b\""},
        {"root: {type: linked_layer}", "\"name\""},
        {"post_process: @x0, root: @x0", "\"link\""}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        sinew_graph *graph;
        assert_int_not_equal(try_graph(cases[i][0], &graph), SINEW_OK);
        expect_text(stage.problems, cases[i][1]);
    }
}

static void link_layers(const char *name, const sinew_graph *graph, double fade) {
    expect_ok(sinew_character_link_layers(hero, name, graph, fade, &last_error));
}

static void unlink_layers(const char *name, double fade) {
    expect_ok(sinew_character_unlink_layers(hero, name, fade, &last_error));
}

static void layers_of_one_graph_share_its_parameters_and_their_inputs_play_on(void **state) {
    (void)state;
    start("root: {type: linked_layer, name: outer, inputs: {a: {type: linked_layer, name: inner, "
          "inputs: {a: @fast}, body: " SHIFT("20", INPUT) "}}}");
    sinew_character other = character_of(sinew_character_graph(hero));
    expect_xs(0.1, 21);
    link_layers("rifle",
                graph_of("params: {by: 100}, layers: {inner: " SHIFT("by", INPUT) ", outer: " SHIFT(
                    "'2 * by'", INPUT) "}"),
                0);
    expect_xs(0.1, 302);
    set("rifle.by", 10);
    expect_xs(0.1, 33);
    link_layers("hat", graph_of("layers: {outer: " SHIFT("50", INPUT) "}"), 0);
    expect_xs(0.1, 64);
    unlink_layers("rifle", 0);
    expect_xs(0.1, 75);
    unlink_layers("hat", 0);
    expect_xs(0.1, 26);
    expect_bone_x(other, HIP, 26);
    assert_int_equal(sinew_graph_hash(sinew_character_graph(hero)),
                     sinew_graph_hash(sinew_character_graph(other)));
}

static void a_new_body_starts_afresh_and_the_old_ones_windows_end(void **state) {
    (void)state;
    start(WINDOW("ramp", "w") "root: {type: linked_layer, name: a, body: @ramp}");
    expect_notifies(0.2, "begin w, tick w");
    link_layers("g", graph_of(WINDOW("fast", "q") "layers: {a: @fast}"), 0);
    expect_notifies(0.2, "end w interrupted, begin q, tick q");
    expect_x(2);
    unlink_layers("g", 0);
    expect_notifies(0.2, "end q interrupted, begin w, tick w");
    expect_x(0.2);
}

static void another_graph_under_the_same_name_starts_afresh_and_fades(void **state) {
    (void)state;
    start("root: {type: inertial, input: {type: linked_layer, name: a}}");
    link_layers("weapon", graph_of("layers: {a: @x1}"), 0);
    steps(2, 0.05);
    link_layers("weapon", graph_of("layers: {a: @ramp}"), 0.2);
    expect_xs(0.05, 0.05 + 0.95 * 0.896484);
}

static void a_swap_with_a_fade_is_inertial_once(void **state) {
    (void)state;
    start("root: {type: inertial, input: {type: linked_layer, name: a, body: @x1}}");
    steps(2, 0.05);
    link_layers("g", graph_of("layers: {a: @x0}"), 0.2);
    expect_xs(0.05, 0.8965, 0.5, 0.1035, 0, 0, 0);
    unlink_layers("g", 0.2);
    expect_xs(0.05, 0.1035, 0.5, 0.8965, 1);
    link_layers("g", graph_of("layers: {a: @x0}"), 0);
    expect_xs(0.05, 0);
}

static void equal_swaps_share_a_graph_and_bad_ones_change_nothing(void **state) {
    (void)state;
    start("root: {type: linked_layer, name: a, body: @x1}");
    const sinew_graph *graph = sinew_character_graph(hero), *layers = graph_of("layers: {a: @x2}");
    expect_error(sinew_character_link_layers(hero, "g", graph, 0, &last_error),
                 SINEW_ERROR_NOT_FOUND, "no \"layers\"");
    expect_error(
        sinew_character_link_layers(hero, "g", graph_of("layers: {b: @x2}"), 0, &last_error),
        SINEW_ERROR_NOT_FOUND, "linked_layer");
    expect_error(sinew_character_link_layers(hero, "g", layers, -1, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "fade");
    expect_error(sinew_character_unlink_layers(hero, "g", 0, &last_error), SINEW_ERROR_NOT_FOUND,
                 "\"g\"");
    assert_true(sinew_character_link_layers(hero, NULL, layers, 0, NULL));
    assert_true(sinew_character_link_layers(hero, "g", NULL, 0, NULL));
    assert_ptr_equal(sinew_character_graph(hero), graph);
    link_layers("g", layers, 0);
    const sinew_graph *joined = sinew_character_graph(hero);
    hero = character_of(graph);
    link_layers("g", layers, 0);
    assert_ptr_equal(sinew_character_graph(hero), joined);
}

static void post_process(const sinew_graph *graph) {
    expect_ok(sinew_world_set_post_process(stage.world, stage.mesh, graph, &last_error));
}

#define AFTER "params: {by: 20}, root: " SHIFT("by", INPUT)

static void a_post_process_runs_on_all_of_a_meshs_characters_and_disturbs_none(void **state) {
    (void)state;
    start(WINDOW("fast", "w") "root: " MACHINE("states: {a: @fast}"));
    sinew_character other = character_of(graph_on(coat, "root: @x1"));
    step(0.1);
    events();
    post_process(graph_of(AFTER));
    sinew_character later = character_of(graph_of("root: @x2"));
    expect_bone_x(later, HIP, 22);
    expect_news(EVERYTHING, 0.1, "tick w");
    expect_x(22);
    expect_bone_x(other, HIP, 1);
    set("post_process.by", 30);
    expect_xs(0.1, 33);
    expect_bone_x(later, HIP, 22);
    post_process(graph_of("root: " SHIFT("50", INPUT)));
    expect_xs(0.1, 54);
    post_process(NULL);
    expect_news(EVERYTHING, 0.1, "tick w");
    expect_x(5);
}

static void a_post_process_can_be_switched_off_or_limited_by_level(void **state) {
    (void)state;
    post_process(graph_of("max_lod: 1, " AFTER));
    start(LODS "root: @fast");
    set_lod(1);
    expect_xs(0.1, 21);
    set_lod(2);
    expect_xs(0.1, 2);
    set_lod(0);
    expect_ok(sinew_character_enable_post_process(hero, false, &last_error));
    expect_xs(0.1, 3);
    expect_ok(sinew_character_enable_post_process(hero, true, &last_error));
    expect_xs(0.1, 24);
}

static void a_post_process_stays_with_its_mesh_through_reloads(void **state) {
    (void)state;
    const sinew_graph *first = graph_of("root: @x1"), *second = graph_of("root: @x2");
    hero = character_of(first);
    post_process(graph_of(AFTER));
    expect_ok(sinew_world_replace_graph(stage.world, first, second, &last_error));
    expect_xs(0.1, 22);
    reload(sinew_character_graph(hero));
    expect_xs(0.1, 22);
    reload(graph_on(coat, "root: @x3"));
    expect_xs(0.1, 3);
    reload(graph_of("root: {type: linked_layer, name: a, body: @x1}"));
    link_layers("g", graph_of("layers: {a: @x10}"), 0);
    expect_xs(0.1, 30);
}

static void a_post_process_runs_after_clips_that_are_played_by_name(void **state) {
    (void)state;
    hero = character_from((sinew_character_desc){.model = stage_model()});
    play("fast", 0);
    step(0.1);
    post_process(graph_of(AFTER));
    expect_xs(0.1, 22);
    hero = character_from((sinew_character_desc){.model = stage_model()});
    play("x3", 0);
    expect_xs(0.1, 23);
    sinew_blend_sample samples[] = {{"x0", 0, 0}, {"x10", 1, 0}};
    expect_ok(sinew_character_add_blend_space(hero, "space", samples, 2, &last_error));
    play("space", 0);
    set("x", 0.5f);
    expect_xs(0.1, 25);
    post_process(NULL);
    expect_ok(sinew_character_stop(hero, 0, &last_error));
    expect_xs(0.1, 100);
}

#define OWN_POST "graphs: {g: {" AFTER "}}, post_process: {type: link, graph: g}, root: @x1"

static void a_graph_can_bring_its_own_post_process(void **state) {
    (void)state;
    start(OWN_POST);
    post_process(NULL);
    expect_xs(0.1, 21);
    expect_error(sinew_world_set_post_process(stage.world, stage.mesh, graph_of("layers: {a: @x0}"),
                                              &last_error),
                 SINEW_ERROR_NOT_FOUND, "\"root\"");
    assert_true(sinew_world_set_post_process(stage.world, NULL, NULL, NULL));
    assert_true(sinew_world_set_post_process(NULL, stage.mesh, NULL, NULL));
}

static void a_graphs_own_post_process_is_there_after_the_meshs_has_ended(void **state) {
    (void)state;
    start(OWN_POST);
    sinew_world_set_post_process(stage.world, stage.mesh, graph_of("root: " INPUT), NULL);
    post_process(NULL);
    expect_xs(0.1, 21);
}

static void a_clip_played_by_name_equals_a_graph_of_that_clip(void **state) {
    (void)state;
    sinew_character twin =
        character_of(graph_of("root: {type: clip, clip: arc, loop: true, rate: 1.5}"));
    hero = character_from((sinew_character_desc){.model = stage_model()});
    expect_ok(sinew_character_play(hero, "arc", &(sinew_play_options){.loop = SINEW_LOOP_ALWAYS},
                                   &last_error));
    expect_ok(sinew_character_set_rate(hero, 1.5f, &last_error));
    for (int i = 0; i < 20; i++) {
        step(0.07);
        assert_memory_equal(sinew_character_matrices(hero), sinew_character_matrices(twin),
                            sizeof(sinew_matrix[BONE_COUNT]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(a_link_takes_named_poses_and_bound_shared_and_own_parameters),
        FIGURE_TEST(two_links_of_one_graph_have_their_own_state_and_a_reset_clears_it),
        FIGURE_TEST(an_input_that_is_read_twice_or_passed_down_runs_once),
        FIGURE_TEST(a_link_shares_montages_events_and_motion),
        FIGURE_TEST(a_link_shares_sync_groups),
        FIGURE_TEST(inertial_requests_pass_out_of_a_link_and_in_through_its_inputs),
        FIGURE_TEST(past_its_level_a_link_shows_its_first_input),
        FIGURE_TEST(bad_links_are_refused),
        FIGURE_TEST(layers_of_one_graph_share_its_parameters_and_their_inputs_play_on),
        FIGURE_TEST(a_new_body_starts_afresh_and_the_old_ones_windows_end),
        FIGURE_TEST(another_graph_under_the_same_name_starts_afresh_and_fades),
        FIGURE_TEST(a_swap_with_a_fade_is_inertial_once),
        FIGURE_TEST(equal_swaps_share_a_graph_and_bad_ones_change_nothing),
        FIGURE_TEST(a_post_process_runs_on_all_of_a_meshs_characters_and_disturbs_none),
        FIGURE_TEST(a_post_process_can_be_switched_off_or_limited_by_level),
        FIGURE_TEST(a_post_process_stays_with_its_mesh_through_reloads),
        FIGURE_TEST(a_post_process_runs_after_clips_that_are_played_by_name),
        FIGURE_TEST(a_graph_can_bring_its_own_post_process),
        FIGURE_TEST(a_graphs_own_post_process_is_there_after_the_meshs_has_ended),
        FIGURE_TEST(a_clip_played_by_name_equals_a_graph_of_that_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
