/* `sinew init`. */
#define _POSIX_C_SOURCE 200809L

#include "harness.h"

#include <sinew/io.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Writes m.sinew, with one bone and a clip of 1 s for each name. Those with "RM" in theirs travel 2
 * m. */
static void write_model(const char *const *names, uint32_t count) {
    sinew_mesh *mesh;
    sinew_clip *clips[16];
    sinew_model *model;
    sinew_bone bone = {.name = "root", .parent = SINEW_NONE};
    expect_ok(
        sinew_mesh_create(&(sinew_mesh_desc){.bones = &bone, .bone_count = 1}, &mesh, &last_error));
    for (uint32_t i = 0; i < count; i++) {
        sinew_track track = {"root", SINEW_CHANNEL_TRANSLATION, .key_count = 2,
                             .times = (const float[]){0, 1},
                             .values = (const float[]){0, 0, 0, 0, 0, 2}};
        sinew_clip_desc desc = {.mesh = mesh,
                                .name = names[i],
                                .duration = 1,
                                .tracks = &track,
                                .track_count = strstr(names[i], "RM") != NULL};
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
    assert_int_equal(json_object_size(at("params")), 2);

    run(0, "run g.json --set speed=4 --frames 1");
    expect_text(out, "[main: move] run ");
    run_lines(0, "run g.json --set jump=true --dt 0.25 --frames 6 --json");
    assert_string_equal(text_at("samples.2.states.main"), "jump");
    assert_string_equal(text_at("samples.5.states.main"), "move");
}

static void a_jump_in_parts_waits_for_the_ground(void **state) {
    (void)state;
    INIT("Jump_Full", "Jump_Land", "Jump_Loop", "Jump_Start", "Jump_Attack_Start", "Idle");
    assert_string_equal(text_at("clips.jump.name"), "Jump_Start");
    write_json("s.json",
               "{'dt': 0.5, 'frames': 12, 'do': [{'frame': 1, 'trigger': 'jump'}, {'frame': 2, "
               "'set': {'grounded': false}}, {'frame': 8, 'set': {'grounded': true}}]}");
    run_lines(0, "run g.json --script s.json --json");
    assert_string_equal(text_at("samples.1.states.main"), "jump");
    assert_string_equal(text_at("samples.6.states.main"), "air");
    assert_string_equal(text_at("samples.7.states.main"), "land");
    assert_string_equal(text_at("samples.11.states.main"), "idle");
}

static bool ends_in_the_slot(const char *clip) {
    char command[128];
    snprintf(command, sizeof command, "run g.json --montage %s --dt 0.25 --frames 12 --json", clip);
    run_lines(0, command);
    expect_text(out, "montage_start");
    return strstr(out, "montage_end");
}

static void other_clips_play_in_the_slot_and_holds_go_on(void **state) {
    (void)state;
    INIT("Wave", "Dance_Loop", "Idle", "Block", "Blocking", "1H_Aiming", "Death01",
         "Idle_HitReact");
    assert_int_equal(json_object_size(at("clips")), 1);
    assert_true(ends_in_the_slot("Wave") && ends_in_the_slot("Block"));
    assert_true(ends_in_the_slot("Idle_HitReact"));
    assert_false(ends_in_the_slot("Dance_Loop") || ends_in_the_slot("Blocking"));
    assert_false(ends_in_the_slot("1H_Aiming") || ends_in_the_slot("Death01"));
}

static void clips_that_travel_move_the_character(void **state) {
    (void)state;
    INIT("Idle", "Roll", "Roll_RM");
    assert_int_equal(json_object_size(at("clips")), 2);
    run_lines(0, "run g.json --montage Roll_RM --dt 0.25 --frames 6 --json");
    expect_near(number_at("samples.5.place.translation.2"), 2, 1e-3);
    INIT("Walk_RM");
    run_lines(0, "run g.json --dt 0.25 --frames 6 --json");
    expect_near(number_at("samples.5.place.translation.2"), 3, 1e-3);
}

static void any_names_give_a_clean_graph(void **state) {
    (void)state;
    init(NULL, 0);
    expect_text(err, "no clips");
    INIT("Jump");
    INIT("Jump", "Take 001");
    INIT("Run", "Jump");
    INIT("Jump", "Fall", "Land");
    INIT("Jump_Start", "Jump_Loop", "Wave");
    INIT("Idle", "idle", "Walk", "jump", "Jump_Start", "Jump_Loop", "air", "\"Loop\n", "RM|Die");
    INIT("Walk", "Run", "move", "stop", "speed", "Death");
    INIT("*", "\xe6\xad\xa9", "a\"\\\n", "A", "1st", "true", "", "A", "|",
         "a very long name that goes on and on and on and on and on and on 1",
         "a very long name that goes on and on and on and on and on and on 2");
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
        cmocka_unit_test(a_jump_in_parts_waits_for_the_ground),
        cmocka_unit_test(other_clips_play_in_the_slot_and_holds_go_on),
        cmocka_unit_test(clips_that_travel_move_the_character),
        cmocka_unit_test(any_names_give_a_clean_graph),
        cmocka_unit_test(the_model_is_named_from_the_outputs_folder),
        cmocka_unit_test(nothing_is_replaced_unasked),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
