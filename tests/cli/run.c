/* `sinew run`. In Slide, Root's x is twice the time; in Lift, Tip's y is 1 plus the time. */
#include "scripts.h"

#include <stdlib.h>
#include <string.h>

#define SLIDE "{'type': 'clip', 'clip': 'Slide'}"
#define LIFT "{'type': 'clip', 'clip': 'Lift'}"
#define MACHINE                                                                          \
    "'params': {'go': 'trigger'}, 'root': {'type': 'state_machine', 'name': 'main', "    \
    "'start': 'a', 'states': {'a': " SLIDE ", 'b': " LIFT "}, 'transitions': [{'from': " \
    "'a', 'to': 'b', 'when': 'go', 'duration': 0.25}]}"

static void play(const char *graph, int frames, const char *entries) {
    play_script(graph, 0.125, frames, entries);
    assert_int_equal(json_array_size(at("samples")), frames);
}

static void expect_tip(size_t frame, double x, double y) {
    expect_vec3(joint_position(frame - 1, "Tip"), x, y, 0, 1e-5);
}

static void a_trace_has_poses_states_and_events(void **state) {
    (void)state;
    play(MACHINE, 3, "{'frame': 2, 'trigger': 'go'}");
    assert_string_equal(err, "");
    expect_tip(1, 0.25, 1);
    expect_tip(2, 0.5 * 0.5, 1 + 0.5 * 0.125);
    expect_tip(3, 0, 1.25);
    expect_near(number_at("samples.2.frame"), 3, 0);
    expect_near(number_at("samples.2.time"), 0.375, 0);
    expect_json("samples.0.states", "{'main':'a'}");
    expect_json("samples.1.states", "{'main':'b'}");
    expect_json("samples.1.events",
                "[{'type':'state_exited','name':'a','machine':'main'},"
                "{'type':'transition_started','name':'b','machine':'main','from':'a'},"
                "{'type':'state_entered','name':'b','machine':'main'}]");
    expect_json("samples.2.events", "[{'type':'transition_ended','name':'b','machine':'main',"
                                    "'from':'a','interrupted':false}]");
    expect_json("samples.0.root_motion", "{'translation':[0,0,0],'rotation':[0,0,0,1]}");

    run(0, "run g.json --script s.json --exact --bone Tip");
    expect_text(out, "    2    0.250  [main: b] Slide 0.25 s 50%, Lift 0.12 s 50%\n");
    expect_text(out, "> trigger go\n");
    expect_text(out, "* transition_started main: a -> b\n");
    expect_text(out, "@ Tip 0.0000 1.2500 0.0000\n");
}

static void only_running_machines_are_listed(void **state) {
    (void)state;
    play("'params': {'w': 0}, 'root': {'type': 'blend', 'alpha': 'w', 'inputs': [" SLIDE
         ", {'type': "
         "'state_machine', 'name': 'a\\'\\u001b', 'start': 'b', 'states': {'b': " LIFT "}}]}",
         3, "{'frame': 2, 'set': {'w': 1}}, {'frame': 3, 'set': {'w': 0}}");
    expect_json("samples.0.states", "{}");
    assert_string_equal(text_at("samples.1.states.a\"\x1b"), "b");
    expect_json("samples.2.states", "{}");
    run(0, "run g.json --script s.json --dump 2");
    assert_null(strchr(out, '\x1b'));
}

static void actions_run_in_written_order(void **state) {
    (void)state;
    play(MACHINE, 3,
         "{'frame': 3, 'seek': 0.5, 'dt': 0.25}, {'frame': 2, 'play': 'b'}, {'frame': 2, 'play': "
         "'a'}");
    expect_tip(2, 0.25, 1);
    expect_tip(3, 1.5, 1);
    expect_near(number_at("samples.2.time"), 0.5, 0);
}

