/* Takes two points from model space down a chain of bones, one point a lane. */

static void descend(const sn_group *groups, const uint32_t *slots, uint32_t count,
                    float points[2][3]) {
    vf p[3];
    EACH(k, 3) p[k] = vf_select(vmask_from_bits(1), vf_splat(points[0][k]), vf_splat(points[1][k]));
    for (const uint32_t *slot = slots + count; slot-- != slots;) {
        const float *bone = &groups[*slot / SN_LANES].rows[0][*slot % SN_LANES];
        vf q[4], twice[3];
        EACH(k, 3) p[k] = vf_sub(p[k], vf_splat(bone[(size_t)(SN_TRANSLATION_ROW + k) * SN_LANES]));
        EACH(k, 4) q[k] = vf_splat(bone[(size_t)(SN_ROTATION_ROW + k) * SN_LANES]);
        EACH(k, 3) {
            vf once = vf_sub(vf_mul(p[(k + 1) % 3], q[(k + 2) % 3]),
                             vf_mul(p[(k + 2) % 3], q[(k + 1) % 3]));
            twice[k] = vf_add(once, once);
        }
        EACH(k, 3) {
            p[k] = vf_add(vf_add(p[k], vf_mul(q[3], twice[k])),
                          vf_sub(vf_mul(twice[(k + 1) % 3], q[(k + 2) % 3]),
                                 vf_mul(twice[(k + 2) % 3], q[(k + 1) % 3])));
        }
        const float *scale = bone + (size_t)SN_SCALE_ROW * SN_LANES;
        if (slot == slots || sn_are_ones(scale, SN_LANES)) continue;
        EACH(k, 3) p[k] = vf_div(p[k], vf_splat(scale[(size_t)k * SN_LANES]));
    }
    EACH(k, 3) {
        float lanes[WIDTH];
        vf_store(lanes, p[k]);
        EACH(i, 2) points[i][k] = lanes[i];
    }
}
