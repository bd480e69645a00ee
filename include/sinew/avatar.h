/* An avatar is what a mesh knows about being a body: which bones are its limbs, its expressions and
 * gaze, and the bones that follow others or swing. A VRM has all this; any mesh can be given it
 * with sinew_mesh_changes. It is kept in packs. */
#ifndef SINEW_AVATAR_H
#define SINEW_AVATAR_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Parents come first. A finger is three bones in a row, from the hand outwards. */
typedef uint32_t sinew_human_bone;
enum {
    SINEW_HUMAN_HIPS = 0,
    SINEW_HUMAN_SPINE = 1,
    SINEW_HUMAN_CHEST = 2,
    SINEW_HUMAN_UPPER_CHEST = 3,
    SINEW_HUMAN_NECK = 4,
    SINEW_HUMAN_HEAD = 5,
    SINEW_HUMAN_JAW = 6,

    /* The left side. Add SINEW_HUMAN_RIGHT for the other. */
    SINEW_HUMAN_EYE = 7,
    SINEW_HUMAN_UPPER_LEG = 8,
    SINEW_HUMAN_LOWER_LEG = 9,
    SINEW_HUMAN_FOOT = 10,
    SINEW_HUMAN_TOES = 11,
    SINEW_HUMAN_SHOULDER = 12,
    SINEW_HUMAN_UPPER_ARM = 13,
    SINEW_HUMAN_LOWER_ARM = 14,
    SINEW_HUMAN_HAND = 15,
    SINEW_HUMAN_THUMB = 16,
    SINEW_HUMAN_INDEX = 19,
    SINEW_HUMAN_MIDDLE = 22,
    SINEW_HUMAN_RING = 25,
    SINEW_HUMAN_LITTLE = 28,

    SINEW_HUMAN_RIGHT = 24,
    SINEW_HUMAN_BONES = 55
};

/* As VRM 1.0 spells it, such as "leftUpperArm"; NULL past the last. */
SINEW_API const char *sinew_human_bone_name(sinew_human_bone bone);
/* By that name in any case, or SINEW_NONE. */
SINEW_API int32_t sinew_find_human_bone(const char *name);
/* SINEW_NONE for the hips. */
SINEW_API int32_t sinew_human_bone_parent(sinew_human_bone bone);
/* The 15 that every humanoid has: hips, spine, head, and three for each limb. */
SINEW_API bool sinew_human_bone_is_required(sinew_human_bone bone);

/* A standard expression's name in VRM 1.0 ("happy") or with `old` in 0.x and VMC ("Joy"), which may
 * be NULL. Past the last, both are. */
SINEW_API const char *sinew_preset_name(uint32_t index, bool old);

/* An expression takes its weight from the curve with this before its name. */
#define SINEW_EXPRESSION_PREFIX "expression."

typedef struct sinew_morph_bind {
    uint32_t morph;
    float weight;
} sinew_morph_bind;

/* For your renderer: the property moves from its own value towards `target` by the expression's
 * weight. A texture's "textureTransform" is a scale and then an offset. */
typedef struct sinew_material_bind {
    const char *property;
    uint32_t material;
    float target[4];
    uint64_t reserved[1];
} sinew_material_bind;

/* What an expression does to the presets of the mouth, of blinking or of gaze. */
typedef uint32_t sinew_overriding;
enum { SINEW_OVERRIDES_NONE = 0, SINEW_OVERRIDES_BLOCK = 1, SINEW_OVERRIDES_BLEND = 2 };

typedef struct sinew_expression {
    const char *name; /* Required and unique. */
    const sinew_morph_bind *morphs;
    const sinew_material_bind *materials;
    uint32_t morph_count, material_count;
    sinew_overriding mouth, blink, look;
    bool preset; /* Its name is a standard one, as VRM 1.0 spells it. */
    bool binary; /* It is on above a half, and otherwise off. */
    uint64_t reserved[2];
} sinew_expression;

/* A gaze of `input` degrees or more gives `output`: degrees of an eye, or an expression's weight.
 */
typedef struct sinew_gaze_range {
    float input, output;
} sinew_gaze_range;

typedef uint32_t sinew_gaze_kind;
enum {
    SINEW_GAZE_DEFAULT = 0, /* The eye bones follow it up to 30 degrees. */
    SINEW_GAZE_BONES = 1,
    SINEW_GAZE_EXPRESSIONS = 2
};

typedef struct sinew_gaze {
    sinew_gaze_kind kind;
    sinew_vec3 offset; /* Where it looks from, in the head's frame. */
    sinew_gaze_range inner, outer, down, up;
    uint64_t reserved[2];
} sinew_gaze;

