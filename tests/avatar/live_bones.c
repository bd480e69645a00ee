/* What a capture does to a character's bones. */
#include "studio.h"

#define ARM_MASK \
    "masks: {arm: {rightUpperArm: 1}, most: {root: 1, rightUpperArm: 0}, half: {head: 0.5}}, "

static sinew_capture capture;
static rng dice;

static void show_random(void) {
    puppet_capture(&dice, &capture);
    give("live", &capture);
    step(0.1);
}

/* The capture over a pose, with its root moved into the first bone. */
static plain_pose captured(plain_pose pose) {
    plain_capture(&doll, &pose, &capture);
    pose.locals[P_ROOT] = pose.above;
    pose.above = ORIGIN;
    return pose;
}

static void bones_hips_and_root_follow_the_specification_facing_either_way(void **state) {
    (void)state;
    for (int faces_back = 0; faces_back < 2; faces_back++) {
        new_doll(faces_back);
        start_doll("root: {type: live_bones, input: " DANCE "}");
        sinew_pose *pose = pose_of(doll_mesh());
        for (int round = 0; round < 50; round++) {
            puppet_capture(&dice, &capture);
            for (int i = 0; round % 2 && i < 40; i++)
                capture.bones &= ~BIT(rng_below(&dice, SINEW_HUMAN_BONES));
            give("live", &capture);
            step(0.1);
            plain_pose want = captured(plain_rest(&doll));
            expect_hero(&want, 1e-5);
            expect_ok(sinew_humanoid_write(doll_humanoid(), &capture, NULL, pose, &last_error));
            expect_near(pose_error(pose, &want), 0, 1e-5);
        }
    }
}

static void lowering_the_left_arm_puts_the_hand_below_the_shoulder(void **state) {
    (void)state;
    for (int faces_back = 0; faces_back < 2; faces_back++) {
        new_doll(faces_back);
        start_doll("root: {type: live_bones}");
        capture = (sinew_capture){.root_position = {1, 0, 2}};
        capture_bone(&capture, SINEW_HUMAN_SHOULDER, about((vec){0, 0, 1}, -30));
        capture_bone(&capture, SINEW_HUMAN_UPPER_ARM, about((vec){0, 0, 1}, -60));
        give("live", &capture);
        step(0.1);
        double side = faces_back ? -1 : 1;
        expect_vec3(model_position(P_LEFT_HAND), side * 1.2, 0.9, side * 2, 1e-5);
    }
}

static void with_no_capture_or_no_bones_the_input_passes_through(void **state) {
    (void)state;
    start_doll("root: {type: live_bones, input: " DANCE "}");
    capture = (sinew_capture){0};
    for (int frame = 1; frame < 10; frame++) {
        if (frame == 6) capture_weight(&capture, "Joy", 1);
        if (frame >= 3) give("live", &capture);
        step(0.125);
        plain_pose want = plain_of(dancing(frame * 0.125));
        expect_hero(&want, 1e-5);
    }
}

static void other_bones_can_keep_the_input_and_curves_always_do(void **state) {
    (void)state;
    for (int input = 0; input < 2; input++) {
        start_doll("root: {type: live_bones, others: %s, input: " DANCE "}",
                   input ? "input" : "reference");
        puppet_capture(&dice, &capture);
        capture.bones =
            BIT(SINEW_HUMAN_HEAD) | BIT(SINEW_HUMAN_UPPER_CHEST) | BIT(SINEW_HUMAN_LOWER_LEG);
        give("live", &capture);
        step(0.5);
        plain_pose want = captured(input ? plain_of(dancing(0.5)) : plain_rest(&doll));
        expect_hero(&want, 1e-5);
        float smile;
        assert_true(sinew_pose_get_curve(dancing(0.5), curve_of(P_HAPPY), &smile));
        expect_near(morph(P_HAPPY), smile, 1e-5);
    }
}

