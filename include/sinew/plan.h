/* A plan is an array of operations that says how to make one pose, such as "walk at 0.4 s with
 * weight 0.7, and run at 0.3 s with weight 0.3". Writing one touches no bone; evaluate.h runs them.
 *
 * A plan works on a stack of weighted sums, and starts with one that is open and empty. Terms join
 * the top sum. Closing a sum blends its terms as sinew_pose_blend does, so an empty plan is the
 * reference pose. To wave while walking:
 *
 *     sinew_op_clip(walk, t, 1),
 *     sinew_op_begin(), sinew_op_clip(wave, u, 1), sinew_op_layer(arm, 0.8f)
 *
 * Operations borrow what they point to. */
#ifndef SINEW_PLAN_H
#define SINEW_PLAN_H

#include "operation.h"
#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* Terms. */
    SINEW_OP_CLIP = 1,
    SINEW_OP_POSE = 2,
    SINEW_OP_REFERENCE = 3, /* The reference pose; among additive terms, no difference. */

    /* Opens a sum on top of the stack. */
    SINEW_OP_BEGIN = 4,

    /* Each closes the top sum and pops it. END makes it a term of the sum below. The others close
     * that sum too, and leave it with their result as its one term, of weight 1. */
    SINEW_OP_END = 5,
    SINEW_OP_LAYER = 6,    /* As sinew_pose_layer(below, top). */
    SINEW_OP_ADD = 7,      /* As sinew_pose_add(below, top). */
    SINEW_OP_SUBTRACT = 8, /* As sinew_pose_subtract(below, top). */
    SINEW_OP_MERGE = 9,    /* By a call, which changes the sum below and reads the top one. */

    /* Closes the top sum, changes it by a call, and leaves it with that as its one term. */
    SINEW_OP_MODIFY = 10,

    /* For a pose that is needed twice. STORE closes and pops the top sum, which must lie directly
     * on the first, and keeps it under a number. LOAD is that pose as a term. */
    SINEW_OP_STORE = 11,
    SINEW_OP_LOAD = 12
};

#define SINEW_MAX_STORED_POSES 64

/* Flags. */
enum {
    /* LAYER, ADD and SUBTRACT: rotations are taken in model space, and a difference is applied on
     * the left. Translation and scale stay local. */
    SINEW_OP_MODEL_SPACE = 1 << 0,

    /* LAYER: what its curves do in place of blending in. At most one. */
    SINEW_OP_CURVES_OVERRIDE = 1 << 1,
    SINEW_OP_CURVES_MAX = 1 << 2,
    SINEW_OP_CURVES_BASE = 1 << 3,

    /* MERGE and MODIFY: the poses are additive. */
    SINEW_OP_ON_ADDITIVES = 1 << 4
};

/* Make these with the functions below. */
typedef struct sinew_op {
    uint16_t kind;
    uint16_t flags; /* For STORE and LOAD, the number. */
    float weight;
    double time;
    const void *source; /* The clip, pose, mask or call. */
} sinew_op;

static inline sinew_op sinew_op_clip(const sinew_clip *clip, double time, float weight) {
    sinew_op op = {SINEW_OP_CLIP, 0, weight, time, clip};
    return op;
}

static inline sinew_op sinew_op_pose(const sinew_pose *pose, float weight) {
    sinew_op op = {SINEW_OP_POSE, 0, weight, 0, pose};
    return op;
}

static inline sinew_op sinew_op_reference(float weight) {
    sinew_op op = {SINEW_OP_REFERENCE, 0, weight, 0, NULL};
    return op;
}

static inline sinew_op sinew_op_begin(void) {
    sinew_op op = {SINEW_OP_BEGIN, 0, 0, 0, NULL};
    return op;
}

static inline sinew_op sinew_op_end(float weight) {
    sinew_op op = {SINEW_OP_END, 0, weight, 0, NULL};
    return op;
}

static inline sinew_op sinew_op_layer(const sinew_mask *mask, float weight) {
    sinew_op op = {SINEW_OP_LAYER, 0, weight, 0, mask};
    return op;
}

static inline sinew_op sinew_op_add(const sinew_mask *mask, float weight) {
    sinew_op op = {SINEW_OP_ADD, 0, weight, 0, mask};
    return op;
}

static inline sinew_op sinew_op_subtract(void) {
    sinew_op op = {SINEW_OP_SUBTRACT, 0, 0, 0, NULL};
    return op;
}

static inline sinew_op sinew_op_merge(const sinew_call *call, float weight) {
    sinew_op op = {SINEW_OP_MERGE, 0, weight, 0, call};
    return op;
}

static inline sinew_op sinew_op_modify(const sinew_call *call, float weight) {
    sinew_op op = {SINEW_OP_MODIFY, 0, weight, 0, call};
    return op;
}

static inline sinew_op sinew_op_store(uint16_t number) {
    sinew_op op = {SINEW_OP_STORE, number, 0, 0, NULL};
    return op;
}

static inline sinew_op sinew_op_load(uint16_t number, float weight) {
    sinew_op op = {SINEW_OP_LOAD, number, weight, 0, NULL};
    return op;
}

/* How many sums may be open at once. */
#define SINEW_MAX_PLAN_DEPTH 32

/* Whether sinew_evaluate would accept the plan for this mesh, and if not, which operation fails. */
SINEW_API sinew_result sinew_plan_check(const sinew_mesh *mesh, const sinew_op *ops,
                                        uint32_t op_count, sinew_error *error);

/* One curve's value, computed without any bone, whether or not a mesh declares the curve. False,
 * with *value 0, if it is absent or the plan is malformed. */
SINEW_API bool sinew_plan_curve(const sinew_op *ops, uint32_t op_count, const char *name,
                                float *value);

#ifdef __cplusplus
}
#endif
#endif
