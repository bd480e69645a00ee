/* The actions that change the character's graph. */
#include "actions.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef sinew_result edit_fn(sinew_item *machine, const sinew_item *value, sinew_error *error);

static sinew_result edit(cli_stage *stage, edit_fn *change, const sinew_item *value,
                         sinew_error *error) {
    sinew_builder *builder;
    TRY(sinew_builder_from_graph(sinew_character_graph(stage->character), &builder, error));
    const char *name = cli_text_of(value, "machine");
    sinew_item *machine = sinew_builder_find_node(builder, name);
    const char *type = cli_text_of(machine, "type");

    /* With no such node the builder has noted the mistake, and the edit reports it. */
    sinew_result result = SINEW_OK;
    if (type && strcmp(type, "state_machine") != 0) {
        result = sinew_error_set(error, SINEW_ERROR_MISMATCH,
                                 "\"%s\" is a %s node, not a state machine", name, type);
    } else if (machine) {
        result = change(machine, value, error);
    }
    if (!result) result = sinew_character_edit(stage->character, builder, error);
    sinew_builder_destroy(builder);
    return result;
}

static sinew_result add_state(sinew_item *machine, const sinew_item *value, sinew_error *error) {
    const char *name = cli_text_of(value, "name");
    sinew_item *states = sinew_item_object(machine, "states");
    if (sinew_item_get(states, name)) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "there is a state \"%s\" already",
                               name);
    }
    cli_copy_item(states, name, sinew_item_get(value, "node"));
    const sinew_item *transitions = cli_member(value, "transitions");
    if (transitions) cli_copy_item(machine, "transitions", transitions);
    return SINEW_OK;
}

static sinew_result remove_state(sinew_item *machine, const sinew_item *value, sinew_error *error) {
    (void)error;
    sinew_item_remove_state(machine, cli_text_of(value, "name"));
    return SINEW_OK;
}

static sinew_result add_transition(sinew_item *machine, const sinew_item *value,
                                   sinew_error *error) {
    (void)error;
    sinew_item *transition = cli_copy_item(sinew_item_list(machine, "transitions"), NULL, value);
    sinew_item_remove(transition, sinew_item_get(transition, "machine"));
    return SINEW_OK;
}

static sinew_result remove_transition(sinew_item *machine, const sinew_item *value,
                                      sinew_error *error) {
    (void)error;
    sinew_item_remove_transitions(machine, cli_text_of(value, "from"), cli_text_of(value, "to"));
    return SINEW_OK;
}

sinew_result cli_do_add_state(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                              sinew_error *error) {
    (void)entry;
    return edit(stage, add_state, value, error);
}

sinew_result cli_do_remove_state(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                 sinew_error *error) {
    (void)entry;
    return edit(stage, remove_state, value, error);
}

sinew_result cli_do_add_transition(cli_stage *stage, const sinew_item *value,
                                   const sinew_item *entry, sinew_error *error) {
    (void)entry;
    return edit(stage, add_transition, value, error);
}

sinew_result cli_do_remove_transition(cli_stage *stage, const sinew_item *value,
                                      const sinew_item *entry, sinew_error *error) {
    (void)entry;
    return edit(stage, remove_transition, value, error);
}

sinew_result cli_do_reload(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                           sinew_error *error) {
    (void)entry;
    char *path = cli_path_beside(stage->script.path, sinew_item_text(value));
    if (!path) return FAIL_MEMORY(error);
    sinew_graph *graph;
    sinew_result result = cli_load_graph(path, stage->asset->arguments, &graph, error);
    if (!result) result = sinew_character_set_graph(stage->character, graph, error);
    sinew_graph_release(graph);
    free(path);
    return result;
}
