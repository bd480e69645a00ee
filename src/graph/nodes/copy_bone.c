#include "graph/nodes/nodes.h"

typedef struct copy_bone_node {
    const sinew_node *input;
    sinew_skeleton_bone from, to;
    bool translation, rotation, scale;
    uint32_t space;
    sinew_alpha alpha;
} copy_bone_node;

#define OWNER copy_bone_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose to change."),
    FIELD(from, BONE, "The bone to copy.", .flags = REQUIRED),
    FIELD(to, BONE, "The bone to change. Those below it follow.", .flags = REQUIRED),
    FIELD(translation, FLAG, "Whether to copy it.", .fallback = 1),
    FIELD(rotation, FLAG, "Whether to copy it.", .fallback = 1),
    FIELD(scale, FLAG, "Whether to copy it.", .fallback = 1),
    FIELD(space, CHOICE,
          "\"model\" puts one bone on the other; \"parent\" copies the local values.",
          .choices = "model|parent"),
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

static void bones(sinew_posing *posing, const void *arguments) {
    const copy_bone_node *node = *(const copy_bone_node *const *)arguments;
    if (!sinew_posing_has(posing, node->from)) return;
    sinew_transform from =
        (node->space ? sinew_posing_local : sinew_posing_model)(posing, node->from);
    sinew_transform to = (node->space ? sinew_posing_local : sinew_posing_model)(posing, node->to);
    if (node->translation) to.translation = from.translation;
    if (node->rotation) to.rotation = from.rotation;
    if (node->scale) to.scale = from.scale;
    (node->space ? sinew_posing_set_local : sinew_posing_set_model)(posing, node->to, to);
}

static const sinew_operation operation = {.name = "copy_bone", .bones = bones};

static void update(sinew_update *u, const void *definition, void *state) {
    const copy_bone_node *node = definition;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    sinew_update_base(u, node->input);
    sinew_update_modify(u, &operation, &definition, alpha);
}

const sinew_node_type sn_copy_bone_node = {
    .name = "copy_bone",
    .help = "Gives one bone another's transform.",
    .fields = fields,
    .definition_size = sizeof(copy_bone_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(float), .argument_size = sizeof(void *)},
    .update = update,
    .describe = sn_describe_alpha};
