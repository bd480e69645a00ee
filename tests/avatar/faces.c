/* Expressions: their weights, their morphs and their names. */
#include "studio.h"

static float morphs[PUPPET_EXPRESSIONS];

static void express(sinew_pose *pose, int expression, float weight) {
    expect_ok(sinew_pose_set_curve(pose, curve_of(expression), weight, &last_error));
    sinew_pose_morph_weights(pose, morphs);
}

static void binds_add_up_past_one_but_weights_are_clamped(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(doll_mesh());
    express(pose, P_HAPPY, 0.5f);
    express(pose, P_AA, 0.4f);
    expect_near(morphs[P_HAPPY], 0.7, 1e-6);
    express(pose, P_HAPPY, 3);
    expect_near(morphs[P_HAPPY], 1.2, 1e-6);
    express(pose, P_AA, -1);
    expect_near(morphs[P_HAPPY], 1, 0);
    expect_near(morphs[P_AA], 0, 0);
}

static void a_binary_expression_is_on_above_a_half_and_off_under_any_override(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(doll_mesh());
    express(pose, P_BLINK_LEFT, 0.5f);
    expect_near(morphs[P_BLINK_LEFT], 0, 0);
    express(pose, P_BLINK_LEFT, 0.51f);
    expect_near(morphs[P_BLINK_LEFT], 1, 0);
    express(pose, P_ANGRY, 0.01f);
    expect_near(morphs[P_BLINK_LEFT], 0, 0);
}

static void overrides_block_or_blend_the_presets_of_a_group(void **state) {
    (void)state;
    sinew_pose *pose = pose_of(doll_mesh());
    express(pose, P_BLINK, 0.8f);
    express(pose, P_OH, 0.6f);
    express(pose, P_JAW_OPEN, 0.3f);
    express(pose, P_ANGRY, 0.25f);
    expect_near(morphs[P_BLINK], 0.6, 1e-6);
    expect_near(morphs[P_OH], 0.6, 1e-6);
    express(pose, P_PUFF, 0.01f);
    expect_near(morphs[P_OH], 0, 0);
    expect_near(morphs[P_JAW_OPEN], 0.3, 1e-6);
}

static void draw_face(rng *r) {
    new_doll(false);
    for (sinew_expression *own = doll.expressions; own < doll.expressions + PUPPET_EXPRESSIONS;
         own++) {
        sinew_overriding *modes[] = {&own->mouth, &own->blink, &own->look};
        for (uint32_t i = 0; i < COUNT(modes); i++)
            *modes[i] = rng_below(r, 4) ? 0 : 1 + rng_below(r, 2);
        own->binary = rng_below(r, 4) == 0;
        own->preset &= rng_below(r, 8) > 0;
    }
}

static void random_faces_follow_the_specification(void **state) {
    (void)state;
    rng r = {1};
    for (int round = 0; round < 1000; round++) {
        if (round % 20 == 0) draw_face(&r);
        sinew_pose *pose = pose_of(doll_mesh());
        float inputs[PUPPET_EXPRESSIONS] = {0}, curves[2 * PUPPET_EXPRESSIONS] = {0},
              weights[PUPPET_EXPRESSIONS];
        double want_weights[PUPPET_EXPRESSIONS], want_morphs[PUPPET_EXPRESSIONS];
        for (int i = 0; i < PUPPET_EXPRESSIONS; i++) {
            if (i && rng_below(&r, 2)) continue;
            inputs[i] = curves[curve_of(i)] = rng_between(&r, -0.3f, 1.2f);
            express(pose, i, inputs[i]);
        }
        sinew_mesh_expression_weights(doll_mesh(), curves, weights);
        plain_expressions(&doll, inputs, want_weights, want_morphs);
        for (int i = 0; i < PUPPET_EXPRESSIONS; i++) {
            expect_near(weights[i], want_weights[i], 1e-6);
            expect_near(morphs[i], want_morphs[i], 1e-6);
        }
    }
}

