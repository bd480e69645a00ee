/* Random graphs under random inputs. To run other seeds: test_property_graphs FIRST COUNT. With a
 * count of 1, every frame is printed. */
#include "plain.h"

#define TOLERANCE 1e-4

enum { FRAMES = 60, MODELS = 8, MOST_ISAS = 4, MOST_DEPTH = 64 };

static uint64_t first_seed = 1, seed_count = 300;
static tally memory;
static sinew_model *models[MODELS];

/* One character in a world of its own. */
typedef struct actor {
    sinew_world *world;
    sinew_character character;
    sinew_pose *pose;
    sinew_event events[MOST_EVENTS];
    uint32_t event_count;
} actor;

static char complaint[512];

#define COMPLAIN(...) ((void)(complaint[0] || snprintf(complaint, sizeof complaint, __VA_ARGS__)))

static void create_actor(actor *a, const sinew_graph *graph, sinew_isa isa) {
    sinew_allocator allocator = tallying_allocator(&memory);
    sinew_world_desc world = {.isa = isa, .allocator = &allocator};
    expect_ok(sinew_world_create(&world, &a->world, &last_error));
    sinew_character_desc character = {.graph = graph};
    expect_ok(sinew_character_create(a->world, &character, &a->character, &last_error));
    expect_ok(sinew_pose_create(sinew_character_mesh(a->character), &a->pose, &last_error));
    expect_ok(sinew_pose_set_isa(a->pose, isa, &last_error));
}

static void destroy_actor(actor *a) {
    sinew_pose_destroy(a->pose);
    sinew_world_destroy(a->world);
}

/* The dump's lines that are still open, each with what its parts weigh together. */
typedef struct ledger {
    struct {
        const char *blend; /* NULL if its parts need not add up. */
        double weight, parts;
        uint32_t count;
    } open[MOST_DEPTH];
    uint32_t depth;
} ledger;

static void close_lines(ledger *l, uint32_t depth) {
    while (l->depth > depth) {
        const char *blend = l->open[--l->depth].blend;
        double weight = l->open[l->depth].weight, parts = l->open[l->depth].parts;
        /* These two show the reference pose when they have nothing else. */
        if (!l->open[l->depth].count && (same(blend, "mix") || same(blend, "state_machine")))
            continue;
        if (blend && !(fabs(parts - weight) <= TOLERANCE * weight + EPSILON))
            COMPLAIN("the parts of a %s of weight %g add up to %g", blend, weight, parts);
    }
}

static void weigh_line(const sinew_dump_line *line, void *user) {
    static const char *const blends[] = {"clip", "clip_at", "blend_space",  "blend",
                                         "mix",  "select",  "state_machine"};
    ledger *l = user;
    if (line->kind < SINEW_DUMP_NODE || line->kind > SINEW_DUMP_STATE) return;
    if (!(line->weight >= 0 && line->weight <= 1 + TOLERANCE) || !isfinite(line->time))
        COMPLAIN("out of range: %s", line->text);
    close_lines(l, line->depth);
    if (l->depth) {
        l->open[l->depth - 1].parts += line->weight;
        l->open[l->depth - 1].count++;
    }
    memset(&l->open[l->depth], 0, sizeof l->open[0]);
    l->open[l->depth].weight = line->weight;
    if (line->kind == SINEW_DUMP_STATE) l->open[l->depth].blend = "state";
    for (uint32_t i = 0; i < COUNT(blends) && line->kind == SINEW_DUMP_NODE; i++) {
        if (same(line->name, blends[i])) l->open[l->depth].blend = blends[i];
    }
    l->depth++;
}

/* Runs a frame, and checks what holds whatever the graph means. */
static void step(actor *a, const generated_frame *frame, bool weigh) {
    long allocations = memory.allocations;
    apply_frame(frame, a->character);
    expect_ok(sinew_world_step(a->world, frame->dt, &last_error));
    a->event_count = 0;
    while (sinew_world_poll(a->world, &a->events[a->event_count]))
        assert_true(++a->event_count < MOST_EVENTS);
    if (memory.allocations != allocations) COMPLAIN("the frame allocated");

    expect_ok(sinew_character_get_pose(a->character, a->pose, &last_error));
    const sinew_matrix *matrices = sinew_character_matrices(a->character);
    for (int i = 0; i < 12 * GEN_BONES; i++) {
        if (!isfinite(matrices[i / 12].rows[i / 4 % 3][i % 4])) COMPLAIN("a matrix is not finite");
    }
    for (int i = 0; i < GEN_CURVES; i++) {
        if (!isfinite(sinew_character_morph_weights(a->character)[i]))
            COMPLAIN("a morph is not finite");
    }
    if (sinew_character_get_warnings(a->character).broken_plans) COMPLAIN("the plan is broken");
    if (!weigh) return;
    ledger l = {0};
    expect_ok(sinew_character_dump(a->character, weigh_line, &l, &last_error));
    close_lines(&l, 0);
}

