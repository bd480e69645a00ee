/* glTF nodes, skins and animations. */
#include "fixture.h"

#include <stdio.h>
#include <string.h>

#define HALF_ROOT 0.70710678f

static const char *one_channel(const char *path, const char *interpolation) {
    return text_of("'nodes':[{'name':'a'}],'animations':[{'samplers':[{'input':0,'output':1,"
                   "'interpolation':'%s'}],'channels':[{'sampler':0,'target':{'node':0,"
                   "'path':'%s'}}]}]",
                   interpolation, path);
}

static void character_moves_as_worked_out_on_paper(void **state) {
    (void)state;
    const char *body = add_character();
    const sinew_model *models[] = {load_gltf(body), load(glb_of(body))};
    for (uint32_t i = 0; i < COUNT(models); i++) {
        moment end = moment_of(models[i], 0, 1);
        expect_vec3(position_of(end, "head"), 0, 1.5, 2, 1e-6);
        expect_vec3(socket_of(end, "eye"), 0, 1.75, 2, 1e-6);
        expect_vec3(vertices_of(end, 0)[0], -0.5, 1.5, 2, 1e-6);
        expect_vec3(vertices_of(end, 0)[1], 0.5, 2, 3, 1e-6);
        expect_vec3(vertices_of(end, 1)[0], -2, 1.5, 2, 1e-6);
    }
    assert_int_equal(warning_count, 0);
}

static void tags_lead_back_to_nodes_and_skins_keep_their_order(void **state) {
    (void)state;
    const sinew_mesh *mesh = load_mesh(add_character());
    assert_int_equal(sinew_mesh_bone_count(mesh), 4);
    assert_int_equal(sinew_mesh_get_bone(mesh, sinew_mesh_find_bone(mesh, "hat")).tag, 5);
    assert_int_equal(sinew_mesh_get_morph(mesh, 0).tag, 4);
    assert_int_equal(sinew_mesh_get_surface(mesh, 0).tag, 4);
    assert_int_equal(sinew_mesh_skin_count(mesh), 2);
    assert_int_equal(sinew_mesh_get_skin(mesh, 0).joint_count, 2);
    assert_int_equal(sinew_mesh_get_surface(mesh, 1).skin, 1);
    assert_string_equal(bone_name(mesh, sinew_mesh_get_skin(mesh, 1).bones[0].index), "hat");
}

static void plain_nodes_above_and_between_joints_move_them(void **state) {
    (void)state;
    const char *above[] = {"'rotation':[-0.70710678,0,0,0.70710678],'scale':[0.01,0.01,0.01]",
                           "'matrix':[0.01,0,0,0, 0,0,-0.01,0, 0,0.01,0,0, 0,0,0,1]"};
    for (uint32_t i = 0; i < COUNT(above); i++) {
        const char *body = text_of(
            "'nodes':[{'name':'tip','translation':[0,0,10]},{'children':[0],'scale':[2,2,2]},"
            "{'name':'joint','translation':[0,0,100],'children':[1]},{%s,'children':[2]}],"
            "'skins':[{'joints':[0,2]}]",
            above[i]);
        moment rest = moment_of(load_gltf(body), SINEW_NONE, 0);
        expect_vec3(position_of(rest, "joint"), 0, 1, 0, 1e-5);
        expect_vec3(position_of(rest, "tip"), 0, 1.2, 0, 1e-5);
    }
}

static void a_mirroring_matrix_keeps_its_mirror(void **state) {
    (void)state;
    const sinew_model *model =
        load_gltf("'nodes':[{'matrix':[0,1,0,0, 2,0,0,0, 0,0,3,0, 1,0,0,1],'children':[1]},"
                  "{'name':'a','translation':[1,10,100]}]");
    expect_vec3(position_of(moment_of(model, SINEW_NONE, 0), "a"), 21, 1, 300, 1e-3);
}

static void bones_go_depth_first_under_one_root(void **state) {
    (void)state;
    const char *body = "'nodes':[{'name':'d'},{'name':'c'},{'name':'b','children':[1]},"
                       "{'name':'a','children':[2,0]},{'name':'root'}],'skins':[{'joints':[0,1]}]";
    const sinew_mesh *mesh = load_mesh(body);
    assert_int_equal(sinew_mesh_bone_count(mesh), 4);
    for (int32_t i = 0; i < 4; i++) assert_string_equal(bone_name(mesh, i), text_of("%c", 'a' + i));

    mesh = load_mesh(replaced(body, "[0,1]", "[0,1,4]"));
    assert_string_equal(bone_name(mesh, 0), "root_2");
    assert_int_equal(sinew_mesh_get_bone(mesh, (sinew_mesh_bone){0}).tag, 0);
    assert_string_equal(bone_name(mesh, 5), "root");
}

