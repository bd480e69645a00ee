/* Spring bones on a pose of the caller's. */
#include "studio.h"

enum { STEPS = 120 };
#define HAIR_LENGTH 0.45

static sinew_springs *springs;
static sinew_pose *pose;

static void open_springs(void) {
    sinew_springs_destroy(springs);
    expect_ok(sinew_springs_create(doll_mesh(), &springs, &last_error));
    pose = pose_of(doll_mesh());
}

static void close_springs(void) {
    sinew_springs_destroy(springs);
    springs = NULL;
}

/* Where the body is: it weaves at up to 2 m/s and turns at up to 300 degrees a second. */
static place weaving(double time) {
    return (place){{0.3 * sin(2 * SINEW_PI * time), 0.04 * sin(4 * SINEW_PI * time), 0.8 * time},
                   about((vec){0, 1, 0}, 60 * sin(5 * time))};
}

static sinew_transform world_at(place where) {
    return (sinew_transform){to_vec3(where.at), to_quat(where.turn), {1, 1, 1}};
}

/* Gives the pose before it swung. */
static plain_pose swing(double time, sinew_transform world, double dt) {
    expect_ok(sinew_pose_sample(pose, sinew_model_clip(doll_model(), 0), time, &last_error));
    plain_pose before = plain_of(pose);
    expect_ok(sinew_springs_step(springs, pose, world, dt, &last_error));
    return before;
}

static plain_springs follow_the_specification(void) {
    open_springs();
    plain_pose want = swing(0, world_at(ORIGIN), 0);
    plain_springs plain = plain_springs_at(&doll, &want);
    for (int i = 1; i <= STEPS; i++) {
        want = swing(i * TICK, world_at(weaving(i * TICK)), TICK);
        want.above = weaving(i * TICK);
        plain_swing(&doll, &plain, &want);
        want.above = ORIGIN;
        expect_near(pose_error(pose, &want), 0, 1e-4);
    }
    close_springs();
    return plain;
}

static void free_chains_follow_the_specification_with_and_without_centres(void **state) {
    (void)state;
    for (int round = 0; round < 4; round++) {
        new_doll(round & 1);
        doll.springs[0].collider_count = 0;
        doll.springs[0].center.index = P_ROOT;
        doll.springs[0].has_center = round & 2;
        doll.springs[1].has_center = !(round & 2);
        follow_the_specification();
    }
}

static void each_shape_of_collider_pushes_as_the_specification_says(void **state) {
    (void)state;
    for (uint32_t i = 0; i < PUPPET_COLLIDERS; i++) {
        new_doll(i & 1);
        doll.collider_list[0] = i;
        doll.springs[0].collider_count = 1;
        assert_true(follow_the_specification().hits[i] >= 5);
    }
    new_doll(false);
    follow_the_specification();
}

static vec tip(void) {
    return vec_of(position_of(pose, "hairEnd"));
}

/* The dance changes course sharply at its keys, which a frame rate can only see if they fall on
 * its frames. */
#define DANCE_RATE (15.0 / 16)

/* The tip of the hair at each twelfth of a second that is a frame. */
static void trace_tips(int rate, vec tips[25]) {
    open_springs();
    for (int i = 0; i <= 2 * rate; i++) {
        double time = (double)i / rate;
        swing(time * DANCE_RATE, world_at(weaving(time)), 1.0 / rate);
        if (i * 12 % rate == 0) tips[i * 12 / rate] = tip();
    }
    close_springs();
}

static void tips_agree_within_a_hundredth_of_the_chain_at_any_frame_rate(void **state) {
    (void)state;
    static const int rates[] = {30, 144, 240};
    for (int collides = 0; collides < 2; collides++) {
        new_doll(false);
        doll.springs[0].collider_count = collides ? 2 : 0;
        vec want[25], got[25];
        double widest = 0;
        trace_tips(60, want);
        for (int i = 0; i < 25; i++)
            widest = fmax(
                widest, gap(want[i], vec_of(position_of(dancing(i * DANCE_RATE / 12), "hairEnd"))));
        assert_true(widest > HAIR_LENGTH / 2);
        for (uint32_t k = 0; k < COUNT(rates); k++) {
            trace_tips(rates[k], got);
            for (int i = 0; i < 25; i += rates[k] == 30 ? 2 : 1)
                expect_near(gap(got[i], want[i]), 0, HAIR_LENGTH / 100);
        }
    }
}

