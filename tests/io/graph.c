/* Graph files: their JSON, the files that they name, and their errors. */
#include "fixture.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOD "'root': {'type': 'clip', 'clip': 'nod'}"

static sinew_graph_options how;
static sinew_graph *graph;
static char problems[4096];
static int error_count;

static void keep_problem(const sinew_error *problem, void *user) {
    assert_ptr_equal(user, problems);
    size_t used = strlen(problems);
    snprintf(problems + used, sizeof problems - used, "%s\n", problem->message);
    error_count += problem->code != SINEW_OK;
}

static void expect_problem(const char *text) {
    if (!strstr(problems, text)) fail_msg("no \"%s\" in:\n%s", text, problems);
}

static int begin(void **state) {
    fixture_begin(state);
    write_file("hero.glb", glb_of(add_character()));
    write_file("take.bvh", blob_of(two_joint_bvh));
    how = (sinew_graph_options){.load = &options, .report = keep_problem, .user = problems};
    return 0;
}

static void forget_load(void) {
    sinew_graph_release(graph);
    graph = NULL;
    problems[0] = 0;
    error_count = 0;
}

static int end(void **state) {
    forget_load();
    return fixture_end(state);
}

static const char *quoted(const char *text) {
    char *copy = (char *)text_of("%s", text);
    for (char *at = copy; (at = strchr(at, '\''));) *at = '"';
    return copy;
}

static const char *document(const char *rest) {
    return quoted(text_of("{'sinew': 1, 'model': 'hero.glb', %s}", rest));
}

static sinew_result try_path(const char *path) {
    forget_load();
    sinew_result result = sinew_load_graph(path, &how, &graph, &last_error);
    assert_true(result ? !graph && error_count > 0 : graph && error_count == 0);
    if (result) assert_memory_equal(last_error.message, text_of("%s: ", path), strlen(path) + 2);
    return result;
}

static sinew_result try_text(const char *text) {
    return try_path(write_file("g.json", blob_of(quoted(text))));
}

static sinew_result try_memory(blob file) {
    forget_load();
    return sinew_load_graph_memory(file.bytes, file.size, "g.json", &how, &graph, &last_error);
}

static sinew_vec3 hips_after(double seconds) {
    sinew_world *world;
    sinew_character character;
    sinew_matrix hips;
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    expect_ok(sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &character,
                                     &last_error));
    expect_ok(sinew_world_step(world, seconds, &last_error));
    expect_ok(sinew_character_locate(character, "hips", &hips, &last_error));
    sinew_world_destroy(world);
    return sinew_matrix_translation(&hips);
}

static void a_graph_plays_the_model_beside_it(void **state) {
    (void)state;
    expect_ok(try_text(document("'$schema': 'x', " NOD)));
    expect_vec3(hips_after(0.25), 0, 1, 0.5, 1e-6);

    const char *folder = path_of("");
    const char *name = strrchr(text_of("%.*s", (int)strlen(folder) - 1, folder), '/') + 1;
    const char *ways[] = {text_of("../%s/hero.glb", name), text_of("..\\\\%s\\\\hero.glb", name),
                          path_of("hero.glb")};
    for (uint32_t i = 0; i < COUNT(ways); i++)
        expect_ok(try_text(replaced(document(NOD), "hero.glb", ways[i])));
}

static void keys_keep_their_order(void **state) {
    (void)state;
    expect_ok(try_text(document("'params': {'z': 1, 'a': true, 'm': 'trigger'}, " NOD)));
    const char *names[] = {"z", "a", "m"};
    for (uint32_t i = 0; i < 3; i++)
        assert_string_equal(sinew_graph_get_param(graph, i).name, names[i]);
}

static void comments_commas_marks_and_locales_change_nothing(void **state) {
    (void)state;
    const char *plain = document("'$schema': 'a//b/*\\'c,]', 'params': {'v': [0.5, 2, 3]}, " NOD);
    expect_ok(try_text(plain));
    uint64_t hash = sinew_graph_hash(graph);
    assert_string_equal(sinew_item_text(sinew_item_get(sinew_graph_top(graph), "$schema")),
                        "a//b/*\"c,]");

    const char *loose =
        replaced(replaced(plain, "3]}", "3, /* ' */ ], // } \xc3\xa9\r\n}"), "nod\"}", "nod\",},");
    expect_ok(try_text(text_of("\xEF\xBB\xBF/** first **/\n%s // last", loose)));
    assert_int_equal(sinew_graph_hash(graph), hash);

    for (size_t high = 0; high < 2; high++) {
        blob wide = {scratch(2 * strlen(plain) + 2), 2 * strlen(plain) + 2};
        wide.bytes[high] = 0xFE;
        wide.bytes[1 - high] = 0xFF;
        for (size_t i = 0; plain[i]; i++) wide.bytes[2 * i + 3 - high] = (uint8_t)plain[i];
        expect_ok(try_path(write_file("g.json", wide)));
        assert_int_equal(sinew_graph_hash(graph), hash);
    }

    if (!use_decimal_comma()) return;
    sinew_result result = try_text(plain);
    setlocale(LC_NUMERIC, "C");
    expect_ok(result);
    assert_int_equal(sinew_graph_hash(graph), hash);
}

