#include "monitor.h"
#include "outlet.h"
#include "platform.h"
#include "text.h"

#include <stdatomic.h>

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

/* While `recording` is set, the rest belongs to the receiver's thread. */
typedef struct take {
    atomic_bool recording;
    sinew_vmc_recorder *recorder;
    uint64_t packets, frames, most_frames;
    double first, last;
    sinew_error error;
} take;

static void on_packet(const void *bytes, size_t size, const sinew_vmc_arrival *arrival,
                      void *user) {
    take *t = user;
    if (!t->recording || size == 0) return;
    if (t->packets++ == 0) t->first = arrival->time;
    t->last = arrival->time;
    if (sinew_vmc_recorder_write(t->recorder, bytes, size, arrival->time, &t->error))
        t->recording = false;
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
    take t = {.most_frames = arguments->monitor.frames};
    bool is_new = !cli_is_regular_file(arguments->output);
    cli_monitor monitor;
    sinew_result result = record(&t, &monitor, arguments, error);
    cli_monitor_close(&monitor);
    if (!result) result = sinew_vmc_recorder_finish(t.recorder, error);
    sinew_vmc_recorder_destroy(t.recorder);
    if (result) return result;
    if (t.error.code) return (*error = t.error).code;
    if (t.packets == 0) {
        if (is_new && cli_is_regular_file(arguments->output)) cli_delete_file(arguments->output);
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "%s: there was nothing to record%s",
                               arguments->output, is_new ? "" : ", so the old take stays");
    }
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