/* Floats keep a number of digits, so beyond 1 the tolerance is relative. */
static void compare(const char *what, int index, double got, double want) {
    if (!(fabs(got - want) <= TOLERANCE * fmax(1, fabs(want))))
        COMPLAIN("%s %d has %.6f, not %.6f", what, index, got, want);
}

static void compare_vec3(const char *what, int bone, sinew_vec3 got, vec want) {
    compare(what, bone, got.x, want.x);
    compare(what, bone, got.y, want.y);
    compare(what, bone, got.z, want.z);
}

static void compare_pose(const actor *a, const pose *want, const oracle_matrix *model) {
    const sinew_matrix *matrices = sinew_character_matrices(a->character);
    for (int i = 0; i < GEN_BONES; i++) {
        sinew_transform got = sinew_pose_get_local(a->pose, MESH_BONE(i));
        sinew_quat q = got.rotation;
        vec turn = want->bones[i].q;
        if (dot(turn, (vec){q.x, q.y, q.z, q.w}) < 0) turn = plus((vec){0}, turn, -1);
        compare_vec3("the translation of bone", i, got.translation, want->bones[i].t);
        compare_vec3("the rotation of bone", i, (sinew_vec3){q.x, q.y, q.z}, turn);
        compare("the rotation of bone", i, q.w, turn.w);
        compare_vec3("the scale of bone", i, got.scale, want->bones[i].s);
    }
    for (int i = 0; i < 12 * GEN_BONES; i++) {
        compare("the matrix of bone", i / 12, matrices[i / 12].rows[i / 4 % 3][i % 4],
                model[i / 12].rows[i / 4 % 3][i % 4]);
    }
    for (int i = 0; i < GEN_CURVES; i++) {
        float value;
        int32_t curve =
            sinew_mesh_find_curve(sinew_pose_mesh(a->pose), numbered("curve", (uint32_t)i).text);
        bool present = sinew_pose_get_curve(a->pose, curve, &value);
        compare("curve", i, value, want->curves[i]);
        compare("morph", i, sinew_character_morph_weights(a->character)[i], want->curves[i]);
        if (want->present[i] != EITHER)
            compare("the presence of curve", i, present, want->present[i] == PRESENT);
    }
}

/* Every machine that is current, with all the states around it. */
static void compare_states(const actor *a, const plain *p, const node *n) {
    if (!n || n->updated_in != p->frame.number) return;
    for (int i = 0; i < MOST_CHILDREN; i++) compare_states(a, p, n->children[i]);
    if (!same(n->type, "state_machine")) return;
    const char *machine = text(n->item, "name", "");
    const activation *current = n->entry_count ? n->entries[n->entry_count - 1].target : NULL;
    const char *name = current ? sinew_item_key(current->state) : NULL;
    sinew_state_info got;
    expect_ok(sinew_character_get_state(a->character, machine, NULL, &got, &last_error));
    if (!same(got.name, name))
        COMPLAIN("%s is in %s, not %s", machine, got.name ? got.name : "none",
                 name ? name : "none");
    if (!current) return;
    double weight = 0;
    for (uint32_t i = 0; i < n->entry_count; i++) {
        if (n->entries[i].target->state == current->state)
            weight += entry_share(p, n, i, SINEW_NONE);
    }
    compare("the state's time in machine", (int)index_in(machine), got.time, current->time);
    compare("the state's weight in machine", (int)index_in(machine), got.weight, weight);
    compare_states(a, p, current->body);
}

static plain_event plainly(const sinew_event *e) {
    return (plain_event){e->type, e->machine, e->name, e->from, e->interrupted};
}

static bool same_event(plain_event a, plain_event b) {
    return a.type == b.type && same(a.machine, b.machine) && same(a.name, b.name) &&
           same(a.from, b.from) && a.interrupted == b.interrupted;
}

static void compare_events(const actor *a, const plain *p) {
    if (a->event_count != p->event_count)
        COMPLAIN("there are %u events, not %u", a->event_count, p->event_count);
    for (uint32_t i = 0; i < a->event_count && i < p->event_count; i++) {
        if (!same_event(plainly(&a->events[i]), p->events[i])) COMPLAIN("event %u differs", i);
    }
}

