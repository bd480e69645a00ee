/* A page's WebSocket. civetweb's thread reads it, and one of ours writes, so a page that stops
 * reading holds up nobody else. */
#include "server.h"

#include <civetweb.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMMAND = 16384, FINAL_PIECE = 0x80, OPCODE = 0x0f };

typedef struct client {
    sv_post *post;
    sv_page page;
    struct mg_connection *connection;
    sos_thread writer;
    atomic_bool broken; /* A write failed, maybe half-way. */
} client;

static void send_and_release(client *c, int opcode, sv_message *message) {
    if (message && !c->broken &&
        mg_websocket_write(c->connection, opcode, message->bytes, message->size) !=
            (int)message->size)
        c->broken = true;
    sv_message_release(message);
}

static void write_messages(void *data) {
    client *c = data;
    for (sv_delivery delivery; sv_post_collect(c->post, c->page, &delivery);) {
        for (uint32_t i = 0; i < delivery.text_count; i++)
            send_and_release(c, MG_WEBSOCKET_OPCODE_TEXT, delivery.texts[i]);
        send_and_release(c, MG_WEBSOCKET_OPCODE_BINARY, delivery.frame);
    }
    static const char leaving[] = "\x03\xe9"; /* 1001: going away. */
    if (!c->broken)
        mg_websocket_write(c->connection, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, leaving, 2);
}

static void on_ready(struct mg_connection *connection, void *server) {
    client *c = calloc(1, sizeof *c);
    if (!c) return;
    c->post = ((sv_server *)server)->post;
    c->page = sv_post_join(c->post);
    c->connection = connection;
    if (c->page && sos_thread_start(&c->writer, write_messages, c) == 0) {
        mg_set_user_connection_data(connection, c);
        return;
    }
    if (c->page) sv_post_leave(c->post, c->page);
    static const char busy[] = "\x03\xf5" /* 1013: try again later. */ "too many pages are open";
    mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, busy, strlen(busy));
    free(c);
}

static void take_command(const client *c, const char *text, size_t size) {
    void *locale = sos_enter_plain_locale();
    json_t *command = json_loadb(text, size, JSON_DECODE_INT_AS_REAL, NULL);
    sos_leave_plain_locale(locale);
    const char *type = json_string_value(json_object_get(command, "type"));
    if (type && strcmp(type, "next") != 0) {
        if (!sv_post_add_command(c->post, c->page, command))
            sv_post_reply(c->post, c->page, sv_refusal("", "too many commands are waiting"));
        return;
    }
    if (type) {
        sv_post_ask_for_frame(c->post, c->page);
    } else {
        sv_post_reply(c->post, c->page, sv_refusal("", "expected a JSON object with a \"type\""));
    }
    json_decref(command);
}

/* 0 closes the connection. */
static int on_data(struct mg_connection *connection, int flags, char *bytes, size_t size,
                   void *server) {
    (void)server;
    client *c = mg_get_user_connection_data(connection);
    if (!c || c->broken || (flags & OPCODE) == MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE) return 0;
    if (flags == (FINAL_PIECE | MG_WEBSOCKET_OPCODE_TEXT) && size <= LONGEST_COMMAND) {
        take_command(c, bytes, size);
    } else {
        sv_post_reply(c->post, c->page, sv_refusal("", "expected short text, in one piece"));
    }
    return 1;
}

static void on_close(const struct mg_connection *connection, void *server) {
    (void)server;
    client *c = mg_get_user_connection_data(connection);
    if (!c) return;
    c->broken = true;
    sv_post_leave(c->post, c->page);
    sos_thread_join(&c->writer);
    mg_set_user_connection_data(c->connection, NULL);
    free(c);
}

void sv_serve_sockets(sv_server *server) {
    mg_set_websocket_handler(server->context, "/socket$", NULL, on_ready, on_data, on_close,
                             server);
}
