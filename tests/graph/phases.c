/* The frame in parts: the host's hooks, its job system, and calls between begin and end. */
#include "figure.h"

static char trace[512];

static void note(const char *word) {
    size_t length = strlen(trace);
    snprintf(trace + length, sizeof trace - length, "%s%s", length ? " " : "", word);
}

static void note_x(const char *word, sinew_character character) {
    char text[64];
    snprintf(text, sizeof text, "%s@%.0f", word, place_of(character, HIP).x);
    note(text);
}

#define expect_trace(want)                \
    do {                                  \
        assert_string_equal(trace, want); \
        trace[0] = 0;                     \
    } while (0)

static void note_init(sinew_character character, void *user) {
    assert_ptr_equal(user, trace);
    note_x("init", character);
}

static void note_ready(sinew_character character, void *user) {
    (void)user;
    note_x("ready", character);
}

static void note_before(sinew_character character, double dt, void *user) {
    (void)character, (void)user;
    char text[64];
    snprintf(text, sizeof text, "before+%g", dt);
    note(text);
}

static void note_worker(sinew_update *update, void *user) {
    (void)update, (void)user;
    note("worker");
}

static void note_evaluate(sinew_character character, void *user) {
    (void)user;
    note_x("evaluate", character);
}

static void note_after(sinew_character character, void *user) {
    (void)user;
    note_x("after", character);
}

static void note_event(const sinew_event *event, void *user) {
    (void)user;
    note(event->name);
}

static void start_hooked(const sinew_hooks *hooks, const char *graph) {
    trace[0] = '\0';
    hero = character_from(
        (sinew_character_desc){.graph = graph_of("%s", graph), .hooks = hooks, .user = trace});
}

static const sinew_hooks noting = {note_init,   note_ready,    note_before,
                                   note_worker, note_evaluate, .after_update = note_after};

#define NOTIFYING "clips: {fast: {notifies: [{name: n, time: 0.05}]}}, root: @fast"

static void hooks_come_in_the_order_of_the_frame(void **state) {
    (void)state;
    stage.handler = note_event;
    start_hooked(&noting, NOTIFYING);
    expect_trace("init@100 ready@0");
    step(0.1);
    expect_trace("before+0.1 evaluate@0 worker after@1 n");
    begin_frame(0.1);
    end_frame();
    expect_trace("before+0.1 evaluate@1 worker after@2");
    expect_ok(sinew_world_update(stage.world, 0.1, &last_error));
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_ok(sinew_world_finish(stage.world, &last_error));
    expect_trace("before+0.1 worker evaluate@2 after@3");
    expect_ok(sinew_character_reset(hero, &last_error));
    expect_trace("init@3 ready@0");
    reload(graph_of("root: @x0"));
    expect_trace("init@0 ready@0");
}

static void hooks_are_left_out_with_the_work_that_they_belong_to(void **state) {
    (void)state;
    start_hooked(&noting, "root: @fast");
    pace(hero, .rate = 3, .when_hidden = SINEW_HIDDEN_UPDATE);
    step(0.1);
    trace[0] = '\0';
    steps(3, 0.1);
    expect_trace("before+0.3 evaluate@1 worker after@4");
    show(hero, false);
    steps(3, 0.1);
    expect_trace("before+0.3 worker after@4");
    pace(hero, .when_hidden = SINEW_HIDDEN_PAUSE);
    step(0.1);
    expect_trace("");
    show(hero, true);
    follow(hero, character_of(graph_of("root: @x1")));
    trace[0] = '\0';
    step(0.1);
    expect_trace("");
}

static void set_on_init(sinew_character character, void *user) {
    (void)user;
    expect_ok(sinew_character_set_float(character, "v", 1, &last_error));
}

static void set_before(sinew_character character, double dt, void *user) {
    (void)dt, (void)user;
    expect_ok(sinew_character_set_float(character, "w", 2, &last_error));
    expect_ok(sinew_character_set_lod(character, 2, &last_error));
    pin(character, "tail", true);
}

