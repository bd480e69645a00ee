/* Walk and run. A phase goes from 0 to 1 over two steps; a foot lands at its own phase 0. */
#include "mannequin.h"
#include "motion.h"
#include "spline.h"

enum { FRAME_RATE = 60, WALK_FRAMES = 64, RUN_FRAMES = 42, SWING_KEYS = 4 };

typedef struct footwork {
    float stride;       /* Metres of ground in one cycle. */
    float lift_off;     /* The phase at which the toes leave it. */
    sinew_vec3 landing; /* The print at phase 0. */
    float splay;
    spline pitch;
    /* The ankle's way through the air. */
    spline_key forward[SWING_KEYS], height[SWING_KEYS];
} footwork;

static foot_controls foot_in_stance(const footwork *gait, float phase) {
    sinew_vec3 print = add(gait->landing, vec(0, 0, -gait->stride * phase));
    return foot_planted(print, spline_at(gait->pitch, phase), gait->splay);
}

static sinew_vec3 ankle_velocity(const footwork *gait, float phase) {
    const float step = 0.005f;
    sinew_vec3 before = foot_in_stance(gait, phase - step).ankle;
    return scale(subtract(foot_in_stance(gait, phase + step).ankle, before), 0.5f / step);
}

/* One coordinate of the swing, which leaves and joins the stance with no jolt. */
static float swing_at(const spline_key *middle, spline_key leave, float leave_slope, float land,
                      float land_slope, float phase) {
    spline_key keys[SWING_KEYS + 2] = {leave, [SWING_KEYS + 1] = {1, land}};
    for (int i = 0; i < SWING_KEYS; i++) keys[i + 1] = middle[i];
    return spline_at((spline){keys, LENGTH_OF(keys), leave_slope, land_slope}, phase);
}

static foot_controls foot_at(const footwork *gait, float phase) {
    float off = gait->lift_off;
    if (phase <= off) return foot_in_stance(gait, phase);

    foot_controls foot = foot_in_stance(gait, off);
    sinew_vec3 from = foot.ankle, from_velocity = ankle_velocity(gait, off);
    sinew_vec3 to = foot_in_stance(gait, 0).ankle, to_velocity = ankle_velocity(gait, 0);
    foot.ankle.x = mix(from.x, to.x, ease(off, 1, phase));
    foot.ankle.y = swing_at(gait->height, (spline_key){off, from.y}, from_velocity.y, to.y,
                            to_velocity.y, phase);
    foot.ankle.z = swing_at(gait->forward, (spline_key){off, from.z}, from_velocity.z, to.z,
                            to_velocity.z, phase);
    foot.pitch = spline_at(gait->pitch, phase);
    foot.toes *= 1 - ease(off, off + 0.16f, phase);
    return foot;
}

/* The right side does what the left did half a cycle ago. */
static float phase_of_side(float phase, int side) {
    if (side == LEFT) return phase;
    return phase < 0.5f ? phase + 0.5f : phase - 0.5f;
}

static const footwork walk_feet = {
    .stride = MANNEQUIN_WALK_SPEED * WALK_FRAMES / FRAME_RATE,
    .lift_off = 0.6f,
    .landing = {0.075f, 0, 0.335f},
    .splay = 6,
    .pitch = SPLINE({0, 22}, {0.11f, 0}, {0.33f, 0}, {0.5f, -17}, {0.6f, -52}, {0.66f, -66},
                    {0.8f, -16}, {0.93f, 14}, {1, 22}),
    .forward = {{0.66f, -0.31f}, {0.76f, -0.09f}, {0.86f, 0.16f}, {0.975f, 0.307f}},
    .height = {{0.67f, 0.245f}, {0.76f, 0.2f}, {0.86f, 0.132f}, {0.95f, 0.117f}}};

/* Each joint trails the one above it, which makes the arm swing like a rope, not a rod. */
static arm_controls walk_arm(float phase) {
    return (arm_controls){.swing = -3 - 21 * cosine(phase - 0.02f),
                          .spread = 11.5f + 1.5f * cosine(phase),
                          .twist = 10,
                          .elbow = 25 - 14 * cosine(phase - 0.09f),
                          .roll = 10,
                          .wrist = 6,
                          .wag = -8 * cosine(phase - 0.17f),
                          .fist = 0.3f};
}

static controls walk(float seconds) {
    float phase = seconds * FRAME_RATE / WALK_FRAMES;
    controls pose = {
        .shift = {0.02f * sine(phase - 0.03f), -0.028f - 0.02f * cosine(2 * (phase - 0.02f)), 0},
        .hips = {2, -7 * cosine(phase), 3.5f * sine(phase + 0.08f)},
        .chest = {3 + cosine(2 * (phase - 0.1f)), 7 * cosine(phase - 0.03f), -1.5f * sine(phase)},
        .head = {1.2f * cosine(2 * (phase - 0.17f)), 1.5f * cosine(phase - 0.08f),
                 -0.7f * sine(phase - 0.08f)},
        .face = {[SMILE] = 0.15f}};
    for (int side = LEFT; side <= RIGHT; side++) {
        pose.feet[side] = foot_at(&walk_feet, phase_of_side(phase, side));
        pose.arms[side] = walk_arm(phase_of_side(phase, side));
    }
    return pose;
}

static const footwork run_feet = {
    .stride = MANNEQUIN_RUN_SPEED * RUN_FRAMES / FRAME_RATE,
    .lift_off = 0.29f,
    .landing = {0.06f, 0, 0.265f},
    .splay = 4,
    .pitch = SPLINE({0, 12}, {0.07f, 0}, {0.13f, 0}, {0.29f, -52}, {0.43f, -102}, {0.58f, -112},
                    {0.75f, -48}, {0.9f, 6}, {1, 12}),
    .forward = {{0.42f, -0.51f}, {0.6f, -0.27f}, {0.76f, 0.11f}, {0.95f, 0.3f}},
    .height = {{0.42f, 0.39f}, {0.57f, 0.5f}, {0.76f, 0.34f}, {0.92f, 0.18f}}};

static arm_controls run_arm(float phase) {
    float back = cosine(phase + 0.08f);
    return (arm_controls){.shrug = 2,
                          .swing = -6 - 42 * back,
                          .spread = 15 + 3 * back,
                          .twist = 17 - 7 * back,
                          .elbow = 94 - 14 * cosine(phase + 0.02f),
                          .roll = 10,
                          .wag = -9 * cosine(phase - 0.06f),
                          .fist = 0.85f};
}

static controls run(float seconds) {
    float phase = seconds * FRAME_RATE / RUN_FRAMES;
    controls pose = {.shift = {0.012f * sine(phase + 0.08f),
                               -0.052f - 0.038f * cosine(2 * (phase - 0.14f)), 0.01f},
                     .hips = {10, -9 * cosine(phase + 0.12f), 4 * sine(phase + 0.12f)},
                     .chest = {13 + 2 * cosine(2 * (phase - 0.19f)), 14 * cosine(phase + 0.08f),
                               -2 * sine(phase + 0.1f)},
                     .head = {3 + 2 * cosine(2 * (phase - 0.25f)), 2.5f * cosine(phase), 0},
                     .face = {[SMILE] = 0.45f}};
    for (int side = LEFT; side <= RIGHT; side++) {
        pose.feet[side] = foot_at(&run_feet, phase_of_side(phase, side));
        pose.arms[side] = run_arm(phase_of_side(phase, side));
    }
    return pose;
}

const motion walk_motion = {"walk", walk, FRAME_RATE, WALK_FRAMES};
const motion run_motion = {"run", run, FRAME_RATE, RUN_FRAMES};
