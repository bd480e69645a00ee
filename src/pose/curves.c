#include "pose/curves.h"

#include "clip/clip.h"
#include "pose/check.h"
#include "pose/mirror.h"

#include <string.h>

/* Curves go through the plan this many at a time, so that the stack of sums has a fixed size. */
enum { RUN = 32 };

typedef struct curve_run {
    float values[RUN];
    uint32_t present; /* A bit each. */
} curve_run;

typedef struct curve_sum {
    double totals[RUN], weight;
    curve_run run; /* The result, while there is at most one term. */
    uint32_t terms;
} curve_sum;

typedef struct curve_walk {
    const uint64_t *ids; /* In order. */
    uint32_t count;
    const sinew_mesh *mesh; /* Or NULL. */
    uint32_t first;         /* Among its curves. */
    const int32_t
        *pair; /* Or NULL. It is of two that a mirror swaps, with these in place of that. */
} curve_walk;

/* Moves on to the next curve that is both wanted and among `ids`, in one pass over both lists. */
static bool next_shared(const curve_walk *walk, const uint64_t *ids, uint32_t count,
                        uint32_t *wanted, uint32_t *found) {
    while (*wanted < walk->count && *found < count) {
        if (walk->ids[*wanted] == ids[*found]) return true;
        ++*(walk->ids[*wanted] < ids[*found] ? wanted : found);
    }
    return false;
}

static void read_term(const curve_walk *walk, const sinew_op *op, curve_run *run) {
    memset(run->values, 0, walk->count * sizeof(float));
    run->present = 0;
    if (op->kind == SINEW_OP_CLIP) {
        const sinew_clip *clip = op->source;
        double time = sn_clamp(op->time, 0, clip->header.duration);
        uint32_t count = sn_clip_curve_count(clip);
        uint32_t curve = sn_first_id_from(clip->curve_ids, count, walk->ids[0]);
        for (uint32_t i = 0; next_shared(walk, clip->curve_ids, count, &i, &curve); i++) {
            sn_track_sample(&clip->tracks[clip->bone_track_count + curve], time, &run->values[i]);
            run->present |= 1u << i;
        }
    } else if (op->kind == SINEW_OP_POSE) {
        const sinew_pose *pose = op->source;
        const sn_names *names = &pose->mesh->curve_names;
        uint32_t curve = sn_first_id_from(names->ids, names->count, walk->ids[0]);
        for (uint32_t i = 0; next_shared(walk, names->ids, names->count, &i, &curve); i++) {
            run->values[i] = pose->curves.values[curve];
            run->present |= (uint32_t)pose->curves.present[curve] << i;
        }
    }
}

static void open_sum(const curve_walk *walk, curve_sum *sum) {
    memset(sum->run.values, 0, walk->count * sizeof(float));
    memset(sum->totals, 0, walk->count * sizeof(double));
    sum->run.present = sum->terms = 0;
    sum->weight = 0;
}

static void add_term(const curve_walk *walk, curve_sum *sum, const curve_run *term, float weight) {
    if (weight <= SN_WEIGHT_EPSILON) return;
    for (uint32_t i = 0; i < walk->count; i++) {
        sum->totals[i] += (double)term->values[i] * weight;
        sum->run.values[i] = term->values[i];
    }
    sum->run.present |= term->present;
    sum->weight += weight;
    sum->terms++;
}

static const curve_run *close_sum(const curve_walk *walk, curve_sum *sum) {
    for (uint32_t i = 0; sum->terms > 1 && i < walk->count; i++)
        sum->run.values[i] = (float)(sum->totals[i] / sum->weight);
    return &sum->run;
}

