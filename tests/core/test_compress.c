#include "oracle.h"
#include "rigs.h"

#include <math.h>

/* The manual's measure, against the oracle and at times that the compressor never saw. */
static double measured_error(const sinew_mesh *mesh, const sinew_clip *exact,
                             const sinew_clip *small, int samples) {
    double probe = sinew_clip_get_info(small).model_size / 20, worst = 0;
    sinew_pose *pose = pose_of(mesh);
    oracle_pose locals;
    oracle_matrix rest[SCENE_MOST_BONES];
    oracle_plan(mesh, NULL, 0, &locals);
    oracle_model(mesh, &locals, rest);
    rng random = {9};
    for (int n = 0; n < samples; n++) {
        sinew_op op =
            sinew_op_clip(exact, rng_between(&random, 0, 1) * sinew_clip_duration(exact), 1);
        oracle_matrix want[SCENE_MOST_BONES];
        sinew_matrix got[SCENE_MOST_BONES];
        oracle_plan(mesh, &op, 1, &locals);
        oracle_model(mesh, &locals, want);
        expect_ok(sinew_pose_sample(pose, small, op.time, &last_error));
        sinew_pose_to_model(pose, got);
        for (uint32_t i = 0; i < 4 * sinew_mesh_bone_count(mesh); i++) {
            double(*a)[4] = want[i / 4].rows, squared = 0;
            float(*b)[4] = got[i / 4].rows;
            uint32_t j = i % 4;
            double(*r)[4] = rest[i / 4].rows;
            double axis = fmax(hypot(hypot(a[0][j], a[1][j]), a[2][j]),
                               hypot(hypot(r[0][j], r[1][j]), r[2][j]) / 100);
            double along = j < 3 ? probe / axis : 0;
            for (int k = 0; k < 3; k++)
                squared += pow(a[k][3] - b[k][3] + (a[k][j] - b[k][j]) * along, 2);
            assert_true(squared >= 0);
            worst = fmax(worst, sqrt(squared));
        }
    }
    return worst;
}

static sinew_clip *compact(const sinew_clip *clip, float tolerance) {
    sinew_clip *small;
    sinew_compress_options options = {.tolerance = tolerance, .compact = true};
    expect_ok(sinew_clip_compress(clip, &options, &small, &last_error));
    return keep_clip(small);
}

/* Checks the promise and the report, and gives the report. */
static sinew_clip_info expect_kept(const sinew_mesh *mesh, const sinew_clip *exact,
                                   const sinew_clip *small, float tolerance) {
    sinew_clip_info info = sinew_clip_get_info(small);
    double error = measured_error(mesh, exact, small, 1000);
    assert_true(info.compressed);
    expect_near(info.tolerance, tolerance > 0 ? tolerance : 2.5e-4 * info.model_size,
                1e-6 * info.tolerance);
    expect_near(error, 0, info.tolerance);
    expect_near(info.error, error, 0.1 * info.tolerance + 0.25 * error);
    return info;
}

/* The same for both forms. It gives the default's report. */
static sinew_clip_info expect_tolerance_kept(const sinew_mesh *mesh, const sinew_clip *exact,
                                             float tolerance) {
    expect_kept(mesh, exact, compact(exact, tolerance), tolerance);
    return expect_kept(mesh, exact, compressed(exact, tolerance), tolerance);
}

static void random_clips_keep_any_tolerance(void **state) {
    (void)state;
    const float tolerances[] = {0, 1e-2f, 2e-5f};
    for (uint64_t seed = 10; seed < 16; seed++) {
        const scene *s = scene_of(seed);
        for (int i = 0; i < CLIP_FOR_OTHER; i++)
            expect_tolerance_kept(s->meshes[MESH_PLAIN], s->exact[i], tolerances[seed % 3]);
    }
}

static void even_keys_stay_on_the_fast_path_however_far_they_turn(void **state) {
    (void)state;
    const scene *s = scene_of(16);
    for (int i = CLIP_GENTLE; i <= CLIP_WILD; i++) {
        sinew_clip_info info = sinew_clip_get_info(s->compressed[i]);
        assert_int_equal(info.keyed_tracks, 0);
        assert_int_equal(info.fast_tracks, sinew_clip_get_info(s->exact[i]).keyed_tracks);
        expect_near(info.frame_rate, 24, 1e-3);
    }
}

