/* The benchmark must notice a library that is fast because it is wrong. */
#include "limbs.h"
#include "race.h"
#include "recording.h"
#include "rows.h"

#include "check.h"
#include "mannequin.h"

#include <math.h>
#include <string.h>

static subject mannequin;

static int create_mannequin(void **state) {
    (void)state;
    sinew_model *model;
    expect_ok(mannequin_create(&model, &last_error));
    mannequin = subject_create(model, "mannequin");
    sinew_model_release(model);
    return 0;
}

static int destroy_mannequin(void **state) {
    (void)state;
    subject_destroy(&mannequin);
    return 0;
}

/* One round of a row, cut down to a few items. */
static bool passes(const row *full, const contender *ours, const contender *peer) {
    row small = *full;
    small.desc.items = 24;
    if (full->desc.outputs == full->desc.items) small.desc.outputs = small.desc.items;
    bench b = {&mannequin, ours, peer, SINEW_ISA_BEST, 1, {.peer = "peer"}};
    return small.measure(&b, &small);
}

static const row *find_row(const char *name) {
    const row *r = rows;
    while (r->name && strcmp(r->name, name) != 0) r++;
    assert_non_null(r->name);
    return r;
}

static bool is_timed(const row *r) {
    return r->desc.playback != SWEEP;
}

static void every_row_passes_with_the_real_library(void **state) {
    (void)state;
    for (const row *r = rows; r->name; r++) assert_true(passes(r, &sinew_contender, NULL));
}

static float damage;

/* The first floats are a translation, a matrix's top row or a position. */
static void read_damaged(void *job, uint32_t item, void *out) {
    sinew_contender.read(job, item, out);
    *(float *)out += damage;
}

static void a_wrong_output_fails_every_timed_row(void **state) {
    (void)state;
    contender wrong = sinew_contender;
    wrong.read = read_damaged;
    const float damages[] = {0.05f, NAN};
    for (uint32_t i = 0; i < COUNT(damages); i++) {
        damage = damages[i];
        for (const row *r = rows; r->name; r++)
            if (is_timed(r)) assert_false(passes(r, &wrong, NULL));
        assert_false(passes(&rows[0], &sinew_contender, &wrong));
    }
}

static uint32_t frames_left;

static void seek_for_a_while(void *job) {
    if (frames_left == 0) return;
    frames_left--;
    sinew_contender.seek(job);
}

static void repeating_an_earlier_frame_fails(void **state) {
    (void)state;
    contender stale = sinew_contender;
    stale.seek = seek_for_a_while;
    for (const row *r = rows; r->name; r++) {
        frames_left = 3;
        if (strstr(r->name, "sample") || strstr(r->name, "crowd") || strstr(r->name, "two-bone"))
            assert_false(passes(r, &stale, NULL));
    }
}

static void run_for_a_while(void *job, uint32_t first, uint32_t count) {
    if (frames_left == 0) return;
    frames_left--;
    sinew_contender.run(job, first, count);
}

static void a_world_that_misses_a_step_fails(void **state) {
    (void)state;
    contender lazy = sinew_contender;
    lazy.run = run_for_a_while;
    const char *names[] = {"graph-dense-10000", "game-10000", "game-far-10000", "game-logic-10000",
                           "game-rollback-10000"};
    for (uint32_t i = 0; i < COUNT(names); i++) {
        frames_left = 4;
        assert_true(passes(find_row(names[i]), &lazy, NULL));
        frames_left = 3;
        assert_false(passes(find_row(names[i]), &lazy, NULL));
    }
}

static void a_limb_that_is_not_solved_fails(void **state) {
    (void)state;
    contender lazy = sinew_contender;
    lazy.run = run_for_a_while;
    frames_left = 3;
    assert_false(passes(find_row("two-bone-ik"), &lazy, NULL));
}

static limb_poses *drawn_limbs;

static void *start_and_keep_limbs(const workload *w, uint32_t variant) {
    drawn_limbs = w->limbs;
    return sinew_contender.start(w, variant);
}

