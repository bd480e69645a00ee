/* A body's legs, and standing it on them. */
#ifndef SN_IK_LEGS_H
#define SN_IK_LEGS_H

#include "ik/sole.h"
#include "ik/solvers.h"

enum { SN_MOST_SPINE = 16 };

typedef struct sn_leg {
    sinew_limb limb;
    sn_shoe shoe;
} sn_leg;

enum { SN_ROOT, SN_MIDDLE, SN_END, SN_LIMB_JOINTS };

typedef struct sn_posed_limb {
    sinew_transform frames[SN_LIMB_JOINTS];
} sn_posed_limb;

void sn_pose_limb(sn_rig rig, const sinew_limb *limb, const sinew_transform *root,
                  sn_posed_limb *out);

typedef struct sn_legs {
    int32_t pelvis;
    uint32_t count, spine_count;
    float length; /* Of a leg, on average. */
    sinew_vec3 forward;
    sn_leg items[SINEW_MAX_LEGS];
    sinew_skeleton_bone spine[SN_MOST_SPINE];
} sn_legs;

struct sinew_legs {
    const sinew_mesh *mesh;
    sn_legs own;
};

/* `humanoid` is the mesh's. If it is none, that is NULL and `why_not` says why. */
sinew_result sn_prepare_legs(const sinew_legs_desc *desc, const sinew_humanoid *humanoid,
                             const char *why_not, sn_legs *legs, sinew_error *error);

/* Whether a caller's pose can be used with them. */
sinew_result sn_check_legs(const sinew_legs *legs, const sinew_pose *pose, sinew_error *error);

/* The legs of one pose. */
typedef struct sn_standing {
    sinew_transform above_pelvis;
    struct sn_standing_leg {
        sn_posed_limb posed;
        sinew_vec3 target; /* For the foot, as is the next. They start as the pose has them. */
        sinew_quat rotation;
        float slack; /* It may end this far above its target before the pelvis has to drop. */
    } legs[SINEW_MAX_LEGS];
} sn_standing;

/* False if the pose does not animate all of the legs. */
bool sn_read_legs(const sinew_posing *posing, const sn_legs *legs, sn_standing *standing);

/* The highest that the pelvis can be, from where it is, with each foot in reach of its target. */
float sn_highest_pelvis(const sn_legs *legs, const sn_standing *standing);

/* Raises the pelvis, and puts the feet on their targets. */
void sn_stand(sinew_posing *posing, const sn_legs *legs, const sn_standing *standing, float raise);

/* The most that the pelvis drops for the sake of reach, as a share of a leg. */
#define SN_DEEPEST_CROUCH 0.25f

/* warp.c */
void sn_warp_stride(sinew_posing *posing, const sn_legs *legs, sinew_vec3 direction, float scale);
void sn_warp_orientation(sinew_posing *posing, const sn_legs *legs, double radians);

#endif
