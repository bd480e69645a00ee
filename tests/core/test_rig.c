#include "rigs.h"

#include <math.h>

static void expect_bad_bones(sinew_bone second, sinew_result code, const char *text) {
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), second};
    sinew_skeleton *skeleton = (sinew_skeleton *)bones;
    sinew_skeleton_desc desc = {.bones = bones, .bone_count = 2};
    expect_error(sinew_skeleton_create(&desc, &skeleton, &last_error), code, text);
    assert_null(skeleton);
}

static void malformed_bone_lists_are_refused_by_name(void **state) {
    (void)state;
    expect_bad_bones(bone_at("root", 0, 0, 0, 0), SINEW_ERROR_BAD_DATA, "both named \"root\"");
    expect_bad_bones(bone_at("", 0, 0, 0, 0), SINEW_ERROR_BAD_DATA, "bone 1 has no name");
    expect_bad_bones(bone_at("b", SINEW_NONE, 0, 0, 0), SINEW_ERROR_BAD_DATA, "only the first");
    expect_bad_bones(bone_at("b", 1, 0, 0, 0), SINEW_ERROR_BAD_DATA, "bone 1 \"b\": its parent 1");
    expect_bad_bones(bone_at("b", 0, NAN, 0, 0), SINEW_ERROR_BAD_DATA, "not finite");
    expect_bad_bones((sinew_bone){.name = "b", .reference.scale = {1, 1, 1}}, SINEW_ERROR_BAD_DATA,
                     "all zeros");
    sinew_bone newer = bone_at("b", 0, 0, 0, 0);
    newer.reserved[1] = 1;
    expect_bad_bones(newer, SINEW_ERROR_INVALID_ARGUMENT, "reserved");
}

static void merging_appends_and_keeps_indices(void **state) {
    (void)state;
    sinew_mesh *first = simple_mesh();
    const sinew_skeleton *old = sinew_mesh_skeleton(first);
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", 0, 0, 1, 0),
                          bone_at("tail", 1, 0, 0, -1), bone_at("spine", 1, 0, 1, 0)};
    sinew_mesh *tailed = mesh_of(old, bones, 4);
    const sinew_skeleton *merged = sinew_mesh_skeleton(tailed);

    const int32_t want[] = {0, 1, 3, 2};
    for (int32_t i = 0; i < 4; i++) {
        assert_int_equal(sinew_mesh_to_skeleton(tailed, MESH_BONE(i)).index, want[i]);
        assert_int_equal(sinew_mesh_from_skeleton(tailed, (sinew_skeleton_bone){want[i]}).index, i);
    }
    sinew_skeleton_bone tail = sinew_skeleton_find_bone(merged, "tail");
    assert_string_equal(sinew_skeleton_get_bone(merged, tail).name, "tail");
    assert_int_equal(sinew_mesh_from_skeleton(first, tail).index, SINEW_NONE);
    assert_int_equal(sinew_skeleton_find_bone(merged, "Tail").index, SINEW_NONE);
    assert_int_equal(sinew_skeleton_bone_count(old), 3);
    assert_ptr_equal(sinew_mesh_skeleton(mesh_of(merged, bones, 4)), merged);

    /* Clips of either skeleton play on either mesh. */
    sinew_track lift = track_of("spine", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(0, 7, 0));
    sinew_pose *pose = pose_at(tailed, compressed(clip_with(first, lift), 0), 0);
    expect_vec3(position_of(pose, "spine"), 0, 8, 0, 1e-6);
    expect_vec3(position_of(pose, "tail"), 0, 1, -1, 1e-6);
    pose = pose_at(first, compressed(clip_with(tailed, lift), 0), 0);
    expect_vec3(position_of(pose, "spine"), 0, 7.7, 0, 1e-6);
}

