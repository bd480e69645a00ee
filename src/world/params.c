#include "graph/build/builder.h"
#include "graph/run/values.h"
#include "world/world.h"

#include <string.h>

SN_INLINE sinew_result store(sinew_character handle, sn_character *character, const sn_param *param,
                             const void *values, sinew_error *error) {
    float *own = character->instance.state->params + param->offset;
    sn_expect_next(handle, offsetof(sn_state, params) + param->offset * sizeof(float), 1);
    if (!character->settings.recording && param->type == SINEW_PARAM_FLOAT &&
        isfinite(*(const float *)values)) {
        *own = *(const float *)values;
    } else if (character->settings.recording &&
               memcmp((const void *)own, values, param->size * sizeof(float)) == 0) {
        return SINEW_OK;
    } else {
        TRY(sn_store_param(character->instance.state, param, values, error));
    }
    RECORD(character, "set", "sf", param->name, own, param->size);
    return SINEW_OK;
}

static sinew_result set(sinew_character handle, const char *name, sinew_param_type type,
                        const void *values, sinew_error *error) {
    CHARACTER(character, handle, error);
    const sinew_graph *graph = character->instance.graph;
    int32_t index = sn_names_find(&graph->param_names, name);
    if (index == SINEW_NONE) return sn_names_missing(&graph->param_names, "parameter", name, error);
    const sn_param *param = &graph->params[index];
    if (param->type != type && !(param->type == SINEW_PARAM_FLOAT && type == SINEW_PARAM_INT)) {
        return FAIL(error, MISMATCH, "parameter \"%s\" is of the type %s, not %s", name,
                    sn_param_type_names[param->type], sn_param_type_names[type]);
    }
    return store(handle, character, param, values, error);
}

sinew_result sinew_character_set_float(sinew_character character, const char *name, float value,
                                       sinew_error *error) {
    return set(character, name, SINEW_PARAM_FLOAT, &value, error);
}

sinew_result sinew_character_set_int(sinew_character character, const char *name, int32_t value,
                                     sinew_error *error) {
    if (value < -(1 << 24) || value > 1 << 24)
        return FAIL(error, LIMIT, "%d is not within 16777216 of 0", value);
    return set(character, name, SINEW_PARAM_INT, &(float){(float)value}, error);
}

sinew_result sinew_character_set_bool(sinew_character character, const char *name, bool value,
                                      sinew_error *error) {
    return set(character, name, SINEW_PARAM_BOOL, &(float){value}, error);
}

sinew_result sinew_character_set_vector(sinew_character character, const char *name,
                                        sinew_vec3 value, sinew_error *error) {
    return set(character, name, SINEW_PARAM_VECTOR, &value, error);
}

sinew_result sinew_character_set_quaternion(sinew_character character, const char *name,
                                            sinew_quat value, sinew_error *error) {
    return set(character, name, SINEW_PARAM_QUATERNION, &value, error);
}

sinew_result sinew_character_set_transform(sinew_character character, const char *name,
                                           sinew_transform value, sinew_error *error) {
    return set(character, name, SINEW_PARAM_TRANSFORM, &value, error);
}

sinew_result sinew_character_trigger(sinew_character character, const char *name,
                                     sinew_error *error) {
    return set(character, name, SINEW_PARAM_TRIGGER, &(float){1}, error);
}

SN_INLINE sinew_result find(const sn_character *character, sinew_id id, const float *values,
                            uint32_t count, const sn_param **out, sinew_error *error) {
    REQUIRE(values, error);
    const sinew_graph *graph = character->instance.graph;
    int32_t index = sn_names_find_id(&graph->param_names, id);
    if (index == SINEW_NONE)
        return FAIL(error, NOT_FOUND,
                    "no parameter has that id; set it by name to see the nearest");
    *out = &graph->params[index];
    if (count == (*out)->size) return SINEW_OK;
    return FAIL(error, MISMATCH, "parameter \"%s\" has %u floats, not %u", (*out)->name,
                (*out)->size, count);
}

sinew_result sinew_character_set_param(sinew_character character, sinew_id param,
                                       const float *values, uint32_t count, sinew_error *error) {
    CHARACTER(own, character, error);
    const sn_param *found;
    TRY(find(own, param, values, count, &found, error));
    return store(character, own, found, values, error);
}

sinew_result sinew_character_get_param(sinew_character character, sinew_id param, float *values,
                                       uint32_t count, sinew_error *error) {
    CHARACTER(own, character, error);
    const sn_param *found;
    TRY(find(own, param, values, count, &found, error));
    memcpy(values, own->instance.state->params + found->offset, count * sizeof(float));
    return SINEW_OK;
}

/* So well within what sn_quat_make_unit keeps that the caller's rounding mode cannot matter. */
SN_INLINE bool is_complete(const sinew_transform *transform) {
    sinew_vec3 t = transform->translation, s = transform->scale;
    return isfinite(((double)t.x + t.y + t.z) + ((double)s.x + s.y + s.z)) &&
           fabs(sn_quat_dot(transform->rotation, transform->rotation) - 1) < 3.9e-7;
}

sinew_result sinew_character_place(sinew_character character, sinew_transform world, bool teleport,
                                   sinew_error *error) {
    CHARACTER(own, character, error);
    sn_expect_next(character, offsetof(sn_state, world), sizeof world);
    if (!is_complete(&world)) {
        uint64_t mode = sinew_float_mode_enter();
        world = sn_transform_completed(world);
        sinew_float_mode_leave(mode);
        TRY(sn_transform_check(&world, error));
    }
    own->instance.state->world = world;
    own->instance.state->view.teleported |= teleport;
    own->settings.teleports += teleport;
    RECORD(own, "place", "nf", (double)teleport, (const float *)&world, 10u);
    return SINEW_OK;
}
