/* How one state machine chooses and fades. */
#include "harness.h"

#define ABC "states: {a: @x0, b: @x10, c: @x20}, "

/* One that has had an update in its first state, if no transition holds then. */
static void start_machine(const char *keys) {
    start(PARAMS "root: " MACHINE("%s"), keys);
    step(0);
    events();
}

static void expect_weights(double a, double b, double c) {
    expect_weight("a", a);
    expect_weight("b", b);
    expect_weight("c", c);
    expect_x(10 * b + 20 * c);
}

static void a_fade_and_its_clip_advance_in_the_update_that_starts_them(void **state) {
    (void)state;
    start_machine(
        "states: {a: @x0, b: @ramp}, transitions: [{from: a, to: b, when: go, duration: 0.2}]");
    trigger("go");
    for (int i = 1; i <= 4; i++) {
        step(0.05);
        expect_state("b");
        expect_weight("b", 0.25 * i);
        expect_time("b", 0.05 * i);
        expect_near(state_of(NULL, NULL).time, 0.05 * i, 1e-9);
        assert_int_equal(state_of(NULL, NULL).fading, i < 4);
        assert_false(state_of(NULL, "a").current);
    }
    assert_int_equal(state_of(NULL, NULL).id, sinew_id_of("b"));
}

static void the_target_is_current_and_updated_at_no_weight(void **state) {
    (void)state;
    start_machine(ABC "transitions: [{from: a, to: b, when: go, duration: 0.2}]");
    trigger("go");
    step(0);
    expect_state("b");
    expect_weights(1, 0, 0);
    assert_non_null(player("b").clip);
}

static void it_starts_in_the_named_state(void **state) {
    (void)state;
    start("root: " MACHINE(ABC "start: c"));
    expect_x(20);
    expect_events("");
    step(0.1);
    expect_events("enter c");
}

static void any_state_goes_first_then_priority_then_order(void **state) {
    (void)state;
    start_machine(
        "states: {a: @x0, b: @x1, c: @x2, d: @x3}, max_transitions: 1, transitions: ["
        "{from: a, to: b, when: go}, {from: a, to: c, when: 'go && v > 0', priority: -1}, "
        "{from: a, to: d, when: 'go && v > 0', priority: -1}, "
        "{from: '*', to: d, when: 'go && v > 1', priority: 9}]");
    for (int i = 0; i < 3; i++) {
        set("v", (float)i);
        trigger("go");
        expect_xs(0.1, i + 1);
        play("a", 0);
        step(0.1);
    }
}

static void a_transition_to_the_current_state_is_passed_over(void **state) {
    (void)state;
    start_machine(ABC "transitions: [{from: '*', to: a, when: go}, {from: a, to: b, when: go}]");
    trigger("go");
    step(0.1);
    expect_state("b");
}

static void a_trigger_is_spent_or_expires(void **state) {
    (void)state;
    start_machine(ABC "transitions: [{from: a, to: c, when: 'go && on'}, "
                      "{from: a, to: b, when: go}, {from: b, to: c, when: 'go || hit'}]");
    trigger("hit");
    expect_xs(0.1, 0);
    trigger("go");
    trigger("go");
    expect_xs(0.1, 10, 10);
}

static void a_spent_trigger_does_not_reach_a_later_machine(void **state) {
    (void)state;
#define TWO "states: {a: @x0, b: @x1}, transitions: [{from: a, to: b, when: go}]"
    start(PARAMS "root: {type: layer, base: " MACHINE(
        TWO) ", over: {type: state_machine, name: upper, " TWO "}}");
    trigger("go");
    step(0.1);
    assert_string_equal(current("main"), "b");
    assert_string_equal(current("upper"), "a");
    trigger("go");
    step(0.1);
    assert_string_equal(current("upper"), "b");
}

static void a_fade_comes_in_over_the_whole_earlier_mix(void **state) {
    (void)state;
    start_machine(ABC "transitions: [{from: a, to: b, when: go, duration: 0.2}, "
                      "{from: b, to: c, when: go, duration: 0.2}]");
    trigger("go");
    step(0.05);
    expect_events("exit a, start a>b, enter b");
    step(0.05);
    trigger("go");
    step(0.05);
    expect_weights(0.1875, 0.5625, 0.25);
    expect_events("exit b, start b>c, enter c");
    step(0.05);
    expect_weights(0, 0.5, 0.5);
    expect_events("end a>b!");
    steps(2, 0.05);
    expect_events("end b>c");
}

