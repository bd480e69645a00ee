/* Each text format, saved in each of the ways that editors do, gives what the clean file gives. */
#include "fixture.h"
#include "vrm_files.h"

#include <locale.h>
#include <string.h>

/* Two, three and four bytes in UTF-8; the last is a pair in UTF-16. */
#define NAME "t\xC3\xAAte \xE9\xA0\xAD \xF0\x9F\x92\x83"
static const uint16_t wide_name[] = {'t', 0xEA, 't', 'e', ' ', 0x982D, ' ', 0xD83D, 0xDC83};

static const char *everywhere(const char *text, const char *old, const char *replacement) {
    const char *at = strstr(text, old);
    return at ? text_of("%.*s%s%s", (int)(at - text), text, replacement,
                        everywhere(at + strlen(old), old, replacement))
              : text;
}

static void put_unit(blob *wide, uint16_t unit, bool big_endian) {
    wide->bytes[wide->size + big_endian] = (uint8_t)unit;
    wide->bytes[wide->size + !big_endian] = (uint8_t)(unit >> 8);
    wide->size += 2;
}

static blob as_utf16(const char *text, bool big_endian, bool marked) {
    blob wide = {scratch(2 * strlen(text) + 2), 0};
    if (marked) put_unit(&wide, 0xFEFF, big_endian);
    while (*text) {
        bool name = strncmp(text, NAME, strlen(NAME)) == 0;
        for (uint32_t i = 0; i < (name ? COUNT(wide_name) : 1); i++)
            put_unit(&wide, name ? wide_name[i] : (uint8_t)*text, big_endian);
        text += name ? strlen(NAME) : 1;
    }
    return wide;
}

/* Gives what the file amounts to, as the bytes of a pack. */
typedef blob (*reader)(const char *path);

static void expect_same(blob got, blob clean) {
    assert_int_equal(got.size, clean.size);
    assert_memory_equal(got.bytes, clean.bytes, clean.size);
}

static void try_every_way(reader read, const char *text, const char *upper_extension) {
    assert_non_null(strstr(text, NAME));
    assert_non_null(strchr(text, '\n'));
    blob clean = read(write_file(NAME ".x", blob_of(text)));
    const char *windows = everywhere(text, "\n", "\r\n");
    const blob ways[] = {blob_of(text_of("\xEF\xBB\xBF%s", text)),
                         blob_of(windows),
                         blob_of(everywhere(text, "\n", "\r")),
                         blob_of(text_of("\n \t%s\n\n", text)),
                         as_utf16(windows, false, true),
                         as_utf16(text, true, true),
                         as_utf16(text, false, false),
                         as_utf16(text, true, false)};
    const char *extensions[] = {upper_extension, "txt", "sinew", "glb"};
    for (uint32_t i = 0; i < COUNT(ways); i++)
        expect_same(read(write_file(text_of(NAME ".%s", extensions[i % 4]), ways[i])), clean);

    if (text[0] == '{') {
        const char *remarks = everywhere(text, "\n", " /* \"} */ // It's " NAME "\r");
        const char *commas = everywhere(everywhere(text, "]", ",]"), "}", ",\n}");
        expect_same(read(write_file(NAME ".x", blob_of(text_of("// [\n%s", remarks)))), clean);
        expect_same(read(write_file(NAME ".x", blob_of(commas))), clean);
    }
    if (!use_decimal_comma()) return;
    blob local = read(write_file(NAME ".x", blob_of(text)));
    setlocale(LC_NUMERIC, "C");
    expect_same(local, clean);
}

static const char *json(const char *text) {
    return everywhere(text, "'", "\"");
}

static blob read_model(const char *path) {
    const sinew_model *model = load_path(path);
    assert_int_not_equal(sinew_mesh_find_bone(sinew_model_mesh(model), NAME).index, SINEW_NONE);
    return pack_of(model);
}

