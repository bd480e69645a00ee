/* What makes a frame, in the decoder and in the encoder. */
#include "wire.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static sinew_vmc_decoder *decoder;
static const sinew_capture *latest;
static const sinew_vmc_status *status;
static double now, frame_times[128], head_degrees[128];
static uint32_t frames, typed, raw;

static void on_frame(const sinew_capture *capture, double time, void *user) {
    (void)user;
    frame_times[frames % COUNT(frame_times)] = time;
    head_degrees[frames % COUNT(head_degrees)] = degrees_of(capture->rotations[SINEW_HUMAN_HEAD]);
    assert_int_equal(capture->frame, ++frames);
}

static void on_message(const sinew_vmc_message *typed_message, void *user) {
    (void)typed_message, (void)user;
    typed++;
}

static void on_osc(const sinew_osc_message *osc, void *user) {
    (void)osc, (void)user;
    raw++;
}

static int open_decoder(void **state) {
    (void)state;
    now = frames = typed = raw = 0;
    sinew_vmc_decoder_desc desc = {on_frame, on_message, .on_osc = on_osc};
    if (sinew_vmc_decoder_create(&desc, &decoder, NULL)) return -1;
    latest = sinew_vmc_decoder_capture(decoder);
    status = sinew_vmc_decoder_status(decoder);
    return 0;
}

static int close_decoder(void **state) {
    (void)state;
    sinew_vmc_decoder_destroy(decoder);
    return 0;
}

static void feed(packet p) {
    expect_ok(sinew_vmc_decoder_feed(decoder, p.bytes, p.size, now, &last_error));
}

static void a_marker_completes_a_frame_at_the_end_of_its_datagram(void **state) {
    (void)state;
    feed(OK);
    feed(bone("Neck", 5));
    assert_true(frames == 0 && latest->bones == 0);
    feed(BUNDLE(message(EXT "T", "f", 7.5), message(EXT "OK", "iii", 1, 3, 2), bone("hEAD", 20)));
    feed(OK);
    assert_int_equal(frames, 1);
    assert_int_equal(latest->bones, 1 << SINEW_HUMAN_NECK | 1 << SINEW_HUMAN_HEAD);
    expect_near(head_degrees[0], 20, 1e-4);
    assert_true(status->sender_time == 7.5 && status->state.loaded == 1);

    feed(BUNDLE(bone("Head", 30), message(EXT "T", "s", "late")));
    assert_true(frames == 2 && status->bad_messages == 1);
    expect_near(degrees_of(latest->rotations[SINEW_HUMAN_NECK]), 5, 1e-4);
}

static void a_repeat_completes_the_frame_before_it(void **state) {
    (void)state;
    packet root = message(EXT "Root/Pos", "sfffffffffffff", "root", 1., 2., 3., 0., 1., 0., 1., 2.,
                          2., 2., 4., 5., 6.);
    feed(BUNDLE(bone("Head", 1), APPLY, root, bone("Neck", 0)));
    now = 0.01;
    feed(BUNDLE(bone("Head", 2), APPLY, root, APPLY, bone("Head", 3), root, root));
    assert_int_equal(frames, 3);
    for (int i = 0; i < 3; i++) expect_near(head_degrees[i], i + 1, 1e-4);
    assert_true(frame_times[0] == 0 && frame_times[1] == 0.01);
    expect_vec3(latest->root_position, -1, 2, 3, 0);
    expect_quat(latest->root_rotation, 0, -sqrt(.5), 0, sqrt(.5), 1e-6);
    expect_vec3(status->root_scale, 2, 2, 2, 0);
    expect_vec3(status->root_offset, -4, 5, 6, 0);
}

