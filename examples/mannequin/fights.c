/* The clips that travel. Each is posed over fixed ground, and says how far the root has gone. */
#include "mannequin.h"
#include "motion.h"
#include "spline.h"

/* A stance's foot, carried `distance` along +Z between two times, and `height` up on the way. */
static sinew_vec3 stride(float t, float start, float end, float distance, float height) {
    return vec(0, hop(t, start, end, height), distance * ease(start, end, t));
}

static void put_foot(controls *pose, int side, sinew_vec3 moved, float pitch) {
    pose->feet[side] = foot_in_place(side, pitch);
    pose->feet[side].ankle = add(pose->feet[side].ankle, moved);
}

static void advance(controls *pose, float distance) {
    pose->travel = distance;
    pose->shift.z += distance;
}

/* Every blow starts and ends here, so that any can follow any other. */
static controls guard(void) {
    controls pose = stance();
    pose.shift.y -= 0.05f;
    pose.hips.bow = 4;
    pose.chest.bow = 8;
    pose.head.bow = 6;
    for (int side = LEFT; side <= RIGHT; side++) {
        pose.arms[side].swing = side == LEFT ? 42 : 28;
        pose.arms[side].elbow = side == LEFT ? 105 : 122;
        pose.arms[side].fist = 1;
    }
    pose.face[SMILE] = 0;
    pose.face[FROWN] = 1;
    return pose;
}

/* The left foot leads and the right catches up, all within half a second. */
static controls stepping_in(float t, float distance) {
    controls pose = guard();
    put_foot(&pose, LEFT, stride(t, 0.03f, 0.22f, distance, 0.04f), 0);
    put_foot(&pose, RIGHT, stride(t, 0.28f, 0.47f, distance, 0.035f),
             KEYED(t, {0.08f, 0}, {0.28f, -28}, {0.5f, 0}));
    advance(&pose, distance * (0.7f * ease(0, 0.26f, t) + 0.3f * ease(0.2f, 0.48f, t)));
    return pose;
}

/* A straight blow: `amount` is 1 at full stretch, and below 0 while winding up. */
static void punch(controls *pose, int side, float amount, float turn) {
    arm_controls *arm = &pose->arms[side];
    float twist = (side == LEFT ? -turn : turn) * amount;
    arm->swing = mix(arm->swing, 100, amount);
    arm->elbow = mix(arm->elbow, 4, clamp(amount, 0, 1));
    arm->spread = mix(arm->spread, 6, amount);
    arm->cross -= 0.6f * turn * amount;
    arm->roll += 22 * amount;
    pose->hips.turn += 0.45f * twist;
    pose->chest.turn += twist;
    pose->chest.bow += 6 * amount;
    pose->arms[side == LEFT ? RIGHT : LEFT].swing -= 12 * amount;
}

static controls jab(float t) {
    controls pose = stepping_in(t, MANNEQUIN_BLOW_DISTANCE);
    punch(&pose, LEFT, KEYED(t, {0, 0}, {0.08f, -0.15f}, {0.2f, 1}, {0.27f, 0.95f}, {0.5f, 0}), 26);
    return pose;
}

static controls cross_punch(float t) {
    controls pose = stepping_in(t, MANNEQUIN_BLOW_DISTANCE);
    punch(&pose, RIGHT, KEYED(t, {0, 0}, {0.11f, -0.45f}, {0.24f, 1}, {0.33f, 0.95f}, {0.6f, 0}),
          38);
    return pose;
}

/* Sinks with the left fist at the hip, then drives it up from the legs. */
static controls uppercut(float t) {
    controls pose = stepping_in(t, MANNEQUIN_BLOW_DISTANCE);
    float sunk = KEYED(t, {0, 0}, {0.2f, 1}, {0.36f, 0}),
          risen = KEYED(t, {0.2f, 0}, {0.42f, 1}, {0.56f, 0.95f}, {0.9f, 0});
    arm_controls *arm = &pose.arms[LEFT];
    arm->swing += 78 * risen - 62 * sunk;
    arm->elbow -= 55 * risen + 20 * sunk;
    arm->cross -= 16 * risen;
    arm->roll -= 45 * risen;
    pose.arms[RIGHT].swing -= 30 * risen;
    pose.shift.y += 0.03f * risen - 0.11f * sunk;
    pose.hips.turn += 12 * sunk - 16 * risen;
    pose.chest.turn += 28 * sunk - 36 * risen;
    pose.chest.bow += 16 * sunk - 8 * risen;
    pose.head.bow -= 12 * risen;
    return pose;
}

/* Flies from 0.3 to 0.54 s, lands in a long stance behind a right cross, and closes it up. */
static controls lunge(float t) {
    const float far = MANNEQUIN_LUNGE_DISTANCE, trailing = 0.55f, short_by = 0.2f;
    controls pose = guard();
    put_foot(&pose, LEFT, stride(t, 0.24f, 0.54f, far, 0.24f),
             KEYED(t, {0.24f, 0}, {0.5f, 14}, {0.62f, 0}));
    put_foot(
        &pose, RIGHT,
        add(stride(t, 0.3f, 0.6f, far - trailing, 0.26f), stride(t, 0.8f, 1.05f, trailing, 0.05f)),
        KEYED(t, {0.18f, 0}, {0.34f, -42}, {0.82f, -34}, {1.1f, 0}));
    advance(&pose, (far - short_by) * ease(0.2f, 0.6f, t) + short_by * ease(0.7f, 1.1f, t));
    pose.shift.y += KEYED(t, {0, 0}, {0.2f, -0.13f}, {0.42f, 0.12f}, {0.54f, -0.05f},
                          {0.66f, -0.12f}, {1.2f, 0});
    float lean = KEYED(t, {0, 0}, {0.22f, 1}, {0.42f, 0.4f}, {0.64f, 1}, {1.15f, 0});
    pose.hips.bow += 9 * lean;
    pose.chest.bow += 8 * lean;
    punch(&pose, RIGHT, KEYED(t, {0, 0}, {0.4f, -0.8f}, {0.58f, 1}, {0.72f, 0.95f}, {1.1f, 0}), 38);
    pose.arms[RIGHT].swing += 26 * KEYED(t, {0.45f, 0}, {0.58f, 1}, {0.72f, 1}, {1.1f, 0});
    return pose;
}

/* The body of hit, on legs that give up the ground. */
static controls stumble(float t) {
    const float back = -MANNEQUIN_BLOW_DISTANCE;
    controls pose = hit_motion.pose(t);
    put_foot(&pose, RIGHT, stride(t, 0.05f, 0.24f, back, 0.055f),
             KEYED(t, {0.05f, 0}, {0.2f, -22}, {0.36f, 0}));
    put_foot(&pose, LEFT, stride(t, 0.3f, 0.52f, back, 0.045f),
             KEYED(t, {0.03f, 0}, {0.22f, 20}, {0.5f, 0}));
    pose.shift.z = stance().shift.z;
    advance(&pose, back * KEYED(t, {0, 0}, {0.08f, 0.25f}, {0.3f, 0.75f}, {0.5f, 1}));
    return pose;
}

const motion jab_motion = {"jab", jab, 60, 30};
const motion cross_motion = {"cross", cross_punch, 60, 36};
const motion uppercut_motion = {"uppercut", uppercut, 60, 54};
const motion lunge_motion = {"lunge", lunge, 60, 72};
const motion stumble_motion = {"stumble", stumble, 60, 72};
