/* The solvers and the mirror in a world, for a golden hash. It needs no cmocka. */
#ifndef SINEW_TESTS_GYM_H
#define SINEW_TESTS_GYM_H

#include <sinew/sinew.h>

#define GOLDEN_SOLVERS UINT64_C(0x0f6bef6f57b28dc8)

/* For a puppet, with each solver and a mirror. */
sinew_graph *make_gym_graph(const sinew_model *model);

/* Walks puppets over steps under every solver, and gives a hash of their poses. `enter_mode` is
 * optional, and is called once the inputs are drawn. */
uint64_t run_gym(sinew_world_desc desc, void (*enter_mode)(void));

#endif