/* The end still lands on its target. */
static void seek_with_a_wrong_pole(void *job) {
    for (int k = 0; k < LIMB_COUNT; k++) drawn_limbs->items[0].goals[k].pole.x += 0.1f;
    sinew_contender.seek(job);
}

static void a_limb_that_misses_its_pole_fails(void **state) {
    (void)state;
    contender wrong = sinew_contender;
    wrong.start = start_and_keep_limbs;
    wrong.seek = seek_with_a_wrong_pole;
    assert_false(passes(find_row("two-bone-ik"), &wrong, NULL));
}

static void a_quarter_of_the_targets_are_out_of_reach(void **state) {
    (void)state;
    enum { POSES = 250 };
    limb_poses *p = limb_poses_create(&mannequin, POSES);
    limb_poses_draw(p, 0);
    double beyond = 0;
    for (const limb_pose *pose = p->items; pose < p->items + POSES; pose++)
        for (const limb_goal *r = pose->goals; r < pose->goals + LIMB_COUNT; r++)
            beyond += r->end.x != r->target.x || r->end.y != r->target.y;
    expect_near(beyond / (POSES * LIMB_COUNT), 0.25, 0.04);
    limb_poses_destroy(p);
}

static void a_model_without_limbs_skips_their_rows(void **state) {
    (void)state;
    subject animal = mannequin;
    animal.humanoid = false;
    bench b = {.subject = &animal};
    for (const row *r = rows; r->name; r++) {
        bool needs_limbs = strstr(r->name, "two-bone") || strstr(r->name, "feet");
        assert_int_equal(is_skipped(&b, r), needs_limbs);
        if (needs_limbs) assert_true(r->measure(&b, r));
    }
}

static float share_of_hills;

static void *start_on_other_ground(const workload *w, uint32_t variant) {
    static workload changed;
    static game other;
    if (variant > 0 || w->desc.playback != UNEVEN) return sinew_contender.start(w, variant);
    other = *w->game;
    other.ground.amplitude *= share_of_hills;
    changed = *w;
    changed.game = &other;
    return sinew_contender.start(&changed, variant);
}

static void feet_that_do_not_follow_the_hills_fail(void **state) {
    (void)state;
    contender misled = sinew_contender;
    misled.start = start_on_other_ground;
    const float shares[] = {1, 0.5f};
    for (uint32_t i = 0; i < COUNT(shares); i++) {
        share_of_hills = shares[i];
        assert_int_equal(passes(find_row("game-feet-10000"), &misled, NULL), shares[i] == 1);
    }
}

/* The slowest gait covers half the model's size in a second, and a path may curve a little. */
static void the_crowd_travels_over_the_hills(void **state) {
    (void)state;
    enum { CHARACTERS = 20, FRAMES = 30 };
    game *g = game_create(&mannequin, true);
    host h = host_create(g, CHARACTERS, false, (sinew_world_desc){0});
    sinew_transform before[CHARACTERS];
    memcpy(before, h.places, sizeof before);
    for (int frame = 0; frame < FRAMES; frame++) {
        host_set_inputs(&h);
        host_update(&h);
        host_read_results(&h);
    }
    double climbed = 0;
    for (int i = 0; i < CHARACTERS; i++) {
        sinew_vec3 from = before[i].translation, to = h.places[i].translation;
        assert_true(hypotf(to.x - from.x, to.z - from.z) > 0.2 * mannequin.size);
        expect_near(to.y, terrain_height(&g->ground, to.x, to.z), 0.02 * mannequin.size);
        climbed += fabsf(to.y - from.y);
    }
    assert_true(climbed / CHARACTERS > 0.02 * mannequin.size);
    host_destroy(&h);
    game_destroy(g);
}

/* With a change and a montage every 2 s, a character plays two gaits, two more for an eighth of the
 * time, the montage for half of it, and the additive. */
