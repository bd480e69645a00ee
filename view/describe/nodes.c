/* A graph's nodes and machines, as they were written. */
#include "describe.h"

#include <stdio.h>

/* NULL for a node, or for what holds nothing but nodes. */
static json_t *value_of(const sinew_item *item) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    if (kind == SINEW_ITEM_NULL) return json_null();
    if (kind == SINEW_ITEM_BOOL) return json_boolean(sinew_item_number(item) != 0);
    if (kind == SINEW_ITEM_NUMBER) return sv_number(sinew_item_number(item));
    if (kind == SINEW_ITEM_TEXT) return sv_text(sinew_item_text(item));
    if (sv_text_of(item, "type")) return NULL;
    json_t *json = kind == SINEW_ITEM_LIST ? json_array() : json_object();
    EACH_ITEM(child, item) {
        if (kind == SINEW_ITEM_LIST) sv_append(json, value_of(child));
        if (kind == SINEW_ITEM_OBJECT)
            json_object_set_new(json, sinew_item_key(child), value_of(child));
    }
    if (json_array_size(json) || json_object_size(json) || !sinew_item_first(item)) return json;
    json_decref(json);
    return NULL;
}

static json_t *settings_of(const sinew_item *item) {
    json_t *settings = json_object();
    EACH_ITEM(member, item) {
        const char *key = sinew_item_key(member);
        if (strcmp(key, "type") != 0 && strcmp(key, "name") != 0 && strcmp(key, "transitions") != 0)
            json_object_set_new(settings, key, value_of(member));
    }
    return settings;
}

/* The poses that are handed to a linked graph have no parent of their own, so they hang there. */
static int32_t parent_of(const sinew_graph *graph, sinew_node_info node, uint32_t index) {
    const char *key = sinew_item_key(node.item);
    for (uint32_t i = 0; node.parent == SINEW_NONE && key && i < index; i++) {
        const sinew_item *inputs = sinew_item_get(sinew_graph_get_node(graph, i).item, "inputs");
        if (sinew_item_get(inputs, key) == node.item) return (int32_t)i;
    }
    return node.parent;
}

static json_t *key_of(const sinew_graph *graph, sinew_node_info node, int32_t parent,
                      const sv_path *own) {
    sinew_node_info above = sinew_graph_get_node(graph, (uint32_t)parent);
    if (above.type && !sv_node_is(above, "state_machine")) {
        sv_path outer = sv_path_of(above.item);
        size_t length = strlen(outer.text);
        if (strncmp(own->text, outer.text, length) == 0 && own->text[length] == '.')
            return sv_text(own->text + length + 1);
    }
    return sv_text(sinew_item_key(node.item) ? sinew_item_key(node.item) : "");
}

/* The "poses" of the innermost graph, linked or not, in which that path lies. */
static const sinew_item *poses_around(const sinew_item *document, const sv_path *place) {
    EACH_ITEM(inner, sinew_item_get(document, "graphs")) {
        sv_path start = sv_path_of(inner);
        size_t length = strlen(start.text);
        if (strncmp(place->text, start.text, length) == 0 && place->text[length] == '.')
            return poses_around(inner, place);
    }
    return sinew_item_get(document, "poses");
}

static int find_node(const sinew_graph *graph, const sinew_item *item, uint32_t from) {
    sinew_node_info node;
    for (uint32_t i = from; item && (node = sinew_graph_get_node(graph, i)).type; i++) {
        if (node.item == item) return (int)i;
    }
    return -1;
}

static json_t *describe_node(const sinew_graph *graph, sinew_node_info node, uint32_t index) {
    sv_path own = sv_path_of(node.item);
    int32_t parent = parent_of(graph, node, index);
    const sinew_item *read = sv_node_is(node, "cached")
                                 ? sinew_item_get(poses_around(sinew_graph_top(graph), &own),
                                                  sv_text_of(node.item, "pose"))
                                 : NULL;
    return json_pack("{so so si so so si so}", "type", sv_text(node.type->name), "name",
                     sv_text(node.name), "parent", parent, "key", key_of(graph, node, parent, &own),
                     "path", sv_text(own.text), "reads", find_node(graph, read, 0), "settings",
                     settings_of(node.item));
}

static json_t *label_of(const sinew_item *transition) {
    const sinew_item *when = sinew_item_get(transition, "when");
    const sinew_item *exit_time = sinew_item_get(transition, "exit_time");
    bool never = sinew_item_get_kind(when) != SINEW_ITEM_NULL && sinew_item_number(when) == 0;
    const char *condition = sinew_item_text(when) ? sinew_item_text(when) : never ? "never" : "";
    char timing[64] = "", label[512];
    if (sinew_item_number(sinew_item_get(transition, "at_end")) != 0) {
        snprintf(timing, sizeof timing, "at end");
    } else if (sinew_item_get_kind(exit_time) == SINEW_ITEM_NUMBER) {
        snprintf(timing, sizeof timing, "after %g%%", 100 * sinew_item_number(exit_time));
    }
    snprintf(label, sizeof label, "%.400s%s%s", condition, *condition && *timing ? ", " : "",
             timing);
    return sv_text(label);
}

static json_t *describe_machine(const sinew_graph *graph, sinew_node_info node, uint32_t index) {
    json_t *states = json_array(), *transitions = json_array();
    const char *start = sv_text_of(node.item, "start");
    EACH_ITEM(state, sinew_item_get(node.item, "states")) {
        if (!start) start = sinew_item_key(state);
        sv_append(states, json_pack("{so si}", "name", sv_text(sinew_item_key(state)), "node",
                                    find_node(graph, state, index)));
    }
    EACH_ITEM(t, sinew_item_get(node.item, "transitions")) {
        sv_append(transitions, json_pack("{so so so so}", "from", sv_text(sv_text_of(t, "from")),
                                         "to", sv_text(sv_text_of(t, "to")), "label", label_of(t),
                                         "settings", settings_of(t)));
    }
    return json_pack("{si so so so so}", "node", (int)index, "name", sv_text(node.name), "start",
                     sv_text(start), "states", states, "transitions", transitions);
}

void sv_describe_nodes(json_t *json, const sinew_graph *graph) {
    json_t *nodes = json_array(), *machines = json_array();
    sinew_node_info node;
    for (uint32_t i = 0; (node = sinew_graph_get_node(graph, i)).type; i++) {
        sv_append(nodes, describe_node(graph, node, i));
        if (sv_node_is(node, "state_machine"))
            sv_append(machines, describe_machine(graph, node, i));
    }
    const sinew_item *top = sinew_graph_top(graph);
    int root = find_node(graph, sinew_item_get(top, "post_process"), 0);
    if (root < 0) root = find_node(graph, sinew_item_get(top, "root"), 0);
    json_object_set_new(json, "nodes", nodes);
    json_object_set_new(json, "root", json_integer(root));
    json_object_set_new(json, "machines", machines);
}
