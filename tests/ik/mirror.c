/* Mirroring poses and clips. What is judged is where the skin goes, so bone axes play no part. */
#include "studio.h"

enum { BASE, PELVIS, NECK, LIMB, OTHER_LIMB = LIMB + 3, SWORD = OTHER_LIMB + 3, BONES };

static const int partners[] = {BASE,           PELVIS, NECK,     OTHER_LIMB, OTHER_LIMB + 1,
                               OTHER_LIMB + 2, LIMB,   LIMB + 1, LIMB + 2,   SINEW_NONE};

static sinew_vec3 reflected(sinew_vec3 v, uint64_t axis) {
    (&v.x)[axis] *= -1;
    return v;
}

/* Symmetric in its joints' places alone: each bone has its own axes, size and handedness. */
static sinew_mesh *creature(rng *r, uint64_t axis) {
    static const char *const names[] = {"base",  "pelvis", "neck",       "arm.L", "LeftElbow",
                                        "lhand", "arm.R",  "RightElbow", "rhand", "sword"};
    static const int32_t parents[] = {SINEW_NONE, BASE,   PELVIS,     PELVIS,         LIMB,
                                      LIMB + 1,   PELVIS, OTHER_LIMB, OTHER_LIMB + 1, LIMB + 2};
    sinew_bone bones[BONES];
    sinew_matrix model[BONES];
    for (int i = 0; i < BONES; i++) {
        sinew_vec3 place = rng_vec3(r, 0.5f);
        (&place.x)[axis] = partners[i] == i ? 0 : 1;
        if (partners[i] != SINEW_NONE && partners[i] < i)
            place = reflected(sinew_matrix_translation(&model[partners[i]]), axis);
        sinew_matrix parent = i ? model[parents[i]] : sinew_matrix_identity(), back;
        assert_true(sinew_matrix_invert(&parent, &back));
        float size = rng_between(r, 0.7f, 1.4f);
        sinew_transform local = {
            sinew_matrix_point(&back, place), rng_turn(r, 3), {size, size, size}};
        if (rng_below(r, 4) == 0) (&local.scale.x)[rng_below(r, 3)] *= -1;
        bones[i] = (sinew_bone){names[i], parents[i], .reference = local};
        model[i] = sinew_matrix_from_transform(local);
        model[i] = sinew_matrix_multiply(&parent, &model[i]);
    }
    sinew_morph morphs[] = {{.name = "blinkLeft"}, {.name = "blinkRight"}, {.name = "wink_L"}};
    sinew_mesh *mesh;
    expect_ok(sinew_mesh_create(
        &(sinew_mesh_desc){
            .bones = bones, .bone_count = BONES, .morphs = morphs, .morph_count = COUNT(morphs)},
        &mesh, &last_error));
    return mesh;
}

static sinew_mirror *mirror_of(const sinew_mesh *mesh, const sinew_mirror_options *options) {
    sinew_mirror *mirror;
    expect_ok(sinew_mirror_create(mesh, options, &mirror, &last_error));
    return mirror;
}

static sinew_transform varied(rng *r, const sinew_mesh *mesh, int bone, bool uneven) {
    sinew_transform local = sinew_mesh_get_bone(mesh, MESH_BONE(bone)).reference;
    float size = rng_between(r, 0.8f, 1.2f);
    for (int i = 0; i < 3; i++) (&local.scale.x)[i] *= uneven ? rng_between(r, 0.5f, 2) : size;
    return (sinew_transform){plus(local.translation, rng_vec3(r, 0.3f), 1), rng_turn(r, 3),
                             local.scale};
}

static sinew_vec3 skinned(const sinew_pose *pose, const sinew_pose *rest, int bone,
                          sinew_vec3 point) {
    sinew_matrix was = matrix_of(rest, bone), now = matrix_of(pose, bone), back;
    assert_true(sinew_matrix_invert(&was, &back));
    return sinew_matrix_point(&now, sinew_matrix_point(&back, point));
}

static void expect_same_pose(const sinew_pose *got, const sinew_pose *want, double tolerance) {
    for (int i = 0; i < BONES; i++) {
        sinew_transform a = sinew_pose_get_local(got, MESH_BONE(i)),
                        b = sinew_pose_get_local(want, MESH_BONE(i));
        expect_at(a.translation, b.translation, tolerance);
        expect_quat(a.rotation, b.rotation.x, b.rotation.y, b.rotation.z, b.rotation.w, tolerance);
        expect_at(a.scale, b.scale, tolerance);
    }
}

