/* A fight on combo.json: a lunge that is warped to a passer-by, cancelled into a three-hit combo,
 * and hit reactions that interrupt themselves. The graph has the timing, and this file the rules.
 */
#include <mannequin.h>
#include <math.h>
#include <render.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_A_SECOND = 50, STEPS = 230, STEPS_A_PICTURE = 2, PICTURES = STEPS / STEPS_A_PICTURE };
#define DT (1.0 / STEPS_A_SECOND)
#define REACH 0.78f       /* How far from its foe a fighter wants to stand. */
#define BODY_RADIUS 0.35f /* A fist lands within this of the foe's neck. */

typedef struct fighter {
    const char *name;
    sinew_character character;
    sinew_transform place;
    struct fighter *foe;
    int health;
    bool walking;
    bool landed; /* A blow hurts once, however long its window is open. */
} fighter;

typedef enum button { ATTACK, LUNGE } button;

static sinew_error error;
static int step;

static void check(sinew_result result) {
    if (result == SINEW_OK) return;
    fprintf(stderr, "sinew-combo: %s\n", error.message);
    exit(1);
}

static void say(const fighter *who) {
    printf("%.2f s  %-5s  ", step * DT, who->name);
}

/* Attack links the next blow while a "chain" window is open. Otherwise a move starts only from
 * rest, or in a "cancel" window. */
static void press(fighter *f, button pressed) {
    const char *move = pressed == ATTACK ? "combo" : "lunge";
    sinew_event chain;
    if (pressed == ATTACK && sinew_character_open_windows(f->character, "chain", &chain, 1)) {
        sinew_montage combo = {f->character, chain.montage};
        sinew_montage_info now;
        check(sinew_montage_get_info(combo, &now, &error));
        check(sinew_montage_link(combo, now.section, sinew_item_text(chain.payload), &error));
    } else if (!sinew_montage_find(f->character, NULL).id ||
               sinew_character_in_window(f->character, "cancel")) {
        check(sinew_montage_play(f->character, move, NULL, NULL, &error));
    } else {
        say(f);
        printf("is too busy to start a %s\n", move);
    }
}

static sinew_vec3 locate(const fighter *f, const char *bone) {
    sinew_matrix matrix;
    check(sinew_character_locate(f->character, bone, &matrix, &error));
    return sinew_matrix_translation(&matrix);
}

static float distance(sinew_vec3 a, sinew_vec3 b) {
    return hypotf(hypotf(a.x - b.x, a.z - b.z), a.y - b.y);
}

/* Playing "reel" again cross-fades from the copy that is still playing. */
static void try_to_land(fighter *f, const sinew_event *blow) {
    const char *fist = sinew_item_text(sinew_item_get(blow->payload, "fist"));
    if (f->landed || distance(locate(f, fist), locate(f->foe, "Neck")) > BODY_RADIUS) return;
    f->landed = true;
    f->foe->walking = false;
    f->foe->health -= (int)sinew_item_number(sinew_item_get(blow->payload, "damage"));
    check(sinew_montage_play(f->foe->character, "reel", NULL, NULL, &error));
    say(f);
    printf("lands the %s from %.3f m; %s has %d left\n", blow->source,
           distance(f->place.translation, f->foe->place.translation), f->foe->name, f->foe->health);
}

static void react(const sinew_event *event) {
    fighter *f = event->character_user;
    if (event->id == sinew_id_of("hit")) {
        if (event->type == SINEW_EVENT_BEGIN) f->landed = false;
        if (event->type == SINEW_EVENT_TICK) try_to_land(f, event);
    } else if (event->type == SINEW_EVENT_MONTAGE_START) {
        say(f);
        printf("%s starts\n", event->name);
    } else if (event->type == SINEW_EVENT_MONTAGE_END) {
        say(f);
        printf("%s ends: %s\n", event->name, sinew_reason_name(event->reason));
    }
}

/* The warp windows bring it within reach of where the foe is now, and turn it that way. */
static void aim(const fighter *f) {
    sinew_vec3 from = f->place.translation, to = f->foe->place.translation;
    float yaw = atan2f(to.x - from.x, to.z - from.z);
    sinew_vec3 spot = {to.x - REACH * sinf(yaw), to.y, to.z - REACH * cosf(yaw)};
    check(sinew_character_set_warp_target(f->character, "foe", spot, yaw, &error));
}

