/* Making graphs from C, and listing what they hold. */
#include "harness.h"

static sinew_builder *new_builder(void) {
    sinew_builder *builder;
    expect_ok(
        sinew_builder_create(&(sinew_builder_desc){.model = stage_model()}, &builder, &last_error));
    return builder;
}

static sinew_graph *finish(const sinew_builder *builder) {
    sinew_graph *graph;
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error));
    return keep_graph(graph);
}

static void a_graph_from_c_equals_the_one_from_a_file(void **state) {
    (void)state;
    sinew_builder *builder = new_builder();
    sinew_item_set_number(sinew_builder_top(builder), "sinew", SINEW_GRAPH_VERSION);
    sinew_item_set_number(sinew_builder_add_param(builder, "v", SINEW_PARAM_FLOAT), "default", 2);
    sinew_item *machine = sinew_item_node(sinew_builder_top(builder), "root", "state_machine");
    sinew_item_set_text(machine, "name", "main");
    sinew_item_set_text(sinew_item_add_state(machine, "a", "clip"), "clip", "x0");
    sinew_item *b = sinew_item_add_state(machine, "b", "clip");
    sinew_item_set_text(b, "clip", "x10");
    sinew_item_add_transition(machine, "a", "b", "v > 1", 0.2);
    sinew_graph *first = finish(builder);
    sinew_item_set_text(b, "clip", "x20");
    sinew_graph *second = finish(builder);
    sinew_builder_destroy(builder);

    sinew_graph *loaded = graph_of("params: {v: {type: float, default: 2}}, root: " MACHINE(
        "states: {a: @x0, b: @x10}, "
        "transitions: [{from: a, to: b, when: 'v > 1', duration: 0.2}]"));
    assert_int_equal(sinew_graph_hash(first), sinew_graph_hash(loaded));
    assert_int_not_equal(sinew_graph_hash(first), sinew_graph_hash(second));
    hero = character_of(first);
    expect_xs(0.05, 2.5);
    hero = character_of(second);
    expect_xs(0.05, 5);
}

static void a_clip_from_outside_the_model_is_kept_alive(void **state) {
    (void)state;
    sinew_track track =
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 4, 0, 0));
    sinew_clip *clip;
    expect_ok(sinew_clip_create(
        &(sinew_clip_desc){.mesh = stage.mesh, .tracks = &track, .track_count = 1}, &clip,
        &last_error));
    sinew_builder *builder = new_builder();
    sinew_item_set_text(sinew_item_node(sinew_builder_top(builder), "root", "clip"), "clip",
                        "ramp");
    sinew_builder_add_clip(builder, "ramp", clip_with(simple_mesh(), track));
    sinew_graph *graph;
    expect_error(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error),
                 SINEW_ERROR_MISMATCH, "clips.ramp: ");
    sinew_item_set_bool(sinew_builder_add_clip(builder, "ramp", clip), "loop", true);
    sinew_clip_release(clip);
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error));
    sinew_builder_destroy(builder);
    hero = character_of(graph);
    sinew_graph_release(graph);
    expect_xs(1.25, 1);
}

static void items_are_written_read_and_removed(void **state) {
    (void)state;
    sinew_builder *builder = new_builder();
    sinew_item *object = sinew_item_object(sinew_builder_top(builder), "a"),
               *list = sinew_item_list(object, "b");
    sinew_item_set_null(list, NULL);
    sinew_item_set_bool(list, NULL, true);
    sinew_item_set_text(sinew_item_list(object, "b"), NULL, "words");
    sinew_item_remove(list, sinew_item_first(list));
    sinew_item_set_number(list, NULL, 2.5);

    const sinew_item *item = sinew_item_first(sinew_item_get(object, "b"));
    assert_int_equal(sinew_item_get_kind(item), SINEW_ITEM_BOOL);
    expect_near(sinew_item_number(item), 1, 0);
    assert_null(sinew_item_text(item));
    assert_string_equal(sinew_item_text(item = sinew_item_next(item)), "words");
    expect_near(sinew_item_number(item = sinew_item_next(item)), 2.5, 0);
    assert_null(sinew_item_next(item));
    assert_null(sinew_item_get(list, "b"));
    assert_string_equal(sinew_item_key(list), "b");
    char path[16];
    size_t length = sinew_item_path(item, path, sizeof path);
    assert_int_equal(length, strlen(path));
    assert_string_equal(path, "a.b[2]");
    assert_int_equal(sinew_item_path(item, path, 4), length);
    assert_int_equal(strlen(path), 3);
    sinew_builder_destroy(builder);
}

static void expect_mistake(const sinew_builder *builder, sinew_result code, const char *text) {
    sinew_graph *graph;
    expect_error(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error), code, text);
    assert_null(graph);
}

