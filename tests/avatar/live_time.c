/* Live capture over time: easing, fading, reloads and saves. */
#include "studio.h"

#define BOTH(keys) "root: {type: live_morphs, " keys ", input: {type: live_bones, " keys "}}"

/* The hips' x and the weight of `oh` are the value, and the head turns by ten times that. */
static sinew_capture frame_of(uint64_t number, float value, double interval) {
    sinew_capture capture = {.positions = {{value, 1, 0}}, .frame = number, .interval = interval};
    capture_bone(&capture, SINEW_HUMAN_HIPS, NO_TURN);
    capture_bone(&capture, SINEW_HUMAN_HEAD, about((vec){0, 1, 0}, 10 * value));
    capture_weight(&capture, "oh", value);
    return capture;
}

static void send(uint64_t number, float value, double interval, double age) {
    sinew_capture capture = frame_of(number, value, interval);
    capture.age = age;
    give("live", &capture);
}

static double shown(void) {
    double value = model_position(P_HIPS).x;
    plain_pose want = plain_rest(&doll);
    want.locals[P_HIPS].at.x = value;
    plain_turn(&doll, &want, P_HEAD, about((vec){0, 1, 0}, 10 * value));
    expect_hero(&want, 1e-4);
    expect_near(morph(P_OH), value, 1e-5);
    return value;
}

#define expect_after(dt, want)            \
    do {                                  \
        step(dt);                         \
        expect_near(shown(), want, 1e-5); \
    } while (0)

static void a_frame_is_eased_into_evenly_until_the_next_is_due(void **state) {
    (void)state;
    start_doll(BOTH("latency: 0.05"));
    send(1, 0.2f, 0.04, 0);
    expect_after(0.01, 0.2);
    for (int i = 0; i < 6; i++) {
        send(2, 1, 0.04, i * 0.01);
        expect_after(0.01, fmin(0.4 + 0.2 * i, 1));
    }
}

static void easing_never_outlasts_the_latency_and_counts_a_frames_age(void **state) {
    (void)state;
    static const struct {
        double interval, age;
        int steps;
    } cases[] = {{0.5, 0, 5},  {0, 0, 5},     {0.5, 0.03, 2},
                 {0.02, 0, 2}, {0.5, 0.2, 1}, {0.004, 0, 1}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        start_doll(BOTH("timeout: 1"));
        send(1, 0, 0, 0);
        step(0.01);
        send(2, 1, cases[i].interval, cases[i].age);
        for (int k = 1; k <= cases[i].steps; k++) expect_after(0.01, (double)k / cases[i].steps);
    }
}

static void a_slow_sender_gives_steady_motion_on_a_fast_display(void **state) {
    (void)state;
    start_doll(BOTH("latency: 0.05"));
    for (uint32_t i = 0; i < 80; i++) {
        uint32_t frame = i / 4;
        send(frame + 1, (float)frame / 20, 1.0 / 30, i % 4 / 120.0);
        expect_after(1.0 / 120, frame ? (i - 3) / 80.0 : 0);
    }
}

static void with_no_latency_frames_show_as_they_come(void **state) {
    (void)state;
    start_doll(BOTH("latency: 0"));
    for (uint32_t i = 1; i < 5; i++) {
        send(i, (float)i / 8, 0.1, 0);
        expect_after(i % 2 * 0.001, i / 8.0);
    }
}

static void a_frame_with_the_last_ones_number_is_not_new_unless_that_is_zero(void **state) {
    (void)state;
    start_doll(BOTH("latency: 0"));
    static const struct {
        uint64_t number;
        float value, want;
    } frames[] = {
        {5, 0.1f, 0.1f}, {5, 0.2f, 0.1f}, {2, 0.3f, 0.3f}, {0, 0.4f, 0.4f}, {0, 0.5f, 0.5f}};
    for (uint32_t i = 0; i < COUNT(frames); i++) {
        send(frames[i].number, frames[i].value, 0, 0);
        expect_after(0.01, frames[i].want);
    }
}

static void it_fades_to_the_input_when_frames_stop_and_back_when_they_return(void **state) {
    (void)state;
    static const double falling[] = {0.84375, 0.5, 0.15625, 0, 0};
    for (int repeats = 0; repeats < 2; repeats++) {
        start_doll(BOTH("timeout: 0.5, fade: 0.5"));
        send(1, 1, 0, 0);
        for (uint32_t i = 0; i < 4 + COUNT(falling); i++) {
            if (repeats) send(1, 1, 0, 0);
            expect_after(0.125, i < 4 ? 1 : falling[i - 4]);
            if (i == 3) expect_text(dump(), "is live");
            if (i == 5) expect_text(dump(), "is fading");
        }
        expect_text(dump(), "source \"live\" has no frames");
        for (uint32_t i = 0; i < COUNT(falling); i++) {
            send(2 + i, 0.5f, 0, 0);
            expect_after(0.125, 0.5 * (1 - falling[i]));
        }
    }
}

static void the_first_frame_fades_in_over_an_input_that_was_showing(void **state) {
    (void)state;
    start_doll(BOTH("fade: 0.5"));
    steps(3, 0.125);
    send(1, 1, 0, 0);
    expect_after(0.25, 0.5);
    expect_after(0.25, 1);
}

static void a_frame_that_is_too_old_is_not_shown_and_no_timeout_holds_it(void **state) {
    (void)state;
    start_doll(BOTH("timeout: 1"));
    send(1, 1, 0, 2);
    expect_after(0.1, 0);
    start_doll(BOTH("timeout: 0"));
    send(1, 1, 0, 2);
    for (int i = 0; i < 3; i++) expect_after(100, 1);
}

