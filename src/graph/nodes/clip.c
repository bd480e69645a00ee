#include "clip/playhead.h"
#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/playing.h"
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

SN_INLINE void play(sinew_update *u, const clip_node *node, sinew_player *player, float rate,
                    bool became_relevant) {
    sinew_weighted_clip clip = {node->clip, 1};
    sinew_playing playing = {&clip,
                             player,
                             1,
                             1,
                             rate,
                             node->looping,
                             .time = node->start,
                             .sync_group = node->sync.group,
                             .role = node->sync.role};
    sn_play_clips(u, &playing, 1, became_relevant);
}

static void update(sinew_update *u, const void *definition, void *state) {
    const clip_node *node = definition;
    play(u, node, state, sn_read(u, &node->rate), u->running->became_relevant);
}

static void shortcut(sinew_update *u, const sinew_node *own) {
    const clip_node *node = own->definition;
    sn_node_header *header = sn_header_of(own, u->flow.frame);
    bool became_relevant = !sn_is_live(u, header);
    play(u, node, sn_stamp(u, header), sn_read_direct(u, &node->rate), became_relevant);
}

/* A clip that nothing can ask about or follow, and that has no notifies or root motion, need not
 * wait for the end of the walk to advance. */
static void lone_shortcut(sinew_update *u, const sinew_node *own) {
    const clip_node *node = own->definition;
    sn_node_header *header = sn_header_of(own, u->flow.frame);
    sinew_player *player = (sinew_player *)(header + 1);
    const sn_take *take = &u->graph->takes[node->clip.index];
    double rate = (double)sn_read_direct(u, &node->rate) * u->state->rate * take->rate,
           step = rate * u->dt;
    if (player->flags != SN_PLAYER_LEADS || sn_overrides(u->instance)[node->clip.index] ||
        player->clip != node->clip.index || player->length != (float)take->length ||
        !sn_is_plain_step(player->time + step, take->length, step)) {
        shortcut(u, own);
        return;
    }
    sn_stamp(u, header);
    player->time += step;
    player->rate = (float)sn_clamp(rate, -FLT_MAX, FLT_MAX);
    player->weight = u->flow.weight;
    sn_emit(u, sinew_op_clip(take->clip, player->time, u->flow.share));
}

static bool is_lone(const sinew_build *b, const clip_node *node) {
    if (b->error_count || b->at.owner || b->at.node->name || node->sync.group) return false;
    const sn_take *take = &b->graph->takes[node->clip.index];
    return !take->travel && !take->marks.notify_count && !take->marks.warp_count;
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    clip_node *node = definition;
    node->looping = sn_looping_of(b, node->loop);
    node->sync.group = sinew_build_sync_group(b, node->sync.name);
    if (!node->rate.code) b->at.node->run = is_lone(b, node) ? lone_shortcut : shortcut;
    (void)needs;
}

const sinew_node_type sn_clip_node = {.name = "clip",
                                      .help = "Plays a clip.",
                                      .fields = fields,
                                      .definition_size = sizeof(clip_node),
                                      .flags = SINEW_NODE_BLENDS,
                                      .needs = {.state_size = sizeof(sinew_player), .players = 1},
                                      .build = build,
                                      .update = update};
