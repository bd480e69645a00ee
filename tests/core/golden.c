/* Builds the scene, packs it, animates and skins a crowd, and checks that all of it has one hash on
 * every instruction set and thread count, and in a hostile floating-point mode. A second hash does
 * the same for a world of characters whose graph has every kind of node, and a third for one with
 * notifies, montages, markers, root motion and warping. A fourth is the crowd's, however its frames
 * are run, a fifth is of avatars, a sixth of the solvers and a seventh of compact clips. They
 * change only when results are meant to.
 *
 *     sinew-golden                  checks them all
 *     sinew-golden quick            checks each just once on each instruction set, for slow builds
 *     sinew-golden save FILE        runs half of the crowd's frames, and saves every character
 *     sinew-golden continue FILE    runs the rest from that file, which another build may have
 * written
 */
#include "crowd.h"
#include "digest.h"
#include "gym.h"
#include "troupe.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#define GOLDEN UINT64_C(0x580079f6193bbb2c)
#define GOLDEN_COMPACT UINT64_C(0x4ba06593a495e80e)
#define GOLDEN_GRAPHS UINT64_C(0x767b54584e5af99e)
#define GOLDEN_EVENTS UINT64_C(0xd502b168c808f9b1)

enum { PLANS = 333, CAST = 48, FRAMES = 40 };

typedef struct character {
    sinew_op ops[SCENE_MOST_OPS];
    sinew_matrix model[SCENE_MOST_BONES], skin[SCENE_JOINTS];
    float morphs[SCENE_MORPHS];
} character;

static void absorb_pack(uint64_t *hash, const sinew_model *model) {
    size_t size = sinew_pack_size(model);
    void *pack = malloc(size);
    must(pack && !sinew_pack_write(model, pack, size, &show_error));
    absorb(hash, pack, size);
    free(pack);
}

static void absorb_character(uint64_t *hash, const sinew_mesh *mesh, const character *c,
                             sinew_isa isa) {
    sinew_vec3 vertices[2][SCENE_VERTICES];
    sinew_skinning skinning = {.mesh = mesh,
                               .isa = isa,
                               .skin_matrices = c->skin,
                               .morph_weights = c->morphs,
                               .positions = vertices[0],
                               .normals = vertices[1]};
    must(!sinew_skin_vertices(&skinning, &show_error));
    sinew_box bounds = sinew_mesh_bounds(mesh, c->model, c->morphs);
    sinew_matrix socket = sinew_socket_matrix(mesh, 0, c->model);
    absorb(hash, c->model, sizeof c->model);
    absorb(hash, c->skin, sizeof c->skin);
    absorb(hash, c->morphs, sizeof c->morphs);
    absorb(hash, vertices, sizeof vertices);
    absorb(hash, &bounds, sizeof bounds);
    absorb(hash, &socket, sizeof socket);
}

static void enter_hostile_mode(void) {
    fesetround(FE_UPWARD);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040); /* Flush denormals, going in and coming out. */
#endif
}

/* MinGW's fesetenv would leave SSE as it is. */
static void leave_hostile_mode(void) {
    fesetround(FE_TONEAREST);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() & ~0x8040u);
#endif
}

static uint64_t run_plans(const scene *s, sinew_isa isa, uint32_t threads, bool hostile) {
    character *planned = calloc(PLANS, sizeof *planned);
    sinew_evaluation evaluations[PLANS];
    must(planned);
    rng r = {2};
    for (uint32_t i = 0; i < PLANS; i++) {
        int mesh = i % 50 < 29 ? MESH_PLAIN : MESH_OTHER;
        evaluations[i] = (sinew_evaluation){
            .mesh = s->meshes[mesh],
            .ops = planned[i].ops,
            .op_count = scene_plan(s, i % 7 ? s->compressed : s->exact, &r, planned[i].ops),
            .model = planned[i].model,
            .skin_matrices = planned[i].skin,
            .morph_weights = planned[i].morphs,
            .bones = i % 9 ? NULL : s->bone_sets[mesh]};
    }

    if (hostile) enter_hostile_mode();
    sinew_evaluator *evaluator;
    sinew_evaluator_desc desc = {.threads = threads, .isa = isa};
    must(!sinew_evaluator_create(&desc, &evaluator, &show_error));
    must(!sinew_evaluate(evaluator, evaluations, PLANS, &show_error));
    sinew_evaluator_destroy(evaluator);

    uint64_t hash = EMPTY_HASH;
    absorb_pack(&hash, s->model);
    for (uint32_t i = 0; i < PLANS; i++)
        absorb_character(&hash, evaluations[i].mesh, &planned[i], isa);
    leave_hostile_mode();
    free(planned);
    return hash;
}

static uint64_t run_compact(const scene *s, sinew_isa isa, uint32_t threads, bool hostile) {
    scene own = *s;
    sinew_compress_options options = {.tolerance = 2e-3f, .compact = true, .threads = threads};
    if (hostile) enter_hostile_mode();
    must(!sinew_clips_compress((const sinew_clip *const *)s->exact, SCENE_CLIPS, &options,
                               own.compressed, &show_error));
    leave_hostile_mode();
    must(sinew_clip_get_info(own.compressed[CLIP_GENTLE]).compact);
    uint64_t hash = run_plans(&own, isa, threads, hostile);
    for (int i = 0; i < SCENE_CLIPS; i++) {
        uint64_t bytes = sinew_clip_hash(own.compressed[i]);
        absorb(&hash, &bytes, sizeof bytes);
        sinew_clip_release(own.compressed[i]);
    }
    return hash;
}

