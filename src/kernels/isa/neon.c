/* scalar.c says what each wrapper means. */
#include "base/platform.h"

#if SN_ARM64
#include "kernels/layout.h"

#include <arm_neon.h>

#define WIDTH 4
#define KERNEL_TABLE sn_kernels_neon

typedef float32x4_t vf, v4;
typedef uint32x4_t vmask;

#define vf_load vld1q_f32
#define vf_store vst1q_f32
#define vf_splat vdupq_n_f32
#define vf_add vaddq_f32
#define vf_sub vsubq_f32
#define vf_mul vmulq_f32
#define vf_div vdivq_f32
#define vf_sqrt vsqrtq_f32
#define vf_less vcltq_f32
#define vf_select vbslq_f32

SN_INLINE vf vf_flip(vf a, vf sign) {
    vmask bit = vandq_u32(vreinterpretq_u32_f32(sign), vdupq_n_u32(0x80000000u));
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), bit));
}

SN_INLINE vmask vmask_from_bits(unsigned bits) {
    static const uint32_t each[4] = {1, 2, 4, 8};
    return vtstq_u32(vdupq_n_u32(bits), vld1q_u32(each));
}

SN_INLINE vf vf_mix_keys(const int16_t *from, const int16_t *to, uint32_t weights) {
    int32x4_t first = vmull_n_s16(vld1_s16(from), (int16_t)(weights & 0xffff));
    return vcvtq_f32_s32(vmlal_n_s16(first, vld1_s16(to), (int16_t)(weights >> 16)));
}

SN_INLINE void vf_mix_key_pairs(const int16_t *from, const int16_t *to, uint32_t weights,
                                vf out[2]) {
    out[0] = vf_mix_keys(from, to, weights);
    out[1] = vf_mix_keys(from + 4, to + 4, weights);
}

typedef uint32x4_t vwords;

SN_INLINE vwords vwords_gather(const uint8_t *bytes, const uint8_t *starts,
                               const uint8_t *offsets) {
    uint32x4_t wide = vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(offsets))));
    uint32x4_t order = vmlaq_n_u32(vdupq_n_u32(0x03020100), wide, 0x01010101);
    return vreinterpretq_u32_u8(vqtbl1q_u8(vld1q_u8(bytes + *starts), vreinterpretq_u8_u32(order)));
}

SN_INLINE vf vf_from_field(vwords words, const uint32_t *masks) {
    return vcvtq_f32_s32(vreinterpretq_s32_u32(vandq_u32(words, vld1q_u32(masks))));
}

SN_INLINE void transpose4(const vf in[4], vf out[4]) {
    vf low02 = vzip1q_f32(in[0], in[2]), high02 = vzip2q_f32(in[0], in[2]);
    vf low13 = vzip1q_f32(in[1], in[3]), high13 = vzip2q_f32(in[1], in[3]);
    out[0] = vzip1q_f32(low02, low13);
    out[1] = vzip2q_f32(low02, low13);
    out[2] = vzip1q_f32(high02, high13);
    out[3] = vzip2q_f32(high02, high13);
}

#include "kernels/isa/four_wide.h"

SN_INLINE void vf_load_triples(const float *from, vf out[3]) {
    float32x4x3_t triples = vld3q_f32(from);
    EACH(i, 3) out[i] = triples.val[i];
}

SN_INLINE void vf_store_triples(float *to, const vf in[3]) {
    float32x4x3_t triples = {{in[0], in[1], in[2]}};
    vst3q_f32(to, triples);
}

#define v4_load vf_load
#define v4_store vf_store
#define v4_splat vf_splat
#define v4_add vf_add
#define v4_mul vf_mul

SN_INLINE v4 v4_last_only(v4 a) {
    return vcopyq_laneq_f32(vdupq_n_f32(-0.0f), 3, a, 3);
}

#include "kernels/table.h"
#else
typedef int no_neon_here; /* C forbids an empty file. */
#endif
