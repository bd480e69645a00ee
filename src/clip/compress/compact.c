/* Cuts a clip into segments. Short ones have narrow ranges, and so few bits, but each has tables.
 */
#include "clip/compress/segment.h"

enum {
    LEAST_SHIFT = 4,
    /* A segment's search holds every bone at every frame, at about 300 bytes each. */
    MOST_BONES_TIMES_FRAMES = 1 << 16
};

/* What a field is usually allowed, as a share of the whole target. */
#define USUAL_ALLOWANCE 0.25

static uint32_t largest_shift(const sn_compressor *c) {
    uint32_t shift = LEAST_SHIFT;
    while (shift < SN_MOST_SEGMENT_SHIFT && sn_segment_count(&c->grids[c->level], shift) > 1 &&
           c->source->bone_count << (shift + 1) <= MOST_BONES_TIMES_FRAMES)
        shift++;
    return shift;
}

/* Halves the segments for as long as that saves bytes. */
static uint32_t choose_shift(sn_segment_draft *s, double target) {
    const sn_compressor *c = s->compressor;
    uint64_t least = UINT64_MAX;
    for (uint32_t shift = largest_shift(c); shift >= LEAST_SHIFT; shift--) {
        uint64_t bytes = 0;
        for (uint32_t i = 0; i < sn_segment_count(&c->grids[c->level], shift); i++) {
            sn_segment_survey(s, shift, i);
            sn_segment_allow(s, target * USUAL_ALLOWANCE);
            bytes += sn_segment_bytes(s);
        }
        if (bytes >= least) return shift + 1;
        least = bytes;
    }
    return LEAST_SHIFT;
}

sinew_result sn_compress_write_compact(const sn_compressor *c, sn_blob_writer *writer,
                                       sn_clip_header *header, sn_arena *scratch,
                                       sinew_error *error) {
    sn_segment_draft s;
    sn_entry *entries;
    TRY(sn_segment_init(&s, c, (1u << largest_shift(c)) + 1, scratch, error));
    ALLOCATE(entries, scratch, c->lane_count / SN_LANES, error);
    header->flags |= SN_CLIP_COMPACT;
    header->grid = c->grids[c->level];
    header->segment_shift = choose_shift(&s, c->packing_target);
    uint32_t count = sn_segment_count(&header->grid, header->segment_shift);
    for (uint32_t i = 0; i < count; i++) {
        TRY(sn_compress_progress(c, (double)i / count, error));
        sn_segment_survey(&s, header->segment_shift, i);
        TRY(sn_segment_choose_widths(&s, c->packing_target, error));
        TRY(sn_segment_write(&s, entries, writer, error));
    }
    sn_blob_reserve(writer, SECTION_FRAMES, SN_PACKED_WINDOW, 1, NULL);
    return SINEW_OK;
}
