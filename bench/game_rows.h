/* The rows of the game workload. */
#ifndef BENCH_GAME_ROWS_H
#define BENCH_GAME_ROWS_H

#include "rows.h"

/* Against the peer's frame of the whole game, with every character near. */
bool game_speed(bench *b, const row *r);

/* Against the peer's plain crowd. */
bool game_logic(bench *b, const row *r);

#endif
