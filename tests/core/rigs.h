/* Small rigs and clips for tests whose results are worked out by hand. What these make is kept
 * until rigs_release, the teardown of RIG_TEST. */
#ifndef SINEW_TESTS_RIGS_H
#define SINEW_TESTS_RIGS_H

#include "check.h"
#include "scene.h"
#include "tally.h"

#define RIG_TEST(test) cmocka_unit_test_teardown(test, rigs_release)
#define FLOATS(...) ((const float[]){__VA_ARGS__})
#define MESH_BONE(index) ((sinew_mesh_bone){index})
#define HALF_ROOT_2 0.70710678f

int rigs_release(void **state);
sinew_mesh *keep_mesh(sinew_mesh *mesh);
sinew_clip *keep_clip(sinew_clip *clip);

sinew_bone bone_at(const char *name, int32_t parent, float x, float y, float z);
sinew_quat yaw(double degrees);

sinew_mesh *mesh_from(sinew_mesh_desc desc);
sinew_mesh *mesh_of(const sinew_skeleton *skeleton, const sinew_bone *bones, uint32_t count);
/* root at (0, 0.2, 0) > hip at (0, 0.5, 0) > spine at (0, 0.3, 0), with the morphs "smile" and
 * "frown" (default weight 0.1) and the material curve "glow". */
sinew_mesh *simple_mesh(void);

sinew_track track_of(const char *name, sinew_channel channel, uint32_t key_count,
                     const float *times, const float *values);
sinew_clip *clip_of(const sinew_mesh *mesh, const sinew_track *tracks, uint32_t count);
sinew_clip *clip_with(const sinew_mesh *mesh, sinew_track track);
/* A tolerance of 0 is the default. */
sinew_clip *compressed(const sinew_clip *clip, float tolerance);

sinew_pose *pose_of(const sinew_mesh *mesh);
sinew_pose *pose_at(const sinew_mesh *mesh, const sinew_clip *clip, double time);

static inline sinew_mesh_bone bone_named(const sinew_pose *pose, const char *name) {
    sinew_mesh_bone bone = sinew_mesh_find_bone(sinew_pose_mesh(pose), name);
    assert_int_not_equal(bone.index, SINEW_NONE);
    return bone;
}

static inline sinew_transform local_of(const sinew_pose *pose, const char *bone) {
    return sinew_pose_get_local(pose, bone_named(pose, bone));
}

static inline sinew_vec3 position_of(const sinew_pose *pose, const char *bone) {
    sinew_matrix model[SCENE_MOST_BONES];
    assert_true(sinew_mesh_bone_count(sinew_pose_mesh(pose)) <= SCENE_MOST_BONES);
    sinew_pose_to_model(pose, model);
    return sinew_matrix_translation(&model[bone_named(pose, bone).index]);
}

const scene *scene_of(uint64_t seed);

#endif
