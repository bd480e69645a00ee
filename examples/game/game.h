/* The game's state, and what its two loops call: main.c's for a player, and script.c's. */
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "input.h"
#include "renderer.h"

#include <sinew/sinew.h>

enum { TARGETS = 3, FIGHTERS = 1 + TARGETS, MAX_CROWD = 2000 };

typedef struct actor {
    sinew_character character;
    sinew_matrix *skin; /* sinew's workers write it, and the renderer reads it. */
    sinew_vec3 colour;
    float speed, rise; /* Metres a second, ahead and up. */
    bool airborne;
    int health;
    float flash;
    bool struck; /* A blow hurts once, however long its window is open. */
} actor;

typedef struct game {
    sinew_world *world;
    renderer *renderer;
    actor actors[FIGHTERS + MAX_CROWD]; /* The hero, the targets, then the crowd. */
    int actor_count;
    camera camera;
    sinew_vec3 focus;  /* What the camera looks at. It trails the hero. */
    float attack_wish; /* Seconds of patience left. */
    bool show_lods, place_feet;
    const char *folder; /* For the pictures of the scripted game. NULL: someone is playing. */
    int frame;
    bool wants_picture;
} game;

void set_up(game *g, int crowd);
void step(game *g, const input *in, float dt);
void draw(const game *g);
void tear_down(game *g);

/* In world space. */
sinew_vec3 position_of(const actor *a);
sinew_vec3 locate(const actor *a, const char *bone);
sinew_vec3 locate_on(const actor *a, const char *bone, sinew_vec3 offset);

const char *state_of(const actor *a);

/* Pass &error to a call inside `check`, which ends the program if it fails. */
extern sinew_error error;
void check(sinew_result result);

void play_script(game *g);

#endif
