/* test_vmc_soak [SECONDS]: eight threads send whole bodies and faces at 240 Hz, to a port each.
 * One thread takes every frame from the queue, while another reads the latest ones.
 *
 * Every value of a frame tells its number, so a frame made of two would show. A sender waits if it
 * gets far ahead of the reader, so that a stalled machine cannot fail the test; it says how often.
 */

#include "wire.h"

#include <sinew/vmc_udp.h>

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { SENDERS = 8, RATE = 240, EXPRESSIONS = 52, MOST_AHEAD = 24, PATIENCE = 30 };

typedef struct performer {
    sos_thread thread;
    uint32_t index, waits;
    sinew_vmc_sender *sender;
    sinew_result result;
    _Atomic uint32_t taken;
} performer;

static uint32_t frame_count = RATE * 3 / 2;
static sinew_vmc_receiver *receiver;
static atomic_bool finished;
static double start;

static void nap(double time) {
    if (time > 0) sos_sleep(time);
}

static float share_of(uint64_t frame) {
    return (float)(frame % 1024) / 1024;
}

static void perform(void *user) {
    performer *p = user;
    sinew_capture capture = {.bones = (UINT64_C(1) << SINEW_HUMAN_BONES) - 1,
                             .expression_count = EXPRESSIONS};
    for (int i = 0; i < EXPRESSIONS; i++) snprintf(capture.expressions[i].name, 16, "shape%d", i);
    for (uint32_t frame = 1; frame <= frame_count && !p->result && !finished; frame++) {
        nap(start + (double)frame / RATE - sos_seconds());
        p->waits += frame > p->taken + MOST_AHEAD;
        while (frame > p->taken + MOST_AHEAD && !finished) nap(1.0 / RATE);
        capture.root_position.z = (float)frame;
        for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
            capture.positions[i] = (sinew_vec3){(float)p->index, (float)i, (float)frame};
            capture.rotations[i] = (sinew_quat){share_of(frame), 0, 0, 1};
        }
        for (int i = 0; i < EXPRESSIONS; i++) capture.expressions[i].weight = share_of(frame);
        p->result = sinew_vmc_send(p->sender, &capture, (double)frame / RATE, NULL);
    }
}

static bool is_whole(const sinew_capture *c, uint32_t index) {
    float frame = (float)c->frame, share = share_of(c->frame);
    bool whole = c->root_position.z == frame && c->expression_count == EXPRESSIONS;
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
        sinew_vec3 at = c->positions[i];
        whole &= at.x == (float)index && at.y == (float)i && at.z == frame &&
                 fabsf(c->rotations[i].x / c->rotations[i].w - share) < 1e-5f;
    }
    for (int i = 0; i < EXPRESSIONS; i++) whole &= c->expressions[i].weight == share;
    return whole;
}

static uint64_t looks, torn;

static void watch(void *unused) {
    for (; !finished; nap(1.0 / 144)) {
        for (uint32_t i = 0; i < SENDERS; i++) {
            sinew_capture capture;
            if (!sinew_vmc_receiver_latest(receiver, i, &capture)) continue;
            looks++;
            torn += !is_whole(&capture, i);
        }
    }
    (void)unused;
}

static void eight_senders_lose_and_tear_nothing(void **state) {
    (void)state;
    static performer performers[SENDERS];
    static tally memory;
    sinew_allocator allocator = tallying_allocator(&memory);
    sinew_vmc_receiver_desc desc = {(const uint16_t[SENDERS]){0}, SENDERS, SENDERS * MOST_AHEAD,
                                    .allocator = &allocator};
    expect_ok(sinew_vmc_receiver_create(&desc, &receiver, &last_error));
    for (uint32_t i = 0; i < SENDERS; i++) {
        sinew_vmc_sender_desc aim = {.port = sinew_vmc_receiver_port(receiver, i),
                                     .allocator = &allocator};
        performers[i].index = i;
        expect_ok(sinew_vmc_sender_create(&aim, &performers[i].sender, &last_error));
    }
    long allocations = memory.allocations;
    uint32_t total = SENDERS * frame_count, taken = 0, waits = 0;
    start = sos_seconds();
    sos_thread watcher;
    assert_int_equal(sos_thread_start(&watcher, watch, NULL), 0);
    for (performer *p = performers; p < performers + SENDERS; p++)
        assert_int_equal(sos_thread_start(&p->thread, perform, p), 0);

    long halfway = 0;
    sinew_capture capture;
    sinew_vmc_arrival arrival;
    while (taken < total && sinew_vmc_receiver_next(receiver, PATIENCE, &capture, &arrival) &&
           capture.frame == ++performers[arrival.index].taken &&
           is_whole(&capture, arrival.index)) {
        if (++taken == total / 2) halfway = peak_kilobytes();
    }
    double elapsed = sos_seconds() - start;
    long growth = peak_kilobytes() - halfway;
    finished = true;
    sos_thread_join(&watcher);
    for (performer *p = performers; p < performers + SENDERS; p++) {
        sos_thread_join(&p->thread);
        sinew_vmc_sender_destroy(p->sender);
        waits += p->waits;
    }
    print_message("%u of %u frames in %.2f s; senders waited %u times; %llu looks at the latest; "
                  "memory grew by %ld kB in the second half\n",
                  taken, total, elapsed, waits, (unsigned long long)looks, growth);
    for (uint32_t i = 0; i < SENDERS; i++) {
        sinew_vmc_port_status status;
        sinew_vmc_receiver_status(receiver, i, &status);
        assert_int_equal(performers[i].result, SINEW_OK);
        assert_int_equal(status.lost_packets + status.lost_frames, 0);
        assert_int_equal(status.decoder.frames, frame_count);
    }
    sinew_vmc_receiver_destroy(receiver);
    assert_int_equal(taken, total);
    assert_true(looks > 0 && torn == 0);
    assert_true(memory.allocations == allocations && memory.live == 0 && growth < 4096);
}

int main(int argc, char **argv) {
    if (argc > 1) frame_count = (uint32_t)(RATE * fmin(fmax(strtod(argv[1], NULL), 1), 36000));
    const struct CMUnitTest tests[] = {cmocka_unit_test(eight_senders_lose_and_tear_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
