/* A difference from a fixed pose is linear in the keys, so it is taken key by key, exactly. */
#include "clip/format.h"

#include "rig/groups.h"

/* A tangent is a direction, so it takes no offset. */
static void subtract(sinew_channel channel, const float *base, bool tangent, float *value) {
    if (channel == SINEW_CHANNEL_ROTATION) {
        sinew_quat inverse = sinew_quat_conjugate(sn_quat_from(base));
        sn_quat_to(sinew_quat_multiply(inverse, sn_quat_from(value)), value);
        return;
    }
    for (int i = 0; i < (channel == SINEW_CHANNEL_CURVE ? 1 : 3); i++) {
        if (channel == SINEW_CHANNEL_SCALE) {
            value[i] = fabsf(base[i]) < SN_SMALLEST_SCALE ? (float)!tangent : value[i] / base[i];
        } else if (!tangent) {
            value[i] -= base[i];
        }
    }
}

static sinew_result subtract_track(sinew_track *track, const float *base, sn_arena *scratch,
                                   sinew_error *error) {
    size_t width = sn_track_width(track), count = track->key_count * sn_track_stride(track);
    float *values;
    ALLOCATE(values, scratch, count, error);
    memcpy(values, track->values, count * sizeof *values);
    bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC;
    for (size_t i = 0; i < count / width; i++)
        subtract(track->channel, base, cubic && i % 3 != 1, values + i * width);
    track->values = values;
    return SINEW_OK;
}

/* Lists the clip's tracks, and the resting value of whatever only the base sets. */
static uint32_t list_tracks(const sinew_clip *clip, const sinew_clip *base, sinew_track *tracks) {
    static const float zero = 0;
    uint32_t count = 0;
    for (; count < clip->track_count; count++) tracks[count] = clip->tracks[count];
    for (uint32_t i = 0; base && i < base->track_count; i++) {
        sinew_track track = {base->tracks[i].name, base->tracks[i].channel, .key_count = 1};
        float value;
        if (track.channel == SINEW_CHANNEL_CURVE) {
            if (sinew_clip_curve(clip, track.name, 0, &value)) continue;
            track.values = &zero;
        } else {
            int32_t bone = sn_names_find(&clip->skeleton->bones.names, track.name);
            if (bone == SINEW_NONE ||
                sn_lane_is_set(clip->present, clip->skeleton->slots[bone], track.channel))
                continue;
            track.values =
                (const float *)sn_clip_ground(clip, (uint32_t)bone) + sn_channel_row(track.channel);
        }
        tracks[count++] = track;
    }
    return count;
}

/* What the base does not set keeps the pose that the clip was made on. */
static void sample_base(const sinew_clip *clip, const sinew_clip *base, double time,
                        sinew_transform *pose) {
    for (uint32_t i = 0; i < clip->bone_count; i++) pose[i] = *sn_clip_ground(clip, i);
    for (uint32_t i = 0; base && i < base->bone_track_count; i++) {
        const sinew_track *track = &base->tracks[i];
        uint32_t bone = base->skeleton->slot_bones[base->track_slots[i]];
        if (bone >= clip->bone_count) continue;
        sn_track_sample(track, sn_clamp(time, 0, base->header.duration),
                        (float *)&pose[bone] + sn_channel_row(track->channel));
    }
}

static sinew_result make_additive(const sinew_clip *clip, const sinew_clip *base, double base_time,
                                  sn_arena *scratch, sinew_clip **out, sinew_error *error) {
    sinew_transform *pose;
    sinew_track *tracks;
    ALLOCATE(pose, scratch, clip->bone_count, error);
    ALLOCATE(tracks, scratch, (size_t)clip->track_count + (base ? base->track_count : 0), error);
    sample_base(clip, base, base_time, pose);

    sn_clip_parts parts = sn_clip_parts_of(clip);
    parts.additive = true;
    parts.ground = pose;
    parts.tracks = tracks;
    parts.track_count = list_tracks(clip, base, tracks);
    for (sinew_track *track = tracks; track < tracks + parts.track_count; track++) {
        float curve = 0;
        const float *from = &curve;
        if (track->channel != SINEW_CHANNEL_CURVE) {
            int32_t bone = sn_names_find(&clip->skeleton->bones.names, track->name);
            from = (const float *)&pose[bone] + sn_channel_row(track->channel);
        } else if (base) {
            sinew_clip_curve(base, track->name, base_time, &curve);
        }
        TRY(subtract_track(track, from, scratch, error));
    }
    return sn_clip_build(&parts, out, error);
}

sinew_result sinew_clip_make_additive(const sinew_clip *clip, const sinew_clip *base,
                                      double base_time, sinew_clip **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(clip, error);
    if (!isfinite(base_time)) return FAIL(error, INVALID_ARGUMENT, "base_time is not finite");
    const sinew_clip *additive = base && sn_clip_is_additive(base) ? base : clip;
    if (sn_clip_is_additive(additive))
        return FAIL(error, MISMATCH, "clip \"%s\" is additive already", additive->name);
    if (base && !sn_skeletons_fit(base->skeleton, clip->skeleton))
        return sn_skeleton_mismatch(base->skeleton, clip->skeleton, "base clip", error);

    sinew_clip *exact, *exact_base = NULL;
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    sinew_result result = sinew_clip_decompress(clip, &exact, error);
    if (!result && base) result = sinew_clip_decompress(base, &exact_base, error);
    if (!result) result = make_additive(exact, exact_base, base_time, &work.scratch, out, error);
    sinew_clip_release(exact);
    sinew_clip_release(exact_base);
    return sn_work_end(&work, result);
}
