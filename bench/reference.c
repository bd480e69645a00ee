#include "reference.h"

#include <math.h>
#include <string.h>

enum { T = SINEW_CHANNEL_TRANSLATION, R = SINEW_CHANNEL_ROTATION, S = SINEW_CHANNEL_SCALE };

/* The cosine of half the angle between two rotations that are 179 degrees apart. */
#define NEARLY_OPPOSITE 0.01

static double dot(const double a[4], const double b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void normalize(double q[4]) {
    double length = sqrt(dot(q, q));
    for (int i = 0; i < 4; i++) q[i] /= length;
}

static void combine(double a[4], double a_weight, const double b[4], double b_weight) {
    for (int i = 0; i < 4; i++) a[i] = a[i] * a_weight + b[i] * b_weight;
}

static void turn_towards(double q[4], const double target[4], double share, rotation_rule rule) {
    double cosine = dot(q, target), keep = 1 - share;
    if (rule == SLERP && fabs(cosine) < 1 - 1e-12) {
        double angle = acos(fabs(cosine));
        keep = sin(keep * angle);
        share = sin(share * angle);
    }
    combine(q, keep, target, cosine < 0 ? -share : share);
    normalize(q);
}

reference_transform reference_from_transform(const sinew_transform *transform) {
    reference_transform out;
    for (sinew_channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        float value[4] = {0};
        transform_channel(transform, channel, value);
        for (int i = 0; i < 4; i++) out.channels[channel][i] = value[i];
    }
    return out;
}

reference_matrix reference_from_matrix(const sinew_matrix *matrix) {
    reference_matrix out;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            out.rows[row][column] = matrix->rows[row][column];
    return out;
}

/* The last key at or before `time`, or the first. */
static uint32_t find_key(const source_track *track, double time) {
    uint32_t low = 0, high = track->key_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(track->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static void read_value(const source_track *track, uint32_t index, double value[4]) {
    for (uint32_t i = 0; i < 4; i++)
        value[i] = i < track->width ? track->values[index * track->width + i] : 0;
}

static void hermite(const source_track *track, uint32_t key, double s, double value[4]) {
    double span = track->times[key + 1] - track->times[key], r = 1 - s;
    /* In storage order: value, out-tangent, the next in-tangent, the next value. */
    double factors[4] = {r * r * (1 + 2 * s), r * r * s * span, -s * s * r * span,
                         s * s * (1 + 2 * r)};
    for (uint32_t i = 0; i < 4; i++) {
        double term[4];
        read_value(track, 3 * key + 1 + i, term);
        combine(value, i == 0 ? 0 : 1, term, factors[i]);
    }
}

void reference_track(const source_track *track, double time, rotation_rule rule, double value[4]) {
    bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC, rotation = track->width == 4;
    uint32_t key = find_key(track, time);
    read_value(track, cubic ? 3 * key + 1 : key, value);
    if (key + 1 < track->key_count && time > track->times[key] &&
        track->interpolation != SINEW_INTERPOLATION_STEP) {
        double share = (time - track->times[key]) / (track->times[key + 1] - track->times[key]);
        double next[4];
        read_value(track, key + 1, next);
        if (cubic) {
            hermite(track, key, share, value);
        } else if (rotation) {
            normalize(value);
            normalize(next);
            turn_towards(value, next, share, rule);
        } else {
            combine(value, 1 - share, next, share);
        }
    }
    if (rotation) normalize(value);
}

reference_transform reference_sample(const source_clip *clip, uint32_t bone, double time,
                                     rotation_rule rule) {
    reference_transform out;
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++)
        reference_track(&clip->tracks[bone * CHANNEL_COUNT + i], time, rule, out.channels[i]);
    return out;
}

bool reference_blend(const reference_transform *inputs, const float *weights, uint32_t count,
                     rotation_rule rule, reference_transform *out) {
    bool clear = true;
    double total = weights[0];
    *out = inputs[0];
    double *rotation = out->channels[R];
    for (uint32_t i = 1; i < count; i++) {
        const reference_transform *input = &inputs[i];
        total += weights[i];
        double share = weights[i] / total, cosine = dot(rotation, input->channels[R]);
        clear = clear && fabs(cosine) > NEARLY_OPPOSITE;
        combine(out->channels[T], 1 - share, input->channels[T], share);
        combine(out->channels[S], 1 - share, input->channels[S], share);
        if (rule == SLERP)
            turn_towards(rotation, input->channels[R], share, SLERP);
        else
            combine(rotation, 1 - share, input->channels[R], cosine < 0 ? -share : share);
    }
    normalize(rotation);
    return clear;
}

void reference_multiply(const double a[4], const double b[4], double out[4]) {
    const double product[4] = {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
                               a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
                               a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
                               a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
    memcpy(out, product, sizeof product);
}

bool reference_add(reference_transform *pose, const reference_transform *difference,
                   double weight) {
    double turn[4] = {0, 0, 0, 1};
    turn_towards(turn, difference->channels[R], weight, NLERP);
    reference_multiply(pose->channels[R], turn, pose->channels[R]);
    combine(pose->channels[T], 1, difference->channels[T], weight);
    for (int i = 0; i < 3; i++)
        pose->channels[S][i] *= 1 + weight * (difference->channels[S][i] - 1);
    return fabs(difference->channels[R][3]) > NEARLY_OPPOSITE;
}

static reference_matrix local_matrix(const reference_transform *local) {
    double q[4];
    memcpy(q, local->channels[R], sizeof q);
    normalize(q);
    double x = q[0], y = q[1], z = q[2], w = q[3];
    reference_matrix m = {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
                           {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
                           {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            m.rows[row][column] *= local->channels[S][column];
        m.rows[row][3] = local->channels[T][row];
    }
    return m;
}

static reference_matrix multiply(const reference_matrix *a, const reference_matrix *b) {
    reference_matrix out = {{{0}}};
    for (int row = 0; row < 3; row++) {
        out.rows[row][3] = a->rows[row][3];
        for (int k = 0; k < 3; k++) combine(out.rows[row], 1, b->rows[k], a->rows[row][k]);
    }
    return out;
}

void reference_to_model(const sinew_bone *bones, uint32_t bone_count,
                        const reference_transform *locals, reference_matrix *model) {
    for (uint32_t i = 0; i < bone_count; i++) {
        reference_matrix local = local_matrix(&locals[i]);
        model[i] = bones[i].parent < 0 ? local : multiply(&model[bones[i].parent], &local);
    }
}

void reference_skin(const sinew_surface *surface, const sinew_matrix *palette, uint32_t vertex,
                    sinew_vec3 input, double w, double out[3]) {
    const double column[4] = {input.x, input.y, input.z, w};
    out[0] = out[1] = out[2] = 0;
    for (uint32_t i = 0; i < surface->influence_count; i++) {
        size_t at = (size_t)vertex * surface->influence_count + i;
        reference_matrix m = reference_from_matrix(&palette[surface->joints[at]]);
        for (int row = 0; row < 3; row++)
            out[row] += surface->weights[at] * dot(m.rows[row], column);
    }
}
