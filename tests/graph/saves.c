/* Saving a character and restoring it. */
#include "rewind.h"

enum { SAVED = 100, TICKS = 8, LONG = 120 };

static digest first[LONG], again[LONG];

static void start_duel(uint32_t ticks) {
    start("%s", duel);
    run_ticks(0, ticks, NULL);
}

/* Leaves `first` with what follows. */
static const sinew_save *save_in_mid_duel(uint32_t flags) {
    start_duel(SAVED);
    assert_true(state_of(NULL, NULL).fading && sinew_character_in_window(hero, "blade"));
    assert_int_not_equal(sinew_montage_find(hero, "slash").id, 0);
    const sinew_save *save = save_hero(flags);
    run_ticks(SAVED, SAVED + LONG, first);
    return save;
}

static void expect_the_same_future(const sinew_save *save) {
    restore(save, 0);
    run_ticks(SAVED, SAVED + LONG, again);
    expect_digests(again, first, LONG);
}

static void a_fresh_character_goes_on_from_a_fade_a_montage_and_a_window(void **state) {
    (void)state;
    const sinew_save *save = save_in_mid_duel(0);
    for (int i = 1; i < TICKS; i++) {
        assert_true(first[i].pose != first[i - 1].pose && first[i].travel != first[i - 1].travel);
        assert_true(first[i].state != first[i - 1].state);
    }
    assert_true(first[0].events != EMPTY_HASH);
    sinew_character_desc desc = {.graph = sinew_character_graph(hero), .seed = 99};
    hero = character_in(stage.world, desc);
    expect_the_same_future(save);
}

static void a_save_is_restored_again_and_again(void **state) {
    (void)state;
    const sinew_save *save = save_in_mid_duel(0);
    for (int i = 0; i < 3; i++) expect_the_same_future(save);
}

static void a_save_outlives_its_world_and_goes_on_in_another(void **state) {
    (void)state;
    const sinew_save *save = save_in_mid_duel(0);
    sinew_character_destroy(hero);
    reopen_world((sinew_world_desc){.threads = 2});
    start("root: @x1");
    steps(3, 0.1);
    start("root: @x2");
    expect_the_same_future(save);
}

static void a_restore_shows_the_saved_pose_at_once(void **state) {
    (void)state;
    start("root: @fast");
    expect_xs(0.25, 2.5);
    const sinew_save *save = save_hero(0);
    expect_xs(0.25, 5);
    uint64_t revision = sinew_character_revision(hero);
    restore(save, 0);
    expect_x(2.5);
    expect_near(local(HIP).translation.x, 2.5, 1e-4);
    assert_true(sinew_character_revision(hero) > revision);
    expect_xs(0.1, 3.5);
}

static void inertia_goes_on_from_any_tick(void **state) {
    (void)state;
    const sinew_save *start_of_it = save_in_mid_duel(0);
    for (uint32_t done = 1; done < 20; done += 3) {
        restore(start_of_it, 0);
        run_ticks(SAVED, SAVED + done, NULL);
        const sinew_save *save = save_hero(0);
        hero = character_of(sinew_character_graph(hero));
        restore(save, 0);
        run_ticks(SAVED + done, SAVED + 30, again);
        expect_digests(again, first + done, 30 - done);
    }
}

static void without_poses_it_is_smaller_and_all_else_is_exact(void **state) {
    (void)state;
    const sinew_save *save = save_in_mid_duel(SINEW_SAVE_WITHOUT_POSES);
    hero = character_of(sinew_character_graph(hero));
    restore(save, 0);
    const sinew_save *whole = save_hero(0);
    assert_true(sinew_save_size(save) < sinew_save_size(whole));
    assert_int_equal(sinew_save_hash(save), sinew_save_hash(whole));
    run_ticks(SAVED, SAVED + LONG, again);
    assert_true(again[0].pose != first[0].pose);
    for (int i = 0; i < LONG; i++) again[i].pose = first[i].pose;
    expect_digests(again, first, LONG);
}

