/* As sinew_matrix_multiply, for one matrix. `out` is neither input. */
#if WIDTH == 4
SN_INLINE void multiply_matrices(const sinew_matrix *a, const sinew_matrix *b, sinew_matrix *out) {
    v4 x = v4_load(b->rows[0]), y = v4_load(b->rows[1]), z = v4_load(b->rows[2]);
    v4 rows[3];
    EACH(i, 3) {
        const float *row = a->rows[i];
        v4 sum = v4_add(v4_mul(v4_splat(row[0]), x), v4_mul(v4_splat(row[1]), y));
        sum = v4_add(sum, v4_mul(v4_splat(row[2]), z));
        rows[i] = v4_add(sum, v4_last_only(v4_load(row)));
    }
    EACH(i, 3) v4_store(out->rows[i], rows[i]);
}
#else
/* The first two rows share a vector. */
SN_INLINE void multiply_matrices(const sinew_matrix *a, const sinew_matrix *b, sinew_matrix *out) {
    vf x = vf_load_twice(b->rows[0]), y = vf_load_twice(b->rows[1]), z = vf_load_twice(b->rows[2]);
    vf two = vf_load((const float *)a);
    vf sum = vf_add(vf_mul(SHUFFLE(two, two, 0), x), vf_mul(SHUFFLE(two, two, 0x55), y));
    sum = vf_add(vf_add_product(sum, SHUFFLE(two, two, 0xaa), z), vf_last_only(two));
    const float *row = a->rows[2];
    v4 last = v4_add(v4_mul(v4_splat(row[0]), vf_low(x)), v4_mul(v4_splat(row[1]), vf_low(y)));
    last = v4_add(v4_add(last, v4_mul(v4_splat(row[2]), vf_low(z))), v4_last_only(v4_load(row)));
    vf_store((float *)out, sum);
    v4_store(out->rows[2], last);
}
#endif
