/* Each motion is a function from time to controls, which gets sampled into a clip. */
#ifndef MANNEQUIN_MOTION_H
#define MANNEQUIN_MOTION_H

#include "controls.h"

typedef struct motion {
    const char *name;
    controls (*pose)(float seconds);
    uint32_t frame_rate;
    uint32_t frames; /* Its duration; the clip has one more key. */
} motion;

extern const motion idle_motion, walk_motion, run_motion, wave_motion, attack_motion, hit_motion,
    crouch_motion, jump_motion, land_motion, leap_motion, jab_motion, cross_motion, uppercut_motion,
    lunge_motion, stumble_motion;

/* The first pose of idle, and one of its feet rocked by `pitch`. */
controls stance(void);
foot_controls foot_in_place(int side, float pitch);

/* A step: the foot is in the air, by `height` at most, only from `start` to `end`. */
float hop(float t, float start, float end, float height);

sinew_result motion_to_clip(const motion *source, const sinew_skeleton *skeleton, sinew_clip **out,
                            sinew_error *error);

#endif
