/* A tour of sinew: build a character, export and import it, animate a scene, and time a crowd. */
#include "demo_support.h"

#include <mannequin.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES = 106, STRIDES_PER_LAP = 5, CROWD = 10000 };

/* Names are looked up once, never per frame. */
typedef struct character {
    const sinew_mesh *mesh;
    const sinew_clip *idle, *walk, *run, *wave, *attack, *hit;
    sinew_mask *waving_bones;
} character;

/* 1. The mannequin goes out as glTF and comes back as your own file would: compressed. */
static sinew_model *export_and_import(const char *path) {
    sinew_model *built, *imported;
    check(mannequin_create(&built, &last_error));
    check(sinew_save_glb(built, path, NULL, &last_error));
    check(sinew_load(path, NULL, &imported, &last_error));

    printf("%s: %.0f kB, %u bones\n", path, file_kilobytes(path),
           sinew_mesh_bone_count(sinew_model_mesh(imported)));
    printf("  clip     length     exact  compressed    error\n");
    for (uint32_t i = 0; i < sinew_model_clip_count(imported); i++) {
        const sinew_clip *clip = sinew_model_clip(imported, i);
        sinew_clip_info exact = sinew_clip_get_info(sinew_model_clip(built, i));
        sinew_clip_info compressed = sinew_clip_get_info(clip);
        printf("  %-7s %5.2f s %6.1f kB %8.1f kB %5.2f mm\n", sinew_clip_name(clip),
               sinew_clip_duration(clip), (double)exact.bytes / 1000,
               (double)compressed.bytes / 1000, compressed.error * 1000);
    }
    sinew_model_release(built);
    return imported;
}

static const sinew_clip *find_clip(const sinew_model *model, const char *name) {
    const sinew_clip *clip = sinew_model_find_clip(model, name, &last_error);
    if (!clip) check(last_error.code);
    return clip;
}

static character character_from(const sinew_model *model) {
    character c = {.mesh = sinew_model_mesh(model),
                   .idle = find_clip(model, "idle"),
                   .walk = find_clip(model, "walk"),
                   .run = find_clip(model, "run"),
                   .wave = find_clip(model, "wave"),
                   .attack = find_clip(model, "attack"),
                   .hit = find_clip(model, "hit")};
    if (sinew_mesh_bone_count(c.mesh) > MAX_BONES || sinew_mesh_morph_count(c.mesh) > MAX_MORPHS)
        check(
            sinew_error_set(&last_error, SINEW_ERROR_LIMIT, "the mannequin has outgrown an actor"));

    sinew_mask_branch branches[] = {{"RightShoulder", 1, 0}, {"Neck", 0.7f, 0}};
    sinew_mask_desc mask = {
        .skeleton = sinew_mesh_skeleton(c.mesh), .branches = branches, .branch_count = 2};
    check(sinew_mask_create(&mask, &c.waving_bones, &last_error));
    return c;
}

/* 2. A plan is a few operations that describe a pose. Walk and run differ in length, so both play
 * at one phase, the share of a stride that has passed, and their feet land together. */
static void plan_gait(const character *c, double phase, float run_weight, sinew_op ops[2]) {
    phase -= floor(phase);
    ops[0] = sinew_op_clip(c->walk, phase * sinew_clip_duration(c->walk), 1 - run_weight);
    ops[1] = sinew_op_clip(c->run, phase * sinew_clip_duration(c->run), run_weight);
}

/* Eases from 0 to 1 and back between two times, taking `fade` at each end. */
static float window(double time, double start, double end, double fade) {
    double x = fmax(0, fmin(1, fmin(time - start, end - time) / fade));
    return (float)(x * x * (3 - 2 * x));
}

/* An action that fades in over idle, and out again. */
static void plan_action(const character *c, const sinew_clip *action, double time,
                        double idle_phase, sinew_op ops[2]) {
    float weight = window(time, -0.1, sinew_clip_duration(action) + 0.1, 0.2);
    ops[0] = sinew_op_clip(c->idle, fmod(idle_phase, 1) * sinew_clip_duration(c->idle), 1 - weight);
    ops[1] = sinew_op_clip(action, time, weight);
}

/* A layer over the operations before it: the mask picks the bones, and the smile comes along. */
static void plan_wave(const character *c, double time, sinew_op ops[3]) {
    ops[0] = sinew_op_begin();
    ops[1] = sinew_op_clip(c->wave, 1.25 * time, 1);
    ops[2] = sinew_op_layer(c->waving_bones, window(time, 0, 1.9, 0.35));
}

