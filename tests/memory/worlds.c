/* Every call that builds a graph or changes a world, without the memory for it. */
#include "attempt.h"
#include "everything.h"
#include "gym.h"
#include "puppet.h"
#include "rewind.h"

#include <sinew/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MADE = 16, CAST = 12 };

static struct {
    sinew_model *model;
    sinew_world *world;
    sinew_graph *graphs[MOST_MADE];
    sinew_character cast[CAST];
    sinew_save *save;
    uint32_t graph_count;
    uint64_t events;
} game;

static uint64_t observe_the_game(void) {
    uint64_t hash =
        game.events + sinew_world_character_count(game.world) + sinew_save_hash(game.save);
    for (const sinew_character *c = game.cast; c < game.cast + CAST; c++) {
        if (!sinew_character_exists(*c)) continue;
        absorb(&hash, &(uint64_t){sinew_character_hash(*c)}, sizeof hash);
        absorb(&hash, &(uint64_t){sinew_character_recording(*c, NULL, 0)}, sizeof hash);
        absorb_pose(&hash, *c);
    }
    return hash;
}

static void on_event(const sinew_event *event, void *user) {
    (void)user;
    absorb_event(&game.events, event);
}

/* With the stage's model, moved to the scarce allocator. */
static void open_game(void) {
    game.graph_count = 0;
    game.events = 0;
    size_t size = sinew_pack_size(stage_model());
    void *bytes = malloc(size);
    expect_ok(sinew_pack_write(stage_model(), bytes, size, ERROR));
    sinew_pack_options options = {&scarce, .release = free, .release_user = bytes};
    expect_ok(sinew_pack_open(bytes, size, &options, &game.model, ERROR));
    sinew_world_desc desc = {.allocator = &scarce, .on_event = on_event};
    MAKE(game.world, sinew_world_create(&desc, &game.world, ERROR));
    MAKE(game.save, sinew_save_create(&scarce, &game.save, ERROR));
    observe = observe_the_game;
}

static void close_game(void) {
    ATTEMPT(sinew_world_step(game.world, 0.1, ERROR));
    absorb(&outcome, &(uint64_t){observe()}, sizeof outcome);
    sinew_world_destroy(game.world);
    sinew_save_destroy(game.save);
    while (game.graph_count) sinew_graph_release(game.graphs[--game.graph_count]);
    sinew_model_release(game.model);
    for (uint32_t i = 0; i < CAST; i++) game.cast[i] = (sinew_character){0};
}

static sinew_result try_loading(const sinew_model *model, const char *light, sinew_graph **out) {
    static char whole[8192];
    snprintf(whole, sizeof whole, "{sinew: 1, %s}", light);
    const char *text = json(whole);
    return sinew_load_graph_memory(text, strlen(text), "test.json",
                                   &(sinew_graph_options){.model = model}, out, ERROR);
}

static const sinew_graph *load(const char *light) {
    sinew_graph **out = &game.graphs[game.graph_count++];
    expect_ok(try_loading(game.model, light, out));
    return *out;
}

static sinew_character create(uint32_t place, sinew_character_desc desc) {
    MAKE(game.cast[place], sinew_character_create(game.world, &desc, &game.cast[place], ERROR));
    return game.cast[place];
}

static void run(int frames) {
    while (frames-- > 0) ATTEMPT(sinew_world_step(game.world, 0.06, ERROR));
}

/* A builder that has run out of memory stays so, and each try needs a new one. */
static sinew_result rebuild(const sinew_graph *graph, sinew_graph **out) {
    sinew_builder *builder;
    sinew_model *packed;
    *out = NULL;
    sinew_result result = sinew_graph_to_model(graph, &packed, ERROR);
    if (result) return result;
    result = sinew_builder_create(&(sinew_builder_desc){packed, .packed = true}, &builder, ERROR);
    if (!result) result = sinew_builder_finish(builder, NULL, NULL, out, ERROR);
    sinew_builder_destroy(builder);
    sinew_model_release(packed);
    return result;
}

static void note_graph(sinew_graph *graph) {
    absorb(&outcome, &(uint64_t){sinew_graph_hash(graph)}, sizeof outcome);
    sinew_graph_release(graph);
}

