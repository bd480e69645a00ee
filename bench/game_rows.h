/* The rows of the game workload. */
#ifndef BENCH_GAME_ROWS_H
#define BENCH_GAME_ROWS_H

#include "rows.h"

/* Against the peer's frame of the whole game, with every character near. */
bool game_speed(bench *b, const row *r);

/* Against the same game without foot placement. */
bool game_feet(bench *b, const row *r);

/* Against the peer's plain crowd. */
bool game_logic(bench *b, const row *r);

/* The share of a frame that no job system can spread. */
bool game_serial(bench *b, const row *r);

/* A line for each count of threads. */
bool game_threads(bench *b, const row *r);

/* Time and memory against those of a crowd a tenth the size. */
bool game_growth(bench *b, const row *r);

bool game_memory(bench *b, const row *r);

#endif
