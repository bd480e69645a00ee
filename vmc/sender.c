#include "platform.h"

#include <sinew/vmc_udp.h>

struct sinew_vmc_sender {
    sinew_allocator allocator;
    sinew_vmc_encode_options encoding;
    svmc_socket socket;
    svmc_peer peer;
};

sinew_result sinew_vmc_sender_create(const sinew_vmc_sender_desc *desc, sinew_vmc_sender **out,
                                     sinew_error *error) {
    static const sinew_vmc_sender_desc defaults;
    REQUIRE(out, error);
    *out = NULL;
    if (!desc) desc = &defaults;
    REQUIRE_DESC(desc, error);
    sinew_vmc_sender own = {.allocator = svmc_allocator(desc->allocator)};
    if (desc->encoding) own.encoding = *desc->encoding;
    TRY(svmc_aim(desc->host ? desc->host : "127.0.0.1", desc->port ? desc->port : SINEW_VMC_PORT,
                 &own.socket, &own.peer, error));
    *out = sinew_allocate(desc->allocator, 1, sizeof own);
    if (!*out) {
        svmc_close(own.socket);
        return FAIL_MEMORY(error);
    }
    **out = own;
    return SINEW_OK;
}

void sinew_vmc_sender_destroy(sinew_vmc_sender *sender) {
    if (!sender) return;
    svmc_close(sender->socket);
    svmc_free(sender->allocator, sender);
}

sinew_result sinew_vmc_send_bytes(sinew_vmc_sender *sender, const void *bytes, size_t size,
                                  sinew_error *error) {
    REQUIRE(sender, error);
    REQUIRE(bytes, error);
    return svmc_send(sender->socket, &sender->peer, bytes, size, error);
}

static sinew_result send_datagram(const void *bytes, size_t size, void *user, sinew_error *error) {
    return sinew_vmc_send_bytes(user, bytes, size, error);
}

sinew_result sinew_vmc_send(sinew_vmc_sender *sender, const sinew_capture *capture, double time,
                            sinew_error *error) {
    REQUIRE(sender, error);
    return sinew_vmc_encode(capture, time, &sender->encoding, send_datagram, sender, error);
}

sinew_result sinew_vmc_send_message(sinew_vmc_sender *sender, const sinew_vmc_message *message,
                                    sinew_error *error) {
    uint8_t bytes[SINEW_VMC_DATAGRAM];
    size_t size;
    TRY(sinew_vmc_write(message, bytes, sizeof bytes, &size, error));
    return sinew_vmc_send_bytes(sender, bytes, size, error);
}
