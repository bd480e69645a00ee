/* Worlds of eventful graphs, whose game and handler make random calls. To run other seeds:
 * test_property_events FIRST COUNT. With a count of 1, every call and event is printed. */
#include "ledger.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 50, MODELS = 8, GRAPHS = 2, MOST_ALIVE = 4, MOST_ACTORS = 16, MOST_KEPT = 1 << 16 };

static uint64_t first_seed = 1, seed_count = 80;
static tally memory;
static sinew_model *models[MODELS];

#define TRACE(...) ((void)(seed_count == 1 && fprintf(stderr, __VA_ARGS__)))

typedef struct actor {
    sinew_character character;
    const generated_graph *graph;
    generated_frame frame;
    ledger ledger;
    uint32_t max_events;
} actor;

/* Polling around each of a handler's calls shows where one update's events end. */
typedef enum listening { POLLS, HANDLES_AND_POLLS, HANDLES_THEN_POLLS } listening;

typedef struct game {
    rng r;
    sinew_world *world;
    listening listening;
    generated_graph graphs[GRAPHS];
    actor actors[MOST_ACTORS];
    uint32_t actor_count;
    uint32_t handler_calls; /* That this frame has left. */
    bool in_handler;
    bool after_call; /* What there is to poll comes from a call, and not from an update. */

    uint64_t polled_hash, handled_hash; /* Of all events so far. */
    long excused;                       /* Allocations by calls that may allocate. */
    uint32_t most_in_a_step;
} game;

/* The events since the last update began, whose pointers must still be good. */
static sinew_event kept[MOST_KEPT];
static uint32_t kept_count;

static struct {
    uint64_t types[SINEW_EVENT_MONTAGE_END + 1], reasons[SINEW_REASON_DESTROYED + 1];
    uint64_t deferred, dropped, steady, travelled;
} seen;

static uint64_t fold(uint64_t hash, const sinew_event *e) {
    const char *texts[] = {e->name,    e->machine, e->from,
                           e->section, e->source,  sinew_item_text(sinew_item_first(e->payload))};
    uint64_t words[] = {e->type,    e->reason,   e->character.index,          e->key,
                        e->montage, e->playhead, (uint64_t)(e->weight * 1e6f)};
    for (uint32_t i = 0; i < COUNT(texts); i++)
        hash = 31 * hash + (texts[i] ? sinew_id_of(texts[i]) : 0);
    for (uint32_t i = 0; i < COUNT(words); i++) hash = 31 * hash + words[i];
    return hash;
}

static void note(game *g, const sinew_event *e) {
    TRACE("    %u: %s %s of %s, playhead %u, play %u, reason %u\n", e->character.index,
          sinew_event_type_name(e->type), e->name, e->source ? e->source : "-", e->playhead,
          e->montage, e->reason);
    ledger_add_event(&((actor *)e->character_user)->ledger, e);
    g->polled_hash = fold(g->polled_hash, e);
    seen.types[e->type]++;
    seen.reasons[e->reason]++;
}

/* `one_update`: no character has had more than that since the last poll. */
static void poll(game *g, bool one_update) {
    if (g->in_handler && g->listening == HANDLES_THEN_POLLS) return;
    uint32_t first = kept_count;
    g->after_call = false;
    while (sinew_world_poll(g->world, &kept[kept_count])) {
        note(g, &kept[kept_count]);
        assert_true(++kept_count < MOST_KEPT);
    }
    for (uint32_t end = first; one_update && first < kept_count; first = end) {
        const actor *a = kept[first].character_user;
        while (end < kept_count && kept[end].character_user == a) end++;
        ledger_check_update(&a->ledger, kept + first, end - first, a->max_events);
    }
    for (const actor *a = g->actors; a < g->actors + g->actor_count; a++)
        ledger_check_queries(&a->ledger, a->character);
}

static actor *some_actor(game *g) {
    uint32_t first = rng_below(&g->r, MOST_ACTORS);
    for (uint32_t i = 0; i < g->actor_count; i++) {
        actor *a = &g->actors[(first + i) % g->actor_count];
        if (sinew_character_exists(a->character)) return a;
    }
    return NULL;
}

static void create(game *g, actor *unused) {
    static const uint32_t capacities[] = {1, 2, 5, 32, 32, 300};
    (void)unused;
    if (g->actor_count == MOST_ACTORS || sinew_world_character_count(g->world) == MOST_ALIVE)
        return;
    actor *a = &g->actors[g->actor_count++];
    a->graph = &g->graphs[rng_below(&g->r, GRAPHS)];
    a->max_events = capacities[rng_below(&g->r, COUNT(capacities))];
    sinew_character_desc desc = {
        .graph = a->graph->graph, .seed = g->r.state, .user = a, .max_events = a->max_events};
    expect_ok(sinew_character_create(g->world, &desc, &a->character, &last_error));
}

