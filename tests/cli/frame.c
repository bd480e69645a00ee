/* Saves, visibility, rates and levels of detail in a script. Lift raises Tip by 1 a second. */
#include "scripts.h"

#include <string.h>

#define GRAPH                                                                                      \
    "'params': {'rate': 1}, 'lods': [{}, {'without': ['Tip'], 'rate': 2, 'interpolate': true}], "  \
    "'clips': {'dash': {'name': 'Slide', 'root_motion': true, 'notifies': [{'name': 'hit', "       \
    "'time': 0, 'duration': 0.4}]}}, 'montages': {'charge': {'slot': 'body', 'clip': 'dash', "     \
    "'blend_in': 0, 'blend_out': 0}}, 'root': {'type': 'slot', 'name': 'body', 'input': {'type': " \
    "'clip', 'clip': 'Lift', 'rate': 'rate'}}"

static void play(int frames, const char *entries) {
    play_script(GRAPH, 0.25, frames, entries);
}

static void refuse(const char *entries, const char *message) {
    refuse_script(GRAPH, entries, message);
}

static void expect_lifts(const char *entries, const double lifts[5]) {
    play(5, entries);
    for (size_t i = 0; i < 5; i++) expect_near(joint_position(i, "Tip").y, 1 + lifts[i], 1e-5);
}

static void a_restore_brings_back_time_parameters_and_hash(void **state) {
    (void)state;
    expect_lifts("{'frame': 2, 'snapshot': 'a'}, {'frame': 3, 'set': {'rate': 2}}, {'frame': 4, "
                 "'restore': 'a'}",
                 (double[]){0.25, 0.5, 1, 0.5, 0.75});
    assert_int_equal(strlen(text_at("samples.1.hash")), 16);
    assert_string_equal(text_at("samples.3.hash"), text_at("samples.1.hash"));
    assert_string_not_equal(text_at("samples.4.hash"), text_at("samples.2.hash"));
    expect_lifts("{'frame': 1, 'snapshot': 'a'}, {'frame': 2, 'snapshot': 'b'}, {'frame': 3, "
                 "'snapshot': 'a'}, {'frame': 4, 'restore': 'b'}, {'frame': 5, 'restore': 'a'}",
                 (double[]){0.25, 0.5, 0.75, 0.5, 0.75});
}

static void a_restore_brings_back_the_place(void **state) {
    (void)state;
    play(4, "{'frame': 1, 'play_montage': 'charge'}, {'frame': 2, 'snapshot': 'a'}, {'frame': 4, "
            "'restore': 'a', 'reconcile': true, 'place': {'yaw': 0}}");
    expect_near(number_at("samples.2.place.translation.0"), 1.5, 1e-5);
    expect_near(number_at("samples.3.place.translation.0"), 1, 1e-5);
    assert_string_equal(text_at("samples.2.events.0.type"), "end");
    assert_string_equal(text_at("samples.3.events.0.type"), "begin");
}

static void a_hidden_character_does_what_its_mode_says(void **state) {
    (void)state;
#define HIDE(mode) \
    "{'frame': 2, 'visible': false, 'when_hidden': '" mode "'}, {'frame': 4, 'visible': true}"
    expect_lifts(HIDE("evaluate"), (double[]){0.25, 0.5, 0.75, 1, 1.25});
    expect_lifts(HIDE("update"), (double[]){0.25, 0.25, 0.25, 1, 1.25});
    assert_true(json_is_true(at("samples.1.activity.updated")));
    assert_true(json_is_false(at("samples.1.activity.evaluated")));
    assert_true(json_is_false(at("samples.1.activity.visible")));
    expect_lifts(HIDE("pause"), (double[]){0.25, 0.25, 0.25, 0.5, 0.75});
    run(0, "run g.json --script s.json");
    expect_text(out, "Lift 0.25 s  (hidden)  (skipped)\n");
}

static void pacing_keeps_what_it_leaves_out(void **state) {
    (void)state;
    expect_lifts("{'frame': 1, 'pacing': 2}", (double[]){0.25, 0.25, 0.75, 0.75, 1.25});
    expect_lifts("{'frame': 1, 'pacing': 2}, {'frame': 1, 'pacing': {'interpolate': true}, "
                 "'when_hidden': 'pause'}",
                 (double[]){0.25, 0.25, 0.5, 0.75, 1});
}

static void a_level_of_detail_drops_bones(void **state) {
    (void)state;
    expect_lifts("{'frame': 2, 'lod': 9, 'pacing': 1}, {'frame': 4, 'lod': 0}",
                 (double[]){0.25, 0, 0, 1, 1.25});
    expect_near(number_at("samples.1.activity.lod"), 1, 0);

    run_json("check g.json --json");
    assert_int_equal(json_array_size(at("lods")), 2);
    expect_near(number_at("lods.0.bones") - number_at("lods.1.bones"), 1, 0);
    expect_near(number_at("lods.1.rate"), 2, 0);
    expect_near(number_at("lods.1.screen_size"), 0.4, 1e-6);
    run(0, "check g.json -v");
    expect_text(out, " bones, below 0.4 of the screen, once in 2 frames, interpolated\n");
}

static void wrong_actions_are_refused(void **state) {
    (void)state;
    refuse("{'frame': 1, 'restore': 'a'}", "s.json: do[0].restore: no snapshot \"a\"");
    refuse("{'frame': 1, 'snapshot': 'before', 'restore': 'befor'}", "Did you mean \"before\"?");
    refuse("{'frame': 1, 'reconcile': true}", "needs \"restore\" beside it");
    refuse("{'frame': 1, 'when_hidden': 'sleep'}", "evaluate|update|montages|pause");
    refuse("{'frame': 1, 'lod': -1}", "do[0].lod: expected a whole number from 0");
    refuse("{'frame': 1, 'pacing': {'rate': 256}}", "from 0 to 255");
    refuse("{'frame': 1, 'call': []}", "do[0].call: expected a list of a call's name");
    refuse("{'frame': 1, 'call': ['sett', 'rate', 2]}", "Did you mean \"set\"?");
    write_json("s.json", "{'recording': 2, 'new': 1}");
    refused(1, "run g.json --script s.json", "s.json: recording: it has version 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restore_brings_back_time_parameters_and_hash),
        cmocka_unit_test(a_restore_brings_back_the_place),
        cmocka_unit_test(a_hidden_character_does_what_its_mode_says),
        cmocka_unit_test(pacing_keeps_what_it_leaves_out),
        cmocka_unit_test(a_level_of_detail_drops_bones),
        cmocka_unit_test(wrong_actions_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
