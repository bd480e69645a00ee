#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/update.h"

typedef struct cached_node {
    const char *pose;
    uint32_t cache;
} cached_node;

#define OWNER cached_node
static const sinew_field fields[] = {FIELD(pose, TEXT, "One of \"poses\".", .flags = REQUIRED),
                                     {0}};

static void load(sinew_update *u, const cached_node *node, bool first) {
    sn_note_read(u, node->cache, first);
    sn_emit(u, sinew_op_load((uint16_t)node->cache, u->flow.share));
}

static void update(sinew_update *u, const void *definition, void *state) {
    load(u, definition, u->running->first);
    (void)state;
}

static void shortcut(sinew_update *u, const sinew_node *node) {
    sn_node_header *header = sn_header_of(node, u->flow.frame);
    bool first = !header->stamp;
    sn_stamp(u, header);
    load(u, node->definition, first);
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    ((cached_node *)definition)->cache =
        (uint32_t)sn_read_cache(b, sinew_item_get(b->at.node->item, "pose"));
    sn_room_add(&b->frame.room, (sn_room){.reads = 1}, 1);
    b->at.node->run = shortcut;
    (void)needs;
}

static void describe(const void *definition, const void *state, char *text, size_t size) {
    snprintf(text, size, "reads \"%s\"", ((const cached_node *)definition)->pose);
    (void)state;
}

const sinew_node_type sn_cached_node = {
    .name = "cached",
    .help = "Reads a cached pose, which is updated and computed once however many nodes read it.",
    .fields = fields,
    .definition_size = sizeof(cached_node),
    .flags = SINEW_NODE_BLENDS,
    .build = build,
    .update = update,
    .describe = describe};
