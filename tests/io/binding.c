/* Clips from a second file. */
#include "fixture.h"

#include <string.h>

static sinew_result try_bind(const sinew_model *model, blob clips, const sinew_model **bound) {
    sinew_model *out = NULL;
    sinew_result result =
        sinew_load_clips(model, write_file("clips.any", clips), &options, &out, &last_error);
    *bound = keep(out);
    return result;
}

static const sinew_model *bind_file(const sinew_model *model, blob clips) {
    const sinew_model *bound = NULL;
    expect_ok(try_bind(model, clips, &bound));
    return bound;
}

static void skeleton_clip_and_skin_each_have_their_own_order(void **state) {
    (void)state;
    add_floats("SCALAR", 0, 1);
    add_floats("VEC3", 0, 0, 0, 4, 0, 0);
    const sinew_model *model =
        load_gltf("'nodes':[{'name':'hips','children':[1]},{'name':'spine','children':[2]},"
                  "{'name':'head'}],'skins':[{'joints':[2,0]}]");
    blob clips = glb_of("'nodes':[{'name':'head'},{'name':'hips','children':[2]},"
                        "{'name':'spine','children':[0]}],'animations':[{'samplers':[{'input':0,"
                        "'output':1}],'channels':[{'sampler':0,'target':{'node':0,"
                        "'path':'translation'}}]}]");
    moment at = moment_of(bind_file(model, clips), 0, 0.5);
    assert_int_equal(sinew_mesh_get_skin(at.mesh, 0).joint_count, 2);
    sinew_matrix matrices[2];
    expect_ok(sinew_skin_matrices(at.mesh, 0, at.model, matrices, &last_error));
    expect_vec3(sinew_matrix_translation(&matrices[0]), 2, 0, 0, 1e-6);
    for (int i = 0; i < 12; i++) expect_near(matrices[1].rows[i / 4][i % 4], i / 4 == i % 4, 0);
    assert_int_equal(warning_count, 0);
}

static void a_bvh_drives_a_gltf_whatever_is_above_the_hips(void **state) {
    (void)state;
    const char *body = add_character();
    const sinew_model *model = load_gltf(body);
    const char *with_root = replaced(two_joint_bvh, "MOTION", "ROOT prop { OFFSET 0 0 0 } MOTION");
    options.exact = false;
    const sinew_model *bound =
        bind_file(bind_file(model, blob_of(two_joint_bvh)),
                  glb_of(replaced(replaced(body, "armature", "Armature.001"), "nod'", "other'")));
    assert_int_equal(sinew_model_clip_count(bound), 3);
    assert_ptr_equal(sinew_model_clip(bound, 0), sinew_model_clip(model, 0));
    assert_true(sinew_clip_get_info(sinew_model_clip(bound, 1)).compressed);
    expect_vec3(position_of(moment_of(bound, 1, 1), "head"), 0, 1, 2.5, 2e-3);
    expect_near(moment_of(bound, 2, 0.5).weights[0], 0.5, 1e-2);
    expect_vec3(position_of(moment_of(bind_file(model, blob_of(with_root)), 1, 1), "hips"), 0, 1, 2,
                2e-3);
    assert_int_equal(warning_count, 0);
}

static void motion_keeps_its_direction_under_a_turned_armature(void **state) {
    (void)state;
    const char *body = add_character();
    const sinew_model *turned = load_gltf(
        replaced(body, "'armature'", "'armature','rotation':[0.70710678,0,0,0.70710678]"));
    const sinew_model *bound = bind_file(turned, blob_of(two_joint_bvh));
    expect_vec3(position_of(moment_of(bound, 1, 1), "head"), 0, 1, 2.5, 1e-5);
    expect_warning("the nodes above \"hips\" face another way");

    /* The option's turn lands on a node that has no track. */
    const sinew_model *upright = load_gltf(body);
    options.up = SINEW_AXIS_Z;
    expect_vec3(position_of(moment_of(bind_file(upright, glb_of(body)), 1, 1), "hips"), 0, 2, -1,
                1e-5);
}

static void each_kind_of_mismatch_is_reported_once(void **state) {
    (void)state;
    const char *body = add_character();
    const char *other = replaced(replaced(body, "'hips'", "'pelvis'"), "'smile'", "'frown'");
    const sinew_model *source = bind_file(load_gltf(other), glb_of(other));
    warning_count = 0;
    sinew_model *bound = NULL;
    expect_ok(sinew_bind_clips(load_gltf(body), source, &options, &bound, &last_error));
    moment end = moment_of(keep(bound), 2, 1);
    expect_vec3(socket_of(end, "eye"), 0, 1.75, 0, 1e-6);
    expect_warning("their tracks were left out: \"pelvis\"\n");
    expect_warning("\"head\" is under \"pelvis\" here and under \"hips\" there");
    expect_warning("no morph or curve for these curves: \"frown\"\n");
    expect_warning("clips whose names were taken are now \"nod_2\"");
    assert_int_equal(warning_count, 4);
}

