/* Motion warping: bending root motion so that it ends on a target. */
#include "timeline.h"

#define GOAL "{target: goal}"

static void start_clip(const char *clip, const char *warps) {
    start(PARAMS "clips: {c: {name: %s, root_motion: true, warps: [%s]}}, root: " SLOT("@c"), clip,
          warps);
}

/* Plays for `seconds` or a little more, and gives where the character then is. */
static sinew_transform travel(double seconds, double dt) {
    sinew_transform place = sinew_transform_identity();
    for (int i = 0; i < (int)ceil(seconds / dt - 1e-6); i++) {
        step(dt);
        expect_ok(sinew_character_apply_motion(hero, &place, &last_error));
    }
    return place;
}

static void the_gap_is_spread_over_the_window(void **state) {
    (void)state;
    start_clip("walk", GOAL);
    aim_at("goal", 0, 0, 3, 0);
    expect_ok(sinew_character_place(hero, sinew_transform_identity(), false, &last_error));
    for (int i = 1; i <= 5; i++) expect_place(travel(0.25, 0.25), 0, 0, 0.75 * fmin(i, 4), 0);
}

static void the_gap_goes_by_distance_and_the_yaw_by_time(void **state) {
    (void)state;
    sinew_track track = track_of("root", SINEW_CHANNEL_TRANSLATION, 3, FLOATS(0, 0.5f, 1),
                                 FLOATS(0, 0, 0, 0, 0, 0.5f, 0, 0, 2));
    add_clip("lunge", &track, 1);
    start_clip("lunge", GOAL);
    aim_at("goal", 0, 0, 4, 300);
    expect_place(travel(0.5, 0.5), 0, 0, 1, -30);
    start_clip("turn", GOAL);
    aim_at("goal", 0, 0, 4, 90);
    expect_place(travel(0.5, 0.5), 0, 0, 2, 45);
}

static void it_lands_on_the_target_at_any_frame_rate(void **state) {
    (void)state;
    static const double dts[] = {1.0 / 144, 1.0 / 30, 0.37, 1, 5};
    for (uint32_t i = 0; i < COUNT(dts); i++) {
        start_clip("arc", "{target: goal, time: 0.21}");
        aim_at("goal", -3, 1, 2, -120);
        expect_place(travel(1, dts[i]), -3, 1, 2, -120);
    }
}

static void only_the_part_of_a_step_inside_the_window_is_warped(void **state) {
    (void)state;
    start_clip("walk", "{target: goal, time: 0.25, duration: 0.5}");
    aim_at("goal", 0, 0, 4.5f, 0);
    expect_place(travel(0.5, 0.5), 0, 0, 2.5, 0);
    expect_place(travel(0.5, 0.5), 0, 0, 5, 0);
}

static void motion_that_was_not_taken_counts(void **state) {
    (void)state;
    start_clip("walk", GOAL);
    aim_at("goal", 2, 0, 3, 45);
    steps(10, 0.1);
    expect_place(take_motion(), 2, 0, 3, 45);
}

static void it_follows_a_moving_target(void **state) {
    (void)state;
    start_clip("walk", GOAL);
    for (int i = 1; i < 20; i++) {
        aim_at("goal", (float)i / 10, 0, 3, 2 * i);
        travel(0.05, 0.05);
    }
    aim_at("goal", 2, 0, 3, 40);
    expect_place(travel(0.05, 0.05), 2, 0, 3, 40);
}

static void the_target_is_in_world_space(void **state) {
    (void)state;
    start_clip("arc", GOAL);
    expect_ok(sinew_character_place(hero, (sinew_transform){{10, 2, -4}, yaw(135), {2, 2, 2}},
                                    false, &last_error));
    aim_at("goal", 7, 3, -9, 10);
    sinew_transform place = travel(1, 0.1);
    expect_vec3(place.translation, 7, 3, -9, 1e-4);
    expect_rotation(place.rotation, yaw(10));
}

static void each_part_can_be_switched_off(void **state) {
    (void)state;
    start_clip("walk", "{target: goal, vertical: false, yaw: false}");
    aim_at("goal", 1, 2, 3, 90);
    expect_place(travel(1, 0.25), 1, 0, 3, 0);
    start_clip("walk", "{target: goal, translation: false}");
    aim_at("goal", 1, 2, 3, 90);
    expect_place(travel(1, 1), 0, 0, 2, 90);
}

static void nothing_is_warped_without_a_target_or_in_reverse(void **state) {
    (void)state;
    start_clip("walk", GOAL);
    expect_strides(0.25, 0.5);
    aim_at("goal", 9, 0, 9, 90);
    expect_ok(sinew_character_clear_warp_target(hero, "goal", &last_error));
    expect_strides(0.25, 0.5);
    aim_at("goal", 9, 0, 9, 90);
    expect_ok(sinew_character_set_rate(hero, -1, &last_error));
    expect_strides(0.25, -0.5);
}

