/* What happens to a character, and when: a script file, the command line, or both. */
#ifndef SINEW_CLI_GRAPH_SCRIPT_H
#define SINEW_CLI_GRAPH_SCRIPT_H

#include "items.h"

typedef struct cli_script_arguments {
    const char *path, *play, *montage;
    cli_texts sets;
    uint32_t frames, event_limit;
    cli_override seed;
    double duration, dt, travel;
} cli_script_arguments;

extern const cli_option cli_script_options[];
bool cli_script_given(const cli_script_arguments *arguments);

/* Adds the NAME=VALUE of --set to an object. */
sinew_result cli_read_setting(sinew_item *set, const char *setting, sinew_error *error);

/* An entry of "do". */
typedef struct cli_cue {
    const sinew_item *item;
    uint32_t frame; /* 0 for a handler. */
    uint32_t order;
    sinew_event_type on;
    const char *on_name;
    bool done;
} cli_cue;

typedef struct cli_script {
    const char *path;
    sinew_builder *store; /* Owns the items. */
    double dt;
    uint32_t frames;
    uint64_t seed;
    const sinew_item *graph_hash; /* Of a recording from the start. */
    bool is_recording;            /* Then it holds the game's own calls on root motion. */
    cli_cue *cues; /* The handlers, then the rest by frame; otherwise in written order. */
    uint32_t cue_count, handler_count;
} cli_script;

/* `dt` and `duration` apply if nothing else gives them. Close it even if opening fails. */
sinew_result cli_script_open(cli_script *script, const cli_script_arguments *arguments,
                             const sinew_load_options *limits, const sinew_model *model, double dt,
                             double duration, sinew_error *error);
void cli_script_close(cli_script *script);

/* The step of a frame. */
double cli_script_dt(const cli_script *script, uint32_t frame);
double cli_script_duration(const cli_script *script);

/* Puts the file and the item's place before the message. */
void cli_script_blame(const cli_script *script, const sinew_item *item, sinew_error *error);

#endif
