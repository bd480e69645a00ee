/* Whatever a handler does, each Begin gets one End, and each montage ends once. */
#include "timeline.h"

#define AB                                                                                        \
    "notifies: [{name: a, time: 0, duration: 0.5}, {name: b, time: 0.5, duration: 0.5, payload: " \
    "axe}]"
#define ROOT_NODE "root: " SLOT(MACHINE("states: {swing: @ramp, rest: @x0}"))
#define IN_A_STATE "clips: {ramp: {" AB "}}, " ROOT_NODE
#define IN_A_MONTAGE "montages: {m: {slot: body, clip: ramp, " NO_FADES ", " AB "}}, " ROOT_NODE
#define HANDOVER "end a passed, begin b, tick b"

static char heard[2048];
static sinew_event_type cue;
static void (*action)(void);

static void listen(const sinew_event *event, void *user) {
    (void)user;
    void (*once)(void) = action;
    if (once && event->type == cue) {
        action = NULL;
        once();
    }
    /* After the action, so that an event must outlive what the action frees. */
    append_news(heard, sizeof heard, event, NOTIFIES | MONTAGES);
    if (event->payload) assert_string_equal(sinew_item_text(event->payload), "axe");
}

/* In the step where a closes and b opens, runs `act` from the End, from the Begin and from the
 * Tick. `now` is what that step delivers, and `next` the one after. */
static void expect_from_each(const char *graph, void (*act)(void), const char *now,
                             const char *next) {
    for (cue = SINEW_EVENT_END; cue <= SINEW_EVENT_TICK; cue++) {
        stage.handler = NULL;
        start("%s", graph);
        if (strstr(graph, "montages")) perform("m", NULL);
        step(0.5);
        stage.handler = listen;
        action = act;
        heard[0] = '\0';
        step(0.1);
        assert_string_equal(heard, now);
        assert_string_equal(news(NOTIFIES | MONTAGES), now);
        heard[0] = '\0';
        step(0.1);
        assert_string_equal(heard, next);
        sinew_character_destroy(hero);
    }
}

static void look(void) {
    expect_x(0.6);
    assert_false(sinew_character_in_window(hero, "a"));
    assert_true(sinew_character_in_window(hero, "b"));
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
}

static void the_pose_and_the_windows_are_up_to_date_before_any_handler(void **state) {
    (void)state;
    expect_from_each(IN_A_STATE, look, HANDOVER, "tick b");
}

static void step_once(void) {
    assert_int_equal(sinew_world_step(stage.world, 0.1, &last_error), SINEW_DEFERRED);
    expect_x(0.6);
}

static void step_past(void) {
    assert_int_equal(sinew_character_step(hero, 1, &last_error), SINEW_DEFERRED);
    assert_int_equal(sinew_character_step(hero, 0, &last_error), SINEW_DEFERRED);
}

static void steps_wait_for_the_delivery_and_run_in_order(void **state) {
    (void)state;
    expect_from_each(IN_A_STATE, step_once, HANDOVER ", tick b", "tick b");
    expect_from_each(IN_A_STATE, step_past, HANDOVER ", tick b, end b passed", "");
    expect_from_each(IN_A_MONTAGE, step_past,
                     HANDOVER ", tick b, out m completed, done m completed, end b passed", "");
}

static void step_on_each_tick(const sinew_event *event, void *user) {
    (void)user;
    if (event->type == SINEW_EVENT_TICK &&
        sinew_world_step(stage.world, 0.01, &last_error) != SINEW_DEFERRED)
        assert_int_equal(last_error.code, SINEW_ERROR_LIMIT);
}

static void a_handler_that_always_steps_is_refused_after_sixteen(void **state) {
    (void)state;
    start(IN_A_STATE);
    stage.handler = step_on_each_tick;
    step(0.01);
    assert_int_equal(count_events(SINEW_EVENT_TICK), 17);
    expect_x(0.17);
}

static void rest(void) {
    play("rest", 0.5);
}

static void flinch(void) {
    perform("x1", NULL);
}

static void halt(void) {
    stop(sinew_montage_find(hero, "m"), 0);
}

static void what_a_handler_plays_or_stops_shows_in_the_next_delivery(void **state) {
    (void)state;
    expect_from_each(IN_A_STATE, rest, HANDOVER, "end b interrupted");
    expect_from_each(IN_A_MONTAGE, flinch, HANDOVER, "end b interrupted, out m replaced, start x1");
    expect_from_each(IN_A_MONTAGE, halt, HANDOVER,
                     "end b interrupted, out m stopped, done m stopped");
}

static void add_a_state(void) {
    sinew_builder *builder = edit_of_hero();
    sinew_item *machine = sinew_builder_find_node(builder, "main");
    sinew_item_set_text(sinew_item_add_state(machine, "extra", "clip"), "clip", "x1");
    expect_ok(sinew_character_edit(hero, builder, &last_error));
}

