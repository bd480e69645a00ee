/* One world, for a long time, under random calls, births, deaths, edits and reloads. For a longer
 * run than the usual: test_property_soak UPDATES. */
#include "ledger.h"
#include "moves.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MODELS = 4, REPERTOIRES = 16, ACTORS = 96, VETERANS = 8, PARTS = 10 };

static uint64_t wanted_updates = 60000;

typedef struct actor {
    sinew_character character;
    repertoire *repertoire;
    ledger ledger;
} actor;

static struct {
    rng r;
    sinew_world *world;
    sinew_model *models[MODELS];
    repertoire repertoires[REPERTOIRES];
    actor actors[ACTORS];
    uint64_t next_seed;
    size_t bytes, blocks;
} game;

static struct { uint64_t updates, births, edits, reloads, begins, ends, plays; } seen;

/* A block's size lies one alignment before it. */
static void *allocate(size_t size, size_t alignment, void *user) {
    (void)user;
    assert_int_equal(alignment, 64);
    size_t *block = allocate_aligned(size + 64, 64);
    game.bytes += *block = size;
    game.blocks++;
    return (char *)block + 64;
}

static void release(void *memory, void *user) {
    (void)user;
    size_t *block = (size_t *)((char *)memory - 64);
    game.bytes -= *block;
    game.blocks--;
    free_aligned(block);
}

static const sinew_allocator allocator = {allocate, release, NULL};

static void on_event(const sinew_event *event, void *user) {
    (void)user;
    ledger *own = &((actor *)event->character_user)->ledger;
    if (event->type == SINEW_EVENT_MONTAGE_START) ledger_add_play(own, event->montage);
    ledger_add_event(own, event);
    seen.begins += event->type == SINEW_EVENT_BEGIN;
    seen.ends += event->type == SINEW_EVENT_END;
    seen.plays += event->type == SINEW_EVENT_MONTAGE_START;
}

static void write_repertoire(repertoire *own) {
    repertoire_create(own, game.models[(own - game.repertoires) % MODELS], ++game.next_seed);
    own->kinds = MOVE_KINDS - 1;
}

static void create(actor *a) {
    a->repertoire = &game.repertoires[rng_below(&game.r, REPERTOIRES)];
    sinew_character_desc desc = {.graph = a->repertoire->graphs[0].graph,
                                 .seed = game.r.state,
                                 .user = a,
                                 .between_ticks = one_in(&game.r, 8)};
    expect_ok(sinew_character_create(game.world, &desc, &a->character, &last_error));
    seen.births++;
}

static void destroy(actor *a) {
    sinew_character_destroy(a->character);
    ledger_check_queries(&a->ledger, a->character);
    a->repertoire = NULL;
}

/* No two are likely to give the same graph, so the world has to let go of each. */
static void edit(actor *a) {
    sinew_builder *builder;
    expect_ok(sinew_builder_from_graph(sinew_character_graph(a->character), &builder, &last_error));
    sinew_item *top = sinew_builder_top(builder);
    short_name name = numbered("full", rng_below(&game.r, GEN_MOVING_CLIPS));
    sinew_item *clip = sinew_item_object(sinew_item_object(top, "clips"), name.text);
    if (one_in(&game.r, 2)) sinew_item_set_null(clip, "notifies");
    sinew_item_set_number(top, "max_windows", 1 + rng_below(&game.r, 60));
    sinew_item_set_number(sinew_item_object(top, "root"), "alpha", rng_between(&game.r, 0, 0.5f));
    expect_ok(sinew_character_edit(a->character, builder, &last_error));
    sinew_builder_destroy(builder);
    seen.edits++;
}

/* Graphs that the world has never seen take the place of two old ones. */
static void reload(repertoire *own) {
    repertoire old = *own;
    write_repertoire(own);
    for (uint32_t i = 0; i < REPERTOIRE; i++)
        expect_ok(sinew_world_replace_graph(game.world, old.graphs[i].graph, own->graphs[i].graph,
                                            &last_error));
    repertoire_release(&old);
    seen.reloads++;
}

static void hand_off(const actor *a) {
    const sinew_packet *packet;
    expect_ok(sinew_character_hand_off(a->character, &packet, &last_error));
    sinew_packet_release(packet);
}

static void follow(const actor *a, sinew_character leader) {
    sinew_result result = sinew_character_follow(a->character, leader, &last_error);
    /* A cycle is refused. */
    if (result != SINEW_ERROR_INVALID_ARGUMENT) expect_ok(result);
}

static void direct(actor *a) {
    rng *r = &game.r;
    if (!a->repertoire) {
        if (one_in(r, 40)) create(a);
        return;
    }
    if (!one_in(r, 8)) return;
    sinew_character other = game.actors[rng_below(r, ACTORS)].character;
    if (!sinew_character_exists(other)) other = (sinew_character){0};
    make_moves(a->repertoire, r, a->character, other);
    if (one_in(r, 8)) hand_off(a);
    if (one_in(r, 20)) follow(a, one_in(r, 16) ? other : (sinew_character){0});
    if (one_in(r, 200)) edit(a);
    if (a >= game.actors + VETERANS && one_in(r, 60)) destroy(a);
}

