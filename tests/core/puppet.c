#include "puppet.h"

#include <stdio.h>
#include <string.h>

enum { KEYS = 9, NO_PART = SINEW_HUMAN_BONES };

static const struct part {
    const char *name;
    int32_t parent;
    sinew_human_bone human;
    sinew_vec3 offset; /* From the parent, in the axes of a body that faces +Z. */
} parts[PUPPET_BONES] = {
    {"root", SINEW_NONE, NO_PART, {0, 0, 0}},
    {"hips", P_ROOT, SINEW_HUMAN_HIPS, {0, 1, 0}},
    {"spine", P_HIPS, SINEW_HUMAN_SPINE, {0, 0.1f, 0}},
    {"chest", P_SPINE, SINEW_HUMAN_CHEST, {0, 0.2f, 0}},
    {"neck", P_CHEST, SINEW_HUMAN_NECK, {0, 0.2f, 0}},
    {"head", P_NECK, SINEW_HUMAN_HEAD, {0, 0.1f, 0}},
    {"leftEye", P_HEAD, SINEW_HUMAN_EYE, {0.03f, 0.06f, 0.08f}},
    {"leftUpperLeg", P_HIPS, SINEW_HUMAN_UPPER_LEG, {0.1f, -0.1f, 0}},
    {"leftLowerLeg", P_LEFT_THIGH, SINEW_HUMAN_LOWER_LEG, {0, -0.4f, 0}},
    {"leftFoot", P_LEFT_SHIN, SINEW_HUMAN_FOOT, {0, -0.4f, 0}},
    {"leftUpperArm", P_CHEST, SINEW_HUMAN_UPPER_ARM, {0.2f, 0.15f, 0}},
    {"leftLowerArm", P_LEFT_ARM, SINEW_HUMAN_LOWER_ARM, {0.3f, 0, 0}},
    {"leftHand", P_LEFT_FOREARM, SINEW_HUMAN_HAND, {0.25f, 0, 0}},
    {"rightEye", P_HEAD, SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT, {-0.03f, 0.06f, 0.08f}},
    {"rightUpperLeg", P_HIPS, SINEW_HUMAN_UPPER_LEG + SINEW_HUMAN_RIGHT, {-0.1f, -0.1f, 0}},
    {"rightLowerLeg", P_RIGHT_THIGH, SINEW_HUMAN_LOWER_LEG + SINEW_HUMAN_RIGHT, {0, -0.4f, 0}},
    {"rightFoot", P_RIGHT_SHIN, SINEW_HUMAN_FOOT + SINEW_HUMAN_RIGHT, {0, -0.4f, 0}},
    {"rightUpperArm", P_CHEST, SINEW_HUMAN_UPPER_ARM + SINEW_HUMAN_RIGHT, {-0.2f, 0.15f, 0}},
    {"rightLowerArm", P_RIGHT_ARM, SINEW_HUMAN_LOWER_ARM + SINEW_HUMAN_RIGHT, {-0.3f, 0, 0}},
    {"rightHand", P_RIGHT_FOREARM, SINEW_HUMAN_HAND + SINEW_HUMAN_RIGHT, {-0.25f, 0, 0}},
    {"twist", P_LEFT_FOREARM, NO_PART, {0.1f, 0, 0}},
    {"sleeve", P_CHEST, NO_PART, {0.2f, 0.2f, 0}},
    {"cuff", P_SLEEVE, NO_PART, {0.1f, 0, 0}},
    {"hair", P_HEAD, NO_PART, {0, 0.1f, -0.12f}},
    {"hair2", P_HAIR, NO_PART, {0, -0.12f, -0.09f}},
    {"hair3", P_HAIR_2, NO_PART, {0, -0.15f, 0}},
    {"hairEnd", P_HAIR_3, NO_PART, {0, -0.15f, 0}},
    {"skirt", P_HIPS, NO_PART, {0, 0, 0.12f}},
    {"hem", P_SKIRT, NO_PART, {0, -0.1f, 0.03f}},
    {"fringe", P_HEM, NO_PART, {0, -0.1f, 0.03f}}};

/* Each bone's rotation at rest, from the axes of the table above. */
typedef struct frames {
    sinew_quat of[PUPPET_BONES];
} frames;