static void set_on_worker(sinew_update *update, void *user) {
    (void)user;
    float values[2] = {0};
    assert_true(sinew_update_get_param(update, sinew_id_of("w"), values, 1));
    values[0] *= 3;
    assert_true(sinew_update_set_param(update, sinew_id_of("v"), values, 1));
    assert_false(sinew_update_get_param(update, sinew_id_of("none"), values, 1));
    assert_false(sinew_update_set_param(update, sinew_id_of("v"), values, 2));
    assert_false(sinew_update_set_param(update, sinew_id_of("v"), &(float){NAN}, 1));
    assert_int_equal(sinew_character_set_float(hero, "v", 9, NULL), SINEW_ERROR_BUSY);
}

static void what_hooks_set_counts_in_that_pose(void **state) {
    (void)state;
    static const sinew_hooks hooks = {
        .on_init = set_on_init, .before_update = set_before, .on_worker = set_on_worker};
    start_hooked(&hooks, PARAMS LODS "root: " AT_V);
    expect_x(1);
    expect_xs(0.1, 6);
    expect_bone_x(hero, HAND, 12);
    expect_bone_x(hero, TAIL, 12);
}

static void upheave(sinew_character character, double dt, void *user) {
    (void)dt, (void)user;
    if (sinew_world_character_count(stage.world) > 1) {
        sinew_character_destroy(character);
        return;
    }
    expect_ok(sinew_character_set_graph(character, graph_on(coat, "root: @x3"), &last_error));
    for (int i = 0; i < 40; i++) follow(character_of(sinew_character_graph(character)), character);
}

static void a_hook_may_reload_create_and_destroy(void **state) {
    (void)state;
    static const sinew_hooks hooks = {.before_update = upheave};
    start_hooked(&hooks, "root: @x1");
    begin_frame(0.1);
    end_frame();
    expect_x(3);
    step(0.1);
    assert_false(sinew_character_exists(hero));
    assert_int_equal(sinew_world_character_count(stage.world), 40);
    step(0.1);
}

static void the_first_pose_uses_nothing_up_and_can_be_put_off(void **state) {
    (void)state;
    const sinew_graph *graph = graph_of(
        "params: {on: true}, clips: {x1: {notifies: [{name: n, time: 0}]}}, root: " MACHINE(
            "states: {a: @x1, b: @x2}, transitions: [{from: a, to: b, when: on, duration: 0}]"));
    hero = character_of(graph);
    expect_x(1);
    expect_events("");
    hero = character_from((sinew_character_desc){.graph = graph, .no_first_pose = true});
    expect_x(100);
    expect_morph(hero, FROWN, 0.1);
    begin_frame(0.1);
    expect_x(100);
    end_frame();
    expect_x(2);
}

/* A job system that runs its tasks as late as it can, the last first. */
static struct {
    sinew_task_fn task;
    void *context;
    uint32_t count, starts;
} lazy;

static void *start_later(sinew_task_fn task, void *context, uint32_t count, void *user) {
    assert_int_equal(lazy.count, 0);
    assert_in_range(count, 1, 3);
    lazy.task = task;
    lazy.context = context;
    lazy.count = count;
    lazy.starts++;
    return user;
}

static void run_now(void *ticket, void *user) {
    assert_ptr_equal(ticket, user);
    while (lazy.count) lazy.task(lazy.context, --lazy.count);
}

enum { CROWD = 100 };
static sinew_character crowd[CROWD];

/* The hero is the last of them. */
static void start_crowd(const char *text) {
    memset(&lazy, 0, sizeof lazy);
    reopen_world((sinew_world_desc){
        .jobs = &(sinew_job_system){start_later, run_now, &lazy, .worker_count = 3}});
    const sinew_graph *graph = graph_of("%s", text);
    for (int i = 0; i < CROWD; i++) hero = crowd[i] = character_of(graph);
}

static void readers_get_the_whole_last_frame_until_the_end(void **state) {
    (void)state;
    start_crowd(RISING);
    for (uint32_t frame = 0; frame < 3; frame++) {
        uint64_t revision = sinew_character_revision(hero);
        const sinew_matrix *read = sinew_character_matrices(hero);
        begin_frame(0.1);
        assert_int_equal(lazy.starts, frame + 1);
        expect_time(NULL, 0.1 * (frame + 1));
        if (frame == 1) run_now(&lazy, &lazy);
        for (int i = 0; i < CROWD; i++) {
            expect_bone_x(crowd[i], HAND, 4 * frame);
            expect_morph(crowd[i], SMILE, frame);
        }
        assert_int_equal(sinew_character_revision(hero), revision);
        assert_int_equal(packet_of(hero)->revision, revision);
        end_frame();
        assert_int_equal(sinew_character_revision(hero), revision + 1);
        expect_near(matrix_x(read[HIP]), frame, 1e-5);
        for (int i = 0; i < CROWD; i++) expect_bone_x(crowd[i], HAND, 4 * (frame + 1));
    }
}

