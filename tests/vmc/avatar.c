/* From a tracker's bytes to an avatar that has VRM 1.0's names. */
#include "wire.h"

#include <sinew/io.h>

static sinew_vmc_decoder *decoder;
static sinew_mesh *mesh;
static sinew_humanoid *humanoid;
static sinew_pose *pose;

static int open_avatar(void **state) {
    (void)state;
    static const char *const presets[] = {"happy", "aa", "blinkLeft"};
    sinew_standard_desc desc = {.expressions = presets, .expression_count = COUNT(presets)};
    expect_ok(sinew_standard_humanoid(&desc, &mesh, &last_error));
    expect_ok(sinew_humanoid_create(mesh, NULL, &humanoid, &last_error));
    expect_ok(sinew_pose_create(mesh, &pose, &last_error));
    expect_ok(sinew_vmc_decoder_create(NULL, &decoder, &last_error));
    return 0;
}

static int close_avatar(void **state) {
    (void)state;
    sinew_vmc_decoder_destroy(decoder);
    sinew_pose_destroy(pose);
    sinew_humanoid_release(humanoid);
    sinew_mesh_release(mesh);
    return 0;
}

static void show(packet datagram) {
    expect_ok(sinew_vmc_decoder_feed(decoder, datagram.bytes, datagram.size, 0, &last_error));
    expect_ok(sinew_humanoid_write(humanoid, sinew_vmc_decoder_capture(decoder), NULL, pose,
                                   &last_error));
}

static double turn_of(const char *name) {
    return degrees_of(sinew_pose_get_local(pose, sinew_mesh_find_bone(mesh, name)).rotation);
}

static float curve(const char *name) {
    float value;
    sinew_pose_get_curve(pose, sinew_mesh_find_curve(mesh, name), &value);
    return value;
}

static void the_thumbs_first_two_bones_reach_the_avatars(void **state) {
    (void)state;
    show(BUNDLE(bone("LeftThumbProximal", 30), bone("LeftThumbIntermediate", 10), OK));
    expect_near(turn_of("leftThumbMetacarpal"), 30, 1e-4);
    expect_near(turn_of("leftThumbProximal"), 10, 1e-4);
    expect_near(turn_of("leftThumbDistal"), 0, 1e-4);
}

static void old_expression_names_show_once_they_are_applied(void **state) {
    (void)state;
    show(BUNDLE(weight("Joy", 0.8), weight("A", 0.3), weight("Blink_L", 0.6), bone("Head", 5), OK));
    expect_near(turn_of("head"), 5, 1e-4);
    expect_near(curve("expression.happy"), 0, 0);
    show(BUNDLE(APPLY, OK));
    expect_near(curve("expression.happy"), 0.8, 1e-6);
    expect_near(curve("expression.aa"), 0.3, 1e-6);
    expect_near(curve("expression.blinkLeft"), 0.6, 1e-6);
}

#define AVATAR_TEST(test) cmocka_unit_test_setup_teardown(test, open_avatar, close_avatar)

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(the_thumbs_first_two_bones_reach_the_avatars),
        AVATAR_TEST(old_expression_names_show_once_they_are_applied)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
