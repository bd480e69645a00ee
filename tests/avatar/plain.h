/* VRM's formulas as its specification gives them, in doubles, for the puppet. They share no code
 * with the library. */
#ifndef SINEW_TESTS_AVATAR_PLAIN_H
#define SINEW_TESTS_AVATAR_PLAIN_H

#include "puppet.h"

typedef struct vec {
    double x, y, z;
} vec;

typedef struct quat {
    double x, y, z, w;
} quat;

typedef struct place {
    vec at;
    quat turn;
} place;

#define NO_TURN ((quat){0, 0, 0, 1})
#define ORIGIN ((place){{0, 0, 0}, {0, 0, 0, 1}})

vec vec_of(sinew_vec3 v);
quat quat_of(sinew_quat q);
sinew_vec3 to_vec3(vec v);
sinew_quat to_quat(quat q);

vec sum(vec a, vec b, double times_b);
double gap(vec a, vec b);
quat product(quat a, quat b);
quat inverse(quat q);
vec turned(quat q, vec v);
quat about(vec axis, double degrees);
quat slerp(quat a, quat b, double share);
vec point_in(place frame, vec point);

typedef struct plain_pose {
    place above; /* The parent of the first bone. */
    place locals[PUPPET_BONES];
} plain_pose;

plain_pose plain_rest(const puppet *p);
plain_pose plain_of(const sinew_pose *pose);
place plain_place(const puppet *p, const plain_pose *pose, int32_t bone);

/* Gives a bone a normalised rotation of a performer who faces +Z. */
void plain_turn(const puppet *p, plain_pose *pose, int32_t bone, quat normalised);
/* Gives a pose a capture's bones, with its hips and root as sent. */
void plain_capture(const puppet *p, plain_pose *pose, const sinew_capture *capture);

/* From a value for each expression. */
void plain_expressions(const puppet *p, const float *inputs, double *weights, double *morphs);

vec plain_direction(const puppet *p, const plain_pose *pose, vec point);
/* Turns the eyes, or writes the weights for up, down, left and right. */
void plain_look(const puppet *p, plain_pose *pose, vec direction, double weights[4]);

void plain_constrain(const puppet *p, plain_pose *pose, const sinew_constraint *constraint);

typedef struct plain_springs {
    vec tails[PUPPET_JOINTS], earlier[PUPPET_JOINTS];
    vec wind;
    uint32_t hits[PUPPET_COLLIDERS];
} plain_springs;

plain_springs plain_springs_at(const puppet *p, const plain_pose *pose);
/* One step of 1/60 s. */
void plain_swing(const puppet *p, plain_springs *springs, plain_pose *pose);

#endif
