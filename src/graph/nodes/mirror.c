/* The pose is mirrored as a whole, once it is blended. The clips under the node advance later, so
 * it only has to mark their voices and give them the takes whose marks have the other names. */
#include "pose/mirror.h"
#include "graph/nodes/control.h"

typedef struct mirror_node {
    const sinew_node *input;
    sinew_input when;
    double blend;
} mirror_node;

#define OWNER mirror_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "What to mirror."),
    FIELD(when, INPUT, "It mirrors while this holds.", .fallback = 1),
    FIELD(blend, NUMBER, "Seconds in which an \"inertial\" node above smooths a change of side.",
          SECONDS),
    {0}};

static bool works_in_the_world(const sinew_node *node) {
    const sinew_node_type *type = node->type;
    if (type == &sn_two_bone_ik_node || type == &sn_look_at_node || type == &sn_fabrik_node)
        return node->definition && ((const sn_control *)node->definition)->space == SN_WORLD_SPACE;
    return type == &sn_foot_placement_node || type == &sn_springs_node || type == &sn_gaze_node ||
           type == &sn_avatar_node;
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    const sinew_node *node = b->at.node;
    b->mirrors_voices = sn_build_mirror(b, node->item) != NULL;
    if (sinew_build_has(b, "max_lod"))
        sinew_build_fail(b, "max_lod",
                         "a mirror changes events and travel, so it cannot be left out");
    for (uint32_t i = node->index + 1; i < b->graph->node_count; i++) {
        const sinew_node *inner = b->graph->nodes[i];
        if (inner->type == &sn_slot_node || inner->type == &sn_cached_node ||
            inner->type == &sn_input_node) {
            sn_warn(
                b, inner->item,
                "the \"mirror\" above mirrors the pose of this %s, but not its notifies, markers "
                "or root motion",
                inner->type->name);
        } else if (works_in_the_world(inner)) {
            sn_warn(
                b, inner->item,
                "this %s works in the world, and the \"mirror\" above then swaps its sides; put "
                "it above the mirror",
                inner->type->name);
        }
    }
    (void)definition;
    (void)needs;
}

static void mirror_play(const sinew_update *u, sn_play *play) {
    play->markers = UINT64_MAX;
    for (sn_voice *voice = play->voices; voice < play->voices + play->count; voice++) {
        voice->mirrored = !voice->mirrored;
        if (voice->take->twin) {
            voice->number = (uint16_t)(voice->take->twin - 1);
            voice->take = &u->graph->takes[voice->number];
        }
        play->markers &= voice->take->markers;
    }
}

static void update(sinew_update *u, const void *definition, void *state) {
    const mirror_node *node = definition;
    uint8_t *on = state, was_on = *on;
    *on = sn_read(u, &node->when) != 0;
    if (*on != was_on && node->blend > 0 && !sinew_update_became_relevant(u))
        sn_request_inertia(u, node->blend, SINEW_NONE);
    uint32_t first = u->play_count;
    sinew_update_base(u, node->input);
    if (!*on) return;
    for (uint32_t i = first; i < u->play_count; i++) mirror_play(u, &u->plays[i]);
    sinew_update_modify(u, &sn_mirror_operation, (const void *)&u->graph->mirror, 1);
}

static void describe(const void *definition, const void *state, char *text, size_t size) {
    (void)definition;
    snprintf(text, size, "%s", *(const uint8_t *)state ? "on" : "off");
}

const sinew_node_type sn_mirror_node = {
    .name = "mirror",
    .help = "Swaps left and right in the pose, curves, markers, notifies and root motion under it.",
    .fields = fields,
    .definition_size = sizeof(mirror_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(uint8_t), .argument_size = sizeof(void *)},
    .build = build,
    .update = update,
    .describe = describe};