static void silence_completes_a_frame(void **state) {
    (void)state;
    assert_true(isinf(status->silence));
    now = 100;
    feed(bone("Head", 1));
    now = 100.2;
    feed(message("/other", ""));
    sinew_vmc_decoder_advance(decoder, 100.44);
    assert_int_equal(frames, 0);
    sinew_vmc_decoder_advance(decoder, 100.5);
    assert_true(frames == 1 && frame_times[0] == 100);
    expect_near(latest->age, 0.05, 1e-9);
    expect_near(status->silence, 0.3, 1e-9);

    /* A caller that never advances gets the same frames. */
    now = 101;
    feed(bone("Head", 2));
    now = 102;
    feed(bone("Neck", 2));
    assert_true(frames == 2 && latest->bones == 1 << SINEW_HUMAN_HEAD);
    sinew_vmc_decoder_advance(decoder, 50);
    expect_near(latest->age, 0.75, 1e-9);
}

static void the_interval_covers_the_jitter_but_not_a_pause(void **state) {
    (void)state;
    for (int i = 0; i < 50; i++) {
        now += i == 40 ? 5 : 0.02;
        feed(BUNDLE(bone("Head", 0), OK));
        expect_near(latest->interval, i ? 0.02 : 0, 1e-9);
    }
    for (int i = 0; i < 50; i++) {
        now += i % 2 ? 0.01 : 0.03;
        feed(BUNDLE(bone("Head", 0), OK));
    }
    assert_true(latest->interval >= 0.03 && latest->interval < 0.05);
}

static void old_thumb_names_shift_by_one(void **state) {
    (void)state;
    const sinew_quat *left = latest->rotations + SINEW_HUMAN_THUMB,
                     *right = left + SINEW_HUMAN_RIGHT;
    feed(BUNDLE(bone("LeftThumbProximal", 30), bone("LeftThumbIntermediate", 10),
                bone("LeftThumbDistal", 20), OK));
    const double want[] = {30, 10, 20};
    for (int i = 0; i < 3; i++) expect_near(degrees_of(left[i]), want[i], 1e-4);

    feed(BUNDLE(bone("LeftThumbMetacarpal", 1), bone("RightThumbProximal", 2), OK));
    expect_near(degrees_of(left[0]), 1, 1e-4);
    expect_near(degrees_of(right[1]), 2, 1e-4);
    feed(BUNDLE(bone("RightThumbIntermediate", 3), bone("RightThumbProximal", 4), OK));
    expect_near(degrees_of(right[0]), 4, 1e-4);
    expect_near(degrees_of(right[1]), 3, 1e-4);
    assert_int_equal(frames, 3);
}

static void weights_wait_for_apply_and_then_stay(void **state) {
    (void)state;
    feed(BUNDLE(weight("Joy", .8), weight("A", 7), OK));
    assert_int_equal(frames, 0);
    feed(BUNDLE(bone("Head", 0), OK));
    assert_true(latest->expression_count == 0 && status->waiting_weights == 2);
    feed(BUNDLE(APPLY, weight("Joy", .1), OK));
    assert_true(weight_of(latest, "Joy") == .8f && weight_of(latest, "A") == 1);

    /* Of two names for one expression, the one that came last must be last. */
    feed(BUNDLE(weight("happy", .3), weight("Joy", .4), APPLY, OK));
    const char *order[] = {"A", "happy", "Joy"};
    assert_int_equal(latest->expression_count, 3);
    for (int i = 0; i < 3; i++) assert_string_equal(latest->expressions[i].name, order[i]);
}

static void a_loose_sender_loses_only_its_bad_messages(void **state) {
    (void)state;
    feed(BUNDLE(message("/other/app", "i", 1),
                message(EXT "Bone/Pos", "sffffff", "Neck", 0., 0., 0., 0., 0., 1.),
                message(EXT "Bone/Pos", "sffffffff", "Hips", 1., 2., 3., 0., 0., .6, .8, NAN),
                bone("Tail", 0), bone("Tail", 0), bone("LastBone", 0), weight("O", .5),
                message(EXT "Blend/Apply", "f", 1.), OK));
    assert_true(frames == 1 && latest->bones == 1 && weight_of(latest, "O") == .5f);
    expect_vec3(latest->positions[SINEW_HUMAN_HIPS], -1, 2, 3, 0);
    expect_quat(latest->rotations[SINEW_HUMAN_HIPS], 0, 0, -.6, .8, 1e-6);
    assert_true(status->packets == 1 && status->messages == 9 && raw == 9 && typed == 7);
    assert_true(status->bad_messages == 1 && status->unknown_messages == 1);
    assert_true(status->unmatched_bones == 2 && status->unmatched_bone_names.count == 1);
    assert_string_equal(status->unmatched_bone_names.names[0], "Tail");
    assert_string_equal(status->unknown_addresses.names[0], "/other/app");
}

