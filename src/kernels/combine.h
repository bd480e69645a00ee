/* Kernels that change a pose in place: layers, additives, and putting lanes back to rest. */
#include "base/maths.h"

static void keep_lanes(sn_locals *pose, const uint8_t *lanes, uint32_t group_count) {
    for (uint32_t g = 0; g < group_count; g++) {
        if (lanes[g] == SN_ALL_LANES || !pose->live[g]) continue;
        EACH_VECTOR(lane) {
            vmask keep = vmask_from_bits((unsigned)lanes[g] >> lane);
            EACH(row, SN_ROWS) {
                float *own = pose->groups[g].rows[row] + lane;
                vf rest = vf_load(pose->rest[g].rows[row] + lane);
                vf_store(own, vf_select(keep, vf_load(own), rest));
            }
        }
        if (!lanes[g]) pose->live[g] = 0;
    }
}

/* Most masks leave most groups alone, or cover them whole. */
SN_INLINE bool mask_is(const sn_slot_weights *weights, uint32_t group, float value) {
    const float same[SN_LANES] = {value, value, value, value, value, value, value, value};
    if (!weights->mask) return value == 1;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): masks store no -0. */
    return memcmp(weights->mask + group * SN_LANES, same, sizeof same) == 0;
}

typedef struct lane_weights {
    vf weight, remainder;
    vmask some, all; /* The weight counts as above 0, and as 1. */
} lane_weights;

SN_INLINE lane_weights weights_at(const sn_slot_weights *weights, uint32_t slot) {
    vf weight = vf_splat(weights->weight);
    if (weights->mask) weight = vf_mul(weight, vf_load(weights->mask + slot));
    vmask all = vf_less(vf_splat(1 - SN_WEIGHT_EPSILON), weight);
    weight = vf_select(all, vf_splat(1), weight);
    return (lane_weights){weight, vf_sub(vf_splat(1), weight),
                          vf_less(vf_splat(SN_WEIGHT_EPSILON), weight), all};
}

/* Lanes with no weight keep their bits. */
SN_INLINE void store_weighted(float *rows, uint32_t count, const lane_weights *w, const vf *in) {
    EACH(i, count) {
        float *row = rows + i * SN_LANES;
        vf_store(row, vf_select(w->some, in[i], vf_load(row)));
    }
}

SN_INLINE void layer_channel(float *rows, const float *layer_rows, uint32_t channel,
                             const lane_weights *w) {
    uint32_t width = sn_channel_width(channel);
    vf mixed[4], over[4];
    load_rows(rows, width, mixed);
    load_rows(layer_rows, width, over);
    vf weight = channel == SN_ROTATION ? vf_flip(w->weight, dot4(mixed, over)) : w->weight;
    EACH(i, width) mixed[i] = vf_add_product(vf_mul(mixed[i], w->remainder), over[i], weight);
    if (channel == SN_ROTATION) normalize4(mixed);
    EACH(i, width) mixed[i] = vf_select(w->all, over[i], mixed[i]);
    store_weighted(rows, width, w, mixed);
}

SN_INLINE void add_channel(float *rows, const float *difference_rows, uint32_t channel,
                           const lane_weights *w) {
    uint32_t width = sn_channel_width(channel);
    vf value[4], change[4], result[4];
    load_rows(rows, width, value);
    load_rows(difference_rows, width, change);
    if (channel == SN_TRANSLATION) {
        EACH(i, 3) result[i] = vf_add_product(value[i], change[i], w->weight);
    } else if (channel == SN_SCALE) {
        EACH(i, 3) result[i] = vf_mul(value[i], vf_add_product(w->remainder, change[i], w->weight));
    } else {
        vf weight = vf_flip(w->weight, change[3]);
        EACH(i, 4) change[i] = vf_mul(change[i], weight);
        change[3] = vf_add(change[3], w->remainder);
        multiply_quats(value, change, result);
        normalize4(result);
    }
    store_weighted(rows, width, w, result);
}

SN_INLINE void apply_weighted(sn_locals *pose, const sn_locals *other,
                              const sn_slot_weights *weights, bool additive) {
    for (uint32_t g = 0; g < weights->group_count; g++) {
        unsigned changed = additive ? other->live[g] : other->live[g] | pose->live[g];
        if (!changed || mask_is(weights, g, 0)) continue;
        pose->live[g] |= (uint8_t)changed;
        if (!additive && weights->weight == 1 && mask_is(weights, g, 1)) {
            EACH(channel, SN_CHANNELS) {
                if (changed >> channel & 1)
                    copy_channel(&pose->groups[g], &other->groups[g], channel);
            }
            continue;
        }
        EACH_VECTOR(lane) {
            lane_weights w = weights_at(weights, g * SN_LANES + lane);
            EACH(channel, SN_CHANNELS) {
                if (!(changed >> channel & 1)) continue;
                float *rows = channel_of(&pose->groups[g], channel) + lane;
                const float *other_rows = channel_of(&other->groups[g], channel) + lane;
                if (additive) {
                    add_channel(rows, other_rows, channel, &w);
                } else {
                    layer_channel(rows, other_rows, channel, &w);
                }
            }
        }
    }
}

static void layer(sn_locals *pose, const sn_locals *over, sn_slot_weights weights) {
    apply_weighted(pose, over, &weights, false);
}

static void add(sn_locals *pose, const sn_locals *additive, sn_slot_weights weights) {
    /* Twice, so that the usual one is compiled with no mask. */
    if (weights.mask) {
        apply_weighted(pose, additive, &weights, true);
    } else {
        apply_weighted(pose, additive,
                       &(sn_slot_weights){NULL, weights.group_count, weights.weight}, true);
    }
}

SN_INLINE void subtract_channel(float *rows, const float *base_rows, uint32_t channel) {
    uint32_t width = sn_channel_width(channel);
    vf value[4], base[4], result[4];
    load_rows(rows, width, value);
    load_rows(base_rows, width, base);
    if (channel == SN_TRANSLATION) {
        EACH(i, 3) result[i] = vf_sub(value[i], base[i]);
    } else if (channel == SN_SCALE) {
        EACH(i, 3) {
            vmask flat = vf_less(vf_flip(base[i], base[i]), vf_splat(SN_SMALLEST_SCALE));
            result[i] = vf_select(flat, vf_splat(1), vf_div(value[i], base[i]));
        }
    } else {
        EACH(i, 3) base[i] = vf_mul(base[i], vf_splat(-1));
        multiply_quats(base, value, result);
    }
    store_rows(rows, width, result);
}

static void subtract(sn_locals *pose, const sn_locals *base, const sn_group *identity,
                     uint32_t group_count) {
    for (uint32_t g = 0; g < group_count; g++) {
        unsigned live = pose->live[g] | base->live[g];
        EACH(channel, SN_CHANNELS) {
            if (!(live >> channel & 1)) {
                copy_channel(&pose->groups[g], &identity[g], channel);
                continue;
            }
            EACH_VECTOR(lane) {
                subtract_channel(channel_of(&pose->groups[g], channel) + lane,
                                 channel_of(&base->groups[g], channel) + lane, channel);
            }
        }
        pose->live[g] = (uint8_t)live;
    }
    pose->rest = identity;
}
