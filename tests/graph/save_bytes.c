/* Saves as bytes, whole and damaged, and saves under a watchful or failing allocator. */
#include "rewind.h"

#include <stdlib.h>

enum { SAVED = 100, TICKS = 30 };

static saved_bytes file, before, after;
static const sinew_clip *loose;

/* With an override by a clip that only the game has. */
static void start_duel(void) {
    start("%s", duel);
    loose = compressed(sinew_model_find_clip(stage_model(), "sprint", NULL), 0);
    expect_ok(sinew_character_override(hero, &(sinew_override){"walk", .with_clip = loose}, 1,
                                       &last_error));
    run_ticks(0, SAVED, NULL);
}

static sinew_world *world_with_assets(void) {
    sinew_world *world = new_world();
    expect_ok(sinew_world_add_graph(world, graph_of("%s", duel), &last_error));
    expect_ok(sinew_world_add_clip(world, loose, &last_error));
    return world;
}

static sinew_result read_file(sinew_save *save, sinew_world *world) {
    return sinew_save_read(save, world, file.bytes, file.size, &last_error);
}

static void expect_unchanged(const sinew_save *save) {
    write_bytes(save, &after);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.bytes, before.bytes, before.size);
}

static void bytes_go_on_in_a_world_that_loaded_the_graph_itself(void **state) {
    (void)state;
    digest first[TICKS], again[TICKS];
    start_duel();
    write_bytes(save_hero(0), &file);
    run_ticks(SAVED, SAVED + TICKS, first);

    sinew_world *world = world_with_assets();
    hero = character_in(world, (sinew_character_desc){.graph = graph_of("root: @x1")});
    sinew_save *save = new_save();
    expect_ok(read_file(save, world));
    restore(save, 0);
    run_ticks(SAVED, SAVED + TICKS, again);
    expect_digests(again, first, TICKS);
}

static void bytes_read_from_any_address_are_written_back_the_same(void **state) {
    (void)state;
    start_duel();
    sinew_world *world = world_with_assets();
    sinew_save *save = new_save();
    for (uint32_t flags = 0; flags <= SINEW_SAVE_WITHOUT_POSES; flags++) {
        const sinew_save *original = save_hero(flags);
        write_bytes(original, &before);
        expect_ok(sinew_save_write(original, file.bytes + 1, before.size, &last_error));
        expect_ok(sinew_save_read(save, world, file.bytes + 1, before.size, &last_error));
        expect_unchanged(save);
        assert_int_equal(sinew_save_hash(save), sinew_character_hash(hero));
    }
}

static void the_bytes_owe_nothing_to_what_the_save_held_before(void **state) {
    (void)state;
    start_duel();
    sinew_save *used = save_hero(0);
    run_ticks(SAVED, 3 * SAVED, NULL);
    write_bytes(save_hero(0), &before);
    expect_ok(sinew_character_save(hero, used, 0, &last_error));
    expect_unchanged(used);
}