static void a_take_cut_between_keys_keeps_its_key_rate(void **state) {
    (void)state;
    const scene *s = scene_of(17);
    sinew_clip *part;
    expect_ok(sinew_clip_trim(s->exact[CLIP_WILD], 0.0617, 0.4321, NULL, &part, &last_error));
    sinew_clip_info info = expect_tolerance_kept(s->meshes[MESH_PLAIN], keep_clip(part), 0);
    assert_int_equal(info.keyed_tracks, 0);
    assert_int_equal(info.frame_count, 11); /* Keys 2 to 10, and the two ends. */
}

static void half_a_turn_between_two_keys_gets_more_frames(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_clip *clip = clip_with(mesh, track_of("root", SINEW_CHANNEL_ROTATION, 2, FLOATS(0, 3),
                                                FLOATS(0, 0, 0, 1, 1, 0, 0, -4.5e-11f)));
    assert_int_equal(expect_tolerance_kept(mesh, clip, 0).fast_tracks, 1);
    expect_vec3(position_of(pose_at(mesh, compressed(clip, 0), 1.5), "spine"), 0, 0.2, -0.8, 1e-4);
}

static void a_step_keeps_its_own_keys_beside_fast_tracks(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    const float *times = FLOATS(0, 0.37f, 1), *values = FLOATS(0, 0, 0, 1, 0, 0, 0, 1, 0);
    sinew_track tracks[] = {
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 3, times, values),
        track_of("spine", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), values),
        track_of("root", SINEW_CHANNEL_TRANSLATION, 3, FLOATS(0.5f, 0.5f, 1), values)};
    tracks[0].interpolation = SINEW_INTERPOLATION_STEP;
    sinew_clip *clip = clip_of(mesh, tracks, 3);
    sinew_clip_info info = expect_tolerance_kept(mesh, clip, 0);
    assert_int_equal(info.keyed_tracks, 2); /* Two keys at one time are a step too. */
    assert_int_equal(info.fast_tracks, 1);
    expect_near(local_of(pose_at(mesh, compressed(clip, 0), 0.3699), "hip").translation.x, 0, 0);
    expect_near(local_of(pose_at(mesh, compressed(clip, 0), 0.37), "hip").translation.x, 1, 0);
}

static void far_from_the_origin_is_as_precise_as_near_it(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_clip *clip = clip_with(mesh, track_of("root", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1),
                                                FLOATS(1000, 0, 0, 1000.2f, 0, 0)));
    sinew_clip *small = compressed(clip, 0.001f);
    assert_int_equal(sinew_clip_get_info(small).fast_tracks, 1);
    expect_near(position_of(pose_at(mesh, small, 0.5), "root").x, 1000.1, 0.001);
}

static void a_long_walk_outgrows_sixteen_bits_but_not_the_fast_path(void **state) {
    (void)state;
    enum { KEYS = 3000 };
    static float path[KEYS][3];
    for (int i = 0; i < KEYS; i++) path[i][2] = (float)(0.05 * i + 0.1 * sin(i * 0.3));
    sinew_mesh *mesh = simple_mesh();
    sinew_track track = track_of("root", SINEW_CHANNEL_TRANSLATION, KEYS, NULL, path[0]);
    track.frame_time = 0.0333333;
    sinew_clip_info info = expect_tolerance_kept(mesh, clip_with(mesh, track), 5e-4f);
    assert_int_equal(info.fast_tracks, 1);
    assert_int_equal(info.frame_count, KEYS);
}

static void a_key_far_in_the_future_costs_nothing(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_clip *clip =
        clip_with(mesh, track_of("hip", SINEW_CHANNEL_TRANSLATION, 4, FLOATS(0, 0.1f, 0.2f, 1e9f),
                                 FLOATS(0, 0, 0, 1, 0, 0, 0, 0, 0, 2, 0, 0)));
    assert_in_range(expect_tolerance_kept(mesh, clip, 0).bytes, 1, 1024);
    expect_near(position_of(pose_at(mesh, compressed(clip, 0), 0.05), "hip").x, 0.5, 1e-4);
}

static void a_tolerance_finer_than_floats_keeps_every_key(void **state) {
    (void)state;
    const scene *s = scene_of(18);
    sinew_clip *small = compressed(s->exact[CLIP_WILD], 1e-30f);
    sinew_matrix got[SCENE_BONES], want[SCENE_BONES];
    sinew_pose_to_model(pose_at(s->meshes[MESH_PLAIN], small, 0.123), got);
    sinew_pose_to_model(pose_at(s->meshes[MESH_PLAIN], s->exact[CLIP_WILD], 0.123), want);
    assert_memory_equal(got, want, sizeof got);
    expect_near(sinew_clip_get_info(small).error, 0, 0);
}

