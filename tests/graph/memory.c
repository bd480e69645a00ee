/* Frames allocate nothing, and a failed allocation changes and leaks nothing. */
#include "everything.h"

static void frames_orders_and_questions_allocate_nothing(void **state) {
    (void)state;
    start("%s", everything);
    long allocations = stage.memory.allocations;
    for (uint32_t frame = 0; frame < 1000; frame++) {
        drive(hero, 3, frame);
        if (frame % 50 > 35) play(frame % 2 ? "move" : "odd", 1);
        if (frame % 300 == 299) expect_ok(sinew_character_reset(hero, &last_error));
        expect_ok(sinew_character_snapshot(hero, "held", NULL, &last_error));
        step(0.03);
        dump();
        assert_true(isfinite(local(HAND).translation.x));
    }
    assert_int_equal(stage.memory.allocations, allocations);
    sinew_warnings warnings = sinew_character_get_warnings(hero);
    assert_int_equal(warnings.broken_plans + warnings.dropped_events + warnings.inertial_cuts, 0);
}

static void start_busy(void) {
    start("%s", everything);
    play("point", 1);
    step(0.1);
}

static sinew_result load_and_pack(void) {
    sinew_graph *graph;
    sinew_model *model = NULL;
    sinew_builder *builder = NULL;
    sinew_result result = try_graph(everything, &graph);
    if (!result) result = sinew_graph_to_model(graph, &model, &last_error);
    if (!result)
        result = sinew_builder_create(&(sinew_builder_desc){.model = model, .packed = true},
                                      &builder, &last_error);
    sinew_builder_destroy(builder);
    sinew_model_release(model);
    return result;
}

static void building_a_graph_may_run_out_of_memory(void **state) {
    (void)state;
    start_busy();
    fail_each_allocation(load_and_pack, NULL);
}

static sinew_result make_world(void) {
    sinew_world *world;
    sinew_character character;
    sinew_result result = sinew_world_create(
        &(sinew_world_desc){.threads = 2, .allocator = &stage.allocator}, &world, &last_error);
    if (!result)
        result = sinew_character_create(world, &(sinew_character_desc){.model = stage_model()},
                                        &character, &last_error);
    if (!result)
        result = sinew_character_add_blend_space(
            character, "move", &(sinew_blend_sample){.clip = "ramp"}, 1, &last_error);
    if (!result)
        result = sinew_character_create(
            world, &(sinew_character_desc){.graph = sinew_character_graph(hero)}, &character,
            &last_error);
    if (!result)
        result = sinew_character_override(
            character, &(sinew_override){.clip = "ramp", .with = "x20"}, 1, &last_error);
    sinew_world_destroy(world);
    return result;
}

static void making_a_world_may_run_out_of_memory(void **state) {
    (void)state;
    start_busy();
    fail_each_allocation(make_world, NULL);
}

static sinew_result edit(void) {
    sinew_builder *builder;
    sinew_result result =
        sinew_builder_from_graph(sinew_character_graph(hero), &builder, &last_error);
    sinew_item *machine = sinew_builder_find_node(builder, "arms");
    for (char name[] = "a"; name[0] <= 'z'; name[0]++) {
        sinew_builder_add_clip(builder, name, sinew_model_clip(stage_model(), 0));
        sinew_item_set_text(sinew_item_add_state(machine, name, "clip"), "clip", name);
        sinew_item_add_transition(machine, "point", name, "v > 5", 0.1);
    }
    if (!result) result = sinew_character_edit(hero, builder, &last_error);
    sinew_builder_destroy(builder);
    return result;
}

static void an_edit_that_runs_out_of_memory_changes_nothing(void **state) {
    (void)state;
    start_busy();
    fail_each_allocation(edit, NULL);
    expect_text(dump(), "point -> z");
}

static const sinew_graph *next_graph;

static sinew_result replace(void) {
    return sinew_world_replace_graph(stage.world, sinew_character_graph(hero), next_graph,
                                     &last_error);
}

static void a_reload_that_runs_out_of_memory_changes_nothing(void **state) {
    (void)state;
    start("root: @ramp");
    step(0.5);
    next_graph = graph_of("%s", everything);
    fail_each_allocation(replace, NULL);
    assert_ptr_equal(sinew_character_graph(hero), next_graph);
}

static void a_crowd_that_all_change_state_at_once_loses_no_event(void **state) {
    (void)state;
    sinew_graph *graph =
        graph_of("root: " MACHINE("states: {a: @x0, b: @x1}, transitions: [{from: a, to: b}]"));
    for (int i = 0; i < 100; i++) character_of(graph);
    stage.memory.fail_at = stage.memory.allocations + 1;
    step(0.1);
    uint32_t count = 0;
    for (sinew_event event; sinew_world_poll(stage.world, &event);) count++;
    step(0);
    for (sinew_event event; sinew_world_poll(stage.world, &event);) count++;
    assert_int_equal(count, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(frames_orders_and_questions_allocate_nothing),
        GRAPH_TEST(building_a_graph_may_run_out_of_memory),
        GRAPH_TEST(making_a_world_may_run_out_of_memory),
        GRAPH_TEST(an_edit_that_runs_out_of_memory_changes_nothing),
        GRAPH_TEST(a_reload_that_runs_out_of_memory_changes_nothing),
        GRAPH_TEST(a_crowd_that_all_change_state_at_once_loses_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
