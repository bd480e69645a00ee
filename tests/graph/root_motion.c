/* Root motion: what leaves the pose, what the game gets, and how sources blend. */
#include "timeline.h"

#define MOVING "{loop: true, root_motion: true}"
#define CLIPS                                                                       \
    PARAMS "masks: {upper: {spine: 1}, half: {root: 0.5}}, clips: {stroll: " MOVING \
           ", walk: " MOVING ", sprint: " MOVING ", arc: " MOVING ", turn: {root_motion: true}}, "

#define expect_root(x, z) expect_vec3(model_position(ROOT), x, 0, z, 1e-4)

static sinew_transform motion_of(const char *name, double from, double to) {
    sinew_transform motion;
    expect_ok(
        sinew_graph_get_motion(sinew_character_graph(hero), name, from, to, &motion, &last_error));
    return motion;
}

static void travel_is_exact_across_loops_and_in_reverse(void **state) {
    (void)state;
    start(CLIPS "root: {type: clip, clip: walk, start: 0.9, rate: 'on ? -1 : 1'}");
    expect_place(take_motion(), 0, 0, 0, 0);
    expect_strides(0.2, 0.4);
    expect_root(0, 0);
    expect_strides(2.5, 5);
    set("on", true);
    expect_strides(2.5, -5);
    expect_strides(0.2, -0.4);
    expect_strides(0, 0);
}

static void a_start_offset_or_a_seek_is_not_travel(void **state) {
    (void)state;
    start(CLIPS "root: {type: clip, clip: walk, start: 0.5}");
    expect_strides(0.1, 0.2);
    seek(0.1);
    expect_strides(0.1, 0.2);
    for (int sweep = 0; sweep < 2; sweep++) {
        start(CLIPS "root: {type: clip_at, clip: walk, time: v, sweep: %s}",
              sweep ? "true" : "false");
        set("v", 0.1f);
        expect_strides(0.1, 0);
        set("v", 0.8f);
        expect_strides(0.1, -0.6 * sweep);
    }
}

static void expect_quarter_turn_in_steps(void) {
    static const double turns[] = {27, 27, 27, 9, 0};
    for (uint32_t i = 0; i < COUNT(turns); i++) {
        step(0.3);
        expect_place(take_motion(), 0, 0, 0, turns[i]);
        expect_rotation(model_rotation(ROOT), yaw(0));
    }
}

static void the_last_partial_step_counts(void **state) {
    (void)state;
    start(CLIPS "root: @turn");
    expect_quarter_turn_in_steps();
}

static void the_last_partial_step_of_a_montage_counts(void **state) {
    (void)state;
    start(CLIPS "root: " SLOT("@x0"));
    perform("turn", OPTIONS(CUTS));
    expect_quarter_turn_in_steps();
}

static void laps_of_a_turning_loop_compose(void **state) {
    (void)state;
    start(CLIPS "root: {type: clip, clip: arc, rate: 'on ? -1 : 1'}");
    step(1);
    sinew_transform peeked;
    expect_ok(sinew_character_peek_motion(hero, &peeked, &last_error));
    expect_place(peeked, 1, 0, 1, 90);
    steps(30, 0.1);
    expect_place(take_motion(), 0, 0, 0, 0);
    step(4000002);
    expect_near(fabsf(take_motion().rotation.y), 1, 0.05);
    step(2);
    expect_place(take_motion(), 2, 0, 0, 180);
    set("on", true);
    step(1);
    expect_place(take_motion(), 1, 0, -1, -90);
}

static void a_loop_that_ends_ahead_and_turned_goes_on_from_there(void **state) {
    (void)state;
    sinew_quat end = yaw(90);
    sinew_track tracks[] = {
        track_of("root", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 0, 0, 1)),
        track_of("root", SINEW_CHANNEL_ROTATION, 2, FLOATS(0, 1),
                 FLOATS(0, 0, 0, 1, 0, end.y, 0, end.w))};
    add_clip("veer", tracks, 2);
    start("clips: {veer: " MOVING "}, root: @veer");
    step(2);
    expect_place(take_motion(), 1, 0, 1, 180);
}