static void a_conflicting_merge_names_the_bone(void **state) {
    (void)state;
    const sinew_skeleton *skeleton = sinew_mesh_skeleton(simple_mesh());
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("spine", 0, 0, 0, 0)};
    sinew_skeleton *merged;
    expect_error(sinew_skeleton_merge(skeleton, bones, 2, &merged, &last_error),
                 SINEW_ERROR_MISMATCH,
                 "\"spine\" is under \"root\", but in the skeleton under \"hip\"");
    bones[0].name = "Armature";
    expect_error(sinew_skeleton_merge(skeleton, bones, 2, &merged, &last_error),
                 SINEW_ERROR_MISMATCH, "root is \"Armature\"");
}

static void a_clip_for_another_skeleton_is_refused(void **state) {
    (void)state;
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0.2f, 0), bone_at("wing", 0, 0, 1, 0)};
    sinew_clip *clip = clip_of(mesh_of(NULL, bones, 2), NULL, 0);
    expect_error(sinew_pose_sample(pose_of(simple_mesh()), clip, 0, &last_error),
                 SINEW_ERROR_MISMATCH, "differs from bone 1 (\"wing\")");
    /* Equal skeletons are one skeleton, however they were made. */
    expect_ok(sinew_pose_sample(pose_of(mesh_of(NULL, bones, 2)), clip, 0, &last_error));
}

static void translation_modes_fit_a_clip_to_other_proportions(void **state) {
    (void)state;
    sinew_mesh *adult = simple_mesh(), *child;
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0.1f, 0), bone_at("hip", 0, 0, 0.25f, 0),
                          bone_at("spine", 1, 0, 0.1f, 0)};
    sinew_translation_mode modes[] = {SINEW_TRANSLATION_CLIP, SINEW_TRANSLATION_SCALED,
                                      SINEW_TRANSLATION_REFERENCE};
    sinew_mesh_changes changes = {.skeleton = sinew_mesh_skeleton(adult),
                                  .translation_modes = modes};
    expect_ok(sinew_mesh_derive(mesh_of(NULL, bones, 3), &changes, &child, &last_error));
    keep_mesh(child);

    sinew_track tracks[] = {
        track_of("root", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(0, 0.2f, 0)),
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(0, 0.5f, 0, 0, 0.4f, 2)),
        track_of("spine", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(0, 0.9f, 0))};
    sinew_clip *clips[] = {clip_of(adult, tracks, 3), compressed(clip_of(adult, tracks, 3), 0)};
    for (int i = 0; i < 2; i++) {
        sinew_pose *pose = pose_at(child, clips[i], 1);
        expect_vec3(local_of(pose, "root").translation, 0, 0.2, 0, 1e-4);
        expect_vec3(local_of(pose, "hip").translation, 0, 0.2, 1, 1e-4);
        expect_vec3(local_of(pose, "spine").translation, 0, 0.1, 0, 1e-7);
    }
}

static void a_constant_channel_differs_from_an_absent_one(void **state) {
    (void)state;
    sinew_mesh *first = simple_mesh();
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", 0, 0, 2, 0),
                          bone_at("spine", 1, 0, 3, 0)};
    sinew_track same = track_of("hip", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(0, 0.5f, 0));
    sinew_pose *pose = pose_at(mesh_of(sinew_mesh_skeleton(first), bones, 3),
                               compressed(clip_with(first, same), 0), 0);
    expect_vec3(local_of(pose, "hip").translation, 0, 0.5, 0, 0);
    expect_vec3(local_of(pose, "spine").translation, 0, 3, 0, 0);
}

static sinew_mesh *mesh_with_jaw_and_tail(void) {
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", 0, 0, 1, 0),
                          bone_at("spine", 1, 0, 1, 0),         bone_at("head", 2, 0, 1, 0),
                          bone_at("jaw", 3, 0, 0, 1),           bone_at("tail", 1, 0, 0, -1)};
    sinew_socket socket = {.name = "bow", .bone = {5}, .offset.translation = {1, 0, 0}};
    sinew_mesh *mesh;
    sinew_mesh_changes changes = {.sockets = &socket, .socket_count = 1};
    expect_ok(sinew_mesh_derive(mesh_of(NULL, bones, 6), &changes, &mesh, &last_error));
    return keep_mesh(mesh);
}

