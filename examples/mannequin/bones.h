/* The skeleton. In the reference pose no bone is rotated, so every bone's axes are the model's. */
#ifndef MANNEQUIN_BONES_H
#define MANNEQUIN_BONES_H

#include "arithmetic.h"

enum { LEFT, RIGHT, SIDE_COUNT };
enum { FINGER_COUNT = 4, FINGER_JOINTS = 3 };

/* From SHOULDER on these are the left side's bones; the right side's follow in the same order. */
enum {
    ROOT,
    HIPS,
    SPINE,
    CHEST,
    NECK,
    HEAD,
    SHOULDER,
    UPPER_ARM,
    LOWER_ARM,
    HAND,
    THUMB,
    FINGERS = THUMB + FINGER_JOINTS,
    UPPER_LEG = FINGERS + FINGER_COUNT * FINGER_JOINTS,
    LOWER_LEG,
    FOOT,
    TOES,
    BONES_PER_SIDE = TOES + 1 - SHOULDER,
    BONE_COUNT = SHOULDER + SIDE_COUNT * BONES_PER_SIDE
};

/* How far behind the ankle the sole meets the ground. */
#define HEEL_LENGTH 0.055f

static inline int bone_on_side(int bone, int side) {
    return bone < SHOULDER ? bone : bone + side * BONES_PER_SIDE;
}

const char *name_of_bone(int bone);
int bone_parent(int bone);
/* In the reference pose, in model space. */
sinew_vec3 bone_position(int bone);
/* The same, relative to its parent. */
sinew_vec3 bone_offset(int bone);

#endif