static void without_poses_the_next_evaluation_shows_the_saved_time(void **state) {
    (void)state;
    start("root: @fast");
    expect_xs(0.25, 2.5);
    const sinew_save *save = save_hero(SINEW_SAVE_WITHOUT_POSES);
    expect_xs(0.25, 5);
    restore(save, 0);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_x(2.5);
}

static void orders_and_motion_that_wait_are_saved(void **state) {
    (void)state;
    start("%s", duel);
    play("move", 0);
    step(0.25);
    trigger("hit");
    perform("slash", NULL);
    const sinew_save *save = save_hero(SINEW_SAVE_WITHOUT_POSES);
    sinew_character_destroy(hero);
    start("%s", duel);
    restore(save, 0);
    expect_near(take_motion().translation.z, 0.5, 1e-4);
    events();
    step(0.01);
    expect_text(news(MONTAGES), "start slash");
    expect_state("idle");
}

static void a_snapshot_after_a_restore_has_the_pose_of_the_last_update(void **state) {
    (void)state;
    start(PARAMS
          "root: {type: blend, alpha: w, inputs: [{type: blend, alpha: v, inputs: [@x0, @x10]}, "
          "{type: snapshot, pose: held}]}");
    set("v", 0.25f);
    step(0.1);
    set("v", 0.5f);
    const sinew_save *save = save_hero(0);
    step(0.1);
    restore(save, 0);
    expect_ok(sinew_character_snapshot(hero, "held", NULL, &last_error));
    set("w", 1);
    step(0.1);
    expect_x(2.5);
}

static void a_run_between_evaluations_is_shown_by_the_next_one(void **state) {
    (void)state;
    for (uint32_t flags = 0; flags <= SINEW_SAVE_WITHOUT_POSES; flags++) {
        start("root: @ramp");
        expect_ok(sinew_character_set_pacing(hero, &(sinew_pacing){.rate = 4}, &last_error));
        expect_ok(sinew_character_set_turn(hero, 0, &last_error));
        step(0.1);
        const sinew_save *save = save_hero(flags);
        steps(6, 0.1);
        double undisturbed = sinew_character_matrices(hero)[HIP].rows[0][3];
        restore(save, 0);
        for (int i = 0; i < 6; i++) {
            expect_ok(sinew_world_update(stage.world, 0.1, &last_error));
            expect_ok(sinew_world_finish(stage.world, &last_error));
        }
        expect_ok(sinew_world_evaluate(stage.world, &last_error));
        expect_near(sinew_character_matrices(hero)[HIP].rows[0][3], undisturbed, 0);
        sinew_character_destroy(hero);
    }
}

static void a_restore_can_keep_the_characters_own_detail(void **state) {
    (void)state;
    start("root: @ramp");
    expect_ok(sinew_character_set_visible(hero, false, &last_error));
    expect_ok(sinew_character_set_pacing(hero, &(sinew_pacing){.when_hidden = SINEW_HIDDEN_UPDATE},
                                         &last_error));
    step(0.25);
    const sinew_save *save = save_hero(SINEW_SAVE_WITHOUT_POSES);
    start("root: @ramp");
    expect_ok(sinew_character_set_lod(hero, 1, &last_error));
    restore(save, SINEW_RESTORE_KEEP_DETAIL);
    step(0.25);
    sinew_activity kept = sinew_character_get_activity(hero);
    assert_true(kept.visible && kept.evaluated && kept.lod == 1);
    sinew_player_info player;
    expect_ok(sinew_character_get_player(hero, NULL, &player, &last_error));
    expect_near(player.time, 0.5, 1e-9);
    restore(save, 0);
    assert_false(sinew_character_get_activity(hero).visible);
}

