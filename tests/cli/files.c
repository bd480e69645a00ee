/* info, pack, export and bench, and the options that shape what is loaded. */
#define _POSIX_C_SOURCE 200809L

#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void info_lists_what_the_file_holds(void **state) {
    (void)state;
    run_json("info arm.gltf --json");
    expect_near(number_at("size"), sqrt(0.25 + 1), 1e-6);
    expect_near(number_at("skins.0.joints"), 2, 0);
    expect_near(number_at("surfaces.0.vertices"), 4, 0);
    expect_near(number_at("surfaces.0.triangles"), 2, 0);
    assert_int_equal(json_array_size(at("morphs")), 1);
    assert_int_equal(json_array_size(at("clips")), 4);
    assert_string_equal(text_at("clips.1.name"), "Lift");
    expect_near(number_at("clips.1.duration"), 2, 0);
    assert_true(json_is_null(at("bones.0.parent")));

    run(0, "info arm.gltf");
    expect_text(out, "1 skin, 1 surface, 1 morph, 0 sockets, 4 clips");
    run(0, "info take.bvh --tree");
    expect_text(out, "\n  Root\n    Tip\n      Tail\n");
}

static void a_pack_poses_exactly_as_its_source(void **state) {
    (void)state;
    run(0, "pose arm.gltf --clip Turn --clip Smile --time 0.3 --vertices --json");
    char *source = read_file("stdout", NULL);
    run(0, "pack arm.gltf -o arm.sinew");
    run(0, "pose arm.sinew --clip Turn --clip Smile --time 0.3 --vertices --json");
    assert_string_equal(out, source);
    assert_string_equal(err, "");
    free(source);

    run(0, "pose arm.sinew --clip Turn --exact");
    expect_text(err, "already compressed");
}

static void pack_reports_sizes_and_errors(void **state) {
    (void)state;
    run_json("pack arm.gltf -o arm.sinew --json");
    size_t size;
    free(read_file("arm.sinew", &size));
    expect_near(number_at("bytes"), (double)size, 0);
    expect_near(number_at("clips.2.tolerance"), 2.5e-4 * sqrt(0.25 + 1), 1e-9);
    assert_true(number_at("clips.2.error") <= number_at("clips.2.tolerance"));
    expect_near(number_at("clips.2.fast_tracks") + number_at("clips.2.keyed_tracks"), 1, 0);
    expect_near(number_at("totals.fast_tracks") + number_at("totals.keyed_tracks"), 3, 0);

    run_json("pack arm.gltf --tolerance 0.01 -o arm.sinew --json");
    expect_near(number_at("totals.tolerance"), 0.01, 1e-9);
}

/* Root and Tip swing for 300 frames. */
static void write_swing(void) {
    FILE *file = fopen("swing.bvh", "wb");
    assert_non_null(file);
    fputs("HIERARCHY ROOT Root { OFFSET 0 0 0 CHANNELS 2 Zrotation Xrotation JOINT Tip { OFFSET 0 "
          "1 0 "
          "CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } } }\nMOTION\nFrames: 300\nFrame Time: "
          "0.02\n",
          file);
    for (int i = 0; i < 300; i++) fprintf(file, "%f 0 %f\n", 30 * sin(0.3 * i), 20 * cos(0.2 * i));
    fclose(file);
}

static void a_compact_pack_is_smaller_and_plays_alike(void **state) {
    (void)state;
    write_swing();
    run_json("pack swing.bvh -o plain.sinew --json");
    double plain = number_at("totals.bytes");
    assert_true(json_is_false(at("clips.0.compact")));
    run_json("pack swing.bvh --compact -o small.sinew --json");
    assert_true(json_is_true(at("clips.0.compact")) && number_at("totals.bytes") < plain / 2);
    run_json("pose small.sinew --clip 0 --time 0.1 --json");
    double angle = 30 * sin(1.5) * acos(-1) / 180;
    expect_vec3(joint_position(0, "Tip"), -sin(angle), cos(angle), 0, 5e-4);

    write_json("g.json",
               "{'sinew': 1, 'model': 'swing.bvh', 'root': {'type': 'clip', 'clip': 'swing'}}");
    run_json("pack g.json --compact -o g.sinew --json");
    assert_true(json_is_true(at("clips.0.compact")));
    refused(2, "pack swing.bvh --compact --exact -o x.sinew", "--exact or --compact");
}

