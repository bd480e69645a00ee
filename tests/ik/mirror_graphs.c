/* The mirror node, and clips that mirror others. Most tests run both, which must agree. */
#include "studio.h"

#define STROLL                                                                                  \
    "stroll: {loop: true, root_motion: true, markers: [{name: left, time: 0.1}, {name: right, " \
    "time: 0.6}], "                                                                             \
    "notifies: [{name: step_l, time: 0.1}, {name: whoosh, time: 0.3}, {name: rightKick, time: " \
    "0.45, duration: 0.2}], "                                                                   \
    "curves: {foot_l: 0.25, 'expression.lookLeft': 0.5}}"
#define CLIPS(name) "params: {on: true}, clips: {" name ", image: {mirror: "

static const char *const ways[] = {"type: clip, clip: image",
                                   "type: mirror, input: {type: clip, clip: stroll"};

static void enter_stroll(int way) {
    enter(CLIPS(STROLL) "stroll}}, root: {%s%s}", ways[way], way ? "}" : "");
}

static void the_pose_is_reflected(void **state) {
    (void)state;
    sinew_character plain = enter("root: @dance"), images[2];
    images[0] = enter("clips: {image: {mirror: dance}}, root: @image");
    images[1] = enter("root: {type: mirror, input: @dance}");
    assert_string_equal(stage.problems, "");
    step(0.7);
    for (int way = 0; way < 2; way++) {
        for (int bone = P_HIPS; bone <= P_RIGHT_HAND; bone++) {
            int side = P_RIGHT_EYE - P_LEFT_EYE, other = bone < P_LEFT_EYE    ? bone
                                                         : bone < P_RIGHT_EYE ? bone + side
                                                                              : bone - side;
            sinew_vec3 want = sinew_matrix_translation(&sinew_character_matrices(plain)[other]);
            expect_vec3(sinew_matrix_translation(&sinew_character_matrices(images[way])[bone]),
                        -want.x, want.y, want.z, 1e-4);
        }
    }
}

static void notifies_curves_and_travel_change_sides(void **state) {
    (void)state;
    for (int way = 0; way < 2; way++) {
        enter_stroll(way);
        expect_notifies(0.25, "step_r", "whoosh, begin leftKick, tick leftKick", "tick leftKick",
                        "end leftKick passed");
        expect_place(take_motion(), -1, 0, 2, -60);
        expect_near(curve("foot_r"), 0.25, 0);
        assert_true(isnan(curve("foot_l")));
        expect_near(sinew_character_morph_weights(hero)[P_LOOK_RIGHT], 0.5, 0);
        expect_near(sinew_character_morph_weights(hero)[P_LOOK_LEFT], 0, 0);
        sinew_character_destroy(hero);
    }
}

/* The image's left foot comes down at 0.6, half a lap from the leader's. */
static void markers_keep_a_mirrored_clip_on_the_right_foot(void **state) {
    (void)state;
    for (int way = 0; way < 2; way++) {
        enter(
            CLIPS(STROLL) "stroll}}, root: {type: blend, alpha: 0.25, inputs: [{type: clip, clip: "
                          "stroll, sync: feet}, {%s, name: other, sync: feet%s}]}",
            ways[way], way ? "}" : "");
        steps(3, 0.1);
        expect_time("other", 0.8);
    }
}

static void a_mirrored_warp_still_lands_on_its_target(void **state) {
    (void)state;
    for (int way = 0; way < 2; way++) {
        enter(
            CLIPS("stroll: {root_motion: true, warps: [{target: foe, time: 0.5}]}") "stroll}}, "
                                                                                    "root: {%s%s}",
            ways[way], way ? "}" : "");
        aim_at("foe", 2, 0, 3, 20);
        steps(2, 0.25);
        sinew_transform place;
        expect_ok(sinew_character_apply_motion(hero, &place, &last_error));
        expect_place(place, -0.5, 0, 1, -30);
        steps(2, 0.25);
        expect_ok(sinew_character_apply_motion(hero, &place, &last_error));
        expect_place(place, 2, 0, 3, 20);
    }
}