static void every_type_of_parameter_can_be_set(void **state) {
    (void)state;
    static const char graph[] =
        "'params': {'f': 0, 'n': {'type': 'int'}, 'on': false, 'v': [0, 0, 0], 'q': [0, 0, 0, 1], "
        "'t': {'type': 'transform'}}, 'root': {'type': 'modify_bone', 'bone': 'Root', "
        "'translation': 'v', 'rotation': 'q', 'input': {'type': 'modify_bone', 'bone': 'Tip', "
        "'translation': ['f + n + on', 't.translation.y', 0], 'input': {'type': 'clip', 'clip': "
        "'Smile'}}}";
    play(graph, 4,
         "{'frame': 1, 'set': {'f': 0.5, 'n': 2, 'on': true, 'v': [10, 20, 0]}}, "
         "{'frame': 2, 'set': {'t': {'translation': [0, 3, 0]}}}, "
         "{'frame': 3, 'set': {'t': [0, 5, 0, 0, 0, 0, 1, 1, 1, 1]}}, "
         "{'frame': 4, 'set': {'q': [0, 0, 1, 0]}}");
    expect_tip(1, 13.5, 21);
    expect_tip(2, 13.5, 24);
    expect_tip(3, 13.5, 26);
    expect_tip(4, 6.5, 14);
    run_lines(0, "run g.json --script s.json --set f=1 --set v=1,2,0 --set on=false --json");
    expect_tip(1, 4, 3);
    refused(1, "run g.json --set n=0.5", "--set: \"n\" is an int");
    refused(1, "run g.json --set v=1,2", "found 2");
    refused(1, "run g.json --set v=true", "\"v\"");
    refused(2, "run g.json --set f=fast", "NAME=VALUE");
    refused(2, "run g.json --set f", "NAME=VALUE");
}

static void options_stand_in_for_a_script(void **state) {
    (void)state;
    write_graph("g.json", MACHINE);
    run_lines(0, "run g.json --json");
    assert_int_equal(json_array_size(at("samples")), 60);
    run_lines(0, "run g.json --dt 0.1 --duration 0.3 --set go=true --exact --json");
    assert_int_equal(json_array_size(at("samples")), 3);
    expect_tip(3, 0, 1.3);
    run_lines(0, "run g.json --dt 0.5 --frames 1 --play b --exact --vertices --json");
    expect_near(number_at("samples.0.meshes.0.positions.1"), 1.5, 1e-6);
    refused(2, "run g.json --frames 2 --duration 1", "not both");
    refused(2, "run g.json --frames 2 --dump 3", "no frame 3");
    refused(1, "run g.json --bone Top", "Top");
    refused(2, "run g.json --trim a=0:0:1", "do not apply to a graph");
}

static void a_model_plays_its_clips_by_name(void **state) {
    (void)state;
    write_script(0.125, 8,
                 "{'frame': 1, 'play': {'state': 'Slide', 'start': 0.75, 'loop': true}}, "
                 "{'frame': 2, 'rate': 2, 'play': {'state': 'Slide', 'only_if_different': true}}, "
                 "{'frame': 3, 'pause': true}, {'frame': 4, 'pause': false, 'rate': 1}, "
                 "{'frame': 5, 'play': {'state': 'Lift', 'duration': 0.5, 'curve': 'smoothstep'}}, "
                 "{'frame': 8, 'stop': 0}");
    run_lines(0, "run arm.gltf --script s.json --exact --json");
    expect_tip(1, 1.75, 1);
    expect_tip(2, 0.25, 1);
    expect_tip(3, 0.25, 1);
    expect_tip(4, 0.5, 1);
    expect_tip(5, 0.75 * (1 - 0.15625), 1 + 0.125 * 0.15625);
    expect_tip(8, 0, 1);
    refused(1, "run arm.gltf --play Slid", "Did you mean \"Slide\"?");
    run(0, "run arm.gltf --frames 1");
    expect_text(err, "rest pose");
}

static void overrides_come_and_go(void **state) {
    (void)state;
    play(MACHINE, 4,
         "{'frame': 2, 'override': {'Slide': 'Lift'}}, {'frame': 3, 'override': {'Slide': null}}, "
         "{'frame': 4, 'reset': true}");
    expect_tip(2, 0, 1.375);
    expect_tip(3, 2 * (0.1875 + 0.125), 1);
    expect_tip(4, 0.25, 1);
}

static void machines_are_edited_while_they_run(void **state) {
    (void)state;
    play(
        MACHINE, 5,
        "{'frame': 1, 'remove_transition': {'machine': 'main', 'from': 'a', 'to': 'b'}, 'trigger': "
        "['go']}, "
        "{'frame': 2, 'add_state': {'machine': 'main', 'name': 'c', 'node': " LIFT ", "
        "'transitions': [{'from': 'a', 'to': 'c', 'when': 'go'}]}}, {'frame': 3, 'trigger': 'go'}, "
        "{'frame': 4, 'add_transition': {'machine': 'main', 'from': 'c', 'to': 'a', 'when': "
        "true}}, "
        "{'frame': 5, 'remove_state': {'machine': 'main', 'name': 'c'}, 'trigger': 'go'}");
    expect_tip(2, 0.5, 1);
    expect_tip(3, 0, 1.125);
    expect_tip(4, 0.25, 1);
    expect_tip(5, 0.5, 1);
}

