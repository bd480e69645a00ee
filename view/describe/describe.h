/* Assets and characters as the JSON of web/viewer/protocol.ts. */
#ifndef SINEW_VIEW_DESCRIBE_DESCRIBE_H
#define SINEW_VIEW_DESCRIBE_DESCRIBE_H

#include "support.h"

#include <string.h>

/* scene.c */
json_t *sv_describe_scene(const sinew_mesh *mesh, uint32_t id);

/* graph.c */
json_t *sv_describe_graph(const sinew_graph *graph, uint32_t id);
/* The graph's clips and then the rest of its model's. Past the last, `clip` is NULL. */
sinew_graph_clip_info sv_listed_clip(const sinew_graph *graph, uint32_t index);

/* nodes.c: adds "nodes", "root" and "machines". */
void sv_describe_nodes(json_t *json, const sinew_graph *graph);

/* controls.c: adds "params" and "spaces". */
void sv_describe_controls(json_t *json, const sinew_graph *graph);

/* logic.c: adds what its graph is doing to a frame. */
void sv_describe_logic(json_t *frame, sinew_character character);

typedef struct sv_path {
    char text[1024];
} sv_path;

static inline sv_path sv_path_of(const sinew_item *item) {
    sv_path p;
    sinew_item_path(item, p.text, sizeof p.text);
    return p;
}

static inline bool sv_node_is(sinew_node_info node, const char *type) {
    return node.type && strcmp(node.type->name, type) == 0;
}

static inline const char *sv_text_of(const sinew_item *object, const char *key) {
    return sinew_item_text(sinew_item_get(object, key));
}

#endif