static void the_latest_window_to_start_wins(void **state) {
    (void)state;
    start_clip("walk", "{target: near, time: 0.25, duration: 0.25}, " GOAL);
    aim_at("goal", 0, 0, 4, 0);
    aim_at("near", 5, 0, 0, 0);
    expect_place(travel(0.25, 0.25), 0, 0, 1, 0);
    expect_place(travel(0.25, 0.25), 5, 0, 0, 0);
    expect_place(travel(0.5, 0.25), 0, 0, 4, 0);
}

static void a_warped_step_is_then_blended(void **state) {
    (void)state;
    start("clips: {walk: {root_motion: true, warps: [" GOAL
          "]}}, root: {type: blend, alpha: 0.5, inputs: [@walk, @x0]}");
    aim_at("goal", 0, 0, 3, 0);
    expect_strides(0.25, 0.375);
}

static void a_loop_whose_position_is_not_warped_keeps_its_laps(void **state) {
    (void)state;
    start("clips: {walk: {loop: true, root_motion: true, warps: [{target: goal, translation: "
          "false}]}}, root: @walk");
    aim_at("goal", 0, 0, 0, 0);
    expect_strides(5.5, 11);
}

static void a_loop_comes_back_to_its_target_in_each_lap(void **state) {
    (void)state;
    start("clips: {walk: {loop: true, root_motion: true, warps: [{target: goal, duration: 0.5}]}}, "
          "root: @walk");
    aim_at("goal", 3, 0, 0, 0);
    expect_place(travel(1e6 + 0.75, 1e6 + 0.75), 3, 0, 0.5, 0);
}

static void a_montages_window_spans_its_segments_and_sections(void **state) {
    (void)state;
    start(
        "motion_mode: montages, clips: {walk: {root_motion: true}, arc: {root_motion: true}}, "
        "montages: {m: {slot: body, segments: [arc, x0, walk], warps: [{target: goal, time: 0.5}], "
        "sections: [{name: b, time: 1.5}]}}, root: " SLOT("@x0"));
    aim_at("goal", -2, 0, 5, 0);
    perform("m", NULL);
    expect_place(travel(3.1, 0.07), -2, 0, 5, 0);
}

static void a_clips_window_works_in_a_montage(void **state) {
    (void)state;
    start("motion_mode: montages, clips: {walk: {root_motion: true, warps: [" GOAL "]}}, "
          "montages: {m: {slot: body, segments: [{clip: walk, end: 0.5, rate: 2}]}}, root: " SLOT(
              "@x0"));
    aim_at("goal", 1, 0, 5, 20);
    perform("walk", NULL);
    expect_place(travel(1, 0.07), 1, 0, 5, 20);
    aim_at("goal", 0, 0, 0, 0);
    perform("m", NULL);
    expect_place(travel(0.25, 0.07), 0, 0, 0, 0);
}

static void a_montage_with_no_fades_lands_in_its_last_step(void **state) {
    (void)state;
    start("clips: {walk: {root_motion: true, warps: [" GOAL "]}}, root: " SLOT("@x0"));
    aim_at("goal", 1, 0, 5, 20);
    perform("walk", OPTIONS(CUTS));
    expect_place(travel(1, 0.3), 1, 0, 5, 20);
}

static void a_warp_moves_a_montage_that_has_no_motion(void **state) {
    (void)state;
    start("montages: {m: {slot: body, clip: x1, blend_in: 0, warps: [{target: goal, duration: "
          "0.5}]}}, root: " SLOT("@x0"));
    aim_at("goal", 1, 0, 2, 90);
    perform("m", NULL);
    expect_place(travel(0.25, 0.25), 0.5, 0, 1, 45);
    expect_place(travel(1, 0.1), 1, 0, 2, 90);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(the_gap_is_spread_over_the_window),
        TIMELINE_TEST(the_gap_goes_by_distance_and_the_yaw_by_time),
        TIMELINE_TEST(it_lands_on_the_target_at_any_frame_rate),
        TIMELINE_TEST(only_the_part_of_a_step_inside_the_window_is_warped),
        TIMELINE_TEST(motion_that_was_not_taken_counts),
        TIMELINE_TEST(it_follows_a_moving_target),
        TIMELINE_TEST(the_target_is_in_world_space),
        TIMELINE_TEST(each_part_can_be_switched_off),
        TIMELINE_TEST(nothing_is_warped_without_a_target_or_in_reverse),
        TIMELINE_TEST(the_latest_window_to_start_wins),
        TIMELINE_TEST(a_warped_step_is_then_blended),
        TIMELINE_TEST(a_loop_whose_position_is_not_warped_keeps_its_laps),
        TIMELINE_TEST(a_loop_comes_back_to_its_target_in_each_lap),
        TIMELINE_TEST(a_montages_window_spans_its_segments_and_sections),
        TIMELINE_TEST(a_clips_window_works_in_a_montage),
        TIMELINE_TEST(a_montage_with_no_fades_lands_in_its_last_step),
        TIMELINE_TEST(a_warp_moves_a_montage_that_has_no_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