static void call(const curve_walk *walk, const sinew_op *op, curve_run *below,
                 const curve_run *top) {
    const sinew_call *called = op->source;
    if (walk->pair && called->operation == &sn_mirror_operation) {
        *below = (curve_run){{below->values[1], below->values[0]},
                             (below->present >> 1 & 1) | (below->present & 1) << 1};
        return;
    }
    for (uint32_t i = 0; i < walk->count; i++) {
        int32_t index = walk->pair   ? walk->pair[i]
                        : walk->mesh ? (int32_t)(walk->first + i)
                                     : SINEW_NONE;
        sinew_curve_step step = {index == SINEW_NONE ? NULL : walk->mesh,
                                 walk->ids[i],
                                 index,
                                 sn_snap_weight(op->weight),
                                 below->values[i],
                                 top ? top->values[i] : 0,
                                 below->present >> i & 1,
                                 top && top->present >> i & 1};
        if (called->operation->curve) {
            called->operation->curve(&step, called->arguments);
        } else if (top) {
            step.value = step.value * (1 - step.weight) + step.other * step.weight;
            step.present = (step.present && step.weight < 1) || step.other_present;
        }
        if (!isfinite(step.value)) continue;
        below->values[i] = step.present ? step.value : 0;
        below->present = (below->present & ~(1u << i)) | (step.present ? 1u << i : 0);
    }
}

static void combine(const curve_walk *walk, const sinew_op *op, curve_run *below,
                    const curve_run *top) {
    float weight = op->kind == SINEW_OP_SUBTRACT ? -1 : sn_snap_weight(op->weight);
    if (weight == 0 || (op->flags & SINEW_OP_CURVES_BASE)) return;
    if (sn_op_is_call(op)) {
        call(walk, op, below, top);
        return;
    }
    if (op->flags & SINEW_OP_CURVES_OVERRIDE) weight = 1;
    float kept = op->kind == SINEW_OP_LAYER ? 1 - weight : 1;
    for (uint32_t i = 0; top && i < walk->count; i++) {
        if (!(top->present >> i & 1)) continue;
        float own = below->values[i], other = top->values[i];
        below->values[i] = !(op->flags & SINEW_OP_CURVES_MAX)       ? own * kept + other * weight
                           : below->present >> i & 1 && own > other ? own
                                                                    : other;
        below->present |= 1u << i;
    }
}

/* `top` is NULL for a modify. */
static void join_sums(const curve_walk *walk, const sinew_op *op, curve_sum *below,
                      curve_sum *top) {
    curve_run result = *close_sum(walk, below);
    combine(walk, op, &result, top ? close_sum(walk, top) : NULL);
    open_sum(walk, below);
    add_term(walk, below, &result, 1);
}

static bool is_well_formed(const sinew_op *op) {
    bool needs_source = op->kind == SINEW_OP_CLIP || op->kind == SINEW_OP_POSE || sn_op_is_call(op);
    return sn_op_is_known(op) && isfinite(op->weight) &&
           (op->kind != SINEW_OP_CLIP || isfinite(op->time)) && (op->source || !needs_source) &&
           (!sn_op_is_call(op) || ((const sinew_call *)op->source)->operation);
}

/* False if the plan is malformed. */
static bool walk_plan(const curve_walk *walk, const sinew_op *ops, uint32_t op_count,
                      curve_run *result) {
    curve_sum sums[SINEW_MAX_PLAN_DEPTH];
    curve_run stored[SINEW_MAX_STORED_POSES];
    uint64_t is_stored = 0;
    uint32_t top = 0;
    open_sum(walk, &sums[0]);
    for (uint32_t i = 0; i < op_count; i++) {
        const sinew_op *op = &ops[i];
        if (!is_well_formed(op)) return false;
        if (op->kind == SINEW_OP_BEGIN) {
            if (++top == SINEW_MAX_PLAN_DEPTH) return false;
            open_sum(walk, &sums[top]);
        } else if (op->kind == SINEW_OP_MODIFY) {
            join_sums(walk, op, &sums[top], NULL);
        } else if (op->kind == SINEW_OP_LOAD) {
            if (!(is_stored >> op->flags & 1)) return false;
            add_term(walk, &sums[top], &stored[op->flags], op->weight);
        } else if (op->kind > SINEW_OP_BEGIN) {
            if (top-- == 0) return false;
            if (op->kind == SINEW_OP_END) {
                add_term(walk, &sums[top], close_sum(walk, &sums[top + 1]), op->weight);
            } else if (op->kind == SINEW_OP_STORE) {
                stored[op->flags] = *close_sum(walk, &sums[top + 1]);
                is_stored |= UINT64_C(1) << op->flags;
            } else {
                join_sums(walk, op, &sums[top], &sums[top + 1]);
            }
        } else if (op->weight > SN_WEIGHT_EPSILON) {
            curve_run term;
            read_term(walk, op, &term);
            add_term(walk, &sums[top], &term, op->weight);
        }
    }
    *result = *close_sum(walk, &sums[0]);
    return top == 0;
}

