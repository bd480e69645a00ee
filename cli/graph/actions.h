/* What a script can do. To add an action, write its function and give it a row in actions.c. */
#ifndef SINEW_CLI_GRAPH_ACTIONS_H
#define SINEW_CLI_GRAPH_ACTIONS_H

#include "shape.h"
#include "stage.h"

/* `value` has the shape of the action's key. `entry` holds it, and the keys beside it. */
typedef sinew_result cli_action_fn(cli_stage *stage, const sinew_item *value,
                                   const sinew_item *entry, sinew_error *error);

typedef struct cli_action {
    cli_key key;
    cli_action_fn *run; /* NULL for a key that is read elsewhere. */
    enum { CLI_ANYWHERE, CLI_IN_FRAMES, CLI_IN_HANDLERS } only;
    const char *beside; /* The action that it is an option of. */
} cli_action;

extern const cli_action cli_actions[];

const cli_action *cli_find_action(const char *name);

/* The name of an action that may be just a name. */
const char *cli_name_in(const sinew_item *value, const char *key);
/* From its "curve". */
sinew_easing cli_easing_of(const sinew_item *value);

/* In params.c. */
cli_action_fn cli_do_set, cli_do_trigger;
sinew_result cli_set_params(sinew_character character, const sinew_item *values,
                            sinew_error *error);

/* In montages.c. */
cli_action_fn cli_do_play_montage, cli_do_stop_montage, cli_do_jump_to_section, cli_do_link_section,
    cli_do_montage_rate, cli_do_pause_montage, cli_do_seek_montage;

/* In travel.c. */
#define CLI_MOTION_MODES "everything|montages|ignore|off"
cli_action_fn cli_do_motion_mode, cli_do_warp_target, cli_do_place;

/* In detail.c. */
#define CLI_HIDDEN_MODES "evaluate|update|montages|pause"
cli_action_fn cli_do_lod, cli_do_visible, cli_do_when_hidden, cli_do_pacing;

/* In saves.c. */
cli_action_fn cli_do_snapshot, cli_do_restore, cli_do_call;
void cli_forget_saves(cli_stage *stage);

/* In edits.c. */
cli_action_fn cli_do_add_state, cli_do_remove_state, cli_do_add_transition,
    cli_do_remove_transition, cli_do_reload;

#endif
