/* Questions about the ground, which sinew asks and the game's physics answers. */
#ifndef SINEW_GROUND_H
#define SINEW_GROUND_H

#include "maths.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A ray in world space. It comes marked as a miss; if it hits, fill in the rest. */
typedef struct sinew_ground_query {
    sinew_vec3 origin, direction; /* The direction is the character's down, with length 1. */
    float length;

    bool hit;
    float distance;      /* From the origin to the ground. */
    sinew_vec3 normal;   /* It starts as the character's up, and may have any length. */
    sinew_vec3 velocity; /* Of a moving platform at that point. */

    void *character_user;
    uint64_t reserved[1];
} sinew_ground_query;

/* For one operation on one character. */
#define SINEW_MAX_GROUND_QUERIES 80

/* Answers the queries of a batch of characters. Like a node it runs on any thread, on several at
 * once, and must not call the world. The same ray must get the same answer within a frame. */
typedef void (*sinew_ground_fn)(sinew_ground_query *queries, uint32_t count, void *user);

#ifdef __cplusplus
}
#endif
#endif
