/* The actions that set parameters. A value's shape picks the setter, which judges the type. */
#include "actions.h"

#include <math.h>
#include <string.h>

static bool has_type(sinew_character character, const char *name, sinew_param_type type) {
    const sinew_graph *graph = sinew_character_graph(character);
    sinew_param_info param;
    for (uint32_t i = 0; graph && (param = sinew_graph_get_param(graph, i)).name; i++) {
        if (strcmp(param.name, name) == 0) return param.type == type;
    }
    return false;
}

static sinew_result set_number(sinew_character character, const char *name, double number,
                               sinew_error *error) {
    bool is_trigger = has_type(character, name, SINEW_PARAM_TRIGGER);
    if (is_trigger || has_type(character, name, SINEW_PARAM_BOOL)) {
        return sinew_error_set(error, SINEW_ERROR_MISMATCH, "\"%s\" is a %s; use %s, not %.10g",
                               name, is_trigger ? "trigger" : "bool",
                               number != 0 ? "true" : "false", number);
    }
    if (!has_type(character, name, SINEW_PARAM_INT)) {
        return sinew_character_set_float(character, name, (float)number, error);
    }
    if (number != floor(number) || fabs(number) > INT32_MAX) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "\"%s\" is an int, and cannot be %.10g",
                               name, number);
    }
    return sinew_character_set_int(character, name, (int32_t)number, error);
}

static sinew_result set_bool(sinew_character character, const char *name, bool value,
                             sinew_error *error) {
    if (!has_type(character, name, SINEW_PARAM_TRIGGER)) {
        return sinew_character_set_bool(character, name, value, error);
    }
    return sinew_character_set_param(character, sinew_id_of(name), &(float){value}, 1, error);
}

/* The list is known to fit. */
static void read_floats(const sinew_item *list, float *floats) {
    EACH_ITEM(number, list) *floats++ = (float)sinew_item_number(number);
}

static sinew_transform transform_of(const float f[10]) {
    return (sinew_transform){{f[0], f[1], f[2]}, {f[3], f[4], f[5], f[6]}, {f[7], f[8], f[9]}};
}

static sinew_result set_list(sinew_character character, const char *name, const sinew_item *list,
                             sinew_error *error) {
    uint32_t count = cli_item_count(list);
    if (count != 3 && count != 4 && count != 10) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA,
                               "\"%s\": expected 3 numbers for a vector, 4 for a quaternion or "
                               "10 for a transform; found %u",
                               name, count);
    }
    float f[10] = {0};
    read_floats(list, f);
    if (count == 10) return sinew_character_set_transform(character, name, transform_of(f), error);
    return count == 3
               ? sinew_character_set_vector(character, name, (sinew_vec3){f[0], f[1], f[2]}, error)
               : sinew_character_set_quaternion(character, name,
                                                (sinew_quat){f[0], f[1], f[2], f[3]}, error);
}

static sinew_transform read_transform(const sinew_item *object) {
    float f[10] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    read_floats(sinew_item_get(object, "translation"), f);
    read_floats(sinew_item_get(object, "rotation"), f + 3);
    read_floats(sinew_item_get(object, "scale"), f + 7);
    return transform_of(f);
}

static sinew_result set_param(sinew_character character, const sinew_item *value,
                              sinew_error *error) {
    const char *name = sinew_item_key(value);
    switch (sinew_item_get_kind(value)) {
    case SINEW_ITEM_BOOL:
        return set_bool(character, name, sinew_item_number(value) != 0, error);
    case SINEW_ITEM_LIST:
        return set_list(character, name, value, error);
    case SINEW_ITEM_OBJECT:
        return sinew_character_set_transform(character, name, read_transform(value), error);
    default:
        return set_number(character, name, sinew_item_number(value), error);
    }
}

sinew_result cli_set_params(sinew_character character, const sinew_item *values,
                            sinew_error *error) {
    EACH_ITEM(param, values) TRY(set_param(character, param, error));
    return SINEW_OK;
}

sinew_result cli_do_set(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                        sinew_error *error) {
    (void)entry;
    return cli_set_params(stage->character, value, error);
}

sinew_result cli_do_trigger(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                            sinew_error *error) {
    (void)entry;
    if (sinew_item_text(value)) {
        return sinew_character_trigger(stage->character, sinew_item_text(value), error);
    }
    EACH_ITEM(name, value) {
        TRY(sinew_character_trigger(stage->character, sinew_item_text(name), error));
    }
    return SINEW_OK;
}
