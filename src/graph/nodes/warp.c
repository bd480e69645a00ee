/* Stride and orientation warping. */
#include "graph/nodes/control.h"

typedef struct warp_node {
    const sinew_node *input;
    sinew_input amount;
    sinew_vector_input direction;
    double smooth;
    sinew_alpha alpha;
    sn_legs_keys keys;
    sn_legs legs;
} warp_node;

typedef struct warp_state {
    float alpha, amount;
} warp_state;

typedef struct arguments {
    const warp_node *node;
    sinew_vec3 direction;
    float amount;
} arguments;

#define OWNER warp_node
#define SMOOTH_FIELD FIELD(smooth, NUMBER, "Follows that with this half-life in seconds.", SECONDS)

static const sinew_field stride_fields[] = {
    FIELD(input, NODE, "The pose to change."),
    KEYED_FIELD("scale", amount, INPUT,
                "Multiplies the stride: the speed that the body moves at, over that of its clips.",
                .flags = REQUIRED),
    SMOOTH_FIELD,
    FIELD(direction, VECTOR, "Of the stride, in model space. By default, forward."),
    LEGS_FIELDS,
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

static const sinew_field orientation_fields[] = {
    FIELD(input, NODE, "The pose to change."),
    KEYED_FIELD(
        "angle", amount, INPUT,
        "Degrees to the left, from the way that its clips go to the way that the body does.",
        .flags = REQUIRED),
    SMOOTH_FIELD,
    KEYED_FIELD("spine", keys.spine, BONE,
                "The bones that turn the upper body back. By default, a humanoid's.",
                .flags = SINEW_FIELD_LIST, .max_items = SN_MOST_SPINE),
    LEGS_FIELDS,
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    warp_node *node = definition;
    sn_build_legs(b, &node->keys, &node->legs);
    (void)needs;
}

static void warp(sinew_update *u, const warp_node *node, warp_state *state, double amount,
                 const sinew_operation *operation) {
    float alpha = sinew_update_alpha(u, &node->alpha, &state->alpha);
    arguments a = {node, sinew_update_vector(u, &node->direction),
                   sn_smooth(u, (float)amount, node->smooth, &state->amount)};
    sinew_update_base(u, node->input);
    sinew_update_modify(u, operation, &a, alpha);
}

static void warp_stride(sinew_posing *posing, const void *data) {
    const arguments *a = data;
    sn_warp_stride(posing, &a->node->legs, a->direction, a->amount);
}

static void update_stride(sinew_update *u, const void *definition, void *state) {
    static const sinew_operation operation = {.name = "stride_warp", .bones = warp_stride};
    const warp_node *node = definition;
    warp(u, node, state, sn_clamp(sn_read(u, &node->amount), 0, 100), &operation);
}

static void warp_orientation(sinew_posing *posing, const void *data) {
    const arguments *a = data;
    sn_warp_orientation(posing, &a->node->legs, a->amount * SN_DEGREE);
}

static void update_orientation(sinew_update *u, const void *definition, void *state) {
    static const sinew_operation operation = {.name = "orientation_warp",
                                              .bones = warp_orientation};
    const warp_node *node = definition;
    warp(u, node, state, sn_wrap_angle(sn_read(u, &node->amount) * SN_DEGREE) / SN_DEGREE,
         &operation);
}

static void describe(const void *definition, const void *state, char *text, size_t size) {
    const warp_state *own = state;
    (void)definition;
    snprintf(text, size, "by %.3g  alpha %.3f", (double)own->amount,
             (double)sn_snap_weight(own->alpha));
}

#define WARP_TYPE                                                                    \
    .definition_size = sizeof(warp_node), .flags = SINEW_NODE_FULL,                  \
    .needs = {.state_size = sizeof(warp_state), .argument_size = sizeof(arguments)}, \
    .build = build, .describe = describe

const sinew_node_type sn_stride_warp_node = {
    .name = "stride_warp",
    .help = "Lengthens or shortens the steps of a walk, and lowers the pelvis to suit.",
    .fields = stride_fields,
    .update = update_stride,
    WARP_TYPE};

const sinew_node_type sn_orientation_warp_node = {
    .name = "orientation_warp",
    .help = "Turns the legs to walk another way, while the upper body faces as it did.",
    .fields = orientation_fields,
    .update = update_orientation,
    WARP_TYPE};
