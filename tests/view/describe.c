/* What the page is told of a scene, a graph and a frame. */
#include "game.h"

#include <string.h>

static void read_span(void *values, response geometry, const char *span, size_t count) {
    const json_t *json = json_object_get(seen("scene.surfaces.0"), span);
    size_t offset = (size_t)json_integer_value(json_object_get(json, "offset"));
    assert_int_equal(json_integer_value(json_object_get(json, "length")), count);
    assert_true(offset + 4 * count <= geometry.size);
    memcpy(values, geometry.body + offset, 4 * count);
}

/* Half-way through Lift, the top of the quad has gone from y = 1 to 2, and the bottom stays. */
static void the_geometry_and_the_matrices_make_the_posed_mesh(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    assert_string_equal(seen_text("graph.clips.1.name"), "Lift");
    tell("{'type': 'pause', 'paused': true}");
    tell("{'type': 'clip', 'index': 1, 'time': 0.5}");
    tell("{'type': 'step', 'frames': 30}");
    assert_string_equal(seen_text("frame.mode"), "clip");
    expect_near(seen_number("frame.clip.time"), 1, 1e-9);

    sinew_vec3 positions[4];
    uint32_t joints[4][4];
    float weights[4][4];
    response geometry = get(seen_text("scene.geometry"));
    read_span(positions, geometry, "positions", 12);
    read_span(joints, geometry, "joints", 16);
    read_span(weights, geometry, "weights", 16);
    const sinew_matrix *skin = (const sinew_matrix *)seen_floats("skin");
    for (int v = 0; v < 4; v++) {
        double y = 0;
        for (int k = 0; k < 4; k++) {
            assert_true(joints[v][k] < seen_number("scene.joints"));
            y += weights[v][k] * sinew_matrix_point(&skin[joints[v][k]], positions[v]).y;
        }
        expect_near(y, 2 * positions[v].y, 1e-3);
    }
    expect_near(positions[0].y + positions[1].y + positions[2].y + positions[3].y, 2, 1e-6);
    assert_true(seen_number("frame.bounds.max.1") >= 1.999);
    assert_int_equal(seen_count("scene.surfaces.0.targets"), 1);
}

static void the_graph_is_described_as_it_was_written(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    assert_string_equal(seen_text("graph.machines.0.states.2.name"), ODD_NAME);
    assert_string_equal(seen_text("graph.machines.0.transitions.1.label"), "speed > 3");
    expect_near(seen_number("graph.machines.0.transitions.1.settings.duration"), 0.5, 0);
    assert_string_equal(seen_text("graph.montages.0.sections.1"), "b");
    expect_near(seen_number("graph.params.0.range.1"), 6, 0);
    expect_near(seen_number("graph.params.1.range.0"), -3, 0);
    assert_string_equal(seen_text("graph.spaces.0.axes.0.param"), "x");
    assert_true(json_is_null(seen("graph.spaces.0.axes.1.param")));
    expect_near(seen_number("graph.spaces.0.axes.1.range.1"), 5, 0);

    const json_t *nodes = seen("graph.nodes");
    const json_t *reader =
        json_array_get(nodes, (size_t)seen_number("graph.machines.0.states.2.node"));
    assert_int_equal(json_integer_value(json_object_get(reader, "reads")),
                     seen_number("graph.spaces.0.node"));
    assert_int_equal(json_integer_value(json_object_get(reader, "parent")),
                     seen_number("graph.machines.0.node"));
    const json_t *root = json_array_get(nodes, (size_t)seen_number("graph.root"));
    assert_string_equal(json_string_value(json_object_get(root, "type")), "slot");
}

static void a_frame_tells_weights_fades_and_what_holds_transitions_back(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    step(1);
    assert_true(json_is_null(seen("frame.machines.0.why.0")));
    assert_string_equal(seen_text("frame.machines.0.why.1"), "needs speed > 3 (speed is 0)");
    assert_string_equal(seen_text("frame.machines.0.why.2"), "needs go (go is 0)");
    tell("{'type': 'set', 'param': 'speed', 'value': [4]}");
    assert_string_equal(seen_text("frame.machines.0.why.1"), "holds now");
    step(1);
    assert_string_equal(seen_text("frame.machines.0.current"), "slide");
    expect_near(seen_number("frame.machines.0.active.0.weight"), 0.75, 1e-6);
    expect_near(seen_number("frame.machines.0.active.1.fade.elapsed"), DT, 1e-3);
    expect_near(seen_number("frame.machines.0.active.1.fade.duration"), 0.5, 1e-3);
    expect_near(seen_number("frame.nodes.3.clips.0.weight"), 0.25, 1e-6);
    expect_near(seen_number("frame.nodes.3.clips.0.duration"), 1, 1e-3);
    tell("{'type': 'trigger', 'param': 'go'}");
    step(1);
    assert_string_equal(seen_text("frame.machines.0.current"), ODD_NAME);
}

static void characters_come_and_go(void **state) {
    (void)state;
    start((sinew_view_desc){.title = "game \xff"});
    sinew_character rival = add_character();
    sinew_transform place = sinew_transform_identity();
    place.translation.z = 7;
    expect_ok(sinew_character_place(rival, place, true, &last_error));
    expect_ok(sinew_view_watch(view, rival, "rival", &last_error));
    expect_ok(sinew_view_set_crowd(view, (sinew_character[]){hero, rival}, 2, &last_error));
    step(2);
    assert_string_equal(seen_text("status.title"), "game ?");
    assert_int_equal(seen_number("frame.crowd.count"), 1);
    expect_near(seen_floats("crowd")[2], 7, 0);
    expect_near(seen_floats("crowdSkin")[11], 7, 1e-6);
    tell("{'type': 'select', 'character': 1}");
    tell("{'type': 'scrub', 'frame': 1}");
    expect_near(seen_number("frame.place.translation.2"), 7, 0);

    sinew_character_destroy(rival);
    step(1);
    assert_int_equal(seen_count("status.characters"), 1);
    assert_string_equal(seen_text("frame.mode"), "live");
    assert_true(json_is_null(seen("frame.crowd")));
    assert_true(sinew_character_recording(hero, NULL, 0) > 0);
    sinew_view_unwatch(view, hero);
    assert_int_equal(sinew_character_recording(hero, NULL, 0), 0);
    step_by(DT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(the_geometry_and_the_matrices_make_the_posed_mesh),
        GAME_TEST(the_graph_is_described_as_it_was_written),
        GAME_TEST(a_frame_tells_weights_fades_and_what_holds_transitions_back),
        GAME_TEST(characters_come_and_go),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
