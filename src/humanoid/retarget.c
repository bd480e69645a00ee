#include "base/motion_maths.h"
#include "clip/clip.h"
#include "humanoid/humanoid.h"

#include <string.h>

enum { GROUND_SAMPLES = 200, LEAST_RATE = 30, MOST_KEYS = 1 << 22 };

struct sinew_retargeter {
    sn_asset asset;
    const sinew_humanoid *source, *target;
    int32_t *curves; /* Per curve of the source: the target's, or SINEW_NONE. */
    sinew_hips_mode hips;
    bool straight; /* Unless both T-poses are declared, neither is trusted. */
    bool found_ground;
    float ground;
};

/* On most frames of most clips a foot is down, so the ground is low among their clearances. */
static sinew_result find_ground(sinew_retargeter *r, const sinew_clip *clip, sinew_error *error) {
    float clearances[GROUND_SAMPLES];
    sinew_pose *pose;
    TRY(sinew_pose_create(r->source->mesh, &pose, error));
    sinew_result result = SINEW_OK;
    for (int i = 0; i < GROUND_SAMPLES; i++) {
        result = sinew_pose_sample(pose, clip,
                                   sinew_clip_duration(clip) * (i + 0.5) / GROUND_SAMPLES, error);
        if (result) break;
        sn_body body;
        sinew_quat turns[SINEW_HUMAN_BONES];
        sn_read_body(r->source, &pose->locals, true, &body, turns);
        float clearance = body.hips.y + sn_lowest_sole(r->source, turns);
        int at = i;
        for (; at > 0 && clearances[at - 1] > clearance; at--) clearances[at] = clearances[at - 1];
        clearances[at] = clearance;
    }
    sinew_pose_destroy(pose);
    TRY(result);
    float low = clearances[GROUND_SAMPLES / 4];
    r->found_ground = true;
    r->ground = low < 0.2f * r->source->leg ? low : 0;
    return SINEW_OK;
}

/* Between avatars names match exactly, and otherwise as a tracker's do. */
static sinew_result match_curves(sinew_retargeter *r, sinew_error *error) {
    const sinew_mesh *from = r->source->mesh, *to = r->target->mesh;
    ALLOCATE(r->curves, &r->asset.arena, from->curve_count, error);
    for (uint32_t i = 0; i < from->curve_count; i++)
        r->curves[i] = sinew_mesh_find_curve(to, from->curves[i].name);
    for (uint32_t i = 0; r->straight && i < from->face.count; i++) {
        int32_t *curve = &r->curves[from->face.entries[i].curve];
        if (*curve == SINEW_NONE)
            *curve = sinew_mesh_find_expression(to, from->face.of_expressions
                                                        ? from->avatar->own.expressions[i].name
                                                        : from->curves[i].name);
    }
    return SINEW_OK;
}

sinew_result sinew_retargeter_create(const sinew_retargeter_desc *desc, sinew_retargeter **out,
                                     sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->source, error);
    REQUIRE(desc->target, error);
    if (desc->hips > SINEW_HIPS_REST)
        return FAIL(error, INVALID_ARGUMENT, "the hips' mode is unknown");
    sinew_retargeter *r = sn_asset_create(sn_asset_allocator(desc->target), sizeof *r);
    if (!r) return FAIL_MEMORY(error);
    r->source = sinew_humanoid_retain(desc->source);
    r->target = sinew_humanoid_retain(desc->target);
    r->straight = !r->source->declared || !r->target->declared;
    r->hips = desc->hips ? desc->hips : r->straight ? SINEW_HIPS_GROUNDED : SINEW_HIPS_SCALED;
    uint64_t mode = sinew_float_mode_enter();
    sinew_result result = match_curves(r, error);
    if (!result && desc->ground_from) result = find_ground(r, desc->ground_from, error);
    sinew_float_mode_leave(mode);
    if (result) sinew_retargeter_destroy(r);
    *out = result ? NULL : r;
    return result;
}

void sinew_retargeter_destroy(sinew_retargeter *retargeter) {
    if (!sn_asset_drop(retargeter)) return;
    sinew_humanoid_release(retargeter->source);
    sinew_humanoid_release(retargeter->target);
    sn_asset_free(retargeter);
}

