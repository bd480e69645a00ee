#include "monitor.h"
#include "outlet.h"
#include "platform.h"
#include "text.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Over an hour of a tracker's heartbeats. Beyond it, the take starts afresh. */
enum { MOST_HELD_BYTES = 32 << 20 };

typedef struct record_arguments {
    const char *output;
    bool force, json;
    cli_monitor_arguments monitor;
} record_arguments;

#define FIELD(name) offsetof(record_arguments, name)

static const cli_option options[] = {
    {"output", "OUT.vmcrec", CLI_TEXT, FIELD(output), .letter = 'o', .required = true,
     .help = "the file to write"},
    {"force", NULL, CLI_SWITCH, FIELD(force), .help = "replace that file, when the take ends"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print the port, and at the end the totals"},
    {0}};

typedef struct held_packet {
    struct held_packet *next;
    double time;
    size_t size;
    uint8_t bytes[];
} held_packet;

/* While `recording` is set, the rest belongs to the receiver's thread. */
typedef struct take {
    atomic_bool recording;
    sinew_vmc_recorder *recorder;
    uint64_t packets, frames, most_frames;
    double first, last;
    sinew_error error;

    /* Any datagram that the recorder gets makes it replace the old take. So, if there is one, they
     * wait here until one of them holds a performance. */
    bool replaces, performed;
    held_packet *held, *last_held;
    size_t held_bytes;
} take;

/* As against the state and settings that a tracker sends while idle. */
static void find_performance(const sinew_osc_message *osc, void *user) {
    take *t = user;
    sinew_vmc_message message;
    if (sinew_vmc_read(osc, &message, NULL)) return;
    sinew_vmc_kind kind = message.kind;
    t->performed |= kind <= SINEW_VMC_EXPRESSION || kind == SINEW_VMC_THRU ||
                    (kind >= SINEW_VMC_CAMERA && kind <= SINEW_VMC_TRACKER_LOCAL);
}

static void drop_held(take *t) {
    for (held_packet *next; t->held; t->held = next) {
        next = t->held->next;
        free(t->held);
    }
    t->held_bytes = 0;
}

static sinew_result hold(take *t, const void *bytes, size_t size, double time) {
    if (t->held_bytes > MOST_HELD_BYTES) drop_held(t);
    held_packet *packet = calloc(1, sizeof *packet + size);
    if (!packet) return FAIL_MEMORY(&t->error);
    packet->time = time;
    packet->size = size;
    memcpy(packet->bytes, bytes, size);
    *(t->held ? &t->last_held->next : &t->held) = packet;
    t->last_held = packet;
    t->held_bytes += sizeof *packet + size;
    return SINEW_OK;
}

static sinew_result put(take *t, const void *bytes, size_t size, double time) {
    if (t->packets++ == 0) t->first = time;
    t->last = time;
    return sinew_vmc_recorder_write(t->recorder, bytes, size, time, &t->error);
}

static sinew_result keep(take *t, const void *bytes, size_t size, double time) {
    if (!t->performed) sinew_osc_read(bytes, size, find_performance, t, NULL);
    if (t->replaces && !t->performed) return hold(t, bytes, size, time);
    for (const held_packet *p = t->held; p; p = p->next) TRY(put(t, p->bytes, p->size, p->time));
    drop_held(t);
    return put(t, bytes, size, time);
}

static void on_packet(const void *bytes, size_t size, const sinew_vmc_arrival *arrival,
                      void *user) {
    take *t = user;
    if (t->recording && size && keep(t, bytes, size, arrival->time)) t->recording = false;
}

static void on_frame(const sinew_capture *capture, const sinew_vmc_arrival *arrival, void *user) {
    (void)capture, (void)arrival;
    take *t = user;
    if (t->recording && ++t->frames == t->most_frames) t->recording = false;
}

static sinew_result record(take *t, cli_monitor *monitor, const record_arguments *arguments,
                           sinew_error *error) {
    sinew_vmc_receiver_desc desc = {.on_frame = on_frame, .on_packet = on_packet, .user = t};
    TRY(cli_monitor_open(monitor, &arguments->monitor, desc, error));
    sinew_vmc_recorder_desc file = {.path = arguments->output, .replace = arguments->force};
    TRY(sinew_vmc_recorder_create(&file, &t->recorder, error));
    t->recording = true;
    cli_monitor_begin(monitor, arguments->json);
    while (t->recording && cli_monitor_tick(monitor)) cli_sleep_until(sos_seconds() + 0.02);
    cli_monitor_end(monitor, stderr);
    return SINEW_OK;
}

static sinew_result run(const char *none, const void *data, sinew_error *error) {
    (void)none;
    const record_arguments *arguments = data;
    if (arguments->monitor.ports.count > 1)
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "a recording holds one port; run the command once for each");
    TRY(cli_check_recording_output(arguments->output, arguments->force, error));
    bool is_new = !cli_is_regular_file(arguments->output);
    take t = {.most_frames = arguments->monitor.frames, .replaces = !is_new};
    cli_monitor monitor;
    sinew_result result = record(&t, &monitor, arguments, error);
    cli_monitor_close(&monitor);
    if (!result) result = sinew_vmc_recorder_finish(t.recorder, error);
    sinew_vmc_recorder_destroy(t.recorder);
    const char *what =
        t.held ? "no motion, expression or input came" : "there was nothing to record";
    drop_held(&t);
    if (result) return result;
    if (t.error.code) return (*error = t.error).code;
    if (t.packets == 0) {
        if (is_new && cli_is_regular_file(arguments->output)) cli_delete_file(arguments->output);
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "%s: %s%s", arguments->output, what,
                               is_new ? "" : ", so the old take stays");
    }
    if (!t.performed) cli_warn("the take holds no motion, expression or input", NULL);
    cli_print_traffic(arguments->output, t.packets, t.last - t.first, arguments->json);
    return SINEW_OK;
}

const cli_command cli_vmc_record = {
    .name = "vmc record",
    .summary = "save what a tracker sends, to replay or convert",
    .about = "Writes every datagram as it comes, so the file is readable however the command "
             "ends. " CLI_LAN_HELP,
    .examples = "  sinew vmc record -o take.vmcrec\n"
                "  sinew vmc record -o face.vmcrec --port 39541 --bind 0.0.0.0 --duration 30\n",
    .groups = {{"Options", options, 0}, {NULL, cli_monitor_options, FIELD(monitor)}},
    .arguments_size = sizeof(record_arguments),
    .run = run};