static void check(const actor *a) {
    sinew_character c = a->character;
    if (!a->repertoire || !sinew_character_get_activity(c).updated) return;
    seen.updates++;
    sinew_transform motion;
    expect_ok(sinew_character_peek_motion(c, &motion, &last_error));
    const struct {
        const void *floats;
        size_t count;
    } outputs[] = {{sinew_character_matrices(c), (size_t)12 * GEN_BONES},
                   {sinew_character_morph_weights(c), GEN_CURVES},
                   {&motion, 10}};
    bool finite = true;
    for (uint32_t i = 0; i < COUNT(outputs); i++) {
        for (size_t k = 0; k < outputs[i].count; k++)
            finite &= isfinite(((const float *)outputs[i].floats)[k]) != 0;
    }
    if (!finite) COMPLAIN("character %u has a number that is not finite", c.index);
    if (sinew_character_get_warnings(c).broken_plans) COMPLAIN("a plan is broken");
    if (seen.updates % 16 == 0) ledger_check_queries(&a->ledger, c);
}

static void run_frame(void) {
    if (one_in(&game.r, 200)) reload(&game.repertoires[rng_below(&game.r, REPERTOIRES)]);
    for (actor *a = game.actors; a < game.actors + ACTORS; a++) direct(a);
    double dt = one_in(&game.r, 4) ? generate_step(&game.r) : 1.0 / 60;
    expect_ok(sinew_world_step(game.world, dt, &last_error));
    for (const actor *a = game.actors; a < game.actors + ACTORS; a++) check(a);
}

/* Gives the mean of the bytes in use. */
static double run_until(uint64_t updates) {
    double sum = 0, frames = 0;
    do {
        run_frame();
        sum += (double)game.bytes;
        frames++;
    } while (seen.updates < updates && !complaint[0]);
    if (complaint[0]) fail_msg("after %" PRIu64 " updates: %s", seen.updates, complaint);
    print_message("%11" PRIu64 " updates: %.0f kB\n", seen.updates, sum / frames / 1000);
    return sum / frames;
}

static void a_long_run_has_flat_memory_finite_poses_and_paired_windows(void **state) {
    (void)state;
    game.r = (rng){1};
    for (uint32_t i = 0; i < MODELS; i++) game.models[i] = generate_model(i, &allocator);
    size_t blocks_of_assets = game.blocks, bytes_of_assets = game.bytes;
    for (uint32_t i = 0; i < REPERTOIRES; i++) write_repertoire(&game.repertoires[i]);
    sinew_world_desc desc = {.allocator = &allocator, .on_event = on_event};
    expect_ok(sinew_world_create(&desc, &game.world, &last_error));
    for (actor *a = game.actors; a < game.actors + ACTORS; a++) create(a);

    double halves[2] = {0, 0};
    for (uint32_t i = 0; i < PARTS; i++)
        halves[2 * i / PARTS] += run_until(wanted_updates / PARTS * (i + 1));

    for (actor *a = game.actors; a < game.actors + ACTORS; a++) destroy(a);
    for (uint32_t i = 0; i < REPERTOIRES; i++) repertoire_release(&game.repertoires[i]);
    for (int i = 0; i < 4 * SINEW_EVENT_PATIENCE; i++)
        expect_ok(sinew_world_step(game.world, 0, &last_error));
    /* An empty world keeps only its lists and its scratch memory. */
    print_message("the empty world: %u blocks, %u kB\n", (unsigned)(game.blocks - blocks_of_assets),
                  (unsigned)((game.bytes - bytes_of_assets) / 1000));
    assert_in_range(game.blocks - blocks_of_assets, 1, 24);
    sinew_world_destroy(game.world);
    for (uint32_t i = 0; i < MODELS; i++) sinew_model_release(game.models[i]);

    print_message("%" PRIu64 " characters, %" PRIu64 " edits, %" PRIu64 " reloads, %" PRIu64
                  " windows, %" PRIu64 " montages\n",
                  seen.births, seen.edits, seen.reloads, seen.begins, seen.plays);
    assert_string_equal(complaint, "");
    assert_int_equal(seen.begins, seen.ends);
    assert_int_equal(game.bytes, 0);
    /* Random graphs differ in size, which a short run has no time to even out. */
    assert_true(halves[1] < halves[0] * (wanted_updates < 10000000 ? 1.25 : 1.05));
    assert_true(seen.births > 2 * (uint64_t)ACTORS && seen.edits && seen.reloads);
    assert_true(seen.begins > seen.updates / 100 && seen.plays > seen.updates / 100);
}

int main(int argc, char **argv) {
    if (argc == 2) wanted_updates = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_run_has_flat_memory_finite_poses_and_paired_windows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