static void followers_show_a_restored_or_reset_leader_at_once(void **state) {
    (void)state;
    start("root: @ramp");
    sinew_character coat = character_of(sinew_character_graph(hero));
    expect_ok(sinew_character_follow(coat, hero, &last_error));
    step(0.25);
    const sinew_save *save = save_hero(0);
    double saved = sinew_character_matrices(coat)[HIP].rows[0][3];
    step(0.25);
    restore(save, 0);
    expect_near(sinew_character_matrices(coat)[HIP].rows[0][3], saved, 0);
    expect_ok(sinew_character_reset(hero, &last_error));
    expect_near(sinew_character_matrices(coat)[HIP].rows[0][3], saved - 0.25, 1e-6);
}

static void morph_overrides_are_saved(void **state) {
    (void)state;
    start("root: @ramp");
    const sinew_save *before = save_hero(0);
    expect_ok(sinew_character_override_morph(hero, "smile", 0.5f, &last_error));
    const sinew_save *after = save_hero(0);
    restore(before, 0);
    step(0.1);
    expect_near(sinew_character_morph_weights(hero)[0], 0, 0);
    start("root: @ramp");
    restore(after, 0);
    step(0.1);
    expect_near(sinew_character_morph_weights(hero)[0], 0.5, 0);
}

#define WINDOWS                                                                            \
    "clips: {ramp: {notifies: [{name: a, time: 0.1, duration: 0.3}, {name: b, time: 0.5, " \
    "duration: 0.3}, {name: both, time: 0, duration: 0.9}]}}, root: @ramp"

/* Saved in the window "a", and now in "b". */
static const sinew_save *move_between_windows(void) {
    start(WINDOWS);
    step(0.2);
    const sinew_save *save = save_hero(0);
    steps(2, 0.25);
    events();
    return save;
}

static void a_restore_sends_no_events(void **state) {
    (void)state;
    restore(move_between_windows(), 0);
    expect_events("");
    assert_true(sinew_character_in_window(hero, "a") && !sinew_character_in_window(hero, "b"));
    expect_notifies(0.1, "tick both, tick a");
}

static int handled;

static void count(const sinew_event *event, void *user) {
    (void)event;
    (void)user;
    handled++;
}

static void reconciling_ends_and_begins_the_windows_that_differ(void **state) {
    (void)state;
    const sinew_save *save = move_between_windows();
    stage.handler = count;
    handled = 0;
    restore(save, SINEW_RESTORE_RECONCILE);
    assert_string_equal(news(EVERYTHING), "end b reset, begin a");
    assert_int_equal(handled, 2);
    restore(save, SINEW_RESTORE_RECONCILE);
    expect_events("");
}

static void reconciling_works_across_graphs(void **state) {
    (void)state;
    const sinew_save *save = move_between_windows();
    start("clips: {x1: {notifies: [{name: c, time: 0, duration: 1}]}}, root: @x1");
    step(0.1);
    events();
    restore(save, SINEW_RESTORE_RECONCILE);
    assert_string_equal(news(EVERYTHING), "end c reset, begin both, begin a");
}

static uint32_t collect_keys(uint64_t *keys, uint32_t capacity) {
    uint32_t found = 0;
    for (uint32_t tick = SAVED; tick < SAVED + LONG; tick++) {
        give_orders(tick);
        step(TICK);
        for (sinew_event event; found < capacity && sinew_world_poll(stage.world, &event);)
            keys[found++] = event.key;
    }
    return found;
}

static void events_have_distinct_keys_that_repeat_with_their_frames(void **state) {
    (void)state;
    uint64_t keys[2][64];
    start_duel(SAVED);
    const sinew_save *save = save_hero(SINEW_SAVE_WITHOUT_POSES);
    uint32_t found = collect_keys(keys[0], 64);
    assert_in_range(found, 10, 63);
    for (uint32_t i = 0; i < found * found; i++)
        assert_true((keys[0][i / found] == keys[0][i % found]) == (i / found == i % found));
    restore(save, 0);
    assert_int_equal(collect_keys(keys[1], 64), found);
    assert_memory_equal(keys[0], keys[1], found * sizeof(uint64_t));
}

