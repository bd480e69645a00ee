/* From a character's plan to its published pose. Most go straight there. Those that keep a local
 * pose are evaluated into it first, and it is then published by a plan of its own. */
#include "rig/groups.h"

#include "world/world.h"

#include <sinew/hand_off.h>

/* In place, as a copy of a struct that was just written has to wait for it. */
static void write_plan(const sn_character *character, sinew_evaluation *evaluation) {
    const sn_instance *instance = &character->instance;
    *evaluation = (sinew_evaluation){0};
    evaluation->mesh = instance->mesh;
    evaluation->ops = instance->ops;
    evaluation->op_count = instance->op_count;
    evaluation->bones = sn_bones_at(character, instance->state->view.lod);
}

/* A pose that is not `fresh` comes from the last evaluation, and so has its bones. */
static void aim_at(sn_character *character, sn_output *out, bool fresh,
                   sinew_evaluation *evaluation) {
    const sn_kit *kit = character->kit;
    const sn_output *front = character->front;
    uint32_t lod = fresh ? character->instance.state->view.lod : front->lod;
    const sinew_bone_set *set = sn_bones_at(character, lod);
    uint8_t *lanes = sn_lanes_of(character, out);
    if (fresh && !set) {
        memset(lanes, SN_ALL_LANES, kit->output_size - kit->lanes);
    } else {
        memmove(lanes, fresh ? set->lanes : sn_lanes_of(character, front),
                kit->output_size - kit->lanes);
    }
    *out = (sn_output){front->revision + 1, front->cuts + character->jumps, lod};
    character->snaps = character->jumps = character->skin_is_stale = false;
    evaluation->model = sn_matrices_of(out);
    evaluation->skin_matrices = character->settings.skin_buffer;
    if (!kit->runs_curves) return;
    evaluation->morph_weights = sn_output_part(out, kit->morphs);
    evaluation->curves = sn_output_part(out, kit->curves);
    evaluation->curves_present = sn_output_part(out, kit->present);
}

static void evaluate_into(sn_worker *worker, sinew_evaluation evaluation, sinew_pose *pose) {
    evaluation.local = pose;
    sn_worker_run(worker, &evaluation, 1);
}

static sinew_evaluation blend_of(sn_character *character, const sinew_pose *from,
                                 const sinew_pose *to, float share) {
    sinew_op *ops = character->extras->ops;
    ops[0] = sinew_op_pose(from, 1 - share);
    ops[1] = sinew_op_pose(to, share);
    return (sinew_evaluation){character->instance.mesh, ops, .op_count = 2};
}

/* A bone that has just come to be animated has nothing to move from. */
static void snap_new_bones(const sn_character *character, sinew_pose *old, const sinew_pose *now) {
    const uint8_t *before = sn_lanes_of(character, character->front);
    const sinew_bone_set *set = sn_bones_at(character, character->instance.state->view.lod);
    for (uint32_t group = 0; old && group < sn_mesh_group_count(old->mesh); group++) {
        uint32_t added = (set ? set->lanes[group] : SN_ALL_LANES) & ~(uint32_t)before[group];
        for (uint32_t slot = group * SN_LANES; added; slot++, added >>= 1) {
            if (!(added & 1)) continue;
            sn_write_transform(old->locals.groups, slot,
                               sn_read_transform(now->locals.groups, slot));
            old->locals.live[group] |= now->locals.live[group];
        }
    }
}

/* Gives whether the shown pose changed. Easing and ticks move on once a frame, however often it
 * runs. */
