/* The human bones, the gaze and the node constraints. */
#include "../names.h"
#include "vrm.h"

#include <string.h>

/* 0.x calls the thumb's bones proximal, intermediate and distal. */
static int32_t find_old_bone(const char *name) {
    if (strcmp(name, "leftThumbIntermediate") == 0) return SINEW_HUMAN_THUMB + 1;
    if (strcmp(name, "rightThumbIntermediate") == 0)
        return SINEW_HUMAN_THUMB + SINEW_HUMAN_RIGHT + 1;
    int32_t bone = sinew_find_human_bone(name);
    return bone == SINEW_HUMAN_THUMB + 1 || bone == SINEW_HUMAN_THUMB + SINEW_HUMAN_RIGHT + 1
               ? bone - 1
               : bone;
}

static void map_bone(vrm *v, sio_json entry, const char *name, bool old, sinew_mesh_bone *bones) {
    int32_t bone = old ? find_old_bone(name) : sinew_find_human_bone(name);
    if (entry.value && bone == SINEW_NONE)
        sio_json_warn(entry, "\"%s\" is no human bone; it is left out", name);
    int32_t node = bone == SINEW_NONE ? SINEW_NONE : sio_vrm_node(v, entry, "bone");
    if (node == SINEW_NONE) return;
    if (bones[bone].index != SINEW_NONE) {
        sio_json_warn(entry, "\"%s\" has a node already; this one is left out", name);
        return;
    }
    for (sinew_human_bone other = 0; other < SINEW_HUMAN_BONES; other++) {
        if (bones[other].index != node) continue;
        /* Of two claims to a node, the bone that a body needs wins. */
        bool wins = sinew_human_bone_is_required((sinew_human_bone)bone) &&
                    !sinew_human_bone_is_required(other);
        sio_json_warn(entry, "nodes[%d] is also \"%s\"; \"%s\" is left out", node,
                      sinew_human_bone_name(other), wins ? sinew_human_bone_name(other) : name);
        if (!wins) return;
        bones[other].index = SINEW_NONE;
    }
    bones[bone] = sio_vrm_use(v, node);
}

static void map_bones(vrm *v, sio_json humanoid, sinew_mesh_bone *bones) {
    if (v->kind == VRM_OLD) {
        sio_json list = sio_json_get(humanoid, "humanBones");
        for (uint32_t i = 0, count = sio_vrm_count(list); i < count; i++) {
            sio_json entry = sio_vrm_item(list, i);
            map_bone(v, entry, sio_vrm_text(entry, "bone"), true, bones);
        }
        return;
    }
    /* Drafts of 1.0, and some converters, kept the old names of the thumb. */
    sio_json map = sio_vrm_object(humanoid, "humanBones");
    bool old = json_object_get(map.value, "leftThumbIntermediate") ||
               json_object_get(map.value, "rightThumbIntermediate");
    for (void *at = json_object_iter(map.value); at; at = json_object_iter_next(map.value, at)) {
        const char *name = json_object_iter_key(at);
        map_bone(v, sio_vrm_object(map, name), name, old, bones);
    }
}

void sio_vrm_read_human_bones(vrm *v) {
    sinew_mesh_bone *bones = sio_allocate(v->job, SINEW_HUMAN_BONES, sizeof *bones);
    if (!bones) return;
    for (uint32_t i = 0; i < SINEW_HUMAN_BONES; i++) bones[i].index = SINEW_NONE;
    sio_json humanoid = sio_vrm_object(v->root, "humanoid");
    map_bones(v, humanoid, bones);

    sio_mentions missing = {0};
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (bones[i].index != SINEW_NONE)
            v->avatar->human_bones = bones;
        else if (sinew_human_bone_is_required(i))
            sio_mention(&missing, sinew_human_bone_name(i));
    }
    v->avatar->t_pose = v->avatar->human_bones != NULL;
    if (v->avatar->human_bones && missing.count)
        sio_json_warn(humanoid, "it lacks %s; until those are mapped, it is no humanoid",
                      sio_mentions_text(v->job, &missing));
    else if (missing.count && v->kind != VRM_MOTION)
        sio_json_warn(humanoid, "it maps no bones; they will be guessed");
}

static void find_gaze_source(vrm *v) {
    sio_json look = sio_vrm_object(v->root, "lookAt");
    if (!sio_json_get(look, "node").value) return;
    int32_t node = sio_vrm_node(v, look, "gaze");
    const gltf_channel *channels = v->g->channels.items;
    for (size_t i = 0; i < v->g->channels.count; i++) {
        if ((int32_t)channels[i].node != node || channels[i].channel != SINEW_CHANNEL_ROTATION)
            continue;
        v->avatar->has_gaze_source = true;
        v->avatar->gaze_source = sio_vrm_use(v, node);
    }
}

