#include "base/maths.h"
#include "rig/mesh.h"

/* Far above any real value, and low enough that nothing made from them overflows. */
#define LARGEST 1e9f

static sinew_result check_numbers(const void *numbers, size_t count, sinew_error *error) {
    for (const float *number = numbers; count--; number++) {
        if (!(fabsf(*number) <= LARGEST))
            return FAIL(error, BAD_DATA, "a number is %g, but must be within 1e9 of 0",
                        (double)*number);
    }
    return SINEW_OK;
}

static sinew_result check_bone(const sinew_mesh *mesh, sinew_mesh_bone bone, sinew_error *error) {
    return sn_index_below(bone.index, mesh->bones.count)
               ? SINEW_OK
               : FAIL(error, BAD_DATA, "there is no bone %d", bone.index);
}

static sinew_result check_share(float share, const char *what, sinew_error *error) {
    return share >= 0 && share <= 1 ? SINEW_OK
                                    : FAIL(error, BAD_DATA, "the %s is %g, but must be from 0 to 1",
                                           what, (double)share);
}

static sinew_result check_expression(const sinew_mesh *mesh, const sinew_expression *expression,
                                     sinew_error *error) {
    if (sn_max_u32(expression->mouth, sn_max_u32(expression->blink, expression->look)) >
        SINEW_OVERRIDES_BLEND)
        return FAIL(error, BAD_DATA, "a kind of override is unknown");
    for (uint32_t i = 0; i < expression->morph_count; i++) {
        if (expression->morphs[i].morph >= mesh->morph_count)
            return FAIL(error, BAD_DATA, "there is no morph %u", expression->morphs[i].morph);
        TRY(check_numbers(&expression->morphs[i].weight, 1, error));
    }
    for (uint32_t i = 0; i < expression->material_count; i++) {
        if (expression->materials[i].material >= mesh->geometry->material_count)
            return FAIL(error, BAD_DATA, "there is no material %u",
                        expression->materials[i].material);
        TRY(check_numbers(expression->materials[i].target, 4, error));
    }
    return SINEW_OK;
}

static sinew_result check_constraint(const sinew_mesh *mesh, const sinew_constraint *constraint,
                                     sinew_error *error) {
    if (constraint->kind > SINEW_CONSTRAINT_AIM)
        return FAIL(error, BAD_DATA, "its kind is unknown");
    TRY(check_bone(mesh, constraint->bone, error));
    TRY(check_bone(mesh, constraint->source, error));
    TRY(check_numbers(&constraint->axis, 3, error));
    return check_share(constraint->weight, "weight", error);
}

static sinew_result check_collider(const sinew_mesh *mesh, const sinew_collider *collider,
                                   sinew_error *error) {
    if (collider->shape > SINEW_COLLIDER_PLANE)
        return FAIL(error, BAD_DATA, "its shape is unknown");
    TRY(check_bone(mesh, collider->bone, error));
    return check_numbers(&collider->offset, 7, error);
}

static sinew_result check_spring(const sinew_mesh *mesh, const sinew_avatar *avatar,
                                 const sinew_spring *spring, bool *taken, sinew_error *error) {
    if (spring->has_center) TRY(check_bone(mesh, spring->center, error));
    if (spring->collider_count > SINEW_MAX_AVATAR_PARTS)
        return FAIL(error, LIMIT, "it has more colliders than the limit of %d",
                    SINEW_MAX_AVATAR_PARTS);
    for (uint32_t i = 0; i < spring->collider_count; i++) {
        if (spring->colliders[i] >= avatar->collider_count)
            return FAIL(error, BAD_DATA, "there is no collider %u", spring->colliders[i]);
    }
    for (const sinew_spring_joint *joint = spring->joints;
         joint < spring->joints + spring->joint_count; joint++) {
        TRY(check_bone(mesh, joint->bone, error));
        TRY(check_numbers(&joint->tail, 9, error));
        TRY(check_share(joint->drag, "drag", error));
        if (taken[joint->bone.index])
            return FAIL(error, BAD_DATA, "bone \"%s\" is a joint already",
                        mesh->bones.items[joint->bone.index].name);
        taken[joint->bone.index] = true;
    }
    return SINEW_OK;
}

sinew_result sn_avatar_check(const sinew_mesh *mesh, const sinew_avatar *avatar, sn_arena *scratch,
                             sinew_error *error) {
    if (sn_max_u32(avatar->expression_count,
                   sn_max_u32(avatar->constraint_count, avatar->collider_count)) >
        SINEW_MAX_AVATAR_PARTS)
        return FAIL(
            error, LIMIT,
            "the avatar has more expressions, constraints or colliders than the limit of %d",
            SINEW_MAX_AVATAR_PARTS);
    if (avatar->human_bones) TRY(sn_check_human_bones(mesh, avatar->human_bones, error));
    if (avatar->has_gaze_source)
        TRY_AT(check_bone(mesh, avatar->gaze_source, error), error, "gaze");
    if (avatar->gaze.kind > SINEW_GAZE_EXPRESSIONS)
        return FAIL(error, BAD_DATA, "gaze: its kind is unknown");
    TRY_AT(check_numbers(&avatar->gaze.offset, 11, error), error, "gaze");

    TRY(sn_names_index(&SN_NAMES(avatar->expressions, avatar->expression_count), "expression",
                       scratch, error));
    for (uint32_t i = 0; i < avatar->expression_count; i++)
        TRY_AT(check_expression(mesh, &avatar->expressions[i], error), error, "expression \"%s\"",
               avatar->expressions[i].name);
    for (uint32_t i = 0; i < avatar->constraint_count; i++)
        TRY_AT(check_constraint(mesh, &avatar->constraints[i], error), error, "constraint %u", i);
    for (uint32_t i = 0; i < avatar->collider_count; i++)
        TRY_AT(check_collider(mesh, &avatar->colliders[i], error), error, "collider %u", i);
    bool *taken;
    ALLOCATE(taken, scratch, mesh->bones.count, error);
    for (uint32_t i = 0; i < avatar->spring_count; i++)
        TRY_AT(check_spring(mesh, avatar, &avatar->springs[i], taken, error), error, "spring %u",
               i);
    return SINEW_OK;
}
