/* Hashes of characters and saves, and what differs between two saves. */
#include "rewind.h"

static uint64_t hash_after(uint32_t ticks, uint32_t lod, bool visible, sinew_pacing pacing) {
    start("%s", duel);
    expect_ok(sinew_character_set_lod(hero, lod, &last_error));
    expect_ok(sinew_character_set_visible(hero, visible, &last_error));
    expect_ok(sinew_character_set_pacing(hero, &pacing, &last_error));
    run_ticks(0, ticks, NULL);
    return sinew_character_hash(hero);
}

static void a_save_has_the_hash_that_its_character_had(void **state) {
    (void)state;
    uint64_t hash = hash_after(100, 0, true, (sinew_pacing){0});
    const sinew_save *saves[] = {save_hero(0), save_hero(SINEW_SAVE_WITHOUT_POSES)};
    for (int i = 0; i < 2; i++) {
        step(TICK);
        assert_int_not_equal(sinew_character_hash(hero), hash);
        assert_int_equal(sinew_save_hash(saves[i]), hash);
        restore(saves[i], 0);
        assert_int_equal(sinew_character_hash(hero), hash);
    }
}

static void a_server_and_its_clients_have_one_hash(void **state) {
    (void)state;
    for (uint32_t ticks = 0; ticks < 130; ticks += 21) {
        uint64_t hash = hash_after(ticks, 0, true, (sinew_pacing){0});
        assert_int_equal(hash_after(ticks, 1, true, (sinew_pacing){0}), hash);
        assert_int_equal(hash_after(ticks, 0, false, (sinew_pacing){0}), hash);
        sinew_pacing server = {.when_hidden = SINEW_HIDDEN_UPDATE};
        assert_int_equal(hash_after(ticks, 0, false, server), hash);
        sinew_pacing far = {.rate = 4, .evaluation_only = true, .interpolate = true};
        assert_int_equal(hash_after(ticks, 1, true, far), hash);
    }
}

static void poses_and_settings_of_detail_leave_the_hash_alone(void **state) {
    (void)state;
    uint64_t hash = hash_after(100, 0, true, (sinew_pacing){0});
    sinew_error *error = &last_error;
    expect_ok(sinew_character_set_pacing(hero, &(sinew_pacing){.rate = 7}, error));
    expect_ok(sinew_character_set_turn(hero, 5, error));
    expect_ok(sinew_character_snapshot(hero, "held", NULL, error));
    expect_ok(sinew_character_override_morph(hero, "smile", 1, error));
    expect_ok(sinew_character_evaluate(hero, error));
    assert_int_equal(sinew_character_hash(hero), hash);
}

