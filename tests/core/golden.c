/* Builds the scene, packs it, animates and skins a crowd, and checks that all of it has one hash on
 * every instruction set and thread count, and in a hostile floating-point mode. The hash changes
 * only when results are meant to. */
#include "scene.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#define GOLDEN UINT64_C(0x580079f6193bbb2c)

enum { CROWD = 333 };

typedef struct character {
    sinew_op ops[SCENE_MOST_OPS];
    sinew_matrix model[SCENE_MOST_BONES], skin[SCENE_JOINTS];
    float morphs[SCENE_MORPHS];
} character;

static sinew_error error;

static void must(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "sinew-golden: %s\n", error.message[0] ? error.message : "out of memory");
    exit(1);
}

static void absorb(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
}

static void absorb_pack(uint64_t *hash, const sinew_model *model) {
    size_t size = sinew_pack_size(model);
    void *pack = malloc(size);
    must(pack && !sinew_pack_write(model, pack, size, &error));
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
    must(!sinew_skin_vertices(&skinning, &error));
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

static uint64_t run(const scene *s, sinew_isa isa, uint32_t threads, bool hostile) {
    character *crowd = calloc(CROWD, sizeof *crowd);
    sinew_evaluation evaluations[CROWD];
    must(crowd);
    rng r = {2};
    for (uint32_t i = 0; i < CROWD; i++) {
        int mesh = i % 50 < 29 ? MESH_PLAIN : MESH_OTHER;
        evaluations[i] = (sinew_evaluation){
            .mesh = s->meshes[mesh],
            .ops = crowd[i].ops,
            .op_count = scene_plan(s, i % 7 ? s->compressed : s->exact, &r, crowd[i].ops),
            .model = crowd[i].model,
            .skin_matrices = crowd[i].skin,
            .morph_weights = crowd[i].morphs,
            .bones = i % 9 ? NULL : s->bone_sets[mesh]};
    }

    fenv_t usual;
    fegetenv(&usual);
    if (hostile) enter_hostile_mode();
    sinew_evaluator *evaluator;
    sinew_evaluator_desc desc = {.threads = threads, .isa = isa};
    must(!sinew_evaluator_create(&desc, &evaluator, &error));
    must(!sinew_evaluate(evaluator, evaluations, CROWD, &error));
    sinew_evaluator_destroy(evaluator);

    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    absorb_pack(&hash, s->model);
    for (uint32_t i = 0; i < CROWD; i++)
        absorb_character(&hash, evaluations[i].mesh, &crowd[i], isa);
    fesetenv(&usual);
    free(crowd);
    return hash;
}

int main(void) {
    static const uint32_t thread_counts[] = {1, 2, 8};
    scene s;
    must(!scene_create(&s, 1, NULL, &error));
    int passed = 0, failed = 0;
    for (sinew_isa isa = SINEW_ISA_SCALAR; sinew_isa_name(isa); isa++) {
        for (int i = 0; i < 6 && sinew_isa_available(isa); i++) {
            uint64_t hash = run(&s, isa, thread_counts[i % 3], i >= 3);
            printf("%-6s %u threads, %s mode: %016" PRIx64 " %s\n", sinew_isa_name(isa),
                   thread_counts[i % 3], i >= 3 ? "hostile" : "default", hash,
                   hash == GOLDEN ? "ok" : "MISMATCH");
            passed += hash == GOLDEN;
            failed += hash != GOLDEN;
        }
    }
    scene_release(&s);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
