/* BVH and VRMA export, and the standard humanoid. */
#include "rigs.h"

#include <math.h>
#include <string.h>

typedef sinew_result (*exporter)(const sinew_mesh *, const sinew_clip *,
                                 const sinew_export_options *, void **, size_t *, sinew_error *);

static blob exported(exporter write, const sinew_model *model, double rate) {
    void *bytes;
    blob file;
    sinew_export_options how = {.warning = keep_warning, .frame_rate = rate};
    expect_ok(write(sinew_model_mesh(model), sinew_model_clip(model, 0), &how, &bytes, &file.size,
                    &last_error));
    file.bytes = memcpy(scratch(file.size + 1), bytes, file.size);
    sinew_free(NULL, bytes);
    return file;
}

static const sinew_model *with_tracks(const sinew_mesh *mesh, const sinew_track *tracks,
                                      uint32_t count) {
    sinew_clip *clip;
    sinew_model *model;
    expect_ok(sinew_clip_create(
        &(sinew_clip_desc){.mesh = mesh, .name = "take", .tracks = tracks, .track_count = count},
        &clip, &last_error));
    expect_ok(
        sinew_model_create(&(sinew_model_desc){mesh, (const sinew_clip *[]){clip}, .clip_count = 1},
                           &model, &last_error));
    sinew_clip_release(clip);
    return keep(model);
}

static const sinew_model *played_on(const sinew_model *model, blob file) {
    sinew_model *both;
    expect_ok(sinew_load_clips(model, write_file("motion", file), &options, &both, &last_error));
    return keep(both);
}

static void a_bvh_puts_every_bone_where_the_clip_does(void **state) {
    (void)state;
    const style styles[] = {
        {.odd_axes = true, .arm_drop = 40}, {.root_scale = 0.01, .odd_axes = true}, {.size = 100}};
    for (uint32_t i = 0; i < COUNT(styles); i++) {
        rig r = rig_of(&schemes[i ? LOOSE_FEET : UNREAL], styles[i]);
        const sinew_model *model = dancing(&r, 12),
                          *read = load(exported(sinew_export_bvh, model, 0));
        assert_int_equal(sinew_mesh_bone_count(sinew_model_mesh(read)),
                         sinew_mesh_bone_count(r.mesh));
        assert_int_equal(sinew_clip_get_track(sinew_model_clip(read, 0), 0).key_count, 12);
        for (int key = 0; key < 12; key++) {
            moment want = moment_of(model, 0, key / 30.0), got = moment_of(read, 0, key / 30.0);
            for (int32_t k = 0; k < (int32_t)sinew_mesh_bone_count(r.mesh); k++) {
                sinew_vec3 place = position_of(want, bone_name(r.mesh, k));
                expect_vec3(position_of(got, bone_name(r.mesh, k)), place.x, place.y, place.z,
                            3e-5 * sinew_mesh_size(r.mesh));
            }
        }
    }
    assert_int_equal(warning_count, 0);
}

static void a_bvh_is_plain_text_with_angles_that_never_jump(void **state) {
    (void)state;
    sinew_bone bones[] = {{.name = "a {b}", .parent = SINEW_NONE},
                          {.name = "a__b_", .reference.translation = {0, 2, -0.5f}}};
    sinew_mesh *mesh;
    expect_ok(sinew_mesh_create(&(sinew_mesh_desc){.bones = bones,
                                                   .bone_count = 2,
                                                   .morphs = &(sinew_morph){.name = "smile"},
                                                   .morph_count = 1},
                                &mesh, &last_error));
    sinew_quat spin[5], bow[5];
    for (int i = 0; i < 5; i++) {
        spin[i] = sinew_quat_from_axis_angle(y_axis, i * SINEW_PI * 2 / 3);
        bow[i] = sinew_quat_from_axis_angle(x_axis, i * SINEW_PI / 4);
    }
    sinew_track tracks[] = {{bones[0].name, SINEW_CHANNEL_ROTATION, .key_count = 5,
                             .frame_time = 0.05, .values = (float *)spin},
                            {bones[1].name, SINEW_CHANNEL_ROTATION, .key_count = 5,
                             .frame_time = 0.05, .values = (float *)bow},
                            {"smile", SINEW_CHANNEL_CURVE, .key_count = 1, .times = (float[]){0},
                             .values = (float[]){1}}};
    const sinew_model *model = with_tracks(mesh, tracks, 3);
    sinew_mesh_release(mesh);
    assert_string_equal(
        (char *)exported(sinew_export_bvh, model, 0).bytes,
        "HIERARCHY\nROOT a__b_\n{\n\tOFFSET 0 0 0\n"
        "\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
        "\tJOINT a__b__2\n\t{\n\t\tOFFSET 0 2 -0.5\n\t\tCHANNELS 3 Zrotation Xrotation Yrotation\n"
        "\t\tEnd Site\n\t\t{\n\t\t\tOFFSET 0 1 -0.25\n\t\t}\n\t}\n}\n"
        "MOTION\nFrames: 5\nFrame Time: 0.05\n0 0 0 0 0 0 0 0 0\n0 0 0 0 0 120 0 45 0\n"
        "0 0 0 0 0 240 0 90 0\n0 0 0 0 0 360 0 135 0\n0 0 0 0 0 480 0 180 0\n");
    expect_warning("left out: \"smile\"");
    assert_non_null(strstr((char *)exported(sinew_export_bvh, model, 100).bytes,
                           "Frames: 21\nFrame Time: 0.01\n"));
}