static void a_gltf(void **state) {
    (void)state;
    const char *body = replaced(add_character(), "'head'", "'" NAME "'");
    write_file(NAME ".bin", gltf_buffer());
    try_every_way(read_model, gltf_text(body, "t%C3%AAte%20%E9%A0%AD%20%F0%9F%92%83.bin"), "GLTF");
    try_every_way(read_model, gltf_text(body, NAME ".bin"), "GLTF");
}

static void a_bvh(void **state) {
    (void)state;
    const char *text = replaced(two_joint_bvh, "head", NAME);
    text = replaced(text, "0 1 1 90", "0 1.250 1 90");
    try_every_way(read_model, text, "BVH");

    blob clean = pack_of(load(blob_of(text)));
    const char *commas = everywhere(text, ".", ",");
    const char *tidy[] = {
        commas, replaced(commas, "Time: 0,5", "Time: 0.5"),
        replaced(replaced(text, "HIERARCHY", "Hierarchy"), "End Site", "END SITE"),
        text_of("# exported\n\n//by {hand}\r#\r\n%s# the end", text),
        replaced(replaced(text, "MOTION", "# JOINT a {\nMOTION // 1 2"), "Time: 0.5",
                 "Time: 0.5 # 1 2")};
    for (uint32_t i = 0; i < COUNT(tidy); i++) expect_same(pack_of(load(blob_of(tidy[i]))), clean);
    assert_int_equal(warning_count, 0);

    const char *const marked[] = {"#1", "Bone #2", "//"};
    for (uint32_t i = 0; i < COUNT(marked); i++) {
        const sinew_model *model = load(blob_of(replaced(text, NAME, marked[i])));
        assert_string_equal(bone_name(sinew_model_mesh(model), 1), marked[i]);
    }
    expect_error(try_load(blob_of("# a\r\n# b\nHIERARCHY\nJOINT")), SINEW_ERROR_BAD_DATA, "line 4");

    const char *const errors[] = {"#NAME?", "#DIV/0!", "####"};
    for (uint32_t i = 0; i < COUNT(errors); i++) {
        const char *row = replaced(two_joint_bvh, "0 1 2 90", text_of("%s 1 2 90", errors[i]));
        expect_error(try_load(blob_of(row)), SINEW_ERROR_BAD_DATA, errors[i]);
    }

    const char *counts[] = {"0", "2", "4", "4000000000"};
    for (uint32_t i = 0; i < COUNT(counts); i++) {
        blob off = blob_of(replaced(text, "Frames: 3", text_of("Frames: %s", counts[i])));
        expect_same(pack_of(load(off)), clean);
        expect_warning(text_of("\"Frames:\" says %s, but there are 3", counts[i]));
    }
}

static blob pack_of_graph(sinew_graph *graph) {
    sinew_model *model;
    expect_ok(sinew_graph_to_model(graph, &model, &last_error));
    sinew_graph_release(graph);
    return pack_of(keep(model));
}

static blob read_graph(const char *path) {
    sinew_graph *graph;
    expect_ok(sinew_load_graph(path, NULL, &graph, &last_error));
    return pack_of_graph(graph);
}

static blob read_as_link(const char *path) {
    const char *top = "{'sinew': 1, 'model': 'a.glb', 'graphs': {'g': '%s'}, "
                      "'root': {'type': 'link', 'graph': 'g'}}";
    return read_graph(write_file("top.json", blob_of(text_of(json(top), strrchr(path, '/') + 1))));
}

/* As the command reads a script. */
static blob read_as_item(const char *path) {
    sinew_builder *builder;
    sinew_graph *graph;
    sinew_builder_desc desc = {.model = load_path(path_of("a.glb"))};
    expect_ok(sinew_builder_create(&desc, &builder, &last_error));
    expect_ok(sinew_item_load_json(sinew_builder_top(builder), "root", path, NULL, &last_error));
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error));
    sinew_builder_destroy(builder);
    return pack_of_graph(graph);
}

