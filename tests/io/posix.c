/* Symbolic links, pipes, permissions and limits. */
#define _XOPEN_SOURCE 700

#include "fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <sinew/vmc_recording.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static sinew_result try_buffer_uri(const char *body, const char *uri) {
    sinew_model *model = NULL;
    const char *path = write_file("in/a.gltf", blob_of(gltf_text(body, uri)));
    sinew_result result = sinew_load(path, &options, &model, &last_error);
    keep(model);
    return result;
}

static void a_uri_reaches_no_pipe_and_follows_no_link_out(void **state) {
    (void)state;
    const char *body = add_character();
    assert_int_equal(make_folder(path_of("in")) | mkfifo(path_of("in/pipe"), 0600), 0);
    expect_error(try_buffer_uri(body, "pipe"), SINEW_ERROR_IO, "not a file");

    write_file("inner.bin", gltf_buffer());
    assert_int_equal(symlink("../inner.bin", path_of("in/link.bin")), 0);
    expect_error(try_buffer_uri(body, "link.bin"), SINEW_ERROR_IO, "set allow_outside_files");
    options.allow_outside_files = true;
    expect_ok(try_buffer_uri(body, "link.bin"));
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
    assert_int_equal(count_files(path_of("")), 2);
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
    assert_int_equal(count_files(path_of("")), 1);
}

static void a_take_that_fills_the_disk_leaves_the_old_one_and_its_own_start(void **state) {
    (void)state;
    const char *path = write_file("a.vmcrec", blob_of("precious"));
    sinew_vmc_recorder *recorder;
    expect_ok(sinew_vmc_recorder_create(&(sinew_vmc_recorder_desc){path, .replace = true},
                                        &recorder, &last_error));
    expect_ok(sinew_vmc_recorder_write(recorder, "first", 5, 0, &last_error));
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){13, usual.rlim_max});
    sinew_result result = sinew_vmc_recorder_write(recorder, "second", 6, 1, &last_error);
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_error(result, SINEW_ERROR_IO, "a.part1.vmcrec: cannot write it");
    expect_error(sinew_vmc_recorder_finish(recorder, &last_error), SINEW_ERROR_IO,
                 "the old file is unchanged");
    sinew_vmc_recorder_destroy(recorder);
    assert_string_equal(read_file(path).bytes, "precious");
    assert_string_equal(read_file(path_of("a.part1.vmcrec")).bytes + 8, "first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_uri_reaches_no_pipe_and_follows_no_link_out),
        FIXTURE_TEST(saving_keeps_links_and_permissions),
        FIXTURE_TEST(saving_to_a_pipe_writes_into_it),
        FIXTURE_TEST(saving_to_an_open_stream_adds_to_it),
        FIXTURE_TEST(a_failed_save_leaves_the_old_file_and_nothing_else),
        FIXTURE_TEST(a_take_that_fills_the_disk_leaves_the_old_one_and_its_own_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
