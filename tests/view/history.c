/* The page's commands: scrubbing, resuming and exporting, and those that are refused. */
#include "game.h"

#include <stdlib.h>
#include <string.h>

/* An end below 0 is one that has not come. */
static void expect_mark(const char *kind, const char *name, double start, double end) {
    const json_t *marks = seen("timeline.marks");
    for (size_t i = 0; i < json_array_size(marks); i++) {
        const json_t *mark = json_array_get(marks, i), *own_end = json_object_get(mark, "end");
        if (!strcmp(json_string_value(json_object_get(mark, "kind")), kind) &&
            !strcmp(json_string_value(json_object_get(mark, "name")), name) &&
            json_number_value(json_object_get(mark, "start")) == start &&
            (end < 0 ? json_is_null(own_end) : json_number_value(own_end) == end))
            return;
    }
    fail_msg("no %s %s from %g to %g in %s", kind, name, start, end, json_dumps(marks, 0));
}

static void scrubbing_shows_the_past_and_leaves_the_game_alone(void **state) {
    (void)state;
    start((sinew_view_desc){.history = 2});
    slide();
    step(8);
    tell("{'type': 'playMontage', 'name': 'grin'}");
    step(6);
    tell("{'type': 'pause', 'paused': true}");
    expect_mark("state", "slide", 0.125, 1.125); /* The montage takes all its weight. */
    expect_mark("notify", "tap", 0.375, 0.375);
    expect_mark("window", "open", 0.5, 0.875); /* The first step that does not overlap it. */
    expect_mark("montage", "grin", 1.125, -1);
    expect_mark("section", "b", 1.5, 1.5);
    assert_string_equal(seen_text("frame.montages.0.section"), "b");
    expect_near(seen_floats("morphs")[0], 0.75, 1e-3);

    uint64_t hash = sinew_character_hash(hero);
    tell("{'type': 'scrub', 'time': 0.52}");
    assert_string_equal(seen_text("frame.mode"), "past");
    assert_int_equal(seen_number("frame.frame"), 4);
    assert_string_equal(seen_text("frame.windows.0"), "open");
    expect_near(seen_floats("place")[3], 1, 1e-3); /* Slide covers 2 m a second. */
    expect_near(seen_floats("morphs")[0], 0, 0);
    tell("{'type': 'step', 'frames': -1}");
    expect_near(seen_number("frame.place.translation.0"), 0.75, 1e-3);
    expect_refusal("{'type': 'resume'}", "cannot be rewound");
    assert_true(sinew_character_hash(hero) == hash);

    step(30);
    assert_int_equal(seen_number("frame.frame"), 3);
    assert_int_equal(seen_number("frame.history.first"), 44 - 2 / DT);
    tell("{'type': 'pause', 'paused': false}");
    assert_int_equal(seen_number("frame.frame"), 44);

    /* It never stopped, so it is not paused however the page comes back to it. */
    tell("{'type': 'scrub', 'frame': 40}");
    tell("{'type': 'clip', 'index': 1}");
    step(1);
    assert_true(json_is_true(seen("frame.paused")));
    tell("{'type': 'clip', 'index': null}");
    step(1);
    assert_false(sinew_view_get_wishes(view).paused);
}

static void the_history_is_thirty_seconds_and_all_of_it_replays(void **state) {
    (void)state;
    start((sinew_view_desc){.can_pause = true});
    slide();
    for (int frame = 0; frame < 600; frame++) step_by(DT / 2);
    tell("{'type': 'scrub', 'frame': 1}");
    assert_int_equal(seen_number("frame.frame"), 120);
    expect_near(seen_number("frame.place.translation.0"), 15, 1e-2);
    assert_true(sinew_view_get_wishes(view).paused);
    expect_export_replays("g.json", 121, 600);
}