static void the_root_can_be_left_out(void **state) {
    (void)state;
    start_doll("root: {type: live_bones, root: false}");
    show_random();
    plain_pose want = captured(plain_rest(&doll));
    want.locals[P_ROOT] = ORIGIN;
    expect_hero(&want, 1e-5);
}

static void the_hips_go_where_their_mode_says(void **state) {
    (void)state;
    /* A performer half the puppet's size. The puppet's ankles are 0.1 above its soles. */
    static const struct {
        const char *mode;
        vec hips, root;
    } modes[] = {{"auto", {0.1, 0.4, 0.2}, {1, 0, 0}},
                 {"sent", {0.1, 0.4, 0.2}, {1, 0, 0}},
                 {"scaled", {0.2, 0.8, 0.4}, {2, 0, 0}},
                 {"grounded", {0.2, 1, 0.4}, {2, 0, 0}},
                 {"rest", {0, 1, 0}, {2, 0, 0}}};
    capture =
        (sinew_capture){.positions = {{0.1f, 0.4f, 0.2f}}, .height = 0.5f, .root_position.x = 1};
    capture_bone(&capture, SINEW_HUMAN_HIPS, NO_TURN);
    for (uint32_t i = 0; i < COUNT(modes); i++) {
        start_doll("root: {type: live_bones, hips: %s}", modes[i].mode);
        give("live", &capture);
        step(0.1);
        vec want = sum(modes[i].hips, modes[i].root, 1);
        expect_vec3(model_position(P_HIPS), want.x, want.y, want.z, 1e-5);
    }
}

static void grounded_hips_sink_as_the_knees_bend(void **state) {
    (void)state;
    start_doll("root: {type: live_bones, hips: grounded}");
    capture = (sinew_capture){0};
    static const double degrees[] = {-60, 120, -60};
    for (sinew_human_bone i = 0; i < 6; i++)
        capture_bone(&capture, SINEW_HUMAN_UPPER_LEG + i % 3 + i / 3 * SINEW_HUMAN_RIGHT,
                     about((vec){1, 0, 0}, degrees[i % 3]));
    give("live", &capture);
    step(0.1);
    expect_vec3(model_position(P_HIPS), 0, 0.6, 0, 1e-5);
    expect_vec3(model_position(P_RIGHT_FOOT), -0.1, 0.1, 0, 1e-5);
}

static void hips_sent_as_zero_stay_at_rest(void **state) {
    (void)state;
    start_doll("root: {type: live_bones, input: " DANCE "}");
    capture = (sinew_capture){0};
    capture_bone(&capture, SINEW_HUMAN_HIPS, about((vec){0, 1, 0}, 90));
    give("live", &capture);
    step(0.1);
    expect_vec3(model_position(P_HIPS), 0, 1, 0, 1e-6);
    expect_vec3(model_position(P_LEFT_THIGH), 0, 0.9, -0.1, 1e-6);
}

static void raw_values_become_the_bones_own(void **state) {
    (void)state;
    for (int faces_back = 0; faces_back < 2; faces_back++) {
        new_doll(faces_back);
        start_doll("root: {type: live_bones, bones: raw}");
        show_random();
        plain_pose want = captured(plain_rest(&doll));
        double side = faces_back ? -1 : 1;
        for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
            sinew_quat q = capture.rotations[i];
            int32_t bone = doll.human_bones[i].index;
            if (bone != SINEW_NONE)
                want.locals[bone].turn = (quat){side * q.x, q.y, side * q.z, q.w};
        }
        expect_hero(&want, 1e-5);
    }
}

static void a_pose_that_is_read_and_given_back_is_the_same(void **state) {
    (void)state;
    for (int round = 0; round < 4; round++) {
        new_doll(round & 1);
        sinew_capture_options options = {.raw = round & 2};
        start_doll("root: {type: live_morphs, input: {type: live_bones, bones: %s}}",
                   options.raw ? "raw" : "normalised");
        sinew_pose *pose = dancing(1.1);
        expect_ok(sinew_humanoid_read(doll_humanoid(), pose, &options, &capture, &last_error));
        give("live", &capture);
        step(0.1);
        plain_pose want = plain_of(pose);
        float morphs[PUPPET_EXPRESSIONS];
        sinew_pose_morph_weights(pose, morphs);
        expect_hero(&want, 1e-5);
        expect_near(morph(P_HAPPY), morphs[P_HAPPY], 1e-6);
    }
}

