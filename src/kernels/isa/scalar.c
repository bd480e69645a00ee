/* Plain C, for any processor. This file also defines what each wrapper means.
 *
 * `vf` is WIDTH floats and `vmask` one truth for each. `v4` is always four floats: a matrix row.
 * Every operation rounds once, as IEEE 754 says, and memory need not be aligned. */
#include "base/platform.h"
#include "kernels/layout.h"

#include <math.h>

#define WIDTH 4
#define KERNEL_TABLE sn_kernels_scalar

typedef struct vf {
    float lanes[WIDTH];
} vf, v4;
typedef unsigned vmask;

#define RETURN_LANES(expression)                                    \
    vf result;                                                      \
    for (int i = 0; i < WIDTH; i++) result.lanes[i] = (expression); \
    return result

static inline vf vf_load(const float *from) {
    RETURN_LANES(from[i]);
}
static inline void vf_store(float *to, vf a) {
    for (int i = 0; i < WIDTH; i++) to[i] = a.lanes[i];
}
static inline vf vf_splat(float value) {
    RETURN_LANES(value);
}
static inline vf vf_add(vf a, vf b) {
    RETURN_LANES(a.lanes[i] + b.lanes[i]);
}
static inline vf vf_sub(vf a, vf b) {
    RETURN_LANES(a.lanes[i] - b.lanes[i]);
}
static inline vf vf_mul(vf a, vf b) {
    RETURN_LANES(a.lanes[i] * b.lanes[i]);
}
static inline vf vf_div(vf a, vf b) {
    RETURN_LANES(a.lanes[i] / b.lanes[i]);
}
static inline vf vf_sqrt(vf a) {
    RETURN_LANES(sqrtf(a.lanes[i]));
}

/* Negates `a` where `sign` has its sign bit set. */
static inline vf vf_flip(vf a, vf sign) {
    RETURN_LANES(signbit(sign.lanes[i]) ? -a.lanes[i] : a.lanes[i]);
}

static inline vmask vf_less(vf a, vf b) {
    vmask mask = 0;
    for (int i = 0; i < WIDTH; i++) mask |= (unsigned)(a.lanes[i] < b.lanes[i]) << i;
    return mask;
}
/* Lane i is bit i. */
static inline vmask vmask_from_bits(unsigned bits) {
    return bits;
}
static inline vf vf_select(vmask mask, vf yes, vf no) {
    RETURN_LANES(mask >> i & 1 ? yes.lanes[i] : no.lanes[i]);
}

/* from * low half of weights + to * high half, in integers, for WIDTH plain 16-bit keys. */
static inline vf vf_mix_keys(const int16_t *from, const int16_t *to, uint32_t weights) {
    RETURN_LANES((float)(from[i] * (int32_t)(weights & 0xffff) + to[i] * (int32_t)(weights >> 16)));
}
/* The same for a pair of components, laid out as sn_key_index says. */
static inline void vf_mix_key_pairs(const int16_t *from, const int16_t *to, uint32_t weights,
                                    vf out[2]) {
    out[0] = vf_mix_keys(from, to, weights);
    out[1] = vf_mix_keys(from + 4, to + 4, weights);
}

/* WIDTH words. Each four lanes have a start, and each lane an offset from that. */
typedef struct vwords {
    uint32_t lanes[WIDTH];
} vwords;

static inline vwords vwords_gather(const uint8_t *bytes, const uint8_t *starts,
                                   const uint8_t *offsets) {
    vwords words;
    for (int i = 0; i < WIDTH; i++) memcpy(&words.lanes[i], bytes + *starts + offsets[i], 4);
    return words;
}
/* The bits under the masks, as a signed integer. */
static inline vf vf_from_field(vwords words, const uint32_t *masks) {
    RETURN_LANES((float)(int32_t)(words.lanes[i] & masks[i]));
}

/* Transposes: out[k] has float k of the four at each lane's own address. */
static inline void vf_load_columns(const float *const from[WIDTH], size_t offset, vf out[4]) {
    for (int i = 0; i < WIDTH; i++) {
        for (size_t k = 0; k < 4; k++) out[k].lanes[i] = from[i][offset + k];
    }
}
/* The reverse, for the twelve floats of a matrix. */
static inline void vf_store_matrices(float *const to[WIDTH], size_t offset, vf in[3][4]) {
    for (int i = 0; i < WIDTH; i++) {
        for (size_t k = 0; k < 12; k++) to[i][offset + k] = in[k / 4][k % 4].lanes[i];
    }
}

/* WIDTH packed triples to and from x, y and z. */
static inline void vf_load_triples(const float *from, vf out[3]) {
    for (int i = 0; i < 3 * WIDTH; i++) out[i % 3].lanes[i / 3] = from[i];
}
static inline void vf_store_triples(float *to, const vf in[3]) {
    for (int i = 0; i < 3 * WIDTH; i++) to[i] = in[i % 3].lanes[i / 3];
}

#define v4_load vf_load
#define v4_store vf_store
#define v4_splat vf_splat
#define v4_add vf_add
#define v4_mul vf_mul

/* The last lane, after three times -0: the one value whose addition changes no bit. */
static inline v4 v4_last_only(v4 a) {
    RETURN_LANES(i == 3 ? a.lanes[i] : -0.0f);
}

#include "kernels/table.h"
