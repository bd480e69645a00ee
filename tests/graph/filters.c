/* What keeps a notify back: weight, conditions, the host, chance, and lack of room. */
#include "timeline.h"

#define OPENS "begin w, tick w"
#define LOOPING(notifies) \
    PARAMS "clips: {ramp: {loop: true, notifies: [" notifies "]}}, root: @ramp"

static void start_with(const sinew_graph *graph, uint64_t seed, uint32_t max_events) {
    sinew_character_destroy(hero);
    sinew_character_desc desc = {.graph = graph, .seed = seed, .max_events = max_events};
    expect_ok(sinew_character_create(stage.world, &desc, &hero, &last_error));
    news(0);
}

static uint32_t dropped(void) {
    return sinew_character_get_warnings(hero).dropped_events;
}

static void a_notify_below_its_weight_is_lost_and_a_window_waits(void **state) {
    (void)state;
    start("clips: {ramp: {notifies: [{name: lost, time: 0.02, min_weight: 0.5}, {name: any, time: "
          "0.03}, "
          "{name: kept, time: 0.07, min_weight: 0.5}, {name: w, time: 0, duration: 1, min_weight: "
          "0.5}]}}, "
          "root: " MACHINE("states: {a: @x0, b: @ramp}"));
    step(0.05);
    play("b", 0.2);
    expect_notifies(0.05, "any", "kept, " OPENS, "tick w");
}

static void a_filter_that_closes_ends_a_window_which_may_open_again(void **state) {
    (void)state;
    start(
        PARAMS
        "clips: {ramp: {notifies: [{name: w, time: 0, duration: 1, min_weight: 0.5, when: '!on'}, "
        "{name: n, time: 0.35, when: '!on'}, {name: m, time: 0.35, when: on}]}}, "
        "root: {type: blend, alpha: v, inputs: [@ramp, @x0]}");
    expect_notifies(0.1, OPENS);
    set("v", 0.6f);
    expect_notifies(0.1, "end w interrupted");
    set("v", 0.5f);
    expect_notifies(0.1, OPENS);
    set("on", true);
    expect_notifies(0.1, "m, end w interrupted", "");
}

static char asked[256];
static const char *banned;

static bool allow(const sinew_event *notify, void *user) {
    assert_ptr_equal(user, &stage);
    append_news(asked, sizeof asked, notify, EVERYTHING);
    return strcmp(notify->name, banned) != 0;
}

static void the_host_is_asked_in_order_about_what_the_other_filters_let_by(void **state) {
    (void)state;
    reopen_world((sinew_world_desc){.filter = allow, .threads = 2});
    start(LOOPING("{name: b, time: 0.2}, {name: a, time: 0.1}, {name: never, time: 0.1, when: on}, "
                  "{name: w, time: 0.2, duration: 0.7}"));
    asked[0] = '\0';
    banned = "a";
    expect_notifies(0.3, "b, " OPENS);
    assert_string_equal(asked, "a, b, begin w");
    banned = "w";
    expect_notifies(0.1, "end w interrupted", "");
    banned = "";
    expect_notifies(0.45, OPENS);
    banned = "w";
    expect_notifies(0.01, "end w passed");
}

/* A bit for each of 64 laps: whether it had an event of that type. */
static uint64_t draws(const sinew_graph *graph, uint64_t seed, sinew_event_type type) {
    start_with(graph, seed, 0);
    uint64_t bits = 0;
    for (int i = 0; i < 64 * 4; i++) {
        step(0.25);
        for (sinew_event event; sinew_world_poll(stage.world, &event);) {
            if (event.type == type && strcmp(event.name, "w") == 0) bits |= UINT64_C(1) << i / 4;
        }
    }
    return bits;
}

#define EVEN "{name: w, time: 0.5, chance: 0.5}"

static void chance_goes_by_the_seed_and_only_doubtful_notifies_draw(void **state) {
    (void)state;
    const sinew_graph *plain = graph_of(LOOPING(EVEN)),
                      *busy = graph_of(LOOPING(
                          EVEN
                          ", {name: a, time: 0.1, chance: 1}, {name: w, time: 0.2, chance: 0}, "
                          "{name: w, time: 0.3, chance: 0.5, when: on}"));
    uint64_t bits = draws(plain, 1, SINEW_EVENT_NOTIFY);
    assert_true(bits != 0 && bits != UINT64_MAX);
    assert_true(draws(plain, 2, SINEW_EVENT_NOTIFY) != bits);
    assert_true(draws(busy, 1, SINEW_EVENT_NOTIFY) == bits);
}

static void chance_is_the_share_that_fires(void **state) {
    (void)state;
    start_with(graph_of(LOOPING("{name: n, time: 0.5, chance: 0.25}")), 7, 4096);
    step(4000);
    /* Four standard deviations. */
    expect_near(count_events(SINEW_EVENT_NOTIFY), 1000, 110);
    assert_int_equal(dropped(), 0);
}

