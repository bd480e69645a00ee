/* Avatars in a world, for a golden hash. It needs no cmocka. */
#ifndef SINEW_TESTS_TROUPE_H
#define SINEW_TESTS_TROUPE_H

#include <sinew/sinew.h>

#define GOLDEN_AVATARS UINT64_C(0x8b0e9b44b8087cdd)

/* Retargets a dance and captures it, and plays that and random captures through live nodes, gaze,
 * constraints and springs. Gives a hash of it all. `enter_mode` is optional, and is called once the
 * inputs are drawn. */
uint64_t run_troupe(sinew_world_desc desc, void (*enter_mode)(void));

#endif
