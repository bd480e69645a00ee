/* No event is lost when the world's queue cannot grow. */
#include "attempt.h"
#include "timeline.h"

enum { CROWD = 300, WINDOWS = 4 };

static struct {
    sinew_world *world;
    sinew_character crowd[CROWD];
    uint32_t heard[SINEW_EVENT_RESTORE_WORK + 1];
    bool handles, destroys_on_notify;
} game;

static void destroy_everyone(void) {
    for (uint32_t i = 0; i < CROWD; i++) sinew_character_destroy(game.crowd[i]);
}

static void hear(const sinew_event *event, void *user) {
    (void)user;
    game.heard[event->type]++;
    if (game.destroys_on_notify && event->type == SINEW_EVENT_NOTIFY) destroy_everyone();
}

static void poll(void) {
    for (sinew_event event; !game.handles && sinew_world_poll(game.world, &event);)
        hear(&event, NULL);
}

/* Each has its windows open and a montage playing. They step alone, so the queue stays short. */
static void open_game(bool handles) {
    memset(&game, 0, sizeof game);
    game.handles = handles;
    const sinew_graph *graph = graph_of(
        "clips: {ramp: {notifies: [{name: a, time: 0, duration: 1}, "
        "{name: b, time: 0, duration: 1}, {name: c, time: 0, duration: 1}, "
        "{name: d, time: 0, duration: 1}, {name: late, time: 0.15}]}}, root: " SLOT("@ramp"));
    sinew_world_desc desc = {.allocator = &scarce, .on_event = handles ? hear : NULL};
    expect_ok(sinew_world_create(&desc, &game.world, ERROR));
    for (sinew_character *c = game.crowd; c < game.crowd + CROWD; c++) {
        expect_ok(
            sinew_character_create(game.world, &(sinew_character_desc){.graph = graph}, c, ERROR));
        expect_ok(sinew_montage_play(*c, "x1", OPTIONS(.blend_in = 0.9), NULL, ERROR));
        expect_ok(sinew_character_step(*c, 0.1, ERROR));
        poll();
    }
    assert_int_equal(game.heard[SINEW_EVENT_BEGIN], WINDOWS * CROWD);
    starved = true;
}

static void close_game(void) {
    sinew_world_destroy(game.world);
    starved = false;
}

static void expect_all_ended(void) {
    assert_int_equal(game.heard[SINEW_EVENT_END], WINDOWS * CROWD);
    assert_int_equal(game.heard[SINEW_EVENT_MONTAGE_END], CROWD);
}

static void a_handler_hears_every_end_before_destroy_returns(void **state) {
    (void)state;
    open_game(true);
    for (uint32_t i = 0; i < CROWD; i++) {
        sinew_character_destroy(game.crowd[i]);
        assert_false(sinew_character_exists(game.crowd[i]));
        assert_int_equal(game.heard[SINEW_EVENT_END], WINDOWS * (i + 1));
    }
    expect_all_ended();
    close_game();
}

static void a_handler_may_destroy_a_crowd(void **state) {
    (void)state;
    open_game(true);
    game.destroys_on_notify = true;
    expect_ok(sinew_character_step(game.crowd[0], 0.1, ERROR));
    assert_int_equal(sinew_world_character_count(game.world), 0);
    expect_all_ended();
    close_game();
}

static void a_world_can_always_be_destroyed(void **state) {
    (void)state;
    open_game(false);
    close_game();
    open_game(true);
    close_game();
    expect_all_ended();
}

