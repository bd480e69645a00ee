#include "base/motion_maths.h"
#include "graph/nodes/nodes.h"

enum { ADD, REPLACE };
enum { PARENT, MODEL, BONE, WORLD };
enum { TRANSLATION, ROTATION, SCALE, CHANNELS };

typedef struct channel {
    sinew_vector_input value;
    uint32_t mode, space;
} channel;

typedef struct modify_bone_node {
    const sinew_node *input;
    sinew_skeleton_bone bone, parent;
    uint32_t mode, space;
    channel channels[CHANNELS];
    sinew_alpha alpha;
} modify_bone_node;

typedef struct arguments {
    const modify_bone_node *node;
    sinew_transform change, world;
} arguments;

#define OWNER modify_bone_node
#define MODES .choices = "add|replace"
#define SPACES .choices = "parent|model|bone|world"
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose to change."),
    FIELD(bone, BONE, "The bone. Those below it follow.", .flags = REQUIRED),
    KEYED_FIELD("translation", channels[TRANSLATION].value, VECTOR,
                "Left out, it stays as it is; and so for the next two."),
    KEYED_FIELD("rotation", channels[ROTATION].value, ROTATION,
                "Degrees of pitch, yaw and roll, about X, Y and Z; or a quaternion."),
    KEYED_FIELD("scale", channels[SCALE].value, VECTOR, "Adding a scale multiplies by it."),
    FIELD(mode, CHOICE, "Whether the values add to the bone's or replace them.", MODES),
    FIELD(space, CHOICE, "The frame that the values are in.", SPACES),
    KEYED_FIELD("rotation_mode", channels[ROTATION].mode, CHOICE,
                "For the rotation, in place of \"mode\".", MODES),
    KEYED_FIELD("rotation_space", channels[ROTATION].space, CHOICE,
                "For the rotation, in place of \"space\".", SPACES),
    KEYED_FIELD("scale_mode", channels[SCALE].mode, CHOICE, "For the scale, in place of \"mode\".",
                MODES),
    KEYED_FIELD("scale_space", channels[SCALE].space, CHOICE,
                "For the scale, in place of \"space\".", SPACES),
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    static const char *const modes[] = {"", "rotation_mode", "scale_mode"}, *const spaces[] = {
                                                                                "",
                                                                                "rotation_space",
                                                                                "scale_space"};
    modify_bone_node *node = definition;
    node->parent.index = sinew_skeleton_get_bone(sinew_build_skeleton(b), node->bone).parent;
    for (int i = 0; i < CHANNELS; i++) {
        if (!sinew_build_has(b, modes[i])) node->channels[i].mode = node->mode;
        if (!sinew_build_has(b, spaces[i])) node->channels[i].space = node->space;
    }
    (void)needs;
}

static void change_channel(sinew_transform *own, const sinew_transform *change, int which,
                           bool add) {
    if (which == TRANSLATION)
        own->translation =
            add ? sn_add(own->translation, change->translation) : change->translation;
    if (which == ROTATION)
        own->rotation =
            add ? sinew_quat_multiply(change->rotation, own->rotation) : change->rotation;
    if (which == SCALE) own->scale = add ? sn_times(own->scale, change->scale) : change->scale;
}

/* Takes the bone into the channel's space, changes it there, and brings just that channel back. */
static void bones(sinew_posing *posing, const void *data) {
    const arguments *a = data;
    const modify_bone_node *node = a->node;
    const sinew_transform before = sinew_posing_local(posing, node->bone);
    sinew_transform local = before;
    for (int i = 0; i < CHANNELS; i++) {
        const channel *c = &node->channels[i];
        if (!c->value.count) continue;
        sinew_transform parent = sinew_transform_identity(),
                        changed = c->space == BONE ? parent : before;
        bool outside = c->space == MODEL || c->space == WORLD;
        if (outside) parent = sinew_posing_model(posing, node->parent);
        if (c->space == WORLD) parent = sinew_transform_compose(a->world, parent);
        if (outside) changed = sinew_transform_compose(parent, changed);
        change_channel(&changed, &a->change, i, c->mode == ADD);
        if (outside) changed = sn_transform_relative(parent, changed);
        if (c->space == BONE) changed = sinew_transform_compose(before, changed);
        change_channel(&local, &changed, i, false);
    }
    sinew_posing_set_local(posing, node->bone, local);
}

static const sinew_operation operation = {.name = "modify_bone", .bones = bones};

static void update(sinew_update *u, const void *definition, void *state) {
    const modify_bone_node *node = definition;
    const channel *c = node->channels;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    arguments a = {.node = node, .world = sinew_update_world(u)};
    a.change.translation = sinew_update_vector(u, &c[TRANSLATION].value);
    if (c[ROTATION].value.count) a.change.rotation = sinew_update_rotation(u, &c[ROTATION].value);
    a.change.scale = sinew_update_vector(u, &c[SCALE].value);
    sinew_update_base(u, node->input);
    sinew_update_modify(u, &operation, &a, alpha);
}

const sinew_node_type sn_modify_bone_node = {
    .name = "modify_bone",
    .help = "Moves, turns or scales one bone.",
    .fields = fields,
    .definition_size = sizeof(modify_bone_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(float), .argument_size = sizeof(arguments)},
    .build = build,
    .update = update,
    .describe = sn_describe_alpha};
