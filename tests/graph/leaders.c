/* Characters that follow another's pose, or copy it into their graph. */
#include "figure.h"

static void a_follower_has_the_leaders_bones_and_curves_of_the_same_frame(void **state) {
    (void)state;
    sinew_character early = character_of(graph_on(coat, "root: @x20"));
    start("clips: {fast: {curves: {smile: [[0, 0], [1, 10]], flare: 0.25}}}, root: @fast");
    follow(early, hero);
    sinew_character both[] = {early, coat_for(hero)};
    sinew_matrix skin[2];
    expect_ok(sinew_character_set_skin_buffer(early, skin, &last_error));
    for (int x = 1; x < 4; x++) {
        if (x == 1) step(0.1);
        if (x == 2) expect_ok(sinew_character_step(hero, 0.1, &last_error));
        if (x == 3) {
            begin_frame(0.1);
            expect_bone_x(early, HIP, 2);
            end_frame();
        }
        for (uint32_t i = 0; i < COUNT(both); i++) {
            expect_vec3(place_of(both[i], COAT_TAIL), 2 * x, 2, 0, 1e-5);
            expect_vec3(place_of(both[i], COAT_CAPE), 2 * x, 2, -1, 1e-5);
            expect_morph(both[i], COAT_SMILE, x);
            expect_morph(both[i], COAT_FLARE, 0.25);
        }
        expect_near(matrix_x(skin[0]), 2 * x - 50, 1e-4);
        expect_near(matrix_x(skin[1]), 2 * x, 1e-4);
    }
    hero = early;
    expect_vec3(local(COAT_SPINE).translation, 3, 1, 0, 1e-5);
    expect_near(curve("smile"), 3, 1e-5);
}

static void a_followers_curves_are_never_its_own_graphs(void **state) {
    (void)state;
    start("clips: {x1: {curves: {loose: 2}}}, root: @x1");
    sinew_character leader = hero;
    start("clips: {x2: {curves: {loose: 7}}}, root: @x2");
    follow(hero, leader);
    step(0.1);
    expect_near(curve("loose"), 2, 0);
}

static void a_follower_runs_no_graph_until_it_is_let_go(void **state) {
    (void)state;
    sinew_character leader = character_of(graph_of("root: @x3"));
    start("clips: {ramp: {notifies: [{name: w, time: 0, duration: 1}]}}, root: @ramp");
    expect_notifies(0.2, "begin w, tick w");
    follow(hero, leader);
    assert_string_equal(news(NOTIFIES), "end w reset");
    expect_notifies(0.2, "", "");
    expect_x(3);
    assert_false(sinew_character_get_activity(hero).updated);
    follow(hero, NOBODY);
    expect_x(0);
    expect_notifies(0.2, "begin w, tick w");
    expect_x(0.2);
}

static void a_leader_animates_what_its_followers_need(void **state) {
    (void)state;
    start("lods: [{bones: [hip]}, {bones: [hip]}], root: @x1");
    sinew_character follower = coat_for(hero);
    assert_string_equal(animated(), "0 1 2 5");
    step(0.1);
    expect_bone_x(follower, COAT_TAIL, 2);
    set_lod(1);
    step(0.1);
    expect_bone_x(follower, COAT_TAIL, 1);
    assert_int_equal(packet_of(follower)->lod, 1);
    reload(sinew_character_graph(hero));
    expect_ok(
        sinew_character_set_graph(follower, graph_on(coat, "lods: [{}], root: @x0"), &last_error));
    assert_string_equal(animated(), "0 1 2 5");
    sinew_character_destroy(follower);
    assert_string_equal(animated(), "0 1 2");
}

static void a_leader_animates_what_its_followers_pin(void **state) {
    (void)state;
    start(LODS "root: @x1");
    set_lod(2);
    sinew_character follower = coat_for(hero);
    step(0.1);
    pin(follower, "tail", true);
    step(0.1);
    expect_bone_x(follower, COAT_TAIL, 2);
}

static void a_visible_follower_keeps_a_hidden_leader_going(void **state) {
    (void)state;
    start("root: @fast");
    sinew_character middle = coat_for(hero), follower = coat_for(middle);
    pace(hero, .when_hidden = SINEW_HIDDEN_PAUSE, .hidden_rate = 9);
    show(hero, false);
    expect_xs(0.1, 1, 2);
    show(middle, false);
    expect_xs(0.1, 3);
    show(follower, false);
    expect_xs(0.1, 3, 3);
    show(follower, true);
    expect_xs(0.1, 4);
    sinew_character_destroy(follower);
    expect_xs(0.1, 4);
}

