#include "graph/nodes/nodes.h"
#include "graph/run/over.h"

typedef struct additive_node {
    sn_over over;
    const sinew_mask *mask;
} additive_node;

#define OWNER additive_node
#define FIELDS(kind)                                                                 \
    KEYED_FIELD("base", over.base, NODE, "The pose to add to."),                     \
        KEYED_FIELD("add", over.top, NODE,                                           \
                    "The difference, from additive clips or a \"difference\" node.", \
                    .flags = (kind)),                                                \
        FIELD(mask, MASK, "One of \"masks\". By default, all bones."),               \
        OVER_WEIGHT_FIELD("How much of the difference to add."),                     \
        KEYED_FIELD("reset", over.reset, FLAG,                                       \
                    "Start the difference afresh whenever it gains weight again.")

static const sinew_field local_fields[] = {FIELDS(SINEW_FIELD_ADDITIVE), {0}};
static const sinew_field model_fields[] = {FIELDS(SINEW_FIELD_MODEL_ADDITIVE), {0}};

static void build_local(sinew_build *b, void *definition, sinew_node_needs *needs) {
    additive_node *node = definition;
    node->over.op = sinew_op_add(node->mask, 0);
    sn_over_build(b, &node->over);
    (void)needs;
}

static void build_model(sinew_build *b, void *definition, sinew_node_needs *needs) {
    build_local(b, definition, needs);
    ((additive_node *)definition)->over.op.flags = SINEW_OP_MODEL_SPACE;
}

const sinew_node_type sn_additive_node = {
    .name = "additive",
    .help = "Adds a difference to a pose, in each bone's own frame.",
    .fields = local_fields,
    .definition_size = sizeof(additive_node),
    .flags = SINEW_NODE_FULL,
    .needs.state_size = sizeof(float),
    .build = build_local,
    .update = sn_over_update,
    .describe = sn_describe_alpha};

const sinew_node_type sn_model_additive_node = {
    .name = "model_additive",
    .help = "Adds a difference that turns bones about the model's axes.",
    .fields = model_fields,
    .definition_size = sizeof(additive_node),
    .flags = SINEW_NODE_FULL,
    .needs.state_size = sizeof(float),
    .build = build_model,
    .update = sn_over_update,
    .describe = sn_describe_alpha};
