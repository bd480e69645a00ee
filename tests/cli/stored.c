/* One file of each stored format, kept in data/ and never written again, plays as worked out on
 * paper. The packs are in tests/core/data. */
#include "harness.h"

#include <math.h>
#include <stdlib.h>

static void fetch(const char *name) {
    char path[4096];
    size_t size;
    snprintf(path, sizeof path, "%s/%s", DATA_FOLDER, name);
    char *bytes = read_file(path, &size);
    write_file(name, bytes, size);
    free(bytes);
}

static void expect_the_story(const char *words) {
    fetch("graph-1.json");
    run_lines(0, words);
    assert_int_equal(json_array_size(at("samples")), 6);
    /* Slide goes 2 a second, at a rate of 0.5 and then 1.5, which passes its notify. */
    expect_vec3(joint_position(0, "Tip"), 0.25, 1, 0, 1e-4);
    expect_vec3(joint_position(1, "Tip"), 1, 1, 0, 1e-4);
    assert_string_equal(text_at("samples.1.events.0.name"), "step");
    /* Half a second of Lift, and then half a second of Turn. */
    expect_vec3(joint_position(3, "Tip"), 0, 1.5, 0, 1e-4);
    expect_vec3(joint_position(5, "Tip"), -sqrt(0.5), sqrt(0.5), 0, 1e-4);
}

static void a_graph_and_its_script(void **state) {
    (void)state;
    fetch("script-1.json");
    expect_the_story("run graph-1.json --exact --json --script script-1.json");
}

/* A game made the script's calls while it recorded. */
static void a_games_recording(void **state) {
    (void)state;
    fetch("recording-1.json");
    expect_the_story("run graph-1.json --exact --json --script recording-1.json");
}

/* It names a play by its id, so ids must be given out as they were. */
static void a_recording_that_pauses_a_montage(void **state) {
    (void)state;
    fetch("graph-1.json");
    fetch("recording-1-montage.json");
    run_lines(0, "run graph-1.json --exact --json --script recording-1-montage.json");
    /* Half a second of Turn, and no more. */
    expect_vec3(joint_position(5, "Tip"), -sqrt(0.5), sqrt(0.5), 0, 1e-4);
}

/* Three frames, half a second apart. In each the hips go 0.5 forward, and the head nods 30 degrees.
 */
static void a_live_take_and_a_mapping(void **state) {
    (void)state;
    fetch("take-1.vmcrec");
    run(0, "vmc convert take-1.vmcrec -o take.vrma");
    run_json("pose take.vrma --exact --clip 0 --time 1 --json");
    expect_near(joint_position(0, "hips").z, 1, 1e-4);
    sinew_matrix head = joint_matrix(0, "head");
    sinew_vec3 top = sinew_matrix_point(&head, (sinew_vec3){0, 1, 0});
    expect_near(top.z - joint_position(0, "head").z, sin(SINEW_PI / 3), 1e-4);

    fetch("mapping-1.json");
    run(0, "map take.vrma --map mapping-1.json");
    expect_text(out, "\"leftToes\": null");
    expect_text(out, "\"chest\": \"upperChest\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_and_its_script),
        cmocka_unit_test(a_games_recording),
        cmocka_unit_test(a_recording_that_pauses_a_montage),
        cmocka_unit_test(a_live_take_and_a_mapping),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