static sinew_vec3 in_frame(const frames *f, int32_t bone, float x, float y, float z) {
    return sinew_quat_rotate(sinew_quat_conjugate(f->of[bone]), (sinew_vec3){x, y, z});
}

static frames describe_bones(puppet *p, uint64_t seed, bool faces_back) {
    frames f = {{faces_back ? (sinew_quat){0, 1, 0, 0} : sinew_quat_identity()}};
    rng r = {seed};
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) p->human_bones[i].index = SINEW_NONE;
    for (int32_t i = 0; i < PUPPET_BONES; i++) {
        const struct part *part = &parts[i];
        sinew_bone *bone = &p->bones[i];
        *bone = (sinew_bone){part->name, part->parent, .reference = sinew_transform_identity()};
        if (part->human != NO_PART) p->human_bones[part->human].index = i;
        if (i == P_ROOT) continue;
        bone->reference.translation =
            in_frame(&f, part->parent, part->offset.x, part->offset.y, part->offset.z);
        bone->reference.rotation = rng_turn(&r, 3);
        f.of[i] = sinew_quat_multiply(f.of[part->parent], bone->reference.rotation);
    }
    return f;
}

static void describe_face(puppet *p) {
    static const char *const names[PUPPET_EXPRESSIONS] = {
        "happy",  "angry",    "aa",       "oh",        "blink",   "blinkLeft",
        "lookUp", "lookDown", "lookLeft", "lookRight", "jawOpen", "puff"};
    static const char *const morphs[PUPPET_EXPRESSIONS] = {"m0", "m1", "m2", "m3", "m4",  "m5",
                                                           "m6", "m7", "m8", "m9", "m10", "m11"};
    for (uint32_t i = 0; i < PUPPET_EXPRESSIONS; i++) {
        p->morphs[i].name = morphs[i];
        p->binds[i][0] = (sinew_morph_bind){i, 1};
        p->expressions[i] =
            (sinew_expression){names[i], p->binds[i], .morph_count = 1, .preset = i < P_JAW_OPEN};
    }
    p->binds[P_AA][1] = (sinew_morph_bind){P_HAPPY, 0.5f};
    p->expressions[P_AA].morph_count = 2;
    p->tint = (sinew_material_bind){"color", .target = {1, 0.5f, 0.25f, 1}};
    p->expressions[P_ANGRY].materials = &p->tint;
    p->expressions[P_ANGRY].material_count = 1;
    p->expressions[P_ANGRY].blink = SINEW_OVERRIDES_BLEND;
    p->expressions[P_PUFF].mouth = SINEW_OVERRIDES_BLOCK;
    p->expressions[P_BLINK_LEFT].binary = true;
}

static void describe_constraints(puppet *p, const frames *f) {
    p->constraints[0] = (sinew_constraint){SINEW_CONSTRAINT_ROLL,
                                           {P_TWIST},
                                           {P_LEFT_HAND},
                                           in_frame(f, P_TWIST, 1, 0, 0),
                                           .weight = 0.5f};
    p->constraints[1] = (sinew_constraint){SINEW_CONSTRAINT_AIM,
                                           {P_SLEEVE},
                                           {P_LEFT_FOREARM},
                                           in_frame(f, P_SLEEVE, 1, 0, 0),
                                           .weight = 1};
    p->constraints[2] =
        (sinew_constraint){SINEW_CONSTRAINT_ROTATION, {P_CUFF}, {P_LEFT_FOREARM}, .weight = 0.7f};
}

