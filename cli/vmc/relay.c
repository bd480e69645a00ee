#include "json.h"
#include "monitor.h"
#include "origin.h"
#include "pages.h"
#include "platform.h"
#include "text.h"

#include <stdatomic.h>
#include <string.h>

#define LOOPBACK "127.0.0.1"

typedef struct relay_arguments {
    uint32_t port;
    const char *bind;
    cli_texts origins;
    bool json;
    cli_monitor_arguments monitor;
} relay_arguments;

#define FIELD(name) offsetof(relay_arguments, name)

static const cli_option options[] = {
    {"ws-port", "N", CLI_COUNT, FIELD(port), .max = 65535,
     .help = "the WebSocket's port (default 7464); 0 picks a free one"},
    {"ws-bind", "ADDRESS", CLI_TEXT, FIELD(bind),
     .help = "serve it on this IPv4 address, with no password (default: " LOOPBACK ")"},
    {"origin", "ORIGIN", CLI_TEXTS, FIELD(origins),
     .help = "also admit pages from here, such as https://example.com; repeatable"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print the ports, and each one's address"},
    {0}};

static sinew_result check_arguments(const relay_arguments *a, sinew_error *error) {
    if (strlen(a->bind) > strlen("255.255.255.255") || a->bind[strspn(a->bind, "0123456789.")] ||
        !strchr(a->bind, '.'))
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "--ws-bind: \"%.100s\" is not an IPv4 address, such as " LOOPBACK,
                               a->bind);
    for (uint32_t i = 0; i < a->origins.count; i++) {
        if (cli_is_origin(a->origins.items[i])) continue;
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "--origin: \"%.100s\" is not a scheme and a host with no path, such "
                               "as https://example.com or http://192.168.1.7:5173",
                               a->origins.items[i]);
    }
    return SINEW_OK;
}

#ifdef CLI_RELAY_MISSING
static sinew_result relay(const relay_arguments *arguments, sinew_error *error) {
    (void)arguments;
    return sinew_error_set(error, SINEW_ERROR_UNSUPPORTED,
                           "this build has no relay, as " CLI_RELAY_MISSING);
}
#else
typedef struct traffic {
    cli_pages *pages;
    atomic_uint frames;
} traffic;

static void on_packet(const void *bytes, size_t size, const sinew_vmc_arrival *arrival,
                      void *user) {
    cli_pages_send(((traffic *)user)->pages, arrival->index, bytes, size);
}

static void on_frame(const sinew_capture *capture, const sinew_vmc_arrival *arrival, void *user) {
    (void)capture, (void)arrival;
    ((traffic *)user)->frames++;
}

static void print_addresses(const cli_monitor *monitor, const relay_arguments *a, unsigned port) {
    cli_json line = {0};
    if (a->json) cli_json_object(&line, NULL), cli_json_array(&line, "relaying");
    for (uint32_t i = 0; i < monitor->port_count; i++) {
        char url[48];
        snprintf(url, sizeof url, "ws://%s:%u/%u", strcmp(a->bind, "0.0.0.0") ? a->bind : LOOPBACK,
                 port, sinew_vmc_receiver_port(monitor->receiver, i));
        if (a->json)
            cli_json_text(&line, NULL, url);
        else
            puts(url);
    }
    if (a->json) cli_json_end(&line), cli_json_end(&line);
    fflush(stdout);
}

static void pass_on(traffic *t, cli_monitor *monitor, const relay_arguments *arguments) {
    for (uint32_t i = 0; i < monitor->port_count; i++)
        cli_pages_offer(t->pages, sinew_vmc_receiver_port(monitor->receiver, i));
    cli_monitor_begin(monitor, arguments->json);
    print_addresses(monitor, arguments, cli_pages_port(t->pages));
    uint32_t most = arguments->monitor.frames;
    while ((!most || t->frames < most) && cli_monitor_tick(monitor))
        cli_sleep_until(sos_seconds() + 0.05);
    cli_monitor_end(monitor, stderr);
    uint64_t dropped = cli_pages_dropped(t->pages);
    if (dropped) fprintf(stderr, "slow pages missed %s\n", cli_count(dropped, "packet").text);
}

static sinew_result relay(const relay_arguments *arguments, sinew_error *error) {
    traffic t = {0};
    cli_monitor monitor = {0};
    cli_pages_desc pages = {arguments->bind, (uint16_t)arguments->port, arguments->origins};
    sinew_vmc_receiver_desc desc = {.on_frame = on_frame, .on_packet = on_packet, .user = &t};
    sinew_result result = cli_pages_create(&pages, &t.pages, error);
    if (!result) result = cli_monitor_open(&monitor, &arguments->monitor, desc, error);
    if (!result) pass_on(&t, &monitor, arguments);
    cli_monitor_close(&monitor);
    cli_pages_destroy(t.pages);
    return result;
}
#endif

static sinew_result run(const char *none, const void *arguments, sinew_error *error) {
    (void)none;
    TRY(check_arguments(arguments, error));
    return relay(arguments, error);
}

const cli_command cli_vmc_relay = {
    .name = "vmc relay",
    .summary = "pass what a tracker sends on to web pages, over a WebSocket",
    .about = "Prints an address for each UDP port, and sends every datagram to the pages that "
             "open it, as one binary message. Only pages from localhost are admitted, unless you "
             "name others with --origin.",
    .examples = "  sinew vmc relay\n"
                "  sinew vmc relay --port 39539,39541 --origin https://example.com\n",
    .groups = {{"Options", options, 0}, {"From trackers", cli_monitor_options, FIELD(monitor)}},
    .defaults = &(const relay_arguments){.port = 7464, .bind = LOOPBACK},
    .arguments_size = sizeof(relay_arguments),
    .run = run};
