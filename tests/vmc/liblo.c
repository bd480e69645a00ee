/* liblo, which shares no code with the library, as the other end in both directions. */
#define _POSIX_C_SOURCE 200809L

#include "wire.h"

#include <sinew/vmc_udp.h>

#include <arpa/inet.h>
#include <lo/lo.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define PATIENCE 30

static void note_foreign(const sinew_osc_message *osc, const sinew_vmc_arrival *arrival,
                         void *user) {
    (void)arrival;
    if (strcmp(osc->address, "/types") != 0) return;
    char *text = user;
    sinew_osc_argument a;
    for (sinew_osc_message rest = *osc; sinew_osc_next(&rest, &a);)
        snprintf(text + strlen(text), 32, "%c%g%s ", a.type,
                 (double)a.integer + a.number + (double)a.size, a.text ? a.text : "");
}

static void liblo_is_understood(void **state) {
    (void)state;
    char foreign[512] = "", port[8];
    sinew_vmc_receiver *receiver;
    sinew_vmc_receiver_desc desc = {&(uint16_t){0}, 1, 4, .on_osc = note_foreign, .user = foreign};
    expect_ok(sinew_vmc_receiver_create(&desc, &receiver, &last_error));
    snprintf(port, sizeof port, "%u", sinew_vmc_receiver_port(receiver, 0));
    lo_address target = lo_address_new("127.0.0.1", port);

    lo_message types = lo_message_new(), hips = lo_message_new(), joy = lo_message_new(),
               ok = lo_message_new();
    lo_blob blob = lo_blob_new(3, "abc");
    lo_message_add_int64(types, -5);
    lo_message_add_blob(types, blob);
    lo_message_add_double(types, 2.5);
    lo_message_add_symbol(types, "name");
    lo_message_add_char(types, 'A');
    lo_message_add_midi(types, (uint8_t[]){0, 0, 1, 2});
    lo_message_add_timetag(types, (lo_timetag){0, 9});
    lo_message_add_true(types);
    lo_message_add_nil(types);
    lo_message_add_int32(types, 7);
    assert_true(lo_send_message(target, "/types", types) > 0);

    lo_message_add_string(hips, "Hips");
    const float numbers[] = {1, 2, 3, .5f, .5f, .5f, .5f};
    for (uint32_t i = 0; i < COUNT(numbers); i++) lo_message_add_float(hips, numbers[i]);
    lo_message_add_string(joy, "照れ");
    lo_message_add_float(joy, .25f);
    lo_message_add_int32(ok, 1);
    lo_bundle outer = lo_bundle_new((lo_timetag){4000000000u, 1}),
              inner = lo_bundle_new((lo_timetag){0, 1});
    lo_bundle_add_message(inner, EXT "Blend/Val", joy);
    lo_bundle_add_message(inner, EXT "Blend/Apply", lo_message_new());
    lo_bundle_add_message(outer, EXT "OK", ok);
    lo_bundle_add_bundle(outer, inner);
    lo_bundle_add_message(outer, EXT "Bone/Pos", hips);
    assert_true(lo_send_bundle(target, outer) > 0);

    sinew_capture got;
    assert_true(sinew_vmc_receiver_next(receiver, PATIENCE, &got, NULL));
    sinew_vmc_receiver_destroy(receiver);
    expect_vec3(got.positions[SINEW_HUMAN_HIPS], -1, 2, 3, 0);
    expect_quat(got.rotations[SINEW_HUMAN_HIPS], .5, -.5, -.5, .5, 0);
    assert_true(weight_of(&got, "照れ") == .25f);
    assert_string_equal(foreign, "h-5 b3 d2.5 S0name c65 m258 t9 T1 N0 i7 ");
    lo_bundle_free_recursive(outer);
    lo_message_free(types);
    lo_blob_free(blob);
    lo_address_free(target);
}

static char transcript[16384];

#define SAY(...) \
    snprintf(transcript + strlen(transcript), sizeof transcript - strlen(transcript), __VA_ARGS__)