static void build_for_a_puppet(void) {
    static puppet description;
    sinew_model *model;
    sinew_graph *graph;
    puppet_describe(&description, 5, false);
    expect_ok(puppet_model(&description, &scarce, &model, ERROR));
    MAKE(graph, puppet_graph(model, &graph, ERROR));
    note_graph(graph);
    sinew_graph *gym = make_gym_graph(model);
    MAKE(graph, rebuild(gym, &graph));
    note_graph(graph);
    sinew_graph_release(gym);
    sinew_model_release(model);
}

static void tour_the_builder(void) {
    static const char *const texts[] = {
        everything, duel,
        "lods: [{}, {detail: 0.3}], curve_lods: {smile: {max_lod: 0}}, "
        "clips: {arc: {loop: true, root_motion: {planar: false}, contacts: {left: tail}, "
        "notifies: [{name: step_l, time: 0.5, payload: [1]}]}, "
        "part: {mirror: arc}}, "
        "root: {type: mirror, input: {type: blend, alpha: 0.5, inputs: [@part, "
        "{type: clip, clip: arc, sync: feet}]}}"};
    open_game();
    for (uint32_t i = 0; i < COUNT(texts); i++) {
        sinew_graph *graph;
        MAKE(graph, try_loading(game.model, texts[i], &graph));
        note_graph(graph);
    }
    build_for_a_puppet();
    close_game();
}

static void building_graphs(void **state) {
    (void)state;
    run_with_scarce_memory(tour_the_builder);
}

static sinew_result add_a_state(sinew_character c, const sinew_clip *clip) {
    sinew_builder *builder;
    sinew_result result = sinew_builder_from_graph(sinew_character_graph(c), &builder, ERROR);
    if (result) return result;
    sinew_builder_add_clip(builder, "new", clip);
    sinew_item *machine = sinew_builder_find_node(builder, "main");
    sinew_item_set_text(sinew_item_add_state(machine, "new", "clip"), "clip", "new");
    sinew_item_add_transition(machine, "idle", "new", "v > 5", 0.1);
    result = sinew_character_edit(c, builder, ERROR);
    sinew_builder_destroy(builder);
    return result;
}

static void tour_edits(void) {
    open_game();
    const sinew_graph *graph = load(duel);
    sinew_character c = create(0, (sinew_character_desc){.graph = graph});
    create(1, (sinew_character_desc){.graph = graph, .max_events = 3});
    create(2, (sinew_character_desc){.graph = graph, .between_ticks = true});
    ATTEMPT(sinew_montage_play(c, "slash", NULL, NULL, ERROR));
    run(2);
    const sinew_graph *layered = load(
        "root: {type: inertial, input: {type: linked_layer, name: arms, inputs: {in: @ramp}}}");
    ATTEMPT(add_a_state(c, sinew_model_clip(game.model, 1)));
    ATTEMPT(sinew_world_replace_graph(game.world, graph, layered, ERROR));
    ATTEMPT(sinew_character_set_graph(c, layered, ERROR));
    const sinew_graph *rifle = load("layers: {arms: @x2}"), *bow = load("layers: {arms: @x3}");
    ATTEMPT(sinew_character_link_layers(c, "weapon", rifle, 0.1, ERROR));
    run(1);
    ATTEMPT(sinew_character_link_layers(c, "weapon", bow, 0.1, ERROR));
    ATTEMPT(sinew_character_unlink_layers(c, "weapon", 0, ERROR));

    const sinew_mesh *mesh = sinew_model_mesh(game.model);
    const sinew_graph *post =
        load("root: {type: blend, alpha: 0.5, inputs: [{type: input}, @x10]}");
    ATTEMPT(sinew_world_set_post_process(game.world, mesh, post, ERROR));
    c = create(3, (sinew_character_desc){.model = game.model});
    run(1);
    ATTEMPT(sinew_world_set_post_process(game.world, mesh, NULL, ERROR));
    ATTEMPT(sinew_character_add_blend_space(c, "move", &(sinew_blend_sample){.clip = "ramp"}, 1,
                                            ERROR));
    close_game();
}

