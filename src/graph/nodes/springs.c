/* Spring bones that the graph describes, for a mesh that has none of its own. */
#include "graph/nodes/control.h"
#include "humanoid/secondary.h"

#include <string.h>

typedef struct chain_keys {
    sinew_skeleton_bone bone;
    double stiffness, drag, radius;
    sinew_list gravity, tip;
} chain_keys;

typedef struct collider_keys {
    sinew_skeleton_bone bone;
    double radius;
    sinew_list offset, tail;
} collider_keys;

typedef struct springs_node {
    const sinew_node *input;
    sinew_list chains, colliders;
    sinew_vector_input wind;
    sinew_alpha alpha;
    sn_avatar avatar;
} springs_node;

typedef struct arguments {
    const sn_avatar *avatar;
    const sn_instance *instance;
    void *history;
    sinew_vec3 wind;
} arguments;

#define OWNER chain_keys
static const sinew_field chain_fields[] = {
    FIELD(bone, BONE, "It swings, and so do all below it.", .flags = REQUIRED),
    FIELD(stiffness, NUMBER, "How hard it is pulled back to the input, as in VRM.", .fallback = 1,
          .min = 0, .max = 1e6),
    FIELD(drag, NUMBER, "The share of its speed that it loses in 1/60 s.", .fallback = 0.4,
          .min = 0, .max = 1),
    FIELD(gravity, NUMBER, "In the world's axes, and in the units of the stiffness.",
          THREE_NUMBERS),
    FIELD(radius, NUMBER, "How far it stays from the colliders.", .min = 0, .max = 1e6),
    FIELD(tip, NUMBER,
          "From a last bone to its end, in the reference pose. By default, as from its parent to "
          "it.",
          THREE_NUMBERS),
    {0}};
#undef OWNER

#define OWNER collider_keys
static const sinew_field collider_fields[] = {
    FIELD(bone, BONE, "The bone that carries it.", .flags = REQUIRED),
    FIELD(radius, NUMBER, "Of the sphere or capsule.", .flags = REQUIRED, .min = 0, .max = 1e6),
    FIELD(offset, NUMBER, "From the bone to its centre, in the reference pose.", THREE_NUMBERS),
    FIELD(tail, NUMBER, "The same to a second centre, which makes it a capsule.", THREE_NUMBERS),
    {0}};
#undef OWNER

#define OWNER springs_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose to change."),
    FIELD(chains, OBJECT, "Each the top bone of what swings, or more.",
          .flags = REQUIRED | SINEW_FIELD_LIST | SINEW_FIELD_SHORTHAND,
          OF(chain_keys, chain_fields), .min_items = 1, .max_items = SINEW_MAX_AVATAR_PARTS),
    FIELD(colliders, OBJECT, "What the chains stay out of.", .flags = SINEW_FIELD_LIST,
          OF(collider_keys, collider_fields), .max_items = SINEW_MAX_AVATAR_PARTS),
    FIELD(wind, VECTOR, "Added to the chains' gravity."),
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

/* A bone's tail is its first child that lies apart from it. */
static sinew_vec3 tail_of(const sinew_mesh *mesh, uint32_t bone, const chain_keys *keys) {
    const sinew_bone *bones = mesh->bones.items;
    for (uint32_t i = bone + 1; i < mesh->bones.count; i++) {
        if (bones[i].parent == (int32_t)bone && !sn_is_zero(bones[i].reference.translation))
            return bones[i].reference.translation;
    }
    sinew_transform frame = sn_model_frame(sn_resting_rig(mesh), mesh->binding.to_skeleton[bone]);
    return keys->tip.count
               ? sn_offset_into(&frame, sn_vector_of(&keys->tip))
               : sn_offset_into(&bones[bone].reference, bones[bone].reference.translation);
}

