/* A slow evaluator in doubles, written from the manual's rules with textbook formulas. It reads
 * assets only through their getters, and takes exact clips only. */
#ifndef SINEW_TESTS_ORACLE_H
#define SINEW_TESTS_ORACLE_H

#include "scene.h"

typedef struct oracle_pose {
    double bones[SCENE_MOST_BONES][3][4]; /* By mesh bone and channel. */
    double curves[SCENE_MORPHS + 1];      /* By the mesh's curve index. */
    bool present[SCENE_MORPHS + 1];
    /* Two rotations were nearly half a turn apart, so rounding decides which way they blend. */
    bool ambiguous;
} oracle_pose;

typedef struct oracle_matrix {
    double rows[3][4];
} oracle_matrix;

void oracle_track(const sinew_track *track, double time, double value[4]);
void oracle_plan(const sinew_mesh *mesh, const sinew_op *ops, uint32_t count, oracle_pose *pose);
void oracle_model(const sinew_mesh *mesh, const oracle_pose *pose, oracle_matrix *model);

/* The largest difference between two elements. */
double oracle_gap(const oracle_matrix *want, const sinew_matrix *got, uint32_t count);

#endif
