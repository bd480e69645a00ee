/* The features of the frame together, in random orders: under each way to run a frame, and under a
 * watchful or failing allocator. */
#include "everything.h"
#include "figure.h"

enum { CAST = 12, FRAMES = 60, CALLS_IN_FRAME = 5 };

typedef enum call {
    SET_LOD,
    SHOW,
    PACE,
    PLACE,
    WEIGH,
    BUFFER,
    PERFORM,
    ENABLE,
    BOXES,
    GET_POSE,
    SNAPSHOT,
    EVALUATE,
    MORPH,
    PHYSICS,
    HAND_OFF,
    /* These allocate whenever they change something. */
    PIN,
    FOLLOW,
    SOURCE,
    RESET,
    RELOAD,
    LINK,
    POST_PROCESS,
    BUDGET,
    CREATE,
    DESTROY,
    CALL_COUNT
} call;

static struct { const sinew_graph *graphs[3], *layers, *post; } assets;

typedef struct troupe {
    sinew_world *world;
    sinew_character cast[CAST];
    const sinew_packet *packets[CAST];
    sinew_matrix skins[CAST][2][JOINT_COUNT];
    int open_windows;
    bool frail; /* Each call first fails at each of its allocations. */
    long refusals;
} troupe;

#define SMALL                                                                                    \
    PARAMS "lods: [{}, {without: [spine], rate: 2, interpolate: true}], curve_lods: {smile: "    \
           "{max_lod: 0}}, "                                                                     \
           "clips: {ramp: {loop: true, curves: {smile: [[0, 0], [1, 1]]}, notifies: [{name: w, " \
           "time: 0.1, duration: 0.6}]}}, "                                                      \
           "root: " SLOT(                                                                        \
               "{type: linked_layer, name: grip, inputs: {a: {type: blend, alpha: v, inputs: ["  \
               "@ramp, {type: copy_pose, source: twin}]}}}")

static void make_assets(void) {
    assets.graphs[0] = graph_of(LODS "%s", everything);
    assets.graphs[1] = graph_of(SMALL);
    assets.graphs[2] = graph_on(coat, SMALL);
    assets.layers =
        graph_of("layers: {grip: {type: blend, alpha: 0.5, inputs: [{type: input}, @ramp06]}}");
    assets.post = graph_of("max_lod: 1, root: {type: modify_bone, bone: tail, rotation: [9, 0, 0], "
                           "input: {type: input}}");
}

static sinew_result create(troupe *t, uint32_t who, uint32_t n) {
    sinew_character_desc desc = {.graph = assets.graphs[n % 3],
                                 .seed = who,
                                 .on_caller = n % 5 == 0,
                                 .between_ticks = n % 4 == 0};
    return sinew_character_create(t->world, &desc, &t->cast[who], NULL);
}

static sinew_result get_pose(sinew_character c) {
    static char memory[1 << 14];
    const sinew_mesh *mesh = sinew_character_exists(c) ? sinew_character_mesh(c) : coat;
    return sinew_character_get_pose(c, sinew_pose_init(mesh, memory, sizeof memory), NULL);
}