static void an_edit_leaves_windows_open(void **state) {
    (void)state;
    expect_from_each(IN_A_STATE, add_a_state, HANDOVER, "tick b");
    expect_from_each(IN_A_MONTAGE, add_a_state, HANDOVER, "tick b");
}

static void load_another(void) {
    reload(graph_of("root: @x0"));
}

static void a_graph_without_the_window_ends_it_after_the_present_events(void **state) {
    (void)state;
    expect_from_each(IN_A_STATE, load_another, HANDOVER ", end b interrupted", "");
    expect_from_each(IN_A_MONTAGE, load_another,
                     HANDOVER ", end b interrupted, out m replaced, done m replaced", "");
}

static void reset(void) {
    expect_ok(sinew_character_reset(hero, &last_error));
}

static void destroy(void) {
    sinew_character_destroy(hero);
}

static void do_everything(void) {
    step_past();
    reset();
    add_a_state();
    destroy();
    destroy();
}

static void a_reset_waits_for_the_delivery(void **state) {
    (void)state;
    expect_from_each(IN_A_STATE, reset, HANDOVER ", end b reset", "begin a, tick a");
    expect_from_each(IN_A_MONTAGE, reset, HANDOVER ", end b reset, out m reset, done m reset", "");
}

static void destroying_waits_for_the_delivery_and_cancels_steps(void **state) {
    (void)state;
    expect_from_each(IN_A_STATE, destroy, HANDOVER ", end b destroyed", "");
    expect_from_each(IN_A_MONTAGE, do_everything,
                     HANDOVER ", end b destroyed, out m destroyed, done m destroyed", "");
}

static void resetting_and_destroying_deliver_the_ends_before_they_return(void **state) {
    (void)state;
    start(IN_A_MONTAGE);
    stage.handler = listen;
    perform("m", NULL);
    step(0.1);
    heard[0] = '\0';
    cue = SINEW_EVENT_END;
    action = destroy;
    reset();
    assert_string_equal(heard, "end a reset, out m reset, done m reset");
    assert_false(sinew_character_exists(hero));

    start(IN_A_MONTAGE);
    perform("m", NULL);
    heard[0] = '\0';
    destroy();
    assert_string_equal(heard, "start m, out m destroyed, done m destroyed");
}

static void destroying_the_world_ends_what_is_open(void **state) {
    (void)state;
    start(IN_A_MONTAGE);
    perform("m", NULL);
    step(0.1);
    heard[0] = '\0';
    stage.handler = listen;
    sinew_world_destroy(stage.world);
    stage.world = NULL;
    assert_string_equal(heard, "end a destroyed, out m destroyed, done m destroyed");
}

static void play_it_again(const sinew_event *event, void *user) {
    listen(event, user);
    expect_ok(sinew_character_play(hero, "a", &(sinew_play_options){.only_if_different = true},
                                   &last_error));
}

static void asking_for_the_clip_that_is_playing_repeats_no_notify(void **state) {
    (void)state;
    start("clips: {ramp: {loop: true, notifies: [{name: n, time: 0.9}]}}, root: " MACHINE(
        "states: {a: @ramp}"));
    heard[0] = '\0';
    stage.handler = play_it_again;
    steps(180, 1.0 / 60);
    assert_string_equal(heard, "n, n, n");
}

static int replays, refusals;

static void replay_on_each_end(const sinew_event *event, void *user) {
    (void)user;
    if (event->type != SINEW_EVENT_MONTAGE_END || ++replays > 100000) return;
    refusals += sinew_montage_play(hero, "x1", NULL, NULL, NULL) == SINEW_ERROR_LIMIT;
}

static void a_handler_that_answers_each_end_with_a_play_is_stopped(void **state) {
    (void)state;
    start(IN_A_STATE);
    for (int i = 0; i < 10; i++) flinch();
    replays = refusals = 0;
    stage.handler = replay_on_each_end;
    step(0.1);
    stage.handler = NULL;
    assert_in_range(replays, 9, 99999);
    assert_true(refusals > 0);
    flinch();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(the_pose_and_the_windows_are_up_to_date_before_any_handler),
        TIMELINE_TEST(steps_wait_for_the_delivery_and_run_in_order),
        TIMELINE_TEST(a_handler_that_always_steps_is_refused_after_sixteen),
        TIMELINE_TEST(what_a_handler_plays_or_stops_shows_in_the_next_delivery),
        TIMELINE_TEST(an_edit_leaves_windows_open),
        TIMELINE_TEST(a_graph_without_the_window_ends_it_after_the_present_events),
        TIMELINE_TEST(a_reset_waits_for_the_delivery),
        TIMELINE_TEST(destroying_waits_for_the_delivery_and_cancels_steps),
        TIMELINE_TEST(resetting_and_destroying_deliver_the_ends_before_they_return),
        TIMELINE_TEST(destroying_the_world_ends_what_is_open),
        TIMELINE_TEST(asking_for_the_clip_that_is_playing_repeats_no_notify),
        TIMELINE_TEST(a_handler_that_answers_each_end_with_a_play_is_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