static void bad_text_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "empty"},
        {"[1]", "one JSON object"},
        {"{\n/* a\n\xc3\xa9\xc3\xa9 */ ?}", "line 3, column 7"},
        {"{'sinew': 1,\n'sinew': 1}", "line 2, column 7: bad JSON: duplicate"},
        {"{'sinew': 1, /* open", "line 1, column 14: bad JSON: this comment never ends"},
        {"{'sinew': [,]}", "column 12"},
        {"{'sinew': [1,,]}", "bad JSON"},
        {"{'sinew': 1e999}", "overflow"},
        {"{'sinew': 'a\\u0000'}", "cannot hold \\u0000"},
        {"{'sinew': 1} 2", "bad JSON"},
        {"{'model': 'hero.glb', " NOD "}", "\"sinew\" is missing"},
        {"{'sinew': 1, " NOD "}", "\"model\" is missing"},
        {"{'sinew': 1, 'model': 3, " NOD "}", "model: expected a path"},
        {"{'sinew': 1, 'model': '', " NOD "}", "model: the path is empty"}};
    for (uint32_t i = 0; i < COUNT(cases); i++)
        expect_error(try_text(cases[i][0]), SINEW_ERROR_BAD_DATA, cases[i][1]);
    expect_error(try_text(replaced(document(NOD), "hero", "gone")), SINEW_ERROR_NOT_FOUND,
                 "gone.glb: no such file");
    expect_error(try_text(replaced(document(NOD), "1", "2")), SINEW_ERROR_UNSUPPORTED, "version 2");

    char *deep = scratch(601);
    memset(deep, '[', 300);
    memset(deep + 300, ']', 300);
    expect_error(try_text(document(text_of("'root': %s", deep))), SINEW_ERROR_LIMIT, "nested");
}

static void no_truncation_loads(void **state) {
    (void)state;
    const char *whole =
        document("/* a */ 'params': {'s': [1, 2, 3,],}, // b\n'$schema': '\\\\', " NOD);
    how.model = load_path(path_of("hero.glb"));
    expect_ok(try_memory(blob_of(whole)));
    for (size_t size = 1; size < strlen(whole); size++) {
        uint8_t *part = malloc(size);
        assert_non_null(part);
        memcpy(part, whole, size);
        sinew_model *model;
        sinew_result as_graph = try_memory((blob){part, size});
        sinew_result as_model = sinew_load_memory(part, size, "g.json", NULL, &model, NULL);
        free(part);
        expect_error(as_graph, SINEW_ERROR_BAD_DATA, "g.json: line ");
        assert_int_not_equal(as_model, SINEW_OK);
    }
}

static void clips_are_found_among_their_own_files(void **state) {
    (void)state;
    /* In its "nod" the hips go three times as far as in the model's. */
    add_floats("VEC3", 0, 1, 0, 0, 1, 6);
    write_file(
        "more.glb",
        glb_of("'nodes':[{'name':'hips','children':[1]},{'name':'head'}],'animations':["
               "{'name':'nod','samplers':[{'input':5,'output':9}],'channels':[{'sampler':0,"
               "'target':{'node':0,'path':'translation'}}]},"
               "{'name':'other','samplers':[{'input':5,'output':6}],'channels':[{'sampler':0,"
               "'target':{'node':0,'path':'translation'}}]}]"));
    expect_ok(try_text(document("'clips': {'nod': {'file': 'more.glb'}}, " NOD)));
    expect_vec3(hips_after(0.5), 0, 1, 3, 1e-6);
    expect_ok(try_text(document("'clips': {'nod': {'file': 'more.glb', 'name': 'other'}}, " NOD)));
    expect_vec3(hips_after(0.5), 0, 1, 1, 1e-6);
    expect_error(try_text(document("'clips': {'othr': {'file': 'more.glb'}}, " NOD)),
                 SINEW_ERROR_NOT_FOUND, "Did you mean \"other\"?");
    assert_int_equal(error_count, 1);

    /* A file's only clip needs no name, but a wrong name is still wrong. */
    expect_ok(try_text(document("'clips': {'a': {'file': 'take.bvh'}}, " NOD)));
    assert_string_equal(sinew_clip_name(sinew_graph_get_clip(graph, 0).clip), "take");
    expect_error(try_text(document("'clips': {'a': {'file': 'take.bvh', 'name': 'nod'}}, " NOD)),
                 SINEW_ERROR_NOT_FOUND, "clips.a.name: take.bvh: ");
}

