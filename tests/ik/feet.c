/* Foot placement. The puppet's ankles are 0.1 above the floor, 0.1 to each side. */
#include "hike.h"
#include "studio.h"

#include <mannequin.h>

#define FEET(keys) \
    "params: {feet: 1, down: -1}, root: {type: foot_placement, alpha: feet, " keys "}"
#define TICK (1.0 / 60)

static struct {
    sinew_vec3 slope, velocity; /* The height is y + x * slope.x + z * slope.z, */
    float step;                 /* and this much more where x is positive. */
    bool is_there;
    uint32_t calls, queries;
    void *user;
} ground;

static void answer(sinew_ground_query *queries, uint32_t count, void *user) {
    (void)user;
    ground.calls++;
    ground.queries += count;
    for (sinew_ground_query *q = queries; q < queries + count && ground.is_there; q++) {
        sinew_vec3 at = q->origin;
        q->distance = at.y - (ground.slope.y + at.x * ground.slope.x + at.z * ground.slope.z +
                              (at.x > 0 ? ground.step : 0));
        q->hit = q->distance >= 0 && q->distance <= q->length;
        q->normal = (sinew_vec3){-ground.slope.x, 1, -ground.slope.z};
        q->velocity = ground.velocity;
        ground.user = q->character_user;
    }
}

static void lay_ground(void) {
    memset(&ground, 0, sizeof ground);
    ground.is_there = true;
    reopen_world((sinew_world_desc){.ground = answer});
}

static sinew_matrix foot_matrix(const char *name) {
    sinew_matrix matrix;
    expect_ok(sinew_character_locate(hero, name, &matrix, &last_error));
    return matrix;
}

static sinew_vec3 left_foot(void) {
    sinew_matrix matrix = foot_matrix("leftFoot");
    return sinew_matrix_translation(&matrix);
}

static sinew_vec3 left_foot_pointing(float x, float y, float z) {
    return carried_by(studio_mesh(), P_LEFT_FOOT, foot_matrix("leftFoot"), (sinew_vec3){x, y, z});
}

static void on_stairs_and_slopes_a_planted_foot_neither_drifts_nor_sinks(void **state) {
    (void)state;
    sinew_model *mannequin;
    expect_ok(mannequin_create(&mannequin, &last_error));
    studio_model = mannequin;
    const sinew_graph *walk = studio_graph(FEET("input: {type: clip, clip: walk, loop: true}")),
                      *run = studio_graph(FEET("input: {type: clip, clip: run, loop: true}"));
    sinew_model_release(mannequin);
    const double pace = MANNEQUIN_WALK_SPEED;
    const hike hikes[] = {{walk, STAIRS, .heading = 0, .speed = pace, .dt = TICK},
                          {walk, STAIRS, .heading = 0, .speed = 1.15 * pace, .dt = TICK},
                          {walk, STAIRS, .heading = 35, .speed = pace, .dt = 2 * TICK},
                          {walk, STAIRS, .heading = 180, .speed = pace, .dt = TICK},
                          {walk, SLOPE, .heading = 0, .speed = pace, .dt = TICK},
                          {walk, SLOPE, .heading = 90, .speed = 0.9 * pace, .dt = TICK},
                          {walk, SLOPE, .heading = -90, .speed = pace, .dt = TICK / 2},
                          {walk, HILLS, .heading = 20, .turning = 30, .speed = pace, .dt = TICK},
                          {run, STAIRS, .heading = 0, .speed = MANNEQUIN_RUN_SPEED, .dt = TICK},
                          {run, STAIRS, .heading = 180, .speed = MANNEQUIN_RUN_SPEED, .dt = TICK},
                          {run, SLOPE, .heading = 0, .speed = MANNEQUIN_RUN_SPEED, .dt = TICK}};
    for (uint32_t i = 0; i < COUNT(hikes); i++) {
        hike h = hikes[i];
        h.start = 0.037 * i;
        h.seconds = i == 0 || i == 3 ? 10 : 4;
        h.contact = 0.005;
        hike_result result;
        expect_ok(hike_measure(&h, &result, &last_error));
        print_message("hike %u: drift %.1f mm, sink %.1f mm\n", i, 1e3 * result.drift,
                      1e3 * result.sink);
        assert_true(result.stances >= 7 && result.drift < 0.005 && result.sink < 0.005);
        if (h.ground != STAIRS) assert_true(result.hover < 0.006 && result.swing_sink < 0.005);
        /* A run takes four steps at a stride, and must not sink to its knees. */
        if (h.graph == run) assert_true(result.crouch < 0.42);
        /* Only the first step of each foot cannot be foreseen. */
        if (i == 0 || i == 3) assert_true(result.perches <= 2 && result.leap < 0.1);
        if (i > 0 && i != 4) continue;
        /* The body jumps a whole step at each riser, and the hips must not. */
        assert_true(result.jolt < 0.035);
        h.unplaced = true;
        expect_ok(hike_measure(&h, &result, &last_error));
        assert_true(result.sink > 0.03);
    }
}

