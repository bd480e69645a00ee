/* A tour of sinew: build a character, export and import it, drive it with a graph, and time a
 * crowd. */
#include "../common/workers.h"
#include "demo_support.h"

#include <mannequin.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES = 100, CROWD = 10000 };
#define DT (1.0 / FRAMES_PER_SECOND)
#define GRAVITY 9.8

/* 1. The mannequin goes out as glTF and comes back as your own file would: compressed. */
static void export_and_import(const char *path) {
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
    sinew_model_release(imported);
}

/* 2. The graph file names its model, so the two go side by side. */
static sinew_graph *load_graph(const char *path) {
    sinew_graph *graph;
    copy_file(LOCOMOTION_GRAPH, path);
    check(sinew_load_graph(path, NULL, &graph, &last_error));
    printf("%s: %zu bytes of state a character\n", path, sinew_graph_state_size(graph));
    return graph;
}

/* 3. The game moves its bodies and tells their characters what they are doing. */
typedef struct body {
    sinew_character character;
    double speed, distance, rise, height;
} body;

static void move(body *b) {
    b->distance += b->speed * DT;
    b->height = fmax(0, b->height + (b->rise - GRAVITY * DT / 2) * DT);
    b->rise = b->height > 0 ? b->rise - GRAVITY * DT : 0;
    check(sinew_character_set_float(b->character, "speed", (float)b->speed, &last_error));
    check(sinew_character_set_bool(b->character, "grounded", b->height == 0, &last_error));
}

/* A standing jump crouches first, so the graph says when the feet leave the ground. */
static void on_event(const sinew_event *event, void *user) {
    body *b = event->character_user;
    if (event->type == SINEW_EVENT_STATE_ENTERED && strcmp(event->name, "air") == 0 &&
        b->height == 0)
        b->rise = MANNEQUIN_JUMP_SPEED;
    (void)user;
}

/* What the players press on each frame of the film. */
static void control(body *bodies, int frame) {
    sinew_character runner = bodies[RUNNER].character, boxer = bodies[BOXER].character,
                    jumper = bodies[JUMPER].character;
    double goal = frame >= 32 && frame < 78 ? MANNEQUIN_RUN_SPEED : MANNEQUIN_WALK_SPEED;
    bodies[RUNNER].speed += fmax(-4 * DT, fmin(5 * DT, goal - bodies[RUNNER].speed));
    check(sinew_character_set_bool(runner, "waving", frame < 32, &last_error));
    if (frame == 44) check(sinew_character_trigger(runner, "jump", &last_error));

    if (frame == 10) check(sinew_character_trigger(jumper, "jump", &last_error));
    if (frame == 72) check(sinew_character_trigger(jumper, "hit", &last_error));

    /* The boxer has no graph, and is played by name. */
    sinew_play_options once = {.fade = 0.2}, looping = {.fade = 0.2, .loop = SINEW_LOOP_ALWAYS};
    if (frame == 61) check(sinew_character_play(boxer, "attack", &once, &last_error));
    if (frame == 93) check(sinew_character_play(boxer, "idle", &looping, &last_error));
}

/* 4. After a step, each character has the matrices and morph weights that a renderer needs. */
static void record(const body *bodies, shot *out) {
    for (int i = 0; i < ACTOR_COUNT; i++) {
        sinew_character character = bodies[i].character;
        const sinew_mesh *mesh = sinew_character_mesh(character);
        actor *a = &out->actors[i];
        if (sinew_mesh_bone_count(mesh) > MAX_BONES || sinew_mesh_morph_count(mesh) > MAX_MORPHS)
            check(sinew_error_set(&last_error, SINEW_ERROR_LIMIT,
                                  "the mannequin has outgrown an actor"));
        memcpy(a->model, sinew_character_matrices(character),
               sinew_mesh_bone_count(mesh) * sizeof *a->model);
        memcpy(a->morph_weights, sinew_character_morph_weights(character),
               sinew_mesh_morph_count(mesh) * sizeof *a->morph_weights);
        a->height = (float)bodies[i].height;
    }
    sinew_state_info state;
    check(sinew_character_get_state(bodies[RUNNER].character, "body", NULL, &state, &last_error));
    out->state = state.name;
    out->speed = bodies[RUNNER].speed;
    out->distance = bodies[RUNNER].distance;
}

