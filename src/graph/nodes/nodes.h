/* The built-in node types, and keys that several share. */
#ifndef SN_GRAPH_NODES_NODES_H
#define SN_GRAPH_NODES_NODES_H

#include "base/maths.h"
#include "graph/build/tables.h"

#include <sinew/node.h>

#include <stdio.h>

extern const sinew_node_type sn_clip_node, sn_clip_at_node, sn_random_node, sn_blend_space_node,
    sn_blend_node, sn_mix_node, sn_select_node, sn_layer_node, sn_additive_node,
    sn_model_additive_node, sn_difference_node, sn_aim_offset_node, sn_cached_node,
    sn_snapshot_node, sn_reference_node, sn_inertial_node, sn_modify_bone_node, sn_copy_bone_node,
    sn_set_curve_node, sn_slot_node, sn_link_node, sn_linked_layer_node, sn_input_node,
    sn_copy_pose_node, sn_live_bones_node, sn_live_morphs_node, sn_gaze_node, sn_avatar_node,
    sn_two_bone_ik_node, sn_look_at_node, sn_fabrik_node, sn_twist_node, sn_foot_placement_node,
    sn_stride_warp_node, sn_orientation_warp_node, sn_springs_node, sn_mirror_node;

#define RATE_FIELD FIELD(rate, INPUT, "How fast it plays. Negative is backwards.", .fallback = 1)
#define START_FIELD                                                                                \
    FIELD(start, NUMBER, "Seconds into the clip. By default 0, or the end if it plays backwards.", \
          .fallback = -1, SECONDS)
#define LOOP_FIELD FIELD(loop, FLAG, "Whether it repeats, in place of the clip's own setting.")
#define OVER_WEIGHT_FIELD(text) KEYED_FIELD("weight", over.weight, ALPHA, text, .fallback = 1)
#define RESET_FIELD FIELD(reset, FLAG, "Start an input afresh whenever it gains weight again.")

typedef struct sn_sync_keys {
    const char *name;
    sinew_role role;
    uint32_t group;
} sn_sync_keys;

#define SYNC_FIELDS                                                                                \
    KEYED_FIELD("sync", sync.name, TEXT,                                                           \
                "A sync group: its members keep in step with the one that leads."),                \
        KEYED_FIELD("role", sync.role, CHOICE,                                                     \
                    "Its part in that group. With a transition role it plays on its own until it " \
                    "first has full weight.",                                                      \
                    .choices = "can_lead|leader|follower|transition_leader|transition_follower")

static inline sinew_looping sn_looping_of(const sinew_build *b, bool loop) {
    return !sinew_build_has(b, "loop") ? SINEW_LOOP_DEFAULT
           : loop                      ? SINEW_LOOP_ALWAYS
                                       : SINEW_LOOP_NEVER;
}

static inline const sinew_node *sn_input_at(const sinew_list *inputs, uint32_t index) {
    return ((const sinew_node *const *)inputs->items)[index];
}

static inline void sn_update_input(sinew_update *u, const sinew_node *input, float weight,
                                   bool reset) {
    if (reset && weight > SN_WEIGHT_EPSILON) sinew_update_reset_idle(u, input);
    sinew_update_child(u, input, weight);
}

/* For a node whose state is the memory of its alpha. */
void sn_describe_alpha(const void *definition, const void *state, char *text, size_t size);

#endif
