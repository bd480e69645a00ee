/* Parameters and blend spaces, with ranges for sliders and pads. A graph declares no ranges, so
 * they are guessed from the places where it uses each parameter. */
#include "describe.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

typedef struct range {
    double low, high;
} range;

static void widen(range *r, double value) {
    if (isfinite(value)) *r = (range){fmin(r->low, value), fmax(r->high, value)};
}

static json_t *describe_range(range r) {
    return json_pack("[oo]", sv_number(r.low), sv_number(r.high > r.low ? r.high : r.low + 1));
}

/* NULL if the node has no such axis. */
static const sinew_item *axis_of(sinew_node_info node, int axis) {
    const char *key = sv_node_is(node, "blend_space")  ? (axis ? "y" : "x")
                      : sv_node_is(node, "aim_offset") ? (axis ? "pitch" : "yaw")
                                                       : NULL;
    const sinew_item *item = key ? sinew_item_get(node.item, key) : NULL;
    return sinew_item_get_kind(item) == SINEW_ITEM_NULL ? NULL : item;
}

static double place_of(const sinew_item *sample, int axis) {
    const sinew_item *at = sinew_item_get(sample, "at"), *first = sinew_item_first(at);
    return sinew_item_number(!first ? at : axis ? sinew_item_next(first) : first);
}

static void cover_samples(range *r, sinew_node_info node, int axis) {
    EACH_ITEM(sample, sinew_item_get(node.item, "samples")) widen(r, place_of(sample, axis));
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c & 0x80;
}

/* A threshold lies in the middle of the slider, so that it can be crossed both ways. */
static void cover_comparisons(range *r, const char *text, const char *name) {
    for (const char *at = text; *name && (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        size_t gap = strspn(after, " <>=!");
        if ((at > text && is_in_name(at[-1])) || strspn(after, " ") == gap) continue;
        widen(r, 2 * strtod(after + gap, NULL));
    }
}

static void cover_uses(range *r, const sinew_item *item, const char *key, const char *name) {
    static const struct {
        const char *key;
        range range;
    } usual[] = {{"rate", {0, 2}},    {"rotation", {-180, 180}}, {"translation", {-1, 1}},
                 {"target", {-2, 2}}, {"pole", {-2, 2}},         {"scale", {0, 2}}};
    const char *text = sinew_item_text(item);
    if (text) cover_comparisons(r, text, name);
    for (size_t i = 0; text && strcmp(text, name) == 0 && i < LENGTH_OF(usual); i++) {
        if (strcmp(key, usual[i].key) != 0) continue;
        widen(r, usual[i].range.low);
        widen(r, usual[i].range.high);
    }
    EACH_ITEM(child, item)
        cover_uses(r, child, sinew_item_key(child) ? sinew_item_key(child) : key, name);
}

static bool is_just(const sinew_item *item, const char *name) {
    return sinew_item_text(item) && strcmp(sinew_item_text(item), name) == 0;
}

static range guess_range(const sinew_graph *graph, sinew_param_info param) {
    if (param.type == SINEW_PARAM_BOOL || param.type == SINEW_PARAM_TRIGGER) return (range){0, 1};
    if (param.type == SINEW_PARAM_QUATERNION) return (range){-1, 1};
    range r = param.size > 1 ? (range){-2, 2} : (range){0, param.type == SINEW_PARAM_INT ? 4 : 1};
    for (uint32_t i = 0; i < param.size; i++) widen(&r, 2.0 * param.defaults[i]);
    cover_uses(&r, sinew_graph_top(graph), "", param.name);
    sinew_node_info node;
    for (uint32_t i = 0; (node = sinew_graph_get_node(graph, i)).type; i++) {
        for (int axis = 0; axis < 2; axis++) {
            if (is_just(axis_of(node, axis), param.name)) cover_samples(&r, node, axis);
        }
    }
    return r;
}

static json_t *params_of(const sinew_graph *graph) {
    static const char *const types[] = {"float",  "int",        "bool",     "trigger",
                                        "vector", "quaternion", "transform"};
    json_t *params = json_array();
    sinew_param_info param;
    for (uint32_t i = 0; (param = sinew_graph_get_param(graph, i)).name; i++) {
        sv_append(params,
                  json_pack("{so ss so so}", "name", sv_text(param.name), "type", types[param.type],
                            "defaults", sv_floats(param.defaults, param.size), "range",
                            describe_range(guess_range(graph, param))));
    }
    return params;
}

static json_t *describe_axis(const sinew_graph *graph, sinew_node_info node, int axis) {
    const sinew_item *input = axis_of(node, axis);
    sinew_param_info param;
    for (uint32_t i = 0; (param = sinew_graph_get_param(graph, i)).name; i++) {
        if (param.type == SINEW_PARAM_FLOAT && is_just(input, param.name)) break;
    }
    range r = {INFINITY, -INFINITY};
    cover_samples(&r, node, axis);
    json_t *expression = sinew_item_text(input) ? sv_text(sinew_item_text(input))
                                                : json_sprintf("%g", sinew_item_number(input));
    return json_pack("{so so so}", "expression", expression, "param", sv_text(param.name), "range",
                     describe_range(r));
}

static json_t *describe_space(const sinew_graph *graph, sinew_node_info node, uint32_t index) {
    int count = axis_of(node, 1) ? 2 : 1;
    json_t *axes = json_array(), *samples = json_array();
    for (int axis = 0; axis < count; axis++) sv_append(axes, describe_axis(graph, node, axis));
    EACH_ITEM(sample, sinew_item_get(node.item, "samples")) {
        json_t *at = json_array();
        for (int axis = 0; axis < count; axis++) sv_append(at, sv_number(place_of(sample, axis)));
        sv_append(samples,
                  json_pack("{so so}", "clip", sv_text(sv_text_of(sample, "clip")), "at", at));
    }
    return json_pack("{si so so}", "node", (int)index, "axes", axes, "samples", samples);
}

void sv_describe_controls(json_t *json, const sinew_graph *graph) {
    json_t *spaces = json_array();
    sinew_node_info node;
    for (uint32_t i = 0; (node = sinew_graph_get_node(graph, i)).type; i++) {
        if (axis_of(node, 0)) sv_append(spaces, describe_space(graph, node, i));
    }
    json_object_set_new(json, "params", params_of(graph));
    json_object_set_new(json, "spaces", spaces);
}
