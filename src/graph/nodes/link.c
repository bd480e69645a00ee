/* The three nodes that join graphs. A pose that is handed in is a cached pose, so the linked graph
 * may read it anywhere and any number of times, and it keeps its place when a layer is swapped. */
#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/values.h"

#include <string.h>

typedef struct binding {
    sinew_input value;
    uint32_t offset;
} binding;

typedef struct link_node {
    const char *graph;
    sinew_list inputs, params;
    const sinew_item *default_body;
    double duration;

    const sinew_node *body;
    int32_t first_input; /* The cached pose that shows when the body does not. */
    binding *bindings;
    uint32_t binding_count;
    uint64_t body_identity;
    bool is_post_process;
} link_node;

#define OWNER link_node
#define INPUTS_FIELD                                                                          \
    FIELD(inputs, NODE,                                                                       \
          "Poses for its \"input\" nodes, by name. The first shows when it is switched off.", \
          .flags = SINEW_FIELD_MAP | SN_FIELD_LATER)

static const sinew_field link_fields[] = {
    FIELD(graph, TEXT, "One of \"graphs\", which only this node may link.", .flags = REQUIRED),
    INPUTS_FIELD,
    FIELD(params, ANY,
          "Values for its parameters. Any other is shared with a parameter of the same name and "
          "type here.",
          .flags = SINEW_FIELD_MAP),
    {0}};

static const sinew_field layer_fields[] = {
    KEYED_FIELD("body", default_body, NODE,
                "What it does until a graph's layer is linked in its place.",
                .flags = SN_FIELD_LATER),
    INPUTS_FIELD,
    FIELD(graph, TEXT, "One of \"graphs\", whose layer of this name is linked."),
    FIELD(duration, NUMBER, "Seconds of inertial blend when an edit changes the body.", SECONDS),
    {0}};

static void bind_param(sinew_build *b, link_node *node, const sn_scope *inner,
                       const sinew_item *item) {
    sinew_graph *graph = b->graph;
    int32_t index = sn_look_up(b, item, &graph->param_names, "parameter",
                               sn_pile_join(b->pile, inner->prefix, item->key, ""));
    if (index == SINEW_NONE) return;
    const sn_param *param = &graph->params[index];
    sinew_vector_input value = {.count = 0};
    if (param->size == 1) {
        sn_compile_input(b, item, 0, &value.parts[value.count++]);
    } else if (param->size <= 4) {
        sn_read_value(
            b, item,
            &(sinew_field){.kind = param->size == 3 ? SINEW_FIELD_VECTOR : SINEW_FIELD_ROTATION},
            &value);
    }
    if (value.count != param->size && !b->at.own_errors)
        sn_refuse(b, item, SINEW_ERROR_MISMATCH,
                  param->size == 4 ? "a quaternion needs four values"
                                   : "a transform is shared by name, not bound");
    for (uint32_t i = 0; i < value.count; i++) {
        binding *added;
        SN_APPEND(added, b->pile, node->bindings, node->binding_count);
        if (added) *added = (binding){value.parts[i], param->offset + i};
    }
}

static void compile_body(sinew_build *b, link_node *node, sn_scope *inner, const sinew_item *body) {
    const sinew_item *item = b->at.node->item;
    node->is_post_process =
        !b->at.node->parent && item == sinew_item_get(b->graph->source.tree.top, "post_process");
    const sinew_item *inputs =
        node->is_post_process ? b->graph->source.tree.top : sn_item_given(item, "inputs");
    const sinew_item *first =
        node->is_post_process ? sinew_item_get(inputs, "root") : sinew_item_first(inputs);
    if (node->is_post_process) sn_declare_input(b, first);
    EACH_ITEM(input, node->is_post_process ? NULL : inputs) sn_declare_input(b, input);

    node->first_input = SINEW_NONE;
    if (first && (!body || node->is_post_process || sinew_build_has(b, "max_lod")))
        node->first_input = sn_read_cache_at(b, item, first);
    sn_room_add(&b->frame.room, (sn_room){.reads = 1}, 1);
    sn_position outer = b->at;
    b->at.scope = inner ? inner : outer.scope;
    b->at.link = item;
    if (inner) inner->link = item;
    node->body = sn_compile_node(b, body, b->at.kind);
    node->body_identity = node->body ? node->body->identity : 0;
    b->at.scope = outer.scope;
    b->at.link = outer.link;
}

static void build_link(sinew_build *b, void *definition, sinew_node_needs *needs) {
    link_node *node = definition;
    const sinew_item *item = b->at.node->item;
    sn_scope *inner = sn_find_scope(b, sinew_item_get(item, "graph"));
    if (!inner) return;
    if (inner->link)
        sinew_build_fail(
            b, "graph",
            "\"%s\" is linked already; for a second copy, list it again under another key",
            node->graph);
    if (!sn_item_given(inner->document, "root"))
        sinew_build_fail(b, "graph", "\"%s\" has no \"root\"", node->graph);
    if (b->at.own_errors) return;
    EACH_ITEM(param, sn_item_given(item, "params")) bind_param(b, node, inner, param);
    compile_body(b, node, inner, sn_item_given(inner->document, "root"));
    (void)needs;
}

