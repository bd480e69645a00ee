/* A thousand characters with seeded orders: three graphs on two meshes, with levels of detail,
 * rates, hidden spells and followers. It needs no cmocka. */
#ifndef SINEW_TESTS_CROWD_H
#define SINEW_TESTS_CROWD_H

#include "shows.h"

#include <stdio.h>

/* Of every pose, event and step of travel. It changes only when results are meant to. */
#define GOLDEN_CROWD UINT64_C(0x224b4dd07391511e)

enum { CROWD_SIZE = 1000, CROWD_FRAMES = 16 };

/* With BEGUN_AND_ENDED the orders for the next frame are given while the workers run. */
typedef enum crowd_way { STEPPED, IN_PHASES, BEGUN_AND_ENDED, CROWD_WAYS } crowd_way;

typedef struct crowd {
    sinew_world *world;
    sinew_character cast[CROWD_SIZE];
    cue cues[CROWD_FRAMES][CROWD_SIZE];
    uint32_t frame;
    uint64_t hash;

    /* Counts, to show that the scene does what it says. */
    uint32_t events, travelled, skipped, interpolated, hidden, coarse;
} crowd;

/* This draws the orders, so call it in the default floating-point mode. */
crowd *crowd_create(void);
void crowd_open(crowd *c, const scene *s, sinew_world_desc desc);
void crowd_destroy(crowd *c);

/* Runs until that many frames have been. */
void crowd_run(crowd *c, crowd_way way, uint32_t frames);
bool crowd_was_lively(const crowd *c);

/* Its progress, and a save of each character. */
void crowd_write(const crowd *c, FILE *file);
void crowd_read(crowd *c, FILE *file);

#endif