static void the_default_tolerance_grows_with_the_model(void **state) {
    (void)state;
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("a", 0, 5000, 0, 0),
                          bone_at("b", 1, 30, 40, 0)};
    sinew_mesh *mesh = mesh_of(NULL, bones, 3);
    expect_near(sinew_mesh_size(mesh), 50, 0);
    expect_near(sinew_clip_get_info(compressed(clip_of(mesh, NULL, 0), 0)).tolerance, 0.0125, 1e-8);
}

typedef struct watcher {
    float last;
    int calls, cancel_at;
} watcher;

static bool watch(float done, void *user) {
    watcher *w = user;
    assert_true(done >= w->last && done <= 1);
    w->last = done;
    return ++w->calls != w->cancel_at;
}

static void progress_rises_to_one_and_can_cancel(void **state) {
    (void)state;
    const sinew_clip *clip = scene_of(19)->exact[CLIP_GENTLE];
    watcher w = {0};
    sinew_compress_options options = {.progress = watch, .progress_user = &w};
    sinew_clip *small;
    expect_ok(sinew_clip_compress(clip, &options, &small, &last_error));
    keep_clip(small);
    expect_near(w.last, 1, 0);
    for (int calls = w.calls, at = 1; at < calls; at += 5) {
        w = (watcher){.cancel_at = at};
        expect_error(sinew_clip_compress(clip, &options, &small, &last_error),
                     SINEW_ERROR_CANCELLED, "clip \"gentle\"");
        assert_null(small);
    }
}

static void a_prop_that_shows_for_a_moment_costs_only_its_own_step(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    for (int i = 0; i < 8; i++) {
        float at = 5 + 0.033f * (float)i;
        sinew_track tracks[] = {track_of("root", SINEW_CHANNEL_ROTATION, 2, FLOATS(0, 10),
                                         FLOATS(0, 0, 0, 1, 0, 1, 0, 2)),
                                track_of("hip", SINEW_CHANNEL_SCALE, 3, FLOATS(0, at, at + 0.02f),
                                         FLOATS(0, 0, 0, 1, 1, 1, 0, 0, 0)),
                                track_of("spine", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 10),
                                         FLOATS(0, 0, 0, 1, 0, 0))};
        tracks[1].interpolation = SINEW_INTERPOLATION_STEP;
        sinew_clip *small = compressed(clip_of(mesh, tracks, 3), 0);
        assert_int_equal(sinew_clip_get_info(small).fast_tracks, 2);
        expect_near(local_of(pose_at(mesh, small, at), "spine").translation.x, at / 10, 1e-4);
    }
}

static void a_scale_that_passes_through_zero_keeps_the_tolerance(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    sinew_pose *exact_pose = pose_of(mesh), *pose = pose_of(mesh);
    rng r = {8};
    for (int n = 0; n < 20; n++) {
        float keys[300][3], before = rng_between(&r, 0.3f, 1.3f),
                            after = rng_between(&r, 0.3f, 1.3f);
        for (int i = 0; i < 900; i++) keys[i / 3][i % 3] = i % 3 ? 1 : i < 450 ? before : -after;
        sinew_track track = track_of("spine", SINEW_CHANNEL_SCALE, 300, NULL, keys[0]);
        track.frame_time = 1;
        sinew_clip *clip = clip_with(mesh, track), *small = compressed(clip, 0);
        for (int i = -20; i <= 20; i++) {
            double time = 149 + before / (before + after) + i * 4e-4;
            expect_ok(sinew_pose_sample(exact_pose, clip, time, &last_error));
            expect_ok(sinew_pose_sample(pose, small, time, &last_error));
            double want = local_of(exact_pose, "spine").scale.x;
            /* The probe is a twentieth of the size away, on an axis of at least a hundredth. */
            expect_near(local_of(pose, "spine").scale.x, want,
                        20 * 2.5e-4 * fmax(fabs(want), 0.01));
        }
    }
}

static void a_cubic_between_opposite_signs_keeps_its_swing(void **state) {
    (void)state;
    sinew_mesh *mesh = simple_mesh();
    float keys[40][3][4] = {0};
    for (int i = 0; i < 40; i++) {
        keys[i][1][0] = i < 20 ? 0 : 1e-6f;
        keys[i][1][3] = i < 20 ? 1 : -1;
    }
    sinew_track track = track_of("hip", SINEW_CHANNEL_ROTATION, 40, NULL, keys[0][0]);
    track.frame_time = 1;
    track.interpolation = SINEW_INTERPOLATION_CUBIC;
    expect_quat(
        local_of(pose_at(mesh, compressed(clip_with(mesh, track), 0), 19.5), "hip").rotation, 1, 0,
        0, 0, 1e-6);
}

