/* scalar.c says what each wrapper means. */
#include "base/platform.h"

#if SN_X64
#include <emmintrin.h>

#define WIDTH 4
#define KERNEL_TABLE sn_kernels_sse2
#define SHUFFLE _mm_shuffle_ps

typedef __m128 vf, vmask;

#include "kernels/isa/x86_rows.h"

#define vf_load _mm_loadu_ps
#define vf_store _mm_storeu_ps
#define vf_splat _mm_set1_ps
#define vf_add _mm_add_ps
#define vf_sub _mm_sub_ps
#define vf_mul _mm_mul_ps
#define vf_div _mm_div_ps
#define vf_sqrt _mm_sqrt_ps
#define vf_less _mm_cmplt_ps

SN_INLINE vf vf_flip(vf a, vf sign) {
    return _mm_xor_ps(a, _mm_and_ps(sign, _mm_set1_ps(-0.0f)));
}

SN_INLINE vmask vmask_from_bits(unsigned bits) {
    __m128i each = _mm_setr_epi32(1, 2, 4, 8);
    return _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32((int)bits), each), each));
}

SN_INLINE vf vf_select(vmask mask, vf yes, vf no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

SN_INLINE vf weigh(__m128i pairs, uint32_t weights) {
    return _mm_cvtepi32_ps(_mm_madd_epi16(pairs, _mm_set1_epi32((int)weights)));
}

SN_INLINE vf vf_mix_keys(const int16_t *from, const int16_t *to, uint32_t weights) {
    __m128i a = _mm_loadl_epi64((const __m128i *)from), b = _mm_loadl_epi64((const __m128i *)to);
    return weigh(_mm_unpacklo_epi16(a, b), weights);
}

SN_INLINE void vf_mix_key_pairs(const int16_t *from, const int16_t *to, uint32_t weights,
                                vf out[2]) {
    __m128i a = _mm_loadu_si128((const __m128i *)from), b = _mm_loadu_si128((const __m128i *)to);
    out[0] = weigh(_mm_unpacklo_epi16(a, b), weights);
    out[1] = weigh(_mm_unpackhi_epi16(a, b), weights);
}

typedef __m128i vwords;

SN_INLINE vwords vwords_gather(const uint8_t *bytes, const uint8_t *starts,
                               const uint8_t *offsets) {
    int32_t words[4];
    EACH(i, 4) memcpy(&words[i], bytes + *starts + offsets[i], 4);
    return _mm_setr_epi32(words[0], words[1], words[2], words[3]);
}

SN_INLINE vf vf_from_field(vwords words, const uint32_t *masks) {
    return _mm_cvtepi32_ps(_mm_and_si128(words, _mm_loadu_si128((const __m128i *)masks)));
}

#include "kernels/isa/four_wide.h"

SN_INLINE void vf_load_triples(const float *from, vf out[3]) {
    unpack_triples(vf_load(from), vf_load(from + 4), vf_load(from + 8), out);
}

SN_INLINE void vf_store_triples(float *to, const vf in[3]) {
    vf packed[3];
    pack_triples(in, packed);
    EACH(i, 3) vf_store(to + 4 * i, packed[i]);
}

#include "kernels/table.h"
#else
typedef int no_sse2_here; /* C forbids an empty file. */
#endif
