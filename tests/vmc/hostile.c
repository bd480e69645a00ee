/* Damaged packets and floods of names. */
#include "wire.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t pick(uint64_t *seed, size_t count) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*seed >> 33) % count);
}

static void damage(packet *p, uint64_t *seed) {
    static const uint8_t words[][4] = {{0},          {0x7f, 0xc0},        {0x7f, 0x80},
                                       {0x7f, 0x7f}, {0, 0, 0, 4},        {0, 0, 0, 1},
                                       ",sb",        {255, 255, 255, 252}};
    size_t word = 4 * (size_t)pick(seed, p->size / 4);
    switch (pick(seed, 5)) {
    case 0:
        p->bytes[pick(seed, p->size)] ^= (uint8_t)(1 << pick(seed, 8));
        break;
    case 1:
        p->bytes[pick(seed, p->size)] = (uint8_t) "ifsbhdtScrmTFNI[]"[pick(seed, 18)];
        break;
    case 2:
        memcpy(p->bytes + word, words[pick(seed, COUNT(words))], 4);
        break;
    case 3:
        memmove(p->bytes + word, p->bytes + 4 * (size_t)pick(seed, p->size / 4), 4);
        break;
    default:
        p->size = word + 4;
    }
}

static void check_frame(const sinew_capture *capture, double time, void *user) {
    (void)time, (void)user;
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (!(capture->bones >> i & 1)) continue;
        sinew_quat q = capture->rotations[i];
        expect_near(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-5);
        expect_vec3(capture->positions[i], 0, 0, 0, 1e9);
    }
    for (uint32_t i = 0; i < capture->expression_count; i++) {
        expect_near(capture->expressions[i].weight, .5, .5);
        assert_in_range(strlen(capture->expressions[i].name), 1, 63);
    }
}

/* Touches every byte that a host would, for the sanitizers to see. */
static void touch_arguments(const sinew_osc_message *osc, void *user) {
    size_t *sum = user;
    sinew_osc_argument argument;
    for (sinew_osc_message rest = *osc; sinew_osc_next(&rest, &argument);) {
        if (argument.text) *sum += strlen(argument.text);
        if (argument.size) *sum += ((const uint8_t *)argument.bytes)[argument.size - 1];
    }
}

static void write_back(const sinew_vmc_message *typed, void *user) {
    (void)user;
    packet p;
    expect_ok(sinew_vmc_write(typed, p.bytes, sizeof p.bytes, &p.size, &last_error));
}

static void damaged_packets_are_counted_and_leave_no_trace(void **state) {
    (void)state;
    const packet sound[] = {
        BUNDLE(hips_at(1, 2, 3), BUNDLE(bone("LeftThumbMetacarpal", 9), weight("Joy", 1)), APPLY,
               OK),
        BUNDLE(message(EXT "VRM", "sss", "a", "bcde", "f"), message("/VMC/Thru/a/b", "sf", "c", 1.),
               message(EXT "Con", "isiiifff", 1, "a", 1, 1, 1, 1., 1., 1.),
               message(EXT "T", "f", 1.)),
        message(EXT "Root/Pos", "sfffffffffffff", "root", 1., 1., 1., 1., 1., 1., 1., 1., 1., 1.,
                1., 1., 1.),
        bone("Head", 10), weight("a longer custom name", .5)};
    tally memory = {0};
    sinew_allocator allocator = tallying_allocator(&memory);
    size_t sum = 0;
    sinew_vmc_decoder *decoder;
    sinew_vmc_decoder_desc desc = {check_frame, write_back, touch_arguments, &sum,
                                   .allocator = &allocator};
    expect_ok(sinew_vmc_decoder_create(&desc, &decoder, &last_error));
    const sinew_vmc_status *status = sinew_vmc_decoder_status(decoder);
    uint64_t seed = 1, refused = 0;
    for (int round = 0; round < 100000; round++) {
        packet p = sound[pick(&seed, COUNT(sound))];
        for (uint32_t k = pick(&seed, 3); k < 3; k++) damage(&p, &seed);
        if (round % 16 == 0) p.size -= pick(&seed, 4);
        void *exact = malloc(p.size);
        assert_non_null(exact);
        memcpy(exact, p.bytes, p.size);
        uint64_t messages = status->messages, frames = status->frames;
        if (sinew_vmc_decoder_feed(decoder, exact, p.size, round * 1e-3, NULL)) {
            refused++;
            assert_true(status->messages == messages && status->frames == frames);
        }
        free(exact);
    }
    assert_int_equal(status->bad_packets, refused);
    assert_true(refused > 10000 && status->frames > 1000 && status->bad_messages > 1000 && sum > 0);
    assert_int_equal(memory.allocations, 1);
    sinew_vmc_decoder_destroy(decoder);
    assert_int_equal(memory.live, 0);
}