static void a_quicker_fade_drops_all_that_is_under_it(void **state) {
    (void)state;
    start_machine(ABC "transitions: [{from: a, to: b, duration: 9}, {from: b, to: c, when: go}]");
    trigger("go");
    step(0.05);
    expect_weights(0, 0, 1);
    expect_events("exit b, start b>c, enter c, end a>b!, end b>c");
}

static void an_interrupted_fade_never_jumps(void **state) {
    (void)state;
    start_machine(ABC "transitions: [{from: a, to: b, duration: 1}]");
    steps(30, 1.0 / 60);
    expect_x(5);
    play("c", 1);
    for (int i = 0; i < 60; i++) {
        double before = hip_x();
        step(1.0 / 60);
        expect_near(hip_x(), before, 0.5);
    }
    expect_x(20);
}

/* Where a fade from a to b goes when `v` picks which ways out hold. */
static const char *interrupted(const char *keys, float v) {
    start(PARAMS "root: " MACHINE("max_transitions: 1, states: {a: @x0, "
                                  "b: @x0, early: @x0, late: @x0, next: @x0, any: @x0}, "
                                  "transitions: [{from: a, to: early, when: 'v == 1'}, "
                                  "{from: a, to: b, duration: 1, reenter: true, %s}, "
                                  "{from: a, to: late, when: 'v == 2 || v == 3'}, "
                                  "{from: b, to: next, when: 'v >= 3'}, "
                                  "{from: '*', to: any, when: 'v == 5'}]"),
          keys);
    step(0.1);
    set("v", v);
    step(0.1);
    if (v == 0) expect_near(state_of(NULL, NULL).time, 0.2, 1e-9);
    return current(NULL);
}

static void the_running_transition_says_who_may_interrupt_it(void **state) {
    (void)state;
    static const struct {
        const char *keys, *states[6];
    } cases[] = {{"priority: 0", {"b", "b", "b", "next", "next", "any"}},
                 {"interruption: source", {"b", "early", "late", "late", "b", "any"}},
                 {"interruption: source, ordered: true", {"b", "early", "b", "b", "b", "any"}},
                 {"interruption: source_first", {"b", "early", "late", "late", "next", "any"}},
                 {"interruption: target_first", {"b", "early", "late", "next", "next", "any"}},
                 {"interruption: none", {"b", "b", "b", "b", "b", "any"}}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        for (int v = 0; v < 6; v++)
            assert_string_equal(interrupted(cases[i].keys, (float)v), cases[i].states[v]);
    }
}

static void a_state_fades_into_itself(void **state) {
    (void)state;
    start_machine("states: {a: @ramp}, "
                  "transitions: [{from: a, to: a, when: hit, duration: 0.2, reenter: true}]");
    step(0.3);
    trigger("hit");
    expect_xs(0.05, 0.75 * 0.35 + 0.25 * 0.05);
    expect_time("a", 0.05);
    expect_near(player("a").weight, 0.25, 1e-6);
    expect_weight("a", 1);
    expect_events("exit a, start a>a, enter a");
}

static void a_restart_never_shows_the_rest_pose(void **state) {
    (void)state;
    start_machine("states: {a: @fast}");
    step(0.4);
    play("a", 0.2);
    expect_xs(0.1, 3);
}

static void restarting_on_every_update_takes_no_more_memory(void **state) {
    (void)state;
    start_machine("states: {a: @fast}");
    long allocations = stage.memory.allocations, open = 0;
    for (int i = 0; i < 10000; i++) {
        play("a", 0.2);
        step(1.0 / 60);
        expect_time("a", 1.0 / 60);
        expect_weight("a", 1);
        assert_true(hip_x() > 0 && hip_x() < 8 * 10.0 / 60);
        for (sinew_event event; sinew_world_poll(stage.world, &event);)
            open += (event.type == SINEW_EVENT_TRANSITION_STARTED) -
                    (event.type == SINEW_EVENT_TRANSITION_ENDED);
        uint32_t op_count;
        sinew_character_plan(hero, &op_count);
        assert_in_range(op_count, 1, 8);
    }
    assert_int_equal(open, 7);
    assert_int_equal(stage.memory.allocations, allocations);
    assert_int_equal(sinew_character_get_warnings(hero).dropped_events, 0);
}

static void one_activation_too_many_gives_the_oldest_weight_to_the_next(void **state) {
    (void)state;
    static const char *const graphs[] = {"root: " MACHINE(ABC "max_active: 2"),
                                         "max_activations: 2, root: " MACHINE(ABC "start: a")};
    for (uint32_t i = 0; i < COUNT(graphs); i++) {
        start("%s", graphs[i]);
        play("b", 0.2);
        step(0.05);
        play("c", 0.2);
        step(0.05);
        expect_weights(0, 0.75, 0.25);
        assert_int_equal(sinew_character_get_warnings(hero).early_drops, 1);
    }
}

