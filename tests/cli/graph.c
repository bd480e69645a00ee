/* `check`, `graph` and `schema`, and graphs in `pack`, `info` and `render`. */
#include "pictures.h"

#include <stdlib.h>
#include <string.h>

#define SLIDE "{'type': 'clip', 'clip': 'Slide'}"
#define MIX                                                                                  \
    "'params': {'w': 0.25}, 'clips': {'take': {'file': 'take.bvh', 'loop': true}}, 'root': " \
    "{'type': 'blend', 'alpha': '1 - w', 'inputs': [" SLIDE ", {'type': 'clip', 'clip': 'Lift'}]}"

static void check_lists_every_error_at_once(void **state) {
    (void)state;
    write_graph("bad.json",
                "'clips': {'x': {'file': 'gone.glb'}}, 'root': {'type': 'blend', 'alpha': "
                "'sped', 'inputs': [{'type': 'clip', 'clip': 'Slid'}, " SLIDE "]}");
    refused(1, "check bad.json", "bad.json: 3 errors, 0 warnings");
    expect_text(err, "bad.json: clips.x.file: gone.glb: no such file");
    expect_text(err, "bad.json: root.alpha: ");
    expect_text(err, "Did you mean \"Slide\"?");
    run_lines(1, "check bad.json --json");
    assert_int_equal(json_array_size(at("samples.0.errors")), 3);
    refused(1, "run bad.json", "(and 2 more errors; 'sinew check' lists all)");
    refused(1, "check arm.gltf", "a model, not a graph");
    refused(1, "pose bad.json", "a graph file, not a model");
}

static void warnings_fail_only_a_strict_check(void **state) {
    (void)state;
    write_graph("g.json", "'params': {'spare': 1}, 'root': {'type': 'state_machine', 'name': 'm', "
                          "'start': 'a', 'states': {'a': " SLIDE ", 'lost': " SLIDE
                          "}, 'transitions': [{'from': 'lost', 'to': 'a'}]}");
    run(0, "check g.json");
    expect_text(out, "no errors, 2 warnings; 3 nodes, 1 machine, 1 parameter, 1 clip");
    expect_text(err, "warning: g.json: params.spare: ");
    expect_text(err, "warning: g.json: root.states.lost: ");
    run_lines(1, "check g.json --strict --json");
    assert_int_equal(json_array_size(at("samples.0.warnings")), 2);
}

static void check_tells_what_a_graph_has_and_costs(void **state) {
    (void)state;
    write_graph("g.json", MIX);
    run_json("check g.json --json");
    assert_true(number_at("state_bytes") > 0);
    assert_string_equal(text_at("params.0.type"), "float");
    expect_near(number_at("params.0.default.0"), 0.25, 0);
    expect_near(number_at("clips.0.duration"), 2, 0);
    assert_true(json_is_false(at("clips.0.used")) && json_is_true(at("clips.0.loop")));
    assert_int_equal(json_array_size(at("expressions")), 1);
    run(0, "check g.json --verbose");
    expect_text(out, "inputs that run code\n  root.alpha: 1 - w\n");
}

static void dot_has_nodes_states_and_conditions(void **state) {
    (void)state;
    write_graph("g.json",
                "'params': {'w': 0, 'go': 'trigger'}, 'poses': {'p': " SLIDE "}, 'root': {'type': "
                "'blend', 'alpha': 'w', 'inputs': [{'type': 'cached', 'pose': 'p'}, {'type': "
                "'state_machine', 'name': 'm', 'start': 'a', 'states': {'a': " SLIDE
                ", '<b>\\'\\\\N&\\n': " SLIDE ", 'fork': {'type': 'conduit'}}, 'transitions': ["
                "{'from': '*', 'to': 'fork', 'when': 'w < 1 && go', 'duration': 0.5}, "
                "{'duration': 0.25, 'relative': true, 'from': 'fork', 'to': '<b>\\'\\\\N&\\n'}, "
                "{'from': 'a', 'to': 'a', 'at_end': true}]}]}");
    run(0, "graph g.json");
    assert_memory_equal(out, "digraph ", 8);
    static const char *const parts[] = {"pose -> n0 ",
                                        "<b>blend</b><br/>alpha: w>",
                                        "subgraph cluster2 {",
                                        "n0 -> n2 ",
                                        "inputs[1]",
                                        "n2 -> n3 ",
                                        "any2 -> n5 ",
                                        "w &#60; 1 &#38;&#38; go<br/><i>0.5 s</i>",
                                        "n5 -> n4 ",
                                        "always<br/><i>0.25 of the clip</i>",
                                        "n3 -> n3 ",
                                        "n1 -> n6 ",
                                        "<b>&#60;b&#62;&#34;\\\\N&#38;\\\\x0a</b>"};
    for (uint32_t i = 0; i < COUNT(parts); i++) expect_text(out, parts[i]);
}

