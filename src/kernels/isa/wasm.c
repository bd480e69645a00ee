/* scalar.c says what each wrapper means. */
#include "base/platform.h"

#ifdef __wasm_simd128__
#include "kernels/layout.h"

#include <wasm_simd128.h>

#define WIDTH 4
#define KERNEL_TABLE sn_kernels_wasm

typedef v128_t vf, v4, vmask;

#define vf_load wasm_v128_load
#define vf_store wasm_v128_store
#define vf_splat wasm_f32x4_splat
#define vf_add wasm_f32x4_add
#define vf_sub wasm_f32x4_sub
#define vf_mul wasm_f32x4_mul
#define vf_div wasm_f32x4_div
#define vf_sqrt wasm_f32x4_sqrt
#define vf_less wasm_f32x4_lt
#define PICK wasm_i32x4_shuffle

SN_INLINE vf vf_flip(vf a, vf sign) {
    return wasm_v128_xor(a, wasm_v128_and(sign, vf_splat(-0.0f)));
}

SN_INLINE vmask vmask_from_bits(unsigned bits) {
    v128_t each = wasm_i32x4_const(1, 2, 4, 8);
    return wasm_i32x4_eq(wasm_v128_and(wasm_u32x4_splat(bits), each), each);
}

SN_INLINE vf vf_select(vmask mask, vf yes, vf no) {
    return wasm_v128_bitselect(yes, no, mask);
}

SN_INLINE vf weigh(v128_t pairs, uint32_t weights) {
    return wasm_f32x4_convert_i32x4(wasm_i32x4_dot_i16x8(pairs, wasm_u32x4_splat(weights)));
}

SN_INLINE v128_t pair_low(v128_t a, v128_t b) {
    return wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

SN_INLINE vf vf_mix_keys(const int16_t *from, const int16_t *to, uint32_t weights) {
    return weigh(pair_low(wasm_v128_load64_zero(from), wasm_v128_load64_zero(to)), weights);
}

SN_INLINE void vf_mix_key_pairs(const int16_t *from, const int16_t *to, uint32_t weights,
                                vf out[2]) {
    v128_t a = wasm_v128_load(from), b = wasm_v128_load(to);
    out[0] = weigh(pair_low(a, b), weights);
    out[1] = weigh(wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15), weights);
}

typedef v128_t vwords;

SN_INLINE vwords vwords_gather(const uint8_t *bytes, const uint8_t *starts,
                               const uint8_t *offsets) {
    v128_t four = wasm_v128_load32_zero(offsets);
    v128_t spread = wasm_i8x16_shuffle(four, four, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    return wasm_i8x16_swizzle(wasm_v128_load(bytes + *starts),
                              wasm_i8x16_add(spread, wasm_u32x4_splat(0x03020100)));
}

SN_INLINE vf vf_from_field(vwords words, const uint32_t *masks) {
    return wasm_f32x4_convert_i32x4(wasm_v128_and(words, wasm_v128_load(masks)));
}

/* Only interleaves, which are one instruction on both x86 and Arm. */
SN_INLINE void transpose4(const vf in[4], vf out[4]) {
    vf low02 = PICK(in[0], in[2], 0, 4, 1, 5), high02 = PICK(in[0], in[2], 2, 6, 3, 7);
    vf low13 = PICK(in[1], in[3], 0, 4, 1, 5), high13 = PICK(in[1], in[3], 2, 6, 3, 7);
    out[0] = PICK(low02, low13, 0, 4, 1, 5);
    out[1] = PICK(low02, low13, 2, 6, 3, 7);
    out[2] = PICK(high02, high13, 0, 4, 1, 5);
    out[3] = PICK(high02, high13, 2, 6, 3, 7);
}

#include "kernels/isa/four_wide.h"

SN_INLINE void vf_load_triples(const float *from, vf out[3]) {
    vf xyzx = vf_load(from), yzxy = vf_load(from + 4), zxyz = vf_load(from + 8);
    out[0] = PICK(PICK(xyzx, yzxy, 0, 3, 6, 0), zxyz, 0, 1, 2, 5);
    out[1] = PICK(PICK(xyzx, yzxy, 1, 4, 7, 0), zxyz, 0, 1, 2, 6);
    out[2] = PICK(PICK(xyzx, yzxy, 2, 5, 0, 0), zxyz, 0, 1, 4, 7);
}

SN_INLINE void vf_store_triples(float *to, const vf in[3]) {
    vf_store(to, PICK(PICK(in[0], in[1], 0, 4, 0, 1), in[2], 0, 1, 4, 3));
    vf_store(to + 4, PICK(PICK(in[0], in[1], 5, 0, 2, 6), in[2], 0, 5, 2, 3));
    vf_store(to + 8, PICK(PICK(in[0], in[1], 0, 3, 7, 0), in[2], 6, 1, 2, 7));
}

#define v4_load vf_load
#define v4_store vf_store
#define v4_splat vf_splat
#define v4_add vf_add
#define v4_mul vf_mul

SN_INLINE v4 v4_last_only(v4 a) {
    return vf_select(wasm_i32x4_const(0, 0, 0, -1), a, vf_splat(-0.0f));
}

#include "kernels/table.h"
#else
typedef int no_wasm_here; /* C forbids an empty file. */
#endif
