#include "graph/nodes/nodes.h"
#include "graph/run/update.h"

typedef struct difference_node {
    const sinew_node *input, *base;
} difference_node;

#define OWNER difference_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "A full pose.", .flags = SINEW_FIELD_FULL),
    FIELD(base, NODE, "The full pose to subtract. By default, the reference pose.",
          .flags = SINEW_FIELD_FULL),
    {0}};

static void update(sinew_update *u, const void *definition, void *state) {
    const difference_node *node = definition;
    sinew_op op = sinew_op_subtract();
    if (u->running->node->kind == SN_MODEL_ADDITIVE) op.flags = SINEW_OP_MODEL_SPACE;
    sinew_update_base(u, node->input);
    sinew_update_over(u, node->base, op);
    (void)state;
}

const sinew_node_type sn_difference_node = {
    .name = "difference",
    .help = "Makes an additive pose from two full ones, in the space of the node that adds it.",
    .fields = fields,
    .definition_size = sizeof(difference_node),
    .flags = SINEW_NODE_ADDITIVE,
    .update = update};
