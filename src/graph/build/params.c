#include "graph/build/builder.h"
#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"
#include "graph/expression.h"
#include "graph/run/values.h"

#include <string.h>

#define OWNER sn_param_keys
const sinew_field sn_param_fields[] = {
    KEYED_FIELD("default", value, ANY,
                "A number, a bool, or a list: three numbers for a vector, four for a quaternion, "
                "ten for a transform."),
    FIELD(type, CHOICE, "By default, what the default looks like.",
          .choices = "float|int|bool|trigger|vector|quaternion|transform"),
    {0}};

static const uint32_t sizes[] = {1, 1, 1, 1, 3, 4, 10};

static sinew_param_type type_of(sinew_build *b, const sinew_item *value) {
    if (value->kind == SINEW_ITEM_TEXT) {
        int32_t type =
            sn_look_up(b, value, &SN_NAMES(sn_param_type_names, SINEW_PARAM_TRANSFORM + 1), "type",
                       value->text);
        return type == SINEW_NONE ? SINEW_PARAM_FLOAT : (uint32_t)type;
    }
    if (value->kind != SINEW_ITEM_LIST)
        return value->kind == SINEW_ITEM_BOOL ? SINEW_PARAM_BOOL : SINEW_PARAM_FLOAT;
    return value->count == 10  ? SINEW_PARAM_TRANSFORM
           : value->count == 4 ? SINEW_PARAM_QUATERNION
                               : SINEW_PARAM_VECTOR;
}

static void read_default(sinew_build *b, const sinew_item *item, const sn_param *param,
                         float *values) {
    if (param->type == SINEW_PARAM_TRIGGER) {
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "a trigger has no default");
    } else if (param->size == 1) {
        bool flag = param->type == SINEW_PARAM_BOOL;
        sn_expect(b, item, flag ? SINEW_ITEM_BOOL : SINEW_ITEM_NUMBER,
                  flag ? "true or false" : "a number");
        values[0] = (float)item->number;
    } else if (item->kind != SINEW_ITEM_LIST || item->count != param->size) {
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "a %s is a list of %u numbers",
                  sn_param_type_names[param->type], param->size);
    } else {
        EACH_ITEM(part, item) {
            if (sn_expect(b, part, SINEW_ITEM_NUMBER, "a number"))
                values[part->index] = (float)part->number;
        }
    }
    sinew_error cause;
    sn_passes(b, item, sn_complete_value(param, values, &cause), &cause);
}

static void declare(sinew_build *b, const sinew_item *item, const sn_param_keys *keys) {
    sinew_graph *graph = b->graph;
    const sinew_item *value = keys->value;
    bool typed = sn_item_given(item, "type");
    sinew_param_type type = typed || !value ? keys->type : type_of(b, value);
    if (!sn_is_free_word(item->key)) {
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA,
                  "a parameter's name is letters, digits and _, starts with no digit, and is none "
                  "of true, false, at_end and state_time");
    }
    const sn_scope *scope = b->at.scope;
    bool may_share = scope->owner && !sinew_item_get(scope->bindings, item->key);
    int32_t shared =
        may_share ? sn_names_find(&SN_NAMES(graph->params, graph->param_count),
                                  sn_pile_join(&b->scratch, scope->owner->prefix, item->key, ""))
                  : SINEW_NONE;
    sn_param *param;
    SN_APPEND(param, b->pile, graph->params, graph->param_count);
    if (!param) return;
    *param = (sn_param){sn_scoped(b, item->key), item,        type,
                        graph->float_count,      sizes[type], scope->owner != NULL};
    if (shared != SINEW_NONE) {
        sn_param *owners = &graph->params[shared];
        if (owners->type != type)
            sn_refuse(b, item, SINEW_ERROR_MISMATCH,
                      "it is a %s, but \"%s\", which it would share, is a %s",
                      sn_param_type_names[type], owners->name, sn_param_type_names[owners->type]);
        param->offset = owners->offset;
        owners->used = true;
        return;
    }

    float values[10] = {0};
    if (type == SINEW_PARAM_QUATERNION) values[3] = 1;
    if (type == SINEW_PARAM_TRANSFORM) values[6] = values[7] = values[8] = values[9] = 1;
    if (value && (typed || value->kind != SINEW_ITEM_TEXT)) read_default(b, value, param, values);
    for (uint32_t i = 0; i < param->size; i++) {
        float *own;
        SN_APPEND(own, b->pile, graph->defaults, graph->float_count);
        if (own) *own = values[i];
    }
    if (type != SINEW_PARAM_TRIGGER) return;
    uint32_t *trigger;
    SN_APPEND(trigger, b->pile, graph->triggers, graph->trigger_count);
    if (trigger) *trigger = param->offset;
}

void sn_compile_params(sinew_build *b, const sinew_item *object, const sinew_field *field) {
    sinew_graph *graph = b->graph;
    sinew_list list = {0};
    sn_read_value(b, object, field, &list);
    EACH_ITEM(item, list.count ? object : NULL)
        declare(b, item, (const sn_param_keys *)list.items + item->index);
    graph->param_names = SN_NAMES(graph->params, graph->param_count);
}