static void film_a_lap(const sinew_graph *graph, const char *path) {
    sinew_world *world;
    check(sinew_world_create(&(sinew_world_desc){.on_event = on_event}, &world, &last_error));
    body bodies[ACTOR_COUNT] = {0};
    for (int i = 0; i < ACTOR_COUNT; i++) {
        sinew_character_desc desc = {.graph = graph, .user = &bodies[i]};
        if (i == BOXER) desc = (sinew_character_desc){.model = sinew_graph_model(graph)};
        check(sinew_character_create(world, &desc, &bodies[i].character, &last_error));
    }

    /* The second lap starts as it ends, so that is the one to keep. */
    shot *shots = allocate(FRAMES, sizeof *shots);
    for (int frame = 0; frame < 2 * FRAMES; frame++) {
        if (frame == FRAMES) bodies[RUNNER].distance = 0;
        control(bodies, frame % FRAMES);
        check(sinew_world_step(world, DT, &last_error));
        move(&bodies[RUNNER]);
        move(&bodies[JUMPER]);
        record(bodies, &shots[frame % FRAMES]);
    }
    save_film(sinew_model_mesh(sinew_graph_model(graph)), shots, FRAMES, bodies[RUNNER].distance,
              path);
    printf("%s: %.0f kB, %d frames\n", path, file_kilobytes(path), FRAMES);
    sinew_free(NULL, shots);
    sinew_world_destroy(world);
}

/* 5. A crowd is the same world with more characters. Each has its own speed. */
static void time_a_crowd(const sinew_graph *graph, uint32_t threads) {
    sinew_world *world;
    check(sinew_world_create(&(sinew_world_desc){.threads = threads}, &world, &last_error));
    for (int i = 0; i < CROWD; i++) {
        sinew_character character;
        float share = ((float)i + 0.5f) / CROWD;
        float speed = (1 - share) * MANNEQUIN_WALK_SPEED + share * MANNEQUIN_RUN_SPEED;
        check(sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &character,
                                     &last_error));
        check(sinew_character_set_float(character, "speed", speed, &last_error));
    }
    double best = INFINITY;
    for (int frame = 0; frame < 30; frame++) {
        double start = seconds_now();
        check(sinew_world_step(world, 1.0 / 60, &last_error));
        best = fmin(best, seconds_now() - start);
    }
    printf("  %2u %-7s %6.2f ms a frame, %4.0f ns a character\n", threads,
           threads == 1 ? "thread" : "threads", best * 1e3, best * 1e9 / CROWD);
    sinew_world_destroy(world);
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        bool asked = argc == 2 && strcmp(argv[1], "--help") == 0;
        fputs("usage: sinew-demo [FOLDER]\n"
              "Writes mannequin.glb, three graphs for it and demo.gif, and times a crowd.\n",
              asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    if (argc == 2) {
        enter_folder(argv[1]);
        printf("Writing to %s\n", argv[1]);
    }
    export_and_import("mannequin.glb");
    sinew_graph *graph = load_graph("locomotion.json");
    copy_file(COMBO_GRAPH, "combo.json"); /* These three are to try with the command. */
    copy_file(FEET_GRAPH, "feet.json");
    copy_file(REACH_GRAPH, "reach.json");
    film_a_lap(graph, "demo.gif");

    printf("A crowd of %d, each running that graph (%s, best of 30 frames):\n", CROWD,
           sinew_isa_name(sinew_isa_best()));
    time_a_crowd(graph, 1);
    if (most_workers() > 1) time_a_crowd(graph, most_workers());

    sinew_graph_release(graph);
    return 0;
}
