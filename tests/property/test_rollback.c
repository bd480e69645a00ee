/* Rolling back on every frame gives the bits of an undisturbed run. To run other seeds:
 * test_property_rollback FIRST COUNT. With a count of 1, every call is printed. */
#include "digest.h"
#include "ledger.h"
#include "moves.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 40, DEPTH = 8, MODELS = 8, ACTORS = 2, MOST_BYTES = 1 << 18 };

static uint64_t first_seed = 1, seed_count = 80;
static tally memory;
static sinew_model *models[MODELS];

#define TRACE(...) ((void)(seed_count == 1 && fprintf(stderr, __VA_ARGS__)))

typedef enum route { IN_MEMORY, WITHOUT_POSES, THROUGH_BYTES, TO_A_NEW_WORLD } route;

typedef struct game {
    repertoire repertoire;
    sinew_world *world;
    sinew_character actors[ACTORS];
    uint32_t steps;
    digest expected[FRAMES + 1][ACTORS]; /* After that many frames. */
    sinew_save *saves[DEPTH + 1][ACTORS];
} game;

static struct { uint64_t events, travelled, skipped, interpolated, hidden, moved; } seen;

/* `variant` changes all that a restore should overwrite. */
static void open_world(game *g, uint32_t variant) {
    sinew_allocator allocator = tallying_allocator(&memory);
    expect_ok(
        sinew_world_create(&(sinew_world_desc){.allocator = &allocator}, &g->world, &last_error));
    for (uint32_t i = 0; i < REPERTOIRE; i++)
        expect_ok(sinew_world_add_graph(g->world, g->repertoire.graphs[i].graph, &last_error));
    for (uint32_t i = 0; i < ACTORS; i++) {
        sinew_character_desc desc = {.graph =
                                         g->repertoire.graphs[(i + variant) % REPERTOIRE].graph,
                                     .seed = g->repertoire.seed + i + variant};
        expect_ok(sinew_character_create(g->world, &desc, &g->actors[i], &last_error));
    }
}

/* A frame is run again in another way than before. */
static void step(game *g, double dt) {
    sinew_error *error = &last_error;
    switch (g->steps++ % 7) {
    case 5:
        expect_ok(sinew_world_update(g->world, dt, error));
        expect_ok(sinew_world_evaluate(g->world, error));
        expect_ok(sinew_world_finish(g->world, error));
        break;
    case 6:
        expect_ok(sinew_world_begin(g->world, dt, error));
        expect_ok(sinew_world_end(g->world, error));
        break;
    default:
        expect_ok(sinew_world_step(g->world, dt, error));
    }
}

static void poll(game *g, uint64_t *hashes) {
    for (sinew_event event; sinew_world_poll(g->world, &event); seen.events++) {
        TRACE("    %u: %s %s\n", event.character.index, sinew_event_type_name(event.type),
              event.name);
        absorb_event(&hashes[event.character.index], &event);
    }
}

static void run_frame(game *g, uint32_t frame, digest *out) {
    uint64_t events[ACTORS] = {0};
    TRACE("frame %u\n", frame + 1);
    for (uint32_t i = 0; i < ACTORS; i++) {
        rng r = dice_for(g->repertoire.seed, frame, i);
        make_moves(&g->repertoire, &r, g->actors[i], g->actors[rng_below(&r, ACTORS)]);
        poll(g, events);
    }
    rng r = dice_for(g->repertoire.seed, frame, ACTORS);
    step(g, generate_step(&r));
    poll(g, events);
    for (uint32_t i = 0; i < ACTORS; i++) {
        out[i] = digest_without_events(g->actors[i]);
        out[i].events = events[i];
    }
}

static void note_variety(sinew_character c) {
    sinew_activity activity = sinew_character_get_activity(c);
    sinew_transform motion;
    expect_ok(sinew_character_peek_motion(c, &motion, &last_error));
    seen.travelled += motion.translation.x != 0;
    seen.skipped += !activity.updated;
    seen.interpolated += activity.interpolating;
    seen.hidden += !activity.visible;
}

static void run_undisturbed(game *g) {
    open_world(g, 0);
    for (uint32_t i = 0; i < ACTORS; i++) g->expected[0][i] = digest_without_events(g->actors[i]);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        run_frame(g, frame, g->expected[frame + 1]);
        for (uint32_t i = 0; i < ACTORS; i++) note_variety(g->actors[i]);
    }
    sinew_world_destroy(g->world);
}

static void compare(const game *g, route way, uint32_t frame, const digest *got, const char *when) {
    for (uint32_t i = 0; i < ACTORS; i++) {
        digest want = g->expected[frame][i];
        if (way == WITHOUT_POSES) want.pose = got[i].pose;
        if (memcmp(&want, &got[i], sizeof want) != 0)
            COMPLAIN("character %u has other %s after %s frame %u", i,
                     digest_difference(want, got[i]), when, frame);
    }
}

static void save_all(game *g, route way, uint32_t frame) {
    for (uint32_t i = 0; i < ACTORS; i++) {
        expect_ok(sinew_character_save(g->actors[i], g->saves[frame % (DEPTH + 1)][i],
                                       way == WITHOUT_POSES ? SINEW_SAVE_WITHOUT_POSES : 0,
                                       &last_error));
    }
}

