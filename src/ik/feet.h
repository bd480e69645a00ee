/* Foot placement. It asks about the ground, and then places the feet by the answers. */
#ifndef SN_IK_FEET_H
#define SN_IK_FEET_H

#include "ik/legs.h"

/* The options, with their defaults filled in. */
typedef struct sn_footing {
    sinew_feet_options options;
    float level; /* The cosine of the most tilt. */
} sn_footing;

sinew_result sn_prepare_footing(const sinew_feet_options *options, const sn_legs *legs,
                                sn_footing *footing, sinew_error *error);

/* All in model space. */
typedef struct sn_foot {
    sinew_vec3 print, normal;
    sn_bearing heading;
    sn_bearing shift, yaw; /* From the print that the pose has. */
    sinew_vec3 velocity;   /* Of the ground. */
    float above;           /* The print is this far over the ground, as it eases. */
    uint32_t planted;
} sn_foot;

/* A turn about Y, and then the tilt that takes Y to the normal. */
sinew_quat sn_print_turn(sinew_vec3 normal, sn_bearing yaw);

/* What one frame leaves for the next: plain data, and zero at the start. */
typedef struct sn_footfall {
    sinew_transform world;
    float raise; /* Of the pelvis. */
    uint32_t started;
    sn_foot feet[];
} sn_footfall;

static inline size_t sn_footfall_size(const sn_legs *legs) {
    return sizeof(sn_footfall) + legs->count * sizeof(sn_foot);
}

typedef struct sn_stepping {
    const sn_legs *legs;
    const sn_footing *footing;
    const sn_footfall *before; /* Only `after` is written, so a frame can be run again. */
    sn_footfall *after;
    sinew_transform world;
    double dt;
    uint8_t told, planted; /* A bit for each leg: whether the host says if it is planted, and so. */
    void *user;
} sn_stepping;

/* What asking leaves for placing. */
typedef struct sn_step_memo {
    sn_stepping step;
    sinew_quat turn;   /* From the last frame's model space to this one's. */
    sinew_vec3 raised; /* The floor that the pelvis last stood on. */
    float decay, scale;
    bool has_legs;
    struct sn_foot_memo {
        sn_posed_foot posed;
        sinew_vec3 carried, carried_normal, velocity,
            ahead;          /* The first two are from the last frame. */
        float freedom;
        float top, length; /* Of its rays; the second in the world. */
        bool looks_ahead, stays;
    } feet[SINEW_MAX_LEGS];
    sn_standing standing;
} sn_step_memo;

/* The memo starts with its `step` set. */
uint32_t sn_ask_ground(const sinew_posing *posing, sn_step_memo *memo, sinew_ground_query *queries);
void sn_place_feet(sinew_posing *posing, sn_step_memo *memo, const sinew_ground_query *answers);

#endif
