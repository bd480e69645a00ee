#include "graph/run/fade.h"

#include "graph/build/compiler.h"
#include "pose/posing.h"

#include <string.h>

static float alpha_at(const sinew_shape *curve, double elapsed, double duration) {
    return sn_fade_is_over(elapsed, duration) ? 1 : sinew_shape_at(curve, elapsed / duration);
}

float sn_fade_alpha(const sn_fade *fade, double elapsed) {
    return alpha_at(&fade->curve, elapsed, fade->duration);
}

float sn_fade_alpha_in_class(const sinew_graph *graph, const sn_fade *fade, double elapsed,
                             uint32_t bone_class) {
    if (fade->profile == SINEW_NONE) return sn_fade_alpha(fade, elapsed);
    const sn_profile *profile = &graph->profiles[fade->profile];
    double factor = profile->class_factors[bone_class];
    if (!profile->by_weight) return alpha_at(&fade->curve, elapsed, factor * fade->duration);
    double alpha = sn_fade_alpha(fade, elapsed);
    return alpha == 1 ? 1 : (float)(factor * alpha / (factor * alpha + (1 - alpha)));
}

void sn_check_fade(sinew_build *b, const sinew_item *item, const sn_fade *fade) {
    if (fade->inertial && fade->profile != SINEW_NONE &&
        b->graph->profiles[fade->profile].by_weight)
        sn_refuse(b, sinew_item_get(item, "profile"), SINEW_ERROR_MISMATCH,
                  "an inertial fade needs a profile whose mode is \"time\"");
}

/* The shares that one input takes from all those before it. */
typedef struct merge {
    sinew_call call;
    const sinew_graph *graph;
    float share, class_shares[];
} merge;

static void merge_bones(sinew_posing *posing, const void *arguments) {
    const merge *m = arguments;
    uint32_t groups = sn_mesh_group_count(posing->blender->mesh);
    float *weights = sn_spare_memory(posing->spares);
    for (uint32_t slot = 0; slot < groups * SN_LANES; slot++)
        weights[slot] =
            m->class_shares[slot < m->graph->slot_count ? m->graph->slot_classes[slot] : 0];
    posing->blender->kernels->layer(posing->pose, posing->other,
                                    (sn_slot_weights){weights, groups, 1});
}

static void merge_curve(sinew_curve_step *step, const void *arguments) {
    float share = ((const merge *)arguments)->share;
    step->value = step->value * (1 - share) + step->other * share;
    step->present = (step->present && share < 1) || (step->other_present && share > 0);
}

static const sinew_operation merge_operation = {
    .name = "fade by bone", .bones = merge_bones, .curve = merge_curve};

uint32_t sn_mix_argument_bytes(const sinew_graph *graph) {
    return (uint32_t)sn_round_up(sizeof(merge) + graph->class_count * sizeof(float), 8);
}

static float *new_classes(sinew_update *u) {
    merge *m = sn_arguments(u, sn_mix_argument_bytes(u->graph));
    return m ? memset(m->class_shares, 0, u->graph->class_count * sizeof(float)) : NULL;
}

void sn_mix_begin(sinew_update *u, sn_mix *mix, bool by_bone) {
    if (by_bone) sn_own_sum(u);
    *mix = (sn_mix){.outer = u->flow, .class_totals = by_bone ? new_classes(u) : NULL};
}

float *sn_mix_classes(sinew_update *u, const sn_mix *mix) {
    return mix->class_totals ? new_classes(u) : NULL;
}

static float share_of(float weight, float *total) {
    *total += weight;
    return *total > 0 ? sn_snap_weight(weight / *total) : 0;
}

bool sn_mix_enter(sinew_update *u, sn_mix *mix, float weight, float *classes) {
    weight = sn_snap_weight(weight);
    sn_narrow(&u->flow, weight);
    bool shows = weight > 0;
    for (uint32_t i = 0; classes && i < u->graph->class_count; i++)
        shows |= classes[i] > SN_WEIGHT_EPSILON;
    if (!classes || !shows) return shows;

    merge *m = (merge *)((char *)classes - offsetof(merge, class_shares));
    m->call = (sinew_call){&merge_operation, m};
    m->graph = u->graph;
    m->share = share_of(weight, &mix->total);
    for (uint32_t i = 0; i < u->graph->class_count; i++)
        classes[i] = share_of(classes[i], &mix->class_totals[i]);
    u->flow.share = 1;
    u->flow.flags = mix->outer.flags;
    if (mix->any) {
        sn_emit(u, sinew_op_begin());
        mix->merge = &m->call;
    }
    return mix->any = true;
}

void sn_mix_leave(sinew_update *u, sn_mix *mix) {
    u->flow = mix->outer;
    if (!mix->merge) return;
    sinew_op op = sinew_op_merge(mix->merge, 1);
    op.flags = sn_call_flags(u);
    sn_emit(u, op);
    mix->merge = NULL;
}
