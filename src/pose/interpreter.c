#include "pose/interpreter.h"

#include "pose/model_space.h"
#include "pose/pose.h"
#include "pose/posing.h"

/* Terms wait in a list until their sum closes, so that one kernel call samples and blends them. */
typedef struct open_sum {
    sn_input *first;
    const sn_group *rest; /* NULL while its terms could be full or additive. */
    sn_locals *result;
} open_sum;

typedef struct machine {
    const sn_blender *blender;
    sn_term *terms;
    sn_input *next_input;
    sn_locals *next_pose; /* The poses from here on are free. */
    sn_locals *additive;
} machine;

SN_INLINE void add_input(machine *m, open_sum *sum, sn_input input, const sn_group *rest) {
    if (rest) sum->rest = rest;
    if (input.weight > SN_WEIGHT_EPSILON) *m->next_input++ = input;
}

SN_INLINE const sn_locals *close_sum(machine *m, const open_sum *sum, const sn_group *rest) {
    uint32_t count = (uint32_t)(m->next_input - sum->first);
    m->next_input = sum->first;
    return sn_blend(m->blender, sum->first, count, rest, m->terms, m->next_pose, sum->result);
}

/* Closes a sum into its own pose, which may then change, and which outlives the poses above it. */
static sn_locals *close_and_own(machine *m, const open_sum *sum, const sn_group *rest) {
    sn_locals_copy(sum->result, close_sum(m, sum, rest), sn_mesh_group_count(m->blender->mesh));
    return sum->result;
}

static void end_sum(machine *m, const open_sum *top, open_sum *below, float weight) {
    sn_input input = {.weight = weight};
    if (top->rest && weight > SN_WEIGHT_EPSILON) input.pose = close_and_own(m, top, top->rest);
    m->next_input = top->first;
    m->next_pose = top->result + (input.pose != NULL);
    add_input(m, below, input, top->rest);
}

static const sn_group *rest_for_call(const machine *m, const sinew_op *op) {
    return sn_rest_pose(m->blender->mesh, op->flags & SINEW_OP_ON_ADDITIVES);
}

static void modify_sum(machine *m, open_sum *top, const sinew_op *op) {
    sn_locals *pose = close_and_own(m, top, rest_for_call(m, op));
    sn_run_call(m->blender, op, pose, NULL, m->next_pose);
    add_input(m, top, (sn_input){.pose = pose, .weight = 1}, pose->rest);
}

/* NULL for a sum of nothing but the reference pose. */
static const sn_locals *store_sum(machine *m, const open_sum *top) {
    const sn_locals *pose = top->rest ? close_and_own(m, top, top->rest) : NULL;
    m->next_input = top->first;
    m->next_pose = top->result + 1;
    return pose;
}

static void combine(machine *m, const sinew_op *op, sn_locals *pose, const sn_locals *other) {
    if (op->kind == SINEW_OP_MERGE) {
        sn_run_call(m->blender, op, pose, other, m->next_pose);
    } else if (op->flags & SINEW_OP_MODEL_SPACE) {
        sn_combine_in_model_space(m->blender, op, pose, other, m->next_pose);
    } else {
        sn_combine(m->blender, op, pose, other);
    }
}

static void combine_sums(machine *m, const open_sum *top, open_sum *below, const sinew_op *op) {
    const sinew_mesh *mesh = m->blender->mesh;
    const sn_group *top_rest = sn_rest_pose(mesh, op->kind == SINEW_OP_ADD);
    const sn_group *below_rest = sn_rest_pose(mesh, false);
    if (op->kind == SINEW_OP_MERGE) top_rest = below_rest = rest_for_call(m, op);
    if (op->kind == SINEW_OP_LAYER && !(op->flags & SINEW_OP_MODEL_SPACE))
        top_rest = below_rest = below->rest ? below->rest : top->rest;

    sn_input input = {.weight = 1};
    if (below_rest) {
        bool matters = op->kind == SINEW_OP_SUBTRACT || op->weight > SN_WEIGHT_EPSILON;
        open_sum closing = {top->first, top->rest,
                            op->kind == SINEW_OP_ADD ? m->additive : top->result};
        const sn_locals *other = matters ? close_sum(m, &closing, top_rest) : NULL;
        m->next_input = top->first;
        sn_locals *pose = close_and_own(m, below, below_rest);
        if (other) combine(m, op, pose, other);
        input.pose = pose;
    }
    m->next_input = below->first;
    m->next_pose = top->result;
    add_input(m, below, input, input.pose ? input.pose->rest : NULL);
}

const sn_locals *sn_run_plan(const sn_blender *blender, const sinew_op *ops, uint32_t op_count,
                             const sn_plan_memory *memory, sn_locals *out) {
    machine m = {blender, memory->terms, memory->inputs, memory->poses, memory->additive};
    open_sum sums[SINEW_MAX_PLAN_DEPTH], *top = sums;
    const sn_locals *stored[SINEW_MAX_STORED_POSES];
    *top = (open_sum){m.next_input, NULL, out};
    for (uint32_t i = 0; i < op_count; i++) {
        const sinew_op *op = &ops[i];
        if (op->kind == SINEW_OP_CLIP) {
            add_input(&m, top, (sn_input){op->source, NULL, op->time, op->weight},
                      sn_rest_pose(blender->mesh, sn_clip_is_additive(op->source)));
        } else if (op->kind == SINEW_OP_POSE) {
            const sn_locals *pose = &((const sinew_pose *)op->source)->locals;
            add_input(&m, top, (sn_input){.pose = pose, .weight = op->weight}, pose->rest);
        } else if (op->kind == SINEW_OP_REFERENCE) {
            add_input(&m, top, (sn_input){.weight = op->weight}, NULL);
        } else if (op->kind == SINEW_OP_BEGIN) {
            *++top = (open_sum){m.next_input, NULL, m.next_pose++};
        } else if (op->kind == SINEW_OP_MODIFY) {
            modify_sum(&m, top, op);
        } else if (op->kind == SINEW_OP_LOAD) {
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the plan was checked. */
            const sn_locals *pose = stored[op->flags];
            add_input(&m, top, (sn_input){.pose = pose, .weight = op->weight},
                      pose ? pose->rest : NULL);
        } else if (top > sums) {
            top--;
            if (op->kind == SINEW_OP_END) {
                end_sum(&m, top + 1, top, op->weight);
            } else if (op->kind == SINEW_OP_STORE) {
                stored[op->flags] = store_sum(&m, top + 1);
            } else {
                combine_sums(&m, top + 1, top, op);
            }
        }
    }
    /* A scratch pose cannot be passed on: the next plan reuses it. */
    const sn_group *rest = top->rest ? top->rest : sn_rest_pose(blender->mesh, false);
    return m.next_pose > memory->poses ? close_and_own(&m, top, rest) : close_sum(&m, top, rest);
}
