#include "pose/bake.h"

#include "pose/curves.h"
#include "pose/pose.h"
#include "rig/groups.h"

#include <sinew/evaluate.h>

typedef struct baker {
    const sn_bake *bake;
    sinew_track *tracks; /* The bones' channels, then the curves. */
    uint32_t track_count, key_count;
    float *times;
} baker;

static sinew_result add_track(baker *b, const char *name, sinew_channel channel, sn_arena *scratch,
                              sinew_error *error) {
    sinew_track track = {name, channel, .key_count = b->key_count, .times = b->times};
    float *values;
    ALLOCATE(values, scratch, (size_t)b->key_count * sn_track_width(&track), error);
    track.values = values;
    b->tracks[b->track_count++] = track;
    return SINEW_OK;
}

static sinew_result list_tracks(baker *b, sn_arena *scratch, sinew_error *error) {
    const sinew_clip *clip = b->bake->clip, *base = b->bake->base;
    const sn_bones *bones = &b->bake->mesh->bones;
    uint32_t curves = sn_clip_curve_count(clip) + (base ? sn_clip_curve_count(base) : 0);
    ALLOCATE(b->tracks, scratch, bones->count * SN_CHANNELS + curves, error);
    for (uint32_t i = 0; i < bones->count * SN_CHANNELS; i++)
        TRY(add_track(b, bones->items[i / SN_CHANNELS].name, i % SN_CHANNELS, scratch, error));
    for (uint32_t i = clip->bone_track_count; i < clip->track_count; i++)
        TRY(add_track(b, clip->tracks[i].name, SINEW_CHANNEL_CURVE, scratch, error));
    for (uint32_t i = base ? base->bone_track_count : 0; base && i < base->track_count; i++) {
        float value;
        if (!sinew_clip_curve(clip, base->tracks[i].name, 0, &value))
            TRY(add_track(b, base->tracks[i].name, SINEW_CHANNEL_CURVE, scratch, error));
    }
    return SINEW_OK;
}

static sinew_result sample_key(const baker *b, uint32_t key, sinew_evaluator *evaluator,
                               sinew_pose *pose, sinew_error *error) {
    const sn_bake *bake = b->bake;
    double time = b->times[key], length = bake->clip->header.duration, base_time = bake->base_time;
    if (bake->base && bake->base_follows)
        base_time = length > 0 ? time / length * bake->base->header.duration : 0;
    sinew_op ops[] = {sinew_op_clip(bake->clip, time, 1), sinew_op_begin(),
                      bake->base ? sinew_op_clip(bake->base, base_time, 1) : sinew_op_reference(1),
                      sinew_op_subtract()};
    ops[3].flags = bake->model_space ? SINEW_OP_MODEL_SPACE : 0;
    sinew_evaluation job = {.mesh = bake->mesh, .ops = ops, .op_count = 4, .local = pose};
    TRY(sinew_evaluate(evaluator, &job, 1, error));
    for (uint32_t i = 0; i < b->track_count; i++) {
        const sinew_track *track = &b->tracks[i];
        float *value = (float *)sn_key_value(track, key);
        if (track->channel == SINEW_CHANNEL_CURVE) {
            sn_plan_curve(ops, 4, NULL, track->name, value);
        } else {
            uint32_t slot = sn_mesh_slot(bake->mesh, (sinew_mesh_bone){(int32_t)(i / SN_CHANNELS)});
            sn_read_channel(pose->locals.groups, slot, track->channel, value);
        }
    }
    return SINEW_OK;
}

static sinew_result sample_keys(const baker *b, sinew_error *error) {
    sinew_evaluator_desc desc = {.allocator = sn_asset_allocator(b->bake->mesh)};
    sinew_evaluator *evaluator;
    sinew_pose *pose = NULL;
    sinew_result result = sinew_evaluator_create(&desc, &evaluator, error);
    if (!result) result = sinew_pose_create(b->bake->mesh, &pose, error);
    for (uint32_t key = 0; !result && key < b->key_count; key++)
        result = sample_key(b, key, evaluator, pose, error);
    sinew_pose_destroy(pose);
    sinew_evaluator_destroy(evaluator);
    return result;
}

static sinew_result bake_clip(const sn_bake *bake, sn_arena *scratch, sinew_clip **out,
                              sinew_error *error) {
    double length = bake->clip->header.duration;
    double keys = ceil(length * SN_BAKED_KEYS_A_SECOND - 0.01) + 1;
    if (keys * bake->mesh->bones.count > SN_MOST_BAKED_KEYS) {
        return FAIL(error, LIMIT,
                    "at %g s, the clip is too long for this kind of additive; the limit is %d s",
                    length,
                    (int)(SN_MOST_BAKED_KEYS / SN_BAKED_KEYS_A_SECOND / bake->mesh->bones.count));
    }
    baker b = {.bake = bake, .key_count = (uint32_t)keys};
    ALLOCATE(b.times, scratch, b.key_count, error);
    for (uint32_t i = 0; i < b.key_count; i++)
        b.times[i] = (float)sn_min(length, (double)i / SN_BAKED_KEYS_A_SECOND);
    TRY(list_tracks(&b, scratch, error));
    TRY(sample_keys(&b, error));
    for (uint32_t i = 0; i < b.track_count; i++) {
        if (sn_track_is_constant(&b.tracks[i])) b.tracks[i].key_count = 1;
    }
    sinew_clip_desc desc = {.mesh = bake->mesh,
                            .name = bake->clip->name,
                            .tracks = b.tracks,
                            .track_count = b.track_count,
                            .additive = true,
                            .duration = length};
    return sinew_clip_create(&desc, out, error);
}

sinew_result sn_bake_additive(const sn_bake *bake, sinew_clip **out, sinew_error *error) {
    sn_work work = sn_work_begin(sn_asset_allocator(bake->mesh));
    return sn_work_end(&work, bake_clip(bake, &work.scratch, out, error));
}
