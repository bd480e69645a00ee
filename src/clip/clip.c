#include "clip/clip.h"

sinew_result sn_clip_mismatch(const sinew_clip *clip, const sinew_skeleton *skeleton,
                              sinew_error *error) {
    sn_skeleton_mismatch(clip->skeleton, skeleton, "clip", error);
    sinew_error_prefix(error, "clip \"%s\"", clip->name);
    return SINEW_ERROR_MISMATCH;
}

sinew_clip *sinew_clip_retain(const sinew_clip *clip) {
    return sn_asset_retain(clip);
}

void sinew_clip_release(const sinew_clip *clip) {
    if (!sn_asset_drop(clip)) return;
    sinew_skeleton_release(clip->skeleton);
    sn_asset_free(clip);
}

const char *sinew_clip_name(const sinew_clip *clip) {
    return clip->name;
}

double sinew_clip_duration(const sinew_clip *clip) {
    return clip->header.duration;
}

const sinew_skeleton *sinew_clip_skeleton(const sinew_clip *clip) {
    return clip->skeleton;
}

uint64_t sinew_clip_hash(const sinew_clip *clip) {
    return clip->asset.blob.hash;
}

float sinew_clip_bone_length(const sinew_clip *clip, sinew_skeleton_bone bone) {
    if (!sn_index_below(bone.index, clip->bone_count)) return 0;
    return clip->lengths[clip->skeleton->slots[bone.index]];
}

static uint32_t count_lanes(const sinew_clip *clip, const sn_lane_bits *bits) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->bone_count * SN_CHANNELS; i++)
        count += sn_lane_is_set(bits, i / SN_CHANNELS, i % SN_CHANNELS);
    return count;
}

sinew_clip_info sinew_clip_get_info(const sinew_clip *clip) {
    const sn_clip_header *header = &clip->header;
    uint32_t curves = sn_clip_curve_count(clip);
    return (sinew_clip_info){.bytes = clip->asset.blob.size,
                             .track_count = count_lanes(clip, clip->present) + curves,
                             .curve_count = curves,
                             .fast_tracks = count_lanes(clip, clip->moving),
                             .keyed_tracks = header->keyed_tracks,
                             .frame_count = header->grid.frame_count,
                             .frame_rate = (float)sn_clamp(header->grid.rate, 0, FLT_MAX),
                             .tolerance = header->tolerance,
                             .model_size = header->model_size,
                             .error = header->error,
                             .compressed = header->flags & SN_CLIP_COMPRESSED,
                             .additive = sn_clip_is_additive(clip),
                             .compact = header->flags & SN_CLIP_COMPACT};
}

sinew_track sinew_clip_get_track(const sinew_clip *clip, uint32_t track) {
    bool readable = track < clip->track_count && !(clip->header.flags & SN_CLIP_COMPRESSED);
    return readable ? clip->tracks[track] : (sinew_track){0};
}

bool sinew_clip_curve(const sinew_clip *clip, const char *name, double time, float *value) {
    *value = 0;
    if (!name) return false;
    uint64_t id = sn_name_id(name);
    uint32_t curve = sn_first_id_from(clip->curve_ids, sn_clip_curve_count(clip), id);
    if (curve == sn_clip_curve_count(clip) || clip->curve_ids[curve] != id) return false;
    uint64_t mode = sinew_float_mode_enter();
    sn_track_sample(&clip->tracks[clip->bone_track_count + curve],
                    sn_clamp(time, 0, clip->header.duration), value);
    sinew_float_mode_leave(mode);
    return true;
}