static void calls_between_begin_and_end_count_from_the_next_frame(void **state) {
    (void)state;
    start_crowd(PARAMS LODS "root: " SLOT(AT_V));
    set("v", 1);
    begin_frame(0.1);
    set("v", 2);
    set_lod(2);
    sinew_montage montage;
    expect_ok(sinew_montage_play(crowd[0], "x3", OPTIONS(CUTS), &montage, &last_error));
    expect_ok(sinew_character_override_morph(crowd[50], "smile", 4, &last_error));
    expect_morph(crowd[50], SMILE, 4);
    end_frame();
    expect_events("");
    expect_bone_x(hero, HAND, 4);
    expect_bone_x(crowd[0], HIP, 0);
    expect_morph(crowd[50], SMILE, 4);
    expect_position(montage, 0);
    step(0.1);
    expect_bone_x(hero, HAND, 4);
    expect_x(2);
    expect_bone_x(crowd[0], HIP, 3);
}

static void destroying_and_resetting_wait_for_the_end(void **state) {
    (void)state;
    start_crowd("clips: {fast: {notifies: [{name: w, time: 0, duration: 1}]}}, root: @fast");
    begin_frame(0.1);
    sinew_character_destroy(crowd[0]);
    expect_ok(sinew_character_reset(hero, &last_error));
    sinew_character born = character_of(sinew_character_graph(hero));
    expect_ok(sinew_character_set_graph(crowd[1], graph_of("root: @fast"), &last_error));
    assert_true(sinew_character_exists(crowd[0]));
    end_frame();
    assert_false(sinew_character_exists(crowd[0]));
    int begins = 0, ends = 0;
    for (sinew_event event; sinew_world_poll(stage.world, &event);) {
        begins += event.type == SINEW_EVENT_BEGIN;
        ends += event.type == SINEW_EVENT_END;
    }
    assert_true(begins == CROWD && ends == 3);
    expect_x(0);
    expect_bone_x(born, HIP, 0);
    expect_bone_x(crowd[1], HIP, 1);
    begin_frame(0.1);
    end_frame();
    expect_bone_x(born, HIP, 1);
    expect_bone_x(crowd[1], HIP, 2);
    begin_frame(0.1);
}

