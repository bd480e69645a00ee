#include "graph/nodes/control.h"

typedef struct joint_keys {
    sinew_skeleton_bone bone;
    double share, limit;
} joint_keys;

typedef struct look_at_node {
    sn_control control;
    sinew_list bones, forward, up, offset;
    double max_yaw, max_pitch;
    sinew_look_at_desc desc;
} look_at_node;

#define ANGLE_LIMIT .min = 0.001, .max = 180

#define OWNER joint_keys
static const sinew_field joint_fields[] = {
    FIELD(bone, BONE, "The bone.", .flags = REQUIRED),
    FIELD(share, NUMBER, "Of the turn, relative to the others'.", .fallback = 1, .min = 0.001,
          .max = 1000),
    FIELD(limit, NUMBER, "The most degrees that it turns, sideways and up or down.", ANGLE_LIMIT),
    {0}};
#undef OWNER

#define OWNER look_at_node
static const sinew_field fields[] = {
    CONTROL_INPUT_FIELD,
    FIELD(bones, OBJECT,
          "Those that turn, each below the one before. The last is the one that looks.",
          .flags = REQUIRED | SINEW_FIELD_LIST | SINEW_FIELD_SHORTHAND,
          OF(joint_keys, joint_fields), .min_items = 1, .max_items = SINEW_MAX_IK_BONES),
    TARGET_FIELDS("The point to look at."),
    FIELD(forward, NUMBER,
          "The way that it looks in the reference pose. By default a humanoid's, or else +Z.",
          THREE_NUMBERS),
    FIELD(up, NUMBER, "What it turns about, in the reference pose. By default +Y.", THREE_NUMBERS),
    FIELD(offset, NUMBER, "From the last bone to the eye, in the reference pose.", THREE_NUMBERS),
    FIELD(max_yaw, NUMBER, "The most degrees that it turns sideways from the input.", ANGLE_LIMIT),
    FIELD(max_pitch, NUMBER, "The same, up or down.", ANGLE_LIMIT),
    CONTROL_ALPHA_FIELD,
    {0}};

static void solve(sinew_posing *posing, const void *definition, const sn_aim *aim) {
    sinew_look_at_desc desc = ((const look_at_node *)definition)->desc;
    desc.target = aim->points[SN_TARGET_POINT];
    sn_look_at(posing, &desc);
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    static const sinew_operation operation = {.name = "look_at", .bones = sn_run_control};
    look_at_node *node = definition;
    sinew_look_joint *joints = SN_PILE_NEW(b->pile, sinew_look_joint, node->bones.count);
    if (!joints) return;
    for (uint32_t i = 0; i < node->bones.count; i++) {
        const joint_keys *keys = (const joint_keys *)node->bones.items + i;
        joints[i] = (sinew_look_joint){keys->bone, (float)keys->share,
                                       .limit = (float)(keys->limit * SN_DEGREE)};
    }
    node->desc = (sinew_look_at_desc){joints,
                                      node->bones.count,
                                      .forward = sn_vector_of(&node->forward),
                                      .up = sn_vector_of(&node->up),
                                      .offset = sn_vector_of(&node->offset),
                                      .max_yaw = (float)(node->max_yaw * SN_DEGREE),
                                      .max_pitch = (float)(node->max_pitch * SN_DEGREE)};
    sinew_error cause;
    const sinew_humanoid *humanoid = node->forward.count ? NULL : sn_try_humanoid(b, &cause);
    if (humanoid) node->desc.forward = sn_rotate(humanoid->facing, (sinew_vec3){0, 0, 1});
    sn_node_passes(b, sn_prepare_look_at(sn_graph_mesh(b->graph), &node->desc, &cause), &cause);
    node->control.moved[SN_TARGET_POINT] = joints[node->bones.count - 1].bone;
    node->control.operation = &operation;
    node->control.solve = solve;
    sn_build_control(b, &node->control);
    (void)needs;
}

const sinew_node_type sn_look_at_node = {
    .name = "look_at",
    .help = "Turns a chain of bones, such as a spine, neck and head, to look at a point.",
    .fields = fields,
    .definition_size = sizeof(look_at_node),
    .flags = SINEW_NODE_FULL,
    CONTROL_NEEDS,
    .build = build,
    .update = sn_update_control,
    .describe = sn_describe_alpha};
