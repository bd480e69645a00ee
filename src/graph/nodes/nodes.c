#include "graph/nodes/nodes.h"

#include "graph/machine/machine.h"

const sinew_node_type *sinew_builtin_node_type(uint32_t index) {
    static const sinew_node_type *const types[] = {&sn_clip_node,
                                                   &sn_clip_at_node,
                                                   &sn_random_node,
                                                   &sn_blend_space_node,
                                                   &sn_blend_node,
                                                   &sn_mix_node,
                                                   &sn_select_node,
                                                   &sn_machine_node,
                                                   &sn_conduit_node,
                                                   &sn_layer_node,
                                                   &sn_additive_node,
                                                   &sn_model_additive_node,
                                                   &sn_difference_node,
                                                   &sn_aim_offset_node,
                                                   &sn_slot_node,
                                                   &sn_cached_node,
                                                   &sn_snapshot_node,
                                                   &sn_reference_node,
                                                   &sn_inertial_node,
                                                   &sn_modify_bone_node,
                                                   &sn_copy_bone_node,
                                                   &sn_set_curve_node,
                                                   &sn_copy_pose_node,
                                                   &sn_link_node,
                                                   &sn_linked_layer_node,
                                                   &sn_input_node,
                                                   &sn_live_bones_node,
                                                   &sn_live_morphs_node,
                                                   &sn_gaze_node,
                                                   &sn_avatar_node,
                                                   &sn_two_bone_ik_node,
                                                   &sn_look_at_node,
                                                   &sn_fabrik_node,
                                                   &sn_twist_node,
                                                   &sn_foot_placement_node,
                                                   &sn_stride_warp_node,
                                                   &sn_orientation_warp_node,
                                                   &sn_springs_node,
                                                   &sn_mirror_node};
    return index < sizeof types / sizeof(void *) ? types[index] : NULL;
}

void sn_describe_alpha(const void *definition, const void *state, char *text, size_t size) {
    (void)definition;
    snprintf(text, size, "alpha %.3f", (double)sn_snap_weight(*(const float *)state));
}