static void a_second_frame_is_busy_and_a_bad_one_does_not_open(void **state) {
    (void)state;
    start_crowd("root: @fast");
    expect_error(sinew_world_end(stage.world, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "no frame");
    expect_error(sinew_world_begin(stage.world, -1, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "dt");
    assert_true(sinew_world_begin(NULL, 0.1, NULL) && sinew_world_end(NULL, NULL));
    begin_frame(0.1);
    expect_error(sinew_world_begin(stage.world, 0.1, &last_error), SINEW_ERROR_BUSY,
                 "sinew_world_end");
    const sinew_result results[] = {
        sinew_world_step(stage.world, 0.1, NULL), sinew_world_update(stage.world, 0.1, NULL),
        sinew_world_evaluate(stage.world, NULL),  sinew_world_interpolate(stage.world, 0, NULL),
        sinew_world_finish(stage.world, NULL),    sinew_character_step(hero, 0.1, NULL),
        sinew_character_refresh(hero, 0.1, NULL)};
    for (uint32_t i = 0; i < COUNT(results); i++) assert_int_equal(results[i], SINEW_ERROR_BUSY);
    end_frame();
    expect_x(1);
}

static void a_character_of_the_callers_is_done_before_any_task_runs(void **state) {
    (void)state;
    start_crowd("root: @fast");
    static const sinew_hooks hooks = {.on_worker = note_worker};
    hero = character_from((sinew_character_desc){
        .graph = sinew_character_graph(hero), .on_caller = true, .hooks = &hooks});
    trace[0] = '\0';
    begin_frame(0.1);
    assert_true(lazy.count > 0);
    expect_trace("worker");
    expect_x(0);
    end_frame();
    expect_trace("");
    expect_x(1);
}

static void an_empty_world_has_frames_too(void **state) {
    (void)state;
    set_budget(.seconds = 1);
    begin_frame(0.1);
    end_frame();
    expect_ok(sinew_world_interpolate(stage.world, 0.5f, &last_error));
    expect_ok(sinew_world_report_cost(stage.world, 1, &last_error));
    expect_ok(sinew_world_set_post_process(stage.world, coat, NULL, &last_error));
    assert_false(sinew_world_over_budget(stage.world));
}

static void every_call_refuses_a_stale_or_zero_handle(void **state) {
    (void)state;
    start("root: @x1");
    const sinew_character handles[] = {hero, NOBODY};
    const sinew_graph *layers = graph_of("layers: {a: @x0}");
    sinew_character_destroy(hero);
    start("root: @x1");
    for (uint32_t i = 0; i < COUNT(handles); i++) {
        sinew_character c = handles[i];
        sinew_matrix matrices[BONE_COUNT];
        const sinew_packet *packet = packet_of(hero);
        const sinew_result results[] = {sinew_character_set_lod(c, 0, NULL),
                                        sinew_character_set_screen_size(c, 1, NULL),
                                        sinew_character_pin_bone(c, "hip", true, NULL),
                                        sinew_character_set_visible(c, true, NULL),
                                        sinew_character_set_pacing(c, &(sinew_pacing){0}, NULL),
                                        sinew_character_set_turn(c, 0, NULL),
                                        sinew_character_refresh(c, 0, NULL),
                                        sinew_character_set_significance(c, 1, NULL),
                                        sinew_character_report_cost(c, 1, NULL),
                                        sinew_character_follow(c, hero, NULL),
                                        sinew_character_set_pose_source(c, "twin", hero, NULL),
                                        sinew_character_link_layers(c, "g", layers, 0, NULL),
                                        sinew_character_unlink_layers(c, "g", 0, NULL),
                                        sinew_character_enable_post_process(c, true, NULL),
                                        sinew_character_set_skin_buffer(c, matrices, NULL),
                                        sinew_character_override_morph(c, "smile", 1, NULL),
                                        sinew_character_clear_morph_override(c, "smile", NULL),
                                        sinew_character_evaluate_bones(c, NULL, matrices, NULL),
                                        sinew_character_evaluate(c, NULL),
                                        sinew_character_blend_physics(c, NULL, 0, NULL),
                                        sinew_character_hand_off(c, &packet, NULL)};
        for (uint32_t k = 0; k < COUNT(results); k++)
            assert_int_equal(results[k], SINEW_ERROR_NOT_FOUND);
        assert_null(packet);
        assert_null(sinew_character_bones(c));
        assert_int_equal(sinew_character_revision(c), 0);
        assert_int_equal(sinew_character_get_activity(c).rate, 0);
        assert_int_equal(sinew_character_get_pacing(c).rate, 0);
        expect_vec3(sinew_character_bounds(c).max, 0, 0, 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(hooks_come_in_the_order_of_the_frame),
        FIGURE_TEST(hooks_are_left_out_with_the_work_that_they_belong_to),
        FIGURE_TEST(what_hooks_set_counts_in_that_pose),
        FIGURE_TEST(a_hook_may_reload_create_and_destroy),
        FIGURE_TEST(the_first_pose_uses_nothing_up_and_can_be_put_off),
        FIGURE_TEST(readers_get_the_whole_last_frame_until_the_end),
        FIGURE_TEST(calls_between_begin_and_end_count_from_the_next_frame),
        FIGURE_TEST(destroying_and_resetting_wait_for_the_end),
        FIGURE_TEST(a_second_frame_is_busy_and_a_bad_one_does_not_open),
        FIGURE_TEST(a_character_of_the_callers_is_done_before_any_task_runs),
        FIGURE_TEST(an_empty_world_has_frames_too),
        FIGURE_TEST(every_call_refuses_a_stale_or_zero_handle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