static void a_slow_update_does_not_time_out_a_frame_that_has_just_come(void **state) {
    (void)state;
    start_doll(BOTH("timeout: 0.1, fade: 0"));
    for (uint32_t i = 1; i < 4; i++) {
        send(i, 0.5f, 0, 0);
        expect_after(2, 0.5);
    }
}

static void a_paused_character_holds_what_it_shows(void **state) {
    (void)state;
    start_doll(BOTH("latency: 0.05"));
    send(1, 0, 0, 0);
    step(0.01);
    send(2, 1, 0, 0);
    expect_after(0.01, 0.2);
    expect_ok(sinew_character_pause(hero, true, &last_error));
    expect_after(5, 0.2);
    expect_ok(sinew_character_pause(hero, false, &last_error));
    expect_after(0.01, 0.4);
}

static void a_reload_keeps_the_capture_and_its_easing(void **state) {
    (void)state;
    start_doll(BOTH("latency: 0.05"));
    send(1, 0, 0, 0);
    step(0.01);
    send(2, 1, 0, 0);
    expect_after(0.01, 0.2);
    const sinew_graph *more = doll_graph(
        "poses: {spare: {type: live_morphs, source: another}}, root: {type: live_morphs, "
        "input: {type: live_bones, input: {type: cached, pose: spare}}}");
    expect_ok(sinew_character_set_graph(hero, more, &last_error));
    expect_after(0, 0.2);
    expect_after(0.01, 0.4);
    expect_ok(sinew_character_set_graph(hero, doll_graph(BOTH("source: another")), &last_error));
    expect_after(1, 0);
}

static void a_state_that_is_entered_shows_the_latest_frame(void **state) {
    (void)state;
    start_doll("root: " MACHINE(
        "states: {idle: {type: reference}, live: {type: live_morphs, input: {type: live_bones}}}"));
    for (uint32_t i = 1; i < 4; i++) {
        send(i, (float)i / 4, 0, 0);
        play("idle", 0);
        expect_after(0.01, 0);
        play("live", 0);
        expect_after(0.01, i / 4.0);
    }
}

static void start_shared(void) {
    sinew_graph *graph;
    expect_ok(puppet_graph(doll_model(), &graph, &last_error));
    hero = character_of(keep_graph(graph));
}

/* Frames come at a third of the rate, with a gap that is long enough to start a fade. */
static digest act(uint32_t tick) {
    rng r = {tick};
    sinew_capture capture;
    puppet_capture(&r, &capture);
    capture.frame = tick + 1;
    if (tick % 3 == 0 && tick % 60 < 40) give("body", &capture);
    if (tick % 3 == 1) give("face", &capture);
    set_spot(vec_of(rng_vec3(&r, 1)));
    step(TICK);
    return digest_of(hero);
}

static void rolling_back_at_any_frame_gives_the_same_bits(void **state) {
    (void)state;
    start_shared();
    sinew_save *save = new_save();
    for (uint32_t tick = 0; tick < 80; tick++) {
        digest want[4], got[4];
        for (int again = 0; again < 2; again++) {
            if (!again) expect_ok(sinew_character_save(hero, save, 0, &last_error));
            for (uint32_t i = 0; i < COUNT(want); i++) (again ? got : want)[i] = act(tick + i);
            restore(save, 0);
        }
        expect_digests(got, want, COUNT(want));
        act(tick);
    }
}

static void a_capture_is_part_of_the_hash_and_of_a_diff(void **state) {
    (void)state;
    start_doll(BOTH("latency: 0"));
    sinew_save *before = save_hero(SINEW_SAVE_WITHOUT_POSES);
    send(1, 0.5f, 0, 0);
    sinew_save *after = save_hero(SINEW_SAVE_WITHOUT_POSES);
    char text[256];
    sinew_save_diff(before, after, text, sizeof text);
    assert_int_not_equal(sinew_save_hash(before), sinew_save_hash(after));
    expect_text(text, "live captures");
    restore(before, 0);
    expect_after(0.1, 0);
    restore(after, 0);
    expect_after(0.1, 0.5);
}

static void steady_frames_allocate_nothing(void **state) {
    (void)state;
    start_shared();
    long allocations = stage.memory.allocations;
    for (uint32_t tick = 0; tick < 200; tick++) act(tick);
    assert_int_equal(stage.memory.allocations, allocations);
    assert_int_equal(sinew_character_get_warnings(hero).broken_plans, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(a_frame_is_eased_into_evenly_until_the_next_is_due),
        AVATAR_TEST(easing_never_outlasts_the_latency_and_counts_a_frames_age),
        AVATAR_TEST(a_slow_sender_gives_steady_motion_on_a_fast_display),
        AVATAR_TEST(with_no_latency_frames_show_as_they_come),
        AVATAR_TEST(a_frame_with_the_last_ones_number_is_not_new_unless_that_is_zero),
        AVATAR_TEST(it_fades_to_the_input_when_frames_stop_and_back_when_they_return),
        AVATAR_TEST(the_first_frame_fades_in_over_an_input_that_was_showing),
        AVATAR_TEST(a_frame_that_is_too_old_is_not_shown_and_no_timeout_holds_it),
        AVATAR_TEST(a_slow_update_does_not_time_out_a_frame_that_has_just_come),
        AVATAR_TEST(a_paused_character_holds_what_it_shows),
        AVATAR_TEST(a_reload_keeps_the_capture_and_its_easing),
        AVATAR_TEST(a_state_that_is_entered_shows_the_latest_frame),
        AVATAR_TEST(rolling_back_at_any_frame_gives_the_same_bits),
        AVATAR_TEST(a_capture_is_part_of_the_hash_and_of_a_diff),
        AVATAR_TEST(steady_frames_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
