/* Moving running characters to another graph. */
#include "everything.h"

#define RELOAD(...) expect_ok(sinew_character_set_graph(hero, graph_of(__VA_ARGS__), &last_error))

static void a_fade_goes_on_when_states_are_reordered_and_wrapped(void **state) {
    (void)state;
#define FADE "transitions: [{from: a, to: b, when: go, duration: 0.4}]"
    start(PARAMS "root: " MACHINE("states: {a: @ramp, b: @fast}, " FADE));
    step(0.1);
    trigger("go");
    expect_xs(0.1, 0.75 * 0.2 + 0.25);
    events();
    RELOAD(PARAMS "root: {type: layer, weight: 0, base: " MACHINE(
        "start: c, states: {c: @x3, b: @fast, a: @ramp}, " FADE) "}");
    expect_x(0.75 * 0.2 + 0.25);
    expect_near(local(HIP).translation.x, hip_x(), 1e-6);
    expect_events("");
    expect_xs(0.1, 0.5 * 0.3 + 1, 0.25 * 0.4 + 0.75 * 3, 4);
    expect_events("end a>b");
}

#define NESTED                                                                                  \
    "root: " MACHINE("states: {move: {type: state_machine, name: inner, states: {walk: @ramp, " \
                     "%s: {type: clip, clip: fast, resume: true}}}, idle: @x1}")

static void every_activation_of_a_nested_machine_keeps_its_place(void **state) {
    (void)state;
    start(NESTED, "run");
    sinew_character twin = character_of(sinew_character_graph(hero)), reloaded = hero;
    static const char *const orders[] = {"run", "walk", "run",  "move",
                                         "run", "idle", "walk", "move"};
    for (uint32_t i = 0; i < 2 * COUNT(orders); i++) {
        for (int k = 0; k < 2 && i < COUNT(orders); k++) {
            hero = k ? reloaded : twin;
            play(orders[i], 0.3);
        }
        RELOAD("params: {p%u: 0}, " NESTED, i, "run");
        step(0.05);
        assert_memory_equal(sinew_character_matrices(hero), sinew_character_matrices(twin),
                            sizeof(sinew_matrix[BONE_COUNT]));
    }
}

static void a_machine_whose_state_is_gone_goes_to_its_start(void **state) {
    (void)state;
    start(NESTED, "run");
    step(0);
    play("run", 1);
    step(0.25);
    events();
    RELOAD(NESTED, "jog");
    expect_events("end walk>run!");
    expect_xs(0.25, 0.25);
    expect_events("enter walk");
    expect_near(state_of("main", NULL).time, 0.5, 1e-9);
}

static void a_fade_from_a_state_that_is_gone_ends_once(void **state) {
    (void)state;
    start("root: " MACHINE("states: {a: @x0, b: @fast}"));
    play("b", 1);
    step(0.25);
    events();
    RELOAD("root: " MACHINE("states: {z: @x0, b: @fast}"));
    expect_xs(0.25, 5);
    expect_events("end a>b!");
    step(1);
    expect_events("");
}

static void fewer_slots_drop_the_oldest_fades_and_end_each_once(void **state) {
    (void)state;
    start("root: " MACHINE(
        "states: {a: @x0, b: @x1, c: @x2, d: @x3}, transitions: [{from: a, to: b, duration: 1}, "
        "{from: b, to: c, duration: 1}, {from: c, to: d, duration: 1}]"));
    step(0.25);
    events();
    RELOAD("root: " MACHINE("max_active: 2, states: {a: @x0, b: @x1, c: @x2, d: @x3}"));
    expect_events("end a>b!, end b>c!");
    expect_xs(0.25, 2.5, 2.75, 3);
    expect_events("end c>d");
}

static void nodes_are_matched_by_name_or_else_by_path(void **state) {
    (void)state;
    start(
        "root: {type: blend, alpha: 0.5, inputs: [{type: clip, clip: ramp, name: named}, @ramp]}");
    step(0.5);
    RELOAD("root: {type: blend, alpha: 0.5, inputs: [@x0, @ramp2]}");
    expect_xs(0, 0.5);
    RELOAD(
        "root: {type: blend, alpha: 0.5, inputs: [@x0, {type: clip, clip: ramp2, name: named}]}");
    expect_xs(0.25, 0.125);
    RELOAD("root: {type: clip, clip: fast, name: named}");
    expect_xs(0, 1.25);
    RELOAD("root: {type: blend_space, name: named, x: 0, samples: [{clip: fast, at: 0}]}");
    expect_xs(0, 0);
}

static void lists_may_shrink_under_a_running_node(void **state) {
    (void)state;
    start("root: {type: select, index: 2, inputs: [@x0, @x0, "
          "{type: random, name: r, duration: 0.2, clips: [{clip: x1, chance: 1e-6}, x2, x3]}]}");
    steps(9, 0.1);
    RELOAD("root: {type: select, index: 2, inputs: [{type: random, name: r, clips: [x10]}]}");
    expect_xs(0.1, 10, 10);
    RELOAD("root: {type: reference, name: r}");
    expect_xs(0.1, 100);
}

