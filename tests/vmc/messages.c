/* Every address, against bytes that are spelt out from the protocol. */
#include "wire.h"

#include <math.h>
#include <string.h>

typedef struct reading {
    sinew_vmc_message message;
    sinew_result result;
} reading;

static void read_one(const sinew_osc_message *osc, void *user) {
    reading *r = user;
    r->result = sinew_vmc_read(osc, &r->message, &last_error);
}

static reading read_packet(const packet *p) {
    reading r = {0};
    expect_ok(sinew_osc_read(p->bytes, p->size, read_one, &r, &last_error));
    return r;
}

static void expect_written(const sinew_vmc_message *typed, const packet *want) {
    packet got;
    expect_ok(sinew_vmc_write(typed, got.bytes, sizeof got.bytes, &got.size, &last_error));
    assert_int_equal(got.size, want->size);
    assert_memory_equal(got.bytes, want->bytes, got.size);
}

static uint64_t kinds_checked;

/* As writing is right, writing what was read shows that reading is. */
static void both_ways(packet wire, sinew_vmc_message typed) {
    expect_written(&typed, &wire);
    reading r = read_packet(&wire);
    expect_ok(r.result);
    assert_int_equal(r.message.kind, typed.kind);
    expect_written(&r.message, &wire);
    kinds_checked |= UINT64_C(1) << typed.kind;
}

/* One pose in Unity's axes and in ours. The quaternion's length is 1 to the last bit. */
#define P "sfffffff"
#define UNITY "it", 1., 2., 3., 2. / 9, 4. / 9, 5. / 9, 6. / 9
#define OURS                                     \
    {                                            \
        "it", {-1, 2, 3}, {                      \
            2.f / 9, -4.f / 9, -5.f / 9, 6.f / 9 \
        }                                        \
    }
#define TYPED(name, ...)                      \
    (sinew_vmc_message) {                     \
        .kind = SINEW_VMC_##name, __VA_ARGS__ \
    }

