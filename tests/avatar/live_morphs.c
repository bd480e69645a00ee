/* What a capture does to a character's face. */
#include "studio.h"

#define RESTING "{type: set_curve, curves: {'expression.oh': 0.2, 'expression.puff': v}}"

static void show(const char *name, float weight, const char *other, float other_weight) {
    sinew_capture capture = {0};
    capture_weight(&capture, name, weight);
    capture_weight(&capture, other, other_weight);
    give("live", &capture);
    step(0.1);
}

static void a_trackers_names_reach_the_expressions_and_their_binds_add_up(void **state) {
    (void)state;
    start_doll("root: {type: live_morphs}");
    show("Joy", 0.5f, "A", 0.4f);
    expect_near(morph(P_HAPPY), 0.7, 1e-6);
    expect_near(curve("expression.happy"), 0.5, 0);
    expect_near(curve("expression.aa"), 0.4, 1e-6);
    show("Blink_L", 0.8f, "unheard of", 1);
    expect_near(curve("expression.blinkLeft"), 0.8, 1e-6);
    for (int i = 0; i < PUPPET_EXPRESSIONS; i++) expect_near(morph(i), i == P_BLINK_LEFT, 0);
}

static void weights_are_clamped_and_the_later_of_two_spellings_counts(void **state) {
    (void)state;
    start_doll("root: {type: live_morphs}");
    show("angry", 7, "oh", -2);
    expect_near(curve("expression.angry"), 1, 0);
    expect_near(curve("expression.oh"), 0, 0);
    show("happy", 0.75f, "Joy", 0.25f);
    expect_near(morph(P_HAPPY), 0.25, 0);
}

static void what_is_not_sent_keeps_the_input_and_overrides_still_apply(void **state) {
    (void)state;
    start_doll("root: {type: live_morphs, input: " RESTING "}");
    expect_near(morph(P_OH), 0.2, 1e-6);
    assert_true(isnan(curve("expression.aa")));
    show("A", 0.5f, "Angry", 0.25f);
    expect_near(morph(P_OH), 0.2, 1e-6);
    expect_near(morph(P_AA), 0.5, 0);
    set("v", 1);
    step(0);
    expect_near(morph(P_AA), 0, 0);
}

static void alpha_goes_part_of_the_way_and_the_bones_are_the_inputs(void **state) {
    (void)state;
    start_doll("root: {type: live_morphs, alpha: 0.25, input: {type: set_curve, "
               "curves: {'expression.oh': 0.2}, input: " DANCE "}}");
    show("O", 1, "jawOpen", 0.8f);
    expect_near(morph(P_OH), 0.4, 1e-6);
    expect_near(morph(P_JAW_OPEN), 0.2, 1e-6);
    plain_pose want = plain_of(dancing(0.1));
    expect_hero(&want, 1e-3);
}

static void any_rig_with_morphs_takes_them_by_name(void **state) {
    (void)state;
    start("root: {type: live_morphs, input: @x1}");
    show("Smile", 0.75f, "Joy", 1);
    expect_near(morph(0), 0.75, 0);
    expect_near(morph(1), 0, 0);
    expect_x(1);
}

static void logic_can_read_what_was_captured(void **state) {
    (void)state;
    start_doll("root: {type: set_curve, curves: {m11: '2 * curve(`expression.happy`)'}, input: "
               "{type: live_morphs}}");
    show("Joy", 0.25f, "A", 0);
    step(0.1);
    expect_near(morph(P_PUFF), 0.5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(a_trackers_names_reach_the_expressions_and_their_binds_add_up),
        AVATAR_TEST(weights_are_clamped_and_the_later_of_two_spellings_counts),
        AVATAR_TEST(what_is_not_sent_keeps_the_input_and_overrides_still_apply),
        AVATAR_TEST(alpha_goes_part_of_the_way_and_the_bones_are_the_inputs),
        AVATAR_TEST(any_rig_with_morphs_takes_them_by_name),
        AVATAR_TEST(logic_can_read_what_was_captured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
