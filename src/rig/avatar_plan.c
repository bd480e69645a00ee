/* The order in which an avatar's constraints and springs run. */
#include "base/motion_maths.h"
#include "rig/mesh.h"

#include <string.h>

static sinew_result name_curves(sn_avatar *avatar, sn_arena *arena, sinew_error *error) {
    enum { PREFIX = sizeof SINEW_EXPRESSION_PREFIX - 1 };
    ALLOCATE(avatar->curve_names, arena, avatar->own.expression_count, error);
    for (uint32_t i = 0; i < avatar->own.expression_count; i++) {
        size_t size = strlen(avatar->own.expressions[i].name) + 1;
        char *name;
        ALLOCATE(name, arena, PREFIX + size, error);
        memcpy(name, SINEW_EXPRESSION_PREFIX, PREFIX);
        memcpy(name + PREFIX, avatar->own.expressions[i].name, size);
        avatar->curve_names[i] = name;
    }
    return SINEW_OK;
}

/* Per bone: whether a constraint on it has yet to run, and whether one above it has. */
typedef struct waiting {
    bool own, above;
} waiting;

static void find_waiting(const sinew_mesh *mesh, const sinew_avatar *avatar, const bool *done,
                         waiting *bones) {
    memset(bones, 0, mesh->bones.count * sizeof *bones);
    for (uint32_t i = 0; i < avatar->constraint_count; i++)
        bones[avatar->constraints[i].bone.index].own |= !done[i];
    for (uint32_t i = 1; i < mesh->bones.count; i++) {
        waiting parent = bones[mesh->bones.items[i].parent];
        bones[i].above = parent.own || parent.above;
    }
}

static sinew_result order_constraints(sinew_mesh *mesh, sn_avatar *avatar, sn_arena *scratch,
                                      sinew_error *error) {
    uint32_t count = avatar->own.constraint_count;
    bool *done;
    waiting *bones;
    ALLOCATE(avatar->ordered_constraints, &mesh->asset.arena, count, error);
    ALLOCATE(done, scratch, count, error);
    ALLOCATE(bones, scratch, mesh->bones.count, error);
    for (uint32_t ordered = 0, before = 0; ordered < count; before = ordered) {
        find_waiting(mesh, &avatar->own, done, bones);
        int32_t stuck = 0;
        for (uint32_t i = 0; i < count; i++) {
            const sinew_constraint *own = &avatar->own.constraints[i];
            if (done[i]) continue;
            waiting source = bones[own->source.index];
            done[i] = !source.own && !(own->kind == SINEW_CONSTRAINT_AIM &&
                                       (source.above || bones[own->bone.index].above));
            if (done[i]) avatar->ordered_constraints[ordered++] = own;
            stuck = own->bone.index;
        }
        if (ordered == before)
            return FAIL(error, BAD_DATA, "the constraint on bone \"%s\" waits for a cycle of them",
                        mesh->bones.items[stuck].name);
    }
    return SINEW_OK;
}

/* Per mesh bone. The last two are indices plus 1. */
typedef struct role {
    const sinew_spring_joint *joint;
    const sinew_spring *spring;
    bool moves, needed, is_anchor, is_posed;
    uint32_t depth;
    int32_t swing, anchor;
} role;

static void find_roles(const sinew_mesh *mesh, const sinew_avatar *avatar, role *roles) {
    for (const sinew_spring *spring = avatar->springs;
         spring < avatar->springs + avatar->spring_count; spring++) {
        for (const sinew_spring_joint *joint = spring->joints;
             joint < spring->joints + spring->joint_count; joint++) {
            if (sn_norm(joint->tail) < 1e-9) continue;
            role *own = &roles[joint->bone.index];
            own->joint = joint;
            own->spring = spring;
            own->moves = own->needed = true;
        }
        if (spring->has_center) roles[spring->center.index].is_anchor = true;
    }
    for (uint32_t i = 0; i < avatar->collider_count; i++)
        roles[avatar->colliders[i].bone.index].is_anchor = true;
    for (uint32_t i = 1; i < mesh->bones.count; i++) {
        roles[i].moves |= roles[mesh->bones.items[i].parent].moves;
        roles[i].depth = roles[mesh->bones.items[i].parent].depth + 1;
    }
    for (uint32_t i = mesh->bones.count; i-- > 0;) {
        role *own = &roles[i], *parent = i ? &roles[mesh->bones.items[i].parent] : NULL;
        own->moves &= own->needed;
        own->is_posed |= own->is_anchor;
        if (!parent) continue;
        parent->needed |= own->moves;
        parent->is_anchor |= own->moves && !parent->moves;
        parent->is_posed |= own->is_posed;
    }
}

/* By depth, so that neighbours do not wait for each other and the processor can overlap them.
 * `next` has a zero for each bone. */
static void number_roles(uint32_t count, role *roles, uint32_t *next, sn_avatar *avatar) {
    for (const role *own = roles; own < roles + count; own++)
        next[own->depth] += own->moves || own->is_posed;
    for (uint32_t depth = 0; depth < count; depth++) {
        avatar->swing_count += next[depth];
        next[depth] = avatar->swing_count - next[depth];
    }
    for (role *own = roles; own < roles + count; own++) {
        if (own->moves || own->is_posed) own->swing = (int32_t)++next[own->depth];
        if (own->is_anchor) own->anchor = (int32_t)++avatar->anchor_count;
    }
}

sinew_result sn_plan_springs(const sinew_mesh *mesh, sn_avatar *avatar, sn_arena *arena,
                             sn_arena *scratch, sinew_error *error) {
    avatar->mesh = mesh;
    role *roles;
    uint32_t *next;
    ALLOCATE(roles, scratch, mesh->bones.count, error);
    ALLOCATE(next, scratch, mesh->bones.count, error);
    find_roles(mesh, &avatar->own, roles);
    number_roles(mesh->bones.count, roles, next, avatar);
    ALLOCATE(avatar->swings, arena, avatar->swing_count, error);
    ALLOCATE(avatar->anchors, arena, avatar->anchor_count, error);
    ALLOCATE(avatar->collider_anchors, arena, avatar->own.collider_count, error);
    for (int32_t i = 0; i < (int32_t)mesh->bones.count; i++) {
        const role *own = &roles[i], *parent = i ? &roles[mesh->bones.items[i].parent] : &(role){0};
        if (!own->swing) continue;
        if (own->anchor) avatar->anchors[own->anchor - 1] = own->swing - 1;
        bool centred = own->joint && own->spring->has_center;
        avatar->swings[own->swing - 1] =
            (sn_swing){own->joint,
                       own->spring,
                       own->joint ? sn_unit(own->joint->tail) : (sinew_vec3){0},
                       i,
                       parent->swing - 1,
                       parent->moves ? SINEW_NONE : parent->anchor - 1,
                       centred ? roles[own->spring->center.index].anchor - 1 : SINEW_NONE,
                       own->moves,
                       own->is_posed};
    }
    for (uint32_t i = 0; i < avatar->own.collider_count; i++)
        avatar->collider_anchors[i] = roles[avatar->own.colliders[i].bone.index].anchor - 1;
    return SINEW_OK;
}

sinew_result sn_avatar_plan(sinew_mesh *mesh, sn_avatar *avatar, sn_arena *scratch,
                            sinew_error *error) {
    TRY(name_curves(avatar, &mesh->asset.arena, error));
    TRY(order_constraints(mesh, avatar, scratch, error));
    return avatar->own.spring_count
               ? sn_plan_springs(mesh, avatar, &mesh->asset.arena, scratch, error)
               : SINEW_OK;
}
