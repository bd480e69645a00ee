#include "world/states.h"

enum { MOST_OFFERED = 1024 };

sinew_result sn_find_machine(const sinew_graph *graph, const char *name, const sn_machine **out,
                             sinew_error *error) {
    const sinew_node *node = sn_graph_find_node(graph, name);
    for (uint32_t i = 0; !name && i < graph->machine_count; i++) {
        if (!node || graph->machines[i]->node->index < node->index) node = graph->machines[i]->node;
    }
    *out = node ? sn_machine_of(node) : NULL;
    if (*out) return SINEW_OK;
    if (!name) return FAIL(error, NOT_FOUND, "the graph has no state machine");
    const char *names[MOST_OFFERED];
    uint32_t count = sn_min_u32(graph->machine_count, MOST_OFFERED);
    for (uint32_t i = 0; i < count; i++) names[i] = graph->machines[i]->node->name;
    sn_names_missing(&SN_NAMES(names, count), "state machine", name, error);
    return SINEW_ERROR_NOT_FOUND;
}

static void offer_states(const sn_character *character, const sn_machine *only, const char *name,
                         sinew_error *error) {
    const sinew_graph *graph = character->instance.graph;
    const char *names[MOST_OFFERED];
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->machine_count; i++) {
        const sn_machine *m = graph->machines[i];
        if (only && i != only->index) continue;
        for (uint32_t k = character->settings.automatic; k < m->nodes.count && count < MOST_OFFERED;
             k++)
            names[count++] = m->states[k].name;
    }
    sn_names_missing(&SN_NAMES(names, count), character->settings.automatic ? "clip" : "state",
                     name, error);
}

sinew_result sn_find_state(const sn_character *character, const char *machine_name, sinew_id id,
                           const char *name, const sn_machine **machine, uint32_t *state,
                           sinew_error *error) {
    const sinew_graph *graph = character->instance.graph;
    const sn_machine *only = NULL;
    if (machine_name) TRY(sn_find_machine(graph, machine_name, &only, error));
    *machine = NULL;
    for (uint32_t i = 0; i < graph->machine_count; i++) {
        const sn_machine *m = graph->machines[i];
        int32_t index = only && m != only ? SINEW_NONE : sn_names_find_id(&m->state_names, id);
        if (index == SINEW_NONE) continue;
        if (*machine) {
            return FAIL(error, INVALID_ARGUMENT,
                        "both \"%s\" and \"%s\" have a state \"%s\"; name the machine",
                        (*machine)->node->name, m->node->name, m->states[index].name);
        }
        *machine = m;
        *state = (uint32_t)index;
    }
    if (*machine) return SINEW_OK;
    if (!name)
        return FAIL(error, NOT_FOUND, "no state has that id; play it by name to see the nearest");
    offer_states(character, only, name, error);
    return SINEW_ERROR_NOT_FOUND;
}

sinew_result sn_visit_named(const sn_character *character, const char *name, sn_visit_fn visit,
                            void *context, sinew_error *error) {
    sinew_update u = sn_update_at_rest(&character->instance);
    const sinew_node *node = sn_graph_find_node(u.graph, name);
    if (name && !node) {
        const sn_machine *machine;
        uint32_t state;
        sinew_result result =
            sn_find_state(character, NULL, sinew_id_of(name), name, &machine, &state, error);
        if (result == SINEW_ERROR_NOT_FOUND && error && !character->settings.automatic) {
            sinew_error nodes;
            sn_graph_missing_node(u.graph, name, &nodes);
            sinew_error_set(error, result, "%s; and %s", nodes.message, error->message);
        }
        TRY(result);
        node = machine->states[state].node;
    }
    uint64_t mode = sinew_float_mode_enter();
    if (node) sn_visit(&u, node, sn_frame_of(&u, node), visit, context);
    if (!name) sn_visit_all(&u, visit, context);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}
