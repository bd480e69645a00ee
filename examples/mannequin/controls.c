#include "controls.h"

static const sinew_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static sinew_quat about(sinew_vec3 axis, float degrees) {
    return sinew_quat_from_axis_angle(axis, degrees * (SINEW_PI / 180));
}

static sinew_quat then(sinew_quat first, sinew_quat second) {
    return sinew_quat_multiply(second, first);
}

static sinew_quat relative_to(sinew_quat parent, sinew_quat child) {
    return then(child, sinew_quat_conjugate(parent));
}

/* The shortest turn from one direction to another. */
static sinew_quat between(sinew_vec3 from, sinew_vec3 to) {
    sinew_vec3 axis = cross(from, to);
    return sinew_quat_normalize((sinew_quat){axis.x, axis.y, axis.z, 1 + dot(from, to)});
}

static sinew_quat mirror_rotation(sinew_quat q) {
    return (sinew_quat){q.x, -q.y, -q.z, q.w};
}

static sinew_quat from_attitude(attitude a) {
    return then(then(about(z_axis, a.lean), about(x_axis, a.bow)), about(y_axis, a.turn));
}

static sinew_quat foot_rotation(float pitch, float splay) {
    return then(about(x_axis, -pitch), about(y_axis, splay));
}

foot_controls foot_planted(sinew_vec3 print, float pitch, float splay) {
    sinew_vec3 toes = bone_position(TOES);
    sinew_vec3 pivot = pitch > 0 ? vec(0, 0, -HEEL_LENGTH) : vec(0, toes.y, toes.z);
    sinew_vec3 to_ankle = subtract(vec(0, bone_position(FOOT).y, 0), pivot);
    sinew_vec3 ankle = add(add(print, sinew_quat_rotate(foot_rotation(0, splay), pivot)),
                           sinew_quat_rotate(foot_rotation(pitch, splay), to_ankle));
    return (foot_controls){ankle, pitch, splay, pitch > 0 ? 0 : -pitch};
}

static void solve_trunk(const controls *pose, sinew_quat *rotations) {
    sinew_quat hips = from_attitude(pose->hips), chest = from_attitude(pose->chest);
    sinew_quat back = relative_to(hips, chest),
               neck = relative_to(chest, from_attitude(pose->head));
    rotations[ROOT] = sinew_quat_identity();
    rotations[HIPS] = hips;
    rotations[SPINE] = rotations[CHEST] = sinew_quat_slerp(sinew_quat_identity(), back, 0.5);
    rotations[NECK] = rotations[HEAD] = sinew_quat_slerp(sinew_quat_identity(), neck, 0.5);
}

static void solve_hand(float fist, sinew_quat *rotations) {
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        /* A slack hand curls most at the little finger, and an open one fans out. */
        float curl = fist * (1 + 0.25f * (float)finger * (1 - fist));
        float fan = (1 - ease(0, 0.35f, fist)) * 9 * ((float)finger - 1.3f);
        sinew_quat *joints = rotations + FINGERS + finger * FINGER_JOINTS;
        joints[0] = then(about(z_axis, -82 * curl), about(y_axis, fan));
        joints[1] = about(z_axis, -98 * curl);
        joints[2] = about(z_axis, -60 * curl);
    }
    rotations[THUMB] = then(about(y_axis, 20 * ease(0, 0.4f, fist)), about(x_axis, 62 * fist));
    rotations[THUMB + 1] = about(y_axis, 25 * fist);
    rotations[THUMB + 2] = about(y_axis, 55 * fist);
}

static void solve_arm(const arm_controls *arm, sinew_quat *rotations) {
    sinew_quat hanging = then(about(x_axis, arm->twist), about(z_axis, arm->spread - 90));
    sinew_quat upper = then(then(hanging, about(x_axis, -arm->swing)), about(y_axis, -arm->cross));
    /* The collarbone goes a little way with the arm. */
    rotations[SHOULDER] = then(about(z_axis, arm->shrug + 0.15f * arm->spread - 7),
                               about(y_axis, -0.14f * arm->swing));
    rotations[UPPER_ARM] = relative_to(rotations[SHOULDER], upper);
    rotations[LOWER_ARM] = then(about(x_axis, arm->roll / 2), about(y_axis, -arm->elbow));
    rotations[HAND] = then(then(about(z_axis, -arm->wrist), about(y_axis, -arm->wag)),
                           about(x_axis, arm->roll / 2));
    solve_hand(arm->fist, rotations);
}

/* Points a bone that hangs straight down along `direction`, with its X axis on `hinge`. */
static sinew_quat aim_leg_bone(sinew_vec3 direction, sinew_vec3 hinge) {
    sinew_quat aimed = between(vec(0, -1, 0), unit(direction));
    return then(aimed, between(sinew_quat_rotate(aimed, x_axis), hinge));
}

/* Two-bone inverse kinematics, with the knee over the toes. */
static void solve_leg(const foot_controls *foot, sinew_vec3 shift, sinew_quat hips,
                      sinew_quat *rotations) {
    float thigh = length(bone_offset(LOWER_LEG)), shin = length(bone_offset(FOOT));
    sinew_vec3 hip =
        add(add(bone_position(HIPS), shift), sinew_quat_rotate(hips, bone_offset(UPPER_LEG)));
    sinew_vec3 to_ankle = subtract(foot->ankle, hip), down = unit(to_ankle);
    float reach = clamp(length(to_ankle), 0, thigh + shin);

    sinew_vec3 forward =
        unit(cross(sinew_quat_rotate(about(y_axis, foot->splay), vec(-1, 0, 0)), down));
    float along = (reach * reach + thigh * thigh - shin * shin) / (2 * reach);
    float out = sqrtf(clamp(thigh * thigh - along * along, 0, 1));
    sinew_vec3 to_knee = add(scale(down, along), scale(forward, out)), hinge = cross(forward, down);

    sinew_quat upper = aim_leg_bone(to_knee, hinge);
    sinew_quat lower = aim_leg_bone(subtract(scale(down, reach), to_knee), hinge);
    rotations[UPPER_LEG] = relative_to(hips, upper);
    rotations[LOWER_LEG] = relative_to(upper, lower);
    rotations[FOOT] = relative_to(lower, foot_rotation(foot->pitch, foot->splay));
    rotations[TOES] = about(x_axis, -foot->toes);
}

void controls_solve(const controls *pose, sinew_quat rotations[BONE_COUNT]) {
    solve_trunk(pose, rotations);

    /* The right side is solved in a mirror, in the left side's place, and then moved over. */
    solve_arm(&pose->arms[RIGHT], rotations);
    solve_leg(&pose->feet[RIGHT], mirror(pose->shift), mirror_rotation(rotations[HIPS]), rotations);
    for (int bone = SHOULDER; bone <= TOES; bone++)
        rotations[bone_on_side(bone, RIGHT)] = mirror_rotation(rotations[bone]);

    solve_arm(&pose->arms[LEFT], rotations);
    solve_leg(&pose->feet[LEFT], pose->shift, rotations[HIPS], rotations);
}
