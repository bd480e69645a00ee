/* Fails each allocation of each call in turn: the host's allocator's, and jansson's. */
#include "fixture.h"
#include "vrm_files.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static int live, until_failure = -1, stride;

static void *allocate(size_t size, size_t alignment, void *user) {
    (void)user;
    if (until_failure-- == 0) return NULL;
    live++;
    return allocate_aligned(size, alignment);
}

static void release(void *memory, void *user) {
    (void)user;
    live -= memory != NULL;
    free_aligned(memory);
}

static void *allocate_json(size_t size) {
    return allocate(size, 16, NULL);
}

static void release_json(void *memory) {
    release(memory, NULL);
}

static const sinew_allocator allocator = {allocate, release, NULL};
static const sinew_export_options exporting = {.allocator = &allocator};

static const char *path;
static const sinew_model *model;

/* Stands for what the latest call made. */
static uint64_t digest;

static void note_bytes(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        digest = digest * 1099511628211u + ((const uint8_t *)bytes)[i];
}

static sinew_result note_model(sinew_result result, sinew_model *const *made) {
    assert_true(result ? !*made : !!*made);
    if (result) return result;
    digest = sinew_mesh_hash(sinew_model_mesh(*made));
    for (uint32_t i = 0; i < sinew_model_clip_count(*made); i++)
        digest = digest * 31 + sinew_clip_hash(sinew_model_clip(*made, i));
    sinew_model_release(*made);
    return SINEW_OK;
}

static sinew_result note_text(sinew_result result, char *const *text) {
    assert_true(result ? !*text : !!*text);
    if (*text) note_bytes(*text, strlen(*text));
    sinew_free(&allocator, *text);
    return result;
}

/* A failure that the call gets over must leave no trace in what it makes. */
static void fail_each_allocation(sinew_result (*call)(void)) {
    int before = live;
    until_failure = -1;
    digest = 0;
    expect_ok(call());
    uint64_t whole = digest;
    int count = -1 - until_failure, refusals = 0;
    for (int turn = 0; turn < count; turn += stride) {
        until_failure = turn;
        digest = 0;
        sinew_result result = call();
        until_failure = -1;
        if (result) expect_error(result, SINEW_ERROR_OUT_OF_MEMORY, "memory");
        if (!result) assert_int_equal(digest, whole);
        assert_int_equal(live, before);
        refusals += result != SINEW_OK;
    }
    assert_true(refusals > count / stride / 2);
}

static int begin(void **state) {
    fixture_begin(state);
    stride = 1;
    options = (sinew_load_options){.allocator = &allocator};
    return 0;
}

static const char *write_vrm(const char *name, vrm_version version) {
    blob file;
    vrm_begin(version);
    file.bytes = vrm_bytes(&file.size);
    return write_file(name, file);
}

static const char *write_character(void) {
    const char *body = add_character();
    write_file("a.bin", gltf_buffer());
    return write_file("a.gltf", blob_of(gltf_text(body, "a.bin")));
}

static sinew_result load_model(void) {
    sinew_model *made;
    return note_model(sinew_load(path, &options, &made, &last_error), &made);
}

static void loading_models(void **state) {
    (void)state;
    const char *gltf = write_character();
    const char *paths[] = {gltf, write_vrm("0.vrm", VRM0), write_vrm("1.vrm", VRM1),
                           write_file("a.bvh", blob_of(two_joint_bvh)),
                           write_file("a.sinew", pack_of(load_path(gltf)))};
    for (uint32_t i = 0; i < COUNT(paths); i++) {
        path = paths[i];
        fail_each_allocation(load_model);
    }
    options.skeleton = sinew_mesh_skeleton(sinew_model_mesh(load_path(paths[3])));
    write_file("a.sinew", pack_of(load(blob_of(replaced(two_joint_bvh, "head", "neck")))));
    fail_each_allocation(load_model);
}

static sinew_result load_clips(void) {
    sinew_model *made;
    return note_model(sinew_load_clips(model, path, &options, &made, &last_error), &made);
}

static sinew_result load_mapping(void) {
    sinew_model *made;
    return note_model(sinew_load_mapping(model, path, &options, &made, &last_error), &made);
}

static void binding_retargeting_and_mapping(void **state) {
    (void)state;
    model = load_path(path = write_character());
    fail_each_allocation(load_clips);
    path = write_file("a.bvh", blob_of(replaced(two_joint_bvh, "head", "x:head")));
    fail_each_allocation(load_clips);

    model = load_path(write_vrm("a.vrm", VRM1));
    path = write_vrm("a.vrma", VRMA);
    fail_each_allocation(load_clips);
    path = write_file("map.json", blob_of("{\"bones\": {\"leftEye\": null}, "
                                          "\"expressions\": {\"sad\": {\"shut\": 1}}}"));
    fail_each_allocation(load_mapping);
}