static void writing_needs_a_save_and_room_for_it(void **state) {
    (void)state;
    start("root: @ramp");
    const sinew_save *save = save_hero(0);
    memset(&file, 0, sizeof file);
    expect_error(sinew_save_write(save, file.bytes, sinew_save_size(save) - 1, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "room");
    expect_error(sinew_save_write(new_save(), file.bytes, sizeof file.bytes, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "empty");
    assert_int_equal(file.bytes[0], 0);
}

/* `file` gets the duel, and `before` the save that is returned, which is of another graph. */
static sinew_save *prepare_to_refuse(void) {
    start_duel();
    write_bytes(save_hero(0), &file);
    start("root: @ramp");
    sinew_save *save = save_hero(0);
    write_bytes(save, &before);
    return save;
}

static void every_other_length_is_refused(void **state) {
    (void)state;
    sinew_save *save = prepare_to_refuse();
    sinew_world *world = world_with_assets();
    memset(file.bytes + file.size, 0, 64);
    for (size_t size = 0; size < file.size + 64; size++) {
        if (size == file.size) continue;
        /* A block of just that size, for the sanitizer. */
        void *bytes = malloc(size + !size);
        assert_non_null(bytes);
        memcpy(bytes, file.bytes, size);
        sinew_result result = sinew_save_read(save, world, bytes, size, &last_error);
        free(bytes);
        expect_error(result, SINEW_ERROR_BAD_DATA, "save");
    }
    expect_unchanged(save);
    expect_ok(read_file(save, world));
}

static void every_flipped_bit_is_refused(void **state) {
    (void)state;
    sinew_save *save = prepare_to_refuse();
    sinew_world *world = world_with_assets();
    for (size_t at = 0; at < file.size; at++) {
        static const uint8_t flips[] = {1, 2, 4, 8, 16, 32, 64, 128, 255};
        for (uint32_t i = 0; i < COUNT(flips); i++) {
            file.bytes[at] ^= flips[i];
            expect_error(read_file(save, world), SINEW_ERROR_BAD_DATA, "save");
            file.bytes[at] ^= flips[i];
        }
    }
    expect_unchanged(save);
    expect_ok(read_file(save, world));
}

/* A checksum that only multiplies words lets two of these cancel. */
static void two_flipped_signs_are_refused(void **state) {
    (void)state;
    sinew_save *save = prepare_to_refuse();
    sinew_world *world = world_with_assets();
    for (size_t at = 3; at + 64 < file.size; at += 4) {
        for (size_t gap = 4; gap <= 64; gap *= 2) {
            for (int pass = 0; pass < 2; pass++) {
                file.bytes[at] ^= 128;
                file.bytes[at + gap] ^= 128;
                if (!pass) expect_error(read_file(save, world), SINEW_ERROR_BAD_DATA, "save");
            }
        }
    }
}

static void assets_that_the_world_lacks_are_refused(void **state) {
    (void)state;
    sinew_save *save = prepare_to_refuse();
    sinew_world *world = new_world();
    character_in(world, (sinew_character_desc){.graph = graph_of("max_windows: 3, %s", duel)});
    expect_error(read_file(save, world), SINEW_ERROR_NOT_FOUND, "sinew_world_add_graph");
    expect_unchanged(save);
    character_in(world, (sinew_character_desc){.graph = graph_of("%s", duel)});
    expect_error(read_file(save, world), SINEW_ERROR_NOT_FOUND, "sinew_world_add_clip");
    expect_unchanged(save);
    expect_ok(sinew_world_add_clip(world, loose, &last_error));
    expect_ok(read_file(save, world));
}

static void a_models_own_clips_need_no_adding(void **state) {
    (void)state;
    start("root: " SLOT("@x0"));
    perform("fast", OPTIONS(CUTS));
    expect_xs(0.25, 2.5);
    write_bytes(save_hero(0), &file);
    hero = character_in(new_world(), (sinew_character_desc){.graph = sinew_character_graph(hero)});
    sinew_save *save = new_save();
    expect_ok(read_file(save, hero.world));
    restore(save, 0);
    expect_ok(sinew_character_step(hero, 0.25, &last_error));
    expect_x(5);
}

static void rolling_back_allocates_nothing(void **state) {
    (void)state;
    start_duel();
    expect_ok(sinew_world_add_clip(stage.world, loose, &last_error));
    sinew_save *save = save_hero(0), *copy = save_hero(0);
    run_ticks(SAVED, SAVED + TICKS, NULL);
    long allocations = stage.memory.allocations;
    for (uint32_t tick = 0; tick < 2 * SAVED; tick++) {
        expect_ok(
            sinew_character_save(hero, save, tick % 2 ? SINEW_SAVE_WITHOUT_POSES : 0, &last_error));
        run_ticks(tick, tick + 2, NULL);
        write_bytes(save, &file);
        expect_ok(read_file(copy, stage.world));
        restore(copy, tick % 3 ? 0 : SINEW_RESTORE_RECONCILE);
        run_ticks(tick, tick + 1, NULL);
    }
    assert_int_equal(stage.memory.allocations, allocations);
}

static void saving_over_a_save_allocates_nothing_whatever_plays_now(void **state) {
    (void)state;
    start("%s", duel);
    sinew_save *save = save_hero(0);
    perform("x10", NULL);
    step(TICK);
    long allocations = stage.memory.allocations;
    expect_ok(sinew_character_save(hero, save, 0, &last_error));
    assert_int_equal(stage.memory.allocations, allocations);
}

static sinew_save *subject;
static digest hero_before;

static void expect_no_harm(void) {
    expect_unchanged(subject);
    digest now = digest_of(hero);
    expect_digests(&now, &hero_before, 1);
}

static void fail_harmlessly(sinew_result (*attempt)(void)) {
    write_bytes(subject, &before);
    hero_before = digest_of(hero);
    fail_each_allocation(attempt, expect_no_harm);
}

static sinew_result create(void) {
    sinew_save *save = subject;
    sinew_result result = sinew_save_create(&stage.allocator, &save, &last_error);
    assert_true((result == SINEW_OK) == (save != NULL));
    sinew_save_destroy(save);
    return result;
}

static sinew_result save_over(void) {
    return sinew_character_save(hero, subject, 0, &last_error);
}

static void saving_may_run_out_of_memory(void **state) {
    (void)state;
    start("root: @ramp");
    subject = save_hero(0);
    start_duel();
    fail_harmlessly(create);
    fail_harmlessly(save_over);
    assert_int_equal(sinew_save_hash(subject), sinew_character_hash(hero));
}

static sinew_result add_graph(void) {
    return sinew_world_add_graph(stage.world, sinew_character_graph(hero), &last_error);
}

static sinew_result add_loose(void) {
    return sinew_world_add_clip(stage.world, loose, &last_error);
}

static sinew_result read_over(void) {
    return read_file(subject, stage.world);
}

static void reading_may_run_out_of_memory(void **state) {
    (void)state;
    subject = prepare_to_refuse();
    fail_harmlessly(add_graph);
    fail_harmlessly(add_loose);
    fail_harmlessly(read_over);
}

static sinew_result restore_subject(void) {
    return sinew_character_restore(hero, subject, 0, &last_error);
}

static void restoring_may_run_out_of_memory(void **state) {
    (void)state;
    digest first[TICKS], again[TICKS];
    start_duel();
    sinew_pacing pacing = {.rate = 3, .interpolate = true};
    expect_ok(sinew_character_set_pacing(hero, &pacing, &last_error));
    run_ticks(SAVED - 5, SAVED, NULL);
    subject = save_hero(0);
    run_ticks(SAVED, SAVED + TICKS, first);
    const sinew_graph *graphs[] = {sinew_character_graph(hero), graph_of("root: @x1")};
    for (int i = 0; i < 2; i++) {
        hero = character_in(new_world(), (sinew_character_desc){.graph = graphs[i]});
        fail_harmlessly(restore_subject);
        run_ticks(SAVED, SAVED + TICKS, again);
        expect_digests(again, first, TICKS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REWIND_TEST(bytes_go_on_in_a_world_that_loaded_the_graph_itself),
        REWIND_TEST(bytes_read_from_any_address_are_written_back_the_same),
        REWIND_TEST(the_bytes_owe_nothing_to_what_the_save_held_before),
        REWIND_TEST(writing_needs_a_save_and_room_for_it),
        REWIND_TEST(every_other_length_is_refused),
        REWIND_TEST(every_flipped_bit_is_refused),
        REWIND_TEST(two_flipped_signs_are_refused),
        REWIND_TEST(assets_that_the_world_lacks_are_refused),
        REWIND_TEST(a_models_own_clips_need_no_adding),
        REWIND_TEST(rolling_back_allocates_nothing),
        REWIND_TEST(saving_over_a_save_allocates_nothing_whatever_plays_now),
        REWIND_TEST(saving_may_run_out_of_memory),
        REWIND_TEST(reading_may_run_out_of_memory),
        REWIND_TEST(restoring_may_run_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
