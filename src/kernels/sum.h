/* Sampling and n-way blending, fused: no term ever becomes a pose of its own. */

/* What the terms may be. It is a constant wherever it is passed, so there is a copy of the code for
 * each, and none pays for what only the next one needs. */
typedef enum term_kinds { POSES, CLIPS, CLIPS_TO_FIT } term_kinds;

/* Groups are summed in runs of eight, whose channel bits make one word. */
enum { RUN = 8 };

/* The lowest bit of each byte says whether that group of the run is to be computed. */
typedef struct group_list {
    uint32_t first;
    uint64_t bits;
} group_list;

SN_INLINE uint32_t take_group(group_list *list) {
    uint32_t group = list->first + sn_lowest_bit(list->bits) / 8;
    list->bits &= list->bits - 1;
    return group;
}

SN_INLINE uint64_t eight_groups(const uint8_t *channel_bits, uint32_t first) {
    uint64_t word;
    memcpy(&word, channel_bits + first, sizeof word);
    return word;
}

typedef struct summing {
    const sn_term *terms, *end;
    const sn_proportions *fit;
    const sn_group *rest;
    sn_group *out;
} summing;

SN_INLINE sn_entry entry_of(const sn_term *term, uint32_t group, uint32_t channel,
                            term_kinds kinds) {
    return kinds == POSES ? (sn_entry){SN_FORMAT_BASE, 0}
                          : term->entries[(size_t)group * SN_CHANNELS + channel];
}

/* The lanes that a term gives; the others take the mesh's rest pose. */
SN_INLINE unsigned given_lanes(const summing *s, const sn_term *term, uint32_t group,
                               uint32_t channel, term_kinds kinds) {
    if (kinds != CLIPS_TO_FIT || !term->present) return SN_ALL_LANES;
    if (group >= term->group_count) return 0;
    return term->present[group].channels[channel] & s->fit->from_clip[group].channels[channel];
}

SN_INLINE void fill_from_rest(const summing *s, uint32_t group, uint32_t channel, uint32_t lane,
                              unsigned given, vf *value) {
    vmask keep = vmask_from_bits(given >> lane);
    const float *rest = channel_of(&s->rest[group], channel) + lane;
    EACH(i, sn_channel_width(channel)) {
        value[i] = vf_select(keep, value[i], vf_load(rest + i * SN_LANES));
    }
}

/* A bone of no length gives no ratio. */
SN_INLINE void scale_to_mesh(const summing *s, const sn_term *term, uint32_t group, uint32_t lane,
                             vf translation[3]) {
    vf theirs = vf_load(term->lengths + group * SN_LANES + lane), one = vf_splat(1);
    vf ratio = vf_div(vf_load(s->fit->lengths + group * SN_LANES + lane), theirs);
    ratio = vf_select(vf_less(vf_splat(SN_SMALLEST_SCALE), theirs), ratio, one);
    ratio = vf_select(vmask_from_bits((unsigned)s->fit->scaled[group] >> lane), ratio, one);
    EACH(i, 3) translation[i] = vf_mul(translation[i], ratio);
}

SN_INLINE void term_vector(const summing *s, const sn_term *term, uint32_t group, uint32_t channel,
                           uint32_t lane, term_kinds kinds, vf v[3]) {
    unsigned given = given_lanes(s, term, group, channel, kinds);
    if (!given) {
        load_rows(channel_of(&s->rest[group], channel) + lane, 3, v);
        return;
    }
    read_vector(term, entry_of(term, group, channel, kinds), group, channel, lane, v);
    if (kinds == CLIPS_TO_FIT && channel == SN_TRANSLATION && term->present &&
        s->fit->scaled[group])
        scale_to_mesh(s, term, group, lane, v);
    if (given != SN_ALL_LANES) fill_from_rest(s, group, channel, lane, given, v);
}

