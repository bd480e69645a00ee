/* The budget: rates from significance and cost, and what happens when it cannot be met. */
#include "figure.h"

enum { MOST = 40 };
static sinew_character crowd[MOST];

static void add(uint32_t index, float significance, double cost) {
    crowd[index] = character_of(index ? sinew_character_graph(crowd[0]) : graph_of("root: @fast"));
    expect_ok(sinew_character_set_significance(crowd[index], significance, &last_error));
    report_cost(crowd[index], cost);
}

static sinew_activity activity(uint32_t index) {
    return sinew_character_get_activity(crowd[index]);
}

static void the_least_significant_are_slowed_first(void **state) {
    (void)state;
    add(0, 1, 0.5e-3);
    add(1, 0.4f, 0.5e-3);
    add(2, 0.25f, 0.5e-3);
    pace(crowd[0], .rate = 7);
    set_budget(.seconds = 0.85e-3);
    step(0.01);
    static const uint32_t rates[] = {1, 3, 4};
    uint32_t runs[3] = {0};
    for (int frame = 0; frame < 12; frame++) {
        step(0.01);
        for (uint32_t i = 0; i < 3; i++) runs[i] += activity(i).updated;
    }
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(activity(i).rate, rates[i]);
        assert_int_equal(runs[i], 12 / rates[i]);
    }
    assert_false(sinew_world_over_budget(stage.world));
    expect_ok(sinew_world_set_budget(stage.world, NULL, &last_error));
    steps(4, 0.01);
    assert_true(activity(0).rate == 7 && activity(1).rate == 1 && activity(2).rate == 1);
    expect_bone_x(crowd[2], HIP, 1.7);
}

typedef struct claim {
    float significance;
    double cost;
    uint32_t rate;
    bool fixed;
} claim;

/* The rule as it is stated, a step at a time. Gives whether it is left over the budget. */
static bool slow_one_by_one(claim *claims, uint32_t count, double budget, uint32_t most) {
    for (;;) {
        double load = 0;
        claim *least = NULL;
        for (claim *c = claims; c < claims + count; c++) {
            load += c->cost / c->rate;
            if (!c->fixed && c->rate < most &&
                (!least ||
                 c->significance * (float)c->rate <= least->significance * (float)least->rate))
                least = c;
        }
        if (load <= budget || !least) return load > budget;
        least->rate++;
    }
}

static void random_crowds_get_the_rates_of_slowing_one_by_one(void **state) {
    (void)state;
    rng r = {11};
    int over = 0;
    for (int round = 0; round < 100; round++) {
        claim claims[MOST];
        uint32_t count = 1 + rng_below(&r, MOST), most = 1 + rng_below(&r, 12);
        double total = 0;
        for (uint32_t i = 0; i < count; i++) {
            /* Quarters make many ties. */
            claims[i] =
                (claim){round % 2 ? (float)(1 + rng_below(&r, 8)) / 4 : rng_between(&r, 0.01f, 2),
                        0, 1, false};
            total += claims[i].cost = rng_between(&r, 1e-4f, 1e-3f);
            claims[i].fixed = rng_below(&r, 12) == 0;
            add(i, claims[i].significance, claims[i].cost);
            pace(crowd[i], .never_skip = claims[i].fixed);
        }
        double budget = total * rng_between(&r, 0.1f, 1.1f);
        set_budget(.seconds = budget, .max_rate = most);
        step(0.01);
        bool is_over = slow_one_by_one(claims, count, budget, most);
        over += is_over;
        assert_int_equal(sinew_world_over_budget(stage.world), is_over);
        for (uint32_t i = 0; i < count; i++) assert_int_equal(activity(i).rate, claims[i].rate);
        for (uint32_t i = 0; i < count; i++) sinew_character_destroy(crowd[i]);
    }
    assert_in_range(over, 10, 60);
}

static void a_cost_moves_a_tenth_of_the_way_and_a_frames_is_shared_by_those_that_ran(void **state) {
    (void)state;
    add(0, 1, 1);
    report_cost(crowd[0], 2);
    expect_near(activity(0).cost, 1.1, 1e-6);
    add(1, 1, 1);
    crowd[2] = character_of(sinew_character_graph(crowd[0]));
    pace(crowd[1], .rate = 100);
    steps(2, 0.01);
    expect_ok(sinew_world_report_cost(stage.world, 6.2, &last_error));
    expect_near(activity(0).cost, 1.3, 1e-6);
    expect_near(activity(1).cost, 1, 0);
    expect_near(activity(2).cost, 3.1, 1e-6);
}

