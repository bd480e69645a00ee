/* One character in a world of its own, going through a script a frame at a time. */
#ifndef SINEW_CLI_GRAPH_STAGE_H
#define SINEW_CLI_GRAPH_STAGE_H

#include "asset.h"
#include "script.h"
#include "terrain.h"

/* Something that happened in a frame: an action, or else an event, whose strings and payload are
 * copies. */
typedef struct cli_happening {
    const sinew_item *action;
    sinew_event event;
} cli_happening;

typedef struct cli_save cli_save;

typedef struct cli_stage {
    const cli_asset *asset;
    cli_script script;
    sinew_world *world;
    sinew_character character;
    cli_terrain terrain;
    double travel; /* Its speed, on top of root motion. */
    uint32_t next_cue;
    sinew_error handler_error;
    cli_save *saves;

    /* Of the latest frame. */
    uint32_t frame;
    double time;
    sinew_transform motion;
    sinew_builder *payloads; /* Owns the copies; NULL until there is one. */
    cli_happening *happenings;
    uint32_t happening_count, happening_capacity;
    bool dump;
} cli_stage;

typedef struct cli_stage_desc {
    const cli_script_arguments *script;
    double dt, duration; /* As for cli_script_open. */
    uint32_t threads, terrain;
    sinew_isa isa;
} cli_stage_desc;

/* Plays the asset's graph, or with none, its clips by name. Close it even if opening fails. */
sinew_result cli_stage_open(cli_stage *stage, cli_asset *asset, const cli_stage_desc *desc,
                            sinew_error *error);
void cli_stage_close(cli_stage *stage);

/* Runs the next frame's actions, then its update, and unless the script is a recording, moves the
 * character by its root motion and its travel, and stands it on the terrain. */
sinew_result cli_stage_step(cli_stage *stage, sinew_error *error);

/* Tells of handlers that never ran, and of what the character had to put up with. */
void cli_stage_warn(const cli_stage *stage);

/* Steps through the machines that are running; start with *node 0. False after the last. */
bool cli_stage_next_state(const cli_stage *stage, uint32_t *node, const char **machine,
                          const char **state);

#endif
