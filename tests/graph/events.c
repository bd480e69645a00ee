/* Delivering events, and what a handler may do. */
#include "harness.h"

#define FADING                                                                        \
    PARAMS "root: " MACHINE("states: {a: @x0, b: @fast, c: @x20}, "                   \
                            "transitions: [{from: a, to: b, when: go, duration: 1}, " \
                            "{from: b, to: c, when: hit}]")
#define LEAVES "exit a, start a>b, enter b"

static char heard[1024];
static void (*on_leaving)(void);

static void listen(const sinew_event *event, void *user) {
    assert_ptr_equal(user, &stage);
    append_event(heard, sizeof heard, event);
    void (*action)(void) = on_leaving;
    if (event->type != SINEW_EVENT_STATE_EXITED || !action) return;
    on_leaving = NULL;
    action();
}

/* Steps into the fade, and runs `action` in the handler of its first event. */
static void leave_with(void (*action)(void)) {
    start(FADING);
    step(0.1);
    heard[0] = '\0';
    on_leaving = action;
    stage.handler = listen;
    trigger("go");
    step(0.25);
}

static void look(void) {
    expect_x(0.25 * 2.5);
    expect_state("b");
}

static void a_handler_sees_the_new_pose_and_polling_gives_the_same_list(void **state) {
    (void)state;
    leave_with(look);
    assert_string_equal(heard, LEAVES);
    expect_events(LEAVES);
    expect_events("");
}

static void an_event_says_whose_it_is(void **state) {
    (void)state;
    int user;
    sinew_character_desc desc = {.graph = graph_of(FADING), .user = &user};
    character_of(desc.graph);
    expect_ok(sinew_character_create(stage.world, &desc, &hero, &last_error));
    step(0.1);
    trigger("go");
    step(0.1);
    sinew_event event;
    for (int i = 0; i < 2; i++) assert_true(sinew_world_poll(stage.world, &event));
    assert_string_equal(sinew_event_type_name(event.type), "transition_started");
    assert_memory_equal(&event.character, &hero, sizeof hero);
    assert_ptr_equal(event.character_user, &user);
    assert_string_equal(event.machine, "main");
    assert_int_equal(event.id, sinew_id_of("b"));
    step(0.1);
    expect_events("");
    assert_null(sinew_event_type_name(999));
}

static void step_on(void) {
    trigger("hit");
    assert_int_equal(sinew_world_step(stage.world, 0.1, NULL), SINEW_DEFERRED);
    assert_int_equal(sinew_character_step(hero, 0.2, NULL), SINEW_DEFERRED);
    assert_int_equal(sinew_world_update(stage.world, 0.1, NULL), SINEW_ERROR_BUSY);
    assert_int_equal(sinew_world_finish(stage.world, NULL), SINEW_ERROR_BUSY);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    look();
}

static void steps_from_a_handler_run_after_the_delivery(void **state) {
    (void)state;
    leave_with(step_on);
    assert_string_equal(heard, LEAVES ", exit b, start b>c, enter c, end a>b!, end b>c");
    expect_events(heard);
    expect_time("c", 0.3);
}

static int deferred, refused;

static void step_for_ever(const sinew_event *event, void *user) {
    (void)user;
    if (event->type != SINEW_EVENT_STATE_ENTERED) return;
    play("a", 0);
    sinew_result result = sinew_world_step(stage.world, 0.1, NULL);
    deferred += result == SINEW_DEFERRED;
    refused += result == SINEW_ERROR_LIMIT;
}

static void a_handler_that_always_steps_is_stopped(void **state) {
    (void)state;
    start(FADING);
    stage.handler = step_for_ever;
    for (int frame = 1; frame <= 2; frame++) {
        step(0.1);
        assert_int_equal(deferred, 16 * frame);
        assert_int_equal(refused, frame);
    }
}

static void edit_twice(void) {
    for (int i = 0; i < 2; i++) {
        sinew_builder *builder = edit_of_hero();
        sinew_item *machine = sinew_builder_find_node(builder, "main");
        if (i == 0) sinew_item_remove_state(machine, "c");
        if (i == 1) sinew_item_add_transition(machine, "b", "a", NULL, 0);
        expect_ok(sinew_character_edit(hero, builder, &last_error));
    }
    look();
}

static void an_edit_from_a_handler_leaves_the_list_alone(void **state) {
    (void)state;
    leave_with(edit_twice);
    assert_string_equal(heard, LEAVES);
    expect_xs(0.1, 0);
}

