/* retarget and map, the options that go with them, and the export of one clip. */
#include "harness.h"

#include <mannequin.h>
#include <sinew/io.h>

#include <stdio.h>

static void put_chain(FILE *file, const char *side, const char *const *names, const double *steps,
                      double size) {
    double sign = *side == 'R' ? -1 : 1;
    for (size_t i = 0; i < 3; i++)
        fprintf(file, "JOINT %s%s\n{ OFFSET %g %g 0 CHANNELS 1 Zrotation\n", side, names[i],
                sign * size * steps[2 * i], size * steps[2 * i + 1]);
    fputs("} } }\n", file);
}

/* The hips are `size` high and each half of an arm 0.25 of that. In 1 s it walks twice its size,
 * and raises the left arm from level to upright. `names` are the trunk's, an arm's and a leg's. */
static void write_person(const char *path, const char *const names[9], double size) {
    static const double arm[] = {0.2, 0.4, 0.25, 0, 0.25, 0}, leg[] = {0.1, 0, 0, -0.5, 0, -0.5};
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "HIERARCHY\nROOT %s\n{ OFFSET 0 %g 0 CHANNELS 1 Zposition\n", names[0], size);
    fprintf(file, "JOINT %s\n{ OFFSET 0 %g 0\nJOINT %s\n{ OFFSET 0 %g 0 }\n", names[1], 0.1 * size,
            names[2], 0.6 * size);
    put_chain(file, "Left", names + 3, arm, size);
    put_chain(file, "Right", names + 3, arm, size);
    fputs("}\n", file);
    put_chain(file, "Left", names + 6, leg, size);
    put_chain(file, "Right", names + 6, leg, size);
    fprintf(file,
            "}\nMOTION\nFrames: 2\nFrame Time: 1\n0 0 0 0 0 0 0 0 0 0 0 0 0\n%g 90 0 0 0 0 0 0 0 0 "
            "0 0 0\n",
            2 * size);
    assert_int_equal(fclose(file), 0);
}

