/* What is the same for every node: its type, name, place in a frame, and the room it needs. */
#include "base/hash.h"
#include "graph/build/compiler.h"
#include "graph/build/tables.h"
#include "graph/run/update.h"

#include <string.h>

enum { MOST_NODES = 1 << 20 };

typedef struct common_keys {
    const char *type, *name, *on_relevant, *on_update;
    int32_t max_lod;
    bool resume, final;
} common_keys;

#define OWNER common_keys
static const sinew_field common_fields[] = {
    FIELD(type, TEXT, "The kind of node.", .flags = REQUIRED),
    FIELD(name, TEXT,
          "Lets the game and expressions ask about it, and keeps its place when the graph is "
          "edited."),
    FIELD(on_relevant, TEXT, "A function of the host's, called when the node gains weight."),
    FIELD(on_update, TEXT, "A function of the host's, called before each of its updates."),
    FIELD(max_lod, INTEGER,
          "For a control, layer, additive or link: beyond this level of detail it just passes its "
          "base on.",
          .fallback = 255, .min = 0, .max = 255),
    FIELD(resume, FLAG,
          "For a state: if it is entered while still fading out, go on with it rather than start "
          "again."),
    FIELD(final, FLAG, "For a state: is_final() of its machine is true while it is current."),
    {0}};

const sinew_field *sinew_node_fields(void) {
    return common_fields;
}

/* A host's types come first, so that a later built-in one cannot take a name from them. */
static const sinew_node_type *type_at(const sn_source *source, uint32_t index) {
    return index < source->node_type_count
               ? source->node_types[index]
               : sinew_builtin_node_type(index - source->node_type_count);
}

static const sinew_node_type *find_type(sinew_build *b, const sinew_item *item, const char *name) {
    const sn_source *source = &b->graph->source;
    uint32_t count = 0;
    for (const sinew_node_type *type; (type = type_at(source, count)); count++) {
        if (strcmp(type->name, name) == 0) return type;
    }
    const char **names = SN_PILE_NEW(&b->scratch, const char *, count);
    for (uint32_t i = 0; names && i < count; i++) names[i] = type_at(source, i)->name;
    if (names)
        sn_look_up(b, sinew_item_get(item, "type"), &SN_NAMES(names, count), "node type", name);
    return NULL;
}

static int32_t find_function(sinew_build *b, const sinew_item *node, const char *key,
                             const char *name) {
    const sn_source *source = &b->graph->source;
    if (!name) return SINEW_NONE;
    return sn_look_up(b, sinew_item_get(node, key),
                      &SN_NAMES(source->functions, source->function_count), "function", name);
}

static uint64_t path_identity(const sinew_item *item, const sinew_node *parent) {
    if (parent && item == parent->item) return parent->identity;
    if (!item->parent) return 0;
    uint64_t step = item->key ? item->key_id : item->index;
    return sn_hash(path_identity(item->parent, parent) + 1, &step, sizeof step);
}

/* Nodes that share a name are told apart by their order. */
static uint64_t identity_of(const sinew_graph *graph, const sinew_node *node) {
    if (!node->name) return path_identity(node->item, node->parent);
    if (!(node->type->flags & SN_NODE_SHARES_NAME)) return sn_name_id(node->name);
    uint64_t words[] = {sn_name_id(node->name), 0};
    for (uint32_t i = 0; i < node->index; i++)
        words[1] += graph->nodes[i]->type == node->type && graph->nodes[i]->name &&
                    strcmp(graph->nodes[i]->name, node->name) == 0;
    return sn_hash(0, words, sizeof words);
}

static bool blends(const sinew_node *node) {
    return node->type->flags & SINEW_NODE_BLENDS;
}

/* A node that does more than blend needs a sum of its own if it is one term among others, and one
 * more for each input after its base. */
static uint32_t sums_below(const sinew_build *b) {
    const sinew_node *node = b->at.node;
    if (!node) return b->at.open_sums;
    bool fades = (node->type->flags & SN_NODE_OPENS_SUMS) ||
                 ((node->type->flags & SN_NODE_FADES) && b->graph->profile_count);
    if (blends(node) && !fades) return b->at.open_sums;
    bool shares = node->parent && blends(node->parent);
    return b->at.open_sums + shares + (fades || b->at.inputs > 0);
}

static void check_kind(sinew_build *b, const sinew_node *node) {
    uint32_t flags = node->type->flags;
    if (node->kind == SN_ANY_POSE) return;
    if (node->kind == SN_FULL_POSE ? flags & SINEW_NODE_ADDITIVE : flags & SINEW_NODE_FULL) {
        sn_refuse(b, node->item, SINEW_ERROR_MISMATCH, "\"%s\" gives %s, but %s is needed here",
                  node->type->name,
                  sn_kind_name(flags & SINEW_NODE_FULL ? SN_FULL_POSE : SN_LOCAL_ADDITIVE),
                  sn_kind_name(node->kind));
    }
    if (flags & SINEW_NODE_FULL) b->at.kind = SN_FULL_POSE;
}

