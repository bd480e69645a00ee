#include "pose/interpreter.h"

#include "pose/pose.h"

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

static void combine_sums(machine *m, const open_sum *top, open_sum *below, const sinew_op *op) {
    const sinew_mesh *mesh = m->blender->mesh;
    const sn_group *top_rest = sn_rest_pose(mesh, op->kind == SINEW_OP_ADD);
    const sn_group *below_rest = sn_rest_pose(mesh, false);
    if (op->kind == SINEW_OP_LAYER) top_rest = below_rest = below->rest ? below->rest : top->rest;

    sn_input input = {.weight = 1};
    if (below_rest) {
        bool matters = op->kind == SINEW_OP_SUBTRACT || op->weight > SN_WEIGHT_EPSILON;
        const sn_locals *other = matters ? close_sum(m, top, top_rest) : NULL;
        m->next_input = top->first;
        sn_locals *pose = close_and_own(m, below, below_rest);
        if (other) sn_combine(m->blender, op, pose, other);
        input.pose = pose;
    }
    m->next_input = below->first;
    m->next_pose = top->result;
    add_input(m, below, input, input.pose ? input.pose->rest : NULL);
}

const sn_locals *sn_run_plan(const sn_blender *blender, const sinew_op *ops, uint32_t op_count,
                             const sn_plan_memory *memory, sn_locals *out) {
    machine m = {blender, memory->terms, memory->inputs, memory->poses};
    open_sum sums[SINEW_MAX_PLAN_DEPTH], *top = sums;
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
        } else if (top > sums) {
            top--;
            if (op->kind == SINEW_OP_END) {
                end_sum(&m, top + 1, top, op->weight);
            } else {
                combine_sums(&m, top + 1, top, op);
            }
        }
    }
    /* A scratch pose cannot be passed on: the next plan reuses it. */
    const sn_group *rest = top->rest ? top->rest : sn_rest_pose(blender->mesh, false);
    return m.next_pose > memory->poses ? close_and_own(&m, top, rest) : close_sum(&m, top, rest);
}
