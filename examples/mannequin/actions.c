/* The clips that stand on the spot. Each adds keyed changes, {seconds, amount}, to one stance. */
#include "motion.h"
#include "spline.h"

static const sinew_vec3 prints[SIDE_COUNT] = {{0.125f, 0, 0.025f}, {0.125f, 0, -0.035f}};
static const float splay = 11;

foot_controls foot_in_place(int side, float pitch) {
    return foot_planted(prints[side], pitch, splay);
}

controls stance(void) {
    arm_controls arm = {
        .swing = -3, .spread = 11, .twist = 14, .elbow = 16, .roll = 8, .wrist = 6, .fist = 0.3f};
    return (controls){.shift = {0, -0.005f, 0.012f},
                      .arms = {arm, arm},
                      .feet = {foot_in_place(LEFT, 0), foot_in_place(RIGHT, 0)},
                      .face = {[SMILE] = 0.15f}};
}

/* Puts the weight on the left leg, or below 0 the right: that hip rises and that shoulder drops. */
static void shift_weight(controls *pose, float amount) {
    pose->shift.x += 0.032f * amount;
    pose->shift.y -= 0.004f * amount * amount;
    pose->hips.lean += 3.2f * amount;
    pose->hips.turn += 2 * amount;
    pose->chest.lean -= 1.2f * amount;
    pose->arms[LEFT].spread += 2 * amount;
    pose->arms[RIGHT].spread -= 2 * amount;
}

static float blink(float since) {
    return KEYED(since, {0, 0}, {0.066f, 1}, {0.1f, 1}, {0.233f, 0});
}

float hop(float t, float start, float end, float height) {
    float share = clamp((t - start) / (end - start), 0, 1);
    return 4 * height * share * (1 - share);
}

static controls idle(float t) {
    controls pose = stance();
    float breath = 0.5f - 0.5f * cosine(t / 2);
    shift_weight(&pose, sine(t / 4) * (1.15f - 0.25f * sine(t / 4) * sine(t / 4)));
    pose.chest.bow -= 2.2f * breath;
    pose.head.bow -= 1.2f * breath;
    pose.head.turn +=
        KEYED(t, {0.7f, 0}, {1.15f, 15}, {1.9f, 17}, {2.5f, -8}, {3.2f, -10}, {3.8f, 0});
    pose.head.lean += 1.5f * sine(t / 4);
    pose.chest.turn += 0.15f * pose.head.turn;
    for (int side = LEFT; side <= RIGHT; side++) {
        pose.arms[side].shrug += 2.5f * breath;
        pose.arms[side].elbow += 3 * breath;
        pose.arms[side].fist += 0.04f * breath;
    }
    pose.face[BLINK] = blink(t - 2);
    return pose;
}

static controls wave(float t) {
    controls pose = stance();
    float body = KEYED(t, {0, 0}, {0.5f, 1}, {1.8f, 1}, {2.4f, 0});
    float raised = KEYED(t, {0.05f, 0}, {0.5f, 1}, {1.8f, 1}, {2.35f, 0});
    float waving = KEYED(t, {0.35f, 0}, {0.65f, 1}, {1.55f, 1}, {1.9f, 0});
    float beat = 2.25f * (t - 0.5f);
    shift_weight(&pose, body);
    pose.chest.lean -= 3 * body + 0.6f * waving * sine(beat);
    pose.chest.turn -= 4 * body;
    pose.head.lean += 6 * KEYED(t, {0.15f, 0}, {0.7f, 1}, {1.7f, 1}, {2.4f, 0});
    pose.head.bow -= 3 * body;

    /* The elbow bends first and straightens last, so the hand travels close to the body. */
    arm_controls *arm = &pose.arms[RIGHT];
    arm->spread += 70 * raised + 4 * waving * sine(beat + 0.1f);
    arm->cross += 22 * raised;
    arm->twist -= 97 * KEYED(t, {0.1f, 0}, {0.5f, 1}, {1.8f, 1}, {2.25f, 0});
    arm->elbow += KEYED(t, {0, 0}, {0.32f, 88}, {0.55f, 66}, {1.7f, 66}, {2, 78}, {2.4f, 0}) +
                  20 * waving * sine(beat);
    arm->wag += 17 * waving * sine(beat - 0.13f);
    arm->wrist += KEYED(t, {0, 0}, {0.25f, 18}, {0.55f, -14}, {1.8f, -14}, {2.1f, 12}, {2.4f, 0});
    arm->fist *= 1 - 0.9f * raised;

    pose.face[SMILE] = mix(pose.face[SMILE], 1, body);
    pose.face[BLINK] = blink(t - 1.9f);
    return pose;
}