static double ratio(float to, float from) {
    return from > 1e-6f ? (double)to / from : 1;
}

static sinew_vec3 place_hips(const sinew_retargeter *r, sinew_vec3 hips,
                             const sinew_quat *source_turns, const sinew_quat *turns) {
    const sinew_humanoid *source = r->source, *target = r->target;
    /* Some files of motion have their hips at the origin, and never move them. */
    bool unplaced = source->declared && source->hips.y != source->height &&
                    sn_distance(hips, source->hips) < 1e-6;
    hips.y -= r->ground;
    if (r->hips == SINEW_HIPS_SENT) return hips;
    if (r->hips == SINEW_HIPS_REST || unplaced) return target->hips;
    if (r->hips == SINEW_HIPS_SCALED) return sn_scale(hips, ratio(target->height, source->height));
    double scale = ratio(target->leg, source->leg),
           clearance = hips.y + sn_lowest_sole(source, source_turns);
    if (r->found_ground) clearance = sn_max(0, clearance);
    hips = sn_scale(hips, scale);
    hips.y = (float)(clearance * scale - sn_lowest_sole(target, turns));
    return hips;
}

sinew_result sinew_retarget_pose(const sinew_retargeter *retargeter, const sinew_pose *source,
                                 sinew_pose *target, sinew_error *error) {
    const sinew_retargeter *r = retargeter;
    REQUIRE(retargeter, error);
    TRY_AT(sn_check_pose(r->source, source, error), error, "source");
    TRY_AT(sn_check_pose(r->target, target, error), error, "target");
    if (source == target) return FAIL(error, INVALID_ARGUMENT, "the target is the source");
    if (sn_pose_is_additive(source))
        return FAIL(error, MISMATCH, "an additive pose cannot be retargeted");
    uint64_t mode = sinew_float_mode_enter();
    sn_body body;
    sn_stance stance;
    sinew_quat source_turns[SINEW_HUMAN_BONES], turns[SINEW_HUMAN_BONES];
    sn_read_body(r->source, &source->locals, r->straight, &body, source_turns);
    uint64_t turned = sn_find_turns(r->target, &body, r->straight, turns);
    sn_make_stance(r->target, turns, turned, place_hips(r, body.hips, source_turns, turns),
                   &stance);
    sn_take_stance(r->target, &stance, target);
    for (uint32_t i = 0; i < source->mesh->curve_count; i++) {
        if (source->curves.present[i] && r->curves[i] != SINEW_NONE)
            sinew_pose_set_curve(target, r->curves[i], source->curves.values[i], NULL);
    }
    const sinew_avatar *avatar = sinew_mesh_avatar(source->mesh);
    if (avatar && avatar->has_gaze_source)
        sn_apply_look(r->target,
                      sn_rotate(sinew_pose_get_local(source, avatar->gaze_source).rotation,
                                (sinew_vec3){0, 0, 1}),
                      target);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

typedef struct transfer {
    const sinew_retargeter *retargeter;
    const sinew_clip *clip;
    sinew_pose *source;
    float *times;
    uint32_t count;
} transfer;

static sinew_result pose_at_key(sinew_pose *pose, uint32_t key, void *user, sinew_error *error) {
    const transfer *t = user;
    TRY(sinew_pose_sample(t->source, t->clip, t->times[key], error));
    return sinew_retarget_pose(t->retargeter, t->source, pose, error);
}

static float time_of(const sinew_track *track, uint32_t key) {
    return track->times ? track->times[key] : (float)(key * track->frame_time);
}

/* The earliest key after `time`. One that is a step has another just before it. */
static double next_key(const sinew_clip *keys, uint32_t *cursors, double time, double end) {
    double after = time + sn_max(2e-5, time * 5e-7), next = end;
    sinew_track track;
    for (uint32_t i = 0; (track = sinew_clip_get_track(keys, i)).name; i++) {
        while (cursors[i] < track.key_count && time_of(&track, cursors[i]) <= after) cursors[i]++;
        if (cursors[i] == track.key_count) continue;
        double own = time_of(&track, cursors[i]), before = own - sn_max(1e-4, own * 2e-6);
        next = sn_min(
            next, track.interpolation == SINEW_INTERPOLATION_STEP && before > after ? before : own);
    }
    return next;
}

/* Without `times`, it only counts. */
static uint32_t list_times(const sinew_clip *keys, uint32_t *cursors, float *times) {
    double end = sinew_clip_duration(keys);
    uint32_t count = 1;
    for (double time = 0; time < end && count <= MOST_KEYS;) {
        double next = next_key(keys, cursors, time, end);
        uint32_t parts = (uint32_t)sn_clamp(ceil((next - time) * LEAST_RATE - 0.05), 1, MOST_KEYS);
        for (uint32_t i = 1; times && i <= parts; i++)
            times[count + i - 1] = (float)(time + (next - time) * i / parts);
        count += parts;
        time = next;
    }
    return count;
}

static sinew_result transfer_clip(transfer *t, const sinew_clip *keys, sn_arena *scratch,
                                  sinew_clip **out, sinew_error *error) {
    uint32_t *cursors, tracks = sinew_clip_get_info(keys).track_count;
    ALLOCATE(cursors, scratch, 2 * (size_t)tracks, error);
    t->count = list_times(keys, cursors, NULL);
    if (t->count > MOST_KEYS)
        return FAIL(error, LIMIT, "retargeting it would take more keys than the limit of %d",
                    MOST_KEYS);
    ALLOCATE(t->times, scratch, t->count, error);
    list_times(keys, cursors + tracks, t->times);
    sinew_poses_desc desc = {t->retargeter->target->mesh,
                             sinew_clip_name(t->clip),
                             t->times,
                             t->count,
                             pose_at_key,
                             .user = t};
    return sinew_clip_from_poses(&desc, out, error);
}

/* A file of motion that never moves its hips says nothing of where they are. */
static bool leaves_hips(const sinew_retargeter *r, const sinew_clip *keys) {
    const sinew_mesh *mesh = r->source->mesh;
    if (r->hips != SINEW_HIPS_SCALED || !mesh->avatar || !mesh->avatar->own.motion_only)
        return false;
    const char *hips = mesh->bones.items[r->source->limbs[SINEW_HUMAN_HIPS].bone].name;
    sinew_track track;
    for (uint32_t i = 0; (track = sinew_clip_get_track(keys, i)).name; i++) {
        if (track.channel == SINEW_CHANNEL_TRANSLATION && strcmp(track.name, hips) == 0)
            return false;
    }
    return true;
}

sinew_result sinew_retarget_clip(const sinew_retargeter *retargeter, const sinew_clip *clip,
                                 sinew_clip **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(retargeter, error);
    REQUIRE(clip, error);
    sinew_retargeter own = {.source = retargeter->source,
                            .target = retargeter->target,
                            .curves = retargeter->curves,
                            .hips = retargeter->hips,
                            .straight = retargeter->straight,
                            .found_ground = retargeter->found_ground,
                            .ground = retargeter->ground};
    const sinew_skeleton *skeleton = own.source->mesh->skeleton;
    if (!sn_skeletons_fit(clip->skeleton, skeleton)) return sn_clip_mismatch(clip, skeleton, error);
    transfer t = {.retargeter = &own, .clip = clip};
    sinew_clip *keys = NULL;
    sn_work work = sn_work_begin(sn_asset_allocator(retargeter));
    sinew_result result = sinew_pose_create(retargeter->source->mesh, &t.source, error);
    if (!result) result = sinew_clip_decompress(clip, &keys, error);
    if (!result && leaves_hips(&own, keys)) own.hips = SINEW_HIPS_REST;
    if (!result) result = transfer_clip(&t, keys, &work.scratch, out, error);
    sinew_clip_release(keys);
    sinew_pose_destroy(t.source);
    if (result) sinew_error_prefix(error, "clip \"%s\"", sinew_clip_name(clip));
    return sn_work_end(&work, result);
}