static void a_mask_and_an_alpha_weigh_each_bone(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        int first, last;
        double weight;
    } parts[] = {{"mask: arm", P_RIGHT_ARM, P_RIGHT_HAND, 1},
                 {"mask: arm, alpha: 0.5", P_RIGHT_ARM, P_RIGHT_HAND, 0.5},
                 {"alpha: 0.5", P_ROOT, P_FRINGE, 0.5},
                 {"mask: half", P_HEAD, P_LEFT_EYE, 0.5}};
    for (uint32_t i = 0; i < 2 * COUNT(parts); i++) {
        start_doll(ARM_MASK "root: {type: live_bones, %s, others: %s, input: " DANCE "}",
                   parts[i / 2].keys, i % 2 ? "input" : "reference");
        show_random();
        plain_pose want = plain_of(dancing(0.1)), live = captured(plain_rest(&doll));
        for (int k = 0; k < PUPPET_BONES; k++) {
            int own = k == P_RIGHT_EYE ? P_LEFT_EYE : k;
            if (own < parts[i / 2].first || own > parts[i / 2].last) continue;
            place *from = &want.locals[k], *to = &live.locals[k];
            *from = (place){sum(from->at, sum(to->at, from->at, -1), parts[i / 2].weight),
                            slerp(from->turn, to->turn, parts[i / 2].weight)};
        }
        expect_hero(&want, 1e-5);
    }
}

static void a_wave_can_be_layered_over_capture(void **state) {
    (void)state;
    start_doll(ARM_MASK "root: {type: layer, mask: arm, base: {type: live_bones}, over: @wave}");
    show_random();
    plain_pose rest = plain_rest(&doll), want = captured(rest);
    for (int i = P_RIGHT_ARM; i <= P_RIGHT_HAND; i++) want.locals[i] = rest.locals[i];
    want.locals[P_RIGHT_ARM].turn = NO_TURN;
    expect_hero(&want, 1e-5);
}

static void a_face_tracker_adds_its_head_and_expressions_to_a_bodys(void **state) {
    (void)state;
    start_doll(
        "root: {type: live_morphs, source: face, input: {type: live_bones, source: face, others: "
        "input, "
        "input: {type: live_morphs, source: body, input: {type: live_bones, source: body}}}}");
    sinew_capture face = {0};
    capture_bone(&face, SINEW_HUMAN_HEAD, about((vec){1, 2, 3}, 40));
    capture_weight(&face, "jawOpen", 0.125f);
    puppet_capture(&dice, &capture);
    give("body", &capture);
    give("face", &face);
    step(0.1);
    capture.rotations[SINEW_HUMAN_HEAD] = face.rotations[SINEW_HUMAN_HEAD];
    plain_pose want = captured(plain_rest(&doll));
    expect_hero(&want, 1e-5);
    expect_near(morph(P_JAW_OPEN), 0.125, 0);
    expect_near(morph(P_ANGRY), capture.expressions[1].weight, 0);

    const sinew_graph *graph = sinew_character_graph(hero);
    assert_string_not_equal(sinew_graph_get_live_source(graph, 0),
                            sinew_graph_get_live_source(graph, 1));
    assert_null(sinew_graph_get_live_source(graph, 2));
}

static void rotations_need_not_be_normalised(void **state) {
    (void)state;
    start_doll("root: {type: live_bones}");
    capture = (sinew_capture){.bones = BIT(SINEW_HUMAN_SPINE) | BIT(SINEW_HUMAN_HEAD) | BIT(60)};
    capture.rotations[SINEW_HUMAN_HEAD] = (sinew_quat){0, 300, 0, 300};
    give("live", &capture);
    step(0.1);
    plain_pose want = plain_rest(&doll);
    plain_turn(&doll, &want, P_HEAD, about((vec){0, 1, 0}, 90));
    expect_hero(&want, 1e-5);
}

