#include "oracle.h"
#include "rigs.h"

#include <math.h>

static void rotations_turn_at_constant_speed_and_hold_outside_their_keys(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    /* The second key has the opposite sign, and is not unit. */
    sinew_clip *clip = clip_with(mesh, track_of("hip", SINEW_CHANNEL_ROTATION, 2, FLOATS(1, 2),
                                                FLOATS(0, 0, 0, 1, 0, -3, 0, -3)));
    expect_near(sinew_clip_duration(clip), 2, 0);
    expect_quat(local_of(pose_at(mesh, clip, 1.25), "hip").rotation, 0, sin(SINEW_PI / 16), 0,
                cos(SINEW_PI / 16), 1e-6);
    expect_quat(local_of(pose_at(mesh, clip, 0.5), "hip").rotation, 0, 0, 0, 1, 0);
    expect_quat(local_of(pose_at(mesh, clip, 9), "hip").rotation, 0, HALF_ROOT_2, 0, HALF_ROOT_2,
                1e-6);
    expect_vec3(local_of(pose_at(mesh, clip, 1.25), "hip").translation, 0, 0.5, 0, 0);
}

static void steps_hold_the_earlier_key(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_track track =
        track_of("glow", SINEW_CHANNEL_CURVE, 3, FLOATS(0, 0.1f, 1), FLOATS(1, 2, 3));
    track.interpolation = SINEW_INTERPOLATION_STEP;
    sinew_clip *clip = clip_with(mesh, track);
    const double times[] = {0.0999, 0.1, 0.9, 1}, want[] = {1, 2, 2, 3};
    float value;
    for (int i = 0; i < 4; i++) {
        assert_true(sinew_clip_curve(clip, "glow", times[i], &value));
        expect_near(value, want[i], 0);
    }
    assert_false(sinew_clip_curve(clip, "gloom", 0, &value));
}

static void cubic_keys_scale_tangents_and_normalise(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_track tracks[] = {
        track_of("hip", SINEW_CHANNEL_ROTATION, 2, FLOATS(0, 2),
                 FLOATS(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, /* second key */
                        0, 0, 0, 0, 0, HALF_ROOT_2, 0, HALF_ROOT_2, 0, 0, 0, 0)),
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 2),
                 FLOATS(9, 9, 9, 0, 0, 0, 1, 0, 0, /* second key */ 0, 0, 0, 0, 0, 0, 9, 9, 9))};
    tracks[0].interpolation = tracks[1].interpolation = SINEW_INTERPOLATION_CUBIC;
    sinew_clip *clips[] = {clip_of(mesh, tracks, 2), compressed(clip_of(mesh, tracks, 2), 1e-5f)};
    for (int i = 0; i < 2; i++) {
        sinew_transform hip = local_of(pose_at(mesh, clips[i], 1), "hip");
        expect_quat(hip.rotation, 0, 0.3827, 0, 0.9239, 1e-4);
        expect_vec3(hip.translation, 0.25, 0, 0, 1e-4);
    }
}

static void expect_bad_track(sinew_track track, sinew_result code, const char *text) {
    sinew_track tracks[] = {track_of("hip", SINEW_CHANNEL_SCALE, 1, NULL, FLOATS(1, 1, 1)), track};
    sinew_clip_desc desc = {.skeleton = sinew_mesh_skeleton(simple_mesh()),
                            .name = "Run",
                            .tracks = tracks,
                            .track_count = 2};
    sinew_clip *clip;
    expect_error(sinew_clip_create(&desc, &clip, &last_error), code, text);
    assert_null(clip);
}

