/* The points of a foot that can touch the ground, and where a pose has them. */
#ifndef SN_IK_SOLE_H
#define SN_IK_SOLE_H

#include "humanoid/humanoid.h"
#include "ik/frames.h"

#include <sinew/feet.h>

/* A direction on the floor, or a turn about Y as the direction that it gives to +Z. */
typedef struct sn_bearing {
    float x, z;
} sn_bearing;

static inline sn_bearing sn_bearing_of(float x, float z) {
    float square = x * x + z * z;
    if (!(square > 1e-24f)) return (sn_bearing){0, 1};
    float scale = 1 / sqrtf(square);
    return (sn_bearing){x * scale, z * scale};
}

static inline sn_bearing sn_yawed(sn_bearing way, sn_bearing yaw) {
    return (sn_bearing){way.x * yaw.z + way.z * yaw.x, way.z * yaw.z - way.x * yaw.x};
}

static inline sinew_vec3 sn_stepped(sinew_vec3 from, sn_bearing way) {
    return (sinew_vec3){from.x + way.x, from.y, from.z + way.z};
}

enum { SN_SHOE_POINTS = 24 };

/* A point is skinned: its place in the foot's frame and in that of the toes are each weighted. */
enum { SN_IN_FOOT = 0, SN_IN_TOES = 3, SN_TOES_WEIGHT = 6, SN_LEFTWARD, SN_AHEAD, SN_SHOE_ROWS };

/* The last two rows, and the size, are from the middle of the sole when it is flat. */
typedef struct sn_shoe {
    float rows[SN_SHOE_ROWS][SN_SHOE_POINTS];
    uint32_t count;
    sn_bearing half_size;
    sinew_skeleton_bone toes; /* SINEW_NONE if the foot is all one bone. */
    sinew_vec3 left;          /* In the foot's frame. */
} sn_shoe;

typedef struct sn_shoe_desc {
    const sinew_mesh *mesh;
    const sinew_leg *leg;
    const sinew_humanoid *humanoid; /* NULL unless the foot is its own, on that side. */
    uint32_t side;
    sinew_vec3 forward;
    float leg_length;
} sn_shoe_desc;

void sn_measure_shoe(const sn_shoe_desc *desc, sn_shoe *shoe);

/* A *print* is where a sole would be if it were flat on the floor: it stays put while the foot
 * rolls from heel to toe. */
typedef struct sn_posed_foot {
    sinew_vec3 print;
    sn_bearing heading;
    float clearance; /* Of its lowest point. */
} sn_posed_foot;

void sn_read_foot(const sinew_posing *posing, const sn_shoe *shoe, const sinew_transform *foot,
                  sn_posed_foot *out);

#endif
