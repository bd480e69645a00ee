#include "monitor.h"

#include "fit.h"
#include "json.h"
#include "platform.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(cli_monitor_arguments, name)
#define PATIENCE 3.0 /* Seconds before advice is given. */

const cli_option cli_monitor_options[] = {
    {"port", "P1,P2,...", CLI_NUMBERS, FIELD(ports), .max = 65535,
     .help = "the UDP port of each sender (default 39539); 0 picks a free one"},
    {"bind", "ADDRESS", CLI_TEXT, FIELD(bind),
     .help = "listen on this address of the machine: 0.0.0.0 is all of them, and :: adds IPv6 "
             "(default: 127.0.0.1 and ::1)"},
    {"frames", "N", CLI_COUNT, FIELD(frames), .min = 1, .max = UINT32_MAX,
     .help = "stop after this many (default: at Ctrl-C)"},
    {"duration", "SECONDS", CLI_NUMBER, FIELD(duration), .min = 1e-3, .max = 1e8,
     .help = "stop after this long"},
    {0}};

/* Each of these is said once for a port. */
enum { NOTHING, NOT_OSC, BAD_MESSAGES, NO_FRAMES, NO_APPLY, FLOOD, LOSS, TROUBLES };

struct cli_watch {
    uint64_t packets, frames; /* At the last report. */
    uint32_t bones_told, addresses_told;
    uint64_t lacking_told; /* A bit for each human bone. */
    sinew_id expressions_told[SINEW_MAX_CAPTURED_EXPRESSIONS];
    uint32_t expression_count;
    bool told[TROUBLES], height_told;
};

uint32_t cli_port_count(const cli_monitor_arguments *arguments) {
    return arguments->ports.count ? arguments->ports.count : 1;
}

sinew_result cli_monitor_open(cli_monitor *monitor, const cli_monitor_arguments *arguments,
                              sinew_vmc_receiver_desc desc, sinew_error *error) {
    *monitor = (cli_monitor){.arguments = arguments,
                             .port_count = cli_port_count(arguments),
                             .redraws = cli_stderr_is_terminal()};
    uint16_t ports[SINEW_VMC_MAX_PORTS];
    if (monitor->port_count > SINEW_VMC_MAX_PORTS)
        return sinew_error_set(error, CLI_WRONG_USAGE, "--port: give at most %d",
                               SINEW_VMC_MAX_PORTS);
    for (uint32_t i = 0; i < arguments->ports.count; i++) {
        double port = arguments->ports.items[i];
        if (port != floor(port))
            return sinew_error_set(error, CLI_WRONG_USAGE, "--port: %g is not a whole number",
                                   port);
        ports[i] = (uint16_t)port;
    }
    monitor->watches = calloc(monitor->port_count, sizeof *monitor->watches);
    if (!monitor->watches) return FAIL_MEMORY(error);
    desc.ports = ports;
    desc.port_count = arguments->ports.count;
    desc.address = arguments->bind;
    sinew_result result = sinew_vmc_receiver_create(&desc, &monitor->receiver, error);
    return result == SINEW_ERROR_INVALID_ARGUMENT ? CLI_WRONG_USAGE : result;
}

void cli_monitor_close(cli_monitor *monitor) {
    sinew_vmc_receiver_destroy(monitor->receiver);
    free(monitor->watches);
}

static unsigned port_of(const cli_monitor *monitor, uint32_t index) {
    return sinew_vmc_receiver_port(monitor->receiver, index);
}

void cli_monitor_begin(cli_monitor *monitor, bool json) {
    cli_catch_interrupt();
    monitor->start = monitor->reported = sos_seconds();
    if (json) {
        cli_json line = {0};
        cli_json_object(&line, NULL);
        cli_json_array(&line, "listening");
        for (uint32_t i = 0; i < monitor->port_count; i++)
            cli_json_count(&line, NULL, port_of(monitor, i));
        cli_json_end(&line);
        cli_json_end(&line);
        fflush(stdout);
        return;
    }
    fprintf(stderr, "Listening on UDP port%s", monitor->port_count > 1 ? "s" : "");
    for (uint32_t i = 0; i < monitor->port_count; i++)
        fprintf(stderr, "%s %u", i ? "," : "", port_of(monitor, i));
    fputs(monitor->arguments->bind ? " of " : ", for this machine only", stderr);
    cli_put(stderr, monitor->arguments->bind ? monitor->arguments->bind : "", 0);
    fputs(". Ctrl-C stops.\n", stderr);
}

/* A line that lists names, if there are any. */
typedef struct listing {
    unsigned port;
    const char *title;
    uint32_t count;
} listing;

