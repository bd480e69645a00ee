/* Inertialization and dead blending. */
#include "plain.h"

#define PI 3.14159265358979323846

/* Over a shorter step, a velocity is mostly the rounding of the two poses. */
#define SHORTEST_STEP 4e-3

static double decay(double x0, double change, double step, double duration, double e) {
    double v0 = step > 0 ? fmin(change / step, 0) : 0;
    double T = v0 < 0 ? fmin(duration, -5 * x0 / v0) : duration;
    if (e >= T) return 0;
    double a = fmax(0, (-8 * v0 * T - 20 * x0) / (T * T));
    double A = -(a * T * T + 6 * v0 * T + 12 * x0) / (2 * pow(T, 5));
    double B = (3 * a * T * T + 16 * v0 * T + 30 * x0) / (2 * pow(T, 4));
    double C = -(3 * a * T * T + 12 * v0 * T + 20 * x0) / (2 * pow(T, 3));
    return A * pow(e, 5) + B * pow(e, 4) + C * pow(e, 3) + a * e * e / 2 + v0 * e + x0;
}

static vec scaled(vec v, double by) {
    return plus((vec){0}, v, by);
}

static vec offset_of(const inertia *s, double duration, vec last, vec before, vec input) {
    vec offset = plus(last, input, -1);
    double x0 = sqrt(dot(offset, offset));
    if (x0 < 1e-6) return (vec){0};
    double change = x0 - dot(plus(before, input, -1), offset) / x0;
    return scaled(offset, decay(x0, change, s->step, duration, s->blend.elapsed) / x0);
}

/* The axis times the angle, the shorter way round. */
static vec logarithm(vec q, bool *doubtful) {
    *doubtful |= fabs(q.w) < 0.005;
    vec axis = scaled((vec){q.x, q.y, q.z, 0}, q.w < 0 ? -1 : 1);
    double sine = sqrt(dot(axis, axis));
    return scaled(axis, sine > 0 ? 2 * atan2(sine, fabs(q.w)) / sine : 0);
}

static vec exponential(vec turn) {
    double angle = sqrt(dot(turn, turn));
    vec q = scaled(turn, angle > 0 ? sin(angle / 2) / angle : 0);
    q.w = cos(angle / 2);
    return q;
}

static vec turn_of(const inertia *s, double duration, int bone, bool *doubtful) {
    vec undo = inverse(s->input.bones[bone].q);
    vec turn = logarithm(multiply(s->last.bones[bone].q, undo), doubtful);
    double x0 = sqrt(dot(turn, turn));
    if (x0 < 1e-6) return (vec){.w = 1};
    vec before = multiply(s->before.bones[bone].q, undo);
    double change = remainder(x0 - 2 * atan2(dot(before, turn) / x0, before.w), 2 * PI);
    *doubtful |= fabs(change) > PI - 0.01;
    return exponential(scaled(turn, decay(x0, change, s->step, duration, s->blend.elapsed) / x0));
}

static double smoothstep(double u) {
    return 3 * u * u - 2 * u * u * u;
}

static bool is_listed(item list, int index) {
    EACH_ITEM(name, list) {
        if ((int)index_in(sinew_item_text(name)) == index) return true;
    }
    return false;
}

static void smooth(const plain *p, const node *n, pose *out) {
    const inertia *s = n->inertia;
    bool dead = same(text(n->item, "method", ""), "dead_blend");
    double e = s->blend.elapsed, k = number(n->item, "half_life", 0.1);
    /* How many times the last step's movement a dead blend has coasted on. */
    double coast = s->step > 0 ? k / log(2) * (1 - exp2(-e / k)) / s->step : 0;
    out->doubtful |= s->last.doubtful || s->before.doubtful || s->input.doubtful ||
                     (s->step > 0 && s->step < SHORTEST_STEP);
    for (int i = 0; i < GEN_BONES; i++) {
        double duration = s->blend.duration * profile_factor(p, s->blend.profile, i);
        if (e >= duration || is_listed(get(n->item, "exclude_bones"), i)) continue;
        transform last = s->last.bones[i], before = s->before.bones[i], *bone = &out->bones[i];
        if (dead) {
            vec turn = logarithm(multiply(last.q, inverse(before.q)), &out->doubtful);
            transform coasted = {plus(last.t, plus(last.t, before.t, -1), coast),
                                 multiply(exponential(scaled(turn, coast)), last.q),
                                 plus(last.s, plus(last.s, before.s, -1), coast)};
            *bone = blend_bone(coasted, *bone, smoothstep(e / duration), &out->doubtful);
            continue;
        }
        bone->t = plus(bone->t, offset_of(s, duration, last.t, before.t, s->input.bones[i].t), 1);
        bone->s = plus(bone->s, offset_of(s, duration, last.s, before.s, s->input.bones[i].s), 1);
        bone->q = multiply(turn_of(s, duration, i, &out->doubtful), bone->q);
    }
    for (int i = 0; i < GEN_CURVES; i++) {
        if (is_listed(get(n->item, "exclude_curves"), i)) continue;
        vec last = {.x = s->last.curves[i]}, before = {.x = s->before.curves[i]};
        double coasted = last.x + (last.x - before.x) * coast, *value = &out->curves[i];
        if (dead) {
            *value = coasted + (*value - coasted) * smoothstep(e / s->blend.duration);
        } else {
            *value +=
                offset_of(s, s->blend.duration, last, before, (vec){.x = s->input.curves[i]}).x;
        }
        if (!out->present[i] && (s->last.present[i] || s->before.present[i] || s->input.present[i]))
            out->present[i] = EITHER;
    }
}

void inertialize(plain *p, node *n, pose *input) {
    inertia *s = n->inertia;
    if (s->evaluated_in == p->frame.number) {
        *input = s->outputs[0];
        return;
    }
    if (s->evaluated_in + 1 != p->frame.number) {
        /* It was updated with no weight. Whether it was evaluated then is the library's choice. */
        s->outputs[0].doubtful = s->outputs[1].doubtful = s->last.doubtful = true;
        if (!s->stored) s->outputs[0] = *input, s->outputs[0].doubtful = true, s->stored = 1;
    }
    if (s->requested && s->stored) {
        s->running = true;
        s->blend = s->request;
        s->last = s->outputs[0];
        s->step = s->stored == 2 && s->gap > EPSILON ? s->gap : 0;
        s->before = s->outputs[s->step > 0];
        s->input = *input;
        s->blend.elapsed = p->frame.dt;
    } else {
        s->blend.elapsed += p->frame.dt;
    }
    s->running = s->running && s->blend.elapsed < s->blend.duration;
    if (s->running) smooth(p, n, input);

    s->outputs[1] = s->outputs[0];
    s->outputs[0] = *input;
    s->stored += s->stored < 2;
    s->gap = s->since;
    s->since = 0;
    s->requested = false;
    s->evaluated_in = p->frame.number;
}
