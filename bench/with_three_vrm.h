/* three-vrm as the peer of the avatar rows, in a child process that runs only in its turn. */
#ifndef BENCH_WITH_THREE_VRM_H
#define BENCH_WITH_THREE_VRM_H

#include "support.h"

/* False, after a note of why, if it cannot be used. */
bool three_vrm_open(const char *avatar, const char *motion);
void three_vrm_close(void);

/* Takes the seconds of each frame of a round. */
void three_vrm_start(const double *frames, uint32_t count);
/* Plays a round from the start of the motion, and gives its nanoseconds. */
double three_vrm_run(void);
/* Its last pose, in mesh order. A bone that is no node of the file is left as it is. */
void three_vrm_read(const sinew_mesh *mesh, sinew_matrix *matrices, float *morph_weights);

#endif
