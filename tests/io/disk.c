/* Paths, files beside a glTF, packs on disk, and saving. */
#include "fixture.h"

#include <string.h>

static sinew_result try_buffer_uri(const char *body, const char *uri) {
    return try_load_path(write_file("in/a.gltf", blob_of(gltf_text(body, uri))));
}

static void the_content_decides_the_format(void **state) {
    (void)state;
    const char *body = add_character();
    blob padded = glb_of(body);
    padded.bytes[padded.size - gltf_buffer().size - 9] = 0;
    expect_ok(try_load_path(write_file("HERO.GLTF", padded)));
    expect_ok(try_load_path(
        write_file("hero.bvh", blob_of(text_of("\xEF\xBB\xBF\r\n%s", gltf_text(body, NULL))))));
    const sinew_model *model = load_path(write_file("take 1.v2.txt", blob_of(two_joint_bvh)));
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), "take 1.v2");
    expect_error(try_load_path(path_of("gone.glb")), SINEW_ERROR_NOT_FOUND,
                 "gone.glb: no such file");
    expect_error(try_load_path(path_of("")), SINEW_ERROR_IO, "this is a folder");
    expect_error(try_load_path(write_file("none", blob_of(""))), SINEW_ERROR_BAD_DATA, "is empty");
}

static void uris_are_decoded_and_stay_in_the_folder(void **state) {
    (void)state;
    const char *body = add_character();
    assert_int_equal(make_folder(path_of("in")) | make_folder(path_of("in/sub")), 0);
    write_file("in/sub/100% \xC3\xA9.bin", gltf_buffer());
    expect_ok(try_buffer_uri(body, "sub/100%25%20%c3%A9.bin"));
    expect_ok(try_buffer_uri(body, "./sub/../sub\\\\100% \xC3\xA9.bin"));
    write_file("in/my%20data.bin", gltf_buffer());
    expect_ok(try_buffer_uri(body, "my%20data.bin"));
    expect_error(try_buffer_uri(body, "gone.bin"), SINEW_ERROR_NOT_FOUND,
                 "a.gltf: buffers[0].uri: \"gone.bin\": no such file");

    const char *outside = write_file("inner.bin", gltf_buffer());
    const char *escapes[] = {"../inner.bin", "sub/%2e%2e/..%2Finner.bin", outside};
    for (uint32_t i = 0; i < COUNT(escapes); i++) {
        options.allow_outside_files = false;
        expect_error(try_buffer_uri(body, escapes[i]), SINEW_ERROR_IO, "set allow_outside_files");
        options.allow_outside_files = true;
        expect_ok(try_buffer_uri(body, escapes[i]));
    }
    expect_error(try_buffer_uri(body, "scheme:a.bin"), SINEW_ERROR_UNSUPPORTED, "fetches no URLs");
}

static void no_image_blocks_animation(void **state) {
    (void)state;
    const char *body = add_character();
    const char *images[] = {"{'uri':'gone.png'}", "{'uri':'../secret.png'}",
                            "{'uri':'scheme:a'}", "{'uri':'data:;base64,*'}",
                            "{'bufferView':99}",  "{}"};
    for (uint32_t i = 0; i < COUNT(images); i++) {
        const sinew_model *model =
            load_path(write_file("a.glb", glb_of(replaced(body, "{'bufferView':9}", images[i]))));
        assert_int_equal(sinew_mesh_get_image(sinew_model_mesh(model), 0).size, 0);
        expect_near(position_of(moment_of(model, 0, 1), "hips").z, 2, 0);
        assert_int_equal(warning_count, i + 1);
    }
    expect_warning("a.glb: images[0].uri: \"gone.png\": no such file; the model loads without");

    write_file("here.jpg", blob_of("\xFF\xD8\xFF!"));
    blob file = glb_of(replaced(body, "{'bufferView':9}", "{'uri':'here.jpg'}"));
    sinew_image image =
        sinew_mesh_get_image(sinew_model_mesh(load_path(write_file("a.glb", file))), 0);
    assert_string_equal(image.name, "here.jpg");
    assert_string_equal(image.mime_type, "image/jpeg");
}