static const sinew_mirror *find_mirror(const sinew_op *ops, uint32_t op_count) {
    for (uint32_t i = 0; i < op_count; i++) {
        const sinew_call *called = ops[i].kind == SINEW_OP_MODIFY ? ops[i].source : NULL;
        if (called && called->operation == &sn_mirror_operation)
            return *(const sinew_mirror *const *)called->arguments;
    }
    return NULL;
}

/* A curve that a mirror swaps goes through the plan with its partner. The result is the first. */
static bool walk_with_partner(const curve_walk *lone, uint64_t partner, const sinew_op *ops,
                              uint32_t op_count, curve_run *result) {
    uint32_t own = partner < lone->ids[0];
    uint64_t ids[2];
    int32_t pair[2];
    ids[own] = lone->ids[0];
    ids[!own] = partner;
    pair[own] = lone->mesh ? (int32_t)lone->first : SINEW_NONE;
    pair[!own] = lone->mesh ? sn_names_find_id(&lone->mesh->curve_names, partner) : SINEW_NONE;
    if (!walk_plan(&(curve_walk){ids, 2, lone->mesh, 0, pair}, ops, op_count, result)) return false;
    result->values[0] = result->values[own];
    result->present = result->present >> own & 1;
    return true;
}

static void mirror_curves(const sinew_mirror *mirror, const sinew_mesh *mesh, const sinew_op *ops,
                          uint32_t op_count, sn_values out) {
    for (uint32_t i = 0; i < mesh->curve_count; i++) {
        curve_walk lone = {mesh->curve_names.ids + i, 1, mesh, i, NULL};
        uint64_t partner = sn_mirror_curve(mirror, mesh, i, mesh->curves[i].name);
        curve_run result;
        if (partner == lone.ids[0] || !walk_with_partner(&lone, partner, ops, op_count, &result))
            continue;
        out.values[i] = result.values[0];
        out.present[i] = result.present;
    }
}

void sn_plan_curves(const sinew_mesh *mesh, const sinew_op *ops, uint32_t op_count, sn_values out) {
    for (uint32_t first = 0; first < mesh->curve_count; first += RUN) {
        curve_walk walk = {mesh->curve_names.ids + first,
                           sn_min_u32(RUN, mesh->curve_count - first), mesh, first, NULL};
        curve_run result;
        if (!walk_plan(&walk, ops, op_count, &result)) return;
        for (uint32_t i = 0; i < walk.count; i++) {
            out.values[first + i] = result.values[i];
            out.present[first + i] = result.present >> i & 1;
        }
    }
    const sinew_mirror *mirror = mesh->curve_count ? find_mirror(ops, op_count) : NULL;
    if (mirror) mirror_curves(mirror, mesh, ops, op_count, out);
}

bool sn_plan_curve(const sinew_op *ops, uint32_t op_count, const sinew_mesh *mesh, const char *name,
                   float *value) {
    *value = 0;
    if (!name || (!ops && op_count)) return false;
    uint64_t id = sn_name_id(name);
    int32_t curve = mesh ? sinew_mesh_find_curve(mesh, name) : SINEW_NONE;
    curve_walk walk = {&id, 1, curve == SINEW_NONE ? NULL : mesh, (uint32_t)curve, NULL};
    const sinew_mirror *mirror = find_mirror(ops, op_count);
    uint64_t partner = mirror ? sn_mirror_curve(mirror, walk.mesh, walk.first, name) : id;
    curve_run result;
    uint64_t mode = sinew_float_mode_enter();
    bool present = (partner == id ? walk_plan(&walk, ops, op_count, &result)
                                  : walk_with_partner(&walk, partner, ops, op_count, &result)) &&
                   result.present;
    sinew_float_mode_leave(mode);
    if (present) *value = result.values[0];
    return present;
}

bool sinew_plan_curve(const sinew_op *ops, uint32_t op_count, const char *name, float *value) {
    return sn_plan_curve(ops, op_count, NULL, name, value);
}