static void applying_motion_moves_a_turned_and_scaled_character(void **state) {
    (void)state;
    start(CLIPS "root: @walk");
    sinew_transform place = {{5, 1, 0}, yaw(90), {2, 2, 2}};
    expect_ok(sinew_character_place(hero, place, false, &last_error));
    step(0.5);
    expect_ok(sinew_character_apply_motion(hero, &place, &last_error));
    expect_vec3(place.translation, 7, 1, 0, 1e-4);
    expect_place(take_motion(), 0, 0, 0, 0);
    sinew_matrix root;
    expect_ok(sinew_character_locate(hero, "root", &root, &last_error));
    expect_vec3(sinew_matrix_translation(&root), 7, 1, 0, 1e-4);
}

static void each_mode_says_what_is_locked_and_what_moves(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double stride, root;
    } modes[] = {[SINEW_MOTION_EVERYTHING] = {"everything", 0.15, 0},
                 [SINEW_MOTION_MONTAGES] = {"montages", 0.3, 0},
                 [SINEW_MOTION_IGNORE] = {"ignore", 0, 0},
                 [SINEW_MOTION_OFF] = {"off", 0, 0.15}};
    for (uint32_t i = 0; i < 2 * COUNT(modes); i++) {
        start(CLIPS "motion_mode: %s, root: " SLOT("@stroll"), i % 2 ? modes[i / 2].name : "off");
        if (i % 2 == 0) set_motion_mode(i / 2);
        perform("sprint", OPTIONS(.blend_in = 0.4));
        expect_strides(0.1, modes[i / 2].stride);
        expect_root(0, modes[i / 2].root);
    }
}

static void a_forced_lock_holds_with_the_mode_off(void **state) {
    (void)state;
    start("motion_mode: off, clips: {walk: {root_motion: {force_lock: true}}}, root: @walk");
    expect_strides(0.5, 0);
    expect_root(0, 0);
}

static void the_hips_can_be_the_motion_bone(void **state) {
    (void)state;
    sinew_track track =
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(100, 1, 0, 100, 1, 2));
    add_clip("hips", &track, 1);
    start("clips: {hips: {root_motion: true}}, root: @hips");
    expect_strides(0.5, 1);
    expect_vec3(model_position(HIP), 100, 1, 0, 1e-4);
    expect_vec3(model_position(HEAD), 100, 3, 0, 1e-4);
    expect_root(0, 0);
    start("motion_bone: root, clips: {hips: {root_motion: true}}, root: @hips");
    expect_strides(0.5, 0);
    start("motion_bone: root, clips: {hips: {root_motion: {bone: hip}}}, root: @hips");
    expect_strides(0.5, 1);
}

/* The hip starts off its place, and climbs, travels, turns and tilts. */
static void add_climb(void) {
    sinew_quat turns[] = {yaw(30), sinew_quat_multiply(yaw(100), pitch(20))};
    sinew_track tracks[] = {
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(1, 2, 3, 2, 4, 6)),
        track_of("hip", SINEW_CHANNEL_ROTATION, 2, FLOATS(0, 1), (const float *)turns)};
    add_clip("climb", tracks, 2);
}

static void the_lock_says_where_the_bone_is_pinned(void **state) {
    (void)state;
    add_climb();
    static const struct {
        const char *name;
        double x, y, z, degrees;
    } locks[] = {
        {"reference", 100, 1, 0, 0}, {"first_frame", 1, 2, 3, 30}, {"identity", 0, 0, 0, 0}};
    for (uint32_t i = 0; i < 2 * COUNT(locks); i++) {
        bool planar = i % 2;
        start("clips: {climb: {root_motion: {lock: %s, planar: %s}}}, root: @climb",
              locks[i / 2].name, planar ? "true" : "false");
        step(1);
        expect_vec3(model_position(HIP), locks[i / 2].x, planar ? 4 : locks[i / 2].y,
                    locks[i / 2].z, 1e-4);
        expect_rotation(model_rotation(HIP),
                        sinew_quat_multiply(yaw(locks[i / 2].degrees), pitch(planar ? 20 : 0)));
        sinew_transform motion = take_motion();
        if (!planar) continue;
        expect_near(motion.translation.y, 0, 1e-6);
        expect_rotation(motion.rotation, yaw(70));
    }
}

static void with_the_first_frame_lock_motion_and_pose_give_back_the_clip(void **state) {
    (void)state;
    add_climb();
    for (int planar = 0; planar < 2; planar++) {
        start("root: @climb");
        sinew_character plain = hero;
        start("clips: {climb: {root_motion: {lock: first_frame, planar: %s}}}, root: @climb",
              planar ? "true" : "false");
        for (int i = 0; i < 8; i++) {
            step(0.13);
            expect_ok(sinew_character_apply_motion(hero, NULL, &last_error));
            sinew_matrix grip;
            expect_ok(sinew_character_locate(plain, "grip", &grip, &last_error));
            sinew_vec3 want = sinew_matrix_translation(&grip);
            expect_ok(sinew_character_locate(hero, "grip", &grip, &last_error));
            /* The path's tolerance grows with the rig, which is 100 m wide. */
            expect_vec3(sinew_matrix_translation(&grip), want.x, want.y, want.z, 3e-3);
        }
    }
}

