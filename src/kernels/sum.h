/* Sampling and n-way blending, fused: no term ever becomes a pose of its own.
 *
 * `poses_only` is a constant wherever it is passed. It makes a second copy of the code that never
 * looks at a format, for sums without a clip. */

SN_INLINE sn_entry entry_of(const sn_term *term, uint32_t group, uint32_t channel,
                            bool poses_only) {
    return poses_only ? (sn_entry){SN_FORMAT_BASE, 0}
                      : term->entries[(size_t)group * SN_CHANNELS + channel];
}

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

/* Groups are summed in runs of this many, so that the lists and totals fit on the stack. */
enum { RUN = 32 };

typedef struct group_list {
    uint32_t groups[RUN];
    uint32_t count;
} group_list;

SN_INLINE void sum_vectors(sn_group *out, const sn_term *terms, const sn_term *end,
                           const group_list *list, uint32_t channel, bool poses_only) {
    for (uint32_t n = 0; n < list->count; n++) {
        uint32_t g = list->groups[n];
        EACH_VECTOR(lane) {
            vf total[3], v[3];
            read_vector(terms, entry_of(terms, g, channel, poses_only), g, channel, lane, v);
            EACH(i, 3) total[i] = vf_mul(v[i], vf_splat(terms->weight));
            for (const sn_term *term = terms + 1; term < end; term++) {
                read_vector(term, entry_of(term, g, channel, poses_only), g, channel, lane, v);
                EACH(i, 3) total[i] = vf_add_product(total[i], v[i], vf_splat(term->weight));
            }
            store_rows(channel_of(&out[g], channel) + lane, 3, total);
        }
    }
}

SN_INLINE void add_rotations(vf (*totals)[4], const sn_term *term, const group_list *list,
                             bool first, bool poses_only) {
    for (uint32_t n = 0; n < list->count; n++) {
        uint32_t g = list->groups[n];
        sn_entry entry = entry_of(term, g, SN_ROTATION, poses_only);
        EACH_VECTOR(lane) {
            vf q[4], *total = *totals++;
            vf factor = read_rotation(term, entry, g, lane, q);
            if (!first) factor = vf_flip(factor, dot4(total, q));
            EACH(i, 4)
                total[i] = first ? vf_mul(q[i], factor) : vf_add_product(total[i], q[i], factor);
        }
    }
}

/* A term at a time, because each depends on the one before: a processor overlaps the short steps of
 * different groups, but not one group's long chain with the next one's. */
SN_INLINE void sum_rotations(sn_group *out, const sn_term *terms, const sn_term *end,
                             const group_list *list, bool poses_only) {
    vf totals[RUN * SN_LANES / WIDTH][4], (*total)[4] = totals;
    add_rotations(totals, terms, list, true, poses_only);
    for (const sn_term *term = terms + 1; term < end; term++)
        add_rotations(totals, term, list, false, poses_only);
    for (uint32_t n = 0; n < list->count; n++) {
        EACH_VECTOR(lane) {
            vf q[4];
            EACH(i, 4) q[i] = (*total)[i];
            normalize4(q);
            store_rows(channel_of(&out[list->groups[n]], SN_ROTATION) + lane, 4, q);
            total++;
        }
    }
}

SN_INLINE uint64_t eight_groups(const uint8_t *bits) {
    uint64_t word;
    memcpy(&word, bits, sizeof word);
    return word;
}

/* Lists the groups to compute for each channel, and puts those that stop being live to rest. */
SN_INLINE void list_groups(sn_locals *out, const sn_term *terms, const sn_term *end,
                           const uint8_t *wanted, uint32_t first, uint32_t last,
                           group_list lists[SN_CHANNELS]) {
    uint32_t counts[SN_CHANNELS] = {0};
    uint8_t *was_live = out->live;
    uint64_t word = 0;
    for (uint32_t g = first; g < last; g++, word >>= 8) {
        if (g % 8 == 0) {
            for (const sn_term *term = terms; term < end; term++)
                word |= eight_groups(term->live + g);
            word &= eight_groups(wanted + g);
        }
        uint8_t live = (uint8_t)word;
        EACH(channel, SN_CHANNELS) {
            lists[channel].groups[counts[channel]] = g;
            counts[channel] += live >> channel & 1;
        }
        if (was_live[g] == live) continue;
        EACH(channel, SN_CHANNELS) {
            if ((was_live[g] & ~live) >> channel & 1)
                copy_channel(&out->groups[g], &out->rest[g], channel);
        }
        was_live[g] = live;
    }
    EACH(channel, SN_CHANNELS) lists[channel].count = counts[channel];
}

SN_INLINE void sum_terms(sn_locals *out, const sn_term *terms, const sn_term *end,
                         const uint8_t *wanted, uint32_t group_count, bool poses_only) {
    for (uint32_t first = 0; first < group_count; first += RUN) {
        group_list lists[SN_CHANNELS];
        list_groups(out, terms, end, wanted, first,
                    group_count - first < RUN ? group_count : first + RUN, lists);
        sum_rotations(out->groups, terms, end, &lists[SN_ROTATION], poses_only);
        sum_vectors(out->groups, terms, end, &lists[SN_TRANSLATION], SN_TRANSLATION, poses_only);
        sum_vectors(out->groups, terms, end, &lists[SN_SCALE], SN_SCALE, poses_only);
    }
}

static void sum(sn_locals *out, const sn_term *terms, uint32_t term_count, const uint8_t *wanted,
                uint32_t group_count) {
    sum_terms(out, terms, terms + term_count, wanted, group_count, false);
}

static void sum_poses(sn_locals *out, const sn_term *terms, uint32_t term_count,
                      const uint8_t *wanted, uint32_t group_count) {
    sum_terms(out, terms, terms + term_count, wanted, group_count, true);
}
