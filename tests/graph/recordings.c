/* Recording what a character is told, and telling another the same. */
#include "moves.h"
#include "rewind.h"

#include <inttypes.h>

enum { FRAMES = 60, SEEDS = 60 };

static char script[1 << 20];
static digest first[4 * FRAMES], again[4 * FRAMES];

static void record(bool on) {
    expect_ok(sinew_character_record(hero, on, &last_error));
}

static const char *recording(void) {
    assert_true(sinew_character_recording(hero, script, sizeof script) < sizeof script);
    return script;
}

static const sinew_item *parse(const char *text, sinew_builder **owner) {
    expect_ok(
        sinew_builder_create(&(sinew_builder_desc){.model = stage_model()}, owner, &last_error));
    expect_ok(sinew_item_set_json(sinew_builder_top(*owner), "parsed", text, &last_error));
    return sinew_item_get(sinew_builder_top(*owner), "parsed");
}

static double number_at(const sinew_item *object, const char *key) {
    return sinew_item_number(sinew_item_get(object, key));
}

/* What calls send between frames is left out, as the next update may forget it. */
static digest run_frame(double dt) {
    digest_of(hero);
    expect_ok(sinew_world_step(hero.world, dt, &last_error));
    return digest_of(hero);
}

/* Plays the script on the hero into `again`, and gives the number of frames. */
static uint32_t replay(void) {
    sinew_builder *owner;
    const sinew_item *top = parse(script, &owner);
    const sinew_item *entry = sinew_item_first(sinew_item_get(top, "do"));
    uint32_t frames = (uint32_t)number_at(top, "frames");
    assert_true(frames <= COUNT(again));
    for (uint32_t frame = 1; frame <= frames; frame++) {
        double dt = number_at(top, "dt");
        for (; entry && number_at(entry, "frame") == frame; entry = sinew_item_next(entry)) {
            const sinew_item *call = sinew_item_get(entry, "call");
            if (call) expect_ok(sinew_character_perform(hero, call, &last_error));
            if (!call) dt = number_at(entry, "dt");
        }
        again[frame - 1] = run_frame(dt);
    }
    assert_null(entry);
    sinew_builder_destroy(owner);
    return frames;
}

/* On a character with another seed and another turn, in another world. */
static void expect_replay(sinew_character_desc desc, uint32_t frames) {
    recording();
    sinew_world *world = new_world();
    desc.seed = 77;
    sinew_character_destroy(character_in(world, desc));
    hero = character_in(world, desc);
    assert_int_equal(replay(), frames);
    expect_digests(again, first, frames);
}

static void expect_duel_replays(uint32_t frames) {
    expect_replay((sinew_character_desc){.graph = graph_of("%s", duel)}, frames);
}

static void run_duel(uint32_t from, uint32_t to, digest *out) {
    for (uint32_t tick = from; tick < to; tick++) {
        give_orders(tick);
        *out++ = run_frame(tick % 10 == 3 ? 0.1 / 3 : TICK);
    }
}

static void a_recording_from_the_start_holds_no_save(void **state) {
    (void)state;
    hero = character_in(stage.world,
                        (sinew_character_desc){.graph = graph_of("%s", duel), .seed = UINT64_MAX});
    record(true);
    run_duel(0, 200, first);
    assert_null(strstr(recording(), "restore"));
    expect_duel_replays(200);
}

static void a_recording_from_the_middle_begins_with_a_save(void **state) {
    (void)state;
    start("%s", duel);
    run_duel(0, 95, first);
    expect_ok(sinew_character_pin_bone(hero, "head", true, &last_error));
    expect_ok(sinew_character_set_lod(hero, 1, &last_error));
    record(true);
    run_duel(95, 150, first);
    expect_text(recording(), "restore");
    expect_duel_replays(55);
}

static void a_piece_that_is_taken_replays_from_a_save_made_with_it(void **state) {
    (void)state;
    start("%s", duel);
    record(true);
    run_duel(0, 95, first);
    expect_ok(sinew_character_set_rate(hero, 0.75f, &last_error));
    size_t length = sinew_character_take_recording(hero, NULL, 0);
    assert_int_equal(sinew_character_take_recording(hero, script, length), length);
    assert_int_equal(sinew_character_take_recording(hero, script, length + 1), length);
    expect_text(script, "{\"frame\": 96, \"call\": [\"rate\", 0.75]}");

    sinew_save *save;
    expect_ok(sinew_save_create(NULL, &save, &last_error));
    expect_ok(sinew_character_save(hero, save, 0, &last_error));
    run_duel(95, 150, first);
    assert_null(strstr(recording(), "restore"));
    assert_null(strstr(script, "graph_hash"));
    record(false);
    assert_int_equal(sinew_character_take_recording(hero, NULL, 0), 0);
    expect_ok(sinew_character_restore(hero, save, 0, &last_error));
    sinew_save_destroy(save);
    assert_int_equal(replay(), 55);
    expect_digests(again, first, 55);
}

