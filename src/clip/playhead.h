#ifndef SN_CLIP_PLAYHEAD_H
#define SN_CLIP_PLAYHEAD_H

#include "base/maths.h"

#include <sinew/playhead.h>

/* sinew_playhead_advance without its checks. Gives the laps of this step, which do not saturate. */
double sn_playhead_step(sinew_playhead *playhead, double duration, double step, bool loop);

#endif