/* The number of the update in which the machine leaves state a. */
static int leaves_in(const char *node, const char *keys, double dt) {
    start(PARAMS "root: " MACHINE("states: {a: %s, b: @x0}, transitions: [{from: a, to: b, %s}]"),
          node, keys);
    for (int i = 1; i < 100; i++) {
        step(dt);
        if (strcmp(current(NULL), "b") == 0) return i;
    }
    return 0;
}

static void at_end_leaves_the_fade_time_to_spare(void **state) {
    (void)state;
    assert_int_equal(leaves_in("@ramp", "at_end: true, duration: 0.2", 0.05), 17);
    assert_int_equal(leaves_in("@ramp", "when: at_end, duration: 0.2", 0.05f), 17);
    assert_int_equal(leaves_in("@ramp2", "at_end: true, duration: 0.1, relative: true", 0.05), 37);
    assert_int_equal(
        leaves_in("{type: clip, clip: ramp, rate: -2}", "at_end: true, duration: 0.2", 0.05), 7);
    assert_int_equal(leaves_in(LOOP, "at_end: true", 0.3), 5);
    assert_int_equal(leaves_in("@ramp", "at_end: true, duration: 5", 0.05), 2);
    assert_int_equal(leaves_in("@point", "at_end: true", 0.05), 2);
    assert_int_equal(leaves_in("{type: reference}", "at_end: true", 0.05), 0);
    assert_int_equal(leaves_in("@ramp", "at_end: true, when: on", 0.05), 0);
}

static void at_end_watches_the_heaviest_clip_and_the_first_of_equals(void **state) {
    (void)state;
    assert_int_equal(
        leaves_in("{type: blend, alpha: 0.5, inputs: [@ramp06, @ramp2]}", "at_end: true", 0.1), 7);
    assert_int_equal(
        leaves_in("{type: blend, alpha: 0.6, inputs: [@ramp06, @ramp2]}", "at_end: true", 0.1), 21);
}

static void an_exit_time_counts_clip_lengths(void **state) {
    (void)state;
    assert_int_equal(leaves_in("@ramp2", "exit_time: 0.25", 0.1), 6);
    assert_int_equal(leaves_in("@ramp", "exit_time: 0", 0.1), 2);
    assert_int_equal(leaves_in(LOOP, "when: 'exit_time(2.5)'", 0.1), 26);
    assert_int_equal(leaves_in("{type: clip, clip: ramp, rate: -1}", "exit_time: 0.3", 0.1), 4);
    /* A one-shot stays past it, and a loop passes it once a lap. */
    assert_int_equal(leaves_in("@ramp", "exit_time: 0.5, when: 'state_time > 0.65'", 0.1), 8);
    assert_int_equal(leaves_in(LOOP, "exit_time: 0.5, when: 'state_time > 0.65'", 0.1), 16);
}

static void a_state_that_plays_out_gets_a_last_update(void **state) {
    (void)state;
    for (int cancelled = 0; cancelled < 2; cancelled++) {
        start("root: " MACHINE("states: {a: @ramp, b: @x0}, "
                               "transitions: [{from: a, to: b, duration: 0.5, when: %s}]"),
              cancelled ? "'state_time >= 0.5'" : "at_end");
        expect_xs(0.25, 0.25, 0.5, 0.375, 0);
        assert_int_equal(player("a").finished, !cancelled);
        step(0.25);
        assert_null(player("a").clip);
    }
}

static void a_transition_has_an_offset_and_a_relative_duration(void **state) {
    (void)state;
    start_machine("states: {a: @ramp2, b: @ramp}, transitions: ["
                  "{from: a, to: b, when: go, duration: 0.2, relative: true, offset: 0.5}]");
    trigger("go");
    step(0.1);
    expect_weight("b", 0.25);
    expect_time("b", 0.6);
}

static void several_transitions_fire_in_one_update(void **state) {
    (void)state;
#define CHAIN ABC "transitions: [{from: a, to: b, duration: 0.2}, {from: b, to: c, duration: 0.2}]"
    start("root: " MACHINE(CHAIN));
    step(0.05);
    expect_weights(0.5625, 0.1875, 0.25);
    expect_events("enter a, exit a, start a>b, enter b, exit b, start b>c, enter c");
    start("root: " MACHINE(CHAIN ", max_transitions: 1"));
    step(0.05);
    expect_weights(0.75, 0.25, 0);
}

