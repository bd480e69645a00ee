/* From a clip and a time to what the kernels read. */
#ifndef SN_CLIP_SAMPLE_H
#define SN_CLIP_SAMPLE_H

#include "clip/clip.h"
#include "kernels/kernels.h"

/* The series of sinew_quat_slerp, cut short: a frame's weight when it is `share` of the mix. */
void sn_arc_coefficients(float share, float coefficients[SN_ARC_TERMS]);

/* The clip's grid as a term; its keyed tracks are not part of it. */
SN_INLINE void sn_clip_term(const sinew_clip *clip, double time, float weight, sn_term *term) {
    term->entries = clip->entries;
    term->live = clip->live;
    term->base = clip->base;
    term->constants = clip->constants;
    term->present = clip->present;
    term->lengths = clip->lengths;
    term->group_count = sn_group_count(clip->bone_count);
    term->compact = clip->segments;
    term->weight = weight;
    if (clip->header.grid.frame_count == 0) return;

    double fraction;
    sn_frame_pair pair = sn_clip_frames(clip, sn_grid_locate(&clip->header.grid, time, &fraction));
    term->entries = pair.entries;
    term->frames[0] = pair.keys;
    term->frames[1] = pair.keys + pair.frame_bytes;
    term->fraction = (float)fraction;
    uint32_t next_weight = (uint32_t)(int32_t)(fraction * SN_FRACTION_ONE + 0.5);
    term->key_weights = next_weight << 16 | (SN_FRACTION_ONE - next_weight);

    /* A point on the line between two unit quaternions is a little short, which would give fast
     * bones too little weight in a blend. One Newton step towards 1 / length makes up for it. */
    const float unit = 1.0f / ((float)SN_KEY_ONE * SN_FRACTION_ONE);
    term->line_weight[0] = weight * (1.5f * unit);
    term->line_weight[1] = weight * (0.5f * unit * unit * unit);
    if (!clip->has_arcs) return;
    sn_arc_coefficients(1 - term->fraction, term->arc[0]);
    sn_arc_coefficients(term->fraction, term->arc[1]);
}

/* Samples grid and keyed tracks alike. `into` says all of the sum but its terms, which are set
 * here; its `fit` is NULL if the clip needs no fitting. */
void sn_clip_sample(const sn_kernels *kernels, const sinew_clip *clip, double time, sn_sum *into,
                    sn_locals *out);

/* A pose of the clip's own skeleton, for work that involves no mesh. */
typedef struct sn_sampler {
    const sinew_clip *clip;
    const sn_kernels *kernels;
    sn_locals pose;
    uint8_t *wanted;
} sn_sampler;

sinew_result sn_sampler_init(sn_sampler *sampler, const sinew_clip *clip, sn_arena *arena,
                             sinew_error *error);
const sn_group *sn_sampler_run(sn_sampler *sampler, double time);

#endif