static void bad_tracks_are_refused_with_their_place(void **state) {
    (void)state;
    const float *two = FLOATS(0, 0, 0, 1, 0, 0, 0, 0);
    expect_bad_track(track_of("hips", SINEW_CHANNEL_SCALE, 1, NULL, two), SINEW_ERROR_NOT_FOUND,
                     "clip \"Run\": track 1 (scale \"hips\"): no bone named \"hips\". Did you mean "
                     "\"hip\"?");
    expect_bad_track(track_of("hip", SINEW_CHANNEL_SCALE, 1, NULL, two), SINEW_ERROR_BAD_DATA,
                     "tracks 0 and 1 both set scale \"hip\"");
    expect_bad_track(track_of("a", SINEW_CHANNEL_CURVE, 2, FLOATS(2, 1), two), SINEW_ERROR_BAD_DATA,
                     "key 1 is at 1 s, before key 0 at 2 s");
    expect_bad_track(track_of("a", SINEW_CHANNEL_CURVE, 2, FLOATS(0, NAN), two),
                     SINEW_ERROR_BAD_DATA, "key 1 is at");
    expect_bad_track(track_of("a", SINEW_CHANNEL_CURVE, 2, FLOATS(0, 1), FLOATS(0, INFINITY)),
                     SINEW_ERROR_BAD_DATA, "key 1 is not finite");
    expect_bad_track(track_of("hip", SINEW_CHANNEL_ROTATION, 2, FLOATS(0, 1), two),
                     SINEW_ERROR_BAD_DATA, "key 1 is all zeros");
    expect_bad_track(track_of("a", SINEW_CHANNEL_CURVE, 2, NULL, two), SINEW_ERROR_BAD_DATA,
                     "frame_time");
    expect_bad_track(track_of("a", SINEW_CHANNEL_CURVE, 0, NULL, two), SINEW_ERROR_BAD_DATA,
                     "no keys");
}

/* Holds the pose against what the oracle makes of `ops`. */
static void expect_pose(const sinew_mesh *mesh, sinew_pose *pose, const sinew_op *ops,
                        uint32_t count, double tolerance) {
    oracle_pose want;
    oracle_matrix want_model[SCENE_MOST_BONES];
    sinew_matrix model[SCENE_MOST_BONES];
    oracle_plan(mesh, ops, count, &want);
    oracle_model(mesh, &want, want_model);
    sinew_pose_to_model(pose, model);
    expect_near(oracle_gap(want_model, model, sinew_mesh_bone_count(mesh)), 0, tolerance);
    for (int32_t i = 0; i < (int32_t)sinew_mesh_curve_count(mesh); i++) {
        float value;
        assert_int_equal(sinew_pose_get_curve(pose, i, &value), want.present[i]);
        expect_near(value, want.curves[i], tolerance);
    }
}

