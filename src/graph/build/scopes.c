/* A linked graph is compiled into its owner, so that it costs nothing to cross from one to the
 * other and a character still has one flat state. What it declares gets its key as a prefix. */
#include "graph/build/compiler.h"

#include <string.h>

const char *sn_scoped(sinew_build *b, const char *name) {
    const char *prefix = b->at.scope->prefix;
    return name && prefix[0] ? sn_pile_join(b->pile, prefix, name, "") : name;
}

static const sinew_item *find_link(const sinew_item *item, const char *key) {
    const char *graph = sinew_item_text(sinew_item_get(item, "graph")),
               *type = sinew_item_text(sinew_item_get(item, "type"));
    if (graph && type && strcmp(graph, key) == 0 && strcmp(type, "link") == 0) return item;
    EACH_ITEM(child, item) {
        const sinew_item *found =
            child->key && strcmp(child->key, "graphs") == 0 ? NULL : find_link(child, key);
        if (found) return found;
    }
    return NULL;
}

static void add_scope(sinew_build *b, sn_scope *owner, const sinew_item *document,
                      sn_scope ***last) {
    sn_scope *scope = SN_PILE_NEW(&b->scratch, sn_scope, 1);
    if (!scope) return;
    *scope =
        (sn_scope){.document = document,
                   .owner = owner,
                   .prefix = owner ? sn_pile_join(b->pile, owner->prefix, document->key, ".") : ""};
    if (owner)
        scope->bindings = sinew_item_get(find_link(owner->document, document->key), "params");
    **last = scope;
    *last = &scope->next;
    const sinew_item *graphs = sn_item_given(document, "graphs");
    if (!graphs || !sn_expect(b, graphs, SINEW_ITEM_OBJECT, "an object")) return;
    EACH_ITEM(inner, graphs) {
        if (inner->kind == SINEW_ITEM_TEXT) {
            sn_refuse(b, inner, SINEW_ERROR_NOT_FOUND, "no graph was loaded from \"%s\"",
                      inner->text);
        } else if (sn_expect(b, inner, SINEW_ITEM_OBJECT, "a graph")) {
            add_scope(b, scope, inner, last);
        }
    }
}

sn_scope *sn_list_scopes(sinew_build *b) {
    sn_scope *first = NULL, **last = &first;
    add_scope(b, NULL, b->graph->source.tree.top, &last);
    return first;
}

sn_scope *sn_find_scope(sinew_build *b, const sinew_item *name) {
    const sinew_item *graphs = sn_item_given(b->at.scope->document, "graphs");
    for (sn_scope *scope = b->at.scope; scope; scope = scope->next) {
        if (scope->document == sinew_item_get(graphs, name->text)) return scope;
    }
    const char **names = SN_PILE_NEW(&b->scratch, const char *, graphs ? graphs->count : 0);
    uint32_t count = 0;
    EACH_ITEM(graph, names ? graphs : NULL) {
        if (graph->key) names[count++] = graph->key;
    }
    sn_look_up(b, name, &SN_NAMES(names, count), "graph", name->text);
    return NULL;
}
