/* Montages, notifies and root motion in the command. Slide takes Root 2 along X in a second. */
#include "pictures.h"
#include "scripts.h"

#include <string.h>

#define GRAPH                                                                                     \
    "'clips': {'dash': {'name': 'Slide', 'root_motion': true, 'warps': [{'target': 'foe'}], "     \
    "'notifies': [{'name': 'hit', 'time': 0.3, 'duration': 0.4, 'payload': {'harm': [3, 'x', "    \
    "true, null]}}]}}, 'slot_groups': {'all': ['body', 'arms']}, 'montages': {'charge': "         \
    "{'slot': 'body', 'clip': 'dash', 'blend_in': 0, 'blend_out': 0}, 'rise': {'slot': 'arms', "  \
    "'clip': 'Lift', 'blend_in': 0, 'blend_out': 0.5, 'sections': [{'name': 'low', 'time': 0}, "  \
    "{'name': 'high', 'time': 1}]}}, 'root': {'type': 'slot', 'name': 'body', 'input': {'type': " \
    "'slot', 'name': 'arms'}}"
#define CHARGE "{'frame': 1, 'play_montage': 'charge'}, "
#define RISE "{'frame': 1, 'play_montage': 'rise'}, "

static void play(int frames, const char *entries) {
    play_script(GRAPH, 0.25, frames, entries);
}

static void refuse(const char *entries, const char *message) {
    refuse_script(GRAPH, entries, message);
}

static void expect_lifted(size_t frame, double height) {
    expect_near(joint_position(frame - 1, "Tip").y, 1 + height, 1e-5);
}

static void expect_at(int frame, const char *key, double x, double z) {
    char path[64];
    snprintf(path, sizeof path, "samples.%d.%s.translation", frame - 1, key);
    expect_near(json_number_value(json_array_get(at(path), 0)), x, 1e-4);
    expect_near(json_number_value(json_array_get(at(path), 2)), z, 1e-4);
}

static void a_play_takes_options(void **state) {
    (void)state;
    play(2, "{'frame': 1, 'play_montage': {'name': 'rise', 'section': 'high', 'start': 0.125, "
            "'rate': 0.5, 'blend_in': 0.5}}");
    expect_lifted(1, 0.5 * 1.25);
    assert_string_equal(text_at("samples.0.montages.0.phase"), "blending_in");
    expect_json("samples.1.montages",
                "[{'name':'rise','time':1.375,'weight':1,'section':'high','phase':'playing'}]");

    play(9, "{'frame': 1, 'play_montage': {'name': 'Lift', 'slot': 'arms', 'blend_in': 0, "
            "'loop': true}}");
    expect_lifted(9, 0.25);
    play(12, "{'frame': 1, 'play_montage': {'name': 'Lift', 'hold': true}}");
    expect_lifted(12, 2);
    play(3, "{'frame': 1, 'play_montage': {'name': 'rise', 'start': 0.5, 'rate': 0}}");
    expect_lifted(3, 0.5);
    play(2, "{'frame': 1, 'play_montage': {'name': 'Slide', 'root_motion': true, 'blend_in': 0}}");
    expect_at(2, "place", 1, 0);

    run_lines(0, "run arm.gltf --montage Lift --dt 0.5 --frames 1 --exact --json");
    assert_string_equal(err, "");
    expect_lifted(1, 0.5);
    refused(1, "run g.json --montage rize", "--montage: ");
    expect_text(err, "Did you mean \"rise\"?");
}

static void a_script_steers_a_play(void **state) {
    (void)state;
    play(7, RISE "{'frame': 2, 'montage_rate': {'rise': 0.5}}, {'frame': 3, 'pause_montage': "
                 "{'rise': true}}, {'frame': 4, 'pause_montage': {'rise': false}, 'seek_montage': "
                 "{'rise': 0.75}}, {'frame': 5, 'link_section': ['rise', 'low', 'low'], "
                 "'montage_rate': {'rise': 1}}, {'frame': 6, 'jump_to_section': ['rise', 'high']}, "
                 "{'frame': 7, 'stop_montage': 'rise', 'blend_out': 1}");
    const double heights[] = {0.25, 0.375, 0.375, 0.875, 0.125, 1.25, 0.75 * 1.5};
    for (size_t i = 0; i < COUNT(heights); i++) expect_lifted(i + 1, heights[i]);
    assert_string_equal(text_at("samples.5.events.0.section"), "high");
    assert_string_equal(text_at("samples.6.events.0.reason"), "stopped");

    play(4, RISE "{'frame': 1, 'link_section': ['rise', 'low', null]}");
    assert_string_equal(text_at("samples.3.events.0.type"), "montage_end");
    assert_string_equal(text_at("samples.3.events.0.reason"), "completed");
}

