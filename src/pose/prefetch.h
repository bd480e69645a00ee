/* Asks for the keys that later characters will read, since a crowd's clips outgrow the cache. The
 * evaluations have not been checked yet. */
#ifndef SN_POSE_PREFETCH_H
#define SN_POSE_PREFETCH_H

#include "clip/clip.h"

#include <sinew/evaluate.h>

/* A clip is fetched in two steps, because its handle says where its keys are. */
enum { SN_HANDLE_LEAD = 4, SN_KEYS_LEAD = 2 };

/* A clip this small stays in the cache while neighbours play it. */
enum { SN_RESIDENT_CLIP_BYTES = 128 * 1024 };

SN_INLINE void sn_prefetch_bytes(const void *start, size_t size) {
    for (size_t at = 0; at < size + SN_CACHE_LINE - 1; at += SN_CACHE_LINE) sn_prefetch(start, at);
}

/* The clip of an operation, or NULL; and whether the evaluation before has it in the same place. */
SN_INLINE const sinew_clip *sn_clip_of_op(const sinew_evaluation *evaluation, uint32_t op,
                                          bool *shared) {
    const sinew_evaluation *before = evaluation - 1;
    const void *source = evaluation->ops[op].source;
    *shared = before->ops && op < before->op_count && before->ops[op].source == source;
    return evaluation->ops[op].kind == SINEW_OP_CLIP ? source : NULL;
}

SN_INLINE void sn_prefetch_handles(const sinew_evaluation *evaluation) {
    for (uint32_t op = 0; evaluation->ops && op < evaluation->op_count; op++) {
        bool shared;
        const sinew_clip *clip = sn_clip_of_op(evaluation, op, &shared);
        if (clip && !shared) sn_prefetch_bytes(clip, sizeof *clip);
    }
}

SN_INLINE void sn_prefetch_keys(const sinew_evaluation *evaluation) {
    for (uint32_t op = 0; evaluation->ops && op < evaluation->op_count; op++) {
        bool shared;
        const sinew_clip *clip = sn_clip_of_op(evaluation, op, &shared);
        if (!clip || (shared && clip->asset.blob.size <= SN_RESIDENT_CLIP_BYTES)) continue;
        if (!shared) sn_prefetch_bytes(clip->entries, clip->table_bytes);
        if (clip->header.grid.frame_count == 0) continue;
        double fraction;
        size_t frame = sn_grid_locate(&clip->header.grid, evaluation->ops[op].time, &fraction);
        sn_frame_pair pair = sn_clip_frames(clip, frame);
        sn_prefetch_bytes(pair.keys, 2 * pair.frame_bytes);
    }
}

/* Call before evaluating number `current`. */
SN_INLINE void sn_prefetch_clips(const sinew_evaluation *evaluations, size_t count,
                                 size_t current) {
    if (current + SN_HANDLE_LEAD < count)
        sn_prefetch_handles(&evaluations[current + SN_HANDLE_LEAD]);
    if (current + SN_KEYS_LEAD < count) sn_prefetch_keys(&evaluations[current + SN_KEYS_LEAD]);
}

#endif
