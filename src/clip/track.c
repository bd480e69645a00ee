#include "clip/track.h"

static sinew_result check_times(const sinew_track *track, sinew_error *error) {
    if (!track->times) {
        bool spaced = track->frame_time > 0 || (track->frame_time == 0 && track->key_count == 1);
        if (spaced && sn_track_end(track) <= FLT_MAX) return SINEW_OK;
        return FAIL(error, BAD_DATA, "it needs times, or a frame_time above 0");
    }
    for (uint32_t key = 0; key < track->key_count; key++) {
        double time = track->times[key];
        if (!isfinite(time) || time < 0)
            return FAIL(error, BAD_DATA, "key %u is at %g s; times count from 0", key, time);
        if (key > 0 && time < track->times[key - 1]) {
            return FAIL(error, BAD_DATA,
                        "key %u is at %g s, before key %u at %g s; key times must increase", key,
                        time, key - 1, (double)track->times[key - 1]);
        }
    }
    return SINEW_OK;
}

sinew_result sn_track_check(const sinew_track *track, sinew_error *error) {
    REQUIRE_DESC(track, error);
    if (!track->name || !track->name[0]) return FAIL(error, BAD_DATA, "it has no name");
    if (track->channel > SINEW_CHANNEL_CURVE || track->interpolation > SINEW_INTERPOLATION_CUBIC)
        return FAIL(error, BAD_DATA, "its channel or interpolation is unknown");
    if (track->key_count == 0) return FAIL(error, BAD_DATA, "it has no keys");
    REQUIRE(track->values, error);
    TRY(check_times(track, error));

    size_t stride = sn_track_stride(track);
    size_t bad = sn_first_not_finite(track->values, track->key_count * stride) / stride;
    if (bad < track->key_count) return FAIL(error, BAD_DATA, "key %u is not finite", (uint32_t)bad);
    if (track->channel != SINEW_CHANNEL_ROTATION) return SINEW_OK;
    for (uint32_t key = 0; key < track->key_count; key++) {
        if (sn_quat_is_zero(sn_quat_from(sn_key_value(track, key))))
            return FAIL(error, BAD_DATA, "key %u is all zeros, which is not a rotation", key);
    }
    return SINEW_OK;
}

uint32_t sn_track_find_key(const sinew_track *track, double time) {
    if (!track->times) {
        if (track->key_count == 1) return 0;
        return (uint32_t)sn_clamp(time / track->frame_time, 0, track->key_count - 1);
    }
    /* By quarters first: three loads at once take no longer than one. */
    uint32_t key = 0, left = track->key_count;
    for (; left > 3; left -= 3 * (left / 4)) {
        const float *times = track->times + key;
        size_t step = left / 4;
        key += left / 4 *
               (uint32_t)((times[step] <= time) + (times[2 * step] <= time) +
                          (times[3 * step] <= time));
    }
    for (; left > 1; left -= left / 2) {
        uint32_t middle = key + left / 2;
        key = track->times[middle] <= time ? middle : key;
    }
    return key;
}

void sn_track_cubic(const sinew_track *track, uint32_t key, double time, float *value,
                    float *slope) {
    uint32_t width = sn_track_width(track);
    double span = sn_key_time(track, key + 1) - sn_key_time(track, key);
    double u = (time - sn_key_time(track, key)) / span;
    const float *from = sn_key_value(track, key), *to = sn_key_value(track, key + 1);
    const float *out_tangent = from + width, *in_tangent = to - width;
    for (uint32_t i = 0; i < width; i++) {
        double rise = (double)to[i] - from[i];
        double leaving = out_tangent[i] * span, arriving = in_tangent[i] * span;
        double square = 3 * rise - 2 * leaving - arriving, cube = leaving + arriving - 2 * rise;
        value[i] = (float)(from[i] + u * (leaving + u * (square + u * cube)));
        slope[i] = (float)((leaving + u * (2 * square + u * 3 * cube)) / span);
    }
}

void sn_track_sample(const sinew_track *track, double time, float *value) {
    /* A clock that is meant to be on a step may fall short of its float time by a rounding. */
    bool step = track->interpolation == SINEW_INTERPOLATION_STEP;
    uint32_t key = sn_track_find_key(track, step ? time + SN_TIME_EPSILON : time);
    uint32_t width = sn_track_width(track);
    bool rotation = track->channel == SINEW_CHANNEL_ROTATION;
    bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC;
    const float *from = sn_key_value(track, key);
    double start = sn_key_time(track, key);

    if (step || key + 1 == track->key_count || time <= start) {
        for (uint32_t i = 0; i < width; i++) value[i] = from[i];
    } else if (cubic) {
        float slope[4];
        sn_track_cubic(track, key, time, value, slope);
    } else {
        const float *to = sn_key_value(track, key + 1);
        double fraction = (time - start) / (sn_key_time(track, key + 1) - start);
        if (rotation) {
            sn_quat_to(sinew_quat_slerp(sn_quat_from(from), sn_quat_from(to), fraction), value);
            return;
        }
        for (uint32_t i = 0; i < width; i++)
            value[i] = (float)(from[i] + ((double)to[i] - from[i]) * fraction);
    }
    if (rotation && cubic) sn_quat_to(sinew_quat_normalize(sn_quat_from(value)), value);
}

double sn_value_distance(uint32_t width, const float *a, const float *b) {
    double apart = 0, opposed = 0;
    for (uint32_t i = 0; i < width; i++) {
        double difference = (double)a[i] - b[i], sum = (double)a[i] + b[i];
        apart += difference * difference;
        opposed += sum * sum;
    }
    return width == 4 ? 2 * sqrt(sn_min(apart, opposed)) : sqrt(apart);
}

bool sn_track_flips(const sinew_track *track) {
    if (track->channel != SINEW_CHANNEL_ROTATION ||
        track->interpolation != SINEW_INTERPOLATION_CUBIC)
        return false;
    for (uint32_t key = 1; key < track->key_count; key++) {
        if (sn_quat_dot(sn_quat_from(sn_key_value(track, key - 1)),
                        sn_quat_from(sn_key_value(track, key))) < 0)
            return true;
    }
    return false;
}

double sn_track_spread(const sinew_track *track, const float *value) {
    static const float zero[4];
    if (sn_track_flips(track)) return SINEW_PI;
    uint32_t width = sn_track_width(track);
    double spread = 0, overshoot = 0;
    for (uint32_t key = 0; key < track->key_count; key++) {
        const float *own = sn_key_value(track, key);
        spread = sn_max(spread, sn_value_distance(width, own, value));
        if (track->interpolation != SINEW_INTERPOLATION_CUBIC || key == 0) continue;
        /* A tangent's share of a cubic is at most 4/27 of the interval. */
        double tangents = sn_value_distance(width, sn_key_value(track, key - 1) + width, zero) +
                          sn_value_distance(width, own - width, zero);
        double span = sn_key_time(track, key) - sn_key_time(track, key - 1);
        overshoot = sn_max(overshoot, tangents * span * 4 / 27);
    }
    return spread + overshoot;
}

bool sn_track_is_constant(const sinew_track *track) {
    return sn_track_spread(track, sn_key_value(track, 0)) == 0;
}
