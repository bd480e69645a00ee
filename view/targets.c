/* The targets of a character's solvers: listing them for the page, and moving them for it. */
#include "describe/describe.h"
#include "describe/sources.h"
#include "state.h"

#include <stdlib.h>

/* An edit gives a character a graph of its own, as a rewind may. Other games do not expect that. */
static sv_sources sources_of(const sinew_view *view, const sinew_graph *graph,
                             const sinew_item *node, const char *key) {
    return sv_find_sources(graph, node, key, view->desc.can_rewind);
}

static json_t *describe_source(const sinew_view *view, const sinew_ik_target *target) {
    if (strcmp(target->key, "foot") == 0) return json_null();
    const sinew_graph *graph = sinew_character_graph(sv_shown(view));
    const sinew_item *node = sinew_graph_get_node(graph, (uint32_t)target->node).item;
    sv_sources sources = sources_of(view, graph, node, target->key);
    json_t *params = json_array();
    for (int i = 0; i < 3; i++) sv_append(params, sv_text(sources.axes[i].param.name));
    return json_pack("{so so}", "params", params, "fixed",
                     sv_text(*sources.fixed ? sources.fixed : NULL));
}

json_t *sv_describe_targets(const sinew_view *view) {
    json_t *list = json_array();
    uint32_t count = view->preview.graph ? 0 : sinew_character_ik_targets(sv_shown(view), NULL, 0);
    sinew_ik_target *targets = count ? calloc(count, sizeof *targets) : NULL;
    if (!targets) return list;
    sinew_character_ik_targets(sv_shown(view), targets, count);
    for (const sinew_ik_target *t = targets; t < targets + count; t++) {
        sv_append(list, json_pack("{si ss si so so sb so}", "node", t->node, "key", t->key, "bone",
                                  t->bone.index, "position", sv_vector(t->position), "frame",
                                  sv_transform(t->frame), "planted", t->planted, "source",
                                  describe_source(view, t)));
    }
    free(targets);
    return list;
}

sinew_result sv_solve_again(sinew_character character, sinew_error *error) {
    if (!sinew_character_ik_targets(character, NULL, 0)) return SINEW_OK;
    return sinew_character_evaluate(character, error);
}

static bool has_point(const sinew_node_type *type, const char *key) {
    bool is_point = strcmp(key, "target") == 0 || strcmp(key, "pole") == 0;
    for (const sinew_field *field = type->fields; is_point && field && field->name; field++) {
        if (strcmp(field->name, key) == 0) return field->kind == SINEW_FIELD_VECTOR;
    }
    return false;
}

static const sinew_item *find_solver(const sinew_graph *graph, const char *path, const char *key) {
    sinew_node_info node;
    for (uint32_t i = 0; (node = sinew_graph_get_node(graph, i)).type; i++) {
        if (has_point(node.type, key) && strcmp(sv_path_of(node.item).text, path) == 0)
            return node.item;
    }
    return NULL;
}

static sinew_result set_axis(sinew_character character, struct sv_source source, double value,
                             sinew_error *error) {
    float values[sizeof(sinew_transform) / sizeof(float)];
    sinew_id id = sinew_id_of(source.param.name);
    TRY(sinew_character_get_param(character, id, values, source.param.size, error));
    values[source.slot] = (float)value;
    return sinew_character_set_param(character, id, values, source.param.size, error);
}

/* The axes that name a parameter stay as they were written. */
static sinew_result edit_constants(sinew_character character, const sinew_item *node,
                                   const sv_move *move, sinew_error *error) {
    const sinew_graph *graph = sinew_character_graph(character);
    sinew_builder *builder;
    TRY(sinew_builder_from_graph(graph, &builder, error));
    sinew_item *copy =
        (sinew_item *)sv_counterpart(sinew_graph_top(graph), node, sinew_builder_top(builder));
    sinew_item_set_null(copy, move->key); /* Or the old list would be added to. */
    sinew_item *list = sinew_item_list(copy, move->key);
    const sinew_item *old = sinew_item_first(sinew_item_get(node, move->key));
    for (int i = 0; i < 3; i++, old = sinew_item_next(old)) {
        if (sinew_item_text(old)) {
            sinew_item_set_text(list, NULL, sinew_item_text(old));
        } else {
            sinew_item_set_number(list, NULL, move->value[i]);
        }
    }
    sinew_result result = sinew_character_edit(character, builder, error);
    sinew_builder_destroy(builder);
    return result;
}

static sinew_result move_in(const sinew_view *view, sinew_character character,
                            const sinew_graph *graph, const sv_move *move, sinew_error *error) {
    const sinew_item *node = find_solver(graph, move->node, move->key);
    if (!node) {
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND,
                               "no node at \"%.200s\" has a \"%.50s\" to move", move->node,
                               move->key);
    }
    sv_sources sources = sources_of(view, graph, node, move->key);
    if (*sources.fixed) {
        return sinew_error_set(error, SINEW_ERROR_UNSUPPORTED, "the %s cannot be moved: %s",
                               move->key, sources.fixed);
    }
    if (sources.has_constant) TRY(edit_constants(character, node, move, error));
    for (int i = 0; i < 3; i++) {
        if (sources.axes[i].param.name)
            TRY(set_axis(character, sources.axes[i], move->value[i], error));
    }
    return sv_solve_again(character, error);
}

sinew_result sv_move_target(const sinew_view *view, sinew_character character, const sv_move *move,
                            sinew_error *error) {
    /* The parameters' names are in it, and are needed after an edit. */
    sinew_graph *graph = sinew_graph_retain(sinew_character_graph(character));
    sinew_result result = move_in(view, character, graph, move, error);
    sinew_graph_release(graph);
    return result;
}
