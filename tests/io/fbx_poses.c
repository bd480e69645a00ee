/* Where an FBX file's joints are. The expected places are worked out on paper. */
#include "fbx_files.h"

#include <math.h>

#define NEAR 2e-4

static moment rest_of(const sinew_model *model) {
    return moment_of(model, SINEW_NONE, 0);
}

static float x_at(const sinew_model *model, double time) {
    return position_of(moment_of(model, 0, time), "a").x;
}

static void units_and_the_up_axis_become_metres_and_y(void **state) {
    (void)state;
    begin_fbx(P("UnitScaleFactor", "2.54") P("UpAxis", "2"));
    int a = add_joint("a", AT("100,200,300"), 0);
    add_joint("b", AT("0,0,100"), a);
    add_take("go", 0, 1);
    animate(a, "Lcl Translation", "Y", {0, 0}, {1, -100});
    const sinew_model *model = load_fbx();
    expect_vec3(position_of(rest_of(model), "b"), 2.54, 10.16, -5.08, NEAR);
    expect_vec3(position_of(moment_of(model, 0, 1), "a"), 2.54, 7.62, 2.54, NEAR);
    expect_vec3(local_of(rest_of(model), "a").scale, 1, 1, 1, 0);

    options.scale = 0.01f;
    options.up = SINEW_AXIS_Y;
    expect_vec3(position_of(rest_of(load_fbx()), "b"), 1, 2, 4, NEAR);
    assert_int_equal(warning_count, 0);
}

static void each_rotation_order_turns_in_its_own_order(void **state) {
    (void)state;
    /* Quarter turns take (x,y,z) to (x,-z,y), (z,y,-x) and (-y,x,z). */
    const double want[6][3] = {{3, 2, -1}, {2, 1, -3}, {-2, 1, 3},
                               {-1, 3, 2}, {1, -3, 2}, {3, -2, 1}};
    for (int order = 0; order < 6; order++) {
        begin_fbx("");
        add_joint("b", AT("1,2,3"),
                  add_joint("a",
                            text_of(P("Lcl Rotation", "90,90,90") P("RotationOrder", "%d"), order),
                            0));
        expect_vec3(position_of(rest_of(load_fbx()), "b"), want[order][0], want[order][1],
                    want[order][2], NEAR);
    }
}