static void absorb_poses(uint64_t *hash, const sinew_character *cast) {
    for (int i = 0; i < CAST; i++) {
        uint32_t bones = sinew_mesh_bone_count(sinew_character_mesh(cast[i]));
        absorb(hash, sinew_character_matrices(cast[i]), bones * sizeof(sinew_matrix));
        absorb(hash, sinew_character_morph_weights(cast[i]), SCENE_MORPHS * sizeof(float));
    }
}

static void absorb_frame(uint64_t *hash, sinew_world *world, const sinew_character *cast) {
    absorb_poses(hash, cast);
    for (sinew_event event; sinew_world_poll(world, &event);) {
        uint32_t numbers[] = {event.type, event.interrupted, event.character.index};
        absorb(hash, numbers, sizeof numbers);
        absorb_text(hash, event.machine);
        absorb_text(hash, event.name);
        absorb_text(hash, event.from);
    }
}

/* A graph, what the game does with it, and what is hashed of a frame. */
typedef struct show {
    sinew_graph *(*make_graph)(const scene *s);
    void (*give_cue)(sinew_character c, sinew_character star, const cue *q);
    void (*absorb_frame)(uint64_t *hash, sinew_world *world, const sinew_character *cast);
} show;

static uint64_t run_world(const scene *s, const show *own, sinew_world_desc world_desc,
                          bool hostile) {
    /* Drawn first, as this file's own arithmetic would follow the hostile mode. */
    static cue cues[FRAMES][CAST];
    static const double steps[] = {0.05, 0.016, 0.033, 0, 0.05, 0.1, 1e-6, 0.021, 0.04, 0.07};
    rng r = {3};
    for (int i = 0; i < FRAMES * CAST; i++) cues[i / CAST][i % CAST] = draw_cue(&r);

    if (hostile) enter_hostile_mode();
    sinew_graph *graph = own->make_graph(s);
    sinew_world *world;
    must(!sinew_world_create(&world_desc, &world, &show_error));
    sinew_character cast[CAST];
    for (uint32_t i = 0; i < CAST; i++) {
        sinew_character_desc desc = {
            .graph = graph, .mesh = s->meshes[i % 3 ? MESH_OTHER : MESH_PLAIN], .seed = i};
        must(!sinew_character_create(world, &desc, &cast[i], &show_error));
    }
    uint64_t hash = EMPTY_HASH;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < CAST; i++) own->give_cue(cast[i], cast[0], &cues[frame][i]);
        must(!sinew_world_step(world, frame == 25 ? 3.7 : steps[frame % 10], &show_error));
        own->absorb_frame(&hash, world, cast);
    }
    sinew_world_destroy(world);
    sinew_graph_release(graph);
    leave_hostile_mode();
    return hash;
}

static uint64_t run_graphs(const scene *s, sinew_isa isa, uint32_t threads, bool hostile) {
    return run_world(s, &(show){make_graph, give_cue, absorb_frame},
                     (sinew_world_desc){.threads = threads, .isa = isa}, hostile);
}

static void absorb_eventful_frame(uint64_t *hash, sinew_world *world, const sinew_character *cast) {
    absorb_poses(hash, cast);
    for (int i = 0; i < CAST; i++) {
        sinew_transform travel[2];
        must(!sinew_character_peek_motion(cast[i], &travel[0], &show_error) &&
             !sinew_character_apply_motion(cast[i], &travel[1], &show_error));
        absorb(hash, travel, sizeof travel);
    }
    for (sinew_event event; sinew_world_poll(world, &event);) {
        uint32_t numbers[] = {event.type, event.reason, event.character.index};
        double times[] = {event.weight, event.time, event.duration, event.dt};
        absorb(hash, numbers, sizeof numbers);
        absorb(hash, times, sizeof times);
        absorb_text(hash, event.name);
        absorb_text(hash, event.source);
        absorb_text(hash, event.section);
        absorb_text(hash, sinew_item_text(event.payload));
    }
}

static uint64_t run_events(const scene *s, sinew_isa isa, uint32_t threads, bool hostile) {
    return run_world(s, &(show){make_eventful_graph, give_eventful_cue, absorb_eventful_frame},
                     (sinew_world_desc){.threads = threads, .isa = isa}, hostile);
}

static uint64_t run_cast(uint64_t (*run)(sinew_world_desc desc, void (*enter_mode)(void)),
                         sinew_isa isa, uint32_t threads, bool hostile) {
    uint64_t hash = run((sinew_world_desc){.threads = threads, .isa = isa},
                        hostile ? enter_hostile_mode : NULL);
    leave_hostile_mode();
    return hash;
}

