/* `--motion`, and what `info` and `init` make of an avatar. */
#include "pictures.h"
#include "vrm_files.h"

#include <math.h>
#include <string.h>

static void save(const char *path) {
    size_t size;
    const uint8_t *bytes = vrm_bytes(&size);
    write_file(path, bytes, size);
}

static int set_up(void **state) {
    static const char *const paths[] = {"old.vrm", "new.vrm", "wave.vrma"};
    int failed = enter_workspace(state);
    for (vrm_version version = VRM0; version <= VRMA && !failed; version++) {
        vrm_begin(version);
        save(paths[version]);
    }
    return failed;
}

static sinew_quat joint_rotation(size_t sample, const char *name) {
    sinew_matrix matrix = joint_matrix(sample, name);
    return sinew_matrix_to_transform(&matrix).rotation;
}

static double half_sine(double degrees) {
    return sin(degrees * SINEW_PI / 360);
}

static void a_motion_plays_on_both_versions(void **state) {
    (void)state;
    run_json("pose new.vrm --motion wave.vrma --time 9,0.375 --no-springs --json");
    assert_string_equal(text_at("clip"), "wave");
    expect_near(number_at("duration"), 1, 0);
    /* The avatar is half as tall, and its arm goes straight up. */
    expect_vec3(joint_position(0, "hips"), 0, 1, 1, 1e-5);
    expect_vec3(joint_position(0, "leftHand"), 0.2, 2.05, 1, 1e-5);
    expect_near(joint_rotation(0, "twist").z, half_sine(90 + 45), 1e-5);
    expect_near(joint_rotation(0, "eye").y, half_sine(20), 1e-5);
    expect_near(joint_rotation(1, "eye").y, half_sine(15), 1e-4);
    expect_near(number_at("samples.0.morphs.0.weights.1"), 1, 0);
    expect_near(number_at("samples.1.morphs.0.weights.0"), 0.2, 1e-6);
    expect_near(number_at("samples.1.morphs.0.weights.1"), 0, 0);

    run_json("pose old.vrm --motion wave.vrma --clip wave --time 1 --no-springs --json");
    expect_vec3(joint_position(0, "leftHand"), -0.2, 2.05, -1, 1e-5);
    expect_near(number_at("samples.0.morphs.0.weights.0"), 0.8, 1e-6);

    run(0, "pose new.vrm --motion wave.vrma --time 0.5");
    expect_text(out, "wave at 0.5 s of 1 s");
}

static void packs_play_as_their_sources(void **state) {
    (void)state;
    run(0, "pack new.vrm -o new.sinew");
    run(0, "pack wave.vrma -o wave.sinew --exact");
    json_t *direct = json_incref(run_json("pose new.vrm --motion wave.vrma --time 0.7 --json"));
    assert_true(
        json_equal(direct, run_json("pose new.sinew --motion wave.sinew --time 0.7 --json")));
    json_decref(direct);
}

static void a_motion_may_leave_parts_alone(void **state) {
    (void)state;
    vrm_begin(VRMA);
    vrm_edit("{'sampler':0,'target':{'node':0,'path':'translation'}},", "");
    save("still.vrma");
    run_json("pose new.vrm --motion still.vrma --time 1 --json");
    expect_vec3(joint_position(0, "leftHand"), 0.2, 2.05, 0.05, 1e-5);

    vrm_edit("'humanoid'", "'other'");
    save("face.vrma");
    run_json("pose new.vrm --motion face.vrma --time 1 --json");
    expect_vec3(joint_position(0, "leftHand"), 0.75, 1.5, 0.05, 1e-5);
    expect_near(joint_rotation(0, "eye").y, half_sine(20), 1e-5);
    expect_near(number_at("samples.0.morphs.0.weights.0"), 0.8, 1e-6);
    run_json("pose new.vrm --clips face.vrma --clip 0 --exact --time 1 --json");
    expect_near(number_at("samples.0.morphs.0.weights.0"), 0.8, 1e-6);
}

static void a_bvh_in_other_units_plays_too(void **state) {
    (void)state;
    run(0, "export wave.vrma --scale 100 -o wave.bvh");
    run_json("pose new.vrm --motion wave.bvh --time 1 --json");
    sinew_vec3 hand = joint_position(0, "leftHand"), arm = joint_position(0, "leftUpperArm");
    expect_vec3(hand, arm.x, arm.y + 0.55, arm.z, 1e-3);
}