static bool bring_up_to_date(sn_character *character, sn_worker *worker) {
    sn_extras *extras = character->extras;
    sinew_pose **poses = extras->poses;
    bool first = !character->settled, eases = character->share > 0 && poses[SN_TARGET];
    character->settled = true;
    if (first && poses[SN_BEFORE]) sn_pose_copy(poses[SN_BEFORE], poses[SN_SHOWN]);
    if (character->wants_pose) {
        /* Not from the kept pose, as whether there was one is no part of a save. */
        if (eases && !extras->has_target && !poses[SN_BEFORE] && !character->snaps)
            sn_pose_from_output(character, poses[SN_SHOWN]);
        sinew_pose *fresh = poses[eases ? SN_TARGET : SN_SHOWN];
        sinew_evaluation plan;
        write_plan(character, &plan);
        evaluate_into(worker, plan, fresh);
        if (eases) snap_new_bones(character, poses[SN_SHOWN], fresh);
        snap_new_bones(character, poses[SN_BEFORE], fresh);
        extras->has_target = eases;
    }
    eases = eases && extras->has_target && (first || character->snaps);
    if (eases)
        evaluate_into(worker,
                      blend_of(character, poses[SN_SHOWN], poses[SN_TARGET],
                               character->snaps ? 1 : character->share),
                      poses[SN_SHOWN]);
    if (character->snaps && poses[SN_BEFORE]) sn_pose_copy(poses[SN_BEFORE], poses[SN_SHOWN]);
    return character->wants_pose || eases;
}

/* The shown pose holds the morphs' overrides. */
static sinew_evaluation publishing(sn_character *character, uint32_t which) {
    sinew_pose *pose = character->extras->poses[which];
    sinew_evaluation evaluation = blend_of(character, pose, pose, 0);
    evaluation.local = pose;
    return evaluation;
}

bool sn_pose_character(sn_character *character, sn_output *out, sn_worker *worker, void *scratch,
                       sinew_evaluation *evaluation) {
    sn_extras *extras = character->extras;
    if (character->plan_is_stale && character->wants_pose) {
        sn_instance_preview(&character->instance, scratch);
        character->plan_is_stale = false;
    }
    bool changed = character->wants_pose;
    character->evaluated |= changed;
    if (extras && extras->poses[SN_SHOWN]) {
        changed = bring_up_to_date(character, worker) || extras->blended;
        extras->blended = false;
        if (changed) *evaluation = publishing(character, SN_SHOWN);
    } else if (changed) {
        write_plan(character, evaluation);
    }
    if (changed) {
        aim_at(character, out, character->wants_pose, evaluation);
    } else {
        sn_refresh_skin(character, worker->kernels);
    }
    return changed;
}

bool sn_pose_between_ticks(sn_character *character, float alpha, sinew_evaluation *evaluation) {
    sn_extras *extras = character->extras;
    if (!character->settings.between_ticks || character->instance.state->view.dark) return false;
    sinew_pose **poses = extras->poses;
    if (extras->blended && extras->has_physics) return false;
    sn_copy_overrides(poses[SN_BLENDED], poses[SN_SHOWN]);
    *evaluation = blend_of(character, poses[SN_BEFORE], poses[SN_SHOWN], alpha);
    evaluation->local = poses[SN_BLENDED];
    extras->blended = true;
    extras->has_physics = false;
    aim_at(character, character->front, false, evaluation);
    return true;
}

void sn_publish(sn_character *character) {
    sn_seat *seat = sn_seat_of(character);
    if (!seat->wrote) return;
    sn_output *front = character->front;
    character->front = character->back;
    character->back = front;
    seat->wrote = false;
}

/* Work on the caller's thread, during which the host's nodes cannot call the world. */
typedef struct aside {
    sinew_world *world;
    sn_phase phase;
    uint64_t float_mode;
    sn_hands hands;
} aside;

static aside step_aside(const sn_character *character) {
    sinew_world *world = sn_world_of(&character->instance);
    aside a = {world, world->phase, sinew_float_mode_enter(), sn_callers_hands(world)};
    world->phase = SN_WORKING;
    return a;
}

static void step_back(const aside *a) {
    sinew_float_mode_leave(a->float_mode);
    a->world->phase = a->phase;
}

void sn_publish_kept(sn_character *character, uint32_t which) {
    sn_publish(character);
    aside a = step_aside(character);
    sinew_evaluation evaluation = publishing(character, which);
    aim_at(character, character->front, false, &evaluation);
    sn_worker_run(a.hands.worker, &evaluation, 1);
    step_back(&a);
}

