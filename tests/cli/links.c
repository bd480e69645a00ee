/* Graphs that link other files, through each command. take.bvh moves Root 200 along Z a second. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static void write_inner(const char *clip) {
    char text[1024];
    snprintf(text, sizeof text,
             "{'sinew': 1, 'params': {'share': 1}, 'clips': {'go': {'file': 'take.bvh', "
             "'notifies': [{'name': 'puff', 'time': 1}]}}, 'montages': {'rise': {'slot': 'arms', "
             "'clip': 'Lift', 'sections': [{'name': 'low', 'time': 0}]}}, 'poses': {'p': {'type': "
             "'clip', 'clip': '%s'}}, 'root': {'type': 'slot', 'name': 'arms', 'input': {'type': "
             "'blend', 'alpha': 'share', 'inputs': [{'type': 'input'}, {'type': 'cached', 'pose': "
             "'p'}]}}}",
             clip);
    write_json("inner.json", text);
    write_graph("g.json", "'graphs': {'legs': 'inner.json'}, 'root': {'type': 'link', 'graph': "
                          "'legs', 'params': {'share': 0.5}, 'inputs': {'under': {'type': 'clip', "
                          "'clip': 'Slide'}}}");
}

static void a_pack_holds_the_linked_file_and_its_clips(void **state) {
    (void)state;
    write_inner("go");
    refused(2, "pack g.json -o inner.json", "could replace a linked graph");
    run(0, "pack take.bvh -o take.sinew");
    write_graph("h.json", "'graphs': {'in': {'clips': {'go': {'file': 'take.sinew'}}, 'root': "
                          "{'type': 'reference'}}}, 'root': {'type': 'link', 'graph': 'in'}");
    refused(2, "pack h.json -o take.sinew", "would replace an input");
    run(0, "pack g.json --exact -o g.sinew");
    assert_int_equal(remove("inner.json"), 0);
    run_lines(0, "run g.sinew --dt 0.5 --frames 1 --json");
    expect_vec3(joint_position(0, "Root"), 0.5, 0, 50, 1e-3);
}

static void a_reload_reads_the_linked_file_and_keeps_its_clock(void **state) {
    (void)state;
    write_inner("go");
    run(0, "pack g.json --exact -o g.sinew");
    write_inner("Slide");
    write_json("s.json", "{'dt': 0.25, 'frames': 2, 'do': [{'frame': 2, 'reload': 'g.json'}]}");
    run_lines(0, "run g.sinew --script s.json --exact --json");
    expect_vec3(joint_position(0, "Root"), 0.25, 0, 25, 1e-3);
    expect_near(joint_position(1, "Root").z, 0, 1e-5);
    assert_true(joint_position(1, "Root").x > 0.8f); /* From the start it would be 0.5. */
}

static void check_and_graph_show_what_it_declares(void **state) {
    (void)state;
    write_inner("go");
    run_json("check g.json --json");
    assert_string_equal(text_at("clips.0.name"), "legs.go");
    assert_string_equal(text_at("clips.0.notifies.0.name"), "puff");
    assert_string_equal(text_at("montages.0.name"), "legs.rise");
    assert_string_equal(text_at("montages.0.sections.0.name"), "low");
    expect_near(number_at("montages.0.duration"), 2, 1e-6);

    run(0, "graph g.json");
    expect_text(out, "<b>legs.rise</b>");
    int dashed = 0;
    for (const char *edge = out; (edge = strstr(edge, "dir=back, style=dashed")); edge++) dashed++;
    assert_int_equal(dashed, 2); /* To the link's input, and to the cached pose. */

    write_inner("og");
    refused(1, "check g.json",
            "g.json: graphs.legs: inner.json: poses.p.clip: no clip named \"og\"");
}

static void a_script_plays_its_montage(void **state) {
    (void)state;
    write_inner("go");
    write_json("s.json", "{'dt': 0.5, 'frames': 1, 'do': [{'frame': 1, 'jump_to_section': "
                         "['legs.rise', 'low'], 'play_montage': 'legs.rise'}]}");
    run_lines(0, "run g.json --script s.json --exact --json");
    expect_text(err, "\"legs.rise\" is not playing in frame 1");
    expect_near(joint_position(0, "Tip").y, 1.5, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pack_holds_the_linked_file_and_its_clips),
        cmocka_unit_test(a_reload_reads_the_linked_file_and_keeps_its_clock),
        cmocka_unit_test(check_and_graph_show_what_it_declares),
        cmocka_unit_test(a_script_plays_its_montage),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