static void on_level_ground_or_none_the_pose_stays(void **state) {
    (void)state;
    enter(FEET("lock: true"));
    place_hero(3, 4, 5, 70);
    steps(100, TICK);
    expect_near(model_position(P_LEFT_FOOT).y, 0.1, 1e-4);
    sinew_character_destroy(hero);
    lay_ground();
    enter(FEET("lock: true"));
    steps(5, TICK);
    for (int bone = 0; bone < PUPPET_BONES; bone++)
        expect_at(model_position(bone), place_in(pose_of(studio_mesh()), bone), 1e-3);
}

static void the_pelvis_drops_for_the_lower_foot(void **state) {
    (void)state;
    lay_ground();
    ground.slope.y = -0.2f;
    ground.step = 0.3f;
    enter(FEET("lock: true"));
    step(TICK);
    expect_vec3(model_position(P_HIPS), 0, 0.8, 0, 1e-4);
    expect_vec3(model_position(P_LEFT_FOOT), 0.1, 0.2, 0, 1e-4);
    expect_vec3(model_position(P_RIGHT_FOOT), -0.1, -0.1, 0, 1e-4);
    assert_true(model_position(P_LEFT_SHIN).z > 0.3);

    sinew_ik_target prints[2];
    assert_int_equal(sinew_character_ik_targets(hero, prints, 2), 2);
    assert_true(prints[0].planted && prints[0].bone.index == P_LEFT_FOOT);
    expect_near(prints[0].position.y, 0.1, 1e-5);
    set("feet", 0.5f);
    step(TICK);
    expect_near(model_position(P_HIPS).y, 0.9, 1e-4);
}

#define LOWERED(bone, by, rest)                                                                   \
    "input: {type: modify_bone, bone: " bone ", space: model, translation: [0, " by ", 0], " rest \
    "}"

/* The thigh is 0.7 long and the shin 0.1, so the foot stays 0.6 from the hip. */
static void a_leg_that_can_fold_no_further_keeps_its_foot_on_the_ground(void **state) {
    (void)state;
    lay_ground();
    ground.step = 0.35f;
    enter(FEET(LOWERED("leftFoot", "0.3", LOWERED("leftLowerLeg", "-0.3", "alpha: 1"))));
    step(TICK);
    expect_near(model_position(P_LEFT_FOOT).y, 0.45, 1e-3);
    expect_near(apart(model_position(P_LEFT_FOOT), model_position(P_LEFT_THIGH)), 0.6, 1e-3);
}

static void a_sole_tilts_to_the_ground_up_to_its_limit(void **state) {
    (void)state;
    lay_ground();
    ground.slope.z = (float)tan(20 * DEGREES);
    enter(FEET("lock: true"));
    expect_vec3(left_foot_pointing(0, 1, 0), 0, cos(20 * DEGREES), -sin(20 * DEGREES), 1e-5);
    expect_near(dot(left_foot(), left_foot_pointing(0, 1, 0)), 0.1, 1e-5);
    enter(FEET("max_tilt: 5"));
    expect_near(degrees_between(left_foot_pointing(0, 1, 0), (sinew_vec3){0, 1, 0}), 5, 0.01);
}

static void a_planted_foot_holds_until_it_is_dragged(void **state) {
    (void)state;
    enter(FEET("max_slip: 0.15"));
    for (int frame = 0; frame <= 100; frame++) {
        place_hero(0, 0, 0.002f * (float)frame, frame * 0.1);
        step(TICK);
        if (frame > 60) continue;
        expect_vec3(left_foot(), 0.1, 0.1, 0, 1e-4);
        expect_vec3(left_foot_pointing(0, 0, 1), 0, 0, 1, 1e-4);
    }
    expect_near(apart(model_position(P_LEFT_FOOT), (sinew_vec3){0.1f, 0.1f, 0}), 0.15, 0.01);
    expect_ok(sinew_character_place(hero, sinew_character_placement(hero), true, &last_error));
    step(TICK);
    expect_vec3(model_position(P_LEFT_FOOT), 0.1, 0.1, 0, 1e-4);
}

