/* How poses, keys and vertices lie in memory for the kernels.
 *
 * A skeleton gives each bone a *slot*, parents first, and eight slots make a *group*. Data is
 * stored per group and channel with one array per component, so a bone is a SIMD lane. */
#ifndef SN_KERNELS_LAYOUT_H
#define SN_KERNELS_LAYOUT_H

#include <sinew/maths.h>

#include <string.h>

enum { SN_LANES = 8, SN_ALL_LANES = (1 << SN_LANES) - 1 };

/* The channels of a bone, numbered as sinew_channel, and as bits. */
enum { SN_TRANSLATION, SN_ROTATION, SN_SCALE, SN_CHANNELS };
enum {
    SN_TRANSLATION_BIT = 1 << SN_TRANSLATION,
    SN_ROTATION_BIT = 1 << SN_ROTATION,
    SN_SCALE_BIT = 1 << SN_SCALE,
    SN_ALL_CHANNELS = (1 << SN_CHANNELS) - 1
};

/* The rows follow the floats of a sinew_transform. */
enum { SN_TRANSLATION_ROW = 0, SN_ROTATION_ROW = 3, SN_SCALE_ROW = 7, SN_ROWS = 10 };

typedef struct sn_group {
    float rows[SN_ROWS][SN_LANES];
} sn_group;

static inline uint32_t sn_channel_row(uint32_t channel) {
    return channel == SN_TRANSLATION ? SN_TRANSLATION_ROW
           : channel == SN_ROTATION  ? SN_ROTATION_ROW
                                     : SN_SCALE_ROW;
}

static inline uint32_t sn_channel_width(uint32_t channel) {
    return channel == SN_ROTATION ? 4 : 3;
}

/* Whether three floats, `stride` apart, are all exactly 1. */
static inline bool sn_are_ones(const float *values, size_t stride) {
    uint32_t differs = 0;
    for (size_t i = 0; i < 3; i++) {
        uint32_t bits;
        memcpy(&bits, values + i * stride, sizeof bits);
        differs |= bits ^ 0x3f800000;
    }
    return !differs;
}

static inline uint32_t sn_group_count(uint32_t slot_count) {
    return (slot_count + SN_LANES - 1) / SN_LANES;
}

/* The size of an array with a byte of channel bits per group. Kernels read eight at a time. */
static inline uint32_t sn_channel_bits_size(uint32_t group_count) {
    return (group_count + 7) / 8 * 8;
}

/* A local pose. Its data is always complete, and a channel whose `live` bit is clear is known to
 * equal `rest`: kernels neither read nor write such a channel, which is most of their speed. */
typedef struct sn_locals {
    sn_group *groups;
    uint8_t *live;        /* Channel bits, per group. */
    const sn_group *rest; /* The mesh's reference pose, or identities for an additive pose. */
} sn_locals;

/* One bit a lane for each channel of a group. */
typedef struct sn_lane_bits {
    uint8_t channels[SN_CHANNELS];
    uint8_t unused;
} sn_lane_bits;

/* How a clip stores one channel of one group. Packs hold these numbers. */
enum {
    SN_FORMAT_BASE = 0,     /* Nothing: the skeleton's reference pose, or no difference. */
    SN_FORMAT_CONSTANT = 1, /* Float rows among the constants. */
    SN_FORMAT_LINE16 = 2,   /* 16-bit keys in each frame, on a straight line between frames. */
    SN_FORMAT_ARC16 = 3,    /* The same for rotations too far apart for a line. */
    SN_FORMAT_FLOAT = 4,    /* Float rows in each frame; rotations follow the arc. */
    SN_FORMAT_PACKED = 5,   /* Bit fields, as an sn_packing says, in a word for each component. */
    SN_FORMAT_NARROW = 6,   /* The same for rotations whose three fields share one word. */
    SN_FORMAT_COUNT
};

/* The constants of a packed entry. A word is any four bytes of a frame, and a component is
 * centre + step * (word & mask). A rotation stores x, y and z, and w is what they leave of length
 * 1; where a step is negative, that component and w then change places. */
typedef struct sn_packing {
    uint8_t offsets[3][SN_LANES]; /* Of each word, from its start. */
    uint8_t starts[3][2];         /* For each four lanes, from the entry's keys. */
    uint8_t unused[2];
    uint32_t masks[3][SN_LANES];
    float steps[3][SN_LANES], centres[3][SN_LANES];
} sn_packing;

