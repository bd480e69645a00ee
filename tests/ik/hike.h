/* Walks a character over uneven ground and measures its skin, knowing nothing of how feet are
 * placed. A twin that plays the same clips on the flat says when a foot is planted. */
#ifndef SINEW_TESTS_HIKE_H
#define SINEW_TESTS_HIKE_H

#include <sinew/sinew.h>

/* Stairs rise by 17 cm in every 30 cm along Z. The slope is 20 degrees, and rises along X. */
typedef enum terrain { FLAT, STAIRS, SLOPE, HILLS } terrain;

double terrain_height(terrain kind, double x, double z);
/* `user` points at a terrain. */
void terrain_answer(sinew_ground_query *queries, uint32_t count, void *user);

typedef struct hike {
    const sinew_graph *graph; /* With a parameter "feet", the alpha of its foot placement. */
    terrain ground;
    bool unplaced;       /* Leave the placement off, to see what it is worth. */
    double heading;      /* In degrees from +Z towards +X. */
    double turning;      /* Degrees a second. */
    double speed, start; /* The second is how far along it starts. */
    double dt, seconds;
    double contact; /* The twin's foot is planted while it is lower than this, and slow. */
} hike;

/* The worst of each, in metres. */
typedef struct hike_result {
    double drift;      /* Of the part of a planted sole that bears the weight, over one stance. */
    double sink;       /* Of any vertex of a planted foot. */
    double hover;      /* Of its lowest vertex. */
    double swing_sink; /* Of a foot in the air, from the nearest surface. */
    double jolt;       /* Of the hips: the change of their rise between two frames. */
    double crouch;     /* Of the hips: how far they are below the twin's, over the origin. */
    double leap;       /* Of a foot: the most that it rises or falls in a frame. */
    uint32_t stances, perches; /* In the second, under a third of the sole ever has ground. */
} hike_result;

sinew_result hike_measure(const hike *h, hike_result *result, sinew_error *error);

#endif
