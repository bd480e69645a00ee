#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/update.h"

typedef struct snapshot_node {
    const char *pose;
    uint32_t index;
} snapshot_node;

#define OWNER snapshot_node
static const sinew_field fields[] = {
    FIELD(pose, TEXT, "The name that the game stores it under.", .flags = REQUIRED), {0}};

static const sinew_field copy_fields[] = {
    KEYED_FIELD("source", pose, TEXT, "The name that the game connects the other character to.",
                .flags = REQUIRED),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    snapshot_node *node = definition;
    node->index = sn_intern(b, &b->graph->snapshots, node->pose);
    (void)needs;
}

static void update(sinew_update *u, const void *definition, void *state) {
    sn_emit(u, sinew_op_pose(u->instance->snapshots[((const snapshot_node *)definition)->index],
                             u->flow.share));
    (void)state;
}

const sinew_node_type sn_snapshot_node = {
    .name = "snapshot",
    .help = "A pose that the game stored; until it does, the reference pose.",
    .fields = fields,
    .definition_size = sizeof(snapshot_node),
    .flags = SINEW_NODE_BLENDS | SINEW_NODE_FULL,
    .build = build,
    .update = update};

/* A snapshot that the world stores again before every frame. */
const sinew_node_type sn_copy_pose_node = {.name = "copy_pose",
                                           .help =
                                               "Another character's pose, by the names of its "
                                               "bones and curves; with none, the reference pose.",
                                           .fields = copy_fields,
                                           .definition_size = sizeof(snapshot_node),
                                           .flags = SINEW_NODE_BLENDS | SINEW_NODE_FULL,
                                           .build = build,
                                           .update = update};
