/* Writing and opening the avatar's sections of a mesh's blob. */
#include "rig/mesh.h"

#include <string.h>

enum {
    SECTION_AVATAR = 6,
    SECTION_EXPRESSIONS,
    SECTION_CONSTRAINTS,
    SECTION_SPRINGS,
    SECTION_COLLIDERS,
    SECTION_ARRAYS
};
enum { HAS_BONES = 1, T_POSE = 2, MOTION_ONLY = 4, HAS_GAZE_SOURCE = 8 };

/* Constraints, joints and gaze are stored as their public structs, up to the last field that they
 * have now. Nothing before that is a pointer or padding. */
#define UP_TO(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))
enum {
    GAZE_SIZE = UP_TO(sinew_gaze, up),
    CONSTRAINT_SIZE = UP_TO(sinew_constraint, weight),
    JOINT_SIZE = UP_TO(sinew_spring_joint, radius),
    COLLIDER_SIZE = UP_TO(sinew_collider, radius)
};

typedef struct avatar_record {
    uint32_t title, authors, licence, flags;
    sinew_mesh_bone gaze_source, bones[SINEW_HUMAN_BONES];
    uint8_t gaze[GAZE_SIZE];
} avatar_record;

typedef struct expression_record {
    uint32_t name, morph_count, morphs, material_count, materials;
    sinew_overriding mouth, blink, look;
    uint8_t preset, binary, unused[2];
} expression_record;

typedef struct material_record {
    uint32_t property, material;
    float target[4];
} material_record;

typedef struct spring_record {
    uint32_t name, joint_count, joints, collider_count, colliders;
    sinew_mesh_bone center;
} spring_record;

typedef struct collider_record {
    uint8_t start[COLLIDER_SIZE];
    uint32_t inside;
} collider_record;

static uint32_t append(sn_blob_writer *writer, uint32_t section, const void *item, size_t size) {
    return sn_blob_append(writer, section, item, 1, size);
}

static sinew_result write_expression(sn_blob_writer *writer, const sinew_expression *expression,
                                     sinew_error *error) {
    REQUIRE_DESC(expression, error);
    REQUIRE_ARRAY(expression->morphs, expression->morph_count, error);
    REQUIRE_ARRAY(expression->materials, expression->material_count, error);
    expression_record record = {sn_blob_append_string(writer, expression->name),
                                expression->morph_count,
                                sn_blob_append(writer, SECTION_ARRAYS, expression->morphs,
                                               expression->morph_count, sizeof(sinew_morph_bind)),
                                expression->material_count,
                                0,
                                expression->mouth,
                                expression->blink,
                                expression->look,
                                expression->preset,
                                expression->binary,
                                {0}};
    for (uint32_t i = 0; i < expression->material_count; i++) {
        const sinew_material_bind *bind = &expression->materials[i];
        REQUIRE_DESC(bind, error);
        material_record own = {sn_blob_append_string(writer, bind->property), bind->material, {0}};
        memcpy(own.target, bind->target, sizeof own.target);
        uint32_t offset = append(writer, SECTION_ARRAYS, &own, sizeof own);
        if (i == 0) record.materials = offset;
    }
    append(writer, SECTION_EXPRESSIONS, &record, sizeof record);
    return SINEW_OK;
}

static sinew_result write_spring(sn_blob_writer *writer, const sinew_spring *spring,
                                 sinew_error *error) {
    REQUIRE_DESC(spring, error);
    REQUIRE_ARRAY(spring->joints, spring->joint_count, error);
    REQUIRE_ARRAY(spring->colliders, spring->collider_count, error);
    spring_record record = {
        sn_blob_append_string(writer, spring->name),
        spring->joint_count,
        0,
        spring->collider_count,
        sn_blob_append(writer, SECTION_ARRAYS, spring->colliders, spring->collider_count, 4),
        {spring->has_center ? spring->center.index : SINEW_NONE}};
    for (uint32_t i = 0; i < spring->joint_count; i++) {
        const sinew_spring_joint *joint = &spring->joints[i];
        REQUIRE_DESC(joint, error);
        uint32_t offset = append(writer, SECTION_ARRAYS, joint, JOINT_SIZE);
        if (i == 0) record.joints = offset;
    }
    append(writer, SECTION_SPRINGS, &record, sizeof record);
    return SINEW_OK;
}

