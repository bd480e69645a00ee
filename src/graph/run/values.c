#include "graph/run/values.h"

#include "base/motion_maths.h"
#include "graph/build/tables.h"

#include <string.h>

double sinew_update_dt(const sinew_update *u) {
    return u->dt;
}

float sinew_update_weight(const sinew_update *u) {
    return u->flow.weight;
}

bool sinew_update_is_first(const sinew_update *u) {
    return u->running->first;
}

bool sinew_update_became_relevant(const sinew_update *u) {
    return u->running->became_relevant;
}

sinew_transform sinew_update_world(const sinew_update *u) {
    return u->state->world;
}

const void *sinew_update_latched(const sinew_update *u) {
    return sn_part(u->state, u->graph->layout.latched + u->running->node->latched);
}

float sinew_update_read(const sinew_update *u, const sinew_input *input) {
    return sn_read(u, input);
}

sinew_vec3 sinew_update_vector(const sinew_update *u, const sinew_vector_input *input) {
    float v[3];
    for (int i = 0; i < 3; i++) v[i] = sn_read(u, &input->parts[i]);
    return (sinew_vec3){v[0], v[1], v[2]};
}

sinew_quat sinew_update_rotation(const sinew_update *u, const sinew_vector_input *input) {
    sinew_vec3 v = sinew_update_vector(u, input);
    if (input->count == 4)
        return sinew_quat_normalize((sinew_quat){v.x, v.y, v.z, sn_read(u, &input->parts[3])});
    const double radians = SINEW_PI / 180;
    sinew_quat pitch = sinew_quat_from_axis_angle((sinew_vec3){1, 0, 0}, v.x * radians);
    sinew_quat yaw = sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, v.y * radians);
    sinew_quat roll = sinew_quat_from_axis_angle((sinew_vec3){0, 0, 1}, v.z * radians);
    return sinew_quat_multiply(yaw, sinew_quat_multiply(pitch, roll));
}

