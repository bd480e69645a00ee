/* Between a rig's local pose and a body that belongs to no rig. */
#include "base/motion_maths.h"
#include "humanoid/humanoid.h"

static sinew_quat straightening_of(const sn_limb *limb, bool straight) {
    return straight ? limb->straightening : sinew_quat_identity();
}

static sinew_quat model_rotation(const sinew_humanoid *h, const sn_locals *pose,
                                 const sn_limb *limb, const sinew_quat *done, bool motion_only) {
    const sinew_bone *bones = h->mesh->bones.items;
    int32_t top = limb->anchor == SINEW_NONE ? SINEW_NONE : h->limbs[limb->anchor].bone;
    sinew_quat rotation = sn_local_of(h->mesh, pose, (sinew_mesh_bone){limb->bone}).rotation;
    for (int32_t up = bones[limb->bone].parent; up != top; up = bones[up].parent) {
        rotation =
            sn_product(motion_only ? bones[up].reference.rotation
                                   : sn_local_of(h->mesh, pose, (sinew_mesh_bone){up}).rotation,
                       rotation);
    }
    return top == SINEW_NONE ? rotation : sn_product(done[limb->anchor], rotation);
}

static sinew_vec3 hips_of(const sinew_humanoid *h, const sn_locals *pose, bool motion_only) {
    const sn_limb *hips = &h->limbs[SINEW_HUMAN_HIPS];
    sinew_mesh_bone bone = {hips->bone};
    sinew_matrix from_parent;
    sinew_vec3 place =
        motion_only && sinew_matrix_invert(&hips->to_parent, &from_parent)
            ? sinew_matrix_point(&from_parent, sn_local_of(h->mesh, pose, bone).translation)
            : sn_rotate(sn_inverse(h->facing), sn_model_of(h->mesh, pose, bone).translation);
    place.y -= h->ground;
    return place;
}

void sn_read_body(const sinew_humanoid *h, const sn_locals *pose, bool straight, sn_body *body,
                  sinew_quat *turns) {
    bool motion_only = h->mesh->avatar && h->mesh->avatar->own.motion_only;
    sinew_quat model[SINEW_HUMAN_BONES], from_t[SINEW_HUMAN_BONES];
    *body = (sn_body){.root_rotation = sinew_quat_identity(),
                      .hips = hips_of(h, pose, motion_only),
                      .height = h->height,
                      .has_hips = true};
    for (const uint8_t *i = h->order; i < h->order + h->limb_count; i++) {
        const sn_limb *limb = &h->limbs[*i];
        model[*i] = model_rotation(h, pose, limb, model, motion_only);
        turns[*i] = sinew_quat_normalize(
            sn_product(sn_product(sn_inverse(h->facing), model[*i]), sn_inverse(limb->after)));
        from_t[*i] = sn_product(turns[*i], sn_inverse(straightening_of(limb, straight)));
        body->bones |= sn_bit(*i);
    }
    for (const uint8_t *i = h->order; i < h->order + h->limb_count; i++)
        body->rotations[*i] =
            *i ? sn_product(sn_inverse(from_t[h->limbs[*i].parent]), from_t[*i]) : from_t[*i];
    if (motion_only)
        body->bones &= ~(sn_bit(SINEW_HUMAN_EYE) | sn_bit(SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT));
}

uint64_t sn_find_turns(const sinew_humanoid *h, const sn_body *body, bool straight,
                       sinew_quat *turns) {
    sinew_quat from_t[SINEW_HUMAN_BONES];
    uint64_t turned = 0, passed_on = 0;
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        const sn_limb *limb = &h->limbs[i];
        int32_t parent = sinew_human_bone_parent(i);
        bool sent = body->bones & sn_bit(i),
             given = sent || (i && (passed_on & sn_bit((uint32_t)parent)));
        from_t[i] = i ? from_t[parent] : sinew_quat_identity();
        if (sent) from_t[i] = sn_product(from_t[i], body->rotations[i]);
        if (limb->bone == SINEW_NONE) {
            if (given) passed_on |= sn_bit(i);
        } else if (given) {
            turned |= sn_bit(i);
            turns[i] = straight ? sn_product(from_t[i], limb->straightening) : from_t[i];
        } else {
            turns[i] = i ? turns[limb->parent] : sinew_quat_identity();
            from_t[i] = sn_product(turns[i], sn_inverse(straightening_of(limb, straight)));
        }
    }
    return turned;
}

/* A bone that hangs elsewhere in the rig, as a foot under the root does, has to be carried along.
 */
void sn_make_stance(const sinew_humanoid *h, const sinew_quat *turns, uint64_t turned,
                    sinew_vec3 hips, sn_stance *stance) {
    sinew_vec3 places[SINEW_HUMAN_BONES];
    hips.y += h->ground;
    sn_place_limbs(h, turns, hips, places);
    stance->turned = turned;
    stance->moved = 0;
    stance->root = sinew_transform_identity();
    for (const uint8_t *i = h->order; i < h->order + h->limb_count; i++) {
        const sn_limb *limb = &h->limbs[*i];
        bool anchored = limb->anchor != SINEW_NONE;
        sinew_quat back = anchored ? sn_inverse(turns[limb->anchor]) : sinew_quat_identity();
        stance->rotations[*i] =
            sn_product(sn_product(limb->before, sn_product(back, turns[*i])), limb->after);
        if (*i != SINEW_HUMAN_HIPS && limb->anchor == limb->parent) continue;
        sinew_vec3 place = places[*i];
        if (anchored)
            place = sn_add(h->limbs[limb->anchor].place,
                           sn_rotate(back, sn_subtract(place, places[limb->anchor])));
        stance->translations[*i] = sinew_matrix_point(&limb->to_parent, place);
        stance->moved |= sn_bit(*i);
        if (*i != SINEW_HUMAN_HIPS) stance->turned |= sn_bit(*i);
    }
}

void sn_take_stance(const sinew_humanoid *h, const sn_stance *stance, sinew_pose *pose) {
    sinew_pose_reset(pose);
    for (int32_t i = 0; h->standing && i < (int32_t)h->mesh->bones.count; i++)
        sinew_pose_set_local(pose, (sinew_mesh_bone){i}, h->standing[i], NULL);
    for (const uint8_t *i = h->order; i < h->order + h->limb_count; i++) {
        if (!((stance->turned | stance->moved) & sn_bit(*i))) continue;
        sinew_mesh_bone bone = {h->limbs[*i].bone};
        sinew_transform local = sinew_pose_get_local(pose, bone);
        if (stance->turned & sn_bit(*i)) local.rotation = stance->rotations[*i];
        if (stance->moved & sn_bit(*i)) local.translation = stance->translations[*i];
        sinew_pose_set_local(pose, bone, local, NULL);
    }
    sinew_transform first = sinew_pose_get_local(pose, (sinew_mesh_bone){0});
    sinew_pose_set_local(pose, (sinew_mesh_bone){0}, sn_compose(&stance->root, &first), NULL);
}

sinew_result sn_check_pose(const sinew_humanoid *humanoid, const sinew_pose *pose,
                           sinew_error *error) {
    REQUIRE(humanoid, error);
    REQUIRE(pose, error);
    return pose->mesh->hash == humanoid->mesh->hash
               ? SINEW_OK
               : FAIL(error, MISMATCH, "the pose is not of the humanoid's mesh");
}