static void schema_prints_json_and_takes_no_file(void **state) {
    (void)state;
    run_json("schema");
    assert_true(json_is_object(at("definitions.node")));
    char *printed = read_file("stdout", NULL);
    run(0, "schema -o schema.json");
    char *saved = read_file("schema.json", NULL);
    assert_string_equal(saved, printed);
    free(printed);
    free(saved);
    refused(2, "schema arm.gltf", "expected no file");
    run(0, "schema --help");
    expect_text(out, "Usage: sinew schema [options]");
}

static void expect_same_output(const char *first, const char *second) {
    run(0, first);
    char *expected = read_file("stdout", NULL);
    run(0, second);
    assert_string_equal(out, expected);
    free(expected);
}

static void a_pack_serves_in_place_of_its_graph_file(void **state) {
    (void)state;
    write_graph("g.json", MIX);
    run_json("pack g.json -o g.sinew --json");
    assert_true(json_is_true(at("graph")));
    run(0, "pack g.sinew -o again.sinew");
    assert_string_equal(err, "");
    expect_same_output("run g.json --set w=0.5 --json", "run again.sinew --set w=0.5 --json");
    expect_same_output("graph g.json", "graph again.sinew");
    run(0, "check again.sinew");
    run(0, "pose again.sinew --clip Lift");
    run(0, "info again.sinew");
    expect_text(out, "holds a graph");

    run(0, "export g.sinew -o g.glb");
    expect_text(err, "graph is left out");
    run(0, "pack g.sinew --clip Lift -o less.sinew");
    expect_text(err, "its graph is left out");
    run_json("info less.sinew --json");
    assert_true(json_is_false(at("graph")));
    refused(2, "pack g.json --clip Lift -o new.sinew", "does not apply to a graph");

    run(0, "pack g.json --exact -o exact.sinew");
    run(0, "pack exact.sinew -o again.sinew");
    expect_text(err, "stay as they were stored");
}

static void a_pack_never_replaces_what_its_graph_names(void **state) {
    (void)state;
    run(0, "pack arm.gltf -o arm.sinew");
    write_json("own.json", "{'sinew': 1, 'model': 'arm.sinew', 'root': " SLIDE "}");
    refused(2, "pack own.json -o arm.sinew", "would replace an input");
    write_graph("own.json", "'clips': {'Lift': {'file': 'arm.sinew'}}, 'root': " SLIDE);
    refused(2, "pack own.json -o ./arm.sinew", "would replace an input");
}

static int difference_from(const char *path, const char *other_path) {
    render_image first = read_png(path), second = read_png(other_path);
    int most = difference(&first, &second);
    render_image_destroy(&first);
    render_image_destroy(&second);
    return most;
}

static void a_graph_is_drawn_as_it_runs(void **state) {
    (void)state;
    write_graph("g.json",
                "'params': {'w': 0}, 'root': {'type': 'blend', 'alpha': 'w', 'inputs': [" SLIDE
                ", {'type': 'clip', 'clip': 'Turn'}]}");
    run(0, "pack g.json --exact -o g.sinew");
    write_json("s.json", "{'dt': 0.25, 'frames': 4, 'do': [{'frame': 2, 'set': {'w': 1}}]}");
    run(0, "render arm.gltf --clip Turn --time 0.5 --exact --size 48 -o want.png");
    static const char *const ways[] = {
        "g.json --set w=1 --time 0.5", "g.sinew --script s.json --time 0.8",
        "arm.gltf --play Turn --time 0.5", "g.sinew --clip Turn --time 0.5", "g.json --time 0.5"};
    for (uint32_t i = 0; i < COUNT(ways); i++) {
        char words[128];
        snprintf(words, sizeof words, "render %s --exact --size 48 -o got.png", ways[i]);
        run(0, words);
        assert_int_equal(difference_from("want.png", "got.png") > 8, i == COUNT(ways) - 1);
    }

    run(0, "render g.json --duration 0.8 --fps 5 --size 48 --yaw 0 -o g.gif");
    movie film = read_gif("g.gif");
    assert_int_equal(film.frame_count, 4);
    for (int i = 1; i < 4; i++) {
        assert_true(find_patch(&film.frames[i], RED).x >
                    find_patch(&film.frames[i - 1], RED).x + 2);
    }
    free_movie(&film);
    refused(2, "render g.json --clip Turn -o got.png", "are for a model");
    refused(2, "render g.sinew --clip Turn --set w=1 -o got.png", "not both");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_lists_every_error_at_once),
        cmocka_unit_test(warnings_fail_only_a_strict_check),
        cmocka_unit_test(check_tells_what_a_graph_has_and_costs),
        cmocka_unit_test(dot_has_nodes_states_and_conditions),
        cmocka_unit_test(schema_prints_json_and_takes_no_file),
        cmocka_unit_test(a_pack_serves_in_place_of_its_graph_file),
        cmocka_unit_test(a_pack_never_replaces_what_its_graph_names),
        cmocka_unit_test(a_graph_is_drawn_as_it_runs),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
