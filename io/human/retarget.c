/* Adds another humanoid's clips to a model. */
#include "human.h"

sinew_clip *sio_retarget_clip(sio_job *job, sinew_retargeter_desc desc, const sinew_clip *clip) {
    const sinew_mesh *mesh = sinew_humanoid_mesh(desc.source);
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    /* With no soles and no declared stance, as in a BVH, only the motion shows the ground. */
    if (!sinew_mesh_surface_count(mesh) && !(avatar && avatar->t_pose)) desc.ground_from = clip;
    sinew_retargeter *retargeter = NULL;
    sinew_clip *moved = NULL;
    if (!sinew_retargeter_create(&desc, &retargeter, &job->failure))
        sinew_retarget_clip(retargeter, clip, &moved, &job->failure);
    sinew_retargeter_destroy(retargeter);
    return moved;
}

static sinew_clip_desc describe(sio_job *job, const sinew_clip *clip) {
    uint32_t count = sinew_clip_get_info(clip).track_count;
    sinew_track *tracks = sio_allocate(job, count, sizeof *tracks);
    for (uint32_t i = 0; tracks && i < count; i++) tracks[i] = sinew_clip_get_track(clip, i);
    return (sinew_clip_desc){.name = sinew_clip_name(clip),
                             .tracks = tracks,
                             .track_count = count,
                             .duration = sinew_clip_duration(clip)};
}

static sinew_model *append(sio_job *job, const sinew_model *model, sinew_clip *const *clips,
                           uint32_t count) {
    sio_names names = {0};
    sio_mentions renamed = {0};
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++)
        sio_names_claim(job, &names, sinew_clip_name(sinew_model_clip(model, i)));
    sio_list list = {0};
    sinew_clip_desc *descs = sio_append(job, &list, count, sizeof *descs);
    for (uint32_t i = 0; descs && i < count; i++) {
        descs[i] = describe(job, clips[i]);
        if (!*descs[i].name || sio_names_claim(job, &names, descs[i].name)) continue;
        descs[i].name = sio_names_unique(job, &names, descs[i].name);
        if (descs[i].name) sio_mention(&renamed, descs[i].name);
    }
    if (renamed.count)
        sio_warn(job, "clips whose names were taken are now %s", sio_mentions_text(job, &renamed));
    return sio_build_model(job, sinew_model_mesh(model), model, &list, NULL);
}

/* Retargeting makes keys at a steady rate, however few the source has. */
static void charge_for_keys(sio_job *job, const sinew_model *source) {
    enum { LEAST_RATE = 30 };
    double frames = 0;
    size_t bytes = 0;
    for (uint32_t i = 0; i < sinew_model_clip_count(source); i++) {
        const sinew_clip *clip = sinew_model_clip(source, i);
        bytes += (size_t)sinew_clip_get_info(clip).bytes;
        frames += sinew_clip_duration(clip) * LEAST_RATE;
    }
    if (job->allowance == UINT64_MAX) {
        sio_limit_memory(job);
        sio_count_input(job, bytes);
    }
    if (sio_ok(job) && !sio_charge(job, frames < 1e15 ? (uint64_t)frames : UINT64_MAX,
                                   SINEW_HUMAN_BONES * sizeof(sinew_quat)))
        sinew_error_prefix(&job->failure, "retargeting %g s", frames / LEAST_RATE);
}

static sinew_model *retarget(sio_job *job, const sinew_model *model, const sinew_model *source) {
    uint32_t count = sinew_model_clip_count(source);
    if (!count) sio_fail(job, SINEW_ERROR_NOT_FOUND, "there are no clips in it to retarget");
    charge_for_keys(job, source);
    sinew_retargeter_desc desc = {.hips = job->options.hips};
    desc.source = sio_humanoid(job, sinew_model_mesh(source), NULL);
    desc.target = sio_humanoid(job, sinew_model_mesh(model), "the model to play it on");
    sinew_clip **clips = sio_allocate(job, count, sizeof(sinew_clip *));
    for (uint32_t i = 0; i < count && sio_ok(job) && sio_progress(job, 0); i++)
        clips[i] = sio_retarget_clip(job, desc, sinew_model_clip(source, i));
    sinew_model *longer = sio_ok(job) ? append(job, model, clips, count) : NULL;
    for (uint32_t i = 0; clips && i < count; i++) sinew_clip_release(clips[i]);
    sinew_humanoid_release(desc.source);
    sinew_humanoid_release(desc.target);
    return longer;
}

sinew_model *sio_add_clips(sio_job *job, const sinew_model *model, const sinew_model *source) {
    const sinew_avatar *avatar = sinew_mesh_avatar(sinew_model_mesh(source));
    /* A VRMA of the face alone has only curves, which bind by name. */
    return sio_asks_to_retarget(&job->options) ||
                   (avatar && avatar->motion_only && avatar->human_bones)
               ? retarget(job, model, source)
               : sio_bind(job, model, source);
}
