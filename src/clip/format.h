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
    SECTION_ADDITIVE_BASE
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

/* The bytes that a channel of a group takes in each frame, and among the constants. */
uint32_t sn_format_frame_bytes(uint32_t format, uint32_t channel);
uint32_t sn_format_constant_bytes(uint32_t format, uint32_t channel);

/* Completes a writer that holds the grid's sections, if the clip has any, with the header and the
 * descriptor's tracks. Ends the writer as sn_blob_finish does, and opens the clip. */
sinew_result sn_clip_finish(sn_blob_writer *writer, sinew_result written,
                            const sinew_clip_desc *desc, sn_clip_header header, sinew_clip **out,
                            sinew_error *error);

/* An exact clip. `additive_base` may be NULL. */
sinew_result sn_clip_build(const sinew_clip_desc *desc, const sinew_transform *additive_base,
                           sinew_clip **out, sinew_error *error);

/* A descriptor like the clip's own, with no tracks. */
sinew_clip_desc sn_clip_describe(const sinew_clip *clip);

/* Records the measured error in a clip that was just built and that nobody else has seen. */
void sn_clip_set_error(sinew_clip *clip, float error);

#endif
