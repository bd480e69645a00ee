/* The debug dump. */
#include "harness.h"

static void start_busy(void) {
    start(
        "params: {v: 0.5, on: false, go: trigger}, masks: {upper: {spine: 1}}, "
        "poses: {p: @ramp2}, root: {type: layer, mask: upper, weight: v, "
        "over: {type: select, index: 1, inputs: [@x20, {type: cached, pose: p}]}, base: " MACHINE(
            "states: {a: @x0, b: @ramp, c: @x1, gate: {type: conduit, when: on}}, "
            "transitions: [{from: a, to: b, duration: 1}, "
            "{from: b, to: c, when: 'v > 2 && v < 9 && (on || go)'}, "
            "{from: b, to: a, at_end: true, duration: 0.1}, {from: b, to: gate}, {from: gate, "
            "to: c}, {from: '*', to: b, when: 'state_time > 0'}, {from: '*', to: c, when: go}]") "}");
    step(0.25);
}

static void list_line(const sinew_dump_line *line, void *user) {
    char *text = user;
    size_t length = strlen(text);
    if (line->kind == SINEW_DUMP_NODE)
        assert_ptr_equal(
            sinew_graph_get_node(sinew_character_graph(hero), (uint32_t)line->node).item,
            line->item);
    if (line->kind >= SINEW_DUMP_NODE && line->kind <= SINEW_DUMP_STATE)
        snprintf(text + length, 1024 - length, "%u %s %g %g; ", line->depth, line->name,
                 (double)line->weight, line->time);
}

static void list_details(const sinew_dump_line *line, void *user) {
    char *text = user;
    size_t length = strlen(text), tail = strlen(line->detail);
    assert_string_equal(line->text + strlen(line->text) - tail, line->detail);
    if (line->kind == SINEW_DUMP_CLIP || line->kind == SINEW_DUMP_STATE || tail)
        snprintf(text + length, 1024 - length, "%s %g/%g%s [%s]; ", line->name, line->faded,
                 line->duration, line->current ? " current" : "", line->detail);
}

static void a_tool_need_not_read_the_text(void **state) {
    (void)state;
    start_busy();
    char text[1024] = "";
    expect_ok(sinew_character_dump(hero, list_details, text, &last_error));
    expect_text(text, "layer 0/0 [alpha 0.500]; ");
    expect_text(text, "a 0/0 []; x0 0/1 []; b 0.25/1 current []; ramp 0/1 []; ");
    expect_text(text, "ramp2 0/2 []; ");
}

static void note_way_in(const sinew_dump_line *line, void *user) {
    if (line->kind == SINEW_DUMP_STATE && line->current) sinew_item_path(line->item, user, 64);
}

static void a_state_names_the_transition_that_led_to_it(void **state) {
    (void)state;
    start(PARAMS
          "root: " MACHINE("start: a, states: {a: @x0, b: @x1}, transitions: [{from: a, to: b, "
                           "when: hit, duration: 1}, {from: a, to: b, when: go, duration: 1}]"));
    char path[64] = "";
    expect_ok(sinew_character_trigger(hero, "go", &last_error));
    step(0.25);
    expect_ok(sinew_character_dump(hero, note_way_in, path, &last_error));
    assert_string_equal(path, "root.transitions[1]");
    expect_ok(sinew_character_play(hero, "b", &(sinew_play_options){.fade = 1}, &last_error));
    step(0.25);
    expect_ok(sinew_character_dump(hero, note_way_in, path, &last_error));
    assert_string_equal(path, "");
}

static void it_lists_the_relevant_nodes_in_graph_order(void **state) {
    (void)state;
    start_busy();
    char text[1024] = "";
    expect_ok(sinew_character_dump(hero, list_line, text, &last_error));
    assert_string_equal(
        text, "0 layer 1 0; 1 state_machine 1 0; 2 a 0.75 0.25; 3 clip 0.75 0; 4 x0 0.75 0.25; "
              "2 b 0.25 0.25; 3 clip 0.25 0; 4 ramp 0.25 0.25; 1 select 0.5 0; 2 cached 0.5 0; 0 "
              "clip 0.5 0; 1 ramp2 0.5 0.25; ");
    expect_text(dump(), "param v = 0.5\n");
    expect_text(dump(), "alpha 0.500");
    expect_text(dump(), "fade 0.250 of 1.000 s");
    expect_text(dump(), "layer under \"upper\"  weight 0.500");
    expect_text(dump(), "store \"p\"");
}

static void it_says_what_holds_each_transition_back(void **state) {
    (void)state;
    start_busy();
    expect_text(dump(), "b -> c: needs v > 2 (v is 0.5) and [on (on is 0) or go (go is 0)]");
    expect_text(
        dump(),
        "b -> a: needs at most 0.1 s left (the clip is at 0.25 of its length, with 0.75 s left)");
    expect_text(dump(), "b -> gate: the conduit needs on");
    expect_text(dump(), "* -> b: that is the current state");
    trigger("go");
    expect_text(dump(), "* -> c: holds now");

    start("root: " MACHINE("states: {a: @x0, b: @x1}, transitions: ["
                           "{from: a, to: b, duration: 1, interruption: none}, {from: b, to: a}]"));
    step(0.1);
    expect_text(dump(), "b -> a: may not interrupt");
}

static void taking_it_changes_nothing(void **state) {
    (void)state;
    start_busy();
    sinew_character twin = hero;
    hero = character_of(sinew_character_graph(twin));
    expect_ok(sinew_character_reset(twin, &last_error));
    for (int i = 0; i < 30; i++) {
        if (i % 7 == 3) {
            trigger("go");
            expect_ok(sinew_character_trigger(twin, "go", &last_error));
        }
        dump();
        step(0.1);
        assert_memory_equal(sinew_character_matrices(hero), sinew_character_matrices(twin),
                            sizeof(sinew_matrix[BONE_COUNT]));
    }
    char text[8192];
    sinew_character_dump_text(twin, text, sizeof text);
    assert_string_equal(text, dump());
}

static void the_text_is_cut_to_fit(void **state) {
    (void)state;
    start_busy();
    char text[8];
    assert_int_equal(sinew_character_dump_text(hero, text, sizeof text), strlen(dump()));
    assert_int_equal(sinew_character_dump_text(hero, NULL, 0), strlen(dump()));
    assert_int_equal(strlen(text), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(it_lists_the_relevant_nodes_in_graph_order),
        GRAPH_TEST(a_tool_need_not_read_the_text),
        GRAPH_TEST(a_state_names_the_transition_that_led_to_it),
        GRAPH_TEST(it_says_what_holds_each_transition_back),
        GRAPH_TEST(taking_it_changes_nothing),
        GRAPH_TEST(the_text_is_cut_to_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
