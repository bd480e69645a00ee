/* Carrying poses and clips between bodies. */
#include "rigs.h"

#include <math.h>
#include <string.h>

static sinew_retargeter *join(const rig *from, const rig *to, sinew_retargeter_desc desc) {
    sinew_humanoid *source, *target;
    sinew_retargeter *retargeter;
    expect_ok(sinew_humanoid_create(from->mesh, NULL, &source, &last_error));
    expect_ok(sinew_humanoid_create(to->mesh, NULL, &target, &last_error));
    desc.source = source;
    desc.target = target;
    expect_ok(sinew_retargeter_create(&desc, &retargeter, &last_error));
    sinew_humanoid_release(source);
    sinew_humanoid_release(target);
    return retargeter;
}

static sinew_pose *moved(const rig *from, const sinew_pose *pose, const rig *to,
                         sinew_hips_mode hips) {
    sinew_retargeter *retargeter = join(from, to, (sinew_retargeter_desc){.hips = hips});
    sinew_pose *result = pose_of(to->mesh);
    expect_ok(sinew_retarget_pose(retargeter, pose, result, &last_error));
    sinew_retargeter_destroy(retargeter);
    return result;
}

static const style styles[] = {
    {.size = 1},
    {.arm_drop = 45, .shoes = true},
    {.arm_drop = 85, .odd_axes = true, .size = 0.4},
    {.odd_axes = true, .size = 100, .facing = {1, 0, 0, 1}}, /* Centimetres, with Z up. */
    {.root_scale = 0.01, .odd_axes = true, .shoes = true},
    {.declared = true, .facing = {0, 1, 0, 0}}};

static void any_rig_takes_any_others_stance(void **state) {
    (void)state;
    for (uint32_t i = 0; i < SCHEMES * COUNT(styles); i++) {
        uint32_t names = i / COUNT(styles);
        style how = styles[i % COUNT(styles)];
        if (names == UNNAMED) how.facing = sinew_quat_identity();
        rig a = rig_of(&schemes[i % 2 ? MIXAMO : CMU], styles[i / 2 % COUNT(styles)]);
        rig b = rig_of(&schemes[names], how);
        sinew_pose *pose = pose_of(a.mesh);
        contort(&a, pose, i);
        sinew_pose *there = moved(&a, pose, &b, SINEW_HIPS_AUTO);
        expect_same_stance(&a, pose, &b, there, 2e-3);
        expect_same_stance(&a, pose, &a, moved(&b, there, &a, SINEW_HIPS_AUTO), 2e-3);
    }
}

static void an_a_pose_is_raised_to_a_t_pose_with_the_palms_down(void **state) {
    (void)state;
    rig t = rig_of(&schemes[VRM], (style){.declared = true});
    rig a = rig_of(&schemes[UNREAL], (style){.arm_drop = 45, .odd_axes = true});
    sinew_pose *pose = moved(&t, pose_of(t.mesh), &a, SINEW_HIPS_AUTO);
    expect_vec3(place_of(&a, pose, SINEW_HUMAN_HAND), 0.75, 1.5, 0, 1e-4);
    expect_vec3(place_of(&a, pose, SINEW_HUMAN_INDEX + 2), 0.9, 1.5, 0.02, 1e-4);
    expect_vec3(place_of(&a, pose, SINEW_HUMAN_LITTLE + SINEW_HUMAN_RIGHT), -0.84, 1.5, -0.04,
                1e-4);

    pose = moved(&a, pose_of(a.mesh), &t, SINEW_HIPS_AUTO);
    expect_vec3(place_of(&t, pose, SINEW_HUMAN_HAND), 0.2 + 0.55 * sqrt(0.5),
                1.5 - 0.55 * sqrt(0.5), 0, 1e-4);
}

static void fingers_follow_between_schemes(void **state) {
    (void)state;
    rig a = rig_of(&schemes[MIXAMO], (style){.odd_axes = true});
    rig b = rig_of(&schemes[BIPED], (style){.arm_drop = 40});
    sinew_pose *pose = pose_of(a.mesh);
    contort(&a, pose, 3);
    sinew_pose *there = moved(&a, pose, &b, SINEW_HIPS_AUTO);
    for (sinew_human_bone i = SINEW_HUMAN_THUMB; i <= SINEW_HUMAN_LITTLE + 1;
         i += (i - SINEW_HUMAN_THUMB) % 3 + 1) {
        sinew_vec3 want = direction_of(&a, pose, i, i + 1);
        expect_vec3(direction_of(&b, there, i, i + 1), want.x, want.y, want.z, 1e-3);
    }
}

