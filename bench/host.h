/* The game's own side of the game workload: it steers a crowd and takes its events and travel. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include "game.h"

typedef struct actor {
    sinew_character character;
    uint32_t random;
    uint16_t frames_to_change, frames_to_montage;
    float speed, busy;
    sinew_vec3 travel; /* The sum of its steps. */
    uint32_t notifies;
} actor;

typedef struct host {
    sinew_world *world;
    actor *actors;
    uint32_t count;
    sinew_id speed, busy;
    uint64_t events;

    /* If the game places feet: where each character is drawn after a frame. Otherwise NULL. */
    sinew_transform *places;
    const terrain *ground;
} host;

/* Hosts of one size make the same calls, and have played long enough for the crowd to be in every
 * part of its cycles. With `far`, four characters in five are at a distance. */
host host_create(const game *g, uint32_t count, bool far, sinew_world_desc settings);
void host_destroy(host *h);

bool host_is_far(uint32_t index);

/* Before and after each of the world's frames. */
void host_set_inputs(host *h);
void host_read_results(host *h);

/* One frame of the world with no poses. */
void host_update(host *h);

#endif
