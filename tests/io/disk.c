/* Paths, files beside a glTF, packs on disk, and saving. */
#define _XOPEN_SOURCE 700

#include "fixture.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static sinew_result try_path(const char *path) {
    sinew_model *model = NULL;
    sinew_result result = sinew_load(path, &options, &model, &last_error);
    keep(model);
    return result;
}

static sinew_result try_buffer_uri(const char *body, const char *uri) {
    return try_path(write_file("in/a.gltf", blob_of(gltf_text(body, uri))));
}

static int files_in_folder(void) {
    DIR *folder = opendir(path_of(""));
    int count = -2;
    while (folder && readdir(folder)) count++;
    if (folder) closedir(folder);
    return count;
}

static void the_content_decides_the_format(void **state) {
    (void)state;
    const char *body = add_character();
    blob padded = glb_of(body);
    padded.bytes[padded.size - gltf_buffer().size - 9] = 0;
    expect_ok(try_path(write_file("HERO.GLTF", padded)));
    expect_ok(try_path(
        write_file("hero.bvh", blob_of(text_of("\xEF\xBB\xBF\r\n%s", gltf_text(body, NULL))))));
    const sinew_model *model = load_path(write_file("take 1.v2.txt", blob_of(two_joint_bvh)));
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), "take 1.v2");
    expect_error(try_path(path_of("gone.glb")), SINEW_ERROR_NOT_FOUND, "gone.glb: no such file");
    expect_error(try_path(path_of("")), SINEW_ERROR_IO, "this is a folder");
    expect_error(try_path(write_file("none", blob_of(""))), SINEW_ERROR_BAD_DATA, "is empty");
}

static void uris_are_decoded_and_stay_in_the_folder(void **state) {
    (void)state;
    const char *body = add_character();
    assert_int_equal(mkdir(path_of("in"), 0700) | mkdir(path_of("in/sub"), 0700), 0);
    write_file("in/sub/100% \xC3\xA9.bin", gltf_buffer());
    expect_ok(try_buffer_uri(body, "sub/100%25%20%c3%A9.bin"));
    expect_ok(try_buffer_uri(body, "./sub/../sub\\\\100% \xC3\xA9.bin"));
    expect_error(try_buffer_uri(body, "gone.bin"), SINEW_ERROR_NOT_FOUND,
                 "a.gltf: buffers[0].uri: \"gone.bin\": no such file");
    assert_int_equal(mkfifo(path_of("in/pipe"), 0600), 0);
    expect_error(try_buffer_uri(body, "pipe"), SINEW_ERROR_IO, "not a file");

    const char *outside = write_file("inner.bin", gltf_buffer());
    assert_int_equal(symlink("../inner.bin", path_of("in/link.bin")), 0);
    const char *escapes[] = {"../inner.bin", "sub/%2e%2e/..%2Finner.bin", outside, "link.bin"};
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
    expect_error(try_path(path_of("a.sinew")), SINEW_ERROR_INVALID_ARGUMENT, "cannot be scaled");
    expect_error(try_load(before), SINEW_ERROR_INVALID_ARGUMENT, "cannot be scaled");
}

static void saving_keeps_links_and_permissions(void **state) {
    (void)state;
    const char *link = path_of("link"), *target = path_of("target");
    assert_int_equal(symlink("target", link), 0);
    expect_ok(sinew_save_bytes(link, "first", 5, &last_error));
    assert_int_equal(chmod(target, 0640), 0);
    expect_ok(sinew_save_bytes(link, "2nd", 3, &last_error));
    assert_string_equal(read_file(target).bytes, "2nd");
    struct stat status;
    assert_true(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat(target, &status) == 0 && (status.st_mode & 0777) == 0640);
    assert_int_equal(files_in_folder(), 2);
}

static void saving_to_a_pipe_writes_into_it(void **state) {
    (void)state;
    assert_int_equal(mkfifo(path_of("pipe"), 0600), 0);
    int reader = open(path_of("pipe"), O_RDONLY | O_NONBLOCK);
    expect_ok(sinew_save_bytes(path_of("pipe"), "through", 7, &last_error));
    char got[16] = "";
    assert_int_equal(read(reader, got, sizeof got), 7);
    assert_string_equal(got, "through");
    close(reader);
}

static void saving_to_an_open_stream_adds_to_it(void **state) {
    (void)state;
    const char *path = write_file("log", blob_of("old "));
    int stream = open(path, O_WRONLY | O_APPEND);
    expect_ok(sinew_save_bytes(text_of("/dev/fd/%d", stream), "new", 3, &last_error));
    close(stream);
    assert_string_equal(read_file(path).bytes, "old new");
}

static void a_failed_save_leaves_the_old_file_and_nothing_else(void **state) {
    (void)state;
    const sinew_model *model = load_gltf(add_character());
    const char *path = write_file("a.glb", blob_of("precious"));
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    sinew_result result = sinew_save_glb(model, path, NULL, &last_error);
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_error(result, SINEW_ERROR_IO, "a.glb: cannot write it");
    assert_string_equal(read_file(path).bytes, "precious");

    expect_error(sinew_save_pack(model, path_of("no/a"), &last_error), SINEW_ERROR_IO,
                 "its folder does not exist");
    expect_error(sinew_save_pack(model, path_of(""), &last_error), SINEW_ERROR_IO, "cannot write");
    assert_int_equal(files_in_folder(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_content_decides_the_format),
        FIXTURE_TEST(uris_are_decoded_and_stay_in_the_folder),
        FIXTURE_TEST(no_image_blocks_animation),
        FIXTURE_TEST(a_load_from_memory_asks_the_host_for_files),
        FIXTURE_TEST(a_saved_pack_loads_as_stored),
        FIXTURE_TEST(saving_keeps_links_and_permissions),
        FIXTURE_TEST(saving_to_a_pipe_writes_into_it),
        FIXTURE_TEST(saving_to_an_open_stream_adds_to_it),
        FIXTURE_TEST(a_failed_save_leaves_the_old_file_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
