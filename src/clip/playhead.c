#include "clip/playhead.h"

static void advance_once(sinew_playhead *playhead, double duration, double step) {
    double time = sn_clamp(playhead->time + step, 0, duration), goal = step > 0 ? duration : 0;
    playhead->finished = fabs(goal - time) <= SN_TIME_EPSILON;
    playhead->time = playhead->finished ? goal : time;
}

static double advance_looping(sinew_playhead *playhead, double duration, double step) {
    double target = playhead->time + step, laps = floor(target / duration);
    double time = sn_clamp(target - laps * duration, 0, duration);
    /* Landing next to the end is landing on it, but a slow reverse must be able to leave it. */
    if (time >= duration - SN_TIME_EPSILON && (step > 0 || step < -SN_TIME_EPSILON)) {
        laps += 1;
        time = 0;
    }
    playhead->time = time;
    playhead->laps = (int32_t)sn_clamp(playhead->laps + laps, INT32_MIN, INT32_MAX);
    playhead->finished = false;
    return laps;
}

double sn_playhead_step(sinew_playhead *playhead, double duration, double step, bool loop) {
    if (duration <= SN_TIME_EPSILON) {
        playhead->time = 0;
        playhead->finished = playhead->finished || step != 0;
    } else if (step == 0) {
        playhead->time = sn_clamp(playhead->time, 0, duration);
    } else if (loop) {
        return advance_looping(playhead, duration, step);
    } else {
        advance_once(playhead, duration, step);
    }
    return 0;
}

sinew_result sinew_playhead_advance(sinew_playhead *playhead, double duration, double step,
                                    bool loop, sinew_error *error) {
    REQUIRE(playhead, error);
    if (!isfinite(playhead->time + step) || !isfinite(duration) || duration < 0)
        return FAIL(error, INVALID_ARGUMENT, "the time, step or duration is not a usable number");
    uint64_t mode = sinew_float_mode_enter();
    sn_playhead_step(playhead, duration, step, loop);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}
