/* The bones of an avatar that nobody animates: those that follow others, and those that swing. */
#ifndef SN_HUMANOID_SECONDARY_H
#define SN_HUMANOID_SECONDARY_H

#include "pose/posing.h"

void sn_run_constraints(sinew_posing *posing);

/* A history is plain data, aligned to 8, and zero at the start. `avatar` may be NULL. */
size_t sn_springs_size(const sn_avatar *avatar);

/* Adds to the time that the next run will cover. */
void sn_springs_advance(void *history, double dt);

/* `wind` is added to every joint's gravity. Another run with no more time gives the same pose. */
void sn_run_springs(sinew_posing *posing, const sn_avatar *avatar, void *history,
                    const sinew_transform *world, sinew_vec3 wind);

#endif
