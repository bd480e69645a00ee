/* Smooth curves through keys, which never overshoot them: an animator's "auto" tangents. */
#ifndef MANNEQUIN_SPLINE_H
#define MANNEQUIN_SPLINE_H

#include <stdint.h>

typedef struct spline_key {
    float time, value;
} spline_key;

/* Times increase. Outside them the nearest key holds. */
typedef struct spline {
    const spline_key *keys;
    uint32_t key_count;
    float first_slope, last_slope;
} spline;

float spline_at(spline curve, float time);

/* SPLINE({0, 0}, {0.5f, 90}, {1, 0}) starts and ends at rest. */
#define SPLINE(...)                                                                 \
    {                                                                               \
        .keys = (const spline_key[]){__VA_ARGS__},                                  \
        .key_count = sizeof((const spline_key[]){__VA_ARGS__}) / sizeof(spline_key) \
    }

/* The value of such a spline at `time`. */
#define KEYED(time, ...) spline_at((spline)SPLINE(__VA_ARGS__), time)

#endif
