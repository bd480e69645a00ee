/* scalar.c says what each wrapper means. This file alone is compiled with AVX-512 enabled. */
#include "base/platform.h"

#ifdef SN_AVX512
#include "kernels/kernels.h"

#include <immintrin.h>

#define WIDTH 16

typedef __m512 vf;

#define vf_load _mm512_loadu_ps
#define vf_store _mm512_storeu_ps
#define vf_splat _mm512_set1_ps
#define vf_add _mm512_add_ps
#define vf_sub _mm512_sub_ps
#define vf_mul _mm512_mul_ps
#define vf_div _mm512_div_ps
#define vf_sqrt _mm512_sqrt_ps

/* Within each quarter. */
SN_INLINE void transpose4(const vf in[4], vf out[4]) {
    vf low01 = _mm512_unpacklo_ps(in[0], in[1]), high01 = _mm512_unpackhi_ps(in[0], in[1]);
    vf low23 = _mm512_unpacklo_ps(in[2], in[3]), high23 = _mm512_unpackhi_ps(in[2], in[3]);
    out[0] = _mm512_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm512_shuffle_ps(low01, low23, 0xee);
    out[2] = _mm512_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm512_shuffle_ps(high01, high23, 0xee);
}

SN_INLINE void vf_load_columns(const float *const from[WIDTH], size_t offset, vf out[4]) {
    vf rows[4];
    EACH(i, 4) {
        rows[i] = _mm512_broadcast_f32x4(_mm_loadu_ps(from[i] + offset));
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(from[i + 4] + offset), 1);
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(from[i + 8] + offset), 2);
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(from[i + 12] + offset), 3);
    }
    transpose4(rows, out);
}

/* Each matrix is gathered into three quarters of a vector, and takes one store. */
SN_INLINE void vf_store_matrices(float *const to[WIDTH], size_t offset, vf in[3][4]) {
    const __mmask16 twelve = 0xfff;
    vf rows[3][4];
    EACH(k, 3) transpose4(in[k], rows[k]);
    EACH(i, 4) {
        vf early = _mm512_shuffle_f32x4(rows[0][i], rows[1][i], 0x44);
        vf late = _mm512_shuffle_f32x4(rows[0][i], rows[1][i], 0xee);
        _mm512_mask_storeu_ps(to[i] + offset, twelve,
                              _mm512_shuffle_f32x4(early, rows[2][i], 0x08));
        _mm512_mask_storeu_ps(to[i + 4] + offset, twelve,
                              _mm512_shuffle_f32x4(early, rows[2][i], 0x1d));
        _mm512_mask_storeu_ps(to[i + 8] + offset, twelve,
                              _mm512_shuffle_f32x4(late, rows[2][i], 0x28));
        _mm512_mask_storeu_ps(to[i + 12] + offset, twelve,
                              _mm512_shuffle_f32x4(late, rows[2][i], 0x3d));
    }
}

#include "kernels/lanes.h"

#include "kernels/basis.h"
#include "kernels/to_model_batch.h"

void sn_to_model_batch_avx512(const sn_hierarchy *hierarchy, const sn_batch *batch,
                              sn_place *places) {
    to_model_batch(hierarchy, batch, places);
}
#else
typedef int no_avx512_here; /* C forbids an empty file. */
#endif
