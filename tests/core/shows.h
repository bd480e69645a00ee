/* Two graphs for the scene, and seeded orders for their characters. It needs no cmocka. */
#ifndef SINEW_TESTS_SHOWS_H
#define SINEW_TESTS_SHOWS_H

#include "scene.h"

/* Ends the program with the message in `show_error`, unless it succeeded. */
extern sinew_error show_error;
void must(bool succeeded);

/* What the game does to one character before a frame. */
typedef struct cue {
    float x, y;
    sinew_transform place;
    uint32_t dice;
} cue;

cue draw_cue(rng *r);

/* With every kind of node. */
sinew_graph *make_graph(const scene *s);
void give_cue(sinew_character c, sinew_character star, const cue *q);

/* With notifies, montages, markers, root motion and warping. Montages come to follow `star`'s. */
sinew_graph *make_eventful_graph(const scene *s);
void give_eventful_cue(sinew_character c, sinew_character star, const cue *q);

#endif
