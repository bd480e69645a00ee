/* Conduits and nested machines. */
#include "harness.h"

static void a_conduit_is_passed_only_if_a_chain_leads_on(void **state) {
    (void)state;
    start(PARAMS "root: " MACHINE(
        "states: {a: @x0, gate: {type: conduit, when: on}, b: @x10, c: @x20}, transitions: ["
        "{from: a, to: gate, when: go, duration: 9}, {from: gate, to: c, when: 'v > 1'}, "
        "{from: gate, to: b, when: 'v > 0 && hit', duration: 0.2}, "
        "{from: b, to: c, when: 'go || hit'}]"));
    for (int i = 0; i < 3; i++) {
        set("on", i == 0 ? 0 : 1);
        set("v", i == 1 ? 0 : 1);
        trigger("go");
        trigger("hit");
        expect_xs(0.05, i == 2 ? 2.5 : 0);
    }
    expect_events("exit a, start a>b, enter b");
    expect_error(sinew_character_play(hero, "gate", NULL, &last_error), SINEW_ERROR_MISMATCH,
                 "conduit");
}

static void a_dead_end_spends_nothing_and_a_ring_of_conduits_ends(void **state) {
    (void)state;
    start(PARAMS "root: " MACHINE("max_transitions: 1, states: {a: @x0, p: {type: conduit}, "
                                  "q: {type: conduit}, r: {type: conduit}, b: @x10}, "
                                  "transitions: [{from: a, to: p}, "
                                  "{from: p, to: q, when: go}, {from: q, to: p}, "
                                  "{from: p, to: r}, {from: r, to: b, when: go}]"));
    expect_xs(0.1, 0);
    trigger("go");
    expect_xs(0.1, 10);
}

static void a_machine_that_starts_in_a_closed_conduit_waits(void **state) {
    (void)state;
    start(PARAMS "root: " MACHINE("states: {gate: {type: conduit}, b: @x10}, "
                                  "transitions: [{from: gate, to: b, when: on, duration: 1}]"));
    expect_xs(0.1, 100, 100);
    expect_state("");
    expect_text(dump(), "gate -> b: needs on");
    set("on", true);
    expect_xs(0.1, 10);
    expect_events("enter b");
}

#define INNER                                                                      \
    "{type: state_machine, name: inner, "                                          \
    "states: {walk: @x3, run: @x10, done: {type: clip, clip: x20, final: true}}, " \
    "transitions: [{from: walk, to: run, when: hit, duration: 0.2}, "              \
    "{from: run, to: done, when: 'on || hit'}]}"

static void start_nested(void) {
    start(PARAMS "root: " MACHINE(
        "states: {idle: @x1, move: " INNER
        "}, transitions: [{from: idle, to: move, when: go, duration: 0.2}, "
        "{from: move, to: idle, when: 'go || v > 0 && hit || is_final(inner)', duration: 0.2}]"));
    step(0.1);
}

static void fades_into_and_out_of_a_nested_machine_never_show_the_rest_pose(void **state) {
    (void)state;
    start_nested();
    for (int round = 0; round < 2; round++) {
        trigger("go");
        expect_xs(0.05, 1.5, 2, 2.5, 3, 3);
        trigger("go");
        expect_xs(0.05, 2.5, 2, 1.5, 1, 1);
    }
}

static void weights_multiply_and_each_entry_starts_the_inner_machine_afresh(void **state) {
    (void)state;
    start_nested();
    trigger("go");
    trigger("hit");
    step(0.05);
    expect_events(
        "exit idle, start idle>move, enter move, enter walk, exit walk, start walk>run, enter run");
    expect_near(state_of("inner", "run").weight, 0.25, 1e-6);
    expect_near(player("run").weight, 0.0625, 1e-6);
    play("idle", 0);
    step(0.05);
    expect_events(
        "exit move, start move>idle, enter idle, end idle>move!, end walk>run!, end move>idle");
    assert_string_equal(current("inner"), "");
    trigger("go");
    step(1);
    assert_string_equal(current("inner"), "walk");
}

static void the_outer_machine_chooses_first(void **state) {
    (void)state;
    start_nested();
    trigger("go");
    step(1);
    set("v", 1);
    trigger("hit");
    expect_xs(0.05, 2.5);
    assert_string_equal(current("inner"), "walk");
}

static void the_outer_machine_sees_a_final_state(void **state) {
    (void)state;
    start_nested();
    set("on", true);
    trigger("go");
    trigger("hit");
    expect_xs(1, 20, 1);
}

static void a_nested_state_is_played_with_those_around_it(void **state) {
    (void)state;
    start_nested();
    play("run", 0.2);
    expect_xs(0.05, 1 + 0.25 * 9);
    expect_state("move");
    expect_near(state_of("inner", "run").weight, 1, 0);
    step(1);
    play("walk", 0.2);
    expect_xs(0.05, 10 - 0.25 * 7);
    expect_weight("move", 1);
    expect_near(state_of("main", NULL).time, 1.1, 1e-9);
}

static void a_nested_state_can_be_played_while_its_machine_fades_out(void **state) {
    (void)state;
    start_nested();
    play("run", 0);
    step(0.1);
    play("idle", 0.2);
    step(0.1);
    play("walk", 0.2);
    expect_xs(0.05, 0.75 * (0.25 * 10 + 0.75 * 1) + 0.25 * 3);
}

static void a_later_order_cancels_one_for_a_nested_state(void **state) {
    (void)state;
    start_nested();
    play("run", 0);
    play("idle", 0);
    expect_xs(0.1, 1);
    trigger("go");
    expect_xs(1, 3);
}

static void nested_machines_restart_on_every_update_in_their_shared_slots(void **state) {
    (void)state;
    for (int slots = 0; slots <= 9; slots += 3) {
        start("max_activations: %d, root: " MACHINE(
                  "states: {move: {type: state_machine, name: inner, states: {walk: @x3, "
                  "run: @x10}, transitions: [{from: walk, to: run, duration: 1}, "
                  "{from: run, to: run, reenter: true, duration: 1}]}}"),
              slots);
        long allocations = stage.memory.allocations, open = 0;
        for (int i = 0; i < 200; i++) {
            if (i % 5 < 3) play("move", 1);
            step(0.01);
            assert_true(hip_x() >= 3 - 1e-4 && hip_x() <= 10 + 1e-4);
            if (i == 199) sinew_character_destroy(hero);
            for (sinew_event event; sinew_world_poll(stage.world, &event);)
                open += (event.type == SINEW_EVENT_TRANSITION_STARTED) -
                        (event.type == SINEW_EVENT_TRANSITION_ENDED);
        }
        assert_int_equal(open, 0);
        assert_int_equal(stage.memory.allocations, allocations);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_conduit_is_passed_only_if_a_chain_leads_on),
        GRAPH_TEST(a_dead_end_spends_nothing_and_a_ring_of_conduits_ends),
        GRAPH_TEST(a_machine_that_starts_in_a_closed_conduit_waits),
        GRAPH_TEST(fades_into_and_out_of_a_nested_machine_never_show_the_rest_pose),
        GRAPH_TEST(weights_multiply_and_each_entry_starts_the_inner_machine_afresh),
        GRAPH_TEST(the_outer_machine_chooses_first),
        GRAPH_TEST(the_outer_machine_sees_a_final_state),
        GRAPH_TEST(a_nested_state_is_played_with_those_around_it),
        GRAPH_TEST(a_nested_state_can_be_played_while_its_machine_fades_out),
        GRAPH_TEST(a_later_order_cancels_one_for_a_nested_state),
        GRAPH_TEST(nested_machines_restart_on_every_update_in_their_shared_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
