#include "rigs.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 4096 };

static struct {
    sinew_mesh *mesh;
    sinew_clip *clip;
    sinew_pose *pose;
    scene *scene;
} kept[MOST_KEPT];
static size_t kept_count;

static size_t next_kept(void) {
    assert_true(kept_count < MOST_KEPT);
    return kept_count++;
}

int rigs_release(void **state) {
    (void)state;
    while (kept_count > 0) {
        size_t i = --kept_count;
        sinew_mesh_release(kept[i].mesh);
        sinew_clip_release(kept[i].clip);
        sinew_pose_destroy(kept[i].pose);
        if (kept[i].scene) scene_release(kept[i].scene);
        free(kept[i].scene);
        memset(&kept[i], 0, sizeof kept[i]);
    }
    return 0;
}

sinew_mesh *keep_mesh(sinew_mesh *mesh) {
    return kept[next_kept()].mesh = mesh;
}

sinew_clip *keep_clip(sinew_clip *clip) {
    return kept[next_kept()].clip = clip;
}

sinew_bone bone_at(const char *name, int32_t parent, float x, float y, float z) {
    return (sinew_bone){
        .name = name, .parent = parent, .reference = {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}}};
}

sinew_quat yaw(double degrees) {
    return sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, degrees * SINEW_PI / 180);
}

sinew_mesh *mesh_from(sinew_mesh_desc desc) {
    sinew_mesh *mesh;
    expect_ok(sinew_mesh_create(&desc, &mesh, &last_error));
    return keep_mesh(mesh);
}

sinew_mesh *mesh_of(const sinew_skeleton *skeleton, const sinew_bone *bones, uint32_t count) {
    return mesh_from((sinew_mesh_desc){.skeleton = skeleton, .bones = bones, .bone_count = count});
}

sinew_mesh *simple_mesh(void) {
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0.2f, 0), bone_at("hip", 0, 0, 0.5f, 0),
                          bone_at("spine", 1, 0, 0.3f, 0)};
    sinew_morph morphs[] = {{.name = "smile"}, {.name = "frown", .default_weight = 0.1f}};
    return mesh_from((sinew_mesh_desc){.bones = bones,
                                       .morphs = morphs,
                                       .curves = &(sinew_curve){.name = "glow", .material = true},
                                       .bone_count = COUNT(bones),
                                       .morph_count = COUNT(morphs),
                                       .curve_count = 1});
}

sinew_track track_of(const char *name, sinew_channel channel, uint32_t key_count,
                     const float *times, const float *values) {
    return (sinew_track){
        .name = name, .channel = channel, .key_count = key_count, .times = times, .values = values};
}

sinew_clip *clip_of(const sinew_mesh *mesh, const sinew_track *tracks, uint32_t count) {
    sinew_clip_desc desc = {.mesh = mesh, .name = "test", .tracks = tracks, .track_count = count};
    sinew_clip *clip;
    expect_ok(sinew_clip_create(&desc, &clip, &last_error));
    return keep_clip(clip);
}

sinew_clip *clip_with(const sinew_mesh *mesh, sinew_track track) {
    return clip_of(mesh, &track, 1);
}

sinew_clip *compressed(const sinew_clip *clip, float tolerance) {
    sinew_clip *small;
    sinew_compress_options options = {.tolerance = tolerance};
    expect_ok(sinew_clip_compress(clip, &options, &small, &last_error));
    return keep_clip(small);
}

sinew_pose *pose_of(const sinew_mesh *mesh) {
    sinew_pose *pose;
    expect_ok(sinew_pose_create(mesh, &pose, &last_error));
    return kept[next_kept()].pose = pose;
}

sinew_pose *pose_at(const sinew_mesh *mesh, const sinew_clip *clip, double time) {
    sinew_pose *pose = pose_of(mesh);
    expect_ok(sinew_pose_sample(pose, clip, time, &last_error));
    return pose;
}

const scene *scene_of(uint64_t seed) {
    scene *s = kept[next_kept()].scene = malloc(sizeof *s);
    expect_ok(scene_create(s, seed, NULL, &last_error));
    return s;
}