static void list(listing *line, const char *name) {
    if (line->count++ == 0) fprintf(stderr, "port %u: %s: ", line->port, line->title);
    if (line->count > 1) fputs(", ", stderr);
    cli_put(stderr, name, 0);
}

static void end_listing(const listing *line) {
    if (line->count) fputc('\n', stderr);
}

static void tell_names(listing line, const sinew_vmc_names *names, uint32_t *told) {
    for (; *told < names->count; ++*told) list(&line, names->names[*told]);
    if (line.count && names->count == SINEW_VMC_LISTED_NAMES) list(&line, "and perhaps more");
    end_listing(&line);
}

static bool is_news(cli_watch *watch, const char *name) {
    sinew_id id = sinew_id_of(name);
    for (uint32_t i = 0; i < watch->expression_count; i++) {
        if (watch->expressions_told[i] == id) return false;
    }
    if (watch->expression_count == SINEW_MAX_CAPTURED_EXPRESSIONS) return false;
    watch->expressions_told[watch->expression_count++] = id;
    return true;
}

static void tell_lacking(const cli_monitor *monitor, uint32_t index, const sinew_capture *capture) {
    cli_watch *watch = &monitor->watches[index];
    listing line = {port_of(monitor, index), "bones that the avatar lacks", 0};
    for (sinew_human_bone i = 0; monitor->humanoid && i < SINEW_HUMAN_BONES; i++) {
        if (((capture->bones & ~watch->lacking_told) >> i & 1) &&
            sinew_humanoid_bone(monitor->humanoid, i).index == SINEW_NONE)
            list(&line, sinew_human_bone_name(i));
    }
    watch->lacking_told |= capture->bones;
    end_listing(&line);
    line = (listing){line.port, "expressions that the avatar lacks", 0};
    for (uint32_t i = 0; monitor->mesh && i < capture->expression_count; i++) {
        const char *name = capture->expressions[i].name;
        if (sinew_mesh_find_expression(monitor->mesh, name) == SINEW_NONE && is_news(watch, name))
            list(&line, name);
    }
    end_listing(&line);
}

static void tell_height(const cli_monitor *monitor, uint32_t index, const sinew_capture *capture) {
    cli_watch *watch = &monitor->watches[index];
    sinew_error note;
    if (!monitor->judges_height || watch->height_told ||
        !cli_hips_misfit(monitor->humanoid, capture, &note))
        return;
    watch->height_told = true;
    fprintf(stderr, "port %u: %s\n", port_of(monitor, index), note.message);
}

static void advise(const cli_monitor *monitor, unsigned port) {
    const char *bind = monitor->arguments->bind;
    bool loopback =
        !bind || !strcmp(bind, "localhost") || !strcmp(bind, "127.0.0.1") || !strcmp(bind, "::1");
    fprintf(stderr, "  - Turn on the tracker's VMC sender, and aim it at port %u of %s.\n", port,
            !loopback ? "this machine"
            : bind    ? bind
                      : "127.0.0.1");
    if (loopback)
        fputs("  - For a phone or another computer, add --bind 0.0.0.0 here, and give the tracker\n"
              "    this machine's LAN address.\n",
              stderr);
    fprintf(stderr,
            "  - Between machines, both must be on one network (not a guest Wi-Fi or a VPN), and\n"
            "    the firewall must let UDP port %u in.\n"
            "  - To test this side alone: sinew vmc send MODEL --loop --port %u\n",
            port, port);
}

/* `overdue` says that whatever is on its way should have come by now. */
static void tell_troubles(const cli_monitor *monitor, uint32_t index,
                          const sinew_vmc_port_status *status, const sinew_capture *capture,
                          bool overdue) {
    const sinew_vmc_status *s = &status->decoder;
    const struct {
        bool holds;
        const char *text;
    } troubles[TROUBLES] = {
        [NOTHING] = {overdue && !s->packets, "nothing has arrived"},
        [NOT_OSC] = {s->bad_packets > 0, "dropping packets that are not sound OSC; if all are, set "
                                         "the tracker's protocol to VMC"},
        [BAD_MESSAGES] = {s->bad_messages > 0, "skipping messages with missing, mistyped or "
                                               "impossible arguments"},
        [NO_FRAMES] = {overdue && s->messages && !s->frames && !s->waiting_weights,
                       "OSC arrives, but no bones or expressions; check that the tracker has an "
                       "avatar loaded, and sends VMC"},
        [NO_APPLY] = {overdue && s->waiting_weights > s->dropped_names &&
                          !capture->expression_count,
                      "expressions arrive, but no /VMC/Ext/Blend/Apply, so the face stays still"},
        [FLOOD] = {s->dropped_names > 0,
                   "dropping expressions whose names are too many, empty or over 63 bytes"},
        [LOSS] = {status->lost_frames || status->lost_packets,
                  "losing data, which comes faster than it is read"}};
    for (int i = 0; i < TROUBLES; i++) {
        if (!troubles[i].holds || monitor->watches[index].told[i]) continue;
        monitor->watches[index].told[i] = true;
        fprintf(stderr, "port %u: %s\n", port_of(monitor, index), troubles[i].text);
        if (i == NOTHING) advise(monitor, port_of(monitor, index));
    }
}

