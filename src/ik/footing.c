/* Foot placement's options, and its use without a graph. */
#include "ik/feet.h"

struct sinew_feet {
    sinew_legs legs;
    sn_footing footing;
    sn_footfall *before, *after;
    sn_step_memo memo;
    bool has_asked;
};

static sinew_result complete(float *value, double usual, double most, const char *what,
                             sinew_error *error) {
    TRY(sn_check_range(*value, 0, most, what, error));
    if (*value == 0) *value = (float)usual;
    return SINEW_OK;
}

sinew_result sn_prepare_footing(const sinew_feet_options *options, const sn_legs *legs,
                                sn_footing *footing, sinew_error *error) {
    sinew_feet_options *own = &footing->options;
    *own = *options;
    TRY(complete(&own->max_step, 0.6 * legs->length, 1e9, "max_step", error));
    TRY(complete(&own->lock_height, 0.03 * legs->length, 1e9, "lock_height", error));
    TRY(complete(&own->lock_speed, 0.5 * legs->length, 1e9, "lock_speed", error));
    TRY(complete(&own->max_slip, 0.3 * legs->length, 1e9, "max_slip", error));
    TRY(complete(&own->max_tilt, SINEW_PI / 4, SINEW_PI / 2, "max_tilt", error));
    TRY(complete(&own->smooth, 0.07, 1e9, "smooth", error));
    sinew_quat tilt = sinew_quat_from_axis_angle(SN_UP, 2.0 * own->max_tilt);
    footing->steepest = tilt.y / sn_larger(tilt.w, 1e-3f);
    return SINEW_OK;
}

sinew_result sinew_feet_create(const sinew_legs *legs, const sinew_feet_options *options,
                               sinew_feet **out, sinew_error *error) {
    static const sinew_feet_options defaults;
    REQUIRE_OUT(out, error);
    REQUIRE(legs, error);
    if (!options) options = &defaults;
    REQUIRE_DESC(options, error);
    sn_footing footing;
    uint64_t mode = sinew_float_mode_enter();
    sinew_result result = sn_prepare_footing(options, &legs->own, &footing, error);
    sinew_float_mode_leave(mode);
    TRY(result);
    size_t size = sn_footfall_size(&legs->own);
    sinew_feet *feet = sinew_allocate(sn_asset_allocator(legs->mesh), 1, sizeof *feet + 2 * size);
    if (!feet) return FAIL_MEMORY(error);
    feet->legs = (sinew_legs){sinew_mesh_retain(legs->mesh), legs->own};
    feet->footing = footing;
    feet->before = (sn_footfall *)(feet + 1);
    feet->after = (sn_footfall *)((char *)feet->before + size);
    *out = feet;
    return SINEW_OK;
}

void sinew_feet_destroy(sinew_feet *feet) {
    if (!feet) return;
    const sinew_mesh *mesh = feet->legs.mesh;
    sinew_free(sn_asset_allocator(mesh), feet);
    sinew_mesh_release(mesh);
}

void sinew_feet_reset(sinew_feet *feet) {
    if (feet) {
        memset(feet->before, 0, sizeof(sn_footfall));
        feet->has_asked = false;
    }
}

sinew_result sinew_feet_ask(sinew_feet *feet, const sinew_pose *pose, sinew_transform world,
                            double dt, const bool *planted, sinew_ground_query *queries,
                            uint32_t *count, sinew_error *error) {
    REQUIRE(count, error);
    *count = 0;
    REQUIRE(feet, error);
    REQUIRE(queries, error);
    TRY(sn_check_legs(&feet->legs, pose, error));
    if (!(dt >= 0)) return FAIL(error, INVALID_ARGUMENT, "dt is %g, but must be 0 or more", dt);
    uint64_t mode = sinew_float_mode_enter();
    world = sn_transform_completed(world);
    sinew_result result = sn_transform_check(&world, error);
    if (!result) {
        sn_stepping *step = &feet->memo.step;
        *step = (sn_stepping){&feet->legs.own,
                              &feet->footing,
                              feet->before,
                              feet->after,
                              world,
                              dt,
                              .told = planted ? UINT8_MAX : 0};
        for (uint32_t i = 0; planted && i < step->legs->count; i++)
            step->planted |= (uint8_t)(planted[i] << i);
        sn_blender blender = {.mesh = pose->mesh};
        sn_locals locals = pose->locals;
        *count =
            sn_ask_ground(&(sinew_posing){&blender, &locals, .weight = 1}, &feet->memo, queries);
        feet->has_asked = true;
    }
    sinew_float_mode_leave(mode);
    return result;
}

typedef struct placing {
    sinew_feet *feet;
    const sinew_ground_query *answers;
} placing;

static sinew_result place(sinew_posing *posing, const void *given, sinew_error *error) {
    const placing *p = given;
    sinew_feet *feet = p->feet;
    if (!feet->has_asked)
        return FAIL(error, INVALID_ARGUMENT, "sinew_feet_ask has to come first, in every frame");
    sn_place_feet(posing, &feet->memo, p->answers);
    sn_footfall *latest = feet->after;
    feet->after = feet->before;
    feet->before = latest;
    feet->has_asked = false;
    return SINEW_OK;
}

sinew_result sinew_feet_place(sinew_feet *feet, sinew_pose *pose, const sinew_ground_query *queries,
                              float weight, sinew_error *error) {
    REQUIRE(feet, error);
    REQUIRE(queries, error);
    TRY(sn_check_legs(&feet->legs, pose, error));
    return sn_solve_pose(pose, place, &(placing){feet, queries}, weight, error);
}