static int transcribe(const char *path, const char *types, lo_arg **values, int count,
                      lo_message whole, void *user) {
    (void)whole, (void)user;
    SAY("%s %s", path, types);
    for (int i = 0; i < count; i++) {
        /* liblo's union wants more alignment than a packet gives it. */
        const void *value = values[i];
        if (types[i] == 's') SAY(" %s", (const char *)value);
        if (types[i] == 'i') SAY(" %d", *(const int32_t *)value);
        if (types[i] == 'f') SAY(" %g", (double)*(const float *)value);
    }
    SAY("\n");
    return 0;
}

static void expect_line(const char *line) {
    if (!strstr(transcript, line)) fail_msg("no \"%s\" in:\n%s", line, transcript);
}

static int loopback_socket(uint16_t *port) {
    int own = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof place;
    assert_true(own >= 0);
    assert_int_equal(bind(own, (struct sockaddr *)&place, size), 0);
    assert_int_equal(getsockname(own, (struct sockaddr *)&place, &size), 0);
    *port = ntohs(place.sin_port);
    return own;
}

/* liblo's UDP servers take every address of the machine. So the datagrams come in on loopback, and
 * go untouched to a server of its that has just a socket file. */
static void liblo_understands_the_sender(void **state) {
    (void)state;
    sinew_vmc_sender_desc desc = {0};
    int inlet = loopback_socket(&desc.port);
    char path[64];
    snprintf(path, sizeof path, "liblo-%ld.socket", (long)getpid());
    lo_server server = lo_server_new_with_proto(path, LO_UNIX, NULL);
    assert_non_null(server);
    lo_server_add_method(server, NULL, NULL, transcribe, NULL);
    sinew_vmc_sender *sender;
    expect_ok(sinew_vmc_sender_create(&desc, &sender, &last_error));
    static sinew_capture capture = {
        .bones = (UINT64_C(1) << SINEW_HUMAN_BONES) - 1,
        .root_position = {4, 5, 6},
        .positions[SINEW_HUMAN_HIPS] = {1, 2, 3},
        .rotations[SINEW_HUMAN_THUMB] = {.5f, .5f, .5f, .5f},
        .rotations[SINEW_HUMAN_THUMB + SINEW_HUMAN_RIGHT + 1] = {1, 0, 0, 0},
        .expression_count = 3,
        .expressions = {{"happy", .5f}, {"blinkLeft", 1}, {"jawOpen", .25f}}};
    expect_ok(sinew_vmc_send_message(
        sender, &(sinew_vmc_message){SINEW_VMC_KEY, .as.key = {1, "F5", 116}}, &last_error));
    expect_ok(sinew_vmc_send(sender, &capture, 12.5, &last_error));
    while (!strstr(transcript, EXT "T ")) {
        uint32_t datagram[1024];
        assert_int_equal(poll(&(struct pollfd){inlet, POLLIN, 0}, 1, PATIENCE * 1000), 1);
        ssize_t size = recv(inlet, datagram, sizeof datagram, 0);
        assert_in_range(size, 1, SINEW_VMC_DATAGRAM);
        assert_int_equal(lo_server_dispatch_data(server, datagram, (size_t)size), size);
    }
    close(inlet);
    sinew_vmc_sender_destroy(sender);
    lo_server_free(server);

    expect_line(EXT "Key isi 1 F5 116\n" EXT "Root/Pos sfffffff root -4 5 6 0 0 0 1\n" EXT
                    "Bone/Pos sfffffff Hips -1 2 3 0 0 0 1\n");
    expect_line(" LeftThumbProximal 0 0 0 0.5 -0.5 -0.5 0.5\n");
    expect_line(" RightThumbIntermediate 0 0 0 1 0 0 0\n");
    expect_line(" UpperChest ");
    expect_line(EXT "Blend/Val sf Joy 0.5\n" EXT "Blend/Val sf Blink_L 1\n" EXT
                    "Blend/Val sf jawOpen 0.25\n" EXT "Blend/Apply \n" EXT "OK iiii 1 3 0 1\n" EXT
                    "T f 12.5\n");
    int bones = 0;
    for (const char *at = transcript; (at = strstr(at + 1, "Bone/Pos"));) bones++;
    assert_int_equal(bones, SINEW_HUMAN_BONES);
    assert_null(strstr(transcript, "Metacarpal"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(liblo_is_understood),
                                       cmocka_unit_test(liblo_understands_the_sender)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
