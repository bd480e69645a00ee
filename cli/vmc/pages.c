/* civetweb's thread reads a page's socket, and one of ours writes it, so a page that stops reading
 * holds up nobody else. */
#include "pages.h"

#include "../../os/os.h"
#include "origin.h"
#include "text.h"

#include <civetweb.h>
#include <math.h>
#include <sinew/vmc_udp.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PAGES = 16, BACKLOG_BYTES = 256 * 1024, OPCODE = 0x0f };

/* Datagrams, each after its size as a uint32_t. */
typedef struct backlog {
    size_t size;
    uint32_t count;
    char bytes[BACKLOG_BYTES];
} backlog;

typedef struct page {
    cli_pages *owner;
    struct mg_connection *connection;
    sos_thread writer;
    uint32_t index, seat;
    bool leaving;
    backlog *waiting, backlogs[2]; /* The other one is the writer's. */
} page;

struct cli_pages {
    struct mg_context *context;
    cli_texts origins;
    uint16_t port;

    sos_monitor monitor; /* Of all below, and of the pages' `leaving` and `waiting`. */
    uint16_t udp_ports[SINEW_VMC_MAX_PORTS];
    uint32_t udp_port_count;
    page *seats[MOST_PAGES];
    uint64_t dropped;
    bool told_of_origin;
};

void cli_pages_send(cli_pages *pages, uint32_t index, const void *bytes, size_t size) {
    uint32_t header = (uint32_t)size;
    if (size == 0 || size > BACKLOG_BYTES - sizeof header) return;
    sos_lock(&pages->monitor);
    for (int i = 0; i < MOST_PAGES; i++) {
        if (!pages->seats[i] || pages->seats[i]->index != index) continue;
        backlog *b = pages->seats[i]->waiting;
        /* The old ones go, as a page that catches up wants the present. */
        if (b->size + sizeof header + size > BACKLOG_BYTES) {
            pages->dropped += b->count;
            b->size = b->count = 0;
        }
        memcpy(b->bytes + b->size, &header, sizeof header);
        memcpy(b->bytes + b->size + sizeof header, bytes, size);
        b->size += sizeof header + size;
        b->count++;
    }
    sos_wake(&pages->monitor);
    sos_unlock(&pages->monitor);
}

/* NULL once the page is leaving. */
static const backlog *take_backlog(page *p) {
    sos_lock(&p->owner->monitor);
    while (!p->leaving && !p->waiting->count) sos_wait(&p->owner->monitor, INFINITY);
    backlog *taken = p->leaving ? NULL : p->waiting;
    p->waiting = &p->backlogs[p->waiting == p->backlogs];
    p->waiting->size = p->waiting->count = 0;
    sos_unlock(&p->owner->monitor);
    return taken;
}

static bool write_backlog(const page *p, const backlog *b) {
    uint32_t size;
    for (size_t at = 0; at < b->size; at += sizeof size + size) {
        memcpy(&size, b->bytes + at, sizeof size);
        if (mg_websocket_write(p->connection, MG_WEBSOCKET_OPCODE_BINARY,
                               b->bytes + at + sizeof size, size) != (int)size)
            return false;
    }
    return true;
}

/* After a failed write, perhaps of half a message, all that is left is to say goodbye. */
static void write_to_page(void *data) {
    page *p = data;
    bool sound = true;
    for (const backlog *b; (b = take_backlog(p));) {
        sound = sound && write_backlog(p, b);
        static const char leaving[] = "\x03\xe9"; /* 1001: going away. */
        if (!sound &&
            mg_websocket_write(p->connection, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, leaving, 2) > 0)
            break;
    }
}

/* The place of the port that a request's path names, or -1. */
static int find_port(cli_pages *pages, const struct mg_connection *connection) {
    const char *path = mg_get_request_info(connection)->local_uri_raw;
    int found = -1;
    sos_lock(&pages->monitor);
    for (uint32_t i = 0; path && i < pages->udp_port_count; i++) {
        char own[8];
        snprintf(own, sizeof own, "/%u", pages->udp_ports[i]);
        if (strcmp(path, own) == 0 || (i == 0 && strcmp(path, "/") == 0)) found = (int)i;
    }
    sos_unlock(&pages->monitor);
    return found;
}

static bool take_seat(cli_pages *pages, page *p) {
    sos_lock(&pages->monitor);
    while (p->seat < MOST_PAGES && pages->seats[p->seat]) p->seat++;
    bool seated = p->seat < MOST_PAGES && sos_thread_start(&p->writer, write_to_page, p) == 0;
    if (seated) pages->seats[p->seat] = p;
    sos_unlock(&pages->monitor);
    return seated;
}

static void on_ready(struct mg_connection *connection, void *pages) {
    page *p = calloc(1, sizeof *p);
    if (p) {
        p->owner = pages;
        p->connection = connection;
        p->index = (uint32_t)find_port(pages, connection);
        p->waiting = p->backlogs;
    }
    if (p && take_seat(pages, p)) {
        mg_set_user_connection_data(connection, p);
        return;
    }
    static const char busy[] = "\x03\xf5" /* 1013: try again later. */ "too many pages are open";
    mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, busy, strlen(busy));
    free(p);
}

