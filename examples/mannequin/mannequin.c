/* Hands the bones, surfaces and motions to sinew's builders, as an importer would. */
#include "mannequin.h"
#include "motion.h"

static const sinew_material materials[MATERIAL_COUNT] = {
    [SKIN] = {.name = "skin", .base_color = {0.8f, 0.46f, 0.29f, 1}},
    [HAIR] = {.name = "hair", .base_color = {0.085f, 0.036f, 0.022f, 1}},
    [SWEATER] = {.name = "sweater", .base_color = {0.9f, 0.17f, 0.08f, 1}},
    [TROUSERS] = {.name = "trousers", .base_color = {0.045f, 0.11f, 0.25f, 1}},
    [SHOES] = {.name = "shoes", .base_color = {0.95f, 0.55f, 0.07f, 1}},
    [TRIM] = {.name = "trim", .base_color = {0.9f, 0.87f, 0.8f, 1}},
    [EYES] = {.name = "eyes", .base_color = {0.012f, 0.01f, 0.016f, 1}},
    [MOUTH] = {.name = "mouth", .base_color = {0.2f, 0.02f, 0.025f, 1}},
};

static const motion *const motions[] = {
    &idle_motion, &walk_motion,   &run_motion,      &wave_motion,  &attack_motion,
    &hit_motion,  &crouch_motion, &jump_motion,     &land_motion,  &leap_motion,
    &jab_motion,  &cross_motion,  &uppercut_motion, &lunge_motion, &stumble_motion};

static sinew_transform moved_by(sinew_vec3 translation) {
    sinew_transform transform = sinew_transform_identity();
    transform.translation = translation;
    return transform;
}

static sinew_result create_rigged_mesh(const sinew_surface *surfaces, sinew_mesh **out,
                                       sinew_error *error) {
    sinew_bone bones[BONE_COUNT];
    sinew_mesh_bone joints[BONE_COUNT];
    sinew_matrix inverse_binds[BONE_COUNT];
    for (int bone = 0; bone < BONE_COUNT; bone++) {
        bones[bone] = (sinew_bone){.name = name_of_bone(bone),
                                   .parent = bone_parent(bone),
                                   .reference = moved_by(bone_offset(bone))};
        joints[bone].index = bone;
        inverse_binds[bone] = sinew_matrix_from_transform(moved_by(scale(bone_position(bone), -1)));
    }
    sinew_skin skin = {.name = "Mannequin",
                       .bones = joints,
                       .inverse_binds = inverse_binds,
                       .joint_count = BONE_COUNT};

    sinew_morph morphs[MORPH_COUNT];
    for (int morph = 0; morph < MORPH_COUNT; morph++)
        morphs[morph] = (sinew_morph){.name = morph_names[morph]};

    sinew_vec3 grip = {0.08f, -0.025f, 0};
    sinew_socket sockets[] = {{.name = "LeftGrip", .bone = {HAND}, .offset = moved_by(grip)},
                              {.name = "RightGrip",
                               .bone = {bone_on_side(HAND, RIGHT)},
                               .offset = moved_by(mirror(grip))}};

    sinew_mesh_desc desc = {.bones = bones,
                            .bone_count = BONE_COUNT,
                            .sockets = sockets,
                            .socket_count = LENGTH_OF(sockets),
                            .morphs = morphs,
                            .morph_count = MORPH_COUNT,
                            .skins = &skin,
                            .skin_count = 1,
                            .surfaces = surfaces,
                            .surface_count = MATERIAL_COUNT,
                            .materials = materials,
                            .material_count = MATERIAL_COUNT};
    return sinew_mesh_create(&desc, out, error);
}

static sinew_result create_mesh(sinew_mesh **out, sinew_error *error) {
    sculpture *work = sculpture_create();
    if (!work) return sinew_error_set(error, SINEW_ERROR_OUT_OF_MEMORY, "mannequin: out of memory");
    sculpt_body(work);
    sculpt_head(work);

    sinew_surface surfaces[MATERIAL_COUNT];
    sinew_result result = sculpture_surfaces(work, surfaces, error);
    if (result == SINEW_OK) result = create_rigged_mesh(surfaces, out, error);
    sinew_free(NULL, work);
    return result;
}

sinew_result mannequin_create(sinew_model **out, sinew_error *error) {
    *out = NULL;
    uint64_t float_mode = sinew_float_mode_enter();
    sinew_mesh *mesh = NULL;
    sinew_result result = create_mesh(&mesh, error);

    const sinew_clip *clips[LENGTH_OF(motions)] = {0};
    for (uint32_t i = 0; i < LENGTH_OF(clips) && result == SINEW_OK; i++) {
        sinew_clip *clip = NULL;
        result = motion_to_clip(motions[i], sinew_mesh_skeleton(mesh), &clip, error);
        clips[i] = clip;
    }
    sinew_model_desc desc = {.mesh = mesh, .clips = clips, .clip_count = LENGTH_OF(clips)};
    if (result == SINEW_OK) result = sinew_model_create(&desc, out, error);

    for (uint32_t i = 0; i < LENGTH_OF(clips); i++) sinew_clip_release(clips[i]);
    sinew_mesh_release(mesh);
    sinew_float_mode_leave(float_mode);
    return result;
}