static void write_header(sn_blob_writer *writer, const sinew_avatar *avatar) {
    avatar_record record = {.flags = (avatar->human_bones ? HAS_BONES : 0) |
                                     (avatar->t_pose ? T_POSE : 0) |
                                     (avatar->motion_only ? MOTION_ONLY : 0) |
                                     (avatar->has_gaze_source ? HAS_GAZE_SOURCE : 0),
                            .gaze_source = avatar->gaze_source};
    record.title = sn_blob_append_string(writer, avatar->title);
    record.authors = sn_blob_append_string(writer, avatar->authors);
    record.licence = sn_blob_append_string(writer, avatar->licence);
    if (avatar->human_bones) memcpy(record.bones, avatar->human_bones, sizeof record.bones);
    memcpy(record.gaze, &avatar->gaze, GAZE_SIZE);
    append(writer, SECTION_AVATAR, &record, sizeof record);
}

sinew_result sn_avatar_write(sn_blob_writer *writer, const sinew_avatar *avatar,
                             sinew_error *error) {
    const sinew_gaze *gaze = &avatar->gaze;
    REQUIRE_DESC(avatar, error);
    REQUIRE_DESC(gaze, error);
    REQUIRE_ARRAY(avatar->expressions, avatar->expression_count, error);
    REQUIRE_ARRAY(avatar->constraints, avatar->constraint_count, error);
    REQUIRE_ARRAY(avatar->springs, avatar->spring_count, error);
    REQUIRE_ARRAY(avatar->colliders, avatar->collider_count, error);
    write_header(writer, avatar);
    for (uint32_t i = 0; i < avatar->expression_count; i++)
        TRY(write_expression(writer, &avatar->expressions[i], error));
    for (uint32_t i = 0; i < avatar->constraint_count; i++) {
        const sinew_constraint *constraint = &avatar->constraints[i];
        REQUIRE_DESC(constraint, error);
        append(writer, SECTION_CONSTRAINTS, constraint, CONSTRAINT_SIZE);
    }
    for (uint32_t i = 0; i < avatar->spring_count; i++)
        TRY(write_spring(writer, &avatar->springs[i], error));
    for (uint32_t i = 0; i < avatar->collider_count; i++) {
        const sinew_collider *collider = &avatar->colliders[i];
        REQUIRE_DESC(collider, error);
        collider_record record = {.inside = collider->inside};
        memcpy(record.start, collider, COLLIDER_SIZE);
        append(writer, SECTION_COLLIDERS, &record, sizeof record);
    }
    return SINEW_OK;
}

/* Arrays may not share bytes, or a small pack could ask for a great deal of memory. */
typedef struct opener {
    const sn_blob *blob;
    sn_arena *arena;
    uint32_t unclaimed;
} opener;

static sinew_result claim(opener *o, uint32_t offset, uint32_t count, size_t size, const void *out,
                          sinew_error *error) {
    const void *array = sn_blob_array(o->blob, SECTION_ARRAYS, offset, count, size);
    if (!array || count * size > o->unclaimed)
        return FAIL(error, BAD_DATA, "one of the avatar's arrays is out of range");
    o->unclaimed -= (uint32_t)(count * size);
    memcpy((void *)out, (const void *)&array, sizeof array);
    return SINEW_OK;
}

static sinew_result open_expression(opener *o, const expression_record *record,
                                    sinew_expression *out, sinew_error *error) {
    const material_record *stored = NULL;
    sinew_material_bind *materials = NULL;
    TRY(claim(o, record->materials, record->material_count, sizeof *stored, (void *)&stored,
              error));
    if (record->material_count) ALLOCATE(materials, o->arena, record->material_count, error);
    for (uint32_t i = 0; i < record->material_count; i++) {
        materials[i].property = sn_blob_string(o->blob, stored[i].property);
        materials[i].material = stored[i].material;
        memcpy(materials[i].target, stored[i].target, sizeof stored->target);
    }
    *out = (sinew_expression){sn_blob_string(o->blob, record->name),
                              NULL,
                              materials,
                              record->morph_count,
                              record->material_count,
                              record->mouth,
                              record->blink,
                              record->look,
                              record->preset != 0,
                              .binary = record->binary != 0};
    return claim(o, record->morphs, record->morph_count, sizeof *out->morphs, (void *)&out->morphs,
                 error);
}