static void print_event(const char *whose, plain_event e) {
    fprintf(stderr, "%s: %s %s%s%s%s\n", whose, sinew_event_type_name(e.type), e.name,
            e.from ? " from " : "", e.from ? e.from : "", e.interrupted ? ", interrupted" : "");
}

static void print_actor(const actor *a, const generated_frame *frame) {
    static char dump[1 << 16];
    print_frame(stderr, frame);
    sinew_character_dump_text(a->character, dump, sizeof dump);
    fputs(dump, stderr);
    for (uint32_t i = 0; i < a->event_count; i++) print_event("got", plainly(&a->events[i]));
}

/* Gives 1 if the seed failed. */
static uint32_t conclude(uint64_t seed, const sinew_graph *graph, const generated_frame *frame) {
    if (seed_count == 1) print_item(stderr, sinew_graph_top(graph)), fputc('\n', stderr);
    if (!complaint[0]) return 0;
    fprintf(stderr, "seed %llu, frame %u: %s\n", (unsigned long long)seed, frame->number,
            complaint);
    complaint[0] = 0;
    return 1;
}

static void agrees_with_the_plain_evaluator(void **state) {
    (void)state;
    static actor actors[MOST_ISAS];
    uint64_t failures = 0, decided = 0, posed = 0, events = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        generated_graph g;
        generate_graph(models[seed % MODELS], seed, true, &g);
        uint32_t count = 0;
        for (sinew_isa isa = SINEW_ISA_SCALAR; sinew_isa_name(isa); isa++) {
            if (sinew_isa_available(isa)) create_actor(&actors[count++], g.graph, isa);
        }
        plain *p = plain_create(g.graph);
        generated_frame frame = {0};
        for (rng r = {seed}; frame.number < FRAMES && !complaint[0];) {
            generate_frame(&g, &r, &frame);
            for (uint32_t i = 0; i < count; i++) step(&actors[i], &frame, i == 0);
            if (seed_count == 1) print_actor(&actors[0], &frame);
            if (p->lost) continue;
            plain_update(p, &frame);
            pose want = plain_evaluate(p);
            if (p->lost) continue;
            oracle_matrix model[GEN_BONES];
            plain_matrices(p, &want, model);
            for (uint32_t i = 0; i < p->event_count && seed_count == 1; i++)
                print_event("expected", p->events[i]);
            for (uint32_t i = 0; i < count; i++) {
                compare_events(&actors[i], p);
                compare_states(&actors[i], p, p->root);
                for (int k = 0; k < MOST_CACHED; k++)
                    compare_states(&actors[i], p, p->cached[k].body);
                if (!want.doubtful) compare_pose(&actors[i], &want, model);
            }
            decided++;
            posed += !want.doubtful;
            events += p->event_count;
        }
        failures += conclude(seed, g.graph, &frame);
        plain_destroy(p);
        while (count) destroy_actor(&actors[--count]);
        sinew_graph_release(g.graph);
    }
    double frames = (double)seed_count * FRAMES;
    print_message(
        "compared the states of %.1f%% of %.0f frames, the poses of %.1f%%, %.0f events\n",
        100 * (double)decided / frames, frames, 100 * (double)posed / frames, (double)events);
    assert_int_equal(failures, 0);
    /* Doubt must stay the exception, or the test would pass by comparing nothing. */
    if (seed_count >= 100) assert_true((double)posed > 0.85 * frames && (double)events > frames);
}

/* The same graph built again, perhaps with a state that nothing leads to. */
static sinew_graph *rebuild(const sinew_graph *graph, const generated_graph *g, rng *r,
                            uint32_t number) {
    sinew_builder *builder;
    expect_ok(sinew_builder_from_graph(graph, &builder, &last_error));
    if (g->playable_count && !one_in(r, 3)) {
        const char *name = g->playable[rng_below(r, g->playable_count)].machine;
        sinew_item *machine = sinew_builder_find_node(builder, name);
        sinew_item_add_state(machine, numbered("unused", number).text, "reference");
    }
    sinew_graph *rebuilt;
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &rebuilt, &last_error));
    sinew_builder_destroy(builder);
    return rebuilt;
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static void compare_actors(const actor *a, const actor *b) {
    sinew_character x = a->character, y = b->character;
    if (!same_bits(sinew_character_matrices(x), sinew_character_matrices(y),
                   GEN_BONES * sizeof(sinew_matrix)))
        COMPLAIN("the matrices differ");
    if (!same_bits(sinew_character_morph_weights(x), sinew_character_morph_weights(y),
                   GEN_CURVES * sizeof(float)))
        COMPLAIN("the morphs differ");
    bool alike = a->event_count == b->event_count;
    for (uint32_t i = 0; alike && i < a->event_count; i++)
        alike = same_event(plainly(&a->events[i]), plainly(&b->events[i]));
    if (!alike) COMPLAIN("the events differ");
}