static void a_hidden_follower_may_keep_its_pose(void **state) {
    (void)state;
    start("root: @fast");
    sinew_character follower = coat_for(hero);
    pace(follower, .when_hidden = SINEW_HIDDEN_UPDATE);
    step(0.1);
    show(follower, false);
    step(0.1);
    expect_bone_x(follower, HIP, 1);
    show(follower, true);
    step(0.1);
    expect_bone_x(follower, HIP, 3);
}

static void chains_lead_to_the_top_and_cycles_are_refused(void **state) {
    (void)state;
    start("root: @fast");
    sinew_character middle = coat_for(hero), last = character_of(graph_of("root: @x0"));
    follow(last, middle);
    expect_error(sinew_character_follow(hero, last, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "cycle");
    expect_error(sinew_character_follow(hero, hero, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "cycle");
    step(0.1);
    expect_bone_x(last, HAND, 4);
    follow(middle, NOBODY);
    step(0.1);
    expect_bone_x(last, HAND, 40);
}

static void a_chain_moves_with_its_middle_to_a_leader_that_is_holding_still(void **state) {
    (void)state;
    start("root: @x1");
    sinew_character other = character_of(graph_of("root: @x2"));
    pace(hero, .rate = 100);
    pace(other, .rate = 100);
    sinew_character middle = coat_for(hero), last = coat_for(middle);
    steps(2, 0.1);
    follow(middle, other);
    step(0.1);
    expect_bone_x(middle, HIP, 2);
    expect_bone_x(last, HIP, 2);
}

static void a_follower_holds_its_pose_when_the_leader_is_destroyed(void **state) {
    (void)state;
    start("root: @fast");
    sinew_character follower = coat_for(hero), gone = hero;
    step(0.1);
    sinew_character_destroy(hero);
    start("root: @x3");
    assert_int_equal(hero.index, gone.index);
    step(0.1);
    begin_frame(0.1);
    end_frame();
    expect_ok(sinew_character_evaluate(follower, &last_error));
    expect_ok(sinew_character_reset(follower, &last_error));
    expect_bone_x(follower, HIP, 1);
    expect_error(sinew_character_follow(follower, gone, &last_error), SINEW_ERROR_NOT_FOUND,
                 "the leader");
    follow(follower, hero);
    step(0.1);
    expect_bone_x(follower, HIP, 3);
}

static void a_follower_with_no_leader_left_still_fills_a_new_buffer(void **state) {
    (void)state;
    start("root: @x1");
    sinew_character follower = coat_for(hero);
    step(0.1);
    sinew_character_destroy(hero);
    sinew_matrix skin[2] = {0};
    expect_ok(sinew_character_set_skin_buffer(follower, skin, &last_error));
    step(0.1);
    expect_near(matrix_x(skin[1]), 2, 1e-5);
}

static void following_outlasts_reloads_resets_and_changes_of_mesh(void **state) {
    (void)state;
    start("root: @fast");
    sinew_character follower = coat_for(hero);
    step(0.1);
    reload(graph_of("root: {type: clip, clip: fast, rate: 2}"));
    step(0.1);
    expect_bone_x(follower, COAT_TAIL, 6);
    expect_ok(sinew_character_reset(hero, &last_error));
    step(0.1);
    expect_bone_x(follower, COAT_TAIL, 4);
    reload(graph_on(coat, "root: @x3"));
    step(0.1);
    expect_vec3(place_of(follower, COAT_SPINE), 6, 2, 0, 1e-5);
    expect_ok(sinew_character_set_graph(follower, graph_of("root: @x0"), &last_error));
    step(0.1);
    expect_vec3(place_of(follower, HAND), 6, 4, 0, 1e-5);
}

static void a_follower_shows_what_is_interpolated_and_keeps_its_own_overrides(void **state) {
    (void)state;
    start(RISING);
    pace(hero, .rate = 2, .interpolate = true);
    sinew_character follower = coat_for(hero);
    steps(3, 0.1);
    expect_bone_x(follower, HIP, 2);
    expect_morph(follower, COAT_SMILE, 2);
    expect_ok(sinew_character_override_morph(follower, "smile", -1, &last_error));
    step(0.1);
    expect_bone_x(follower, HIP, 3);
    expect_morph(follower, COAT_SMILE, -1);
    expect_morph(hero, SMILE, 3);
}

#define COPYING                                                                                \
    "root: {type: modify_bone, bone: hip, translation: [100, 0, 0], input: {type: copy_pose, " \
    "source: twin}}"

static void copy_from(sinew_character other) {
    expect_ok(sinew_character_set_pose_source(hero, "twin", other, &last_error));
}

static void a_copy_is_of_the_frame_before_by_name_and_can_be_changed(void **state) {
    (void)state;
    sinew_character giver = character_of(graph_of(RISING));
    hero = character_of(graph_on(coat, COPYING));
    expect_xs(0.1, 150);
    copy_from(giver);
    expect_xs(0.1, 101, 102);
    expect_vec3(place_of(hero, COAT_CAPE), 104, 2, -1, 1e-4);
    expect_morph(hero, COAT_SMILE, 2);
    assert_true(isnan(curve("flare")));
    copy_from(NOBODY);
    expect_xs(0.1, 102);
    copy_from(coat_for(giver));
    expect_xs(0.1, 104);
    sinew_character_destroy(giver);
    expect_xs(0.1, 104);
}

static void two_characters_may_copy_each_other(void **state) {
    (void)state;
    start(COPYING);
    sinew_character first = hero, second = character_of(sinew_character_graph(hero));
    copy_from(second);
    hero = second;
    copy_from(first);
    expect_xs(0.1, 300, 400, 500);
    expect_bone_x(first, HIP, 500);
}

static void copying_outlasts_a_reload_of_either(void **state) {
    (void)state;
    sinew_character giver = character_of(graph_of("root: @x1"));
    start(COPYING);
    copy_from(giver);
    expect_xs(0.1, 101);
    reload(graph_of("root: {type: copy_pose, source: twin}"));
    expect_ok(sinew_character_set_graph(giver, graph_on(coat, "root: @x2"), &last_error));
    expect_xs(0.1, 2);
    expect_bone_x(hero, HAND, 4);
    reload(graph_of("root: @x3"));
    expect_xs(0.1, 3);
}

static void a_copy_does_not_depend_on_what_was_drawn_between_ticks(void **state) {
    (void)state;
    sinew_character giver = character_from(
        (sinew_character_desc){.graph = graph_of("root: @fast"), .between_ticks = true});
    start(COPYING);
    copy_from(giver);
    steps(2, 0.1);
    expect_ok(sinew_world_interpolate(stage.world, 0.5f, &last_error));
    expect_xs(0.1, 102);
}

static void ties_need_known_names_and_one_world(void **state) {
    (void)state;
    start(COPYING);
    expect_error(sinew_character_set_pose_source(hero, "twine", hero, &last_error),
                 SINEW_ERROR_NOT_FOUND, "\"twin\"");
    assert_true(sinew_character_set_pose_source(hero, NULL, hero, NULL));
    sinew_world *world;
    sinew_character stranger;
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    expect_ok(sinew_character_create(world, &(sinew_character_desc){.model = stage_model()},
                                     &stranger, &last_error));
    expect_error(sinew_character_follow(hero, stranger, &last_error), SINEW_ERROR_MISMATCH,
                 "another world");
    expect_error(sinew_character_set_pose_source(hero, "twin", stranger, &last_error),
                 SINEW_ERROR_MISMATCH, "another world");
    sinew_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(a_follower_has_the_leaders_bones_and_curves_of_the_same_frame),
        FIGURE_TEST(a_followers_curves_are_never_its_own_graphs),
        FIGURE_TEST(a_follower_runs_no_graph_until_it_is_let_go),
        FIGURE_TEST(a_leader_animates_what_its_followers_need),
        FIGURE_TEST(a_leader_animates_what_its_followers_pin),
        FIGURE_TEST(a_visible_follower_keeps_a_hidden_leader_going),
        FIGURE_TEST(a_hidden_follower_may_keep_its_pose),
        FIGURE_TEST(chains_lead_to_the_top_and_cycles_are_refused),
        FIGURE_TEST(a_chain_moves_with_its_middle_to_a_leader_that_is_holding_still),
        FIGURE_TEST(a_follower_holds_its_pose_when_the_leader_is_destroyed),
        FIGURE_TEST(a_follower_with_no_leader_left_still_fills_a_new_buffer),
        FIGURE_TEST(following_outlasts_reloads_resets_and_changes_of_mesh),
        FIGURE_TEST(a_follower_shows_what_is_interpolated_and_keeps_its_own_overrides),
        FIGURE_TEST(a_copy_is_of_the_frame_before_by_name_and_can_be_changed),
        FIGURE_TEST(two_characters_may_copy_each_other),
        FIGURE_TEST(copying_outlasts_a_reload_of_either),
        FIGURE_TEST(a_copy_does_not_depend_on_what_was_drawn_between_ticks),
        FIGURE_TEST(ties_need_known_names_and_one_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
