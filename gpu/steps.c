#include "steps.h"

/* The shader divides by a sum of weights, which must stay far from overflow. */
#define HEAVIEST 1e12f

#define NO_PLACE UINT32_MAX

/* A sum of nothing but the rest pose serves as either kind. Its steps are then all STEP_REST. */
typedef enum pose_kind { EITHER, FULL, ADDITIVE } pose_kind;

typedef struct open_sum {
    uint32_t first; /* Step. The STEP_PUSH that opened it comes just before. */
    pose_kind kind;
} open_sum;

typedef struct stored_pose {
    uint32_t place;
    pose_kind kind;
} stored_pose;

/* Open sums take places from the first, and stored poses from the last. */
typedef struct translation {
    const sgpu_translator *translator;
    sgpu_steps *out;
    open_sum sums[PLACE_COUNT + 1];
    uint32_t depth, stored_count;
    stored_pose stored[SINEW_MAX_STORED_POSES];
} translation;

static sinew_gpu_reason look_up(const sgpu_translator *translator, sgpu_kind kind,
                                const void *asset, const sgpu_item **item) {
    sgpu_key key = {asset, kind == SGPU_CLIP ? NULL : translator->mesh};
    *item = translator->adds ? sgpu_library_add(translator->library, kind, key)
                             : sgpu_library_find(translator->library, key);
    return *item ? (*item)->reason : SGPU_NOT_ADDED;
}

static uint32_t flag_of(pose_kind kind) {
    return kind == ADDITIVE ? STEP_ADDITIVE : 0;
}

static void emit(translation *t, uint32_t kind, uint32_t place, uint32_t y, float weight) {
    t->out->items[t->out->count++] =
        (sgpu_quad){kind | place << STEP_SHIFT, y, 0, sgpu_bits(weight)};
}

/* Tells the sum's steps up to `end` which rest pose they stand for. */
static void settle(translation *t, open_sum *sum, uint32_t end, pose_kind kind) {
    if (kind <= sum->kind) return;
    sum->kind = kind;
    for (uint32_t i = sum->first; i < end; i++) t->out->items[i].x |= flag_of(kind);
}

static void add_rest(translation *t, float weight) {
    if (weight > WEIGHT_EPSILON) emit(t, STEP_REST | flag_of(t->sums[t->depth].kind), 0, 0, weight);
}

static sinew_gpu_reason add_clip(translation *t, const sinew_op *op) {
    open_sum *sum = &t->sums[t->depth];
    if (op->weight <= WEIGHT_EPSILON) {
        settle(t, sum, t->out->count, sinew_clip_get_info(op->source).additive ? ADDITIVE : FULL);
        return SINEW_GPU_ON_DEVICE;
    }
    const sgpu_item *item;
    TRY(look_up(t->translator, SGPU_CLIP, op->source, &item));
    settle(t, sum, t->out->count, item->clip.additive ? ADDITIVE : FULL);
    sgpu_quad step = sgpu_clip_step(&item->clip, op->time, op->weight);
    step.x |= flag_of(sum->kind);
    if (item->clip.bone_count < t->translator->plain_bones) step.x |= STEP_FIT;
    t->out->items[t->out->count++] = step;
    return SINEW_GPU_ON_DEVICE;
}

static void add_stored(translation *t, const sinew_op *op) {
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the plan was checked. */
    stored_pose pose = t->stored[op->flags];
    settle(t, &t->sums[t->depth], t->out->count, pose.kind);
    if (pose.place == NO_PLACE) {
        add_rest(t, op->weight);
    } else if (op->weight > WEIGHT_EPSILON) {
        emit(t, STEP_LOAD, pose.place, 0, op->weight);
    }
}

static sinew_gpu_reason begin(translation *t) {
    if (t->depth + t->stored_count >= PLACE_COUNT) return SINEW_GPU_REASON_LARGE_PLAN;
    emit(t, STEP_PUSH, t->depth, 0, 0);
    t->sums[++t->depth] = (open_sum){t->out->count, EITHER};
    return SINEW_GPU_ON_DEVICE;
}

/* Leaves the top sum with its pose as its one term. */
static void close_sum(translation *t) {
    const open_sum *sum = &t->sums[t->depth];
    if (sum->kind == EITHER) {
        t->out->count = sum->first;
        add_rest(t, 1);
    } else {
        emit(t, STEP_CLOSE | flag_of(sum->kind), 0, 0, 0);
    }
}

static void drop(translation *t, const open_sum *top) {
    t->out->count = top->first - 1;
}

static void end(translation *t, const open_sum *top, float weight) {
    settle(t, &t->sums[t->depth], top->first - 1, top->kind);
    if (top->kind != EITHER && weight > WEIGHT_EPSILON) {
        emit(t, STEP_END | flag_of(top->kind), t->depth, 0, weight);
    } else {
        drop(t, top);
        add_rest(t, weight);
    }
}

/* Its steps lie among those of the first sum, which must then not pass for rest poses alone. That
 * sum is taken to be full, as a plan that makes it additive is refused. */
