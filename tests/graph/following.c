/* Montages that follow another, on the same character or not. */
#include "timeline.h"

#define PAIR                                                                                     \
    "clips: {walk: {root_motion: true}}, montages: {"                                            \
    "  lead: {slot: face, clip: ramp2, " NO_FADES                                                \
    ", sections: [{name: a, time: 0}, {name: b, time: 1}]}, "                                    \
    "  echo: {slot: body, segments: [{clip: walk, repeat: 3}], " NO_FADES                        \
    ", notifies: [{name: n, time: 1.27}], "                                                      \
    "    sections: [{name: b, time: 0, next: null}, {name: a, time: 1, next: b}, {name: spare, " \
    "time: 2}]}}, "                                                                              \
    "root: " SLOT("{type: slot, name: face, input: @x0}")

static sinew_montage lead, echo;

static void follow(sinew_montage montage, sinew_montage leader) {
    expect_ok(sinew_montage_follow(montage, leader, &last_error));
}

/* The hero follows. It and its play come first, so the order of updating has to be found. */
static void start_pair(bool apart) {
    start(PAIR);
    echo = perform("echo", NULL);
    sinew_character other = apart ? character_of(sinew_character_graph(hero)) : hero;
    expect_ok(sinew_montage_play(other, "lead", OPTIONS(.start = 0.1), &lead, &last_error));
    follow(echo, lead);
}

static void a_follower_takes_the_leaders_section_time_and_rate(void **state) {
    (void)state;
    reopen_world((sinew_world_desc){.threads = 3});
    for (int apart = 0; apart < 2; apart++) {
        start_pair(apart);
        expect_ok(sinew_montage_set_rate(lead, 2, &last_error));
        expect_notifies(0.1, "n");
        expect_position(echo, 1.3);
        expect_near(info_of(echo).rate, 2, 0);
        expect_place(take_motion(), 0, 0, 0.4, 0);
        expect_strides(0.4, 1.6);
        expect_position(echo, 0.1);
        assert_string_equal(info_of(echo).section, "b");
    }
}

static void it_follows_jumps_links_and_pauses(void **state) {
    (void)state;
    start_pair(true);
    expect_ok(sinew_montage_jump(lead, "b", &last_error));
    expect_ok(sinew_montage_link(lead, "b", "b", &last_error));
    expect_strides(0.75, 1.5, 1.5);
    expect_position(echo, 0.5);
    expect_ok(sinew_montage_pause(lead, true, &last_error));
    expect_strides(0.25, 0);
    expect_position(echo, 0.5);
}

static void a_leader_whose_character_is_slowed_or_paused_repeats_nothing(void **state) {
    (void)state;
    start_pair(true);
    expect_ok(sinew_character_set_rate(lead.character, 0.5f, &last_error));
    expect_notifies(0.1, "", "", "");
    expect_place(take_motion(), 0, 0, 0.3, 0);
    expect_ok(sinew_character_pause(lead.character, true, &last_error));
    expect_notifies(0.1, "", "");
    expect_position(echo, 1.25);
    expect_place(take_motion(), 0, 0, 0, 0);
}

static void characters_that_are_stepped_one_by_one_keep_together(void **state) {
    (void)state;
    start_pair(true);
    for (int i = 0; i < 3; i++) {
        expect_ok(sinew_character_step(lead.character, 0.1, &last_error));
        expect_ok(sinew_character_step(hero, 0.1, &last_error));
        expect_position(echo, 1.2 + 0.1 * i);
    }
}

static void the_tie_ends_with_either_play_or_on_request(void **state) {
    (void)state;
    for (int how = 0; how < 4; how++) {
        start_pair(true);
        step(0.1);
        expect_ok(sinew_montage_seek(lead, 0.8, &last_error));
        if (how == 0) stop(lead, 1);
        if (how == 1) stop(echo, 1);
        if (how == 2) sinew_character_destroy(lead.character);
        if (how == 3) follow(echo, (sinew_montage){0});
        step(0.1);
        expect_position(echo, 1.3);
    }
}

static void a_follower_plays_on_when_its_paused_leader_stops(void **state) {
    (void)state;
    start_pair(true);
    expect_ok(sinew_montage_pause(lead, true, &last_error));
    step(0.1);
    stop(lead, 0);
    step(0.1);
    expect_position(echo, 1.2);
}

static void a_chain_moves_as_one_and_cycles_are_refused(void **state) {
    (void)state;
    for (int apart = 0; apart < 2; apart++) {
        start_pair(apart);
        start(PAIR);
        sinew_montage head = perform("lead", OPTIONS(.start = 0.5));
        expect_error(sinew_montage_follow(lead, echo, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                     "cycle");
        expect_error(sinew_montage_follow(head, head, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                     "cycle");
        follow(lead, head);
        expect_error(sinew_montage_follow(head, echo, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                     "cycle");
        step(0.1);
        expect_position(echo, 1.6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_follower_takes_the_leaders_section_time_and_rate),
        TIMELINE_TEST(it_follows_jumps_links_and_pauses),
        TIMELINE_TEST(a_leader_whose_character_is_slowed_or_paused_repeats_nothing),
        TIMELINE_TEST(characters_that_are_stepped_one_by_one_keep_together),
        TIMELINE_TEST(the_tie_ends_with_either_play_or_on_request),
        TIMELINE_TEST(a_follower_plays_on_when_its_paused_leader_stops),
        TIMELINE_TEST(a_chain_moves_as_one_and_cycles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
