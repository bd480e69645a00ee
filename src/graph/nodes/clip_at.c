#include "graph/nodes/nodes.h"

typedef struct clip_at_node {
    sinew_graph_clip clip;
    sinew_looping looping;
    sinew_input time;
    bool normalized, sweep, loop;
    sn_sync_keys sync;
} clip_at_node;

#define OWNER clip_at_node
static const sinew_field fields[] = {
    FIELD(clip, CLIP, "One of \"clips\", or of the model's.", .flags = REQUIRED),
    FIELD(time, INPUT, "Seconds into the clip."),
    FIELD(normalized, FLAG, "The time is a share of the clip's length."),
    FIELD(sweep, FLAG,
          "Play through the time between updates, the shorter way round a loop, rather than jump."),
    LOOP_FIELD,
    SYNC_FIELDS,
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    clip_at_node *node = definition;
    node->looping = sn_looping_of(b, node->loop);
    node->sync.group = sinew_build_sync_group(b, node->sync.name);
    (void)needs;
}

static void update(sinew_update *u, const void *definition, void *state) {
    const clip_at_node *node = definition;
    double time = sinew_update_read(u, &node->time);
    if (node->normalized) time *= sinew_clip_duration(sinew_update_clip(u, node->clip));
    sinew_update_play(
        u,
        &(sinew_playing){&(sinew_weighted_clip){node->clip, 1}, state, 1, 1, .loop = node->looping,
                         .clock = node->sweep ? SINEW_CLOCK_SWEEP : SINEW_CLOCK_SEEK, .time = time,
                         .sync_group = node->sync.group, .role = node->sync.role});
}

const sinew_node_type sn_clip_at_node = {
    .name = "clip_at",
    .help = "Shows a clip at a time that you give.",
    .fields = fields,
    .definition_size = sizeof(clip_at_node),
    .flags = SINEW_NODE_BLENDS,
    .needs = {.state_size = sizeof(sinew_player), .players = 1},
    .build = build,
    .update = update};
