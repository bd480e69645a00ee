/* The nodes that show live capture: one for the body, and one for the face. */
#include "graph/run/live.h"

#include "base/motion_maths.h"
#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/over.h"
#include "graph/run/update.h"

#include <string.h>

enum { OTHERS_REFERENCE, OTHERS_INPUT };

typedef struct live_node {
    const sinew_node *input;
    const char *source;
    sinew_alpha alpha;
    double latency, timeout, fade;
    const sinew_mask *mask;
    uint32_t hips, bones, others;
    bool root;

    uint32_t index;
    const sinew_humanoid *humanoid;
    const sinew_mesh *mesh;
} live_node;

/* What is shown follows it. */
typedef struct live_state {
    float alpha, presence;
} live_state;

#define OWNER live_node
#define LIVE_FIELDS                                                                               \
    FIELD(input, NODE, "The pose that shows while there is no capture."),                         \
        FIELD(source, TEXT, "The name that the game gives captures under. By default \"live\"."), \
        FIELD(alpha, ALPHA, "How much of the capture to show.", .fallback = 1),                   \
        FIELD(latency, NUMBER,                                                                    \
              "Each frame is eased into over the time until the next is due, but for no longer "  \
              "than this many seconds. 0 shows frames as they come.",                             \
              .fallback = 0.05, SECONDS),                                                         \
        FIELD(timeout, NUMBER,                                                                    \
              "Seconds with no frame after which it fades to the input. 0 holds the last frame.", \
              .fallback = 1, SECONDS),                                                            \
        FIELD(fade, NUMBER, "Seconds for that fade, and for the one back.", .fallback = 0.4,      \
              SECONDS)

static const sinew_field bone_fields[] = {
    LIVE_FIELDS,
    FIELD(mask, MASK, "One of \"masks\". By default, all bones."),
    FIELD(hips, CHOICE,
          "Where the hips go. \"auto\" is \"sent\" on a VRM, and on other rigs \"scaled\" to their "
          "height; \"grounded\" keeps the lower foot on the ground.",
          .choices = "auto|sent|scaled|grounded|rest"),
    FIELD(bones, CHOICE,
          "\"raw\" is for a sender that has the same rig and sends its local rotations.",
          .choices = "normalised|raw"),
    FIELD(others, CHOICE, "The pose of the bones that the capture lacks.",
          .choices = "reference|input"),
    FIELD(root, FLAG, "Whether the capture's root moves the character's first bone.",
          .fallback = 1),
    {0}};

static const sinew_field morph_fields[] = {LIVE_FIELDS, {0}};

static void build_source(sinew_build *b, live_node *node) {
    node->index = sn_intern(b, &b->graph->live_sources, node->source ? node->source : "live");
    node->mesh = sn_graph_mesh(b->graph);
}

/* Gives the node's weight, and how far what is shown moves towards the capture. */
static float follow(sinew_update *u, const live_node *node, live_state *state, float *share) {
    const sn_live *live = sn_live_at(u->instance, node->index);
    double left =
        sn_min(node->latency, live->interval > 0 ? live->interval : node->latency) - live->age;
    *share = state->presence == 0 || left <= u->dt ? 1 : (float)(u->dt / left);
    bool present = live->frames && (node->timeout == 0 || live->age < node->timeout);
    double change = u->running->first || node->fade == 0 ? 1 : u->dt / node->fade;
    state->presence = (float)sn_clamp(state->presence + (present ? change : -change), 0, 1);
    float eased = state->presence * state->presence * (3 - 2 * state->presence);
    return eased * sinew_update_alpha(u, &node->alpha, &state->alpha);
}

/* What is shown decides only the pose. */
static bool check_state(const void *definition, const void *state) {
    (void)definition;
    return sn_all_finite(state, sizeof(live_state) / sizeof(float));
}

static void describe(const void *definition, const void *state, char *text, size_t size) {
    const live_node *node = definition;
    float presence = ((const live_state *)state)->presence;
    snprintf(text, size, "source \"%s\" %s", node->source ? node->source : "live",
             presence == 1  ? "is live"
             : presence > 0 ? "is fading"
                            : "has no frames");
}

typedef struct bone_arguments {
    const live_node *node;
    sn_body body;
} bone_arguments;

static void build_bones(sinew_build *b, void *definition, sinew_node_needs *needs) {
    live_node *node = definition;
    build_source(b, node);
    node->humanoid = sn_build_humanoid(b);
    sn_room_add(&b->frame.room, (sn_room){.ops = 2}, 1);
    (void)needs;
}

static void ease_body(sn_body *shown, const sn_body *goal, float share) {
    sn_body before = *shown;
    *shown = *goal;
    if (share == 1) return;
    for (uint32_t i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (before.bones & sn_bit(i))
            shown->rotations[i] = sn_nlerp(before.rotations[i], goal->rotations[i], share);
    }
    if (before.has_hips && goal->has_hips) shown->hips = sn_lerp(before.hips, goal->hips, share);
    shown->root_position = sn_lerp(before.root_position, goal->root_position, share);
    shown->root_rotation = sn_nlerp(before.root_rotation, goal->root_rotation, share);
}

