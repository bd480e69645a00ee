/* Jumps. The game lifts the character, so in the air the ground of these clips rises with it. */
#include "motion.h"
#include "spline.h"

/* Legs straighten so fast that with fewer keys the feet would slide between them. */
enum { FRAME_RATE = 120, CROUCH_FRAMES = 36, AIR_FRAMES = 72, LAND_FRAMES = 84 };

/* The whole of a standing jump, which leaves the ground at 0.3 s and meets it at 0.9 s. */
static controls standing_jump(float t) {
    controls pose = stance();
    pose.shift.y += KEYED(t, {0, 0}, {0.17f, -0.23f}, {0.36f, 0.035f}, {0.55f, 0}, {0.88f, 0.02f},
                          {1.04f, -0.25f}, {1.36f, -0.012f}, {1.6f, 0});
    pose.shift.z += KEYED(t, {0, 0}, {0.17f, -0.1f}, {0.32f, 0.02f}, {0.6f, -0.04f}, {0.88f, 0},
                          {1.06f, -0.1f}, {1.5f, 0});
    pose.hips.bow +=
        KEYED(t, {0, 0}, {0.17f, 27}, {0.34f, -2}, {0.6f, 4}, {0.86f, 6}, {1.06f, 27}, {1.5f, 0});
    pose.chest.bow += KEYED(t, {0, 0}, {0.18f, 38}, {0.38f, -9}, {0.64f, 10}, {0.86f, 6},
                            {1.09f, 36}, {1.45f, -2}, {1.6f, 0});
    pose.head.bow += KEYED(t, {0, 0}, {0.17f, 10}, {0.38f, -16}, {0.78f, 10}, {0.94f, 4},
                           {1.13f, 20}, {1.48f, -2}, {1.6f, 0});

    for (int side = LEFT; side <= RIGHT; side++) {
        float lead = side == LEFT ? 1 : 0; /* Limbs that move as one look mechanical. */
        float tuck = KEYED(t, {0.34f, 0}, {0.62f - 0.04f * lead, 1}, {0.87f, 0});
        foot_controls *foot = &pose.feet[side];
        *foot = foot_in_place(
            side, KEYED(t, {0.23f, 0}, {0.44f, -46}, {0.6f, -38}, {0.89f, -22}, {0.97f, 0}));
        foot->toes *= 1 - KEYED(t, {0.31f, 0}, {0.42f, 1}, {0.78f, 1}, {0.89f, 0});
        foot->ankle =
            add(foot->ankle, scale(vec(0.02f, 0.27f + 0.08f * lead, 0.16f * lead - 0.16f), tuck));

        arm_controls *arm = &pose.arms[side];
        float late = t - 0.02f * lead;
        arm->swing += KEYED(late, {0, 0}, {0.15f, -48}, {0.4f, 128}, {0.6f, 105}, {0.88f, 22},
                            {1.1f, 48}, {1.42f, -4}, {1.58f, 0});
        arm->spread +=
            KEYED(late, {0, 0}, {0.15f, 6}, {0.4f, 16}, {0.8f, 46}, {1.08f, 12}, {1.58f, 0});
        arm->elbow += KEYED(late, {0, 0}, {0.15f, 6}, {0.31f, 48}, {0.5f, 12}, {0.88f, 22},
                            {1.14f, 42}, {1.58f, 0});
        arm->shrug += KEYED(late, {0.2f, 0}, {0.45f, 10}, {0.9f, 7}, {1.1f, -2}, {1.5f, 0});
        arm->fist += KEYED(late, {0, 0}, {0.17f, 0.5f}, {0.45f, -0.25f}, {0.9f, -0.2f}, {1.5f, 0});
    }
    pose.face[SMILE] = mix(pose.face[SMILE], 1, KEYED(t, {0.15f, 0}, {0.4f, 1}, {1, 1}, {1.6f, 0}));
    pose.face[BLINK] = KEYED(t, {0.92f, 0}, {1, 1}, {1.15f, 0});
    return pose;
}

static controls jump(float t) {
    return standing_jump(t + (float)CROUCH_FRAMES / FRAME_RATE);
}

static controls land(float t) {
    return jump(t + (float)AIR_FRAMES / FRAME_RATE);
}

/* One step of the run, drawn out: it leaves from the right foot and ends as the left one lands. */
static controls leap(float t) {
    float phase = KEYED(t, {0, 0.76f}, {0.14f, 0.85f}, {0.4f, 0.89f}, {0.6f, 1});
    float reach = KEYED(t, {0, 0}, {0.22f, 1}, {0.36f, 0.95f}, {0.6f, 0});
    controls pose =
        run_motion.pose(phase * (float)run_motion.frames / (float)run_motion.frame_rate);
    sinew_vec3 knee_drive = vec(0, 0.32f, KEYED(t, {0.1f, 0.08f}, {0.36f, 0.4f}));
    pose.feet[LEFT].ankle = add(pose.feet[LEFT].ankle, scale(knee_drive, reach));
    pose.feet[LEFT].pitch += KEYED(t, {0.15f, 0}, {0.38f, 28}, {0.6f, 0});
    pose.feet[RIGHT].ankle = add(pose.feet[RIGHT].ankle, scale(vec(0, 0.22f, -0.15f), reach));
    pose.feet[RIGHT].pitch -= 30 * reach;
    pose.chest.bow += KEYED(t, {0, 0}, {0.18f, -11}, {0.46f, 5}, {0.6f, 0});
    pose.head.bow += KEYED(t, {0, 0}, {0.18f, -9}, {0.48f, 7}, {0.6f, 0});
    for (int side = LEFT; side <= RIGHT; side++) {
        arm_controls *arm = &pose.arms[side];
        arm->swing += (side == LEFT ? -16.0f : 58.0f) * reach;
        arm->spread += (side == LEFT ? 22.0f : 10.0f) * reach;
        arm->elbow -= (side == LEFT ? 52.0f : 48.0f) * reach;
        arm->fist -= 0.6f * reach;
    }
    pose.face[SMILE] = mix(pose.face[SMILE], 1, reach);
    return pose;
}

const motion crouch_motion = {"crouch", standing_jump, FRAME_RATE, CROUCH_FRAMES};
const motion jump_motion = {"jump", jump, FRAME_RATE, AIR_FRAMES};
const motion land_motion = {"land", land, FRAME_RATE, LAND_FRAMES};
const motion leap_motion = {"leap", leap, FRAME_RATE, AIR_FRAMES};
