/* A playhead is all the state that playing a clip needs. Zero is the start; to seek, set `time`. */
#ifndef SINEW_PLAYHEAD_H
#define SINEW_PLAYHEAD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_playhead {
    double time;       /* From 0 to the clip's duration. */
    int32_t laps;      /* Times it has wrapped; reverse play counts down. Saturates. */
    uint32_t finished; /* 1 while it rests at the end it was moving towards. */
} sinew_playhead;

/* Moves by `step` seconds, which is dt times the rate: negative plays in reverse. A loop that lands
 * on its end is at 0. Times within 1e-5 s count as equal, and a clip no longer than that stays at 0
 * and finishes on its first step. Refuses a value that is not finite. */
SINEW_API sinew_result sinew_playhead_advance(sinew_playhead *playhead, double duration,
                                              double step, bool loop, sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
