#include "outlet.h"

#include "json.h"
#include "platform.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(cli_outlet_arguments, name)

/* After a stall of more seconds than this, it goes on from there rather than in a burst. */
#define MOST_LAG 0.25

const cli_option cli_outlet_options[] = {
    {"to", "HOST", CLI_TEXT, FIELD(host), .help = "the receiver's machine (default 127.0.0.1)"},
    {"port", "PORT", CLI_COUNT, FIELD(port), .min = 1, .max = 65535,
     .help = "its UDP port (default 39539)"},
    {0}};

sinew_result cli_check_recording_output(const char *path, bool force, sinew_error *error) {
    if (!cli_has_extension(path, ".vmcrec"))
        return sinew_error_set(error, CLI_WRONG_USAGE, "%s: the output must end in .vmcrec", path);
    return cli_check_new_file(path, force, error);
}

sinew_result cli_open_recording(const char *path, const cli_load_arguments *load,
                                sinew_vmc_reader **out, sinew_error *error) {
    sinew_load_options limits = cli_load_options_of(load);
    sinew_vmc_reader_desc desc = {path, .file_limit = limits.file_limit,
                                  .duration_limit = limits.duration_limit};
    TRY(sinew_vmc_reader_create(&desc, out, error));
    /* So that a pipe is refused now, and not once it has been read. */
    return sinew_vmc_reader_rewind(*out, error);
}

/* The recorder knows only the draft's name. */
static sinew_result blame_output(const cli_outlet *outlet, sinew_result result,
                                 sinew_error *error) {
    if (result && outlet->draft) sinew_error_prefix(error, "%s", outlet->name);
    return result;
}

static sinew_result create_recorder(cli_outlet *outlet, const cli_outlet_arguments *arguments,
                                    sinew_error *error) {
    TRY(cli_check_recording_output(arguments->output, arguments->force, error));
    TRY(cli_name_draft(arguments->output, &outlet->target, &outlet->draft, error));
    sinew_vmc_recorder_desc desc = {outlet->draft ? outlet->draft : arguments->output,
                                    .replace = !outlet->draft};
    return blame_output(outlet, sinew_vmc_recorder_create(&desc, &outlet->recorder, error), error);
}

sinew_result cli_outlet_open(cli_outlet *outlet, const cli_outlet_arguments *arguments,
                             sinew_error *error) {
    *outlet = (cli_outlet){0};
    cli_catch_interrupt(); /* Before there is a draft to leave behind. */
    if (arguments->output) {
        snprintf(outlet->name, sizeof outlet->name, "%s", arguments->output);
        TRY(create_recorder(outlet, arguments, error));
    } else {
        sinew_vmc_sender_desc desc = {.host = arguments->host ? arguments->host : "127.0.0.1",
                                      .port = arguments->port ? (uint16_t)arguments->port
                                                              : SINEW_VMC_PORT};
        TRY(sinew_vmc_sender_create(&desc, &outlet->sender, error));
        snprintf(outlet->name, sizeof outlet->name, strchr(desc.host, ':') ? "[%s]:%u" : "%s:%u",
                 desc.host, desc.port);
        fputs("Sending to ", stderr);
        cli_put(stderr, outlet->name, 0);
        fputs(". Ctrl-C stops.\n", stderr);
    }
    outlet->start = sos_seconds();
    return SINEW_OK;
}

sinew_result cli_outlet_finish(cli_outlet *outlet, sinew_error *error) {
    if (!outlet->draft) return SINEW_OK;
    if (cli_interrupted() || outlet->packets == 0)
        return FAIL(error, CANCELLED, "%s: %s, so the file was not written", outlet->name,
                    cli_interrupted() ? "the command was interrupted" : "there was no frame");
    TRY(blame_output(outlet, sinew_vmc_recorder_finish(outlet->recorder, error), error));
    int problem = cli_move_file(outlet->draft, outlet->target);
    if (!problem) return SINEW_OK;
    return sinew_error_set(error, SINEW_ERROR_IO, "%s: cannot replace it: %s", outlet->name,
                           sos_explain(problem).text);
}

void cli_outlet_close(cli_outlet *outlet) {
    sinew_vmc_sender_destroy(outlet->sender);
    sinew_vmc_recorder_destroy(outlet->recorder);
    if (outlet->draft) cli_delete_file(outlet->draft);
    free(outlet->draft);
    free(outlet->target);
}

bool cli_outlet_wait(cli_outlet *outlet, double time) {
    if (outlet->sender) {
        cli_sleep_until(outlet->start + time);
        if (sos_seconds() - outlet->start - time > MOST_LAG) outlet->start = sos_seconds() - time;
    }
    if (cli_interrupted()) return false;
    outlet->time = time;
    return true;
}

sinew_result cli_outlet_write(const void *bytes, size_t size, void *outlet, sinew_error *error) {
    cli_outlet *own = outlet;
    own->packets++;
    if (own->sender) return sinew_vmc_send_bytes(own->sender, bytes, size, error);
    return blame_output(own, sinew_vmc_recorder_write(own->recorder, bytes, size, own->time, error),
                        error);
}

void cli_print_traffic(const char *name, uint64_t packets, double seconds, bool json) {
    if (!json) {
        cli_put(stdout, name, 0);
        printf(": %s over %.3f s\n", cli_count(packets, "packet").text, seconds);
        return;
    }
    cli_json line = {0};
    cli_json_object(&line, NULL);
    cli_json_text(&line, "file", name);
    cli_json_count(&line, "packets", packets);
    cli_json_double(&line, "duration", seconds);
    cli_json_end(&line);
}

void cli_warn_of_cut(const char *path, double time) {
    sinew_error note;
    sinew_error_set(&note, SINEW_OK, "%s: the recording breaks off after %.3f s", path, time);
    cli_warn(note.message, NULL);
}