typedef struct gaze_keys {
    const char *object, *kind, *kinds[3], *offset, *ranges[4], *input, *output;
} gaze_keys;

static const gaze_keys new_gaze = {"lookAt",
                                   "type",
                                   {"bone", "expression", NULL},
                                   "offsetFromHeadBone",
                                   {"rangeMapHorizontalInner", "rangeMapHorizontalOuter",
                                    "rangeMapVerticalDown", "rangeMapVerticalUp"},
                                   "inputMaxValue",
                                   "outputScale"};

static const gaze_keys old_gaze = {
    "firstPerson",
    "lookAtTypeName",
    {"Bone", "BlendShape", NULL},
    "firstPersonBoneOffset",
    {"lookAtHorizontalInner", "lookAtHorizontalOuter", "lookAtVerticalDown", "lookAtVerticalUp"},
    "xRange",
    "yRange"};

void sio_vrm_read_gaze(vrm *v) {
    if (v->kind == VRM_MOTION) {
        find_gaze_source(v);
        return;
    }
    const gaze_keys *keys = v->kind == VRM_OLD ? &old_gaze : &new_gaze;
    sio_json look = sio_vrm_object(v->root, keys->object);
    if (!look.value) return;
    sinew_gaze *gaze = &v->avatar->gaze;
    gaze->kind = SINEW_GAZE_BONES + sio_vrm_choice(look, keys->kind, keys->kinds);
    gaze->offset = sio_vrm_vector(v, look, keys->offset, (sinew_vec3){0, 0, 0});
    sinew_gaze_range *ranges[] = {&gaze->inner, &gaze->outer, &gaze->down, &gaze->up};
    for (size_t i = 0; i < SIO_COUNT(ranges); i++) {
        sio_json range = sio_vrm_object(look, keys->ranges[i]);
        ranges[i]->input = sio_vrm_number(range, keys->input, 90, 0, VRM_LARGEST);
        ranges[i]->output =
            sio_vrm_number(range, keys->output, gaze->kind == SINEW_GAZE_BONES ? 10 : 1,
                           -VRM_LARGEST, VRM_LARGEST);
    }
}

/* False, after a warning, if it needs an axis and has none. */
static bool read_axis(sio_json json, sinew_constraint *constraint) {
    static const char *const rolls[] = {"X", "Y", "Z", NULL};
    static const char *const aims[] = {"PositiveX", "PositiveY", "PositiveZ", "NegativeX",
                                       "NegativeY", "NegativeZ", NULL};
    static const sinew_vec3 axes[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                      {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    if (constraint->kind == SINEW_CONSTRAINT_ROTATION) return true;
    bool aim = constraint->kind == SINEW_CONSTRAINT_AIM;
    constraint->axis = axes[sio_json_choice(sio_json_need(json, aim ? "aimAxis" : "rollAxis"),
                                            aim ? aims : rolls)];
    bool found = sio_ok(json.job);
    sio_forgive(json.job, "the constraint is left out");
    return found;
}

static void read_constraint(vrm *v, sio_json extension, int32_t node) {
    static const char *const kinds[] = {"rotation", "roll", "aim"};
    sio_json holder = sio_vrm_object(extension, "constraint");
    for (sinew_constraint_kind kind = 0; kind < SIO_COUNT(kinds); kind++) {
        sio_json json = sio_vrm_object(holder, kinds[kind]);
        if (!json.value) continue;
        sinew_constraint own = {.kind = kind, .weight = sio_vrm_number(json, "weight", 1, 0, 1)};
        int32_t source =
            sio_vrm_index(sio_json_get(json, "source"), v->g->node_count, "node", "constraint");
        if (source == SINEW_NONE || !read_axis(json, &own)) return;
        own.bone = sio_vrm_use(v, node);
        own.source = sio_vrm_use(v, source);
        sinew_constraint *added = sio_vrm_add_part(json, &v->constraints, sizeof *added);
        if (added) *added = own;
        return;
    }
    sio_json_warn(holder, "expected \"rotation\", \"roll\" or \"aim\"; the constraint is left out");
}

void sio_vrm_read_constraints(vrm *v) {
    sio_json nodes = sio_json_get(v->g->root, "nodes");
    for (uint32_t i = 0; i < v->g->node_count; i++) {
        sio_json extension =
            sio_vrm_extension(sio_json_item(nodes, i), "VRMC_node_constraint", '1');
        if (extension.value) read_constraint(v, extension, (int32_t)i);
    }
}