/* Pages have nothing to say. 0 closes the connection. */
/* NOLINTNEXTLINE(readability-non-const-parameter): civetweb's signature. */
static int on_data(struct mg_connection *connection, int flags, char *bytes, size_t size,
                   void *pages) {
    (void)bytes, (void)size, (void)pages;
    return mg_get_user_connection_data(connection) &&
           (flags & OPCODE) != MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE;
}

static void on_close(const struct mg_connection *connection, void *data) {
    cli_pages *pages = data;
    page *p = mg_get_user_connection_data(connection);
    if (!p) return;
    sos_lock(&pages->monitor);
    pages->seats[p->seat] = NULL;
    p->leaving = true;
    sos_wake(&pages->monitor);
    sos_unlock(&pages->monitor);
    sos_thread_join(&p->writer);
    mg_set_user_connection_data(p->connection, NULL);
    free(p);
}

static int refuse(struct mg_connection *connection, int status, const char *why) {
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: text/plain\r\nContent-Length: %u\r\n"
              "Connection: close\r\n\r\n%s",
              status, mg_get_response_code_text(connection, status), (unsigned)strlen(why), why);
    return status;
}

/* A browser shows a page nothing of why its socket failed. */
static void tell_of_origin(cli_pages *pages, const char *origin) {
    sos_lock(&pages->monitor);
    bool told = pages->told_of_origin;
    pages->told_of_origin = true;
    sos_unlock(&pages->monitor);
    if (told) return;
    char message[256];
    snprintf(message, sizeof message, "refused a page from %.100s; --origin admits it", origin);
    cli_warn(message, NULL);
}

/* Every request comes here first, so none reaches civetweb's own files or CGI. */
static int begin_request(struct mg_connection *connection) {
    cli_pages *pages = mg_get_user_data(mg_get_context(connection));
    const char *origin = mg_get_header(connection, "Origin");
    if (origin && !cli_admits_origin(origin, pages->origins)) {
        tell_of_origin(pages, origin);
        return refuse(connection, 403, "Only pages of this machine, or of --origin, may listen.");
    }
    if (find_port(pages, connection) < 0)
        return refuse(connection, 404, "The path must be / or one of the relay's UDP ports.");
    return 0;
}

static int refuse_plain_request(struct mg_connection *connection, void *unused) {
    (void)unused;
    return refuse(connection, 400, "This is a WebSocket that relays VMC, and serves no page.");
}

static int stay_quiet(const struct mg_connection *connection, const char *message) {
    (void)connection, (void)message;
    return 1;
}

sinew_result cli_pages_create(const cli_pages_desc *desc, cli_pages **out, sinew_error *error) {
    cli_pages *pages = *out = malloc(sizeof *pages);
    if (!pages) return FAIL_MEMORY(error);
    *pages = (cli_pages){.origins = desc->origins, .monitor = SOS_MONITOR_INITIALIZER};
    char place[32], threads[8];
    snprintf(place, sizeof place, "%s:%u", desc->address, desc->port);
    snprintf(threads, sizeof threads, "%d",
             MOST_PAGES + 4); /* A page holds one while it is open. */
    const char *options[] = {"listening_ports", place, "num_threads", threads, "tcp_nodelay", "1",
                             "request_timeout_ms", "10000",
                             /* A browser that answers no pings is gone. */
                             "enable_websocket_ping_pong", "yes", "websocket_timeout_ms", "10000",
                             NULL};
    struct mg_callbacks callbacks = {.begin_request = begin_request, .log_message = stay_quiet};
    mg_init_library(0);
    pages->context = mg_start(&callbacks, pages, options);
    struct mg_server_port bound;
    if (!pages->context || mg_get_server_ports(pages->context, 1, &bound) != 1) {
        return sinew_error_set(error, SINEW_ERROR_IO,
                               "%s: cannot serve pages there; the port is in use or reserved, or "
                               "the address is not this machine's",
                               place);
    }
    pages->port = (uint16_t)bound.port;
    mg_set_request_handler(pages->context, "/", refuse_plain_request, NULL);
    mg_set_websocket_handler(pages->context, "/", NULL, on_ready, on_data, on_close, pages);
    return SINEW_OK;
}

void cli_pages_destroy(cli_pages *pages) {
    if (!pages) return;
    if (pages->context) mg_stop(pages->context);
    mg_exit_library();
    sos_monitor_destroy(&pages->monitor);
    free(pages);
}

uint16_t cli_pages_port(const cli_pages *pages) {
    return pages->port;
}

void cli_pages_offer(cli_pages *pages, uint16_t udp_port) {
    sos_lock(&pages->monitor);
    pages->udp_ports[pages->udp_port_count++] = udp_port;
    sos_unlock(&pages->monitor);
}

uint64_t cli_pages_dropped(cli_pages *pages) {
    sos_lock(&pages->monitor);
    uint64_t dropped = pages->dropped;
    sos_unlock(&pages->monitor);
    return dropped;
}