/* `n` is any number, from which the arguments come. */
static sinew_result make_call(troupe *t, call which, uint32_t who, uint32_t n) {
    sinew_character c = t->cast[who], other = n % 3 ? t->cast[n / 3 % CAST] : NOBODY;
    sinew_matrix boxes[BONE_COUNT];
    sinew_body body = {.bone = {HIP}, .position.x = 3, .rotation = yaw(n % 90), .weight = 0.5f};
    switch (which) {
    case SET_LOD:
        return sinew_character_set_lod(c, n % 3, NULL);
    case SHOW:
        return sinew_character_set_visible(c, n % 3, NULL);
    case PACE:
        return sinew_character_set_pacing(
            c, &(sinew_pacing){n % 5, n % 7, n / 5 % 4, n / 20 % 2, .evaluation_only = n % 11 == 0},
            NULL);
    case PLACE:
        return sinew_character_place(c, (sinew_transform){.translation.x = (float)(n % 9)}, n % 2,
                                     NULL);
    case WEIGH:
        return sinew_character_report_cost(c, n % 3, NULL);
    case BUFFER:
        return sinew_character_set_skin_buffer(c, t->skins[who][n % 2], NULL);
    case PERFORM:
        return sinew_montage_play(c, "ramp", NULL, NULL, NULL);
    case ENABLE:
        return sinew_character_enable_post_process(c, n % 2, NULL);
    case BOXES:
        return sinew_character_evaluate_bones(c, NULL, boxes, NULL);
    case GET_POSE:
        return get_pose(c);
    case SNAPSHOT:
        return sinew_character_snapshot(c, "held", NULL, NULL);
    case EVALUATE:
        return sinew_character_evaluate(c, NULL);
    case MORPH:
        return n % 2 ? sinew_character_override_morph(c, "smile", 3, NULL)
                     : sinew_character_clear_morph_override(c, "smile", NULL);
    case PHYSICS:
        return sinew_character_blend_physics(c, &body, 1, NULL);
    case HAND_OFF:
        sinew_packet_release(t->packets[who]);
        return sinew_character_hand_off(c, &t->packets[who], NULL);
    case PIN:
        return sinew_character_pin_bone(c, "tail", n % 2, NULL);
    case FOLLOW:
        return sinew_character_follow(c, other, NULL);
    case SOURCE:
        return sinew_character_set_pose_source(c, "twin", other, NULL);
    case RESET:
        return sinew_character_reset(c, NULL);
    case RELOAD:
        return sinew_character_set_graph(c, assets.graphs[n % 3], NULL);
    case LINK:
        return n % 2 ? sinew_character_link_layers(c, "g", assets.layers, 0.1, NULL)
                     : sinew_character_unlink_layers(c, "g", 0, NULL);
    case POST_PROCESS:
        return sinew_world_set_post_process(t->world, coat, n % 2 ? assets.post : NULL, NULL);
    case BUDGET:
        return sinew_world_set_budget(
            t->world, n % 2 ? &(sinew_budget){.seconds = 2, .max_rate = 4} : NULL, NULL);
    case CREATE:
        for (who = 0; who < CAST && sinew_character_exists(t->cast[who]);) who++;
        return who < CAST ? create(t, who, n) : SINEW_OK;
    default:
        sinew_character_destroy(c);
        return SINEW_OK;
    }
}

static void count_windows(const sinew_event *event, void *user) {
    ((troupe *)user)->open_windows +=
        (event->type == SINEW_EVENT_BEGIN) - (event->type == SINEW_EVENT_END);
}

static void open_troupe(troupe *t, uint32_t threads) {
    *t = (troupe){0};
    sinew_world_desc desc = {threads, .allocator = &stage.allocator, .on_event = count_windows,
                             .user = t};
    expect_ok(sinew_world_create(&desc, &t->world, &last_error));
    for (uint32_t i = 0; i < CAST; i++) expect_ok(create(t, i, i));
}

static void close_troupe(troupe *t) {
    sinew_world_destroy(t->world);
    assert_int_equal(t->open_windows, 0);
    for (uint32_t i = 0; i < CAST; i++) sinew_packet_release(t->packets[i]);
}

/* Sets `result` to that of the first try that is not refused for lack of memory. */
#define PERSIST(t, result, attempt)                                            \
    for (long at = 1;; at++, (t)->refusals++) {                                \
        stage.memory.fail_at = (t)->frail ? stage.memory.allocations + at : 0; \
        (result) = (attempt);                                                  \
        stage.memory.fail_at = 0;                                              \
        if ((result) != SINEW_ERROR_OUT_OF_MEMORY) break;                      \
    }

typedef enum driving { STEP, PHASES, BEGIN_AND_END, CALLS_INSIDE } driving;

static void make_calls(troupe *t, rng *r, call limit, bool inside) {
    for (int i = 0; i < CALLS_IN_FRAME; i++) {
        call which = (call)rng_below(r, limit);
        uint32_t who = rng_below(r, CAST), n = rng_below(r, 1 << 20);
        /* Inside a frame these wait for its end, and so would come after the other calls. */
        if (inside && (which == RESET || which == DESTROY || which == FOLLOW)) continue;
        sinew_result result;
        PERSIST(t, result, make_call(t, which, who, n))
        assert_int_not_equal(result, SINEW_ERROR_BUSY);
    }
}

