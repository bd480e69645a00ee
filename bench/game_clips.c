#include "game_clips.h"

#include "reference.h"

#include <math.h>

enum { T = SINEW_CHANNEL_TRANSLATION, R = SINEW_CHANNEL_ROTATION, S = SINEW_CHANNEL_SCALE };

/* A rotation less its turning does not move evenly between keys, so it gets this many for each. */
enum { PIECES = 8 };

/* With a key at each end of the clip, and each span cut into pieces. */
static source_track refine(const source_track *from, double duration, uint32_t pieces) {
    source_track to = source_track_create((from->key_count + 1) * pieces + 1, from->width,
                                          SINEW_INTERPOLATION_LINEAR);
    to.key_count = 1;
    for (uint32_t key = 0; key <= from->key_count; key++) {
        double start = to.times[to.key_count - 1];
        double end = key < from->key_count ? from->times[key] : duration;
        for (uint32_t i = 1; i <= pieces && end - start > 1e-4; i++)
            to.times[to.key_count++] = i == pieces ? end : start + (end - start) * i / pieces;
    }
    for (uint32_t key = 0; key < to.key_count; key++) {
        double value[4];
        reference_track(from, to.times[key], SLERP, value);
        for (uint32_t i = 0; i < to.width; i++) to.values[key * to.width + i] = (float)value[i];
    }
    return to;
}

sinew_clip *travelling_clip(const subject *s, const source_clip *linear, const char *name,
                            double speed) {
    source_track path = refine(&linear->tracks[T], linear->duration, 1);
    for (uint32_t key = 0; key < path.key_count; key++)
        path.values[3 * key + 2] += (float)(speed * path.times[key]);

    sinew_track *tracks = new_array(linear->track_count, sizeof *tracks);
    for (uint32_t i = 0; i < linear->track_count; i++) {
        const source_track *from = i == T ? &path : &linear->tracks[i];
        float *times = new_array(from->key_count, sizeof *times);
        for (uint32_t key = 0; key < from->key_count; key++) times[key] = (float)from->times[key];
        tracks[i] =
            (sinew_track){s->bones[i / CHANNEL_COUNT].name, i % CHANNEL_COUNT,
                          .key_count = from->key_count, .times = times, .values = from->values};
    }
    sinew_clip_desc desc = {.mesh = s->mesh,
                            .name = name,
                            .tracks = tracks,
                            .track_count = linear->track_count,
                            .duration = linear->duration};
    sinew_compress_options defaults = {.model_size = sinew_mesh_size(s->mesh)};
    sinew_error error;
    sinew_clip *exact, *compressed;
    require(sinew_clip_create(&desc, &exact, &error), &error);
    require(sinew_clip_compress(exact, &defaults, &compressed, &error), &error);
    sinew_clip_release(exact);
    for (uint32_t i = 0; i < linear->track_count; i++) free_array((float *)tracks[i].times);
    free_array(tracks);
    source_track_free(&path);
    return compressed;
}

static void widen(const float *from, double to[4]) {
    for (int i = 0; i < 4; i++) to[i] = from[i];
}

/* Puts the inverse of `by` on the left of `q`. */
static void undo(const double by[4], float *q) {
    double inverse[4] = {-by[0], -by[1], -by[2], by[3]}, rotation[4];
    widen(q, rotation);
    reference_multiply(inverse, rotation, rotation);
    for (int i = 0; i < 4; i++) q[i] = (float)rotation[i];
}

void pin_root(source_clip *linear, const sinew_transform *rest) {
    source_track *path = &linear->tracks[T];
    for (size_t key = 0; key < path->key_count; key++) {
        path->values[3 * key] = rest->translation.x;
        path->values[3 * key + 2] = rest->translation.z;
    }
    source_track turns = refine(&linear->tracks[R], linear->duration, PIECES);
    const double from_rest[4] = {-rest->rotation.x, -rest->rotation.y, -rest->rotation.z,
                                 rest->rotation.w};
    for (size_t key = 0; key < turns.key_count; key++) {
        double turn[4];
        widen(turns.values + 4 * key, turn);
        reference_multiply(turn, from_rest, turn);
        double length = hypot(turn[1], turn[3]);
        if (length > 0)
            undo((double[4]){0, turn[1] / length, 0, turn[3] / length}, turns.values + 4 * key);
    }
    source_track_free(&linear->tracks[R]);
    linear->tracks[R] = turns;
}

void subtract_first_pose(source_clip *linear) {
    for (uint32_t i = 0; i < linear->track_count; i++) {
        source_track *track = &linear->tracks[i];
        uint32_t channel = i % CHANNEL_COUNT;
        double first[4];
        reference_track(track, 0, SLERP, first);
        for (size_t key = 0; key < track->key_count; key++) {
            float *value = track->values + key * track->width;
            if (channel == R) undo(first, value);
            for (int k = 0; k < 3; k++) {
                if (channel == T) value[k] = (float)(value[k] - first[k]);
                if (channel == S) value[k] = first[k] == 0 ? 1 : (float)(value[k] / first[k]);
            }
        }
    }
}
