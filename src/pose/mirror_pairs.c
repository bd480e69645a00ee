/* Pairing bones. Two can pair if their parents do. Names decide first; bones that they leave over
 * pair if their names differ only in side and numbers, or if each lies at the other's image. */
#include "pose/mirror.h"

/* Of the model's size. */
#define ALIKE 0.005

/* Only this many children of a bone are searched, which bounds the time. */
enum { MOST_SIBLINGS = 256, UNSEEN = -2 };

typedef struct relative {
    int32_t namesake, first_child, next_sibling; /* 0 ends a list, as the root is no child. */
} relative;

typedef struct pairing {
    sinew_mirror *mirror;
    const sinew_bone *bones;
    const sinew_matrix *model;
    relative *relatives;
} pairing;

static uint32_t widest_axis(const pairing *p) {
    double apart[3] = {0};
    for (uint32_t i = 0; i < p->mirror->mesh->bones.count; i++) {
        for (int k = 0; k < 3; k++)
            apart[k] += fabs((double)p->model[i].rows[k][3] -
                             p->model[p->relatives[i].namesake].rows[k][3]);
    }
    uint32_t axis = apart[2] > apart[0] ? 2 : 0;
    return apart[1] > apart[axis] ? 1 : axis;
}

/* From one bone to the image of the other, each as seen from its parent. */
static double gap_between(const pairing *p, int32_t one, int32_t other) {
    double gap[3];
    for (uint32_t k = 0; k < 3; k++) {
        double a = (double)p->model[one].rows[k][3] - p->model[p->bones[one].parent].rows[k][3],
               b = (double)p->model[other].rows[k][3] - p->model[p->bones[other].parent].rows[k][3];
        gap[k] = k == p->mirror->axis ? a + b : a - b;
    }
    return sn_length(gap[0], gap[1], gap[2]);
}

static int32_t across_from(const pairing *p, int32_t bone) {
    return p->mirror->bones[p->bones[bone].parent].partner;
}

static bool has_namesake(const pairing *p, int32_t bone) {
    int32_t other = p->relatives[bone].namesake;
    return other != bone && other > 0 && p->bones[other].parent == across_from(p, bone);
}

static bool is_left_over(const pairing *p, int32_t bone) {
    return p->mirror->bones[bone].partner == UNSEEN && !has_namesake(p, bone) &&
           sn_names_find(&p->mirror->pair_names, p->bones[bone].name) == SINEW_NONE;
}

static int32_t find_lookalike(const pairing *p, int32_t bone) {
    int32_t across = across_from(p, bone), nearest = SINEW_NONE, searched = 0;
    if (across == SINEW_NONE || !is_left_over(p, bone)) return SINEW_NONE;
    double least = ALIKE * p->mirror->mesh->size;
    bool is_central = across == p->bones[bone].parent && gap_between(p, bone, bone) <= 2 * least;
    for (int32_t other = p->relatives[across].first_child; other && searched++ < MOST_SIBLINGS;
         other = p->relatives[other].next_sibling) {
        if (other == bone || !is_left_over(p, other)) continue;
        if (sn_differ_in_side(p->bones[bone].name, p->bones[other].name)) return other;
        if (is_central || !(gap_between(p, bone, other) < least)) continue;
        least = gap_between(p, bone, other);
        nearest = other;
    }
    return nearest;
}

static void pair_bone(const pairing *p, int32_t bone) {
    sinew_mirror *mirror = p->mirror;
    int32_t other = has_namesake(p, bone) ? p->relatives[bone].namesake : find_lookalike(p, bone);
    if (other == SINEW_NONE) {
        mirror->bones[bone].partner =
            across_from(p, bone) == p->bones[bone].parent ? bone : SINEW_NONE;
        if (p->relatives[bone].namesake != bone && mirror->stray == SINEW_NONE)
            mirror->stray = bone;
        return;
    }
    mirror->bones[bone].partner = other;
    mirror->bones[other].partner = bone;
    mirror->paired++;
    if (!(gap_between(p, bone, other) > mirror->lopsidedness)) return;
    mirror->lopsidedness = (float)gap_between(p, bone, other);
    mirror->most_lopsided = bone;
}

sinew_result sn_pair_bones(sinew_mirror *mirror, sinew_mirror_axis axis, const sinew_matrix *model,
                           sn_arena *scratch, sinew_error *error) {
    int32_t count = (int32_t)mirror->mesh->bones.count;
    pairing p = {mirror, mirror->mesh->bones.items, model, NULL};
    ALLOCATE(p.relatives, scratch, (size_t)count, error);
    for (int32_t i = count - 1; i > 0; i--) {
        relative *parent = &p.relatives[p.bones[i].parent];
        p.relatives[i].namesake = sn_namesake(mirror, i);
        p.relatives[i].next_sibling = parent->first_child;
        parent->first_child = i;
        mirror->bones[i].partner = UNSEEN;
    }
    mirror->axis = axis ? axis - 1 : widest_axis(&p);
    mirror->most_lopsided = mirror->stray = SINEW_NONE;
    for (int32_t i = 1; i < count; i++) {
        if (mirror->bones[i].partner == UNSEEN) pair_bone(&p, i);
    }
    return SINEW_OK;
}
