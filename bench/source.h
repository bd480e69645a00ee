/* A clip's source keys as plain arrays: what the peers import and the reference samples. */
#ifndef BENCH_SOURCE_H
#define BENCH_SOURCE_H

#include "support.h"

/* Translation, rotation and scale, numbered as sinew_channel. */
enum { CHANNEL_COUNT = 3 };

typedef struct source_track {
    uint32_t key_count; /* A channel that the clip lacks has one key: its rest value. */
    uint32_t width;
    sinew_interpolation interpolation;
    double *times;
    float *values;
} source_track;

typedef struct source_clip {
    double duration;
    uint32_t track_count;
    source_track *tracks; /* At mesh bone * CHANNEL_COUNT + channel. */
} source_clip;

source_track source_track_create(uint32_t key_count, uint32_t width, sinew_interpolation kind);
void source_track_free(source_track *track);

/* `clip` must be exact. */
source_clip source_clip_read(const sinew_mesh *mesh, const sinew_clip *clip);

/* For peers, which know neither step nor cubic keys: those are resampled at 60 Hz. Every track is
 * linear, and its times increase strictly and lie within the clip. */
source_clip source_clip_linearize(const source_clip *clip);

void source_clip_free(source_clip *clip);

/* Whether every key is `value`. */
bool source_track_holds(const source_track *track, const float *value);

/* Writes 3 floats, or 4 for the rotation. */
void transform_channel(const sinew_transform *transform, sinew_channel channel, float *value);

#endif