static void after_a_turn_or_a_push_the_feet_step_back_one_at_a_time(void **state) {
    (void)state;
    for (int pushed = 0; pushed < 2; pushed++) {
        enter(FEET("lock: true"));
        sinew_vec3 last[2];
        double highest = 0;
        for (int frame = 0; frame < 150; frame++) {
            float share = fminf(1, (float)frame / 60);
            place_hero(pushed ? 0.2f * share : 0, 0, 0, pushed ? 0 : 90 * share);
            step(TICK);
            int moving = 0;
            for (int side = 0; side < 2; side++) {
                sinew_matrix foot = foot_matrix(side ? "rightFoot" : "leftFoot");
                sinew_vec3 now = sinew_matrix_translation(&foot);
                moving += frame > 0 && apart(now, last[side]) > 1e-4;
                highest = fmax(highest, now.y);
                last[side] = now;
            }
            assert_true(moving < 2);
        }
        assert_true(highest > 0.13);
        expect_vec3(model_position(P_LEFT_FOOT), 0.1, 0.1, 0, 0.04);
        expect_vec3(model_position(P_RIGHT_FOOT), -0.1, 0.1, 0, 0.04);
    }
}

static void locking_can_be_left_off_or_steered(void **state) {
    (void)state;
    const char *const graphs[] = {FEET("lock: false"),
                                  FEET("legs: [{foot: leftFoot, planted: down}, rightFoot]")};
    for (int i = 0; i < 3; i++) {
        enter("%s", graphs[i > 0]);
        if (i) set("down", (float)(i == 2));
        for (int frame = 0; frame <= 5; frame++) {
            place_hero(0, 0, (i == 2 ? 0.04f : 0.002f) * (float)frame, 0);
            step(TICK);
        }
        expect_near(left_foot().z, i == 2 ? 0 : 0.01, 1e-4);
    }
}

static void a_moving_platform_carries_the_feet(void **state) {
    (void)state;
    lay_ground();
    ground.velocity = (sinew_vec3){0.3f, 2, 0};
    enter(FEET("lock: true"));
    for (int frame = 0; frame < 30; frame++) {
        ground.slope.y = (float)(2 * frame * TICK);
        place_hero((float)(0.3 * frame * TICK), ground.slope.y, 0, 0);
        step(TICK);
        expect_vec3(model_position(P_LEFT_FOOT), 0.1, 0.1, 0, 1e-4);
        expect_near(model_position(P_HIPS).y, 1, 1e-4);
    }
}

#define DANCE "input: {type: clip, clip: dance, loop: true}"

/* A blend above the node keeps a plan from pausing, so each character asks alone. */
static void a_batch_shares_one_call_and_gives_the_same_bits(void **state) {
    (void)state;
    lay_ground();
    ground.slope = (sinew_vec3){0.2f, -0.1f, 0.1f};
    const sinew_graph *graphs[] = {
        studio_graph("root: {type: look_at, bones: [head], target: [1, 1, 1], input: {type: "
                     "foot_placement, corners: true, " DANCE "}}"),
        studio_graph("masks: {none: {hem: 0}}, root: {type: layer, mask: none, over: @dance, base: "
                     "{type: look_at, bones: [head], target: [1, 1, 1], input: {type: "
                     "foot_placement, corners: true, " DANCE "}}}")};
    sinew_matrix poses[2][PUPPET_BONES];
    for (int way = 0; way < 2; way++) {
        sinew_character cast[16];
        for (uint32_t i = 0; i < COUNT(cast); i++)
            expect_ok(sinew_character_create(stage.world,
                                             &(sinew_character_desc){graphs[way], .user = poses},
                                             &cast[i], &last_error));
        steps(20, TICK);
        long allocations = stage.memory.allocations;
        ground.calls = ground.queries = 0;
        step(TICK);
        assert_int_equal(stage.memory.allocations, allocations);
        assert_true(way ? ground.calls == 16 : ground.calls <= 4);
        assert_in_range(ground.queries, 16 * 8, 16 * 10);
        assert_ptr_equal(ground.user, poses);
        memcpy(poses[way], sinew_character_matrices(cast[11]), sizeof poses[way]);
        for (uint32_t i = 0; i < COUNT(cast); i++) sinew_character_destroy(cast[i]);
    }
    assert_memory_equal(poses[0], poses[1], sizeof poses[0]);
}

static void stroll(int from, int to, bool twice) {
    for (int frame = from; frame < to; frame++) {
        place_hero(0.004f * (float)frame, 0, 0, frame);
        expect_ok(sinew_world_update(stage.world, TICK, &last_error));
        for (int i = 0; i <= twice; i++) expect_ok(sinew_world_evaluate(stage.world, &last_error));
        expect_ok(sinew_world_finish(stage.world, &last_error));
        if (twice) local(P_LEFT_FOOT);
    }
}

