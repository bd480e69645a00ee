/* Mirroring poses and clips. It is linear in the values, so a clip is mirrored key by key. */
#include "base/motion_maths.h"
#include "clip/format.h"
#include "pose/mirror.h"
#include "pose/pose.h"
#include "rig/groups.h"

/* One channel's value. `from` and `to` are the partner's and the bone's values at
 * rest, or NULL for a difference. A tangent takes no offset. */
static void reflect(const sn_reflection *r, uint32_t channel, const float *from, const float *to,
                    bool tangent, float *value) {
    if (channel == SN_ROTATION) {
        sinew_quat before = from ? r->before : sn_inverse(r->after);
        sn_quat_to(sn_product(sn_product(before, sn_quat_from(value)), r->after), value);
        return;
    }
    float own[3] = {value[0], value[1], value[2]};
    if (channel == SN_SCALE) {
        for (int i = 0; i < 3; i++) {
            uint8_t k = r->axes[i];
            bool divides = from && from[k] != to[i] && fabsf(from[k]) >= SN_SMALLEST_SCALE &&
                           fabsf(to[i]) >= SN_SMALLEST_SCALE;
            value[i] = divides ? own[k] / from[k] * to[i] : own[k];
        }
        return;
    }
    bool offsets = from && !tangent;
    for (int i = 0; offsets && i < 3; i++) own[i] -= from[i];
    sinew_vec3 turned = sn_rotate(r->before, (sinew_vec3){own[0], own[1], own[2]});
    memcpy(own, &turned, sizeof own);
    for (int i = 0; i < 3; i++) value[i] = own[i] * r->stretch + (offsets ? to[i] : 0);
}

/* One of the mirror's bones in a pose, whose mesh may be another of the skeleton's. */
typedef struct side {
    const sn_reflection *reflection;
    uint32_t slot;
    bool is_animated;
} side;

static side side_of(const sinew_posing *posing, const sinew_mirror *mirror, int32_t bone) {
    sinew_skeleton_bone shared = {mirror->mesh->binding.to_skeleton[bone]};
    return (side){&mirror->bones[bone], mirror->mesh->skeleton->slots[shared.index],
                  sinew_posing_has(posing, shared)};
}

static void swap_channel(sn_locals *pose, const side sides[2], int count, uint32_t channel,
                         bool additive) {
    float values[2][4], rests[2][4];
    for (int i = 0; i < count; i++) {
        sn_read_channel(pose->rest, sides[i].slot, channel, rests[i]);
        sn_read_channel(sides[i].is_animated ? pose->groups : pose->rest, sides[i].slot, channel,
                        values[i]);
    }
    for (int i = 0, other = count - 1; i < count; i++, other--) {
        if (!sides[i].is_animated) continue;
        reflect(sides[i].reflection, channel, additive ? NULL : rests[other], rests[i], false,
                values[other]);
        sn_write_channel(pose->groups, sides[i].slot, channel, values[other]);
        pose->live[sides[i].slot / SN_LANES] |= (uint8_t)(1u << channel);
    }
}

static void mirror_bones(sinew_posing *posing, const void *arguments) {
    const sinew_mirror *mirror = *(const sinew_mirror *const *)arguments;
    const sinew_mesh *mesh = posing->blender->mesh;
    sn_locals *pose = posing->pose;
    for (int32_t i = 0; i < (int32_t)mirror->mesh->bones.count; i++) {
        int32_t partner = mirror->bones[i].partner;
        if (partner < i) continue;
        const side sides[] = {side_of(posing, mirror, i), side_of(posing, mirror, partner)};
        if (sn_max_u32(sides[0].slot, sides[1].slot) / SN_LANES >= sn_mesh_group_count(mesh))
            continue;
        /* What is at rest on both sides stays so. */
        unsigned live = pose->live[sides[0].slot / SN_LANES] | pose->live[sides[1].slot / SN_LANES];
        for (uint32_t channel = 0; channel < SN_CHANNELS; channel++) {
            if (live >> channel & 1)
                swap_channel(pose, sides, partner == i ? 1 : 2, channel,
                             pose->rest == sn_rest_pose(mesh, true));
        }
    }
}

const sinew_operation sn_mirror_operation = {.name = "mirror", .bones = mirror_bones};