static void edit_duel(void) {
    sinew_builder *builder = edit_of_hero();
    sinew_item *machine = sinew_builder_find_node(builder, "main");
    sinew_item_set_text(sinew_item_add_state(machine, "a \"b\"\\\xc3\xa9", "clip"), "clip", "x20");
    expect_ok(sinew_character_edit(hero, builder, &last_error));
    play("a \"b\"\\\xc3\xa9", 0.5);
}

static void edits_replay_from_before_the_recording_and_from_within(void **state) {
    (void)state;
    for (int within = 0; within < 2; within++) {
        start("%s", duel);
        if (!within) edit_duel();
        record(true);
        run_duel(0, 5, first);
        if (within) edit_duel();
        run_duel(5, 20, first + 5);
        expect_duel_replays(20);
    }
}

static void a_rollback_is_recorded_too(void **state) {
    (void)state;
    start("%s", duel);
    record(true);
    run_duel(0, 95, first);
    const sinew_save *save = save_hero(0);
    edit_duel();
    run_duel(95, 105, first + 95);
    restore(save, 0);
    run_duel(95, 120, first + 105);
    expect_duel_replays(130);
}

static void a_character_with_no_graph_replays(void **state) {
    (void)state;
    static const sinew_blend_sample samples[] = {{"x1", 0, 0}, {"fast", 1, 0}};
    sinew_character_desc desc = {.model = stage_model()};
    hero = character_in(stage.world, desc);
    record(true);
    for (uint32_t frame = 0; frame < 12; frame++) {
        if (frame == 1) play("fast", 0.3);
        if (frame == 3) perform("x20", NULL);
        if (frame == 4)
            expect_ok(sinew_character_add_blend_space(hero, "mix", samples, 2, &last_error));
        if (frame == 5) play("mix", 0.2);
        if (frame == 6) set("x", 0.3f);
        if (frame == 8) expect_ok(sinew_character_stop(hero, 0.25, &last_error));
        first[frame] = run_frame(0.1);
    }
    expect_replay(desc, 12);
}

static void the_rates_that_a_budget_chose_replay_without_it(void **state) {
    (void)state;
    start("%s", duel);
    record(true);
    expect_ok(sinew_world_set_budget(stage.world, &(sinew_budget){.seconds = 1}, &last_error));
    expect_ok(sinew_character_report_cost(hero, 2.9, &last_error));
    run_duel(0, 20, first);
    assert_int_equal(sinew_character_get_activity(hero).rate, 3);
    expect_ok(sinew_world_set_budget(stage.world, NULL, &last_error));
    run_duel(20, 30, first + 20);
    expect_duel_replays(30);
}

static void switching_the_post_process_off_replays(void **state) {
    (void)state;
    start("graphs: {half: {root: {type: blend, alpha: 0.5, inputs: [{type: input}, @x20]}}}, "
          "post_process: {type: link, graph: half}, root: @x0");
    record(true);
    for (uint32_t frame = 0; frame < 4; frame++) {
        expect_ok(sinew_character_enable_post_process(hero, frame % 2, &last_error));
        first[frame] = run_frame(0.1);
        expect_x(frame % 2 ? 10 : 0);
    }
    expect_replay((sinew_character_desc){.graph = sinew_character_graph(hero)}, 4);
}

static void a_tie_between_its_own_montages_replays(void **state) {
    (void)state;
    start("slot_groups: {a: [body], b: [face]}, "
          "root: {type: slot, name: face, input: " SLOT("@x0") "}");
    record(true);
    sinew_montage leader = perform("ramp", OPTIONS(.slot = "body", .start = 0.5));
    expect_ok(sinew_montage_follow(perform("fast", OPTIONS(.slot = "face")), leader, &last_error));
    first[0] = run_frame(0.1);
    expect_position(sinew_montage_find(hero, "fast"), 0.6);
    expect_replay((sinew_character_desc){.graph = sinew_character_graph(hero)}, 1);
}

