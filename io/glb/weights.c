/* sinew gives each morph a curve with keys of its own; glTF gives a node's morphs one track. */
#include "../scene.h"
#include "writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Straight pieces that stand in for one span of a cubic. */
#define CUBIC_PIECES 32

typedef struct column {
    sinew_track track; /* With no keys if the clip lacks the curve. */
    float base;        /* Added to each value. */
    uint32_t step;     /* The key that holds, while resampling. */
} column;

double sio_glb_key_time(const sinew_track *track, uint32_t key) {
    return track->times ? track->times[key] : key * track->frame_time;
}

static bool same_keys(const sinew_track *a, const sinew_track *b) {
    if (a->key_count != b->key_count || a->interpolation != b->interpolation) return false;
    for (uint32_t i = 0; i < a->key_count; i++) {
        if (sio_glb_key_time(a, i) != sio_glb_key_time(b, i)) return false;
    }
    return true;
}

/* `timing` has the keys of every column that moves. */
static float *interleave(glb *w, const column *columns, uint32_t width, const sinew_track *timing) {
    size_t per_key = sio_values_per_key(timing), count = timing->key_count * per_key;
    float *values = sio_allocate(w->job, count, width * sizeof *values);
    for (size_t i = 0; values && i < count * width; i++) {
        const sinew_track *track = &columns[i % width].track;
        size_t row = i / width;
        bool tangent = row % per_key != per_key / 2;
        if (track->key_count > 1) values[i] = track->values[row];
        if (track->key_count == 1 && !tangent)
            values[i] = track->values[sio_values_per_key(track) / 2];
        if (!tangent) values[i] += columns[i % width].base;
    }
    return values;
}

static void add_time(glb *w, sio_list *times, double time) {
    float *added = sio_append(w->job, times, 1, sizeof *added);
    if (added) *added = time > 0 ? (float)time : 0;
}

/* The times at which straight lines follow the track. A jump needs one on either side. */
static void add_times(glb *w, sio_list *times, const sinew_track *track, bool steps_only) {
    for (uint32_t i = 0; i < track->key_count; i++) {
        double time = sio_glb_key_time(track, i), before = sio_glb_key_time(track, i ? i - 1 : 0);
        bool jumps = i && (time == before || track->interpolation == SINEW_INTERPOLATION_STEP);
        float at = (float)time < time ? nextafterf((float)time, INFINITY) : (float)time;
        add_time(w, times, at);
        if (jumps && !steps_only) add_time(w, times, nextafterf(at, 0));
        if (!i || track->interpolation != SINEW_INTERPOLATION_CUBIC) continue;
        for (int piece = 1; piece < CUBIC_PIECES; piece++)
            add_time(w, times, before + (time - before) * piece / CUBIC_PIECES);
    }
}