static void destroy(game *g, actor *a) {
    seen.dropped += sinew_character_get_warnings(a->character).dropped_events;
    sinew_character_destroy(a->character);
    if (sinew_character_exists(a->character) != g->in_handler)
        COMPLAIN("destroying must wait in a handler, and only there");
}

static void reset(game *g, actor *a) {
    expect_ok(sinew_character_reset(a->character, &last_error));
    if (g->listening != POLLS) return;
    poll(g, false);
    if (a->ledger.window_count + a->ledger.play_count) COMPLAIN("a reset left something open");
}

static void reload(game *g, actor *a) {
    a->graph = &g->graphs[rng_below(&g->r, GRAPHS)];
    expect_ok(sinew_character_set_graph(a->character, a->graph->graph, &last_error));
}

static void reload_all(game *g, actor *a) {
    sinew_graph *old = sinew_graph_retain(sinew_character_graph(a->character));
    const generated_graph *to = &g->graphs[rng_below(&g->r, GRAPHS)];
    for (actor *other = g->actors; other < g->actors + g->actor_count; other++) {
        const sinew_graph *own = sinew_character_graph(other->character);
        if (own && sinew_graph_hash(own) == sinew_graph_hash(old)) other->graph = to;
    }
    expect_ok(sinew_world_replace_graph(g->world, old, to->graph, &last_error));
    sinew_graph_release(old);
}

/* Takes away a timeline's notifies, or some room. Only the world holds the graph that results. */
static void edit(game *g, actor *a) {
    sinew_builder *builder;
    expect_ok(sinew_builder_from_graph(sinew_character_graph(a->character), &builder, &last_error));
    sinew_item *top = sinew_builder_top(builder);
    bool clip = one_in(&g->r, 2);
    short_name name = numbered(clip ? "full" : "montage", rng_below(&g->r, GEN_MONTAGES));
    sinew_item *owner =
        sinew_item_object(sinew_item_object(top, clip ? "clips" : "montages"), name.text);
    sinew_item_set_null(owner, "notifies");
    if (one_in(&g->r, 2)) sinew_item_set_number(top, clip ? "max_windows" : "max_montages", 1);
    expect_ok(sinew_character_edit(a->character, builder, &last_error));
    sinew_builder_destroy(builder);
}

static void order_with(game *g, actor *a, bool outside_clips) {
    sinew_character other = some_actor(g)->character;
    uint32_t id = make_random_call(&g->r, a->character, other, outside_clips).id;
    if (id) ledger_add_play(&a->ledger, id);
}

static void order(game *g, actor *a) {
    order_with(g, a, false);
}

static void order_anything(game *g, actor *a) {
    order_with(g, a, true);
}

/* More events than can wait for the next update. */
static void order_many(game *g, actor *a) {
    for (int i = 0; i < 40; i++) order(g, a);
}

static void steer(game *g, actor *a) {
    generate_frame(a->graph, &g->r, &a->frame);
    apply_frame(&a->frame, a->character);
}

static void evaluate(game *g, actor *unused) {
    (void)unused;
    expect_ok(sinew_world_evaluate(g->world, &last_error));
}

static void step_again(game *g, actor *a) {
    if (!g->in_handler) return;
    double dt = generate_step(&g->r);
    sinew_result result = one_in(&g->r, 2) ? sinew_world_step(g->world, dt, &last_error)
                                           : sinew_character_step(a->character, dt, &last_error);
    if (result != SINEW_DEFERRED) COMPLAIN("a handler's step gave %d", (int)result);
    seen.deferred++;
}