static void the_hash_ignores_which_clips_the_world_met_first(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        sinew_character_desc desc = {.graph = graph_of("root: " SLOT("@x0"))};
        sinew_world *world = new_world();
        hero = character_in(world, desc);
        if (i) perform("x3", NULL);
        hero = character_in(world, desc);
        perform("fast", NULL);
        expect_ok(sinew_world_step(world, 0.1, &last_error));
        hashes[i] = sinew_character_hash(hero);
        assert_int_equal(sinew_save_hash(save_hero(0)), hashes[i]);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static const sinew_save *base;

static void start_from_base(void) {
    hash_after(100, 0, true, (sinew_pacing){0});
    base = save_hero(0);
}

/* Between the base and the hero, which then goes back to the base. */
static const char *diff(void) {
    static char text[2048];
    const sinew_save *now = save_hero(SINEW_SAVE_WITHOUT_POSES);
    size_t length = sinew_save_diff(base, now, text, sizeof text);
    assert_int_equal(length, strlen(text));
    assert_int_equal(length == 0, sinew_save_hash(base) == sinew_save_hash(now));
    restore(base, 0);
    return text;
}

static void expect_only(const char *part) {
    const char *text = diff();
    expect_text(text, part);
    assert_string_equal(strchr(text, '\n'), "\n");
}

static void equal_saves_have_no_diff(void **state) {
    (void)state;
    start_from_base();
    expect_ok(sinew_character_set_lod(hero, 1, &last_error));
    assert_string_equal(diff(), "");
}

static void a_diff_names_the_one_part_that_changed(void **state) {
    (void)state;
    start_from_base();
    set("on", 1);
    expect_only("\"on\"");
    expect_ok(sinew_montage_set_rate(sinew_montage_find(hero, NULL), 2, &last_error));
    expect_only("slash");
    take_motion();
    expect_only("motion");
    aim_at("foe", 0, 0, 9, 0);
    expect_only("target");
    expect_ok(sinew_character_seek(hero, "legs", 0.9, &last_error));
    expect_text(diff(), "states.move");
}

static void a_diff_tells_seeds_graphs_and_outside_clips_apart(void **state) {
    (void)state;
    start("root: " SLOT("@x0"));
    base = save_hero(0);
    hero = character_in(stage.world,
                        (sinew_character_desc){.graph = sinew_character_graph(hero), .seed = 1});
    expect_only("random");
    start("root: " SLOT("@x1"));
    expect_only("graph");

    const sinew_save *idle = base;
    perform("x2", NULL);
    base = save_hero(0);
    restore(idle, 0);
    perform("x3", NULL);
    assert_string_not_equal(diff(), "");
}

static void a_diff_is_cut_to_fit(void **state) {
    (void)state;
    start_from_base();
    run_ticks(100, 110, NULL);
    const sinew_save *later = save_hero(0);
    const char *whole = diff();
    char small[12];
    assert_int_equal(sinew_save_diff(base, later, NULL, 0), strlen(whole));
    assert_int_equal(sinew_save_diff(base, later, small, sizeof small), strlen(whole));
    assert_int_equal(strlen(small), sizeof small - 1);
    assert_memory_equal(small, whole, sizeof small - 1);
}

static void a_refused_play_changes_neither_the_hash_nor_the_events(void **state) {
    (void)state;
    const struct {
        const char *name;
        sinew_montage_options options;
    } refused[] = {{"x2", {.slot = "body"}},       {"x2", {.sync = "nowhere"}},
                   {"x2", {.section = "nowhere"}}, {"x2", {.slot = "nowhere"}},
                   {"x2", {.rate = NAN}},          {"x2", {.start = -1}},
                   {"nothing", {.rate = 1}}};
    const sinew_graph *graph =
        graph_of("max_montages: 1, root: {type: slot, name: face, input: " SLOT("@x0") "}");

    /* Enough plays before it fill the room where their events wait. */
    for (int plays = 1; plays < 12; plays++) {
        digest got[2][2];
        for (int tries = 0; tries < 2; tries++) {
            sinew_world *world = new_world();
            hero = character_in(world, (sinew_character_desc){.graph = graph});
            for (int i = 0; i < plays; i++) perform("x1", NULL);
            for (uint32_t i = 0; tries && i < COUNT(refused); i++)
                assert_int_not_equal(
                    sinew_montage_play(hero, refused[i].name, &refused[i].options, NULL, NULL),
                    SINEW_OK);
            got[tries][0] = digest_of(hero);
            expect_ok(sinew_world_step(world, 0.1, &last_error));
            got[tries][1] = digest_of(hero);
        }
        expect_digests(got[1], got[0], 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REWIND_TEST(a_save_has_the_hash_that_its_character_had),
        REWIND_TEST(a_server_and_its_clients_have_one_hash),
        REWIND_TEST(poses_and_settings_of_detail_leave_the_hash_alone),
        REWIND_TEST(the_hash_ignores_which_clips_the_world_met_first),
        REWIND_TEST(equal_saves_have_no_diff),
        REWIND_TEST(a_diff_names_the_one_part_that_changed),
        REWIND_TEST(a_diff_tells_seeds_graphs_and_outside_clips_apart),
        REWIND_TEST(a_diff_is_cut_to_fit),
        REWIND_TEST(a_refused_play_changes_neither_the_hash_nor_the_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