static void a_window_draws_once_for_each_visit(void **state) {
    (void)state;
    const sinew_graph *window =
        graph_of(LOOPING("{name: w, time: 0.1, duration: 0.6, chance: 0.5}"));
    uint64_t bits = draws(graph_of(LOOPING(EVEN)), 1, SINEW_EVENT_NOTIFY);
    assert_true(draws(window, 1, SINEW_EVENT_BEGIN) == bits);
    assert_true(draws(window, 1, SINEW_EVENT_END) == bits);
}

static void a_windows_draw_outlasts_a_filter(void **state) {
    (void)state;
    const sinew_graph *graph =
        graph_of(LOOPING("{name: w, time: 0, duration: 1, chance: 0.5, when: '!on'}"));
    int wins = 0;
    for (uint64_t seed = 0; seed < 32; seed++) {
        start_with(graph, seed, 0);
        step(0.1);
        bool won = sinew_character_in_window(hero, "w");
        wins += won;
        set("on", true);
        expect_notifies(0.1, won ? "end w interrupted" : "", "");
        set("on", false);
        expect_notifies(0.1, won ? OPENS : "");
    }
    assert_in_range(wins, 6, 26);
}

static void a_full_queue_drops_the_latest_notifies_and_never_an_end(void **state) {
    (void)state;
    start_with(graph_of("clips: {x0: {notifies: [{name: late, time: 0.9}, {name: c, time: 0.8}, "
                        "  {name: w, time: 0, duration: 0.1}]}, "
                        "  x1: {notifies: [{name: a, time: 0.5}, {name: b, time: 0.6}, {name: d, "
                        "time: 0.85}]}}, "
                        "root: {type: slot, name: body, always_update: true, input: {type: blend, "
                        "alpha: 0.5, inputs: [@x0, @x1]}}"),
               0, 2);
    expect_notifies(0.2, OPENS);
    perform("ramp06", NULL);
    expect_news(
        EVERYTHING, 0.75,
        "a, b, end w passed, start ramp06, in ramp06, out ramp06 completed, done ramp06 completed");
    assert_int_equal(dropped(), 3);
}

static void a_step_of_a_great_many_laps_counts_what_it_drops(void **state) {
    (void)state;
    start_with(graph_of(LOOPING("{name: a, time: 0}, {name: b, time: 0.5}")), 0, 3);
    expect_notifies(1e8 + 0.25, "a, b, a");
    assert_int_equal(dropped(), 200000001 - 3);
    expect_notifies(0.5, "b");
}

static void a_window_with_no_room_stays_unopened(void **state) {
    (void)state;
    start("max_windows: 1, " LOOPING(
        "{name: a, time: 0, duration: 0.2}, {name: b, time: 0.1, duration: 0.1}, "
        "{name: c, time: 0.2, duration: 0.2}"));
    expect_notifies(0.2, "begin a, tick a");
    assert_int_equal(dropped(), 1);
    assert_false(sinew_character_in_window(hero, "b"));
    expect_notifies(0.2, "end a passed, begin c, tick c", "end c passed");
}

static void windows_have_room_whatever_max_events_is(void **state) {
    (void)state;
    char list[4096] = "";
    for (int i = 0; i < 80; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list),
                 "{name: w, time: %g, duration: 0.5},", i % 2 * 0.5);
    start_with(graph_of("max_windows: 40, " LOOPING("%s"), list), 0, 1);
    step(0.5);
    for (sinew_event_type type = SINEW_EVENT_END; type <= SINEW_EVENT_TICK; type++) {
        step(0.5);
        assert_int_equal(count_events(type), 40);
    }
    sinew_character_destroy(hero);
    assert_int_equal(count_events(SINEW_EVENT_END), 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_notify_below_its_weight_is_lost_and_a_window_waits),
        TIMELINE_TEST(a_filter_that_closes_ends_a_window_which_may_open_again),
        TIMELINE_TEST(the_host_is_asked_in_order_about_what_the_other_filters_let_by),
        TIMELINE_TEST(chance_goes_by_the_seed_and_only_doubtful_notifies_draw),
        TIMELINE_TEST(chance_is_the_share_that_fires),
        TIMELINE_TEST(a_window_draws_once_for_each_visit),
        TIMELINE_TEST(a_windows_draw_outlasts_a_filter),
        TIMELINE_TEST(a_full_queue_drops_the_latest_notifies_and_never_an_end),
        TIMELINE_TEST(a_step_of_a_great_many_laps_counts_what_it_drops),
        TIMELINE_TEST(a_window_with_no_room_stays_unopened),
        TIMELINE_TEST(windows_have_room_whatever_max_events_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
