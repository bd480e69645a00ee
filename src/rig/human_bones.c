#include "rig/mesh.h"

/* clang-format off */
#define FINGER(name) name "Proximal", name "Intermediate", name "Distal"
#define SIDE(side)                                                                          \
    side "Eye", side "UpperLeg", side "LowerLeg", side "Foot", side "Toes", side "Shoulder", \
    side "UpperArm", side "LowerArm", side "Hand",                                          \
    side "ThumbMetacarpal", side "ThumbProximal", side "ThumbDistal",                       \
    FINGER(side "Index"), FINGER(side "Middle"), FINGER(side "Ring"), FINGER(side "Little")
/* clang-format on */

/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const names[SINEW_HUMAN_BONES] = {
    "hips", "spine", "chest", "upperChest", "neck", "head", "jaw", SIDE("left"), SIDE("right")};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

const char *sinew_human_bone_name(sinew_human_bone bone) {
    return bone < SINEW_HUMAN_BONES ? names[bone] : NULL;
}

int32_t sinew_find_human_bone(const char *name) {
    for (int32_t bone = 0; name && bone < SINEW_HUMAN_BONES; bone++) {
        size_t at = 0;
        while (name[at] && sn_lower(name[at]) == sn_lower(names[bone][at])) at++;
        if (!name[at] && !names[bone][at]) return bone;
    }
    return SINEW_NONE;
}

static sinew_human_bone on_the_left(sinew_human_bone bone) {
    return bone >= SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT ? bone - SINEW_HUMAN_RIGHT : bone;
}

int32_t sinew_human_bone_parent(sinew_human_bone bone) {
    sinew_human_bone left = on_the_left(bone);
    if (bone == SINEW_HUMAN_HIPS || bone >= SINEW_HUMAN_BONES) return SINEW_NONE;
    if (left == SINEW_HUMAN_EYE) return SINEW_HUMAN_HEAD;
    if (left == SINEW_HUMAN_UPPER_LEG) return SINEW_HUMAN_HIPS;
    if (left == SINEW_HUMAN_SHOULDER) return SINEW_HUMAN_UPPER_CHEST;
    bool starts_finger = left >= SINEW_HUMAN_THUMB && (left - SINEW_HUMAN_THUMB) % 3 == 0;
    return (int32_t)(starts_finger ? bone - left + SINEW_HUMAN_HAND : bone - 1);
}

bool sinew_human_bone_is_required(sinew_human_bone bone) {
    sinew_human_bone left = on_the_left(bone);
    return left <= SINEW_HUMAN_SPINE || left == SINEW_HUMAN_HEAD ||
           (left >= SINEW_HUMAN_UPPER_LEG && left <= SINEW_HUMAN_FOOT) ||
           (left >= SINEW_HUMAN_UPPER_ARM && left <= SINEW_HUMAN_HAND);
}

sinew_result sn_check_human_bones(const sinew_mesh *mesh, const sinew_mesh_bone *bones,
                                  sinew_error *error) {
    for (uint32_t i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (bones[i].index == SINEW_NONE) continue;
        if (!sn_index_below(bones[i].index, mesh->bones.count))
            return FAIL(error, BAD_DATA, "%s: there is no bone %d", names[i], bones[i].index);
        for (uint32_t k = 0; k < i; k++) {
            if (bones[k].index == bones[i].index)
                return FAIL(error, BAD_DATA, "bone \"%s\" is both %s and %s",
                            mesh->bones.items[bones[i].index].name, names[k], names[i]);
        }
    }
    return SINEW_OK;
}