/* 3. Evaluating turns plans into matrices and morph weights, for any number of characters. */
static void pose_actors(const character *c, sinew_evaluator *evaluator, double time, double lap,
                        double phase, shot *out) {
    sinew_op ops[ACTOR_COUNT][5];
    plan_gait(c, phase, out->run_weight, ops[0]);
    plan_wave(c, time, ops[0] + 2);
    plan_action(c, c->attack, time - 2.02, lap, ops[1]);
    plan_action(c, c->hit, time - 2.44, lap + 0.4, ops[2]);
    plan_wave(c, time - 0.2, ops[2] + 2);
    const uint32_t op_counts[ACTOR_COUNT] = {5, 2, 5};

    sinew_evaluation evaluations[ACTOR_COUNT];
    for (int i = 0; i < ACTOR_COUNT; i++)
        evaluations[i] = (sinew_evaluation){.mesh = c->mesh,
                                            .ops = ops[i],
                                            .op_count = op_counts[i],
                                            .model = out->actors[i].model,
                                            .morph_weights = out->actors[i].morph_weights};
    check(sinew_evaluate(evaluator, evaluations, ACTOR_COUNT, &last_error));
}

/* One mannequin walks, runs and walks again, while two others spar. */
static void film_a_lap(const character *c, const char *path) {
    sinew_evaluator *evaluator;
    check(sinew_evaluator_create(NULL, &evaluator, &last_error));
    shot *shots = allocate(FRAMES, sizeof *shots);

    /* Running weighs a half on average, so this time step makes the film loop on a whole stride. */
    double walk_time = sinew_clip_duration(c->walk), run_time = sinew_clip_duration(c->run);
    double dt = STRIDES_PER_LAP / (0.5 / walk_time + 0.5 / run_time) / FRAMES;
    double phase = 0, distance = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        double lap = (double)frame / FRAMES;
        float run = window(lap, 0.28, 1, 0.22);
        shots[frame].run_weight = run;
        shots[frame].distance = distance;
        pose_actors(c, evaluator, frame * dt, lap, phase, &shots[frame]);

        /* Moving by the blended length of a stride keeps the feet from sliding. */
        double strides = dt * ((1 - run) / walk_time + run / run_time);
        phase += strides;
        distance += strides * ((1 - run) * MANNEQUIN_WALK_SPEED * walk_time +
                               run * MANNEQUIN_RUN_SPEED * run_time);
    }
    save_film(c->mesh, shots, FRAMES, distance, path);
    printf("%s: %.0f kB, %d frames\n", path, file_kilobytes(path), FRAMES);
    sinew_free(NULL, shots);
    sinew_evaluator_destroy(evaluator);
}

/* 4. A crowd is the same call with a longer array. Each has its own phase and blend. */
static void time_a_crowd(const character *c, uint32_t threads) {
    sinew_evaluator *evaluator;
    check(sinew_evaluator_create(&(sinew_evaluator_desc){.threads = threads}, &evaluator,
                                 &last_error));
    size_t bones = sinew_mesh_bone_count(c->mesh);
    sinew_matrix *matrices = allocate(CROWD * bones, sizeof *matrices);
    sinew_op *ops = allocate(CROWD, 2 * sizeof *ops);
    sinew_evaluation *crowd = allocate(CROWD, sizeof *crowd);
    for (size_t i = 0; i < CROWD; i++)
        crowd[i] = (sinew_evaluation){
            .mesh = c->mesh, .ops = ops + 2 * i, .op_count = 2, .model = matrices + i * bones};

    double best = INFINITY;
    for (int frame = 0; frame < 30; frame++) {
        double start = seconds_now();
        for (int i = 0; i < CROWD; i++)
            plan_gait(c, 0.618034 * i + frame / 60.0, ((float)i + 0.5f) / CROWD, ops + 2 * i);
        check(sinew_evaluate(evaluator, crowd, CROWD, &last_error));
        best = fmin(best, seconds_now() - start);
    }
    printf("  %2u %-7s %6.2f ms a frame, %4.0f ns a character\n", threads,
           threads == 1 ? "thread" : "threads", best * 1e3, best * 1e9 / CROWD);
    sinew_free(NULL, crowd);
    sinew_free(NULL, ops);
    sinew_free(NULL, matrices);
    sinew_evaluator_destroy(evaluator);
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        bool asked = argc == 2 && strcmp(argv[1], "--help") == 0;
        fputs("usage: sinew-demo [FOLDER]\nWrites mannequin.glb and demo.gif, and times a crowd.\n",
              asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    if (argc == 2) {
        enter_folder(argv[1]);
        printf("Writing to %s\n", argv[1]);
    }
    sinew_model *model = export_and_import("mannequin.glb");
    character c = character_from(model);
    film_a_lap(&c, "demo.gif");

    printf("A crowd of %d, each blending walk and run (%s, best of 30 frames):\n", CROWD,
           sinew_isa_name(sinew_isa_best()));
    time_a_crowd(&c, 1);
    if (sinew_processor_count() > 1) time_a_crowd(&c, sinew_processor_count());

    sinew_mask_release(c.waving_bones);
    sinew_model_release(model);
    return 0;
}