static void restore_through_bytes(sinew_character c, const sinew_save *save) {
    static uint8_t bytes[MOST_BYTES];
    sinew_save *copy;
    expect_ok(sinew_save_create(NULL, &copy, &last_error));
    expect_ok(sinew_save_write(save, bytes, sizeof bytes, &last_error));
    expect_ok(sinew_save_read(copy, c.world, bytes, sinew_save_size(save), &last_error));
    expect_ok(sinew_character_restore(c, copy, 0, &last_error));
    sinew_save_destroy(copy);
}

static void restore_all(game *g, route way, uint32_t frame) {
    TRACE("back to frame %u\n", frame);
    if (way == TO_A_NEW_WORLD) {
        sinew_world_destroy(g->world);
        open_world(g, g->steps);
    }
    digest got[ACTORS];
    for (uint32_t i = 0; i < ACTORS; i++) {
        const sinew_save *save = g->saves[frame % (DEPTH + 1)][i];
        uint64_t graph = sinew_graph_hash(sinew_character_graph(g->actors[i]));
        if (way >= THROUGH_BYTES) {
            restore_through_bytes(g->actors[i], save);
        } else {
            expect_ok(sinew_character_restore(g->actors[i], save, 0, &last_error));
        }
        seen.moved += graph != sinew_graph_hash(sinew_character_graph(g->actors[i]));
        got[i] = digest_without_events(g->actors[i]);
        got[i].events = g->expected[frame][i].events;
    }
    if (sinew_world_poll(g->world, &(sinew_event){0})) COMPLAIN("a restore sent an event");
    compare(g, way, frame, got, "restoring");
}

/* A networked game saves each frame again when it runs it again. Other seeds keep the first save.
 */
static void run_with_rollbacks(game *g, route way) {
    open_world(g, 0);
    save_all(g, way, 0);
    for (uint32_t now = 0; now < FRAMES && !complaint[0]; now++) {
        uint32_t frame = now < DEPTH ? 0 : now - DEPTH;
        restore_all(g, way, frame);
        for (digest got[ACTORS]; frame <= now && !complaint[0]; frame++) {
            run_frame(g, frame, got);
            compare(g, way, frame + 1, got, "running");
            if (frame == now || g->repertoire.seed % 2) save_all(g, way, frame + 1);
        }
    }
    sinew_world_destroy(g->world);
}

static bool holds_for(uint64_t seed, route way) {
    static game g;
    long live = memory.live;
    memset(&g, 0, sizeof g);
    repertoire_create(&g.repertoire, models[seed % MODELS], seed);
    g.repertoire.traces = seed_count == 1;
    sinew_allocator allocator = tallying_allocator(&memory);
    for (uint32_t i = 0; i < (DEPTH + 1) * ACTORS; i++)
        expect_ok(sinew_save_create(&allocator, &g.saves[i / ACTORS][i % ACTORS], &last_error));
    run_undisturbed(&g);
    run_with_rollbacks(&g, way);
    for (uint32_t i = 0; i < (DEPTH + 1) * ACTORS; i++)
        sinew_save_destroy(g.saves[i / ACTORS][i % ACTORS]);
    repertoire_release(&g.repertoire);
    if (memory.live != live) COMPLAIN("%ld blocks were never freed", memory.live - live);
    bool holds = !complaint[0];
    if (!holds)
        fprintf(stderr, "seed %" PRIu64 ", kinds %#x: %s\n", seed, g.repertoire.kinds, complaint);
    complaint[0] = '\0';
    return holds;
}

static void check_route(route way) {
    memset(&seen, 0, sizeof seen);
    uint64_t failures = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
        failures += !holds_for(seed, way);
    assert_int_equal(failures, 0);
    if (seed_count < 50) return;

    /* It must not pass because little happened. */
    assert_true(seen.events > seed_count * FRAMES && seen.travelled > seed_count * FRAMES / 4);
    assert_true(seen.skipped > seed_count && seen.interpolated > seed_count);
    assert_true(seen.hidden > seed_count && seen.moved > seed_count);
}

static void rolling_back_in_memory_changes_nothing(void **state) {
    (void)state;
    check_route(IN_MEMORY);
}

static void rolling_back_without_poses_changes_only_poses(void **state) {
    (void)state;
    check_route(WITHOUT_POSES);
}

static void rolling_back_through_bytes_changes_nothing(void **state) {
    (void)state;
    check_route(THROUGH_BYTES);
}

static void rolling_back_into_a_new_world_changes_nothing(void **state) {
    (void)state;
    check_route(TO_A_NEW_WORLD);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = strtoull(argv[1], NULL, 10);
        seed_count = strtoull(argv[2], NULL, 10);
    }
    sinew_allocator allocator = tallying_allocator(&memory);
    for (uint32_t i = 0; i < MODELS; i++) models[i] = generate_model(i, &allocator);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rolling_back_in_memory_changes_nothing),
        cmocka_unit_test(rolling_back_without_poses_changes_only_poses),
        cmocka_unit_test(rolling_back_through_bytes_changes_nothing),
        cmocka_unit_test(rolling_back_into_a_new_world_changes_nothing)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    for (uint32_t i = 0; i < MODELS; i++) sinew_model_release(models[i]);
    return failed;
}
