/* libsinew_view in a game that this thread steps by hand, on the arm of the command's tests. */
#define _POSIX_C_SOURCE 200809L

#include "browser.h"

#include <sinew/io.h>
#include <sinew/view.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DT 0.125
#define ODD_NAME "<img onerror=\xc3\xa9>\" -> x"

static const char graph_text[] =
    "'params': {'speed': 0, 'x': 0, 'y': 0, 'go': 'trigger'},"
    "'clips': {'Slide': {'loop': true, 'root_motion': true, 'notifies': ["
    "  {'name': 'tap', 'time': 0.3}, {'name': 'open', 'time': 0.45, 'duration': 0.25}]}},"
    "'montages': {'grin': {'slot': 's', 'clip': 'Smile', 'blend_in': 0, 'blend_out': 0,"
    "  'sections': [{'name': 'a', 'time': 0}, {'name': 'b', 'time': 0.4}]}},"
    "'poses': {'pad': {'type': 'blend_space', 'x': 'x', 'y': 'y * 2', 'samples': ["
    "  {'clip': 'Lift', 'at': [-3, 0]}, {'clip': 'Turn', 'at': [1, 0]},"
    "  {'clip': 'Smile', 'at': [0, 5]}]}},"
    "'root': {'type': 'slot', 'name': 's', 'input': {'type': 'state_machine', 'name': 'm',"
    "  'states': {'rest': {'type': 'reference'}, 'slide': {'type': 'clip', 'clip': 'Slide'},"
    "    '<img onerror=\xc3\xa9>\\' -> x': {'type': 'cached', 'pose': 'pad'}},"
    "  'transitions': [{'from': 'slide', 'to': 'rest', 'when': 'speed < 1'},"
    "    {'from': 'rest', 'to': 'slide', 'when': 'speed > 3', 'duration': 0.5},"
    "    {'from': '*', 'to': '<img onerror=\xc3\xa9>\\' -> x', 'when': 'go'}]}}";

static sinew_graph *graph;
static sinew_world *world;
static sinew_character hero;
static sinew_view *view;

static int set_up(void **state) {
    if (enter_workspace(state)) return -1;
    write_graph("g.json", graph_text);
    return sinew_load_graph("g.json", NULL, &graph, NULL) ? -1 : 0;
}

static int tear_down(void **state) {
    sinew_graph_release(graph);
    return leave_workspace(state);
}

static void idle(void) {
    sinew_view_idle(view);
}

static sinew_character add_character(void) {
    sinew_character character;
    expect_ok(sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &character,
                                     &last_error));
    return character;
}

static void start(sinew_view_desc desc) {
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    hero = add_character();
    expect_ok(sinew_view_create(&desc, &view, &last_error));
    expect_ok(sinew_view_watch(view, hero, "hero", &last_error));
    aim_at(sinew_view_url(view));
    meanwhile = idle;
    open_page();
}

static int stop(void **state) {
    (void)state;
    close_page();
    sinew_view_destroy(view);
    sinew_world_destroy(world);
    view = NULL;
    world = NULL;
    return 0;
}

static void step_by(double dt) {
    expect_ok(sinew_world_step(world, dt, &last_error));
    expect_ok(sinew_character_apply_motion(hero, NULL, &last_error));
    for (sinew_event event; sinew_world_poll(world, &event);) sinew_view_note_event(view, &event);
    sinew_view_update(view, dt);
}

static void step(int frames) {
    while (frames-- > 0) step_by(DT);
    catch_up();
}

static void slide(void) {
    tell("{'type': 'set', 'param': 'speed', 'value': [4]}");
    tell("{'type': 'playState', 'machine': 'm', 'state': 'slide', 'fade': 0}");
}

static void only_the_page_and_the_assets_are_served_to_the_page(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    expect_text(get("/?stage").body, "app.js");
    expect_text(get("/app.js").head, "text/javascript");
    expect_text(get("/app.css").head, "Content-Security-Policy: default-src 'none'");
    assert_int_equal(request("GET / HTTP/1.1\r\nHost: localhost:%u").status, 200);
    const char *absent[] = {
        "/g.json",    "/../g.json",         "/%%2e%%2e/g.json",  "/scenes/2/geometry",
        "/scenes/1/", "/scenes/1/images/0", "/socket/../g.json", "/scenes/4294967297/geometry"};
    for (uint32_t i = 0; i < COUNT(absent); i++) assert_int_equal(get(absent[i]).status, 404);
    assert_int_equal(get("/socket").status, 400);
    assert_int_equal(request("PUT /app.js HTTP/1.1\r\nHost: 127.0.0.1:%u").status, 405);

    /* These are only words in requests to our own server. */
    const char *strangers[] = {
        "GET / HTTP/1.0",
        "GET / HTTP/1.1\r\nHost: other.example:%u",
        "GET / HTTP/1.1\r\nHost: 127.0.0.1.example",
        "GET / HTTP/1.1\r\nHost: 192.0.2.1:%u",
        "GET / HTTP/1.1\r\nHost: localhost:1; script-src *",
        "GET /scenes/1/geometry HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nOrigin: http://other.example"};
    for (uint32_t i = 0; i < COUNT(strangers); i++)
        assert_int_equal(request(strangers[i]).status, 403);
    const char *origins[] = {"null", "http://other.example", "http://127.0.0.1:1",
                             "http://127.0.0.1:%u.example"};
    for (uint32_t i = 0; i < COUNT(origins); i++) assert_int_equal(open_socket(origins[i]), -1);
}

