/* Samples the current take into tracks: at its keys, and between them wherever a track would stray.
 * Curves that are smooth and sparse give cubic tracks, which need few keys between frames. */
#include "fbx.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In radians, or as a share of the value's size. */
#define TOLERANCE 5e-5
#define MOST_HALVINGS 6
#define MOST_FRAMES_IN_A_SPAN 4096
/* Keys this close, in seconds, are samples already. Their angles may wrap from one to the next. */
#define BAKED_SPAN 0.051
/* In ticks: just before or after a key. */
#define INSTANT 0.25

enum { STEPS_PER_VALUE = 10, STEPS_PER_TIME = 4 };

/* A node's channels, or a morph's weight in the place of the first. */
typedef union value {
    fbx_local local;
    float numbers[13];
} value;

enum { TRANSLATION_AT = 0, ROTATION_AT = 3, SCALE_AT = 7, SPLIT_SCALE_AT = 10 };

/* The slopes are per second, and count only in a cubic track. */
typedef struct key {
    float seconds;
    value slope_in, value, slope_out;
} key;

/* What a track would do between two times. */
typedef struct span {
    double start, stop;
    value from, to, slope_from, slope_to;
} span;

typedef struct baker {
    fbx *f;
    double start, stop;
    sio_list *tracks;
    sio_list times, keys;     /* Of what is being baked. */
    bool has_tangents, jumps; /* Any of its curves. */
    bool cubic;               /* Its tracks. */
    uint64_t cost;            /* The steps that its properties take for each value. */
    const fbx_node *node;
    const fbx_channel *channel; /* If there is no node. */
    uint32_t morph;
} baker;

static value value_at(const baker *b, double time) {
    sio_fbx_spend(&b->f->file, STEPS_PER_VALUE + b->cost);
    if (b->node) return (value){.local = sio_fbx_local(b->f, b->node, time)};
    value v = {.local = {.bone = sinew_transform_identity()}};
    v.numbers[0] = sio_fbx_morph_weight(b->channel, b->morph, time);
    return v;
}

static bool vectors_agree(const float *a, const float *b, double least_size) {
    double size = least_size, distance = 0;
    for (int i = 0; i < 3; i++) {
        size = fmax(size, fabs((double)a[i]));
        distance = fmax(distance, fabs((double)a[i] - b[i]));
    }
    /* Far from the origin, an error counts by itself rather than by its share. */
    return !(distance > fmax(TOLERANCE * fmin(size, 0.5), size * 1e-6));
}

static bool agree(const baker *b, const value *x, const value *y) {
    sinew_quat turn =
        sinew_quat_multiply(sinew_quat_conjugate(x->local.bone.rotation), y->local.bone.rotation);
    return !(2 * sio_length((sinew_vec3){turn.x, turn.y, turn.z}) > TOLERANCE) &&
           vectors_agree(x->numbers, y->numbers, b->node ? 1e-3 : 1) &&
           vectors_agree(x->numbers + SCALE_AT, y->numbers + SCALE_AT, 1) &&
           vectors_agree(x->numbers + SPLIT_SCALE_AT, y->numbers + SPLIT_SCALE_AT, 1);
}

/* Cubic tracks blend a rotation's numbers, so it takes the sign that is nearer to the other's. */
static value value_near(const baker *b, double time, const value *other) {
    value v = value_at(b, time);
    double dot = 0;
    for (int i = ROTATION_AT; i < SCALE_AT; i++) dot += (double)v.numbers[i] * other->numbers[i];
    for (int i = ROTATION_AT; dot < 0 && i < SCALE_AT; i++) v.numbers[i] = -v.numbers[i];
    return v;
}

/* From one side only, as the time may be a corner. */
static value slope_at(const baker *b, double time, const value *there, double step) {
    value one = value_near(b, time + step, there), two = value_near(b, time + 2 * step, there),
          slope;
    for (size_t i = 0; i < SIO_COUNT(slope.numbers); i++) {
        double rise = 4.0 * one.numbers[i] - 3.0 * there->numbers[i] - two.numbers[i];
        slope.numbers[i] = (float)(rise / (2 * step) * b->f->second);
    }
    return slope;
}