static void a_compressed_clip_travels_within_its_tolerance(void **state) {
    (void)state;
    const sinew_clip *arc = compressed(sinew_model_find_clip(stage_model(), "arc", NULL), 1e-3f);
    start("root: " SLOT("@x0"));
    perform(NULL, OPTIONS(.clip = arc, .root_motion = true, .hold = true, CUTS));
    for (int i = 0; i < 12; i++) {
        step(0.09);
        expect_vec3(model_position(HIP), 100, 1, 0, 4e-3);
    }
    expect_vec3(take_motion().translation, 1, 0, 1, 2e-3);
}

static void steps_blend_by_weight_and_stillness_has_a_weight_too(void **state) {
    (void)state;
    start(CLIPS "root: {type: mix, weights: [3, 1, v], inputs: [@stroll, @sprint, @x0]}");
    expect_strides(0.1, 0.15);
    set("v", 4);
    expect_strides(0.1, 0.075);
    start(CLIPS "root: {type: blend, alpha: 0.5, inputs: [@turn, @stroll]}");
    step(0.5);
    expect_place(take_motion(), 0, 0, 0.25, 22.5);
}

static void steps_blend_in_the_characters_frame(void **state) {
    (void)state;
    sinew_track tracks[] = {
        track_of("root", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 1, 0, 0)),
        track_of("root", SINEW_CHANNEL_ROTATION, 1, FLOATS(0),
                 FLOATS(0, HALF_ROOT_2, 0, HALF_ROOT_2))};
    add_clip("turned", tracks, 2);
    start("clips: {turned: " MOVING ", stroll: " MOVING
          "}, root: {type: blend, alpha: 0.5, inputs: [@turned, @stroll]}");
    expect_strides(0.1, 0.1);
}

static void a_layer_counts_as_far_as_it_covers_the_motion_bone(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        double stride;
    } layers[] = {{"mask: upper", 0.1},
                  {"mask: half", 0.2},
                  {"mask: half, weight: 0.5", 0.15},
                  {"space: model", 0.3}};
    for (uint32_t i = 0; i < COUNT(layers); i++) {
        start(CLIPS "root: {type: layer, base: @stroll, over: @sprint, %s}", layers[i].keys);
        expect_strides(0.1, layers[i].stride);
        start(CLIPS "poses: {p: @stroll}, root: {type: layer, base: {type: cached, pose: p}, "
                    "over: " SLOT("{type: cached, pose: p}") ", %s}",
              layers[i].keys);
        expect_strides(0.1, 0.1);
        perform("sprint", OPTIONS(CUTS));
        expect_strides(0.1, layers[i].stride);
    }
}

static void additives_give_none(void **state) {
    (void)state;
    start("clips: {walk: " MOVING ", more: {name: sprint, additive: x0, root_motion: true}}, "
          "root: " SLOT("{type: additive, base: {type: additive, base: @walk, add: @more}, add: "
                        "{type: difference, input: @walk}}"));
    expect_strides(0.1, 0.2);
    perform("more", OPTIONS(CUTS));
    expect_strides(0.1, 0.2);
    expect_error(sinew_montage_play(hero, "more", OPTIONS(.root_motion = true), NULL, &last_error),
                 SINEW_ERROR_MISMATCH, "additive");
}

static void a_fade_blends_the_motion_and_an_inertial_one_switches_it(void **state) {
    (void)state;
    start(CLIPS "root: {type: inertial, input: " MACHINE("states: {a: @stroll, b: @sprint}") "}");
    step(0);
    play("b", 0.4);
    expect_strides(0.1, 0.15, 0.2, 0.25, 0.3);
    expect_ok(sinew_character_play(hero, "a", &(sinew_play_options){.fade = 0.4, .inertial = true},
                                   &last_error));
    expect_strides(0.1, 0.1);
}

static void a_blend_space_blends_its_clips_steps(void **state) {
    (void)state;
    start(CLIPS "root: {type: blend_space, x: 0.25, samples: [{clip: stroll, at: 0}, {clip: "
                "sprint, at: 1}]}");
    expect_strides(0.7, 1.05, 1.05);
}

