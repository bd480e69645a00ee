#include "fixture.h"

#include <string.h>

static const sinew_model *load_changed(const char *old, const char *replacement) {
    return load(blob_of(replaced(two_joint_bvh, old, replacement)));
}

static const char *replaced_everywhere(const char *text, char old, const char *replacement) {
    const char *result = "";
    for (const char *at; (at = strchr(text, old)); text = at + 1)
        result = text_of("%s%.*s%s", result, (int)(at - text), text, replacement);
    return text_of("%s%s", result, text);
}

static void frames_play_as_worked_out_on_paper(void **state) {
    (void)state;
    const sinew_model *model = load(blob_of(two_joint_bvh));
    const sinew_clip *clip = sinew_model_clip(model, 0);
    assert_string_equal(sinew_clip_name(clip), "test");
    expect_near(sinew_clip_duration(clip), 1, 0);
    assert_int_equal(sinew_mesh_bone_count(sinew_model_mesh(model)), 2);
    expect_vec3(position_of(moment_of(model, 0, 0.25), "head"), -0.35355, 1.35355, 0.5, 1e-5);

    /* Rz(90) Rx(90) takes Y to Z, and X, where the head's own turn points its end, to Y. */
    moment end = moment_of(model, 0, 1);
    expect_vec3(position_of(end, "head"), 0, 1, 2.5, 1e-6);
    expect_vec3(socket_of(end, "head_end"), 0, 1.25, 2.5, 1e-6);
}

static void channels_apply_in_their_own_order(void **state) {
    (void)state;
    const sinew_model *model = load(
        blob_of("HIERARCHY ROOT a { OFFSET 7 8 9 CHANNELS 4 Xrotation Zrotation Yposition "
                "Yscale JOINT b { OFFSET 0 1 0 } } MOTION Frames: 1 Frame Time: 0\n90 90 2 3"));
    expect_vec3(position_of(moment_of(model, 0, 0), "b"), 4, 2, 9, 1e-6);
    expect_near(sinew_clip_duration(sinew_model_clip(model, 0)), 0, 0);
}

static blob as_utf16(const char *text, size_t low_byte) {
    blob wide = {scratch(strlen(text) * 2 + 2), strlen(text) * 2 + 2};
    wide.bytes[low_byte] = 0xFF;
    wide.bytes[1 - low_byte] = 0xFE;
    for (size_t i = 0; text[i]; i++) wide.bytes[2 + 2 * i + low_byte] = (uint8_t)text[i];
    return wide;
}

static void however_it_was_saved_it_gives_the_same_pack(void **state) {
    (void)state;
    const char *plain = two_joint_bvh;
    const blob variants[] = {
        blob_of(text_of("\xEF\xBB\xBF\n %s\n\n\x1A", plain)),
        blob_of(replaced_everywhere(plain, '\n', "\r\n")),
        blob_of(replaced_everywhere(plain, '\n', "\r")),
        blob_of(replaced_everywhere(plain, '\n', " \n\r\n\t")),
        blob_of(replaced_everywhere(plain, ' ', "\t ")),
        blob_of(replaced_everywhere(replaced_everywhere(plain, 'O', "o"), 'r', "R")),
        blob_of(replaced(replaced(plain, "Frames: 3", "Frames : 3"), "Time: 0.5", "Time:.5")),
        blob_of(replaced(replaced(plain, "0.25", "+25E-2"), "-90", "-0.0900000000000000000000e3")),
        blob_of(replaced(plain, "hips\n{", "hips{")),
        blob_of(replaced(plain, "0 1 0 0 0 0 ", "0 1 0 0 0 0\n")),
        as_utf16(plain, 0),
        as_utf16(plain, 1),
    };
    blob expected = pack_of(load(blob_of(plain)));
    for (uint32_t i = 0; i < COUNT(variants); i++) {
        blob pack = pack_of(load(variants[i]));
        assert_int_equal(pack.size, expected.size);
        assert_memory_equal(pack.bytes, expected.bytes, pack.size);
    }
    assert_int_equal(warning_count, 0);
}

static void names_keep_their_text_and_become_unique(void **state) {
    (void)state;
    const char *cases[][2] = {{"Bip01 L  Hand ", "Bip01 L  Hand"},
                              {"mixamorig:Head", "mixamorig:Head"},
                              {"hips", "hips_2"},
                              {"", "joint_1"},
                              {"t\xC3\xAAte", "t\xC3\xAAte"},
                              {"t\xEAte", "t\xC3\xAAte"}};
    for (uint32_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(bone_name(sinew_model_mesh(load_changed("head", cases[i][0])), 1),
                            cases[i][1]);
}

static void several_roots_get_one_above_them(void **state) {
    (void)state;
    const sinew_model *model =
        load_changed("MOTION", "ROOT prop { OFFSET 5 0 0 End Site { OFFSET 1 0 0 } } MOTION");
    moment end = moment_of(model, 0, 1);
    assert_string_equal(bone_name(end.mesh, 0), "root");
    expect_vec3(position_of(end, "hips"), 0, 1, 2, 0);
    expect_vec3(socket_of(end, "prop_end"), 6, 0, 0, 0);
}

static void frame_time_keeps_its_precision(void **state) {
    (void)state;
    const sinew_clip *clip = sinew_model_clip(load_changed("Time: 0.5", "Time: .008333"), 0);
    expect_near(sinew_clip_duration(clip), 2 * 0.008333, 0);
}

static void frames_past_the_declared_count_are_kept(void **state) {
    (void)state;
    expect_near(sinew_clip_duration(sinew_model_clip(load_changed("Frames: 3", "Frames: 2"), 0)), 1,
                0);
    expect_warning("\"Frames:\" says 2, but there are 3");
}

static void no_frames_give_a_skeleton_with_no_clip(void **state) {
    (void)state;
    const char *text =
        replaced(two_joint_bvh, strstr(two_joint_bvh, "Frames"), "Frames: 0\nFrame Time: 0.1\n");
    assert_int_equal(sinew_model_clip_count(load(blob_of(text))), 0);
}

static void position_channels_replace_offsets_unless_all_are_zero(void **state) {
    (void)state;
    const char *text =
        "HIERARCHY ROOT a { OFFSET 0 0 0 JOINT b { OFFSET 1 0 0 CHANNELS 1 Xposition "
        "JOINT c { OFFSET 2 0 0 CHANNELS 1 Xposition } } } "
        "MOTION Frames: 1 Frame Time: 1\n%d 0";
    expect_near(position_of(moment_of(load(blob_of(text_of(text, 5))), 0, 0), "c").x, 5, 0);
    assert_int_equal(warning_count, 0);
    expect_near(position_of(moment_of(load(blob_of(text_of(text, 0))), 0, 0), "c").x, 3, 0);
    expect_warning("the joints keep their OFFSET");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(frames_play_as_worked_out_on_paper),
        FIXTURE_TEST(channels_apply_in_their_own_order),
        FIXTURE_TEST(however_it_was_saved_it_gives_the_same_pack),
        FIXTURE_TEST(names_keep_their_text_and_become_unique),
        FIXTURE_TEST(several_roots_get_one_above_them),
        FIXTURE_TEST(frame_time_keeps_its_precision),
        FIXTURE_TEST(frames_past_the_declared_count_are_kept),
        FIXTURE_TEST(no_frames_give_a_skeleton_with_no_clip),
        FIXTURE_TEST(position_channels_replace_offsets_unless_all_are_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
