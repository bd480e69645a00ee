/* A full disk, or a kill in mid-write, leaves each of the command's outputs as it was. A limit on
 * the size of files brings about both: the write fails if its signal is ignored, and else kills. */
#define _XOPEN_SOURCE 700

#include "harness.h"

#include <mannequin.h>
#include <signal.h>
#include <sinew/io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { ROOM = 128 };

static void kill_at_the_limit(void) {
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ROOM, ROOM});
}

static void fail_at_the_limit(void) {
    kill_at_the_limit();
    signal(SIGXFSZ, SIG_IGN);
}

static void expect_old(const char *path) {
    char *content = read_file(path, NULL);
    assert_string_equal(content, "old");
    free(content);
}

static void try_output(const char *command, const char *path) {
    char words[256];
    snprintf(words, sizeof words, "%s -o %s", command, path);
    write_file(path, "old", 3);
    int files = count_files(".");
    assert_int_equal(finish(start_after(fail_at_the_limit, words)), 1);
    expect_text(err, "cannot write it");
    expect_old(path);
    assert_int_equal(count_files("."), files);

    int status, child = start_after(kill_at_the_limit, words);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
    expect_old(path);

    size_t size;
    run(0, words);
    free(read_file(path, &size));
    assert_true(size > ROOM);
}

static void every_output_outlasts_a_full_disk_and_a_kill(void **state) {
    (void)state;
    sinew_model *mannequin, *source;
    expect_ok(mannequin_create(&source, &last_error));
    const sinew_clip *wave = sinew_model_find_clip(source, "wave", NULL);
    sinew_model_desc desc = {.mesh = sinew_model_mesh(source), .clips = &wave, .clip_count = 1};
    expect_ok(sinew_model_create(&desc, &mannequin, &last_error));
    expect_ok(sinew_save_pack(mannequin, "man.sinew", &last_error));
    sinew_model_release(mannequin);
    sinew_model_release(source);

    run(0, "info man.sinew");

    const char *const outputs[][2] = {{"pack arm.gltf", "a.sinew"},
                                      {"export arm.gltf", "A.GLB"},
                                      {"export take.bvh", "A.BVH"},
                                      {"export man.sinew --exact", "A.VRMA"},
                                      {"retarget man.sinew A.VRMA --exact", "b.glb"},
                                      {"render arm.gltf --size 64x64", "A.PNG"},
                                      {"render arm.gltf --clip Slide --size 32x32", "A.GIF"},
                                      {"init arm.gltf --force", "a.json"},
                                      {"map man.sinew --force", "map.json"},
                                      {"schema", "schema.json"},
                                      {"vmc send man.sinew --exact --frames 3 --force", "A.VMCREC"},
                                      {"vmc convert A.VMCREC", "c.vrma"}};
    for (uint32_t i = 0; i < COUNT(outputs); i++) try_output(outputs[i][0], outputs[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_output_outlasts_a_full_disk_and_a_kill)};
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