static uint64_t run_avatars(const scene *s, sinew_isa isa, uint32_t threads, bool hostile) {
    (void)s;
    return run_cast(run_troupe, isa, threads, hostile);
}

static uint64_t run_solvers(const scene *s, sinew_isa isa, uint32_t threads, bool hostile) {
    (void)s;
    return run_cast(run_gym, isa, threads, hostile);
}

static int passed, failed;

static void judge(const char *part, sinew_isa isa, uint32_t threads, const char *how, uint64_t hash,
                  uint64_t golden) {
    bool ok = hash == golden;
    printf("%-6s %-6s %u threads, %s: %016" PRIx64 " %s\n", part, sinew_isa_name(isa), threads, how,
           hash, ok ? "ok" : "MISMATCH");
    passed += ok;
    failed += !ok;
}

static const uint32_t thread_counts[] = {1, 2, 8};

static void check_parts(const scene *s, sinew_isa isa, bool quick) {
    static const struct {
        const char *name;
        uint64_t (*run)(const scene *s, sinew_isa isa, uint32_t threads, bool hostile);
        uint64_t golden;
    } parts[] = {{"plans", run_plans, GOLDEN},
                 {"packed", run_compact, GOLDEN_COMPACT},
                 {"graphs", run_graphs, GOLDEN_GRAPHS},
                 {"events", run_events, GOLDEN_EVENTS},
                 {"avatar", run_avatars, GOLDEN_AVATARS},
                 {"solver", run_solvers, GOLDEN_SOLVERS}};
    for (size_t part = 0; part < sizeof parts / sizeof parts[0]; part++) {
        for (int i = 0; i < 6; i++) {
            if (quick && i != 3 + (int)((part + isa) % 3)) continue;
            uint32_t threads = thread_counts[i % 3];
            judge(parts[part].name, isa, threads, i >= 3 ? "hostile mode" : "default mode",
                  parts[part].run(s, isa, threads, i >= 3), parts[part].golden);
        }
    }
}

/* Each instruction set meets every thread count and every way, paired differently. */
static void check_crowd(const scene *s, sinew_isa isa, bool quick) {
    static const char *const ways[] = {"stepped", "in phases, hostile mode", "begun and ended"};
    for (uint32_t i = 0; i < CROWD_WAYS; i++) {
        if (quick && i != 1) continue;
        crowd_way way = (crowd_way)((i + isa) % CROWD_WAYS);
        crowd *c = crowd_create();
        if (way == IN_PHASES) enter_hostile_mode();
        crowd_open(c, s, (sinew_world_desc){.threads = thread_counts[i], .isa = isa});
        crowd_run(c, way, CROWD_FRAMES);
        leave_hostile_mode();
        judge("crowd", isa, thread_counts[i], ways[way], c->hash, GOLDEN_CROWD);
        if (!crowd_was_lively(c)) printf("too little happened in the crowd\n");
        failed += !crowd_was_lively(c);
        crowd_destroy(c);
    }
}

static void save_crowd(const scene *s, FILE *file) {
    crowd *c = crowd_create();
    crowd_open(c, s, (sinew_world_desc){0});
    crowd_run(c, STEPPED, CROWD_FRAMES / 2);
    crowd_write(c, file);
    crowd_destroy(c);
}

static void continue_crowd(const scene *s, FILE *file) {
    sinew_isa best = SINEW_ISA_SCALAR;
    for (sinew_isa isa = best; sinew_isa_name(isa); isa++) {
        if (sinew_isa_available(isa)) best = isa;
    }
    crowd *c = crowd_create();
    crowd_open(c, s, (sinew_world_desc){.threads = 2, .isa = best});
    crowd_read(c, file);
    crowd_run(c, STEPPED, CROWD_FRAMES);
    judge("crowd", best, 2, "continued from saves", c->hash, GOLDEN_CROWD);
    crowd_destroy(c);
}

int main(int argc, char **argv) {
    bool saves = argc == 3 && strcmp(argv[1], "save") == 0;
    bool continues = argc == 3 && strcmp(argv[1], "continue") == 0;
    bool quick = argc == 2 && strcmp(argv[1], "quick") == 0;
    if (argc > 1 && !saves && !continues && !quick) {
        fputs("usage: sinew-golden [quick | save FILE | continue FILE]\n", stderr);
        return 2;
    }
    FILE *file = argc > 2 ? fopen(argv[2], saves ? "wb" : "rb") : tmpfile();
    if (!file) {
        perror(argc > 2 ? argv[2] : "a temporary file");
        return 1;
    }
    scene s;
    must(!scene_create(&s, 1, NULL, &show_error));
    for (sinew_isa isa = SINEW_ISA_SCALAR; argc < 3 && sinew_isa_name(isa); isa++) {
        if (!sinew_isa_available(isa)) continue;
        check_parts(&s, isa, quick);
        check_crowd(&s, isa, quick);
    }
    if (!continues && !quick) save_crowd(&s, file);
    if (!saves && !quick && !fseek(file, 0, SEEK_SET)) continue_crowd(&s, file);
    scene_release(&s);
    fclose(file);
    if (!saves) printf("%d passed, %d failed\n", passed, failed);
    return failed || (!saves && !passed);
}