static void list_node(sinew_build *b, const sinew_node ***list, uint32_t *count,
                      const sinew_node *node) {
    const sinew_node **entry;
    SN_APPEND(entry, b->pile, *list, *count);
    if (entry) *entry = node;
}

static void reserve(sinew_build *b, sinew_node *node) {
    sinew_graph *graph = b->graph;
    sinew_node_needs *needs = &node->needs;
    if ((uint64_t)needs->players * sizeof(sinew_player) > needs->state_size) {
        sn_refuse(b, node->item, SINEW_ERROR_INVALID_ARGUMENT,
                  "the state of \"%s\" has no room for its players", node->type->name);
    }
    node->offset = b->frame.size;
    b->frame.size = sn_sum_of(b->frame.size,
                              sizeof(sn_node_header) + (needs->state_size + UINT64_C(7)) / 8 * 8);

    /* A blend may need the reference pose. Any other may have a sum, a call and an op an input. */
    sn_room room = {.ops = sn_sum_of(blends(node) ? 1 : 3 + 2 * b->at.inputs, needs->players),
                    .voices = needs->players};
    if (!blends(node))
        room.argument_bytes =
            sn_sum_of(sizeof(sinew_call), (needs->argument_size + UINT64_C(7)) / 8 * 8);
    sn_room_add(&b->frame.room, room, 1);

    if (node->type->history_size) {
        node->history = graph->historian_count;
        list_node(b, &graph->historians, &graph->historian_count, node);
    }
    if (node->type->pre_update) list_node(b, &graph->pre_updated, &graph->pre_updated_count, node);
    node->latched = b->latched_size;
    b->latched_size = sn_sum_of(b->latched_size, (needs->latched_size + UINT64_C(7)) / 8 * 8);
    node->has_hooks = node->type->history_size || node->type->initialize ||
                      node->on_relevant != SINEW_NONE || node->on_update != SINEW_NONE;
    if (node->has_hooks) node->run = sn_run_in_full;
}

static void compile_definition(sinew_build *b, sinew_node *node, const common_keys *keys) {
    const sinew_node_type *type = node->type;
    const sinew_item *item = node->item;
    check_kind(b, node);
    sn_check_keys(b, item, type->fields, common_fields);
    node->on_relevant = find_function(b, item, "on_relevant", keys->on_relevant);
    node->on_update = find_function(b, item, "on_update", keys->on_update);
    if ((keys->resume || keys->final) &&
        !(node->owner && node->parent && node->parent->owner != node->owner))
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA,
                  "\"resume\" and \"final\" belong on a state's own node");
    if (sn_item_given(item, "max_lod") && !(type->flags & SN_NODE_PASSES) &&
        (type->flags & (SINEW_NODE_BLENDS | SINEW_NODE_ADDITIVE)))
        sn_refuse(b, sinew_item_get(item, "max_lod"), SINEW_ERROR_BAD_DATA,
                  "a %s has no base to pass on", type->name);
    if (b->at.open_sums == SINEW_MAX_PLAN_DEPTH - 2) {
        sn_refuse(b, item, SINEW_ERROR_LIMIT,
                  "layers and additives are nested too deeply here; move some into a cached pose");
        return;
    }
    void *definition = sn_pile_allocate(b->pile, 1, type->definition_size);
    if (!definition) return;
    node->definition = definition;
    /* Before the slots under it, so that the first slot is the outermost. */
    if (type->flags & SN_NODE_SLOT) sn_intern(b, &b->graph->slots, node->name);
    sn_read_fields(b, item, type->fields, definition);
    bool sound = !b->at.own_errors || (type->flags & SN_NODE_TOLERANT);
    if (type->build && sound && !b->pile->failed) type->build(b, definition, &node->needs);
    reserve(b, node);
}

static const sinew_node *compile_node(sinew_build *b, const sinew_item *item,
                                      const sn_position *outer) {
    sinew_graph *graph = b->graph;
    common_keys keys = {0};
    if (!sn_expect(b, item, SINEW_ITEM_OBJECT,
                   "a node, such as {\"type\": \"clip\", \"clip\": \"walk\"}"))
        return NULL;
    sn_read_fields(b, item, common_fields, &keys);
    const sinew_node_type *type = keys.type ? find_type(b, item, keys.type) : NULL;
    if (graph->node_count == MOST_NODES)
        sn_refuse(b, item, SINEW_ERROR_LIMIT, "the graph has more nodes than the limit of %d",
                  MOST_NODES);
    sinew_node *node = type && graph->node_count < MOST_NODES ? SN_PILE_NEW(b->pile, sinew_node, 1)
                                                              : NULL,
               **listed = NULL;
    if (node) SN_APPEND(listed, b->pile, graph->nodes, graph->node_count);
    if (!listed) return NULL;
    *node = (sinew_node){.run = sn_run_in_full,
                         .kind = (uint8_t)b->at.kind,
                         .resume = keys.resume,
                         .final = keys.final,
                         .type = type,
                         .needs = type->needs,
                         .max_lod = (uint8_t)keys.max_lod,
                         .name = type->flags & SN_NODE_SHARES_NAME ? keys.name
                                                                   : sn_scoped(b, keys.name),
                         .item = item,
                         .parent = outer->node,

                         .index = graph->node_count - 1,
                         .first_offset = b->frame.size,
                         .owner = b->at.owner,
                         .state = b->at.state};
    b->at.node = *listed = node;
    node->identity = identity_of(graph, node);
    compile_definition(b, node, &keys);
    node->end = graph->node_count;
    return node;
}