#define expect_refused(change, code, text)                                                      \
    do {                                                                                        \
        sinew_capture bad = capture;                                                            \
        change;                                                                                 \
        expect_error(sinew_character_set_capture(hero, "live", &bad, &last_error), code, text); \
    } while (0)

static void a_bad_capture_is_refused_and_changes_nothing(void **state) {
    (void)state;
    start_doll("root: {type: live_morphs, input: {type: live_bones}}");
    show_random();
    uint64_t hash = sinew_character_hash(hero);
    expect_refused(bad.rotations[SINEW_HUMAN_HAND].y = NAN, SINEW_ERROR_BAD_DATA, "leftHand");
    expect_refused(bad.positions[SINEW_HUMAN_HIPS].z = 1e20f, SINEW_ERROR_BAD_DATA, "hips");
    expect_refused(bad.root_rotation.w = INFINITY, SINEW_ERROR_BAD_DATA, "root");
    expect_refused(bad.height = NAN, SINEW_ERROR_BAD_DATA, "height");
    expect_refused(bad.age = -1, SINEW_ERROR_BAD_DATA, "age");
    expect_refused(bad.interval = NAN, SINEW_ERROR_BAD_DATA, "interval");
    expect_refused(bad.expression_count = 257, SINEW_ERROR_LIMIT, "256");
    expect_refused(bad.expressions[2].weight = NAN, SINEW_ERROR_BAD_DATA, "expression 2");
    expect_refused(memset(bad.expressions[1].name, 'a', 64), SINEW_ERROR_BAD_DATA, "no end");
    expect_refused(bad.reserved[3] = 1, SINEW_ERROR_INVALID_ARGUMENT, "reserved");
    expect_error(sinew_character_set_capture(hero, "lvie", &capture, &last_error),
                 SINEW_ERROR_NOT_FOUND, "Did you mean \"live\"");
    expect_error(sinew_character_set_capture(hero, "live", NULL, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "capture");
    assert_int_not_equal(sinew_character_set_capture(hero, NULL, &capture, &last_error), SINEW_OK);
    assert_int_equal(sinew_character_hash(hero), hash);
}

static void a_rig_that_is_no_humanoid_is_told_what_it_lacks(void **state) {
    (void)state;
    sinew_graph *graph;
    assert_int_not_equal(try_graph("root: {type: live_bones}", &graph), SINEW_OK);
    expect_text(stage.problems, "leftUpperLeg");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(bones_hips_and_root_follow_the_specification_facing_either_way),
        AVATAR_TEST(lowering_the_left_arm_puts_the_hand_below_the_shoulder),
        AVATAR_TEST(with_no_capture_or_no_bones_the_input_passes_through),
        AVATAR_TEST(other_bones_can_keep_the_input_and_curves_always_do),
        AVATAR_TEST(the_root_can_be_left_out),
        AVATAR_TEST(the_hips_go_where_their_mode_says),
        AVATAR_TEST(grounded_hips_sink_as_the_knees_bend),
        AVATAR_TEST(hips_sent_as_zero_stay_at_rest),
        AVATAR_TEST(raw_values_become_the_bones_own),
        AVATAR_TEST(a_pose_that_is_read_and_given_back_is_the_same),
        AVATAR_TEST(a_mask_and_an_alpha_weigh_each_bone),
        AVATAR_TEST(a_wave_can_be_layered_over_capture),
        AVATAR_TEST(a_face_tracker_adds_its_head_and_expressions_to_a_bodys),
        AVATAR_TEST(rotations_need_not_be_normalised),
        AVATAR_TEST(a_bad_capture_is_refused_and_changes_nothing),
        AVATAR_TEST(a_rig_that_is_no_humanoid_is_told_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