static void a_missing_bone_passes_its_turn_on(void **state) {
    (void)state;
    rig full = rig_of(&schemes[VRM], (style){0}), least = rig_of(&schemes[LEAST], (style){0});
    sinew_pose *pose = pose_of(full.mesh);
    turn_bone(&full, pose, SINEW_HUMAN_CHEST, y_axis, 30);
    turn_bone(&full, pose, SINEW_HUMAN_UPPER_CHEST, y_axis, 60);
    sinew_pose *there = moved(&full, pose, &least, SINEW_HIPS_AUTO);
    expect_vec3(carried(&least, there, SINEW_HUMAN_SPINE, z_axis), 0, 0, 1, 1e-5);
    expect_vec3(carried(&least, there, SINEW_HUMAN_HEAD, z_axis), 1, 0, 0, 1e-5);
    expect_vec3(direction_of(&least, there, SINEW_HUMAN_UPPER_ARM, SINEW_HUMAN_HAND), 0, 0, -1,
                1e-5);
}

static void bones_that_hang_elsewhere_stay_attached(void **state) {
    (void)state;
    rig a = rig_of(&schemes[VRM], (style){0});
    sinew_pose *pose = pose_of(a.mesh);
    contort(&a, pose, 5);
    static const int loose[] = {LOOSE_FEET, RIGIFY_FULL};
    for (uint32_t i = 0; i < COUNT(loose); i++) {
        rig b = rig_of(&schemes[loose[i]], (style){.odd_axes = true});
        sinew_pose *there = moved(&a, pose, &b, SINEW_HIPS_SENT);
        sinew_vec3 want = place_of(&a, pose, SINEW_HUMAN_FOOT);
        expect_vec3(place_of(&b, there, SINEW_HUMAN_FOOT), want.x, want.y, want.z, 1e-4);
    }
}

static void the_hips_scale_by_the_rest_heights_however_often(void **state) {
    (void)state;
    rig tall = rig_of(&schemes[VRM], (style){.declared = true});
    rig small =
        rig_of(&schemes[MIXAMO], (style){.declared = true, .size = 0.5, .root_scale = 0.01});
    sinew_retargeter *retargeter = join(&tall, &small, (sinew_retargeter_desc){0});
    sinew_pose *pose = pose_of(tall.mesh), *other = pose_of(tall.mesh),
               *there = pose_of(small.mesh);
    put_hips(&tall, pose, (sinew_vec3){0, 0.9f, 2});
    for (uint32_t i = 0; i <= 100; i++) {
        expect_ok(sinew_retarget_pose(retargeter, pose, there, &last_error));
        expect_vec3(place_of(&small, there, SINEW_HUMAN_HIPS), 0, 0.45, 1, 1e-6);
        contort(&tall, other, i);
        expect_ok(sinew_retarget_pose(retargeter, other, there, &last_error));
    }
    sinew_retargeter_destroy(retargeter);
    expect_vec3(place_of(&small, moved(&tall, pose, &small, SINEW_HIPS_SENT), SINEW_HUMAN_HIPS), 0,
                0.9, 2, 1e-6);
    expect_vec3(place_of(&small, moved(&tall, pose, &small, SINEW_HIPS_REST), SINEW_HUMAN_HIPS), 0,
                0.5, 0, 1e-6);

    rig plain = rig_of(&schemes[CMU], (style){.size = 0.5});
    expect_vec3(place_of(&plain, moved(&tall, pose, &plain, SINEW_HIPS_AUTO), SINEW_HUMAN_HIPS), 0,
                0.45, 1, 1e-6);
}

/* The source's toes reach 0.15 ahead of the ankle and the shoe 0.3, both 0.1 below it. */
static void a_long_shoe_on_tiptoe_lifts_the_hips(void **state) {
    (void)state;
    rig bare = rig_of(&schemes[CMU], (style){0}),
        shod = rig_of(&schemes[VRM], (style){.shoes = true});
    sinew_pose *pose = pose_of(bare.mesh);
    turn_bone(&bare, pose, SINEW_HUMAN_FOOT, x_axis, 30);
    double ankle = 0.1 * sqrt(0.75);
    put_hips(&bare, pose, (sinew_vec3){0, (float)(0.9 + ankle + 0.15 / 2), 0});
    expect_near(place_of(&shod, moved(&bare, pose, &shod, SINEW_HIPS_AUTO), SINEW_HUMAN_HIPS).y,
                0.9 + ankle + 0.3 / 2, 1e-5);
}

typedef struct hop {
    const rig *body;
    float sunk;
} hop;

static sinew_result hop_at(sinew_pose *pose, uint32_t key, void *user, sinew_error *error) {
    (void)error;
    const hop *h = user;
    put_hips(h->body, pose, (sinew_vec3){0, 1 - h->sunk + (key == 2 ? 0.3f : 0), 0});
    return SINEW_OK;
}