static void the_skin_is_reflected_and_twice_gives_the_original(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 600; seed++) {
        rng r = {seed};
        sinew_mesh *mesh = keep_mesh(creature(&r, seed % 3));
        sinew_mirror *mirror = mirror_of(mesh, NULL);
        sinew_pose *rest = pose_of(mesh), *pose = pose_of(mesh), *image = pose_of(mesh);
        bool uneven = seed % 4 == 0;
        for (int i = 0; i < BONES; i++) {
            sinew_transform local = varied(&r, mesh, i, uneven);
            expect_ok(sinew_pose_set_local(pose, MESH_BONE(i), local, &last_error));
            expect_ok(sinew_pose_set_local(image, MESH_BONE(i), local, &last_error));
            assert_int_equal(sinew_mirror_bone(mirror, MESH_BONE(i)).index, partners[i]);
        }
        expect_ok(sinew_pose_mirror(image, mirror, &last_error));
        for (int i = 0; !uneven && i < SWORD; i++) {
            sinew_vec3 point = rng_vec3(&r, 1);
            expect_at(skinned(image, rest, partners[i], reflected(point, seed % 3)),
                      reflected(skinned(pose, rest, i, point), seed % 3), 1e-4);
        }
        expect_ok(sinew_pose_mirror(image, mirror, &last_error));
        expect_same_pose(image, pose, 2e-5);
        sinew_mirror_destroy(mirror);
        rigs_release(NULL);
    }
}

static sinew_clip *random_clip(rng *r, const sinew_mesh *mesh) {
    static float values[BONES][3][9 * 4];
    static const float times[] = {0, 0.4f, 1}, blink[] = {0, 1, 0.5f};
    sinew_track tracks[3 * BONES + 2] = {
        track_of("blinkLeft", SINEW_CHANNEL_CURVE, 3, times, blink),
        track_of("wink_L", SINEW_CHANNEL_CURVE, 3, times, blink)};
    uint32_t count = 2;
    for (int i = 0; i < 3 * BONES; i++) {
        if (rng_below(r, 3) == 0) continue;
        size_t width = i % 3 == 1 ? 4 : 3;
        for (size_t key = 0; key < 9; key++) {
            sinew_transform local = varied(r, mesh, i / 3, true);
            memcpy(values[i / 3][i % 3] + key * width,
                   i % 3 == 0   ? &local.translation.x
                   : i % 3 == 1 ? &local.rotation.x
                                : &local.scale.x,
                   width * sizeof(float));
        }
        tracks[count] = track_of(sinew_mesh_get_bone(mesh, MESH_BONE(i / 3)).name,
                                 (sinew_channel)(i % 3), 3, times, values[i / 3][i % 3]);
        tracks[count++].interpolation = rng_below(r, 3);
    }
    return clip_of(mesh, tracks, count);
}

static void a_mirrored_clip_plays_as_the_mirrored_poses(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        rng r = {seed};
        sinew_mesh *mesh = keep_mesh(creature(&r, 0));
        sinew_mirror *mirror = mirror_of(mesh, NULL);
        sinew_clip *clip = random_clip(&r, mesh), *image, *difference, *its_image;
        expect_ok(sinew_clip_mirror(clip, mirror, "image", &image, &last_error));
        assert_string_equal(sinew_clip_name(keep_clip(image)), "image");
        sinew_pose *pose = pose_at(mesh, clip, 0.3), *played = pose_at(mesh, image, 0.3);
        expect_ok(sinew_pose_mirror(pose, mirror, &last_error));
        expect_same_pose(played, pose, 1e-4);
        float weights[2][3];
        sinew_pose_morph_weights(pose, weights[0]);
        sinew_pose_morph_weights(played, weights[1]);
        for (int i = 0; i < 6; i++) expect_near(weights[i / 3][i % 3], i % 3 ? 0.75 : 0, 1e-6);

        /* The image of a difference is the difference of the images, as a clip and as a pose. */
        expect_ok(sinew_clip_make_additive(clip, NULL, 0, &difference, &last_error));
        expect_ok(sinew_clip_mirror(keep_clip(difference), mirror, NULL, &its_image, &last_error));
        expect_ok(sinew_pose_subtract(played, pose_of(mesh), &last_error));
        expect_same_pose(pose_at(mesh, keep_clip(its_image), 0.3), played, 1e-4);
        pose = pose_at(mesh, difference, 0.3);
        expect_ok(sinew_pose_mirror(pose, mirror, &last_error));
        expect_same_pose(pose, played, 1e-4);
        sinew_mirror_destroy(mirror);
        rigs_release(NULL);
    }
}

