/* Rotation and scale as the first three columns of a matrix. This and the kernels that use it
 * follow sinew_matrix_from_transform and sinew_matrix_multiply step for step, skipping only
 * multiplications by 1, so their bits agree. */

SN_INLINE void rotation_to_basis(const vf q[4], vf m[3][4]) {
    vf x2 = vf_add(q[0], q[0]), y2 = vf_add(q[1], q[1]), z2 = vf_add(q[2], q[2]);
    vf xx = vf_mul(q[0], x2), yy = vf_mul(q[1], y2), zz = vf_mul(q[2], z2);
    vf one_less_xx = vf_sub(vf_splat(1), xx);
    m[0][0] = vf_sub(vf_sub(vf_splat(1), yy), zz);
    m[1][1] = vf_sub(one_less_xx, zz);
    m[2][2] = vf_sub(one_less_xx, yy);
    vf xy = vf_mul(q[0], y2), wz = vf_mul(q[3], z2);
    m[0][1] = vf_sub(xy, wz);
    m[1][0] = vf_add(xy, wz);
    vf xz = vf_mul(q[0], z2), wy = vf_mul(q[3], y2);
    m[0][2] = vf_add(xz, wy);
    m[2][0] = vf_sub(xz, wy);
    vf yz = vf_mul(q[1], z2), wx = vf_mul(q[3], x2);
    m[1][2] = vf_sub(yz, wx);
    m[2][1] = vf_add(yz, wx);
}

SN_INLINE void scale_basis(vf m[3][4], const vf scale[3]) {
    EACH(j, 3) {
        EACH(i, 3) m[i][j] = vf_mul(m[i][j], scale[j]);
    }
}