static void edits_reloads_and_links(void **state) {
    (void)state;
    run_with_scarce_memory(tour_edits);
}

/* Each call is on a new character, as several need the same memory. */
static sinew_character newcomer(const sinew_graph *graph) {
    uint32_t place = 0;
    while (game.cast[place].world) place++;
    return create(place, (sinew_character_desc){.graph = graph});
}

static void use_poses(const sinew_graph *graph, sinew_character leader) {
    const sinew_packet *packets[3];
    sinew_character c = newcomer(graph);
    ATTEMPT(sinew_character_override_morph(c, "smile", 0.5f, ERROR));
    c = newcomer(graph);
    ATTEMPT(sinew_character_set_pacing(c, &(sinew_pacing){2, .interpolate = true}, ERROR));
    c = newcomer(graph);
    sinew_body body = {{HAND}, {1, 2, 3}, {0, 0, 0, 1}, .weight = 1};
    ATTEMPT(sinew_character_blend_physics(c, &body, 1, ERROR));
    c = newcomer(graph);
    for (uint32_t i = 0; i < COUNT(packets); i++)
        MAKE(packets[i], sinew_character_hand_off(c, &packets[i], ERROR));
    for (uint32_t i = 0; i < COUNT(packets); i++) sinew_packet_release(packets[i]);
    ATTEMPT(sinew_character_set_lod(c, 1, ERROR));
    ATTEMPT(sinew_character_pin_bone(c, "head", true, ERROR));
    ATTEMPT(sinew_character_evaluate(c, ERROR));
    c = newcomer(graph);
    ATTEMPT(sinew_character_follow(c, leader, ERROR));
    run(1);
    ATTEMPT(sinew_character_set_pose_source(leader, "held", game.cast[1], ERROR));
    run(2);
}

static void save_and_restore(sinew_character c) {
    static saved_bytes file;
    ATTEMPT(sinew_character_save(c, game.save, 0, ERROR));
    write_bytes(game.save, &file);
    sinew_character other = newcomer(load("root: @x1"));
    ATTEMPT(sinew_character_restore(other, game.save, SINEW_RESTORE_RECONCILE, ERROR));

    sinew_world *empty;
    sinew_save *copy;
    MAKE(empty, sinew_world_create(&(sinew_world_desc){.threads = 2, .allocator = &scarce}, &empty,
                                   ERROR));
    MAKE(copy, sinew_save_create(&scarce, &copy, ERROR));
    ATTEMPT(sinew_world_add_graph(empty, sinew_character_graph(c), ERROR));
    ATTEMPT(sinew_world_add_clip(empty, sinew_model_clip(game.model, 0), ERROR));
    ATTEMPT(sinew_save_read(copy, empty, file.bytes, file.size, ERROR));
    assert_int_equal(sinew_save_hash(copy), sinew_character_hash(c));
    sinew_save_destroy(copy);
    sinew_world_destroy(empty);
}

/* Replays what a recording begins with, which is its save. */
static void record_and_replay(sinew_character c, sinew_character other) {
    static char script[1 << 15];
    ATTEMPT(sinew_character_record(c, true, ERROR));
    assert_in_range(sinew_character_take_recording(c, script, sizeof script), 1, sizeof script - 1);
    ATTEMPT(sinew_character_record(c, false, ERROR));
    sinew_builder *store;
    expect_ok(sinew_builder_create(&(sinew_builder_desc){.model = stage_model()}, &store, ERROR));
    expect_ok(sinew_item_set_json(sinew_builder_top(store), "script", script, ERROR));
    const sinew_item *calls =
        sinew_item_get(sinew_item_get(sinew_builder_top(store), "script"), "do");
    for (const sinew_item *at = sinew_item_first(calls); at; at = sinew_item_next(at))
        ATTEMPT(sinew_character_perform(other, sinew_item_get(at, "call"), ERROR));
    assert_int_equal(sinew_character_hash(other), sinew_character_hash(c));
    sinew_builder_destroy(store);
}

