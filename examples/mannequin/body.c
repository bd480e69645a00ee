/* Everything below the head. Rings are {along, width, depth, shift}, in metres. */
#include "loft.h"

#define UPRIGHT .axis = {0, 1, 0}, .front = {0, 0, 1}
#define ALONG_ARM \
    .origin = {0, 1.355f, -0.01f}, .axis = {1, 0, 0}, .front = {0, 0, 1}, .paired = true
#define DOWN_LEG .origin = {0.088f, 0.9f, 0}, .axis = {0, -1, 0}, .front = {0, 0, 1}, .paired = true
#define ALONG_FOOT .origin = {0.088f, 0, 0}, .axis = {0, 0, 1}, .front = {0, 1, 0}, .paired = true

static const loft torso = {
    UPRIGHT,
    RINGS({0.955f, 0.12f, 0.08f, 0}, {0.955f, 0.175f, 0.127f, 0.003f},
          {1.03f, 0.163f, 0.122f, 0.006f}, {1.11f, 0.15f, 0.112f, 0.008f},
          {1.2f, 0.162f, 0.122f, 0.01f}, {1.29f, 0.172f, 0.128f, 0.006f},
          {1.375f, 0.176f, 0.102f, -0.006f}, {1.425f, 0.12f, 0.076f, -0.012f},
          {1.452f, 0.04f, 0.04f, -0.01f}),
    .chain = {{HIPS, 0}, {SPINE, 0.07f}, {CHEST, 0.08f}},
    .squareness = 0.3f,
    .material = SWEATER,
    .sides = 24,
};

static const loft hem = {
    UPRIGHT,
    RINGS({0.925f, 0.13f, 0.09f, 0}, {0.925f, 0.17f, 0.121f, 0}, {0.95f, 0.167f, 0.119f, 0.002f},
          {0.985f, 0.155f, 0.11f, 0.004f}),
    .chain = {{HIPS, 0}},
    .squareness = 0.3f,
    .material = TRIM,
    .sides = 24,
};

static const loft collar = {
    UPRIGHT,
    RINGS({1.405f, 0.08f, 0.08f, -0.004f}, {1.43f, 0.084f, 0.08f, -0.006f},
          {1.462f, 0.068f, 0.068f, -0.008f}, {1.455f, 0.04f, 0.04f, -0.008f}),
    .chain = {{CHEST, 0}},
    .material = TRIM,
    .sides = 20,
};

static const loft neck = {
    UPRIGHT,
    RINGS({1.41f, 0.055f, 0.055f, -0.01f}, {1.46f, 0.047f, 0.048f, -0.008f},
          {1.51f, 0.047f, 0.05f, -0.004f}, {1.56f, 0.055f, 0.06f, 0}),
    .chain = {{CHEST, 0}, {NECK, 0.04f}, {HEAD, 0.04f}},
    .material = SKIN,
    .sides = 14,
};

static const loft sleeve = {
    ALONG_ARM,
    RINGS({0.05f, 0.05f, 0.05f, 0}, {0.11f, 0.072f, 0.078f, 0}, {0.175f, 0.064f, 0.076f, 0},
          {0.25f, 0.06f, 0.068f, 0}, {0.36f, 0.055f, 0.058f, 0}, {0.43f, 0.05f, 0.052f, 0},
          {0.48f, 0.05f, 0.052f, 0}, {0.55f, 0.051f, 0.053f, 0}, {0.645f, 0.044f, 0.046f, 0},
          {0.65f, 0.025f, 0.025f, 0}),
    .chain = {{SHOULDER, 0}, {UPPER_ARM, 0.08f}, {LOWER_ARM, 0.05f}},
    .material = SWEATER,
    .sides = 16,
};

static const loft cuff = {
    ALONG_ARM,
    RINGS({0.63f, 0.037f, 0.04f, 0}, {0.66f, 0.036f, 0.039f, 0}, {0.682f, 0.035f, 0.038f, 0},
          {0.68f, 0.02f, 0.02f, 0}),
    .chain = {{LOWER_ARM, 0}},
    .material = TRIM,
    .sides = 16,
};

static const loft palm = {
    ALONG_ARM,
    RINGS({0.66f, 0.024f, 0.028f, 0}, {0.7f, 0.021f, 0.027f, 0}, {0.73f, 0.024f, 0.045f, 0.002f},
          {0.775f, 0.019f, 0.047f, 0}, {0.803f, 0.015f, 0.045f, 0.001f}, {0.805f, 0, 0, 0.003f}),
    .chain = {{LOWER_ARM, 0}, {HAND, 0.025f}},
    .squareness = 0.5f,
    .material = SKIN,
    .sides = 14,
};