static bool random_calls_replay(uint64_t seed, const sinew_model *model, uint32_t unrecorded) {
    repertoire own = {0};
    repertoire_create(&own, model, seed);
    sinew_character_desc desc = {.graph = own.graphs[0].graph, .seed = seed};
    hero = character_in(stage.world, desc);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        if (frame == unrecorded) record(true);
        rng r = dice_for(seed, frame, 0);
        make_moves(&own, &r, hero, (sinew_character){0});
        first[frame] = run_frame(generate_step(&r));
    }
    recording();
    sinew_character_destroy(hero);
    desc.seed++;
    hero = character_in(stage.world, desc);
    assert_int_equal(replay(), FRAMES - unrecorded);
    sinew_character_destroy(hero);
    repertoire_release(&own);
    for (uint32_t i = unrecorded; i < FRAMES; i++) {
        if (memcmp(&first[i], &again[i - unrecorded], sizeof *first) == 0) continue;
        print_error("seed %" PRIu64 ", kinds %#x: frame %u has other %s\n", seed, own.kinds, i + 1,
                    digest_difference(first[i], again[i - unrecorded]));
        return false;
    }
    return true;
}

static void check_random_calls(uint32_t unrecorded) {
    static const char *const calls[] = {"set",           "place",
                                        "play",          "pause",
                                        "rate",          "seek",
                                        "override",      "snapshot",
                                        "wind_down",     "graph",
                                        "play_montage",  "stop_montage",
                                        "jump_montage",  "seek_montage",
                                        "link_montage",  "montage_rate",
                                        "pause_montage", "motion_mode",
                                        "take_motion",   "apply_motion",
                                        "warp_target",   "clear_warp_target",
                                        "lod",           "pin",
                                        "visible",       "pacing",
                                        "turn",          "morph",
                                        "refresh",       "evaluate"};
    bool seen[COUNT(calls)] = {false};
    sinew_model *model = generate_model(unrecorded, &stage.allocator);
    uint32_t failures = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        failures += !random_calls_replay(seed, model, unrecorded);
        for (uint32_t i = 0; i < COUNT(calls); i++) {
            char opening[64];
            snprintf(opening, sizeof opening, "\"call\": [\"%s\"", calls[i]);
            seen[i] = seen[i] || strstr(script, opening);
        }
    }
    sinew_model_release(model);
    assert_int_equal(failures, 0);
    for (uint32_t i = 0; i < COUNT(calls); i++)
        assert_string_equal(seen[i] ? calls[i] : "", calls[i]);
}

static void random_calls_replay_from_the_start(void **state) {
    (void)state;
    check_random_calls(0);
}

static void random_calls_replay_from_the_middle(void **state) {
    (void)state;
    check_random_calls(FRAMES / 3);
}

static void starting_again_or_stopping_discards_it(void **state) {
    (void)state;
    start(PARAMS "root: @ramp");
    assert_string_equal(recording(), "");
    record(true);
    set("v", 0.375f);
    steps(2, 0.5);
    expect_text(recording(), "\"frames\": 2");
    expect_text(script, "0.375");
    char small[8];
    assert_int_equal(sinew_character_recording(hero, small, sizeof small), strlen(script));
    assert_string_equal(small, "{\"recor");
    record(true);
    expect_text(recording(), "\"frames\": 0");
    assert_null(strstr(script, "0.375"));
    assert_int_equal(replay(), 0);
    record(false);
    assert_string_equal(recording(), "");
}

static void a_recording_that_ran_out_of_memory_gives_nothing(void **state) {
    (void)state;
    start("%s", duel);
    run_duel(0, 100, first);
    sinew_result result;
    long at = 0;
    do {
        assert_string_equal(recording(), "");
        stage.memory.fail_at = stage.memory.allocations + ++at;
        result = sinew_character_record(hero, true, &last_error);
    } while (result == SINEW_ERROR_OUT_OF_MEMORY);
    expect_ok(result);
    assert_true(at > 2 && stage.memory.allocations < stage.memory.fail_at);
    stage.memory.fail_at = stage.memory.allocations + 1;
    for (int i = 0; i < 5000; i++) set("v", (float)i);
    step(TICK);
    assert_int_equal(sinew_character_recording(hero, script, sizeof script), 0);
}

static sinew_result try_call(const char *text) {
    sinew_builder *owner;
    sinew_result result = sinew_character_perform(hero, parse(json(text), &owner), &last_error);
    sinew_builder_destroy(owner);
    return result;
}

