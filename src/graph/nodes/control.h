/* What the nodes of the solvers share: their targets, their legs, and reading their keys. */
#ifndef SN_GRAPH_NODES_CONTROL_H
#define SN_GRAPH_NODES_CONTROL_H

#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/values.h"
#include "ik/feet.h"

#define SN_DEGREE (SINEW_PI / 180)
#define THREE_NUMBERS .flags = SINEW_FIELD_LIST, .min_items = 3, .max_items = 3

/* Zero if the list is absent. */
sinew_vec3 sn_vector_of(const sinew_list *numbers);

/* Refuses the node that is being built if `result` is a failure, and says whether it was not. */
bool sn_node_passes(sinew_build *b, sinew_result result, const sinew_error *cause);

/* Where the pose of the last update will be drawn: with the root motion that is yet to be taken. It
 * is read as the pose is evaluated, so it sees what the host did after the update. */
SN_INLINE sinew_transform sn_drawn_at(const sn_instance *instance) {
    sinew_transform motion = sn_rigid_to_transform(&instance->state->motion),
                    world = sn_frame_under(&instance->state->world, motion);
    world.rotation = sn_renormalized(world.rotation);
    return world;
}

enum { SN_TARGET_POINT, SN_POLE_POINT, SN_POINTS };
enum { SN_MODEL_SPACE, SN_WORLD_SPACE };

typedef struct sn_point_keys {
    sinew_vector_input value;
    const char *anchor;
    sinew_skeleton_bone bone; /* SINEW_NONE without an anchor. */
    sinew_id socket;          /* 0 if the anchor is the bone itself. */
    sinew_transform offset;
} sn_point_keys;

/* In model space. The rotation is all zeros if there is none. */
typedef struct sn_aim {
    sinew_vec3 points[SN_POINTS];
    sinew_quat rotation;
} sn_aim;

/* The definition of a solver with a target starts with this. */
typedef struct sn_control {
    const sinew_node *input, *node;
    sn_point_keys points[SN_POINTS];
    sinew_vector_input rotation;
    uint32_t space;
    sinew_alpha alpha;
    sinew_skeleton_bone moved[SN_POINTS]; /* The bone that each point is for. */
    const sinew_operation *operation;     /* Its `bones` is sn_run_control. */
    void (*solve)(sinew_posing *posing, const void *definition, const sn_aim *aim);
} sn_control;

typedef struct sn_control_arguments {
    const sn_control *control;
    const sn_instance *instance;
    sn_aim aim; /* As the user gave it. */
} sn_control_arguments;

#define TARGET_FIELDS(text)                                                                    \
    KEYED_FIELD("target", control.points[SN_TARGET_POINT].value, VECTOR, text),                \
        KEYED_FIELD("target_bone", control.points[SN_TARGET_POINT].anchor, TEXT,               \
                    "A bone or socket of the same pose. The target is then in its frame, and " \
                    "may be left out."),                                                       \
        KEYED_FIELD("space", control.space, CHOICE, "The frame of a point that has no bone.",  \
                    .choices = "model|world")
#define CONTROL_INPUT_FIELD KEYED_FIELD("input", control.input, NODE, "The pose to change.")
#define END_ROTATION_FIELD                              \
    KEYED_FIELD("rotation", control.rotation, ROTATION, \
                "For the end, in the target's frame. Left out, it keeps its local rotation.")
#define CONTROL_ALPHA_FIELD \
    KEYED_FIELD("alpha", control.alpha, ALPHA, "How much of the change to apply.", .fallback = 1)

static inline bool sn_has_point(const sn_point_keys *point) {
    return point->value.count || point->anchor;
}

void sn_build_control(sinew_build *b, sn_control *control);
void sn_update_control(sinew_update *u, const void *definition, void *state);
void sn_run_control(sinew_posing *posing, const void *arguments);

/* The frame of a point that has an anchor, from that of the anchor's bone. */
sinew_transform sn_anchor_frame(const sn_point_keys *point, const sinew_mesh *mesh,
                                const sinew_transform *bone);

#define CONTROL_NEEDS \
    .needs = {.state_size = sizeof(float), .argument_size = sizeof(sn_control_arguments)}

typedef struct sn_limb_keys {
    sinew_skeleton_bone end, middle, root;
    sinew_list hinge;
} sn_limb_keys;

#define LIMB_FIELDS(key, text)                                                                    \
    KEYED_FIELD(key, limb.end, BONE, text, .flags = REQUIRED),                                    \
        KEYED_FIELD("middle", limb.middle, BONE, "The knee or elbow. By default, its parent."),   \
        KEYED_FIELD("root", limb.root, BONE,                                                      \
                    "The hip or shoulder. By default, the middle's parent."),                     \
        KEYED_FIELD("hinge", limb.hinge, NUMBER,                                                  \
                    "The axis that the middle bends about in the reference pose, such as [1, 0, " \
                    "0] for a knee.",                                                             \
                    THREE_NUMBERS)

sinew_limb sn_limb_of(const sinew_build *b, const sn_limb_keys *keys);

/* legs.c */
typedef struct sn_leg_keys {
    sn_limb_keys limb;
    double heel, toe;
    sinew_input planted;
} sn_leg_keys;

typedef struct sn_legs_keys {
    sinew_list legs, forward, spine;
} sn_legs_keys;

extern const sinew_field sn_leg_fields[];

#define LEGS_FIELDS                                                                                \
    KEYED_FIELD("legs", keys.legs, OBJECT, "Each a foot bone, or more. By default, a humanoid's.", \
                .flags = SINEW_FIELD_LIST | SINEW_FIELD_SHORTHAND, OF(sn_leg_keys, sn_leg_fields), \
                .min_items = 1, .max_items = SINEW_MAX_LEGS),                                      \
        KEYED_FIELD("forward", keys.forward, NUMBER,                                               \
                    "The way that the model faces. By default a humanoid's, or else +Z.",          \
                    THREE_NUMBERS)

bool sn_build_legs(sinew_build *b, const sn_legs_keys *keys, sn_legs *legs);

/* foot_placement.c: the feet as a call last left them. False if it is no such call, or has not run.
 */
bool sn_placed_feet(const sinew_call *call, const sinew_node **node, const sn_legs **legs,
                    const sn_footfall **footfall);

#endif
