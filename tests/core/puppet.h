/* A small avatar that has every kind of part, with the same bits on every platform. It needs no
 * cmocka.
 *
 * It stands in a T-pose with its hips at a height of 1, and lacks an upper chest, shoulders, toes
 * and fingers. Every bone but the root has a random rotation at rest. */
#ifndef SINEW_TESTS_PUPPET_H
#define SINEW_TESTS_PUPPET_H

#include "scene.h"

/* clang-format off */
enum {
    P_ROOT, P_HIPS, P_SPINE, P_CHEST, P_NECK, P_HEAD,
    P_LEFT_EYE, P_LEFT_THIGH, P_LEFT_SHIN, P_LEFT_FOOT, P_LEFT_ARM, P_LEFT_FOREARM, P_LEFT_HAND,
    P_RIGHT_EYE, P_RIGHT_THIGH, P_RIGHT_SHIN, P_RIGHT_FOOT, P_RIGHT_ARM, P_RIGHT_FOREARM,
    P_RIGHT_HAND,
    P_TWIST, P_SLEEVE, P_CUFF,             /* By roll, aim and rotation. The cuff is on the sleeve. */
    P_HAIR, P_HAIR_2, P_HAIR_3, P_HAIR_END, /* Three joints on the head, each 0.15 long. */
    P_SKIRT, P_HEM, P_FRINGE,              /* Two joints on the hips, with a bone between them. */
    PUPPET_BONES
};

/* Each expression has the morph of its own number at weight 1. `aa` has half of `happy`'s too. */
enum {
    P_HAPPY, P_ANGRY, P_AA, P_OH, P_BLINK, P_BLINK_LEFT,
    P_LOOK_UP, P_LOOK_DOWN, P_LOOK_LEFT, P_LOOK_RIGHT,
    P_JAW_OPEN, P_PUFF, /* Custom. */
    PUPPET_EXPRESSIONS
};
/* clang-format on */

enum { P_SPHERE, P_CAPSULE, P_PLANE, P_INSIDE_SPHERE, P_INSIDE_CAPSULE, PUPPET_COLLIDERS };
enum { PUPPET_JOINTS = 5 };

/* A description, to change before it is made. It points into itself, so it must not move. */
typedef struct puppet {
    sinew_avatar avatar;
    sinew_bone bones[PUPPET_BONES];
    sinew_mesh_bone human_bones[SINEW_HUMAN_BONES];
    sinew_morph morphs[PUPPET_EXPRESSIONS];
    sinew_morph_bind binds[PUPPET_EXPRESSIONS][2];
    sinew_material_bind tint;
    sinew_expression expressions[PUPPET_EXPRESSIONS];
    sinew_constraint constraints[3];
    sinew_collider colliders[PUPPET_COLLIDERS];
    uint32_t collider_list[PUPPET_COLLIDERS];
    sinew_spring_joint joints[PUPPET_JOINTS];
    sinew_spring springs[2]; /* The hair has every collider, and the skirt the hips as a centre. */
} puppet;

void puppet_describe(puppet *p, uint64_t seed, bool faces_back);

/* With two clips of 2 s. "dance" moves the hips, every human bone and `happy`; "wave" holds the
 * right arm at the identity. */
sinew_result puppet_model(const puppet *p, const sinew_allocator *allocator, sinew_model **out,
                          sinew_error *error);

/* With every type of node that needs an avatar. Its sources are "body" and "face", and its
 * parameters the vector "spot" and the float "x". */
sinew_result puppet_graph(const sinew_model *model, sinew_graph **out, sinew_error *error);

/* A random frame with every human bone, a root and some expressions. */
void puppet_capture(rng *r, sinew_capture *capture);

#endif