static int compare_times(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

/* Playback takes a step a moment early, which here would turn the jump into a slope. */
static float value_at(column *c, const sinew_clip *clip, float time) {
    const sinew_track *track = &c->track;
    float value = 0;
    if (track->interpolation == SINEW_INTERPOLATION_STEP) {
        while (c->step && sio_glb_key_time(track, c->step) > time) c->step--;
        while (c->step + 1 < track->key_count && sio_glb_key_time(track, c->step + 1) <= time)
            c->step++;
        value = track->values[c->step];
    } else if (track->key_count) {
        sinew_clip_curve(clip, track->name, time, &value);
    }
    return value + c->base;
}

static void resample(glb *w, column *columns, uint32_t width, const sinew_clip *clip,
                     sinew_track *merged) {
    bool steps_only = true;
    for (const column *c = columns; c < columns + width; c++)
        steps_only &= c->track.key_count < 2 || c->track.interpolation == SINEW_INTERPOLATION_STEP;
    sio_list list = {0};
    for (uint32_t i = 0; i < width; i++) add_times(w, &list, &columns[i].track, steps_only);
    float *times = list.items;
    if (!times) return;
    qsort(times, list.count, sizeof *times, compare_times);
    uint32_t count = 1;
    for (size_t i = 1; i < list.count; i++) {
        if (times[i] != times[count - 1]) times[count++] = times[i];
    }

    float *values = sio_allocate(w->job, count, width * sizeof *values);
    for (size_t i = 0; values && i < (size_t)count * width; i++)
        values[i] = value_at(&columns[i % width], clip, times[i / width]);
    *merged = (sinew_track){.channel = SINEW_CHANNEL_CURVE, .key_count = count};
    merged->interpolation = steps_only ? SINEW_INTERPOLATION_STEP : SINEW_INTERPOLATION_LINEAR;
    merged->times = times;
    merged->values = values;
}

bool sio_glb_merge_curves(glb *w, const glb_part *part, const sinew_clip *clip, sio_names *curves,
                          sinew_track *merged) {
    column *columns = sio_allocate(w->job, part->morph_count, sizeof *columns);
    if (!columns) return false;
    bool additive = sinew_clip_get_info(clip).additive, aligned = true;
    *merged = (sinew_track){0};
    for (uint32_t i = 0; i < part->morph_count; i++) {
        sinew_morph morph = sinew_mesh_get_morph(w->mesh, (int32_t)part->morphs[i]);
        sio_name *curve = sio_names_add(w->job, curves, morph.name);
        sinew_track *track = &columns[i].track;
        if (curve && curve->value) *track = sinew_clip_get_track(clip, curve->value - 1);
        if (!track->key_count || additive) columns[i].base = morph.default_weight;
        if (track->key_count > 1 && merged->key_count > 1) aligned &= same_keys(merged, track);
        if (track->key_count > merged->key_count) *merged = *track;
    }
    if (merged->key_count && aligned)
        merged->values = interleave(w, columns, part->morph_count, merged);
    else if (merged->key_count)
        resample(w, columns, part->morph_count, clip, merged);
    sio_free(w->job, columns);
    return merged->key_count && sio_ok(w->job);
}

/* Expressions clamp, switch and override one another, so a morph's weight can bend or jump between
 * their keys. Keys are added until straight lines are this close to it, or this short in seconds.
 */
#define BAKE_TOLERANCE 1e-3f
#define SHORTEST_SPAN 1e-3f

typedef struct baker {
    glb *w;
    const glb_part *part;
    const sinew_clip *clip;
    column *columns; /* For each of the mesh's curves. */
    sinew_pose *pose;
    float *weights;     /* For each of the mesh's morphs. */
    float *end, *probe; /* For each of the part's. */
    sio_list times, values;
} baker;

static void weigh(baker *b, float time, float *out) {
    for (uint32_t i = 0; i < sinew_mesh_curve_count(b->w->mesh); i++) {
        if (b->columns[i].track.key_count)
            sinew_pose_set_curve(b->pose, (int32_t)i, value_at(&b->columns[i], b->clip, time),
                                 NULL);
    }
    sinew_pose_morph_weights(b->pose, b->weights);
    for (uint32_t i = 0; i < b->part->morph_count; i++) out[i] = b->weights[b->part->morphs[i]];
}

/* Adds a key at `end` if a line from the last key will do, and otherwise one on the way there. */
static float add_key(baker *b, float start, float end) {
    /* Off the middle, where a curve that is clamped at both ends would cross the line. */
    const float share = 0.4375f;
    uint32_t width = b->part->morph_count;
    weigh(b, end, b->end);
    for (bool straight = !b->values.count; !straight && end - start > SHORTEST_SPAN;) {
        const float *last = (const float *)b->values.items + b->values.count - width;
        float between = start + (end - start) * share;
        if (between <= start || between >= end) break;
        weigh(b, between, b->probe);
        straight = true;
        for (uint32_t i = 0; i < width; i++)
            straight &=
                !(fabsf(last[i] + (b->end[i] - last[i]) * share - b->probe[i]) > BAKE_TOLERANCE);
        if (straight) break;
        memcpy(b->end, b->probe, width * sizeof *b->end);
        end = between;
    }
    float *added = sio_append(b->w->job, &b->values, width, sizeof *added);
    if (added) memcpy(added, b->end, width * sizeof *added);
    add_time(b->w, &b->times, end);
    return end;
}

static bool moves_part(const sinew_expression *expression, const glb_part *part) {
    for (uint32_t i = 0; i < expression->morph_count; i++) {
        for (uint32_t k = 0; k < part->morph_count; k++) {
            if (part->morphs[k] == expression->morphs[i].morph) return true;
        }
    }
    return false;
}

static bool has_expressions(glb *w, const glb_part *part, sio_names *curves) {
    const sinew_avatar *avatar = sinew_mesh_avatar(w->mesh);
    for (uint32_t i = 0; avatar && i < avatar->expression_count; i++) {
        sio_name *curve = sio_names_add(w->job, curves, w->expression_curves[i]);
        if (curve && curve->value && moves_part(&avatar->expressions[i], part)) return true;
    }
    return false;
}

bool sio_glb_bake_expressions(glb *w, const glb_part *part, const sinew_clip *clip,
                              sio_names *curves, sinew_track *baked) {
    if (!has_expressions(w, part, curves)) return false;
    uint32_t curve_count = sinew_mesh_curve_count(w->mesh);
    uint32_t morph_count = sinew_mesh_morph_count(w->mesh);
    size_t pose_bytes = sinew_pose_bytes(w->mesh);
    void *memory = sio_allocate(w->job, pose_bytes, 1);
    baker b = {.w = w, .part = part, .clip = clip};
    b.columns = sio_allocate(w->job, curve_count, sizeof *b.columns);
    b.weights = sio_allocate(w->job, morph_count + 2ull * part->morph_count, sizeof *b.weights);
    if (!memory || !b.columns || !b.weights) return false;
    b.pose = sinew_pose_init(w->mesh, memory, pose_bytes);
    b.end = b.weights + morph_count;
    b.probe = b.end + part->morph_count;

    sio_list keys = {0};
    for (uint32_t i = 0; i < curve_count; i++) {
        const char *name = sinew_mesh_get_curve(w->mesh, (int32_t)i).name;
        sio_name *curve = sio_names_add(w->job, curves, name);
        if (!curve || !curve->value) continue;
        b.columns[i].track = sinew_clip_get_track(clip, curve->value - 1);
        if (sinew_clip_get_info(clip).additive)
            b.columns[i].base =
                sinew_mesh_get_morph(w->mesh, sinew_mesh_find_morph(w->mesh, name)).default_weight;
        add_times(w, &keys, &b.columns[i].track, false);
    }
    float *times = keys.items;
    if (!times) return false;
    qsort(times, keys.count, sizeof *times, compare_times);
    float reached = add_key(&b, 0, times[0]);
    for (size_t i = 1; i < keys.count; i++) {
        while (reached < times[i] && sio_ok(w->job)) reached = add_key(&b, reached, times[i]);
    }
    *baked = (sinew_track){.channel = SINEW_CHANNEL_CURVE,
                           .interpolation = SINEW_INTERPOLATION_LINEAR,
                           .key_count = (uint32_t)b.times.count,
                           .times = b.times.items,
                           .values = b.values.items};
    sio_free(w->job, keys.items);
    sio_free(w->job, b.columns);
    sio_free(w->job, memory);
    return sio_ok(w->job);
}
