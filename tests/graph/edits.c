/* Changing one running character: its states and transitions, and the clips that it plays. */
#include "harness.h"

#define OVERRIDE(...)                                                     \
    sinew_character_override(hero, (const sinew_override[]){__VA_ARGS__}, \
                             COUNT(((const sinew_override[]){__VA_ARGS__})), &last_error)

/* Half-way from a to b, in a fade that gives b a quarter then. */
static void start_in_mid_fade(void) {
    start(PARAMS "root: " MACHINE("states: {a: @ramp, spare: @x3, b: @fast}, transitions: ["
                                  "{from: spare, to: a}, {from: b, to: spare, when: hit}, "
                                  "{from: a, to: b, duration: 0.4, curve: ease_in}]"));
    expect_xs(0.2, 0.75 * 0.2 + 0.25 * 2);
    events();
}

static void expect_fade_goes_on(void) {
    expect_events("");
    expect_xs(0, 0.75 * 0.2 + 0.25 * 2);
    expect_xs(0.1, 0.4375 * 0.3 + 0.5625 * 3, 4);
    expect_events("end a>b");
    expect_near(state_of(NULL, NULL).time, 0.4, 1e-9);
}

static sinew_builder *builder;

static sinew_item *edit_machine(void) {
    return sinew_builder_find_node(builder = edit_of_hero(), "main");
}

static sinew_result apply(void) {
    return sinew_character_edit(hero, builder, &last_error);
}

static void a_state_is_added_to_one_character_in_mid_fade(void **state) {
    (void)state;
    start_in_mid_fade();
    const sinew_graph *original = sinew_character_graph(hero);
    sinew_item *machine = edit_machine();
    sinew_item_set_text(sinew_item_add_state(machine, "dance", "clip"), "clip", "x20");
    sinew_builder_add_param(builder, "party", SINEW_PARAM_TRIGGER);
    sinew_item_add_transition(machine, "*", "dance", "party", 0);
    expect_ok(apply());
    expect_fade_goes_on();
    trigger("party");
    expect_xs(0.1, 20);

    const sinew_graph *edited = sinew_character_graph(hero);
    hero = character_of(original);
    expect_error(sinew_character_play(hero, "dance", NULL, &last_error), SINEW_ERROR_NOT_FOUND,
                 "dance");
    expect_ok(apply());
    assert_ptr_equal(sinew_character_graph(hero), edited);
}

static void a_state_is_removed_with_its_transitions(void **state) {
    (void)state;
    start_in_mid_fade();
    sinew_item_remove_state(edit_machine(), "spare");
    expect_ok(apply());
    trigger("hit");
    expect_fade_goes_on();
}

static void removing_the_running_transition_leaves_its_fade_alone(void **state) {
    (void)state;
    start_in_mid_fade();
    sinew_item_remove_transitions(edit_machine(), "a", "b");
    expect_ok(apply());
    expect_fade_goes_on();
    play("a", 0);
    steps(2, 0.1);
    expect_state("a");
}

static void a_refused_edit_changes_nothing(void **state) {
    (void)state;
    start_in_mid_fade();
    const sinew_graph *original = sinew_character_graph(hero);
    sinew_item_remove_state(edit_machine(), "a");
    expect_error(apply(), SINEW_ERROR_INVALID_ARGUMENT, "starts in this state");
    sinew_item_remove_state(edit_machine(), "b");
    expect_error(apply(), SINEW_ERROR_BUSY, "\"b\" of \"main\" is playing");
    sinew_item_add_transition(edit_machine(), "b", "spar", NULL, 0);
    expect_error(apply(), SINEW_ERROR_NOT_FOUND, "Did you mean \"spare\"?");
    assert_ptr_equal(sinew_character_graph(hero), original);
    expect_fade_goes_on();
}

static void a_waiting_order_and_trigger_survive_an_edit(void **state) {
    (void)state;
    start_in_mid_fade();
    play("b", 0);
    sinew_item_remove_state(edit_machine(), "spare");
    expect_ok(apply());
    expect_xs(0.1, 1);
    trigger("hit");
    sinew_item_add_transition(edit_machine(), "b", "a", "hit", 0);
    sinew_item_remove_transitions(sinew_builder_find_node(builder, "main"), "a", "b");
    expect_ok(apply());
    expect_xs(0.1, 0.1);
}

static void an_override_keeps_the_normalised_time_and_is_for_one_character(void **state) {
    (void)state;
    start("root: " MACHINE("states: {a: " LOOP "}"));
    sinew_character other = character_of(sinew_character_graph(hero));
    step(0.5);
    expect_ok(OVERRIDE({.clip = "ramp", .with = "ramp2"}));
    expect_time(NULL, 1);
    expect_xs(0.25, 1.25);
    expect_events("");
    expect_text(dump(), "plays \"ramp2\" for \"ramp\"");
    expect_ok(OVERRIDE({.clip = "ramp"}));
    expect_xs(0, 0.625);
    expect_near(state_of(NULL, NULL).time, 0.75, 1e-9);
    hero = other;
    expect_x(0.75);
}

