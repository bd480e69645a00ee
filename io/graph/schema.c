/* The JSON Schema of graph files, from the same tables that the builder checks them with. It is
 * draft 7, which editors know best. */
#include "../platform.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#define EASINGS "linear|smoothstep|ease_in|ease_out"

typedef struct named_table {
    const sinew_field *fields;
    const char *name;
} named_table;

typedef struct writer {
    sio_job job;
    json_t *definitions;
    sio_list tables; /* Of named_table: those that are defined already. */
    json_t *root;
    char *text;
} writer;

/* jansson passes NULL along, so a failed allocation shows up here at the latest. */
static json_t *set(writer *w, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value))
        sio_fail(&w->job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory, or a text is not UTF-8");
    return object;
}

static json_t *append(writer *w, json_t *array, json_t *value) {
    if (json_array_append_new(array, value))
        sio_fail(&w->job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory, or a text is not UTF-8");
    return array;
}

static json_t *number(double value) {
    return fabs(value) < 1e15 && value == floor(value) ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

static json_t *typed(const char *type) {
    return json_pack("{ss}", "type", type);
}

static json_t *reference(writer *w, const char *name) {
    return json_pack("{ss}", "$ref", sio_format(&w->job, "#/definitions/%s", name));
}

static json_t *either(json_t *first, json_t *second) {
    return json_pack("{s[oo]}", "anyOf", first, second);
}

static json_t *list_of(writer *w, json_t *item, uint32_t least, uint32_t most) {
    json_t *list = set(w, typed("array"), "items", item);
    if (least) set(w, list, "minItems", json_integer(least));
    if (most) set(w, list, "maxItems", json_integer(most));
    return list;
}

static json_t *words(writer *w, const char *choices) {
    json_t *list = json_array();
    for (const char *word = choices; word && *word; word += *word == '|') {
        size_t length = strcspn(word, "|");
        append(w, list, json_stringn(word, length));
        word += length;
    }
    return list;
}

static json_t *bounded(writer *w, json_t *schema, const sinew_field *field) {
    if (!(field->min < field->max)) return schema;
    if (isfinite(field->min)) set(w, schema, "minimum", number(field->min));
    if (isfinite(field->max)) set(w, schema, "maximum", number(field->max));
    return schema;
}

static json_t *input(writer *w, const sinew_field *field) {
    if (field->flags & SINEW_FIELD_BOUND) return typed("string");
    return bounded(w, json_pack("{s[sss]}", "type", "number", "boolean", "string"), field);
}

static json_t *points(writer *w, uint32_t least) {
    return list_of(w, list_of(w, typed("number"), 2, 2), least, 0);
}

static json_t *object_schema(writer *w, const sinew_field *fields);

/* A table is defined once, under the name of the first key that has it. */
static json_t *table_reference(writer *w, const sinew_field *field) {
    const named_table *known = w->tables.items;
    for (size_t i = 0; i < w->tables.count; i++) {
        if (known[i].fields == field->fields) return reference(w, known[i].name);
    }
    const char *stem = field->name, *name = stem;
    if (stem[strspn(stem, "abcdefghijklmnopqrstuvwxyz_")]) name = stem = "object";
    for (int i = 2; name && json_object_get(w->definitions, name); i++)
        name = sio_format(&w->job, "%s_%d", stem, i);
    named_table *table = sio_append(&w->job, &w->tables, 1, sizeof *table);
    if (!table) return NULL;
    *table = (named_table){field->fields, name};
    set(w, w->definitions, name, json_true()); /* Holds the name while inner tables take theirs. */
    set(w, w->definitions, name, object_schema(w, field->fields));
    return reference(w, name);
}

static json_t *value_schema(writer *w, const sinew_field *field);

static json_t *element_schema(writer *w, const sinew_field *field) {
    switch (field->kind) {
    case SINEW_FIELD_FLAG:
        return typed("boolean");
    case SINEW_FIELD_INTEGER:
        return bounded(w, typed("integer"), field);
    case SINEW_FIELD_NUMBER:
        return bounded(w, typed("number"), field);
    case SINEW_FIELD_CHOICE:
        return json_pack("{so}", "enum", words(w, field->choices));
    case SINEW_FIELD_POINTS:
        return either(typed("number"), points(w, 1));
    case SINEW_FIELD_FADE:
        return either(json_pack("{so}", "enum", words(w, EASINGS)), points(w, 2));
    case SINEW_FIELD_INPUT:
        return input(w, field);
    case SINEW_FIELD_VECTOR:
    case SINEW_FIELD_ROTATION:
        return either(typed("string"),
                      list_of(w, input(w, field), 3, field->kind == SINEW_FIELD_VECTOR ? 3 : 4));
    case SINEW_FIELD_TEXT:
    case SINEW_FIELD_CLIP:
    case SINEW_FIELD_BONE:
    case SINEW_FIELD_MASK:
    case SINEW_FIELD_PROFILE:
        return typed("string");
    case SINEW_FIELD_NODE:
        return reference(w, "node");
    case SINEW_FIELD_OBJECT:
        if (!(field->flags & SINEW_FIELD_SHORTHAND)) return table_reference(w, field);
        json_t *whole = table_reference(w, field);
        return json_pack("{sososo}", "if", typed("object"), "then", whole, "else",
                         value_schema(w, field->fields));
    case SINEW_FIELD_ALPHA:
        return element_schema(w, &(sinew_field){.name = "alpha",
                                                .kind = SINEW_FIELD_OBJECT,
                                                .flags = SINEW_FIELD_SHORTHAND,
                                                .fields = sinew_alpha_fields()});
    default:
        return json_object();
    }
}

static json_t *value_schema(writer *w, const sinew_field *field) {
    json_t *element = element_schema(w, field);
    if (field->flags & SINEW_FIELD_MAP) {
        json_t *map = set(w, typed("object"), "additionalProperties", element);
        if (field->min_items) set(w, map, "minProperties", json_integer(field->min_items));
        if (field->max_items) set(w, map, "maxProperties", json_integer(field->max_items));
        return map;
    }
    if (!(field->flags & SINEW_FIELD_LIST)) return element;
    json_t *list = list_of(w, element, field->min_items, field->max_items);
    bool lone = field->kind == SINEW_FIELD_NUMBER && field->min_items <= 1;
    return lone ? either(element_schema(w, field), list) : list;
}

/* Null counts as absent. */
static json_t *nullable(writer *w, json_t *schema) {
    json_t *type = json_object_get(schema, "type");
    if (json_is_string(type)) return set(w, schema, "type", json_pack("[Os]", type, "null"));
    if (type)
        append(w, type, json_string("null"));
    else if (json_object_get(schema, "enum"))
        append(w, json_object_get(schema, "enum"), json_null());
    else if (json_object_get(schema, "anyOf"))
        append(w, json_object_get(schema, "anyOf"), typed("null"));
    else if (json_object_size(schema))
        return json_pack("{soso}", "if", typed("null"), "else", schema);
    return schema;
}

static void set_default(writer *w, json_t *schema, const sinew_field *field) {
    if (field->flags & (SINEW_FIELD_REQUIRED | SINEW_FIELD_LIST | SINEW_FIELD_MAP)) return;
    sinew_field_kind kind =
        field->flags & SINEW_FIELD_SHORTHAND ? field->fields->kind : field->kind;
    double value = field->fallback;
    /* A value that a file could not give only marks the key as absent. */
    bool writable = isfinite(value) && !(field->flags & SINEW_FIELD_BOUND) &&
                    (!(field->min < field->max) || (value >= field->min && value <= field->max));
    if (kind == SINEW_FIELD_FLAG) set(w, schema, "default", json_boolean(value != 0));
    if (writable && (kind == SINEW_FIELD_INTEGER || kind == SINEW_FIELD_NUMBER ||
                     kind == SINEW_FIELD_INPUT || kind == SINEW_FIELD_ALPHA))
        set(w, schema, "default", number(value));
    if (field->kind == SINEW_FIELD_CHOICE && writable && value >= 0) {
        json_t *word = json_array_get(json_object_get(schema, "enum"), (size_t)value);
        if (json_is_string(word)) set(w, schema, "default", json_incref(word));
    }
}

static json_t *field_schema(writer *w, const sinew_field *field) {
    json_t *value = value_schema(w, field);
    if (!(field->flags & SINEW_FIELD_REQUIRED)) value = nullable(w, value);
    /* Draft 7 ignores whatever stands beside a reference. */
    if (json_object_get(value, "$ref")) value = json_pack("{s[o]}", "allOf", value);
    json_t *schema = json_object();
    if (field->help) set(w, schema, "description", json_string(field->help));
    if (json_object_update(schema, value)) set(w, NULL, "", NULL);
    json_decref(value);
    set_default(w, schema, field);
    return schema;
}

static json_t *object_schema(writer *w, const sinew_field *fields) {
    json_t *properties = json_object(), *required = json_array();
    for (const sinew_field *field = fields; field && field->name; field++) {
        set(w, properties, field->name, field_schema(w, field));
        if (field->flags & SINEW_FIELD_REQUIRED) append(w, required, json_string(field->name));
    }
    json_t *schema = set(w, typed("object"), "properties", properties);
    if (json_array_size(required)) set(w, schema, "required", json_incref(required));
    json_decref(required);
    return set(w, schema, "additionalProperties", json_false());
}

/* The type's own keys apply once "type" names it, which is how editors know what to offer. */
static void add_node_type(writer *w, json_t *node, const sinew_node_type *type) {
    json_t *own = object_schema(w, type->fields);
    json_t *properties = json_object_get(own, "properties");
    for (const sinew_field *field = sinew_node_fields(); field->name; field++) {
        if (!json_object_get(properties, field->name)) set(w, properties, field->name, json_true());
    }
    set(w, properties, "type", json_true());
    if (type->help) set(w, own, "description", json_string(type->help));

    json_t *choice = json_object_get(json_object_get(node, "properties"), "type");
    append(w, json_object_get(choice, "enum"), json_string(type->name));
    append(w, json_object_get(choice, "enumDescriptions"),
           json_string(type->help ? type->help : ""));
    append(w, json_object_get(node, "allOf"),
           json_pack("{s{s{s{ss}}s[s]}so}", "if", "properties", "type", "const", type->name,
                     "required", "type", "then", own));
}

static void define_node(writer *w, const sinew_extensions *extensions) {
    set(w, w->definitions, "node", json_true());
    json_t *node = object_schema(w, sinew_node_fields());
    json_object_del(node, "additionalProperties");
    set(w, json_object_get(node, "properties"), "type",
        json_pack("{sss[]s[]}", "description", "What the node does.", "enum", "enumDescriptions"));
    set(w, node, "required", json_pack("[s]", "type"));
    set(w, node, "allOf", json_array());
    for (uint32_t i = 0; sinew_builtin_node_type(i); i++)
        add_node_type(w, node, sinew_builtin_node_type(i));
    for (uint32_t i = 0; extensions && i < extensions->node_type_count; i++) {
        const sinew_node_type *type = extensions->node_types ? extensions->node_types[i] : NULL;
        if (type && type->name)
            add_node_type(w, node, type);
        else
            sio_fail(&w->job, SINEW_ERROR_INVALID_ARGUMENT,
                     "extensions.node_types[%u] is NULL or has no name", i);
    }
    set(w, w->definitions, "node", node);
}

static json_t *root_or_layers(void) {
    return json_pack("[{s[s]}{s[s]}]", "required", "root", "required", "layers");
}

/* One that is written out has the keys of the top, but needs no version. */
static void define_linked_graph(writer *w) {
    json_t *top = json_object_get(w->root, "properties"), *own = json_object();
    for (const sinew_field *field = sinew_graph_fields(); field->name; field++) {
        set(w, own, field->name,
            json_pack("{ss}", "$ref", sio_format(&w->job, "#/properties/%s", field->name)));
    }
    set(w, w->definitions, "graph",
        json_pack("{sssosbso}", "type", "object", "properties", own, "additionalProperties", 0,
                  "anyOf", root_or_layers()));
    set(w, json_object_get(top, "graphs"), "additionalProperties",
        json_pack("{soso}", "if", typed("string"), "else", reference(w, "graph")));
}

static void build(writer *w, const sinew_extensions *extensions) {
    w->definitions = json_object();
    define_node(w, extensions);
    w->root = json_pack("{sssssbsb}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                        "A sinew animation graph", "allowComments", 1, "allowTrailingCommas", 1);
    json_t *top = object_schema(w, sinew_graph_fields());
    if (json_object_update(w->root, top)) set(w, NULL, "", NULL);
    json_decref(top);

    /* A builder can do without the version, but a file cannot. */
    set(w, w->root, "required", json_pack("[s]", "sinew"));
    set(w, w->root, "anyOf", root_or_layers());
    define_linked_graph(w);
    set(w, w->root, "definitions", w->definitions);
}

static void dump(void *context) {
    writer *w = context;
    size_t flags = JSON_INDENT(1) | JSON_REAL_PRECISION(15);
    size_t size = json_dumpb(w->root, NULL, 0, flags);
    w->text = size ? sinew_allocate(w->job.options.allocator, size + 2, 1) : NULL;
    if (w->text && json_dumpb(w->root, w->text, size, flags) == size)
        w->text[size] = '\n';
    else
        sio_fail(&w->job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
}

sinew_result sinew_graph_schema(const sinew_extensions *extensions,
                                const sinew_allocator *allocator, char **text, sinew_error *error) {
    writer w = {0};
    sio_begin(&w.job, NULL, &(sinew_load_options){.allocator = allocator});
    if (!text) {
        sio_fail(&w.job, SINEW_ERROR_INVALID_ARGUMENT, "a required argument is NULL");
        return sio_end(&w.job, error);
    }
    if (extensions)
        sio_check_reserved(&w.job, extensions->reserved, SIO_COUNT(extensions->reserved));
    build(&w, extensions);
    if (sio_ok(&w.job)) sio_in_c_locale(&w.job, dump, &w);
    json_decref(w.root);
    if (!sio_ok(&w.job)) sinew_free(allocator, w.text);
    *text = sio_ok(&w.job) ? w.text : NULL;
    return sio_end(&w.job, error);
}
