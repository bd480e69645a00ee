/* Writes a segment. A frame holds the entries that are not packed, and then a run of bits. */
#include "clip/compress/segment.h"

/* A field stays clear of its word's top bit, which would count as a sign. */
enum { WORD_BITS = 31 };

static uint32_t total_width(const sn_fields *fields) {
    return fields->items[0].width + fields->items[1].width + fields->items[2].width;
}

static bool is_narrow(const sn_segment_draft *s, uint32_t entry) {
    bool narrow = entry % SN_CHANNELS == SN_ROTATION;
    for (uint32_t i = 0; i < SN_LANES; i++)
        narrow &= total_width(&s->fields[sn_lane_of_entry(entry, i)]) <= WORD_BITS;
    return narrow;
}

/* `word` is in bytes from the entry's keys, and `shift` in bits from there. */
static void place_field(const sn_fields *fields, uint32_t i, uint32_t lane, uint32_t word,
                        uint32_t shift, sn_packing *packing) {
    const sn_field *field = &fields->items[i];
    if (lane % 4 == 0) packing->starts[i][lane / 4] = (uint8_t)word;
    packing->offsets[i][lane] = (uint8_t)(word - packing->starts[i][lane / 4]);
    packing->masks[i][lane] = ((1u << field->width) - 1) << shift;
    /* The sign says where the dropped component goes, so such a field counts down from the top. */
    bool down = fields->dropped == i;
    double cell = field->range / (1u << field->width);
    double step = field->width ? cell / (1u << shift) : 1;
    packing->steps[i][lane] = (float)(down ? -step : step);
    packing->centres[i][lane] = (float)(field->low + (down ? field->range - cell / 2 : cell / 2));
}

/* Gives the format, and moves `bit` past the entry's fields. */
static uint32_t place_entry(const sn_segment_draft *s, uint32_t entry, uint32_t *bit,
                            sn_packing *packing) {
    bool narrow = is_narrow(s, entry);
    uint32_t keys = *bit / 8, word = 0;
    for (uint32_t n = 0; n < 3 * SN_LANES; n++) {
        uint32_t i = narrow ? n % 3 : n / SN_LANES, lane = narrow ? n / 3 : n % SN_LANES;
        const sn_fields *fields = &s->fields[sn_lane_of_entry(entry, lane)];
        if (narrow && i == 0 && *bit % 8 + total_width(fields) > WORD_BITS) *bit += 8 - *bit % 8;
        if (!narrow || i == 0) word = *bit / 8;
        place_field(fields, i, lane, word - keys, *bit - 8 * word, packing);
        *bit += fields->items[i].width;
    }
    return narrow ? SN_FORMAT_NARROW : SN_FORMAT_PACKED;
}

static void write_fields(const sn_segment_draft *s, uint32_t entry, const sn_packing *packing,
                         uint32_t frame, uint8_t *keys) {
    for (uint32_t lane = 0; lane < SN_LANES; lane++) {
        uint32_t cells[3];
        sn_segment_cells(s, sn_lane_of_entry(entry, lane), frame, cells);
        for (int i = 0; i < 3; i++) {
            uint32_t mask = packing->masks[i][lane];
            if (!mask) continue;
            uint32_t bits = cells[i] << sn_lowest_bit(mask);
            if (packing->steps[i][lane] < 0) bits ^= mask;
            uint8_t *byte = keys + packing->starts[i][lane / 4] + packing->offsets[i][lane];
            for (; bits; bits >>= 8) *byte++ |= (uint8_t)bits;
        }
    }
}

/* Gives the bytes in a frame. Constant entries keep the first segment's constants. */
static uint32_t place_entries(const sn_segment_draft *s, sn_entry *entries,
                              sn_blob_writer *writer) {
    uint32_t count = s->compressor->lane_count / SN_LANES, bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t format = s->formats[i], channel = i % SN_CHANNELS;
        if (format == SN_FORMAT_PACKED || (format <= SN_FORMAT_CONSTANT && s->first)) continue;
        entries[i].format_and_keys = format | (format > SN_FORMAT_CONSTANT ? bytes << 8 : 0);
        sn_blob_reserve(writer, SECTION_CONSTANTS, sn_format_constant_bytes(format, channel), 1,
                        &entries[i].constants);
        bytes += sn_format_frame_bytes(format, channel);
    }
    uint32_t bit = 8 * bytes;
    for (uint32_t i = 0; i < count; i++) {
        if (s->formats[i] != SN_FORMAT_PACKED) continue;
        sn_packing packing = {0};
        uint32_t keys = bit / 8;
        entries[i].format_and_keys = place_entry(s, i, &bit, &packing) | keys << 8;
        entries[i].constants =
            sn_blob_append(writer, SECTION_CONSTANTS, &packing, 1, sizeof packing);
    }
    return (uint32_t)sn_round_up((bit + 7) / 8, bytes ? 4 : 1);
}

static sinew_result write_segment(const sn_segment_draft *s, sn_entry *entries,
                                  sn_blob_writer *writer, sn_arena *scratch, sinew_error *error) {
    uint32_t count = s->compressor->lane_count / SN_LANES;
    sn_clip_segment segment = {.frame_bytes = place_entries(s, entries, writer)};
    sn_blob_append(writer, SECTION_ENTRIES, entries, count, sizeof *entries);
    uint8_t *frames = sn_blob_reserve(writer, SECTION_FRAMES,
                                      (uint64_t)s->count * segment.frame_bytes, 1, &segment.frames);
    sn_blob_append(writer, SECTION_SEGMENTS, &segment, 1, sizeof segment);
    if (writer->failure) return SINEW_OK; /* The writer knows why. */

    sn_entry_target to = {.first = s->first, .count = s->count, .frame_bytes = segment.frame_bytes};
    ALLOCATE(to.values, scratch, s->count, error);
    for (uint32_t i = 0; i < count; i++) {
        to.format = s->formats[i];
        to.keys = frames + sn_entry_keys(entries[i]);
        to.constants = (float *)(writer->sections[SECTION_CONSTANTS].bytes + entries[i].constants);
        if (to.format != SN_FORMAT_PACKED) sn_compress_write_entry(s->compressor, i, &to);
        for (uint32_t frame = 0; to.format == SN_FORMAT_PACKED && frame < s->count; frame++) {
            write_fields(s, i, (const sn_packing *)to.constants, frame,
                         to.keys + frame * to.frame_bytes);
        }
    }
    return SINEW_OK;
}

sinew_result sn_segment_write(const sn_segment_draft *s, sn_entry *entries, sn_blob_writer *writer,
                              sinew_error *error) {
    sn_work work = sn_work_begin(&writer->allocator);
    return sn_work_end(&work, write_segment(s, entries, writer, &work.scratch, error));
}