static void
an_expression_replaces_a_default_adds_to_a_curve_and_yields_to_an_override(void **state) {
    (void)state;
    doll.morphs[P_OH].default_weight = doll.morphs[P_PUFF].default_weight = 0.25f;
    sinew_pose *pose = pose_of(doll_mesh());
    express(pose, P_OH, 0.5f);
    expect_near(morphs[P_OH], 0.5, 0);
    expect_near(morphs[P_PUFF], 0.25, 0);
    expect_ok(
        sinew_pose_set_curve(pose, sinew_mesh_find_curve(doll_mesh(), "m3"), 0.125f, &last_error));
    express(pose, P_OH, 0.5f);
    expect_near(morphs[P_OH], 0.625, 0);
    expect_ok(sinew_pose_override_morph(pose, P_OH, 0.75f, &last_error));
    express(pose, P_OH, 0.5f);
    expect_near(morphs[P_OH], 0.75, 0);
    sinew_pose_clear_morph_override(pose, P_OH);
    sinew_pose_reset(pose);
    sinew_pose_morph_weights(pose, morphs);
    expect_near(morphs[P_OH], 0.25, 0);
}

static void a_graph_sets_expressions_as_curves(void **state) {
    (void)state;
    start_doll(
        "root: {type: set_curve, curves: {'expression.aa': v, 'expression.puff': 'v > 0.5'}}");
    static const float inputs[] = {0.4f, 0.6f, 0.2f}, wants[] = {0.4f, 0, 0.2f};
    for (uint32_t i = 0; i < COUNT(inputs); i++) {
        set("v", inputs[i]);
        step(0.1);
        expect_near(morph(P_AA), wants[i], 1e-6);
        expect_near(morph(P_HAPPY), wants[i] / 2, 1e-6);
    }
}

static void expect_found(const char *name, int expression) {
    assert_int_not_equal(curve_of(expression), SINEW_NONE);
    assert_int_equal(sinew_mesh_find_expression(doll_mesh(), name), curve_of(expression));
}

static void names_match_in_either_spelling_and_any_case(void **state) {
    (void)state;
    expect_found("Joy", P_HAPPY);
    expect_found("HAPPY", P_HAPPY);
    expect_found("a", P_AA);
    expect_found("Blink_L", P_BLINK_LEFT);
    expect_found("JawOpen", P_JAW_OPEN);
    static const char *const unknown[] = {"Sorrow", "m0", "expression.happy", "", NULL};
    for (uint32_t i = 0; i < COUNT(unknown); i++)
        assert_int_equal(sinew_mesh_find_expression(doll_mesh(), unknown[i]), SINEW_NONE);
}

static void an_exact_custom_name_comes_before_a_preset_and_that_before_other_cases(void **state) {
    (void)state;
    doll.expressions[P_JAW_OPEN].name = "Joy";
    doll.expressions[P_PUFF].name = "Happy";
    expect_found("Joy", P_JAW_OPEN);
    expect_found("Happy", P_PUFF);
    expect_found("joy", P_HAPPY);
    expect_found("happy", P_HAPPY);
    new_doll(false);
    doll.expressions[P_PUFF].name = "JawOpen";
    expect_found("JawOpen", P_PUFF);
    expect_found("jawOpen", P_JAW_OPEN);
}

static void a_mesh_with_no_expressions_is_searched_by_its_morphs(void **state) {
    (void)state;
    doll.avatar.expression_count = 0;
    doll.morphs[0].name = "Blink_L";
    int32_t blink = sinew_mesh_find_curve(doll_mesh(), "Blink_L");
    assert_int_equal(sinew_mesh_find_expression(doll_mesh(), "blinkLeft"), blink);
    assert_int_equal(sinew_mesh_find_expression(doll_mesh(), "M1"),
                     sinew_mesh_find_curve(doll_mesh(), "m1"));
    assert_int_equal(sinew_mesh_find_expression(doll_mesh(), "Joy"), SINEW_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(binds_add_up_past_one_but_weights_are_clamped),
        AVATAR_TEST(a_binary_expression_is_on_above_a_half_and_off_under_any_override),
        AVATAR_TEST(overrides_block_or_blend_the_presets_of_a_group),
        AVATAR_TEST(random_faces_follow_the_specification),
        AVATAR_TEST(an_expression_replaces_a_default_adds_to_a_curve_and_yields_to_an_override),
        AVATAR_TEST(a_graph_sets_expressions_as_curves),
        AVATAR_TEST(names_match_in_either_spelling_and_any_case),
        AVATAR_TEST(an_exact_custom_name_comes_before_a_preset_and_that_before_other_cases),
        AVATAR_TEST(a_mesh_with_no_expressions_is_searched_by_its_morphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
