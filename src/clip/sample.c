#include "clip/sample.h"

#include "rig/groups.h"

void sn_arc_coefficients(float share, float coefficients[SN_ARC_TERMS]) {
    coefficients[0] = share;
    SN_UNROLL
    for (int i = 1; i < SN_ARC_TERMS; i++) {
        float factor = (share * share - (float)(i * i)) * (1.0f / (float)(i * (2 * i + 1)));
        coefficients[i] = coefficients[i - 1] * factor;
    }
}

void sn_clip_sample(const sn_kernels *kernels, const sinew_clip *clip, double time, sn_sum *into,
                    sn_locals *out) {
    sn_term term;
    sn_clip_term(clip, time, 1, &term);
    into->terms = &term;
    into->term_count = 1;
    (into->fit ? kernels->sum_fitting : kernels->sum_clips)(into, out);
    into->terms = NULL;

    time = sn_clamp(time, 0, clip->header.duration);
    for (uint32_t i = 0; i < clip->bone_track_count; i++) {
        uint32_t slot = clip->track_slots[i], channel = clip->tracks[i].channel;
        if (slot / SN_LANES >= into->group_count || !into->wanted[slot / SN_LANES] ||
            (into->fit && !sn_lane_is_set(into->fit->from_clip, slot, channel)))
            continue;
        float value[4];
        sn_track_sample(&clip->tracks[i], time, value);
        if (channel == SN_TRANSLATION && into->fit &&
            (into->fit->scaled[slot / SN_LANES] & sn_lane_bit(slot)) &&
            clip->lengths[slot] > SN_SMALLEST_SCALE) {
            for (int k = 0; k < 3; k++) value[k] *= into->fit->lengths[slot] / clip->lengths[slot];
        }
        sn_write_channel(out->groups, slot, channel, value);
    }
}

sinew_result sn_sampler_init(sn_sampler *sampler, const sinew_clip *clip, sn_arena *arena,
                             sinew_error *error) {
    uint32_t groups = clip->skeleton->group_count;
    *sampler = (sn_sampler){.clip = clip, .kernels = sn_kernels_best(), .pose.rest = clip->base};
    ALLOCATE(sampler->pose.groups, arena, groups, error);
    ALLOCATE(sampler->pose.live, arena, sn_channel_bits_size(groups), error);
    ALLOCATE(sampler->wanted, arena, sn_channel_bits_size(groups), error);
    memset(sampler->pose.live, SN_ALL_CHANNELS, groups);
    memset(sampler->wanted, SN_ALL_CHANNELS, groups);
    return SINEW_OK;
}

const sn_group *sn_sampler_run(sn_sampler *sampler, double time) {
    sn_sum into = {.group_count = sampler->clip->skeleton->group_count, .wanted = sampler->wanted};
    sn_clip_sample(sampler->kernels, sampler->clip, time, &into, &sampler->pose);
    return sampler->pose.groups;
}
