/* What a track loses on a grid, by each format. These imitate the kernels closely, not exactly. */
#include "clip/compress/compressor.h"

#include <string.h>

typedef struct interval {
    uint32_t width;
    float from[4], to[4];
    double line_error, arc_error; /* The worst so far. */
} interval;

static void mix(const interval *in, double from_weight, double to_weight, float *value) {
    for (uint32_t i = 0; i < in->width; i++)
        value[i] = (float)(in->from[i] * from_weight + in->to[i] * to_weight);
    if (in->width == 4) sn_quat_to(sinew_quat_normalize(sn_quat_from(value)), value);
}

static double arc_weight(double share, double cosine) {
    float coefficients[SN_ARC_TERMS];
    sn_arc_coefficients((float)share, coefficients);
    double weight = 0;
    for (int i = SN_ARC_TERMS; i-- > 0;) weight = weight * (cosine - 1) + coefficients[i];
    return weight;
}

static void compare(interval *in, double fraction, const float *truth) {
    float value[4] = {0};
    mix(in, 1 - fraction, fraction, value);
    in->line_error = sn_max(in->line_error, sn_value_distance(in->width, value, truth));
    if (in->width != 4) return;
    double cosine = sn_quat_dot(sn_quat_from(in->from), sn_quat_from(in->to));
    mix(in, arc_weight(1 - fraction, cosine), arc_weight(fraction, cosine), value);
    in->arc_error = sn_max(in->arc_error, sn_value_distance(4, value, truth));
}

/* Compares where errors peak: at the source's keys, midway for a curve, and a fifth of the way from
 * each end for a turn at uneven speed. */
static void compare_interval(interval *in, const sinew_track *track, double start, double end,
                             uint32_t *key) {
    static const double fractions[] = {0.21, 0.5, 0.79};
    float truth[4] = {0};
    for (int i = 0; i < 3; i++) {
        sn_track_sample(track, start + (end - start) * fractions[i], truth);
        compare(in, fractions[i], truth);
    }
    for (; *key < track->key_count && sn_key_time(track, *key) <= end; ++*key) {
        memcpy(truth, sn_key_value(track, *key), in->width * sizeof(float));
        if (in->width == 4) sn_quat_to(sn_quat_make_unit(sn_quat_from(truth)), truth);
        compare(in, sn_clamp((sn_key_time(track, *key) - start) / (end - start), 0, 1), truth);
    }
}

static sn_estimate estimate(const sn_lane *lane, const sn_grid *grid) {
    const sinew_track *track = lane->track;
    interval in = {.width = sn_track_width(track)};
    sn_track_sample(track, sn_grid_time(grid, 0), in.to);
    sinew_box range = sn_box_empty();
    sn_box_add(&range, (sinew_vec3){in.to[0], in.to[1], in.to[2]});
    double longest_step = 0;
    for (uint32_t frame = 1, key = 0; frame < grid->frame_count; frame++) {
        memcpy(in.from, in.to, sizeof in.from);
        sn_track_sample(track, sn_grid_time(grid, frame), in.to);
        if (in.width == 4) sn_align_rotation(in.from, in.to);
        sn_box_add(&range, (sinew_vec3){in.to[0], in.to[1], in.to[2]});
        longest_step = sn_max(longest_step, sn_value_distance(in.width, in.from, in.to));
        compare_interval(&in, track, sn_grid_time(grid, frame - 1), sn_grid_time(grid, frame),
                         &key);
    }

    double rounding = in.width == 4 ? SN_ROTATION_ROUNDING
                                    : sn_distance(range.min, range.max) / (4.0 * SN_KEY_ONE);
    /* Integer fractions make a sawtooth of half a step that is too fine for the later measurement
     * to see whole, so it counts four times over. */
    double sawtooth = 2 * longest_step / SN_FRACTION_ONE;
    double errors[SN_FORMAT_PACKED] = {0};
    errors[SN_FORMAT_LINE16] = in.line_error + rounding + sawtooth;
    errors[SN_FORMAT_ARC16] = in.width == 4 ? in.arc_error + rounding : FLT_MAX;
    errors[SN_FORMAT_FLOAT] = in.width == 4 ? in.arc_error : in.line_error;

    sn_estimate result = {.known = true};
    for (int i = SN_FORMAT_LINE16; i < SN_FORMAT_PACKED; i++) {
        double error = errors[i] * lane->lever;
        result.errors[i] = errors[i] < FLT_MAX && error < FLT_MAX ? (float)error : FLT_MAX;
    }
    return result;
}

const sn_estimate *sn_compress_estimate(const sn_compressor *c, sn_lane *lane, uint32_t level) {
    if (!lane->estimates[level].known) lane->estimates[level] = estimate(lane, &c->grids[level]);
    return &lane->estimates[level];
}

double sn_compress_grid_error(const sn_lane *lane, const sn_grid *grid) {
    return estimate(lane, grid).errors[SN_FORMAT_FLOAT];
}