static void joints_have_first_claim_on_a_name(void **state) {
    (void)state;
    const sinew_mesh *mesh =
        load_mesh("'nodes':[{'name':'Head','children':[1,2,3,4]},{'name':'Head'},{},"
                  "{'name':'Head_2'},{'name':'node_2'}],'skins':[{'joints':[1,2,3,4]}]");
    const char *names[] = {"Head_3", "Head", "node_2_2", "Head_2", "node_2"};
    for (int32_t i = 0; i < 5; i++) assert_string_equal(bone_name(mesh, i), names[i]);
}

static void named_empty_nodes_below_bones_become_sockets(void **state) {
    (void)state;
    const sinew_model *model =
        load_gltf("'nodes':[{'name':'hand','translation':[1,0,0],'children':[1]},"
                  "{'rotation':[0,0,0.70710678,0.70710678],'children':[2]},"
                  "{'name':'muzzle','translation':[2,0,0]},{'name':'camera'}],"
                  "'skins':[{'joints':[0]}]");
    assert_int_equal(sinew_mesh_socket_count(sinew_model_mesh(model)), 1);
    expect_vec3(socket_of(moment_of(model, SINEW_NONE, 0), "muzzle"), 1, 2, 0, 1e-6);
}

static const char *chain_of(int count, int joint) {
    char *text = scratch((size_t)count * 24), *end = text;
    for (int i = 1; i < count; i++) end += snprintf(end, 24, "{'children':[%d]},", i);
    return text_of("'nodes':[%s{}],'skins':[{'joints':[%d]}]", text, joint);
}

static void deep_graphs_need_no_stack_and_meet_a_limit(void **state) {
    (void)state;
    assert_int_equal(sinew_mesh_bone_count(load_mesh(chain_of(100000, 2))), 3);
    options.bone_limit = UINT32_MAX;
    expect_error(try_load(glb_of(chain_of(40000, 39999))), SINEW_ERROR_LIMIT,
                 "limit of 32767 (the most that sinew takes)");
}

static void cubic_rotations_are_normalised(void **state) {
    (void)state;
    add_floats("SCALAR", 0, 1);
    add_floats("VEC4", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, //
               0, 0, 0, 0, 0, HALF_ROOT, 0, HALF_ROOT, 0, 0, 0, 0);
    moment middle = moment_of(load_gltf(one_channel("rotation", "CUBICSPLINE")), 0, 0.5);
    expect_quat(local_of(middle, "a").rotation, 0, 0.3827, 0, 0.9239, 1e-4);
}

static void cubic_tangents_are_scaled_by_the_interval(void **state) {
    (void)state;
    add_floats("SCALAR", 0, 2);
    add_floats("VEC3", 9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 9, 9, 9);
    for (int exact = 0; exact < 2; exact++) {
        options.exact = exact;
        const sinew_model *model = load_gltf(one_channel("translation", "CUBICSPLINE"));
        assert_int_equal(sinew_clip_get_info(sinew_model_clip(model, 0)).compressed, !exact);
        expect_vec3(position_of(moment_of(model, 0, 1), "a"), 0.25, 0, 0, exact ? 1e-6 : 2.5e-4);
    }
}

static void steps_and_a_late_first_key_hold(void **state) {
    (void)state;
    add_floats("SCALAR", 1, 2);
    add_floats("VEC3", 3, 0, 0, 5, 0, 0);
    const sinew_model *model = load_gltf(one_channel("translation", "STEP"));
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), "clip_0");
    expect_near(sinew_clip_duration(sinew_model_clip(model, 0)), 2, 0);
    expect_near(position_of(moment_of(model, 0, 0.5), "a").x, 3, 0);
    expect_near(position_of(moment_of(model, 0, 1.9), "a").x, 3, 0);
    expect_near(position_of(moment_of(model, 0, 2), "a").x, 5, 0);
}

static void the_lowest_normalised_integer_is_minus_one(void **state) {
    (void)state;
    add_floats("SCALAR", 0);
    add_accessor(5120, "VEC4", ARRAY(int8_t, 0, -128, 0, 127), ",'normalized':true");
    moment at = moment_of(load_gltf(one_channel("rotation", "LINEAR")), 0, 0);
    expect_quat(local_of(at, "a").rotation, 0, -HALF_ROOT, 0, HALF_ROOT, 1e-6);
}

static void pointers_to_nodes_play_and_others_warn(void **state) {
    (void)state;
    const char *body = replaced(add_character(), "{'node':1,'path':'translation'}",
                                "{'path':'pointer','extensions':{'KHR_animation_pointer':"
                                "{'pointer':'/nodes/1/translation'}}}");
    expect_vec3(position_of(moment_of(load_gltf(body), 0, 0.5), "hips"), 0, 1, 1, 1e-6);
    assert_int_equal(warning_count, 0);

    const sinew_model *model = load_gltf(replaced(body, "/nodes/1/", "/materials/0/"));
    expect_vec3(position_of(moment_of(model, 0, 0.5), "hips"), 0, 1, 0, 0);
    expect_warning("animations[0]: 1 of its channels were left out");
    expect_error(try_load(glb_of(replaced(body, "/nodes/1/", "/nodes/6/"))), SINEW_ERROR_BAD_DATA,
                 "pointer: the file has only 6 nodes");
}