static void clips_are_compressed_unless_exact(void **state) {
    (void)state;
    for (int exact = 0; exact < 2; exact++) {
        options.exact = exact;
        expect_ok(try_text(document("'clips': {'a': {'file': 'take.bvh'}}, " NOD)));
        for (uint32_t i = 0; i < 2; i++)
            assert_int_equal(sinew_clip_get_info(sinew_graph_get_clip(graph, i).clip).compressed,
                             !exact);
    }
}

static void a_failed_clip_file_hides_no_other_error(void **state) {
    (void)state;
    expect_error(
        try_text("{'model': 'hero.glb', 'clips': {'a': {'file': 'gone.glb'}, 'b': {'file': "
                 "'gone.glb'}}, 'root': {'type': 'blend', 'alpha': 'sped', 'inputs': ["
                 "{'type': 'clip', 'clip': 'a'}, {'type': 'clip', 'clip': 'b'}]}}"),
        SINEW_ERROR_BAD_DATA, "\"sinew\" is missing");
    expect_problem(text_of("g.json: clips.a.file: %s: no such file", path_of("gone.glb")));
    expect_problem("g.json: root.alpha: ");
    assert_int_equal(error_count, 3);
}

static void warnings_reach_both_callbacks(void **state) {
    (void)state;
    expect_ok(try_text(document("'params': {'idle': 1}, " NOD)));
    expect_problem("g.json: params.idle: ");
    expect_warning("g.json: params.idle: ");
}

static char asked[256];

static bool serve(const char *uri, const void **bytes, size_t *size, void *user) {
    size_t used = strlen(asked);
    snprintf(asked + used, sizeof asked - used, "%s ", uri);
    blob file = strcmp(uri, "art/hero.gltf") == 0  ? *(blob *)user
                : strcmp(uri, "art/hero.bin") == 0 ? gltf_buffer()
                : strcmp(uri, "../take.bvh") == 0  ? blob_of(two_joint_bvh)
                                                   : (blob){0};
    *bytes = file.bytes;
    *size = file.size;
    return file.bytes;
}

static void from_memory_each_file_is_asked_for_once(void **state) {
    (void)state;
    const char *text = replaced(
        document("'clips': {'a': {'file': '../take.bvh'}, 'b': {'file': '../take.bvh'}}, " NOD),
        "hero.glb", "art/hero.gltf");
    expect_error(try_memory(blob_of(text)), SINEW_ERROR_NOT_FOUND, "needs the read callback");

    forget_accessors();
    blob gltf = blob_of(gltf_text(add_character(), "hero.bin"));
    options.read = serve;
    options.user = &gltf;
    expect_ok(try_memory(blob_of(text)));
    assert_string_equal(asked, "art/hero.gltf art/hero.bin ../take.bvh ");
    expect_vec3(hips_after(0.25), 0, 1, 0.5, 1e-6);
    expect_error(try_memory(blob_of(document(NOD))), SINEW_ERROR_NOT_FOUND,
                 "g.json: model: hero.glb: the read callback has no such file");
}

static void a_given_model_takes_the_place_of_the_named_one(void **state) {
    (void)state;
    how.model = load_path(path_of("hero.glb"));
    expect_ok(try_text(replaced(document(NOD), "hero", "gone")));
    assert_ptr_equal(sinew_graph_model(graph), how.model);
}