static void build_layer(sinew_build *b, void *definition, sinew_node_needs *needs) {
    link_node *node = definition;
    const char *name = sinew_item_text(sinew_item_get(b->at.node->item, "name"));
    if (!name) sinew_build_fail(b, NULL, "\"name\" is missing");
    sn_scope *inner =
        node->graph ? sn_find_scope(b, sinew_item_get(b->at.node->item, "graph")) : NULL;
    const sinew_item *body =
        inner ? sn_item_given(sn_item_given(inner->document, "layers"), name) : node->default_body;
    if (inner && name && !body)
        sinew_build_fail(b, "graph", "\"%s\" has no layer \"%s\"", node->graph, name);
    if (!b->at.own_errors) compile_body(b, node, inner, body);
    (void)needs;
}

static void read_cache(sinew_update *u, int32_t cache) {
    if (cache == SINEW_NONE) {
        sn_run_node(u, NULL);
        return;
    }
    sn_note_read(u, (uint32_t)cache, u->running->first);
    sn_emit(u, sinew_op_load((uint16_t)cache, u->flow.share));
}

static void update(sinew_update *u, const void *definition, void *state) {
    const link_node *node = definition;
    uint64_t *identity = state;
    bool is_new =
        *identity != node->body_identity ||
        (node->body && !sn_header_of(node->body, u->flow.frame)->stamp && !sn_is_beyond_lod(u));
    if (is_new && !u->running->first && node->duration > 0)
        sn_request_inertia(u, node->duration, SINEW_NONE);
    *identity = node->body_identity;
    if (!node->body || sn_is_beyond_lod(u) ||
        (node->is_post_process && u->state->view.no_post_process)) {
        read_cache(u, node->first_input);
        return;
    }
    for (uint32_t i = 0; i < node->binding_count; i++)
        u->state->params[node->bindings[i].offset] = sn_read(u, &node->bindings[i].value);
    sn_run_node(u, node->body);
}

/* An identity is only compared. */
static bool check_state(const void *definition, const void *state) {
    (void)definition;
    (void)state;
    return true;
}

const sinew_node_type sn_link_node = {.name = "link",
                                      .help = "Runs another graph, which shares this one's "
                                              "montages, sync groups, events and root motion.",
                                      .fields = link_fields,
                                      .definition_size = sizeof(link_node),
                                      .flags = SINEW_NODE_BLENDS | SN_NODE_PASSES,
                                      .needs.state_size = sizeof(uint64_t),
                                      .build = build_link,
                                      .update = update,
                                      .check_state = check_state};

const sinew_node_type sn_linked_layer_node = {
    .name = "linked_layer",
    .help = "A part of the graph that the game can swap. It needs a name. With no body, its first "
            "input shows.",
    .fields = layer_fields,
    .definition_size = sizeof(link_node),
    .flags = SINEW_NODE_BLENDS | SN_NODE_PASSES,
    .needs.state_size = sizeof(uint64_t),
    .build = build_layer,
    .update = update,
    .check_state = check_state};

typedef struct input_node {
    const char *pose;
    int32_t cache;
} input_node;

#undef OWNER
#define OWNER input_node
static const sinew_field input_fields[] = {
    FIELD(pose, TEXT, "One of the linking node's \"inputs\". By default, the first."), {0}};

/* A graph that nothing links can be built and tried by itself, with the reference pose for its
 * inputs. */
static void build_input(sinew_build *b, void *definition, sinew_node_needs *needs) {
    input_node *node = definition;
    const sinew_item *top = b->graph->source.tree.top,
                     *link = b->at.link ? b->at.link : b->at.scope->link,
                     *inputs = sn_item_given(link, "inputs");
    const sinew_item *input = link && link == sinew_item_get(top, "post_process")
                                  ? sinew_item_get(top, "root")
                              : node->pose ? sinew_item_get(inputs, node->pose)
                                           : sinew_item_first(inputs);
    node->cache = input ? sn_read_cache_at(b, b->at.node->item, input) : SINEW_NONE;
    sn_room_add(&b->frame.room, (sn_room){.reads = 1}, 1);
    if (input || !node->pose || !inputs) return;
    const char *names[SINEW_MAX_STORED_POSES];
    uint32_t count = 0;
    EACH_ITEM(other, inputs) {
        if (count < SINEW_MAX_STORED_POSES) names[count++] = other->key;
    }
    sn_look_up(b, sinew_item_get(b->at.node->item, "pose"), &SN_NAMES(names, count), "input",
               node->pose);
    (void)needs;
}

static void update_input(sinew_update *u, const void *definition, void *state) {
    read_cache(u, ((const input_node *)definition)->cache);
    (void)state;
}

const sinew_node_type sn_input_node = {
    .name = "input",
    .help = "In a linked graph, a layer or a post-process graph: a pose that is handed in.",
    .fields = input_fields,
    .definition_size = sizeof(input_node),
    .flags = SINEW_NODE_BLENDS,
    .build = build_input,
    .update = update_input};