/* Each bone goes to the nearest chain above it, so one chain can take over from another. */
static void list_springs(sinew_build *b, const springs_node *node, sinew_avatar *avatar,
                         const uint32_t *colliders) {
    const sinew_mesh *mesh = sn_graph_mesh(b->graph);
    const chain_keys *chains = node->chains.items;
    uint32_t *owners = SN_PILE_NEW(&b->scratch, uint32_t, mesh->bones.count), count = 0;
    if (!owners) return;
    for (uint32_t i = 0; i < node->chains.count; i++) {
        sinew_error cause;
        if (sn_node_passes(b, sn_check_bone(mesh, chains[i].bone, &cause), &cause))
            owners[sinew_mesh_from_skeleton(mesh, chains[i].bone).index] = i + 1;
    }
    for (uint32_t i = 0; i < mesh->bones.count; i++) {
        if (i && !owners[i]) owners[i] = owners[mesh->bones.items[i].parent];
        count += owners[i] > 0;
    }
    sinew_spring *spring = SN_PILE_NEW(b->pile, sinew_spring, 1);
    sinew_spring_joint *joint = SN_PILE_NEW(b->pile, sinew_spring_joint, count);
    if (!spring || !joint) return;
    *spring = (sinew_spring){"", joint, colliders, count, .collider_count = avatar->collider_count};
    avatar->springs = spring;
    avatar->spring_count = 1;
    for (uint32_t i = 0; i < mesh->bones.count; i++) {
        if (!owners[i]) continue;
        const chain_keys *keys = &chains[owners[i] - 1];
        *joint++ = (sinew_spring_joint){
            {(int32_t)i},           tail_of(mesh, i, keys), sn_vector_of(&keys->gravity),
            (float)keys->stiffness, (float)keys->drag,      .radius = (float)keys->radius};
    }
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    springs_node *node = definition;
    const sinew_mesh *mesh = sn_graph_mesh(b->graph);
    uint32_t count = node->colliders.count, *all = SN_PILE_NEW(b->pile, uint32_t, count);
    sinew_collider *colliders = SN_PILE_NEW(b->pile, sinew_collider, count);
    if (!all || !colliders) return;
    sinew_error cause;
    for (uint32_t i = 0; i < count; i++) {
        const collider_keys *keys = (const collider_keys *)node->colliders.items + i;
        if (!sn_node_passes(b, sn_check_bone(mesh, keys->bone, &cause), &cause)) return;
        sinew_transform frame = sn_model_frame(sn_resting_rig(mesh), keys->bone.index);
        all[i] = i;
        colliders[i] = (sinew_collider){
            keys->tail.count ? SINEW_COLLIDER_CAPSULE : SINEW_COLLIDER_SPHERE,
            sinew_mesh_from_skeleton(mesh, keys->bone),
            sn_offset_into(&frame, sn_vector_of(&keys->offset)),
            sn_offset_into(&frame, sn_vector_of(&keys->tail)), .radius = (float)keys->radius};
    }
    node->avatar.own = (sinew_avatar){.colliders = colliders, .collider_count = count};
    list_springs(b, node, &node->avatar.own, all);
    sn_node_passes(
        b, sn_plan_springs(mesh, &node->avatar, b->pile->arena, b->scratch.arena, &cause), &cause);
    (void)needs;
}

static void swing(sinew_posing *posing, const void *data) {
    const arguments *a = data;
    sinew_transform world = sn_drawn_at(a->instance);
    sn_run_springs(posing, a->avatar, a->history, &world, a->wind);
}

static size_t history_size(const void *definition, const sinew_mesh *mesh) {
    (void)mesh;
    return sn_springs_size(&((const springs_node *)definition)->avatar);
}

static void update(sinew_update *u, const void *definition, void *state) {
    static const sinew_operation operation = {.name = "springs", .bones = swing};
    const springs_node *node = definition;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    arguments a = {&node->avatar, u->instance, sinew_update_history(u),
                   sinew_update_vector(u, &node->wind)};
    if (a.history && alpha <= SN_WEIGHT_EPSILON) memset(a.history, 0, history_size(node, NULL));
    if (a.history) sn_springs_advance(a.history, u->dt);
    sinew_update_base(u, node->input);
    if (a.history) sinew_update_modify(u, &operation, &a, alpha);
}

const sinew_node_type sn_springs_node = {
    .name = "springs",
    .help = "Lets chains of bones swing, such as a tail, hair or a scabbard.",
    .fields = fields,
    .definition_size = sizeof(springs_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(float), .argument_size = sizeof(arguments)},
    .build = build,
    .update = update,
    .describe = sn_describe_alpha,
    .history_size = history_size};