static void parameters_overrides_and_snapshots_carry_over_by_name(void **state) {
    (void)state;
#define SNAPPED "{type: blend, alpha: 0.5, inputs: [@x1, {type: snapshot, pose: held}]}"
    start("params: {kept: 0, retyped: 0, gone: 0}, root: " SNAPPED);
    set("kept", 4);
    set("retyped", 5);
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "x1", .with = "x20"}, 1,
                                       &last_error));
    step(0.1);
    expect_ok(sinew_character_snapshot(hero, "held", NULL, &last_error));
    RELOAD("params: {fresh: 7, retyped: true, kept: 9}, clips: {x3: {}}, "
           "root: {type: set_curve, curves: {sum: '100 * fresh + 10 * retyped + kept'}, "
           "input: " SNAPPED "}");
    expect_xs(0.1, (20 + 60) / 2.0);
    expect_near(curve("sum"), 714, 0);
}

static void an_inertial_blend_goes_on(void **state) {
    (void)state;
#define INERTIAL                                                                              \
    "root: {type: inertial, input: {type: select, index: on, inertial: true, duration: 0.2, " \
    "inputs: [@x1, @x0]}}"
    start(PARAMS INERTIAL);
    steps(2, 0.05);
    set("on", true);
    expect_xs(0.05, 0.8965);
    RELOAD("params: {on: false}, " INERTIAL);
    expect_xs(0.05, 0.5, 0.1035, 0);
}

static sinew_graph *graph_for(const sinew_mesh *mesh, const char *root) {
    sinew_track track =
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 4, 0, 0));
    sinew_model *model;
    sinew_builder *builder;
    sinew_graph *graph;
    expect_ok(sinew_model_create(&(sinew_model_desc){.mesh = mesh}, &model, &last_error));
    expect_ok(sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &last_error));
    sinew_builder_add_clip(builder, "ramp", clip_with(mesh, track));
    expect_ok(sinew_item_set_json(sinew_builder_top(builder), "root", json(root), &last_error));
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error));
    sinew_builder_destroy(builder);
    sinew_model_release(model);
    return keep_graph(graph);
}

#define SMOOTHED        \
    "{type: inertial, " \
    "input: {type: layer, weight: 0, over: {type: snapshot, pose: held}, base: @ramp}}"

static void a_character_follows_its_graph_to_another_mesh(void **state) {
    (void)state;
    start("root: " SMOOTHED);
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "ramp", .with = "fast"}, 1,
                                       &last_error));
    expect_xs(0.25, 2.5);
    const sinew_mesh *mesh = simple_mesh();
    expect_ok(sinew_character_set_graph(hero, graph_for(mesh, SMOOTHED), &last_error));
    assert_ptr_equal(sinew_character_mesh(hero), mesh);
    expect_x(1);
    expect_xs(0.25, 2);
}

static void a_whole_world_moves_or_none_of_it(void **state) {
    (void)state;
    sinew_graph *old = graph_of("root: @ramp"), *alien = graph_for(simple_mesh(), "@ramp");
    expect_ok(sinew_world_replace_graph(stage.world, old, alien, &last_error));
    sinew_character first = character_of(old), bystander = character_of(graph_of("root: @x3"));
    expect_ok(sinew_character_create(stage.world,
                                     &(sinew_character_desc){.graph = old, .mesh = stage.mesh},
                                     &hero, &last_error));
    step(0.25);
    expect_error(sinew_world_replace_graph(stage.world, old, alien, &last_error),
                 SINEW_ERROR_MISMATCH, "skeleton");
    assert_ptr_equal(sinew_character_graph(first), old);
    expect_ok(sinew_world_replace_graph(stage.world, old, graph_of("root: @fast"), &last_error));
    expect_xs(0.25, 5);
    hero = first;
    expect_x(5);
    hero = bystander;
    expect_x(3);
}

static void old_graphs_are_freed_however_busy_the_world_is(void **state) {
    (void)state;
    sinew_graph *fading = graph_of(
        "root: " MACHINE("states: {a: @x0, b: @x1}, transitions: [{from: a, to: b, duration: 1}]"));
    start("root: @ramp");
    long live = 0;
    for (int i = 0; i < 40; i++) {
        sinew_character passing = character_of(fading);
        step(0.01);
        sinew_character_destroy(passing);
        sinew_builder *builder;
        expect_ok(sinew_builder_from_graph(sinew_character_graph(hero), &builder, &last_error));
        sinew_item_set_number(sinew_item_object(sinew_builder_top(builder), "root"), "rate", i);
        expect_ok(sinew_character_edit(hero, builder, &last_error));
        sinew_builder_destroy(builder);
        if (i == 9) live = stage.memory.live;
    }
    assert_int_equal(stage.memory.live, live);
}

