/* Every call that makes an asset or a tool, without the memory for it. */
#include "attempt.h"
#include "puppet.h"

#include <stdlib.h>

static void note_clip(sinew_clip *clip) {
    absorb(&outcome, &(uint64_t){sinew_clip_hash(clip)}, sizeof(uint64_t));
    sinew_clip_release(clip);
}

static void note_mesh(sinew_mesh *mesh) {
    absorb(&outcome, &(uint64_t){sinew_mesh_hash(mesh)}, sizeof(uint64_t));
    sinew_mesh_release(mesh);
}

static void make_rigs(const scene *s) {
    const sinew_mesh *mesh = s->meshes[MESH_PLAIN];
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", 0, 0, 1, 0)};
    sinew_skeleton *small, *merged;
    MAKE(small, sinew_skeleton_create(&(sinew_skeleton_desc){bones, 1, .allocator = &scarce},
                                      &small, ERROR));
    MAKE(merged, sinew_skeleton_merge(small, bones, 2, &merged, ERROR));
    sinew_skeleton_release(small);
    sinew_skeleton_release(merged);

    sinew_mesh *derived;
    sinew_mesh_changes changes = {.skeleton = sinew_mesh_skeleton(s->meshes[MESH_OTHER]),
                                  .hips = "bone1",
                                  .sockets = &(sinew_socket){.name = "new socket"},
                                  .curves = &(sinew_curve){.name = "new curve"},
                                  .socket_count = 1,
                                  .curve_count = 1};
    MAKE(derived, sinew_mesh_derive(mesh, &changes, &derived, ERROR));
    note_mesh(derived);
}

static void edit_clip(const sinew_mesh *mesh, const sinew_clip *clip) {
    sinew_clip *made;
    uint32_t count;
    MAKE(made, sinew_clip_decompress(clip, &made, ERROR));
    note_clip(made);
    MAKE(made, sinew_clip_trim(clip, 0.1, 0.3, "part", &made, ERROR));
    note_clip(made);
    MAKE(made, sinew_clip_make_additive(clip, clip, 0.1, &made, ERROR));
    note_clip(made);
    ATTEMPT(sinew_clip_find_contacts(clip, mesh, "bone5", true, NULL, 0, &count, ERROR));
}

static void pack_and_evaluate(const scene *s) {
    size_t size = sinew_pack_size(s->model);
    void *bytes = malloc(size);
    sinew_model *model;
    expect_ok(sinew_pack_write(s->model, bytes, size, ERROR));
    absorb(&outcome, bytes, size);
    for (int copy = 0; copy < 2; copy++) {
        sinew_pack_options options = {&scarce, .copy = copy};
        MAKE(model, sinew_pack_open(bytes, size, &options, &model, ERROR));
        sinew_model_release(model);
    }
    free(bytes);

    sinew_evaluator *evaluator;
    sinew_op ops[SCENE_MOST_OPS];
    sinew_evaluation evaluation = {s->meshes[MESH_OTHER], ops,
                                   .op_count = scene_plan(s, s->compressed, &(rng){3}, ops)};
    sinew_evaluator_desc desc = {.allocator = &scarce};
    MAKE(evaluation.local, sinew_pose_create(evaluation.mesh, &evaluation.local, ERROR));
    MAKE(evaluator, sinew_evaluator_create(&desc, &evaluator, ERROR));
    ATTEMPT(sinew_evaluate(evaluator, &evaluation, 1, ERROR));
    sinew_transform last = sinew_pose_get_model(evaluation.local, MESH_BONE(SCENE_BONES / 2));
    absorb(&outcome, &last, sizeof last);
    sinew_pose_destroy(evaluation.local);
    sinew_evaluator_destroy(evaluator);
    desc.threads = 2;
    MAKE(evaluator, sinew_evaluator_create(&desc, &evaluator, ERROR));
    sinew_evaluator_destroy(evaluator);
}

/* tests/core/test_pack.c does the same to the making of the scene, which is slow. */
static void tour_the_scene(void) {
    scene s;
    expect_ok(scene_create(&s, 54, &scarce, ERROR));
    make_rigs(&s);
    edit_clip(s.meshes[MESH_OTHER], s.exact[CLIP_AWKWARD]);
    edit_clip(s.meshes[MESH_OTHER], s.compressed[CLIP_AWKWARD]);
    pack_and_evaluate(&s);
    scene_release(&s);
}