/* `inset` keeps its end clear of a jump. */
static span span_from(const baker *b, const value *from, double start, double stop, double inset) {
    span s = {.start = start, .stop = stop, .from = *from, .to = value_near(b, stop - inset, from)};
    if (!b->cubic) return s;
    s.slope_from = slope_at(b, start, &s.from, (stop - start) / 64);
    s.slope_to = slope_at(b, stop, &s.to, (start - stop) / 64);
    return s;
}

static value value_along(const baker *b, const span *s, double t) {
    double seconds = (s->stop - s->start) / b->f->second, u = 1 - t;
    value v;
    for (size_t i = 0; i < SIO_COUNT(v.numbers); i++) {
        double rise = (double)s->to.numbers[i] - s->from.numbers[i];
        double bow = u * (s->slope_from.numbers[i] * seconds - rise) -
                     t * (s->slope_to.numbers[i] * seconds - rise);
        v.numbers[i] = (float)(s->from.numbers[i] + rise * t + (b->cubic ? t * u * bow : 0));
    }
    sinew_quat *q = &v.local.bone.rotation;
    *q = b->cubic ? sinew_quat_normalize(*q)
                  : sinew_quat_slerp(s->from.local.bone.rotation, s->to.local.bone.rotation, t);
    return v;
}

/* The probes are uneven, so that whole turns cannot hide between them. */
static bool fits(const baker *b, const span *s) {
    static const double probes[] = {0.5, 0.2113, 0.8291};
    for (size_t i = 0; i < SIO_COUNT(probes); i++) {
        value track = value_along(b, s, probes[i]);
        value real = value_at(b, s->start + (s->stop - s->start) * probes[i]);
        if (!agree(b, &track, &real)) return false;
    }
    return true;
}

static key *last_key(const baker *b) {
    return (key *)b->keys.items + b->keys.count - 1;
}

/* Of two keys at one time the later holds from then on, so that makes a jump. */
static bool add_key(baker *b, double time, bool just_after, value v) {
    key *added = sio_append(b->f->job, &b->keys, 1, sizeof *added);
    if (!added) return false;
    *added = (key){.seconds = (float)((time - b->start) / b->f->second), .value = v};
    if (just_after) added->seconds += fmaxf(added->seconds, 1) * 1e-6f;
    if (b->keys.count > 1) added->seconds = fmaxf(added->seconds, added[-1].seconds);
    return true;
}

static void add_span(baker *b, const span *s) {
    last_key(b)->slope_out = s->slope_from;
    if (add_key(b, s->stop, false, s->to)) last_key(b)->slope_in = s->slope_to;
}

static void add_halves(baker *b, double start, double stop, double inset, int halvings) {
    if (!sio_ok(b->f->job)) return;
    span s = span_from(b, &last_key(b)->value, start, stop, inset);
    if (!halvings || fits(b, &s)) {
        add_span(b, &s);
        return;
    }
    add_halves(b, start, (start + stop) / 2, 0, halvings - 1);
    add_halves(b, (start + stop) / 2, stop, inset, halvings - 1);
}

/* Goes from one of the file's keys to the next. False if that needs a cubic track. */
static bool add_stretch(baker *b, double start, double stop, bool dense) {
    double inset = b->jumps ? INSTANT : 0;
    uint32_t frames =
        (uint32_t)fmin(fmax(round((stop - start) / b->f->frame), 1), MOST_FRAMES_IN_A_SPAN);
    bool sampled =
        dense || (!b->cubic && !b->has_tangents && stop - start < BAKED_SPAN * b->f->second);
    span whole = span_from(b, &last_key(b)->value, start, stop, inset);
    if ((sampled && frames == 1) || fits(b, &whole)) {
        add_span(b, &whole);
        return true;
    }
    if (!sampled && !b->cubic) return false;
    double step = (stop - start) / frames;
    for (uint32_t i = 1; i <= frames; i++)
        add_halves(b, start + step * (i - 1), i < frames ? start + step * i : stop,
                   i < frames ? 0 : inset, sampled ? 0 : MOST_HALVINGS);
    return true;
}

