/* --mirror, on a rig whose positions are worked out here. */
#include "harness.h"

#include <math.h>
#include <string.h>

/* In 1 s the hips go 30 along X and 40 along Z, and the left arm, 50 long, rises by 60 degrees. */
static void write_signaller(void) {
#define ARM(side, sign)                                                               \
    "JOINT " side "Arm\n{\nOFFSET " sign "20 50 0\nCHANNELS 1 Zrotation\nJOINT " side \
    "Hand\n{\nOFFSET " sign "50 0 0\nCHANNELS 1 Zrotation\nEnd Site\n{\nOFFSET " sign \
    "5 0 0\n}\n}\n}\n"
    const char *text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
                       "CHANNELS 3 Xposition Yposition Zposition\n" ARM("Left", "")
                           ARM("Right", "-") "}\nMOTION\nFrames: 2\nFrame Time: 1\n"
                                             "0 0 0 0 0 0 0\n30 0 40 60 0 0 0\n";
    write_file("signal.bvh", text, strlen(text));
}

static void expect_position(size_t sample, const char *bone, double x, double y, double z) {
    sinew_vec3 found = joint_position(sample, bone);
    expect_near(found.x, x, 0.1);
    expect_near(found.y, y, 0.1);
    expect_near(found.z, z, 0.1);
}

/* `side` is 1 for the motion as it was written, and -1 for its reflection in x = 0. */
static void expect_signal(const char *file_and_options, double side) {
    char words[128];
    snprintf(words, sizeof words, "pose %s --clip 0 --time 0.5,1 --json", file_and_options);
    run_json(words);
    for (size_t i = 0; i < 2; i++) {
        double time = 0.5 * (double)(i + 1), angle = time * SINEW_PI / 3;
        expect_position(i, "Hips", side * 30 * time, 0, 40 * time);
        expect_position(i, side > 0 ? "LeftHand" : "RightHand",
                        side * (30 * time + 20 + 50 * cos(angle)), 50 + 50 * sin(angle), 40 * time);
        expect_position(i, side > 0 ? "RightHand" : "LeftHand", side * (30 * time - 70), 50,
                        40 * time);
    }
}

static void pose_shows_the_reflection(void **state) {
    (void)state;
    write_signaller();
    expect_signal("signal.bvh", 1);
    expect_signal("signal.bvh --mirror", -1);
    assert_string_equal(err, "");
    run(0, "pack signal.bvh --tolerance 0.01 -o signal.sinew");
    expect_signal("signal.sinew --mirror", -1);
}

static void export_writes_the_reflection_and_twice_the_original(void **state) {
    (void)state;
    write_signaller();
    run(0, "export signal.bvh --mirror -o once.glb");
    expect_signal("once.glb", -1);
    run(0, "export once.glb --mirror -o twice.bvh");
    expect_signal("twice.bvh", 1);
}

static void a_rig_without_sides_is_reflected_with_a_warning(void **state) {
    (void)state;
    run_json("pose arm.gltf --clip Slide --time 1 --mirror --json");
    expect_position(0, "Tip", -2, 1, 0);
    expect_text(err, "no two bones are named as left and right");
}

static void it_needs_a_clip_of_the_model(void **state) {
    (void)state;
    refused(2, "pose arm.gltf --mirror", "--mirror needs --clip");
    refused(2, "render arm.gltf --mirror -o rest.png", "--mirror needs --clip");
    refused(2, "pose arm.gltf --motion take.bvh --mirror", "--clips");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pose_shows_the_reflection),
        cmocka_unit_test(export_writes_the_reflection_and_twice_the_original),
        cmocka_unit_test(a_rig_without_sides_is_reflected_with_a_warning),
        cmocka_unit_test(it_needs_a_clip_of_the_model)};
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