sinew_result sinew_pose_mirror(sinew_pose *pose, const sinew_mirror *mirror, sinew_error *error) {
    REQUIRE(pose, error);
    REQUIRE(mirror, error);
    if (pose->mesh->hash != mirror->mesh->hash)
        return FAIL(error, MISMATCH, "the pose is not of the mirror's mesh");
    sn_blender blender = {.mesh = pose->mesh};
    uint64_t mode = sinew_float_mode_enter();
    mirror_bones(&(sinew_posing){&blender, &pose->locals, .weight = 1}, (const void *)&mirror);
    sinew_float_mode_leave(mode);
    sn_values curves = pose->curves;
    for (uint32_t i = 0; i < pose->mesh->curve_count; i++) {
        uint32_t other = mirror->curves[i];
        if (other <= i) continue;
        float value = curves.values[i];
        bool present = curves.present[i];
        curves.values[i] = curves.values[other];
        curves.present[i] = curves.present[other];
        curves.values[other] = value;
        curves.present[other] = present;
    }
    return SINEW_OK;
}

/* A step turns about the origin, so a plane that misses the origin adds a lever. */
void sn_mirror_step(const sinew_mirror *mirror, sn_rigid *step) {
    double lever[3] = {0}, turned[3];
    for (uint32_t i = 0; i < 3; i++) {
        double *value = i == mirror->axis ? &step->t[i] : &step->q[i];
        *value = -*value;
    }
    lever[mirror->axis] = 2.0 * mirror->plane;
    sn_rigid_turn(step->q, 1, lever, turned);
    for (int i = 0; i < 3; i++) step->t[i] += lever[i] - turned[i];
}

sinew_transform sinew_mirror_motion(const sinew_mirror *mirror, sinew_transform motion) {
    if (!mirror) return motion;
    uint64_t mode = sinew_float_mode_enter();
    sn_rigid step = sn_rigid_from(motion.translation, motion.rotation);
    sn_mirror_step(mirror, &step);
    sinew_transform image = sn_rigid_to_transform(&step);
    sinew_float_mode_leave(mode);
    image.scale = motion.scale;
    return image;
}

static sinew_result mirror_curve(const sinew_mirror *mirror, sinew_track *track, sn_arena *scratch,
                                 sinew_error *error) {
    char *buffer;
    ALLOCATE(buffer, scratch, SN_LONGEST_MIRRORED_NAME, error);
    track->name = sn_mirror_name(mirror, track->name, buffer);
    return SINEW_OK;
}

static sinew_result mirror_track(const sinew_clip *clip, const sinew_mirror *mirror,
                                 sinew_track *track, sn_arena *scratch, sinew_error *error) {
    const sinew_mesh *mesh = mirror->mesh;
    int32_t from = sn_names_find(&mesh->bones.names, track->name),
            to = from == SINEW_NONE ? from : mirror->bones[from].partner;
    if (to == SINEW_NONE) return SINEW_OK;
    size_t width = sn_track_width(track), count = track->key_count * sn_track_stride(track),
           row = sn_channel_row(track->channel);
    float *values;
    ALLOCATE(values, scratch, count, error);
    memcpy(values, track->values, count * sizeof *values);
    const sinew_bone *bones = mesh->bones.items;
    const float *rest = (const float *)&bones[from].reference + row;
    for (size_t i = 0; i < count / width; i++)
        reflect(&mirror->bones[to], track->channel, sn_clip_is_additive(clip) ? NULL : rest,
                (const float *)&bones[to].reference + row,
                track->interpolation == SINEW_INTERPOLATION_CUBIC && i % 3 != 1,
                values + i * width);
    track->name = bones[to].name;
    track->values = values;
    return SINEW_OK;
}

static sinew_result mirror_clip(const sinew_clip *exact, const sinew_mirror *mirror,
                                const char *name, sn_arena *scratch, sinew_clip **out,
                                sinew_error *error) {
    sinew_track *tracks;
    ALLOCATE(tracks, scratch, exact->track_count, error);
    for (uint32_t i = 0; i < exact->track_count; i++) {
        tracks[i] = exact->tracks[i];
        TRY(tracks[i].channel == SINEW_CHANNEL_CURVE
                ? mirror_curve(mirror, &tracks[i], scratch, error)
                : mirror_track(exact, mirror, &tracks[i], scratch, error));
    }
    sn_clip_parts parts = sn_clip_parts_of(exact);
    parts.tracks = tracks;
    parts.track_count = exact->track_count;
    if (name) parts.name = name;
    return sn_clip_build(&parts, out, error);
}

sinew_result sinew_clip_mirror(const sinew_clip *clip, const sinew_mirror *mirror, const char *name,
                               sinew_clip **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(clip, error);
    REQUIRE(mirror, error);
    if (!sn_skeletons_fit(clip->skeleton, mirror->mesh->skeleton))
        return sn_clip_mismatch(clip, mirror->mesh->skeleton, error);
    sinew_clip *exact;
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    sinew_result result = sinew_clip_decompress(clip, &exact, error);
    if (!result) result = mirror_clip(exact, mirror, name, &work.scratch, out, error);
    sinew_clip_release(exact);
    return sn_work_end(&work, result);
}
