#include "graph/nodes/nodes.h"

typedef struct additive_node {
    const sinew_node *base, *add;
    const sinew_mask *mask;
    sinew_alpha weight;
    bool reset;
} additive_node;

#define OWNER additive_node
#define FIELDS(kind)                                                                      \
    FIELD(base, NODE, "The pose to add to."),                                             \
        FIELD(add, NODE, "The difference, from additive clips or a \"difference\" node.", \
              .flags = (kind)),                                                           \
        FIELD(mask, MASK, "One of \"masks\". By default, all bones."),                    \
        ALPHA_FIELD(weight, "How much of the difference to add.", 1),                     \
        FIELD(reset, FLAG, "Start the difference afresh whenever it gains weight again.")

static const sinew_field local_fields[] = {FIELDS(SINEW_FIELD_ADDITIVE), {0}};
static const sinew_field model_fields[] = {FIELDS(SINEW_FIELD_MODEL_ADDITIVE), {0}};

static void add(sinew_update *u, const additive_node *node, float *memory, uint16_t flags) {
    sinew_op op = sinew_op_add(node->mask, sinew_update_alpha(u, &node->weight, memory));
    op.flags = flags;
    sinew_update_base(u, node->base);
    if (node->reset && op.weight > 0) sinew_update_reset_idle(u, node->add);
    sinew_update_over(u, node->add, op);
}

static void update_local(sinew_update *u, const void *definition, void *state) {
    add(u, definition, state, 0);
}

static void update_model(sinew_update *u, const void *definition, void *state) {
    add(u, definition, state, SINEW_OP_MODEL_SPACE);
}

const sinew_node_type sn_additive_node = {
    .name = "additive",
    .help = "Adds a difference to a pose, in each bone's own frame.",
    .fields = local_fields,
    .definition_size = sizeof(additive_node),
    .flags = SINEW_NODE_FULL,
    .needs.state_size = sizeof(float),
    .update = update_local,
    .describe = sn_describe_alpha};

const sinew_node_type sn_model_additive_node = {
    .name = "model_additive",
    .help = "Adds a difference that turns bones about the model's axes.",
    .fields = model_fields,
    .definition_size = sizeof(additive_node),
    .flags = SINEW_NODE_FULL,
    .needs.state_size = sizeof(float),
    .update = update_model,
    .describe = sn_describe_alpha};
