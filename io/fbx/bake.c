/* Samples the current take into linear tracks: at its keys, and between them wherever a straight
 * line would stray. */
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

/* A node's channels, or a morph's weight in the place of the first. */
typedef union value {
    fbx_local local;
    float numbers[13];
} value;

enum { TRANSLATION_AT = 0, ROTATION_AT = 3, SCALE_AT = 7, SPLIT_SCALE_AT = 10 };

typedef struct key {
    float seconds;
    value value;
} key;

typedef struct baker {
    fbx *f;
    double start, stop;
    sio_list *tracks;
    sio_list times, keys; /* Of what is being baked. */
    bool cubic, jumps;
    const fbx_node *node;
    const fbx_channel *channel; /* If there is no node. */
    uint32_t morph;
} baker;

static value value_at(const baker *b, double time) {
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

/* The probes are uneven, so that whole turns cannot hide between them. */
static bool is_straight(const baker *b, double start, double stop, const value *from,
                        const value *to) {
    static const double probes[] = {0.5, 0.2113, 0.8291};
    for (size_t p = 0; p < SIO_COUNT(probes); p++) {
        value line, real = value_at(b, start + (stop - start) * probes[p]);
        for (size_t i = 0; i < SIO_COUNT(line.numbers); i++)
            line.numbers[i] =
                (float)(from->numbers[i] + ((double)to->numbers[i] - from->numbers[i]) * probes[p]);
        line.local.bone.rotation =
            sinew_quat_slerp(from->local.bone.rotation, to->local.bone.rotation, probes[p]);
        if (!agree(b, &line, &real)) return false;
    }
    return true;
}

/* Of two keys at one time the later holds from then on, so that makes a jump. */
static void add_key(baker *b, double time, bool just_after, const value *v) {
    key *added = sio_append(b->f->job, &b->keys, 1, sizeof *added);
    if (!added) return;
    *added = (key){(float)((time - b->start) / b->f->second), *v};
    if (just_after) added->seconds += fmaxf(added->seconds, 1) * 1e-6f;
    if (b->keys.count > 1) added->seconds = fmaxf(added->seconds, added[-1].seconds);
}

/* This and the next add keys between the two, but not at them. */
static void halve(baker *b, double start, double stop, const value *from, const value *to,
                  int halvings) {
    if (!halvings || !sio_ok(b->f->job) || is_straight(b, start, stop, from, to)) return;
    double middle = (start + stop) / 2;
    value v = value_at(b, middle);
    halve(b, start, middle, from, &v, halvings - 1);
    add_key(b, middle, false, &v);
    halve(b, middle, stop, &v, to, halvings - 1);
}

static void fill_span(baker *b, double start, double stop, value from, const value *to,
                      bool baked) {
    uint32_t frames =
        (uint32_t)fmin(fmax(round((stop - start) / b->f->frame), 1), MOST_FRAMES_IN_A_SPAN);
    int halvings = baked && stop - start < BAKED_SPAN * b->f->second ? 0 : MOST_HALVINGS;
    if (frames > 1 && is_straight(b, start, stop, &from, to)) return;
    double step = (stop - start) / frames;
    for (uint32_t i = 1; i <= frames && sio_ok(b->f->job); i++) {
        double time = start + step * i;
        value next = i < frames ? value_at(b, time) : *to;
        halve(b, time - step, time, &from, &next, halvings);
        if (i < frames) add_key(b, time, false, &next);
        from = next;
    }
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
    if (!ends) return false;
    ends[0] = b->start;
    ends[1] = b->stop;
    size_t count = tidy_times(times, b->times.count);
    bool baked = !b->cubic || (double)count * BAKED_SPAN * 2 * b->f->second > b->stop - b->start;

    b->keys.count = 0;
    value from = value_at(b, b->start);
    add_key(b, b->start, false, &from);
    for (size_t i = 1; i < count && sio_ok(b->f->job); i++) {
        value to = value_at(b, times[i]);
        value leaving = b->jumps ? value_at(b, times[i - 1] + INSTANT) : from;
        value arriving = b->jumps ? value_at(b, times[i] - INSTANT) : to;
        if (b->jumps && !agree(b, &from, &leaving)) add_key(b, times[i - 1], true, &leaving);
        fill_span(b, times[i - 1], times[i], leaving, &arriving, baked);
        if (b->jumps && !agree(b, &arriving, &to)) add_key(b, times[i], false, &arriving);
        add_key(b, times[i], false, &to);
        from = to;
    }
    b->times.count = 0;
    b->cubic = b->jumps = false;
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
        if (!same_numbers(keys[i].value.numbers + at, keys->value.numbers + at, width))
            count = b->keys.count;
    }
    if (count == 1 && rest && same_numbers(keys->value.numbers + at, rest, width)) return;

    float *times = sio_allocate(b->f->job, count, (width + 1) * sizeof *times);
    sinew_track *track = sio_append(b->f->job, b->tracks, 1, sizeof *track);
    if (!times || !track) return;
    float *values = times + count, duration = (float)((b->stop - b->start) / b->f->second);
    for (size_t i = 0; i < count; i++) {
        times[i] = fminf(keys[i].seconds, duration);
        memcpy(values + i * width, keys[i].value.numbers + at, width * sizeof *values);
    }
    *track = (sinew_track){.name = name,
                           .channel = channel,
                           .key_count = (uint32_t)count,
                           .times = times,
                           .values = values};
}

static void note_curves(baker *b, const fbx_motion *motion) {
    for (int i = 0; motion && i < 3; i++) {
        const fbx_curve *curve = motion->curves[i];
        if (!curve) continue;
        sio_fbx_curve_times(b->f->job, curve, b->start, b->stop, &b->times);
        b->cubic = b->cubic || curve->cubic;
        b->jumps = b->jumps || curve->jumps;
    }
}

/* Returns whether the take moves it. */
static bool note_keys(baker *b, const fbx_property *property) {
    for (const fbx_motion *motion = property->motions; motion; motion = motion->next) {
        note_curves(b, motion);
        note_curves(b, motion->layer->weight.motions);
    }
    return property->motions != NULL;
}

static void bake_node(baker *b, const fbx_node *node) {
    bool moves = false;
    for (int part = 0; part < FBX_PART_COUNT; part++) moves |= note_keys(b, &node->parts[part]);
    for (const fbx_node *above = sio_fbx_needs_ancestors(node) ? node->parent : NULL; above;
         above = above->scale_source)
        moves |= note_keys(b, &above->parts[FBX_SCALING]);
    b->node = node;
    if (!moves || !make_keys(b)) return;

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
        if (sio_names_claim(b->f->job, done, name) && note_keys(b, &channel->percent) &&
            make_keys(b))
            add_track(b, name, SINEW_CHANNEL_CURVE, 0, NULL);
    }
}

bool sio_fbx_bake(fbx *f, double start, double stop, sio_list *tracks) {
    _Static_assert(sizeof(value) == sizeof(fbx_local), "a value is nothing but its numbers");
    baker b = {.f = f, .start = start, .stop = stop, .tracks = tracks};
    FBX_EACH_NODE(node, f) {
        if (node->bone != SINEW_NONE) bake_node(&b, node);
    }
    sio_names done = {0};
    for (size_t i = 0; i < f->channels.count; i++)
        bake_channel(&b, ((fbx_channel **)f->channels.items)[i], &done);
    sio_free(f->job, b.times.items);
    sio_free(f->job, b.keys.items);
    return sio_ok(f->job);
}
