/* Keyed tracks, interpolated as glTF defines. */
#ifndef SN_CLIP_TRACK_H
#define SN_CLIP_TRACK_H

#include "base/maths.h"

#include <sinew/clip.h>

/* The floats in one value. */
static inline uint32_t sn_track_width(const sinew_track *track) {
    return track->channel == SINEW_CHANNEL_CURVE      ? 1
           : track->channel == SINEW_CHANNEL_ROTATION ? 4
                                                      : 3;
}

/* The floats in one key, tangents included. */
static inline size_t sn_track_stride(const sinew_track *track) {
    return sn_track_width(track) * (track->interpolation == SINEW_INTERPOLATION_CUBIC ? 3 : 1);
}

static inline double sn_key_time(const sinew_track *track, uint32_t key) {
    return track->times ? track->times[key] : key * track->frame_time;
}

static inline double sn_track_end(const sinew_track *track) {
    return sn_key_time(track, track->key_count - 1);
}

/* A cubic key's tangents lie one width before and after this. */
static inline const float *sn_key_value(const sinew_track *track, uint32_t key) {
    size_t tangent = track->interpolation == SINEW_INTERPOLATION_CUBIC ? sn_track_width(track) : 0;
    return track->values + key * sn_track_stride(track) + tangent;
}

static inline sinew_quat sn_quat_from(const float *values) {
    return (sinew_quat){values[0], values[1], values[2], values[3]};
}

static inline void sn_quat_to(sinew_quat q, float *values) {
    values[0] = q.x;
    values[1] = q.y;
    values[2] = q.z;
    values[3] = q.w;
}

sinew_result sn_track_check(const sinew_track *track, sinew_error *error);

/* The last key at or before `time`, or the first. */
uint32_t sn_track_find_key(const sinew_track *track, double time);

/* Rotations come out with length 1. */
void sn_track_sample(const sinew_track *track, double time, float *value);

/* A cubic track's raw value and rate of change, at a time between `key` and the next. */
void sn_track_cubic(const sinew_track *track, uint32_t key, double time, float *value,
                    float *slope);

/* A bound on how far the track gets from `value`, in the units of sn_value_distance. */
double sn_track_spread(const sinew_track *track, const float *value);

/* Whether a cubic rotation has neighbouring keys on opposite sides. It then swings through a whole
 * turn between them, however alike they are as rotations. */
bool sn_track_flips(const sinew_track *track);

bool sn_track_is_constant(const sinew_track *track);

/* The length of the difference; for rotations, nearly the angle between them. */
double sn_value_distance(uint32_t width, const float *a, const float *b);

#endif