static void a_chain_stops_at_three_or_where_it_has_been(void **state) {
    (void)state;
    start("root: " MACHINE(
        "states: {a: @x0, b: @x1, c: @x2, d: @x3, e: @x10}, "
        "transitions: [{from: a, to: b}, {from: b, to: c}, {from: c, to: d}, {from: d, to: e}]"));
    expect_xs(0.1, 3, 10);
    start("root: " MACHINE(ABC "max_transitions: 16, transitions: [{from: a, to: b}, "
                               "{from: b, to: c}, {from: c, to: b}]"));
    expect_xs(0.1, 20);
}

static void a_resumed_state_keeps_its_clock_and_adds_its_weights(void **state) {
    (void)state;
    start_machine(
        "states: {a: {type: clip, clip: ramp, resume: true}, b: @x0}, transitions: ["
        "{from: a, to: b, when: go, duration: 0.2}, {from: b, to: a, when: go, duration: 0.2}]");
    trigger("go");
    steps(2, 0.05);
    trigger("go");
    expect_xs(0.05, 0.4375 * 0.15);
    expect_weight("a", 0.4375);
    expect_weight("b", 0.5625);
    expect_xs(0.05, 0.5 * 0.2, 0.75 * 0.25, 0.3);

    /* Once it has faded out, it starts afresh. */
    trigger("go");
    steps(4, 0.05);
    trigger("go");
    step(0.05);
    expect_time("a", 0.05);
}

static void a_machine_that_regains_weight_starts_again_unless_it_keeps_its_state(void **state) {
    (void)state;
    for (int keep = 0; keep < 2; keep++) {
        start(PARAMS
              "root: {type: select, index: on, inputs: [" MACHINE(ABC "keep_state: %s") ", @x1]}",
              keep ? "true" : "false");
        play("b", 0);
        expect_xs(0.1, 10);
        set("on", true);
        expect_xs(0.1, 1);
        expect_state("");
        set("on", false);
        expect_xs(0.1, keep ? 10 : 0);
    }
}

static void the_first_fade_can_be_skipped(void **state) {
    (void)state;
    start(PARAMS
          "root: " MACHINE(ABC "skip_first_fade: true, transitions: [{from: a, to: b, "
                               "duration: 0.2}, {from: b, to: c, when: go, duration: 0.2}]"));
    expect_xs(0.05, 10);
    trigger("go");
    expect_xs(0.05, 12.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_fade_and_its_clip_advance_in_the_update_that_starts_them),
        GRAPH_TEST(the_target_is_current_and_updated_at_no_weight),
        GRAPH_TEST(it_starts_in_the_named_state),
        GRAPH_TEST(any_state_goes_first_then_priority_then_order),
        GRAPH_TEST(a_transition_to_the_current_state_is_passed_over),
        GRAPH_TEST(a_trigger_is_spent_or_expires),
        GRAPH_TEST(a_spent_trigger_does_not_reach_a_later_machine),
        GRAPH_TEST(a_fade_comes_in_over_the_whole_earlier_mix),
        GRAPH_TEST(a_quicker_fade_drops_all_that_is_under_it),
        GRAPH_TEST(an_interrupted_fade_never_jumps),
        GRAPH_TEST(the_running_transition_says_who_may_interrupt_it),
        GRAPH_TEST(a_state_fades_into_itself),
        GRAPH_TEST(a_restart_never_shows_the_rest_pose),
        GRAPH_TEST(restarting_on_every_update_takes_no_more_memory),
        GRAPH_TEST(one_activation_too_many_gives_the_oldest_weight_to_the_next),
        GRAPH_TEST(at_end_leaves_the_fade_time_to_spare),
        GRAPH_TEST(at_end_watches_the_heaviest_clip_and_the_first_of_equals),
        GRAPH_TEST(an_exit_time_counts_clip_lengths),
        GRAPH_TEST(a_state_that_plays_out_gets_a_last_update),
        GRAPH_TEST(a_transition_has_an_offset_and_a_relative_duration),
        GRAPH_TEST(several_transitions_fire_in_one_update),
        GRAPH_TEST(a_chain_stops_at_three_or_where_it_has_been),
        GRAPH_TEST(a_resumed_state_keeps_its_clock_and_adds_its_weights),
        GRAPH_TEST(a_machine_that_regains_weight_starts_again_unless_it_keeps_its_state),
        GRAPH_TEST(the_first_fade_can_be_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
