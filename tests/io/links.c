/* Graph files that link others. The clip "nod" and take.bvh each move the hips 2 along Z a second.
 */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOP "'model': 'hero.glb', "
#define LINK(file) "'graphs': {'in': '" file "'}, 'root': {'type': 'link', 'graph': 'in'}"
#define TAKE(file) "'clips': {'go': {'file': '" file "'}}, 'root': {'type': 'clip', 'clip': 'go'}"

static sinew_graph *graph;

static int begin(void **state) {
    fixture_begin(state);
    write_file("hero.glb", glb_of(add_character()));
    write_file("take.bvh", blob_of(two_joint_bvh));
    return make_folder(path_of("parts"));
}

static int end(void **state) {
    sinew_graph_release(graph);
    graph = NULL;
    remove(path_of("parts/a.json"));
    remove(path_of("parts/b.json"));
    remove(path_of("parts"));
    return fixture_end(state);
}

static blob document(const char *rest) {
    char *text = (char *)text_of("{'sinew': 1, %s}", rest);
    for (char *at = text; (at = strchr(at, '\''));) *at = '"';
    return blob_of(text);
}

static const char *write_graph(const char *name, const char *rest) {
    return write_file(name, document(rest));
}

static sinew_result try_top(const char *rest) {
    sinew_graph_release(graph);
    return sinew_load_graph(write_graph("g.json", text_of(TOP "%s", rest)),
                            &(sinew_graph_options){.load = &options}, &graph, &last_error);
}

static sinew_character add_hero(sinew_world **world) {
    sinew_character hero;
    expect_ok(sinew_world_create(NULL, world, &last_error));
    expect_ok(sinew_character_create(*world, &(sinew_character_desc){.graph = graph}, &hero,
                                     &last_error));
    return hero;
}

static sinew_vec3 hips_after(sinew_character hero, double seconds) {
    sinew_matrix hips;
    expect_ok(sinew_character_step(hero, seconds, &last_error));
    expect_ok(sinew_character_locate(hero, "hips", &hips, &last_error));
    return sinew_matrix_translation(&hips);
}

static void expect_take(const char *name) {
    assert_string_equal(sinew_graph_get_clip(graph, 0).name, name);
    assert_null(sinew_graph_get_clip(graph, 1).name);
    assert_null(sinew_item_get(sinew_graph_top(graph), "clips"));
    sinew_world *world;
    expect_vec3(hips_after(add_hero(&world), 0.25), 0, 1, 0.5, 1e-5);
    sinew_world_destroy(world);
}

static void each_path_starts_from_the_file_that_has_it(void **state) {
    (void)state;
    write_graph("parts/a.json", LINK("b.json"));
    write_graph("parts/b.json", "'model': '../hero.glb', " TAKE("..\\\\take.bvh"));
    expect_ok(try_top(LINK("parts/a.json")));
    expect_take("in.in.go");
    expect_ok(try_top(
        "'graphs': {'x': {" LINK("parts/b.json") "}}, 'root': {'type': 'link', 'graph': 'x'}"));
    expect_take("x.in.go");
    expect_ok(
        try_top("'graphs': {'x': {" TAKE("take.bvh") "}}, 'root': {'type': 'link', 'graph': 'x'}"));
    expect_take("x.go");
    assert_null(strstr(warnings, "is not read"));

    write_graph("parts/b.json", "'model': 'hero.glb', " TAKE("../take.bvh"));
    expect_ok(try_top(LINK("parts/b.json")));
    expect_warning("b.json: model: a linked graph's model is not read");
}

static void a_file_may_be_linked_twice_but_not_within_itself(void **state) {
    (void)state;
    write_graph("parts/b.json", TAKE("../take.bvh"));
    expect_ok(try_top("'graphs': {'l': 'parts/b.json', 'r': 'parts/b.json'}, 'root': {'type': "
                      "'blend', 'inputs': [{'type': 'link', 'graph': 'l'}, {'type': 'link', "
                      "'graph': 'r'}]}"));
    expect_error(try_top(LINK("./g.json")), SINEW_ERROR_BAD_DATA,
                 "a graph cannot link to itself: g.json -> ./g.json");
    write_graph("parts/a.json", LINK("b.json"));
    write_graph("parts/b.json", LINK("../g.json"));
    expect_error(try_top(LINK("parts/a.json")), SINEW_ERROR_BAD_DATA,
                 "g.json -> parts/a.json -> parts/b.json -> parts/../g.json");
}

static void links_that_multiply_are_stopped(void **state) {
    (void)state;
    for (int i = 0; i < 20; i++)
        write_graph(text_of("%d.json", i),
                    text_of("'graphs': {'l': '%d.json', 'r': '%d.json'}", i + 1, i + 1));
    expect_error(try_top(LINK("0.json")), SINEW_ERROR_LIMIT, "linked more than 16 deep");
    write_graph("10.json", "'root': {'type': 'reference'}");
    expect_error(try_top(LINK("0.json")), SINEW_ERROR_LIMIT, "more than 256 files are linked");
}

static void expect_inner_error(blob file, sinew_result code, const char *cause) {
    write_graph("parts/a.json", LINK("b.json"));
    const char *path = write_file("parts/b.json", file);
    expect_error(try_top(LINK("parts/a.json")), code,
                 text_of("g.json: graphs.in.graphs.in: %s: %s", path, cause));
}

