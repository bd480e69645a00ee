/* A graph with every type of node that needs no avatar, and seeded orders to drive it. puppet.h and
 * gym.h have the others. */
#ifndef SINEW_TESTS_GRAPH_EVERYTHING_H
#define SINEW_TESTS_GRAPH_EVERYTHING_H

#include "harness.h"

extern const char everything[];

/* Sets the parameters that change in this frame. */
void drive(sinew_character character, uint32_t seed, uint32_t frame);

#endif
