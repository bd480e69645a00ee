#define _POSIX_C_SOURCE 200809L

#include "server.h"
#include "../../os/sockets.h"

#include <civetweb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOOPBACK "127.0.0.1"

/* Every request comes here first, so none reaches civetweb's own files or CGI. */
static int begin_request(struct mg_connection *connection) {
    const sv_server *server = mg_get_user_data(mg_get_context(connection));
    if (!sv_admit(server, connection)) return 1;
    const struct mg_request_info *request = mg_get_request_info(connection);
    if (strcmp(request->local_uri_raw, "/socket") == 0) return 0;
    sv_answer(server, connection);
    return 1;
}

static int refuse_plain_request(struct mg_connection *connection, void *unused) {
    (void)unused;
    sv_send_error(connection, 400, "This is a WebSocket.");
    return 1;
}

static int stay_quiet(const struct mg_connection *connection, const char *message) {
    (void)connection;
    (void)message;
    return 1;
}

static void init_civetweb(void) {
    static sos_monitor once = SOS_MONITOR_INITIALIZER;
    static bool done;
    sos_lock(&once);
    if (!done) mg_init_library(0);
    done = true;
    sos_unlock(&once);
}

static sinew_result listen_at(sv_server *server, const char *address, uint16_t port,
                              sinew_error *error) {
    char ports[32], threads[8];
    snprintf(ports, sizeof ports, "%s:%u", address, port);
    /* A page holds a thread for as long as it is open, and a browser fetches six files at once. */
    snprintf(threads, sizeof threads, "%d", SV_MOST_PAGES + 12);
    const char *options[] = {"listening_ports", ports, "num_threads", threads, "tcp_nodelay", "1",
                             "request_timeout_ms", "10000",
                             /* A browser that answers no pings is gone. */
                             "enable_websocket_ping_pong", "yes", "websocket_timeout_ms", "10000",
                             NULL};
    struct mg_callbacks callbacks = {.begin_request = begin_request, .log_message = stay_quiet};
    init_civetweb();
    server->context = mg_start(&callbacks, server, options);
    struct mg_server_port bound;
    if (!server->context || mg_get_server_ports(server->context, 1, &bound) != 1) {
        return sinew_error_set(
            error, SINEW_ERROR_IO,
            "%s: cannot listen there; the port is in use or reserved, or the address is not this "
            "machine's",
            ports);
    }
    server->port = (uint16_t)bound.port;
    snprintf(server->host, sizeof server->host, "%s",
             strcmp(address, "0.0.0.0") ? address : LOOPBACK);
    snprintf(server->url, sizeof server->url, "http://%s:%u/", server->host, server->port);
    return SINEW_OK;
}

sinew_result sv_server_start(sv_server *server, const sinew_view_desc *desc, sinew_error *error) {
    const char *address = desc->address ? desc->address : LOOPBACK;
    sos_sockets_start();
    struct in_addr parsed;
    if (inet_pton(AF_INET, address, &parsed) != 1) {
        return sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT,
                               "\"%.100s\" is not an IPv4 address, such as " LOOPBACK, address);
    }
    server->loopback = ntohl(parsed.s_addr) >> 24 == 127;
    server->post = sv_post_create();
    if (desc->page_folder) server->page_folder = sv_copy(desc->page_folder);
    if (!server->post || (desc->page_folder && !server->page_folder)) return FAIL_MEMORY(error);
    TRY(listen_at(server, address, desc->port, error));
    mg_set_request_handler(server->context, "/socket$", refuse_plain_request, NULL);
    sv_serve_sockets(server);
    return SINEW_OK;
}

static void nap(void) {
    sos_sleep(0.01);
}

/* civetweb notices a stop only when a connection comes, or two seconds have passed. */
static void knock_until_closed(void *data) {
    const sv_server *server = data;
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_port = htons(server->port)};
    bool open = inet_pton(AF_INET, server->host, &own.sin_addr) == 1;
    for (int i = 0; open && i < 10; i++) {
        nap();
        intptr_t knocker = sos_socket_open(AF_INET, SOCK_STREAM);
        if (knocker < 0) break;
        open = connect((sos_socket)knocker, (const struct sockaddr *)&own, sizeof own) == 0;
        sos_socket_close(knocker);
    }
}

static void stop_civetweb(sv_server *server) {
    /* Once it is stopping it writes nothing more, so pages get a moment to say goodbye. */
    for (int i = 0; i < 10 && !sv_post_close(server->post); i++) nap();
    sos_thread knocker;
    bool knocks = sos_thread_start(&knocker, knock_until_closed, server) == 0;
    mg_stop(server->context);
    if (knocks) sos_thread_join(&knocker);
}

void sv_server_stop(sv_server *server) {
    if (server->context) stop_civetweb(server);
    sv_post_destroy(server->post);
    free(server->page_folder);
}
