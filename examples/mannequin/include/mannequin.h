/* A character made in code, through sinew's public builders: 1.8 m tall, facing +Z, in a T-pose.
 *
 * Bones:   Root, Hips, Spine, Chest, Neck, Head, and with "Left" or "Right" before them: Shoulder,
 *          UpperArm, LowerArm, Hand, UpperLeg, LowerLeg, Foot, Toes, and fingers such as
 *          IndexProximal.
 * Morphs:  smile, blink, frown. The clips drive them.
 * Sockets: LeftGrip and RightGrip, inside the fists, with +Z out of the thumb's side.
 * Clips:   idle, walk and run loop. Walk and run stay in place and start as the left foot lands, so
 *          they blend at equal shares of their durations. Wave, attack and hit start and end in the
 *          first pose of idle, and so do crouch, jump and land in a row. Leap is the jump from a
 *          run, and ends in its first pose. Neither jump nor leap rises: the game does the lifting.
 *          Jab, cross, uppercut and lunge go from a guard to the same guard further on, and stumble
 *          from the first pose of idle to the same further back. These five travel on Root.
 */
#ifndef MANNEQUIN_H
#define MANNEQUIN_H

#include <sinew/sinew.h>

/* Move the character this many metres a second along +Z, and its planted feet stand still. */
#define MANNEQUIN_WALK_SPEED 1.25f
#define MANNEQUIN_RUN_SPEED 3.6f

/* Leave the ground this fast under a gravity of 9.8, and it lands as jump and leap end. */
#define MANNEQUIN_JUMP_SPEED 2.94f

/* How many metres a jab, cross or uppercut gains and a stumble loses, and how many a lunge gains.
 */
#define MANNEQUIN_BLOW_DISTANCE 0.3f
#define MANNEQUIN_LUNGE_DISTANCE 1.6f

/* The clips are exact, and the model is the same on every platform. */
sinew_result mannequin_create(sinew_model **out, sinew_error *error);

#endif