static void a_channel_with_no_node_is_skipped(void **state) {
    (void)state;
    const sinew_model *model = load_gltf(replaced(add_character(), "'node':1,", ""));
    assert_int_equal(sinew_clip_get_info(sinew_model_clip(model, 0)).track_count, 2);
}

static void morphs_share_a_name_only_if_they_move_alike(void **state) {
    (void)state;
    const char *body =
        replaced(add_character(), "'hat','mesh':1", "'hat','mesh':0,'weights':[0.125]");
    const sinew_model *apart = load_gltf(body);
    assert_string_equal(sinew_mesh_get_morph(sinew_model_mesh(apart), 0).name, "body.smile");
    assert_string_equal(sinew_mesh_get_morph(sinew_model_mesh(apart), 1).name, "hat.smile");
    expect_near(moment_of(apart, 0, 0.5).weights[0], 0.5, 1e-6);
    expect_near(moment_of(apart, 0, 0.5).weights[1], 0.125, 0);

    const sinew_model *alike = load_gltf(replaced(
        body, "'channels':[", "'channels':[{'sampler':2,'target':{'node':4,'path':'weights'}},"));
    assert_int_equal(sinew_mesh_curve_count(sinew_model_mesh(alike)), 1);
    assert_string_equal(sinew_mesh_get_morph(sinew_model_mesh(alike), 1).name, "smile");
    expect_near(moment_of(alike, 0, 0.5).weights[1], 0.5, 1e-6);
}

static void weights_of_many_targets_are_told_apart(void **state) {
    (void)state;
    const char *body = replaced(add_character(), "{'POSITION':4}", "{'POSITION':4},{},{}");
    add_floats("SCALAR", 0, 1, 0.5f, 1, 0, 0.5f);
    body = replaced(replaced(body, "'output':5", "'output':9"), "['smile']", "['same','same']");
    moment at = moment_of(load_gltf(body), 0, 0.25);
    const char *names[] = {"body.same", "body.same_2", "body.morph_2"};
    const float weights[] = {0.25f, 0.75f, 0.5f};
    for (int32_t i = 0; i < 3; i++) {
        assert_string_equal(sinew_mesh_get_morph(at.mesh, i).name, names[i]);
        expect_near(at.weights[i], weights[i], 1e-6);
    }
}

static void scale_and_axes_are_baked_in(void **state) {
    (void)state;
    const char *body = add_character();
    options.scale = 0.5f;
    options.up = SINEW_AXIS_Z;
    /* In the second the turned root is itself animated. */
    const char *bodies[] = {body,
                            replaced(replaced(body, ",'children':[1]", ""), "[0,3]", "[1,3]")};
    for (uint32_t i = 0; i < COUNT(bodies); i++) {
        moment end = moment_of(load_gltf(bodies[i]), 0, 1);
        expect_vec3(position_of(end, "head"), 0, 1, -0.75, 1e-6);
        expect_vec3(socket_of(end, "eye"), 0, 1, -0.875, 1e-6);
        expect_vec3(vertices_of(end, 0)[1], 0.25, 1.5, -1, 1e-6);
        expect_vec3(vertices_of(end, 1)[0], -1, 1, -0.75, 1e-6);
        expect_vec3(local_of(end, bone_name(end.mesh, 0)).scale, 1, 1, 1, 0);
    }
    options = (sinew_load_options){.exact = true, .forward = SINEW_AXIS_X};
    expect_vec3(position_of(moment_of(load_gltf(body), 0, 1), "hips"), -2, 1, 0, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(character_moves_as_worked_out_on_paper),
        FIXTURE_TEST(tags_lead_back_to_nodes_and_skins_keep_their_order),
        FIXTURE_TEST(plain_nodes_above_and_between_joints_move_them),
        FIXTURE_TEST(a_mirroring_matrix_keeps_its_mirror),
        FIXTURE_TEST(bones_go_depth_first_under_one_root),
        FIXTURE_TEST(joints_have_first_claim_on_a_name),
        FIXTURE_TEST(named_empty_nodes_below_bones_become_sockets),
        FIXTURE_TEST(deep_graphs_need_no_stack_and_meet_a_limit),
        FIXTURE_TEST(cubic_rotations_are_normalised),
        FIXTURE_TEST(cubic_tangents_are_scaled_by_the_interval),
        FIXTURE_TEST(steps_and_a_late_first_key_hold),
        FIXTURE_TEST(the_lowest_normalised_integer_is_minus_one),
        FIXTURE_TEST(pointers_to_nodes_play_and_others_warn),
        FIXTURE_TEST(a_channel_with_no_node_is_skipped),
        FIXTURE_TEST(morphs_share_a_name_only_if_they_move_alike),
        FIXTURE_TEST(weights_of_many_targets_are_told_apart),
        FIXTURE_TEST(scale_and_axes_are_baked_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
