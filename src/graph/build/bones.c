/* Bones by name: the rig's own, and after those a humanoid's, so that one graph fits any avatar. */
#include "graph/build/compiler.h"

/* The human bone that a name means, if the rig has no bone of that name and is a humanoid. */
static int32_t human_bone_of(sinew_build *b, const char *name) {
    int32_t human = sinew_find_human_bone(name);
    if (human == SINEW_NONE ||
        sinew_skeleton_find_bone(sinew_build_skeleton(b), name).index != SINEW_NONE)
        return SINEW_NONE;
    return sn_try_humanoid(b, NULL) ? human : SINEW_NONE;
}

static int32_t rig_bone_of(const sinew_build *b, int32_t human) {
    sinew_mesh_bone bone = sinew_humanoid_bone(b->graph->humanoid, (sinew_human_bone)human);
    return sinew_mesh_to_skeleton(sn_graph_mesh(b->graph), bone).index;
}

int32_t sn_find_bone(sinew_build *b, const sinew_item *item, const char *name) {
    int32_t human = human_bone_of(b, name);
    if (human == SINEW_NONE)
        return sn_look_up(b, item, &sinew_build_skeleton(b)->bones.names, "bone", name);
    int32_t bone = rig_bone_of(b, human);
    if (bone == SINEW_NONE)
        sn_refuse(b, item, SINEW_ERROR_NOT_FOUND,
                  "no bone named \"%s\", and the humanoid has no %s", name,
                  sinew_human_bone_name((sinew_human_bone)human));
    return bone;
}

/* Whether `bone` is there, and would hang from `lacking` with no bone between. */
static bool stands_in_for(const sinew_build *b, int32_t bone, int32_t lacking) {
    if (rig_bone_of(b, bone) == SINEW_NONE) return false;
    do {
        bone = sinew_human_bone_parent((sinew_human_bone)bone);
    } while (bone != SINEW_NONE && bone != lacking && rig_bone_of(b, bone) == SINEW_NONE);
    return bone == lacking;
}

/* Of the members that reach one bone, those that come down from lacking bones go first, by their
 * depth, and so are overridden. */
enum { RANKS = 64, NAMED_RANK = RANKS - 1 };

sn_ranked *sn_find_branches(sinew_build *b, const sinew_item *object, uint32_t *count) {
    sn_ranked *order = NULL, *added;
    *count = 0;
    EACH_ITEM(member, object) {
        int32_t human = human_bone_of(b, member->key);
        bool lacking = human != SINEW_NONE && rig_bone_of(b, human) == SINEW_NONE;
        for (int32_t i = 0; i < (lacking ? SINEW_HUMAN_BONES : 1); i++) {
            int32_t bone = !lacking                     ? sn_find_bone(b, member, member->key)
                           : stands_in_for(b, i, human) ? rig_bone_of(b, i)
                                                        : SINEW_NONE;
            if (bone == SINEW_NONE) continue;
            SN_APPEND(added, &b->scratch, order, *count);
            if (added)
                *added = (sn_ranked){(uint64_t)(bone * RANKS + (lacking ? human : NAMED_RANK)),
                                     member->index};
        }
    }
    sn_sort(order, *count);
    for (uint32_t i = 0; i < *count; i++) order[i].key /= RANKS;
    return order;
}