static void a_vrma_from_any_rig_plays_on_another(void **state) {
    (void)state;
    const style styles[] = {{.declared = true, .facing = {0, 1, 0, 0}},
                            {.arm_drop = 45, .odd_axes = true, .shoes = true},
                            {.size = 100, .facing = {1, 0, 0, 1}, .shoes = true}};
    rig avatar = rig_of(&schemes[VRM], (style){.declared = true, .size = 0.5, .odd_axes = true});
    for (uint32_t i = 0; i < COUNT(styles); i++) {
        rig r = rig_of(&schemes[i == 1 ? LEAST : UNREAL], styles[i]);
        const sinew_model *model = dancing(&r, 6);
        blob file = exported(sinew_export_vrma, model, 0);
        assert_non_null(strstr((char *)file.bytes + 20, "\"hips\":{\"node\":"));
        assert_null(strstr((char *)file.bytes + 20, "\"leftEye\":"));
        assert_int_equal(strstr((char *)file.bytes + 20, "\"leftToes\":") == NULL, i == 1);
        assert_null(strstr((char *)file.bytes + 20, "lookAt"));
        const sinew_model *played = played_on(avatar.model, file);
        for (int key = 0; key < 6; key++) {
            sinew_pose *want = moment_of(model, 0, key / 30.0).pose,
                       *got = moment_of(played, 0, key / 30.0).pose;
            expect_same_stance(&r, want, &avatar, got, 1e-3);
            sinew_vec3 hips = place_of(&r, want, SINEW_HUMAN_HIPS);
            double scale = i == 2 ? 0.005 : 0.5;
            expect_vec3(place_of(&avatar, got, SINEW_HUMAN_HIPS), hips.x * scale, hips.y * scale,
                        hips.z * scale, 1e-4);
        }
    }
    assert_int_equal(warning_count, 0);
}

static const sinew_model *standard(sinew_standard_desc desc) {
    sinew_mesh *mesh;
    sinew_model *model;
    expect_ok(sinew_standard_humanoid(&desc, &mesh, &last_error));
    expect_ok(sinew_model_create(&(sinew_model_desc){.mesh = mesh}, &model, &last_error));
    sinew_mesh_release(mesh);
    return keep(model);
}

static double curve_at(const sinew_model *model, const char *name, double time) {
    float value;
    assert_true(sinew_clip_curve(sinew_model_clip(model, 0), name, time, &value));
    return value;
}

