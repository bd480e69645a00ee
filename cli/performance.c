#include "performance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STEPS_A_SECOND 60.0
#define SAME_TIME 2e-5
#define LONGEST_SWING 3600.0 /* Seconds. */

static sinew_result choose_clip(cli_performance *p, cli_asset *motion, const char *name,
                                sinew_error *error) {
    if (!sinew_model_clip_count(motion->model))
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "%s: there is no clip in it to play",
                               motion->path);
    if (!name) name = "0";
    sinew_result result = cli_asset_use_named(motion, &name, 1, error);
    if (!result) {
        result = sinew_clip_decompress(motion->clips[0], &p->clip, error);
        sinew_clip_release(motion->clips[0]);
    }
    free((void *)motion->clips);
    if (result || !sinew_clip_get_info(p->clip).additive) return result;
    return sinew_error_set(error, SINEW_ERROR_MISMATCH,
                           "%s: clip \"%s\" is additive, so it cannot be retargeted", motion->path,
                           sinew_clip_name(p->clip));
}

static bool moves_hips(const cli_performance *p, const sinew_mesh *mesh) {
    const char *hips =
        sinew_mesh_get_bone(mesh, sinew_humanoid_bone(p->performer, SINEW_HUMAN_HIPS)).name;
    sinew_track track;
    for (uint32_t i = 0; (track = sinew_clip_get_track(p->clip, i)).name; i++) {
        if (track.channel == SINEW_CHANNEL_TRANSLATION && strcmp(track.name, hips) == 0)
            return true;
    }
    return false;
}

static sinew_result join(cli_performance *p, const cli_asset *motion, sinew_hips_mode hips,
                         sinew_error *error) {
    const sinew_avatar *avatar = sinew_mesh_avatar(motion->mesh);
    TRY(sinew_pose_create(motion->mesh, &p->source, error));
    if (avatar && avatar->motion_only && !avatar->human_bones) return SINEW_OK;

    sinew_error cause;
    sinew_result result = sinew_humanoid_create(motion->mesh, NULL, &p->performer, &cause);
    if (result)
        return sinew_error_set(error, result, "%s: %s%s", motion->path, cause.message,
                               result == SINEW_ERROR_MISMATCH
                                   ? "; if it is one, name its bones with --motion-map"
                                   : "");
    sinew_retargeter_desc desc = {.source = p->performer, .target = p->body, .hips = hips};
    /* With no soles and no declared stance, as in a BVH, only the motion shows the ground. */
    if (!sinew_mesh_surface_count(motion->mesh) && !(avatar && avatar->t_pose))
        desc.ground_from = p->clip;
    /* A VRMA's hips that have no track are not scaled, but stay where the avatar has them. */
    const sinew_avatar *target = sinew_mesh_avatar(sinew_humanoid_mesh(p->body));
    bool scaled =
        hips == SINEW_HIPS_SCALED || (hips == SINEW_HIPS_AUTO && target && target->t_pose);
    if (avatar && avatar->motion_only && scaled && !moves_hips(p, motion->mesh))
        desc.hips = SINEW_HIPS_REST;
    return sinew_retargeter_create(&desc, &p->retargeter, error);
}

sinew_result cli_performance_open(cli_performance *p, const cli_asset *asset, const char *path,
                                  const char *clip, bool springs, sinew_error *error) {
    TRY(cli_asset_check_humanoid(asset, error));
    TRY(sinew_humanoid_create(asset->mesh, NULL, &p->body, error));
    TRY(sinew_pose_create(asset->mesh, &p->pose, error));
    const sinew_avatar *avatar = sinew_mesh_avatar(asset->mesh);
    if (springs && avatar && avatar->spring_count)
        TRY(sinew_springs_create(asset->mesh, &p->springs, error));
    p->step = -1;

    sinew_load_options options = cli_load_options_of(asset->arguments);
    options.mapping = asset->arguments->motion_map;
    cli_asset motion = {.path = path};
    TRY(sinew_load(path, &options, &motion.model, error));
    motion.mesh = sinew_model_mesh(motion.model);
    sinew_result result = choose_clip(p, &motion, clip, error);
    if (!result) result = join(p, &motion, options.hips, error);
    sinew_model_release(motion.model);
    return result;
}

void cli_performance_close(cli_performance *p) {
    sinew_springs_destroy(p->springs);
    sinew_retargeter_destroy(p->retargeter);
    sinew_humanoid_release(p->performer);
    sinew_humanoid_release(p->body);
    sinew_pose_destroy(p->source);
    sinew_pose_destroy(p->pose);
    sinew_clip_release(p->clip);
}

static sinew_result copy_face(const cli_performance *p, sinew_error *error) {
    const sinew_mesh *from = sinew_pose_mesh(p->source), *to = sinew_pose_mesh(p->pose);
    sinew_pose_reset(p->pose);
    for (int32_t i = 0; i < (int32_t)sinew_mesh_curve_count(from); i++) {
        int32_t curve = sinew_mesh_find_curve(to, sinew_mesh_get_curve(from, i).name);
        float value;
        if (curve != SINEW_NONE && sinew_pose_get_curve(p->source, i, &value))
            TRY(sinew_pose_set_curve(p->pose, curve, value, error));
    }
    const sinew_avatar *avatar = sinew_mesh_avatar(from);
    if (!avatar->has_gaze_source) return SINEW_OK;
    sinew_quat gaze = sinew_pose_get_local(p->source, avatar->gaze_source).rotation;
    return sinew_humanoid_look(p->body, p->pose, sinew_quat_rotate(gaze, (sinew_vec3){0, 0, 1}),
                               error);
}

/* The springs go on to `clock`, which may differ from `time` by a rounding. */
static sinew_result strike(cli_performance *p, double time, double clock, sinew_error *error) {
    TRY(sinew_pose_sample(p->source, p->clip, time, error));
    TRY(p->retargeter ? sinew_retarget_pose(p->retargeter, p->source, p->pose, error)
                      : copy_face(p, error));
    sinew_pose_apply_constraints(p->pose);
    if (!p->springs) return SINEW_OK;
    double dt = clock - p->clock;
    p->clock = clock;
    return sinew_springs_step(p->springs, p->pose, sinew_transform_identity(), dt, error);
}

/* Every whole step sees the pose of its own time, so the times asked for change nothing. */
sinew_result cli_performance_seek(cli_performance *p, double time, sinew_error *error) {
    if (!p->springs) return strike(p, time, time, error);
    if (time > LONGEST_SWING)
        return sinew_error_set(error, SINEW_ERROR_LIMIT,
                               "springs are simulated for at most %g s; give --no-springs",
                               LONGEST_SWING);
    int64_t last = (int64_t)floor((time + SAME_TIME) * STEPS_A_SECOND);
    double whole = (double)last / STEPS_A_SECOND, clock = time - whole < SAME_TIME ? whole : time;
    if (clock < p->clock) {
        sinew_springs_reset(p->springs);
        p->step = -1;
        p->clock = 0;
    }
    while (p->step < last) {
        double at = (double)++p->step / STEPS_A_SECOND;
        TRY(strike(p, at, at, error));
    }
    return strike(p, time, clock, error);
}
