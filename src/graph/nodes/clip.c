#include "graph/nodes/nodes.h"
#include "graph/run/players.h"
#include "graph/run/values.h"

typedef struct clip_node {
    sinew_graph_clip clip;
    sinew_looping looping;
    sinew_input rate;
    double start;
    bool loop;
    sn_sync_keys sync;
} clip_node;

#define OWNER clip_node
static const sinew_field fields[] = {
    FIELD(clip, CLIP, "One of \"clips\", or of the model's.", .flags = REQUIRED),
    RATE_FIELD,
    START_FIELD,
    LOOP_FIELD,
    SYNC_FIELDS,
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    clip_node *node = definition;
    node->looping = sn_looping_of(b, node->loop);
    node->sync.group = sinew_build_sync_group(b, node->sync.name);
    (void)needs;
}

static void update(sinew_update *u, const void *definition, void *state) {
    const clip_node *node = definition;
    sn_play_one(u, &(sinew_playing){&(sinew_weighted_clip){node->clip, 1}, state, 1, 1,
                                    sn_read(u, &node->rate), node->looping, .time = node->start,
                                    .sync_group = node->sync.group, .role = node->sync.role});
}

const sinew_node_type sn_clip_node = {.name = "clip",
                                      .help = "Plays a clip.",
                                      .fields = fields,
                                      .definition_size = sizeof(clip_node),
                                      .flags = SINEW_NODE_BLENDS,
                                      .needs = {.state_size = sizeof(sinew_player), .players = 1},
                                      .build = build,
                                      .update = update};
