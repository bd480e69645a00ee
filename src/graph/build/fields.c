/* Reads items into structs, as field tables describe them. */
#include "graph/build/compiler.h"

#include <string.h>

enum { MOST_WORDS = 128 };

/* Keeps products of a few of them finite as floats. */
#define LARGEST_NUMBER 1e9

void sn_check_keys(sinew_build *b, const sinew_item *object, const sinew_field *fields,
                   const sinew_field *more) {
    const char *names[MOST_WORDS];
    uint32_t count = 0;
    for (; fields && fields->name && count < MOST_WORDS; fields++) names[count++] = fields->name;
    for (; more && more->name && count < MOST_WORDS; more++) names[count++] = more->name;

    /* The fields that were understood can still be checked. */
    uint32_t own_errors = b->at.own_errors;
    EACH_ITEM(member, object) sn_look_up(b, member, &SN_NAMES(names, count), "key", member->key);
    b->at.own_errors = own_errors;
}

static double read_number(sinew_build *b, const sinew_item *item, const sinew_field *field) {
    bool whole = field->kind == SINEW_FIELD_INTEGER, bounded = field->min < field->max;
    if (!item ||
        !sn_expect(b, item, SINEW_ITEM_NUMBER, whole ? "a whole number" : "a constant number"))
        return field->fallback;
    double min = bounded ? field->min : -LARGEST_NUMBER,
           max = bounded ? field->max : LARGEST_NUMBER;
    if (item->number < min || item->number > max) {
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "%g is not from %g to %g", item->number, min, max);
    } else if (whole && item->number != floor(item->number)) {
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "%g is not a whole number", item->number);
    } else {
        return item->number;
    }
    return field->fallback;
}

static uint32_t read_choice(sinew_build *b, const sinew_item *item, const char *choices) {
    char *rest = (char *)sn_pile_text(&b->scratch, choices);
    if (!rest || !sn_expect(b, item, SINEW_ITEM_TEXT, choices)) return 0;
    const char *words[MOST_WORDS];
    uint32_t count = 0;
    while (rest && count < MOST_WORDS) {
        words[count++] = rest;
        rest = strchr(rest, '|');
        if (rest) *rest++ = '\0';
    }
    int32_t index = sn_look_up(b, item, &SN_NAMES(words, count), "choice", item->text);
    return index == SINEW_NONE ? 0 : (uint32_t)index;
}

static void read_points(sinew_build *b, const sinew_item *item, sinew_shape *shape) {
    static const sinew_field number = {.kind = SINEW_FIELD_NUMBER};
    bool constant = item->kind == SINEW_ITEM_NUMBER;
    if (!constant && !sn_expect(b, item, SINEW_ITEM_LIST, "a list of [x, y] points")) return;
    uint32_t count = constant ? 1 : item->count;
    float *x = SN_PILE_NEW(b->pile, float, 2 * (size_t)count);
    if (!x) return;
    float *y = x + count;
    *shape = (sinew_shape){x, y, count, SINEW_EASING_LINEAR};
    if (constant) y[0] = (float)read_number(b, item, &number);
    if (!count) sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "it needs at least one point");
    EACH_ITEM(point, item) {
        if (point->kind != SINEW_ITEM_LIST || point->count != 2) {
            sn_refuse(b, point, SINEW_ERROR_BAD_DATA, "expected a point, such as [0.5, 1]");
            continue;
        }
        uint32_t i = point->index;
        x[i] = (float)read_number(b, point->first, &number);
        y[i] = (float)read_number(b, point->last, &number);
        if (x[i] < (i ? x[i - 1] : 0))
            sn_refuse(b, point, SINEW_ERROR_BAD_DATA, "points must be in order, from 0 on");
    }
}

static void read_fade(sinew_build *b, const sinew_item *item, sinew_shape *shape) {
    if (item->kind != SINEW_ITEM_LIST) {
        shape->easing = read_choice(b, item, "linear|smoothstep|ease_in|ease_out");
        return;
    }
    read_points(b, item, shape);
    if (!shape->count) return;
    uint32_t last = shape->count - 1;
    bool good = shape->x[0] == 0 && shape->y[0] == 0 && shape->x[last] == 1 && shape->y[last] == 1;
    for (uint32_t i = 0; i < last; i++) good = good && shape->y[i] >= 0 && shape->y[i] <= 1;
    if (!good)
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA,
                  "a fade's points must go from [0, 0] to [1, 1], and stay between them");
}