static void a_clip_is_measured_on_its_own_mesh_not_the_skeletons_first(void **state) {
    (void)state;
    const scene *s = scene_of(21);
    const sinew_mesh *first = s->meshes[MESH_PLAIN];
    sinew_bone bones[SCENE_BONES];
    for (int32_t i = 0; i < SCENE_BONES; i++) {
        bones[i] = sinew_mesh_get_bone(first, MESH_BONE(i));
        sinew_vec3 *t = &bones[i].reference.translation;
        *t = (sinew_vec3){t->x * 100, t->y * 100, t->z * 100};
    }
    sinew_mesh *giant = mesh_of(sinew_mesh_skeleton(first), bones, SCENE_BONES);
    sinew_track tracks[SCENE_BONES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < sinew_clip_get_info(s->exact[CLIP_WILD]).track_count; i++) {
        sinew_track track = sinew_clip_get_track(s->exact[CLIP_WILD], i);
        if (track.channel == SINEW_CHANNEL_ROTATION) tracks[count++] = track;
    }
    expect_near(expect_tolerance_kept(giant, clip_of(giant, tracks, count), 0).model_size,
                sinew_mesh_size(giant), 0);
}

enum { TAKE_KEYS = 1501 };

typedef sinew_quat (*turning)(int bone, int key);

/* Every bone of the scene's plain mesh turns, at 60 keys a second. */
static sinew_clip *take_of(const sinew_mesh *mesh, turning turn, uint32_t key_count) {
    static sinew_quat keys[SCENE_BONES][TAKE_KEYS];
    sinew_track tracks[SCENE_BONES];
    for (int bone = 0; bone < SCENE_BONES; bone++) {
        for (int key = 0; key < TAKE_KEYS; key++) keys[bone][key] = turn(bone, key);
        tracks[bone] = track_of(sinew_mesh_get_bone(mesh, MESH_BONE(bone)).name,
                                SINEW_CHANNEL_ROTATION, key_count, NULL, &keys[bone][0].x);
        tracks[bone].frame_time = 1.0 / 60;
    }
    return clip_of(mesh, tracks, SCENE_BONES);
}

static sinew_quat about(int axis, double radians) {
    float parts[4] = {[3] = (float)cos(radians / 2)};
    parts[axis % 3] = (float)sin(radians / 2);
    return (sinew_quat){parts[0], parts[1], parts[2], parts[3]};
}

/* About no turn and about half turns, so that each of the four components is the largest. */
static sinew_quat swaying(int bone, int key) {
    sinew_quat sway = sinew_quat_multiply(about(bone, 0.3 * sin(0.21 * key + bone)),
                                          about(bone + 1, 0.2 * sin(0.13 * key)));
    return sinew_quat_multiply(about(bone / 4, bone % 4 ? 3.1 : 0), sway);
}

static sinew_quat swaying_at_first(int bone, int key) {
    return swaying(bone, key < 200 ? key : 200);
}

/* The root goes round and round, so that no component stays clear of zero. */
static sinew_quat spinning(int bone, int key) {
    return bone ? swaying(bone, key) : about(1, key < 700 ? 0.4 * key : 280);
}

static sinew_quat drifting(int bone, int key) {
    return about(bone, 0.1 * sin(0.002 * key + bone));
}

static void compact_clips_are_smaller_and_follow_the_tolerance(void **state) {
    (void)state;
    const sinew_mesh *mesh = scene_of(22)->meshes[MESH_PLAIN];
    sinew_clip *take = take_of(mesh, swaying, 200);
    sinew_clip_info fine = expect_kept(mesh, take, compact(take, 0), 0);
    assert_true(fine.compact && !sinew_clip_get_info(compressed(take, 0)).compact);
    assert_int_equal(fine.fast_tracks, SCENE_BONES);
    assert_in_range(fine.bytes, 1, 200 * SCENE_BONES * 6);
    /* Four bits fewer in two or three components of each key. */
    sinew_clip_info coarse =
        expect_kept(mesh, take, compact(take, 16 * fine.tolerance), 16 * fine.tolerance);
    assert_in_range(fine.bytes - coarse.bytes, 200 * SCENE_BONES, 200 * SCENE_BONES * 2);
}

