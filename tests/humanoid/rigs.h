/* One body, built under the names and in the conventions of many rigs. */
#ifndef SINEW_TESTS_HUMANOID_RIGS_H
#define SINEW_TESTS_HUMANOID_RIGS_H

#include "fixture.h"

/* `bones` lists "name,parent,place;" where an empty parent is the entry before. In a name, % is a
 * side and # a finger. The place is the human bone that it is, without its side, or F0 to F4 along
 * a finger; after a ~, it is only there. */
typedef struct scheme {
    const char *title, *bones, *sides[2], *fingers[5];
} scheme;

enum {
    VRM,
    MIXAMO,
    UNREAL,
    RIGIFY_DEF,
    RIGIFY_FULL,
    CMU,
    BIPED,
    UNNAMED,
    LEAST,
    LOOSE_FEET,
    SCHEMES
};
extern const scheme schemes[SCHEMES];

/* With all zeros: a T-pose in metres with the hips 1 high, no rest rotations and no geometry. */
typedef struct style {
    double arm_drop;   /* Degrees. */
    double size;       /* Multiplies every length. 0: 1. */
    double root_scale; /* The first bone's, which the others' lengths make up for. 0: 1. */
    sinew_quat facing;
    bool odd_axes, declared;
    bool shoes; /* Boxes from the ground up, which reach 0.1 behind the ankle and 0.3 ahead. */
    bool face;  /* The morphs "smile", "Blink" and "smile" again. */
} style;

typedef struct rig {
    const sinew_model *model;
    const sinew_mesh *mesh;
    sinew_mesh_bone bones[SINEW_HUMAN_BONES]; /* As the scheme has them. */
    sinew_quat facing;
} rig;

/* All that these give lasts until the test ends. */
rig rig_of(const scheme *names, style how);
sinew_pose *pose_of(const sinew_mesh *mesh);

/* These work in the body's terms: it stands along Y and faces +Z. */
sinew_vec3 place_of(const rig *r, const sinew_pose *pose, sinew_human_bone bone);
sinew_vec3 direction_of(const rig *r, const sinew_pose *pose, sinew_human_bone from,
                        sinew_human_bone to);
/* Where the bone has taken a direction of the rest pose. */
sinew_vec3 carried(const rig *r, const sinew_pose *pose, sinew_human_bone bone, sinew_vec3 rest);
void turn_bone(const rig *r, sinew_pose *pose, sinew_human_bone bone, sinew_vec3 axis,
               double degrees);
void put_hips(const rig *r, sinew_pose *pose, sinew_vec3 place);

/* Turns the trunk and limbs by up to 60 degrees each, and moves the hips. */
void contort(const rig *r, sinew_pose *pose, uint32_t seed);
/* The rig with a clip "dance" of such poses, seeded by their numbers, 30 a second. */
const sinew_model *dancing(const rig *r, uint32_t keys);

/* The limbs point the same way, and they, the hands, feet, hips and head face the same way. */
void expect_same_stance(const rig *a, const sinew_pose *pose_a, const rig *b,
                        const sinew_pose *pose_b, double tolerance);

extern const sinew_vec3 x_axis, y_axis, z_axis;

#endif
