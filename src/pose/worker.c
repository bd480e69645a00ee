#include "pose/worker.h"

#include "pose/check.h"
#include "pose/curves.h"
#include "pose/prefetch.h"
#include "rig/bone_set.h"
#include "rig/skinning.h"

#include <string.h>

static bool needs_curves(const sinew_evaluation *evaluation) {
    return evaluation->local || evaluation->morph_weights || evaluation->curves ||
           evaluation->curves_present;
}

static void evaluate_curves(sn_worker *worker, const sinew_evaluation *evaluation) {
    sinew_pose *local = evaluation->local;
    sn_values curves = local ? local->curves : worker->scratch.curves;
    sn_plan_curves(evaluation->mesh, evaluation->ops, evaluation->op_count, curves);
    uint32_t count = evaluation->mesh->curve_count;
    const bool *dropped = evaluation->bones ? evaluation->bones->dropped_curves : NULL;
    for (uint32_t i = 0; dropped && i < count; i++) {
        if (dropped[i]) curves.values[i] = curves.present[i] = false;
    }
    if (evaluation->curves) memcpy(evaluation->curves, curves.values, count * sizeof(float));
    if (evaluation->curves_present) memcpy(evaluation->curves_present, curves.present, count);
    if (!evaluation->morph_weights) return;
    sn_morph_weights(evaluation->mesh, curves, local ? &local->overrides : NULL,
                     evaluation->morph_weights);
}

SN_INLINE sn_blender blender_for(const sn_worker *worker, const sinew_evaluation *evaluation) {
    const sinew_bone_set *set = evaluation->bones;
    return (sn_blender){worker->kernels, evaluation->mesh,
                        set ? set->wanted : evaluation->mesh->binding.wanted,
                        set ? set->lanes : NULL, &worker->ground};
}

/* Gives the pose as the outputs have it, which is `pose` or `own`. */
SN_INLINE const sn_locals *finish_pose(sn_worker *worker, const sinew_evaluation *evaluation,
                                       const sn_locals *pose, sn_locals *own) {
    uint32_t groups = sn_mesh_group_count(evaluation->mesh);
    if (evaluation->bones) {
        sn_locals_copy(own, pose, groups);
        worker->kernels->keep_lanes(own, evaluation->bones->lanes, groups);
        pose = own;
    }
    if (evaluation->local) sn_locals_copy(&evaluation->local->locals, pose, groups);
    /* After the bones, as an operation may work a curve out from them. */
    if (needs_curves(evaluation)) evaluate_curves(worker, evaluation);
    return pose;
}

SN_RARE void resume_paused(sn_worker *worker) {
    sn_answer(&worker->ground, worker->queries, worker->query_count);
    for (; worker->paused; worker->paused &= worker->paused - 1) {
        uint32_t place = sn_lowest_bit(worker->paused);
        const sinew_evaluation *evaluation = worker->waiting[place];
        const sinew_op *op = worker->askers[place];
        sn_locals *own = &worker->scratch.batch_poses[place], *spares = worker->scratch.plan.poses;
        sn_blender blender = blender_for(worker, evaluation);
        sn_finish_call(&blender, op, own, NULL, spares, &worker->askings[place]);
        while (++op < evaluation->ops + evaluation->op_count)
            sn_run_call(&blender, op, own, NULL, spares);
        finish_pose(worker, evaluation, own, own);
    }
    worker->query_count = 0;
}

/* The next batch's model matrices, or if it has none, this batch's skin matrices. */
static void find_upcoming(sn_worker *worker, uint32_t batch_size) {
    const sinew_evaluation *next = worker->waiting[worker->batch_count - 1] + 1;
    for (uint32_t i = 0; i < batch_size; i++) {
        const sinew_matrix *matrices = i < (size_t)(worker->end - next) ? next[i].model : NULL;
        if (!matrices && i < worker->batch_count) matrices = worker->waiting[i]->skin_matrices;
        worker->batch.upcoming[i] = matrices || i == 0 ? matrices : worker->batch.models[i];
    }
}