static void a_vrma_keeps_the_face_and_the_gaze(void **state) {
    (void)state;
    rig r = rig_of(&schemes[VRM], (style){.face = true, .odd_axes = true});
    sinew_pose *pose = pose_of(r.mesh);
    turn_bone(&r, pose, SINEW_HUMAN_EYE, y_axis, 20);
    sinew_quat eye = sinew_pose_get_local(pose, r.bones[SINEW_HUMAN_EYE]).rotation;
    sinew_track tracks[] = {
        {"smile", SINEW_CHANNEL_CURVE, .key_count = 2, .frame_time = 1,
         .values = (float[]){0, 0.8f}},
        {"Blink", SINEW_CHANNEL_CURVE, .key_count = 2, .frame_time = 1, .values = (float[]){1, 0}},
        {"J_Adj_L_FaceEye", SINEW_CHANNEL_ROTATION, .key_count = 1, .frame_time = 1,
         .values = (float *)&eye}};
    blob file = exported(sinew_export_vrma, with_tracks(r.mesh, tracks, 3), 0);
    assert_non_null(strstr((char *)file.bytes + 20, "\"preset\":{\"blink\":"));
    assert_non_null(strstr((char *)file.bytes + 20, "\"custom\":{\"smile\":"));

    const sinew_model *body = standard((sinew_standard_desc){
        .expressions = (const char *[]){"smile", "blink"}, .expression_count = 2});
    const sinew_model *played = played_on(body, file);
    for (int round = 0; round < 2; round++) {
        expect_near(curve_at(played, "expression.smile", 0.5), 0.4, 1e-5);
        expect_near(curve_at(played, "expression.blink", 0.25), 0.75, 1e-5);
        expect_quat(local_of(moment_of(played, 0, 0.5), "rightEye").rotation, 0, sin(SINEW_PI / 18),
                    0, cos(SINEW_PI / 18), 1e-4);
        played = played_on(body, exported(sinew_export_vrma, played, 0));
    }
    expect_near(curve_at(played_on(r.model, file), "Blink", 0.25), 0.75, 1e-5);
}

