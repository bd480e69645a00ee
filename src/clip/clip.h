/* Both forms of clip are one structure. Each channel of each bone is in the grid, where kernels
 * read it, or is a keyed track; the exact form is the case where all are keyed. */
#ifndef SN_CLIP_CLIP_H
#define SN_CLIP_CLIP_H

#include "clip/grid.h"
#include "rig/skeleton.h"

enum { SN_CLIP_ADDITIVE = 1, SN_CLIP_COMPRESSED = 2, SN_CLIP_COMPACT = 4 };

typedef struct sn_clip_header {
    sn_grid grid;
    double duration;
    uint32_t frame_bytes, flags;
    uint64_t skeleton_hash;
    uint32_t name;
    uint32_t keyed_tracks; /* Of bones, and not constant. */
    float tolerance, model_size, error;
    uint32_t segment_shift; /* A compact clip has a segment for each 2^this gaps between frames. */
} sn_clip_header;

/* A run of frames with entries of its own. It repeats the last frame of the one before. */
typedef struct sn_clip_segment {
    uint32_t frames; /* A byte offset. */
    uint32_t frame_bytes;
} sn_clip_segment;

struct sinew_clip {
    sn_asset asset;

    /* What sampling reads comes first, to touch few cache lines. */
    const sinew_skeleton *skeleton;
    const sn_group *base; /* The skeleton's reference pose, or its identities if additive. */
    const float *lengths; /* Per slot: the bone lengths that it was animated on. */
    const sn_entry *entries;
    const uint8_t *constants, *frames;
    const sn_clip_segment *segments; /* NULL unless it is compact. */
    uint32_t bone_count, bone_track_count;
    uint32_t table_bytes; /* From the entries to the frames: what every sample reads. */
    bool has_arcs;
    sn_clip_header header;

    const char *name;
    const sn_lane_bits *present; /* Per group: the lanes that the clip sets. */
    const sn_lane_bits *moving;  /* Per group: the lanes that change from frame to frame. */

    /* The bones' tracks by bone and channel, then the curves' by id. */
    sinew_track *tracks;
    uint32_t *track_slots;
    uint64_t *curve_ids;
    uint32_t track_count;

    /* Per bone, or NULL for the skeleton's: see sn_clip_ground. Only exact clips keep it. */
    const sinew_transform *ground;

    uint8_t live[]; /* Per group: the channels that are stored or have a keyed lane. */
};

static inline bool sn_clip_is_additive(const sinew_clip *clip) {
    return clip->header.flags & SN_CLIP_ADDITIVE;
}

/* Where a frame lies, with the next one after it. */
typedef struct sn_frame_pair {
    const sn_entry *entries;
    const uint8_t *keys;
    size_t frame_bytes;
} sn_frame_pair;

static inline sn_frame_pair sn_clip_frames(const sinew_clip *clip, size_t frame) {
    size_t bytes = clip->header.frame_bytes;
    if (!clip->segments) return (sn_frame_pair){clip->entries, clip->frames + frame * bytes, bytes};
    size_t index = frame >> clip->header.segment_shift;
    sn_clip_segment segment = clip->segments[index];
    frame -= index << clip->header.segment_shift;
    return (sn_frame_pair){clip->entries + index * sn_group_count(clip->bone_count) * SN_CHANNELS,
                           clip->frames + segment.frames + frame * segment.frame_bytes,
                           segment.frame_bytes};
}

/* The pose that the clip was made on: its mesh's reference, or what an additive was taken from. */
static inline const sinew_transform *sn_clip_ground(const sinew_clip *clip, uint32_t bone) {
    return clip->ground ? &clip->ground[bone] : &clip->skeleton->bones.items[bone].reference;
}

static inline uint32_t sn_clip_curve_count(const sinew_clip *clip) {
    return clip->track_count - clip->bone_track_count;
}

static inline bool sn_lane_is_set(const sn_lane_bits *bits, uint32_t slot, uint32_t channel) {
    return bits[slot / SN_LANES].channels[channel] >> slot % SN_LANES & 1;
}

/* Fails with the reason why the clip does not fit the skeleton. */
sinew_result sn_clip_mismatch(const sinew_clip *clip, const sinew_skeleton *skeleton,
                              sinew_error *error);

/* Replaces the exact clip `*clip` by its compressed form if `like` is compressed, to that
 * tolerance and never compact. On failure it is released. */
sinew_result sn_clip_compress_like(const sinew_clip *like, sinew_clip **clip, sinew_error *error);

/* A copy with more curves, which replace any of the same names. */
sinew_result sn_clip_add_curves(const sinew_clip *clip, const sinew_track *curves, uint32_t count,
                                sinew_clip **out, sinew_error *error);

sinew_result sn_clip_open(const sn_blob *blob, const sinew_skeleton *skeleton, sinew_clip **out,
                          sinew_error *error);

#endif