static void a_pack_with_a_graph_loads_as_one(void **state) {
    (void)state;
    expect_ok(try_text(document("'clips': {'a': {'file': 'take.bvh', 'loop': true}}, "
                                "'root': {'type': 'clip', 'clip': 'a'}")));
    uint64_t hash = sinew_graph_hash(graph);
    sinew_model *model;
    expect_ok(sinew_graph_to_model(graph, &model, &last_error));
    blob pack = pack_of(keep(model));
    assert_int_equal(remove(path_of("take.bvh")), 0);
    expect_ok(try_memory(pack));
    expect_ok(try_path(write_file("g.sinew", pack)));
    assert_int_equal(sinew_graph_hash(graph), hash);
    expect_vec3(hips_after(1.25), 0, 1, 0.5, 1e-5);

    options.skeleton = sinew_mesh_skeleton(sinew_model_mesh(model));
    expect_error(try_memory(pack), SINEW_ERROR_INVALID_ARGUMENT, "another skeleton");
    assert_false(sinew_model_has_graph(load(pack)));
    expect_warning("its graph is left out");
}

static void graphs_and_models_are_told_apart(void **state) {
    (void)state;
    const char *graphs[] = {document(NOD), "{'model': 'a.glb'}",
                            "// hero\n{'root': {'asset': 1}, oops"};
    for (uint32_t i = 0; i < COUNT(graphs); i++)
        expect_error(try_load(blob_of(quoted(graphs[i]))), SINEW_ERROR_MISMATCH, "a graph file");
    forget_accessors();
    const char *gltf = gltf_text(add_character(), NULL);
    expect_ok(try_load(blob_of(text_of("{\"sinew\": 1, %s", gltf + 1))));

    blob models[] = {blob_of(gltf), blob_of(two_joint_bvh), read_file(path_of("hero.glb")),
                     pack_of(load(blob_of(gltf)))};
    for (uint32_t i = 0; i < COUNT(models); i++)
        expect_error(try_memory(models[i]), SINEW_ERROR_MISMATCH, "sinew init");
}

static void json_sets_an_item_whole_or_not_at_all(void **state) {
    (void)state;
    sinew_builder *builder;
    sinew_builder_desc desc = {.model = load_path(path_of("hero.glb"))};
    expect_ok(sinew_builder_create(&desc, &builder, &last_error));
    sinew_item *top = sinew_builder_top(builder);
    expect_ok(sinew_item_set_json(top, "root", "{\"old\": 1}", &last_error));
    sinew_item *root = sinew_item_object(top, "root");
    expect_error(sinew_item_set_json(root, NULL, "1", &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "key");
    expect_error(sinew_item_set_json(top, "root", "{\"a\" 1}", &last_error), SINEW_ERROR_BAD_DATA,
                 "column 6");
    expect_near(sinew_item_number(sinew_item_get(root, "old")), 1, 0);

    expect_ok(
        sinew_item_set_json(top, "root", quoted("{'type': 'blend', 'alpha': 0,}"), &last_error));
    sinew_item *inputs = sinew_item_list(sinew_item_object(top, "root"), "inputs");
    for (int i = 0; i < 2; i++)
        expect_ok(sinew_item_set_json(inputs, NULL, quoted("{'type': 'clip', 'clip': 'nod'}"),
                                      &last_error));
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error));
    sinew_builder_destroy(builder);
    expect_vec3(hips_after(0.25), 0, 1, 0.5, 1e-6);
}

static void wrong_calls_are_refused(void **state) {
    (void)state;
    expect_error(sinew_load_graph(NULL, NULL, &graph, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "NULL");
    const char *path = write_file("g.json", blob_of(document(NOD)));
    expect_error(sinew_load_graph(path, NULL, NULL, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "NULL");
    expect_ok(sinew_load_graph(path, NULL, &graph, NULL));
    how.reserved[3] = 1;
    expect_error(try_path(path), SINEW_ERROR_INVALID_ARGUMENT, "reserved");
}

#define GRAPH_TEST(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_graph_plays_the_model_beside_it),
        GRAPH_TEST(keys_keep_their_order),
        GRAPH_TEST(comments_commas_marks_and_locales_change_nothing),
        GRAPH_TEST(bad_text_is_refused_with_its_place),
        GRAPH_TEST(no_truncation_loads),
        GRAPH_TEST(clips_are_found_among_their_own_files),
        GRAPH_TEST(clips_are_compressed_unless_exact),
        GRAPH_TEST(a_failed_clip_file_hides_no_other_error),
        GRAPH_TEST(warnings_reach_both_callbacks),
        GRAPH_TEST(from_memory_each_file_is_asked_for_once),
        GRAPH_TEST(a_given_model_takes_the_place_of_the_named_one),
        GRAPH_TEST(a_pack_with_a_graph_loads_as_one),
        GRAPH_TEST(graphs_and_models_are_told_apart),
        GRAPH_TEST(json_sets_an_item_whole_or_not_at_all),
        GRAPH_TEST(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
