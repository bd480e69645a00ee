/* What an evaluator outside the library needs to see. */
#include "world/world.h"

#include <sinew/offload.h>

const void *sinew_clip_blob(const sinew_clip *clip, size_t *size) {
    *size = clip->asset.blob.size;
    return clip->asset.blob.bytes;
}

int32_t sinew_skeleton_slot(const sinew_skeleton *skeleton, sinew_skeleton_bone bone) {
    return sn_index_below(bone.index, skeleton->bones.count) ? (int32_t)skeleton->slots[bone.index]
                                                             : SINEW_NONE;
}

const sinew_mesh *sinew_bone_set_mesh(const sinew_bone_set *set) {
    return set->mesh;
}

const sinew_job_system *sinew_evaluator_jobs(const sinew_evaluator *evaluator) {
    return sn_evaluator_jobs(evaluator);
}

sinew_result sinew_character_take_plan(sinew_character character, sinew_evaluation *out,
                                       sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(out, error);
    TRY(sn_outfit_stale(character.world, error));
    sn_expect_next(character, offsetof(sn_state, view), 1);
    *out = (sinew_evaluation){.mesh = own->instance.mesh};
    if (sn_is_follower(own) || sn_shown_pose(own)) return SINEW_OK;
    if (own->plan_is_stale) sn_replan(own);
    own->snaps |= !own->evaluated;
    out->ops = own->instance.ops;
    out->op_count = own->instance.op_count;
    out->bones = sn_bones_at(own, own->instance.state->view.lod);
    return SINEW_OK;
}

static void choose(sinew_world *world, const sinew_character *characters, size_t count) {
    for (uint32_t i = 0; i < world->seat_count; i++) world->seats[i].chosen = false;
    for (size_t i = 0; i < count; i++) {
        sn_seat *seat = &world->seats[characters[i].index];
        seat->chosen = true;
        if (seat->follows && seat->character->top)
            world->seats[seat->character->top - 1].chosen = true;
    }
}

sinew_result sn_narrow_job(sinew_world *world, sn_job *job, sinew_error *error) {
    TRY(sn_world_reserve(world, &world->chosen, &world->chosen_capacity, job->count + 1,
                         sizeof(sn_ranked), error));
    uint32_t count = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        if (world->seats[job->order[i].index].chosen) world->chosen[count++] = job->order[i];
    }
    job->order = world->chosen;
    job->count = count;
    return SINEW_OK;
}

sinew_result sinew_world_evaluate_only(sinew_world *world, const sinew_character *characters,
                                       size_t count, sinew_error *error) {
    REQUIRE(world, error);
    REQUIRE_ARRAY(characters, count, error);
    for (size_t i = 0; i < count; i++) {
        if (characters[i].world != world || !sn_character_of(characters[i]))
            return FAIL(error, NOT_FOUND, "characters[%zu] is not in this world", i);
    }
    /* In the middle of a frame the seats are the workers', and the run is refused. */
    if (world->phase != SN_WORKING && world->phase != SN_OPEN) {
        TRY(sn_outfit_stale(world, error));
        choose(world, characters, count);
    }
    return sn_run_between_updates(world, (sn_job){.tasks = SN_EVALUATE, .narrow = true}, error);
}
