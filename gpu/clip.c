#include "clip.h"

enum { LANES = 8, CHANNELS = 3 };
enum {
    HEADER = 1,
    ENTRIES = 2,
    PRESENT = 3,
    CONSTANTS = 5,
    FRAMES = 6,
    TRACKS = 7,
    LENGTHS = 10,
    SEGMENTS = 11
};
enum { ADDITIVE = 1, COMPACT = 4, KNOWN_FLAGS = 7 };

typedef struct header {
    double origin, rate, first, last;
    uint32_t frame_count, unused;
    double duration;
    uint32_t frame_bytes, flags;
    uint32_t of_no_use_here[7], segment_shift;
} header;

typedef struct track {
    double frame_time;
    uint32_t target;
    uint16_t channel, interpolation;
    uint32_t rest[4];
} track;

typedef struct section {
    uint32_t offset, size;
} section;

/* The core has checked the blob, so nothing here does. */
typedef struct blob {
    const uint8_t *bytes;
    size_t size;
    uint32_t groups, segment_count;
    const sgpu_segment *segments;
    header header;
} blob;

static uint32_t word_at(const blob *b, size_t offset) {
    uint32_t word;
    memcpy(&word, b->bytes + offset, sizeof word);
    return word;
}

static section section_of(const blob *b, uint32_t number) {
    if (number >= word_at(b, 0)) return (section){0, 0};
    return (section){word_at(b, 8 + 8 * number), word_at(b, 12 + 8 * number)};
}

static blob blob_of(const sinew_clip *clip) {
    blob b = {.segment_count = 1};
    b.bytes = sinew_clip_blob(clip, &b.size);
    b.groups =
        (uint32_t)sgpu_divide_up(sinew_skeleton_bone_count(sinew_clip_skeleton(clip)), LANES);
    memcpy(&b.header, b.bytes + section_of(&b, HEADER).offset, sizeof b.header);
    if (b.header.flags & COMPACT) {
        b.segments = (const sgpu_segment *)(b.bytes + section_of(&b, SEGMENTS).offset);
        b.segment_count = ((b.header.frame_count - 2) >> b.header.segment_shift) + 1;
    }
    return b;
}

/* Those of bones come first. */
static bool has_keyed_bones(const blob *b) {
    section tracks = section_of(b, TRACKS);
    track first;
    if (tracks.size < sizeof first) return false;
    memcpy(&first, b->bytes + tracks.offset, sizeof first);
    return first.channel != SINEW_CHANNEL_CURVE;
}

static bool knows_formats(const blob *b) {
    if (b->header.flags & ~(uint32_t)KNOWN_FLAGS) return false;
    for (uint32_t i = 0; i < b->segment_count * b->groups * CHANNELS; i++) {
        if ((word_at(b, section_of(b, ENTRIES).offset + 8 * i) & 0xff) >= FORMAT_COUNT)
            return false;
    }
    return true;
}

sinew_gpu_reason sgpu_clip_measure(const sinew_clip *clip, uint64_t *quads) {
    blob b = blob_of(clip);
    *quads = (uint64_t)b.segment_count * RECORD_QUADS + sgpu_quads(b.size);
    if (has_keyed_bones(&b)) return SINEW_GPU_REASON_KEYED_TRACKS;
    return knows_formats(&b) ? SINEW_GPU_ON_DEVICE : SINEW_GPU_REASON_KEY_FORMAT;
}

sgpu_clip sgpu_clip_write(const sinew_clip *clip, uint32_t at, sgpu_quad *out) {
    blob b = blob_of(clip);
    uint32_t start = (at + b.segment_count * RECORD_QUADS) * (uint32_t)sizeof(sgpu_quad);
    section lengths = section_of(&b, LENGTHS);
    bool has_lengths = lengths.size >= b.groups * sizeof(float[LANES]);
    for (uint32_t i = 0; i < b.segment_count; i++) {
        *out++ =
            (sgpu_quad){(start + section_of(&b, ENTRIES).offset) / 4 + i * b.groups * CHANNELS * 2,
                        (start + section_of(&b, CONSTANTS).offset) / 4,
                        b.segments ? b.segments[i].frame_bytes : b.header.frame_bytes, b.groups};
        *out++ = (sgpu_quad){.x = (start + section_of(&b, PRESENT).offset) / 4,
                             .y = has_lengths ? (start + lengths.offset) / 4 : 0};
    }
    memcpy(out, b.bytes, b.size);
    return (sgpu_clip){.origin = b.header.origin,
                       .rate = b.header.rate,
                       .first = b.header.first,
                       .last = b.header.last,
                       .segments = b.segments,
                       .segment_shift = b.header.segment_shift,
                       .frame_count = b.header.frame_count,
                       .frame_bytes = b.header.frame_bytes,
                       .record = at,
                       .frames = start + section_of(&b, FRAMES).offset,
                       .bone_count = sinew_skeleton_bone_count(sinew_clip_skeleton(clip)),
                       .additive = b.header.flags & ADDITIVE};
}