static void feed(sinew_vmc_decoder *decoder, double time, packet p) {
    expect_ok(sinew_vmc_decoder_feed(decoder, p.bytes, p.size, time, &last_error));
}

static void a_flood_of_names_is_dropped_and_shuts_out_no_preset(void **state) {
    (void)state;
    sinew_vmc_decoder *decoder;
    expect_ok(sinew_vmc_decoder_create(NULL, &decoder, &last_error));
    const sinew_vmc_status *status = sinew_vmc_decoder_status(decoder);
    const sinew_capture *latest = sinew_vmc_decoder_capture(decoder);
    feed(decoder, 0, weight("jawOpen", .1));
    for (int i = 0; i < 5000; i++) {
        char name[32];
        snprintf(name, sizeof name, "/flood%d", i);
        feed(decoder, 1, BUNDLE(weight(name, 1), bone(name, 0), message(name, "")));
    }
    feed(decoder, 2, BUNDLE(APPLY, OK));
    assert_int_equal(status->dropped_names + latest->expression_count, 5001);
    assert_true(status->unmatched_bones == 5000 && status->unknown_messages == 5000);
    assert_int_equal(status->unmatched_bone_names.count, SINEW_VMC_LISTED_NAMES);

    uint64_t dropped = status->dropped_names;
    for (uint32_t i = 0; sinew_preset_name(i / 2, false); i++) {
        const char *name = sinew_preset_name(i / 2, i % 2);
        if (!name) continue;
        feed(decoder, 3, BUNDLE(weight(name, .5), APPLY, OK));
        assert_true(weight_of(latest, name) == .5f);
    }
    feed(decoder, 4,
         BUNDLE(weight("JOY", .75), weight("jawOpen", .25), weight("late", 1), APPLY, OK));
    assert_true(weight_of(latest, "Joy") == .75f && weight_of(latest, "jawOpen") == .25f);
    assert_true(weight_of(latest, "late") < 0 && status->dropped_names == dropped + 1);

    /* Once the flood's names have gone stale, they make way. */
    feed(decoder, 12, BUNDLE(weight("late", 1), APPLY, OK));
    assert_true(weight_of(latest, "late") == 1 && weight_of(latest, "jawOpen") == .25f);
    sinew_vmc_decoder_destroy(decoder);
}

static void long_and_empty_names_are_dropped(void **state) {
    (void)state;
    sinew_vmc_decoder *decoder;
    expect_ok(sinew_vmc_decoder_create(NULL, &decoder, &last_error));
    char name[65] = {0};
    memset(name, 'x', 64);
    feed(decoder, 0,
         BUNDLE(weight(name, 1), weight("", 1), weight(name + 1, 1), bone(name, 0), APPLY, OK));
    const sinew_vmc_status *status = sinew_vmc_decoder_status(decoder);
    assert_int_equal(status->dropped_names, 2);
    assert_string_equal(status->unmatched_bone_names.names[0], name + 1);
    assert_int_equal(sinew_vmc_decoder_capture(decoder)->expression_count, 1);
    expect_error(sinew_vmc_decoder_feed(decoder, "", 0, NAN, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "time");
    sinew_vmc_decoder_destroy(decoder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_packets_are_counted_and_leave_no_trace),
        cmocka_unit_test(a_flood_of_names_is_dropped_and_shuts_out_no_preset),
        cmocka_unit_test(long_and_empty_names_are_dropped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