#define NODE "{'type': 'clip', 'name': '" NAME "',\n'clip': 'nod', 'rate': '0.5 + 0.25'}"

static void a_graph_and_an_item(void **state) {
    (void)state;
    write_file("a.glb", glb_of(add_character()));
    write_file(NAME ".BVH", blob_of(two_joint_bvh));
    try_every_way(read_graph,
                  json("{'sinew': 1, 'model': 'a.glb', 'params': {'v': [0.5, 1, 2]},\n"
                       "'clips': {'take': {'file': '" NAME ".BVH'}}, 'root': " NODE "}"),
                  "JSON");
    try_every_way(read_as_link, json("{'sinew': 1, 'root': " NODE "}"), "JSON");
    try_every_way(read_as_item, json(NODE), "JSON");
}

static blob read_mapping(const char *path) {
    sinew_model *mapped;
    expect_ok(sinew_load_mapping(load_path(path_of("a.vrm")), path, NULL, &mapped, &last_error));
    assert_string_equal(sinew_mesh_avatar(sinew_model_mesh(mapped))->expressions[2].name, NAME);
    return pack_of(keep(mapped));
}

static void a_mapping(void **state) {
    (void)state;
    blob file;
    vrm_begin(VRM1);
    file.bytes = vrm_bytes(&file.size);
    write_file("a.vrm", file);
    try_every_way(
        read_mapping,
        json("{'bones': {'leftEye': null},\n'expressions': {'" NAME "': {'smile': 0.5}}}"), "JSON");
}

static void what_cannot_be_read_says_why(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"{\"a\": \"t\xEAte\"}", "the file is not UTF-8, so save it as that"},
        {"{\"a\": 0,5}", "JSON numbers have a decimal point, not a comma"},
        {"{\"a\": 10,25, \"b\": 1}", "JSON numbers have a decimal point, not a comma"},
        {"{\"a\": \"models\\hero.glb\"}", "in a path, write / for a backslash"},
        {"{\xE2\x80\x9Cz\xE2\x80\x9D: 1}", "JSON needs straight double quotes"},
        {"{'a': 1}", "JSON needs straight double quotes"},
        {"{\r\r\"a\" 1}", "line 3, column 5"},
        {"{\"a\": \"b,\n}", "line 1, column 9: bad JSON: this text has no closing quote"},
        {"{\"a\": \"b,\r\n}", "line 1, column 9: bad JSON: this text has no closing quote"},
        {"{\"a\": \"b,\r}", "line 1, column 9: bad JSON: this text has no closing quote"},
        {"{\"a\": {}\n\n", "line 1, column 8: bad JSON: expected ',' or '}' at the end"},
        {"{\"a\": 1", "the file is truncated"}};
    sinew_graph *graph;
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        blob file = blob_of(cases[i][0]);
        expect_error(try_load(file), SINEW_ERROR_BAD_DATA, cases[i][1]);
        expect_error(sinew_load_graph(write_file("g", file), NULL, &graph, &last_error),
                     SINEW_ERROR_BAD_DATA, cases[i][1]);
    }
    expect_error(try_load((blob){(uint8_t *)"\xFF\xFE\0\0{\0\0\0", 8}), SINEW_ERROR_UNSUPPORTED,
                 "this is UTF-32 text; save it as UTF-8");
    expect_error(
        sinew_load_graph(write_file("g", blob_of("Kaydara FBX Binary")), NULL, &graph, &last_error),
        SINEW_ERROR_MISMATCH, "this is a model, not a graph");
    sinew_model *model;
    expect_error(sinew_load(write_file("A.VMCREC", blob_of("?")), NULL, &model, &last_error),
                 SINEW_ERROR_UNSUPPORTED, "this is a recording of live capture");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_gltf),
        FIXTURE_TEST(a_bvh),
        FIXTURE_TEST(a_graph_and_an_item),
        FIXTURE_TEST(a_mapping),
        FIXTURE_TEST(what_cannot_be_read_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