static void set_bone(sinew_posing *posing, const live_node *node, sinew_skeleton_bone bone,
                     sinew_transform from, sinew_transform to) {
    float weight =
        node->others == OTHERS_INPUT && node->mask ? sinew_mask_weight(node->mask, bone) : 1;
    if (weight < 1) {
        to.translation = sn_lerp(from.translation, to.translation, weight);
        to.rotation = sn_nlerp(from.rotation, to.rotation, weight);
    }
    if (weight > 0) sinew_posing_set_local(posing, bone, to);
}

static void pose_bones(sinew_posing *posing, const void *data) {
    const bone_arguments *a = data;
    const live_node *node = a->node;
    const sinew_humanoid *h = node->humanoid;
    sn_stance stance;
    sn_stance_of(h, &a->body,
                 &(sinew_capture_options){node->hips, node->bones, .no_root = !node->root},
                 &stance);
    for (const uint8_t *i = h->order; i < h->order + h->limb_count; i++) {
        if (!((stance.turned | stance.moved) & sn_bit(*i))) continue;
        sinew_skeleton_bone bone = {node->mesh->binding.to_skeleton[h->limbs[*i].bone]};
        sinew_transform from = sinew_posing_local(posing, bone), to = from;
        if (stance.turned & sn_bit(*i)) to.rotation = stance.rotations[*i];
        if (stance.moved & sn_bit(*i)) to.translation = stance.translations[*i];
        set_bone(posing, node, bone, from, to);
    }
    sinew_transform first = sinew_posing_local(posing, (sinew_skeleton_bone){0});
    if (node->root)
        set_bone(posing, node, (sinew_skeleton_bone){0}, first, sn_compose(&stance.root, &first));
}

static const sinew_operation bone_operation = {.name = "live_bones", .bones = pose_bones};

static void update_bones(sinew_update *u, const void *definition, void *state) {
    const live_node *node = definition;
    sn_body *shown = (sn_body *)((live_state *)state + 1);
    float share, weight = follow(u, node, state, &share);
    ease_body(shown, &sn_live_at(u->instance, node->index)->body, share);
    sinew_update_base(u, node->input);
    if (!shown->bones) return;
    bone_arguments arguments = {node, *shown};
    sinew_op layer = sinew_op_layer(node->mask, weight);
    layer.flags = SINEW_OP_CURVES_BASE;
    sn_shares outer;
    if (node->others == OTHERS_INPUT) {
        sinew_update_modify(u, &bone_operation, &arguments, weight);
    } else if (sn_begin_over(u, &layer, &outer)) {
        sn_run_node(u, NULL);
        sinew_update_modify(u, &bone_operation, &arguments, 1);
        sn_end_over(u, &layer, &outer);
    }
}

const sinew_node_type sn_live_bones_node = {
    .name = "live_bones",
    .help = "Poses a humanoid from live capture, such as a VMC tracker's.",
    .fields = bone_fields,
    .definition_size = sizeof(live_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(live_state) + sizeof(sn_body),
              .argument_size = sizeof(bone_arguments)},
    .build = build_bones,
    .update = update_bones,
    .describe = describe,
    .check_state = check_state};

typedef struct morph_arguments {
    const sinew_mesh *mesh;
    sn_live_curve curves[];
} morph_arguments;

static void build_morphs(sinew_build *b, void *definition, sinew_node_needs *needs) {
    build_source(b, definition);
    uint32_t size = sn_graph_mesh(b->graph)->curve_count * (uint32_t)sizeof(sn_live_curve);
    needs->state_size = (uint32_t)sizeof(live_state) + size;
    needs->argument_size = (uint32_t)sizeof(morph_arguments) + size;
}

static void set_curve(sinew_curve_step *step, const void *data) {
    const morph_arguments *a = data;
    int32_t index =
        step->mesh == a->mesh ? step->index : sn_names_find_id(&a->mesh->curve_names, step->id);
    if (index == SINEW_NONE || !a->curves[index].sent) return;
    step->value = step->value * (1 - step->weight) + a->curves[index].value * step->weight;
    step->present = true;
}

static const sinew_operation morph_operation = {.name = "live_morphs", .curve = set_curve};

static void update_morphs(sinew_update *u, const void *definition, void *state) {
    const live_node *node = definition;
    const sn_live_curve *goals = sn_live_at(u->instance, node->index)->curves;
    sn_live_curve *shown = (sn_live_curve *)((live_state *)state + 1);
    float share, weight = follow(u, node, state, &share);
    for (uint32_t i = 0; i < node->mesh->curve_count; i++)
        shown[i] =
            (sn_live_curve){shown[i].value * (1 - share) + goals[i].value * share, goals[i].sent};
    sinew_update_base(u, node->input);
    if (!(weight > SN_WEIGHT_EPSILON) || sn_is_beyond_lod(u)) return;
    const sinew_call *call = sinew_update_call(u, &morph_operation, NULL);
    if (!call) return;
    morph_arguments *arguments = (morph_arguments *)call->arguments;
    arguments->mesh = node->mesh;
    memcpy(arguments->curves, shown, node->mesh->curve_count * sizeof *shown);
    sn_emit(u, sinew_op_modify(call, sn_snap_weight(weight)));
}

const sinew_node_type sn_live_morphs_node = {
    .name = "live_morphs",
    .help = "Sets expressions, or with none, morphs, from live capture. Those never sent keep the "
            "input's weights.",
    .fields = morph_fields,
    .definition_size = sizeof(live_node),
    .flags = SINEW_NODE_FULL,
    .build = build_morphs,
    .update = update_morphs,
    .describe = describe,
    .check_state = check_state};