static void a_prefix_or_case_is_named_as_the_cause(void **state) {
    (void)state;
    const sinew_model *model = load_gltf(add_character()), *bound = NULL;
    const char *prefixed = replaced(two_joint_bvh, "hips", "mixamorig_hips");
    expect_error(try_bind(model, blob_of(replaced(prefixed, "head", "mixamorig_head")), &bound),
                 SINEW_ERROR_MISMATCH,
                 "\"mixamorig_hips\" differs from the model's \"hips\" only by a prefix");
    assert_null(bound);
    bind_file(model, blob_of(replaced(two_joint_bvh, "head", "Head")));
    expect_warning("clips.any: the model lacks these bones");
    expect_warning("\"Head\" differs from the model's \"head\" only by case");
    expect_error(try_bind(model, glb_of("'nodes':[{}]"), &bound), SINEW_ERROR_NOT_FOUND,
                 "no clips");
}

static void other_units_are_pointed_out_and_scale_cures_them(void **state) {
    (void)state;
    const sinew_model *model = load_gltf(add_character());
    blob centimetres = blob_of(replaced(two_joint_bvh, "0 0.5 0", "0 50 0"));
    bind_file(model, centimetres);
    expect_warning("100 times as long as the model's; if the units differ, multiply the clips' "
                   "scale by 0.01");
    options.scale = 0.01f;
    expect_near(position_of(moment_of(bind_file(model, centimetres), 1, 1), "hips").z, 0.02, 1e-7);
    assert_int_equal(warning_count, 1);
}

static void packed_clips_that_fit_are_not_compressed_again(void **state) {
    (void)state;
    const char *body = add_character();
    options.exact = false;
    const sinew_model *source = load_gltf(replaced(body, "nod'", "other'"));
    const sinew_model *bound = bind_file(load_gltf(body), pack_of(source));
    assert_int_equal(sinew_clip_hash(sinew_model_clip(bound, 1)),
                     sinew_clip_hash(sinew_model_clip(source, 0)));
}

static void files_loaded_into_one_skeleton_share_clips(void **state) {
    (void)state;
    const sinew_model *first = load(blob_of(two_joint_bvh));
    blob file = blob_of(replaced(two_joint_bvh, "head", "tail"));
    blob files[] = {file, pack_of(load(file))};
    options.skeleton = sinew_mesh_skeleton(sinew_model_mesh(first));
    for (uint32_t i = 0; i < COUNT(files); i++) {
        moment at = moment_of(load(files[i]), 0, 1);
        expect_vec3(socket_of(at, "tail_end"), 0, 1.25, 2.5, 1e-6);
        assert_int_equal(sinew_skeleton_bone_count(sinew_mesh_skeleton(at.mesh)), 3);
        expect_ok(sinew_pose_sample(at.pose, sinew_model_clip(first, 0), 0.5, &last_error));
        expect_vec3(local_of(at, "hips").translation, 0, 1, 1, 1e-6);
    }
}

static void merged_or_bound_clips_scale_from_their_own_proportions(void **state) {
    (void)state;
    /* In the file, the hips rest 1 up and have travelled 2 ahead after a second. */
    blob file = blob_of(two_joint_bvh);
    const sinew_model *adult = load(file);
    options.skeleton = sinew_mesh_skeleton(sinew_model_mesh(adult));
    options.scale = 0.6f;
    const sinew_model *child = load(file);
    options.scale = 1.5f;
    const sinew_model *bound = bind_file(child, file);

    sinew_mesh *fitted;
    sinew_mesh_changes changes = {.hips = "hips"};
    expect_ok(sinew_mesh_derive(sinew_model_mesh(child), &changes, &fitted, &last_error));
    const sinew_clip *clips[] = {sinew_model_clip(adult, 0), sinew_model_clip(child, 0),
                                 sinew_model_clip(bound, 1)};
    sinew_model *model;
    sinew_model_desc desc = {.mesh = fitted, .clips = clips, .clip_count = COUNT(clips)};
    expect_ok(sinew_model_create(&desc, &model, &last_error));
    sinew_mesh_release(fitted);
    keep(model);
    options.scale = 0;
    options.skeleton = NULL;
    expect_ok(sinew_save_glb(model, path_of("fitted.glb"), NULL, &last_error));
    const sinew_model *forms[] = {model, load(pack_of(model)), load_path(path_of("fitted.glb"))};
    for (int i = 0; i < 9; i++)
        expect_vec3(position_of(moment_of(forms[i / 3], i % 3, 1), "hips"), 0, 0.6, 1.2, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(skeleton_clip_and_skin_each_have_their_own_order),
        FIXTURE_TEST(a_bvh_drives_a_gltf_whatever_is_above_the_hips),
        FIXTURE_TEST(motion_keeps_its_direction_under_a_turned_armature),
        FIXTURE_TEST(each_kind_of_mismatch_is_reported_once),
        FIXTURE_TEST(a_prefix_or_case_is_named_as_the_cause),
        FIXTURE_TEST(other_units_are_pointed_out_and_scale_cures_them),
        FIXTURE_TEST(packed_clips_that_fit_are_not_compressed_again),
        FIXTURE_TEST(files_loaded_into_one_skeleton_share_clips),
        FIXTURE_TEST(merged_or_bound_clips_scale_from_their_own_proportions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