static void the_ground_is_found_in_capture_that_floats_or_sinks(void **state) {
    (void)state;
    rig a = rig_of(&schemes[CMU], (style){0}),
        b = rig_of(&schemes[VRM], (style){.size = 2, .shoes = true});
    for (int sign = -1; sign <= 1; sign += 2) {
        hop h = {&a, 0.05f * (float)sign};
        sinew_poses_desc desc = {a.mesh, "hop", (float[]){0, 1, 1.2f, 1.4f}, 4, hop_at, .user = &h};
        sinew_clip *clip, *result;
        expect_ok(sinew_clip_from_poses(&desc, &clip, &last_error));
        sinew_retargeter *retargeter = join(&a, &b, (sinew_retargeter_desc){.ground_from = clip});
        expect_ok(sinew_retarget_clip(retargeter, clip, &result, &last_error));
        expect_near(sinew_clip_duration(result), 1.4, 1e-6);
        sinew_pose *pose = pose_of(b.mesh);
        expect_ok(sinew_pose_sample(pose, result, 0.5, &last_error));
        expect_near(place_of(&b, pose, SINEW_HUMAN_HIPS).y, 2, 1e-5);
        expect_ok(sinew_pose_sample(pose, result, 1.2, &last_error));
        expect_near(place_of(&b, pose, SINEW_HUMAN_HIPS).y, 2.6, 1e-5);
        sinew_retargeter_destroy(retargeter);
        sinew_clip_release(clip);
        sinew_clip_release(result);
    }
}

static void a_capture_is_the_same_from_any_rig_and_writes_back(void **state) {
    (void)state;
    sinew_capture *capture = scratch(sizeof *capture);
    for (uint32_t i = 0; i < COUNT(styles); i++) {
        rig r = rig_of(&schemes[UNREAL], styles[i]);
        sinew_humanoid *h;
        expect_ok(sinew_humanoid_create(r.mesh, NULL, &h, &last_error));
        sinew_pose *pose = pose_of(r.mesh), *back = pose_of(r.mesh);
        turn_bone(&r, pose, SINEW_HUMAN_UPPER_ARM, z_axis, styles[i].arm_drop - 60);
        turn_bone(&r, pose, SINEW_HUMAN_LOWER_LEG, x_axis, 90);
        expect_ok(sinew_humanoid_read(h, pose, NULL, capture, &last_error));
        expect_quat(capture->rotations[SINEW_HUMAN_UPPER_ARM], 0, 0, -0.5, sqrt(0.75), 1e-4);
        expect_quat(capture->rotations[SINEW_HUMAN_LOWER_LEG], sqrt(0.5), 0, 0, sqrt(0.5), 1e-4);
        expect_quat(capture->rotations[SINEW_HUMAN_HAND], 0, 0, 0, 1, 1e-4);

        contort(&r, pose, i);
        for (int raw = 0; raw < 2; raw++) {
            sinew_capture_options how = {SINEW_HIPS_SENT, .raw = raw};
            expect_ok(sinew_humanoid_read(h, pose, &how, capture, &last_error));
            expect_ok(sinew_humanoid_write(h, capture, &how, back, &last_error));
            for (int32_t k = 0; k < (int32_t)sinew_mesh_bone_count(r.mesh); k++) {
                sinew_transform want = sinew_pose_get_model(pose, (sinew_mesh_bone){k}),
                                got = sinew_pose_get_model(back, (sinew_mesh_bone){k});
                expect_quat(got.rotation, want.rotation.x, want.rotation.y, want.rotation.z,
                            want.rotation.w, 1e-4);
                expect_vec3(got.translation, want.translation.x, want.translation.y,
                            want.translation.z, 1e-4 * sinew_humanoid_height(h));
            }
        }
        sinew_humanoid_release(h);
    }
}

static void a_pose_of_another_mesh_is_refused(void **state) {
    (void)state;
    rig a = rig_of(&schemes[CMU], (style){0}), b = rig_of(&schemes[VRM], (style){0});
    sinew_retargeter *retargeter = join(&a, &b, (sinew_retargeter_desc){0});
    expect_error(sinew_retarget_pose(retargeter, pose_of(b.mesh), pose_of(b.mesh), &last_error),
                 SINEW_ERROR_MISMATCH, "source");
    sinew_clip *clip;
    sinew_error error;
    assert_int_equal(
        sinew_retarget_clip(retargeter, sinew_model_clip(dancing(&b, 2), 0), &clip, &error),
        SINEW_ERROR_MISMATCH);
    assert_ptr_equal(strstr(error.message, "clip \"dance\": the clip is for"), error.message);
    sinew_retargeter_destroy(retargeter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(any_rig_takes_any_others_stance),
        FIXTURE_TEST(an_a_pose_is_raised_to_a_t_pose_with_the_palms_down),
        FIXTURE_TEST(fingers_follow_between_schemes),
        FIXTURE_TEST(a_missing_bone_passes_its_turn_on),
        FIXTURE_TEST(bones_that_hang_elsewhere_stay_attached),
        FIXTURE_TEST(the_hips_scale_by_the_rest_heights_however_often),
        FIXTURE_TEST(a_long_shoe_on_tiptoe_lifts_the_hips),
        FIXTURE_TEST(the_ground_is_found_in_capture_that_floats_or_sinks),
        FIXTURE_TEST(a_capture_is_the_same_from_any_rig_and_writes_back),
        FIXTURE_TEST(a_pose_of_another_mesh_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
