#include "graph/nodes/nodes.h"

typedef struct mix_node {
    sinew_list inputs, weights;
    bool reset;
} mix_node;

#define OWNER mix_node
static const sinew_field fields[] = {
    FIELD(inputs, NODE, "The poses.", .flags = REQUIRED | SINEW_FIELD_LIST, .min_items = 1,
          .max_items = 1024),
    FIELD(weights, INPUT,
          "One for each input. They are divided by their sum, and a negative one counts as 0.",
          .flags = REQUIRED | SINEW_FIELD_LIST),
    RESET_FIELD,
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    const mix_node *node = definition;
    if (node->weights.count != node->inputs.count)
        sinew_build_fail(b, "weights", "there are %u for %u inputs", node->weights.count,
                         node->inputs.count);
    needs->state_size = (uint32_t)(node->inputs.count * sizeof(float));
}

static void update(sinew_update *u, const void *definition, void *state) {
    const mix_node *node = definition;
    float *weights = state, total = 0;
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        float weight = sinew_update_read(u, (const sinew_input *)node->weights.items + i);
        total += weights[i] = weight > 0 ? weight : 0;
    }
    if (total <= SN_WEIGHT_EPSILON) {
        sinew_update_child(u, NULL, 1);
        return;
    }
    for (uint32_t i = 0; i < node->inputs.count; i++)
        sn_update_input(u, sn_input_at(&node->inputs, i), weights[i] / total, node->reset);
}

const sinew_node_type sn_mix_node = {.name = "mix",
                                     .help = "Blends any number of poses by their weights. With no "
                                             "weight at all it gives the reference pose.",
                                     .fields = fields,
                                     .definition_size = sizeof(mix_node),
                                     .flags = SINEW_NODE_BLENDS,
                                     .build = build,
                                     .update = update};