/* As read_rotation. */
SN_INLINE vf term_rotation(const summing *s, const sn_term *term, uint32_t group, uint32_t lane,
                           const arc *a, term_kinds kinds, vf q[4]) {
    unsigned given = given_lanes(s, term, group, SN_ROTATION, kinds);
    if (!given) {
        load_rows(channel_of(&s->rest[group], SN_ROTATION) + lane, 4, q);
        return vf_splat(term->weight);
    }
    vf factor = read_rotation(term, entry_of(term, group, SN_ROTATION, kinds), group, lane, a, q);
    if (given == SN_ALL_LANES) return factor;
    fill_from_rest(s, group, SN_ROTATION, lane, given, q);
    return vf_select(vmask_from_bits(given >> lane), factor, vf_splat(term->weight));
}

SN_INLINE void sum_vectors(const summing *s, group_list list, uint32_t channel, term_kinds kinds) {
    while (list.bits) {
        uint32_t g = take_group(&list);
        EACH_VECTOR(lane) {
            vf total[3], v[3];
            term_vector(s, s->terms, g, channel, lane, kinds, v);
            EACH(i, 3) total[i] = vf_mul(v[i], vf_splat(s->terms->weight));
            for (const sn_term *term = s->terms + 1; term < s->end; term++) {
                term_vector(s, term, g, channel, lane, kinds, v);
                EACH(i, 3) total[i] = vf_add_product(total[i], v[i], vf_splat(term->weight));
            }
            store_rows(channel_of(&s->out[g], channel) + lane, 3, total);
        }
    }
}

enum { RUN_VECTORS = RUN * SN_LANES / WIDTH };

SN_INLINE uint32_t place_in_run(uint32_t group, uint32_t lane) {
    return (group % RUN * SN_LANES + lane) / WIDTH;
}

/* Unpacking is a long chain of steps, so it goes in stages, each for all groups, which a processor
 * can overlap. */
SN_RARE void unpack_rotations(const sn_term *term, group_list list, arc arcs[RUN_VECTORS]) {
    EACH(stage, 2) {
        for (group_list left = list; left.bits;) {
            uint32_t g = take_group(&left);
            if (g >= term->group_count) break;
            sn_entry entry = entry_of(term, g, SN_ROTATION, CLIPS);
            if (sn_entry_format(entry) < SN_FORMAT_PACKED) continue;
            EACH_VECTOR(lane) {
                arc *a = &arcs[place_in_run(g, lane)];
                if (stage == 0) {
                    unpack_rotation(term, entry, lane, a);
                } else {
                    weigh_arc(term, dot4(a->keys[0], a->keys[1]), SN_PACKED_ARC_TERMS, a);
                }
            }
        }
    }
}

SN_INLINE void add_rotations(const summing *s, const sn_term *term, group_list list, bool first,
                             term_kinds kinds, vf (*totals)[4]) {
    arc arcs[RUN_VECTORS];
    if (kinds != POSES && term->compact) unpack_rotations(term, list, arcs);
    while (list.bits) {
        uint32_t g = take_group(&list);
        EACH_VECTOR(lane) {
            vf q[4], *total = *totals++;
            vf factor = term_rotation(s, term, g, lane, &arcs[place_in_run(g, lane)], kinds, q);
            if (!first) factor = vf_flip(factor, dot4(total, q));
            EACH(i, 4) {
                total[i] = first ? vf_mul(q[i], factor) : vf_add_product(total[i], q[i], factor);
            }
        }
    }
}

/* A term at a time, because each depends on the one before: a processor overlaps the short steps of
 * different groups, but not one group's long chain with the next one's. */
SN_INLINE void sum_rotations(const summing *s, group_list list, term_kinds kinds) {
    vf totals[RUN_VECTORS][4], (*total)[4] = totals;
    add_rotations(s, s->terms, list, true, kinds, totals);
    for (const sn_term *term = s->terms + 1; term < s->end; term++)
        add_rotations(s, term, list, false, kinds, totals);
    while (list.bits) {
        uint32_t g = take_group(&list);
        EACH_VECTOR(lane) {
            vf q[4];
            EACH(i, 4) q[i] = (*total)[i];
            normalize4(q);
            store_rows(channel_of(&s->out[g], SN_ROTATION) + lane, 4, q);
            total++;
        }
    }
}