static void an_image_is_served_only_if_it_is_one(void **state) {
    (void)state;
    static const char png[] = "\x89PNG\r\n\x1a\n and so on", html[] = "<script>1</script>";
    sinew_mesh *mesh;
    sinew_model *model;
    sinew_character painted;
    sinew_mesh_desc desc = {.bones = &(sinew_bone){"root", .parent = SINEW_NONE},
                            .images =
                                (sinew_image[]){{"a", "text/html", png, .size = sizeof png},
                                                {"b", "image/png", html, .size = sizeof html}},
                            .bone_count = 1,
                            .image_count = 2};
    start((sinew_view_desc){0});
    expect_ok(sinew_mesh_create(&desc, &mesh, &last_error));
    expect_ok(sinew_model_create(&(sinew_model_desc){.mesh = mesh}, &model, &last_error));
    expect_ok(sinew_character_create(world, &(sinew_character_desc){.model = model}, &painted,
                                     &last_error));
    sinew_model_release(model);
    sinew_mesh_release(mesh);
    expect_ok(sinew_view_watch(view, painted, NULL, &last_error));
    tell("{'type': 'select', 'character': 1}");
    response image = get(seen_text("scene.images.0.url"));
    expect_text(image.head, "Content-Type: image/png");
    assert_int_equal(image.size, sizeof png);
    assert_memory_equal(image.body, png, sizeof png);
    assert_true(json_is_null(seen("scene.images.1.url")));
    assert_int_equal(get("/scenes/2/images/1").status, 404);
}

static void a_wrong_descriptor_or_a_taken_port_is_an_error(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    sinew_view *other;
    expect_error(sinew_view_create(&(sinew_view_desc){.port = (uint16_t)port}, &other, &last_error),
                 SINEW_ERROR_IO, "in use");
    expect_error(sinew_view_create(&(sinew_view_desc){.address = "1,2"}, &other, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "not an IPv4 address");
    expect_error(sinew_view_create(&(sinew_view_desc){.reserved[3] = 1}, &other, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "reserved");
    expect_error(sinew_view_create(&(sinew_view_desc){.history = NAN}, &other, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "history");
    assert_null(other);
    expect_error(sinew_view_watch(view, hero, "again", &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "already");
}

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

/* It asks for far more than its socket holds, and reads none of it. A game that waited for it would
 * never get through these steps. */
static void a_page_that_stops_reading_or_vanishes_holds_up_nobody(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    static sinew_character crowd[8000];
    sinew_character other = add_character();
    for (uint32_t i = 0; i < COUNT(crowd); i++) crowd[i] = other;
    expect_ok(sinew_view_set_crowd(view, crowd, COUNT(crowd), &last_error));
    int deaf = open_socket(NULL), gone = open_socket(NULL);
    assert_int_equal(write(gone, "\x81\xfe\x10", 3), 3);
    close(gone);
    static const char next[] = "{\"type\": \"next\"}";
    for (int frame = 1; frame <= 100; frame++) {
        send_piece(deaf, 0x81, next, strlen(next));
        step_by(DT);
        await("frame.frame", NULL, frame);
    }
    assert_int_equal(seen_number("frame.crowd.count"), COUNT(crowd));
    assert_int_equal(seen_number("frame.crowd.posed"), 1000);
    close(deaf);
    tell("{'type': 'scrub', 'frame': 99}");
    assert_int_equal(seen_number("frame.frame"), 99);
}

static void a_page_too_many_is_turned_away(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    int others[12];
    for (uint32_t i = 0; i < COUNT(others); i++) {
        uint8_t first = 0;
        others[i] = open_socket(NULL);
        assert_int_equal(read(others[i], &first, 1), 1);
        assert_int_equal(first, i < 11 ? 0x81 : 0x88); /* Text, or a close. */
    }
    assert_int_equal(get("/").status, 200);
    step(1);
    for (uint32_t i = 0; i < COUNT(others); i++) close(others[i]);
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

#define TEST(name) cmocka_unit_test_teardown(name, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_the_page_and_the_assets_are_served_to_the_page),
        TEST(an_image_is_served_only_if_it_is_one),
        TEST(a_wrong_descriptor_or_a_taken_port_is_an_error),
        TEST(the_geometry_and_the_matrices_make_the_posed_mesh),
        TEST(the_graph_is_described_as_it_was_written),
        TEST(a_frame_tells_weights_fades_and_what_holds_transitions_back),
        TEST(scrubbing_shows_the_past_and_leaves_the_game_alone),
        TEST(the_history_is_thirty_seconds_and_all_of_it_replays),
        TEST(resuming_takes_the_game_back_and_exports_still_replay),
        TEST(a_game_that_moves_the_character_itself_exports_a_recording),
        TEST(bad_commands_are_refused_and_change_nothing),
        TEST(a_page_that_stops_reading_or_vanishes_holds_up_nobody),
        TEST(a_page_too_many_is_turned_away),
        TEST(characters_come_and_go),
        TEST(targets_are_listed_as_the_library_has_them_now_and_in_the_past),
        TEST(a_moved_target_shows_with_no_step_and_replays),
        TEST(a_target_that_cannot_move_says_why),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