static void a_bone_set_holds_ancestors_and_sockets(void **state) {
    (void)state;
    sinew_bone_set *set;
    expect_ok(sinew_bone_set_create(mesh_with_jaw_and_tail(), &MESH_BONE(3), 1, &set, &last_error));
    const int32_t want[] = {0, 1, 2, 3, 5};
    assert_int_equal(sinew_bone_set_count(set), 5);
    for (int32_t i = 0; i < 5; i++) {
        sinew_compact_bone bone = {i};
        assert_int_equal(sinew_compact_to_mesh(set, bone).index, want[i]);
        assert_int_equal(sinew_compact_from_mesh(set, MESH_BONE(want[i])).index, i);
        assert_int_equal(
            sinew_compact_from_skeleton(set, sinew_compact_to_skeleton(set, bone)).index, i);
    }
    assert_int_equal(sinew_compact_from_mesh(set, MESH_BONE(4)).index, SINEW_NONE);
    assert_int_equal(sinew_compact_to_mesh(set, (sinew_compact_bone){5}).index, SINEW_NONE);
    sinew_bone_set_release(set);
}

static void a_socket_follows_its_bone(void **state) {
    (void)state;
    sinew_mesh *mesh = mesh_with_jaw_and_tail();
    sinew_track turn = track_of("hip", SINEW_CHANNEL_ROTATION, 1, NULL, FLOATS(0, 1, 0, 1));
    sinew_matrix model[6];
    sinew_pose_to_model(pose_at(mesh, clip_with(mesh, turn), 0), model);
    sinew_matrix socket = sinew_socket_matrix(mesh, sinew_mesh_find_socket(mesh, "bow"), model);
    expect_vec3(sinew_matrix_translation(&socket), -1, 1, -1, 1e-6);
    assert_int_equal(sinew_mesh_find_socket(mesh, "arrow"), SINEW_NONE);
}

static void mask_branches_ramp_and_overwrite(void **state) {
    (void)state;
    sinew_mask_branch branches[] = {{"hip", 1, 3}, {"tail", 1, -1}};
    sinew_mask_desc desc = {.skeleton = sinew_mesh_skeleton(mesh_with_jaw_and_tail()),
                            .weights = FLOATS(0.25f, 0, 0, 0, 0, 0),
                            .branches = branches,
                            .branch_count = 2};
    sinew_mask *mask;
    expect_ok(sinew_mask_create(&desc, &mask, &last_error));
    const double want[] = {0.25, 1.0 / 3, 2.0 / 3, 1, 1, 0};
    for (int32_t i = 0; i < 6; i++)
        expect_near(sinew_mask_weight(mask, (sinew_skeleton_bone){i}), want[i], 1e-7);
    sinew_mask_release(mask);

    branches[1].bone = "Tial";
    expect_error(sinew_mask_create(&desc, &mask, &last_error), SINEW_ERROR_NOT_FOUND,
                 "Did you mean \"tail\"?");
    branches[0].weight = NAN;
    expect_error(sinew_mask_create(&desc, &mask, &last_error), SINEW_ERROR_BAD_DATA, "\"hip\"");
}

static void the_largest_rig_works_as_one_long_chain(void **state) {
    (void)state;
    static char names[SINEW_MAX_BONES + 1][8];
    static sinew_bone bones[SINEW_MAX_BONES + 1];
    static sinew_matrix model[SINEW_MAX_BONES];
    for (int32_t i = 0; i <= SINEW_MAX_BONES; i++) {
        for (int digit = 0; digit < 4; digit++)
            names[i][digit] = (char)('a' + (i >> 4 * digit & 15));
        bones[i] = bone_at(names[i], i - 1, 0, 0.5f, 0);
    }
    sinew_pose *pose = pose_of(mesh_of(NULL, bones, SINEW_MAX_BONES));
    sinew_pose_to_model(pose, model);
    expect_near(model[SINEW_MAX_BONES - 1].rows[1][3], SINEW_MAX_BONES * 0.5, 0);
    expect_near(sinew_pose_get_model(pose, MESH_BONE(999)).translation.y, 500, 0);

    sinew_mesh *mesh;
    sinew_mesh_desc desc = {.bones = bones, .bone_count = SINEW_MAX_BONES + 1};
    expect_error(sinew_mesh_create(&desc, &mesh, &last_error), SINEW_ERROR_LIMIT, "32767");
}

