/* civetweb's thread reads a page's socket, and one of ours writes it, so a page that stops reading
 * holds up nobody else. */
#include "pages.h"

#include "origin.h"
#include "text.h"

#include <civetweb.h>
#include <pthread.h>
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
    pthread_t writer;
    uint32_t index, seat;
    bool leaving;
    backlog *waiting, backlogs[2]; /* The other one is the writer's. */
} page;

struct cli_pages {
    struct mg_context *context;
    cli_texts origins;
    uint16_t port;

    pthread_mutex_t lock; /* Of all below, and of the pages' `leaving` and `waiting`. */
    pthread_cond_t changed;
    uint16_t udp_ports[SINEW_VMC_MAX_PORTS];
    uint32_t udp_port_count;
    page *seats[MOST_PAGES];
    uint64_t dropped;
    bool told_of_origin;
};

void cli_pages_send(cli_pages *pages, uint32_t index, const void *bytes, size_t size) {
    uint32_t header = (uint32_t)size;
    if (size == 0 || size > BACKLOG_BYTES - sizeof header) return;
    pthread_mutex_lock(&pages->lock);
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
    pthread_cond_broadcast(&pages->changed);
    pthread_mutex_unlock(&pages->lock);
}

/* NULL once the page is leaving. */
static const backlog *take_backlog(page *p) {
    pthread_mutex_lock(&p->owner->lock);
    while (!p->leaving && !p->waiting->count)
        pthread_cond_wait(&p->owner->changed, &p->owner->lock);
    backlog *taken = p->leaving ? NULL : p->waiting;
    p->waiting = &p->backlogs[p->waiting == p->backlogs];
    p->waiting->size = p->waiting->count = 0;
    pthread_mutex_unlock(&p->owner->lock);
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
static void *write_to_page(void *data) {
    page *p = data;
    bool sound = true;
    for (const backlog *b; (b = take_backlog(p));) {
        sound = sound && write_backlog(p, b);
        static const char leaving[] = "\x03\xe9"; /* 1001: going away. */
        if (!sound &&
            mg_websocket_write(p->connection, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, leaving, 2) > 0)
            break;
    }
    return NULL;
}

/* The place of the port that a request's path names, or -1. */
static int find_port(cli_pages *pages, const struct mg_connection *connection) {
    const char *path = mg_get_request_info(connection)->local_uri_raw;
    int found = -1;
    pthread_mutex_lock(&pages->lock);
    for (uint32_t i = 0; path && i < pages->udp_port_count; i++) {
        char own[8];
        snprintf(own, sizeof own, "/%u", pages->udp_ports[i]);
        if (strcmp(path, own) == 0 || (i == 0 && strcmp(path, "/") == 0)) found = (int)i;
    }
    pthread_mutex_unlock(&pages->lock);
    return found;
}

static bool take_seat(cli_pages *pages, page *p) {
    pthread_mutex_lock(&pages->lock);
    while (p->seat < MOST_PAGES && pages->seats[p->seat]) p->seat++;
    bool seated = p->seat < MOST_PAGES && pthread_create(&p->writer, NULL, write_to_page, p) == 0;
    if (seated) pages->seats[p->seat] = p;
    pthread_mutex_unlock(&pages->lock);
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
    pthread_mutex_lock(&pages->lock);
    pages->seats[p->seat] = NULL;
    p->leaving = true;
    pthread_cond_broadcast(&pages->changed);
    pthread_mutex_unlock(&pages->lock);
    pthread_join(p->writer, NULL);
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
    pthread_mutex_lock(&pages->lock);
    bool told = pages->told_of_origin;
    pages->told_of_origin = true;
    pthread_mutex_unlock(&pages->lock);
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
    if (!pages) return cli_out_of_memory(error);
    *pages = (cli_pages){.origins = desc->origins,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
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
    pthread_cond_destroy(&pages->changed);
    pthread_mutex_destroy(&pages->lock);
    free(pages);
}

uint16_t cli_pages_port(const cli_pages *pages) {
    return pages->port;
}

void cli_pages_offer(cli_pages *pages, uint16_t udp_port) {
    pthread_mutex_lock(&pages->lock);
    pages->udp_ports[pages->udp_port_count++] = udp_port;
    pthread_mutex_unlock(&pages->lock);
}

uint64_t cli_pages_dropped(cli_pages *pages) {
    pthread_mutex_lock(&pages->lock);
    uint64_t dropped = pages->dropped;
    pthread_mutex_unlock(&pages->lock);
    return dropped;
}
