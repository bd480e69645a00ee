#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/playing.h"
#include "graph/run/values.h"
#include "graph/space.h"

typedef struct blend_space_node {
    sn_space space;
    sinew_input rate;
    double start;
    sinew_looping looping;
    bool loop;
    sn_sync_keys sync;
    sinew_notifying notifies;
} blend_space_node;

#define OWNER sn_sample_keys
static const sinew_field sample_fields[] = {SAMPLE_FIELDS(0), {0}};
#undef OWNER

#define OWNER blend_space_node
static const sinew_field fields[] = {
    KEYED_FIELD("x", space.axes[0], INPUT, "The place on the first axis.", .flags = REQUIRED),
    KEYED_FIELD("y", space.axes[1], INPUT, "The place on a second axis."),
    SAMPLES_FIELD(sample_fields),
    KEYED_FIELD("smooth_x", space.half_lives[0], NUMBER, "Follow x with this half-life in seconds.",
                SECONDS),
    KEYED_FIELD("smooth_y", space.half_lives[1], NUMBER, "The same for y.", SECONDS),
    KEYED_FIELD("wrap", space.wrap, NUMBER,
                "The period of x, such as 360, to join the last samples to the first.", .min = 1e-6,
                .max = 1e9),
    RATE_FIELD,
    START_FIELD,
    LOOP_FIELD,
    SYNC_FIELDS,
    FIELD(notifies, CHOICE, "Which samples fire their notifies.", .choices = "heaviest|all|none"),
    {0}};

SN_INLINE sinew_playing settings_of(const blend_space_node *node, float rate) {
    return (sinew_playing){.rate = rate,
                           .loop = node->looping,
                           .time = node->start,
                           .sync_group = node->sync.group,
                           .role = node->sync.role,
                           .notifying = node->notifies};
}

static void update(sinew_update *u, const void *definition, void *state) {
    const blend_space_node *node = definition;
    sn_point point = sn_space_follow(u, &node->space, state);
    sinew_playing playing = settings_of(node, sn_read(u, &node->rate));
    sn_space_play(u, &node->space, state, point, &playing);
}

/* For two clips on a plain axis. */
static void shortcut(sinew_update *u, const sinew_node *own) {
    const blend_space_node *node = own->definition;
    const sn_space *space = &node->space;
    sn_node_header *header = sn_header_of(own, u->flow.frame);
    float x = sn_read_direct(u, &space->axes[0]);
    sinew_weighted_clip clips[2];
    if (!sn_is_live(u, header) ||
        !sn_space_find_pair(space, (x - space->origin[0]) * space->scale[0], clips)) {
        sn_run_in_full(u, own);
        return;
    }
    sinew_playing playing = settings_of(node, sn_read_direct(u, &node->rate));
    playing.clips = clips;
    playing.players = sn_stamp(u, header);
    playing.clip_count = playing.player_count = 2;
    sn_space_state_in(space, playing.players)->position[0] = x;
    sn_play_clips(u, &playing, 2, false);
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    blend_space_node *node = definition;
    const sn_space *space = &node->space;
    node->looping = sn_looping_of(b, node->loop);
    node->sync.group = sinew_build_sync_group(b, node->sync.name);
    sn_space_build(b, &node->space, "y", needs);
    if (space->span_count && space->wrap == 0 && space->half_lives[0] == 0 &&
        !space->axes[0].code && !node->rate.code)
        b->at.node->run = shortcut;
}

static void describe(const void *definition, const void *state, char *text, size_t size) {
    const sn_space *space = &((const blend_space_node *)definition)->space;
    const float *position = sn_space_state_in(space, state)->position;
    snprintf(text, size, space->dimensions == 1 ? "x %g" : "x %g  y %g", (double)position[0],
             (double)position[1]);
}

const sinew_node_type sn_blend_space_node = {
    .name = "blend_space",
    .help = "Blends the clips around a point on one or two axes, and keeps them in step.",
    .fields = fields,
    .definition_size = sizeof(blend_space_node),
    .flags = SINEW_NODE_BLENDS,
    .build = build,
    .update = update,
    .describe = describe};
