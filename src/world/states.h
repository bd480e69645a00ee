/* Finding machines and states by name. */
#ifndef SN_WORLD_STATES_H
#define SN_WORLD_STATES_H

#include "graph/machine/machine.h"
#include "graph/run/find.h"
#include "world/world.h"

/* With no name, the first in the graph. */
sinew_result sn_find_machine(const sinew_graph *graph, const char *name, const sn_machine **out,
                             sinew_error *error);

/* `name` may be NULL, and is for the message. Without a machine's name the state must be in just
 * one. */
sinew_result sn_find_state(const sn_character *character, const char *machine_name, sinew_id id,
                           const char *name, const sn_machine **machine, uint32_t *state,
                           sinew_error *error);

/* Visits the current nodes under a node or state, or with no name, of the whole graph. */
sinew_result sn_visit_named(const sn_character *character, const char *name, sn_visit_fn visit,
                            void *context, sinew_error *error);

#endif