static void the_game_is_as_busy_as_it_claims(void **state) {
    (void)state;
    enum { CHARACTERS = 200, FRAMES = 360 };
    game *g = game_create(&mannequin, false);
    recording *r = recording_create(g, CHARACTERS, false);
    double fading = 0, gesturing = 0, turns = CHARACTERS * FRAMES;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        recording_seek(r, frame);
        for (const shot *s = r->shots; s < r->shots + CHARACTERS; s++) {
            fading += s->gait_count > 2;
            gesturing += s->montage.weight > 0;
        }
    }
    expect_near(fading / turns, 0.125, 0.02);
    expect_near(gesturing / turns, 0.5, 0.03);
    expect_near((double)r->clips / turns, 3.75, 0.06);
    recording_destroy(r);
    game_destroy(g);
}

static void four_in_five_of_a_far_crowd_have_fewer_bones_and_frames(void **state) {
    (void)state;
    game *g = game_create(&mannequin, false);
    host h = host_create(g, 100, true, (sinew_world_desc){0});
    uint32_t reduced = 0, updated = 0;
    for (const actor *a = h.actors; a < h.actors + h.count; a++) {
        const sinew_bone_set *kept = sinew_character_bones(a->character);
        reduced += kept && sinew_bone_set_count(kept) < mannequin.bone_count;
        updated += sinew_character_get_activity(a->character).updated;
    }
    assert_int_equal(reduced, 80);
    assert_int_equal(updated, 20 + 80 / 4);
    host_destroy(&h);
    game_destroy(g);
}

static void held_bytes_go_down_when_memory_is_freed(void **state) {
    (void)state;
    uint64_t before = counting_allocator_held();
    void *memory = counting_allocator.allocate(1000, 64, NULL);
    assert_int_equal(counting_allocator_held() - before, 1000);
    counting_allocator.free(memory, NULL);
    assert_int_equal(counting_allocator_held(), before);
}

static void run_and_allocate(void *job, uint32_t first, uint32_t count) {
    sinew_contender.run(job, first, count);
    sinew_free(&counting_allocator, sinew_allocate(&counting_allocator, 1, 1));
}

static void allocating_in_a_steady_frame_fails(void **state) {
    (void)state;
    contender wasteful = sinew_contender;
    wasteful.run = run_and_allocate;
    for (const row *r = rows; r->name; r++)
        if (is_timed(r)) assert_false(passes(r, &wasteful, NULL));
}

static void the_ratio_is_the_median_of_each_rounds_ratio(void **state) {
    (void)state;
    race r = {.rounds = 3};
    runner fast = {.times = (double[]){4, 1, 2}}, slow = {.times = (double[]){8, 9, 10}};
    expect_near(race_ratio(&r, &slow, &fast), 5, 0); /* The ratio of the medians is 4.5. */
    expect_near(race_median(&r, &fast), 2, 0);
    expect_near(race_best(&r, &fast), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_passes_with_the_real_library),
        cmocka_unit_test(a_wrong_output_fails_every_timed_row),
        cmocka_unit_test(repeating_an_earlier_frame_fails),
        cmocka_unit_test(a_world_that_misses_a_step_fails),
        cmocka_unit_test(a_limb_that_is_not_solved_fails),
        cmocka_unit_test(a_limb_that_misses_its_pole_fails),
        cmocka_unit_test(a_quarter_of_the_targets_are_out_of_reach),
        cmocka_unit_test(a_model_without_limbs_skips_their_rows),
        cmocka_unit_test(feet_that_do_not_follow_the_hills_fail),
        cmocka_unit_test(the_crowd_travels_over_the_hills),
        cmocka_unit_test(the_game_is_as_busy_as_it_claims),
        cmocka_unit_test(four_in_five_of_a_far_crowd_have_fewer_bones_and_frames),
        cmocka_unit_test(held_bytes_go_down_when_memory_is_freed),
        cmocka_unit_test(allocating_in_a_steady_frame_fails),
        cmocka_unit_test(the_ratio_is_the_median_of_each_rounds_ratio),
    };
    return cmocka_run_group_tests(tests, create_mannequin, destroy_mannequin);
}
