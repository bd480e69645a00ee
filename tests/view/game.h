/* libsinew_view in a game that this thread steps by hand, on the arm of the command's tests. */
#ifndef SINEW_TESTS_VIEW_GAME_H
#define SINEW_TESTS_VIEW_GAME_H

#include "browser.h"

#include <sinew/io.h>
#include <sinew/view.h>

#define DT 0.125
#define ODD_NAME "<img onerror=\xc3\xa9>\" -> x"

extern sinew_world *world;
extern sinew_character hero;
extern sinew_view *view;

/* Of a group of tests: a workspace that holds the game's graph, g.json. */
int set_up(void **state);
int tear_down(void **state);

/* Makes the world, the hero and a view that watches it, and opens the page. */
void start(sinew_view_desc desc);
int stop(void **state);
#define GAME_TEST(test) cmocka_unit_test_teardown(test, stop)

sinew_character add_character(void);

void step_by(double dt);
/* Steps of DT, after which the page catches up. */
void step(int frames);

/* Puts the hero in the state "slide", and keeps it there. */
void slide(void);

#endif
