#include "graph/nodes/control.h"

typedef struct limit_keys {
    sinew_skeleton_bone bone;
    double cone, min, max;
    sinew_list hinge;
} limit_keys;

typedef struct fabrik_node {
    sn_control control;
    sinew_fabrik_desc desc;
    sinew_list limits;
    double cone;
    int32_t iterations;
} fabrik_node;

#define CONE .fallback = 180, .min = 0, .max = 180

#define OWNER limit_keys
static const sinew_field limit_fields[] = {
    FIELD(bone, BONE, "The joint.", .flags = REQUIRED),
    FIELD(cone, NUMBER, "Degrees within which its bone stays of its reference direction.", CONE),
    FIELD(hinge, NUMBER, "Or the one axis that it turns about, in the reference pose.",
          THREE_NUMBERS),
    FIELD(min, NUMBER, "Degrees about that.", .fallback = -180, .min = -180, .max = 180),
    FIELD(max, NUMBER, "Degrees about that.", .fallback = 180, .min = -180, .max = 180),
    {0}};
#undef OWNER

#define OWNER fabrik_node
static const sinew_field fields[] = {
    CONTROL_INPUT_FIELD,
    KEYED_FIELD("root", desc.root, BONE, "The first bone that turns.", .flags = REQUIRED),
    KEYED_FIELD("end", desc.end, BONE, "The bone that reaches.", .flags = REQUIRED),
    TARGET_FIELDS("Where the end goes."),
    END_ROTATION_FIELD,
    FIELD(limits, OBJECT, "How far joints may be from the reference pose.",
          .flags = SINEW_FIELD_LIST, OF(limit_keys, limit_fields), .max_items = SINEW_MAX_IK_BONES),
    FIELD(cone, NUMBER, "The cone of each joint that has no limit of its own.", CONE),
    FIELD(iterations, INTEGER, "The most. With no limit in the way, any number reaches.",
          .fallback = 12, .min = 1, .max = 256),
    CONTROL_ALPHA_FIELD,
    {0}};

static void solve(sinew_posing *posing, const void *definition, const sn_aim *aim) {
    sinew_fabrik_desc desc = ((const fabrik_node *)definition)->desc;
    desc.target = aim->points[SN_TARGET_POINT];
    desc.rotation = aim->rotation;
    sn_fabrik(posing, &desc);
}

/* Gives their count. */
static uint32_t list_limits(sinew_build *b, const fabrik_node *node, sinew_joint_limit *limits) {
    uint32_t count = 0;
    for (; count < node->limits.count; count++) {
        const limit_keys *keys = (const limit_keys *)node->limits.items + count;
        if (keys->min > keys->max)
            sinew_build_fail(b, "limits", "a hinge's min is %g, above its max of %g", keys->min,
                             keys->max);
        limits[count] = (sinew_joint_limit){keys->bone, (float)(keys->cone * SN_DEGREE),
                                            sn_vector_of(&keys->hinge),
                                            (float)(sn_min(keys->min, keys->max) * SN_DEGREE),
                                            .max = (float)(keys->max * SN_DEGREE)};
    }
    sn_rig rig = sn_resting_rig(sn_graph_mesh(b->graph));
    for (int32_t bone = sn_parent_in(rig, node->desc.end.index);
         node->cone < 180 && bone >= node->desc.root.index && count < SINEW_MAX_IK_BONES;
         bone = sn_parent_in(rig, bone)) {
        uint32_t i = 0;
        while (i < node->limits.count && limits[i].bone.index != bone) i++;
        if (i == node->limits.count)
            limits[count++] = (sinew_joint_limit){{bone}, .cone = (float)(node->cone * SN_DEGREE)};
    }
    return count;
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    static const sinew_operation operation = {.name = "fabrik", .bones = sn_run_control};
    fabrik_node *node = definition;
    sinew_joint_limit *limits = SN_PILE_NEW(b->pile, sinew_joint_limit, SINEW_MAX_IK_BONES);
    if (!limits) return;
    node->desc.limits = limits;
    node->desc.limit_count = list_limits(b, node, limits);
    node->desc.iterations = (uint32_t)node->iterations;
    sinew_error cause;
    sn_node_passes(b, sn_prepare_fabrik(sn_graph_mesh(b->graph), &node->desc, limits, &cause),
                   &cause);
    node->control.moved[SN_TARGET_POINT] = node->desc.end;
    node->control.operation = &operation;
    node->control.solve = solve;
    sn_build_control(b, &node->control);
    (void)needs;
}

const sinew_node_type sn_fabrik_node = {
    .name = "fabrik",
    .help = "Bends a chain of any length, such as a tail, to bring its end to a target.",
    .fields = fields,
    .definition_size = sizeof(fabrik_node),
    .flags = SINEW_NODE_FULL,
    CONTROL_NEEDS,
    .build = build,
    .update = sn_update_control,
    .describe = sn_describe_alpha};