static const sinew_node *compile_child(sinew_build *b, const sinew_item *item,
                                       sn_position position) {
    position.open_sums = sn_min_u32(sums_below(b), SINEW_MAX_PLAN_DEPTH - 2);
    position.cache = b->at.cache;
    position.scope = b->at.scope;
    position.link = b->at.link;
    b->at.inputs++;
    if (!item || item->kind == SINEW_ITEM_NULL) {
        sn_room_add(&b->frame.room, (sn_room){.ops = 1}, 1);
        return NULL;
    }
    sn_position outer = b->at;
    b->at = position;
    const sinew_node *node = compile_node(b, item, &outer);
    b->at = outer;
    return node;
}

const sinew_node *sn_compile_node(sinew_build *b, const sinew_item *item, sn_kind kind) {
    return compile_child(b, item,
                         (sn_position){.kind = kind, .owner = b->at.owner, .state = b->at.state});
}

static void widen(sn_frame_needs *most, const sn_frame_needs *frame) {
    const sn_room *own = &most->room, *room = &frame->room;
    *most = (sn_frame_needs){
        sn_max_u32(most->size, frame->size),
        {sn_max_u32(own->ops, room->ops), sn_max_u32(own->argument_bytes, room->argument_bytes),
         sn_max_u32(own->voices, room->voices), sn_max_u32(own->reads, room->reads),
         sn_max_u32(own->events, room->events)},
        sn_max_u32(most->slots, frame->slots),
        sn_max_u32(most->spare_slots, frame->spare_slots)};
}

const sinew_node *sn_compile_state(sinew_build *b, const sinew_item *item, sn_kind kind) {
    sn_frame_needs outer = b->frame;
    b->frame = (sn_frame_needs){.room = sn_room_for_fade(b->graph)};
    const sinew_node *node = compile_child(
        b, item,
        (sn_position){.kind = kind, .owner = b->at.node->definition, .state = item->index});
    widen(&b->at.states, &b->frame);
    widen(&b->largest_state, &b->frame);
    b->frame = outer;
    return node;
}

const sinew_skeleton *sinew_build_skeleton(const sinew_build *b) {
    return sn_graph_mesh(b->graph)->skeleton;
}

const sinew_humanoid *sn_try_humanoid(sinew_build *b, sinew_error *why_not) {
    sinew_graph *graph = b->graph;
    if (!graph->humanoid && sinew_humanoid_create(sn_graph_mesh(graph), NULL, &graph->humanoid,
                                                  why_not) == SINEW_ERROR_OUT_OF_MEMORY)
        b->scratch.failed = true;
    return graph->humanoid;
}

const sinew_humanoid *sn_build_humanoid(sinew_build *b) {
    sinew_error cause = {0};
    if (!sn_try_humanoid(b, &cause))
        sn_refuse(b, b->at.node->item, cause.code, "the model: %s", cause.message);
    return b->graph->humanoid;
}

bool sinew_build_has(const sinew_build *b, const char *key) {
    return sn_item_given(b->at.node->item, key);
}

void *sinew_build_allocate(sinew_build *b, size_t count, size_t item_size) {
    return sn_pile_allocate(b->pile, count, item_size);
}

uint32_t sn_intern(sinew_build *b, sn_interned *set, const char *name) {
    int32_t index = name ? sn_names_find(&SN_NAMES(set->names, set->count), name) : 0;
    if (index != SINEW_NONE) return (uint32_t)index;
    if (set->count == SINEW_MAX_ITEM_MEMBERS) {
        sn_refuse(b, b->graph->source.tree.top, SINEW_ERROR_LIMIT,
                  "with \"%s\" it has more names of one kind than the limit of %u", name,
                  set->count);
        return 0;
    }
    const char **added;
    SN_APPEND(added, b->pile, set->names, set->count);
    if (added) *added = name;
    return added ? set->count - 1 : 0;
}

uint32_t sinew_build_sync_group(sinew_build *b, const char *name) {
    return name ? sn_intern(b, &b->graph->sync_groups, name) + 1 : 0;
}
