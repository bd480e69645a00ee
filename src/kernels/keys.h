/* Reads one channel of one group of a term, in each of the formats. */

SN_INLINE const int16_t *keys_of(const sn_term *term, uint32_t frame, sn_entry entry) {
    return (const int16_t *)(term->frames[frame] + sn_entry_keys(entry));
}

SN_INLINE const float *floats_of(const sn_term *term, uint32_t frame, sn_entry entry) {
    return (const float *)(term->frames[frame] + sn_entry_keys(entry));
}

/* The rows of a BASE or CONSTANT entry. */
SN_INLINE const float *still_rows(const sn_term *term, sn_entry entry, uint32_t group,
                                  uint32_t channel) {
    return sn_entry_format(entry) == SN_FORMAT_BASE
               ? channel_of(&term->base[group], channel)
               : (const float *)(term->constants + entry.constants);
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

/* Few vectors move, so this stays out of the other formats' loops. */
SN_RARE void unpack_vector(const sn_term *term, sn_entry entry, uint32_t lane, vf keys[2][4]) {
    unpack(term, entry, lane, keys);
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
        vf keys[2][4];
        if (format == SN_FORMAT_FLOAT) {
            EACH(frame, 2) load_rows(floats_of(term, frame, entry) + lane, 3, keys[frame]);
        } else {
            unpack_vector(term, entry, lane, keys);
        }
        EACH(i, 3) {
            v[i] = vf_add_product(keys[0][i], vf_sub(keys[1][i], keys[0][i]),
                                  vf_splat(term->fraction));
        }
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

SN_INLINE vf polynomial(const float *coefficients, uint32_t count, vf x) {
    vf value = vf_splat(coefficients[count - 1]);
    EACH(i, count - 1) value = vf_add_product(vf_splat(coefficients[count - 2 - i]), value, x);
    return value;
}

/* Slerp between two keys that lie on the same side. */
typedef struct arc {
    vf keys[2][4];
    vf weights[2];
} arc;

SN_INLINE void weigh_arc(const sn_term *term, vf cosine, uint32_t terms, arc *a) {
    vf x = vf_sub(cosine, vf_splat(1));
    EACH(i, 2) a->weights[i] = polynomial(term->arc[i], terms, x);
}

SN_INLINE void follow_arc(const arc *a, vf q[4]) {
    EACH(i, 4)
        q[i] = vf_add_product(vf_mul(a->keys[0][i], a->weights[0]), a->keys[1][i], a->weights[1]);
}

SN_INLINE void unpack_rotation(const sn_term *term, sn_entry entry, uint32_t lane, arc *out) {
    vf keys[2][4];
    unpack(term, entry, lane, keys);
    EACH(frame, 2) {
        vf *key = keys[frame];
        key[3] = vf_sqrt(vf_sub(vf_splat(1), row_times(key, key[0], key[1], key[2])));
        EACH(i, 4) out->keys[frame][i] = key[i];
    }
}

/* Puts the component that a packed rotation left out back in its place. */
SN_INLINE void restore_order(const sn_packing *packing, uint32_t lane, vf q[4]) {
    vf dropped = q[3];
    EACH(i, 3) {
        vmask here = vf_less(vf_load(packing->steps[i] + lane), vf_splat(0));
        q[3] = vf_select(here, q[i], q[3]);
        q[i] = vf_select(here, dropped, q[i]);
    }
}

/* Reads a rotation of any length, and gives the factor that makes that length the term's weight.
 * A packed one has been unpacked and weighed already. */
SN_INLINE vf read_rotation(const sn_term *term, sn_entry entry, uint32_t group, uint32_t lane,
                           const arc *unpacked, vf q[4]) {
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
        follow_arc(unpacked, q);
        restore_order(packing_of(term, entry), lane, q);
        return vf_splat(term->weight);
    }
    arc a;
    float unit = 1;
    if (format == SN_FORMAT_ARC16) {
        unit = 1.0f / SN_KEY_ONE;
        mix_rotation_keys(term, entry, lane, 1, a.keys[0]);
        mix_rotation_keys(term, entry, lane, 1 << 16, a.keys[1]);
    } else {
        EACH(frame, 2) load_rows(floats_of(term, frame, entry) + lane, 4, a.keys[frame]);
    }
    weigh_arc(term, vf_mul(dot4(a.keys[0], a.keys[1]), vf_splat(unit * unit)), SN_ARC_TERMS, &a);
    follow_arc(&a, q);
    return vf_splat(term->weight * unit);
}
