/* Fitting a walk to the world: foot placement, and stride and orientation warping. Each is also a
 * node of graphs; see docs/feet.md. Clips must have their floor at y = 0. The terms are ik.h's. */
#ifndef SINEW_FEET_H
#define SINEW_FEET_H

#include "ground.h"
#include "ik.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_MAX_LEGS 8

typedef struct sinew_leg {
    sinew_limb limb; /* Its end is the foot. */
    float heel, toe; /* How far the sole reaches behind and ahead of that. 0: it is measured. */
    uint64_t reserved[2];
} sinew_leg;

typedef struct sinew_legs_desc {
    const sinew_mesh *mesh;
    const sinew_leg *legs; /* NULL: a humanoid's two. */

    /* The bones that turn the upper body back in orientation warping. NULL: a humanoid's. */
    const sinew_skeleton_bone *spine;
    uint32_t leg_count, spine_count;
    sinew_vec3 forward; /* An axis. Zero: as a humanoid faces, or else +Z. */
    uint64_t reserved[4];
} sinew_legs_desc;

/* A mesh's legs, and its pelvis, which is the bone where they meet. Any number of threads may use
 * them. */
typedef struct sinew_legs sinew_legs;

SINEW_API sinew_result sinew_legs_create(const sinew_legs_desc *desc, sinew_legs **out,
                                         sinew_error *error);
SINEW_API void sinew_legs_destroy(sinew_legs *legs);

/* Multiplies how far each foot is from its hip along `direction`, which if zero is forward. The
 * pelvis drops as far as the legs need. */
SINEW_API sinew_result sinew_pose_warp_stride(sinew_pose *pose, const sinew_legs *legs,
                                              sinew_vec3 direction, float scale, float weight,
                                              sinew_error *error);

/* Turns the pelvis and legs about Y, to the left for a positive angle, and the spine back. */
SINEW_API sinew_result sinew_pose_warp_orientation(sinew_pose *pose, const sinew_legs *legs,
                                                   float radians, float weight, sinew_error *error);

/* Lengths are in the model's units. Where one is 0, it is that share of a leg's length. */
typedef struct sinew_feet_options {
    float max_step;    /* The ground is looked for this far above and below the character. 0.6 */
    float lock_height; /* A foot is planted while its sole is below this, 0.03 */
    float lock_speed;  /* and slower over the ground than this plus half the body's speed. 0.5 */
    float max_slip;    /* A planted foot is dragged once the pose is this far from it. 0.3 */
    float max_tilt;    /* Of a sole. 0: 45 degrees. */
    float smooth;      /* The half-life of the pelvis's easing, in seconds. 0: 0.07. */
    bool no_lock;      /* Planted feet slide as the pose has them. */
    bool corners;      /* Always ask under a sole's four corners, not only near edges or at rest. */
    uint64_t reserved[4];
} sinew_feet_options;

/* Foot placement for one character. It copies the legs. */
typedef struct sinew_feet sinew_feet;

/* `options` may be NULL. */
SINEW_API sinew_result sinew_feet_create(const sinew_legs *legs, const sinew_feet_options *options,
                                         sinew_feet **out, sinew_error *error);
SINEW_API void sinew_feet_destroy(sinew_feet *feet);

/* After a teleport. */
SINEW_API void sinew_feet_reset(sinew_feet *feet);

/* The first half of a frame, `dt` seconds after the last: writes up to SINEW_MAX_GROUND_QUERIES
 * for a fresh pose that will be drawn at `world`. `planted` has a flag for each leg, or is NULL to
 * tell from the pose. */
SINEW_API sinew_result sinew_feet_ask(sinew_feet *feet, const sinew_pose *pose,
                                      sinew_transform world, double dt, const bool *planted,
                                      sinew_ground_query *queries, uint32_t *count,
                                      sinew_error *error);

/* The second half, with that pose and those queries answered. */
SINEW_API sinew_result sinew_feet_place(sinew_feet *feet, sinew_pose *pose,
                                        const sinew_ground_query *queries, float weight,
                                        sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