static void tour_characters(void) {
    open_game();
    const sinew_graph *graph = load(duel);
    sinew_character c = newcomer(graph);
    sinew_override swaps[] = {{"walk", .with = "sprint"}, {"ramp", .with = "x20"}};
    ATTEMPT(sinew_character_override(c, swaps, COUNT(swaps), ERROR));
    ATTEMPT(sinew_montage_play(c, "turn", OPTIONS(.root_motion = true, .loop = true), NULL, ERROR));
    use_poses(graph, c);
    ATTEMPT(sinew_world_set_budget(game.world, &(sinew_budget){.seconds = 1}, ERROR));
    ATTEMPT(sinew_world_begin(game.world, 0.05, ERROR));
    expect_ok(sinew_world_end(game.world, ERROR));
    save_and_restore(c);
    ATTEMPT(sinew_character_set_graph(c, graph, ERROR));
    record_and_replay(c, newcomer(graph));
    create(CAST - 1, (sinew_character_desc){.graph = graph, .between_ticks = true});
    ATTEMPT(sinew_world_interpolate(game.world, 0.5f, ERROR));
    close_game();
}

static void characters_montages_saves_and_recordings(void **state) {
    (void)state;
    run_with_scarce_memory(tour_characters);
}

/* More Ends at once than the world's list has ever held. */
static void tour_a_crowded_reload(void) {
    open_game();
    const sinew_graph *graph =
        load("clips: {ramp: {notifies: [{name: a, time: 0, duration: 1}]}}, root: " SLOT("@ramp"));
    sinew_character crowd[100];
    for (uint32_t i = 0; i < COUNT(crowd); i++) {
        expect_ok(sinew_character_create(game.world, &(sinew_character_desc){.graph = graph},
                                         &crowd[i], ERROR));
        expect_ok(sinew_character_step(crowd[i], 0.1, ERROR));
        expect_ok(sinew_montage_play(crowd[i], "x1", NULL, NULL, ERROR));
    }
    const sinew_graph *plain = load("root: @x0");
    ATTEMPT(sinew_world_replace_graph(game.world, graph, plain, ERROR));
    close_game();
}

static void a_reload_has_room_for_its_ends_before_it_begins(void **state) {
    (void)state;
    run_with_scarce_memory(tour_a_crowded_reload);
}

/* Gives what is in use once the character has moved on to a small graph that is new to the world.
 */
static size_t bytes_after(sinew_character c, const char *large, const char *small) {
    sinew_graph *graph;
    const char *const texts[] = {large, small, "root: @x3"};
    for (uint32_t i = 0; i < COUNT(texts); i++) {
        expect_ok(try_loading(stage_model(), texts[i], &graph));
        expect_ok(sinew_character_set_graph(c, graph, ERROR));
        sinew_graph_release(graph);
        for (int frame = 0; frame < 3; frame++) expect_ok(sinew_world_step(game.world, 0, ERROR));
    }
    return bytes_held;
}

static void a_world_keeps_no_scratch_memory_for_graphs_that_have_gone(void **state) {
    (void)state;
    sinew_character c;
    sinew_world_desc desc = {.allocator = &scarce, .threads = 2, .on_event = on_event};
    expect_ok(sinew_world_create(&desc, &game.world, ERROR));
    expect_ok(sinew_character_create(
        game.world, &(sinew_character_desc){.graph = graph_of("root: @x0")}, &c, ERROR));
    size_t usual = bytes_after(c, "root: @x1", "root: @x2");
    char large[4096] = "params: {v: 0}, root: {type: blend_space, x: v, samples: [";
    for (int i = 0; i < 100; i++)
        snprintf(large + strlen(large), 32, "{clip: x1, at: %d}%s", i, i < 99 ? ", " : "]}");
    assert_int_equal(bytes_after(c, large, "root: @x2"), usual);
    sinew_world_destroy(game.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(building_graphs), TIMELINE_TEST(edits_reloads_and_links),
        TIMELINE_TEST(characters_montages_saves_and_recordings),
        TIMELINE_TEST(a_reload_has_room_for_its_ends_before_it_begins),
        TIMELINE_TEST(a_world_keeps_no_scratch_memory_for_graphs_that_have_gone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
