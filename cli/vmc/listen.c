#include "monitor.h"
#include "platform.h"
#include "print.h"
#include "puppet.h"
#include "sample.h"

#include <math.h>

/* Frames that may wait while the output is slow, and the longest sleep between looks at the clock.
 */
enum { QUEUE_SIZE = 512 };
#define NAP 0.05

typedef struct listen_arguments {
    const char *avatar;
    double rate;
    bool json, messages;
    cli_monitor_arguments monitor;
    cli_puppet_arguments puppet;
    cli_load_arguments load;
} listen_arguments;

#define FIELD(name) offsetof(listen_arguments, name)

static const cli_option options[] = {
    {"json", NULL, CLI_SWITCH, FIELD(json),
     .help = "print the ports, then a line a frame: the avatar's pose, or with none, the capture"},
    {"messages", NULL, CLI_SWITCH, FIELD(messages), .help = "print every OSC message as it comes"},
    {0}};

static const cli_option avatar_options[] = {
    {"avatar", "FILE", CLI_TEXT, FIELD(avatar),
     .help = "a VRM, any other humanoid, or a graph with live nodes"},
    {"rate", "HZ", CLI_NUMBER, FIELD(rate), .min = 1, .max = 1000,
     .help = "step it this often, as a game would (default: once for each frame that comes)"},
    {0}};

typedef struct watch {
    const listen_arguments *arguments;
    const cli_puppet *puppet; /* NULL with no avatar. */
    cli_monitor monitor;
    uint64_t frames;
    double time;
} watch;

/* With a rate there is no arrival, and no one capture. */
static sinew_result print_frame(const watch *s, const sinew_capture *capture,
                                const sinew_vmc_arrival *arrival, sinew_error *error) {
    cli_json json = {0};
    cli_json_object(&json, NULL);
    cli_json_double(&json, "time", s->time);
    if (arrival) {
        cli_json_count(&json, "port", sinew_vmc_receiver_port(s->monitor.receiver, arrival->index));
        cli_json_count(&json, "frame", capture->frame);
    }
    if (s->puppet) {
        sinew_character c = s->puppet->character;
        cli_sample sample = {.mesh = sinew_character_mesh(c),
                             .model = sinew_character_matrices(c),
                             .morph_weights = sinew_character_morph_weights(c)};
        TRY(cli_json_sample(&json, &sample, error));
    } else {
        cli_json_capture(&json, capture);
    }
    cli_json_end(&json);
    return SINEW_OK;
}

static sinew_result step_on_arrival(watch *s, sinew_error *error) {
    sinew_capture capture;
    sinew_vmc_arrival arrival;
    if (!sinew_vmc_receiver_next(s->monitor.receiver, NAP, &capture, &arrival)) return SINEW_OK;
    double dt = fmax(arrival.time - s->time, 0);
    s->time = fmax(arrival.time, s->time);
    if (s->puppet) {
        /* The character keeps the time of arrival, so its wait in the queue is no age. */
        capture.age = 0;
        TRY(sinew_character_set_capture(s->puppet->character, s->puppet->sources[arrival.index],
                                        &capture, error));
        TRY(sinew_world_step(s->puppet->world, s->frames ? dt : 0, error));
    }
    s->frames++;
    return s->arguments->json ? print_frame(s, &capture, &arrival, error) : SINEW_OK;
}

static sinew_result step_on_time(watch *s, sinew_error *error) {
    double due = (double)(s->frames + 1) / s->arguments->rate;
    cli_sleep_until(s->monitor.start + due);
    for (uint32_t i = 0; i < s->monitor.port_count; i++) {
        TRY(sinew_vmc_receiver_feed(s->monitor.receiver, i, s->puppet->character,
                                    s->puppet->sources[i], error));
    }
    TRY(sinew_world_step(s->puppet->world, due - s->time, error));
    s->time = due;
    s->frames++;
    return s->arguments->json ? print_frame(s, NULL, NULL, error) : SINEW_OK;
}

