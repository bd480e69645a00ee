/* Runs plans for many characters at once: the fast way to animate. */
#ifndef SINEW_EVALUATE_H
#define SINEW_EVALUATE_H

#include "bone_set.h"
#include "jobs.h"
#include "plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Owns the threads and the scratch memory. Use it from one thread at a time. */
typedef struct sinew_evaluator sinew_evaluator;

typedef struct sinew_evaluator_desc {
    uint32_t threads; /* Of the built-in pool, counting the caller's. 0: the caller's alone. */
    sinew_isa isa;
    const sinew_job_system *jobs;     /* Use this, copied, in place of the pool. */
    const sinew_allocator *allocator; /* NULL: the C library's. */
    sinew_ground_fn ground;           /* For operations that ask. NULL: every query misses. */
    void *user;                       /* For that. */
    uint64_t reserved[2];
} sinew_evaluator_desc;

/* `desc` may be NULL. */
SINEW_API sinew_result sinew_evaluator_create(const sinew_evaluator_desc *desc,
                                              sinew_evaluator **out, sinew_error *error);
SINEW_API void sinew_evaluator_destroy(sinew_evaluator *evaluator);

/* One character's plan, and where its results go. Each output is optional and costs only if set. */
typedef struct sinew_evaluation {
    const sinew_mesh *mesh;
    const sinew_op *ops;
    uint32_t op_count;
    sinew_matrix *model;         /* One per mesh bone. */
    sinew_matrix *skin_matrices; /* Of all skins: sinew_mesh_joint_count of them. */
    sinew_pose *local;           /* With its curves. No other plan in the call may use this pose. */
    float *morph_weights;        /* One per morph; the overrides of `local` apply. */
    const sinew_bone_set *bones; /* Animate only these. NULL: all. */
    float *curves;               /* One per curve of the mesh; 0 where it is absent. */
    bool *curves_present;        /* The same. */
    uint64_t reserved[2];
} sinew_evaluation;

/* Returns when all are done. Neighbours with the same mesh share SIMD batches, whatever their
 * plans, so sort a mixed crowd by mesh. No result depends on order, batches or threads.
 *
 * Memory is allocated only when a mesh or plan is larger than any before. An evaluation that is
 * refused writes nothing, the others still run, and the error names the first that failed. */
SINEW_API sinew_result sinew_evaluate(sinew_evaluator *evaluator,
                                      const sinew_evaluation *evaluations, size_t count,
                                      sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