static sinew_mesh *person(const sinew_skeleton *skeleton, float height) {
    sinew_bone bones[] = {
        {.name = "rig", .parent = SINEW_NONE},
        {.name = "root", .parent = 0},
        {.name = "hips", .parent = 1, .reference.translation = {0, height / 2, 0}},
        {.name = "head", .parent = 2, .reference.translation = {0, height / 2, 0}}};
    sinew_mesh *mesh;
    expect_ok(sinew_mesh_derive(mesh_of(skeleton, bones, 4), &(sinew_mesh_changes){.hips = "hips"},
                                &mesh, &last_error));
    return keep_mesh(mesh);
}

static void each_of_three_sizes_plays_the_clips_of_all_three(void **state) {
    (void)state;
    const float heights[] = {2, 1, 6};
    sinew_mesh *meshes[3];
    for (int i = 0; i < 3; i++)
        meshes[i] = person(i ? sinew_mesh_skeleton(meshes[0]) : NULL, heights[i]);
    for (int from = 0; from < 3; from++) {
        /* The hips sink by a tenth of the height, while the root travels 3 m. */
        float half = heights[from] / 2;
        sinew_track tracks[] = {
            track_of("root", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(0, 0, 3)),
            track_of("hips", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1),
                     FLOATS(0, half, 0, 0, 0.8f * half, 0)),
            track_of("head", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(0, half, 0))};
        sinew_clip *clips[4] = {clip_of(meshes[from], tracks, 3)};
        clips[1] = compressed(clips[0], 0);
        expect_ok(sinew_clip_trim(clips[1], 0, 1, NULL, &clips[2], &last_error));
        expect_ok(sinew_clip_make_additive(clips[0], NULL, 0, &clips[3], &last_error));
        keep_clip(clips[2]);
        keep_clip(clips[3]);
        for (int i = 0; i < 12; i++) {
            sinew_pose *pose = pose_at(meshes[i / 4], clips[i % 4], 1);
            if (i % 4 == 3) {
                sinew_pose *difference = pose;
                pose = pose_of(meshes[i / 4]);
                expect_ok(sinew_pose_add(pose, difference, NULL, 1, &last_error));
            }
            expect_vec3(position_of(pose, "head"), 0, 0.9 * heights[i / 4], 3, 1e-3);
        }
    }
    sinew_mesh *mesh;
    expect_error(
        sinew_mesh_derive(meshes[0], &(sinew_mesh_changes){.hips = "Hips"}, &mesh, &last_error),
        SINEW_ERROR_NOT_FOUND, "Did you mean \"hips\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(malformed_bone_lists_are_refused_by_name),
        RIG_TEST(merging_appends_and_keeps_indices),
        RIG_TEST(a_conflicting_merge_names_the_bone),
        RIG_TEST(a_clip_for_another_skeleton_is_refused),
        RIG_TEST(translation_modes_fit_a_clip_to_other_proportions),
        RIG_TEST(each_of_three_sizes_plays_the_clips_of_all_three),
        RIG_TEST(a_constant_channel_differs_from_an_absent_one),
        RIG_TEST(a_bone_set_holds_ancestors_and_sockets),
        RIG_TEST(a_socket_follows_its_bone),
        RIG_TEST(mask_branches_ramp_and_overwrite),
        RIG_TEST(the_largest_rig_works_as_one_long_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