/* Four lanes' words lie within this many bytes, all of which may be read. */
enum { SN_PACKED_WINDOW = 16 };

typedef struct sn_entry {
    uint32_t format_and_keys; /* The format, plus 256 times the byte offset in a frame. */
    /* Byte offset among the constants: of the rows, or for a 16-bit translation or scale, of three
     * rows of centres and three of steps. A value is centre + step * key * SN_FRACTION_ONE. */
    uint32_t constants;
} sn_entry;

static inline uint32_t sn_entry_format(sn_entry entry) {
    return entry.format_and_keys & 0xff;
}

static inline uint32_t sn_entry_keys(sn_entry entry) {
    return entry.format_and_keys >> 8;
}

enum {
    SN_KEY_ONE = 32767,        /* The largest 16-bit key; 1 in a quaternion. */
    SN_FRACTION_ONE = 1 << 14, /* Keys are interpolated in integers, with this many steps. */
    SN_ARC_TERMS = 5,
    SN_PACKED_ARC_TERMS = 3
};

/* Where a 16-bit key lies among its channel's. Components come in pairs, four lanes of one and
 * then four of the other, because that is how x86 unpacks; a third component follows plainly. */
static inline uint32_t sn_key_index(uint32_t width, uint32_t component, uint32_t lane) {
    if (width == 3 && component == 2) return 2 * SN_LANES + lane;
    return component / 2 * 2 * SN_LANES + lane / 4 * 8 + component % 2 * 4 + lane % 4;
}

/* One input of a weighted sum: a clip between two frames, or a pose, whose formats are all BASE. */
typedef struct sn_term {
    const sn_entry *entries; /* SN_CHANNELS per group. */
    const uint8_t *live;     /* Channel bits, per group: where it may differ from the rest pose. */
    const sn_group *base;
    const uint8_t *constants;
    const uint8_t *frames[2];
    const sn_lane_bits *present; /* Per group: the lanes that a clip sets. NULL for a pose. */
    const float *lengths;        /* Per slot: the bone lengths that the clip was animated on. */
    uint32_t group_count;        /* The clip's. */
    bool compact;                /* It may have packed entries. */
    float weight;
    float fraction;             /* Of the way from one frame to the next. */
    uint32_t key_weights;       /* The same as two 16-bit weights that add up to SN_FRACTION_ONE. */
    float line_weight[2];       /* The weight of a LINE16 rotation q is [0] - [1] * dot(q, q). */
    float arc[2][SN_ARC_TERMS]; /* Each frame's weight, as a polynomial in dot(q0, q1) - 1. */
} sn_term;

/* What local-to-model does for one slot. */
typedef struct sn_step {
    int16_t bone;   /* The mesh bone to write, or SINEW_NONE to skip the slot. */
    int16_t parent; /* Its parent among the mesh bones, or SINEW_NONE. */
    /* A batch keeps a matrix in one of a few places until the last child has read it. */
    int16_t place, parent_place; /* SINEW_NONE for a leaf, and for the root. */
} sn_step;

typedef struct sn_hierarchy {
    const sn_step *steps;              /* Per slot, up to a whole group. */
    const sn_group *rest;              /* The mesh's reference pose. */
    const sinew_matrix *rest_matrices; /* Per slot: the reference pose's local matrices. */
    const uint8_t *scaled;             /* Per group: the lanes whose reference scale is not 1. */
    uint32_t slot_count, group_count, place_count;
} sn_hierarchy;

enum { SN_LARGEST_BATCH = 16 };

/* A matrix for each character of a batch, an element at a time. */
typedef struct sn_place {
    float elements[12 * SN_LARGEST_BATCH];
} sn_place;

/* Vertices are skinned in blocks of eight neighbours. A block lists every joint that any of them
 * follows, with a weight for each lane, so matrices are broadcast and never gathered. */
typedef struct sn_skin_blocks {
    const uint32_t *starts; /* Per block and one more: its first item in the next two arrays. */
    const uint16_t *joints;
    const float *weights; /* SN_LANES per item. */
} sn_skin_blocks;

#endif
