/* The receiver and the sender, on loopback ports that the system picks. */
#include "wire.h"

#include <sinew/io.h>
#include <sinew/vmc_udp.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define PATIENCE 30

static const uint16_t any_ports[3];

static sinew_vmc_receiver *listen_on(uint32_t count, sinew_vmc_receiver_desc desc) {
    sinew_vmc_receiver *receiver;
    desc.ports = any_ports;
    desc.port_count = count;
    expect_ok(sinew_vmc_receiver_create(&desc, &receiver, &last_error));
    return receiver;
}

static void send_to(const char *host, sinew_vmc_receiver *receiver, uint32_t index, packet p) {
    sinew_vmc_sender *sender;
    sinew_vmc_sender_desc desc = {host, .port = sinew_vmc_receiver_port(receiver, index)};
    assert_int_not_equal(desc.port, 0);
    expect_ok(sinew_vmc_sender_create(&desc, &sender, &last_error));
    expect_ok(sinew_vmc_send_bytes(sender, p.bytes, p.size, &last_error));
    sinew_vmc_sender_destroy(sender);
}

static sinew_vmc_port_status await_packets(sinew_vmc_receiver *receiver, uint32_t index,
                                           uint64_t count) {
    sinew_vmc_port_status status;
    for (int i = 0; i < PATIENCE * 1000; i++) {
        assert_true(sinew_vmc_receiver_status(receiver, index, &status));
        if (status.decoder.packets >= count) break;
        sos_sleep(0.001);
    }
    assert_int_equal(status.decoder.packets, count);
    return status;
}

static void ports_are_independent(void **state) {
    (void)state;
    sinew_vmc_receiver *receiver = listen_on(3, (sinew_vmc_receiver_desc){0});
    send_to(NULL, receiver, 0, BUNDLE(bone("Head", 10), OK));
    send_to(NULL, receiver, 2, (packet){5, "hello"});
    send_to(NULL, receiver, 2, (packet){0});
    send_to(NULL, receiver, 2, BUNDLE(weight("A", 1), APPLY, OK));
    assert_memory_equal(await_packets(receiver, 0, 1).last.sender, "127.0.0.1:", 10);
    assert_int_equal(await_packets(receiver, 2, 3).decoder.bad_packets, 2);
    assert_true(isinf(await_packets(receiver, 1, 0).decoder.silence));
    sinew_capture got;
    assert_true(sinew_vmc_receiver_latest(receiver, 0, &got));
    assert_true(got.bones == 1 << SINEW_HUMAN_HEAD && got.expression_count == 0 && got.age > 0);
    assert_true(sinew_vmc_receiver_latest(receiver, 2, &got));
    assert_true(got.bones == 0 && weight_of(&got, "A") == 1);
    assert_false(sinew_vmc_receiver_latest(receiver, 1, &got) || got.expression_count);
    assert_false(sinew_vmc_receiver_latest(receiver, 3, &got) ||
                 sinew_vmc_receiver_port(receiver, 3));
    assert_false(sinew_vmc_receiver_next(receiver, INFINITY, &got, NULL));
    sinew_vmc_receiver_destroy(receiver);
}

static sinew_result try_port(const char *address, uint16_t port) {
    sinew_vmc_receiver *receiver;
    sinew_vmc_receiver_desc desc = {&port, 1, .address = address};
    sinew_result result = sinew_vmc_receiver_create(&desc, &receiver, &last_error);
    assert_true(!result == (receiver != NULL));
    sinew_vmc_receiver_destroy(receiver);
    return result;
}

static void a_port_in_use_is_an_error_that_names_it(void **state) {
    (void)state;
    sinew_vmc_receiver *first = listen_on(1, (sinew_vmc_receiver_desc){0});
    uint16_t port = sinew_vmc_receiver_port(first, 0);
    char cause[64];
    snprintf(cause, sizeof cause, "127.0.0.1:%u: the port is in use", port);
    expect_error(try_port(NULL, port), SINEW_ERROR_IO, cause);
    expect_error(try_port("a name", 0), SINEW_ERROR_INVALID_ARGUMENT, "no IPv4 or IPv6 address");

#ifndef _WIN32 /* Wine lets no two sockets share a port on one interface. */
    /* Had it taken every address of the machine, this one would be in use too. */
    if (try_port("127.0.0.2", 0) == SINEW_OK) expect_ok(try_port("127.0.0.2", port));
#endif
    sinew_vmc_receiver_destroy(first);
    expect_ok(try_port(NULL, port));
}

