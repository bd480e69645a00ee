#ifndef SN_CLIP_PLAYHEAD_H
#define SN_CLIP_PLAYHEAD_H

#include "base/maths.h"

#include <sinew/playhead.h>

/* sinew_playhead_advance without its checks. Gives the laps of this step, which do not saturate. */
double sn_playhead_step(sinew_playhead *playhead, double duration, double step, bool loop);

/* Whether a step that leads to `time` is clear of both ends, so that it is all there is to do. */
static inline bool sn_is_plain_step(double time, double duration, double step) {
    return step != 0 && time > SN_TIME_EPSILON && time < duration - 2 * SN_TIME_EPSILON;
}

#endif