static sinew_gpu_reason store(translation *t, const open_sum *top, uint32_t number) {
    t->stored[number] = (stored_pose){NO_PLACE, top->kind};
    if (top->kind == EITHER) {
        drop(t, top);
        return SINEW_GPU_ON_DEVICE;
    }
    if (++t->stored_count >= PLACE_COUNT) return SINEW_GPU_REASON_LARGE_PLAN;
    settle(t, &t->sums[0], top->first - 1, FULL);
    t->stored[number].place = PLACE_COUNT - t->stored_count;
    emit(t, STEP_STORE | flag_of(top->kind), 0, t->stored[number].place, 0);
    return SINEW_GPU_ON_DEVICE;
}

static sinew_gpu_reason combine(translation *t, open_sum *top, const sinew_op *op) {
    open_sum *below = &t->sums[t->depth];
    pose_kind kind = op->kind != SINEW_OP_LAYER || (op->flags & SINEW_OP_MODEL_SPACE) ? FULL
                     : below->kind > top->kind                                        ? below->kind
                                                                                      : top->kind;
    settle(t, below, top->first - 1, kind);
    settle(t, top, t->out->count, op->kind == SINEW_OP_ADD ? ADDITIVE : kind);
    if (op->kind != SINEW_OP_SUBTRACT && (kind == EITHER || op->weight <= WEIGHT_EPSILON)) {
        drop(t, top);
        close_sum(t);
        return SINEW_GPU_ON_DEVICE;
    }
    if (op->flags & SINEW_OP_MODEL_SPACE) return SINEW_GPU_REASON_MODEL_SPACE;
    if (op->kind == SINEW_OP_SUBTRACT) {
        below->kind = ADDITIVE;
        emit(t, STEP_SUBTRACT, t->depth, 0, 0);
        return SINEW_GPU_ON_DEVICE;
    }
    const sgpu_item *mask = NULL;
    if (op->source) TRY(look_up(t->translator, SGPU_MASK, op->source, &mask));
    emit(t, (op->kind == SINEW_OP_ADD ? STEP_ADD : STEP_LAYER) | flag_of(kind), t->depth,
         mask ? mask->word : 0, op->weight >= 1 - WEIGHT_EPSILON ? 1 : op->weight);
    return SINEW_GPU_ON_DEVICE;
}

/* One that is faded out, or that has only curves to change, leaves the bones alone. */
static sinew_gpu_reason modify(translation *t, const sinew_op *op) {
    const sinew_call *call = op->source;
    if (op->weight > WEIGHT_EPSILON && call->operation->bones) return SINEW_GPU_REASON_OPERATION;
    settle(t, &t->sums[t->depth], t->out->count,
           op->flags & SINEW_OP_ON_ADDITIVES ? ADDITIVE : FULL);
    close_sum(t);
    return SINEW_GPU_ON_DEVICE;
}

static sinew_gpu_reason pop(translation *t, const sinew_op *op) {
    bool combines =
        op->kind == SINEW_OP_LAYER || op->kind == SINEW_OP_ADD || op->kind == SINEW_OP_SUBTRACT;
    if (t->depth == 0 || !(combines || op->kind == SINEW_OP_END || op->kind == SINEW_OP_STORE))
        return SINEW_GPU_REASON_OPERATION;
    open_sum *top = &t->sums[t->depth--];
    if (combines) return combine(t, top, op);
    if (op->kind == SINEW_OP_STORE) return store(t, top, op->flags);
    end(t, top, op->weight);
    return SINEW_GPU_ON_DEVICE;
}

static sinew_gpu_reason translate_op(translation *t, const sinew_op *op) {
    if (op->weight > HEAVIEST) return SINEW_GPU_REASON_LARGE_PLAN;
    switch (op->kind) {
    case SINEW_OP_CLIP:
        return add_clip(t, op);
    case SINEW_OP_POSE:
        return SINEW_GPU_REASON_POSE;
    case SINEW_OP_REFERENCE:
        add_rest(t, op->weight);
        return SINEW_GPU_ON_DEVICE;
    case SINEW_OP_LOAD:
        add_stored(t, op);
        return SINEW_GPU_ON_DEVICE;
    case SINEW_OP_BEGIN:
        return begin(t);
    case SINEW_OP_MODIFY:
        return modify(t, op);
    default:
        return pop(t, op);
    }
}

sinew_gpu_reason sgpu_translate(const sgpu_translator *translator,
                                const sinew_evaluation *evaluation, sgpu_steps *out) {
    if (evaluation->op_count > SGPU_MOST_STEPS) return SINEW_GPU_REASON_LARGE_PLAN;
    translation t;
    t.translator = translator;
    t.out = out;
    t.sums[0] = (open_sum){0, EITHER};
    t.depth = t.stored_count = out->count = out->bone_set = 0;
    for (uint32_t i = 0; i < evaluation->op_count; i++) TRY(translate_op(&t, &evaluation->ops[i]));
    if (t.sums[0].kind == ADDITIVE) return SGPU_ENDS_ADDITIVE;
    if (!evaluation->bones) return SINEW_GPU_ON_DEVICE;
    const sgpu_item *set;
    TRY(look_up(translator, SGPU_BONE_SET, evaluation->bones, &set));
    out->bone_set = set->word;
    return SINEW_GPU_ON_DEVICE;
}
