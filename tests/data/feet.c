/* data_feet MODEL CLIP SPEED: a real walk on stairs and across a slope, measured on its skin. */
#include "hike.h"

#include <sinew/io.h>

#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 0.005

static sinew_result make_graph(const char *path, const char *clip, sinew_graph **graph,
                               sinew_error *error) {
    sinew_model *model;
    sinew_builder *builder = NULL;
    sinew_result result = sinew_load(path, NULL, &model, error);
    if (!result)
        result = sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, error);
    if (!result) {
        sinew_builder_add_param(builder, "feet", SINEW_PARAM_FLOAT);
        sinew_item *node = sinew_item_node(sinew_builder_top(builder), "root", "foot_placement");
        sinew_item_set_text(node, "alpha", "feet");
        node = sinew_item_node(node, "input", "clip");
        sinew_item_set_text(node, "clip", clip);
        sinew_item_set_bool(node, "loop", true);
        result = sinew_builder_finish(builder, NULL, NULL, graph, error);
    }
    sinew_builder_destroy(builder);
    sinew_model_release(model);
    return result;
}

int main(int argc, char **argv) {
    if (argc != 4) return fputs("usage: data_feet MODEL CLIP SPEED\n", stderr), 2;
    sinew_error error;
    sinew_graph *graph;
    if (make_graph(argv[1], argv[2], &graph, &error)) return puts(error.message), 1;
    bool good = true;
    for (terrain ground = STAIRS; ground <= SLOPE; ground++) {
        hike h = {graph,          ground,        .speed = strtod(argv[3], NULL),
                  .dt = 1.0 / 60, .seconds = 20, .contact = 0.008};
        hike_result result;
        if (hike_measure(&h, &result, &error)) return puts(error.message), 1;
        bool holds = result.stances >= 20 && result.drift < TOLERANCE && result.sink < TOLERANCE;
        printf("%s: %s: drift %.1f mm and sink %.1f mm in %u stances\n", holds ? "ok" : "FAILED",
               ground == STAIRS ? "up stairs" : "across a slope", 1e3 * result.drift,
               1e3 * result.sink, result.stances);
        good &= holds;
    }
    sinew_graph_release(graph);
    return !good;
}
