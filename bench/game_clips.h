/* Changes to linear source clips, for the game workload. */
#ifndef BENCH_GAME_CLIPS_H
#define BENCH_GAME_CLIPS_H

#include "subject.h"

/* A compressed clip whose root also moves along Z at `speed`, so that there is root motion to
 * extract from a model that walks on the spot. */
sinew_clip *travelling_clip(const subject *s, const source_clip *linear, const char *name,
                            double speed);

/* Takes out the root's travel over the ground, and its turning about Y, from `rest`. */
void pin_root(source_clip *linear, const sinew_transform *rest);

void subtract_first_pose(source_clip *linear);

#endif
