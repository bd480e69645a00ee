/* The level: rolling hills, and steps up to a platform. It stands in for a physics engine, and the
 * renderer draws these same triangles and blocks. */
#ifndef GAME_GROUND_H
#define GAME_GROUND_H

#include <sinew/maths.h>

/* The hills have a corner at every whole x and z. Each square is two triangles, cut from its corner
 * of most x and least z to the opposite one. */
float ground_corner(float x, float z);

/* From the lowest to the highest. */
enum { GROUND_STEPS = 6 };
sinew_box ground_step(int index);

typedef struct ground_spot {
    float height;
    sinew_vec3 normal; /* Of any length. */
} ground_spot;

ground_spot ground_at(float x, float z);

#endif