static void add_jump(baker *b, double time, bool just_after) {
    if (!b->jumps || !sio_ok(b->f->job)) return;
    value v = value_near(b, just_after ? time + INSTANT : time, &last_key(b)->value);
    if (!agree(b, &v, &last_key(b)->value)) add_key(b, time, just_after, v);
}

static bool add_stretches(baker *b, const double *times, size_t count) {
    bool dense = (double)(count - 1) * BAKED_SPAN * b->f->second > 0.75 * (b->stop - b->start);
    b->keys.count = 0;
    add_key(b, b->start, false, value_at(b, b->start));
    for (size_t i = 1; i < count; i++) {
        add_jump(b, times[i - 1], true);
        if (!sio_ok(b->f->job) || !add_stretch(b, times[i - 1], times[i], dense)) return false;
        add_jump(b, times[i], false);
    }
    return true;
}

static int by_time(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts them, and drops repeats. */
static size_t tidy_times(double *times, size_t count) {
    size_t kept = 1;
    qsort(times, count, sizeof *times, by_time);
    for (size_t i = 1; i < count; i++) {
        if (times[i] != times[kept - 1]) times[kept++] = times[i];
    }
    return kept;
}

static bool make_keys(baker *b) {
    double *ends = sio_append(b->f->job, &b->times, 2, sizeof *ends), *times = b->times.items;
    if (!ends || !sio_fbx_spend(&b->f->file, (uint64_t)b->times.count * STEPS_PER_TIME))
        return false;
    ends[0] = b->start;
    ends[1] = b->stop;
    size_t count = tidy_times(times, b->times.count);
    b->cubic = false;
    if (!add_stretches(b, times, count)) {
        b->cubic = true;
        add_stretches(b, times, count);
    }
    b->times.count = 0;
    b->has_tangents = b->jumps = false;
    return sio_ok(b->f->job);
}

static bool same_numbers(const float *a, const float *b, size_t count) {
    while (count > 0 && a[count - 1] == b[count - 1]) count--;
    return count == 0;
}

/* With a `rest`, a track that never leaves it is not wanted. */
static void add_track(baker *b, const char *name, sinew_channel channel, size_t at,
                      const void *rest) {
    const key *keys = b->keys.items;
    size_t width = sio_channel_width(channel), count = 1;
    for (size_t i = 1; i < b->keys.count && count == 1; i++) {
        if (!same_numbers(keys[i].value.numbers + at, keys->value.numbers + at, width) ||
            !same_numbers(keys[i].slope_in.numbers + at, keys->slope_in.numbers + at, width) ||
            !same_numbers(keys[i - 1].slope_out.numbers + at, keys->slope_in.numbers + at, width))
            count = b->keys.count;
    }
    if (count == 1 && rest && same_numbers(keys->value.numbers + at, rest, width)) return;

    bool cubic = b->cubic && count > 1;
    float *times = sio_allocate(b->f->job, count, ((cubic ? 3 : 1) * width + 1) * sizeof *times);
    sinew_track *track = sio_append(b->f->job, b->tracks, 1, sizeof *track);
    if (!times || !track) return;
    float *values = times + count, *end = values;
    for (size_t i = 0; i < count; i++) {
        const value *parts[] = {&keys[i].slope_in, &keys[i].value, &keys[i].slope_out};
        times[i] = fminf(keys[i].seconds, (float)((b->stop - b->start) / b->f->second));
        for (int part = !cubic; part < 2 + cubic; part++, end += width)
            memcpy(end, parts[part]->numbers + at, width * sizeof *end);
    }
    *track = (sinew_track){.name = name,
                           .channel = channel,
                           .interpolation =
                               cubic ? SINEW_INTERPOLATION_CUBIC : SINEW_INTERPOLATION_LINEAR,
                           .key_count = (uint32_t)count,
                           .times = times,
                           .values = values};
}

static void note_curves(baker *b, const fbx_motion *motion) {
    for (int i = 0; motion && i < 3; i++) {
        const fbx_curve *curve = motion->curves[i];
        if (!curve || !sio_ok(b->f->job)) continue;
        sio_fbx_curve_times(b->f->job, curve, b->start, b->stop, &b->times);
        b->has_tangents = b->has_tangents || curve->cubic;
        b->jumps = b->jumps || curve->jumps;
    }
}

/* Returns whether the take moves it. */
static bool note_keys(baker *b, const fbx_property *property) {
    b->cost += sio_fbx_cost(property);
    for (const fbx_motion *motion = property->motions; motion; motion = motion->next) {
        note_curves(b, motion);
        note_curves(b, motion->layer->weight.motions);
    }
    return property->motions != NULL;
}

static void bake_node(baker *b, const fbx_node *node) {
    bool moves = false;
    b->cost = 0;
    for (int part = 0; part < FBX_PART_COUNT; part++) moves |= note_keys(b, &node->parts[part]);
    for (const fbx_node *above = sio_fbx_needs_ancestors(node) ? node->parent : NULL; above;
         above = above->scale_source)
        moves |= note_keys(b, &above->parts[FBX_SCALING]);
    b->node = node;
    if (!sio_fbx_spend(&b->f->file, b->cost) || !moves || !make_keys(b)) return;

    /* What has curves gets a track even if it keeps still, as another model's rest may differ. */
    const sinew_bone *bones = b->f->scene->bones.items, *bone = &bones[node->bone];
    const sinew_transform *rest = &bone->reference;
    const fbx_property *parts = node->parts;
    add_track(b, bone->name, SINEW_CHANNEL_TRANSLATION, TRANSLATION_AT,
              parts[FBX_TRANSLATION].motions ? NULL : &rest->translation);
    add_track(b, bone->name, SINEW_CHANNEL_ROTATION, ROTATION_AT,
              parts[FBX_ROTATION].motions ? NULL : &rest->rotation);
    add_track(b, bone->name, SINEW_CHANNEL_SCALE, SCALE_AT,
              parts[FBX_SCALING].motions ? NULL : &rest->scale);
    if (node->split)
        add_track(b, bones[node->scaled_bone].name, SINEW_CHANNEL_SCALE, SPLIT_SCALE_AT,
                  &bones[node->scaled_bone].reference.scale);
}

/* Morphs that share a name move alike, and need one track. */
static void bake_channel(baker *b, const fbx_channel *channel, sio_names *done) {
    const sinew_morph *morphs = b->f->scene->morphs.items;
    b->node = NULL;
    b->channel = channel;
    for (b->morph = 0; channel->percent.motions && b->morph < channel->morph_count; b->morph++) {
        const char *name = morphs[channel->first_morph + b->morph].name;
        if (!sio_fbx_spend(&b->f->file, 1 + strlen(name) / 4)) return;
        b->cost = channel->morph_count;
        if (sio_names_claim(b->f->job, done, name) && note_keys(b, &channel->percent) &&
            make_keys(b))
            add_track(b, name, SINEW_CHANNEL_CURVE, 0, NULL);
    }
}

bool sio_fbx_bake(fbx *f, double start, double stop, sio_list *tracks) {
    _Static_assert(sizeof(value) == sizeof(fbx_local), "a value is nothing but its numbers");
    baker b = {.f = f, .start = start, .stop = stop, .tracks = tracks};
    FBX_EACH_NODE(node, f) {
        if (node->bone != SINEW_NONE && sio_ok(f->job)) bake_node(&b, node);
    }
    sio_names done = {0};
    for (size_t i = 0; i < f->channels.count; i++)
        bake_channel(&b, ((fbx_channel **)f->channels.items)[i], &done);
    sio_free(f->job, b.times.items);
    sio_free(f->job, b.keys.items);
    return sio_ok(f->job);
}