static void a_reset_forgets_all_but_the_frame_number(void **state) {
    (void)state;
    feed(BUNDLE(bone("Head", 0), weight("A", 1), APPLY, OK));
    sinew_vmc_decoder_reset(decoder);
    assert_true(latest->bones == 0 && status->packets == 0);
    feed(BUNDLE(APPLY, OK));
    assert_true(latest->frame == 2 && latest->bones == 0 && latest->expression_count == 0);
}

static sinew_result loop_back(const void *bytes, size_t size, void *most, sinew_error *error) {
    assert_in_range(size, 20, *(size_t *)most);
    assert_int_equal(frames, 0);
    return sinew_vmc_decoder_feed(decoder, bytes, size, 0, error);
}

static void an_encoded_frame_is_one_frame_at_any_datagram_size(void **state) {
    static sinew_capture sent = {.bones = (UINT64_C(1) << SINEW_HUMAN_BONES) - 1,
                                 .root_position = {1, 2, 3},
                                 .expression_count = SINEW_MAX_CAPTURED_EXPRESSIONS / 2};
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
        sent.positions[i] = (sinew_vec3){(float)i, 1, 2};
        sent.rotations[i] = sinew_quat_normalize((sinew_quat){1, 2, 3, (float)i});
    }
    for (uint32_t i = 0; i < sent.expression_count; i++)
        snprintf(sent.expressions[i].name, sizeof sent.expressions[i].name, "%063u", i);
    sent.expressions[0] = (sinew_captured_expression){"blinkLeft", .25f};
    for (uint32_t size = 256; size <= SINEW_VMC_DATAGRAM; size += 4) {
        close_decoder(state);
        assert_int_equal(open_decoder(state), 0);
        sinew_vmc_encode_options options = {size, .new_names = size % 8};
        expect_ok(sinew_vmc_encode(&sent, 4.5, &options, loop_back, &(size_t){size}, &last_error));
        assert_true(frames == 1 && latest->bones == sent.bones && status->sender_time == 4.5);
        assert_memory_equal(latest->positions, sent.positions, sizeof sent.positions);
        for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
            sinew_quat q = sent.rotations[i];
            expect_quat(latest->rotations[i], q.x, q.y, q.z, q.w, 1e-6);
        }
        expect_vec3(latest->root_position, 1, 2, 3, 0);
        assert_int_equal(latest->expression_count, sent.expression_count);
        assert_true(weight_of(latest, options.new_names ? "blinkLeft" : "Blink_L") == .25f);
    }

    sinew_vmc_decoder_reset(decoder);
    sent.expressions[100].weight = NAN;
    expect_error(sinew_vmc_encode(&sent, 0, NULL, loop_back, NULL, &last_error),
                 SINEW_ERROR_BAD_DATA, "not finite");
    assert_int_equal(status->packets, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_decoder, close_decoder)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_marker_completes_a_frame_at_the_end_of_its_datagram),
                                       TEST(a_repeat_completes_the_frame_before_it),
                                       TEST(silence_completes_a_frame),
                                       TEST(the_interval_covers_the_jitter_but_not_a_pause),
                                       TEST(old_thumb_names_shift_by_one),
                                       TEST(weights_wait_for_apply_and_then_stay),
                                       TEST(a_loose_sender_loses_only_its_bad_messages),
                                       TEST(a_reset_forgets_all_but_the_frame_number),
                                       TEST(an_encoded_frame_is_one_frame_at_any_datagram_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