static void resuming_takes_the_game_back_and_exports_still_replay(void **state) {
    (void)state;
    start((sinew_view_desc){.can_pause = true, .can_rewind = true});
    slide();
    step(5);
    uint64_t fifth = sinew_character_hash(hero);
    tell("{'type': 'playMontage', 'name': 'grin'}");
    step(10);
    tell("{'type': 'scrub', 'frame': 5}");
    tell("{'type': 'resume'}");
    assert_true(sinew_character_hash(hero) == fifth);
    assert_int_equal(sinew_view_get_wishes(view).frame, 5);
    assert_false(sinew_view_get_wishes(view).paused);
    step_by(0.01);
    step_by(0);
    step(5);
    tell("{'type': 'scrub', 'frame': 10}");
    tell("{'type': 'set', 'param': 'speed', 'value': [0.3]}");
    assert_string_equal(seen_text("frame.machines.0.why.0"), "holds now");
    tell("{'type': 'resume'}");
    step(2);
    assert_string_equal(seen_text("frame.machines.0.current"), "rest");
    tell("{'type': 'playMontage', 'name': 'grin', 'section': 'b'}");
    step(3);
    expect_export_replays("g.json", 3, 15);
    expect_export_replays("g.json", 15, 15);

    tell("{'type': 'scrub', 'frame': 14}");
    tell("{'type': 'step', 'frames': 3}");
    assert_int_equal(sinew_view_get_wishes(view).steps, 2);
    step(1);
    assert_int_equal(sinew_view_get_wishes(view).steps, 1);
}

/* What the game does after a step must be replayed once, although the next save holds it too. */
static void a_game_that_moves_the_character_itself_exports_a_recording(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    slide();
    uint64_t hash = 0;
    for (int frame = 1; frame <= 8; frame++) {
        expect_ok(sinew_world_step(world, DT, &last_error));
        hash = sinew_character_hash(hero);
        sinew_transform place = sinew_transform_identity();
        place.translation.z = (float)frame;
        expect_ok(sinew_character_place(hero, place, false, &last_error));
        if (frame % 3 == 0) expect_ok(sinew_montage_play(hero, "grin", NULL, NULL, &last_error));
        sinew_view_update(view, DT);
    }
    tell("{'type': 'export', 'first': 4}");
    write_file("span.json", seen_text("script.text"), strlen(seen_text("script.text")));
    run_lines(0, "run g.json --script span.json --json");
    assert_true(strtoull(text_at("samples.4.hash"), NULL, 16) == hash);
}

static void bad_commands_are_refused_and_change_nothing(void **state) {
    (void)state;
    start((sinew_view_desc){.no_recording = true});
    step(2);
    uint64_t hash = sinew_character_hash(hero);
    const char *const cases[][2] = {
        {"", "JSON object"},
        {"[[[[{", "JSON object"},
        {"{'type': 7}", "JSON object"},
        {"{'type': 'set\xff'}", "JSON object"},
        {"{'type': 'speed', 'speed': 1e999}", "JSON object"},
        {"{'type': 'open', 'path': 'g.json'}", "no such command"},
        {"{'type': 'set', 'value': [1]}", "param: expected text"},
        {"{'type': 'set', 'param': '%n', 'value': [1]}", "no parameter named \"%n\""},
        {"{'type': 'set', 'param': 'speed', 'value': [1e39]}", "value: expected"},
        {"{'type': 'set', 'param': 'speed', 'value': [1,1,1,1,1,1,1,1,1,1,1]}", "short list"},
        {"{'type': 'set', 'param': 'speed', 'value': []}", "speed"},
        {"{'type': 'trigger', 'param': 'speed'}", "speed"},
        {"{'type': 'playMontage', 'name': 'grin', 'section': 'z'}", "\"z\""},
        {"{'type': 'playState', 'machine': 'm', 'state': 'z'}", "\"z\""},
        {"{'type': 'select', 'character': 1}", "no character 1"},
        {"{'type': 'select', 'character': -1}", "whole number"},
        {"{'type': 'step', 'frames': 0.5}", "whole number"},
        {"{'type': 'speed', 'speed': 0}", "from 0.01 to 8"},
        {"{'type': 'clip', 'index': 4}", "no clip 4"},
        {"{'type': 'crowd', 'count': 1}", "the most"},
        {"{'type': 'camera', 'position': [1], 'fov': 40}", "three numbers"},
        {"{'type': 'export'}", "its own recordings"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) expect_refusal(cases[i][0], cases[i][1]);
    static char large[20000];
    send_piece(page, 0x81, large, sizeof large);
    expect_refusal(NULL, "short text");
    send_piece(page, 0x82, "{}", 2);
    expect_refusal(NULL, "short text");
    assert_true(sinew_character_hash(hero) == hash);
    assert_int_equal(sinew_character_recording(hero, NULL, 0), 0);
    assert_string_equal(seen_text("frame.mode"), "live");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(scrubbing_shows_the_past_and_leaves_the_game_alone),
        GAME_TEST(the_history_is_thirty_seconds_and_all_of_it_replays),
        GAME_TEST(resuming_takes_the_game_back_and_exports_still_replay),
        GAME_TEST(a_game_that_moves_the_character_itself_exports_a_recording),
        GAME_TEST(bad_commands_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
