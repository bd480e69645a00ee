#include "footing.h"

#include "recording.h"

#include <math.h>

/* As shares of the model's size. */
#define NEAR_THE_FLOOR 0.02
#define DEEPEST 0.01

/* Of the error that unplaced feet have. A swinging foot eases over the ground, so some is left. */
#define MOST_LEFT 0.25

/* Under the ankle and under each child of it, on the floor of the reference pose. */
static sinew_vec3 sole_point(const subject *s, int32_t bone) {
    sinew_matrix model = sinew_matrix_identity(), inverse;
    for (int32_t i = bone; i != SINEW_NONE; i = s->bones[i].parent) {
        sinew_matrix local = sinew_matrix_from_transform(s->bones[i].reference);
        model = sinew_matrix_multiply(&local, &model);
    }
    if (!sinew_matrix_invert(&model, &inverse)) return (sinew_vec3){0};
    sinew_vec3 joint = sinew_matrix_translation(&model);
    return sinew_matrix_point(&inverse, (sinew_vec3){joint.x, 0, joint.z});
}

static sinew_vec3 point_in(const reference_matrix *m, sinew_vec3 p) {
    float out[3];
    for (int i = 0; i < 3; i++)
        out[i] = (float)(m->rows[i][0] * p.x + m->rows[i][1] * p.y + m->rows[i][2] * p.z +
                         m->rows[i][3]);
    return (sinew_vec3){out[0], out[1], out[2]};
}

static double height_over(const terrain *ground, const sinew_matrix *place, sinew_vec3 point) {
    point = sinew_matrix_point(place, point);
    return point.y - terrain_height(ground, point.x, point.z);
}

void footing_add(footing *f, const workload *w, uint32_t item, const reference_matrix *expected,
                 const reference_matrix *actual) {
    const subject *s = w->subject;
    const terrain *ground = &w->game->ground;
    sinew_matrix place = sinew_matrix_from_transform(w->recording->host.places[item]);
    for (const limb *leg = s->limbs; leg < s->limbs + LEG_COUNT; leg++) {
        double wanted = INFINITY, placed = INFINITY, unplaced = INFINITY;
        for (int32_t bone = leg->end; bone < (int32_t)s->bone_count; bone++) {
            if (bone != leg->end && s->bones[bone].parent != leg->end) continue;
            sinew_vec3 sole = sole_point(s, bone), posed = point_in(&expected[bone], sole);
            wanted = fmin(wanted, fmax(posed.y, 0));
            unplaced = fmin(unplaced, height_over(ground, &place, posed));
            placed = fmin(placed, height_over(ground, &place, point_in(&actual[bone], sole)));
        }
        f->deepest = fmax(f->deepest, -placed);
        if (wanted > NEAR_THE_FLOOR * s->size) continue;
        f->placed += fabs(placed - wanted);
        f->unplaced += fabs(unplaced - wanted);
        f->feet++;
    }
}

bool footing_is_right(const footing *f, double size) {
    return f->placed < MOST_LEFT * f->unplaced && f->deepest < DEEPEST * size;
}

static double distance(const reference_matrix *a, const reference_matrix *b) {
    double square = 0;
    for (int i = 0; i < 3; i++) square += pow(a->rows[i][3] - b->rows[i][3], 2);
    return sqrt(square);
}

/* Children first, since each is measured from its parent as the reference has it. */
static void adopt_leg(const subject *s, int32_t hip, const reference_matrix *actual,
                      reference_matrix *expected) {
    for (int32_t bone = (int32_t)s->bone_count - 1; bone >= hip; bone--) {
        if (!is_below(s, bone, hip)) continue;
        int32_t parent = s->bones[bone].parent;
        double wanted = distance(&expected[bone], &expected[parent]);
        double length = distance(&actual[bone], &actual[parent]);
        for (int i = 0; i < 3; i++) {
            double from = actual[parent].rows[i][3], way = actual[bone].rows[i][3] - from;
            for (int k = 0; k < 3; k++) expected[bone].rows[i][k] = actual[bone].rows[i][k];
            if (bone != hip)
                expected[bone].rows[i][3] = from + (length > 0 ? way * wanted / length : 0);
        }
    }
}

void footing_adopt(const subject *s, const reference_matrix *actual, reference_matrix *expected) {
    int32_t pelvis = s->limbs[0].root;
    while (!is_below(s, s->limbs[1].root, pelvis)) pelvis = s->bones[pelvis].parent;
    double raise = actual[pelvis].rows[1][3] - expected[pelvis].rows[1][3];
    for (int32_t bone = pelvis; bone < (int32_t)s->bone_count; bone++)
        if (is_below(s, bone, pelvis)) expected[bone].rows[1][3] += raise;
    for (int k = 0; k < LEG_COUNT; k++) adopt_leg(s, s->limbs[k].root, actual, expected);
}