static void tell_news(cli_monitor *monitor, bool overdue) {
    if (monitor->lines_shown) fprintf(stderr, "\033[%uA\033[J", monitor->lines_shown);
    monitor->lines_shown = 0;
    for (uint32_t i = 0; i < monitor->port_count; i++) {
        cli_watch *watch = &monitor->watches[i];
        sinew_vmc_port_status status;
        sinew_capture capture;
        sinew_vmc_receiver_status(monitor->receiver, i, &status);
        sinew_vmc_receiver_latest(monitor->receiver, i, &capture);
        tell_names((listing){port_of(monitor, i), "names that are no human bone", 0},
                   &status.decoder.unmatched_bone_names, &watch->bones_told);
        tell_names((listing){port_of(monitor, i), "addresses that are not VMC's", 0},
                   &status.decoder.unknown_addresses, &watch->addresses_told);
        tell_lacking(monitor, i, &capture);
        tell_height(monitor, i, &capture);
        tell_troubles(monitor, i, &status, &capture, overdue);
    }
}

static void show_status(cli_monitor *monitor, uint32_t index, double seconds) {
    cli_watch *watch = &monitor->watches[index];
    sinew_vmc_port_status status;
    sinew_capture capture;
    sinew_vmc_receiver_status(monitor->receiver, index, &status);
    sinew_vmc_receiver_latest(monitor->receiver, index, &capture);
    const sinew_vmc_status *s = &status.decoder;
    if (!monitor->redraws && s->packets == watch->packets && s->silence > 2 * seconds) return;

    /* A line that wrapped could not be drawn over. */
    fprintf(stderr, "%sport %u: ", monitor->redraws ? "\033[?7l" : "", port_of(monitor, index));
    if (!s->packets) {
        fputs("waiting", stderr);
    } else if (s->packets == watch->packets) {
        fprintf(stderr, "nothing from %s for %.0f s", status.last.sender, s->silence);
    } else {
        uint32_t bones = 0;
        for (uint64_t bits = capture.bones; bits; bits &= bits - 1) bones++;
        fprintf(stderr, "%.0f packets/s, %.0f frames/s from %s; %s, %s",
                (double)(s->packets - watch->packets) / seconds,
                (double)(s->frames - watch->frames) / seconds, status.last.sender,
                cli_count(bones, "bone").text,
                cli_count(capture.expression_count, "expression").text);
    }
    fputs(monitor->redraws ? "\033[?7h\n" : "\n", stderr);
    monitor->lines_shown += monitor->redraws;
    watch->packets = s->packets;
    watch->frames = s->frames;
}

bool cli_monitor_tick(cli_monitor *monitor) {
    double now = sos_seconds(), duration = monitor->arguments->duration;
    if (now - monitor->reported >= 1) {
        tell_news(monitor, now - monitor->start >= PATIENCE);
        for (uint32_t i = 0; i < monitor->port_count; i++)
            show_status(monitor, i, now - monitor->reported);
        monitor->reported = now;
    }
    return !cli_interrupted() && (duration == 0 || now - monitor->start < duration);
}

static void print_totals(FILE *file, unsigned port, const sinew_vmc_port_status *status) {
    const sinew_vmc_status *s = &status->decoder;
    fprintf(file, "port %u: %s in %s%s%s", port, cli_count(s->frames, "frame").text,
            cli_count(s->packets, "packet").text, s->packets ? " from " : "", status->last.sender);
    const struct {
        uint64_t count;
        const char *what;
    } counts[] = {{s->bad_packets, "bad packet"},           {s->bad_messages, "bad message"},
                  {s->unknown_messages, "unknown message"}, {s->unmatched_bones, "unmatched bone"},
                  {s->dropped_names, "dropped name"},       {status->lost_packets, "lost packet"},
                  {status->lost_frames, "lost frame"}};
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        if (counts[i].count) fprintf(file, "; %s", cli_count(counts[i].count, counts[i].what).text);
    }
    fputc('\n', file);
}

void cli_monitor_end(cli_monitor *monitor, FILE *totals) {
    tell_news(monitor, true);
    for (uint32_t i = 0; totals && i < monitor->port_count; i++) {
        sinew_vmc_port_status status;
        sinew_vmc_receiver_status(monitor->receiver, i, &status);
        print_totals(totals, port_of(monitor, i), &status);
    }
}
