#include "harness.h"

#include <math.h>
#include <sinew/io.h>
#include <stdlib.h>
#include <string.h>

#define NEAR 5e-4 /* Room for the default compression. */

static void samples_come_in_order_and_time_is_clamped(void **state) {
    (void)state;
    const char *forms[] = {"pose arm.gltf --clip Lift --time 1.5,-3,9 --json",
                           "pose arm.gltf --clip 1 --time 1.5,-3,9 --exact --json"};
    for (uint32_t i = 0; i < COUNT(forms); i++) {
        run_json(forms[i]);
        assert_string_equal(text_at("clip"), "Lift");
        expect_near(number_at("duration"), 2, 0);
        expect_near(number_at("samples.0.time"), 1.5, 0);
        expect_vec3(joint_position(0, "Tip"), 0, 2.5, 0, NEAR);
        expect_vec3(joint_position(1, "Tip"), 0, 1, 0, NEAR);
        expect_vec3(joint_position(2, "Tip"), 0, 3, 0, NEAR);
    }
}

static void no_clip_is_the_rest_pose(void **state) {
    (void)state;
    run_json("pose arm.gltf --json");
    assert_true(json_is_null(at("clip")));
    expect_near(number_at("duration"), 0, 0);
    expect_vec3(joint_position(0, "Tip"), 0, 1, 0, 0);
    expect_text(out, "{\"name\": \"Tip\", \"node\": 2,");
    assert_null(json_object_get(at("samples.0.meshes.0"), "positions"));

    run_json("pose take.bvh --json");
    assert_true(json_is_null(at("samples.0.joints.0.node")));
}

static void vertices_are_morphed_skinned_and_in_file_order(void **state) {
    (void)state;
    run_json("pose arm.gltf --clip Turn --layer Smile --layer-mask Tip --time 1 --vertices --json");
    expect_near(number_at("samples.0.morphs.0.node"), 0, 0);
    expect_near(number_at("samples.0.morphs.0.weights.0"), 1, NEAR);
    expect_near(number_at("samples.0.meshes.0.node"), 0, 0);
    expect_near(number_at("samples.0.meshes.0.primitive"), 0, 0);

    /* A quarter turn about Z takes x, y to -y, x. */
    const double want[] = {-1, -0.25, 0.5, 0, -0.25, 0, 0, 0.25, 0, -1, 0.25, 0};
    json_t *positions = at("samples.0.meshes.0.positions");
    assert_int_equal(json_array_size(positions), COUNT(want));
    for (uint32_t i = 0; i < COUNT(want); i++) {
        expect_near(json_number_value(json_array_get(positions, i)), want[i], NEAR);
    }
}

static void floats_read_back_to_the_librarys_bits(void **state) {
    (void)state;
    sinew_model *model;
    sinew_pose *pose;
    sinew_matrix matrices[8];
    expect_ok(sinew_load("arm.gltf", NULL, &model, &last_error));
    const sinew_mesh *mesh = sinew_model_mesh(model);
    assert_true(sinew_mesh_bone_count(mesh) <= COUNT(matrices));
    expect_ok(sinew_pose_create(mesh, &pose, &last_error));

    const double times[] = {0, 1e-7, 0.123456789, 0.3, 0.77, 0.999};
    run_json("pose arm.gltf --clip Turn --time 0,1e-7,0.123456789,0.3,0.77,0.999 --json");
    for (uint32_t i = 0; i < COUNT(times); i++) {
        expect_ok(sinew_pose_sample(pose, sinew_model_clip(model, 2), times[i], &last_error));
        sinew_pose_to_model(pose, matrices);
        sinew_matrix printed = joint_matrix(i, "Tip");
        assert_memory_equal(&printed, &matrices[sinew_mesh_find_bone(mesh, "Tip").index],
                            sizeof printed);
    }
    sinew_pose_destroy(pose);
    sinew_model_release(model);
}

static void blended_clips_share_a_phase(void **state) {
    (void)state;
    /* The period is 0.75 * 1 + 0.25 * 2. Halfway, Slide has x = 1 and Lift has y = 2. */
    run_json("pose arm.gltf --clip Slide --clip Lift --weights 3,1 --time 0.625 --json");
    expect_near(number_at("duration"), 1.25, 1e-12);
    expect_vec3(joint_position(0, "Tip"), 0.75, 1.25, 0, NEAR);
}