static void springs_swing_whatever_times_are_asked_for(void **state) {
    (void)state;
    run_json("pose new.vrm --motion wave.vrma --time 0.51 --no-springs --json");
    sinew_vec3 stiff = joint_position(0, "hair_end");
    run_json("pose new.vrm --motion wave.vrma --time 0.51 --json");
    sinew_vec3 loose = joint_position(0, "hair_end");
    assert_true(loose.z < stiff.z - 0.03);
    run_json("pose new.vrm --motion wave.vrma --time 0.013,0.2,0.505,0.51,0.9,0.51 --json");
    expect_vec3(joint_position(3, "hair_end"), loose.x, loose.y, loose.z, 1e-6);
    expect_vec3(joint_position(5, "hair_end"), loose.x, loose.y, loose.z, 1e-6);
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    refused(1, "pose arm.gltf --motion wave.vrma", "arm.gltf: ");
    expect_text(err, "leftUpperLeg");
    refused(1, "pose new.vrm --motion take.bvh", "--motion-map");
    refused(1, "pose new.vrm --motion old.vrm", "old.vrm: there is no clip");
    refused(1, "pose new.vrm --motion wave.vrma --clip wove", "wave.vrma: ");
    refused(1, "pose new.vrm --motion none.vrma", "none.vrma: ");
    refused(2, "pose new.vrm --motion wave.vrma --layer 0", "--clips");
    refused(2, "pose new.vrm --no-springs", "needs --motion");
}

/* The triangle has its upright side at x = 0, and the other corner at +X. */
static double red_middle(const char *words) {
    run(0, words);
    assert_null(strstr(err, "rest pose"));
    render_image image = read_png("a.png");
    patch red = find_patch(&image, RED);
    render_image_destroy(&image);
    assert_true(red.count > 100);
    return red.x;
}

static void an_old_avatar_faces_the_camera(void **state) {
    (void)state;
    double front = red_middle("render new.vrm --yaw 0 --size 100 -o a.png");
    double back = red_middle("render new.vrm --yaw 180 --size 100 -o a.png");
    assert_true(fabs(front - back) > 8);
    expect_near(red_middle("render old.vrm --yaw 0 --size 100 -o a.png"), back, 1);
    expect_near(red_middle("render old.vrm --motion wave.vrma --yaw 0 --size 100 -o a.png"), back,
                1);

    run(0, "render old.vrm --motion wave.vrma --fps 4 --size 48 -o a.gif");
    assert_string_equal(err, "");
    movie film = read_gif("a.gif");
    assert_int_equal(film.frame_count, 4);
    assert_true(difference(&film.frames[0], &film.frames[3]) > 50);
    free_movie(&film);
}

static void info_lists_the_avatar(void **state) {
    (void)state;
    run_json("info new.vrm --json");
    assert_string_equal(text_at("avatar.authors"), "Ann, Bo");
    expect_near(number_at("avatar.human_bones.spine"), 1, 0);
    assert_int_equal(json_object_size(at("avatar.human_bones")), 17);
    assert_string_equal(text_at("avatar.expressions.0.override_mouth"), "block");
    assert_string_equal(text_at("avatar.constraints.0.kind"), "roll");
    assert_string_equal(text_at("avatar.colliders.1.shape"), "plane");
    assert_int_equal(json_array_size(at("avatar.springs.0.colliders")), 3);
    run_json("info arm.gltf --json");
    assert_true(json_is_null(at("avatar")));

    vrm_begin(VRM0);
    vrm_edit("Doll", "Do\\u001bll");
    save("odd.vrm");
    run(0, "info odd.vrm");
    expect_text(out, "title    Do\\x1bll\n");
    expect_text(out, "licence  CC0; commercial use: Allow\n");
    expect_text(out, "Wink   custom, 1 morph, binary\n");
    expect_text(out, "braid: 3 joints from hair, 1 collider\n");
}

static void init_finishes_the_pose_with_an_avatar_node(void **state) {
    (void)state;
    run(0, "init new.vrm -o live.json");
    assert_string_equal(err, "");
    run(0, "check live.json --strict");
    run(0, "run live.json --frames 2");
    run_json("init new.vrm");
    assert_string_equal(text_at("root.type"), "avatar");
    assert_string_equal(text_at("root.input.type"), "live_morphs");
    assert_string_equal(text_at("root.input.input.type"), "live_bones");

    run(0, "pack new.vrm --clips wave.vrma -o waving.sinew");
    run(0, "init waving.sinew -o waving.json");
    run(0, "check waving.json --strict");
    run_json("init waving.sinew");
    assert_string_equal(text_at("root.input.type"), "slot");
    run_json("init wave.vrma");
    assert_string_equal(text_at("root.type"), "slot");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_motion_plays_on_both_versions),
        cmocka_unit_test(packs_play_as_their_sources),
        cmocka_unit_test(a_motion_may_leave_parts_alone),
        cmocka_unit_test(a_bvh_in_other_units_plays_too),
        cmocka_unit_test(springs_swing_whatever_times_are_asked_for),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(an_old_avatar_faces_the_camera),
        cmocka_unit_test(info_lists_the_avatar),
        cmocka_unit_test(init_finishes_the_pose_with_an_avatar_node)};
    return cmocka_run_group_tests(tests, set_up, leave_workspace);
}