static sinew_result follow(watch *s, sinew_error *error) {
    const listen_arguments *arguments = s->arguments;
    if (s->puppet) {
        s->monitor.humanoid = s->puppet->humanoid;
        s->monitor.judges_height = s->puppet->has_default_hips;
        s->monitor.mesh = sinew_character_mesh(s->puppet->character);
    }
    s->monitor.redraws &= !arguments->json && !arguments->messages;
    cli_monitor_begin(&s->monitor, arguments->json);
    uint64_t most = arguments->monitor.frames ? arguments->monitor.frames : UINT64_MAX;
    while (s->frames < most && cli_monitor_tick(&s->monitor)) {
        TRY((s->puppet && arguments->rate > 0 ? step_on_time : step_on_arrival)(s, error));
        if (fflush(stdout) != 0 || ferror(stdout)) return SINEW_OK; /* main tells why. */
    }
    cli_monitor_end(&s->monitor, arguments->json || arguments->messages ? stderr : stdout);
    return SINEW_OK;
}

static sinew_result listen_with(const listen_arguments *arguments, const cli_puppet *puppet,
                                sinew_error *error) {
    watch s = {.arguments = arguments, .puppet = puppet};
    sinew_vmc_receiver_desc desc = {.queue_size = arguments->rate > 0 ? 0 : QUEUE_SIZE,
                                    .on_osc = arguments->messages ? cli_print_osc : NULL};
    sinew_result result = cli_monitor_open(&s.monitor, &arguments->monitor, desc, error);
    if (!result) result = follow(&s, error);
    cli_monitor_close(&s.monitor);
    return result;
}

static sinew_result listen_with_avatar(cli_asset *asset, const void *data, sinew_error *error) {
    const listen_arguments *arguments = data;
    cli_puppet puppet;
    sinew_result result = cli_puppet_open(&puppet, asset, &arguments->puppet,
                                          cli_port_count(&arguments->monitor), error);
    if (!result) result = listen_with(arguments, &puppet, error);
    cli_puppet_close(&puppet);
    return result;
}

static sinew_result run(const char *none, const void *data, sinew_error *error) {
    (void)none;
    const listen_arguments *arguments = data;
    const cli_puppet_arguments *puppet = &arguments->puppet;
    if (arguments->json && arguments->messages)
        return sinew_error_set(error, CLI_WRONG_USAGE, "give --json or --messages, not both");
    if (arguments->avatar)
        return cli_with_asset_or_graph(arguments->avatar, &arguments->load, listen_with_avatar,
                                       data, error);
    if (arguments->rate > 0 || puppet->sources.count || puppet->sets.count || puppet->bones ||
        puppet->hips || arguments->load.map)
        return sinew_error_set(
            error, CLI_WRONG_USAGE,
            "--rate, --source, --set, --bones, --hips-mode and --map need --avatar");
    return listen_with(arguments, NULL, error);
}

const cli_command cli_vmc_listen = {
    .name = "vmc listen",
    .summary = "receive a tracker, show its status, and pose an avatar",
    .about = "Receives VMC and reports packets a second, the sender, and names that match nothing. "
             "With several ports, each adds what it sends to the ones before it, as a face to a "
             "body. " CLI_LAN_HELP,
    .examples = "  sinew vmc listen --avatar me.vrm\n"
                "  sinew vmc listen --avatar me.vrm --port 39539,39541 --bind 0.0.0.0 --json\n"
                "  sinew vmc listen --avatar me.graph.json --rate 60 --json\n",
    .groups = {{"Options", cli_monitor_options, FIELD(monitor)},
               {NULL, options, 0},
               {"Avatar", avatar_options, 0},
               {NULL, cli_puppet_options, FIELD(puppet)},
               {"Loading", cli_avatar_options, FIELD(load)}},
    .arguments_size = sizeof(listen_arguments),
    .run = run};
