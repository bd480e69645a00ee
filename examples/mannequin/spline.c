#include "spline.h"

static float slope_between(spline_key a, spline_key b) {
    return (b.value - a.value) / (b.time - a.time);
}

static float slope_at(spline curve, uint32_t key) {
    if (key == 0) return curve.first_slope;
    if (key == curve.key_count - 1) return curve.last_slope;
    float before = slope_between(curve.keys[key - 1], curve.keys[key]);
    float after = slope_between(curve.keys[key], curve.keys[key + 1]);
    /* The harmonic mean is never steep enough to overshoot. */
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

float spline_at(spline curve, float time) {
    if (time <= curve.keys[0].time) return curve.keys[0].value;
    for (uint32_t key = 1; key < curve.key_count; key++) {
        spline_key from = curve.keys[key - 1], to = curve.keys[key];
        if (time >= to.time) continue;
        float span = to.time - from.time, t = (time - from.time) / span, s = 1 - t;
        float bend = s * slope_at(curve, key - 1) - t * slope_at(curve, key);
        return from.value + (to.value - from.value) * t * t * (3 - 2 * t) + span * s * t * bend;
    }
    return curve.keys[curve.key_count - 1].value;
}