static void one_port_serves_both_families(void **state) {
    (void)state;
    if (try_port("::1", 0)) skip();
    sinew_vmc_receiver *receiver = listen_on(1, (sinew_vmc_receiver_desc){.queue_size = 2});
    const char *hosts[] = {"::1", "127.0.0.1"}, *senders[] = {"[::1]:", "127.0."};
    for (uint32_t i = 0; i < 2; i++) {
        send_to(hosts[i], receiver, 0, BUNDLE(bone("Head", 10), OK));
        sinew_capture got;
        sinew_vmc_arrival arrival;
        assert_true(sinew_vmc_receiver_next(receiver, PATIENCE, &got, &arrival));
        assert_memory_equal(arrival.sender, senders[i], 6);
    }
    sinew_vmc_receiver_destroy(receiver);

    receiver = listen_on(1, (sinew_vmc_receiver_desc){.address = "::1"});
    expect_error(try_port(NULL, sinew_vmc_receiver_port(receiver, 0)), SINEW_ERROR_IO, "in use");
    sinew_vmc_receiver_destroy(receiver);
}

static void the_queue_keeps_order_and_counts_what_it_drops(void **state) {
    (void)state;
    sinew_vmc_receiver *receiver = listen_on(2, (sinew_vmc_receiver_desc){.queue_size = 3});
    sinew_capture got;
    assert_false(sinew_vmc_receiver_next(receiver, 0.01, &got, NULL));
    for (int i = 1; i <= 5; i++) send_to(NULL, receiver, 1, BUNDLE(bone("Head", i), OK));
    assert_int_equal(await_packets(receiver, 1, 5).lost_frames, 2);
    for (int i = 3; i <= 5; i++) {
        sinew_vmc_arrival arrival;
        assert_true(sinew_vmc_receiver_next(receiver, 0, &got, &arrival) && arrival.index == 1);
        expect_near(degrees_of(got.rotations[SINEW_HUMAN_HEAD]), i, 1e-4);
    }

    /* Nothing marks this frame, so the thread has to wake by itself. */
    send_to(NULL, receiver, 0, bone("Neck", 1));
    assert_true(sinew_vmc_receiver_next(receiver, PATIENCE, &got, NULL));
    assert_int_equal(got.bones, 1 << SINEW_HUMAN_NECK);
    sinew_vmc_receiver_destroy(receiver);
}

typedef struct heard {
    sinew_vmc_receiver *receiver;
    uint32_t packets, messages, frames;
    size_t largest;
    float field_of_view;
} heard;

static void on_packet(const void *bytes, size_t size, const sinew_vmc_arrival *arrival,
                      void *user) {
    (void)bytes;
    heard *h = user;
    h->packets += arrival->index == 0;
    if (size > h->largest) h->largest = size;
}

static void on_osc(const sinew_osc_message *osc, const sinew_vmc_arrival *arrival, void *user) {
    (void)osc, (void)arrival;
    ((heard *)user)->messages++;
}

static void on_message(const sinew_vmc_message *typed, const sinew_vmc_arrival *arrival,
                       void *user) {
    (void)arrival;
    if (typed->kind == SINEW_VMC_CAMERA)
        ((heard *)user)->field_of_view = typed->as.camera.field_of_view;
}

static void on_frame(const sinew_capture *capture, const sinew_vmc_arrival *arrival, void *user) {
    heard *h = user;
    sinew_capture latest;
    sinew_vmc_receiver_latest(h->receiver, arrival->index, &latest);
    h->frames += latest.frame == capture->frame;
}

static void callbacks_hear_everything_and_may_read_the_receiver(void **state) {
    (void)state;
    heard h = {0};
    sinew_vmc_receiver_desc desc = {any_ports,  1,      0,         NULL,      on_frame,
                                    on_message, on_osc, on_packet, .user = &h};
    expect_ok(sinew_vmc_receiver_create(&desc, &h.receiver, &last_error));
    sinew_vmc_sender *sender;
    expect_ok(sinew_vmc_sender_create(
        &(sinew_vmc_sender_desc){.port = sinew_vmc_receiver_port(h.receiver, 0)}, &sender,
        &last_error));
    static const char large[9000] = "/large";
    expect_ok(sinew_vmc_send_bytes(sender, large, sizeof large, &last_error));
    expect_ok(sinew_vmc_send_message(
        sender, &(sinew_vmc_message){SINEW_VMC_CAMERA, .as.camera.field_of_view = 40},
        &last_error));
    expect_ok(sinew_vmc_send(sender, &(sinew_capture){.bones = 1}, 0, &last_error));
    await_packets(h.receiver, 0, 3);
    sinew_vmc_receiver_destroy(h.receiver);
    assert_true(h.packets == 3 && h.messages == 6 && h.frames == 1);
    assert_true(h.largest == sizeof large && h.field_of_view == 40);
    sinew_vmc_sender_destroy(sender);
}