static bool supply_buffer(const char *uri, const void **bytes, size_t *size, void *wanted) {
    *bytes = gltf_buffer().bytes;
    *size = gltf_buffer().size;
    return strcmp(uri, wanted) == 0;
}

static void a_load_from_memory_asks_the_host_for_files(void **state) {
    (void)state;
    blob file = blob_of(gltf_text(add_character(), "my%20data.bin"));
    expect_error(try_load(file), SINEW_ERROR_NOT_FOUND, "needs the read callback");
    options.read = supply_buffer;
    options.user = "other.bin";
    expect_error(try_load(file), SINEW_ERROR_NOT_FOUND, "the read callback has no such file");
    options.user = "my data.bin";
    expect_near(position_of(moment_of(load(file), 0, 1), "hips").z, 2, 0);
}

static void a_saved_pack_loads_as_stored(void **state) {
    (void)state;
    options.exact = false;
    const sinew_model *model = load_gltf(add_character());
    expect_ok(sinew_save_pack(model, path_of("a.sinew"), &last_error));
    options.exact = true;
    blob before = pack_of(model), after = pack_of(load_path(path_of("a.sinew")));
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.bytes, before.bytes, before.size);

    options.scale = 2;
    expect_error(try_load_path(path_of("a.sinew")), SINEW_ERROR_INVALID_ARGUMENT,
                 "cannot be scaled");
    expect_error(try_load(before), SINEW_ERROR_INVALID_ARGUMENT, "cannot be scaled");
}

static void a_save_with_nowhere_to_go_leaves_nothing(void **state) {
    (void)state;
    const sinew_model *model = load_gltf(add_character());
    expect_error(sinew_save_pack(model, path_of("no/a"), &last_error), SINEW_ERROR_IO,
                 "its folder does not exist");
    expect_error(sinew_save_pack(model, path_of(""), &last_error), SINEW_ERROR_IO, "cannot write");
    assert_int_equal(count_files(path_of("")), 0);
}

/* Windows holds ordinary paths to 260 characters, and to one code page. */
static void paths_may_be_long_and_in_any_script(void **state) {
    (void)state;
    const char *folder = "\xE8\xB8\x8A\xE3\x82\x8A \xF0\x9F\x92\x83", *body = add_character();
    for (int i = 0; i < 4; i++) {
        if (i) folder = text_of("%s/%0100d", folder, i);
        assert_int_equal(make_folder(path_of(folder)), 0);
    }
    write_file(text_of("%s/\xD0\xAF.bin", folder), gltf_buffer());
    write_file(text_of("%s/\xC3\xA9.gltf", folder), blob_of(gltf_text(body, "%D0%AF.bin")));
    const char *graph_path = write_file(
        text_of("%s/\xCE\xA9.json", folder),
        blob_of(
            "{\"sinew\": 1, \"model\": \"./\xC3\xA9.gltf\", \"root\": {\"type\": \"reference\"}}"));
    sinew_graph *graph;
    expect_ok(sinew_load_graph(graph_path, NULL, &graph, &last_error));
    sinew_graph_release(graph);

    const char *saved = path_of(text_of("%s/\xC3\x9F.glb", folder));
    expect_ok(sinew_save_bytes(saved, "old", 3, &last_error));
    expect_ok(sinew_save_glb(load_gltf(body), saved, NULL, &last_error));
    expect_near(position_of(moment_of(load_path(saved), 0, 1), "hips").z, 2, 0);
    assert_int_equal(count_files(path_of(folder)), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_content_decides_the_format),
        FIXTURE_TEST(uris_are_decoded_and_stay_in_the_folder),
        FIXTURE_TEST(no_image_blocks_animation),
        FIXTURE_TEST(a_load_from_memory_asks_the_host_for_files),
        FIXTURE_TEST(a_saved_pack_loads_as_stored),
        FIXTURE_TEST(paths_may_be_long_and_in_any_script),
        FIXTURE_TEST(a_save_with_nowhere_to_go_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