static void a_restore_moves_to_the_graph_of_the_save(void **state) {
    (void)state;
    start("root: " MACHINE("states: {a: @fast}"));
    const sinew_graph *original = sinew_character_graph(hero);
    step(0.25);
    const sinew_save *before = save_hero(0);
    sinew_builder *builder = edit_of_hero();
    sinew_item *machine = sinew_builder_find_node(builder, "main");
    sinew_item_set_text(sinew_item_add_state(machine, "dance", "clip"), "clip", "x20");
    expect_ok(sinew_character_edit(hero, builder, &last_error));
    play("dance", 1);
    expect_xs(0.25, 0.75 * 5 + 0.25 * 20);
    const sinew_save *after = save_hero(0);

    restore(before, 0);
    assert_ptr_equal(sinew_character_graph(hero), original);
    expect_error(sinew_character_play(hero, "dance", NULL, &last_error), SINEW_ERROR_NOT_FOUND,
                 "dance");
    expect_xs(0.1, 3.5);
    /* By now only the save holds the edited graph. */
    steps(300, 0.1);
    restore(after, 0);
    expect_xs(0.25, 0.5 * 7.5 + 0.5 * 20);
}

static void overrides_come_and_go_with_a_save(void **state) {
    (void)state;
    start("root: @ramp");
    const sinew_save *plain = save_hero(0);
    expect_ok(
        sinew_character_override(hero, &(sinew_override){"ramp", .with = "fast"}, 1, &last_error));
    expect_xs(0.25, 2.5);
    const sinew_save *overridden = save_hero(0);
    restore(plain, 0);
    expect_xs(0.25, 0.25);
    hero = character_in(new_world(), (sinew_character_desc){.graph = sinew_character_graph(hero)});
    restore(overridden, 0);
    expect_ok(sinew_character_step(hero, 0.25, &last_error));
    expect_x(5);
}

static void a_save_keeps_a_clip_from_outside_the_graph_alive(void **state) {
    (void)state;
    start("root: " SLOT("@x0"));
    sinew_clip *loose;
    expect_ok(sinew_clip_trim(sinew_model_find_clip(stage_model(), "sprint", NULL), 0, 0.9, "loose",
                              &loose, &last_error));
    perform(NULL, OPTIONS(CUTS, .clip = loose, .root_motion = true));
    sinew_clip_release(loose);
    expect_strides(0.1, 0.3);
    const sinew_save *save = save_hero(0);
    steps(600, 0.1);

    /* Another now has its place in the world. */
    perform("fast", NULL);
    restore(save, 0);
    assert_string_equal(info_of(sinew_montage_find(hero, NULL)).name, "loose");
    expect_strides(0.2, 0.6, 0.6);
}

static void a_character_with_no_graph_is_saved_too(void **state) {
    (void)state;
    sinew_character_desc desc = {.model = stage_model()};
    hero = character_in(stage.world, desc);
    play("x10", 0);
    step(0.1);
    play("x20", 1);
    expect_xs(0.25, 12.5);
    const sinew_save *save = save_hero(0);
    hero = character_in(stage.world, desc);
    restore(save, 0);
    expect_xs(0.25, 15);
    play("x3", 0);
    expect_xs(0.25, 3);
}

static void a_save_in_an_open_frame_is_of_that_frame(void **state) {
    (void)state;
    start("root: @fast");
    expect_ok(sinew_world_begin(stage.world, 0.25, &last_error));
    const sinew_save *save = save_hero(0);
    expect_ok(sinew_world_end(stage.world, &last_error));
    expect_ok(sinew_world_begin(stage.world, 0.5, &last_error));
    restore(save, 0);
    expect_ok(sinew_world_end(stage.world, &last_error));
    expect_x(2.5);
    expect_xs(0.1, 3.5);
}

