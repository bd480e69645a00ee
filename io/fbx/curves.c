#include "curves.h"

#include "../names.h"

#include <math.h>
#include <string.h>

/* KeyAttrFlags. A key's flags and tangents describe the span that follows it. */
enum {
    HELD = 0x2,
    CUBIC = 0x8,
    HOLDS_NEXT = 0x100,
    TENSION_CONTINUITY_BIAS = 0x200,
    STORED_SLOPES = 0x400,
    FLAT_BESIDE_EQUAL = 0x1000,
    TIME_INDEPENDENT = 0x2000,
    NEVER_OVERSHOOTS = 0x4000,
    WEIGHTED_OUT = 0x1000000,
    WEIGHTED_NEXT_IN = 0x2000000
};

enum { SLOPE = 'K', REPEAT = 'R', REPEAT_ONWARDS = 'A', MIRROR = 'M' };

#define THIRD (1.0 / 3)

/* 0 where there is no such span. */
static double chord(const fbx_curve *curve, size_t from) {
    if (from >= curve->count - 1) return 0;
    const fbx_key *a = &curve->keys[from], *b = a + 1;
    return b->time > a->time ? (b->value - a->value) / (b->time - a->time) : 0;
}

static void set_spline_slopes(fbx_curve *curve, size_t i, const float data[4]) {
    double share = (1.0 - data[0]) * (i == 0 || i + 1 == curve->count ? 1 : 0.5);
    double before = share * (1.0 + data[2]) * chord(curve, i - 1);
    double after = share * (1.0 - data[2]) * chord(curve, i), continuity = data[1];
    curve->keys[i].slope_in = before * (1 - continuity) + after * (1 + continuity);
    curve->keys[i].slope_out = before * (1 + continuity) + after * (1 - continuity);
}

/* A bias of 100 leans all the way to the next span's slope, and -100 to the last's. MotionBuilder
 * adds a slope of its own beyond 500. */
static double biased(double slope, double before, double after, double bias, double second) {
    double lean = (bias > 0 ? after : before) - slope, excess = fmax(fabs(bias) / 100 - 5, 0);
    double direction = fabs(lean) * second > 1e-5 ? lean : bias;
    return slope + lean * fabs(bias) / 100 + copysign(40 * excess * excess / second, direction);
}

static double automatic_slope(const fbx_curve *curve, size_t i, double bias, double second) {
    const fbx_key *key = &curve->keys[i];
    double before = chord(curve, i - 1), after = chord(curve, i);
    bool end = i == 0 || i + 1 == curve->count;
    if (end) before = after = before + after;
    if ((key->flags & FLAT_BESIDE_EQUAL && (before == 0 || after == 0)) ||
        (key->flags & NEVER_OVERSHOOTS && end))
        return 0;

    double slope = (before + after) / 2;
    if (!(key->flags & TIME_INDEPENDENT))
        slope = biased(slope, before, after, bias, second);
    else if (!end && key[1].time > key[-1].time)
        slope = (key[1].value - key[-1].value) / (key[1].time - key[-1].time);
    if (!(key->flags & NEVER_OVERSHOOTS)) return slope;
    if (slope * before <= 0 || slope * after <= 0) return 0;
    double most = fmin(fabs(before) / key->weight_in, fabs(after) / key->weight_out);
    return copysign(fmin(fabs(slope), most), slope);
}

/* For a key with automatic tangents, what stands in place of the slopes is their bias. */
static void set_tangents(fbx_curve *curve, size_t i, const float data[4], double second) {
    fbx_key *key = &curve->keys[i], beyond_last,
            *next = i + 1 < curve->count ? key + 1 : &beyond_last;
    key->weight_out = next->weight_in = THIRD;
    if (key->flags & HELD || !(key->flags & CUBIC)) {
        key->slope_out = next->slope_in = key->flags & HELD ? 0 : chord(curve, i);
        curve->jumps = curve->jumps || key->flags & HELD;
        return;
    }
    curve->cubic = true;
    if (key->flags & TENSION_CONTINUITY_BIAS) {
        set_spline_slopes(curve, i, data);
        return;
    }
    curve->weighted = curve->weighted || key->flags & (WEIGHTED_OUT | WEIGHTED_NEXT_IN);
    uint32_t weights; /* Two halves, in ten-thousandths. */
    memcpy(&weights, &data[2], sizeof weights);
    if (key->flags & WEIGHTED_OUT) key->weight_out = fmin(fmax((weights & 0xFFFF) / 1e4, 1e-4), 1);
    if (key->flags & WEIGHTED_NEXT_IN) next->weight_in = fmin(fmax((weights >> 16) / 1e4, 1e-4), 1);
    key->slope_out = data[0] / second;
    next->slope_in = data[1] / second;
    if (key->flags & STORED_SLOPES) return;
    key->slope_in = automatic_slope(curve, i, -key->slope_in * second, second);
    key->slope_out = automatic_slope(curve, i, data[0], second);
}

