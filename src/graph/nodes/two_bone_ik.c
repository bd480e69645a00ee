#include "graph/nodes/control.h"

typedef struct two_bone_node {
    sn_control control;
    sn_limb_keys limb;
    double soften, stretch;
    sinew_two_bone_desc desc;
} two_bone_node;

#define OWNER two_bone_node
static const sinew_field fields[] = {
    CONTROL_INPUT_FIELD,
    LIMB_FIELDS("end", "The hand or foot."),
    TARGET_FIELDS("Where the end goes."),
    KEYED_FIELD("pole", control.points[SN_POLE_POINT].value, VECTOR,
                "A point that the middle turns towards. Left out, it bends as the input does."),
    KEYED_FIELD("pole_bone", control.points[SN_POLE_POINT].anchor, TEXT,
                "A bone or socket for the pole, as for the target."),
    END_ROTATION_FIELD,
    FIELD(soften, NUMBER,
          "The last share of its length, over which it straightens ever more slowly.", .min = 0,
          .max = 1),
    FIELD(stretch, NUMBER, "The share by which its bones may grow to reach the target.", .min = 0,
          .max = 100),
    CONTROL_ALPHA_FIELD,
    {0}};

static void solve(sinew_posing *posing, const void *definition, const sn_aim *aim) {
    sinew_two_bone_desc desc = ((const two_bone_node *)definition)->desc;
    desc.target = aim->points[SN_TARGET_POINT];
    desc.pole = aim->points[SN_POLE_POINT];
    desc.rotation = aim->rotation;
    sn_two_bone(posing, &desc);
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    static const sinew_operation operation = {.name = "two_bone_ik", .bones = sn_run_control};
    two_bone_node *node = definition;
    sn_control *control = &node->control;
    node->desc = (sinew_two_bone_desc){sn_limb_of(b, &node->limb), .soften = (float)node->soften,
                                       .stretch = (float)node->stretch,
                                       .has_pole = sn_has_point(&control->points[SN_POLE_POINT])};
    sinew_error cause;
    sn_node_passes(b, sn_prepare_limb(sn_graph_mesh(b->graph), &node->desc.limb, &cause), &cause);
    control->moved[SN_TARGET_POINT] = node->desc.limb.end;
    control->moved[SN_POLE_POINT] = node->desc.limb.middle;
    control->operation = &operation;
    control->solve = solve;
    sn_build_control(b, control);
    (void)needs;
}

const sinew_node_type sn_two_bone_ik_node = {
    .name = "two_bone_ik",
    .help = "Bends an arm or a leg to bring its end as near to a target as its bones allow.",
    .fields = fields,
    .definition_size = sizeof(two_bone_node),
    .flags = SINEW_NODE_FULL,
    CONTROL_NEEDS,
    .build = build,
    .update = sn_update_control,
    .describe = sn_describe_alpha};
