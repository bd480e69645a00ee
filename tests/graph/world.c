/* Worlds and the lives of their characters: phases, threads, handles and refusals. */
#include "everything.h"
#include "gym.h"
#include "puppet.h"

enum { CROWD = 150, FRAMES = 60 };
typedef enum driving { STEPS, PHASES, ONE_BY_ONE, UNSEEN } driving;

static uint64_t fold(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}

typedef struct outcome {
    uint64_t poses, events;
} outcome;

static void fold_event(const sinew_event *event, void *user) {
    char text[128];
    snprintf(text, sizeof text, "%u %s", event->character.index, event->machine);
    append_event(text, sizeof text, event);
    *(uint64_t *)user = fold(*(uint64_t *)user, text, strlen(text));
}

static outcome run_crowd(const sinew_graph *graph, sinew_world_desc desc, driving how) {
    outcome result = {0};
    desc.on_event = fold_event;
    desc.user = &result.events;
    sinew_world *world;
    expect_ok(sinew_world_create(&desc, &world, &last_error));
    sinew_character crowd[CROWD];
    for (uint32_t i = 0; i < CROWD; i++)
        expect_ok(sinew_character_create(world, &(sinew_character_desc){.graph = graph, .seed = i},
                                         &crowd[i], &last_error));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < CROWD; i++) {
            drive(crowd[i], i, frame);
            if (how == ONE_BY_ONE) expect_ok(sinew_character_step(crowd[i], 0.04, &last_error));
        }
        if (how == STEPS) expect_ok(sinew_world_step(world, 0.04, &last_error));
        if (how == PHASES || how == UNSEEN) {
            expect_ok(sinew_world_update(world, 0.04, &last_error));
            for (int i = 0; how == PHASES && i < 2; i++)
                expect_ok(sinew_world_evaluate(world, &last_error));
            expect_ok(sinew_world_finish(world, &last_error));
        }
        for (uint32_t i = 0; i < CROWD; i++) {
            result.poses = fold(result.poses, sinew_character_matrices(crowd[i]),
                                sizeof(sinew_matrix[BONE_COUNT]));
            result.poses =
                fold(result.poses, sinew_character_morph_weights(crowd[i]), sizeof(float[2]));
        }
    }
    sinew_world_destroy(world);
    return result;
}

static void expect_same(outcome got, outcome want) {
    assert_int_equal(got.poses, want.poses);
    assert_int_equal(got.events, want.events);
}

static void phases_and_single_steps_equal_a_step(void **state) {
    (void)state;
    sinew_graph *graph = graph_of("%s", everything);
    outcome want = run_crowd(graph, (sinew_world_desc){0}, STEPS);
    expect_same(run_crowd(graph, (sinew_world_desc){0}, PHASES), want);
    expect_same(run_crowd(graph, (sinew_world_desc){0}, ONE_BY_ONE), want);
    outcome unseen = run_crowd(graph, (sinew_world_desc){0}, UNSEEN);
    assert_int_equal(unseen.events, want.events);
    assert_int_not_equal(unseen.poses, want.poses);
}

static void *run_backwards(sinew_task_fn task, void *context, uint32_t count, void *user) {
    while (count-- > 0) task(context, count);
    return user;
}

static void wait_for_nothing(void *ticket, void *user) {
    (void)ticket;
    (void)user;
}

static void threads_and_instruction_sets_give_the_same_bits(void **state) {
    (void)state;
    sinew_graph *graph = graph_of("%s", everything);
    outcome want = run_crowd(graph, (sinew_world_desc){0}, STEPS);
    expect_same(run_crowd(graph, (sinew_world_desc){.threads = 4}, STEPS), want);
    expect_same(run_crowd(graph, (sinew_world_desc){.threads = 3}, PHASES), want);
    sinew_job_system jobs = {run_backwards, wait_for_nothing, .worker_count = 5};
    expect_same(run_crowd(graph, (sinew_world_desc){.jobs = &jobs}, STEPS), want);
    for (sinew_isa isa = SINEW_ISA_SCALAR; sinew_isa_name(isa); isa++) {
        if (sinew_isa_available(isa))
            expect_same(run_crowd(graph, (sinew_world_desc){.isa = isa}, STEPS), want);
    }
}

static bool has_type(const sinew_graph *graph, const sinew_node_type *type) {
    for (uint32_t i = 0; sinew_graph_get_node(graph, i).type; i++) {
        if (sinew_graph_get_node(graph, i).type == type) return true;
    }
    return false;
}