static void a_reload_keeps_the_place(void **state) {
    (void)state;
    write_graph("fast.json", "'root': {'type': 'clip', 'clip': 'Slide', 'rate': 3}");
    play("'root': " SLIDE, 2, "{'frame': 2, 'reload': 'fast.json'}");
    expect_tip(2, 1, 1);
}

static void a_captured_pose_stays(void **state) {
    (void)state;
    play("'root': {'type': 'state_machine', 'name': 'm', 'start': 'a', 'states': {'a': " SLIDE
         ", 'still': {'type': 'snapshot', 'pose': 'then'}}}",
         5,
         "{'frame': 3, 'capture': 'then'}, {'frame': 5, 'play': {'machine': 'm', 'state': "
         "'still'}}");
    expect_tip(5, 0.5, 1);
}

static void a_handler_runs_once_and_can_refresh(void **state) {
    (void)state;
    play(MACHINE, 4,
         "{'on': 'state_entered:b', 'play': 'a', 'refresh': true}, {'on': 'state_exited:x', "
         "'dump': true}, "
         "{'frame': 2, 'play': 'b'}, {'frame': 4, 'play': 'b'}");
    expect_json("samples.1.states", "{'main':'a'}");
    expect_tip(2, 0, 1);
    assert_string_equal(text_at("samples.1.events.2.name"), "b");
    assert_string_equal(text_at("samples.1.events.6.name"), "a");
    expect_json("samples.3.states", "{'main':'b'}");
    expect_text(err, "s.json: do[1]: \"state_exited:x\" never happened");
}

static void dumps_come_in_the_frames_asked_for(void **state) {
    (void)state;
    play(MACHINE, 3, "{'frame': 1, 'dump': true}, {'frame': 9, 'dump': true}");
    expect_text(err, "do[1]: frame 9 never comes");
    run_lines(0, "run g.json --script s.json --dump 3 --json");
    assert_true(json_array_size(at("samples.0.dump")) > 3);
    assert_null(json_object_get(at("samples.1"), "dump"));
    assert_string_equal(text_at("samples.2.dump.0.kind"), "param");
    expect_text(out, "\"place\": \"root.transitions[0]\"");
}

static void threads_and_instruction_sets_change_no_bit(void **state) {
    (void)state;
    play(MACHINE, 5, "{'frame': 2, 'trigger': 'go'}");
    run(0, "run g.json --script s.json --dt 0.017 --json --isa scalar");
    char *plain = read_file("stdout", NULL);
    run(0, "run g.json --script s.json --dt 0.017 --json --threads 3");
    assert_string_equal(out, plain);
    free(plain);
}

static void a_script_of_the_wrong_shape_runs_no_frame(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'frame': 2, 'triger': 'go'}",
         "s.json: do[0]: unknown action \"triger\". Did you mean \"trigger\"?"},
        {"{'frame': 2, 'xyzzy': 1}", "expected one of set, trigger"},
        {"{'frame': 2, 'play': {'stat': 'a'}}", "do[0].play: unknown key \"stat\". Did you mean"},
        {"{'frame': 2, 'play': {}}", "\"state\" is missing"},
        {"{'frame': 2, 'play': {'state': 'a', 'curve': 'up'}}", "do[0].play.curve: "},
        {"{'frame': 2, 'set': {'go': 'yes'}}", "do[0].set.go: expected"},
        {"{'frame': 2, 'set': {'t': {'scale': [1, 2, 3, 4]}}}", "expected 3 values, found 4"},
        {"{'frame': 2, 'dt': -1}", "do[0].dt: expected a number from 0"},
        {"{'frame': 0}", "do[0].frame: "},
        {"{'frame': 1.5}", "whole number"},
        {"{'dump': true}", "either \"frame\" or \"on\""},
        {"{'frame': 2, 'refresh': true}", "\"refresh\" needs \"on\""},
        {"{'on': 'state_entered:a', 'dt': 1}", "\"dt\" needs \"frame\""},
        {"{'on': 'state_entered'}", "type:name"},
        {"{'on': 'state_enterd:a'}", "Did you mean \"state_entered\"?"},
        {"3", "do[0]: expected an object"},
        {"{'frame' 2}", "s.json: line 1, column "}};
    write_graph("g.json", MACHINE);
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        write_script(0.125, 3, cases[i][0]);
        refused(1, "run g.json --script s.json", cases[i][1]);
    }
    write_json("s.json", "{'frams': 3}");
    refused(1, "run g.json --script s.json",
            "s.json: unknown key \"frams\". Did you mean \"frames\"?");
    refused(1, "run g.json --script gone.json", "gone.json: no such file");
    refused(1, "run g.json --script arm.bin", "this is not JSON text");
}

