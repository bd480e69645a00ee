/* The compact form. Each segment is a run of frames whose moving components have a range and a
 * number of bits of their own. */
#ifndef SN_CLIP_COMPRESS_SEGMENT_H
#define SN_CLIP_COMPRESS_SEGMENT_H

#include "clip/compress/probes.h"

/* Floats hold this many bits exactly, and a word holds them at any offset within a byte. */
enum { SN_WIDEST_FIELD = 24 };

/* A stored component. Its range is cut into 2^width cells, and a key is the middle of one. */
typedef struct sn_field {
    double low, range;
    double lever; /* Distance in model space per unit. */
    uint32_t width;
    bool settled; /* It cannot spare another bit. */
} sn_field;

/* One channel of one slot, in a packed entry. */
typedef struct sn_fields {
    sn_field items[3];
    uint32_t dropped; /* Of a rotation, the component that is not stored. */
} sn_fields;

typedef struct sn_segment_draft {
    const sn_compressor *compressor;
    sn_sampler sampler; /* Of the source. */
    uint32_t first, count;
    sn_group *poses;   /* The source's, at each frame. */
    uint8_t *formats;  /* As the compressor's. Any packed entry has SN_FORMAT_PACKED. */
    sn_fields *fields; /* As the compressor's lanes. */
} sn_segment_draft;

sinew_result sn_segment_init(sn_segment_draft *s, const sn_compressor *c, uint32_t most_frames,
                             sn_arena *scratch, sinew_error *error);

/* Samples a segment's frames, and finds its formats and ranges. */
void sn_segment_survey(sn_segment_draft *s, uint32_t shift, uint32_t index);

/* Gives each field the fewest bits with which it alone errs by at most `allowance`. */
void sn_segment_allow(sn_segment_draft *s, double allowance);

/* The bytes of the segment's frames and tables, nearly. */
uint64_t sn_segment_bytes(const sn_segment_draft *s);

/* The cells that a lane of a packed entry has at a frame. */
void sn_segment_cells(const sn_segment_draft *s, uint32_t lane, uint32_t frame, uint32_t cells[3]);

/* What sampling will give for a lane at a frame, nearly to the bit. */
void sn_segment_value(const sn_segment_draft *s, uint32_t lane, uint32_t frame, float *value);

/* Sets the widths as low as they can go while each probe stays within `target` at every frame. */
sinew_result sn_segment_choose_widths(sn_segment_draft *s, double target, sinew_error *error);

/* Appends the segment. `entries` holds those of the segment before, unless this is the first. */
sinew_result sn_segment_write(const sn_segment_draft *s, sn_entry *entries, sn_blob_writer *writer,
                              sinew_error *error);

#endif
