#include "oracle.h"

#include <math.h>
#include <string.h>

enum { T, Q, S, MOST_TERMS = 8 };

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void normalize(double *q) {
    double length = sqrt(dot(q, q));
    for (int i = 0; i < 4; i++) q[i] /= length;
}

static void multiply(const double *a, const double *b, double *out) {
    double product[4] = {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
                         a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
                         a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
                         a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
    memcpy(out, product, sizeof product);
}

static double time_of(const sinew_track *track, uint32_t key) {
    return track->times ? track->times[key] : key * track->frame_time;
}

void oracle_track(const sinew_track *track, double time, double value[4]) {
    size_t width = track->channel == SINEW_CHANNEL_CURVE ? 1 : track->channel == Q ? 4 : 3;
    bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC;
    bool step = track->interpolation == SINEW_INTERPOLATION_STEP;
    uint32_t key = 0;
    while (key + 1 < track->key_count && time_of(track, key + 1) <= time + (step ? 1e-5 : 0)) key++;
    bool held = step || key + 1 == track->key_count || time <= time_of(track, key);
    double span = held ? 1 : time_of(track, key + 1) - time_of(track, key);
    double u = held ? 0 : (time - time_of(track, key)) / span;
    const float *a = track->values + (cubic ? 3 * key + 1 : key) * width;
    const float *b = held ? a : a + (cubic ? 3 : 1) * width;

    double from = 1 - u, to = u;
    if (width == 4 && !cubic) {
        double p[4] = {a[0], a[1], a[2], a[3]}, q[4] = {b[0], b[1], b[2], b[3]};
        double angle = acos(fmin(fabs(dot(p, q)), 1));
        if (angle > 1e-6) from = sin((1 - u) * angle), to = sin(u * angle);
        if (dot(p, q) < 0) to = -to;
    }
    memset(value, 0, sizeof(double[4]));
    for (size_t i = 0; i < width; i++) {
        value[i] = !cubic ? from * a[i] + to * b[i]
                          : (2 * u * u * u - 3 * u * u + 1) * a[i] +
                                (u * u * u - 2 * u * u + u) * span * (a + width)[i] +
                                (3 * u * u - 2 * u * u * u) * b[i] +
                                (u * u * u - u * u) * span * (b - width)[i];
    }
    if (width == 4) normalize(value);
}

static void set_rest(const sinew_mesh *mesh, bool additive, oracle_pose *pose) {
    memset(pose, 0, sizeof *pose);
    for (uint32_t i = 0; i < sinew_mesh_bone_count(mesh); i++) {
        sinew_transform r = sinew_mesh_get_bone(mesh, (sinew_mesh_bone){(int32_t)i}).reference;
        if (additive) r = sinew_transform_identity();
        double bone[3][4] = {{r.translation.x, r.translation.y, r.translation.z},
                             {r.rotation.x, r.rotation.y, r.rotation.z, r.rotation.w},
                             {r.scale.x, r.scale.y, r.scale.z}};
        memcpy(pose->bones[i], bone, sizeof bone);
    }
}

static double length_of(sinew_bone bone) {
    sinew_vec3 t = bone.reference.translation;
    return sqrt((double)t.x * t.x + (double)t.y * t.y + (double)t.z * t.z);
}

static void sample(const sinew_mesh *mesh, const sinew_clip *clip, double time, oracle_pose *pose) {
    sinew_clip_info info = sinew_clip_get_info(clip);
    set_rest(mesh, info.additive, pose);
    for (uint32_t i = 0; i < info.track_count; i++) {
        sinew_track track = sinew_clip_get_track(clip, i);
        double value[4];
        oracle_track(&track, fmax(0, fmin(time, sinew_clip_duration(clip))), value);
        if (track.channel == SINEW_CHANNEL_CURVE) {
            int32_t curve = sinew_mesh_find_curve(mesh, track.name);
            if (curve >= 0) pose->curves[curve] = value[0], pose->present[curve] = true;
            continue;
        }
        sinew_mesh_bone index = sinew_mesh_find_bone(mesh, track.name);
        sinew_bone bone = sinew_mesh_get_bone(mesh, index);
        sinew_translation_mode mode = track.channel == T ? bone.translation_mode : 0;
        if (index.index == SINEW_NONE || mode == SINEW_TRANSLATION_REFERENCE) continue;
        double animated_on = sinew_clip_bone_length(clip, sinew_mesh_to_skeleton(mesh, index));
        double scale = mode == SINEW_TRANSLATION_SCALED ? length_of(bone) / animated_on : 1;
        for (int k = 0; k < 4; k++) pose->bones[index.index][track.channel][k] = value[k] * scale;
    }
}

/* value = value * kept + other * weight, with a rotation brought to value's side first. */
static void accumulate(oracle_pose *pose, int channel, double *value, double kept,
                       const double *other, double weight) {
    if (channel == Q && kept * weight > 0 && dot(value, value) > 0) {
        pose->ambiguous |= fabs(dot(value, other)) < 0.005 * sqrt(dot(value, value));
        if (dot(value, other) < 0) weight = -weight;
    }
    for (int k = 0; k < 4; k++) value[k] = value[k] * kept + other[k] * weight;
}

typedef struct sum {
    oracle_pose terms[MOST_TERMS];
    double weights[MOST_TERMS];
    int count;
} sum;

static void close_sum(const sinew_mesh *mesh, bool additive, sum *s, oracle_pose *pose) {
    double total = 0;
    for (int t = 0; t < s->count; t++) total += s->weights[t] > 1e-5 ? s->weights[t] : 0;
    set_rest(mesh, additive, pose);
    if (total > 0) memset(pose, 0, sizeof *pose);
    for (int t = 0; t < s->count; t++) {
        if (s->weights[t] <= 1e-5) continue;
        const oracle_pose *term = &s->terms[t];
        pose->ambiguous |= term->ambiguous;
        for (uint32_t i = 0; i < 3 * sinew_mesh_bone_count(mesh); i++) {
            accumulate(pose, (int)(i % 3), pose->bones[i / 3][i % 3], 1, term->bones[i / 3][i % 3],
                       s->weights[t] / total);
        }
        for (int c = 0; c <= SCENE_MORPHS; c++) {
            pose->curves[c] += term->curves[c] * s->weights[t] / total;
            pose->present[c] |= term->present[c];
        }
    }
    for (uint32_t i = 0; i < sinew_mesh_bone_count(mesh); i++) normalize(pose->bones[i][Q]);
    s->count = 0;
}

static void combine_bone(uint32_t kind, oracle_pose *pose, double own[3][4], double top[3][4],
                         double weight) {
    if (kind == SINEW_OP_LAYER) {
        for (int c = T; c <= S; c++) accumulate(pose, c, own[c], 1 - weight, top[c], weight);
    } else if (kind == SINEW_OP_ADD) {
        double turn[4] = {0, 0, 0, 1};
        accumulate(pose, Q, turn, 1 - weight, top[Q], weight);
        multiply(own[Q], turn, own[Q]);
        accumulate(pose, T, own[T], 1, top[T], weight);
        for (int k = 0; k < 3; k++) own[S][k] *= 1 + weight * (top[S][k] - 1);
    } else {
        multiply((double[4]){-top[Q][0], -top[Q][1], -top[Q][2], top[Q][3]}, own[Q], own[Q]);
        accumulate(pose, T, own[T], 1, top[T], -1);
        for (int k = 0; k < 3; k++) own[S][k] /= top[S][k];
    }
    normalize(own[Q]);
}

static void combine(const sinew_mesh *mesh, const sinew_op *op, oracle_pose *pose,
                    oracle_pose *top) {
    double weight = op->kind == SINEW_OP_SUBTRACT ? -1 : fmax(0, fmin(op->weight, 1));
    pose->ambiguous |= top->ambiguous;
    for (int32_t i = 0; i < (int32_t)sinew_mesh_bone_count(mesh); i++) {
        sinew_skeleton_bone bone = sinew_mesh_to_skeleton(mesh, (sinew_mesh_bone){i});
        double share = op->source ? sinew_mask_weight(op->source, bone) : 1;
        combine_bone(op->kind, pose, pose->bones[i], top->bones[i], weight * share);
    }
    for (int c = 0; c <= SCENE_MORPHS && weight != 0; c++) {
        if (!top->present[c]) continue;
        pose->curves[c] +=
            weight * (top->curves[c] - (op->kind == SINEW_OP_LAYER) * pose->curves[c]);
        pose->present[c] = true;
    }
}

/* The operation that closes the sum opened at `begin`. */
static uint32_t closing_of(const sinew_op *ops, uint32_t begin) {
    uint32_t at = begin;
    for (int depth = 1; depth > 0;) {
        at++;
        depth += ops[at].kind == SINEW_OP_BEGIN ? 1 : ops[at].kind > SINEW_OP_BEGIN ? -1 : 0;
    }
    return at;
}

/* Whatever comes before a subtraction is full, though the sum ends up additive. */
static bool subtracts_later(const sinew_op *ops, uint32_t from, uint32_t end) {
    for (uint32_t i = from; i < end; i++) {
        if (ops[i].kind == SINEW_OP_BEGIN) i = closing_of(ops, i);
        if (ops[i].kind == SINEW_OP_SUBTRACT) return true;
    }
    return false;
}

static void run(const sinew_mesh *mesh, const sinew_op *ops, uint32_t first, uint32_t end,
                bool ends_additive, oracle_pose *pose) {
    sum s;
    s.count = 0;
    for (uint32_t i = first; i < end; i++) {
        bool additive = ends_additive && !subtracts_later(ops, i, end);
        oracle_pose term;
        if (ops[i].kind == SINEW_OP_CLIP) {
            sample(mesh, ops[i].source, ops[i].time, &term);
        } else if (ops[i].kind == SINEW_OP_BEGIN) {
            uint32_t closing = closing_of(ops, i);
            run(mesh, ops, i + 1, closing, additive || ops[closing].kind == SINEW_OP_ADD, &term);
            i = closing;
        } else {
            set_rest(mesh, additive, &term);
        }
        bool combines = ops[i].kind > SINEW_OP_END;
        if (combines) {
            close_sum(mesh, additive, &s, pose);
            combine(mesh, &ops[i], pose, &term);
        }
        s.terms[s.count] = combines ? *pose : term;
        s.weights[s.count++] = combines ? 1 : ops[i].weight;
    }
    close_sum(mesh, ends_additive, &s, pose);
}

void oracle_plan(const sinew_mesh *mesh, const sinew_op *ops, uint32_t count, oracle_pose *pose) {
    run(mesh, ops, 0, count, false, pose);
}

void oracle_model(const sinew_mesh *mesh, const oracle_pose *pose, oracle_matrix *model) {
    static const oracle_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    for (int32_t b = 0; b < (int32_t)sinew_mesh_bone_count(mesh); b++) {
        const double(*bone)[4] = pose->bones[b];
        int32_t parent = sinew_mesh_get_bone(mesh, (sinew_mesh_bone){b}).parent;
        const oracle_matrix *above = b ? &model[parent] : &identity;
        for (int j = 0; j < 4; j++) {
            /* An axis is turned as q * v * conjugate(q). */
            double column[4] = {0};
            column[j] = bone[S][j];
            multiply(bone[Q], column, column);
            multiply(column, (double[4]){-bone[Q][0], -bone[Q][1], -bone[Q][2], bone[Q][3]},
                     column);
            if (j == 3) memcpy(column, bone[T], sizeof column);
            column[3] = j == 3;
            for (int i = 0; i < 3; i++) model[b].rows[i][j] = dot(above->rows[i], column);
        }
    }
}

double oracle_gap(const oracle_matrix *want, const sinew_matrix *got, uint32_t count) {
    double gap = 0;
    for (uint32_t i = 0; i < 12 * count; i++) {
        double apart =
            fabs(want[i / 12].rows[i / 4 % 3][i % 4] - got[i / 12].rows[i / 4 % 3][i % 4]);
        if (isnan(apart)) return INFINITY;
        gap = fmax(gap, apart);
    }
    return gap;
}