static void pre_and_post_rotations_count_while_rotation_is_active(void **state) {
    (void)state;
    add_joint("b", AT("1,2,3"),
              add_joint("a",
                        P("PreRotation", "0,0,90") P("Lcl Rotation", "180,0,0")
                            P("PostRotation", "0,90,0") P("RotationActive", "1"),
                        0));
    /* Back about Y gives (-3,2,1), about X (-3,-2,-1), and about Z (2,-3,-1). */
    expect_vec3(position_of(rest_of(load_fbx()), "b"), 2, -3, -1, NEAR);

    const char *by_template = replaced(
        replaced(fbx_text(), "RotationActive", "Other"), "Objects:",
        "Definitions: { ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" { Properties70: {\n"
        "P: \"RotationActive\", \"bool\", \"\", \"\",0 } } } }\nObjects:");
    expect_vec3(position_of(rest_of(load(blob_of(by_template))), "b"), 1, -2, -3, NEAR);
}

static void a_joint_swings_about_its_pivot(void **state) {
    (void)state;
    int a = add_joint("a",
                      P("RotationPivot", "2,0,0") P("RotationOffset", "0,0,5")
                          P("ScalingPivot", "1,0,0") P("ScalingOffset", "-1,0,0")
                              P("Lcl Scaling", "3,3,3"),
                      0);
    add_take("swing", 0, 1);
    animate(a, "Lcl Rotation", "Z", {0, 0}, {1, 90});
    const sinew_model *model = load_fbx();
    assert_int_equal(sinew_mesh_bone_count(sinew_model_mesh(model)), 1);
    /* Scaling puts the origin at -2, and its offset at -3, which is 5 from the pivot. */
    for (int i = 0; i <= 7; i++) {
        double angle = i / 7.0 * SINEW_PI / 2;
        expect_vec3(position_of(moment_of(model, 0, i / 7.0), "a"), 2 - 5 * cos(angle),
                    -5 * sin(angle), 5, NEAR);
    }
}

static void euler_curves_are_followed_between_keys(void **state) {
    (void)state;
    int a = add_joint("a", "", 0);
    add_joint("b", AT("0,1,0"), a);
    add_take("tumble", 0, 2);
    int node = add_curve_node(a, "Lcl Rotation");
    add_curve(node, "X", KEYS({0, 0}, {2, 720}), "");
    add_curve(node, "Y", KEYS({0.5, 0}, {1.5, 90}), "");
    for (int exact = 0; exact < 2; exact++) {
        options.exact = exact;
        const sinew_model *model = load_fbx();
        for (int i = 0; i <= 23; i++) {
            double t = i * 2 / 23.0, x = t * 2 * SINEW_PI,
                   y = fmin(fmax(t - 0.5, 0), 1) * SINEW_PI / 2;
            expect_vec3(position_of(moment_of(model, 0, t), "b"), sin(x) * sin(y), cos(x),
                        sin(x) * cos(y), exact ? NEAR : 5e-4);
        }
    }
}

static void baked_angles_that_wrap_take_the_short_way(void **state) {
    (void)state;
    int a = add_joint("a", "", 0);
    add_joint("b", AT("1,0,0"), a);
    add_take("turn", 0, 2 / 30.0);
    animate(a, "Lcl Rotation", "Z", {0, 150}, {1 / 30.0, 170}, {2 / 30.0, -170});
    const sinew_model *model = load_fbx();
    expect_vec3(position_of(moment_of(model, 0, 1.5 / 30), "b"), -1, 0, 0, NEAR);
    assert_int_equal(sinew_clip_get_track(sinew_model_clip(model, 0), 0).key_count, 3);
}

static const sinew_model *sliding(const key *keys, size_t count, const char *more) {
    begin_fbx("");
    int a = add_joint("a", "", 0);
    add_take("slide", 0, 4);
    add_curve(add_curve_node(a, "Lcl Translation"), "X", keys, count, more);
    return load_fbx();
}

static void each_kind_of_key_has_its_shape(void **state) {
    (void)state;
    /* t^3 / 2, whose slope is 6 at 2. */
    const sinew_model *model =
        sliding(KEYS({0, 0, CUBIC, 0, 6}, {2, 4, STEPPED}, {3, 1, LINEAR}, {4, 2}), "");
    expect_near(x_at(model, 0.71), pow(0.71, 3) / 2, NEAR);
    expect_near(x_at(model, 2.999), 4, NEAR);
    expect_near(x_at(model, 3), 1, NEAR);
    expect_near(x_at(model, 3.5), 1.5, NEAR);

    model = sliding(KEYS({0, 0, STEPPED | 0x100}, {2, 4}), "");
    expect_near(x_at(model, 0), 0, NEAR);
    expect_near(x_at(model, 0.001), 4, NEAR);

    /* The slopes are 2 and 1/2, so the middle is 3/16 above the line's. */
    model = sliding(KEYS({0, 0, AUTOMATIC}, {1, 2, AUTOMATIC}, {4, 2, AUTOMATIC}), "");
    expect_near(x_at(model, 0.5), 1.1875, NEAR);

    /* The Bezier's times are 0, 3, 3 and 4, and its values 0, 0, 1 and 1. */
    model = sliding(KEYS({0, 0, WEIGHTED, 0, 0, 7500 | 2500 << 16}, {4, 1}), "");
    expect_near(x_at(model, 2.75), 0.5, NEAR);
}

static void curves_carry_on_beyond_their_keys(void **state) {
    (void)state;
    const struct {
        char mode;
        int cycles;
        double before, after;
    } cases[] = {{'C', -1, 0, 1},        {'K', -1, -0.75, 2.25}, {'R', -1, 0.25, 0.25},
                 {'A', -1, -0.75, 2.25}, {'A', 1, -0.75, 2},     {'M', -1, 0.75, 0.25}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        const char *how = text_of("-Extrapolation: { Type: %c\nRepetition: %d }\n", cases[i].mode,
                                  cases[i].cycles);
        const sinew_model *model = sliding(KEYS({1, 0}, {2, 1}), text_of("Pre%sPost%s", how, how));
        expect_near(x_at(model, 0.25), cases[i].before, NEAR);
        expect_near(x_at(model, 3.25), cases[i].after, NEAR);
    }
}

static void takes_are_slices_of_a_timeline(void **state) {
    (void)state;
    int a = add_joint("a", AT("0,7,0"), 0);
    const double ranges[][2] = {{2, 5}, {-1, 1}, {0, 0}};
    for (uint32_t i = 0; i < COUNT(ranges); i++) {
        add_take("same", ranges[i][0], ranges[i][1]);
        animate(a, "Lcl Translation", "X", {-2, -20}, {8, 80});
    }
    add_take("empty", 0, 2);
    const sinew_model *model = load_fbx();
    const double durations[] = {3, 2, 10, 2}, starts[] = {20, -10, -20, 0};
    assert_int_equal(sinew_model_clip_count(model), 4);
    for (int32_t i = 0; i < 4; i++) {
        expect_near(sinew_clip_duration(sinew_model_clip(model, (uint32_t)i)), durations[i], 1e-9);
        expect_vec3(position_of(moment_of(model, i, 0), "a"), starts[i], 7, 0, NEAR);
    }
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 1)), "same_2");
}