static void misuse_is_refused(void **state) {
    (void)state;
    start("root: @ramp");
    sinew_save *save = new_save();
    sinew_error *error = &last_error;
    const sinew_result invalid = SINEW_ERROR_INVALID_ARGUMENT;
    expect_error(sinew_character_restore(hero, save, 0, error), invalid, "empty");
    expect_error(sinew_character_restore(hero, NULL, 0, error), invalid, "save");
    expect_error(sinew_character_save(hero, NULL, 0, error), invalid, "save");
    expect_error(sinew_character_save(hero, save, SINEW_RESTORE_RECONCILE, error), invalid, "flag");
    assert_int_equal(sinew_save_size(save) + sinew_save_hash(save), 0);
    expect_ok(sinew_character_save(hero, save, 0, error));
    expect_error(sinew_character_restore(hero, save, SINEW_SAVE_WITHOUT_POSES, error), invalid,
                 "flag");
    sinew_character_destroy(hero);
    assert_int_not_equal(sinew_character_save(hero, save, 0, error), SINEW_OK);
    assert_int_not_equal(sinew_character_restore(hero, save, 0, error), SINEW_OK);
    assert_int_equal(sinew_character_hash(hero), 0);
    sinew_save_destroy(NULL);
}

static void a_tie_between_its_own_montages_goes_with_a_save(void **state) {
    (void)state;
    start("root: {type: slot, name: face, input: " SLOT("@x0") "}");
    sinew_montage leader = perform("ramp", OPTIONS(.slot = "body", .start = 0.5));
    expect_ok(sinew_montage_follow(perform("fast", OPTIONS(.slot = "face")), leader, &last_error));
    static saved_bytes bytes;
    write_bytes(save_hero(0), &bytes);
    sinew_character_desc desc = {.graph = sinew_character_graph(hero)};

    /* Another seat, in the same world and in another. */
    sinew_world *worlds[] = {stage.world, new_world()};
    character_in(worlds[1], desc);
    for (uint32_t i = 0; i < COUNT(worlds); i++) {
        hero = character_in(worlds[i], desc);
        sinew_save *save = new_save();
        expect_ok(sinew_save_read(save, worlds[i], bytes.bytes, bytes.size, &last_error));
        restore(save, 0);
        expect_ok(sinew_montage_seek(sinew_montage_find(hero, "ramp"), 0.2, &last_error));
        expect_ok(sinew_character_step(hero, 0.1, &last_error));
        expect_position(sinew_montage_find(hero, "fast"), 0.3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REWIND_TEST(a_fresh_character_goes_on_from_a_fade_a_montage_and_a_window),
        REWIND_TEST(a_save_is_restored_again_and_again),
        REWIND_TEST(a_save_outlives_its_world_and_goes_on_in_another),
        REWIND_TEST(a_restore_shows_the_saved_pose_at_once),
        REWIND_TEST(inertia_goes_on_from_any_tick),
        REWIND_TEST(without_poses_it_is_smaller_and_all_else_is_exact),
        REWIND_TEST(without_poses_the_next_evaluation_shows_the_saved_time),
        REWIND_TEST(orders_and_motion_that_wait_are_saved),
        REWIND_TEST(a_snapshot_after_a_restore_has_the_pose_of_the_last_update),
        REWIND_TEST(a_run_between_evaluations_is_shown_by_the_next_one),
        REWIND_TEST(a_restore_can_keep_the_characters_own_detail),
        REWIND_TEST(followers_show_a_restored_or_reset_leader_at_once),
        REWIND_TEST(morph_overrides_are_saved),
        REWIND_TEST(a_restore_sends_no_events),
        REWIND_TEST(reconciling_ends_and_begins_the_windows_that_differ),
        REWIND_TEST(reconciling_works_across_graphs),
        REWIND_TEST(events_have_distinct_keys_that_repeat_with_their_frames),
        REWIND_TEST(a_restore_moves_to_the_graph_of_the_save),
        REWIND_TEST(overrides_come_and_go_with_a_save),
        REWIND_TEST(a_save_keeps_a_clip_from_outside_the_graph_alive),
        REWIND_TEST(a_character_with_no_graph_is_saved_too),
        REWIND_TEST(a_save_in_an_open_frame_is_of_that_frame),
        REWIND_TEST(misuse_is_refused),
        REWIND_TEST(a_tie_between_its_own_montages_goes_with_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
