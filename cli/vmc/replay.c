#include "outlet.h"

#include <math.h>
#include <string.h>

/* Between the end of a loop and its start. */
#define SEAM (1.0 / 60)

typedef struct replay_arguments {
    double speed, duration;
    bool loop;
    cli_outlet_arguments outlet;
    cli_load_arguments load;
} replay_arguments;

#define FIELD(name) offsetof(replay_arguments, name)

static const cli_option options[] = {
    {"speed", "FACTOR", CLI_NUMBER, FIELD(speed), .min = 1e-3, .max = 1e3, .help = "(default 1)"},
    {"loop", NULL, CLI_SWITCH, FIELD(loop), .help = "start again at the end"},
    {"duration", "SECONDS", CLI_NUMBER, FIELD(duration), .min = 1e-3, .max = 1e8,
     .help = "stop after this long"},
    {0}};

typedef struct playing {
    sinew_vmc_reader *reader;
    cli_outlet outlet;
    double lap_start; /* In the recording's seconds. */

    /* The sender's clock: its first and last readings, and what this lap adds. */
    bool has_clock;
    double first_clock, last_clock, clock_shift;
    uint8_t packet[65536];
} playing;

/* Some receivers glitch when the sender's clock goes back, so it runs on through a loop. */
static void shift_clock(const sinew_osc_message *osc, void *user) {
    playing *p = user;
    sinew_vmc_message message;
    if (sinew_vmc_read(osc, &message, NULL) || message.kind != SINEW_VMC_TIME) return;
    if (!p->has_clock) p->first_clock = message.as.time;
    p->has_clock = true;
    p->last_clock = message.as.time;
    if (p->clock_shift == 0) return;
    uint32_t bits;
    memcpy(&bits, &(float){(float)(message.as.time + p->clock_shift)}, sizeof bits);
    uint8_t *place = p->packet + ((const uint8_t *)osc->data - p->packet);
    for (int i = 0; i < 4; i++) place[i] = (uint8_t)(bits >> (24 - 8 * i));
}

/* So that a wrong file is refused before any of it is sent. */
static sinew_result check(sinew_vmc_reader *reader, const char *path, sinew_error *error) {
    sinew_vmc_record record;
    bool any = false;
    do {
        TRY(sinew_vmc_reader_next(reader, &record, error));
        any = any || record.bytes;
    } while (record.bytes);
    if (!any) return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "%s: it holds no datagram", path);
    if (record.cut_short) cli_warn_of_cut(path, record.time);
    return sinew_vmc_reader_rewind(reader, error);
}

static sinew_result play(playing *p, const replay_arguments *arguments, sinew_error *error) {
    for (;;) {
        sinew_vmc_record record;
        TRY(sinew_vmc_reader_next(p->reader, &record, error));
        if (!record.bytes && (!arguments->loop || p->outlet.packets == 0)) return SINEW_OK;
        double time = (p->lap_start + record.time) / arguments->speed;
        if (arguments->duration > 0 && time > arguments->duration) return SINEW_OK;
        if (!cli_outlet_wait(&p->outlet, time)) return SINEW_OK;
        if (record.bytes) {
            memcpy(p->packet, record.bytes, record.size);
            sinew_osc_read(p->packet, record.size, shift_clock, p, NULL);
            TRY(cli_outlet_write(p->packet, record.size, &p->outlet, error));
        } else {
            p->lap_start += record.time + SEAM;
            p->clock_shift += fmax(p->last_clock - p->first_clock, record.time) + SEAM;
            TRY(sinew_vmc_reader_rewind(p->reader, error));
        }
    }
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const replay_arguments *arguments = data;
    playing p = {0};
    sinew_result result = cli_open_recording(path, &arguments->load, &p.reader, error);
    if (!result) result = check(p.reader, path, error);
    if (!result) result = cli_outlet_open(&p.outlet, &arguments->outlet, error);
    if (!result) result = play(&p, arguments, error);
    if (!result) cli_print_traffic(p.outlet.name, p.outlet.packets, p.outlet.time, false);
    cli_outlet_close(&p.outlet);
    sinew_vmc_reader_destroy(p.reader);
    return result;
}

const cli_command cli_vmc_replay = {
    .name = "vmc replay",
    .summary = "send a recording again",
    .about = "Sends the datagrams of a recording as they came, and at the same pace.",
    .examples = "  sinew vmc replay take.vmcrec --loop\n"
                "  sinew vmc replay take.vmcrec --speed 0.5 --port 39541\n",
    .operand = "RECORDING",
    .groups = {{"Options", cli_outlet_options, FIELD(outlet)},
               {NULL, options, 0},
               {"Loading", cli_recording_options, FIELD(load)}},
    .defaults = &(const replay_arguments){.speed = 1},
    .arguments_size = sizeof(replay_arguments),
    .run = run};