static void every_address_is_read_and_written(void **state) {
    (void)state;
    both_ways(message(EXT "Root/Pos", P, UNITY), TYPED(ROOT, .as.root.pose = OURS));
    both_ways(message(EXT "Root/Pos", P "ffffff", UNITY, 4., 5., 6., 7., 8., 9.),
              TYPED(ROOT, 14, .as.root = {OURS, {4, 5, 6}, {-7, 8, 9}}));
    both_ways(message(EXT "Bone/Pos", P, UNITY), TYPED(BONE, .as.pose = OURS));
    both_ways(message(EXT "Blend/Val", "sf", "照れ", .5),
              TYPED(EXPRESSION, .as.expression = {"照れ", .5f}));
    both_ways(message(EXT "Blend/Apply", ""), TYPED(APPLY, 0));
    both_ways(message(EXT "OK", "i", 1), TYPED(STATE, .as.state.loaded = 1));
    both_ways(message(EXT "OK", "iii", 1, 3, 2),
              TYPED(STATE, 3, .as.state = {.loaded = 1, .calibration = 3, .mode = 2}));
    both_ways(message(EXT "OK", "iiii", 0, 0, 0, 1), TYPED(STATE, 4, .as.state.tracking = 1));
    both_ways(message(EXT "T", "f", 2e9), TYPED(TIME, .as.time = 2e9f));
    both_ways(message(EXT "Cam", P "f", UNITY, 60.), TYPED(CAMERA, .as.camera = {OURS, 60}));
    both_ways(message(EXT "Con", "isiiifff", 2, "Stick", 3, 4, 5, 6., 7., 8.),
              TYPED(BUTTON, .as.button = {2, "Stick", .is_left = 3, .is_touch = 4, .is_axis = 5,
                                          .axis = {6, 7, 8}}));
    both_ways(message(EXT "Key", "isi", 1, "A", 65),
              TYPED(KEY, .as.key = {.down = 1, "A", .code = 65}));
    both_ways(message(EXT "Midi/Note", "iiif", 1, 9, 60, .5),
              TYPED(MIDI_NOTE, .as.note = {.on = 1, .channel = 9, .number = 60, .velocity = .5f}));
    both_ways(message(EXT "Midi/CC/Val", "if", 7, .5),
              TYPED(MIDI_KNOB, .as.knob = {7, .value = .5f}));
    both_ways(message(EXT "Midi/CC/Bit", "ii", 7, 1), TYPED(MIDI_SWITCH, .as.knob = {7, .on = 1}));
    both_ways(message(EXT "Hmd/Pos", P, UNITY), TYPED(HEADSET, .as.pose = OURS));
    both_ways(message(EXT "Con/Pos", P, UNITY), TYPED(CONTROLLER, .as.pose = OURS));
    both_ways(message(EXT "Tra/Pos", P, UNITY), TYPED(TRACKER, .as.pose = OURS));
    both_ways(message(EXT "Hmd/Pos/Local", P, UNITY), TYPED(HEADSET_LOCAL, .as.pose = OURS));
    both_ways(message(EXT "Con/Pos/Local", P, UNITY), TYPED(CONTROLLER_LOCAL, .as.pose = OURS));
    both_ways(message(EXT "Tra/Pos/Local", P, UNITY), TYPED(TRACKER_LOCAL, .as.pose = OURS));
    both_ways(message(EXT "Rcv", "ii", 1, 39540),
              TYPED(LISTENING, .as.listening = {1, .port = 39540}));
    both_ways(message(EXT "Rcv", "iis", 1, 2, "::1"),
              TYPED(LISTENING, 3, .as.listening = {1, 2, "::1"}));
    both_ways(message(EXT "Light", P "ffff", UNITY, 4., 5., 6., 7.),
              TYPED(LIGHT, .as.light = {OURS, {4, 5, 6, 7}}));
    both_ways(message(EXT "VRM", "ss", "a.vrm", "Me"),
              TYPED(MODEL, .as.model = {.path = "a.vrm", .title = "Me"}));
    both_ways(message(EXT "VRM", "sss", "", "", "9f"), TYPED(MODEL, 3, .as.model.hash = "9f"));
    both_ways(message(EXT "Remote", "ss", "hub", "{}"),
              TYPED(REMOTE_MODEL, .as.remote = {"hub", .json = "{}"}));
    both_ways(message(EXT "Opt", "s", "x"), TYPED(OPTION, .as.text = "x"));
    both_ways(message(EXT "Config", "s", "x"), TYPED(CONFIG, .as.text = "x"));
    both_ways(message(EXT "Setting/Color", "ffff", 1., 2., 3., 4.),
              TYPED(BACKGROUND, .as.color = {1, 2, 3, 4}));
    both_ways(
        message(EXT "Setting/Win", "iiii", 1, 2, 3, 4),
        TYPED(WINDOW,
              .as.window = {.topmost = 1, .transparent = 2, .click_through = 3, .borderless = 4}));
    both_ways(message("/VMC/Thru/a/b", "s", "x"),
              TYPED(THRU, .as.thru = {"/VMC/Thru/a/b", .text = "x"}));
    both_ways(message("/VMC/Thru/a/b", "sf", "x", .5),
              TYPED(THRU, .as.thru = {"/VMC/Thru/a/b", "x", 'f', .number = .5f}));
    both_ways(message("/VMC/Thru/a/b", "si", "x", 5),
              TYPED(THRU, .as.thru = {"/VMC/Thru/a/b", "x", 'i', .integer = 5}));
    both_ways(
        message(EXT "Set/Period", "iiiiii", 1, 2, 3, 4, 5, 6),
        TYPED(SET_PERIOD,
              .as.period = {
                  .state = 1, .root = 2, .bones = 3, .expressions = 4, .camera = 5, .devices = 6}));
    both_ways(message(EXT "Set/Eye", "ifff", 1, 2., 3., 4.),
              TYPED(SET_GAZE, .as.gaze = {1, {-2, 3, 4}}));
    both_ways(message(EXT "Set/Req", ""), TYPED(REQUEST, 0));
    both_ways(message(EXT "Set/Res", "s", "x"), TYPED(RESPONSE, .as.text = "x"));
    both_ways(message(EXT "Set/Calib/Ready", ""), TYPED(CALIBRATE_READY, 0));
    both_ways(message(EXT "Set/Calib/Exec", "i", 2), TYPED(CALIBRATE, .as.mode = 2));
    both_ways(message(EXT "Set/Config", "s", "x"), TYPED(SET_CONFIG, .as.text = "x"));
    both_ways(message(EXT "Set/Shortcut", "s", "x"), TYPED(SHORTCUT, .as.text = "x"));
    for (sinew_vmc_kind kind = 0; kind < 64; kind++)
        assert_int_equal(kinds_checked >> kind & 1, sinew_vmc_address(kind) != NULL);
}