#define CALL(function, share, allocates) \
    { #function, function, share, allocates }

static const struct call {
    const char *name;
    void (*make)(game *g, actor *a);
    uint32_t share;
    bool allocates;
} calls[] = {CALL(order, 100, false), CALL(order_anything, 12, true), CALL(order_many, 2, false),
             CALL(steer, 10, false),  CALL(evaluate, 3, false),       CALL(step_again, 25, false),
             CALL(create, 8, true),   CALL(destroy, 4, false),        CALL(reset, 5, false),
             CALL(reload, 6, true),   CALL(reload_all, 2, true),      CALL(edit, 1, true)};

static void make_call(game *g, actor *a) {
    const struct call *call;
    do {
        call = &calls[rng_below(&g->r, COUNT(calls))];
    } while (rng_below(&g->r, 100) >= call->share);
    TRACE("  %s%s %u\n", g->in_handler ? "handler: " : "", call->name, a->character.index);
    long before = memory.allocations - g->excused;
    g->after_call = true;
    call->make(g, a);
    if (call->allocates) g->excused = memory.allocations - before;
    poll(g, false);
}

static void on_event(const sinew_event *event, void *user) {
    game *g = user;
    if (g->in_handler) COMPLAIN("the handler was entered twice");
    g->in_handler = true;
    g->handled_hash = fold(g->handled_hash, event);
    poll(g, !g->after_call);
    if (g->handler_calls && one_in(&g->r, event->type == SINEW_EVENT_TICK ? 12 : 4)) {
        g->handler_calls--;
        bool own = sinew_character_exists(event->character) && !one_in(&g->r, 4);
        actor *a = own ? event->character_user : some_actor(g);
        if (a) make_call(g, a);
    }
    g->in_handler = false;
}

static bool filter(const sinew_event *notify, void *user) {
    (void)notify;
    return !one_in(&((game *)user)->r, 6);
}

static void on_branch(const sinew_event *notify, sinew_branch *branch, void *user) {
    static const char *const sections[] = {NULL, NULL, "section0", "section1", "section3"};
    (void)notify;
    rng *r = &((game *)user)->r;
    branch->jump = sections[rng_below(r, COUNT(sections))];
    branch->next = sections[rng_below(r, COUNT(sections))];
    branch->no_next = one_in(r, 8);
    branch->stop = one_in(r, 8);
    if (one_in(r, 6)) branch->rate = rng_between(r, -2, 2);
}

static void check_numbers(sinew_character c) {
    const sinew_matrix *matrices = sinew_character_matrices(c);
    for (int i = 0; i < 12 * GEN_BONES; i++) {
        if (!isfinite(matrices[i / 12].rows[i / 4 % 3][i % 4])) COMPLAIN("a matrix is not finite");
    }
    for (int i = 0; i < GEN_CURVES; i++) {
        if (!isfinite(sinew_character_morph_weights(c)[i])) COMPLAIN("a morph is not finite");
    }
    sinew_transform motion;
    expect_ok(sinew_character_take_motion(c, &motion, &last_error));
    sinew_vec3 t = motion.translation;
    sinew_quat q = motion.rotation;
    /* No clip goes that far, but a NaN that was clamped does. */
    if (!(fabsf(t.x) + fabsf(t.y) + fabsf(t.z) < 1e5f) ||
        !(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-4f))
        COMPLAIN("character %u's motion is too long, or not rigid", c.index);
    seen.travelled += t.x != 0;
    sinew_montage_info info;
    if (!sinew_montage_get_info(sinew_montage_find(c, NULL), &info, NULL) &&
        !(info.time >= 0 && info.time <= info.duration && info.weight >= 0 && info.weight <= 1))
        COMPLAIN("%s is at %g of %g s with weight %g", info.name, info.time, info.duration,
                 (double)info.weight);
    if (sinew_character_get_warnings(c).broken_plans) COMPLAIN("a plan is broken");
}

static void step(game *g) {
    double dt = generate_step(&g->r);
    uint32_t way = rng_below(&g->r, 8);
    actor *a = some_actor(g);
    TRACE("step of %g, way %u\n", dt, way);
    if (way == 0 && a) {
        expect_ok(sinew_character_step(a->character, dt, &last_error));
    } else if (way == 1) {
        expect_ok(sinew_world_update(g->world, dt, &last_error));
        poll(g, true);
        if (a) make_call(g, a);
        expect_ok(sinew_world_evaluate(g->world, &last_error));
        expect_ok(sinew_world_finish(g->world, &last_error));
    } else {
        expect_ok(sinew_world_step(g->world, dt, &last_error));
    }
    poll(g, g->listening == POLLS);
}

static void run_frame(game *g) {
    long before = memory.allocations - g->excused;
    uint32_t last_step = kept_count;
    g->handler_calls = 12;
    for (actor *a = g->actors; a < g->actors + g->actor_count; a++) {
        if (sinew_character_exists(a->character)) steer(g, a);
        while (sinew_character_exists(a->character) && one_in(&g->r, 4)) make_call(g, a);
    }
    for (uint32_t i = 0; i < kept_count; i++) {
        fold(0, &kept[i]);
        if (kept[i].id != sinew_id_of(kept[i].name)) COMPLAIN("an event's name did not last");
    }
    uint32_t held = kept_count, sent_between = held - last_step;
    kept_count = 0;
    step(g);

    /* The world's queue grows only when it has more to hold than ever before. */
    bool steady = (!sent_between || held <= g->most_in_a_step) &&
                  sent_between + kept_count <= g->most_in_a_step;
    if (steady && memory.allocations - g->excused != before) COMPLAIN("a steady frame allocated");
    seen.steady += steady;
    if (kept_count > g->most_in_a_step) g->most_in_a_step = kept_count;
    if (g->listening != POLLS && g->polled_hash != g->handled_hash)
        COMPLAIN("polling and the handler saw different events");
    for (const actor *a = g->actors; a < g->actors + g->actor_count; a++) {
        if (sinew_character_exists(a->character)) check_numbers(a->character);
    }
}

static void start(game *g, uint64_t seed) {
    memset(g, 0, sizeof *g);
    g->r = (rng){seed};
    g->listening = (listening)(seed % 5 < 3    ? HANDLES_AND_POLLS
                               : seed % 5 == 3 ? POLLS
                                               : HANDLES_THEN_POLLS);
    kept_count = 0;
    for (uint32_t i = 0; i < GRAPHS; i++)
        generate_eventful_graph(models[seed % MODELS], GRAPHS * seed + i, &g->graphs[i]);
    sinew_allocator allocator = tallying_allocator(&memory);
    sinew_world_desc desc = {.allocator = &allocator, .user = g};
    if (g->listening != POLLS) desc.on_event = on_event;
    if (one_in(&g->r, 4)) desc.filter = filter;
    if (one_in(&g->r, 2)) desc.on_branch = on_branch;
    expect_ok(sinew_world_create(&desc, &g->world, &last_error));
}

static bool holds_for(uint64_t seed) {
    static game g;
    long live = memory.live;
    start(&g, seed);
    for (uint32_t i = 0; seed_count == 1 && i < GRAPHS; i++) {
        print_item(stderr, sinew_graph_top(g.graphs[i].graph));
        fputc('\n', stderr);
    }
    uint32_t frame = 0;
    for (; frame < FRAMES && !complaint[0]; frame++) {
        while (g.actor_count < MOST_ACTORS && sinew_world_character_count(g.world) < 2)
            create(&g, NULL);
        run_frame(&g);
    }
    g.handler_calls = 0;
    for (actor *a; !complaint[0] && (a = some_actor(&g)); poll(&g, false)) destroy(&g, a);
    sinew_world_destroy(g.world);
    for (uint32_t i = 0; i < GRAPHS; i++) sinew_graph_release(g.graphs[i].graph);
    if (memory.live != live) COMPLAIN("%ld blocks were never freed", memory.live - live);
    bool holds = !complaint[0];
    if (!holds) fprintf(stderr, "seed %" PRIu64 ", frame %u: %s\n", seed, frame, complaint);
    complaint[0] = '\0';
    return holds;
}

static void events_pair_up_whatever_handlers_do(void **state) {
    (void)state;
    uint64_t failures = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
        failures += !holds_for(seed);
    print_message("%" PRIu64 " windows, %" PRIu64 " plays, %" PRIu64 " deferred steps, %" PRIu64
                  " steady frames\n",
                  seen.types[SINEW_EVENT_BEGIN], seen.types[SINEW_EVENT_MONTAGE_START],
                  seen.deferred, seen.steady);
    assert_int_equal(failures, 0);
    if (seed_count < 50) return;

    /* It must not pass because little happened. */
    for (uint32_t i = 1; i < COUNT(seen.types); i++) assert_true(seen.types[i] > seed_count);
    for (uint32_t i = 1; i < COUNT(seen.reasons); i++) assert_true(seen.reasons[i] > seed_count);
    assert_true(seen.deferred > seed_count && seen.dropped > seed_count);
    assert_true(seen.steady > seed_count * FRAMES / 2 && seen.travelled > seed_count * FRAMES / 4);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = strtoull(argv[1], NULL, 10);
        seed_count = strtoull(argv[2], NULL, 10);
    }
    sinew_allocator allocator = tallying_allocator(&memory);
    for (uint32_t i = 0; i < MODELS; i++) models[i] = generate_model(i, &allocator);
    const struct CMUnitTest tests[] = {cmocka_unit_test(events_pair_up_whatever_handlers_do)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    for (uint32_t i = 0; i < MODELS; i++) sinew_model_release(models[i]);
    return failed;
}
