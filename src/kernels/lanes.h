/* Vector and quaternion arithmetic with a bone, character or vertex in each lane. */
#include <string.h>

/* A loop over the first lane of each vector of a group. */
#define EACH_VECTOR(lane) for (uint32_t lane = 0; (lane) < SN_LANES; (lane) += WIDTH)

/* Two roundings, unlike a fused multiply-add. */
SN_INLINE vf vf_add_product(vf sum, vf a, vf b) {
    return vf_add(sum, vf_mul(a, b));
}

SN_INLINE void load_rows(const float *rows, uint32_t count, vf *out) {
    EACH(i, count) out[i] = vf_load(rows + i * SN_LANES);
}

SN_INLINE void store_rows(float *rows, uint32_t count, const vf *in) {
    EACH(i, count) vf_store(rows + i * SN_LANES, in[i]);
}

SN_INLINE float *channel_of(const sn_group *group, uint32_t channel) {
    return (float *)group + sn_channel_row(channel) * SN_LANES;
}

SN_INLINE void copy_channel(sn_group *to, const sn_group *from, uint32_t channel) {
    EACH_VECTOR(lane) {
        vf rows[4];
        load_rows(channel_of(from, channel) + lane, sn_channel_width(channel), rows);
        store_rows(channel_of(to, channel) + lane, sn_channel_width(channel), rows);
    }
}

SN_INLINE vf dot4(const vf a[4], const vf b[4]) {
    return vf_add(vf_add_product(vf_mul(a[0], b[0]), a[1], b[1]),
                  vf_add_product(vf_mul(a[2], b[2]), a[3], b[3]));
}

SN_INLINE void normalize4(vf q[4]) {
    vf scale = vf_div(vf_splat(1), vf_sqrt(dot4(q, q)));
    EACH(i, 4) q[i] = vf_mul(q[i], scale);
}

/* As sinew_quat_multiply. `out` is neither input. */
SN_INLINE void multiply_quats(const vf a[4], const vf b[4], vf out[4]) {
    EACH(i, 3) {
        uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        out[i] = vf_add(vf_add_product(vf_mul(a[3], b[i]), a[i], b[3]),
                        vf_sub(vf_mul(a[j], b[k]), vf_mul(a[k], b[j])));
    }
    out[3] = vf_sub(vf_sub(vf_mul(a[3], b[3]), vf_mul(a[0], b[0])),
                    vf_add_product(vf_mul(a[1], b[1]), a[2], b[2]));
}

/* The first three elements of a matrix row, times a column. */
SN_INLINE vf row_times(const vf row[3], vf x, vf y, vf z) {
    return vf_add_product(vf_add_product(vf_mul(row[0], x), row[1], y), row[2], z);
}
