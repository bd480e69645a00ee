#include "sources.h"

#include "describe.h"

#include <stdio.h>

enum { LONGEST = 512 };

/* A graph, linked or outermost. */
typedef struct scope {
    const struct scope *outer;
    const sinew_item *document;
    char prefix[LONGEST]; /* Of its parameters' names. */
} scope;

typedef struct search {
    const sinew_graph *graph;
    const sinew_item *node;
    const char *key;
    sv_sources found;
    int axis;
    bool in_link; /* It has gone on to what a link node gives for a parameter. */
} search;

const sinew_item *sv_counterpart(const sinew_item *tree, const sinew_item *item,
                                 const sinew_item *copy) {
    if (tree == item) return copy;
    const sinew_item *twin = sinew_item_first(copy);
    EACH_ITEM(child, tree) {
        const sinew_item *found = sv_counterpart(child, item, twin);
        if (found) return found;
        twin = sinew_item_next(twin);
    }
    return NULL;
}

static const sinew_item *bindings_of(const sinew_graph *graph, const scope *in) {
    sinew_node_info node;
    for (uint32_t i = 0; (node = sinew_graph_get_node(graph, i)).type; i++) {
        const char *key = sv_node_is(node, "link") ? sv_text_of(node.item, "graph") : NULL;
        const sinew_item *around = in->outer->document;
        if (key && sinew_item_get(sinew_item_get(around, "graphs"), key) == in->document &&
            sv_counterpart(around, node.item, around))
            return sinew_item_get(node.item, "params");
    }
    return NULL;
}

static sinew_param_info find_param(const sinew_graph *graph, const scope *in, const char *name) {
    sinew_param_info param;
    size_t length = strlen(in->prefix);
    for (uint32_t i = 0; (param = sinew_graph_get_param(graph, i)).name; i++) {
        if (strncmp(param.name, in->prefix, length) == 0 && strcmp(param.name + length, name) == 0)
            break;
    }
    return param;
}

/* For what follows a parameter's name, such as ".translation.y". False if that is no member. */
static bool add_members(const char *text, uint32_t *slot) {
    static const struct {
        const char *text;
        uint32_t slot;
    } members[] = {{".translation", 0}, {".scale", 7}, {".x", 0}, {".y", 1}, {".z", 2}};
    for (size_t i = 0; i < LENGTH_OF(members); i++) {
        size_t length = strlen(members[i].text);
        if (strncmp(text, members[i].text, length) != 0) continue;
        text += length;
        *slot += members[i].slot;
    }
    return text[strspn(text, " ")] == 0;
}

static void follow(search *s, const scope *in, const sinew_item *item, uint32_t slot);

/* A linked graph's parameter may stand for something in the graph around it. */
static void follow_param(search *s, const scope *in, const char *name, uint32_t slot) {
    const sinew_item *bound = in->outer ? sinew_item_get(bindings_of(s->graph, in), name) : NULL;
    if (bound) {
        s->in_link = true;
        follow(s, in->outer, bound, slot);
    } else if (in->outer && find_param(s->graph, in->outer, name).name) {
        follow_param(s, in->outer, name, slot);
    } else {
        s->found.axes[s->axis] = (struct sv_source){find_param(s->graph, in, name), slot};
    }
}

/* `slot` is which of the item's numbers is wanted. */
static void follow(search *s, const scope *in, const sinew_item *item, uint32_t slot) {
    if (sinew_item_get_kind(item) == SINEW_ITEM_LIST) {
        for (item = sinew_item_first(item); slot; slot--) item = sinew_item_next(item);
    }
    const char *text = sinew_item_text(item);
    if (!text) {
        s->found.has_constant = true;
        if (s->in_link)
            snprintf(s->found.fixed, sizeof s->found.fixed, "a link node gives it a constant");
        return;
    }
    char name[LONGEST];
    text += strspn(text, " ");
    size_t length = strcspn(text, ". ");
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    sinew_param_info param = find_param(s->graph, in, name);
    if (!param.name || !add_members(text + length, &slot)) {
        snprintf(s->found.fixed, sizeof s->found.fixed, "its %c is the expression %.200s",
                 "xyz"[s->axis], text);
    } else if (param.size == 1 && param.type != SINEW_PARAM_FLOAT) {
        snprintf(s->found.fixed, sizeof s->found.fixed, "its %c is %.200s, which is not a float",
                 "xyz"[s->axis], name);
    } else {
        follow_param(s, in, name, slot);
    }
}

static void search_in(search *s, const scope *in) {
    EACH_ITEM(document, sinew_item_get(in->document, "graphs")) {
        if (!sv_counterpart(document, s->node, document)) continue;
        scope inner = {in, document, ""};
        snprintf(inner.prefix, sizeof inner.prefix, "%.250s%.250s.", in->prefix,
                 sinew_item_key(document));
        search_in(s, &inner);
        return;
    }
    for (s->axis = 0; s->axis < 3 && !*s->found.fixed; s->axis++) {
        s->in_link = false;
        follow(s, in, sinew_item_get(s->node, s->key), (uint32_t)s->axis);
    }
}

sv_sources sv_find_sources(const sinew_graph *graph, const sinew_item *node, const char *key,
                           bool may_edit) {
    search s = {graph, node, .key = key};
    search_in(&s, &(scope){.document = sinew_graph_top(graph)});
    sv_sources *found = &s.found;
    for (int i = 0; i < 3 && !*found->fixed; i++) {
        const struct sv_source *a = &found->axes[i], *b = &found->axes[(i + 1) % 3];
        if (a->param.name && a->param.name == b->param.name && a->slot == b->slot)
            snprintf(found->fixed, sizeof found->fixed, "two of its axes are %.200s",
                     a->param.name);
    }
    if (found->has_constant && !may_edit && !*found->fixed) {
        snprintf(found->fixed, sizeof found->fixed,
                 "it has a constant, and this game's graph cannot be edited");
    }
    return *found;
}