static void between_steps_the_tip_neither_waits_nor_jumps(void **state) {
    (void)state;
    doll.springs[0].collider_count = 0;
    doll.joints[0].gravity.x = 1;
    open_springs();
    vec tips[4 * 12 + 1];
    for (uint32_t i = 0; i < COUNT(tips); i++) {
        swing(0, world_at(ORIGIN), TICK / 4);
        tips[i] = tip();
    }
    close_springs();
    double longest = 0;
    for (uint32_t i = 4; i < COUNT(tips); i += 4)
        longest = fmax(longest, gap(tips[i - 4], tips[i]));
    assert_true(longest > 0.01);
    for (uint32_t i = 1; i < COUNT(tips); i++) {
        double move = gap(tips[i - 1], tips[i]);
        assert_true(move > 0 && move < 0.3 * longest);
    }
}

static plain_pose weave(sinew_transform (*change)(sinew_transform world)) {
    open_springs();
    for (int i = 0; i <= 50; i++) {
        /* Sixty-fourths stay exact far from the origin. */
        sinew_transform world = world_at(weaving(i * TICK));
        world.translation = (sinew_vec3){roundf(world.translation.x * 64) / 64, 0, (float)i / 64};
        swing(i * TICK, change ? change(world) : world, TICK);
    }
    close_springs();
    return plain_of(pose);
}

static sinew_transform far_away(sinew_transform world) {
    world.translation.x += 100000;
    world.translation.z -= 50000;
    return world;
}

static sinew_transform gigantic(sinew_transform world) {
    sinew_transform larger = {.rotation.w = 1, .scale = {100, 100, 100}};
    return sinew_transform_compose(larger, world);
}

static void they_swing_alike_far_from_the_origin_and_at_any_scale(void **state) {
    (void)state;
    plain_pose want = weave(NULL);
    weave(far_away);
    expect_near(pose_error(pose, &want), 0, 1e-5);
    weave(gigantic);
    expect_near(pose_error(pose, &want), 0, 1e-4);
}

static void the_motion_of_a_centre_causes_no_swing(void **state) {
    (void)state;
    doll.joints[3].gravity = doll.joints[4].gravity = (sinew_vec3){0};
    open_springs();
    for (int i = 0; i < 100; i++) {
        plain_pose before = swing(i * 0.011, world_at(weaving(i * 0.011)), 0.011);
        for (int bone = P_SKIRT; bone <= P_FRINGE; bone++)
            expect_rotation(sinew_pose_get_local(pose, MESH_BONE(bone)).rotation,
                            to_quat(before.locals[bone].turn));
    }
    close_springs();
}

static void no_time_changes_nothing_and_a_reset_starts_at_rest(void **state) {
    (void)state;
    open_springs();
    for (int i = 0; i < 40; i++) {
        double dt = i < 20 ? TICK : 0.007;
        sinew_matrix first[PUPPET_BONES], again[PUPPET_BONES];
        swing(i * 0.02, world_at(weaving(i * 0.02)), dt);
        sinew_pose_to_model(pose, first);
        swing(i * 0.02, world_at(weaving(i * 0.02)), 0);
        sinew_pose_to_model(pose, again);
        assert_memory_equal(first, again, sizeof first);
    }
    sinew_springs_reset(springs);
    plain_pose before = swing(1.5, world_at((place){{50, 0, 0}, NO_TURN}), TICK);
    expect_near(pose_error(pose, &before), 0, 1e-5);
    close_springs();
}

static void a_long_pause_takes_thirty_steps(void **state) {
    (void)state;
    static const double pauses[] = {0.5, 1000, INFINITY};
    for (uint32_t i = 0; i < COUNT(pauses); i++) {
        open_springs();
        plain_pose rest = swing(0, world_at(ORIGIN), 0), want = rest;
        plain_springs plain = plain_springs_at(&doll, &rest);
        for (int k = 0; k < 30; k++) {
            want = rest;
            plain_swing(&doll, &plain, &want);
        }
        swing(0, world_at(ORIGIN), pauses[i]);
        expect_near(pose_error(pose, &want), 0, 1e-4);
    }
    close_springs();
}