static void a_name_of_four_letters_takes_eight_bytes(void **state) {
    (void)state;
    const packet want = {68, "/VMC/Ext/Bone/Pos\0\0\0,sfffffff\0\0\0Hips\0\0\0\0"
                             "\0\0\0\0\x3f\x80\0\0\0\0\0\0"
                             "\0\0\0\0\0\0\0\0\0\0\0\0\x3f\x80\0\0"};
    expect_written(&TYPED(BONE, .as.pose = {"Hips", .position = {0, 1, 0}}), &want);
    sinew_vmc_pose pose = read_packet(&want).message.as.pose;
    assert_string_equal(pose.name, "Hips");
    expect_vec3(pose.position, 0, 1, 0, 0);
    expect_quat(pose.rotation, 0, 0, 0, 1, 0);

    static const char *const others[] = {"Head", "Neck", "root"};
    for (uint32_t i = 0; i < COUNT(others); i++) {
        packet own = want;
        memcpy(own.bytes + 32, others[i], 4);
        expect_written(&TYPED(BONE, .as.pose = {others[i], .position = {0, 1, 0}}), &own);
        assert_string_equal(read_packet(&own).message.as.pose.name, others[i]);
    }
}

static void optional_arguments_count_only_in_whole_groups(void **state) {
    (void)state;
    packet p = message(EXT "Root/Pos", P "fff", UNITY, 4., 5., 6.);
    reading r = read_packet(&p);
    assert_true(r.result == SINEW_OK && r.message.argument_count == 8);
    expect_vec3(r.message.as.root.scale, 0, 0, 0, 0);
    p = message(EXT "VRM", "ssi", "a", "b", 1);
    assert_string_equal(read_packet(&p).message.as.model.hash, "");
}

static void quaternions_of_any_length_are_normalised(void **state) {
    (void)state;
    const double lengths[] = {1e-30, 2, 1e30};
    for (uint32_t i = 0; i < COUNT(lengths); i++) {
        packet p = message(EXT "Bone/Pos", P, "Head", 0., 0., 0., 0., .6 * lengths[i], 0.,
                           .8 * lengths[i]);
        expect_quat(read_packet(&p).message.as.pose.rotation, 0, -.6, 0, .8, 1e-6);
    }
}

static void unsound_messages_are_refused(void **state) {
    (void)state;
    const packet cases[] = {message(EXT "Blend/Val", "s", "Joy"),
                            message(EXT "Blend/Val", "si", "Joy", 1),
                            message(EXT "Blend/Val", "sf", "Joy", NAN),
                            message(EXT "Bone/Pos", P, "Hips", 0., 0., 0., 0., 0., 0., 0.),
                            message(EXT "Bone/Pos", P, "Hips", 0., 0., 0., 0., INFINITY, 0., 1.),
                            message(EXT "Bone/Pos", P, "Hips", 0., 2e9, 0., 0., 0., 0., 1.),
                            message("/VMC/Thru/a/b", "")};
    for (uint32_t i = 0; i < COUNT(cases); i++)
        expect_error(read_packet(&cases[i]).result, SINEW_ERROR_BAD_DATA, "/VMC/");
    packet p = message(EXT "Bone/Pos/More", P, UNITY);
    expect_error(read_packet(&p).result, SINEW_ERROR_NOT_FOUND, "address");
    expect_error(sinew_vmc_write(&TYPED(TIME, .as.time = NAN), p.bytes, 99, &p.size, &last_error),
                 SINEW_ERROR_BAD_DATA, "not finite");
    expect_error(sinew_vmc_write(&TYPED(THRU, 0), p.bytes, 99, &p.size, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "/VMC/Thru/");
    expect_error(sinew_vmc_write(&(sinew_vmc_message){0}, p.bytes, 99, &p.size, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "kind");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_address_is_read_and_written),
        cmocka_unit_test(a_name_of_four_letters_takes_eight_bytes),
        cmocka_unit_test(optional_arguments_count_only_in_whole_groups),
        cmocka_unit_test(quaternions_of_any_length_are_normalised),
        cmocka_unit_test(unsound_messages_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
