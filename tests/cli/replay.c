/* A game records one of its characters, and the command must play that back to the same bits. */
#include "harness.h"

#include <inttypes.h>
#include <sinew/io.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 48 };

#define GRAPH                                                                                      \
    "'params': {'mix': 0, 'go': 'trigger'}, 'lods': [{}, {'rate': 3, 'interpolate': true}], "      \
    "'clips': {'dash': {'name': 'Slide', 'root_motion': true, 'notifies': [{'name': 'hit', "       \
    "'time': 0.1, 'duration': 0.3}]}}, 'montages': {'charge': {'slot': 'body', 'clip': 'dash'}}, " \
    "'root': {'type': 'inertial', 'input': {'type': 'slot', 'name': 'body', 'input': {'type': "    \
    "'state_machine', 'name': 'main', 'states': {'a': {'type': 'random', 'clips': ['Turn', "       \
    "'Lift', 'Slide']}, 'b': {'type': 'blend', 'alpha': 'mix', 'inputs': [{'type': 'clip', "       \
    "'clip': 'Lift'}, {'type': 'clip', 'clip': 'dash', 'loop': true}]}}, 'transitions': "          \
    "[{'from': "                                                                                   \
    "'a', 'to': 'b', 'when': 'go', 'duration': 0.5, 'inertial': true}, {'from': 'b', 'to': 'a', "  \
    "'when': 'go', 'duration': 0.3}]}}}"

typedef struct seen {
    uint64_t hash;
    sinew_matrix tip;
    sinew_transform motion, place;
    size_t events;
} seen;

static void steer(sinew_character hero, int frame, sinew_save *save) {
    expect_ok(sinew_character_set_float(hero, "mix", (float)(frame % 7) / 7, &last_error));
    if (frame % 13 == 5) expect_ok(sinew_character_trigger(hero, "go", &last_error));
    if (frame == 9) expect_ok(sinew_montage_play(hero, "charge", NULL, NULL, &last_error));
    if (frame == 14) expect_ok(sinew_character_save(hero, save, 0, &last_error));
    if (frame == 20) expect_ok(sinew_character_restore(hero, save, 0, &last_error));
    if (frame == 24) expect_ok(sinew_character_set_lod(hero, 1, &last_error));
    if (frame == 36) expect_ok(sinew_montage_play(hero, "Turn", NULL, NULL, &last_error));
    sinew_pacing pacing = {.when_hidden = SINEW_HIDDEN_UPDATE};
    if (frame == 2) expect_ok(sinew_character_set_pacing(hero, &pacing, &last_error));
    expect_ok(sinew_character_set_visible(hero, frame < 30 || frame > 33, &last_error));
}

static seen look(sinew_world *world, sinew_character hero) {
    const sinew_mesh *mesh = sinew_character_mesh(hero);
    seen now = {sinew_character_hash(hero),
                sinew_character_matrices(hero)[sinew_mesh_find_bone(mesh, "Tip").index],
                .place = sinew_character_placement(hero)};
    expect_ok(sinew_character_peek_motion(hero, &now.motion, &last_error));
    for (sinew_event event; sinew_world_poll(world, &event);)
        now.events += event.character.index == hero.index;
    return now;
}

/* The game applies the motion of some frames, throws that of others away, and lets the rest wait.
 */
static void record(int first, seen frames[FRAMES]) {
    sinew_graph *graph;
    sinew_world *world;
    sinew_character hero;
    sinew_save *save;
    write_graph("g.json", GRAPH);
    expect_ok(sinew_load_graph("g.json", NULL, &graph, &last_error));
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    expect_ok(sinew_save_create(NULL, &save, &last_error));
    for (uint64_t i = 0; i < 2; i++) {
        sinew_character_desc desc = {.graph = graph, .seed = UINT64_MAX - i};
        expect_ok(sinew_character_create(world, &desc, &hero, &last_error));
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == first) expect_ok(sinew_character_record(hero, true, &last_error));
        steer(hero, frame, save);
        expect_ok(sinew_world_step(world, frame % 5 ? 0.1 / 3 : 0.07, &last_error));
        frames[frame] = look(world, hero);
        sinew_transform taken;
        if (frame % 4 < 2) expect_ok(sinew_character_apply_motion(hero, NULL, &last_error));
        if (frame % 8 == 2) expect_ok(sinew_character_take_motion(hero, &taken, &last_error));
    }
    size_t length = sinew_character_recording(hero, NULL, 0);
    char *text = malloc(length + 1);
    assert_non_null(text);
    sinew_character_recording(hero, text, length + 1);
    write_file("recording.json", text, length);
    free(text);
    sinew_save_destroy(save);
    sinew_world_destroy(world);
    sinew_graph_release(graph);
}

static json_t *in_line(int line, const char *key) {
    char path[64];
    snprintf(path, sizeof path, "samples.%d.%s", line, key);
    return at(path);
}

static void expect_line(int line, const seen *want) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, want->hash);
    assert_string_equal(json_string_value(in_line(line, "hash")), hash);
    sinew_matrix tip = joint_matrix((size_t)line, "Tip");
    for (int i = 0; i < 12; i++)
        expect_near(tip.rows[i / 4][i % 4], want->tip.rows[i / 4][i % 4], 0);
    expect_near((float)json_number_value(in_line(line, "root_motion.translation.0")),
                want->motion.translation.x, 0);
    expect_near((float)json_number_value(in_line(line, "place.translation.0")),
                want->place.translation.x, 0);
    assert_int_equal(json_array_size(in_line(line, "events")), want->events);
}

static void expect_replay(int first, const char *command) {
    seen frames[FRAMES];
    record(first, frames);
    assert_true(frames[FRAMES - 1].place.translation.x > 0.1f);
    run(0, "pack g.json -o g.sinew");
    run_lines(0, command);
    assert_string_equal(err, "");
    assert_int_equal(json_array_size(at("samples")), FRAMES - first);
    for (int frame = first; frame < FRAMES; frame++) expect_line(frame - first, &frames[frame]);
}

static void a_recording_from_the_start_replays(void **state) {
    (void)state;
    expect_replay(0, "run g.json --script recording.json --json");
    expect_replay(0, "run g.sinew --script recording.json --json --isa scalar --threads 2");
}

/* In an inertial fade, in a montage's window, between two runs, while hidden, and in a loose clip.
 */
static void a_recording_from_the_middle_replays(void **state) {
    (void)state;
    const int firsts[] = {7, 13, 27, 32, 38};
    for (uint32_t i = 0; i < COUNT(firsts); i++)
        expect_replay(firsts[i], "run g.json --script recording.json --json");
    expect_replay(7, "run g.sinew --script recording.json --json");
}

static void a_save_of_other_assets_is_refused(void **state) {
    (void)state;
    seen frames[FRAMES];
    record(7, frames);
    refused(1, "run g.json --script recording.json --exact", "recording.json: do[0].call: ");
    expect_text(err, "as the game did");
}

static void a_recording_from_the_start_warns_of_other_assets(void **state) {
    (void)state;
    seen frames[FRAMES];
    record(0, frames);
    run(0, "run g.json --script recording.json --exact --frames 3");
    expect_text(err, "recording.json: graph_hash: it was recorded with another graph");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_from_the_start_replays),
        cmocka_unit_test(a_recording_from_the_middle_replays),
        cmocka_unit_test(a_save_of_other_assets_is_refused),
        cmocka_unit_test(a_recording_from_the_start_warns_of_other_assets),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