/* Winds up until 0.3 s, steps in, lands a right cross at 0.45 s, holds it, and steps back. */
static void attack_legs(controls *pose, float t) {
    float step = 0.42f * (ease(0.2f, 0.4f, t) - ease(0.85f, 1.12f, t));
    float lift = hop(t, 0.2f, 0.4f, 0.06f) + hop(t, 0.85f, 1.12f, 0.05f);
    pose->feet[LEFT] = foot_planted(
        add(prints[LEFT], vec(0, lift, step)),
        KEYED(t, {0.2f, 0}, {0.37f, 16}, {0.46f, 0}, {0.85f, 0}, {1.04f, -16}, {1.22f, 0}), splay);
    pose->feet[RIGHT] = foot_planted(
        prints[RIGHT], KEYED(t, {0.32f, 0}, {0.48f, -36}, {0.66f, -33}, {0.9f, 0}), splay);
    pose->shift.x += KEYED(t, {0, 0}, {0.24f, -0.05f}, {0.48f, 0.025f}, {0.7f, 0.02f},
                           {0.98f, -0.04f}, {1.4f, 0});
    pose->shift.y += KEYED(t, {0, 0}, {0.25f, -0.055f}, {0.36f, -0.055f}, {0.52f, -0.095f},
                           {0.72f, -0.085f}, {0.9f, -0.065f}, {1.1f, -0.025f}, {1.4f, 0});
    pose->shift.z +=
        KEYED(t, {0, 0}, {0.22f, -0.05f}, {0.48f, 0.3f}, {0.66f, 0.28f}, {1.05f, 0.01f}, {1.4f, 0});
}

static void attack_arms(controls *pose, float t) {
    arm_controls *fist = &pose->arms[RIGHT], *guard = &pose->arms[LEFT];
    fist->swing += KEYED(t, {0, 0}, {0.28f, -38}, {0.35f, -30}, {0.45f, 112}, {0.66f, 108},
                         {0.92f, 20}, {1.2f, -4}, {1.4f, 0});
    fist->spread += KEYED(t, {0, 0}, {0.3f, 28}, {0.45f, -4}, {0.7f, -4}, {0.95f, 6}, {1.4f, 0});
    fist->cross += KEYED(t, {0.35f, 0}, {0.45f, -22}, {0.66f, -22}, {1, 0});
    fist->elbow += KEYED(t, {0, 0}, {0.26f, 108}, {0.38f, 100}, {0.45f, -10}, {0.52f, -5},
                         {0.66f, 0}, {0.9f, 88}, {1.4f, 0});
    fist->roll += KEYED(t, {0.37f, 0}, {0.46f, 22}, {0.66f, 22}, {0.95f, 0});

    guard->swing +=
        KEYED(t, {0, 0}, {0.28f, 62}, {0.35f, 58}, {0.5f, 14}, {0.72f, 20}, {0.98f, 20}, {1.4f, 0});
    guard->spread += KEYED(t, {0, 0}, {0.3f, 6}, {0.5f, 12}, {1.4f, 0});
    guard->elbow += KEYED(t, {0, 0}, {0.26f, 58}, {0.48f, 116}, {0.85f, 104}, {1.4f, 0});
    fist->fist = guard->fist = mix(fist->fist, 1, KEYED(t, {0, 0}, {0.18f, 1}, {1, 1}, {1.35f, 0}));
}

static controls attack(float t) {
    controls pose = stance();
    attack_legs(&pose, t);
    attack_arms(&pose, t);
    /* The hips lead, the chest follows, and the arm comes last. */
    pose.hips.turn +=
        KEYED(t, {0, 0}, {0.26f, -22}, {0.44f, 16}, {0.68f, 14}, {1.1f, -2}, {1.4f, 0});
    pose.chest.turn +=
        KEYED(t, {0, 0}, {0.31f, -44}, {0.47f, 36}, {0.68f, 31}, {1.15f, -3}, {1.4f, 0});
    pose.hips.bow += KEYED(t, {0, 0}, {0.25f, 4}, {0.48f, 10}, {0.7f, 9}, {1.3f, 0});
    pose.chest.bow +=
        KEYED(t, {0, 0}, {0.28f, -3}, {0.49f, 17}, {0.7f, 14}, {1.15f, -1}, {1.4f, 0});
    pose.head.bow += KEYED(t, {0, 0}, {0.3f, 7}, {0.42f, 3}, {0.54f, 8}, {1.3f, 0});
    pose.head.turn += 0.15f * pose.chest.turn;

    pose.face[FROWN] = KEYED(t, {0, 0}, {0.2f, 1}, {0.85f, 1}, {1.3f, 0});
    pose.face[SMILE] *= 1 - pose.face[FROWN];
    return pose;
}

