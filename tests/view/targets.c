/* IK targets that the page shows and moves. */
#include "game.h"

static void use_graph(const char *text) {
    sinew_graph *other;
    write_graph("ik.json", text);
    expect_ok(sinew_load_graph("ik.json", NULL, &other, &last_error));
    expect_ok(sinew_character_set_graph(hero, other, &last_error));
    sinew_graph_release(other);
    sinew_view_note_reload(view);
    step(2);
}

#define AIMING(target)                                                                         \
    "'params': {'aim': [0, 1, 1], 'a': 0, 'b': 1, 'c': 1, 'n': {'type': 'int'},"               \
    "  'grip': {'type': 'transform'}},"                                                        \
    "'root': {'type': 'fabrik', 'root': 'Root', 'end': 'Tip', 'input': {'type': 'reference'}," \
    "  'target': " target "}"

#define LINKING(params)                                 \
    "'params': {'aim': [0, 1, 1], 'other': [0, 1, 1]}," \
    "'graphs': {'in': {'sinew': 1, " AIMING(            \
        "'aim'") "}},"                                  \
                 "'root': {'type': 'link', 'graph': 'in', 'params': {" params "}}"

#define MOVE(path) "{'type': 'moveTarget', 'node': '" path "', 'key': 'target', 'value': [3, 0, 4]}"

static void expect_seen_vector(const char *path, sinew_vec3 expected) {
    const float parts[] = {expected.x, expected.y, expected.z};
    for (size_t i = 0; i < 3; i++)
        expect_near(json_number_value(json_array_get(seen(path), i)), parts[i], 1e-5);
}

/* Tip is 1 from Root, so it ends a fifth of the way to (3, 0, 4). */
static void expect_moved(void) {
    expect_seen_vector("frame.targets.0.position", (sinew_vec3){3, 0, 4});
    const sinew_matrix *bones = (const sinew_matrix *)seen_floats("bones");
    sinew_vec3 tip = sinew_matrix_translation(&bones[(int)seen_number("frame.targets.0.bone")]);
    expect_near(tip.x, 0.6, 1e-3);
    expect_near(tip.z, 0.8, 1e-3);
}

static void targets_are_listed_as_the_library_has_them_now_and_in_the_past(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    assert_int_equal(seen_count("frame.targets"), 0);
    use_graph(AIMING("'aim'"));
    sinew_transform place = {{10, 0, 0}, {0, 1, 0, 0}, {2, 2, 2}};
    expect_ok(sinew_character_place(hero, place, false, &last_error));
    step(1);
    sinew_ik_target target;
    assert_int_equal(sinew_character_ik_targets(hero, &target, 1), seen_count("frame.targets"));
    assert_int_equal(seen_number("frame.targets.0.node"), target.node);
    assert_int_equal(seen_number("frame.targets.0.bone"), target.bone.index);
    expect_seen_vector("frame.targets.0.position", target.position);
    expect_seen_vector("frame.targets.0.position", (sinew_vec3){10, 2, -2});
    expect_seen_vector("frame.targets.0.frame.scale", place.scale);
    tell(MOVE("root"));
    step(1);
    expect_seen_vector("frame.targets.0.position", (sinew_vec3){4, 0, -8});
    tell("{'type': 'scrub', 'frame': 3}");
    expect_seen_vector("frame.targets.0.position", (sinew_vec3){10, 2, -2});
    tell("{'type': 'clip', 'index': 0}");
    assert_int_equal(seen_count("frame.targets"), 0);
}

static void a_moved_target_shows_with_no_step_and_replays(void **state) {
    static const struct {
        const char *graph, *command, *last_param;
    } cases[] = {{AIMING("'aim'"), MOVE("root"), "aim"},
                 {AIMING("['a', 'c', ' b ']"), MOVE("root"), "b"},
                 {AIMING("['aim.x', 'aim.z', 'aim.y']"), MOVE("root"), "aim"},
                 {AIMING("'grip.translation'"), MOVE("root"), "grip"},
                 {AIMING("[0, 1, 'c']"), MOVE("root"), "c"},
                 {AIMING("[0, 1, 1]"), MOVE("root"), NULL},
                 {LINKING(""), MOVE("graphs.in.root"), "aim"},
                 {LINKING("'aim': 'other'"), MOVE("graphs.in.root"), "other"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        start((sinew_view_desc){.can_pause = true, .can_rewind = true});
        use_graph(cases[i].graph);
        const char *param = json_string_value(seen("frame.targets.0.source.params.2"));
        assert_string_equal(param ? param : "", cases[i].last_param ? cases[i].last_param : "");
        tell(cases[i].command);
        expect_moved();
        step(2);
        expect_moved();
        expect_export_replays("ik.json", 2, 4);

        /* In the past it is as it was, and can be moved again to resume from. */
        tell("{'type': 'scrub', 'frame': 2}");
        expect_near(seen_number("frame.targets.0.position.0"), 0, 0);
        tell(cases[i].command);
        tell("{'type': 'resume'}");
        step(2);
        expect_moved();
        expect_export_replays("ik.json", 2, 4);
        stop(state);
    }
}

static void a_target_that_cannot_move_says_why(void **state) {
    (void)state;
    static const struct {
        const char *graph, *command, *why;
    } cases[] = {
        {AIMING("['a', 'b * 2', 'c']"), MOVE("root"), "its y is the expression b * 2"},
        {AIMING("['a', 'b', 'aim.x + 1']"), MOVE("root"), "its z is the expression aim.x + 1"},
        {AIMING("['n', 'b', 'c']"), MOVE("root"), "n, which is not a float"},
        {AIMING("['b', 'a', 'b']"), MOVE("root"), "two of its axes are b"},
        {AIMING("['a', 1, 'c']"), MOVE("root"), "this game's graph cannot be edited"},
        {LINKING("'aim': [0, 1, 1]"), MOVE("graphs.in.root"), "a link node gives it a constant"}};
    start((sinew_view_desc){0});
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        use_graph(cases[i].graph);
        uint64_t before = sinew_character_hash(hero);
        expect_text(seen_text("frame.targets.0.source.fixed"), cases[i].why);
        expect_refusal(cases[i].command, cases[i].why);
        assert_true(sinew_character_hash(hero) == before);
    }
    expect_refusal(MOVE("root"), "no node at \"root\" has a \"target\"");
    expect_refusal("{'type': 'moveTarget', 'node': 'root', 'key': 'target', 'value': [1]}",
                   "expected three numbers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(targets_are_listed_as_the_library_has_them_now_and_in_the_past),
        GAME_TEST(a_moved_target_shows_with_no_step_and_replays),
        GAME_TEST(a_target_that_cannot_move_says_why),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