/* The channels of eight groups in which any term may differ from the rest pose. */
SN_INLINE uint64_t live_in_any(const summing *s, uint32_t first, term_kinds kinds) {
    uint64_t word = kinds == CLIPS_TO_FIT ? eight_groups(s->fit->differs, first) : 0;
    for (const sn_term *term = s->terms; term < s->end; term++) {
        if (kinds != CLIPS_TO_FIT || !term->present) {
            word |= eight_groups(term->live, first);
        } else if (first < term->group_count) {
            word |= eight_groups(term->live, first) & eight_groups(s->fit->sampled, first);
        }
    }
    return word;
}

SN_INLINE group_list groups_with(uint64_t word, uint32_t first, uint32_t channel) {
    return (group_list){first, word >> channel & UINT64_C(0x0101010101010101)};
}

/* The commonest blend of poses. Its chain is short enough to do whole, a group at a time. */
SN_INLINE void sum_two_poses(const summing *s, uint64_t live, uint32_t first) {
    const sn_group *a = s->terms[0].base, *b = s->terms[1].base;
    vf from = vf_splat(s->terms[0].weight), to = vf_splat(s->terms[1].weight);
    for (uint32_t g = first; live; g++, live >>= 8) {
        EACH(channel, SN_CHANNELS) {
            if (!(live >> channel & 1)) continue;
            uint32_t width = sn_channel_width(channel);
            EACH_VECTOR(lane) {
                vf total[4], next[4];
                load_rows(channel_of(&a[g], channel) + lane, width, total);
                load_rows(channel_of(&b[g], channel) + lane, width, next);
                EACH(i, width) total[i] = vf_mul(total[i], from);
                vf weight = channel == SN_ROTATION ? vf_flip(to, dot4(total, next)) : to;
                EACH(i, width) total[i] = vf_add_product(total[i], next[i], weight);
                if (channel == SN_ROTATION) normalize4(total);
                store_rows(channel_of(&s->out[g], channel) + lane, width, total);
            }
        }
    }
}

SN_INLINE void sum_terms(const sn_sum *sum, sn_locals *out, term_kinds kinds) {
    const summing s = {sum->terms, sum->terms + sum->term_count, sum->fit, out->rest, out->groups};
    for (uint32_t first = 0; first < sum->group_count; first += RUN) {
        uint32_t left = sum->group_count - first;
        uint64_t all = left < RUN ? (UINT64_C(1) << 8 * left) - 1 : UINT64_MAX;
        uint64_t live = live_in_any(&s, first, kinds) & eight_groups(sum->wanted, first) & all,
                 was_live = eight_groups(out->live, first) & all;
        if (!(live | was_live)) continue;
        memcpy(out->live + first, &live, sizeof live);
        EACH(channel, SN_CHANNELS) {
            for (group_list ended = groups_with(was_live & ~live, first, channel); ended.bits;) {
                uint32_t g = take_group(&ended);
                copy_channel(&s.out[g], &s.rest[g], channel);
            }
        }
        if (WIDTH == SN_LANES && kinds == POSES && sum->term_count == 2) {
            sum_two_poses(&s, live, first);
            continue;
        }
        sum_rotations(&s, groups_with(live, first, SN_ROTATION), kinds);
        sum_vectors(&s, groups_with(live, first, SN_TRANSLATION), SN_TRANSLATION, kinds);
        sum_vectors(&s, groups_with(live, first, SN_SCALE), SN_SCALE, kinds);
    }
}

static void sum_poses(const sn_sum *sum, sn_locals *out) {
    sum_terms(sum, out, POSES);
}

static void sum_clips(const sn_sum *sum, sn_locals *out) {
    sum_terms(sum, out, CLIPS);
}

static void sum_fitting(const sn_sum *sum, sn_locals *out) {
    sum_terms(sum, out, CLIPS_TO_FIT);
}
