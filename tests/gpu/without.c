/* What holds with no Vulkan driver: the refusal, and the core's side of running plans elsewhere. */
#include "harness.h"

#include <sinew/gpu.h>

static void creating_says_why_it_cannot(void **state) {
    (void)state;
    sinew_gpu *gpu = (sinew_gpu *)&gpu;
    expect_error(sinew_gpu_create(NULL, &gpu, &last_error), SINEW_ERROR_UNSUPPORTED, "Vulkan");
    puts(last_error.message);
    assert_null(gpu);
    sinew_gpu_destroy(gpu);
    sinew_gpu_crowd_destroy(NULL);
    assert_string_equal(sinew_gpu_reason_name(SINEW_GPU_REASON_KEPT_POSE), "kept_pose");
    assert_null(sinew_gpu_reason_name(SINEW_GPU_REASON_KEPT_POSE + 1));
}

static double hip_of(sinew_character character) {
    return sinew_character_matrices(character)[HIP].rows[0][3];
}

static void only_the_listed_and_their_leaders_are_evaluated(void **state) {
    (void)state;
    const sinew_graph *graph = graph_of("root: " LOOP);
    sinew_character listed = character_of(graph), leader = character_of(graph),
                    follower = character_of(graph), other = character_of(graph), on_caller;
    expect_ok(sinew_character_create(stage.world,
                                     &(sinew_character_desc){.graph = graph, .on_caller = true},
                                     &on_caller, &last_error));
    expect_ok(sinew_character_follow(follower, leader, &last_error));
    expect_ok(sinew_world_update(stage.world, 0.25, &last_error));
    const sinew_character some[] = {listed, follower, listed};
    expect_ok(sinew_world_evaluate_only(stage.world, some, COUNT(some), &last_error));
    expect_ok(sinew_world_finish(stage.world, &last_error));
    expect_near(hip_of(listed), 0.25, 1e-5);
    expect_near(hip_of(follower), 0.25, 1e-5);
    expect_near(hip_of(other), 0, 1e-5);
    expect_near(hip_of(on_caller), 0, 1e-5);

    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_near(hip_of(other), 0.25, 1e-5);
    expect_near(hip_of(on_caller), 0.25, 1e-5);

    expect_ok(sinew_world_begin(stage.world, 0, &last_error));
    expect_error(sinew_world_evaluate_only(stage.world, some, 1, &last_error), SINEW_ERROR_BUSY,
                 "sinew_world_end");
    expect_ok(sinew_world_end(stage.world, &last_error));
    sinew_character_destroy(follower);
    expect_error(sinew_world_evaluate_only(stage.world, some, COUNT(some), &last_error),
                 SINEW_ERROR_NOT_FOUND, "characters[1]");
}

static void nothing_is_eased_from_a_pose_that_was_not_published(void **state) {
    (void)state;
    start("root: @ramp2");
    sinew_evaluation plan;
    expect_ok(sinew_world_update(stage.world, 1, &last_error));
    expect_ok(sinew_character_take_plan(hero, &plan, &last_error));
    expect_ok(sinew_world_finish(stage.world, &last_error));
    assert_int_equal(plan.op_count, 1);
    expect_near(plan.ops->time, 1, 1e-9);

    sinew_pacing pacing = {.rate = 4, .interpolate = true};
    expect_ok(sinew_character_set_pacing(hero, &pacing, &last_error));
    expect_ok(sinew_character_set_turn(hero, 0, &last_error));
    step(0.1);
    expect_x(1.1);
    expect_ok(sinew_character_take_plan(hero, &plan, &last_error));
    assert_null(plan.ops);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_says_why_it_cannot),
        GRAPH_TEST(only_the_listed_and_their_leaders_are_evaluated),
        GRAPH_TEST(nothing_is_eased_from_a_pose_that_was_not_published)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
