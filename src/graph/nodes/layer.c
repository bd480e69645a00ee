#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"

typedef struct layer_node {
    const sinew_node *base, *over;
    const sinew_mask *mask;
    sinew_alpha weight;
    uint32_t space, curves;
    bool reset;
} layer_node;

#define OWNER layer_node
static const sinew_field fields[] = {
    FIELD(base, NODE, "The pose below."),
    FIELD(over, NODE, "The pose on top."),
    FIELD(mask, MASK, "One of \"masks\". By default, all bones."),
    ALPHA_FIELD(weight, "Multiplies the mask.", 1),
    FIELD(space, CHOICE,
          "\"model\" keeps the layer's bones facing the way they "
          "do in it, however the base turns those above them.",
          .choices = "local|model"),
    FIELD(curves, CHOICE,
          "What the layer's curves do: blend in by the weight, "
          "override, take the larger value, or nothing.",
          .choices = "blend|override|max|base"),
    FIELD(reset, FLAG, "Start the layer afresh whenever it gains weight again."),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    if (((const layer_node *)definition)->space &&
        (b->at.kind == SN_LOCAL_ADDITIVE || b->at.kind == SN_MODEL_ADDITIVE))
        sinew_build_fail(b, "space", "additive poses cannot be layered in model space");
    (void)needs;
}

static void update(sinew_update *u, const void *definition, void *state) {
    static const uint16_t curve_flags[] = {0, SINEW_OP_CURVES_OVERRIDE, SINEW_OP_CURVES_MAX,
                                           SINEW_OP_CURVES_BASE};
    const layer_node *node = definition;
    sinew_op op = sinew_op_layer(node->mask, sinew_update_alpha(u, &node->weight, state));
    op.flags = (uint16_t)(curve_flags[node->curves] | (node->space ? SINEW_OP_MODEL_SPACE : 0));
    sinew_update_base(u, node->base);
    if (node->reset && op.weight > 0) sinew_update_reset_idle(u, node->over);
    sinew_update_over(u, node->over, op);
}

const sinew_node_type sn_layer_node = {.name = "layer",
                                       .help = "Puts one pose over another, bone by bone.",
                                       .fields = fields,
                                       .definition_size = sizeof(layer_node),
                                       .needs.state_size = sizeof(float),
                                       .build = build,
                                       .update = update,
                                       .describe = sn_describe_alpha};