static void read_vector(sinew_build *b, const sinew_item *item, const sinew_field *field,
                        sinew_vector_input *vector) {
    uint32_t most = field->kind == SINEW_FIELD_ROTATION ? 4 : 3;
    if (item->kind == SINEW_ITEM_TEXT) {
        sn_bind_vector(b, item, most, vector);
    } else if (item->kind != SINEW_ITEM_LIST || item->count < 3 || item->count > most) {
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "expected %s, or a parameter's name",
                  most == 3 ? "[x, y, z]" : "[x, y, z] in degrees or a quaternion [x, y, z, w]");
    } else {
        EACH_ITEM(part, item) sn_compile_input(b, part, 0, &vector->parts[vector->count++]);
    }
}

static sn_kind kind_for(const sinew_build *b, const sinew_field *field) {
    return field->flags & SINEW_FIELD_FULL             ? SN_FULL_POSE
           : field->flags & SINEW_FIELD_ADDITIVE       ? SN_LOCAL_ADDITIVE
           : field->flags & SINEW_FIELD_MODEL_ADDITIVE ? SN_MODEL_ADDITIVE
                                                       : b->at.kind;
}

static int32_t read_name(sinew_build *b, const sinew_item *item, const sn_names *names,
                         const char *what) {
    if (!item || !sn_expect(b, item, SINEW_ITEM_TEXT, "a name")) return SINEW_NONE;
    return sn_look_up(b, item, names, what, sn_scoped(b, item->text));
}

static void read_one(sinew_build *b, const sinew_item *item, const sinew_field *field, void *value);

static void read_object(sinew_build *b, const sinew_item *item, const sinew_field *field,
                        char *value) {
    bool shorthand = field->flags & SINEW_FIELD_SHORTHAND,
         is_object = item && item->kind == SINEW_ITEM_OBJECT;
    if (item && !shorthand && !sn_expect(b, item, SINEW_ITEM_OBJECT, "an object")) item = NULL;
    if (is_object) sn_check_keys(b, item, field->fields, NULL);
    for (const sinew_field *member = field->fields; member->name; member++) {
        sinew_field own = *member;
        bool stands_for = shorthand && member == field->fields;
        if (stands_for && field->fallback != 0) own.fallback = field->fallback;
        if (is_object) {
            sn_read_field(b, item, &own, value);
        } else {
            sn_read_value(b, stands_for ? item : NULL, &own, value + own.offset);
        }
    }
}

static void read_alpha(sinew_build *b, const sinew_item *item, const sinew_field *field,
                       sinew_alpha *alpha) {
    sinew_field object = {.flags = SINEW_FIELD_SHORTHAND,
                          .fields = sinew_alpha_fields(),
                          .fallback = field->fallback};
    read_object(b, item, &object, (char *)alpha);
    alpha->is_plain = !item || item->kind != SINEW_ITEM_OBJECT;
}

static void read_one(sinew_build *b, const sinew_item *item, const sinew_field *field,
                     void *value) {
    const sinew_graph *graph = b->graph;
    int32_t mask;
    switch (field->kind) {
    case SINEW_FIELD_FLAG:
        *(bool *)value = item && sn_expect(b, item, SINEW_ITEM_BOOL, "true or false")
                             ? item->number != 0
                             : field->fallback != 0;
        break;
    case SINEW_FIELD_INTEGER:
        *(int32_t *)value = (int32_t)sn_clamp(read_number(b, item, field), INT32_MIN, INT32_MAX);
        break;
    case SINEW_FIELD_NUMBER:
        *(double *)value = read_number(b, item, field);
        break;
    case SINEW_FIELD_TEXT:
        if (item && sn_expect(b, item, SINEW_ITEM_TEXT, "text")) *(const char **)value = item->text;
        break;
    case SINEW_FIELD_CHOICE:
        *(uint32_t *)value =
            item ? read_choice(b, item, field->choices) : (uint32_t)field->fallback;
        break;
    case SINEW_FIELD_POINTS:
    case SINEW_FIELD_FADE:
        if (item) (field->kind == SINEW_FIELD_FADE ? read_fade : read_points)(b, item, value);
        break;
    case SINEW_FIELD_ANY:
        *(const sinew_item **)value = item;
        break;
    case SINEW_FIELD_INPUT:
        *(sinew_input *)value = (sinew_input){.constant = (float)field->fallback};
        if (item) sn_compile_input(b, item, field->flags, value);
        break;
    case SINEW_FIELD_VECTOR:
    case SINEW_FIELD_ROTATION:
        if (item) read_vector(b, item, field, value);
        break;
    case SINEW_FIELD_CLIP:
        *(sinew_graph_clip *)value = sn_use_clip(b, item, kind_for(b, field));
        break;
    case SINEW_FIELD_BONE:
        ((sinew_skeleton_bone *)value)->index =
            item && sn_expect(b, item, SINEW_ITEM_TEXT, "a name")
                ? sn_find_bone(b, item, item->text)
                : SINEW_NONE;
        break;
    case SINEW_FIELD_MASK:
        mask = read_name(b, item, &SN_NAMES(graph->masks, graph->mask_count), "mask");
        if (mask != SINEW_NONE) *(const sinew_mask **)value = graph->masks[mask].mask;
        break;
    case SINEW_FIELD_PROFILE:
        *(int32_t *)value =
            read_name(b, item, &SN_NAMES(graph->profiles, graph->profile_count), "profile");
        break;
    case SINEW_FIELD_NODE:
        if (field->flags & SN_FIELD_LATER) {
            *(const sinew_item **)value = item;
            break;
        }
        *(const sinew_node **)value =
            (field->flags & SN_FIELD_STATES ? sn_compile_state
                                            : sn_compile_node)(b, item, kind_for(b, field));
        break;
    case SINEW_FIELD_OBJECT:
        read_object(b, item, field, value);
        break;
    case SINEW_FIELD_ALPHA:
        read_alpha(b, item, field, value);
        break;
    default:
        sn_refuse(b, b->at.node->item, SINEW_ERROR_INVALID_ARGUMENT,
                  "the type's field \"%s\" is of an unknown kind", field->name);
    }
}