static void rigs_clips_packs_and_evaluators(void **state) {
    (void)state;
    run_with_scarce_memory(tour_the_scene);
}

static void compress(const sinew_clip *clip) {
    static const sinew_compress_options forms[] = {{.tolerance = 0.05f},
                                                   {.tolerance = 0.05f, .compact = true}};
    for (uint32_t i = 0; i < COUNT(forms); i++) {
        sinew_clip *small;
        MAKE(small, sinew_clip_compress(clip, &forms[i], &small, ERROR));
        note_clip(small);
    }
    sinew_clip *both[2];
    MAKE(both[0], sinew_clips_compress((const sinew_clip *[]){clip, clip}, 2, forms, both, ERROR));
    note_clip(both[0]);
    note_clip(both[1]);
}

static void mirror(const sinew_mesh *mesh, const sinew_clip *clip) {
    sinew_mirror *own;
    sinew_clip *image;
    sinew_mirror_options options = {&(sinew_name_pair){"m0", "m1"}, .pair_count = 1};
    MAKE(own, sinew_mirror_create(mesh, &options, &own, ERROR));
    MAKE(image, sinew_clip_mirror(clip, own, "image", &image, ERROR));
    note_clip(image);
    sinew_mirror_destroy(own);
}

static void make_tools(const sinew_mesh *mesh) {
    sinew_springs *springs;
    sinew_legs *legs;
    sinew_feet *feet;
    sinew_bone_set *set;
    sinew_mesh_bone bones[SINEW_HUMAN_BONES];
    MAKE(springs, sinew_springs_create(mesh, &springs, ERROR));
    MAKE(legs, sinew_legs_create(&(sinew_legs_desc){.mesh = mesh}, &legs, ERROR));
    MAKE(feet, sinew_feet_create(legs, NULL, &feet, ERROR));
    MAKE(set, sinew_bone_set_create(mesh, &MESH_BONE(P_HEAD), 1, &set, ERROR));
    ATTEMPT(sinew_mesh_guess_human_bones(mesh, bones, ERROR));
    absorb(&outcome, bones, sizeof bones);
    sinew_springs_destroy(springs);
    sinew_legs_destroy(legs);
    sinew_feet_destroy(feet);
    sinew_bone_set_release(set);
}

static void retarget(const sinew_model *from, const sinew_mesh *to) {
    sinew_humanoid *source, *target;
    sinew_retargeter *retargeter;
    sinew_pose *standing;
    sinew_clip *carried;
    const sinew_clip *dance = sinew_model_clip(from, 0);
    MAKE(standing, sinew_pose_create(to, &standing, ERROR));
    MAKE(source, sinew_humanoid_create(sinew_model_mesh(from), NULL, &source, ERROR));
    MAKE(target, sinew_humanoid_create(to, &(sinew_humanoid_options){.standing = standing}, &target,
                                       ERROR));
    sinew_retargeter_desc desc = {source, target, SINEW_HIPS_GROUNDED, .ground_from = dance};
    MAKE(retargeter, sinew_retargeter_create(&desc, &retargeter, ERROR));
    MAKE(carried, sinew_retarget_clip(retargeter, dance, &carried, ERROR));
    note_clip(carried);
    sinew_retargeter_destroy(retargeter);
    sinew_humanoid_release(source);
    sinew_humanoid_release(target);
    sinew_pose_destroy(standing);
}

/* The second has its bones guessed. */
static void tour_the_puppets(void) {
    static puppet description;
    sinew_model *models[2];
    for (uint32_t i = 0; i < 2; i++) {
        puppet_describe(&description, 1 + i, false);
        if (i) description.avatar.human_bones = NULL, description.avatar.t_pose = false;
        MAKE(models[i], puppet_model(&description, &scarce, &models[i], ERROR));
    }
    const sinew_mesh *mesh = sinew_model_mesh(models[1]);
    compress(sinew_model_clip(models[0], 0));
    mirror(mesh, sinew_model_clip(models[1], 0));
    make_tools(mesh);
    retarget(models[0], mesh);
    sinew_model_release(models[0]);
    sinew_model_release(models[1]);
}

static void avatars_compression_mirrors_and_retargeting(void **state) {
    (void)state;
    run_with_scarce_memory(tour_the_puppets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rigs_clips_packs_and_evaluators),
        cmocka_unit_test(avatars_compression_mirrors_and_retargeting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
