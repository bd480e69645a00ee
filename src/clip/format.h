/* The layout of a clip's blob, and the writing that both forms share. */
#ifndef SN_CLIP_FORMAT_H
#define SN_CLIP_FORMAT_H

#include "clip/clip.h"

enum {
    SECTION_HEADER = 1,
    SECTION_ENTRIES,
    SECTION_PRESENT,
    SECTION_MOVING,
    SECTION_CONSTANTS,
    SECTION_FRAMES,
    SECTION_TRACKS,
    SECTION_KEYS,
    SECTION_GROUND,
    SECTION_LENGTHS,
    SECTION_SEGMENTS
};

#define EVEN_TIMES UINT32_MAX

typedef struct track_record {
    double frame_time;
    uint32_t target; /* A skeleton bone, or a curve's name. */
    uint16_t channel, interpolation;
    uint32_t key_count;
    uint32_t times, values; /* Byte offsets among the keys; `times` may be EVEN_TIMES. */
    uint32_t unused;
} track_record;

_Static_assert(sizeof(track_record) == 32 && sizeof(sn_clip_header) == 88, "the pack format");

_Static_assert(sizeof(sn_packing) == 320, "the pack format");

enum { SN_MOST_SEGMENT_SHIFT = 10 };

static inline uint32_t sn_segment_count(const sn_grid *grid, uint32_t shift) {
    return ((grid->frame_count - 2) >> shift) + 1;
}

static inline uint32_t sn_segment_frame_count(const sn_grid *grid, uint32_t shift, uint32_t index) {
    return sn_min_u32((1u << shift) + 1, grid->frame_count - (index << shift));
}

/* The bytes that a channel of a group takes in each frame, unless packed, and among the constants.
 */
uint32_t sn_format_frame_bytes(uint32_t format, uint32_t channel);
uint32_t sn_format_constant_bytes(uint32_t format, uint32_t channel);

/* What a clip is built from, once a caller's descriptor is resolved. */
typedef struct sn_clip_parts {
    const sinew_skeleton *skeleton;
    const char *name;
    const sinew_track *tracks;
    uint32_t track_count;
    bool additive;
    double duration;
    const sinew_transform *ground; /* Per bone, or NULL. */
    const float *lengths;          /* Per slot, up to a whole group. */
} sn_clip_parts;

/* The clip's own, with no tracks. */
sn_clip_parts sn_clip_parts_of(const sinew_clip *clip);

/* Completes a writer that holds the grid's sections, if the clip has any, with the header and the
 * parts. Ends the writer as sn_blob_finish does, and opens the clip. */
sinew_result sn_clip_finish(sn_blob_writer *writer, sinew_result written,
                            const sn_clip_parts *parts, sn_clip_header header, sinew_clip **out,
                            sinew_error *error);

/* An exact clip. */
sinew_result sn_clip_build(const sn_clip_parts *parts, sinew_clip **out, sinew_error *error);

/* Records the measured error in a clip that was just built and that nobody else has seen. */
void sn_clip_set_error(sinew_clip *clip, float error);

#endif
