#include "ik/legs.h"

/* A leg that is asked for more than this share of its length looks locked, and snaps as it bends.
 */
#define NEARLY_STRAIGHT 0.995f

SN_INLINE void pose_limb(sn_rig rig, const sinew_limb *limb, const sinew_transform *root,
                         sn_posed_limb *out) {
    sinew_transform middle =
        sn_frame_under(root, sn_frame_within(rig, limb->root.index, limb->middle.index));
    out->frames[SN_END] =
        sn_frame_under(&middle, sn_frame_within(rig, limb->middle.index, limb->end.index));
    out->frames[SN_MIDDLE] = middle;
    out->frames[SN_ROOT] = *root;
}

void sn_pose_limb(sn_rig rig, const sinew_limb *limb, const sinew_transform *root,
                  sn_posed_limb *out) {
    pose_limb(rig, limb, root, out);
}

bool sn_read_legs(const sinew_posing *posing, const sn_legs *legs, sn_standing *standing) {
    for (uint32_t i = 0; i < legs->count; i++) {
        if (!sn_is_posed(posing, legs->items[i].limb.end)) return false;
    }
    sn_rig rig = sn_posed_rig(posing);
    standing->above_pelvis = sn_frame_within(rig, SINEW_NONE, sn_parent_in(rig, legs->pelvis));
    sinew_transform pelvis =
        sn_frame_under(&standing->above_pelvis, sn_local_in(rig, legs->pelvis));
    for (uint32_t i = 0; i < legs->count; i++) {
        const sinew_limb *limb = &legs->items[i].limb;
        struct sn_standing_leg *leg = &standing->legs[i];
        sinew_transform root =
            sn_frame_under(&pelvis, sn_frame_within(rig, legs->pelvis, limb->root.index));
        pose_limb(rig, limb, &root, &leg->posed);
        leg->target = leg->posed.frames[SN_END].translation;
        leg->slack = 0;
        leg->rotation = leg->posed.frames[SN_END].rotation;
    }
    return true;
}

static float square_between(const sinew_transform *a, const sinew_transform *b) {
    sinew_vec3 way = sn_subtract(a->translation, b->translation);
    return sn_dot_float(way, way);
}

float sn_highest_pelvis(const sn_legs *legs, const sn_standing *standing) {
    float highest = FLT_MAX;
    for (uint32_t i = 0; i < legs->count; i++) {
        const sinew_transform *frames = standing->legs[i].posed.frames;
        float reach = NEARLY_STRAIGHT * (sqrtf(square_between(&frames[0], &frames[1])) +
                                         sqrtf(square_between(&frames[1], &frames[2])));
        sinew_vec3 way = sn_subtract(standing->legs[i].target, frames[SN_ROOT].translation);
        float square = (float)sn_max(reach * reach, square_between(&frames[0], &frames[2])) -
                       (way.x * way.x + way.z * way.z);
        float own = way.y + standing->legs[i].slack + (square > 0 ? sqrtf(square) : 0);
        highest = own < highest ? own : highest;
    }
    return highest;
}

/* A leg whose halves differ cannot bring its foot up to the hip. The foot gives way sideways, since
 * giving way downwards would sink it. */
static sinew_vec3 beyond_the_fold(const sinew_transform *frames, sinew_vec3 way,
                                  sinew_vec3 forward) {
    float upper = square_between(&frames[0], &frames[1]),
          lower = square_between(&frames[1], &frames[2]),
          excess = upper + lower - sn_dot_float(way, way);
    if (!(excess > 0 && excess * excess > 4 * upper * lower)) return way;
    float fold = sqrtf(upper) - sqrtf(lower);
    return sn_moved((sinew_vec3){0, way.y, 0}, sn_direction((sinew_vec3){way.x, 0, way.z}, forward),
                    sqrtf(fabsf(fold * fold - way.y * way.y)));
}

void sn_stand(sinew_posing *posing, const sn_legs *legs, const sn_standing *standing, float raise) {
    sinew_vec3 shift = sn_offset_into(&standing->above_pelvis, (sinew_vec3){0, raise, 0});
    sn_put_translation(posing, legs->pelvis,
                       sn_add(sn_local_in(sn_posed_rig(posing), legs->pelvis).translation, shift));
    for (uint32_t i = 0; i < legs->count; i++) {
        const struct sn_standing_leg *leg = &standing->legs[i];
        const sinew_limb *limb = &legs->items[i].limb;
        sinew_transform pivot = leg->posed.frames[SN_ROOT];
        sinew_vec3 own = sn_local_in(sn_posed_rig(posing), limb->root.index).scale;
        if (!sn_is_one(own)) pivot.scale = sn_unscaled(pivot.scale, own);
        pivot.translation.y += raise;
        sinew_quat rotation =
            sn_turn_past(sn_product(sn_inverse(pivot.rotation), leg->rotation), pivot.scale);
        sinew_vec3 way = beyond_the_fold(
            leg->posed.frames, sn_subtract(leg->target, pivot.translation), legs->forward);
        sn_reach(posing, limb, &(sn_reaching){sn_offset_into(&pivot, way), .rotation = &rotation});
    }
}
