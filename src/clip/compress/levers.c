/* How far an error in each track can move a point in model space. These are bounds from the tracks'
 * extremes and not from sampled poses, which would miss a prop that is visible for one frame. */
#include "clip/compress/compressor.h"

typedef struct extent {
    double longest_offset;                /* From the parent, in its units. */
    double largest_scale, smallest_scale; /* Magnitudes, over all three axes. */
    double model_scale;                   /* The largest, with the ancestors'. */
    double reach;                         /* To the furthest probe on the bone or below it. */
} extent;

static double longest_offset(const sinew_track *track, const float *ground, bool additive) {
    static const float zero[3];
    double resting = sn_value_distance(3, ground, zero);
    return !track ? resting : sn_track_spread(track, zero) + (additive ? resting : 0);
}

static void find_scales(const sinew_track *track, const float *ground, bool additive, extent *e) {
    e->smallest_scale = INFINITY;
    for (uint32_t key = 0; key < (track ? track->key_count : 1); key++) {
        const float *value = track ? sn_key_value(track, key) : ground;
        const float *before = key ? sn_key_value(track, key - 1) : value;
        for (int i = 0; i < 3; i++) {
            double size = fabsf(value[i]) * (track && additive ? fabsf(ground[i]) : 1.0);
            e->largest_scale = sn_max(e->largest_scale, size);
            e->smallest_scale =
                (value[i] < 0) != (before[i] < 0) ? 0 : sn_min(e->smallest_scale, size);
        }
    }
}

/* Probes stay at their distance as a bone shrinks, so an error in a small scale counts for more. */
static double scale_lever(const extent *e, const float *ground, bool additive) {
    double resting = sn_max(fabsf(ground[0]), sn_max(fabsf(ground[1]), fabsf(ground[2])));
    double usual = resting > 0 ? sn_min(resting, e->largest_scale) : e->largest_scale;
    double smallest = sn_max(e->smallest_scale, usual * SN_SMALLEST_PROBED_SCALE);
    return e->reach * (additive ? resting : 1) / sn_max(smallest, SN_SMALLEST_SCALE);
}

sinew_result sn_compress_find_levers(sn_compressor *c, sinew_error *error) {
    const sinew_skeleton *skeleton = c->source->skeleton;
    bool additive = sn_clip_is_additive(c->source);
    extent *extents;
    ALLOCATE(extents, c->scratch, skeleton->bones.count, error);
    for (uint32_t bone = 0; bone < skeleton->bones.count; bone++) {
        sn_lane *lanes = &c->lanes[skeleton->slots[bone] * SN_CHANNELS];
        sinew_transform ground = *sn_clip_ground(c->source, bone);
        const float *rows = (const float *)&ground;
        extent *e = &extents[bone];
        e->longest_offset = longest_offset(lanes[SN_TRANSLATION].track, rows, additive);
        find_scales(lanes[SN_SCALE].track, rows + SN_SCALE_ROW, additive, e);
        double above = bone ? extents[skeleton->bones.items[bone].parent].model_scale : 1;
        lanes[SN_TRANSLATION].lever = above;
        e->model_scale = sn_min(above * e->largest_scale, FLT_MAX);
        e->reach = c->options.model_size * SN_PROBE_SHARE;
    }
    for (uint32_t bone = skeleton->bones.count; bone-- > 0;) {
        sn_lane *lanes = &c->lanes[skeleton->slots[bone] * SN_CHANNELS];
        sinew_transform ground = *sn_clip_ground(c->source, bone);
        const extent *e = &extents[bone];
        lanes[SN_ROTATION].lever = e->reach;
        lanes[SN_SCALE].lever = scale_lever(e, (const float *)&ground + SN_SCALE_ROW, additive);
        if (bone == 0) break;
        extent *parent = &extents[skeleton->bones.items[bone].parent];
        parent->reach = sn_max(parent->reach, e->reach + e->longest_offset * parent->model_scale);
    }
    return SINEW_OK;
}
