/* A crowd as a user of graphs writes it: characters in a world, which keeps their clocks. */
#ifndef BENCH_WITH_WORLD_H
#define BENCH_WITH_WORLD_H

#include "workload.h"

/* Gives each of the workload's items a character, one step before the workload's present frame. */
sinew_world *world_of_crowd(const workload *w, sinew_character *characters);

#endif