static void layers_add_mix_and_are_muted(void **state) {
    (void)state;
    int a = add_joint("a", "", 0);
    add_joint("b", AT("0,1,0"), a);
    int take = add_take("layered", 0, 1);
    animate(a, "Lcl Translation", "X", {0, 1});
    animate(a, "Lcl Rotation", "Y", {0, 90});
    add_layer(take, P("Weight", "50"));
    animate(a, "Lcl Translation", "X", {0, 4});
    animate(a, "Lcl Rotation", "X", {0, 180});
    int fading = add_layer(take, P("BlendMode", "2"));
    animate(fading, "Weight", "Weight", {0, 0}, {1, 100});
    animate(a, "Lcl Translation", "X", {0, 11});
    add_layer(take, P("Mute", "1"));
    animate(a, "Lcl Translation", "X", {0, 1000});
    const sinew_model *model = load_fbx();
    expect_vec3(position_of(moment_of(model, 0, 0), "b"), 4, 0, 0, NEAR);
    expect_near(x_at(model, 0.25), 5, NEAR);
    assert_int_equal(warning_count, 0);
}

static void scale_is_inherited_in_three_ways(void **state) {
    (void)state;
    /* b is turned to point along Y. By axis it is stretched along itself, as a matrix across. */
    const double lengths[] = {3, 2, 1};
    for (int even = 0; even < 2; even++) {
        for (int type = 0; type < 3; type++) {
            begin_fbx("");
            int a = add_joint("a", "", 0);
            int b = add_joint(
                "b", text_of(AT("1,0,0") P("Lcl Rotation", "0,0,90") P("InheritType", "%d"), type),
                a);
            add_joint("c", AT("1,0,0"), b);
            add_take("grow", 0, 1);
            int node = add_curve_node(a, "Lcl Scaling");
            add_curve(node, "X", KEYS({0, 1}, {1, 5}), "");
            add_curve(node, "Y", KEYS({0, 1}, {1, even ? 5 : 3}), "");
            add_curve(node, "Z", KEYS({0, 1}, {1, 5}), "");
            const sinew_model *model = load_fbx();
            moment at = moment_of(model, 0, 0.5);
            expect_vec3(position_of(at, "c"), 3, even && type == 1 ? 3 : lengths[type], 0, NEAR);
            expect_vec3(position_of(rest_of(model), "c"), 1, 1, 0, NEAR);
            assert_int_equal(sinew_mesh_find_bone(at.mesh, "a_scale").index != SINEW_NONE,
                             !even && type != 1);
        }
    }
}

static void a_parent_scaled_to_nothing_spares_a_child_that_ignores_it(void **state) {
    (void)state;
    int a = add_joint("a", P("Lcl Scaling", "0,0,0"), 0);
    add_joint("c", AT("0,1,0"), add_joint("b", AT("1,0,0") P("InheritType", "2"), a));
    expect_vec3(position_of(rest_of(load_fbx()), "c"), 0, 1, 0, NEAR);
}

static void what_cannot_be_posed_is_named(void **state) {
    (void)state;
    int a = add_joint("wrist", P("QuaternionInterpolate", "1"), 0), b = add_joint("eye", "", a);
    link_objects(b, add_object("Constraint", "aim", "Aim", "", 0), "Constrained Object");
    add_take("wave", 0, 1);
    animate(a, "Lcl Rotation", "X", {0, 0}, {1, 90});
    load_fbx();
    expect_warning("constraints are not solved, so only their own keys move \"eye\"");
    expect_warning("take \"wave\" turns \"wrist\" only roughly");
    assert_int_equal(warning_count, 2);
}

static void nodes_become_bones_or_sockets_with_names_of_their_own(void **state) {
    (void)state;
    int armature = add_object("Model", "head", "Null", "", 0);
    int head = add_joint("head", AT("0,1,0"), armature);
    add_object("Model", "a &quot;hat&quot;", "Null", PROPERTIES(AT("0,0.5,0")), head);
    add_object("Model", "camera", "Camera", "", 0);
    add_joint("", "", 0);
    moment at = rest_of(load_fbx());
    const char *names[] = {"root", "head_2", "head", "node_4", "(none)"};
    for (int32_t i = 0; i < 5; i++) assert_string_equal(bone_name(at.mesh, i), names[i]);
    expect_vec3(socket_of(at, "a \"hat\""), 0, 1.5, 0, NEAR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FBX_TEST(units_and_the_up_axis_become_metres_and_y),
        FBX_TEST(each_rotation_order_turns_in_its_own_order),
        FBX_TEST(pre_and_post_rotations_count_while_rotation_is_active),
        FBX_TEST(a_joint_swings_about_its_pivot),
        FBX_TEST(euler_curves_are_followed_between_keys),
        FBX_TEST(baked_angles_that_wrap_take_the_short_way),
        FBX_TEST(each_kind_of_key_has_its_shape),
        FBX_TEST(curves_carry_on_beyond_their_keys),
        FBX_TEST(takes_are_slices_of_a_timeline),
        FBX_TEST(layers_add_mix_and_are_muted),
        FBX_TEST(scale_is_inherited_in_three_ways),
        FBX_TEST(a_parent_scaled_to_nothing_spares_a_child_that_ignores_it),
        FBX_TEST(what_cannot_be_posed_is_named),
        FBX_TEST(nodes_become_bones_or_sockets_with_names_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
