#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/update.h"

typedef struct inertial_node {
    const sinew_node *input;
    uint32_t method;
    double half_life;
    sinew_list exclude_bones, exclude_curves;
    sn_inertia_arguments arguments;
} inertial_node;

#define OWNER inertial_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose with inertial switches in it."),
    FIELD(method, CHOICE,
          "Decay the offset from the old pose, or let the old pose coast and fade from that.",
          .choices = "inertialize|dead_blend"),
    FIELD(half_life, NUMBER, "For dead_blend: seconds in which the old pose loses half its speed.",
          .fallback = 0.1, .min = 1e-4, .max = 1e3),
    FIELD(exclude_bones, BONE, "Bones that switch at once.", .flags = SINEW_FIELD_LIST),
    FIELD(exclude_curves, TEXT, "Curves that switch at once.", .flags = SINEW_FIELD_LIST),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    inertial_node *node = definition;
    const sinew_graph *graph = b->graph;
    bool *bones = SN_PILE_NEW(b->pile, bool, graph->slot_count);
    sinew_id *curves = SN_PILE_NEW(b->pile, sinew_id, node->exclude_curves.count);
    if (!bones || !curves) return;
    for (uint32_t i = 0; i < node->exclude_bones.count; i++)
        bones[sinew_build_skeleton(b)
                  ->slots[((const sinew_skeleton_bone *)node->exclude_bones.items)[i].index]] =
            true;
    for (uint32_t i = 0; i < node->exclude_curves.count; i++)
        curves[i] = sinew_id_of(((const char *const *)node->exclude_curves.items)[i]);
    node->arguments = (sn_inertia_arguments){NULL,
                                             node->method ? node->half_life : 0,
                                             graph->profile_slots,
                                             bones,
                                             graph->profile_count,
                                             graph->slot_count,
                                             curves,
                                             node->exclude_curves.count};
    (void)needs;
}

static void update(sinew_update *u, const void *definition, void *state) {
    const inertial_node *node = definition;
    sn_inertia_arguments arguments = node->arguments;
    arguments.history = sinew_update_history(u);
    if (arguments.history && !u->preview) sn_inertia_advance(arguments.history, u->dt);

    sn_own_sum(u);
    sn_flow outer = u->flow;
    u->flow.sink = SN_INERTIAL_SINK;
    u->flow.inertia = arguments.history;
    sn_run_node(u, node->input);
    u->flow = outer;
    if (arguments.history) sinew_update_modify(u, &sn_inertia_operation, &arguments, 1);
    (void)state;
}

static size_t history_size(const void *definition, const sinew_mesh *mesh) {
    (void)definition;
    return sn_inertia_size(mesh);
}

const sinew_node_type sn_inertial_node = {
    .name = "inertial",
    .help = "Smooths the inertial switches under it, with only the new pose playing.",
    .fields = fields,
    .definition_size = sizeof(inertial_node),
    .needs.argument_size = sizeof(sn_inertia_arguments),
    .build = build,
    .update = update,
    .history_size = history_size};