static void a_refused_action_ends_the_run_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'frame': 1, 'trigger': 'og'}", "s.json: do[0].trigger: "},
        {"{'frame': 1, 'add_state': {'machine': 'main', 'name': 'a', 'node': {}}}", "already"},
        {"{'frame': 1, 'remove_state': {'machine': 'mian', 'name': 'b'}}", "mian"},
        {"{'frame': 1, 'remove_state': {'machine': 'main', 'name': 'z'}}", "\"z\""},
        {"{'frame': 1, 'add_transition': {'machine': 'main', 'from': 'a', 'to': 'b', 'wen': 1}}",
         "\"when\""},
        {"{'frame': 1, 'reload': 'gone.json'}", "do[0].reload: gone.json: no such file"},
        {"{'on': 'state_entered:a', 'play': 'z'}", "do[0].play: "}};
    write_graph("g.json", MACHINE);
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        write_script(0.125, 3, cases[i][0]);
        refused(1, "run g.json --script s.json --json", cases[i][1]);
    }
}

static void a_number_for_a_trigger_or_a_bool_is_told_the_word(void **state) {
    (void)state;
    write_graph("g.json", "'params': {'go': 'trigger', 'on': true}, 'root': {'type': 'clip', "
                          "'clip': 'Lift', 'rate': 'go + on'}");
    refused(1, "run g.json --set go=1", "--set: \"go\" is a trigger; use true");
    refused(1, "run g.json --set on=0", "--set: \"on\" is a bool; use false");
}

static void any_seed_of_a_script_can_be_given_in_its_place(void **state) {
    (void)state;
    write_graph("dice.json",
                "'root': {'type': 'random', 'clips': ['Slide', 'Lift', 'Turn', 'Smile']}");
    write_json("seed.json", "{'seed': 7}");
    run(0, "run dice.json --frames 20 --dt 1 --json");
    char *unseeded = out;
    out = NULL;
    run(0, "run dice.json --frames 20 --dt 1 --json --script seed.json");
    assert_string_not_equal(out, unseeded);
    run(0, "run dice.json --frames 20 --dt 1 --json --script seed.json --seed 0");
    assert_string_equal(out, unseeded);
    free(unseeded);
    refused(2, "run dice.json --seed 4294967296", "from 0 to 4294967295");
    refused(2, "run dice.json --seed 0.5", "whole number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_seed_of_a_script_can_be_given_in_its_place),
        cmocka_unit_test(a_trace_has_poses_states_and_events),
        cmocka_unit_test(only_running_machines_are_listed),
        cmocka_unit_test(actions_run_in_written_order),
        cmocka_unit_test(every_type_of_parameter_can_be_set),
        cmocka_unit_test(options_stand_in_for_a_script),
        cmocka_unit_test(a_model_plays_its_clips_by_name),
        cmocka_unit_test(overrides_come_and_go),
        cmocka_unit_test(machines_are_edited_while_they_run),
        cmocka_unit_test(a_reload_keeps_the_place),
        cmocka_unit_test(a_captured_pose_stays),
        cmocka_unit_test(a_handler_runs_once_and_can_refresh),
        cmocka_unit_test(dumps_come_in_the_frames_asked_for),
        cmocka_unit_test(threads_and_instruction_sets_change_no_bit),
        cmocka_unit_test(a_script_of_the_wrong_shape_runs_no_frame),
        cmocka_unit_test(a_refused_action_ends_the_run_with_its_place),
        cmocka_unit_test(a_number_for_a_trigger_or_a_bool_is_told_the_word),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