void sn_pose_now(sn_character *character) {
    if (character->settings.pin_changes && sn_seat_of(character)->stale)
        sn_outfit_stale(sn_world_of(&character->instance), NULL);
    sn_publish(character);
    aside a = step_aside(character);
    bool wanted = character->wants_pose;
    float share = character->share;
    character->wants_pose = character->settled = true;
    character->share = 0;
    sinew_evaluation evaluation;
    if (sn_pose_character(character, character->front, a.hands.worker, a.hands.scratch,
                          &evaluation))
        sn_worker_run(a.hands.worker, &evaluation, 1);
    character->wants_pose = wanted;
    character->share = share;
    step_back(&a);
}

void sn_replan(sn_character *character) {
    sinew_world *world = sn_world_of(&character->instance);
    sn_phase phase = world->phase;
    world->phase = SN_WORKING;
    sn_instance_pre_update(&character->instance);
    world->phase = phase;
    aside a = step_aside(character);
    sn_instance_preview(&character->instance, a.hands.scratch);
    character->plan_is_stale = false;
    step_back(&a);
}

void sn_peek(sn_character *character, sinew_evaluation evaluation) {
    if (character->plan_is_stale) sn_replan(character);
    const sn_instance *instance = &character->instance;
    size_t size = instance->history_offsets[instance->graph->historian_count];
    aside a = step_aside(character);
    memcpy(a.hands.scratch, instance->history, size);
    evaluation.mesh = instance->mesh;
    evaluation.ops = instance->ops;
    evaluation.op_count = instance->op_count;
    sn_worker_run(a.hands.worker, &evaluation, 1);
    memcpy(instance->history, a.hands.scratch, size);
    step_back(&a);
}

const sinew_pose *sn_hold_pose(sn_character *character) {
    sinew_pose *pose = character->instance.snapshots[character->instance.graph->snapshots.count];
    if (!character->holds_pose) sn_peek(character, (sinew_evaluation){.local = pose});
    character->holds_pose = true;
    return pose;
}

void sn_pose_from_output(const sn_character *character, sinew_pose *pose) {
    const sinew_mesh *mesh = character->instance.mesh;
    const sinew_matrix *model = sn_matrices_of(character->front);
    uint64_t mode = sinew_float_mode_enter();
    sinew_pose_reset(pose);
    for (int32_t i = 0; i < (int32_t)mesh->bones.count; i++) {
        sinew_matrix back = sinew_matrix_identity();
        if (i && !sinew_matrix_invert(&model[mesh->bones.items[i].parent], &back)) continue;
        sinew_matrix local = sinew_matrix_multiply(&back, &model[i]);
        sinew_pose_set_local(pose, (sinew_mesh_bone){i}, sinew_matrix_to_transform(&local), NULL);
    }
    memcpy(pose->curves.values, sn_output_part(character->front, character->kit->curves),
           mesh->curve_count * sizeof(float));
    memcpy(pose->curves.present, sn_output_part(character->front, character->kit->present),
           mesh->curve_count);
    sinew_float_mode_leave(mode);
}

sinew_result sinew_character_evaluate(sinew_character character, sinew_error *error) {
    CHARACTER(own, character, error);
    TRY(sn_outfit_stale(character.world, error));
    /* From the state, which a save holds, and not from the last plan, which it does not. */
    own->plan_is_stale = true;
    own->holds_pose = false;
    if (!sn_is_follower(own)) sn_pose_now(own);
    sn_update_followers_of(own);
    RECORD(own, "evaluate", "");
    return SINEW_OK;
}

sinew_result sinew_character_evaluate_bones(sinew_character character, const sinew_bone_set *bones,
                                            sinew_matrix *matrices, sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(matrices, error);
    if (bones && bones->mesh != own->instance.mesh)
        return FAIL(error, MISMATCH, "the bone set is not of the character's mesh");
    if (sn_is_follower(own)) return FAIL(error, MISMATCH, "a follower has no plan; ask its leader");
    sn_peek(own, (sinew_evaluation){.model = matrices, .bones = bones});
    return SINEW_OK;
}