static sinew_result load_graph(void) {
    sinew_graph *graph;
    sinew_result result =
        sinew_load_graph(path, &(sinew_graph_options){.load = &options}, &graph, &last_error);
    assert_true(result ? !graph : !!graph);
    if (!result) digest = sinew_graph_hash(graph);
    sinew_graph_release(graph);
    return result;
}

static void loading_graphs(void **state) {
    (void)state;
    write_character();
    write_file("a.bvh", blob_of(two_joint_bvh));
    write_file("inner.json", blob_of("{\"sinew\": 1, \"clips\": {\"a\": {\"file\": \"a.bvh\"}}, "
                                     "\"root\": {\"type\": \"clip\", \"clip\": \"a\"}}"));
    path = write_file(
        "a.json", blob_of("{\"sinew\": 1, \"model\": \"a.gltf\", \"graphs\": {\"g\": "
                          "\"inner.json\"}, \"root\": {\"type\": \"link\", \"graph\": \"g\"}}"));
    fail_each_allocation(load_graph);

    sinew_graph *graph;
    sinew_model *packed;
    expect_ok(sinew_load_graph(path, NULL, &graph, &last_error));
    expect_ok(sinew_graph_to_model(graph, &packed, &last_error));
    sinew_graph_release(graph);
    path = write_file("a.sinew", pack_of(keep(packed)));
    fail_each_allocation(load_graph);
}

static sinew_result (*save_clip)(const sinew_mesh *, const sinew_clip *, const char *,
                                 const sinew_export_options *, sinew_error *);

static sinew_result save(void) {
    const char *saved = path_of("saved");
    int files = count_files(path_of(""));
    sinew_result result = save_clip ? save_clip(sinew_model_mesh(model), sinew_model_clip(model, 0),
                                                saved, &exporting, &last_error)
                                    : sinew_save_glb(model, saved, &exporting, &last_error);
    FILE *file = sos_open(saved, "rb");
    static char content[1 << 16];
    size_t size = file ? fread(content, 1, sizeof content, file) : 0;
    if (file) fclose(file);
    if (result) assert_true(size == 3 && memcmp(content, "old", 3) == 0);
    if (!result) write_file("saved", blob_of("old"));
    note_bytes(content, size);
    assert_int_equal(count_files(path_of("")), files);
    return result;
}

static void saving(void **state) {
    (void)state;
    write_file("saved", blob_of("old"));
    model = load_path(write_character());
    fail_each_allocation(save);
    save_clip = sinew_save_bvh;
    fail_each_allocation(save);

    sinew_model *moving;
    expect_ok(sinew_load_clips(load_path(write_vrm("a.vrm", VRM1)), write_vrm("a.vrma", VRMA),
                               &options, &moving, &last_error));
    model = keep(moving);
    save_clip = sinew_save_vrma;
    fail_each_allocation(save);
    save_clip = NULL;
    fail_each_allocation(save);
}

static sinew_result export_mapping(void) {
    char *text;
    return note_text(sinew_export_mapping(sinew_model_mesh(model), &allocator, &text, &last_error),
                     &text);
}

static sinew_result write_schema(void) {
    char *text;
    return note_text(sinew_graph_schema(NULL, &allocator, &text, &last_error), &text);
}

static sinew_result make_standard_humanoid(void) {
    sinew_mesh *mesh;
    sinew_standard_desc desc = {.expressions = (const char *[]){"Joy", "own"},
                                .expression_count = 2,
                                .allocator = &allocator};
    sinew_result result = sinew_standard_humanoid(&desc, &mesh, &last_error);
    if (!result) digest = sinew_mesh_hash(mesh);
    sinew_mesh_release(mesh);
    return result;
}

static void the_rest(void **state) {
    (void)state;
    model = load_path(write_vrm("a.vrm", VRM1));
    fail_each_allocation(export_mapping);
    fail_each_allocation(make_standard_humanoid);
    stride = 17; /* It makes thousands, in the same few ways. */
    fail_each_allocation(write_schema);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, begin, fixture_end)

int main(void) {
    json_set_alloc_funcs(allocate_json, release_json);
    const struct CMUnitTest tests[] = {
        TEST(loading_models), TEST(binding_retargeting_and_mapping),
        TEST(loading_graphs), TEST(saving),
        TEST(the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