static void a_play_that_is_over_warns_and_a_wrong_name_fails(void **state) {
    (void)state;
    play(6, CHARGE "{'frame': 6, 'stop_montage': 'charge', 'jump_to_section': ['rise', 'low'], "
                   "'pause_montage': {'dash': true, 'Lift': true}}");
    expect_text(err, "warning: s.json: do[1].stop_montage: \"charge\" is not playing in frame 6");
    expect_text(err, "do[1].jump_to_section: \"rise\" is not playing");
    expect_text(err, "\"Lift\" is not playing");

    refuse("{'frame': 1, 'stop_montage': 'charg'}",
           "do[0].stop_montage: unknown montage or clip \"charg\". Did you mean \"charge\"?");
    refuse("{'frame': 1, 'jump_to_section': ['rise', 'hihg']}", "Did you mean \"high\"?");
    refuse(RISE "{'frame': 1, 'link_section': ['rise', 'low', 'hihg']}", "Did you mean \"high\"?");
    refuse("{'frame': 1, 'jump_to_section': ['charge', 'a']}", "\"charge\" has no sections");
    refuse("{'frame': 1, 'link_section': ['rise', null, 'low']}", "only the last may be null");
    refuse("{'frame': 1, 'play_montage': 'rise', 'blend_out': 1}", "needs \"stop_montage\"");
    refuse("{'frame': 1, 'warp_target': {'fow': [0, 0, 1]}}", "Did you mean \"foe\"?");
    refuse("{'frame': 1, 'place': [0, 1]}", "expected 3 values");
}

static void events_carry_their_details(void **state) {
    (void)state;
    /* The reload frees the graph that has the payload, before the frame is printed. */
    write_graph("other.json", "'root': {'type': 'reference'}");
    play(2, CHARGE "{'frame': 1, 'reload': 'g.json'}, {'on': 'tick:hit', 'refresh': true, "
                   "'reload': 'other.json'}");
    assert_string_equal(text_at("samples.1.events.0.type"), "begin");
    assert_string_equal(text_at("samples.1.events.0.source"), "dash");
    expect_near(number_at("samples.1.events.0.weight"), 1, 0);
    expect_near(number_at("samples.1.events.0.montage"), number_at("samples.0.events.0.montage"),
                0);
    expect_json("samples.1.events.0.payload", "{'harm':[3,'x',true,null]}");

    write_graph("g.json", GRAPH);
    write_script(0.25, 4, CHARGE);
    run(0, "run g.json --script s.json --exact");
    expect_text(out, "montage charge 0.50 s <hit>  -> 1.000 0.000 0.000, yaw 0.0\n");
    expect_text(out, "* begin hit from dash  {harm: [3, x, true, null]}\n");
    expect_text(out, "* end hit from dash (passed)\n");
    expect_text(out, "* montage_end charge (completed)\n");
    assert_null(strstr(out, "tick"));
}

static void a_deep_payload_stays_json(void **state) {
    (void)state;
    char payload[256] = "", graph[512];
    memset(payload, '[', 100);
    memset(payload + 100, ']', 100);
    snprintf(graph, sizeof graph,
             "'clips': {'Lift': {'notifies': [{'name': 'n', 'time': 0, 'payload': %s}]}}, 'root': "
             "{'type': 'clip', 'clip': 'Lift'}",
             payload);
    write_graph("deep.json", graph);
    run_lines(0, "run deep.json --frames 1 --json");
    expect_json("samples.0.events.0.payload", payload);
}

static void root_motion_carries_the_character(void **state) {
    (void)state;
    play(4, CHARGE "{'frame': 1, 'place': {'position': [10, 0, 0], 'yaw': 90}}, {'frame': 3, "
                   "'motion_mode': 'ignore'}, {'frame': 4, 'motion_mode': 'off', 'dt': 0.125}");
    expect_at(2, "root_motion", 0.5, 0);
    expect_at(2, "place", 10, -1);
    expect_near(joint_position(1, "Root").x, 0, 1e-5);
    expect_at(3, "place", 10, -1);
    expect_at(4, "place", 10, -1);
    expect_near(joint_position(3, "Root").x, 2 * 0.875, 1e-5);

    play(3, CHARGE "{'on': 'begin:hit', 'place': [0, 0, 7]}");
    expect_at(2, "root_motion", 0.5, 0);
    expect_at(2, "place", 0, 7);
    expect_at(3, "place", 0.5, 7);
}

