/* A turn and a shift in doubles, for root motion, which is summed over a long time. */
#ifndef SN_POSE_RIGID_H
#define SN_POSE_RIGID_H

#include "base/maths.h"

typedef struct sn_rigid {
    double t[3], q[4];
} sn_rigid;

#define SN_NO_MOTION ((sn_rigid){{0, 0, 0}, {0, 0, 0, 1}})

static inline void sn_rigid_turn(const double q[4], double sign, const double v[3], double out[3]) {
    double x = q[1] * v[2] - q[2] * v[1], y = q[2] * v[0] - q[0] * v[2],
           z = q[0] * v[1] - q[1] * v[0], w = sign * q[3];
    out[0] = v[0] + 2 * (w * x + q[1] * z - q[2] * y);
    out[1] = v[1] + 2 * (w * y + q[2] * x - q[0] * z);
    out[2] = v[2] + 2 * (w * z + q[0] * y - q[1] * x);
}

/* With a sign of -1, `a` is inverted. */
static inline void sn_rigid_multiply(const double a[4], double sign, const double b[4],
                                     double out[4]) {
    double x = sign * a[0], y = sign * a[1], z = sign * a[2], w = a[3];
    out[0] = (w * b[0] + x * b[3]) + (y * b[2] - z * b[1]);
    out[1] = (w * b[1] + y * b[3]) + (z * b[0] - x * b[2]);
    out[2] = (w * b[2] + z * b[3]) + (x * b[1] - y * b[0]);
    out[3] = (w * b[3] - x * b[0]) - (y * b[1] + z * b[2]);
}

static inline void sn_rigid_normalize(sn_rigid *m) {
    double square =
        (m->q[0] * m->q[0] + m->q[1] * m->q[1]) + (m->q[2] * m->q[2] + m->q[3] * m->q[3]);
    if (square < 1e-20) m->q[3] = square = 1;
    double scale = 1 / sqrt(square);
    for (int i = 0; i < 4; i++) m->q[i] *= scale;
}

/* `a`, and then `b` in the frame that `a` leaves. */
static inline sn_rigid sn_rigid_then(const sn_rigid *a, const sn_rigid *b) {
    sn_rigid result;
    sn_rigid_turn(a->q, 1, b->t, result.t);
    for (int i = 0; i < 3; i++) result.t[i] += a->t[i];
    sn_rigid_multiply(a->q, 1, b->q, result.q);
    return result;
}

/* The step from `a` to `b`, in the frame of `a`. */
static inline sn_rigid sn_rigid_between(const sn_rigid *a, const sn_rigid *b) {
    sn_rigid result;
    const double shift[3] = {b->t[0] - a->t[0], b->t[1] - a->t[1], b->t[2] - a->t[2]};
    sn_rigid_turn(a->q, -1, shift, result.t);
    sn_rigid_multiply(a->q, -1, b->q, result.q);
    return result;
}

/* `start`, and then `lap` a whole number of times. */
static inline sn_rigid sn_rigid_repeat(sn_rigid start, sn_rigid lap, double times) {
    for (uint64_t left = (uint64_t)sn_min(times, 1e18); left; left >>= 1) {
        if (left & 1) start = sn_rigid_then(&start, &lap);
        lap = sn_rigid_then(&lap, &lap);
        sn_rigid_normalize(&lap);
    }
    return start;
}

static inline sn_rigid sn_rigid_from(sinew_vec3 t, sinew_quat q) {
    return (sn_rigid){{t.x, t.y, t.z}, {q.x, q.y, q.z, q.w}};
}

static inline sinew_transform sn_rigid_to_transform(const sn_rigid *m) {
    return (sinew_transform){{(float)m->t[0], (float)m->t[1], (float)m->t[2]},
                             {(float)m->q[0], (float)m->q[1], (float)m->q[2], (float)m->q[3]},
                             {1, 1, 1}};
}

#endif