static void a_layer_obeys_its_mask_and_the_shorter_part_loops(void **state) {
    (void)state;
    run_json("pose arm.gltf --clip Slide --layer Lift --layer-mask Tip=0.5 --layer-weight 0.5 "
             "--time 1.5 --json");
    expect_near(number_at("duration"), 2, 0);
    expect_vec3(joint_position(0, "Tip"), 1, 1 + 0.25 * 1.5, 0, NEAR);
}

static void an_additive_adds_the_difference_from_its_base(void **state) {
    (void)state;
    run_json("pose arm.gltf --clip Lift --additive Lift --additive-weight 0.5 --time 1 --json");
    expect_vec3(joint_position(0, "Tip"), 0, 2.5, 0, NEAR);
    run_json("pose arm.gltf --clip Lift --additive Slide --additive-mask Tip --time 1 --json");
    expect_vec3(joint_position(0, "Tip"), 0, 2, 0, NEAR);
    run_json("pose arm.gltf --trim high=Lift:1.5:2 --additive Lift --additive-base high --time 1 "
             "--json");
    expect_vec3(joint_position(0, "Tip"), 0, 1 + 2 - 2.5, 0, NEAR);
}

static void every_instruction_set_prints_the_same_or_is_refused(void **state) {
    (void)state;
    needs_native_command();
    const char *form = "pose arm.gltf --clip 2 --clip 1 --time 0.3 --vertices --json --isa %s";
    char words[128], *first = NULL;
    for (sinew_isa isa = SINEW_ISA_BEST; sinew_isa_name(isa); isa++) {
        snprintf(words, sizeof words, form, sinew_isa_name(isa));
        if (isa != SINEW_ISA_BEST && !sinew_isa_available(isa)) {
            refused(1, words, "not supported");
            continue;
        }
        run(0, words);
        if (!first) first = read_file("stdout", NULL);
        assert_string_equal(out, first);
    }
    free(first);
}

static void unknown_clips_and_bones_name_the_file(void **state) {
    (void)state;
    refused(1, "pose arm.gltf --clip Slid", "Slide");
    expect_text(err, "arm.gltf");
    refused(1, "pose arm.gltf --clip 4", "from 0 to 3");
    refused(1, "pose arm.gltf --clip 99999999999999999999", "from 0 to 3");
    refused(1, "pose arm.gltf --layer Lift --layer-mask Elbow", "Elbow");
    expect_text(err, "arm.gltf");
}

static void a_pose_that_overflows_is_refused(void **state) {
    (void)state;
    /* Finite at rest; but the clip moves the root by 2, under a scale of 3e38. */
    const char *text =
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"scale\":[3e38,1,1],\"children\":[1]},{}],"
        "\"buffers\":[{\"byteLength\":16,\"uri\":\"data:application/octet-stream;base64,"
        "AAAAAAAAAEAAAAAAAAAAAA==\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":16}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":1,\"type\":\"SCALAR\"},"
        "{\"bufferView\":0,\"byteOffset\":4,\"componentType\":5126,\"count\":1,\"type\":\"VEC3\"}],"
        "\"animations\":[{\"samplers\":[{\"input\":0,\"output\":1}],\"channels\":[{\"sampler\":0,"
        "\"target\":{\"node\":1,\"path\":\"translation\"}}]}]}";
    write_file("huge.gltf", text, strlen(text));
    refused(1, "pose huge.gltf --clip 0 --exact --json", "too large");
}

static void the_readable_form_gives_positions_and_rotations(void **state) {
    (void)state;
    run(0, "pose arm.gltf --clip Turn --time 1 --exact");
    expect_text(out, "Turn at 1 s of 1 s");
    expect_text(out, "Tip ");
    char *next = strstr(out, "Tip ") + 4;
    const double want[] = {-1, 0, 0, 0, 0, sqrt(0.5), sqrt(0.5)};
    for (uint32_t i = 0; i < COUNT(want); i++) expect_near(strtod(next, &next), want[i], 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_come_in_order_and_time_is_clamped),
        cmocka_unit_test(no_clip_is_the_rest_pose),
        cmocka_unit_test(vertices_are_morphed_skinned_and_in_file_order),
        cmocka_unit_test(floats_read_back_to_the_librarys_bits),
        cmocka_unit_test(blended_clips_share_a_phase),
        cmocka_unit_test(a_layer_obeys_its_mask_and_the_shorter_part_loops),
        cmocka_unit_test(an_additive_adds_the_difference_from_its_base),
        cmocka_unit_test(every_instruction_set_prints_the_same_or_is_refused),
        cmocka_unit_test(unknown_clips_and_bones_name_the_file),
        cmocka_unit_test(a_pose_that_overflows_is_refused),
        cmocka_unit_test(the_readable_form_gives_positions_and_rotations)};
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