static void the_standard_humanoid_is_a_t_pose_of_all_the_bones(void **state) {
    (void)state;
    const char *names[] = {"Joy", "happy", "", "wink", "BLINK_L", "wink"};
    const sinew_model *model = standard((sinew_standard_desc){
        .height = 1.8f, .expressions = names, .expression_count = COUNT(names)});
    const sinew_mesh *mesh = sinew_model_mesh(model);
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    assert_int_equal(avatar->expression_count, 3);
    assert_string_equal(avatar->expressions[0].name, "happy");
    assert_string_equal(avatar->expressions[2].name, "blinkLeft");
    assert_true(avatar->t_pose && avatar->expressions[0].preset && !avatar->expressions[1].preset);
    for (int32_t i = 0; i < SINEW_HUMAN_BONES; i++)
        assert_string_equal(bone_name(mesh, avatar->human_bones[i].index),
                            sinew_human_bone_name((uint32_t)i));
    moment rest = moment_of(model, SINEW_NONE, 0);
    sinew_vec3 hand = position_of(rest, "leftHand");
    expect_vec3(position_of(rest, "hips"), 0, 1.8, 0, 1e-6);
    expect_vec3(position_of(rest, "rightHand"), -hand.x, position_of(rest, "leftUpperArm").y, 0,
                1e-6);
    assert_true(hand.x > 1 && position_of(rest, "leftToes").y >= 0);

    sinew_mesh *none;
    expect_error(sinew_standard_humanoid(&(sinew_standard_desc){.height = -1}, &none, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "height");
}

static void it_takes_a_captures_proportions_around_missing_bones(void **state) {
    (void)state;
    rig r = rig_of(&schemes[LEAST], (style){.arm_drop = 45});
    sinew_humanoid *h;
    sinew_capture *capture = scratch(sizeof *capture);
    expect_ok(sinew_humanoid_create(r.mesh, NULL, &h, &last_error));
    expect_ok(sinew_humanoid_read(h, pose_of(r.mesh), NULL, capture, &last_error));
    sinew_humanoid_release(h);
    moment rest = moment_of(standard((sinew_standard_desc){.proportions = capture}), SINEW_NONE, 0);
    expect_vec3(position_of(rest, "head"), 0, 1.65, 0, 1e-5);
    expect_vec3(position_of(rest, "rightHand"), -0.75, 1.5, 0, 1e-5);
    expect_vec3(position_of(rest, "leftFoot"), 0.1, 0.1, 0, 1e-5);

    memset(capture->positions, 0, sizeof capture->positions);
    rest = moment_of(standard((sinew_standard_desc){.proportions = capture}), SINEW_NONE, 0);
    assert_true(position_of(rest, "leftHand").x > 0.5 && position_of(rest, "leftFoot").y < 0.2);
}

static void a_refused_export_leaves_the_old_file(void **state) {
    (void)state;
    const sinew_model *model = load(blob_of(two_joint_bvh));
    const sinew_mesh *mesh = sinew_model_mesh(model);
    const sinew_clip *clip = sinew_model_clip(model, 0);
    const char *path = write_file("old", blob_of("old"));
    expect_error(sinew_save_vrma(mesh, clip, path, NULL, &last_error), SINEW_ERROR_MISMATCH,
                 "leftUpperLeg");
    expect_error(sinew_save_bvh(mesh, NULL, path, NULL, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "NULL");
    expect_error(
        sinew_save_bvh(mesh, clip, path, &(sinew_export_options){.frame_rate = NAN}, &last_error),
        SINEW_ERROR_INVALID_ARGUMENT, "frame rate");
    rig other = rig_of(&schemes[CMU], (style){0});
    expect_error(sinew_save_bvh(other.mesh, clip, path, NULL, &last_error), SINEW_ERROR_MISMATCH,
                 path);
    sinew_clip *additive;
    expect_ok(sinew_clip_make_additive(clip, NULL, 0, &additive, &last_error));
    expect_error(sinew_save_bvh(mesh, additive, path, NULL, &last_error), SINEW_ERROR_UNSUPPORTED,
                 "additive");
    sinew_clip_release(additive);
    assert_int_equal(read_file(path).size, 3);
    expect_ok(sinew_save_bvh(mesh, clip, path, NULL, &last_error));
    assert_int_equal(sinew_model_clip_count(load_path(path)), 1);
}

/* All its keys but the last are at time 0 if they are `heaped`. */
static const sinew_model *sliding(const sinew_mesh *mesh, uint32_t tracks, uint32_t keys,
                                  float seconds, bool heaped) {
    float *times = scratch(keys * sizeof *times), *values = scratch(keys * sizeof(sinew_vec3));
    for (uint32_t i = heaped ? keys - 1 : 0; i < keys; i++)
        times[i] = seconds * (float)i / (float)(keys - 1);
    sinew_track *list = scratch(tracks * sizeof *list);
    for (uint32_t i = 0; i < tracks; i++)
        list[i] = (sinew_track){bone_name(mesh, (int32_t)i), SINEW_CHANNEL_TRANSLATION,
                                .key_count = keys, .times = times, .values = values};
    return with_tracks(mesh, list, tracks);
}

static void a_late_key_is_refused_before_the_work(void **state) {
    (void)state;
    const sinew_mesh *mesh = sinew_model_mesh(standard((sinew_standard_desc){0}));
    const struct {
        const sinew_model *model;
        int keys; /* That count. */
    } cases[] = {{sliding(mesh, 1, 3, 3000, false), 3},
                 {sliding(mesh, 1, 50000, 3000, true), 2},
                 {sliding(mesh, 55, 100, 3000, false), 1600}};
    for (uint32_t i = 0; i < 2 * COUNT(cases); i++) {
        void *bytes;
        size_t size;
        expect_error((i % 2 ? sinew_export_bvh
                            : sinew_export_vrma)(mesh, sinew_model_clip(cases[i / 2].model, 0),
                                                 NULL, &bytes, &size, &last_error),
                     SINEW_ERROR_LIMIT,
                     text_of("90001 frames of 55 bones and curves are more samples than the limit "
                             "of %d",
                             4194304 + 256 * cases[i / 2].keys));
    }
    const sinew_clip *second = sinew_model_clip(sliding(mesh, 1, 31, 1, false), 0);
    sinew_export_options exact_fit = {.frame_rate = 30, .sample_limit = (uint64_t)30 * 55};
    void *text;
    size_t length;
    expect_ok(sinew_export_bvh(mesh, second, &exact_fit, &text, &length, &last_error));
    sinew_free(NULL, text);
    exact_fit.sample_limit--;
    expect_error(sinew_export_bvh(mesh, second, &exact_fit, &text, &length, &last_error),
                 SINEW_ERROR_LIMIT, "raise sample_limit");
    assert_non_null(
        strstr((char *)exported(sinew_export_bvh, cases[0].model, 0.1).bytes, "Frames: 301\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_bvh_puts_every_bone_where_the_clip_does),
        FIXTURE_TEST(a_bvh_is_plain_text_with_angles_that_never_jump),
        FIXTURE_TEST(a_vrma_from_any_rig_plays_on_another),
        FIXTURE_TEST(a_vrma_keeps_the_face_and_the_gaze),
        FIXTURE_TEST(the_standard_humanoid_is_a_t_pose_of_all_the_bones),
        FIXTURE_TEST(it_takes_a_captures_proportions_around_missing_bones),
        FIXTURE_TEST(a_late_key_is_refused_before_the_work),
        FIXTURE_TEST(a_refused_export_leaves_the_old_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