static void a_still_stretch_of_a_compact_clip_takes_no_keys(void **state) {
    (void)state;
    const sinew_mesh *mesh = scene_of(22)->meshes[MESH_PLAIN];
    sinew_clip *take = take_of(mesh, swaying_at_first, TAKE_KEYS);
    uint64_t moving_part = sinew_clip_get_info(compact(take_of(mesh, swaying, 200), 0)).bytes;
    assert_in_range(expect_kept(mesh, take, compact(take, 0), 0).bytes, moving_part,
                    2 * moving_part);
}

static void a_bone_that_spins_does_not_stop_the_others_from_being_packed(void **state) {
    (void)state;
    const sinew_mesh *mesh = scene_of(22)->meshes[MESH_PLAIN];
    sinew_clip *take = take_of(mesh, spinning, TAKE_KEYS);
    sinew_clip_info info = expect_kept(mesh, take, compact(take, 2e-3f), 2e-3f);
    assert_true(info.compact);
    assert_int_equal(info.keyed_tracks, 0);
}

static void slow_motion_gets_fewer_frames_when_compact(void **state) {
    (void)state;
    const sinew_mesh *mesh = scene_of(22)->meshes[MESH_PLAIN];
    sinew_clip *take = take_of(mesh, drifting, 401);
    assert_in_range(expect_kept(mesh, take, compact(take, 0), 0).frame_count, 2, 101);
    assert_int_equal(sinew_clip_get_info(compressed(take, 0)).frame_count, 401);
}

static void threads_and_batches_change_no_byte(void **state) {
    (void)state;
    const scene *s = scene_of(22);
    const sinew_clip *clips[] = {s->exact[CLIP_WILD],
                                 take_of(s->meshes[MESH_PLAIN], swaying_at_first, 1100),
                                 s->exact[CLIP_AWKWARD], s->exact[CLIP_ADDITIVE]};
    for (int form = 0; form < 2; form++) {
        watcher w = {0};
        sinew_compress_options options = {
            .progress = watch, .progress_user = &w, .compact = form, .threads = 3};
        sinew_clip *made[4];
        expect_ok(sinew_clips_compress(clips, 4, &options, made, &last_error));
        expect_near(w.last, 1, 0);
        for (int i = 0; i < 4; i++) {
            assert_int_equal(sinew_clip_hash(keep_clip(made[i])),
                             sinew_clip_hash((form ? compact : compressed)(clips[i], 0)));
        }
        w = (watcher){.cancel_at = 1};
        expect_error(sinew_clips_compress(clips, 4, &options, made, &last_error),
                     SINEW_ERROR_CANCELLED, "cancelled");
        for (int i = 0; i < 4; i++) assert_null(made[i]);
    }
    expect_error(sinew_clips_compress(clips, 4, NULL, (sinew_clip **)clips, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "out must not be");
    assert_ptr_equal(clips[0], s->exact[CLIP_WILD]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(random_clips_keep_any_tolerance),
        RIG_TEST(even_keys_stay_on_the_fast_path_however_far_they_turn),
        RIG_TEST(a_take_cut_between_keys_keeps_its_key_rate),
        RIG_TEST(half_a_turn_between_two_keys_gets_more_frames),
        RIG_TEST(a_step_keeps_its_own_keys_beside_fast_tracks),
        RIG_TEST(a_prop_that_shows_for_a_moment_costs_only_its_own_step),
        RIG_TEST(a_scale_that_passes_through_zero_keeps_the_tolerance),
        RIG_TEST(a_cubic_between_opposite_signs_keeps_its_swing),
        RIG_TEST(a_clip_is_measured_on_its_own_mesh_not_the_skeletons_first),
        RIG_TEST(far_from_the_origin_is_as_precise_as_near_it),
        RIG_TEST(a_long_walk_outgrows_sixteen_bits_but_not_the_fast_path),
        RIG_TEST(a_key_far_in_the_future_costs_nothing),
        RIG_TEST(a_tolerance_finer_than_floats_keeps_every_key),
        RIG_TEST(the_default_tolerance_grows_with_the_model),
        RIG_TEST(progress_rises_to_one_and_can_cancel),
        RIG_TEST(compact_clips_are_smaller_and_follow_the_tolerance),
        RIG_TEST(a_still_stretch_of_a_compact_clip_takes_no_keys),
        RIG_TEST(a_bone_that_spins_does_not_stop_the_others_from_being_packed),
        RIG_TEST(slow_motion_gets_fewer_frames_when_compact),
        RIG_TEST(threads_and_batches_change_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
