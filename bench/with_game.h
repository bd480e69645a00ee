/* The game workload as a user of sinew writes it. */
#ifndef BENCH_WITH_GAME_H
#define BENCH_WITH_GAME_H

#include "contender.h"

typedef struct game_job game_job;

game_job *game_job_start(const workload *w);
void game_job_finish(game_job *j);

/* One frame. */
void game_job_run(game_job *j);
void game_job_split(const game_job *j, double parts[PART_COUNT]);

const sinew_matrix *game_job_pose(game_job *j, uint32_t item);

/* Whether the game got events and travel, and the same as the recording's world gave. */
bool game_job_results_are_right(game_job *j);

#endif