static void characters_linger_until_polling_makes_room(void **state) {
    (void)state;
    open_game(false);
    destroy_everyone();
    assert_in_range(sinew_world_character_count(game.world), 1, CROWD - 1);
    uint32_t refusals = 0;
    for (sinew_result result; poll(), (result = sinew_world_step(game.world, 0.1, ERROR));) {
        expect_error(result, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        assert_true(++refusals < CROWD);
    }
    poll();
    assert_true(refusals > 0);
    assert_int_equal(sinew_world_character_count(game.world), 0);
    assert_int_equal(game.heard[SINEW_EVENT_NOTIFY], 0); /* None was updated meanwhile. */
    expect_all_ended();
    close_game();
}

static void a_lingering_character_is_gone_by_its_own_step(void **state) {
    (void)state;
    open_game(false);
    destroy_everyone();
    starved = false;
    expect_error(sinew_character_step(game.crowd[CROWD - 1], 0.1, ERROR), SINEW_ERROR_NOT_FOUND,
                 "destroyed");
    poll();
    expect_all_ended();
    close_game();
}

/* Makes the call for everyone. One that is refused must change nothing, and gets a second try. */
static void call_for_everyone(sinew_result (*call)(sinew_character)) {
    uint32_t refusals = 0;
    for (const sinew_character *c = game.crowd; c < game.crowd + CROWD; c++) {
        uint64_t before = sinew_character_hash(*c);
        sinew_result result = call(*c);
        if (!result) continue;
        expect_error(result, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        assert_int_equal(sinew_character_hash(*c), before);
        refusals++;
        starved = false;
        expect_ok(call(*c));
        starved = true;
    }
    assert_true(refusals > 0);
    poll();
}

static sinew_result reset(sinew_character c) {
    return sinew_character_reset(c, ERROR);
}

static void a_reset_without_room_is_refused(void **state) {
    (void)state;
    open_game(false);
    call_for_everyone(reset);
    expect_all_ended();
    close_game();
}

static sinew_save *fresh;

static sinew_result reconcile(sinew_character c) {
    return sinew_character_restore(c, fresh, SINEW_RESTORE_RECONCILE, ERROR);
}

static void reconciling_without_room_is_refused(void **state) {
    (void)state;
    open_game(false);
    expect_ok(sinew_save_create(NULL, &fresh, ERROR));
    expect_ok(sinew_character_save(character_of(sinew_character_graph(game.crowd[0])), fresh,
                                   SINEW_SAVE_WITHOUT_POSES, ERROR));
    call_for_everyone(reconcile);
    assert_int_equal(game.heard[SINEW_EVENT_END], WINDOWS * CROWD);
    sinew_save_destroy(fresh);
    close_game();
}

static sinew_result play_again(sinew_character c) {
    return sinew_montage_play(c, "x1", OPTIONS(CUTS), NULL, ERROR);
}

static void a_play_without_room_is_refused(void **state) {
    (void)state;
    enum { PLAYS = 40 }; /* Their events outgrow what a character can hold. */
    open_game(false);
    uint32_t refusals = 0;
    for (uint32_t i = 0; i < PLAYS * CROWD; i++) {
        sinew_character c = game.crowd[i % CROWD];
        uint64_t before = sinew_character_hash(c);
        starved = true;
        if (!play_again(c)) continue;
        assert_int_equal(last_error.code, SINEW_ERROR_OUT_OF_MEMORY);
        assert_int_equal(sinew_character_hash(c), before);
        refusals++;
        starved = false;
        expect_ok(play_again(c));
    }
    starved = false;
    destroy_everyone();
    poll();
    assert_true(refusals > 0);
    assert_int_equal(game.heard[SINEW_EVENT_MONTAGE_START], (PLAYS + 1) * CROWD);
    assert_int_equal(game.heard[SINEW_EVENT_MONTAGE_END], (PLAYS + 1) * CROWD);
    close_game();
}

static void a_budget_signal_waits_for_room(void **state) {
    (void)state;
    open_game(false);
    starved = false;
    sinew_budget budget = {.seconds = 1e-9, .never_interpolate = true};
    expect_ok(sinew_world_set_budget(game.world, &budget, ERROR));
    starved = true;
    for (uint32_t i = 0; i < CROWD; i++) {
        expect_ok(sinew_character_report_cost(game.crowd[i], 1, ERROR));
        sinew_character_reset(game.crowd[i], NULL); /* Fills the queue. */
    }
    expect_ok(sinew_world_step(game.world, 0, ERROR));
    poll();
    assert_true(game.heard[SINEW_EVENT_REDUCE_WORK] < CROWD);
    starved = false;
    expect_ok(sinew_world_step(game.world, 0, ERROR));
    poll();
    assert_int_equal(game.heard[SINEW_EVENT_REDUCE_WORK], CROWD);
    close_game();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_handler_hears_every_end_before_destroy_returns),
        TIMELINE_TEST(a_handler_may_destroy_a_crowd),
        TIMELINE_TEST(a_world_can_always_be_destroyed),
        TIMELINE_TEST(characters_linger_until_polling_makes_room),
        TIMELINE_TEST(a_lingering_character_is_gone_by_its_own_step),
        TIMELINE_TEST(a_reset_without_room_is_refused),
        TIMELINE_TEST(reconciling_without_room_is_refused),
        TIMELINE_TEST(a_play_without_room_is_refused),
        TIMELINE_TEST(a_budget_signal_waits_for_room)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