static void a_trimmed_clip_is_that_part_of_the_take(void **state) {
    (void)state;
    const scene *s = scene_of(3);
    const sinew_mesh *mesh = s->meshes[MESH_PLAIN];
    sinew_pose *pose = pose_of(mesh);
    rng r = {3};
    for (int i = 0; i < 60; i++) {
        const sinew_clip *take = s->exact[i % 2 ? CLIP_AWKWARD : CLIP_WILD];
        /* On keys, between them, inside one interval, and of no length. */
        double start = i % 3 ? rng_between(&r, 0, 0.3f) : rng_below(&r, 7) / 24.0;
        double length = i % 5 == 0 ? 0.125 : i == 1 ? 0 : rng_between(&r, 0, i % 4 ? 0.2f : 0.02f);
        sinew_clip *part;
        expect_ok(sinew_clip_trim(take, start, start + length, "part", &part, &last_error));
        assert_string_equal(sinew_clip_name(keep_clip(part)), "part");
        expect_near(sinew_clip_duration(part), length, 1e-12);
        for (int k = 0; k <= 10; k++) {
            expect_ok(sinew_pose_sample(pose, part, length * k / 10, &last_error));
            sinew_op op = sinew_op_clip(take, start + length * k / 10, 1);
            expect_pose(mesh, pose, &op, 1, 1e-4);
        }
    }
    sinew_clip *part;
    expect_error(sinew_clip_trim(s->exact[CLIP_WILD], 0.2, 3, NULL, &part, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "runs from 0 to 0.5 s");
}

static void an_additive_clip_on_its_base_gives_the_clip_back(void **state) {
    (void)state;
    const scene *s = scene_of(4);
    const sinew_mesh *mesh = s->meshes[MESH_PLAIN];
    const sinew_clip *clip = s->exact[CLIP_AWKWARD], *bases[] = {s->exact[CLIP_WILD], clip, NULL};
    for (int i = 0; i < 3; i++) {
        sinew_clip *additive;
        expect_ok(sinew_clip_make_additive(clip, bases[i], 0.3, &additive, &last_error));
        keep_clip(additive);
        for (int k = 0; k < 10; k++) {
            sinew_pose *pose = bases[i] ? pose_at(mesh, bases[i], 0.3) : pose_of(mesh);
            expect_ok(
                sinew_pose_add(pose, pose_at(mesh, additive, k * 0.053), NULL, 1, &last_error));
            /* A curve that only the base has is present afterwards, at 0. */
            sinew_op ops[] = {sinew_op_clip(clip, k * 0.053, 1), sinew_op_begin(),
                              sinew_op_clip(additive, 0, 1), sinew_op_add(NULL, 2e-5f)};
            expect_pose(mesh, pose, ops, 4, 1e-3);
        }
        expect_error(sinew_clip_make_additive(additive, NULL, 0, &additive, &last_error),
                     SINEW_ERROR_MISMATCH, "additive already");
    }
}

static void decompressing_gives_readable_tracks_of_the_same_motion(void **state) {
    (void)state;
    const scene *s = scene_of(5);
    for (int i = 0; i < CLIP_FOR_OTHER; i++) {
        sinew_clip *plain;
        assert_null(sinew_clip_get_track(s->compressed[i], 0).name);
        expect_ok(sinew_clip_decompress(s->compressed[i], &plain, &last_error));
        assert_int_equal(sinew_clip_get_info(keep_clip(plain)).track_count,
                         sinew_clip_get_info(s->exact[i]).track_count);
        for (int k = 0; k < 20; k++) {
            sinew_op op = sinew_op_clip(plain, k * 0.027, 1);
            const sinew_mesh *mesh = s->meshes[MESH_OTHER];
            expect_pose(mesh, pose_at(mesh, s->compressed[i], op.time), &op, 1, 3e-3);
        }
    }
}

static void an_hour_of_even_keys_keeps_its_timing_through_edits(void **state) {
    (void)state;
    enum { KEYS = 3600 * 3 };
    static float zigzag[KEYS][3];
    for (int i = 0; i < KEYS; i++) zigzag[i][0] = (float)(i % 2) * 10;
    sinew_mesh *mesh = simple_mesh();
    sinew_track track = track_of("hip", SINEW_CHANNEL_TRANSLATION, KEYS, NULL, zigzag[0]);
    track.frame_time = 1.0 / 3;
    sinew_clip *clips[] = {clip_with(mesh, track), compressed(clip_with(mesh, track), 1e-3f)},
               *part;
    sinew_pose *pose = pose_of(mesh);
    for (int i = 0; i < 2; i++) {
        expect_ok(sinew_clip_trim(clips[i], 2, 3599, NULL, &part, &last_error));
        keep_clip(part);
        for (int key = 10000; key < 10100; key++) {
            expect_ok(sinew_pose_sample(pose, part, (key + 0.5) / 3, &last_error));
            expect_near(local_of(pose, "hip").translation.x, 5, 2e-4);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(rotations_turn_at_constant_speed_and_hold_outside_their_keys),
        RIG_TEST(steps_hold_the_earlier_key),
        RIG_TEST(cubic_keys_scale_tangents_and_normalise),
        RIG_TEST(bad_tracks_are_refused_with_their_place),
        RIG_TEST(a_trimmed_clip_is_that_part_of_the_take),
        RIG_TEST(an_hour_of_even_keys_keeps_its_timing_through_edits),
        RIG_TEST(an_additive_clip_on_its_base_gives_the_clip_back),
        RIG_TEST(decompressing_gives_readable_tracks_of_the_same_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