static void errors_name_the_linked_file(void **state) {
    (void)state;
    expect_inner_error(document("\n'root' 1"), SINEW_ERROR_BAD_DATA, "line 2, column 8: bad JSON");
    expect_inner_error(document("'root': {'type': 'clip', 'clip': 'nodd'}"), SINEW_ERROR_NOT_FOUND,
                       "root.clip: no clip named");
    expect_inner_error(document(TAKE("take.bvh")), SINEW_ERROR_NOT_FOUND, "clips.go.file: ");
    expect_inner_error(document(LINK("")), SINEW_ERROR_BAD_DATA, "graphs.in: the path is empty");
    expect_inner_error(blob_of("{}"), SINEW_ERROR_BAD_DATA, "\"sinew\" is missing");
    expect_inner_error(blob_of("[]"), SINEW_ERROR_BAD_DATA, "a graph file is one JSON object");
    expect_inner_error(blob_of(""), SINEW_ERROR_BAD_DATA, "the file is empty");
    expect_inner_error(blob_of(two_joint_bvh), SINEW_ERROR_MISMATCH, "this is a model");
    expect_inner_error(pack_of(load_path(path_of("hero.glb"))), SINEW_ERROR_MISMATCH,
                       "this is a pack");
    expect_error(try_top(LINK("gone.json")), SINEW_ERROR_NOT_FOUND, "gone.json: no such file");
    write_graph("parts/b.json", TAKE("../take.bvh"));
    expect_error(try_top("'clips': 1, " LINK("parts/b.json")), SINEW_ERROR_BAD_DATA,
                 "g.json: clips: ");
}

static bool serve(const char *uri, const void **bytes, size_t *size, void *user) {
    (void)user;
    blob file = strcmp(uri, "parts/a.json") == 0      ? document(LINK("../../b.json"))
                : strcmp(uri, "../b.json") == 0       ? document(TAKE("./art/take.bvh"))
                : strcmp(uri, "../art/take.bvh") == 0 ? blob_of(two_joint_bvh)
                                                      : (blob){0};
    *bytes = file.bytes;
    *size = file.size;
    return file.bytes;
}

static void the_read_callback_gets_paths_from_the_top_file(void **state) {
    (void)state;
    blob top = document(LINK("parts/a.json"));
    sinew_graph_options how = {.load = &options, .model = load_path(path_of("hero.glb"))};
    expect_error(sinew_load_graph_memory(top.bytes, top.size, "g.json", &how, &graph, &last_error),
                 SINEW_ERROR_NOT_FOUND,
                 "g.json: graphs.in: parts/a.json: a load from memory needs");
    options.read = serve;
    expect_ok(sinew_load_graph_memory(top.bytes, top.size, "g.json", &how, &graph, &last_error));
    expect_take("in.in.go");
}

typedef struct budget {
    int left, held;
} budget;

static void *allocate_some(size_t size, size_t alignment, void *user) {
    budget *b = user;
    if (b->left-- == 0) return NULL;
    b->held++;
    return allocate_aligned(size, alignment);
}

static void free_some(void *memory, void *user) {
    ((budget *)user)->held--;
    free_aligned(memory);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    write_graph("parts/a.json", LINK("b.json"));
    write_graph("parts/b.json", "'model': '../hero.glb', " TAKE("../take.bvh"));
    budget b = {0};
    options.allocator = &(sinew_allocator){allocate_some, free_some, .user = &b};
    for (int allowed = 1; try_top(LINK("parts/a.json")); b.left = allowed++) {
        assert_int_equal(last_error.code, SINEW_ERROR_OUT_OF_MEMORY);
        assert_int_equal(b.held, 0);
    }
    b.left = -1;
    expect_take("in.in.go");
    sinew_graph_release(graph);
    graph = NULL;
    options.allocator = NULL;
}

static sinew_graph *load_part(const char *rest) {
    sinew_graph *part;
    sinew_graph_options how = {.load = &options, .model = sinew_graph_model(graph)};
    expect_ok(sinew_load_graph(write_graph("parts/a.json", rest), &how, &part, &last_error));
    return part;
}

static void layers_and_post_process_graphs_load_from_files(void **state) {
    (void)state;
    expect_ok(try_top("'root': {'type': 'linked_layer', 'name': 'legs'}"));
    sinew_graph *layers = load_part("'clips': {'go': {'file': '../take.bvh'}}, 'layers': {'legs': "
                                    "{'type': 'clip', 'clip': 'go'}}");
    sinew_graph *post = load_part("'root': {'type': 'modify_bone', 'bone': 'hips', 'translation': "
                                  "[3, 0, 0], 'space': 'model', 'input': {'type': 'input'}}");
    sinew_world *world;
    sinew_character hero = add_hero(&world);
    expect_ok(sinew_character_link_layers(hero, "march", layers, 0, &last_error));
    expect_vec3(hips_after(hero, 0.25), 0, 1, 0.5, 1e-5);
    expect_ok(sinew_world_set_post_process(world, sinew_character_mesh(hero), post, &last_error));
    expect_vec3(hips_after(hero, 0.25), 3, 1, 1, 1e-5);
    sinew_world_destroy(world);
    sinew_graph_release(layers);
    sinew_graph_release(post);
}

#define LINK_TEST(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        LINK_TEST(each_path_starts_from_the_file_that_has_it),
        LINK_TEST(a_file_may_be_linked_twice_but_not_within_itself),
        LINK_TEST(links_that_multiply_are_stopped),
        LINK_TEST(errors_name_the_linked_file),
        LINK_TEST(the_read_callback_gets_paths_from_the_top_file),
        LINK_TEST(any_allocation_may_fail),
        LINK_TEST(layers_and_post_process_graphs_load_from_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