static size_t size_of(const sinew_field *field) {
    switch (field->kind) {
    case SINEW_FIELD_FLAG:
        return sizeof(bool);
    case SINEW_FIELD_NUMBER:
        return sizeof(double);
    case SINEW_FIELD_POINTS:
    case SINEW_FIELD_FADE:
        return sizeof(sinew_shape);
    case SINEW_FIELD_INPUT:
        return sizeof(sinew_input);
    case SINEW_FIELD_VECTOR:
    case SINEW_FIELD_ROTATION:
        return sizeof(sinew_vector_input);
    case SINEW_FIELD_TEXT:
    case SINEW_FIELD_ANY:
    case SINEW_FIELD_MASK:
    case SINEW_FIELD_NODE:
        return sizeof(void *);
    case SINEW_FIELD_OBJECT:
        return field->size;
    case SINEW_FIELD_ALPHA:
        return sizeof(sinew_alpha);
    default:
        return sizeof(uint32_t);
    }
}

static bool has_good_length(sinew_build *b, const sinew_item *item, const sinew_field *field,
                            uint32_t count) {
    uint32_t least = field->min_items, most = field->max_items ? field->max_items : UINT32_MAX;
    if (count >= least && count <= most) return true;
    sn_refuse(b, item, count < least || least == most ? SINEW_ERROR_BAD_DATA : SINEW_ERROR_LIMIT,
              "it has %u, but needs %s%u", count,
              least == most   ? ""
              : count < least ? "at least "
                              : "at most ",
              count < least ? least : most);
    return false;
}

static void read_many(sinew_build *b, const sinew_item *item, const sinew_field *field,
                      sinew_list *list) {
    bool map = field->flags & SINEW_FIELD_MAP;
    bool lone = !map && field->kind == SINEW_FIELD_NUMBER && item->kind == SINEW_ITEM_NUMBER;
    if (!lone && !sn_expect(b, item, map ? SINEW_ITEM_OBJECT : SINEW_ITEM_LIST,
                            map ? "an object" : "a list"))
        return;
    uint32_t count = lone ? 1 : item->count;
    if (!has_good_length(b, item, field, count)) return;
    char *items = sn_pile_allocate(b->pile, count, size_of(field));
    const char **names = map ? SN_PILE_NEW(b->pile, const char *, count) : NULL;
    if (!items || (map && !names)) return;
    *list = (sinew_list){items, names, count};
    if (lone) read_one(b, item, field, items);
    EACH_ITEM(child, item) {
        if (map) names[child->index] = child->key;
        read_one(b, child, field, items + child->index * size_of(field));
    }
}

void sn_read_value(sinew_build *b, const sinew_item *item, const sinew_field *field, void *value) {
    if (!(field->flags & (SINEW_FIELD_LIST | SINEW_FIELD_MAP))) {
        read_one(b, item, field, value);
    } else if (item) {
        read_many(b, item, field, value);
    }
}

void sn_read_field(sinew_build *b, const sinew_item *object, const sinew_field *field, void *into) {
    const sinew_item *item = sn_item_given(object, field->name);
    if (!item && (field->flags & (SINEW_FIELD_REQUIRED | SINEW_FIELD_BOUND)))
        sn_refuse(b, object, SINEW_ERROR_BAD_DATA, "\"%s\" is missing", field->name);
    sn_read_value(b, item, field, (char *)into + field->offset);
}

void sn_read_fields(sinew_build *b, const sinew_item *object, const sinew_field *fields,
                    void *into) {
    for (; fields && fields->name; fields++) sn_read_field(b, object, fields, into);
}
