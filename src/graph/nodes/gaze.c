#include "base/motion_maths.h"
#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/update.h"
#include "humanoid/humanoid.h"

enum { WORLD, MODEL, HEAD };

typedef struct gaze_node {
    const sinew_node *input;
    sinew_vector_input target;
    uint32_t space;
    sinew_alpha alpha;
    const sinew_humanoid *humanoid;
} gaze_node;

typedef struct arguments {
    const gaze_node *node;
    sinew_vec3 target;
    float *curves; /* The bones leave these for the curves, which are computed after them. */
} arguments;

#define OWNER gaze_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose to change."),
    FIELD(target, VECTOR, "The point to look at.", .flags = REQUIRED),
    FIELD(space, CHOICE,
          "With \"head\" the target is a direction, with +Z ahead and +X to the left.",
          .choices = "world|model|head"),
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    ((gaze_node *)definition)->humanoid = sn_build_humanoid(b);
    (void)needs;
}

static sinew_skeleton_bone bone_of(const sinew_humanoid *h, sinew_human_bone bone) {
    return sinew_mesh_to_skeleton(h->mesh, sinew_humanoid_bone(h, bone));
}

static void bones(sinew_posing *posing, const void *data) {
    const arguments *a = data;
    const sinew_humanoid *h = a->node->humanoid;
    sn_look look = sn_look_along(
        h, a->node->space == HEAD
               ? a->target
               : sn_direction_to(h, sinew_posing_model(posing, bone_of(h, SINEW_HUMAN_HEAD)),
                                 a->target));
    for (int i = 0; a->curves && i < SN_GAZE_CURVES; i++) a->curves[i] = look.curves[i];
    for (uint32_t i = 0; i < 2 && h->gaze.kind == SINEW_GAZE_BONES; i++) {
        sinew_skeleton_bone eye = bone_of(h, SINEW_HUMAN_EYE + i * SINEW_HUMAN_RIGHT);
        sinew_transform local = sinew_posing_local(posing, eye);
        local.rotation = look.eyes[i];
        sinew_posing_set_local(posing, eye, local);
    }
}

/* A graph's logic asks with no mesh, and must not see what depends on a pose. */
static void curve(sinew_curve_step *step, const void *data) {
    const arguments *a = data;
    const sinew_humanoid *h = a->node->humanoid;
    for (int i = 0; a->curves && step->mesh && i < SN_GAZE_CURVES; i++) {
        if (h->gaze_curves[i] == SINEW_NONE ||
            h->mesh->curve_names.ids[h->gaze_curves[i]] != step->id)
            continue;
        step->value = step->value * (1 - step->weight) + a->curves[i] * step->weight;
        step->present = true;
    }
}

static const sinew_operation operation = {.name = "gaze", .bones = bones, .curve = curve};

static void update(sinew_update *u, const void *definition, void *state) {
    const gaze_node *node = definition;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    arguments a = {node, sinew_update_vector(u, &node->target), sinew_update_history(u)};
    sinew_transform point = sinew_transform_identity();
    point.translation = a.target;
    if (node->space == WORLD)
        a.target = sn_transform_relative(sinew_update_world(u), point).translation;
    sinew_update_base(u, node->input);
    sinew_update_modify(u, &operation, &a, alpha);
}

static size_t history_size(const void *definition, const sinew_mesh *mesh) {
    (void)definition;
    (void)mesh;
    return sizeof(float[SN_GAZE_CURVES]);
}

const sinew_node_type sn_gaze_node = {
    .name = "gaze",
    .help =
        "Turns a humanoid's eyes to a point, by their bones or by expressions, as its avatar asks.",
    .fields = fields,
    .definition_size = sizeof(gaze_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(float), .argument_size = sizeof(arguments)},
    .build = build,
    .update = update,
    .describe = sn_describe_alpha,
    .history_size = history_size};
