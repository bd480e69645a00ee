/* `sinew init`. */
#define _POSIX_C_SOURCE 200809L

#include "harness.h"

#include <sinew/io.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Writes m.sinew, with one bone and a still clip of 1 s for each name. */
static void write_model(const char *const *names, uint32_t count) {
    sinew_mesh *mesh;
    sinew_clip *clips[16];
    sinew_model *model;
    sinew_bone bone = {.name = "root", .parent = SINEW_NONE};
    expect_ok(
        sinew_mesh_create(&(sinew_mesh_desc){.bones = &bone, .bone_count = 1}, &mesh, &last_error));
    for (uint32_t i = 0; i < count; i++) {
        sinew_clip_desc desc = {.mesh = mesh, .name = names[i], .duration = 1};
        expect_ok(sinew_clip_create(&desc, &clips[i], &last_error));
    }
    sinew_model_desc desc = {mesh, (const sinew_clip *const *)clips, .clip_count = count};
    expect_ok(sinew_model_create(&desc, &model, &last_error));
    expect_ok(sinew_save_pack(model, "m.sinew", &last_error));
    for (uint32_t i = 0; i < count; i++) sinew_clip_release(clips[i]);
    sinew_model_release(model);
    sinew_mesh_release(mesh);
}

/* Leaves the graph in g.json, and as the latest JSON. */
static void init(const char *const *names, uint32_t count) {
    write_model(names, count);
    run(0, "init m.sinew -o g.json --force");
    run(0, "check g.json --strict");
    run(0, "run g.json --frames 2");
    run_json("init m.sinew");
}

#define INIT(...) init((const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))

static void gaits_and_the_jump_are_found_by_name(void **state) {
    (void)state;
    INIT("Rig|JumpLand", "Rig|Crouch_Idle", "Rig|Sprint", "Rig|WalkBackward", "Rig|Jump_Full",
         "Rig|Jog_Fwd_Loop", "Rig|Trunk", "Rig|Walking_A", "Rig|IDLE");
    assert_string_equal(text_at("clips.idle.name"), "Rig|IDLE");
    assert_string_equal(text_at("clips.walk.name"), "Rig|Walking_A");
    assert_string_equal(text_at("clips.run.name"), "Rig|Jog_Fwd_Loop");
    assert_string_equal(text_at("clips.jump.name"), "Rig|Jump_Full");
    assert_int_equal(json_object_size(at("clips")), 9);

    run(0, "run g.json --set speed=4 --frames 1");
    expect_text(out, "[main: move] run ");
    run_lines(0, "run g.json --set jump=true --dt 0.25 --frames 6 --json");
    assert_string_equal(text_at("samples.2.states.main"), "jump");
    assert_string_equal(text_at("samples.5.states.main"), "move");
}

static void other_clips_have_triggers_and_a_way_back(void **state) {
    (void)state;
    INIT("Wave", "Dance_Loop", "Idle");
    write_json("s.json", "{'dt': 0.5, 'do': [{'frame': 1, 'trigger': 'play_wave'}, {'frame': 4, "
                         "'trigger': 'play_dance_loop'}, {'frame': 9, 'trigger': 'stop'}]}");
    run_lines(0, "run g.json --script s.json --json");
    assert_string_equal(text_at("samples.0.states.main"), "wave");
    assert_string_equal(text_at("samples.2.states.main"), "idle");
    assert_string_equal(text_at("samples.7.states.main"), "dance_loop");
    assert_string_equal(text_at("samples.8.states.main"), "idle");
}

static void any_names_give_a_clean_graph(void **state) {
    (void)state;
    init(NULL, 0);
    expect_text(err, "no clips");
    INIT("Jump");
    INIT("Jump", "Take 001");
    INIT("Run", "Jump");
    INIT("Walk", "Run", "move", "stop", "speed", "Death");
    INIT("*", "\xe6\xad\xa9", "a\"\\\n", "A", "1st", "true", "", "A", "|",
         "a very long name that goes on and on and on and on and on and on 1",
         "a very long name that goes on and on and on and on and on and on 2");
    assert_int_equal(json_object_size(at("clips")), 9);
    expect_text(err, "clip 7, \"A\", is left out");
}

static void the_model_is_named_from_the_outputs_folder(void **state) {
    (void)state;
    assert_int_equal(mkdir("graphs", 0700), 0);
    run(0, "init arm.gltf -o graphs/arm.json");
    char *text = read_file("graphs/arm.json", NULL);
    expect_text(text, "\"model\": \"../arm.gltf\"");
    free(text);
    write_json("graphs/s.json", "{'frames': 1, 'do': [{'frame': 1, 'reload': 'arm.json'}]}");
    run(0, "run graphs/arm.json --script graphs/s.json");
    assert_int_equal(unlink("graphs/arm.json") || unlink("graphs/s.json") || rmdir("graphs"), 0);
    refused(1, "init arm.gltf -o graphs/arm.json", "its folder");
}

static void nothing_is_replaced_unasked(void **state) {
    (void)state;
    write_json("mine.json", "mine");
    refused(1, "init arm.gltf -o mine.json", "--force");
    char *text = read_file("mine.json", NULL);
    assert_string_equal(text, "mine");
    free(text);
    refused(2, "init arm.gltf -o arm.gltf --force", "would replace an input");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaits_and_the_jump_are_found_by_name),
        cmocka_unit_test(other_clips_have_triggers_and_a_way_back),
        cmocka_unit_test(any_names_give_a_clean_graph),
        cmocka_unit_test(the_model_is_named_from_the_outputs_folder),
        cmocka_unit_test(nothing_is_replaced_unasked),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