static uint32_t bits_of(double whole) {
    return fabs(whole) <= UINT32_MAX ? (uint32_t)(int64_t)whole : 0;
}

/* From version 7.2, text gives each float's bits as an integer. */
static float attribute(const fbx_file *file, double stored) {
    float value = (float)stored;
    uint32_t bits = bits_of(stored);
    if (file->text && file->version >= 7200 && stored == floor(stored))
        memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

/* Keys come in runs that share their attributes. With none they are linear. */
static bool read_attributes(fbx_file *file, const fbx_record *record, fbx_curve *curve,
                            double second) {
    fbx_array flags = sio_fbx_array(file, record, "KeyAttrFlags");
    fbx_array data = sio_fbx_untidy_array(file, record, "KeyAttrDataFloat");
    fbx_array runs = sio_fbx_array(file, record, "KeyAttrRefCount");
    if (runs.count != flags.count)
        return sio_fbx_fail(file, record, "%zu KeyAttrFlags for %zu KeyAttrRefCounts", flags.count,
                            runs.count);
    size_t run = 0;
    double run_end = runs.count ? runs.items[0] : 0;
    for (size_t i = 0; i < curve->count; i++) {
        while ((double)i >= run_end && run + 1 < runs.count) run_end += runs.items[++run];
        float own[4] = {0};
        for (size_t k = 0; k < 4 && run * 4 + k < data.count; k++)
            own[k] = attribute(file, data.items[run * 4 + k]);
        curve->keys[i].flags = flags.count ? bits_of(flags.items[run]) : 0;
        set_tangents(curve, i, own, second);
    }
    sio_free(file->job, flags.items);
    sio_free(file->job, data.items);
    sio_free(file->job, runs.items);
    return sio_ok(file->job);
}

static fbx_beyond read_beyond(fbx_file *file, const fbx_record *record) {
    fbx_value type = sio_fbx_value(file, sio_fbx_child(record, "Type"), 0);
    double cycles = sio_fbx_number(file, sio_fbx_child(record, "Repetition"), 0, -1);
    return (fbx_beyond){type.bytes.size ? type.bytes.data[0] : (int)(type.id & 0xFF),
                        cycles < 0 ? INFINITY : floor(cycles)};
}

static bool is_constant(const fbx_curve *curve) {
    for (const fbx_key *key = curve->keys + 1; key < curve->keys + curve->count; key++) {
        if (key->value != key[-1].value || key->slope_in != 0 || key[-1].slope_out != 0)
            return false;
    }
    return true;
}

fbx_curve *sio_fbx_read_curve(fbx_file *file, const fbx_record *record, double second) {
    fbx_array times = sio_fbx_array(file, record, "KeyTime");
    sio_within(file->job, SIO_KEYS, (double)times.count, "a curve has %zu keys, which is more",
               times.count);
    fbx_array values = sio_fbx_array(file, record, "KeyValueFloat");
    if (times.count != values.count)
        sio_fbx_fail(file, record, "%zu key times for %zu values", times.count, values.count);
    fbx_curve *curve = sio_allocate(file->job, 1, sizeof *curve);
    fbx_key *keys = sio_allocate(file->job, times.count, sizeof *keys);
    if (!curve || !keys) return NULL;
    *curve = (fbx_curve){.keys = keys, .count = times.count, .hash = SIO_HASH_START};
    for (size_t i = 0; i < times.count && i < values.count; i++) {
        keys[i] = (fbx_key){.time = times.items[i], .value = (float)values.items[i]};
        if (i == 0) continue;
        if (keys[i].time < keys[i - 1].time)
            sio_fbx_fail(file, record, "key %zu is at %g s, before key %zu at %g s", i,
                         keys[i].time / second, i - 1, keys[i - 1].time / second);
        curve->jumps = curve->jumps || keys[i].time == keys[i - 1].time;
    }
    sio_free(file->job, times.items);
    sio_free(file->job, values.items);
    if (!sio_ok(file->job) || !read_attributes(file, record, curve, second)) return NULL;
    if (curve->count && is_constant(curve)) {
        *curve = (fbx_curve){.keys = keys, .count = 1};
        curve->hash = sio_hash(SIO_HASH_START, &keys->value, sizeof keys->value);
        return curve;
    }
    sio_fbx_earn_steps(file, curve->count);
    curve->before = read_beyond(file, sio_fbx_child(record, "Pre-Extrapolation"));
    curve->after = read_beyond(file, sio_fbx_child(record, "Post-Extrapolation"));
    curve->jumps = curve->jumps || curve->before.mode == REPEAT || curve->after.mode == REPEAT;
    for (size_t i = 0; i < curve->count; i++)
        curve->hash = sio_hash(curve->hash, &keys[i], offsetof(fbx_key, flags));
    return sio_ok(file->job) ? curve : NULL;
}

static double bezier(double a, double b, double c, double d, double t) {
    double u = 1 - t;
    return u * u * (a * u + 3 * b * t) + t * t * (3 * c * u + d * t);
}

static double between(const fbx_key *a, const fbx_key *b, double time) {
    if (a->flags & HELD) return a->flags & HOLDS_NEXT && time > a->time ? b->value : a->value;
    double span = b->time - a->time, t = (time - a->time) / span;
    if (!(a->flags & CUBIC)) return a->value + (b->value - a->value) * t;
    if (t > 0 && (a->weight_out != THIRD || b->weight_in != THIRD)) {
        /* Weights bend time too, so the curve's parameter has to be searched for. */
        double wanted = t, step = t = 0.5;
        for (int i = 0; i < 40; i++) {
            step /= 2;
            t += bezier(0, a->weight_out, 1 - b->weight_in, 1, t) < wanted ? step : -step;
        }
    }
    return bezier(a->value, a->value + a->slope_out * a->weight_out * span,
                  b->value - b->slope_in * b->weight_in * span, b->value, t);
}

/* The last key at or before the time, or else the first. */
static size_t find_key(const fbx_curve *curve, double time) {
    size_t low = 0, high = curve->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(curve->keys[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

static double within(const fbx_curve *curve, double time) {
    size_t i = find_key(curve, time);
    const fbx_key *key = &curve->keys[i];
    return i + 1 == curve->count || time < key->time ? key->value : between(key, key + 1, time);
}

static double period_of(const fbx_curve *curve) {
    return curve->keys[curve->count - 1].time - curve->keys[0].time;
}

static double most_cycles(const fbx_curve *curve, fbx_beyond side) {
    bool repeats = side.mode == REPEAT || side.mode == REPEAT_ONWARDS || side.mode == MIRROR;
    return repeats && period_of(curve) >= 1 ? side.most_cycles : 0;
}

static bool runs_backwards(const fbx_curve *curve, double cycle) {
    return (cycle < 0 ? curve->before : curve->after).mode == MIRROR && fmod(cycle, 2) != 0;
}

/* Which repeat of the keys the time falls in; they themselves are cycle 0. */
static double cycle_at(const fbx_curve *curve, double time) {
    double cycle = floor((time - curve->keys[0].time) / fmax(period_of(curve), 1));
    return fmin(fmax(cycle, -most_cycles(curve, curve->before)), most_cycles(curve, curve->after));
}

double sio_fbx_curve_at(const fbx_curve *curve, double time) {
    const fbx_key *first = curve->keys, *last = first + curve->count - 1;
    if (first == last) return first->value;
    if (time >= first->time && time <= last->time) return within(curve, time);
    int mode = (time < first->time ? curve->before : curve->after).mode;
    if (mode == SLOPE)
        return time < first->time ? first->value + first->slope_out * (time - first->time)
                                  : last->value + last->slope_in * (time - last->time);
    double cycle = cycle_at(curve, time), into = time - first->time - cycle * period_of(curve);
    double value =
        within(curve, runs_backwards(curve, cycle) ? last->time - into : first->time + into);
    return mode == REPEAT_ONWARDS ? value + cycle * (last->value - first->value) : value;
}

bool sio_fbx_curve_times(sio_job *job, const fbx_curve *curve, double start, double stop,
                         sio_list *times) {
    if (curve->count < 2) return true;
    const fbx_key *keys = curve->keys, *last = keys + curve->count - 1;
    double first_cycle = cycle_at(curve, start), cycles = cycle_at(curve, stop) - first_cycle + 1;
    for (uint64_t n = 0; (double)n < cycles && sio_charge(job, 1, sizeof(double)); n++) {
        double cycle = first_cycle + (double)n, shift = cycle * period_of(curve);
        bool backwards = runs_backwards(curve, cycle);
        for (const fbx_key *key = keys + (backwards ? 0 : find_key(curve, start - shift));
             key <= last; key++) {
            double time = shift + (backwards ? last->time - (key->time - keys->time) : key->time);
            if (time >= stop && !backwards) break;
            double *added =
                time > start && time < stop ? sio_append(job, times, 1, sizeof time) : NULL;
            if (added) *added = time;
        }
    }
    return sio_ok(job);
}