static int set_up(void **state) {
    if (enter_workspace(state)) return 1;
    write_person(
        "hero.bvh",
        (const char *[]){"Hips", "Spine", "Head", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"},
        1);
    write_person("wave.bvh",
                 (const char *[]){"pelvis", "back", "skull", "Humerus", "Elbow", "Wrist", "Thigh",
                                  "Shin", "Ankle"},
                 90);
    return 0;
}

static void expect_wave(const char *words, const char *hand, double travel) {
    run_json(words);
    expect_vec3(joint_position(0, hand), 0.2, 2, travel, 2e-3);
}

static void retarget_writes_each_format(void **state) {
    (void)state;
    static const char *const formats[] = {"glb", "sinew", "bvh"};
    char words[96];
    for (uint32_t i = 0; i < COUNT(formats); i++) {
        snprintf(words, sizeof words, "retarget hero.bvh wave.bvh -o out.%s", formats[i]);
        run(0, words);
        assert_string_equal(err, "");
        snprintf(words, sizeof words, "pose out.%s --clip 0 --time 1 --json", formats[i]);
        expect_wave(words, "LeftHand", 2);
    }
    run_json("info out.sinew --json");
    assert_true(json_is_true(at("clips.0.compressed")));
    run(0, "retarget hero.bvh wave.bvh -o out.vrma");
    expect_wave("pose hero.bvh --clips out.vrma --clip wave --time 1 --json", "LeftHand", 2);
    run(0, "retarget hero.bvh wave.bvh --hips-mode rest -o out.glb");
    expect_wave("pose out.glb --clip wave --time 1 --json", "LeftHand", 0);
}

static void clips_are_chosen_among_the_motions(void **state) {
    (void)state;
    run(0, "retarget hero.bvh wave.bvh hero.bvh -o out.glb");
    expect_text(out, "2 clips");
    run(0, "retarget hero.bvh hero.bvh wave.bvh --keep --clip 1 -o out.glb");
    run_json("info out.glb --json");
    assert_int_equal(json_array_size(at("clips")), 2);
    assert_string_equal(text_at("clips.0.name"), "hero");
    assert_string_equal(text_at("clips.1.name"), "wave");
    refused(1, "retarget hero.bvh wave.bvh --clip hero -o out.glb", "wave.bvh: no clip");
    refused(2, "retarget hero.bvh wave.bvh hero.bvh -o out.bvh", "choose one with --clip");
    refused(2, "retarget hero.bvh wave.bvh --keep -o out.bvh", "--keep");
    refused(2, "retarget hero.bvh -o out.glb", "MOTION is missing");
    refused(2, "retarget hero.bvh wave.bvh -o wave.bvh", "replace an input");
    refused(2, "retarget hero.bvh wave.bvh -o out.fbx", ".glb, .bvh, .vrma or .sinew");
}

static void what_is_no_humanoid_is_named_with_its_missing_bones(void **state) {
    (void)state;
    refused(1, "retarget arm.gltf wave.bvh -o new.glb", "arm.gltf: it is no humanoid");
    expect_text(err, "leftUpperLeg, leftLowerLeg, leftFoot");
    expect_text(err, "--map");
    refused(1, "retarget hero.bvh take.bvh -o new.glb", "take.bvh: it is no humanoid");
    assert_false(file_exists("new.glb"));
    run(0, "map arm.gltf");
    expect_text(out, "\"leftFoot\": null, // required");
    expect_text(err, "arm.gltf: it is no humanoid");
}

static void added_clips_are_retargeted_on_request(void **state) {
    (void)state;
    refused(1, "info hero.bvh --clips wave.bvh", "--retarget");
    expect_wave("pose hero.bvh --clips wave.bvh --retarget --clip wave --time 1 --json", "LeftHand",
                2);
}

static void the_hips_mode_applies_however_a_clip_is_retargeted(void **state) {
    (void)state;
    static const struct {
        const char *mode;
        double height, travel;
    } modes[] = {{"rest", 1, 0}, {"scaled", 1, 2}, {"sent", 90, 180}};
    static const char *const commands[] = {
        "pose hero.bvh --motion wave.bvh --time 1",
        "pose hero.bvh --clips wave.bvh --retarget --clip wave --time 1",
        "run plain.json --frames 1 --dt 1", "run keyed.json --frames 1 --dt 1"};
    const char *graph =
        "{'sinew': 1, 'model': 'hero.bvh', 'root': {'type': 'clip', 'clip': 'wave'}, "
        "'clips': {'other': {'file': 'wave.bvh', 'name': 'wave', 'retarget': true}, "
        "'wave': {'file': 'wave.bvh', 'retarget': true";
    char text[320];
    snprintf(text, sizeof text, "%s}}}", graph);
    write_json("plain.json", text);
    for (uint32_t i = 0; i < COUNT(modes); i++) {
        snprintf(text, sizeof text, "%s, 'hips': '%s'}}}", graph, modes[i].mode);
        write_json("keyed.json", text);
        for (uint32_t k = 0; k < COUNT(commands); k++) {
            snprintf(text, sizeof text, "%s --exact --json --hips-mode %s", commands[k],
                     k == 3 ? "grounded" : modes[i].mode);
            if (k < 2) run_json(text);
            if (k >= 2) run_lines(0, text);
            expect_vec3(joint_position(0, "Hips"), 0, modes[i].height, modes[i].travel, 1e-3);
        }
    }
    refused(1, "pose hero.bvh --motion wave.bvh --hips rest", "Did you mean --hips-mode rest?");
    refused(2, "retarget hero.bvh wave.bvh --hips rest -o out.glb", "Did you mean --hips-mode?");
}

static void each_rig_takes_its_own_mapping(void **state) {
    (void)state;
    write_json("wave.json", "{}");
    refused(1, "map wave.bvh -o wave.json", "--force");
    run(0, "map wave.bvh -o wave.json --force");
    run(0, "retarget hero.bvh wave.bvh --motion-map wave.json -o out.glb");
    refused(1, "retarget hero.bvh wave.bvh --map wave.json -o out.glb",
            "hero.bvh: wave.json: bones.hips: no bone named \"pelvis\"");
    write_json("more.json",
               "{'bones': {'neck': 'Head', 'head': 'LeftHand', 'leftHand': 'RightHand'}}");
    refused(1, "map hero.bvh --map more.json", "also needs rightHand");

    write_json("stance.json", "{'t_pose': true}");
    run(0, "pack hero.bvh --map stance.json -o mapped.sinew");
    run(0, "map mapped.sinew");
    expect_text(out, "\"t_pose\": true");
    refused(2, "map hero.bvh --map stance.json -o stance.json", "replace an input");
}

static void options_take_the_names_of_human_bones(void **state) {
    (void)state;
    run_json("pose wave.bvh --layer 0 --layer-mask leftUpperArm=1 --time 1 --exact --json");
    expect_vec3(joint_position(0, "LeftWrist"), 18, 180, 0, 1e-3);
    run(0, "run wave.bvh --frames 1 --bone leftHand");
    expect_text(out, "63.000");
    refused(1, "run wave.bvh --bone jaw", "no bone named \"jaw\"");
    refused(1, "run arm.gltf --bone hips", "no bone named \"hips\"");
}

static void contacts_take_the_names_of_human_bones(void **state) {
    (void)state;
    sinew_model *model;
    expect_ok(mannequin_create(&model, &last_error));
    expect_ok(sinew_save_glb(model, "man.glb", NULL, &last_error));
    sinew_model_release(model);
    write_json("feet.json",
               "{'sinew': 1, 'model': 'man.glb', 'root': {'type': 'reference'}, 'clips': {"
               "'walk': {'loop': true, 'contacts': {'own': 'LeftFoot', 'human': 'leftFoot'}}}}");
    run_json("check feet.json --json");
    assert_int_equal(json_array_size(at("clips.0.markers")), 2);
    expect_near(number_at("clips.0.markers.0.time"), number_at("clips.0.markers.1.time"), 0);
}

static void export_writes_one_clip_as_bvh(void **state) {
    (void)state;
    run(0, "export arm.gltf --clip Lift -o lift.bvh");
    run_json("pose lift.bvh --clip 0 --time 1 --json");
    expect_vec3(joint_position(0, "Tip"), 0, 2, 0, 1e-5);
    refused(1, "export arm.gltf --clip Lift -o lift.bvh --sample-limit 2", "the limit of 2 (");
    refused(2, "export arm.gltf -o all.bvh", "there are 4");
    refused(1, "export arm.gltf --clip Lift -o lift.vrma", "no humanoid");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(retarget_writes_each_format),
        cmocka_unit_test(clips_are_chosen_among_the_motions),
        cmocka_unit_test(what_is_no_humanoid_is_named_with_its_missing_bones),
        cmocka_unit_test(added_clips_are_retargeted_on_request),
        cmocka_unit_test(the_hips_mode_applies_however_a_clip_is_retargeted),
        cmocka_unit_test(each_rig_takes_its_own_mapping),
        cmocka_unit_test(options_take_the_names_of_human_bones),
        cmocka_unit_test(contacts_take_the_names_of_human_bones),
        cmocka_unit_test(export_writes_one_clip_as_bvh)};
    return cmocka_run_group_tests(tests, set_up, leave_workspace);
}