static void only_the_most_significant_that_are_slowed_and_visible_interpolate(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 20; i++) add(i, (float)(i + 1), 1);
    pace(crowd[19], .never_skip = true);
    show(crowd[18], false);
    static const uint32_t firsts[] = {2, 15, 18};
    for (uint32_t round = 0; round < COUNT(firsts); round++) {
        set_budget(.seconds = 1, .max_rate = 2, .max_interpolated = round ? 3 : 0,
                   .never_interpolate = round == 2);
        steps(6, 0.01);
        for (uint32_t i = 0; i < 20; i++) {
            bool eases = i >= firsts[round] && i < 18;
            assert_int_equal(activity(i).interpolating, eases);
            bool late = eases || !activity(i).updated;
            expect_bone_x(crowd[i], HIP, 0.6 * (round + 1) - 0.1 * late);
        }
    }
}

static void nobody_waits_longer_than_the_maximum_as_significance_changes(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 12; i++) add(i, 1, 1);
    for (uint32_t i = 0; i < 6; i++) {
        pace(crowd[i], .when_hidden = SINEW_HIDDEN_UPDATE);
        show(crowd[i], false);
    }
    set_budget(.seconds = 3, .max_rate = 6);
    rng r = {3};
    uint32_t waits[12] = {0}, longest = 0;
    for (int frame = 0; frame < 300; frame++) {
        for (uint32_t i = 0; i < 12; i++)
            expect_ok(
                sinew_character_set_significance(crowd[i], rng_between(&r, 0.1f, 1), &last_error));
        step(0.001);
        for (uint32_t i = 0; i < 12; i++) {
            if (++waits[i] > longest) longest = waits[i];
            if (activity(i).updated) waits[i] = 0;
        }
    }
    assert_int_equal(longest, 6);
}

static void work_is_reduced_and_restored_at_most_once_in_thirty_frames(void **state) {
    (void)state;
    add(0, 1, 1);
    add(1, 1, 1);
    pace(crowd[0], .never_skip = true);
    set_budget(.seconds = 1.05);
    step(0.01);
    assert_true(sinew_world_over_budget(stage.world));
    assert_int_equal(activity(1).rate, 10);
    assert_int_equal(next_event(SINEW_EVENT_REDUCE_WORK).character.index, crowd[1].index);
    expect_events("");
    set_budget(.seconds = 2);
    for (int frame = 1; frame < 70; frame++) {
        step(0.01);
        assert_false(sinew_world_over_budget(stage.world));
        expect_events(frame == 30 ? "restore_work budget" : "");
    }
}

static void followers_take_no_part(void **state) {
    (void)state;
    add(0, 0.5f, 1);
    coat_for(crowd[0]);
    set_budget(.seconds = 0.01, .max_interpolated = 1);
    step(0.01);
    assert_int_equal(count_events(SINEW_EVENT_REDUCE_WORK), 1);
    assert_true(activity(0).interpolating);
}

static void bad_numbers_are_refused(void **state) {
    (void)state;
    add(0, 1, 1);
    static const float bad[] = {-1, NAN, INFINITY, 0};
    for (uint32_t i = 0; i < COUNT(bad); i++) {
        expect_error(sinew_character_set_significance(crowd[0], bad[i], &last_error),
                     SINEW_ERROR_INVALID_ARGUMENT, "significance");
        expect_error(
            sinew_world_set_budget(stage.world, &(sinew_budget){.seconds = bad[i]}, &last_error),
            SINEW_ERROR_INVALID_ARGUMENT, "budget");
        if (bad[i] == 0) break;
        expect_error(sinew_character_report_cost(crowd[0], bad[i], &last_error),
                     SINEW_ERROR_INVALID_ARGUMENT, "cost");
        expect_error(sinew_world_report_cost(stage.world, bad[i], &last_error),
                     SINEW_ERROR_INVALID_ARGUMENT, "cost");
    }
    expect_error(sinew_world_set_budget(stage.world, &(sinew_budget){.seconds = 1, .max_rate = 256},
                                        &last_error),
                 SINEW_ERROR_LIMIT, "255");
    step(0.01);
    assert_true(activity(0).rate == 1 && activity(0).cost == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(the_least_significant_are_slowed_first),
        FIGURE_TEST(random_crowds_get_the_rates_of_slowing_one_by_one),
        FIGURE_TEST(a_cost_moves_a_tenth_of_the_way_and_a_frames_is_shared_by_those_that_ran),
        FIGURE_TEST(only_the_most_significant_that_are_slowed_and_visible_interpolate),
        FIGURE_TEST(nobody_waits_longer_than_the_maximum_as_significance_changes),
        FIGURE_TEST(work_is_reduced_and_restored_at_most_once_in_thirty_frames),
        FIGURE_TEST(followers_take_no_part),
        FIGURE_TEST(bad_numbers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