/* Walking is the game's own motion, and the rest is root motion. */
static void walk(fighter *f) {
    sinew_transform pace = sinew_transform_identity();
    pace.translation.z = f->walking ? (float)(MANNEQUIN_WALK_SPEED * DT) : 0;
    f->place = sinew_transform_compose(f->place, pace);
    check(sinew_character_place(f->character, f->place, false, &error));
    check(sinew_character_set_bool(f->character, "walking", f->walking, &error));
}

/* The characters move before the events are read, so that a fist is tested where it is drawn. */
static void run_step(sinew_world *world, fighter *fighters) {
    static const struct {
        int step;
        button button;
    } presses[] = {{20, LUNGE}, {40, ATTACK}, {65, ATTACK}, {77, ATTACK}, {105, ATTACK}};
    for (size_t i = 0; i < sizeof presses / sizeof *presses; i++)
        if (presses[i].step == step) press(&fighters[0], presses[i].button);

    for (int i = 0; i < 2; i++) walk(&fighters[i]);
    for (int i = 0; i < 2; i++) aim(&fighters[i]);
    check(sinew_world_step(world, DT, &error));
    for (int i = 0; i < 2; i++)
        check(sinew_character_apply_motion(fighters[i].character, &fighters[i].place, &error));
    for (sinew_event event; sinew_world_poll(world, &event);) react(&event);
}

static void draw(render_context *context, const fighter *fighters, render_image *picture) {
    sinew_matrix places[2];
    render_figure figures[2];
    for (int i = 0; i < 2; i++) {
        places[i] = sinew_matrix_from_transform(fighters[i].place);
        figures[i] =
            (render_figure){.mesh = sinew_character_mesh(fighters[i].character),
                            .model = sinew_character_matrices(fighters[i].character),
                            .morph_weights = sinew_character_morph_weights(fighters[i].character),
                            .placement = &places[i]};
    }
    render_scene scene = {figures, 2,
                          .camera = {{{-0.8f, 0, -0.4f}, {0.9f, 2, 4.6f}}, .yaw = -80, .pitch = 12},
                          .ground = {RENDER_GROUND_CHECKER, .cell = 0.5f}};
    check(render_image_create(720, 320, picture, &error));
    check(render_draw(context, &scene, picture, &error));
}

static sinew_graph *load_graph(void) {
    sinew_model *model;
    sinew_graph *graph;
    check(mannequin_create(&model, &error));
    check(sinew_load_graph(COMBO_GRAPH, &(sinew_graph_options){.model = model}, &graph, &error));
    sinew_model_release(model);
    return graph;
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        bool asked = argc == 2 && strcmp(argv[1], "--help") == 0;
        fputs("usage: sinew-combo [OUT.gif]\nPrints a short fight, and draws it if asked.\n",
              asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    sinew_graph *graph = load_graph();
    sinew_world *world;
    check(sinew_world_create(NULL, &world, &error));
    sinew_quat across = sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, SINEW_PI / 2);
    fighter fighters[2] = {
        {"hero", .place = sinew_transform_identity(), .foe = &fighters[1], .health = 100},
        {"rival", .place = {{-0.8f, 0, 2.9f}, across, {1, 1, 1}}, .foe = &fighters[0],
         .health = 100, .walking = true}};
    for (fighter *f = fighters; f < fighters + 2; f++)
        check(sinew_character_create(world, &(sinew_character_desc){.graph = graph, .user = f},
                                     &f->character, &error));

    static render_image pictures[PICTURES];
    render_context *context = NULL;
    if (argc == 2) check(render_context_create(&context, &error));
    for (step = 1; step <= STEPS; step++) {
        run_step(world, fighters);
        if (context && step % STEPS_A_PICTURE == 0)
            draw(context, fighters, &pictures[step / STEPS_A_PICTURE - 1]);
    }
    if (context)
        check(render_save_gif(pictures, PICTURES, 1 / (DT * STEPS_A_PICTURE), argv[1], &error));

    for (int i = 0; i < PICTURES; i++) render_image_destroy(&pictures[i]);
    render_context_destroy(context);
    sinew_world_destroy(world);
    sinew_graph_release(graph);
    return 0;
}