static void the_plot_has_the_sizes_that_packing_gives(void **state) {
    (void)state;
    write_swing();
    run_json("pack swing.bvh --compact --tolerance 0.004 -o small.sinew --json");
    double bytes = number_at("totals.bytes"), error = number_at("totals.error");
    run_json("pack swing.bvh --tolerance 0.001 --plot sizes.svg --json");
    assert_true(json_is_true(at("plot.11.compact")));
    expect_near(number_at("plot.11.tolerance"), 0.004, 1e-9);
    expect_near(number_at("plot.11.bytes"), bytes, 0);
    expect_near(number_at("plot.11.error"), error, 0);
    assert_true(number_at("plot.7.bytes") > number_at("plot.13.bytes"));
    char *drawing = read_file("sizes.svg", NULL);
    expect_text(drawing, "<title>--tolerance 0.004: ");
    expect_text(drawing, "</svg>");
    free(drawing);
    run(0, "pack small.sinew --plot sizes.svg");
    expect_text(err, "already compressed");
    write_graph("g.json", "'root': {'type': 'reference'}");
    refused(2, "pack g.json --plot sizes.svg", "--plot takes a model");
    refused(2, "pack swing.bvh --plot sizes.png", "end the name in .svg");
    refused(2, "pack swing.bvh --plot sizes.svg -o x.sinew", "not both");
}

static void an_exact_pack_stays_exact_until_it_is_packed_again(void **state) {
    (void)state;
    run(0, "pose arm.gltf --clip Turn --time 0.3 --exact --json");
    char *source = read_file("stdout", NULL);
    run_json("pack arm.gltf --exact -o exact.data --json");
    assert_true(json_is_false(at("clips.2.compressed")));
    run(0, "pose exact.data --clip Turn --time 0.3 --json");
    assert_string_equal(out, source);
    free(source);
    run_json("pack exact.data -o arm.sinew --json");
    assert_true(json_is_true(at("clips.2.compressed")));
}

static void a_take_is_cut_into_clips(void **state) {
    (void)state;
    run(0, "pack take.bvh --scale 0.01 --trim a:b=0:0.5: --trim first=0::1 --clip first "
           "--clip a:b -o cut.sinew");
    run_json("info cut.sinew --json");
    assert_int_equal(json_array_size(at("clips")), 2);
    assert_string_equal(text_at("clips.0.name"), "first");

    run_json("pose cut.sinew --trim a:b=a:b:0.5:1.5 --clip 1 --time 0.5 --json");
    expect_near(number_at("duration"), 1, 1e-9);
    expect_vec3(joint_position(0, "Tip"), 0, 1, 3, 1e-3);
    refused(1, "info take.bvh --trim late=0:5:6", "take.bvh");
}

static void axes_are_converted(void **state) {
    (void)state;
    run_json("pose take.bvh --up Z --clip 0 --time 1 --exact --json");
    expect_vec3(joint_position(0, "Tip"), 0, 200, -100, 1e-3);
    run_json("pose take.bvh --forward -z --clip 0 --time 1 --exact --json");
    expect_vec3(joint_position(0, "Tip"), 0, 100, -200, 1e-3);
}

static void clips_of_another_file_bind_by_name(void **state) {
    (void)state;
    run_json("pose arm.gltf --clips take.bvh --clip 4 --time 1 --exact --json");
    expect_near(joint_position(0, "Root").z, 200, 1e-3);
    expect_text(err, "Tail");
}

static void hips_keep_the_models_proportions_below_them(void **state) {
    (void)state;
    run(0, "pack arm.gltf --clips take.bvh --hips Root -o fitted.sinew");
    run_json("pose fitted.sinew --clip Lift --time 2 --json");
    expect_vec3(joint_position(0, "Tip"), 0, 1, 0, 1e-6);
    run_json("pose fitted.sinew --clip take --time 1 --json");
    expect_vec3(joint_position(0, "Tip"), 0, 1, 200, 1e-2);
    refused(1, "info arm.gltf --hips root", "Did you mean \"Root\"?");
}