static void evaluating_again_or_rolling_back_changes_no_bit(void **state) {
    (void)state;
    lay_ground();
    ground.step = 0.15f;
    enter(FEET("lock_height: 0.3, " DANCE));
    sinew_save *save;
    expect_ok(sinew_save_create(NULL, &save, &last_error));
    stroll(0, 20, false);
    expect_ok(sinew_character_save(hero, save, 0, &last_error));
    stroll(20, 28, false);
    sinew_matrix want[PUPPET_BONES];
    memcpy(want, sinew_character_matrices(hero), sizeof want);
    hero = character_of(sinew_character_graph(hero));
    expect_ok(sinew_character_restore(hero, save, 0, &last_error));
    stroll(20, 28, true);
    assert_memory_equal(sinew_character_matrices(hero), want, sizeof want);
    sinew_save_destroy(save);
}

static void the_plain_functions_do_what_the_node_does(void **state) {
    (void)state;
    lay_ground();
    ground.step = 0.15f;
    enter(FEET("lock_height: 0.3, " DANCE));
    sinew_legs *legs;
    sinew_feet *feet;
    expect_ok(sinew_legs_create(&(sinew_legs_desc){.mesh = studio_mesh()}, &legs, &last_error));
    expect_ok(
        sinew_feet_create(legs, &(sinew_feet_options){.lock_height = 0.3f}, &feet, &last_error));
    sinew_legs_destroy(legs);
    sinew_pose *pose = pose_of(studio_mesh());
    sinew_ground_query queries[SINEW_MAX_GROUND_QUERIES];
    for (int frame = 0; frame < 40; frame++) {
        stroll(frame, frame + 1, false);
        uint32_t count;
        expect_ok(sinew_pose_sample(pose, sinew_model_clip(studio_model, 0), (frame + 1) * TICK,
                                    &last_error));
        expect_ok(sinew_feet_ask(feet, pose, sinew_character_placement(hero), TICK, NULL, queries,
                                 &count, &last_error));
        answer(queries, count, NULL);
        expect_ok(sinew_feet_place(feet, pose, queries, 1, &last_error));
        expect_at(place_in(pose, P_RIGHT_FOOT), model_position(P_RIGHT_FOOT), 1e-4);
    }
    expect_error(sinew_feet_place(feet, pose, queries, 1, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "sinew_feet_ask");
    sinew_feet_destroy(feet);
}

static void answer_nonsense(sinew_ground_query *queries, uint32_t count, void *user) {
    static rng r = {1};
    static const float values[] = {NAN, INFINITY, -INFINITY, 0, -1, 0.3f, 0.5f, 1, 1e-30f, 3e38f};
    (void)user;
    for (sinew_ground_query *q = queries; q < queries + count; q++) {
        float picks[7];
        for (int i = 0; i < 7; i++) picks[i] = values[rng_below(&r, COUNT(values))];
        *q = (sinew_ground_query){.length = picks[0],
                                  .hit = true,
                                  .distance = picks[0],
                                  .normal = {picks[1], picks[2], picks[3]},
                                  .velocity = {picks[4], picks[5], picks[6]}};
    }
}

static void no_answer_or_step_breaks_the_pose(void **state) {
    (void)state;
    static const double steps[] = {TICK, 0, 1e-7, TICK, 500, TICK, TICK};
    reopen_world((sinew_world_desc){.ground = answer_nonsense});
    enter(FEET("max_tilt: 90, lock_height: 0.3, " DANCE));
    for (int frame = 0; frame < 700; frame++) {
        float size = frame % 50 ? 1 : 0;
        expect_ok(sinew_character_place(hero,
                                        (sinew_transform){{frame % 90 ? 0 : 1e8f, 0, 0},
                                                          pitch(90 * floor(frame / 100.0)),
                                                          {size, size, 1}},
                                        false, &last_error));
        step(steps[frame % 7]);
        expect_near(apart(model_position(P_LEFT_FOOT), model_position(P_LEFT_SHIN)), 0.4, 1e-3);
        expect_near(model_position(P_HIPS).y, 1, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(on_stairs_and_slopes_a_planted_foot_neither_drifts_nor_sinks),
        STUDIO_TEST(on_level_ground_or_none_the_pose_stays),
        STUDIO_TEST(the_pelvis_drops_for_the_lower_foot),
        STUDIO_TEST(a_leg_that_can_fold_no_further_keeps_its_foot_on_the_ground),
        STUDIO_TEST(a_sole_tilts_to_the_ground_up_to_its_limit),
        STUDIO_TEST(a_planted_foot_holds_until_it_is_dragged),
        STUDIO_TEST(after_a_turn_or_a_push_the_feet_step_back_one_at_a_time),
        STUDIO_TEST(locking_can_be_left_off_or_steered),
        STUDIO_TEST(a_moving_platform_carries_the_feet),
        STUDIO_TEST(a_batch_shares_one_call_and_gives_the_same_bits),
        STUDIO_TEST(evaluating_again_or_rolling_back_changes_no_bit),
        STUDIO_TEST(the_plain_functions_do_what_the_node_does),
        STUDIO_TEST(no_answer_or_step_breaks_the_pose)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
