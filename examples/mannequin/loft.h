/* A loft is a smooth tube around a row of rings, skinned to a chain of bones. */
#ifndef MANNEQUIN_LOFT_H
#define MANNEQUIN_LOFT_H

#include "sculpt.h"

/* The surface touches the first and last ring and rounds off the corners between, so a ring of no
 * size next to a full one makes a round cap. */
typedef struct loft_ring {
    float along;
    float width, depth; /* Radii: across the loft's front, and towards it. */
    float shift;        /* Towards the front. */
} loft_ring;

/* A bone takes over from the one before it, from `blend` before its joint to `blend` after. */
typedef struct loft_link {
    int bone;
    float blend;
} loft_link;

typedef struct loft {
    sinew_vec3 origin;
    sinew_vec3 axis, front; /* Of length 1, at right angles. */
    const loft_ring *rings;
    uint32_t ring_count;
    loft_link chain[5]; /* In order along the axis; ends at a blend of 0 after the first. */
    float squareness;   /* 0: ellipses. 1: rounded boxes. */
    int material;
    uint32_t sides;
    bool paired;
} loft;

/* Sets `rings` and `ring_count` in an initialiser. */
#define RINGS(...)                             \
    .rings = (const loft_ring[]){__VA_ARGS__}, \
    .ring_count = sizeof((const loft_ring[]){__VA_ARGS__}) / sizeof(loft_ring)

void sculpt_loft(sculpture *work, const loft *tube);

#endif