/* SplitMix64. */
double sinew_update_random(sinew_update *u) {
    uint64_t z = u->state->random += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

float sn_ease_towards(const sinew_update *u, float target, double half_life, float *value) {
    double gap = ((double)*value - target) * sn_decay(u->dt, half_life);
    return *value = fabs(gap) < 1e-20 ? target : (float)(target + gap);
}

#define OWNER sinew_alpha
#define PAIR .flags = SINEW_FIELD_LIST, .min_items = 2, .max_items = 2
static const sinew_field alpha_fields[] = {
    FIELD(value, INPUT, "What the alpha follows."),
    FIELD(blend_in, NUMBER, "Treats the value as a bool, and takes this many seconds to rise to 1.",
          SECONDS),
    FIELD(blend_out, NUMBER, "The same, to fall to 0.", SECONDS),
    FIELD(from, NUMBER, "Maps this range onto \"to\".", PAIR),
    FIELD(to, NUMBER, "By default [0, 1].", PAIR),
    FIELD(scale, NUMBER, "Then multiplies it.", .fallback = 1),
    FIELD(bias, NUMBER, "Then adds to it."),
    FIELD(clamp, NUMBER, "Then keeps it in this range.", PAIR),
    FIELD(smooth, NUMBER, "Then follows it with this half-life in seconds.", SECONDS),
    {0}};

const sinew_field *sinew_alpha_fields(void) {
    return alpha_fields;
}

static float blend_bool(const sinew_update *u, const sinew_alpha *alpha, bool on, float *memory) {
    double time = on ? alpha->blend_in : alpha->blend_out;
    double step = u->running->first || u->dt >= time ? 1 : u->dt / time;
    return *memory = (float)sn_clamp(*memory + (on ? step : -step), 0, 1);
}

static double map_range(const sinew_alpha *alpha, double value) {
    static const double unit[] = {0, 1};
    const double *from = alpha->from.count ? alpha->from.items : unit,
                 *to = alpha->to.count ? alpha->to.items : unit;
    double share = fabs(from[1] - from[0]) < 1e-20 ? value >= from[0]
                                                   : (value - from[0]) / (from[1] - from[0]);
    return to[0] + share * (to[1] - to[0]);
}

SN_RARE float shape_alpha(const sinew_update *u, const sinew_alpha *alpha, float *memory) {
    double value = sn_read(u, &alpha->value);
    if (alpha->blend_in > 0 || alpha->blend_out > 0)
        return sn_snap_weight(blend_bool(u, alpha, value != 0, memory));
    if (alpha->from.count || alpha->to.count) value = map_range(alpha, value);
    const double *range = alpha->clamp.items;
    value = sn_clamp(value * alpha->scale + alpha->bias, range ? range[0] : -SN_LARGEST_INPUT,
                     range ? range[1] : SN_LARGEST_INPUT);
    return sn_snap_weight(sn_smooth(u, (float)value, alpha->smooth, memory));
}

float sinew_update_alpha(const sinew_update *u, const sinew_alpha *alpha, float *memory) {
    if (!alpha->is_plain) return shape_alpha(u, alpha, memory);
    return sn_snap_weight(*memory = sn_read(u, &alpha->value));
}

float sinew_shape_at(const sinew_shape *shape, double x) {
    if (!shape->count) {
        x = sn_clamp(x, 0, 1);
        return (float)(shape->easing == SINEW_EASING_SMOOTHSTEP ? x * x * (3 - 2 * x)
                       : shape->easing == SINEW_EASING_IN       ? x * x
                       : shape->easing == SINEW_EASING_OUT      ? x * (2 - x)
                                                                : x);
    }
    uint32_t next = 0;
    while (next < shape->count && shape->x[next] <= x) next++;
    if (next == 0 || next == shape->count) return shape->y[next ? next - 1 : 0];
    const float *xs = shape->x + next - 1, *ys = shape->y + next - 1;
    return (float)(ys[0] + ((double)ys[1] - ys[0]) * (x - xs[0]) / ((double)xs[1] - xs[0]));
}

sinew_result sn_complete_value(const sn_param *param, float *values, sinew_error *error) {
    if (!sn_all_finite(values, param->size))
        return FAIL(error, INVALID_ARGUMENT, "the value is not finite");
    if (param->type == SINEW_PARAM_BOOL || param->type == SINEW_PARAM_TRIGGER) {
        values[0] = (float)(values[0] != 0);
    } else if (param->type == SINEW_PARAM_INT) {
        if (values[0] != floorf(values[0]) || fabsf(values[0]) > 1 << 24)
            return FAIL(error, INVALID_ARGUMENT, "%g is not a whole number within 16777216 of 0",
                        (double)values[0]);
    } else if (param->size >= 4) {
        float *rotation = values + (param->size == 4 ? 0 : 3);
        if (sn_quat_is_zero(sn_quat_from(rotation)))
            return FAIL(error, INVALID_ARGUMENT,
                        "the rotation is all zeros; no rotation is (0, 0, 0, 1)");
        uint64_t mode = sinew_float_mode_enter();
        sn_quat_to(sn_quat_make_unit(sn_quat_from(rotation)), rotation);
        sinew_float_mode_leave(mode);
    }
    return SINEW_OK;
}

static const sn_param *param_of(const sinew_update *u, sinew_id id, const float *values,
                                uint32_t count) {
    int32_t index = sn_names_find_id(&u->graph->param_names, id);
    return values && index != SINEW_NONE && u->graph->params[index].size == count
               ? &u->graph->params[index]
               : NULL;
}

bool sinew_update_get_param(const sinew_update *u, sinew_id param, float *values, uint32_t count) {
    const sn_param *found = param_of(u, param, values, count);
    if (found) memcpy(values, u->state->params + found->offset, count * sizeof(float));
    return found;
}

bool sinew_update_set_param(sinew_update *u, sinew_id param, const float *values, uint32_t count) {
    const sn_param *found = param_of(u, param, values, count);
    return found && !sn_store_param(u->state, found, values, NULL);
}

sinew_result sn_store_param(sn_state *state, const sn_param *param, const void *values,
                            sinew_error *error) {
    float own[10];
    memcpy(own, values, param->size * sizeof(float));
    TRY_AT(sn_complete_value(param, own, error), error, "parameter \"%s\"", param->name);
    memcpy(state->params + param->offset, own, param->size * sizeof(float));
    return SINEW_OK;
}