static sinew_result open_spring(opener *o, const spring_record *record, sinew_spring *out,
                                sinew_error *error) {
    const uint8_t *stored = NULL;
    sinew_spring_joint *joints;
    TRY(claim(o, record->joints, record->joint_count, JOINT_SIZE, (void *)&stored, error));
    ALLOCATE(joints, o->arena, record->joint_count, error);
    for (size_t i = 0; i < record->joint_count; i++)
        memcpy(&joints[i], stored + i * JOINT_SIZE, JOINT_SIZE);
    *out = (sinew_spring){sn_blob_string(o->blob, record->name),
                          joints,
                          NULL,
                          record->joint_count,
                          record->collider_count,
                          record->center,
                          .has_center = record->center.index != SINEW_NONE};
    return claim(o, record->colliders, record->collider_count, 4, (void *)&out->colliders, error);
}

static sinew_result open_lists(opener *o, sinew_avatar *avatar, sinew_error *error) {
    const expression_record *expression = sn_blob_section(
        o->blob, SECTION_EXPRESSIONS, sizeof *expression, &avatar->expression_count);
    const uint8_t *constraint =
        sn_blob_section(o->blob, SECTION_CONSTRAINTS, CONSTRAINT_SIZE, &avatar->constraint_count);
    const spring_record *spring =
        sn_blob_section(o->blob, SECTION_SPRINGS, sizeof *spring, &avatar->spring_count);
    const collider_record *collider =
        sn_blob_section(o->blob, SECTION_COLLIDERS, sizeof *collider, &avatar->collider_count);
    sinew_expression *expressions;
    sinew_constraint *constraints;
    sinew_spring *springs;
    sinew_collider *colliders;
    ALLOCATE(expressions, o->arena, avatar->expression_count, error);
    ALLOCATE(constraints, o->arena, avatar->constraint_count, error);
    ALLOCATE(springs, o->arena, avatar->spring_count, error);
    ALLOCATE(colliders, o->arena, avatar->collider_count, error);
    for (uint32_t i = 0; i < avatar->expression_count; i++)
        TRY(open_expression(o, &expression[i], &expressions[i], error));
    for (size_t i = 0; i < avatar->constraint_count; i++)
        memcpy(&constraints[i], constraint + i * CONSTRAINT_SIZE, CONSTRAINT_SIZE);
    for (uint32_t i = 0; i < avatar->spring_count; i++)
        TRY(open_spring(o, &spring[i], &springs[i], error));
    for (uint32_t i = 0; i < avatar->collider_count; i++) {
        memcpy(&colliders[i], collider[i].start, COLLIDER_SIZE);
        colliders[i].inside = collider[i].inside != 0;
    }
    avatar->expressions = expressions;
    avatar->constraints = constraints;
    avatar->springs = springs;
    avatar->colliders = colliders;
    return SINEW_OK;
}

sinew_result sn_avatar_open(sinew_mesh *mesh, sn_arena *scratch, sinew_error *error) {
    opener o = {&mesh->asset.blob, &mesh->asset.arena, 0};
    const avatar_record *record = sn_blob_array(o.blob, SECTION_AVATAR, 0, 1, sizeof *record);
    if (!record) return SINEW_OK;
    sn_blob_section(o.blob, SECTION_ARRAYS, 1, &o.unclaimed);
    sn_avatar *avatar;
    ALLOCATE(avatar, o.arena, 1, error);
    avatar->own = (sinew_avatar){sn_blob_string(o.blob, record->title),
                                 sn_blob_string(o.blob, record->authors),
                                 sn_blob_string(o.blob, record->licence),
                                 record->flags & HAS_BONES ? record->bones : NULL,
                                 record->flags & T_POSE,
                                 record->flags & MOTION_ONLY,
                                 record->flags & HAS_GAZE_SOURCE,
                                 .gaze_source = record->gaze_source};
    memcpy(&avatar->own.gaze, record->gaze, GAZE_SIZE);
    TRY(open_lists(&o, &avatar->own, error));
    TRY(sn_avatar_check(mesh, &avatar->own, scratch, error));
    mesh->avatar = avatar;
    return sn_avatar_plan(mesh, avatar, scratch, error);
}

const sinew_avatar *sinew_mesh_avatar(const sinew_mesh *mesh) {
    return mesh && mesh->avatar ? &mesh->avatar->own : NULL;
}