static void finish_batch(sn_worker *worker) {
    uint32_t count = worker->batch_count;
    if (count == 0) return;
    if (worker->paused) resume_paused(worker);
    const sn_kernels *kernels = worker->kernels;
    if (kernels->narrower && 2 * count <= kernels->batch_size) kernels = kernels->narrower;
    const sinew_mesh *mesh = worker->waiting[0]->mesh;
    sn_batch *batch = &worker->batch;
    /* A batch costs the same however full it is, so a mostly empty one goes singly. */
    if (2 * count >= kernels->batch_size) {
        for (uint32_t i = count; i < kernels->batch_size; i++) {
            batch->poses[i] = batch->poses[0];
            batch->models[i] = batch->models[0];
        }
        find_upcoming(worker, kernels->batch_size);
        kernels->to_model_batch(&mesh->binding.hierarchy, batch, worker->scratch.places);
    } else {
        for (uint32_t i = 0; i < count; i++)
            kernels->to_model(&mesh->binding.hierarchy, batch->poses[i], batch->models[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        sinew_matrix *out = worker->waiting[i]->skin_matrices;
        if (out) sn_all_skin_matrices(kernels, mesh, batch->models[i], out);
    }
    worker->batch_count = 0;
}

static bool needs_model(const sinew_evaluation *evaluation) {
    return evaluation->model || evaluation->skin_matrices;
}

static sinew_result check(const sinew_evaluation *evaluation, sn_scratch_size *size,
                          sinew_error *error) {
    REQUIRE_DESC(evaluation, error);
    const sinew_mesh *mesh = evaluation->mesh;
    sn_plan_needs needs;
    TRY(sn_check_plan(mesh, evaluation->ops, evaluation->op_count, &needs, error));
    if (evaluation->local && evaluation->local->mesh != mesh)
        return FAIL(error, MISMATCH, "the pose `local` is of another mesh");
    if (evaluation->bones && evaluation->bones->mesh != mesh)
        return FAIL(error, MISMATCH, "the bone set is of another mesh");
    if (evaluation->skin_matrices && evaluation->skin_matrices == evaluation->model)
        return FAIL(error, INVALID_ARGUMENT, "skin_matrices must not be the model matrices");
    if (needs.result == SN_ADDITIVE && needs_model(evaluation))
        return FAIL(error, MISMATCH, "the plan ends in an additive pose, which has no matrices");

    *size = sn_scratch_size_for(mesh, evaluation->op_count, needs.poses);
    return SINEW_OK;
}

/* A plan can pause only among the modifies at its end, where its whole state is one pose. */
SN_INLINE const sinew_op *find_asker(const sinew_evaluation *evaluation) {
    const sinew_op *asker = NULL;
    for (uint32_t i = evaluation->op_count;
         i-- > 0 && evaluation->ops[i].kind == SINEW_OP_MODIFY;) {
        if (sn_call_asks(&evaluation->ops[i])) asker = &evaluation->ops[i];
    }
    return needs_model(evaluation) ? asker : NULL;
}

static void evaluate_bones(sn_worker *worker, const sinew_evaluation *evaluation) {
    const sinew_mesh *mesh = evaluation->mesh;
    uint32_t place = worker->batch_count;
    sn_scratch_use_for(&worker->scratch, mesh);
    sn_locals *own = &worker->scratch.batch_poses[place];
    sn_blender blender = blender_for(worker, evaluation);
    const sinew_op *asker = find_asker(evaluation);
    const sn_locals *pose =
        sn_run_plan(&blender, evaluation->ops,
                    asker ? (uint32_t)(asker - evaluation->ops) : evaluation->op_count,
                    &worker->scratch.plan, own);
    if (asker) {
        sn_locals_copy(own, pose, sn_mesh_group_count(mesh));
        pose = own;
        worker->paused |= 1u << place;
        worker->askers[place] = asker;
        worker->askings[place].queries = worker->queries + worker->query_count;
        worker->query_count += sn_ask(&blender, asker, own, NULL, &worker->askings[place]);
    } else {
        pose = finish_pose(worker, evaluation, pose, own);
    }
    if (!needs_model(evaluation)) return;

    worker->waiting[place] = evaluation;
    worker->batch.poses[place] = pose;
    worker->batch.models[place] =
        evaluation->model ? evaluation->model
                          : worker->scratch.models + (size_t)place * worker->scratch.size.bones;
    if (++worker->batch_count == worker->kernels->batch_size) finish_batch(worker);
}

static sinew_result admit(sn_worker *worker, const sinew_evaluation *evaluation,
                          sinew_error *error) {
    sn_scratch_size size;
    TRY(check(evaluation, &size, error));
    if (sn_scratch_holds(&worker->scratch, &size)) return SINEW_OK;
    finish_batch(worker);
    return sn_scratch_reserve(&worker->scratch, &size, worker->allocator, error);
}

static sinew_result evaluate(sn_worker *worker, const sinew_evaluation *evaluation,
                             sinew_error *error) {
    if (worker->batch_count && worker->waiting[0]->mesh != evaluation->mesh) finish_batch(worker);
    if (!worker->trusts) TRY(admit(worker, evaluation, error));
    if (evaluation->local || needs_model(evaluation)) {
        evaluate_bones(worker, evaluation);
    } else if (needs_curves(evaluation)) {
        evaluate_curves(worker, evaluation);
    }
    return SINEW_OK;
}

void sn_worker_run(sn_worker *worker, const sinew_evaluation *evaluations, size_t count) {
    worker->end = evaluations + count;
    for (size_t i = 0; i < count; i++) {
        if (!worker->clips_are_few) sn_prefetch_clips(evaluations, count, i);
        if (i + 1 < count) sn_prefetch_bytes(evaluations[i + 1].ops, 2 * (size_t)SN_CACHE_LINE);
        /* Each batch asks for the next one's matrices, but none has for the first. */
        if (worker->trusts && i < worker->kernels->batch_size && evaluations[i].model)
            sn_prefetch_bytes(evaluations[i].model,
                              evaluations[i].mesh->bones.count * sizeof(sinew_matrix));
        sinew_error *error = worker->first_refused ? NULL : &worker->error;
        if (evaluate(worker, &evaluations[i], error) && error)
            worker->first_refused = &evaluations[i];
    }
    finish_batch(worker);
}