static void overrides_reach_every_kind_of_player_and_do_not_chain(void **state) {
    (void)state;
    start("root: {type: mix, weights: [1, 1, 1, 1], "
          "inputs: [{type: clip_at, clip: x1}, {type: random, clips: [x1]}, "
          "{type: blend_space, x: 0, samples: [{clip: x1, at: 0}]}, @x2]}");
    expect_ok(OVERRIDE({.clip = "x1", .with = "x2"}, {.clip = "x2", .with = "x10"}));
    expect_xs(0.1, 4);
}

static void a_replacement_brings_its_own_settings_only_if_the_graph_has_it(void **state) {
    (void)state;
    start("clips: {ramp: {rate: 2, loop: true}, slow: {name: fast, rate: 0.5}}, root: @ramp");
    expect_ok(OVERRIDE({.clip = "ramp", .with = "fast"}));
    expect_xs(0.625, 2.5);
    expect_ok(OVERRIDE({.clip = "ramp", .with = "slow"}));
    expect_xs(1, 7.5, 10);
}

static void a_batch_of_overrides_applies_whole_or_not_at_all(void **state) {
    (void)state;
    start("clips: {more: {name: x3, additive: x0}}, root: @x1");
    const sinew_override good = {.clip = "x1", .with = "x10"};
    const sinew_clip *alien = clip_with(
        simple_mesh(), track_of("hip", SINEW_CHANNEL_SCALE, 1, FLOATS(0), FLOATS(1, 1, 1)));
    expect_error(OVERRIDE(good, {.clip = "moer"}), SINEW_ERROR_NOT_FOUND, "Did you mean \"more\"?");
    expect_error(OVERRIDE(good, {.clip = "x1", .with = "fats"}), SINEW_ERROR_NOT_FOUND,
                 "Did you mean \"fast\"?");
    expect_error(OVERRIDE(good, {.clip = "x1", .with = "more"}), SINEW_ERROR_MISMATCH, "additive");
    expect_error(OVERRIDE(good, {.clip = "x1", .with_clip = alien}), SINEW_ERROR_MISMATCH,
                 "skeleton");
    expect_error(OVERRIDE(good, {.clip = "x1", .with = "x2", .with_clip = alien}),
                 SINEW_ERROR_INVALID_ARGUMENT, "not both");
    expect_xs(0.1, 1);
}

static void a_clip_from_outside_lives_as_long_as_it_is_played(void **state) {
    (void)state;
    start("root: @x1");
    long live = stage.memory.live;
    for (int alone = 0; alone < 2; alone++) {
        sinew_track track =
            track_of("hip", SINEW_CHANNEL_TRANSLATION, 1, FLOATS(0), FLOATS(7, 0, 0));
        sinew_clip *clip;
        expect_ok(sinew_clip_create(
            &(sinew_clip_desc){.mesh = stage.mesh, .tracks = &track, .track_count = 1}, &clip,
            &last_error));
        expect_ok(OVERRIDE({.clip = "x1", .with_clip = clip}));
        sinew_clip_release(clip);
        steps(1000, 0.1);
        expect_x(7);
        expect_ok(OVERRIDE({.clip = "x1"}));
        expect_near(local(HIP).translation.x, 7, 0);
        for (int i = 0; alone && i < 1000; i++)
            expect_ok(sinew_character_step(hero, 0.1, &last_error));
        if (!alone) steps(1000, 0.1);
        /* The world keeps its list of such clips. */
        assert_int_equal(stage.memory.live, live + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_state_is_added_to_one_character_in_mid_fade),
        GRAPH_TEST(a_state_is_removed_with_its_transitions),
        GRAPH_TEST(removing_the_running_transition_leaves_its_fade_alone),
        GRAPH_TEST(a_refused_edit_changes_nothing),
        GRAPH_TEST(a_waiting_order_and_trigger_survive_an_edit),
        GRAPH_TEST(an_override_keeps_the_normalised_time_and_is_for_one_character),
        GRAPH_TEST(overrides_reach_every_kind_of_player_and_do_not_chain),
        GRAPH_TEST(a_replacement_brings_its_own_settings_only_if_the_graph_has_it),
        GRAPH_TEST(a_batch_of_overrides_applies_whole_or_not_at_all),
        GRAPH_TEST(a_clip_from_outside_lives_as_long_as_it_is_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
