/* Swapping left and right. A mirror pairs a mesh's bones by their names or places, and learns each
 * pair's axes from the reference pose, so the two sides need not share a convention. */
#ifndef SINEW_MIRROR_H
#define SINEW_MIRROR_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Any number of threads may use one. */
typedef struct sinew_mirror sinew_mirror;

/* The model's axis that runs from side to side. */
typedef uint32_t sinew_mirror_axis;
enum {
    SINEW_MIRROR_AUTO = 0, /* The one along which the pairs lie apart, or else X. */
    SINEW_MIRROR_X = 1,
    SINEW_MIRROR_Y = 2,
    SINEW_MIRROR_Z = 3
};

/* Of bones, curves, markers or notifies. A name that is paired with itself is never swapped. */
typedef struct sinew_name_pair {
    const char *one, *other;
} sinew_name_pair;

typedef struct sinew_mirror_options {
    const sinew_name_pair *pairs; /* For names that do not tell their side. They are copied. */
    uint32_t pair_count;
    sinew_mirror_axis axis;
    uint64_t reserved[4];
} sinew_mirror_options;

/* `options` may be NULL. */
SINEW_API sinew_result sinew_mirror_create(const sinew_mesh *mesh,
                                           const sinew_mirror_options *options, sinew_mirror **out,
                                           sinew_error *error);
SINEW_API void sinew_mirror_destroy(sinew_mirror *mirror);

/* The bone that this one takes its motion from, which is itself in the middle of the body.
 * SINEW_NONE for one that only one side has, such as a sword: it keeps its local transform. */
SINEW_API sinew_mesh_bone sinew_mirror_bone(const sinew_mirror *mirror, sinew_mesh_bone bone);

/* Writes the name for the other side, such as "step_r" for "step_l", or else the same name. Like
 * snprintf, it returns the length that the whole would have. */
SINEW_API size_t sinew_mirror_name(const sinew_mirror *mirror, const char *name, char *buffer,
                                   size_t size);

/* A step of root motion, or any other transform in model space. */
SINEW_API sinew_transform sinew_mirror_motion(const sinew_mirror *mirror, sinew_transform motion);

/* Bones and curves, of a full or an additive pose. Mirroring twice gives the original. */
SINEW_API sinew_result sinew_pose_mirror(sinew_pose *pose, const sinew_mirror *mirror,
                                         sinew_error *error);

/* An exact clip with the same keys, mirrored. `name` NULL: the same name. */
SINEW_API sinew_result sinew_clip_mirror(const sinew_clip *clip, const sinew_mirror *mirror,
                                         const char *name, sinew_clip **out, sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