/* A blow to the chest drives it back, the head and arms trail, and the right foot steps to catch
 * the weight. */
static controls hit(float t) {
    controls pose = stance();
    float step = -0.27f * (ease(0.06f, 0.26f, t) - ease(0.62f, 0.9f, t));
    float lift = hop(t, 0.06f, 0.26f, 0.055f) + hop(t, 0.62f, 0.9f, 0.045f);
    pose.feet[RIGHT] = foot_planted(
        add(prints[RIGHT], vec(0, lift, step)),
        KEYED(t, {0.06f, 0}, {0.22f, -22}, {0.36f, 0}, {0.52f, 0}, {0.68f, -22}, {0.92f, 0}),
        splay);
    pose.feet[LEFT] =
        foot_planted(prints[LEFT], KEYED(t, {0.03f, 0}, {0.22f, 20}, {0.52f, 0}), splay);
    pose.shift.x += KEYED(t, {0, 0}, {0.15f, 0.02f}, {0.4f, -0.02f}, {0.74f, 0.035f}, {1.2f, 0});
    pose.shift.y +=
        KEYED(t, {0, 0}, {0.1f, -0.018f}, {0.36f, -0.085f}, {0.78f, -0.015f}, {1.2f, 0});
    pose.shift.z += KEYED(t, {0, 0}, {0.08f, -0.07f}, {0.34f, -0.2f}, {0.8f, -0.01f}, {1.2f, 0});

    pose.hips.bow += KEYED(t, {0, 0}, {0.1f, -9}, {0.42f, 10}, {1, 0});
    pose.hips.turn += KEYED(t, {0, 0}, {0.26f, -13}, {0.95f, 0});
    pose.chest.bow +=
        KEYED(t, {0, 0}, {0.08f, -21}, {0.18f, -23}, {0.48f, 17}, {0.95f, -1.5f}, {1.2f, 0});
    pose.chest.turn += KEYED(t, {0, 0}, {0.13f, -20}, {0.55f, -6}, {1.1f, 0});
    pose.head.bow += KEYED(t, {0, 0}, {0.05f, 9}, {0.21f, -32}, {0.55f, 19}, {1, -2}, {1.2f, 0});
    pose.head.lean += KEYED(t, {0, 0}, {0.22f, 8}, {0.6f, -3}, {1.1f, 0});

    for (int side = LEFT; side <= RIGHT; side++) {
        float late = t - 0.04f * (float)side; /* Arms that move as one look mechanical. */
        arm_controls *arm = &pose.arms[side];
        arm->swing += KEYED(late, {0, 0}, {0.16f, side == LEFT ? 38 : 20}, {0.5f, 18}, {0.9f, -4},
                            {1.15f, 0});
        arm->spread += KEYED(late, {0, 0}, {0.2f, 30}, {0.55f, 7}, {1.1f, 0});
        arm->elbow += KEYED(late, {0, 0}, {0.26f, 48}, {0.5f, 56}, {1.15f, 0});
        arm->shrug += KEYED(late, {0, 0}, {0.1f, 11}, {0.8f, 0});
        arm->wrist += KEYED(late, {0, 0}, {0.1f, 24}, {0.28f, -20}, {0.8f, 0});
        arm->fist += KEYED(late, {0, 0}, {0.12f, -0.25f}, {0.55f, 0.3f}, {1.1f, 0});
    }
    pose.face[FROWN] = KEYED(t, {0, 0}, {0.06f, 1}, {0.7f, 1}, {1.15f, 0});
    pose.face[BLINK] = KEYED(t, {0, 0}, {0.05f, 0.9f}, {0.4f, 0.9f}, {0.6f, 0});
    pose.face[SMILE] *= 1 - pose.face[FROWN];
    return pose;
}

const motion idle_motion = {"idle", idle, 30, 120};
const motion wave_motion = {"wave", wave, 30, 72};
const motion attack_motion = {"attack", attack, 60, 84};
const motion hit_motion = {"hit", hit, 60, 72};
