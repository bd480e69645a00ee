#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/over.h"

typedef struct layer_node {
    sn_over over;
    const sinew_mask *mask;
    uint32_t space, curves;
} layer_node;

#define OWNER layer_node
static const sinew_field fields[] = {
    KEYED_FIELD("base", over.base, NODE, "The pose below."),
    KEYED_FIELD("over", over.top, NODE, "The pose on top."),
    FIELD(mask, MASK, "One of \"masks\". By default, all bones."),
    OVER_WEIGHT_FIELD("Multiplies the mask."),
    FIELD(space, CHOICE,
          "\"model\" keeps the layer's bones facing the way they "
          "do in it, however the base turns those above them.",
          .choices = "local|model"),
    FIELD(curves, CHOICE,
          "What the layer's curves do: blend in by the weight, "
          "override, take the larger value, or nothing.",
          .choices = "blend|override|max|base"),
    KEYED_FIELD("reset", over.reset, FLAG,
                "Start the layer afresh whenever it gains weight again."),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    static const uint16_t curve_flags[] = {0, SINEW_OP_CURVES_OVERRIDE, SINEW_OP_CURVES_MAX,
                                           SINEW_OP_CURVES_BASE};
    layer_node *node = definition;
    if (node->space && (b->at.kind == SN_LOCAL_ADDITIVE || b->at.kind == SN_MODEL_ADDITIVE))
        sinew_build_fail(b, "space", "additive poses cannot be layered in model space");
    node->over.op = sinew_op_layer(node->mask, 0);
    node->over.op.flags =
        (uint16_t)(curve_flags[node->curves] | (node->space ? SINEW_OP_MODEL_SPACE : 0));
    sn_over_build(b, &node->over);
    (void)needs;
}

const sinew_node_type sn_layer_node = {.name = "layer",
                                       .help = "Puts one pose over another, bone by bone.",
                                       .fields = fields,
                                       .definition_size = sizeof(layer_node),
                                       .needs.state_size = sizeof(float),
                                       .build = build,
                                       .update = sn_over_update,
                                       .describe = sn_describe_alpha};