static void one_call_feeds_a_character(void **state) {
    (void)state;
    const char *names[] = {"happy", "aa", "blinkLeft"};
    sinew_mesh *mesh;
    sinew_model *model;
    sinew_builder *builder;
    sinew_graph *graph;
    sinew_world *world;
    sinew_character avatar;
    sinew_pose *pose;
    expect_ok(sinew_standard_humanoid(
        &(sinew_standard_desc){.expressions = names, .expression_count = 3}, &mesh, &last_error));
    expect_ok(sinew_model_create(&(sinew_model_desc){.mesh = mesh}, &model, &last_error));
    expect_ok(sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &last_error));
    expect_ok(sinew_item_set_json(sinew_builder_top(builder), "root",
                                  "{\"type\": \"live_morphs\", \"timeout\": 0, \"input\": "
                                  "{\"type\": \"live_bones\", \"timeout\": 0}}",
                                  &last_error));
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error));
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    expect_ok(sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &avatar,
                                     &last_error));
    expect_ok(sinew_pose_create(mesh, &pose, &last_error));

    sinew_vmc_receiver *receiver = listen_on(1, (sinew_vmc_receiver_desc){0});
    expect_ok(sinew_vmc_receiver_feed(receiver, 0, avatar, NULL, &last_error));
    const packet packets[] = {BUNDLE(bone("LeftThumbProximal", 30),
                                     bone("LeftThumbIntermediate", 10), weight("Joy", .8),
                                     weight("A", .8), weight("Blink_L", .8), OK),
                              BUNDLE(APPLY, OK)};
    for (uint32_t applied = 0; applied < 2; applied++) {
        send_to(NULL, receiver, 0, packets[applied]);
        await_packets(receiver, 0, applied + 1);
        expect_ok(sinew_vmc_receiver_feed(receiver, 0, avatar, NULL, &last_error));
        expect_ok(sinew_world_step(world, 1, &last_error));
        expect_ok(sinew_character_get_pose(avatar, pose, &last_error));
        sinew_mesh_bone first = sinew_mesh_find_bone(mesh, "leftThumbMetacarpal"),
                        second = sinew_mesh_find_bone(mesh, "leftThumbProximal");
        expect_near(degrees_of(sinew_pose_get_local(pose, first).rotation), 30, 1e-3);
        expect_near(degrees_of(sinew_pose_get_local(pose, second).rotation), 10, 1e-3);
        for (uint32_t i = 0; i < COUNT(names); i++) {
            float value;
            sinew_pose_get_curve(pose, sinew_mesh_find_expression(mesh, names[i]), &value);
            expect_near(value, applied * .8, 1e-6);
        }
    }
    expect_error(sinew_vmc_receiver_feed(receiver, 0, avatar, "face", &last_error),
                 SINEW_ERROR_NOT_FOUND, "face");
    expect_error(sinew_vmc_receiver_feed(receiver, 1, avatar, NULL, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "no index");
    sinew_vmc_receiver_destroy(receiver);
    sinew_pose_destroy(pose);
    sinew_world_destroy(world);
    sinew_graph_release(graph);
    sinew_builder_destroy(builder);
    sinew_model_release(model);
    sinew_mesh_release(mesh);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    sinew_vmc_receiver *receiver = NULL;
    long fail_at = 0;
    for (bool made = false; !made;) {
        tally memory = {.fail_at = ++fail_at};
        sinew_allocator allocator = tallying_allocator(&memory);
        sinew_vmc_receiver_desc desc = {any_ports, 2, 4, .allocator = &allocator};
        sinew_result result = sinew_vmc_receiver_create(&desc, &receiver, &last_error);
        made = receiver != NULL;
        assert_int_equal(result, made ? SINEW_OK : SINEW_ERROR_OUT_OF_MEMORY);
        sinew_vmc_receiver_destroy(receiver);
        assert_int_equal(memory.live, 0);
    }
    assert_true(fail_at > 4);
    expect_error(
        sinew_vmc_receiver_create(&(sinew_vmc_receiver_desc){any_ports, 1, .reserved[7] = 1},
                                  &receiver, &last_error),
        SINEW_ERROR_INVALID_ARGUMENT, "reserved");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ports_are_independent),
        cmocka_unit_test(a_port_in_use_is_an_error_that_names_it),
        cmocka_unit_test(one_port_serves_both_families),
        cmocka_unit_test(the_queue_keeps_order_and_counts_what_it_drops),
        cmocka_unit_test(callbacks_hear_everything_and_may_read_the_receiver),
        cmocka_unit_test(one_call_feeds_a_character),
        cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
