/* Foot placement. Each foot keeps the place that it has over its print, and the print is laid on
 * the ground. prints.c decides where on the floor a print goes and asks about the ground there;
 * feet.c takes the answers. All is in model space. */
#ifndef SN_IK_FEET_H
#define SN_IK_FEET_H

#include "ik/legs.h"

/* The options, with their defaults filled in. */
typedef struct sn_footing {
    sinew_feet_options options;
    float steepest; /* The tangent of the most tilt. */
} sn_footing;

sinew_result sn_prepare_footing(const sinew_feet_options *options, const sn_legs *legs,
                                sn_footing *footing, sinew_error *error);

/* A plane, with how much it rises along X and along Z. */
typedef struct sn_plane {
    sinew_vec3 point;
    sn_bearing slope;
} sn_plane;

static inline float sn_height_on(const sn_plane *plane, sinew_vec3 place) {
    return plane->point.y + (plane->slope.x * (place.x - plane->point.x) +
                             plane->slope.z * (place.z - plane->point.z));
}

/* What is as steep as a wall, or as the bevel of a step, is no slope to stand on. */
static inline sn_bearing sn_slope_of(sinew_vec3 normal) {
    float scale = -1 / normal.y;
    sn_bearing slope = {normal.x * scale, normal.z * scale};
    return normal.y > 0 && slope.x * slope.x + slope.z * slope.z < 10 ? slope : (sn_bearing){0, 0};
}

/* A turn about Y, and then the tilt onto the slope. */
SN_INLINE sinew_quat sn_print_turn(sn_bearing slope, sn_bearing yaw) {
    sinew_quat tilt = {-slope.z, 0, slope.x,
                       1 + sqrtf(1 + (slope.x * slope.x + slope.z * slope.z))};
    return sn_normalized(sn_product(tilt, yaw.z < 0 ? (sinew_quat){0, 1 - yaw.z, 0, yaw.x}
                                                    : (sinew_quat){0, yaw.x, 0, 1 + yaw.z}));
}

typedef struct sn_foot {
    sn_plane print;
    sn_bearing heading;
    sn_bearing shift, yaw; /* From the print that the pose has. */
    sinew_vec3 velocity;   /* Of the ground. */
    float above;           /* The print is this far over the ground, as it eases. */

    /* Where the pose last put it down, and after how long a swing. The next is taken to be alike.
     */
    sn_bearing landing;
    float swing, airborne;
    float nudge;    /* Along its heading, to land on a tread and not on an edge. */
    float righting; /* From 0 to 1 through a step back to the pose, while the body stands. */
    uint16_t planted, on_corners;
} sn_foot;

/* What one frame leaves for the next: plain data, and zero at the start. */
typedef struct sn_footfall {
    sinew_transform world;
    float raise;    /* Of the pelvis. */
    float climb;    /* How fast the body has been rising by steps, as on stairs. */
    float wariness; /* Seconds for which landings are still scouted, since an edge was seen. */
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

/* A foot's rays: under its sole, perhaps one ahead, and perhaps a row from the heel to the toe of
 * where it will land. */
enum { SN_SCOUTS = 5, SN_MOST_RAYS = 4 + 1 + SN_SCOUTS };

_Static_assert(SINEW_MAX_LEGS *SN_MOST_RAYS == SINEW_MAX_GROUND_QUERIES, "room for every ray");

typedef struct sn_foot_memo {
    sn_posed_foot posed;
    sn_plane carried; /* Its print of the last frame. */
    sn_bearing rays[SN_MOST_RAYS];
    float top, length; /* Of those; the second in the world. */
    float freedom;     /* From 0 when it is planted to 1, by its height and speed. */
    float trailing;    /* 1 on its way back under the body, falling to 0 as it reaches out. */
    float lift;        /* Of a righting step. */
    uint8_t sole_rays, ray_count;
    bool looks_ahead, scouts;
    bool stays; /* It was planted, and still is. */
} sn_foot_memo;

/* What asking leaves for placing. */
typedef struct sn_step_memo {
    sn_stepping step;
    sinew_vec3 axes[3]; /* The model's, in the world. */
    sinew_quat turn;    /* From the last frame's model space to this one's. */
    sinew_vec3 origin;  /* The last frame's, carried by the ground. */
    float decay;        /* What this step leaves of an easing; 0 in the first frame. */
    float shrink;       /* From the world's lengths to the model's. */
    bool has_legs;
    sn_foot_memo feet[SINEW_MAX_LEGS];
    sn_standing standing;
} sn_step_memo;

/* The memo starts with its `step` set. */
uint32_t sn_ask_ground(const sinew_posing *posing, sn_step_memo *memo, sinew_ground_query *queries);
void sn_place_feet(sinew_posing *posing, sn_step_memo *memo, const sinew_ground_query *answers);

/* Keeps a print where the last frame had it. False if that is over `most` from the pose's, in which
 * case it is dragged. */
bool sn_hold_print(const sn_step_memo *memo, uint32_t index, float most);

static inline float sn_larger(float a, float b) {
    return b > a ? b : a;
}

static inline float sn_smaller(float a, float b) {
    return b < a ? b : a;
}

static inline float sn_within(float value, float low, float high) {
    return sn_smaller(high, sn_larger(low, value));
}

#endif
