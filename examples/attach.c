/* A small game that serves its own world to the viewer: two boxers who take turns. It prints an
 * address to open, and runs until Ctrl-C. */
#define _POSIX_C_SOURCE 200809L

#include <mannequin.h>
#include <signal.h>
#include <sinew/io.h>
#include <sinew/view.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>
#endif

#define DT (1.0 / 60)
enum { BOXERS = 2, FRAMES_A_TURN = 120 };

static sinew_error error;
static atomic_int stopping; /* Any thread may get the signal. */

static void check(sinew_result result) {
    if (result == SINEW_OK) return;
    fprintf(stderr, "sinew-attach: %s\n", error.message);
    exit(1);
}

static void stop(int number) {
    (void)number;
    stopping = 1;
}

static sinew_character add_boxer(sinew_world *world, const sinew_graph *graph, float side) {
    sinew_character boxer;
    sinew_transform place = sinew_transform_identity();
    place.translation.x = -0.5f * side;
    place.rotation = sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, side * SINEW_PI / 2);
    check(sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &boxer, &error));
    check(sinew_character_place(boxer, place, true, &error));
    return boxer;
}

static void run_frame(sinew_world *world, const sinew_character *boxers, sinew_view *view) {
    sinew_view_wishes wishes = sinew_view_get_wishes(view);
    if (wishes.paused && !wishes.steps) {
        sinew_view_idle(view);
        return;
    }
    /* The view's count of frames goes back with a rewind, so the turns do too. */
    uint64_t turn = wishes.frame / FRAMES_A_TURN;
    if (wishes.frame % FRAMES_A_TURN == 0) {
        check(sinew_montage_play(boxers[turn % BOXERS], "combo", NULL, NULL, &error));
        check(sinew_montage_play(boxers[(turn + 1) % BOXERS], "reel", NULL, NULL, &error));
    }
    check(sinew_world_step(world, DT * wishes.speed, &error));
    for (int i = 0; i < BOXERS; i++) check(sinew_character_apply_motion(boxers[i], NULL, &error));
    for (sinew_event event; sinew_world_poll(world, &event);) sinew_view_note_event(view, &event);
    sinew_view_update(view, DT * wishes.speed);
}

int main(void) {
    sinew_model *model;
    sinew_graph *graph;
    sinew_world *world;
    check(mannequin_create(&model, &error));
    check(sinew_load_graph(COMBO_GRAPH, &(sinew_graph_options){.model = model}, &graph, &error));
    check(sinew_world_create(NULL, &world, &error));
    sinew_character boxers[BOXERS] = {add_boxer(world, graph, 1), add_boxer(world, graph, -1)};

    sinew_view *view;
    sinew_view_desc desc = {.title = "Sparring", .can_pause = true, .can_rewind = true};
    check(sinew_view_create(&desc, &view, &error));
    check(sinew_view_watch(view, boxers[0], "hero", &error));
    check(sinew_view_watch(view, boxers[1], "rival", &error));
    check(sinew_view_set_crowd(view, boxers, BOXERS, &error)); /* So that both are on the stage. */

    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    printf("%s\n", sinew_view_url(view));
    fflush(stdout);
    while (!stopping) {
        run_frame(world, boxers, view);
#ifdef _WIN32
        Sleep((DWORD)(DT * 1000));
#else
        nanosleep(&(struct timespec){.tv_nsec = (long)(DT * 1e9)}, NULL);
#endif
    }

    sinew_view_destroy(view);
    sinew_world_destroy(world);
    sinew_graph_release(graph);
    sinew_model_release(model);
    return 0;
}
