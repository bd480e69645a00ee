/* Reads a clip's blob, as docs/pack-format.md has it, for what a step must say about a time. */
#ifndef SGPU_CLIP_H
#define SGPU_CLIP_H

#include "shaders/layout.h"
#include "support.h"

/* A run of frames with entries of its own. A clip that is not compact is one. */
typedef struct sgpu_segment {
    uint32_t frames, frame_bytes;
} sgpu_segment;

typedef struct sgpu_clip {
    double origin, rate, first, last;
    const sgpu_segment *segments; /* In the blob. NULL unless it is compact. */
    uint32_t frame_count, frame_bytes, segment_shift;
    uint32_t record, frames; /* A quad and a byte in the library. */
    uint32_t bone_count;     /* Of its skeleton. */
    bool additive;
} sgpu_clip;

/* Whether the shader can read it, and the quads that it then takes. */
sinew_gpu_reason sgpu_clip_measure(const sinew_clip *clip, uint64_t *quads);

/* Fills `out`, which will lie at quad `at` of the library. */
sgpu_clip sgpu_clip_write(const sinew_clip *clip, uint32_t at, sgpu_quad *out);

/* With no flags. */
static inline sgpu_quad sgpu_clip_step(const sgpu_clip *clip, double time, float weight) {
    sgpu_quad step = {STEP_CLIP | clip->record << STEP_SHIFT, 0, 0, sgpu_bits(weight)};
    if (clip->frame_count == 0) return step;
    double position = (time - clip->origin) * clip->rate;
    position = position > clip->first ? position : clip->first;
    position = position < clip->last ? position : clip->last;
    uint32_t frame = (uint32_t)sgpu_min((uint64_t)(int64_t)position, clip->frame_count - 2);
    double fraction = position - frame;
    if (frame == 0 || frame + 2 == clip->frame_count) {
        double from = frame == 0 ? clip->first : frame;
        double to = frame + 2 == clip->frame_count ? clip->last : frame + 1;
        fraction = (position - from) / (to - from);
    }
    sgpu_segment segment = {0, clip->frame_bytes};
    if (clip->segments) {
        uint32_t index = frame >> clip->segment_shift;
        segment = clip->segments[index];
        frame -= index << clip->segment_shift;
        step.x += index * RECORD_QUADS << STEP_SHIFT;
    }
    step.y = clip->frames + segment.frames + frame * segment.frame_bytes;
    step.z = sgpu_bits((float)fraction);
    return step;
}

#endif