static void describe_springs(puppet *p, const frames *f) {
    const sinew_collider colliders[PUPPET_COLLIDERS] = {
        {SINEW_COLLIDER_SPHERE, {P_HEAD}, in_frame(f, P_HEAD, 0, 0, -0.05f), .radius = 0.12f},
        {SINEW_COLLIDER_CAPSULE,
         {P_CHEST},
         in_frame(f, P_CHEST, -0.1f, 0.1f, -0.05f),
         in_frame(f, P_CHEST, 0.1f, 0.1f, -0.05f),
         .radius = 0.12f},
        {SINEW_COLLIDER_PLANE,
         {P_SPINE},
         in_frame(f, P_SPINE, 0, 0, -0.15f),
         .tail = in_frame(f, P_SPINE, 0, 0, -2)},
        {SINEW_COLLIDER_SPHERE, {P_NECK}, .radius = 0.35f, .inside = true},
        {SINEW_COLLIDER_CAPSULE,
         {P_HEAD},
         in_frame(f, P_HEAD, 0, 0.1f, -0.2f),
         in_frame(f, P_HEAD, 0, -0.4f, -0.2f),
         0.12f,
         .inside = true}};
    memcpy(p->colliders, colliders, sizeof colliders);
    for (uint32_t i = 0; i < PUPPET_COLLIDERS; i++) p->collider_list[i] = i;
    for (int32_t i = 0; i < 3; i++)
        p->joints[i] =
            (sinew_spring_joint){{P_HAIR + i},  p->bones[P_HAIR + i + 1].reference.translation,
                                 {0, -0.2f, 0}, 0.8f,
                                 0.4f,          .radius = 0.02f};
    p->joints[3] = (sinew_spring_joint){
        {P_SKIRT}, in_frame(f, P_SKIRT, 0, -0.2f, 0.06f), {0.1f, -0.3f, 0}, 0.5f, .drag = 0.2f};
    p->joints[4] = (sinew_spring_joint){
        {P_FRINGE}, in_frame(f, P_FRINGE, 0, -0.07f, 0), {0, -0.1f, 0}, 0.3f, .drag = 0.3f};
    p->springs[0] =
        (sinew_spring){"hair", p->joints, p->collider_list, 3, .collider_count = PUPPET_COLLIDERS};
    p->springs[1] = (sinew_spring){"skirt", p->joints + 3, .joint_count = 2, .center = {P_HIPS},
                                   .has_center = true};
}

void puppet_describe(puppet *p, uint64_t seed, bool faces_back) {
    memset(p, 0, sizeof *p);
    frames f = describe_bones(p, seed, faces_back);
    describe_face(p);
    describe_constraints(p, &f);
    describe_springs(p, &f);
    p->avatar = (sinew_avatar){.title = "Puppet",
                               .authors = "The tests",
                               .licence = "MIT",
                               .human_bones = p->human_bones,
                               .t_pose = true,
                               .gaze = {SINEW_GAZE_BONES,
                                        in_frame(&f, P_HEAD, 0, 0.06f, 0.05f),
                                        {60, 8},
                                        {80, 16},
                                        {40, 12},
                                        .up = {50, 5}},
                               .expressions = p->expressions,
                               .constraints = p->constraints,
                               .springs = p->springs,
                               .colliders = p->colliders,
                               .expression_count = PUPPET_EXPRESSIONS,
                               .constraint_count = 3,
                               .spring_count = 2,
                               .collider_count = PUPPET_COLLIDERS};
}

static sinew_result make_dance(const puppet *p, const sinew_mesh *mesh, sinew_clip **out,
                               sinew_error *error) {
    float times[KEYS], smiles[KEYS];
    sinew_vec3 places[KEYS];
    sinew_quat turns[P_TWIST][KEYS];
    sinew_track tracks[P_TWIST + 1] = {
        {p->bones[P_HIPS].name, SINEW_CHANNEL_TRANSLATION, .values = &places[0].x}};
    rng r = {7};
    for (int key = 0; key < KEYS; key++) {
        times[key] = (float)key / 4;
        smiles[key] = rng_between(&r, 0, 1);
        places[key] = rng_vec3(&r, 0.125f);
        places[key].y += 1;
        for (int i = P_HIPS; i < P_TWIST; i++)
            turns[i][key] = sinew_quat_multiply(p->bones[i].reference.rotation, rng_turn(&r, 0.5f));
    }
    for (int i = P_HIPS; i < P_TWIST; i++)
        tracks[i] =
            (sinew_track){p->bones[i].name, SINEW_CHANNEL_ROTATION, .values = &turns[i][0].x};
    tracks[P_TWIST] = (sinew_track){"expression.happy", SINEW_CHANNEL_CURVE, .values = smiles};
    for (int i = 0; i <= P_TWIST; i++) {
        tracks[i].key_count = KEYS;
        tracks[i].times = times;
    }
    sinew_clip_desc desc = {
        .mesh = mesh, .name = "dance", .tracks = tracks, .track_count = P_TWIST + 1};
    return sinew_clip_create(&desc, out, error);
}

