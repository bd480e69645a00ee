/* The host's part in a published pose: its skin buffer, its morphs and its physics. */
#include "base/motion_maths.h"
#include "rig/groups.h"
#include "world/world.h"

#include <sinew/hand_off.h>
#include <sinew/skinning.h>

sinew_result sinew_character_set_skin_buffer(sinew_character character, sinew_matrix *matrices,
                                             sinew_error *error) {
    CHARACTER(own, character, error);
    own->skin_is_stale = matrices && (own->skin_is_stale || matrices != own->settings.skin_buffer);
    own->settings.skin_buffer = matrices;
    return SINEW_OK;
}

static sinew_result set_morph(sinew_character character, const char *name, bool overrides,
                              float weight, sinew_error *error) {
    CHARACTER(own, character, error);
    const sinew_mesh *mesh = own->instance.mesh;
    if (sinew_mesh_find_morph(mesh, name) == SINEW_NONE)
        return sn_names_missing(&SN_NAMES(mesh->morphs, mesh->morph_count), "morph", name, error);
    if (!isfinite(weight)) return FAIL(error, INVALID_ARGUMENT, "the weight is not finite");
    TRY(sn_need_pose(own, SN_SHOWN, error));
    sn_values values = own->extras->poses[SN_SHOWN]->overrides;
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        if (strcmp(mesh->morphs[i].name, name) != 0) continue;
        values.values[i] = weight;
        values.present[i] = overrides;
    }
    for (int k = 0; k <= sn_seat_of(own)->wrote; k++) {
        sn_output *output = k ? own->back : own->front;
        sn_values curves = {sn_output_part(output, own->kit->curves),
                            sn_output_part(output, own->kit->present)};
        sn_morph_weights(mesh, curves, &values, sn_output_part(output, own->kit->morphs));
        output->revision++;
    }
    RECORD(own, "morph", "snn", name, (double)overrides, (double)weight);
    return SINEW_OK;
}

sinew_result sinew_character_override_morph(sinew_character character, const char *morph,
                                            float weight, sinew_error *error) {
    return set_morph(character, morph, true, weight, error);
}

sinew_result sinew_character_clear_morph_override(sinew_character character, const char *morph,
                                                  sinew_error *error) {
    return set_morph(character, morph, false, 0, error);
}

sinew_box sinew_character_bounds(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    if (!own) return (sinew_box){{0, 0, 0}, {0, 0, 0}};
    return sinew_mesh_bounds(own->kit->mesh, sn_matrices_of(own->front),
                             sn_output_part(own->front, own->kit->morphs));
}

uint64_t sinew_character_revision(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    return own ? own->front->revision : 0;
}

static sinew_result check_body(const sinew_mesh *mesh, const sinew_body *body, sinew_error *error) {
    REQUIRE_DESC(body, error);
    if (!sn_index_below(body->bone.index, mesh->bones.count))
        return FAIL(error, NOT_FOUND, "the mesh has no bone %d", body->bone.index);
    if (!(body->weight >= 0 && body->weight <= 1))
        return FAIL(error, INVALID_ARGUMENT, "the weight is not from 0 to 1");
    return sn_transform_check(&(sinew_transform){body->position, body->rotation, {1, 1, 1}}, error);
}

typedef struct simulated {
    sinew_transform world; /* As if every body had weight 1. */
    const sinew_body *body;
} simulated;

static void blend_bodies(const sn_character *character, const sinew_body *bodies, uint32_t count,
                         simulated *bones) {
    const sinew_mesh *mesh = character->instance.mesh;
    sinew_pose *pose = character->extras->poses[SN_BLENDED];
    for (uint32_t i = 0; i < mesh->bones.count; i++) bones[i].body = NULL;
    for (uint32_t i = 0; i < count; i++) bones[bodies[i].bone.index].body = &bodies[i];
    for (int32_t i = 0; i < (int32_t)mesh->bones.count; i++) {
        sinew_transform local = sinew_pose_get_local(pose, (sinew_mesh_bone){i}),
                        *world = &bones[i].world;
        sinew_transform parent =
            i ? bones[mesh->bones.items[i].parent].world : character->instance.state->world;
        *world = sinew_transform_compose(parent, local);
        const sinew_body *body = bones[i].body;
        if (!body) continue;
        world->translation = body->position;
        world->rotation = sinew_quat_normalize(body->rotation);
        sinew_transform physical = sn_transform_relative(parent, *world);
        float weight = sn_snap_weight(body->weight);
        local.translation = sn_lerp(local.translation, physical.translation, weight);
        local.rotation = sn_nlerp(local.rotation, physical.rotation, weight);
        if (weight > 0) sinew_pose_set_local(pose, body->bone, local, NULL);
    }
}

sinew_result sinew_character_blend_physics(sinew_character character, const sinew_body *bodies,
                                           uint32_t count, sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE_ARRAY(bodies, count, error);
    if (sn_is_follower(own))
        return FAIL(error, MISMATCH, "a follower shows its leader's pose; blend that");
    for (uint32_t i = 0; i < count; i++)
        TRY_AT(check_body(own->instance.mesh, &bodies[i], error), error, "bodies[%u]", i);
    TRY(sn_outfit_stale(character.world, error));
    TRY(sn_need_pose(own, SN_BLENDED, error));
    sn_extras *extras = own->extras;
    uint64_t mode = sinew_float_mode_enter();
    sn_pose_copy(extras->poses[SN_BLENDED], extras->poses[SN_SHOWN]);
    sn_copy_overrides(extras->poses[SN_BLENDED], extras->poses[SN_SHOWN]);
    _Static_assert(sizeof(simulated) <= sizeof(sinew_matrix),
                   "the scratch has a matrix for each bone");
    blend_bodies(own, bodies, count, (simulated *)character.world->scratch);
    sinew_float_mode_leave(mode);
    extras->blended = extras->has_physics = true;
    sn_publish_kept(own, SN_BLENDED);
    sn_update_followers_of(own);
    return SINEW_OK;
}
