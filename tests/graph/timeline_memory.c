/* Notifies, montages, sync groups and root motion under a watchful or failing allocator. */
#include "timeline.h"

static const char busy[] = PARAMS
    "clips: {arc: {loop: true, root_motion: true, markers: [{name: left, time: 0.2}], warps: "
    "[{target: goal}], "
    "    notifies: [{name: n, time: 0.5, chance: 0.5, payload: [1]}, {name: w, time: 0.1, "
    "duration: 0.8}]}, "
    "  walk: {loop: true, root_motion: {planar: false}, contacts: {right: tail}, markers: [{name: "
    "left, time: 0}]}}, "
    "slot_groups: {all: [body, face]}, "
    "montages: {m: {slot: body, segments: [arc, {clip: walk, repeat: 2}], tracks: [{slot: face, "
    "clip: x1}], sync: feet, "
    "  sections: [{name: a, time: 0}, {name: b, time: 1}], warps: [{target: goal}], "
    "  notifies: [{name: p, time: 1.5, branch: {jump: a, when: on}}]}}, "
    "root: " SLOT("{type: slot, name: face, input: {type: blend, alpha: v, inputs: ["
                  "{type: clip, clip: arc, sync: feet}, {type: clip, clip: walk, sync: feet}]}}");

static void run_frames(int count) {
    for (int i = 0; i < count; i++) {
        set("v", (float)(i % 5) / 4);
        set("on", (float)(i / 100 % 2));
        aim_at("goal", (float)(i % 7), 0, 3, i);
        if (i % 100 == 0) perform("m", NULL);
        if (i % 100 == 70) perform("arc", NULL);
        if (i % 200 == 80) stop(sinew_montage_find(hero, NULL), 0.1);
        step(0.04);
        expect_ok(sinew_character_apply_motion(hero, NULL, &last_error));
        sinew_character_in_window(hero, "w");
        dump();
    }
}

static void frames_allocate_nothing_once_the_event_list_has_grown(void **state) {
    (void)state;
    start("%s", busy);
    run_frames(400);
    long allocations = stage.memory.allocations;
    run_frames(1200);
    assert_int_equal(stage.memory.allocations, allocations);
}

static void fail_while_busy(sinew_result (*attempt)(void)) {
    start("%s", busy);
    run_frames(10);
    fail_each_allocation(attempt, NULL);
}

static sinew_result load(void) {
    sinew_graph *graph;
    return try_graph(busy, &graph);
}

static void building_may_run_out_of_memory(void **state) {
    (void)state;
    fail_while_busy(load);
}

static const sinew_clip *loose;

static sinew_result play_loose(void) {
    return sinew_montage_play(hero, NULL, OPTIONS(.clip = loose, .root_motion = true), NULL,
                              &last_error);
}

static void playing_a_clip_from_code_may_run_out_of_memory(void **state) {
    (void)state;
    loose = compressed(sinew_model_find_clip(stage_model(), "turn", NULL), 0);
    fail_while_busy(play_loose);
}

static sinew_result override(void) {
    return sinew_character_override(hero, &(sinew_override){.clip = "arc", .with = "sprint"}, 1,
                                    &last_error);
}

static void overriding_a_clip_with_motion_may_run_out_of_memory(void **state) {
    (void)state;
    fail_while_busy(override);
}

static sinew_result find_contacts(void) {
    uint32_t count;
    return sinew_clip_find_contacts(loose, stage.mesh, "tail", true, NULL, 0, &count, &last_error);
}

static void finding_contacts_may_run_out_of_memory(void **state) {
    (void)state;
    loose = compressed(sinew_model_find_clip(stage_model(), "arc", NULL), 0);
    fail_while_busy(find_contacts);
}

static const sinew_graph *next_graph;

static sinew_result replace(void) {
    return sinew_character_set_graph(hero, next_graph, &last_error);
}

static void a_reload_may_run_out_of_memory(void **state) {
    (void)state;
    next_graph = graph_of("max_windows: 3, %s", busy);
    fail_while_busy(replace);
}

static int open_counts[400];

static void count_pairs(const sinew_event *event, void *user) {
    (void)user;
    open_counts[event->character.index] +=
        (event->type == SINEW_EVENT_BEGIN) - (event->type == SINEW_EVENT_END);
}

static void a_frame_with_no_memory_keeps_begins_and_ends_paired(void **state) {
    (void)state;
    const sinew_graph *graph = graph_of("clips: {ramp: {notifies: [{name: a, time: 0, duration: "
                                        "0.5}, {name: b, time: 0, duration: 0.5}]}}, root: @ramp");
    for (uint32_t i = 0; i < COUNT(open_counts); i++) character_of(graph);
    stage.handler = count_pairs;
    stage.memory.fail_at = stage.memory.allocations + 1;
    step(0.3);
    stage.memory.fail_at = 0;
    steps(3, 0.3);
    for (uint32_t i = 0; i < COUNT(open_counts); i++) assert_int_equal(open_counts[i], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(frames_allocate_nothing_once_the_event_list_has_grown),
        TIMELINE_TEST(building_may_run_out_of_memory),
        TIMELINE_TEST(playing_a_clip_from_code_may_run_out_of_memory),
        TIMELINE_TEST(overriding_a_clip_with_motion_may_run_out_of_memory),
        TIMELINE_TEST(finding_contacts_may_run_out_of_memory),
        TIMELINE_TEST(a_reload_may_run_out_of_memory),
        TIMELINE_TEST(a_frame_with_no_memory_keeps_begins_and_ends_paired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