/* The shared graph with one word changed, wherever it stands. */
static const sinew_graph *variant(const char *word, const char *with) {
    char text[4096] = "";
    const char *rest = everything;
    for (const char *at; (at = strstr(rest, word)); rest = at + strlen(word))
        snprintf(text + strlen(text), sizeof text - strlen(text), "%.*s%s", (int)(at - rest), rest,
                 with);
    return graph_of("%s%s", text, rest);
}

static long open_fades;

static void count_fades(const sinew_event *event, void *user) {
    (void)user;
    open_fades += (event->type == SINEW_EVENT_TRANSITION_STARTED) -
                  (event->type == SINEW_EVENT_TRANSITION_ENDED);
    assert_true(open_fades >= 0);
}

static void any_orders_and_reloads_keep_the_plan_sound_and_end_every_fade(void **state) {
    (void)state;
    const sinew_graph *graphs[] = {
        graph_of("%s", everything),
        variant("swing", "sway"),
        variant("move", "go_on"),
        variant("arms", "hands"),
        variant("legs", "feet"),
        variant("ramp06", "point"),
        variant("masks:", "max_activations: 2, masks:"),
        variant("masks:", "max_activations: 5, masks:"),
        variant("states:", "max_active: 2, states:"),
        variant(", profile: quick", ""),
        variant("type: layer,", "type: layer, resume: true,"),
        variant("{head: 0.5}", "{head: 0.5, hand: 0.1}"),
        variant("type: conduit, when: on", "type: reference"),
        variant("dle: {type: random,", "dle: {type: conduit}, was_idle: {type: random,"),
        graph_of(PARAMS "root: @ramp")};
    static const char *const states[] = {"idle", "gate", "move", "odd", "swing", "point"};
    hero = character_of(graphs[0]);
    stage.handler = count_fades;
    rng r = {9};
    for (uint32_t frame = 0; frame < 20000; frame++) {
        const char *name = states[rng_below(&r, COUNT(states))];
        sinew_play_options options = {.fade = 0.2 * rng_below(&r, 4),
                                      .inertial = rng_below(&r, 5) == 0,
                                      .only_if_different = rng_below(&r, 3) == 0};
        drive(hero, 9, frame);
        /* The graph may lack the name. */
        if (rng_below(&r, 3) == 0) sinew_character_play(hero, name, &options, NULL);
        if (rng_below(&r, 20) == 0) sinew_character_seek(hero, frame % 2 ? name : NULL, 0.3, NULL);
        if (rng_below(&r, 20) == 0)
            sinew_character_override(
                hero, &(sinew_override){.clip = "ramp", .with = frame % 2 ? "point" : "x20"}, 1,
                NULL);
        if (rng_below(&r, 200) == 0) expect_ok(sinew_character_reset(hero, &last_error));
        if (rng_below(&r, 5) == 0)
            expect_ok(
                sinew_character_set_graph(hero, graphs[rng_below(&r, COUNT(graphs))], &last_error));
        if (rng_below(&r, 8) == 0) dump();
        if (rng_below(&r, 8)) step(0.02 * rng_below(&r, 4));
        uint32_t count;
        const sinew_op *ops = sinew_character_plan(hero, &count);
        expect_ok(sinew_plan_check(stage.mesh, ops, count, &last_error));
        expect_near(model_position(HAND).x, 0, 1000);
    }
    sinew_warnings warnings = sinew_character_get_warnings(hero);
    assert_int_equal(warnings.broken_plans + warnings.dropped_events, 0);
    sinew_character_destroy(hero);
    assert_int_equal(open_fades, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_fade_goes_on_when_states_are_reordered_and_wrapped),
        GRAPH_TEST(every_activation_of_a_nested_machine_keeps_its_place),
        GRAPH_TEST(a_machine_whose_state_is_gone_goes_to_its_start),
        GRAPH_TEST(a_fade_from_a_state_that_is_gone_ends_once),
        GRAPH_TEST(fewer_slots_drop_the_oldest_fades_and_end_each_once),
        GRAPH_TEST(nodes_are_matched_by_name_or_else_by_path),
        GRAPH_TEST(lists_may_shrink_under_a_running_node),
        GRAPH_TEST(parameters_overrides_and_snapshots_carry_over_by_name),
        GRAPH_TEST(an_inertial_blend_goes_on),
        GRAPH_TEST(a_character_follows_its_graph_to_another_mesh),
        GRAPH_TEST(a_whole_world_moves_or_none_of_it),
        GRAPH_TEST(old_graphs_are_freed_however_busy_the_world_is),
        GRAPH_TEST(any_orders_and_reloads_keep_the_plan_sound_and_end_every_fade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
