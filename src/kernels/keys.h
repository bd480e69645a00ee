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

SN_INLINE vf polynomial(const float *coefficients, uint32_t count, vf x) {
    vf value = vf_splat(coefficients[count - 1]);
    EACH(i, count - 1) value = vf_add_product(vf_splat(coefficients[count - 2 - i]), value, x);
    return value;
}

/* Slerp between keys that lie on the same side, with this cosine between them. */
SN_INLINE void follow_arc(const sn_term *term, const vf from[4], const vf to[4], vf cosine,
                          uint32_t terms, vf q[4]) {
    vf x = vf_sub(cosine, vf_splat(1));
    vf a = polynomial(term->arc[0], terms, x), b = polynomial(term->arc[1], terms, x);
    EACH(i, 4) q[i] = vf_add_product(vf_mul(from[i], a), to[i], b);
}

SN_INLINE const sn_packing *packing_of(const sn_term *term, sn_entry entry) {
    return (const sn_packing *)(term->constants + entry.constants);
}

/* The three stored components of both frames. */
SN_INLINE void unpack(const sn_term *term, sn_entry entry, uint32_t lane, vf keys[2][4]) {
    const sn_packing *packing = packing_of(term, entry);
    vwords words[2];
    EACH(i, 3) {
        if (i == 0 || sn_entry_format(entry) == SN_FORMAT_PACKED) {
            EACH(frame, 2) {
                words[frame] =
                    vwords_gather(term->frames[frame] + sn_entry_keys(entry),
                                  packing->starts[i] + lane / 4, packing->offsets[i] + lane);
            }
        }
        EACH(frame, 2) {
            keys[frame][i] = vf_add_product(vf_load(packing->centres[i] + lane),
                                            vf_from_field(words[frame], packing->masks[i] + lane),
                                            vf_load(packing->steps[i] + lane));
        }
    }
}

/* One copy of this much code is enough, and keeps it out of the other formats' loops. */
SN_RARE void read_packed(const sn_term *term, sn_entry entry, uint32_t channel, uint32_t lane,
                         vf *out) {
    vf keys[2][4], q[4];
    unpack(term, entry, lane, keys);
    if (channel != SN_ROTATION) {
        EACH(i, 3) {
            vf change = vf_sub(keys[1][i], keys[0][i]);
            out[i] = vf_add_product(keys[0][i], change, vf_splat(term->fraction));
        }
        return;
    }
    EACH(frame, 2) {
        vf *key = keys[frame];
        key[3] = vf_sqrt(vf_sub(vf_splat(1), row_times(key, key[0], key[1], key[2])));
    }
    follow_arc(term, keys[0], keys[1], dot4(keys[0], keys[1]), SN_PACKED_ARC_TERMS, q);
    vf w = q[3];
    EACH(i, 3) {
        vmask swapped = vf_less(vf_load(packing_of(term, entry)->steps[i] + lane), vf_splat(0));
        out[i] = vf_select(swapped, q[3], q[i]);
        w = vf_select(swapped, q[i], w);
    }
    out[3] = w;
}

/* Through a copy, so that the caller's values can stay in registers for the other formats. */
SN_INLINE void read_packed_into(const sn_term *term, sn_entry entry, uint32_t channel,
                                uint32_t lane, vf *out) {
    vf read[4];
    read_packed(term, entry, channel, lane, read);
    EACH(i, sn_channel_width(channel)) out[i] = read[i];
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
    } else if (format >= SN_FORMAT_PACKED) {
        read_packed_into(term, entry, channel, lane, v);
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
    if (format >= SN_FORMAT_PACKED) {
        read_packed_into(term, entry, SN_ROTATION, lane, q);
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
    follow_arc(term, from, to, vf_mul(dot4(from, to), vf_splat(unit * unit)), SN_ARC_TERMS, q);
    return vf_splat(term->weight * unit);
}