static void the_shared_graphs_have_every_type_of_node(void **state) {
    (void)state;
    puppet p;
    sinew_model *model;
    sinew_graph *graph = graph_of("%s", everything), *human;
    puppet_describe(&p, 1, false);
    expect_ok(puppet_model(&p, &stage.allocator, &model, &last_error));
    expect_ok(puppet_graph(model, &human, &last_error));
    keep_graph(human);
    const sinew_graph *gym = keep_graph(make_gym_graph(model));
    sinew_model_release(model);
    const sinew_node_type *type;
    for (uint32_t i = 0; (type = sinew_builtin_node_type(i)); i++) {
        if (!has_type(graph, type) && !has_type(human, type) && !has_type(gym, type))
            fail_msg("they lack %s", type->name);
    }
}

static void a_bad_step_or_phase_is_refused_and_moves_nothing(void **state) {
    (void)state;
    start("root: @ramp");
    static const double bad[] = {-1e-9, NAN, INFINITY};
    for (uint32_t i = 0; i < COUNT(bad); i++) {
        expect_error(sinew_world_step(stage.world, bad[i], &last_error),
                     SINEW_ERROR_INVALID_ARGUMENT, "dt");
        expect_error(sinew_world_update(stage.world, bad[i], &last_error),
                     SINEW_ERROR_INVALID_ARGUMENT, "dt");
        expect_error(sinew_character_step(hero, bad[i], &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                     "dt");
    }
    expect_error(sinew_world_step(NULL, 0, &last_error), SINEW_ERROR_INVALID_ARGUMENT, "world");
    expect_error(sinew_world_finish(stage.world, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "no update");
    expect_ok(sinew_world_update(stage.world, 0.25, &last_error));
    expect_error(sinew_world_update(stage.world, 1, &last_error), SINEW_ERROR_BUSY,
                 "sinew_world_finish");
    expect_error(sinew_world_step(stage.world, 1, &last_error), SINEW_ERROR_BUSY,
                 "sinew_world_finish");
    expect_x(0);
    expect_near(local(HIP).translation.x, 0.25, 1e-6);
    expect_ok(sinew_world_finish(stage.world, &last_error));
    expect_xs(0, 0.25);
}

static void characters_come_and_go_between_the_phases(void **state) {
    (void)state;
    start("root: @ramp");
    sinew_character gone = character_of(graph_of("root: " MACHINE("states: {a: @x0}")));
    expect_ok(sinew_world_update(stage.world, 0.25, &last_error));
    sinew_character_destroy(gone);
    sinew_character late = character_of(graph_of("root: @x3"));
    expect_ok(sinew_character_set_graph(hero, graph_of("root: @fast"), &last_error));
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_ok(sinew_world_finish(stage.world, &last_error));
    expect_events("enter a");
    expect_x(2.5);
    hero = late;
    expect_x(3);
}

static void a_stale_handle_is_an_error_even_when_its_place_is_reused(void **state) {
    (void)state;
    start(PARAMS "root: @x1");
    sinew_character stale = hero;
    sinew_character_destroy(stale);
    start(PARAMS "root: @x2");
    assert_int_equal(hero.index, stale.index);
    const sinew_character handles[] = {stale, {0}, {stage.world, 0, 0}, {stage.world, 77, 1}};
    for (uint32_t i = 0; i < COUNT(handles); i++) {
        sinew_character c = handles[i];
        sinew_matrix matrix;
        const sinew_result results[] = {
            sinew_character_step(c, 1, NULL),
            sinew_character_reset(c, NULL),
            sinew_character_set_float(c, "v", 1, NULL),
            sinew_character_play(c, "a", NULL, NULL),
            sinew_character_pause(c, true, NULL),
            sinew_character_seek(c, NULL, 0, NULL),
            sinew_character_override(c, NULL, 0, NULL),
            sinew_character_stop(c, 0, NULL),
            sinew_character_snapshot(c, "a", NULL, NULL),
            sinew_character_edit(c, edit_of_hero(), NULL),
            sinew_character_locate(c, "hip", &matrix, NULL),
            sinew_character_set_graph(c, sinew_character_graph(hero), NULL),
            sinew_character_get_player(c, NULL, &(sinew_player_info){0}, NULL)};
        for (uint32_t k = 0; k < COUNT(results); k++)
            assert_int_equal(results[k], SINEW_ERROR_NOT_FOUND);
        assert_false(sinew_character_exists(c) || sinew_character_matrices(c) ||
                     sinew_character_graph(c) || sinew_character_plan(c, NULL) ||
                     sinew_character_dump_text(c, NULL, 0));
        sinew_character_destroy(c);
    }
    assert_int_equal(sinew_world_character_count(stage.world), 1);
    expect_xs(0.1, 2);
}

static void a_character_needs_one_source_and_a_mesh_that_fits(void **state) {
    (void)state;
    sinew_character_desc desc = {0};
    expect_error(sinew_character_create(stage.world, &desc, &hero, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "graph or a model");
    desc = (sinew_character_desc){.graph = graph_of("root: @x1"), .model = stage_model()};
    expect_error(sinew_character_create(stage.world, &desc, &hero, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "graph or a model");
    desc = (sinew_character_desc){.graph = desc.graph, .mesh = simple_mesh()};
    expect_error(sinew_character_create(stage.world, &desc, &hero, &last_error),
                 SINEW_ERROR_MISMATCH, "skeleton");
    assert_null(hero.world);
    assert_int_equal(sinew_world_character_count(stage.world), 0);
}

static void a_mesh_with_more_bones_plays_every_node(void **state) {
    (void)state;
    sinew_bone bones[BONE_COUNT + 12];
    char names[12][4];
    for (int i = 0; i < BONE_COUNT; i++) bones[i] = sinew_mesh_get_bone(stage.mesh, MESH_BONE(i));
    for (int i = 0; i < 12; i++) {
        snprintf(names[i], sizeof names[i], "%c", 'a' + i);
        bones[BONE_COUNT + i] = bone_at(names[i], HIP, 0, 0, 1);
    }
    start("%s", everything);
    sinew_character larger;
    sinew_character_desc desc = {.graph = sinew_character_graph(hero),
                                 .mesh =
                                     mesh_of(sinew_mesh_skeleton(stage.mesh), bones, COUNT(bones))};
    expect_ok(sinew_character_create(stage.world, &desc, &larger, &last_error));
    for (uint32_t frame = 0; frame < 200; frame++) {
        drive(hero, 1, frame);
        drive(larger, 1, frame);
        step(0.04);
        const sinew_matrix *matrices = sinew_character_matrices(larger);
        for (int i = 0; i < BONE_COUNT; i++) {
            sinew_vec3 want = model_position(i);
            expect_vec3(sinew_matrix_translation(&matrices[i]), want.x, want.y, want.z, 1e-3);
        }
        expect_vec3(sinew_matrix_translation(&matrices[COUNT(bones) - 1]), hip_x(), 1, 1, 1e-3);
    }
}

static void a_reset_keeps_parameters_overrides_and_the_place(void **state) {
    (void)state;
    start(PARAMS "root: " MACHINE("states: {a: {type: clip, clip: ramp, rate: v}, b: @x3}"));
    set("v", 2);
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "ramp", .with = "fast"}, 1,
                                       &last_error));
    expect_ok(sinew_character_place(hero, (sinew_transform){{0, 0, 5}, yaw(90), {1, 1, 1}}, false,
                                    &last_error));
    expect_error(
        sinew_character_place(hero, (sinew_transform){.translation.x = NAN}, false, &last_error),
        SINEW_ERROR_BAD_DATA, "finite");
    play("b", 1);
    step(0.25);
    play("b", 0);
    for (int i = 0; i < 2; i++) expect_ok(sinew_character_reset(hero, &last_error));
    expect_x(0);
    expect_xs(0.05, 1);
    expect_events("end a>b!, enter a");

    sinew_matrix matrix;
    expect_ok(sinew_character_locate(hero, "hand", &matrix, &last_error));
    expect_vec3(sinew_matrix_translation(&matrix), 0, 4, 1, 1e-5);
    expect_ok(sinew_character_locate(hero, "grip", &matrix, &last_error));
    expect_vec3(sinew_matrix_translation(&matrix), 1, 4, 1, 1e-5);
    expect_error(sinew_character_locate(hero, "hnad", &matrix, &last_error), SINEW_ERROR_NOT_FOUND,
                 "Did you mean");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(phases_and_single_steps_equal_a_step),
        GRAPH_TEST(threads_and_instruction_sets_give_the_same_bits),
        GRAPH_TEST(the_shared_graphs_have_every_type_of_node),
        GRAPH_TEST(a_bad_step_or_phase_is_refused_and_moves_nothing),
        GRAPH_TEST(characters_come_and_go_between_the_phases),
        GRAPH_TEST(a_stale_handle_is_an_error_even_when_its_place_is_reused),
        GRAPH_TEST(a_character_needs_one_source_and_a_mesh_that_fits),
        GRAPH_TEST(a_mesh_with_more_bones_plays_every_node),
        GRAPH_TEST(a_reset_keeps_parameters_overrides_and_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
