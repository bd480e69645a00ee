/* A clip through a run of poses. A channel gets room for its keys only once it moves. */
#include "base/maths.h"
#include "pose/pose.h"
#include "rig/groups.h"

/* Less than this is the rounding of the arithmetic that made the poses. */
#define STILL 1e-6f

typedef struct channel {
    float first[4], *values;
    bool wanted; /* It differs from the reference pose, or is a curve that is present. */
} channel;

static bool differs(const float *a, const float *b, uint32_t width) {
    bool any = false;
    for (uint32_t i = 0; i < width; i++)
        any |= fabsf(a[i] - b[i]) > STILL * (float)sn_max(1, fabsf(a[i]));
    return any;
}

static sinew_result keep(channel *c, float *value, uint32_t width, uint32_t key, uint32_t key_count,
                         sn_arena *scratch, sinew_error *error) {
    if (key == 0) memcpy(c->first, value, width * sizeof(float));
    const float *last = c->values ? c->values + (size_t)(key - 1) * width : c->first;
    if (width == 4 &&
        last[0] * value[0] + last[1] * value[1] + last[2] * value[2] + last[3] * value[3] < 0) {
        for (int i = 0; i < 4; i++) value[i] = -value[i];
    }
    if (!c->values && differs(c->first, value, width)) {
        ALLOCATE(c->values, scratch, (size_t)key_count * width, error);
        for (size_t i = 0; i < key; i++)
            memcpy(c->values + i * width, c->first, width * sizeof(float));
        c->wanted = true;
    }
    if (c->values) memcpy(c->values + (size_t)key * width, value, width * sizeof(float));
    return SINEW_OK;
}

static sinew_result keep_pose(const sinew_poses_desc *desc, const sinew_pose *pose, uint32_t key,
                              channel *channels, sn_arena *scratch, sinew_error *error) {
    const sinew_mesh *mesh = desc->mesh;
    if (sn_pose_is_additive(pose))
        return FAIL(error, MISMATCH, "the pose of key %u is additive", key);
    channel *c = channels;
    for (uint32_t i = 0; i < mesh->bones.count * SN_CHANNELS; i++, c++) {
        uint32_t slot = sn_mesh_slot(mesh, (sinew_mesh_bone){(int32_t)(i / SN_CHANNELS)}),
                 kind = i % SN_CHANNELS;
        float value[4] = {0}, rest[4] = {0};
        sn_read_channel(pose->locals.groups, slot, kind, value);
        if (key == 0) {
            sn_read_channel(sn_rest_pose(mesh, false), slot, kind, rest);
            c->wanted = differs(rest, value, 4);
        }
        TRY(keep(c, value, sn_channel_width(kind), key, desc->key_count, scratch, error));
    }
    for (uint32_t i = 0; i < mesh->curve_count; i++, c++) {
        float value[4] = {pose->curves.values[i]};
        c->wanted |= pose->curves.present[i];
        TRY(keep(c, value, 1, key, desc->key_count, scratch, error));
    }
    return SINEW_OK;
}

static sinew_result build(const sinew_poses_desc *desc, sinew_pose *pose, sn_arena *scratch,
                          sinew_clip **out, sinew_error *error) {
    const sinew_mesh *mesh = desc->mesh;
    uint32_t of_bones = mesh->bones.count * SN_CHANNELS, count = of_bones + mesh->curve_count;
    channel *channels;
    sinew_track *tracks;
    ALLOCATE(channels, scratch, count, error);
    ALLOCATE(tracks, scratch, count, error);
    for (uint32_t key = 0; key < desc->key_count; key++) {
        sinew_pose_reset(pose);
        TRY(desc->pose(pose, key, desc->user, error));
        TRY(keep_pose(desc, pose, key, channels, scratch, error));
    }
    sinew_clip_desc clip = {.mesh = mesh,
                            .name = desc->name,
                            .tracks = tracks,
                            .duration = desc->times[desc->key_count - 1]};
    for (uint32_t i = 0; i < count; i++) {
        const channel *c = &channels[i];
        if (!c->wanted) continue;
        tracks[clip.track_count++] =
            (sinew_track){.name = i < of_bones ? mesh->bones.items[i / SN_CHANNELS].name
                                               : mesh->curves[i - of_bones].name,
                          .channel = i < of_bones ? i % SN_CHANNELS : SINEW_CHANNEL_CURVE,
                          .key_count = c->values ? desc->key_count : 1,
                          .times = desc->times,
                          .values = c->values ? c->values : c->first};
    }
    return sinew_clip_create(&clip, out, error);
}

sinew_result sinew_clip_from_poses(const sinew_poses_desc *desc, sinew_clip **out,
                                   sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->times, error);
    REQUIRE(desc->pose, error);
    if (!desc->key_count) return FAIL(error, INVALID_ARGUMENT, "there are no keys");
    sinew_pose *pose;
    TRY(sinew_pose_create(desc->mesh, &pose, error));
    sn_work work = sn_work_begin(sn_asset_allocator(desc->mesh));
    sinew_result result = build(desc, pose, &work.scratch, out, error);
    sinew_pose_destroy(pose);
    return sn_work_end(&work, result);
}
