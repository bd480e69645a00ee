/* scalar.c says what each wrapper means. This file alone is compiled with AVX2 enabled. */
#include "base/platform.h"

#if SN_X64
#include <immintrin.h>

#define WIDTH 8
#define KERNEL_TABLE sn_kernels_avx2
#define SHUFFLE _mm256_shuffle_ps

typedef __m256 vf, vmask;

#include "kernels/isa/x86_rows.h"

#define vf_load _mm256_loadu_ps
#define vf_store _mm256_storeu_ps
#define vf_splat _mm256_set1_ps
#define vf_add _mm256_add_ps
#define vf_sub _mm256_sub_ps
#define vf_mul _mm256_mul_ps
#define vf_div _mm256_div_ps
#define vf_sqrt _mm256_sqrt_ps

SN_INLINE vf vf_flip(vf a, vf sign) {
    return _mm256_xor_ps(a, _mm256_and_ps(sign, _mm256_set1_ps(-0.0f)));
}

SN_INLINE vmask vf_less(vf a, vf b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

SN_INLINE vmask vmask_from_bits(unsigned bits) {
    __m256i each = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    __m256i set = _mm256_and_si256(_mm256_set1_epi32((int)bits), each);
    return _mm256_castsi256_ps(_mm256_cmpeq_epi32(set, each));
}

SN_INLINE vf vf_select(vmask mask, vf yes, vf no) {
    return _mm256_blendv_ps(no, yes, mask);
}

SN_INLINE vf weigh(__m256i pairs, uint32_t weights) {
    return _mm256_cvtepi32_ps(_mm256_madd_epi16(pairs, _mm256_set1_epi32((int)weights)));
}

/* Four keys at the start of each half. */
SN_INLINE __m256i spread_keys(const int16_t *keys) {
    __m256i twice = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)keys));
    return _mm256_castpd_si256(_mm256_permute_pd(_mm256_castsi256_pd(twice), 0xc));
}

SN_INLINE vf vf_mix_keys(const int16_t *from, const int16_t *to, uint32_t weights) {
    return weigh(_mm256_unpacklo_epi16(spread_keys(from), spread_keys(to)), weights);
}

SN_INLINE void vf_mix_key_pairs(const int16_t *from, const int16_t *to, uint32_t weights,
                                vf out[2]) {
    __m256i a = _mm256_loadu_si256((const __m256i *)from);
    __m256i b = _mm256_loadu_si256((const __m256i *)to);
    out[0] = weigh(_mm256_unpacklo_epi16(a, b), weights);
    out[1] = weigh(_mm256_unpackhi_epi16(a, b), weights);
}

typedef __m256i vwords;

SN_INLINE vwords vwords_gather(const uint8_t *bytes, const uint8_t *starts,
                               const uint8_t *offsets) {
    const int each = 0x01010101;
    long long all;
    memcpy(&all, offsets, sizeof all);
    __m256i spread = _mm256_shuffle_epi8(
        _mm256_set1_epi64x(all),
        _mm256_setr_epi32(0, each, 2 * each, 3 * each, 4 * each, 5 * each, 6 * each, 7 * each));
    __m256i windows = _mm256_loadu2_m128i((const __m128i *)(bytes + starts[1]),
                                          (const __m128i *)(bytes + starts[0]));
    return _mm256_shuffle_epi8(windows, _mm256_add_epi8(spread, _mm256_set1_epi32(0x03020100)));
}

SN_INLINE vf vf_from_field(vwords words, const uint32_t *masks) {
    return _mm256_cvtepi32_ps(_mm256_and_si256(words, _mm256_loadu_si256((const __m256i *)masks)));
}

/* For two rows of a matrix at once. */
#define vf_low _mm256_castps256_ps128

SN_INLINE vf vf_load_twice(const float *from) {
    return _mm256_broadcast_ps((const __m128 *)from);
}

SN_INLINE vf vf_last_only(vf a) {
    return _mm256_blend_ps(_mm256_set1_ps(-0.0f), a, 0x88);
}

SN_INLINE vf load_halves(const float *low, const float *high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(v4_load(low)), v4_load(high), 1);
}

SN_INLINE void store_halves(float *low, float *high, vf a) {
    v4_store(low, _mm256_castps256_ps128(a));
    v4_store(high, _mm256_extractf128_ps(a, 1));
}

SN_INLINE void vf_load_columns(const float *const from[WIDTH], size_t offset, vf out[4]) {
    vf rows[4];
    EACH(i, 4) rows[i] = load_halves(from[i] + offset, from[i + 4] + offset);
    transpose4(rows, out);
}

/* Stores are the scarce thing here, so each matrix takes two and not three. */
SN_INLINE void vf_store_matrices(float *const to[WIDTH], size_t offset, vf in[3][4]) {
    vf rows[3][4];
    EACH(k, 3) transpose4(in[k], rows[k]);
    EACH(i, 4) {
        float *low = to[i] + offset, *high = to[i + 4] + offset;
        vf_store(low, _mm256_insertf128_ps(rows[0][i], _mm256_castps256_ps128(rows[1][i]), 1));
        v4_store(low + 8, _mm256_castps256_ps128(rows[2][i]));
        v4_store(high, _mm256_extractf128_ps(rows[0][i], 1));
        vf_store(high + 4, _mm256_permute2f128_ps(rows[1][i], rows[2][i], 0x31));
    }
}

SN_INLINE void vf_load_triples(const float *from, vf out[3]) {
    unpack_triples(load_halves(from, from + 12), load_halves(from + 4, from + 16),
                   load_halves(from + 8, from + 20), out);
}

SN_INLINE void vf_store_triples(float *to, const vf in[3]) {
    vf packed[3];
    pack_triples(in, packed);
    EACH(i, 3) store_halves(to + 4 * i, to + 12 + 4 * i, packed[i]);
}

#include "kernels/table.h"

#ifdef SN_AVX512
const sn_kernels sn_kernels_avx512 =
    KERNELS_WITH(sn_to_model_batch_avx512, SN_LARGEST_BATCH, &sn_kernels_avx2);
#endif
#else
typedef int no_avx2_here; /* C forbids an empty file. */
#endif