#define ROUTE                                                                                    \
    "montages: {m: {slot: body, segments: [turn, {clip: walk, end: 0.5, repeat: 2}, x0, {clip: " \
    "sprint, rate: -2}], "                                                                       \
    "sections: [{name: a, time: 0}, {name: b, time: 1}, {name: c, time: 2}]}}, root: " SLOT(     \
        "@stroll")

static void a_montage_composes_its_segments_and_sections(void **state) {
    (void)state;
    start(CLIPS "motion_mode: montages, " ROUTE);
    perform("m", NULL);
    step(9);
    expect_place(take_motion(), -1, 0, 0, 90);
    perform("m", OPTIONS(.rate = -1));
    steps(50, 0.077);
    expect_place(take_motion(), 0, 0, 1, -90);
    sinew_montage m = perform("m", OPTIONS(.section = "b"));
    expect_ok(sinew_montage_link(m, "b", "b", &last_error));
    expect_strides(2.25, 4.5);
    expect_ok(sinew_montage_jump(m, "b", &last_error));
    expect_strides(0.1, 0.2);
}

static void in_montages_mode_the_newest_gives_all_its_motion_through_both_fades(void **state) {
    (void)state;
    start(CLIPS "motion_mode: montages, root: " SLOT("{type: slot, name: face, input: @stroll}"));
    expect_strides(0.1, 0);
    perform("walk", OPTIONS(.slot = "body"));
    expect_strides(0.1, 0.2);
    sinew_montage newer = perform("sprint", OPTIONS(.slot = "face"));
    expect_strides(0.1, 0.3);
    stop(newer, 1);
    expect_strides(0.1, 0.2);
    perform("x1", OPTIONS(.slot = "face"));
    expect_strides(0.3, 0.6, 0.6, 0.2, 0);
}

static void a_branch_that_stops_keeps_the_motion_before_it(void **state) {
    (void)state;
    start(CLIPS "motion_mode: montages, montages: {m: {slot: body, clip: walk, notifies: [{name: "
                "p, time: 0.5, branch: {stop: true}}]}}, root: " SLOT("@x0"));
    perform("m", NULL);
    expect_strides(0.3, 0.6, 0.4, 0);
}

static void a_clip_from_code_or_an_override_can_have_motion(void **state) {
    (void)state;
    start("clips: {walk: " MOVING "}, root: " SLOT("@walk"));
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "walk", .with = "sprint"}, 1,
                                       &last_error));
    expect_strides(0.6, 1.8, 1.8);
    expect_root(0, 0);
    perform("stroll", OPTIONS(CUTS));
    expect_strides(0.5, 0);
    expect_root(0, 0.5);
    perform("stroll", OPTIONS(CUTS, .root_motion = true));
    expect_strides(0.5, 0.5);
    expect_root(0, 0);
}

static void a_clip_with_no_length_gives_none(void **state) {
    (void)state;
    start("clips: {point: " MOVING "}, root: @point");
    expect_strides(5, 0);
    expect_place(motion_of("point", 0, 5), 0, 0, 0, 0);
}

static void motion_can_be_asked_for_without_playing(void **state) {
    (void)state;
    start(CLIPS ROUTE);
    expect_place(motion_of("walk", 0.9, 1.1), 0, 0, 0.4, 0);
    expect_place(motion_of("walk", 1.25, -1.25), 0, 0, -5, 0);
    expect_place(motion_of("arc", 0, 2), 2, 0, 0, 180);
    expect_place(motion_of("turn", -3, 7), 0, 0, 0, 90);
    expect_place(motion_of("x0", 0, 1), 0, 0, 0, 0);
    expect_place(motion_of("m", 0, 1.75), 1.5, 0, 0, 90);
    expect_place(motion_of("m", 99, -1), 0, 0, 1, -90);
    expect_place(take_motion(), 0, 0, 0, 0);
}

static void a_clip_played_by_name_with_no_graph_can_have_motion(void **state) {
    (void)state;
    expect_ok(sinew_character_create(stage.world, &(sinew_character_desc){.model = stage_model()},
                                     &hero, &last_error));
    perform("walk", OPTIONS(CUTS, .root_motion = true));
    expect_strides(0.25, 0.5, 0.5);
    expect_root(0, 0);
    perform("walk", OPTIONS(CUTS));
    expect_strides(0.25, 0);
    expect_root(0, 0.5);

    start("clips: {walk: {notifies: [{name: step, time: 0.1}]}}, root: " SLOT("@sprint"));
    perform("sprint", OPTIONS(CUTS, .root_motion = true));
    expect_strides(0.25, 0.75);
    expect_error(sinew_montage_play(hero, "walk", OPTIONS(.root_motion = true), NULL, &last_error),
                 SINEW_ERROR_MISMATCH, "give that \"root_motion\"");
}