static void bad_calls_are_refused(void **state) {
    (void)state;
    start("%s", duel);
    uint64_t hash = sinew_character_hash(hero);
    expect_error(try_call("{}"), SINEW_ERROR_BAD_DATA, "expected a list");
    expect_error(try_call("[]"), SINEW_ERROR_BAD_DATA, "expected a list");
    expect_error(try_call("[sett, v, 1]"), SINEW_ERROR_NOT_FOUND, "Did you mean \"set\"");
    expect_error(try_call("[set, v]"), SINEW_ERROR_BAD_DATA, "needs 2 arguments");
    expect_error(try_call("[set, speed, 1]"), SINEW_ERROR_NOT_FOUND, "speed");
    expect_error(try_call("[seed, xyz]"), SINEW_ERROR_BAD_DATA, "hexadecimal");
    expect_error(try_call("[restore, '00ff']"), SINEW_ERROR_BAD_DATA, "not a sinew save");
    expect_error(try_call("[graph, 3]"), SINEW_ERROR_BAD_DATA, "expected a graph");
    expect_error(try_call("[set, v, fast]"), SINEW_ERROR_BAD_DATA,
                 "argument 2 of \"set\" must be a number");
    expect_error(try_call("[set, v, 1, [2]]"), SINEW_ERROR_BAD_DATA, "argument 3");
    expect_error(try_call("[rate, {}]"), SINEW_ERROR_BAD_DATA, "must be a number");
    expect_error(try_call("[seek, 2, 0]"), SINEW_ERROR_BAD_DATA,
                 "argument 1 of \"seek\" must be text");
    static const char *const nameless[] = {"[set, null, 1]",
                                           "[play, null, null, 0, 0, 0, 0, 0, 0]",
                                           "[override, null, null]",
                                           "[snapshot, null]",
                                           "[pin, null, 1]",
                                           "[morph, null, 1, 1]",
                                           "[restore, null]",
                                           "[seed, null]",
                                           "[graph, {}]",
                                           "[warp_target, null, 0, 0, 0, 0]",
                                           "[clear_warp_target, null]",
                                           "[jump_montage, 9, null]",
                                           "[play_montage, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]"};
    for (uint32_t i = 0; i < COUNT(nameless); i++) assert_int_not_equal(try_call(nameless[i]), 0);
    assert_int_equal(sinew_character_hash(hero), hash);
}

static void a_meshs_post_process_graph_replays_in_a_world_without_it(void **state) {
    (void)state;
    sinew_character_desc desc = {.graph = graph_of("root: @fast")};
    const sinew_graph *half =
        graph_of("root: {type: blend, alpha: 0.5, inputs: [{type: input}, @x20]}");
    expect_ok(sinew_world_set_post_process(stage.world, stage.mesh, half, &last_error));
    for (uint32_t unrecorded = 0; unrecorded < 2; unrecorded++) {
        hero = character_in(stage.world, desc);
        if (unrecorded) run_frame(0.1);
        record(true);
        for (uint32_t frame = 0; frame < 3; frame++) first[frame] = run_frame(0.1);
        assert_int_equal(strstr(recording(), "restore") != NULL, unrecorded);
        expect_replay(desc, 3);
        expect_x((3 + unrecorded + 20) / 2.0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REWIND_TEST(a_recording_from_the_start_holds_no_save),
        REWIND_TEST(a_recording_from_the_middle_begins_with_a_save),
        REWIND_TEST(a_piece_that_is_taken_replays_from_a_save_made_with_it),
        REWIND_TEST(edits_replay_from_before_the_recording_and_from_within),
        REWIND_TEST(a_rollback_is_recorded_too),
        REWIND_TEST(a_character_with_no_graph_replays),
        REWIND_TEST(the_rates_that_a_budget_chose_replay_without_it),
        REWIND_TEST(switching_the_post_process_off_replays),
        REWIND_TEST(a_tie_between_its_own_montages_replays),
        REWIND_TEST(random_calls_replay_from_the_start),
        REWIND_TEST(random_calls_replay_from_the_middle),
        REWIND_TEST(starting_again_or_stopping_discards_it),
        REWIND_TEST(a_recording_that_ran_out_of_memory_gives_nothing),
        REWIND_TEST(bad_calls_are_refused),
        REWIND_TEST(a_meshs_post_process_graph_replays_in_a_world_without_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
