/* Reads one channel of one group of a term, in each of the formats. */

SN_INLINE const int16_t *keys_of(const sn_term *term, int frame, sn_entry entry) {
    return (const int16_t *)(term->frames[frame] + sn_entry_keys(entry));
}

SN_INLINE const float *floats_of(const sn_term *term, int frame, sn_entry entry) {
    return (const float *)(term->frames[frame] + sn_entry_keys(entry));
}

/* The rows of a BASE or CONSTANT entry. */
SN_INLINE const float *still_rows(const sn_term *term, sn_entry entry, uint32_t group,
                                  uint32_t channel) {
    return sn_entry_format(entry) == SN_FORMAT_BASE
               ? channel_of(&term->base[group], channel)
               : (const float *)(term->constants + entry.constants);
}

SN_INLINE void read_vector(const sn_term *term, sn_entry entry, uint32_t group, uint32_t channel,
                           uint32_t lane, vf v[3]) {
    uint32_t format = sn_entry_format(entry);
    if (format == SN_FORMAT_LINE16) {
        const int16_t *from = keys_of(term, 0, entry), *to = keys_of(term, 1, entry);
        const float *centres = (const float *)(term->constants + entry.constants) + lane;
        uint32_t xy = sn_key_index(3, 0, lane), z = sn_key_index(3, 2, lane);
        vf_mix_key_pairs(from + xy, to + xy, term->key_weights, v);
        v[2] = vf_mix_keys(from + z, to + z, term->key_weights);
        EACH(i, 3) {
            vf step = vf_load(centres + (3 + i) * SN_LANES);
            v[i] = vf_add_product(vf_load(centres + i * SN_LANES), v[i], step);
        }
    } else if (format <= SN_FORMAT_CONSTANT) {
        load_rows(still_rows(term, entry, group, channel) + lane, 3, v);
    } else {
        vf to[3];
        load_rows(floats_of(term, 0, entry) + lane, 3, v);
        load_rows(floats_of(term, 1, entry) + lane, 3, to);
        EACH(i, 3) v[i] = vf_add_product(v[i], vf_sub(to[i], v[i]), vf_splat(term->fraction));
    }
}

SN_INLINE void mix_rotation_keys(const sn_term *term, sn_entry entry, uint32_t lane,
                                 uint32_t weights, vf q[4]) {
    const int16_t *from = keys_of(term, 0, entry), *to = keys_of(term, 1, entry);
    EACH(pair, 2) {
        uint32_t at = sn_key_index(4, 2 * pair, lane);
        vf_mix_key_pairs(from + at, to + at, weights, q + 2 * pair);
    }
}

SN_INLINE vf polynomial(const float coefficients[SN_ARC_TERMS], vf x) {
    vf value = vf_splat(coefficients[SN_ARC_TERMS - 1]);
    EACH(i, SN_ARC_TERMS - 1) {
        value = vf_add_product(vf_splat(coefficients[SN_ARC_TERMS - 2 - i]), value, x);
    }
    return value;
}

/* Slerp between keys of length 1 / unit that lie on the same side. */
SN_INLINE void follow_arc(const sn_term *term, const vf from[4], const vf to[4], float unit,
                          vf q[4]) {
    vf x = vf_sub(vf_mul(dot4(from, to), vf_splat(unit * unit)), vf_splat(1));
    vf a = polynomial(term->arc[0], x), b = polynomial(term->arc[1], x);
    EACH(i, 4) q[i] = vf_add_product(vf_mul(from[i], a), to[i], b);
}

/* Reads a rotation of any length, and gives the factor that makes that length the term's weight. */
SN_INLINE vf read_rotation(const sn_term *term, sn_entry entry, uint32_t group, uint32_t lane,
                           vf q[4]) {
    uint32_t format = sn_entry_format(entry);
    if (format == SN_FORMAT_LINE16) {
        mix_rotation_keys(term, entry, lane, term->key_weights, q);
        return vf_sub(vf_splat(term->line_weight[0]),
                      vf_mul(vf_splat(term->line_weight[1]), dot4(q, q)));
    }
    if (format <= SN_FORMAT_CONSTANT) {
        load_rows(still_rows(term, entry, group, SN_ROTATION) + lane, 4, q);
        return vf_splat(term->weight);
    }
    vf from[4], to[4];
    float unit = 1;
    if (format == SN_FORMAT_ARC16) {
        unit = 1.0f / SN_KEY_ONE;
        mix_rotation_keys(term, entry, lane, 1, from);
        mix_rotation_keys(term, entry, lane, 1 << 16, to);
    } else {
        load_rows(floats_of(term, 0, entry) + lane, 4, from);
        load_rows(floats_of(term, 1, entry) + lane, 4, to);
    }
    follow_arc(term, from, to, unit, q);
    return vf_splat(term->weight * unit);
}