static void warping_reaches_a_target_that_moves(void **state) {
    (void)state;
    play(4, CHARGE "{'frame': 1, 'motion_mode': 'montages', 'warp_target': {'foe': [3, 0, 0]}}, "
                   "{'frame': 3, 'warp_target': "
                   "{'foe': {'position': [4, 0, 1], 'yaw': 60}}}");
    expect_at(2, "place", 1.5, 0);
    expect_at(4, "place", 4, 1);
    expect_near(number_at("samples.3.place.rotation.1"), 0.5, 1e-4);

    play(2, CHARGE "{'frame': 1, 'warp_target': {'foe': [3, 0, 0]}}, {'frame': 2, 'warp_target': "
                   "{'foe': null}}");
    expect_at(2, "place", 0.75 + 0.5, 0);
}

static void lost_events_and_cut_steps_are_reported(void **state) {
    (void)state;
    write_graph("tight.json",
                "'max_windows': 1, 'montages': {'m': {'slot': 's', 'clip': 'Lift', 'sections': "
                "[{'name': 'a', 'time': 0, 'next': 'a'}, {'name': 'b', 'time': 0.001}]}}, 'clips': "
                "{'Slide': {'notifies': [{'name': 'a', 'time': 0, 'duration': 1}, {'name': 'b', "
                "'time': 0, 'duration': 1}]}}, 'root': {'type': 'slot', 'name': 's', 'input': "
                "{'type': 'clip', 'clip': 'Slide'}}");
    run(0, "run tight.json --frames 1");
    expect_text(err, "for lack of room; see --event-limit and \"max_windows\" (1 time)");
    run(0, "run tight.json --frames 1 --dt 2 --montage m");
    expect_text(err, "lost the rest of a step (1 time)");
}

static void pictures_show_the_travel(void **state) {
    (void)state;
    write_graph("g.json", GRAPH);
    run(0, "render g.json --montage charge --time 0.25,0.75 --yaw 0 --size 90 -o graph.png");
    run(0, "render arm.gltf --clip Slide --time 0.25,0.75 --yaw 0 --size 90 -o clip.png");
    render_image graph = read_png("graph.png"), clip = read_png("clip.png");
    patch moved = find_patch(&graph, RED), authored = find_patch(&clip, RED);
    expect_near(moved.count, authored.count, 0.05 * authored.count);
    expect_near(moved.x, authored.x, 1);
    render_image_destroy(&graph);
    render_image_destroy(&clip);
}

static void check_lists_and_graph_draws_them(void **state) {
    (void)state;
    write_graph("g.json", GRAPH);
    run_json("check g.json --json");
    expect_json("slots", "[{'name':'body','group':'all'},{'name':'arms','group':'all'}]");
    expect_json("montages.1", "{'name':'rise','duration':2,'slots':['arms'],'sections':[{'name':"
                              "'low','time':0},{'name':'high','time':1}],'notifies':[],'markers':"
                              "[],'warps':[]}");
    expect_near(number_at("clips.0.root_motion.translation.0"), 2, 1e-3);

    run(0, "check g.json --verbose");
    expect_text(out, "2 clips, 2 montages;");
    expect_text(out,
                "    root motion: 2.000 0.000 0.000, yaw 0.0\n    notifies: hit 0.300 to 0.700\n");
    expect_text(out, "  rise    2.000 s, in arms\n    sections: low 0.000, high 1.000\n");

    run(0, "graph g.json");
    expect_text(out, "<b>rise</b><br/>montage<br/>sections: low, high<br/>clip: Lift");
    expect_text(out, "n0 -> m0 [");
    expect_text(out, "n1 -> m1 [");
    assert_null(strstr(out, "n0 -> m1 ["));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_play_takes_options),
        cmocka_unit_test(a_script_steers_a_play),
        cmocka_unit_test(a_play_that_is_over_warns_and_a_wrong_name_fails),
        cmocka_unit_test(events_carry_their_details),
        cmocka_unit_test(a_deep_payload_stays_json),
        cmocka_unit_test(root_motion_carries_the_character),
        cmocka_unit_test(warping_reaches_a_target_that_moves),
        cmocka_unit_test(lost_events_and_cut_steps_are_reported),
        cmocka_unit_test(pictures_show_the_travel),
        cmocka_unit_test(check_lists_and_graph_draws_them),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
