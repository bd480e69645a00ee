/* What all commands share: help, options, exit statuses and the treatment of users' text. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static const char *const commands[] = {"info",  "pose", "render", "pack", "export",
                                       "bench", "init", "check",  "run",  "graph"};
static const char *const outputs[] = {
    "", "", "-o new.png", "-o new.sinew", "-o new.glb", "", "", "", "", ""};

static void every_command_has_help_with_examples(void **state) {
    (void)state;
    char words[64], example[64];
    for (uint32_t i = 0; i < COUNT(commands); i++) {
        run(0, "--help");
        expect_text(out, commands[i]);
        snprintf(example, sizeof example, "Examples:\n  sinew %s ", commands[i]);
        const char *forms[] = {"%s --help", "help %s", "%s absent.glb --nonsense -h"};
        for (uint32_t form = 0; form < COUNT(forms); form++) {
            snprintf(words, sizeof words, forms[form], commands[i]);
            run(0, words);
            expect_text(out, example);
            assert_string_equal(err, "");
        }
    }
}

static void version_is_the_librarys(void **state) {
    (void)state;
    run(0, "--version");
    expect_text(out, sinew_version());
}

static void wrong_usage_is_status_2_with_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "Usage:"},
        {"psoe arm.gltf", "Did you mean pose?"},
        {"xylophone", "unknown command \"xylophone\"\n"},
        {"pose arm.gltf --vertcies", "Did you mean --vertices?"},
        {"pose arm.gltf -json", "Did you mean --json?"},
        {"pose", "FILE is missing"},
        {"pose arm.gltf take.bvh", "expected one FILE"},
        {"pose arm.gltf --clip", "--clip needs a value"},
        {"pose arm.gltf --clip --json", "--clip needs a value"},
        {"pose arm.gltf --json=yes", "takes no value"},
        {"pose arm.gltf --time 1 --time 2", "twice"},
        {"pose arm.gltf --time 1,,2", "not a number"},
        {"pose arm.gltf --time 1,", "not a number"},
        {"pose arm.gltf --time 1s", "\"1s\" is not a number"},
        {"pose arm.gltf --time nan", "not a number"},
        {"pose arm.gltf --time 1e999", "not a number"},
        {"pose arm.gltf --isa mmx", "not one of"},
        {"pose arm.gltf --up z --forward -z", "one line"},
        {"pose arm.gltf --exact --tolerance 0.1", "not both"},
        {"pose arm.gltf --tolerance 0", "range"},
        {"pose arm.gltf --clip 0 --weights 1,2", "one number for each"},
        {"pose arm.gltf --clip 0 --weights 0", "all 0"},
        {"pose arm.gltf --layer-mask Tip", "need --layer"},
        {"pose arm.gltf --additive-weight 0.5", "need --additive"},
        {"pose arm.gltf --layer 0 --layer-mask Tip=2", "from 0 to 1"},
        {"info arm.gltf --trim Slide:0:1", "NAME=CLIP:START:END"},
        {"info arm.gltf --trim a=Slide:1:0", "START <= END"},
        {"info arm.gltf --trim a=0:0:1 --trim a=1:0:1", "made twice"},
        {"pack arm.gltf", "--output"},
        {"pack arm.gltf -o new.GLB", ".sinew"},
        {"export arm.gltf -o new.fbx", ".glb"},
        {"render arm.gltf -o new.jpg", ".png or .gif"},
        {"render arm.gltf -o new.gif --time 1", "for PNG"},
        {"render arm.gltf -o new.png --size 64x99999", "range"},
        {"bench arm.gltf --characters 0", "range"},
        {"bench arm.gltf --skin", "need --gpu"},
        {"bench arm.gltf --characters 1.5", "whole number"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) refused(2, cases[i][0], cases[i][1]);
}

static void values_may_be_attached_or_negative(void **state) {
    (void)state;
    write_arm("-odd.gltf", "Tip");
    run_json("pose --clip=Slide --json --time -1,0.5 --exact -- -odd.gltf");
    expect_vec3(joint_position(1, "Root"), 1, 0, 0, 1e-6);
}

static void bad_files_are_status_1_and_write_nothing(void **state) {
    (void)state;
    size_t size;
    char *whole = read_file("arm.gltf", &size), words[64];
    write_file("cut.gltf", whole, size / 2);
    write_file("empty.glb", "", 0);
    free(whole);
    const char *files[] = {"absent.glb", "cut.gltf", "empty.glb"};
    for (uint32_t i = 0; i < COUNT(commands); i++) {
        for (uint32_t f = 0; f < COUNT(files); f++) {
            snprintf(words, sizeof words, "%s %s %s", commands[i], files[f], outputs[i]);
            refused(1, words, files[f]);
        }
    }
    assert_false(file_exists("new.png") || file_exists("new.sinew") || file_exists("new.glb"));
}

static void failed_writes_are_status_1(void **state) {
    (void)state;
    refused(1, "pack arm.gltf -o absent/a.sinew", "absent/a.sinew");
    refused(1, "export arm.gltf -o absent/a.glb", "absent/a.glb");
    refused(1, "render arm.gltf --size 16 -o absent/a.png", "absent/a.png");
    refused(1, "render arm.gltf --size 16 -o absent/a.gif", "absent/a.gif");
    if (!file_exists("/dev/full")) skip();
    assert_int_equal(run_into("/dev/full", "pose arm.gltf --json"), 1);
    expect_text(err, "standard output");
}

static void names_stay_text(void **state) {
    (void)state;
    write_arm("odd.gltf", "a\\\"\\\\%s\\n\\u001b[2J\\u009b\\u202e\\u00e9\\ud83d\\ude00");
    run_json("pose odd.gltf --json");
    expect_vec3(joint_position(0, "a\"\\%s\n\x1b[2J\xc2\x9b\xe2\x80\xae\xc3\xa9\xf0\x9f\x98\x80"),
                0, 1, 0, 1e-6);
    const char *readable[] = {"pose odd.gltf", "info odd.gltf --tree"};
    for (uint32_t i = 0; i < COUNT(readable); i++) {
        run(0, readable[i]);
        expect_text(out, "a\"\\%s\\x0a\\x1b[2J\\xc2\\x9b\\xe2\\x80\\xae\xc3\xa9\xf0\x9f\x98\x80");
    }
    refused(1, "info \x1b[2J.glb", "\\x1b[2J.glb");
}

static void a_path_that_is_not_utf8_still_gives_json(void **state) {
    (void)state;
    needs_native_command();
    write_arm("\xe9\xed\xa0\x80.gltf", "Tip");
    run_json("info \xe9\xed\xa0\x80.gltf --json");
    assert_string_equal(text_at("file"), "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd.gltf");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_command_has_help_with_examples),
                                       cmocka_unit_test(version_is_the_librarys),
                                       cmocka_unit_test(wrong_usage_is_status_2_with_the_cause),
                                       cmocka_unit_test(values_may_be_attached_or_negative),
                                       cmocka_unit_test(bad_files_are_status_1_and_write_nothing),
                                       cmocka_unit_test(failed_writes_are_status_1),
                                       cmocka_unit_test(names_stay_text),
                                       cmocka_unit_test(a_path_that_is_not_utf8_still_gives_json)};
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
