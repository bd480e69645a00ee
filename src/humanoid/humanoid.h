/* All that is human is worked out in one space, where the body stands along Y and faces +Z. A
 * bone's *turn* is its rotation in that space from the rig's standing pose. */
#ifndef SN_HUMANOID_HUMANOID_H
#define SN_HUMANOID_HUMANOID_H

#include "pose/pose.h"

#include <sinew/humanoid.h>

typedef struct sn_limb {
    int32_t bone;   /* SINEW_NONE if the rig lacks it. */
    int32_t parent; /* The nearest human bone above it that the rig has. */
    int32_t anchor; /* The same in the rig's own hierarchy, which mostly agrees. */
    sinew_vec3 place;
    sinew_quat straightening; /* Its turn in the T-pose. */

    /* Its local rotation is before * (its turn relative to its anchor's) * after. */
    sinew_quat before, after;
    sinew_matrix to_parent; /* Of places, when standing. */
} sn_limb;

/* A lower leg, its foot and its toes. */
enum { SN_SOLE_LIMBS = 3, SN_GAZE_CURVES = 4 };

/* A point that may touch the ground, skinned to those limbs. */
typedef struct sn_sole {
    sinew_vec3 place; /* When standing. */
    float weights[SN_SOLE_LIMBS];
    uint32_t side; /* 0 left, 1 right. */
} sn_sole;

struct sinew_humanoid {
    sn_asset asset;
    const sinew_mesh *mesh;
    const sinew_transform *standing; /* Per bone; NULL for the reference pose. */
    sinew_quat facing;
    sn_limb limbs[SINEW_HUMAN_BONES];
    uint8_t order[SINEW_HUMAN_BONES]; /* Those that it has, with anchors first. */
    uint32_t limb_count;
    bool declared; /* Its standing pose is said to be a T-pose. */

    sn_sole *soles;
    uint32_t sole_count;
    float sole_drop; /* By which they were lowered, to stand a floating rig on the ground. */
    float ground, height, leg;
    sinew_vec3 hips; /* At rest, from the ground. */

    sinew_gaze gaze;
    int32_t gaze_curves[SN_GAZE_CURVES]; /* Up, down, left and right. */
};

/* A capture's bones, checked. It is plain data with no padding. */
typedef struct sn_body {
    uint64_t bones;
    sinew_quat rotations[SINEW_HUMAN_BONES], root_rotation;
    sinew_vec3 hips, root_position;
    float height;
    uint32_t has_hips;
} sn_body;

/* Local values for a rig's human bones. */
typedef struct sn_stance {
    uint64_t turned, moved;
    sinew_quat rotations[SINEW_HUMAN_BONES];
    sinew_vec3 translations[SINEW_HUMAN_BONES];
    sinew_transform root;
} sn_stance;

static inline uint64_t sn_bit(uint32_t index) {
    return UINT64_C(1) << index;
}

/* `why` follows the verdict in the message. */
sinew_result sn_require_human_bones(const sinew_mesh_bone *bones, const char *why,
                                    sinew_error *error);

/* soles.c: `model` is the standing pose. */
sinew_result sn_find_soles(sinew_humanoid *h, const sinew_matrix *model, sn_arena *scratch,
                           sinew_error *error);
void sn_place_limbs(const sinew_humanoid *h, const sinew_quat *turns, sinew_vec3 hips,
                    sinew_vec3 *places);
/* The height of the lowest sole, relative to the hips. */
float sn_lowest_sole(const sinew_humanoid *h, const sinew_quat *turns);

/* body.c. Without `straight`, the standing pose is taken for the T-pose. */
void sn_read_body(const sinew_humanoid *h, const sn_locals *pose, bool straight, sn_body *body,
                  sinew_quat *turns);
/* Gives the bones that the body sets. */
uint64_t sn_find_turns(const sinew_humanoid *h, const sn_body *body, bool straight,
                       sinew_quat *turns);
/* `hips` is from the ground. */
void sn_make_stance(const sinew_humanoid *h, const sinew_quat *turns, uint64_t turned,
                    sinew_vec3 hips, sn_stance *stance);
/* Resets the pose first. */
void sn_take_stance(const sinew_humanoid *h, const sn_stance *stance, sinew_pose *pose);
sinew_result sn_check_pose(const sinew_humanoid *h, const sinew_pose *pose, sinew_error *error);

/* capture.c */
sinew_result sn_check_capture(const sinew_capture *capture, sinew_error *error);
void sn_body_of(const sinew_capture *capture, sn_body *body);
void sn_stance_of(const sinew_humanoid *h, const sn_body *body,
                  const sinew_capture_options *options, sn_stance *stance);
/* Sets the weight of each of the face's entries that the capture names. */
void sn_match_expressions(const sn_face *face, const sinew_capture *capture,
                          void (*set)(uint32_t entry, float weight, void *context), void *context);

/* gaze.c */
typedef struct sn_look {
    sinew_quat eyes[2]; /* Local. */
    float curves[SN_GAZE_CURVES];
} sn_look;

sn_look sn_look_along(const sinew_humanoid *h, sinew_vec3 direction);
/* `head` and `point` are in model space. */
sinew_vec3 sn_direction_to(const sinew_humanoid *h, sinew_transform head, sinew_vec3 point);
void sn_apply_look(const sinew_humanoid *h, sinew_vec3 direction, sinew_pose *pose);

#endif