static void run_frame(troupe *t, driving how, uint32_t seed, uint32_t frame, call limit) {
    rng r = {(uint64_t)seed << 32 | frame};
    for (uint32_t i = 0; i < CAST; i++) {
        if (sinew_character_exists(t->cast[i])) drive(t->cast[i], seed + i, frame);
    }
    make_calls(t, &r, limit, false);
    sinew_result result;
    PERSIST(t, result,
            (how == STEP     ? sinew_world_step
             : how == PHASES ? sinew_world_update
                             : sinew_world_begin)(t->world, 0.04, &last_error))
    expect_ok(result);
    if (how == PHASES) {
        expect_ok(sinew_world_evaluate(t->world, &last_error));
        expect_ok(sinew_world_finish(t->world, &last_error));
    }
    if (how == CALLS_INSIDE) make_calls(t, &r, limit, true);
    if (how >= BEGIN_AND_END) expect_ok(sinew_world_end(t->world, &last_error));
    if (how != CALLS_INSIDE) make_calls(t, &r, limit, true);
    PERSIST(t, result, sinew_world_interpolate(t->world, 0.5f, &last_error))
    expect_ok(result);
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* NULL if they are the same. */
static const char *difference(const troupe *a, const troupe *b, uint32_t who) {
    const sinew_mesh *mesh = sinew_character_mesh(a->cast[who]);
    if (mesh != sinew_character_mesh(b->cast[who])) return "mesh";
    if (!mesh) return NULL;
    if (!same_bytes(sinew_character_matrices(a->cast[who]), sinew_character_matrices(b->cast[who]),
                    sinew_mesh_bone_count(mesh) * sizeof(sinew_matrix)))
        return "pose";
    if (!same_bytes(sinew_character_morph_weights(a->cast[who]),
                    sinew_character_morph_weights(b->cast[who]), sizeof(float[2])))
        return "morphs";
    return a->open_windows == b->open_windows ? NULL : "windows";
}

static void expect_the_same_as_steps(driving how, uint32_t threads, bool frail, uint32_t seeds) {
    static troupe plain, other;
    make_assets();
    for (uint32_t seed = 0; seed < seeds; seed++) {
        open_troupe(&plain, 0);
        open_troupe(&other, threads);
        other.frail = frail;
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            run_frame(&plain, STEP, seed, frame, CALL_COUNT);
            run_frame(&other, how, seed, frame, CALL_COUNT);
            for (uint32_t who = 0; who < CAST; who++) {
                const char *what = difference(&plain, &other, who);
                if (what) fail_msg("seed %u, frame %u, character %u: %s", seed, frame, who, what);
            }
        }
        assert_int_equal(other.refusals > 100, frail);
        close_troupe(&plain);
        close_troupe(&other);
    }
}

enum { SEEDS = 8 };

static void phases_equal_a_step(void **state) {
    (void)state;
    expect_the_same_as_steps(PHASES, 0, false, SEEDS);
}

static void begin_and_end_equal_a_step(void **state) {
    (void)state;
    expect_the_same_as_steps(BEGIN_AND_END, 3, false, SEEDS);
}

static void calls_inside_a_frame_equal_calls_after_it(void **state) {
    (void)state;
    expect_the_same_as_steps(CALLS_INSIDE, 3, false, SEEDS);
}

static void a_call_that_runs_out_of_memory_changes_nothing(void **state) {
    (void)state;
    expect_the_same_as_steps(BEGIN_AND_END, 0, true, SEEDS / 2);
}

static void alternating_buffers_always_hold_what_a_packet_does(void **state) {
    (void)state;
    static troupe t;
    make_assets();
    open_troupe(&t, 0);
    for (uint32_t frame = 0; frame < 4 * FRAMES; frame++) {
        rng r = {frame};
        make_calls(&t, &r, CALL_COUNT, false);
        for (uint32_t who = 0; who < CAST; who++) make_call(&t, BUFFER, who, frame);
        expect_ok(sinew_world_step(t.world, 0.04, &last_error));
        for (uint32_t who = 0; who < CAST; who++) {
            if (make_call(&t, HAND_OFF, who, 0)) continue;
            const sinew_packet *packet = t.packets[who];
            if (!same_bytes(packet->current.skin_matrices, t.skins[who][frame % 2],
                            sinew_mesh_joint_count(packet->mesh) * sizeof(sinew_matrix)))
                fail_msg("frame %u, character %u", frame, who);
        }
    }
    close_troupe(&t);
}

static void steady_frames_allocate_nothing(void **state) {
    (void)state;
    static troupe t;
    make_assets();
    open_troupe(&t, 2);
    expect_ok(make_call(&t, POST_PROCESS, 0, 1));
    expect_ok(make_call(&t, BUDGET, 0, 1));
    expect_ok(make_call(&t, FOLLOW, 2, 1));
    expect_ok(make_call(&t, SOURCE, 1, 10));
    expect_ok(make_call(&t, PIN, 3, 1));
    for (uint32_t frame = 0; frame < 300; frame++) run_frame(&t, CALLS_INSIDE, 0, frame, PIN);
    long allocations = stage.memory.allocations;
    for (uint32_t frame = 300; frame < 800; frame++)
        run_frame(&t, (driving)(frame % 4), 0, frame, PIN);
    assert_int_equal(stage.memory.allocations, allocations);
    close_troupe(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(phases_equal_a_step),
        FIGURE_TEST(begin_and_end_equal_a_step),
        FIGURE_TEST(calls_inside_a_frame_equal_calls_after_it),
        FIGURE_TEST(a_call_that_runs_out_of_memory_changes_nothing),
        FIGURE_TEST(alternating_buffers_always_hold_what_a_packet_does),
        FIGURE_TEST(steady_frames_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
