#include "footing.h"

#include "recording.h"

#include <math.h>

/* As shares of the model's size. */
#define ON_THE_FLOOR 0.002
#define DEEPEST 0.01
#define HIGHEST_ANKLE 0.1

/* Of the error that unplaced feet have. Some is left, since a moving foot eases over the ground. */
#define MOST_LEFT 0.1

/* A heel and a toe's tip stick out by this share of the way from the ankle to the toe joint. */
#define OVERHANG 0.35f

typedef struct sole_point {
    int32_t bone;
    sinew_vec3 offset;
} sole_point;

enum { SOLE_POINTS = 3 };

static sinew_matrix resting_matrix(const subject *s, int32_t bone) {
    sinew_matrix model = sinew_matrix_identity();
    for (; bone != SINEW_NONE; bone = s->bones[bone].parent) {
        sinew_matrix local = sinew_matrix_from_transform(s->bones[bone].reference);
        model = sinew_matrix_multiply(&local, &model);
    }
    return model;
}

/* The foot itself if it has no child. */
static int32_t toes_of(const subject *s, int32_t foot) {
    for (int32_t bone = foot + 1; bone < (int32_t)s->bone_count; bone++)
        if (s->bones[bone].parent == foot) return bone;
    return foot;
}

void footing_describe_legs(const subject *s, sinew_item *node) {
    for (const limb *l = s->limbs; l < s->limbs + LEG_COUNT; l++) {
        sinew_matrix ankle = resting_matrix(s, l->end),
                     ball = resting_matrix(s, toes_of(s, l->end));
        sinew_vec3 from = sinew_matrix_translation(&ankle), to = sinew_matrix_translation(&ball);
        float length = hypotf(to.x - from.x, to.z - from.z);
        sinew_item *leg = sinew_item_object(sinew_item_list(node, "legs"), NULL);
        sinew_item_set_text(leg, "foot", s->bones[l->end].name);
        sinew_item_set_text(leg, "middle", s->bones[l->middle].name);
        sinew_item_set_text(leg, "root", s->bones[l->root].name);
        sinew_item_set_number(leg, "heel", OVERHANG * length);
        sinew_item_set_number(leg, "toe", (1 + OVERHANG) * length);
    }
}

/* The heel, the ball and the tip, on the floor of the reference pose. If that does not stand on its
 * floor, they are level with the lower joint. */
static void find_sole(const subject *s, int32_t foot, sole_point sole[SOLE_POINTS]) {
    int32_t toes = toes_of(s, foot);
    sinew_matrix ankle = resting_matrix(s, foot), ball = resting_matrix(s, toes);
    sinew_vec3 from = sinew_matrix_translation(&ankle), to = sinew_matrix_translation(&ball);
    float lowest = fminf(from.y, to.y),
          level = lowest > 0 && lowest < HIGHEST_ANKLE * s->size ? 0 : lowest;
    const float shares[SOLE_POINTS] = {-OVERHANG, 1, 1 + OVERHANG};
    for (int i = 0; i < SOLE_POINTS; i++) {
        sinew_vec3 point = {from.x + shares[i] * (to.x - from.x), level,
                            from.z + shares[i] * (to.z - from.z)};
        sinew_matrix inverse;
        if (!sinew_matrix_invert(i == 0 ? &ankle : &ball, &inverse)) fail("a foot has no size");
        sole[i] = (sole_point){i == 0 ? foot : toes, sinew_matrix_point(&inverse, point)};
    }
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

static double distance(const reference_matrix *a, const reference_matrix *b) {
    double square = 0;
    for (int i = 0; i < 3; i++) square += pow(a->rows[i][3] - b->rows[i][3], 2);
    return sqrt(square);
}

void footing_add(footing *f, const workload *w, uint32_t item, const reference_matrix *expected,
                 const reference_matrix *actual) {
    const subject *s = w->subject;
    const terrain *ground = &w->game->ground;
    sinew_matrix place = sinew_matrix_from_transform(w->recording->host.places[item]);
    for (const limb *leg = s->limbs; leg < s->limbs + LEG_COUNT; leg++) {
        float lowest = INFINITY;
        double placed = INFINITY, unplaced = INFINITY;
        sole_point sole[SOLE_POINTS];
        find_sole(s, leg->end, sole);
        for (const sole_point *p = sole; p < sole + SOLE_POINTS; p++) {
            sinew_vec3 posed = point_in(&expected[p->bone], p->offset);
            sinew_vec3 moved = point_in(&actual[p->bone], p->offset);
            lowest = fminf(lowest, posed.y);
            unplaced = fmin(unplaced, height_over(ground, &place, posed));
            placed = fmin(placed, height_over(ground, &place, moved));
        }
        f->deepest = fmax(f->deepest, -placed);
        if (lowest > ON_THE_FLOOR * s->size) continue;
        f->placed += fabs(placed);
        f->unplaced += fabs(unplaced);
        f->feet++;
    }
}

bool footing_is_right(const footing *f, double size) {
    return f->placed <= MOST_LEFT * f->unplaced && f->deepest < DEEPEST * size;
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
