#include "graph/build/builder.h"

#include <string.h>

const char *const sn_param_type_names[] = {"float",  "int",        "bool",     "trigger",
                                           "vector", "quaternion", "transform"};

void sn_source_bind(sn_source *source, const char *key, const sinew_clip *clip) {
    int32_t index = sn_names_find(&SN_NAMES(source->clips, source->clip_count), key);
    sn_bound_clip *bound = index == SINEW_NONE ? NULL : &source->clips[index];
    const char *name = sn_pile_text(&source->tree.pile, key);
    if (!bound && name) SN_APPEND(bound, &source->tree.pile, source->clips, source->clip_count);
    if (!bound || !name) return;
    const sinew_clip *before = bound->clip;
    *bound = (sn_bound_clip){name, sinew_clip_retain(clip)};
    sinew_clip_release(before);
}

static sinew_result check_fields(const sinew_field *field, uint32_t size, uint32_t depth,
                                 sinew_error *error) {
    for (; field && field->name && depth < 8; field++) {
        if (field->offset >= size)
            return FAIL(error, INVALID_ARGUMENT, "field \"%s\" lies outside its struct; set %s",
                        field->name, depth ? "its object's `size`" : "`definition_size`");
        if (field->kind == SINEW_FIELD_OBJECT)
            TRY(check_fields(field->fields, field->size, depth + 1, error));
    }
    return SINEW_OK;
}

static sinew_result copy_extensions(sn_source *source, const sinew_extensions *extensions,
                                    sinew_error *error) {
    REQUIRE_DESC(extensions, error);
    REQUIRE_ARRAY(extensions->node_types, extensions->node_type_count, error);
    REQUIRE_ARRAY(extensions->functions, extensions->function_count, error);
    sn_pile *pile = &source->tree.pile;
    source->node_types = SN_PILE_NEW(pile, const sinew_node_type *, extensions->node_type_count);
    source->functions = SN_PILE_NEW(pile, sinew_function, extensions->function_count);
    if (pile->failed) return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < extensions->node_type_count; i++) {
        const sinew_node_type *node_type = extensions->node_types[i];
        REQUIRE_DESC(node_type, error);
        REQUIRE(node_type->name, error);
        REQUIRE(node_type->update, error);
        TRY_AT(check_fields(node_type->fields, node_type->definition_size, 0, error), error,
               "node type \"%s\"", node_type->name);
        source->node_types[source->node_type_count++] = node_type;
    }
    for (uint32_t i = 0; i < extensions->function_count; i++) {
        const sinew_function *function = &extensions->functions[i];
        REQUIRE_DESC(function, error);
        REQUIRE(function->name, error);
        REQUIRE(function->call, error);
        if (function->argument_count > SINEW_MAX_FUNCTION_ARGUMENTS) {
            return FAIL(error, LIMIT, "function \"%s\" takes more arguments than the limit of %d",
                        function->name, SINEW_MAX_FUNCTION_ARGUMENTS);
        }
        source->functions[source->function_count++] = *function;
        source->functions[i].name = sn_pile_text(pile, function->name);
    }
    return sn_tree_check(&source->tree, error);
}

/* A clip of a linked graph is bound by its key with that graph's prefix. */
static bool is_declared(const sinew_item *document, const char *name) {
    EACH_ITEM(inner, sinew_item_get(document, "graphs")) {
        size_t length = inner->key ? strlen(inner->key) : 0;
        if (length && strncmp(name, inner->key, length) == 0 && name[length] == '.' &&
            is_declared(inner, name + length + 1))
            return true;
    }
    return sinew_item_get(sinew_item_get(document, "clips"), name);
}

sinew_result sn_source_copy(sn_source *to, sn_arena *arena, const sn_source *from,
                            sinew_error *error) {
    to->model = sinew_model_retain(from->model);
    TRY(sn_tree_init(&to->tree, arena, from->tree.top, error));

    for (uint32_t i = 0; i < from->clip_count; i++) {
        if (is_declared(from->tree.top, from->clips[i].name))
            sn_source_bind(to, from->clips[i].name, from->clips[i].clip);
    }
    sinew_extensions extensions = {from->node_types, from->functions, from->node_type_count,
                                   .function_count = from->function_count};
    return copy_extensions(to, &extensions, error);
}

void sn_source_release(const sn_source *source) {
    for (uint32_t i = 0; i < source->clip_count; i++) sinew_clip_release(source->clips[i].clip);
    sinew_model_release(source->model);
}

static sinew_result create(const sn_source *source, sinew_builder **out, sinew_error *error) {
    sn_arena arena = sn_arena_make(sn_asset_allocator(source->model));
    ALLOCATE(*out, &arena, 1, error);
    (*out)->arena = arena;
    return sn_source_copy(&(*out)->source, &(*out)->arena, source, error);
}

static sinew_result keep_if(sinew_result result, sinew_builder **builder) {
    if (!result) return SINEW_OK;
    sinew_builder_destroy(*builder);
    *builder = NULL;
    return result;
}

