#include "clip/format.h"
#include "clip/sample.h"
#include "rig/groups.h"

/* Gives a track for each channel in the grid, with room for its values. */
static sinew_result list_grid_tracks(const sinew_clip *clip, sinew_track *tracks, uint32_t *slots,
                                     uint32_t *count, sn_arena *scratch, sinew_error *error) {
    const sn_grid *grid = &clip->header.grid;
    float *times;
    bool *keyed;
    ALLOCATE(times, scratch, sn_max_u32(grid->frame_count, 1), error);
    ALLOCATE(keyed, scratch, clip->bone_count * SN_CHANNELS, error);
    for (uint32_t frame = 0; frame < grid->frame_count; frame++)
        times[frame] = (float)sn_clamp(sn_grid_time(grid, frame), 0, clip->header.duration);
    for (uint32_t i = 0; i < clip->bone_track_count; i++)
        keyed[clip->track_slots[i] * SN_CHANNELS + clip->tracks[i].channel] = true;

    /* Times as floats would be too coarse for a long take. */
    bool even = grid->frame_count && fabs(sn_grid_time(grid, 0)) < 1e-9 &&
                fabs(grid->first) < 1e-6 && fabs(grid->last - (grid->frame_count - 1)) < 1e-6;
    for (uint32_t i = 0; i < clip->bone_count * SN_CHANNELS; i++) {
        uint32_t slot = i / SN_CHANNELS, channel = i % SN_CHANNELS;
        if (!sn_lane_is_set(clip->present, slot, channel) || keyed[i]) continue;
        bool moving = sn_lane_is_set(clip->moving, slot, channel);
        sinew_track *track = &tracks[*count];
        *track = (sinew_track){
            .name = clip->skeleton->bones.items[clip->skeleton->slot_bones[slot]].name,
            .channel = channel,
            .key_count = moving ? grid->frame_count : 1,
            .times = moving && !even ? times : NULL,
            .frame_time = moving && even ? 1 / grid->rate : 0};
        ALLOCATE(track->values, scratch, track->key_count * sn_track_stride(track), error);
        slots[(*count)++] = slot;
    }
    return SINEW_OK;
}

static sinew_result decompress(const sinew_clip *clip, sn_arena *scratch, sinew_clip **out,
                               sinew_error *error) {
    sinew_track *tracks;
    uint32_t *slots, count = 0;
    sn_sampler sampler;
    ALLOCATE(tracks, scratch, clip->bone_count * SN_CHANNELS + clip->track_count, error);
    ALLOCATE(slots, scratch, clip->bone_count * SN_CHANNELS, error);
    TRY(sn_sampler_init(&sampler, clip, scratch, error));
    TRY(list_grid_tracks(clip, tracks, slots, &count, scratch, error));

    const sn_grid *grid = &clip->header.grid;
    for (uint32_t frame = 0; frame < sn_max_u32(grid->frame_count, 1); frame++) {
        double time = grid->frame_count ? sn_grid_time(grid, frame) : 0;
        const sn_group *pose = sn_sampler_run(&sampler, time);
        for (uint32_t i = 0; i < count; i++) {
            if (frame >= tracks[i].key_count) continue;
            sn_read_channel(pose, slots[i], tracks[i].channel,
                            (float *)sn_key_value(&tracks[i], frame));
        }
    }
    for (uint32_t i = 0; i < clip->track_count; i++) tracks[count++] = clip->tracks[i];

    sn_clip_parts parts = sn_clip_parts_of(clip);
    parts.tracks = tracks;
    parts.track_count = count;
    return sn_clip_build(&parts, out, error);
}

sinew_result sinew_clip_decompress(const sinew_clip *clip, sinew_clip **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(clip, error);
    if (!(clip->header.flags & SN_CLIP_COMPRESSED)) {
        *out = sinew_clip_retain(clip);
        return SINEW_OK;
    }
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    return sn_work_end(&work, decompress(clip, &work.scratch, out, error));
}