static void a_renamed_entry_answers_to_the_models_name(void **state) {
    (void)state;
    start("clips: {roll: {name: walk, root_motion: true, notifies: [{name: thud, time: 0.1}]}, "
          "pace: {name: stroll, root_motion: true}}, root: " SLOT("@pace"));
    perform("walk", OPTIONS(CUTS));
    expect_notifies(0.5, "thud");
    expect_place(take_motion(), 0, 0, 1, 0);
    expect_root(0, 0);

    hero = character_of(sinew_character_graph(hero));
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "stroll", .with = "sprint"},
                                       1, &last_error));
    expect_strides(0.25, 0.75);
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "pace"}, 1, &last_error));
    expect_strides(0.25, 0.25);

    start("clips: {walk: x1, other: walk}, root: " SLOT("@x0"));
    perform("walk", OPTIONS(CUTS));
    expect_xs(0.1, 1);
}

static void motion_and_pose_give_back_a_very_fast_turn(void **state) {
    (void)state;
    const float times[] = {0, 1.0f / 120, 1};
    const sinew_quat turns[] = {yaw(0), yaw(50), yaw(50)};
    sinew_track track = track_of("root", SINEW_CHANNEL_ROTATION, 3, times, (const float *)turns);
    add_clip("whirl", &track, 1);
    start("clips: {whirl: {root_motion: true}}, root: @whirl");
    for (int i = 1; i <= 37; i++) {
        step(1.0 / 120 / 37);
        sinew_transform place;
        expect_ok(sinew_character_apply_motion(hero, &place, &last_error));
        expect_place(place, 0, 0, 0, 50.0 * i / 37);
        expect_rotation(model_rotation(ROOT), yaw(0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(travel_is_exact_across_loops_and_in_reverse),
        TIMELINE_TEST(a_start_offset_or_a_seek_is_not_travel),
        TIMELINE_TEST(the_last_partial_step_counts),
        TIMELINE_TEST(the_last_partial_step_of_a_montage_counts),
        TIMELINE_TEST(laps_of_a_turning_loop_compose),
        TIMELINE_TEST(a_loop_that_ends_ahead_and_turned_goes_on_from_there),
        TIMELINE_TEST(applying_motion_moves_a_turned_and_scaled_character),
        TIMELINE_TEST(each_mode_says_what_is_locked_and_what_moves),
        TIMELINE_TEST(a_forced_lock_holds_with_the_mode_off),
        TIMELINE_TEST(the_hips_can_be_the_motion_bone),
        TIMELINE_TEST(the_lock_says_where_the_bone_is_pinned),
        TIMELINE_TEST(with_the_first_frame_lock_motion_and_pose_give_back_the_clip),
        TIMELINE_TEST(a_compressed_clip_travels_within_its_tolerance),
        TIMELINE_TEST(steps_blend_by_weight_and_stillness_has_a_weight_too),
        TIMELINE_TEST(steps_blend_in_the_characters_frame),
        TIMELINE_TEST(a_layer_counts_as_far_as_it_covers_the_motion_bone),
        TIMELINE_TEST(additives_give_none),
        TIMELINE_TEST(a_fade_blends_the_motion_and_an_inertial_one_switches_it),
        TIMELINE_TEST(a_blend_space_blends_its_clips_steps),
        TIMELINE_TEST(a_montage_composes_its_segments_and_sections),
        TIMELINE_TEST(in_montages_mode_the_newest_gives_all_its_motion_through_both_fades),
        TIMELINE_TEST(a_branch_that_stops_keeps_the_motion_before_it),
        TIMELINE_TEST(a_clip_from_code_or_an_override_can_have_motion),
        TIMELINE_TEST(a_clip_with_no_length_gives_none),
        TIMELINE_TEST(motion_can_be_asked_for_without_playing),
        TIMELINE_TEST(a_clip_played_by_name_with_no_graph_can_have_motion),
        TIMELINE_TEST(a_renamed_entry_answers_to_the_models_name),
        TIMELINE_TEST(motion_and_pose_give_back_a_very_fast_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