static void the_loaders_guards_can_be_adjusted(void **state) {
    (void)state;
    char here[4096], text[8192];
    assert_non_null(getcwd(here, sizeof here));
    const char *form = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
                       "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                       "\"accessors\":[{%s\"componentType\":5126,\"type\":\"VEC3\"}],"
                       "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
                       "\"buffers\":[{\"byteLength\":36,\"uri\":\"..%s/arm.bin\"}]}";
    snprintf(text, sizeof text, form, "\"bufferView\":0,\"count\":3,", strrchr(here, '/'));
    write_file("outside.gltf", text, strlen(text));
    refused(1, "info outside.gltf", "--allow-outside-files");
    run(0, "info outside.gltf --allow-outside-files");

    /* With no buffer view, these are 3.6 MB of zeros. */
    snprintf(text, sizeof text, form, "\"count\":300000,", strrchr(here, '/'));
    write_file("zeros.gltf", text, strlen(text));
    refused(1, "info zeros.gltf --allow-outside-files --memory-limit 1", "--memory-limit");
    run(0, "info zeros.gltf --allow-outside-files --memory-limit 100");
}

static void an_export_holds_the_chosen_clips(void **state) {
    (void)state;
    run(0, "export arm.gltf --clip Lift -o lift.GLB");
    run_json("pose lift.GLB --clip 0 --time 1 --exact --json");
    expect_vec3(joint_position(0, "Tip"), 0, 2, 0, 1e-6);
    refused(1, "pose lift.GLB --clip 1", "from 0 to 0");
}

static void an_input_is_never_written_over(void **state) {
    (void)state;
    run(0, "export arm.gltf -o arm.glb");
    refused(2, "pack arm.gltf -o ./arm.gltf", "would replace an input");
    refused(2, "export arm.glb --clip 0 -o arm.glb", "would replace an input");
    refused(2, "export arm.gltf --clips arm.glb -o arm.glb", "would replace an input");
    run_json("info arm.glb --json");
    assert_int_equal(json_array_size(at("clips")), 4);
}

static void bench_describes_the_crowd_it_ran(void **state) {
    (void)state;
    run_json("bench arm.gltf --characters 21 --threads 2 --isa scalar --json");
    expect_near(number_at("characters"), 21, 0);
    expect_near(number_at("threads"), 2, 0);
    assert_string_equal(text_at("isa"), "scalar");
    assert_int_equal(json_array_size(at("clips")), 3);
    assert_string_equal(text_at("clips.0"), "Lift");
    assert_true(number_at("ns_per_character") > 0);
    expect_near(number_at("ns_per_character") * 21e-6 / number_at("ms_per_frame"), 1, 1e-5);

    run(0, "bench arm.gltf --characters 1 --clip Turn");
    expect_text(out, "each playing Turn\n");
    expect_text(out, "in 1 ms");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_lists_what_the_file_holds),
        cmocka_unit_test(a_pack_poses_exactly_as_its_source),
        cmocka_unit_test(pack_reports_sizes_and_errors),
        cmocka_unit_test(a_compact_pack_is_smaller_and_plays_alike),
        cmocka_unit_test(the_plot_has_the_sizes_that_packing_gives),
        cmocka_unit_test(an_exact_pack_stays_exact_until_it_is_packed_again),
        cmocka_unit_test(a_take_is_cut_into_clips),
        cmocka_unit_test(axes_are_converted),
        cmocka_unit_test(clips_of_another_file_bind_by_name),
        cmocka_unit_test(hips_keep_the_models_proportions_below_them),
        cmocka_unit_test(the_loaders_guards_can_be_adjusted),
        cmocka_unit_test(an_export_holds_the_chosen_clips),
        cmocka_unit_test(an_input_is_never_written_over),
        cmocka_unit_test(bench_describes_the_crowd_it_ran)};
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
