#include "graph/nodes/nodes.h"

typedef struct blend_node {
    sinew_list inputs;
    sinew_alpha alpha;
    bool reset;
} blend_node;

#define OWNER blend_node
static const sinew_field fields[] = {FIELD(inputs, NODE, "The poses at alpha 0 and at alpha 1.",
                                           .flags = REQUIRED | SINEW_FIELD_LIST, .min_items = 2,
                                           .max_items = 2),
                                     FIELD(alpha, ALPHA, "The second input's share."),
                                     RESET_FIELD,
                                     {0}};

static void update(sinew_update *u, const void *definition, void *state) {
    const blend_node *node = definition;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    sn_update_input(u, sn_input_at(&node->inputs, 0), 1 - alpha, node->reset);
    sn_update_input(u, sn_input_at(&node->inputs, 1), alpha, node->reset);
}

const sinew_node_type sn_blend_node = {.name = "blend",
                                       .help = "Blends two poses.",
                                       .fields = fields,
                                       .definition_size = sizeof(blend_node),
                                       .flags = SINEW_NODE_BLENDS,
                                       .needs.state_size = sizeof(float),
                                       .update = update,
                                       .describe = sn_describe_alpha};