static void two_mirrors_undo_each_other(void **state) {
    (void)state;
    enter("clips: {" STROLL "}, root: {type: mirror, input: {type: mirror, input: @stroll}}");
    expect_notifies(0.25, "step_l");
    expect_place(take_motion(), 0.25, 0, 0.5, 15);
    expect_near(curve("foot_l"), 0.25, 0);
}

static void changing_sides_ends_open_windows_and_can_be_smoothed(void **state) {
    (void)state;
    enter("params: {on: false}, clips: {" STROLL
          "}, root: {type: mirror, when: on, input: @stroll}");
    expect_notifies(0.5, "step_l, whoosh, begin rightKick, tick rightKick");
    set("on", true);
    expect_notifies(0.05, "end rightKick interrupted, begin leftKick, tick leftKick");

    enter("params: {on: false}, root: {type: inertial, input: {type: mirror, when: on, blend: 0.5, "
          "input: {type: clip_at, clip: sweep, time: 0}}}");
    steps(3, 0.01);
    set("on", true);
    step(0.01);
    expect_near(model_position(P_LEFT_HAND).x, 0.75, 0.01);
    steps(50, 0.01);
    expect_near(model_position(P_LEFT_HAND).x, 0.15, 1e-4);
    expect_near(model_position(P_RIGHT_HAND).x, -0.75, 1e-4);
}

static void a_set_curve_swaps_only_under_the_mirror(void **state) {
    (void)state;
    enter("mirror: {pairs: {port: starboard}}, root: {type: set_curve, curves: {hand_l: 2}, input: "
          "{type: mirror, input: {type: set_curve, curves: {hand_l: 1, port: 3}}}}");
    expect_near(curve("hand_l"), 2, 0);
    expect_near(curve("hand_r"), 1, 0);
    expect_near(curve("starboard"), 3, 0);
}

static void what_will_not_mirror_well_is_reported(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"clips: {image: {mirror: dance, loop: true}}, root: @image",
         "error: test.json: clips.image.mirror: it takes all else"},
        {"clips: {a: {mirror: b}, b: {mirror: a}}, root: @a", "is a mirror image itself"},
        {"clips: {image: {mirror: dnace}}, root: @image", "Did you mean \"dance\""},
        {"mirror: {pairs: {hair: hare}}, root: {type: mirror}", "mirror: no bone named \"hare\""},
        {"mirror: {pairs: {hair: skirt}}, root: {type: mirror}",
         "warning: test.json: root: \"hair\" and \"skirt\" are not swapped"},
        {"mirror: {axis: z}, root: {type: mirror}", "not symmetric"},
        {"root: {type: mirror, input: {type: foot_placement}}", "put it above the mirror"},
        {"root: {type: mirror, input: {type: look_at, bones: [head], target: [0, 0, 1], space: "
         "world}}",
         "put it above the mirror"},
        {"root: {type: mirror, max_lod: 1}", "cannot be left out"},
        {"root: {type: mirror, input: {type: slot, name: body}}", "but not its notifies"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        sinew_graph *graph;
        try_in_studio(cases[i][0], &graph);
        expect_text(stage.problems, cases[i][1]);
    }
    graph_of("root: {type: mirror}");
    expect_text(stage.problems, "no two bones pair");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(the_pose_is_reflected),
        STUDIO_TEST(notifies_curves_and_travel_change_sides),
        STUDIO_TEST(markers_keep_a_mirrored_clip_on_the_right_foot),
        STUDIO_TEST(a_mirrored_warp_still_lands_on_its_target),
        STUDIO_TEST(two_mirrors_undo_each_other),
        STUDIO_TEST(changing_sides_ends_open_windows_and_can_be_smoothed),
        STUDIO_TEST(a_set_curve_swaps_only_under_the_mirror),
        STUDIO_TEST(what_will_not_mirror_well_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
