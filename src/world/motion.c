/* A character's calls of root_motion.h. */
#include "world/world.h"

#include <sinew/root_motion.h>

sinew_result sinew_character_set_motion_mode(sinew_character character, sinew_motion_mode mode,
                                             sinew_error *error) {
    CHARACTER(own, character, error);
    if (mode > SINEW_MOTION_OFF)
        return FAIL(error, INVALID_ARGUMENT, "the mode %u is unknown", mode);
    own->instance.state->motion_mode = (uint8_t)mode;
    own->instance.state->view.montages_stay = false;
    RECORD(own, "motion_mode", "n", (double)mode);
    return SINEW_OK;
}

SN_INLINE sinew_result read_motion(sinew_character character, bool take, bool apply,
                                   sinew_transform *out, sinew_error *error) {
    CHARACTER(own, character, error);
    if (!apply) REQUIRE(out, error);
    sn_expect_next(character, offsetof(sn_state, motion), sizeof(sn_rigid));
    sn_state *state = own->instance.state;
    uint64_t mode = sinew_float_mode_enter();
    sinew_transform result = sn_rigid_to_transform(&state->motion);
    if (apply) {
        result = sinew_transform_compose(state->world, result);
        result.rotation = sn_quat_make_unit(result.rotation);
        state->world = result;
    }
    /* Stored first, or a compiler may put the rounding off until the mode is the caller's again. */
    if (out) *out = result;
    sinew_float_mode_leave(mode);
    if (take) state->motion = SN_NO_MOTION;
    if (take) RECORD(own, apply ? "apply_motion" : "take_motion", "");
    return SINEW_OK;
}

sinew_result sinew_character_take_motion(sinew_character character, sinew_transform *out,
                                         sinew_error *error) {
    return read_motion(character, true, false, out, error);
}

sinew_result sinew_character_peek_motion(sinew_character character, sinew_transform *out,
                                         sinew_error *error) {
    return read_motion(character, false, false, out, error);
}

sinew_result sinew_character_apply_motion(sinew_character character, sinew_transform *out,
                                          sinew_error *error) {
    return read_motion(character, true, true, out, error);
}

static sinew_result set_target(sinew_character character, const char *name, sn_warp_target target,
                               sinew_error *error) {
    CHARACTER(own, character, error);
    const sinew_graph *graph = own->instance.graph;
    sn_names names = SN_NAMES(graph->targets.names, graph->targets.count);
    int32_t index = sn_names_find(&names, name);
    if (index == SINEW_NONE) return sn_names_missing(&names, "warp target", name, error);
    if (!sn_all_finite(&target, 4))
        return FAIL(error, INVALID_ARGUMENT, "the position or the yaw is not finite");
    ((sn_warp_target *)sn_part(own->instance.state, graph->layout.targets))[index] = target;
    RECORD(own, target.set ? "warp_target" : "clear_warp_target", target.set ? "sf" : "s", name,
           (const float *)&target, 4u);
    return SINEW_OK;
}

sinew_result sinew_character_set_warp_target(sinew_character character, const char *target,
                                             sinew_vec3 position, float yaw, sinew_error *error) {
    return set_target(character, target, (sn_warp_target){position, yaw, true}, error);
}

sinew_result sinew_character_clear_warp_target(sinew_character character, const char *target,
                                               sinew_error *error) {
    return set_target(character, target, (sn_warp_target){.set = false}, error);
}
