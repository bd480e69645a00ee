/* The handles that an animator would pose the mannequin with, and the bones that follow from them.
 * Angles are in degrees. Limbs are given as if on the left, with +X outwards. */
#ifndef MANNEQUIN_CONTROLS_H
#define MANNEQUIN_CONTROLS_H

#include "sculpt.h"

/* In model space, so that the head holds still while the chest turns under it. */
typedef struct attitude {
    float bow;  /* Forwards. */
    float turn; /* To the left. */
    float lean; /* To the right. */
} attitude;

/* Zero hangs straight down, palm inwards. */
typedef struct arm_controls {
    float shrug;
    float swing;  /* Forwards. */
    float spread; /* Outwards. */
    float cross;  /* About the spine, towards the other side. */
    float twist;  /* About the upper arm, inwards. */
    float elbow;
    float roll;  /* About the forearm, inwards. */
    float wrist; /* Towards the palm. */
    float wag;   /* Towards the thumb. */
    float fist;  /* From 0, a flat hand, to 1. */
} arm_controls;

typedef struct foot_controls {
    sinew_vec3 ankle;
    float pitch; /* Toes up. */
    float splay; /* Toes out. */
    float toes;  /* Bent up. */
} foot_controls;

typedef struct controls {
    sinew_vec3 shift; /* Of the hips, from the reference pose. */
    float travel; /* Of the root along +Z. It moves nothing else: hips and feet are over the ground.
                   */
    attitude hips, chest, head;
    arm_controls arms[SIDE_COUNT];
    foot_controls feet[SIDE_COUNT];
    float face[MORPH_COUNT];
} controls;

/* A foot whose flat print has the ankle above `print`. It rocks back on its heel or up on its toes
 * by `pitch`, and the part that touches the ground stays where it is. */
foot_controls foot_planted(sinew_vec3 print, float pitch, float splay);

/* Writes each bone's local rotation. */
void controls_solve(const controls *pose, sinew_quat rotations[BONE_COUNT]);

#endif
