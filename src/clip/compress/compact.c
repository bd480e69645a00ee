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

/* Each worker has a draft, so the segments go in waves of that many. */
typedef struct wave {
    sn_segment_draft *drafts;
    uint64_t *bytes;
    uint32_t shift, first;
} wave;

static sinew_result price_segment(void *context, uint32_t index, uint32_t worker,
                                  sinew_error *error) {
    (void)error;
    const wave *w = context;
    sn_segment_draft *s = &w->drafts[worker];
    sn_segment_survey(s, w->shift, index);
    sn_segment_allow(s, s->compressor->packing_target * USUAL_ALLOWANCE);
    w->bytes[worker] += sn_segment_bytes(s);
    return SINEW_OK;
}

/* Halves the segments until their tables clearly outweigh what they save. */
static void choose_shift(const sn_compressor *c, wave *w) {
    uint64_t least = UINT64_MAX;
    uint32_t best = LEAST_SHIFT;
    for (w->shift = largest_shift(c); w->shift >= LEAST_SHIFT; w->shift--) {
        sn_crew_run(c->crew, sn_segment_count(&c->grids[c->level], w->shift), price_segment, w,
                    NULL);
        uint64_t bytes = 0;
        for (uint32_t i = 0; i < sn_crew_size(c->crew); i++) {
            bytes += w->bytes[i];
            w->bytes[i] = 0;
        }
        if (bytes < least) {
            least = bytes;
            best = w->shift;
        }
        if (bytes > least + least / 8) break;
    }
    w->shift = best;
}

static sinew_result draft_segment(void *context, uint32_t piece, uint32_t worker,
                                  sinew_error *error) {
    (void)worker;
    const wave *w = context;
    sn_segment_draft *s = &w->drafts[piece];
    sn_segment_survey(s, w->shift, w->first + piece);
    return sn_segment_choose_widths(s, s->compressor->packing_target, error);
}

sinew_result sn_compress_write_compact(const sn_compressor *c, sn_blob_writer *writer,
                                       sn_clip_header *header, sn_arena *scratch,
                                       sinew_error *error) {
    uint32_t workers = sn_crew_size(c->crew);
    wave w = {0};
    sn_entry *entries;
    ALLOCATE(entries, scratch, c->lane_count / SN_LANES, error);
    ALLOCATE(w.drafts, scratch, workers, error);
    ALLOCATE(w.bytes, scratch, workers, error);
    for (uint32_t i = 0; i < workers; i++)
        TRY(sn_segment_init(&w.drafts[i], c, (1u << largest_shift(c)) + 1, scratch, error));
    choose_shift(c, &w);
    header->flags |= SN_CLIP_COMPACT;
    header->grid = c->grids[c->level];
    header->segment_shift = w.shift;

    uint32_t count = sn_segment_count(&header->grid, w.shift);
    for (; w.first < count; w.first += workers) {
        uint32_t size = sn_min_u32(workers, count - w.first);
        TRY(sn_compress_progress(c, (double)w.first / count, error));
        TRY(sn_crew_run(c->crew, size, draft_segment, &w, error));
        for (uint32_t i = 0; i < size; i++)
            TRY(sn_segment_write(&w.drafts[i], entries, writer, error));
    }
    sn_blob_reserve(writer, SECTION_FRAMES, SN_PACKED_WINDOW, 1, NULL);
    return SINEW_OK;
}