typedef uint32_t sinew_constraint_kind;
enum {
    SINEW_CONSTRAINT_ROTATION = 0, /* The bone turns from rest as the source does. */
    SINEW_CONSTRAINT_ROLL = 1,     /* The same, but only about the axis. */
    SINEW_CONSTRAINT_AIM = 2       /* The axis points at the source. */
};

typedef struct sinew_constraint {
    sinew_constraint_kind kind;
    sinew_mesh_bone bone, source;
    sinew_vec3 axis; /* In the bone's frame. */
    float weight;
    uint64_t reserved[2];
} sinew_constraint;

typedef uint32_t sinew_collider_shape;
enum { SINEW_COLLIDER_SPHERE = 0, SINEW_COLLIDER_CAPSULE = 1, SINEW_COLLIDER_PLANE = 2 };

typedef struct sinew_collider {
    sinew_collider_shape shape;
    sinew_mesh_bone bone;
    sinew_vec3 offset, tail; /* In the bone's frame: a capsule's ends, or a point and a normal. */
    float radius;
    bool inside; /* It keeps joints in. */
    uint64_t reserved[2];
} sinew_collider;

/* The numbers are VRM's, for steps of 1/60 s. */
typedef struct sinew_spring_joint {
    sinew_mesh_bone bone; /* No other joint may have it. */
    sinew_vec3 tail;      /* The point that swings, in the bone's frame. */
    sinew_vec3 gravity;   /* In world axes, with its strength as its length. */
    float stiffness, drag, radius;
    uint64_t reserved[2];
} sinew_spring_joint;

typedef struct sinew_spring {
    const char *name; /* NULL: "". */
    const sinew_spring_joint *joints;
    const uint32_t *colliders; /* Among the avatar's. */
    uint32_t joint_count, collider_count;
    sinew_mesh_bone center; /* With `has_center`: a bone whose own motion causes no swing. */
    bool has_center;
    uint64_t reserved[2];
} sinew_spring;

/* Of expressions, of constraints and of colliders. */
#define SINEW_MAX_AVATAR_PARTS 1024

/* Every part is optional. */
struct sinew_avatar {
    const char *title, *authors, *licence; /* NULL: "". */

    /* SINEW_HUMAN_BONES of them, with SINEW_NONE for those that it lacks. NULL: they are guessed.
     */
    const sinew_mesh_bone *human_bones;
    bool t_pose; /* Its reference pose is a T-pose on the ground at y = 0, facing along Z. */

    /* For a file of motion alone, as a VRMA is. Only its human bones' rotations and its hips'
     * translation count, and the eyes follow the local rotation of the bone `gaze_source`. */
    bool motion_only, has_gaze_source;
    sinew_mesh_bone gaze_source;

    sinew_gaze gaze;
    const sinew_expression *expressions;
    const sinew_constraint *constraints;
    const sinew_spring *springs;
    const sinew_collider *colliders;
    uint32_t expression_count, constraint_count, spring_count, collider_count;
    uint64_t reserved[8];
};

/* NULL if it has none. It lives as long as the mesh. */
SINEW_API const sinew_avatar *sinew_mesh_avatar(const sinew_mesh *mesh);

/* The curve that a tracker means by a name, or SINEW_NONE: a custom expression of exactly that
 * name, else a preset by either spelling in any case, else a custom one in any case. On a mesh with
 * no expressions it looks among the curves, and so the morphs, in the same way. */
SINEW_API int32_t sinew_mesh_find_expression(const sinew_mesh *mesh, const char *name);

/* Writes each expression's final weight, after clamping and overrides, from a value for each of the
 * mesh's curves. Morph weights include the expressions already; these are for materials. */
SINEW_API void sinew_mesh_expression_weights(const sinew_mesh *mesh, const float *curves,
                                             float *weights);

/* The rest is for a pose of your own. In a graph, the "avatar" node does it. */
SINEW_API void sinew_pose_apply_constraints(sinew_pose *pose);

/* The swinging parts of one body. */
typedef struct sinew_springs sinew_springs;

SINEW_API sinew_result sinew_springs_create(const sinew_mesh *mesh, sinew_springs **out,
                                            sinew_error *error);
SINEW_API void sinew_springs_destroy(sinew_springs *springs);

/* The next step starts them at rest in its pose, as the first does. */
SINEW_API void sinew_springs_reset(sinew_springs *springs);

/* Swings the bones of a fresh pose, `dt` seconds after the last one. `world` is where the body
 * stands. They take steps of 1/60 s whatever dt is, and at most 30 of them in a call. */
SINEW_API sinew_result sinew_springs_step(sinew_springs *springs, sinew_pose *pose,
                                          sinew_transform world, double dt, sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
