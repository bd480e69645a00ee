/* Motion for any human body. A capture holds a pose that belongs to no rig, and a humanoid reads or
 * writes it on one. A retargeter joins two of those. */
#ifndef SINEW_HUMANOID_H
#define SINEW_HUMANOID_H

#include "avatar.h"
#include "clip.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_MAX_CAPTURED_EXPRESSIONS 256

typedef struct sinew_captured_expression {
    char name[64];
    float weight;
} sinew_captured_expression;

/* One frame of a performer who faces +Z, with the left hand at +X. Zero is an empty one. */
typedef struct sinew_capture {
    uint64_t bones; /* A bit for each human bone that it has. The others are at rest. */

    /* Relative to the parent, and the identity in the T-pose. */
    sinew_quat rotations[SINEW_HUMAN_BONES];

    /* The hips' place before the root is applied; exactly zero means at rest. The others are
     * offsets in the T-pose, and serve only to estimate `height`. */
    sinew_vec3 positions[SINEW_HUMAN_BONES];
    float height; /* Of the performer's hips when standing. 0: it is estimated. */

    sinew_vec3 root_position;
    sinew_quat root_rotation; /* All zeros: none. */

    uint32_t expression_count; /* If two mean the same, the later one counts. */
    sinew_captured_expression expressions[SINEW_MAX_CAPTURED_EXPRESSIONS];

    /* For live nodes. A frame with the number of the one before is not new, unless that is 0. */
    uint64_t frame;
    double age;      /* Seconds since it arrived. */
    double interval; /* Seconds within which the next is expected. 0: unknown. */
    uint64_t reserved[8];
} sinew_capture;

/* Finds the human bones from the names of common rigs, and where those fail, from the shape of the
 * hierarchy. It writes SINEW_HUMAN_BONES entries even if it fails, with the missing bones listed.
 */
SINEW_API sinew_result sinew_mesh_guess_human_bones(const sinew_mesh *mesh, sinew_mesh_bone *bones,
                                                    sinew_error *error);

/* A mesh seen as a human body: its bones, the way it faces, its T-pose and its soles. Any number of
 * threads may use one. */
typedef struct sinew_humanoid sinew_humanoid;

typedef struct sinew_humanoid_options {
    const sinew_mesh_bone *bones; /* As in sinew_avatar. NULL: the avatar's, or else a guess. */
    const sinew_pose *standing;   /* For a rig whose reference pose is no standing one. */
    uint64_t reserved[6];
} sinew_humanoid_options;

/* `options` may be NULL. */
SINEW_API sinew_result sinew_humanoid_create(const sinew_mesh *mesh,
                                             const sinew_humanoid_options *options,
                                             sinew_humanoid **out, sinew_error *error);
SINEW_API sinew_humanoid *sinew_humanoid_retain(const sinew_humanoid *humanoid);
SINEW_API void sinew_humanoid_release(const sinew_humanoid *humanoid);

SINEW_API const sinew_mesh *sinew_humanoid_mesh(const sinew_humanoid *humanoid);
SINEW_API sinew_mesh_bone sinew_humanoid_bone(const sinew_humanoid *humanoid,
                                              sinew_human_bone bone);
/* Of its hips when it stands. */
SINEW_API float sinew_humanoid_height(const sinew_humanoid *humanoid);
/* Turns a body that stands along Y and faces +Z to the way that this one does. */
SINEW_API sinew_quat sinew_humanoid_facing(const sinew_humanoid *humanoid);

/* Where the hips go. */
typedef uint32_t sinew_hips_mode;
enum {
    /* From a capture: as sent on a declared T-pose, such as a VRM's, and otherwise scaled, but
     * never with the feet under the ground. In retargeting: scaled between two declared T-poses,
     * and otherwise grounded. */
    SINEW_HIPS_AUTO = 0,
    SINEW_HIPS_SENT = 1,   /* Unscaled. */
    SINEW_HIPS_SCALED = 2, /* By the ratio of the bodies' standing heights. */

    /* By the ratio of their legs, and at the height where the lower foot clears the ground as the
     * source's does. From a capture, that foot is on the ground. */
    SINEW_HIPS_GROUNDED = 3,
    SINEW_HIPS_REST = 4
};

typedef struct sinew_capture_options {
    sinew_hips_mode hips;
    bool raw;     /* Rotations and the hips' position are the bones' own local ones. */
    bool no_root; /* Otherwise the capture's root goes above the first bone. */
    uint64_t reserved[4];
} sinew_capture_options;

/* Fills a whole capture from a pose, with its expressions, or with none, its morphs' curves. Of the
 * options, which may be NULL, only `raw` counts. */
SINEW_API sinew_result sinew_humanoid_read(const sinew_humanoid *humanoid, const sinew_pose *pose,
                                           const sinew_capture_options *options,
                                           sinew_capture *capture, sinew_error *error);

/* Resets the pose and gives it the capture. A bone that the body lacks passes its rotation to those
 * below it, and an expression that it lacks is skipped. */
SINEW_API sinew_result sinew_humanoid_write(const sinew_humanoid *humanoid,
                                            const sinew_capture *capture,
                                            const sinew_capture_options *options, sinew_pose *pose,
                                            sinew_error *error);

/* Turns the eyes, or sets the gaze expressions, as the avatar asks. The direction is in the head's
 * terms, with +Z ahead and +X to its left; the point is in model space. */
SINEW_API sinew_result sinew_humanoid_look(const sinew_humanoid *humanoid, sinew_pose *pose,
                                           sinew_vec3 direction, sinew_error *error);
SINEW_API sinew_result sinew_humanoid_look_at(const sinew_humanoid *humanoid, sinew_pose *pose,
                                              sinew_vec3 point, sinew_error *error);

/* Carries motion from one humanoid to another. Any number of threads may use one. */
typedef struct sinew_retargeter sinew_retargeter;

typedef struct sinew_retargeter_desc {
    const sinew_humanoid *source, *target;
    sinew_hips_mode hips;

    /* A clip of the source's in which to find the ground, for motion capture that floats or sinks a
     * little. Grounded feet then stay above it. NULL: the ground is where the source's rig has it.
     */
    const sinew_clip *ground_from;
    uint64_t reserved[6];
} sinew_retargeter_desc;

SINEW_API sinew_result sinew_retargeter_create(const sinew_retargeter_desc *desc,
                                               sinew_retargeter **out, sinew_error *error);
SINEW_API void sinew_retargeter_destroy(sinew_retargeter *retargeter);

/* Sets all of `target`: its bones, its gaze, and the curves and expressions that both have. */
SINEW_API sinew_result sinew_retarget_pose(const sinew_retargeter *retargeter,
                                           const sinew_pose *source, sinew_pose *target,
                                           sinew_error *error);

/* Gives an exact clip with a key wherever the source has one, and at least 30 a second. */
SINEW_API sinew_result sinew_retarget_clip(const sinew_retargeter *retargeter,
                                           const sinew_clip *clip, sinew_clip **out,
                                           sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