static void a_mistake_is_reported_when_the_builder_is_finished(void **state) {
    (void)state;
    start("root: " MACHINE("states: {idle: @x0, walk: @x1}"));
    sinew_builder *builder = edit_of_hero();
    sinew_item *nothing = sinew_builder_find_node(builder, "mian");
    sinew_item_set_text(sinew_item_add_state(nothing, "a", "clip"), "clip", "x0");
    sinew_item_add_transition(nothing, "a", "b", NULL, 0);
    sinew_item_remove_state(nothing, "a");
    sinew_item_remove_transitions(nothing, "a", "b");
    expect_mistake(builder, SINEW_ERROR_NOT_FOUND, "Did you mean \"main\"?");

    sinew_item_add_state(sinew_builder_find_node(builder = edit_of_hero(), "main"), "walk", "clip");
    expect_mistake(builder, SINEW_ERROR_INVALID_ARGUMENT,
                   "root.states: there is a state \"walk\" already");
    sinew_item_remove_state(sinew_builder_find_node(builder = edit_of_hero(), "main"), "wallk");
    expect_mistake(builder, SINEW_ERROR_NOT_FOUND, "Did you mean \"walk\"?");
    sinew_item_remove_transitions(sinew_builder_find_node(builder = edit_of_hero(), "main"), "idle",
                                  "walk");
    expect_mistake(builder, SINEW_ERROR_NOT_FOUND, "no transition from \"idle\" to \"walk\"");
    sinew_item_set_number(sinew_builder_find_node(builder = edit_of_hero(), "main"), "max_active",
                          NAN);
    expect_mistake(builder, SINEW_ERROR_INVALID_ARGUMENT,
                   "root.max_active: the number is not finite");
    sinew_item_set_bool(sinew_builder_top(builder = edit_of_hero()), NULL, true);
    expect_mistake(builder, SINEW_ERROR_INVALID_ARGUMENT, "no list");
    sinew_builder_add_param(builder = edit_of_hero(), "v", 99);
    expect_mistake(builder, SINEW_ERROR_INVALID_ARGUMENT, "unknown type");

    sinew_item *item = sinew_builder_top(builder = edit_of_hero());
    for (int i = 0; i <= SINEW_MAX_ITEM_DEPTH; i++) item = sinew_item_object(item, "a");
    assert_null(item);
    expect_mistake(builder, SINEW_ERROR_LIMIT, "");
}

static void a_graph_lists_its_parts(void **state) {
    (void)state;
    sinew_graph *graph = graph_of("params: {v: 0.5, aim: [1, 2, 3]}, "
                                  "clips: {spare: x3, ramp: {loop: true}}, poses: {p: @x1}, "
                                  "root: {type: mix, name: top, weights: [v, 'aim.y', '1 - v'], "
                                  "inputs: [@ramp, {type: cached, pose: p}, null]}");
    assert_ptr_equal(sinew_graph_model(graph), stage_model());
    sinew_param_info aim = sinew_graph_get_param(graph, 1);
    assert_string_equal(aim.name, "aim");
    assert_true(aim.type == SINEW_PARAM_VECTOR && aim.size == 3 && aim.defaults[2] == 3);
    assert_null(sinew_graph_get_param(graph, 2).name);

    static const char *const clips[] = {"spare", "ramp", "x1"}, *const types[] = {"mix", "clip",
                                                                                  "cached", "clip"};
    for (uint32_t i = 0; i < 3; i++) {
        sinew_graph_clip_info clip = sinew_graph_get_clip(graph, i);
        assert_string_equal(clip.name, clips[i]);
        assert_true(clip.used == (i > 0) && clip.loop == (i == 1));
    }
    assert_null(sinew_graph_get_clip(graph, 3).name);
    for (uint32_t i = 0; i < 4; i++) {
        assert_string_equal(sinew_graph_get_node(graph, i).type->name, types[i]);
        assert_int_equal(sinew_graph_get_node(graph, i).parent, i % 3 ? 0 : SINEW_NONE);
    }
    assert_null(sinew_graph_get_node(graph, 4).type);
    assert_string_equal(sinew_graph_get_node(graph, 0).name, "top");
    assert_ptr_equal(sinew_graph_get_node(graph, 0).item,
                     sinew_item_get(sinew_graph_top(graph), "root"));
    assert_string_equal(sinew_item_text(sinew_graph_get_expression(graph, 0)), "1 - v");
    assert_null(sinew_graph_get_expression(graph, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_graph_from_c_equals_the_one_from_a_file),
        GRAPH_TEST(a_clip_from_outside_the_model_is_kept_alive),
        GRAPH_TEST(items_are_written_read_and_removed),
        GRAPH_TEST(a_mistake_is_reported_when_the_builder_is_finished),
        GRAPH_TEST(a_graph_lists_its_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
