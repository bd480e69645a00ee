/* A pose holds a local transform for each bone of a mesh, and a value for those of the mesh's
 * curves that are present. Working on one never allocates. For crowds, plan.h does the same work
 * faster.
 *
 * Weights within 1e-5 of 0 or 1 count as 0 or 1. A pose belongs to one thread while it changes. */
#ifndef SINEW_POSE_H
#define SINEW_POSE_H

#include "clip.h"
#include "mask.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_pose sinew_pose;

/* A new pose is the reference pose. It keeps a reference to the mesh. */
SINEW_API sinew_result sinew_pose_create(const sinew_mesh *mesh, sinew_pose **out,
                                         sinew_error *error);
SINEW_API void sinew_pose_destroy(sinew_pose *pose);

/* The same in your own memory, of any alignment, which must not move. Such a pose needs no
 * destroying and keeps no reference, so the mesh must outlive it. NULL if `size` is too small. */
SINEW_API size_t sinew_pose_bytes(const sinew_mesh *mesh);
SINEW_API sinew_pose *sinew_pose_init(const sinew_mesh *mesh, void *memory, size_t size);

/* The instruction set for calls that change or convert this pose. */
SINEW_API sinew_result sinew_pose_set_isa(sinew_pose *pose, sinew_isa isa, sinew_error *error);

SINEW_API const sinew_mesh *sinew_pose_mesh(const sinew_pose *pose);
SINEW_API bool sinew_pose_is_additive(const sinew_pose *pose);

/* Back to the reference pose, with no curve present. */
SINEW_API void sinew_pose_reset(sinew_pose *pose);

/* Time is clamped to the clip. What the clip does not animate takes the mesh's reference value, or
 * no difference if the clip is additive. Bones and curves that the mesh lacks are skipped. */
SINEW_API sinew_result sinew_pose_sample(sinew_pose *pose, const sinew_clip *clip, double time,
                                         sinew_error *error);

#define SINEW_MAX_BLEND_POSES 64

/* The weighted mean of `inputs`, of which `pose` may be one. Negative weights count as 0 and the
 * rest are normalised; with none left the result is the reference pose. A lone input is copied.
 * Rotations are summed in order, each on the running sum's side, and then normalised. */
SINEW_API sinew_result sinew_pose_blend(sinew_pose *pose, const sinew_pose *const *inputs,
                                        const float *weights, uint32_t count, sinew_error *error);

/* Blends each bone towards `layer` by weight times its mask value; `mask` may be NULL, and the
 * weight is clamped to 0..1. Curves present in the layer move by the weight alone. */
SINEW_API sinew_result sinew_pose_layer(sinew_pose *pose, const sinew_pose *layer,
                                        const sinew_mask *mask, float weight, sinew_error *error);

/* Makes `pose` additive: t - base.t, inverse(base.q) * q, s / base.s, curve - base curve. */
SINEW_API sinew_result sinew_pose_subtract(sinew_pose *pose, const sinew_pose *base,
                                           sinew_error *error);

/* Applies an additive pose in each bone's own frame, weighted as sinew_pose_layer is. */
SINEW_API sinew_result sinew_pose_add(sinew_pose *pose, const sinew_pose *additive,
                                      const sinew_mask *mask, float weight, sinew_error *error);

/* Writes one matrix per mesh bone, relative to the character's origin. Each is the product of the
 * local matrices from the root down, so non-uniform and negative scale behave as in glTF. */
SINEW_API void sinew_pose_to_model(const sinew_pose *pose, sinew_matrix *model);

/* The identity for a bone that is absent. */
SINEW_API sinew_transform sinew_pose_get_local(const sinew_pose *pose, sinew_mesh_bone bone);
/* One bone in model space, by sinew_transform_compose from the root down. */
SINEW_API sinew_transform sinew_pose_get_model(const sinew_pose *pose, sinew_mesh_bone bone);
/* The rotation gets normalised. */
SINEW_API sinew_result sinew_pose_set_local(sinew_pose *pose, sinew_mesh_bone bone,
                                            sinew_transform local, sinew_error *error);

/* `curve` comes from sinew_mesh_find_curve. An absent curve gives false, and *value 0. */
SINEW_API bool sinew_pose_get_curve(const sinew_pose *pose, int32_t curve, float *value);
SINEW_API sinew_result sinew_pose_set_curve(sinew_pose *pose, int32_t curve, float value,
                                            sinew_error *error);

/* Writes one weight per morph: its override, else its curve, else its default. */
SINEW_API void sinew_pose_morph_weights(const sinew_pose *pose, float *weights);

/* An override stays with this pose, through any sampling and blending, until it is cleared. */
SINEW_API sinew_result sinew_pose_override_morph(sinew_pose *pose, int32_t morph, float weight,
                                                 sinew_error *error);
SINEW_API void sinew_pose_clear_morph_override(sinew_pose *pose, int32_t morph);

/* Sets the pose of one key. It is the reference pose beforehand, and keys come in order. */
typedef sinew_result (*sinew_pose_fn)(sinew_pose *pose, uint32_t key, void *user,
                                      sinew_error *error);

typedef struct sinew_poses_desc {
    const sinew_mesh *mesh;
    const char *name;
    const float *times; /* As a track's. */
    uint32_t key_count;
    sinew_pose_fn pose;
    void *user;
    uint64_t reserved[4];
} sinew_poses_desc;

/* An exact clip through those poses, with a track for whatever leaves the reference pose. */
SINEW_API sinew_result sinew_clip_from_poses(const sinew_poses_desc *desc, sinew_clip **out,
                                             sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