sinew_result sinew_builder_create(const sinew_builder_desc *desc, sinew_builder **out,
                                  sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->model, error);
    sinew_result result = create(&(sn_source){.model = desc->model}, out, error);
    if (!result && desc->extensions)
        result = copy_extensions(&(*out)->source, desc->extensions, error);
    if (!result && desc->packed) result = sn_source_unpack(&(*out)->source, error);
    return keep_if(result, out);
}

static void add_origin(sinew_builder *builder, const sinew_graph *graph) {
    const sinew_graph **added;
    SN_APPEND(added, &builder->source.tree.pile, builder->origins, builder->origin_count);
    if (added) *added = sinew_graph_retain(graph);
}

sinew_result sinew_builder_from_graph(const sinew_graph *graph, sinew_builder **out,
                                      sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(graph, error);
    TRY(keep_if(create(&graph->source, out, error), out));
    add_origin(*out, graph);
    return SINEW_OK;
}

void sinew_builder_destroy(sinew_builder *builder) {
    if (!builder) return;
    for (uint32_t i = 0; i < builder->origin_count; i++) sinew_graph_release(builder->origins[i]);
    sn_source_release(&builder->source);
    sn_arena_free(&builder->arena);
}

void sinew_builder_limit_memory(sinew_builder *builder, uint64_t bytes) {
    if (builder) builder->memory_limit = bytes;
}

sinew_item *sinew_builder_top(sinew_builder *builder) {
    return builder ? builder->source.tree.top : NULL;
}

static bool is_given(const sinew_builder *builder, bool given, const char *what) {
    sinew_error cause;
    sinew_error_set(&cause, SINEW_ERROR_INVALID_ARGUMENT, "%s", what);
    if (builder && !given) sn_item_mistake(builder->source.tree.top, &cause);
    return builder && given;
}

sinew_item *sinew_builder_add_clip(sinew_builder *builder, const char *key,
                                   const sinew_clip *clip) {
    if (!is_given(builder, key && clip, "a clip, or its key, is NULL")) return NULL;
    sn_source_bind(&builder->source, key, clip);
    return sinew_item_object(sinew_item_object(sinew_builder_top(builder), "clips"), key);
}

static void merge_extensions(sn_source *to, const sn_source *from) {
    sn_pile *pile = &to->tree.pile;
    const sinew_node_type **types =
        SN_PILE_NEW(pile, const sinew_node_type *, to->node_type_count + from->node_type_count);
    sinew_function *functions =
        SN_PILE_NEW(pile, sinew_function, to->function_count + from->function_count);
    if (!types || !functions) return;
    for (uint32_t i = 0; i < to->node_type_count; i++) types[i] = to->node_types[i];
    for (uint32_t i = 0; i < to->function_count; i++) functions[i] = to->functions[i];
    to->node_types = types;
    to->functions = functions;
    for (uint32_t i = 0; i < from->node_type_count; i++) {
        uint32_t own = 0;
        while (own < to->node_type_count && types[own] != from->node_types[i]) own++;
        if (own == to->node_type_count) types[to->node_type_count++] = from->node_types[i];
    }
    for (uint32_t i = 0; i < from->function_count; i++) {
        if (sn_names_find(&SN_NAMES(functions, to->function_count), from->functions[i].name) !=
            SINEW_NONE)
            continue;
        functions[to->function_count] = from->functions[i];
        functions[to->function_count++].name = sn_pile_join(pile, from->functions[i].name, "", "");
    }
}

/* Gives a take that was found among its model's clips an entry of its own, wherever it was linked.
 */
static void declare_clip(sinew_item *document, const char *name) {
    if (is_declared(document, name)) return;
    EACH_ITEM(inner, sinew_item_get(document, "graphs")) {
        size_t length = strlen(inner->key);
        if (strncmp(name, inner->key, length) != 0 || name[length] != '.') continue;
        declare_clip((sinew_item *)inner, name + length + 1);
        return;
    }
    sinew_item_object(sinew_item_object(document, "clips"), name);
}

sinew_item *sinew_builder_add_graph(sinew_builder *builder, const char *key,
                                    const sinew_graph *graph) {
    if (!is_given(builder, key && graph, "a graph, or its key, is NULL")) return NULL;
    sn_source *source = &builder->source;
    sinew_item *document =
        sn_item_set(sinew_item_object(source->tree.top, "graphs"), key, SINEW_ITEM_OBJECT);
    sn_item_copy(document, graph->source.tree.top);
    merge_extensions(source, &graph->source);
    add_origin(builder, graph);
    for (uint32_t i = 0; document && i < graph->take_count; i++) {
        declare_clip(document, graph->takes[i].name);
        sn_source_bind(source, sn_pile_join(&source->tree.pile, key, ".", graph->takes[i].name),
                       graph->takes[i].authored);
    }
    return document;
}

sinew_item *sinew_builder_add_param(sinew_builder *builder, const char *name,
                                    sinew_param_type type) {
    if (!is_given(builder, name && type <= SINEW_PARAM_TRANSFORM,
                  "a parameter has no name, or an unknown type"))
        return NULL;
    return sinew_item_node(sinew_item_object(sinew_builder_top(builder), "params"), name,
                           sn_param_type_names[type]);
}
