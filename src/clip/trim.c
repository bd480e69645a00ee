#include "clip/format.h"

#include <string.h>

/* A cubic rotation is shorter than 1 between its keys, and so is a key cut out of it. Cutting that
 * interval into pieces keeps the shape when an exporter makes the keys unit, as glTF demands. */
enum { ROTATION_PIECES = 8 };

typedef struct cutter {
    const sinew_track *source;
    double start, end;
    float *times, *values;
    uint32_t count;
} cutter;

static float *add_key(cutter *c, double time) {
    c->times[c->count] = (float)sn_clamp(time - c->start, 0, c->end - c->start);
    return c->values + c->count++ * sn_track_stride(c->source);
}

static void copy_key(cutter *c, uint32_t key) {
    size_t stride = sn_track_stride(c->source);
    memcpy(add_key(c, sn_key_time(c->source, key)), c->source->values + key * stride,
           stride * sizeof(float));
}

/* `time` lies strictly between two of the source's keys. */
static void make_key(cutter *c, double time) {
    float *key = add_key(c, time);
    if (c->source->interpolation != SINEW_INTERPOLATION_CUBIC) {
        sn_track_sample(c->source, time, key);
        return;
    }
    uint32_t width = sn_track_width(c->source);
    sn_track_cubic(c->source, sn_track_find_key(c->source, time), time, key + width, key);
    memcpy(key + 2 * width, key, width * sizeof(float));
}

static void make_pieces(cutter *c, double from, double to) {
    if (c->source->interpolation != SINEW_INTERPOLATION_CUBIC ||
        c->source->channel != SINEW_CHANNEL_ROTATION || to - from < 1e-3)
        return;
    for (int i = 1; i < ROTATION_PIECES; i++) make_key(c, from + (to - from) * i / ROTATION_PIECES);
}

/* Keeps the keys from `first` to before `last`, and makes one at each end that has none. */
static void cut(cutter *c, uint32_t first, uint32_t last) {
    const sinew_track *track = c->source;
    if (last == 0 || first == track->key_count) {
        copy_key(c, last ? last - 1 : 0);
        return;
    }
    bool any = first < last;
    if (first > 0 && sn_key_time(track, first) > c->start + SN_TIME_EPSILON) {
        make_key(c, c->start);
        if (any) make_pieces(c, c->start, sn_key_time(track, first));
    }
    for (uint32_t key = first; key < last; key++) copy_key(c, key);
    if (last < track->key_count && sn_key_time(track, last - 1) < c->end - SN_TIME_EPSILON) {
        make_pieces(c, any ? sn_key_time(track, last - 1) : c->start, c->end);
        make_key(c, c->end);
    }
}

static uint32_t keys_up_to(const sinew_track *track, double time) {
    return time < sn_key_time(track, 0) ? 0 : sn_track_find_key(track, time) + 1;
}

/* Whether a cut needs no new key, so that evenly spaced keys can keep their double-precision times.
 */
static bool falls_on_even_keys(const cutter *c, uint32_t first, uint32_t last) {
    const sinew_track *track = c->source;
    return !track->times && first < last &&
           sn_key_time(track, first) <= c->start + SN_TIME_EPSILON &&
           (last == track->key_count || sn_key_time(track, last - 1) >= c->end - SN_TIME_EPSILON);
}

static sinew_result trim(const sinew_clip *clip, double start, double end, const char *name,
                         sn_arena *scratch, sinew_clip **out, sinew_error *error) {
    sinew_track *tracks;
    ALLOCATE(tracks, scratch, clip->track_count, error);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        cutter c = {.source = &clip->tracks[i], .start = start, .end = end};
        uint32_t first = keys_up_to(c.source, start - SN_TIME_EPSILON);
        uint32_t last = keys_up_to(c.source, end + SN_TIME_EPSILON);
        tracks[i] = *c.source;
        if (falls_on_even_keys(&c, first, last)) {
            tracks[i].values += first * sn_track_stride(c.source);
            tracks[i].key_count = last - first;
            continue;
        }
        size_t most = last - first + 2 * ROTATION_PIECES;
        ALLOCATE(c.times, scratch, most, error);
        ALLOCATE(c.values, scratch, most * sn_track_stride(c.source), error);
        cut(&c, first, last);
        tracks[i].key_count = c.count;
        tracks[i].times = c.times;
        tracks[i].values = c.values;
    }
    sn_clip_parts parts = sn_clip_parts_of(clip);
    if (name) parts.name = name;
    parts.duration = end - start;
    parts.tracks = tracks;
    parts.track_count = clip->track_count;
    return sn_clip_build(&parts, out, error);
}

sinew_result sinew_clip_trim(const sinew_clip *clip, double start, double end, const char *name,
                             sinew_clip **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(clip, error);
    /* A duration that was printed and typed back in may be a little over. */
    double duration = clip->header.duration;
    if (!(start >= 0 && start <= end && start <= duration && end <= duration + 1e-3)) {
        return FAIL(error, INVALID_ARGUMENT,
                    "clip \"%s\" runs from 0 to %g s, so it has no part "
                    "from %g to %g s",
                    clip->name, duration, start, end);
    }
    sinew_clip *exact;
    TRY(sinew_clip_decompress(clip, &exact, error));
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    sinew_result result =
        trim(exact, start, sn_min(end, duration), name, &work.scratch, out, error);
    sinew_clip_release(exact);
    return sn_work_end(&work, result);
}
