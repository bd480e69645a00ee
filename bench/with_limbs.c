#include "with_limbs.h"

#include "limbs.h"

struct limb_job {
    const limb_poses *given;
    sinew_pose **poses;
    sinew_limb limbs[LIMB_COUNT];
};

static sinew_skeleton_bone in_skeleton(const subject *s, int32_t bone) {
    return sinew_mesh_to_skeleton(s->mesh, (sinew_mesh_bone){bone});
}

limb_job *limb_job_start(const workload *w) {
    const subject *s = w->subject;
    limb_job *j = new_array(1, sizeof *j);
    j->given = w->limbs;
    j->poses = new_array(j->given->count, sizeof(sinew_pose *));
    sinew_error error;
    for (uint32_t i = 0; i < j->given->count; i++) {
        require(sinew_pose_create(s->mesh, &j->poses[i], &error), &error);
        require(sinew_pose_set_isa(j->poses[i], w->isa, &error), &error);
    }
    for (int k = 0; k < LIMB_COUNT; k++)
        j->limbs[k] = (sinew_limb){.end = in_skeleton(s, s->limbs[k].end),
                                   .middle = in_skeleton(s, s->limbs[k].middle),
                                   .root = in_skeleton(s, s->limbs[k].root)};
    return j;
}

void limb_job_finish(limb_job *j) {
    for (uint32_t i = 0; i < j->given->count; i++) sinew_pose_destroy(j->poses[i]);
    free_array(j->poses);
    free_array(j);
}

void limb_job_seek(limb_job *j) {
    sinew_error error;
    for (uint32_t i = 0; i < j->given->count; i++) {
        const limb_pose *given = &j->given->items[i];
        require(sinew_pose_sample(j->poses[i], given->clip, given->time, &error), &error);
    }
}

void limb_job_run(limb_job *j) {
    sinew_error error;
    for (uint32_t item = 0; item < j->given->count * LIMB_COUNT; item++) {
        uint32_t pose = item / LIMB_COUNT, k = item % LIMB_COUNT;
        const limb_goal *r = &j->given->items[pose].goals[k];
        sinew_two_bone_desc desc = {
            .limb = j->limbs[k], .target = r->target, .pole = r->pole, .has_pole = true};
        if (sinew_pose_two_bone_ik(j->poses[pose], &desc, 1, &error) != SINEW_OK)
            fail("%s", error.message);
    }
}

const sinew_pose *limb_job_pose(const limb_job *j, uint32_t item) {
    return j->poses[item / LIMB_COUNT];
}