static void maybe_reload(actor *a, const generated_graph *g, rng *r, uint32_t number) {
    if (!one_in(r, 12)) return;
    const sinew_graph *from = one_in(r, 3) ? g->graph : sinew_character_graph(a->character);
    sinew_graph *graph = rebuild(from, g, r, number);
    expect_ok(sinew_character_set_graph(a->character, graph, &last_error));
    sinew_graph_release(graph);
    if (seed_count == 1) fputs("reloaded\n", stderr);
}

static void a_reload_changes_no_bit(void **state) {
    (void)state;
    static actor steady, reloaded;
    uint64_t failures = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        generated_graph g;
        generate_graph(models[seed % MODELS], seed, false, &g);
        create_actor(&steady, g.graph, SINEW_ISA_BEST);
        create_actor(&reloaded, g.graph, SINEW_ISA_BEST);
        generated_frame frame = {0};
        for (rng r = {seed}; frame.number < FRAMES && !complaint[0];) {
            maybe_reload(&reloaded, &g, &r, frame.number);
            generate_frame(&g, &r, &frame);
            step(&steady, &frame, true);
            step(&reloaded, &frame, false);
            if (seed_count == 1) print_actor(&steady, &frame), print_actor(&reloaded, &frame);
            compare_actors(&steady, &reloaded);
        }
        failures += conclude(seed, g.graph, &frame);
        destroy_actor(&steady);
        destroy_actor(&reloaded);
        sinew_graph_release(g.graph);
    }
    assert_int_equal(failures, 0);
}

/* A node that calls the host takes none of the shortcuts that others may. */
static void watching_nodes_changes_no_bit(void **state) {
    (void)state;
    static actor actors[2];
    uint64_t failures = 0, updates = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        generated_graph graphs[2];
        generate_eventful_graph(models[seed % MODELS], seed, &graphs[0]);
        generate_watched_graph(models[seed % MODELS], seed, &updates, &graphs[1]);
        for (int i = 0; i < 2; i++) create_actor(&actors[i], graphs[i].graph, SINEW_ISA_BEST);
        generated_frame frame = {0};
        for (rng r = {seed}; frame.number < FRAMES && !complaint[0];) {
            generate_frame(&graphs[0], &r, &frame);
            bool calls = one_in(&r, 4);
            sinew_transform motions[2];
            for (int i = 0; i < 2; i++) {
                sinew_character character = actors[i].character;
                if (calls)
                    make_random_call(&(rng){seed * FRAMES + frame.number}, character, character,
                                     false);
                step(&actors[i], &frame, false);
                expect_ok(sinew_character_take_motion(character, &motions[i], &last_error));
            }
            compare_actors(&actors[0], &actors[1]);
            if (!same_bits(&motions[0], &motions[1], sizeof *motions))
                COMPLAIN("the motions differ");
        }
        failures += conclude(seed, graphs[0].graph, &frame);
        for (int i = 0; i < 2; i++) {
            destroy_actor(&actors[i]);
            sinew_graph_release(graphs[i].graph);
        }
    }
    assert_int_equal(failures, 0);
    assert_true(updates >= seed_count * FRAMES);
}

static int make_models(void **state) {
    (void)state;
    sinew_allocator allocator = tallying_allocator(&memory);
    for (uint32_t i = 0; i < MODELS; i++) models[i] = generate_model(i, &allocator);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = strtoull(argv[1], NULL, 10);
        seed_count = strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_plain_evaluator),
                                       cmocka_unit_test(a_reload_changes_no_bit),
                                       cmocka_unit_test(watching_nodes_changes_no_bit)};
    int failed = cmocka_run_group_tests(tests, make_models, NULL);
    for (uint32_t i = 0; i < MODELS; i++) sinew_model_release(models[i]);
    if (!failed && memory.live) fprintf(stderr, "%ld blocks were never freed\n", (long)memory.live);
    return failed || memory.live;
}
