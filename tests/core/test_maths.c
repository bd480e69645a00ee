#include "rigs.h"

#include <math.h>
#include <string.h>

static sinew_transform random_transform(rng *r) {
    sinew_transform t = {.translation = rng_vec3(r, 5)};
    t.rotation = rng_turn(r, 6.28f);
    sinew_vec3 s = rng_vec3(r, 2);
    t.scale = (sinew_vec3){s.x + copysignf(0.2f, s.x), s.y + copysignf(0.2f, s.y), s.z + 2.2f};
    return t;
}

static void expect_matrix(sinew_matrix got, sinew_matrix want, double tolerance) {
    for (int i = 0; i < 12; i++)
        expect_near(got.rows[i / 4][i % 4], want.rows[i / 4][i % 4], tolerance);
}

static void own_sine_agrees_with_the_c_library(void **state) {
    (void)state;
    for (int i = -4000; i <= 4000; i++) {
        double angle = i * 0.0137;
        sinew_quat q = sinew_quat_from_axis_angle((sinew_vec3){0, 0, 1}, angle);
        expect_near(q.z, sin(angle / 2), 6e-8);
        expect_near(q.w, cos(angle / 2), 6e-8);
    }
}

static void a_quarter_yaw_takes_z_to_x(void **state) {
    (void)state;
    expect_vec3(sinew_quat_rotate(yaw(90), (sinew_vec3){0, 0, 1}), 1, 0, 0, 1e-6);
}

static void slerp_turns_evenly_up_to_half_a_turn(void **state) {
    (void)state;
    for (int degrees = 0; degrees < 180; degrees += 7) {
        double half = 0.3 * degrees * SINEW_PI / 360;
        expect_quat(sinew_quat_slerp(yaw(0), yaw(degrees), 0.3), 0, sin(half), 0, cos(half), 2e-7);
        expect_quat(sinew_quat_slerp(yaw(0), yaw(degrees + 360), 0.3), 0, sin(half), 0, cos(half),
                    2e-7);
    }
}

static void matrices_decompose_and_invert(void **state) {
    (void)state;
    rng r = {1};
    for (int i = 0; i < 500; i++) {
        sinew_transform t = random_transform(&r);
        sinew_matrix m = sinew_matrix_from_transform(t), inverse;
        assert_true(sinew_matrix_invert(&m, &inverse));
        expect_matrix(sinew_matrix_multiply(&inverse, &m), sinew_matrix_identity(), 1e-4);

        /* Flattened along none, one, two or all of its axes. */
        t.scale = (sinew_vec3){i & 1 ? 0 : t.scale.x, i & 2 ? 0 : t.scale.y, i & 4 ? 0 : t.scale.z};
        m = sinew_matrix_from_transform(t);
        assert_int_equal(sinew_matrix_invert(&m, &inverse), (i & 7) == 0);
        expect_matrix(sinew_matrix_from_transform(sinew_matrix_to_transform(&m)), m, 1e-5);
    }
}

static void columns_are_as_gltf_has_them(void **state) {
    (void)state;
    sinew_matrix m = sinew_matrix_from_transform((sinew_transform){{1, 2, 3}, yaw(90), {2, 1, 1}});
    float columns[16];
    sinew_matrix_to_columns(&m, columns);
    const float want[16] = {0, 0, -2, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 2, 3, 1};
    for (int i = 0; i < 16; i++) expect_near(columns[i], want[i], 1e-6);
    expect_matrix(sinew_matrix_from_columns(want), m, 1e-6);
}

static void unreal_and_blender_get_their_own_axes(void **state) {
    (void)state;
    sinew_space space;
    sinew_space_desc unreal = {SINEW_AXIS_Z, SINEW_AXIS_X, 100, true, {0}};
    expect_ok(sinew_space_init(&unreal, &space, &last_error));
    /* One to the character's left, two up and three ahead. Unreal's Y points right. */
    expect_vec3(sinew_space_point(&space, (sinew_vec3){1, 2, 3}), 300, -100, 200, 0);
    expect_vec3(sinew_space_direction(&space, (sinew_vec3){0, 1, 0}), 0, 0, 1, 0);

    expect_ok(sinew_space_init(&(sinew_space_desc){.up = SINEW_AXIS_Z}, &space, &last_error));
    expect_vec3(sinew_space_point(&space, (sinew_vec3){1, 2, 3}), 1, -3, 2, 0);
    expect_error(
        sinew_space_init(&(sinew_space_desc){.forward = SINEW_AXIS_MINUS_Y}, &space, &last_error),
        SINEW_ERROR_INVALID_ARGUMENT, "one line");
}

static void converting_then_moving_equals_moving_then_converting(void **state) {
    (void)state;
    rng r = {2};
    int spaces = 0;
    for (uint32_t i = 0; i < 72; i++) {
        sinew_space space;
        sinew_space_desc desc = {1 + i % 6, 1 + i / 6 % 6, 2.5f, i >= 36, {0}};
        if (sinew_space_init(&desc, &space, NULL)) continue;
        spaces++;
        sinew_transform t = random_transform(&r);
        sinew_vec3 point = rng_vec3(&r, 1);
        sinew_matrix m = sinew_matrix_from_transform(t);
        sinew_vec3 want = sinew_space_point(&space, sinew_matrix_point(&m, point));
        sinew_space_matrices(&space, &m, 1, &m);
        expect_vec3(sinew_matrix_point(&m, sinew_space_point(&space, point)), want.x, want.y,
                    want.z, 1e-4);
        expect_matrix(sinew_matrix_from_transform(sinew_space_transform(&space, t)), m, 1e-5);
        sinew_space back = sinew_space_inverse(&space);
        expect_vec3(sinew_space_point(&back, sinew_space_point(&space, point)), point.x, point.y,
                    point.z, 1e-6);
    }
    assert_int_equal(spaces, 48);
}

static void a_long_place_leaves_room_for_the_cause(void **state) {
    (void)state;
    char place[3001] = {0};
    for (size_t i = 0; i < 1000; i++) memcpy(place + 3 * i, "\xe9\xaa\xa8", 4);
    sinew_error_set(&last_error, SINEW_ERROR_IO, "%d is wrong", 7);
    sinew_error_prefix(&last_error, "%s", place);
    expect_error(last_error.code, SINEW_ERROR_IO, "\xe9\xaa\xa8...: 7 is wrong");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_sine_agrees_with_the_c_library),
        cmocka_unit_test(a_quarter_yaw_takes_z_to_x),
        cmocka_unit_test(slerp_turns_evenly_up_to_half_a_turn),
        cmocka_unit_test(matrices_decompose_and_invert),
        cmocka_unit_test(columns_are_as_gltf_has_them),
        cmocka_unit_test(unreal_and_blender_get_their_own_axes),
        cmocka_unit_test(converting_then_moving_equals_moving_then_converting),
        cmocka_unit_test(a_long_place_leaves_room_for_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
