/* The demo's graph, driven as a game would. */
#include "check.h"
#include "mannequin.h"

#include <math.h>
#include <sinew/io.h>
#include <string.h>

static sinew_graph *graph;
static sinew_world *world;
static uint32_t problem_count;

static void count_problem(const sinew_error *problem, void *user) {
    (void)user;
    print_message("%s\n", problem->message);
    problem_count++;
}

static int load(void **state) {
    (void)state;
    sinew_model *model;
    expect_ok(mannequin_create(&model, &last_error));
    sinew_graph_options options = {.model = model, .report = count_problem};
    expect_ok(sinew_load_graph(LOCOMOTION_GRAPH, &options, &graph, &last_error));
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    sinew_model_release(model);
    return 0;
}

static int unload(void **state) {
    (void)state;
    sinew_world_destroy(world);
    sinew_graph_release(graph);
    return 0;
}

static sinew_character at_speed(float speed) {
    sinew_character c;
    expect_ok(
        sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &c, &last_error));
    expect_ok(sinew_character_set_float(c, "speed", speed, &last_error));
    return c;
}

/* Gives the state that it is in after so many steps of 0.02 s. */
static const char *run(sinew_character c, int steps) {
    for (int i = 0; i < steps; i++) expect_ok(sinew_character_step(c, 0.02, &last_error));
    sinew_state_info info;
    expect_ok(sinew_character_get_state(c, "body", NULL, &info, &last_error));
    return info.name;
}

static void set(sinew_character c, const char *name, bool value) {
    expect_ok(sinew_character_set_bool(c, name, value, &last_error));
}

static sinew_vec3 position(sinew_character c, const char *bone) {
    sinew_matrix matrix;
    expect_ok(sinew_character_locate(c, bone, &matrix, &last_error));
    return sinew_matrix_translation(&matrix);
}

static void expect_playing(sinew_character c, const char *clip, double weight) {
    uint32_t count;
    const sinew_op *ops = sinew_character_plan(c, &count);
    double total = 0;
    for (const sinew_op *op = ops; op < ops + count; op++)
        if (op->kind == SINEW_OP_CLIP && strcmp(sinew_clip_name(op->source), clip) == 0)
            total += op->weight;
    expect_near(total, weight, 1e-5);
}

static void it_loads_cleanly_and_its_state_is_under_2_kib(void **state) {
    (void)state;
    assert_int_equal(problem_count, 0);
    assert_in_range(sinew_graph_state_size(graph), 1, 2047);
}

static void speed_picks_the_gait(void **state) {
    (void)state;
    const float between = 0.25f * MANNEQUIN_WALK_SPEED + 0.75f * MANNEQUIN_RUN_SPEED;
    const float speeds[] = {MANNEQUIN_WALK_SPEED, between, MANNEQUIN_RUN_SPEED, 0};
    const char *clips[] = {"walk", "run", "run", "idle"};
    sinew_character c = at_speed(0);
    for (uint32_t i = 0; i < COUNT(speeds); i++) {
        expect_ok(sinew_character_set_float(c, "speed", speeds[i], &last_error));
        run(c, 20);
        expect_playing(c, clips[i], i == 1 ? 0.75 : 1);
    }
}

/* Both gaits land the left foot at their start, and the right foot halfway. */
static void contacts_are_found_as_the_feet_land(void **state) {
    (void)state;
    const sinew_model *model = sinew_graph_model(graph);
    for (int i = 0; i < 4; i++) {
        const sinew_clip *clip = sinew_model_find_clip(model, i < 2 ? "walk" : "run", NULL);
        double time;
        uint32_t count;
        expect_ok(sinew_clip_find_contacts(clip, sinew_model_mesh(model),
                                           i % 2 ? "RightFoot" : "LeftFoot", true, &time, 1, &count,
                                           &last_error));
        assert_int_equal(count, 1);
        expect_near(
            remainder(time - (i % 2) * sinew_clip_duration(clip) / 2, sinew_clip_duration(clip)), 0,
            0.05);
    }
}

static void a_standing_jump_crouches_flies_and_lands(void **state) {
    (void)state;
    sinew_character c = at_speed(0);
    expect_ok(sinew_character_trigger(c, "jump", &last_error));
    assert_string_equal(run(c, 15), "crouch");
    assert_string_equal(run(c, 1), "air");
    set(c, "grounded", false);
    assert_string_equal(run(c, 100), "air");
    expect_playing(c, "jump", 1);
    set(c, "grounded", true);
    assert_string_equal(run(c, 1), "land");
    assert_string_equal(run(c, 35), "idle");
}

static void a_running_jump_leaps_at_once_and_runs_on(void **state) {
    (void)state;
    sinew_character c = at_speed(MANNEQUIN_RUN_SPEED);
    run(c, 20);
    expect_ok(sinew_character_trigger(c, "jump", &last_error));
    assert_string_equal(run(c, 1), "air");
    set(c, "grounded", false);
    run(c, 29);
    expect_playing(c, "leap", 1);
    set(c, "grounded", true);
    assert_string_equal(run(c, 1), "move");
}

static void waving_raises_one_arm_and_leaves_the_rest(void **state) {
    (void)state;
    sinew_character plain = at_speed(2), waving = at_speed(2);
    set(waving, "waving", true);
    run(plain, 40);
    run(waving, 40);
    assert_true(position(waving, "RightHand").y > position(plain, "RightHand").y + 0.3f);
    const char *others[] = {"LeftHand", "LeftFoot", "RightFoot"};
    for (uint32_t i = 0; i < COUNT(others); i++) {
        sinew_vec3 want = position(plain, others[i]);
        expect_vec3(position(waving, others[i]), want.x, want.y, want.z, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loads_cleanly_and_its_state_is_under_2_kib),
        cmocka_unit_test(speed_picks_the_gait),
        cmocka_unit_test(contacts_are_found_as_the_feet_land),
        cmocka_unit_test(a_standing_jump_crouches_flies_and_lands),
        cmocka_unit_test(a_running_jump_leaps_at_once_and_runs_on),
        cmocka_unit_test(waving_raises_one_arm_and_leaves_the_rest),
    };
    return cmocka_run_group_tests(tests, load, unload);
}