static const loft pelvis = {
    UPRIGHT,
    RINGS({0.815f, 0, 0, 0}, {0.815f, 0.06f, 0.05f, -0.004f}, {0.89f, 0.13f, 0.1f, -0.006f},
          {0.97f, 0.14f, 0.1f, 0}),
    .chain = {{HIPS, 0}},
    .squareness = 0.3f,
    .material = TROUSERS,
    .sides = 24,
};

static const loft leg = {
    DOWN_LEG,
    RINGS({-0.08f, 0.04f, 0.06f, 0}, {-0.04f, 0.068f, 0.098f, -0.002f},
          {0.04f, 0.086f, 0.113f, -0.006f}, {0.15f, 0.086f, 0.096f, 0.003f},
          {0.29f, 0.072f, 0.078f, 0.004f}, {0.38f, 0.062f, 0.066f, 0.004f},
          {0.43f, 0.06f, 0.064f, 0.002f}, {0.53f, 0.063f, 0.07f, -0.008f},
          {0.66f, 0.052f, 0.055f, -0.004f}, {0.755f, 0.049f, 0.052f, 0},
          {0.755f, 0.025f, 0.025f, 0}),
    .chain = {{HIPS, 0}, {UPPER_LEG, 0.08f}, {LOWER_LEG, 0.06f}},
    .material = TROUSERS,
    .sides = 18,
};

static const loft sock = {
    DOWN_LEG,
    RINGS({0.72f, 0.038f, 0.04f, 0}, {0.77f, 0.035f, 0.038f, 0}, {0.8f, 0.036f, 0.042f, 0},
          {0.84f, 0.038f, 0.048f, 0}),
    .chain = {{LOWER_LEG, 0}, {FOOT, 0.03f}},
    .material = TRIM,
    .sides = 14,
};

static const loft shoe = {
    ALONG_FOOT,
    RINGS({-0.07f, 0, 0, 0.055f}, {-0.07f, 0.04f, 0.045f, 0.06f}, {-0.02f, 0.05f, 0.053f, 0.062f},
          {0.04f, 0.051f, 0.055f, 0.064f}, {0.1f, 0.056f, 0.036f, 0.047f},
          {0.15f, 0.056f, 0.031f, 0.042f}, {0.205f, 0.042f, 0.026f, 0.04f}, {0.208f, 0, 0, 0.032f}),
    .chain = {{FOOT, 0}, {TOES, 0.035f}},
    .squareness = 0.4f,
    .material = SHOES,
    .sides = 16,
};

static const loft sole = {
    ALONG_FOOT,
    RINGS({-0.077f, 0, 0, 0.022f}, {-0.077f, 0.04f, 0.017f, 0.02f},
          {-0.04f, 0.054f, 0.018f, 0.018f}, {0.04f, 0.054f, 0.017f, 0.017f},
          {0.1f, 0.062f, 0.016f, 0.016f}, {0.16f, 0.062f, 0.015f, 0.015f},
          {0.214f, 0.046f, 0.014f, 0.02f}, {0.217f, 0, 0, 0.022f}),
    .chain = {{FOOT, 0}, {TOES, 0.035f}},
    .squareness = 1,
    .material = TRIM,
    .sides = 16,
};

static void sculpt_finger(sculpture *work, int first_bone, float radius) {
    sinew_vec3 knuckle = bone_position(first_bone);
    sinew_vec3 to_last_joint = subtract(bone_position(first_bone + 2), knuckle);
    float tip = 1.42f * length(to_last_joint), slim = 0.88f * radius;
    loft finger = {
        .origin = knuckle,
        .axis = unit(to_last_joint),
        .front = {0, 1, 0},
        RINGS({-0.02f, radius, radius, 0}, {0, radius, 1.2f * radius, 0},
              {0.4f * tip, radius, radius, 0}, {0.75f * tip, slim, slim, 0}, {tip, slim, slim, 0},
              {tip, 0, 0, 0}),
        .chain = {{HAND, 0},
                  {first_bone, 0.012f},
                  {first_bone + 1, 0.01f},
                  {first_bone + 2, 0.01f}},
        .material = SKIN,
        .sides = 8,
        .paired = true,
    };
    sculpt_loft(work, &finger);
}

void sculpt_body(sculpture *work) {
    const loft *parts[] = {&torso, &hem,    &collar, &neck, &sleeve, &cuff,
                           &palm,  &pelvis, &leg,    &sock, &shoe,   &sole};
    for (uint32_t i = 0; i < LENGTH_OF(parts); i++) sculpt_loft(work, parts[i]);
    sculpt_finger(work, THUMB, 0.0155f);
    for (int i = 0; i < FINGER_COUNT; i++)
        sculpt_finger(work, FINGERS + i * FINGER_JOINTS, 0.0125f);
}
