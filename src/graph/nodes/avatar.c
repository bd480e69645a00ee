#include "graph/nodes/nodes.h"
#include "graph/run/update.h"
#include "humanoid/secondary.h"

#include <string.h>

typedef struct avatar_node {
    const sinew_node *input;
    bool constraints, springs;
    sinew_vector_input wind;
    sinew_alpha alpha;
} avatar_node;

typedef struct arguments {
    void *history; /* NULL for no springs. */
    sinew_transform world;
    sinew_vec3 wind;
    bool constraints;
} arguments;

#define OWNER avatar_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose to finish."),
    FIELD(constraints, FLAG, "Whether twist bones and the like follow their sources.",
          .fallback = 1),
    FIELD(springs, FLAG, "Whether hair and clothes swing.", .fallback = 1),
    FIELD(wind, VECTOR, "Added to the springs' gravity, in the world's axes."),
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

static void bones(sinew_posing *posing, const void *data) {
    const arguments *a = data;
    if (a->constraints) sn_run_constraints(posing);
    if (a->history)
        sn_run_springs(posing, sinew_posing_mesh(posing)->avatar, a->history, &a->world, a->wind);
}

static const sinew_operation operation = {.name = "avatar", .bones = bones};

static void update(sinew_update *u, const void *definition, void *state) {
    const avatar_node *node = definition;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    arguments a = {node->springs ? sinew_update_history(u) : NULL, sinew_update_world(u),
                   sinew_update_vector(u, &node->wind), node->constraints};
    if (a.history && alpha <= SN_WEIGHT_EPSILON)
        memset(a.history, 0, sn_springs_size(u->instance->mesh->avatar));
    if (a.history) sn_springs_advance(a.history, u->dt);
    sinew_update_base(u, node->input);
    sinew_update_modify(u, &operation, &a, alpha);
}

static size_t history_size(const void *definition, const sinew_mesh *mesh) {
    return ((const avatar_node *)definition)->springs ? sn_springs_size(mesh->avatar) : 0;
}

const sinew_node_type sn_avatar_node = {
    .name = "avatar",
    .help = "Runs the mesh's node constraints and then its spring bones. It belongs at the root.",
    .fields = fields,
    .definition_size = sizeof(avatar_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(float), .argument_size = sizeof(arguments)},
    .update = update,
    .describe = sn_describe_alpha,
    .history_size = history_size};