static void reset(void) {
    expect_ok(sinew_character_reset(hero, &last_error));
    look();
}

static void a_reset_from_a_handler_waits(void **state) {
    (void)state;
    leave_with(reset);
    assert_string_equal(heard, LEAVES ", end a>b!");
    expect_x(0);
    step(0.1);
    expect_events("enter a");
}

static void destroy(void) {
    trigger("hit");
    assert_int_equal(sinew_character_step(hero, 0.1, NULL), SINEW_DEFERRED);
    sinew_character_destroy(hero);
    sinew_character_destroy(hero);
    look();
}

static void destroying_from_a_handler_waits_and_cancels_its_steps(void **state) {
    (void)state;
    leave_with(destroy);
    assert_string_equal(heard, LEAVES ", end a>b!");
    assert_false(sinew_character_exists(hero));
    expect_events(heard);
}

static void create_many(void) {
    for (int i = 0; i < 300; i++) character_of(sinew_character_graph(hero));
}

static void a_handler_may_create_characters(void **state) {
    (void)state;
    leave_with(create_many);
    assert_string_equal(heard, LEAVES);
    assert_int_equal(sinew_world_character_count(stage.world), 301);
    step(0.1);
    uint32_t count = 0;
    for (sinew_event event; sinew_world_poll(stage.world, &event);)
        assert_int_equal(event.character.index, ++count);
    assert_int_equal(count, 300);
}

static void an_end_between_frames_is_heard_at_once_and_can_be_polled_after_the_next(void **state) {
    (void)state;
    leave_with(NULL);
    sinew_builder *builder = edit_of_hero();
    sinew_item_remove_state(sinew_builder_find_node(builder, "main"), "c");
    expect_ok(sinew_character_edit(hero, builder, &last_error));
    sinew_character_destroy(hero);
    assert_string_equal(heard, LEAVES ", end a>b!");
    step(0.1);
    assert_string_equal(heard, LEAVES ", end a>b!");
    expect_events("end a>b!");
}

static void destroying_the_world_ends_what_is_fading(void **state) {
    (void)state;
    leave_with(NULL);
    sinew_world_destroy(stage.world);
    stage.world = NULL;
    assert_string_equal(heard, LEAVES ", end a>b!");
}

static void events_wait_for_a_poll_through_several_steps(void **state) {
    (void)state;
    sinew_world *world;
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    sinew_character_desc desc = {
        .graph = graph_of(
            "clips: {ramp: {notifies: [{name: hit, time: 0.1, duration: 0.2}]}}, root: @ramp")};
    sinew_character pair[2];
    for (int i = 0; i < 2; i++)
        expect_ok(sinew_character_create(world, &desc, &pair[i], &last_error));
    for (int i = 0; i < 8; i++) expect_ok(sinew_character_step(pair[i % 2], 0.15, &last_error));
    for (int i = 0; i < 20; i++) expect_ok(sinew_world_step(world, 0.01, &last_error));
    uint32_t counts[SINEW_EVENT_TICK + 1] = {0};
    for (sinew_event event; sinew_world_poll(world, &event); counts[event.type]++)
        expect_text(event.name, "hit");
    assert_int_equal(counts[SINEW_EVENT_BEGIN], 2);
    assert_int_equal(counts[SINEW_EVENT_END], 2);

    expect_ok(sinew_character_seek(pair[0], NULL, 0, &last_error));
    expect_ok(sinew_world_step(world, 0.5, &last_error));
    for (int i = 0; i <= SINEW_EVENT_PATIENCE; i++)
        expect_ok(sinew_world_step(world, 0, &last_error));
    assert_false(sinew_world_poll(world, &(sinew_event){0}));
    sinew_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_handler_sees_the_new_pose_and_polling_gives_the_same_list),
        GRAPH_TEST(an_event_says_whose_it_is),
        GRAPH_TEST(events_wait_for_a_poll_through_several_steps),
        GRAPH_TEST(steps_from_a_handler_run_after_the_delivery),
        GRAPH_TEST(a_handler_that_always_steps_is_stopped),
        GRAPH_TEST(an_edit_from_a_handler_leaves_the_list_alone),
        GRAPH_TEST(a_reset_from_a_handler_waits),
        GRAPH_TEST(destroying_from_a_handler_waits_and_cancels_its_steps),
        GRAPH_TEST(a_handler_may_create_characters),
        GRAPH_TEST(an_end_between_frames_is_heard_at_once_and_can_be_polled_after_the_next),
        GRAPH_TEST(destroying_the_world_ends_what_is_fading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
