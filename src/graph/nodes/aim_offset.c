#include "graph/nodes/nodes.h"
#include "graph/run/over.h"
#include "graph/run/update.h"
#include "graph/space.h"

typedef struct aim_offset_node {
    const sinew_node *base;
    sinew_alpha weight;
    const sinew_mask *mask;
    sn_space space;
} aim_offset_node;

#define OWNER sn_sample_keys
static const sinew_field sample_fields[] = {SAMPLE_FIELDS(SINEW_FIELD_MODEL_ADDITIVE), {0}};
#undef OWNER

#define OWNER aim_offset_node
static const sinew_field fields[] = {
    FIELD(base, NODE, "The pose to aim."),
    KEYED_FIELD("yaw", space.axes[0], INPUT, "The place on the first axis.", .flags = REQUIRED),
    KEYED_FIELD("pitch", space.axes[1], INPUT, "The place on a second axis."),
    SAMPLES_FIELD(sample_fields),
    KEYED_FIELD("smooth", space.half_lives[0], NUMBER,
                "Follow both axes with this half-life in seconds.", SECONDS),
    FIELD(weight, ALPHA, "How much of the aim to apply.", .fallback = 1),
    FIELD(mask, MASK, "One of \"masks\". By default, all bones."),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    aim_offset_node *node = definition;
    node->space.half_lives[1] = node->space.half_lives[0];
    sn_space_build(b, &node->space, "pitch", needs);
}

static void update(sinew_update *u, const void *definition, void *state) {
    const aim_offset_node *node = definition;
    sinew_op op = sinew_op_add(
        node->mask,
        sinew_update_alpha(u, &node->weight, &sn_space_state_in(&node->space, state)->alpha));
    op.flags = SINEW_OP_MODEL_SPACE;
    sinew_update_base(u, node->base);
    sn_shares outer;
    sn_point point = sn_space_follow(u, &node->space, state);
    if (!sn_begin_over(u, &op, &outer)) return;
    sn_space_play(u, &node->space, state, point, &(sinew_playing){.rate = 1, .time = -1});
    sn_end_over(u, &op, &outer);
}

static void describe(const void *definition, const void *state, char *text, size_t size) {
    const sn_space_state *s =
        sn_space_state_in(&((const aim_offset_node *)definition)->space, state);
    snprintf(text, size, "yaw %g  pitch %g  alpha %.3f", (double)s->position[0],
             (double)s->position[1], (double)sn_snap_weight(s->alpha));
}

const sinew_node_type sn_aim_offset_node = {
    .name = "aim_offset",
    .help = "Aims a pose by a blend space of model-space additive clips.",
    .fields = fields,
    .definition_size = sizeof(aim_offset_node),
    .flags = SINEW_NODE_FULL,
    .build = build,
    .update = update,
    .describe = describe};