static sinew_result make_wave(const puppet *p, const sinew_mesh *mesh, sinew_clip **out,
                              sinew_error *error) {
    static const float times[] = {0, 2}, values[] = {0, 0, 0, 1, 0, 0, 0, 1};
    sinew_track track = {p->bones[P_RIGHT_ARM].name, SINEW_CHANNEL_ROTATION, .key_count = 2,
                         .times = times, .values = values};
    sinew_clip_desc desc = {.mesh = mesh, .name = "wave", .tracks = &track, .track_count = 1};
    return sinew_clip_create(&desc, out, error);
}

sinew_result puppet_model(const puppet *p, const sinew_allocator *allocator, sinew_model **out,
                          sinew_error *error) {
    sinew_mesh *mesh;
    sinew_clip *clips[2] = {0};
    sinew_mesh_desc desc = {.allocator = allocator,
                            .bones = p->bones,
                            .morphs = p->morphs,
                            .materials = &(sinew_material){.name = "skin"},
                            .bone_count = PUPPET_BONES,
                            .morph_count = PUPPET_EXPRESSIONS,
                            .material_count = 1,
                            .avatar = &p->avatar};
    *out = NULL;
    sinew_result result = sinew_mesh_create(&desc, &mesh, error);
    if (!result) result = make_dance(p, mesh, &clips[0], error);
    if (!result) result = make_wave(p, mesh, &clips[1], error);
    sinew_model_desc whole = {mesh, (const sinew_clip *const *)clips, .clip_count = 2};
    if (!result) result = sinew_model_create(&whole, out, error);
    sinew_clip_release(clips[0]);
    sinew_clip_release(clips[1]);
    sinew_mesh_release(mesh);
    return result;
}

sinew_result puppet_graph(const sinew_model *model, sinew_graph **out, sinew_error *error) {
    sinew_builder *builder;
    *out = NULL;
    sinew_result result =
        sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, error);
    if (result) return result;
    sinew_builder_add_param(builder, "spot", SINEW_PARAM_VECTOR);
    sinew_builder_add_param(builder, "x", SINEW_PARAM_FLOAT);
    sinew_item *at = sinew_item_node(sinew_builder_top(builder), "root", "avatar");
    sinew_item_set_text(at, "wind", "spot");
    at = sinew_item_node(at, "input", "gaze");
    sinew_item_set_text(at, "target", "spot");
    sinew_item_set_text(at, "alpha", "1 - x / 2");
    at = sinew_item_node(at, "input", "live_morphs");
    sinew_item_set_text(at, "source", "face");
    at = sinew_item_node(at, "input", "live_bones");
    sinew_item_set_text(at, "source", "body");
    sinew_item_set_number(at, "timeout", 0.15);
    at = sinew_item_node(at, "input", "clip");
    sinew_item_set_text(at, "clip", "dance");
    sinew_item_set_bool(at, "loop", true);
    result = sinew_builder_finish(builder, NULL, NULL, out, error);
    sinew_builder_destroy(builder);
    return result;
}

void puppet_capture(rng *r, sinew_capture *capture) {
    static const char *const names[] = {"Joy", "angry", "A", "Blink_L", "JawOpen", "unheard of"};
    memset(capture, 0, sizeof *capture);
    capture->bones = (UINT64_C(1) << SINEW_HUMAN_BONES) - 1;
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) capture->rotations[i] = rng_turn(r, 0.6f);
    capture->positions[SINEW_HUMAN_HIPS] = rng_vec3(r, 0.125f);
    capture->positions[SINEW_HUMAN_HIPS].y += 1;
    capture->root_position = rng_vec3(r, 0.25f);
    capture->root_rotation = rng_turn(r, 0.5f);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        sinew_captured_expression *own = &capture->expressions[capture->expression_count++];
        snprintf(own->name, sizeof own->name, "%s", names[i]);
        own->weight = rng_between(r, 0, 1);
    }
}
