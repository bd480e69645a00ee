#include "graph/build/compiler.h"
#include "graph/machine/machine.h"
#include "graph/nodes/nodes.h"

/* Its machine reads the definition as a sinew_input. */
static const sinew_field fields[] = {{"when", SINEW_FIELD_INPUT, 0,
                                      "Must hold for any transition to pass through.",
                                      SN_FIELD_CONDITION, .fallback = 1},
                                     {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    const sinew_node *parent = b->at.node->parent;
    if (!parent || !sn_machine_of(parent))
        sinew_build_fail(b, NULL, "a conduit can only be a state of a state_machine");
    (void)definition;
    (void)needs;
}

const sinew_node_type sn_conduit_node = {.name = "conduit",
                                         .help = "A state with no pose. A transition into it fires "
                                                 "only if transitions lead on to a real state.",
                                         .fields = fields,
                                         .definition_size = sizeof(sinew_input),
                                         .flags = SINEW_NODE_BLENDS,
                                         .build = build};
