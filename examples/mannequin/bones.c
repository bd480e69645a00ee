#include "bones.h"

typedef struct joint {
    const char *names[SIDE_COUNT];
    int parent;
    sinew_vec3 position;
} joint;

#define PAIR(name) \
    { "Left" name, "Right" name }

static const joint joints[] = {
    {{"Root"}, SINEW_NONE, {0, 0, 0}},
    {{"Hips"}, ROOT, {0, 0.94f, 0}},
    {{"Spine"}, HIPS, {0, 1.04f, 0}},
    {{"Chest"}, SPINE, {0, 1.19f, 0}},
    {{"Neck"}, CHEST, {0, 1.42f, -0.01f}},
    {{"Head"}, NECK, {0, 1.51f, 0}},
    {PAIR("Shoulder"), CHEST, {0.04f, 1.365f, -0.01f}},
    {PAIR("UpperArm"), SHOULDER, {0.185f, 1.355f, -0.01f}},
    {PAIR("LowerArm"), UPPER_ARM, {0.455f, 1.355f, -0.01f}},
    {PAIR("Hand"), LOWER_ARM, {0.695f, 1.355f, -0.01f}},
    {PAIR("ThumbProximal"), HAND, {0.72f, 1.348f, 0.012f}},
    {PAIR("ThumbIntermediate"), THUMB, {0.746f, 1.348f, 0.042f}},
    {PAIR("ThumbDistal"), THUMB + 1, {0.765f, 1.348f, 0.064f}},
    {PAIR("IndexProximal"), HAND, {0.79f, 1.355f, 0.023f}},
    {PAIR("IndexIntermediate"), FINGERS, {0.826f, 1.355f, 0.023f}},
    {PAIR("IndexDistal"), FINGERS + 1, {0.851f, 1.355f, 0.023f}},
    {PAIR("MiddleProximal"), HAND, {0.793f, 1.355f, 0.001f}},
    {PAIR("MiddleIntermediate"), FINGERS + 3, {0.832f, 1.355f, 0.001f}},
    {PAIR("MiddleDistal"), FINGERS + 4, {0.859f, 1.355f, 0.001f}},
    {PAIR("RingProximal"), HAND, {0.79f, 1.355f, -0.021f}},
    {PAIR("RingIntermediate"), FINGERS + 6, {0.826f, 1.355f, -0.021f}},
    {PAIR("RingDistal"), FINGERS + 7, {0.851f, 1.355f, -0.021f}},
    {PAIR("LittleProximal"), HAND, {0.784f, 1.355f, -0.042f}},
    {PAIR("LittleIntermediate"), FINGERS + 9, {0.813f, 1.355f, -0.042f}},
    {PAIR("LittleDistal"), FINGERS + 10, {0.833f, 1.355f, -0.042f}},
    {PAIR("UpperLeg"), HIPS, {0.088f, 0.9f, 0}},
    {PAIR("LowerLeg"), UPPER_LEG, {0.088f, 0.495f, 0}},
    {PAIR("Foot"), LOWER_LEG, {0.088f, 0.09f, 0}},
    {PAIR("Toes"), FOOT, {0.088f, 0.02f, 0.13f}},
};
_Static_assert(LENGTH_OF(joints) == TOES + 1, "one row for each bone of the trunk and left side");

static int side_of(int bone) {
    return bone > TOES ? RIGHT : LEFT;
}

static const joint *joint_of(int bone) {
    return &joints[bone - side_of(bone) * BONES_PER_SIDE];
}

const char *name_of_bone(int bone) {
    return joint_of(bone)->names[side_of(bone)];
}

int bone_parent(int bone) {
    return bone_on_side(joint_of(bone)->parent, side_of(bone));
}

sinew_vec3 bone_position(int bone) {
    sinew_vec3 position = joint_of(bone)->position;
    return side_of(bone) == RIGHT ? mirror(position) : position;
}

sinew_vec3 bone_offset(int bone) {
    if (bone == ROOT) return bone_position(ROOT);
    return subtract(bone_position(bone), bone_position(bone_parent(bone)));
}
