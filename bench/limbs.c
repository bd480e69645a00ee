#include "limbs.h"

#include <math.h>

/* Each frame has a stream of random numbers, from this one up. */
enum { FIRST_STREAM = 1 << 29 };

#define UNREACHABLE_SHARE 0.25

typedef struct vector {
    double x, y, z;
} vector;

static vector plus(vector a, vector b, double times) {
    return (vector){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double length(vector v) {
    return sqrt(dot(v, v));
}

static vector unit(vector v) {
    return plus((vector){0}, v, 1 / length(v));
}

static vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static vector column(const reference_matrix *m, int index) {
    return (vector){m->rows[0][index], m->rows[1][index], m->rows[2][index]};
}

static sinew_vec3 rounded(vector v) {
    return (sinew_vec3){(float)v.x, (float)v.y, (float)v.z};
}

typedef struct dice {
    uint64_t stream, index;
} dice;

static double between(dice *d, double low, double high) {
    return low + (high - low) * random_at(d->stream, d->index++);
}

static vector any_direction(dice *d) {
    double y = between(d, -1, 1), angle = between(d, 0, 2 * acos(-1)), radius = sqrt(1 - y * y);
    return (vector){radius * cos(angle), y, radius * sin(angle)};
}

static sinew_vec3 opening_axis(dice *d, const reference_matrix *middle, vector upper,
                               vector lower) {
    vector axis = cross(unit(lower), unit(upper));
    if (length(axis) < 1e-9) axis = cross(upper, any_direction(d));
    return rounded(unit((vector){dot(axis, column(middle, 0)), dot(axis, column(middle, 1)),
                                 dot(axis, column(middle, 2))}));
}

static limb_goal draw_goal(dice *d, const reference_matrix *model, const limb *l) {
    vector root = column(&model[l->root], 3), middle = column(&model[l->middle], 3);
    vector upper = plus(middle, root, -1), lower = plus(column(&model[l->end], 3), middle, -1);
    double a = length(upper), b = length(lower), least = fabs(a - b), most = a + b;

    vector line = unit(plus(unit(plus(upper, lower, 1)), any_direction(d), 0.8));
    vector side = unit(cross(line, any_direction(d)));
    vector pole = plus(plus((vector){0}, side, most), line, most * between(d, -1, 1));
    double distance = between(d, 0, 1) < UNREACHABLE_SHARE
                          ? most * between(d, 1.02, 1.5)
                          : least + (most - least) * between(d, 0.3, 0.98);

    double span = fmin(distance, most), along = (a * a - b * b + span * span) / (2 * span);
    double out = sqrt(fmax(0, a * a - along * along));
    return (limb_goal){.target = rounded(plus(root, line, distance)),
                       .pole = rounded(plus(root, pole, 1)),
                       .middle = rounded(plus(plus(root, line, along), side, out)),
                       .end = rounded(plus(root, line, span)),
                       .pole_direction = rounded(pole),
                       .opening_axis = opening_axis(d, &model[l->middle], upper, lower)};
}

static void find_model(limb_poses *p, const sinew_transform *locals) {
    const subject *s = p->subject;
    for (uint32_t i = 0; i < s->bone_count; i++)
        p->locals[i] = reference_from_transform(&locals[i]);
    reference_to_model(s->bones, s->bone_count, p->locals, p->model);
}

void limb_poses_draw(limb_poses *p, uint32_t frame) {
    const subject *s = p->subject;
    dice d = {FIRST_STREAM + frame, 0};
    sinew_error error;
    for (uint32_t i = 0; i < p->count; i++) {
        limb_pose *pose = &p->items[i];
        pose->clip = s->sets[i % STANDARD_SETS].compressed[i / STANDARD_SETS % SET_SIZE];
        pose->time = between(&d, 0, sinew_clip_duration(pose->clip));
        require(sinew_pose_sample(p->sampled, pose->clip, pose->time, &error), &error);
        for (uint32_t bone = 0; bone < s->bone_count; bone++)
            pose->locals[bone] = sinew_pose_get_local(p->sampled, (sinew_mesh_bone){(int32_t)bone});
        find_model(p, pose->locals);
        for (int k = 0; k < LIMB_COUNT; k++) pose->goals[k] = draw_goal(&d, p->model, &s->limbs[k]);
    }
}

limb_poses *limb_poses_create(const subject *s, uint32_t count) {
    limb_poses *p = new_array(1, sizeof *p);
    *p = (limb_poses){.subject = s,
                      .items = new_array(count, sizeof *p->items),
                      .count = count,
                      .locals = new_array(s->bone_count, sizeof *p->locals),
                      .model = new_array(s->bone_count, sizeof *p->model)};
    for (uint32_t i = 0; i < count; i++)
        p->items[i].locals = new_array(s->bone_count, sizeof(sinew_transform));
    sinew_error error;
    require(sinew_pose_create(s->mesh, &p->sampled, &error), &error);
    return p;
}

void limb_poses_destroy(limb_poses *p) {
    for (uint32_t i = 0; i < p->count; i++) free_array(p->items[i].locals);
    sinew_pose_destroy(p->sampled);
    free_array(p->items);
    free_array(p->locals);
    free_array(p->model);
    free_array(p);
}

static bool is_turned(const subject *s, int32_t bone) {
    for (const limb *l = s->limbs; l < s->limbs + LIMB_COUNT; l++)
        if (bone == l->root || bone == l->middle) return true;
    return false;
}

static bool only_turned(const sinew_transform *before, const sinew_transform *after, bool turned) {
    reference_transform a = reference_from_transform(before), b = reference_from_transform(after);
    const double *q = b.channels[SINEW_CHANNEL_ROTATION];
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (turned && channel == SINEW_CHANNEL_ROTATION) continue;
        for (int i = 0; i < 4; i++)
            if (a.channels[channel][i] != b.channels[channel][i]) return false;
    }
    return fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 1e-4;
}

static double miss(const reference_matrix *joint, sinew_vec3 place) {
    return length(plus(column(joint, 3), (vector){place.x, place.y, place.z}, -1));
}

double limb_pose_error(limb_poses *p, uint32_t index, const sinew_transform *solved) {
    const subject *s = p->subject;
    const limb_pose *pose = &p->items[index];
    for (uint32_t i = 0; i < s->bone_count; i++)
        if (!only_turned(&pose->locals[i], &solved[i], is_turned(s, (int32_t)i))) return INFINITY;
    find_model(p, solved);
    double worst = 0;
    for (int k = 0; k < LIMB_COUNT; k++) {
        worst = fmax(worst, miss(&p->model[s->limbs[k].middle], pose->goals[k].middle));
        worst = fmax(worst, miss(&p->model[s->limbs[k].end], pose->goals[k].end));
    }
    return worst;
}