static void names_swap_at_whole_words(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"left", "right"},
                                           {"step_l", "step_r"},
                                           {"Foot.L.001", "Foot.R.001"},
                                           {"mixamorig:LeftHand", "mixamorig:RightHand"},
                                           {"LHip", "RHip"},
                                           {"lShin", "rShin"},
                                           {"HIT_LEFT", "HIT_RIGHT"},
                                           {"IKLeft2", "IKRight2"},
                                           {"FrontLegL", "FrontLegR"},
                                           {"left_to_right", "right_to_left"},
                                           {"\xe5\xb7\xa6\xe8\x85\x95", "\xe5\x8f\xb3\xe8\x85\x95"},
                                           {"port", "starboard"},
                                           {"Bright", "Bright"},
                                           {"cleft", "cleft"},
                                           {"lefty", "lefty"},
                                           {"ROLL", "ROLL"},
                                           {"Leg", "Leg"},
                                           {"wink_L", "wink_L"},
                                           {"wink_R", "wink_R"},
                                           {"turn_left", "turn_left"},
                                           {"turn_right", "turn_right"},
                                           {"", ""}};
    const sinew_name_pair pairs[] = {{"port", "starboard"}, {"turn_left", "turn_left"}};
    sinew_mirror *mirror = mirror_of(keep_mesh(creature(&(rng){1}, 0)),
                                     &(sinew_mirror_options){pairs, .pair_count = COUNT(pairs)});
    for (uint32_t i = 0; i < 2 * COUNT(cases); i++) {
        char name[64];
        assert_int_equal(sinew_mirror_name(mirror, cases[i / 2][i % 2], name, sizeof name),
                         strlen(cases[i / 2][1 - i % 2]));
        assert_string_equal(name, cases[i / 2][1 - i % 2]);
    }
    sinew_transform step =
        sinew_mirror_motion(mirror, (sinew_transform){{1, 2, 3}, yaw(30), {1, 1, 1}});
    expect_place(step, -1, 2, 3, -30);
    sinew_mirror_destroy(mirror);
}

static void bones_that_names_leave_over_pair_by_numbers_or_places(void **state) {
    (void)state;
    const sinew_bone bones[] = {
        bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("a", 0, 1, 1, 0),
        bone_at("tail", 0, 0, 1, 0),          bone_at("b", 0, -1, 1, 0),
        bone_at("nose", 0, 0, 1, 0),          bone_at("LeftPaw_07", 1, 1, 0, 0),
        bone_at("shield", 1, 0, 0, 1),        bone_at("RightPaw_12", 3, 0, -1, 0),
        bone_at("sword", 3, 0, 0, 2)};
    const int32_t wanted[] = {0, 3, 2, 1, 4, 7, SINEW_NONE, 5, SINEW_NONE};
    sinew_mirror *mirror = mirror_of(mesh_of(NULL, bones, COUNT(bones)), NULL);
    for (int32_t i = 0; i < (int32_t)COUNT(bones); i++)
        assert_int_equal(sinew_mirror_bone(mirror, MESH_BONE(i)).index, wanted[i]);
    sinew_mirror_destroy(mirror);
}

/* A quarter turn about the origin takes hips at x = 5 to z = -5. Their image goes to x = 10. */
static void motion_is_mirrored_about_the_body_and_not_the_origin(void **state) {
    (void)state;
    const sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hips", 0, 5, 1, 0),
                                bone_at("left", 1, 1, 0, 0), bone_at("right", 1, -1, 0, 0)};
    sinew_mirror *mirror = mirror_of(mesh_of(NULL, bones, COUNT(bones)), NULL);
    sinew_matrix image = sinew_matrix_from_transform(
        sinew_mirror_motion(mirror, (sinew_transform){{0, 0, 0}, yaw(90), {1, 1, 1}}));
    expect_vec3(sinew_matrix_point(&image, (sinew_vec3){5, 1, 0}), 10, 1, -5, 1e-5);
    sinew_mirror_destroy(mirror);
}

static void bad_pairs_are_refused(void **state) {
    (void)state;
    sinew_mesh *mesh = keep_mesh(creature(&(rng){1}, 0));
    sinew_mirror *mirror;
    sinew_name_pair pairs[] = {{"a", "b"}, {"sword", "swird"}};
    sinew_mirror_options options = {pairs, .pair_count = 2};
    expect_error(sinew_mirror_create(mesh, &options, &mirror, &last_error), SINEW_ERROR_NOT_FOUND,
                 "swird");
    pairs[1] = (sinew_name_pair){"b", "c"};
    assert_int_not_equal(sinew_mirror_create(mesh, &options, &mirror, &last_error), SINEW_OK);
    expect_text(last_error.message, "\"b\"");
    mirror = mirror_of(mesh, NULL);
    expect_error(sinew_pose_mirror(pose_of(simple_mesh()), mirror, &last_error),
                 SINEW_ERROR_MISMATCH, "mirror's mesh");
    sinew_mirror_destroy(mirror);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_skin_is_reflected_and_twice_gives_the_original),
        RIG_TEST(a_mirrored_clip_plays_as_the_mirrored_poses),
        RIG_TEST(names_swap_at_whole_words),
        RIG_TEST(bones_that_names_leave_over_pair_by_numbers_or_places),
        RIG_TEST(motion_is_mirrored_about_the_body_and_not_the_origin),
        RIG_TEST(bad_pairs_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
