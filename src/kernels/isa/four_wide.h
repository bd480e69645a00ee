/* The wrappers that every instruction set of four lanes makes from its transpose4. */
#ifndef SN_KERNELS_ISA_FOUR_WIDE_H
#define SN_KERNELS_ISA_FOUR_WIDE_H

SN_INLINE void vf_load_columns(const float *const from[WIDTH], size_t offset, vf out[4]) {
    vf rows[4];
    EACH(i, 4) rows[i] = vf_load(from[i] + offset);
    transpose4(rows, out);
}

SN_INLINE void vf_store_matrices(float *const to[WIDTH], size_t offset, vf in[3][4]) {
    EACH(k, 3) {
        vf rows[4];
        transpose4(in[k], rows);
        EACH(i, 4) vf_store(to[i] + offset + 4 * k, rows[i]);
    }
}

#endif