static void they_recover_from_a_collapsed_or_overflowing_body(void **state) {
    (void)state;
    static const float scales[] = {0, 1e-30f, 1e30f};
    for (uint32_t i = 0; i < COUNT(scales); i++) {
        open_springs();
        for (int k = 0; k < 600; k++) swing(0, world_at(ORIGIN), TICK);
        plain_pose settled = plain_of(pose);
        for (int k = 0; k < 3; k++) {
            sinew_transform hips = doll.bones[P_HIPS].reference;
            hips.scale = (sinew_vec3){scales[i], scales[i], 1};
            sinew_pose_reset(pose);
            expect_ok(sinew_pose_set_local(pose, MESH_BONE(P_HIPS), hips, &last_error));
            expect_ok(sinew_springs_step(springs, pose, world_at(ORIGIN), TICK, &last_error));
            assert_true(isfinite(local_of(pose, "hair2").rotation.w));
        }
        for (int k = 0; k < 600; k++) swing(0, world_at(ORIGIN), TICK);
        expect_near(pose_error(pose, &settled), 0, 1e-3);
    }
    close_springs();
}

static void each_of_many_strands_swings_as_it_would_alone(void **state) {
    (void)state;
    enum { STRANDS = 40, LINKS = 3, JOINTS = STRANDS * LINKS };
    sinew_bone bones[1 + JOINTS] = {bone_at("root", SINEW_NONE, 0, 0, 0)};
    sinew_spring_joint joints[JOINTS];
    char names[JOINTS][4];
    rng r = {1};
    for (int32_t i = 0; i < JOINTS; i++) {
        snprintf(names[i], sizeof names[i], "%d", i);
        bones[1 + i] = bone_at(names[i], i % LINKS ? i : 0, 0, -0.1f, 0);
        joints[i] = (sinew_spring_joint){{1 + i}, {0, -0.1f, 0}, rng_vec3(&r, 1), 1, .drag = 0.3f};
    }
    sinew_pose *together = NULL;
    for (int32_t strand = -1; strand < STRANDS; strand++) {
        int32_t first = strand < 0 ? 0 : strand * LINKS;
        sinew_spring spring = {.joints = joints + first,
                               .joint_count = strand < 0 ? JOINTS : LINKS};
        sinew_avatar avatar = {.springs = &spring, .spring_count = 1};
        pose = pose_of(mesh_from(
            (sinew_mesh_desc){.bones = bones, .bone_count = COUNT(bones), .avatar = &avatar}));
        expect_ok(sinew_springs_create(sinew_pose_mesh(pose), &springs, &last_error));
        for (int i = 0; i < 10; i++) {
            sinew_pose_reset(pose);
            expect_ok(
                sinew_springs_step(springs, pose, world_at(weaving(i * 0.02)), 0.02, &last_error));
        }
        close_springs();
        if (strand < 0) together = pose;
        sinew_mesh_bone last = {first + LINKS};
        sinew_vec3 alone = sinew_pose_get_model(pose, last).translation;
        assert_true(hypotf(alone.x, alone.z) > 0.01f);
        expect_vec3(sinew_pose_get_model(together, last).translation, alone.x, alone.y, alone.z, 0);
    }
}

static void bad_calls_are_refused(void **state) {
    (void)state;
    open_springs();
    sinew_transform world = world_at(ORIGIN);
    expect_error(sinew_springs_step(springs, pose, world, -1, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "dt");
    expect_error(sinew_springs_step(springs, pose, world, NAN, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "dt");
    expect_error(sinew_springs_step(springs, pose_of(stage.mesh), world, 0, &last_error),
                 SINEW_ERROR_MISMATCH, "mesh");
    expect_error(sinew_springs_step(NULL, pose, world, 0, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "springs");
    world.translation.y = INFINITY;
    expect_error(sinew_springs_step(springs, pose, world, 0, &last_error), SINEW_ERROR_BAD_DATA,
                 "finite");
    close_springs();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(free_chains_follow_the_specification_with_and_without_centres),
        AVATAR_TEST(each_shape_of_collider_pushes_as_the_specification_says),
        AVATAR_TEST(tips_agree_within_a_hundredth_of_the_chain_at_any_frame_rate),
        AVATAR_TEST(between_steps_the_tip_neither_waits_nor_jumps),
        AVATAR_TEST(they_swing_alike_far_from_the_origin_and_at_any_scale),
        AVATAR_TEST(the_motion_of_a_centre_causes_no_swing),
        AVATAR_TEST(no_time_changes_nothing_and_a_reset_starts_at_rest),
        AVATAR_TEST(a_long_pause_takes_thirty_steps),
        AVATAR_TEST(they_recover_from_a_collapsed_or_overflowing_body),
        AVATAR_TEST(each_of_many_strands_swings_as_it_would_alone),
        AVATAR_TEST(bad_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
