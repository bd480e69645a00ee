/* The four-float wrappers that SSE2 and AVX2 share; see scalar.c. */
#ifndef SN_KERNELS_ISA_X86_ROWS_H
#define SN_KERNELS_ISA_X86_ROWS_H

#include "base/platform.h"
#include "kernels/layout.h"

#include <immintrin.h>

typedef __m128 v4;

#define v4_load _mm_loadu_ps
#define v4_store _mm_storeu_ps
#define v4_splat _mm_set1_ps
#define v4_add _mm_add_ps
#define v4_mul _mm_mul_ps

SN_INLINE v4 v4_last_only(v4 a) {
#if WIDTH > 4
    return _mm_blend_ps(_mm_set1_ps(-0.0f), a, 8);
#else
    v4 last = _mm_and_ps(a, _mm_castsi128_ps(_mm_setr_epi32(0, 0, 0, -1)));
    return _mm_or_ps(last, _mm_setr_ps(-0.0f, -0.0f, -0.0f, 0.0f));
#endif
}

/* These work within each 128 bits, on a `vf` and its SHUFFLE(a, b, order) as the includer has it.
 */
#define PICK(a, b, a0, a1, b0, b1) SHUFFLE(a, b, _MM_SHUFFLE(b1, b0, a1, a0))

SN_INLINE void transpose4(const vf in[4], vf out[4]) {
    vf low01 = PICK(in[0], in[1], 0, 1, 0, 1), high01 = PICK(in[0], in[1], 2, 3, 2, 3);
    vf low23 = PICK(in[2], in[3], 0, 1, 0, 1), high23 = PICK(in[2], in[3], 2, 3, 2, 3);
    out[0] = PICK(low01, low23, 0, 2, 0, 2);
    out[1] = PICK(low01, low23, 1, 3, 1, 3);
    out[2] = PICK(high01, high23, 0, 2, 0, 2);
    out[3] = PICK(high01, high23, 1, 3, 1, 3);
}

SN_INLINE void unpack_triples(vf xyzx, vf yzxy, vf zxyz, vf out[3]) {
    vf late_xy = PICK(yzxy, zxyz, 2, 3, 1, 2), early_yz = PICK(xyzx, yzxy, 1, 2, 0, 1);
    out[0] = PICK(xyzx, late_xy, 0, 3, 0, 2);
    out[1] = PICK(early_yz, late_xy, 0, 2, 1, 3);
    out[2] = PICK(early_yz, zxyz, 1, 3, 0, 3);
}

SN_INLINE void pack_triples(const vf in[3], vf out[3]) {
    vf xy = PICK(in[0], in[1], 0, 2, 0, 2), yz = PICK(in[1], in[2], 1, 3, 1, 3);
    vf zx = PICK(in[2], in[0], 0, 2, 1, 3);
    out[0] = PICK(xy, zx, 0, 2, 0, 2);
    out[1] = PICK(yz, xy, 0, 2, 1, 3);
    out[2] = PICK(zx, yz, 1, 3, 1, 3);
}

#endif
