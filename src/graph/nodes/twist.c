#include "graph/nodes/control.h"

typedef struct bone_keys {
    sinew_skeleton_bone bone;
    double share;
} bone_keys;

typedef struct twist_node {
    const sinew_node *input;
    sinew_skeleton_bone source;
    sinew_list bones, axis;
    sinew_alpha alpha;
    sn_twist twist;
} twist_node;

#define OWNER bone_keys
static const sinew_field bone_fields[] = {
    FIELD(bone, BONE, "The bone.", .flags = REQUIRED),
    FIELD(share, NUMBER, "Of the twist. Negative for a bone below the source, to hold it back.",
          .fallback = 0.5, .min = -2, .max = 2),
    {0}};
#undef OWNER

#define OWNER twist_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose to change."),
    FIELD(source, BONE, "The bone whose twist from the reference pose is shared out.",
          .flags = REQUIRED),
    FIELD(bones, OBJECT, "Those that take a share.",
          .flags = REQUIRED | SINEW_FIELD_LIST | SINEW_FIELD_SHORTHAND, OF(bone_keys, bone_fields),
          .min_items = 1, .max_items = SINEW_MAX_IK_BONES),
    FIELD(axis, NUMBER, "Of the twist, in the reference pose. By default, along the limb.",
          THREE_NUMBERS),
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    twist_node *node = definition;
    sinew_twist_bone bones[SINEW_MAX_IK_BONES];
    for (uint32_t i = 0; i < node->bones.count; i++) {
        const bone_keys *keys = (const bone_keys *)node->bones.items + i;
        bones[i] = (sinew_twist_bone){keys->bone, .share = (float)keys->share};
    }
    sinew_twist_desc desc = {node->source, bones, node->bones.count,
                             .axis = sn_vector_of(&node->axis)};
    sinew_error cause;
    sn_node_passes(b, sn_prepare_twist(sn_graph_mesh(b->graph), &desc, &node->twist, &cause),
                   &cause);
    (void)needs;
}

static void spread(sinew_posing *posing, const void *arguments) {
    const twist_node *node = *(const twist_node *const *)arguments;
    if (sinew_posing_has(posing, node->source)) sn_spread_twist(posing, &node->twist);
}

static void update(sinew_update *u, const void *definition, void *state) {
    static const sinew_operation operation = {.name = "twist", .bones = spread};
    const twist_node *node = definition;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    sinew_update_base(u, node->input);
    sinew_update_modify(u, &operation, (const void *)&definition, alpha);
}

const sinew_node_type sn_twist_node = {
    .name = "twist",
    .help = "Shares a joint's twist out among the bones of its limb.",
    .fields = fields,
    .definition_size = sizeof(twist_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(float), .argument_size = sizeof(void *)},
    .build = build,
    .update = update,
    .describe = sn_describe_alpha};
