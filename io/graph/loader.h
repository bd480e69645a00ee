/* One load of a graph. Unlike a model's load it goes on after an error, to report them all. */
#ifndef SINEW_IO_GRAPH_LOADER_H
#define SINEW_IO_GRAPH_LOADER_H

#include "text.h"

typedef struct graph_loader {
    sio_job job; /* Its failure is one that ends the load. */
    sinew_graph_options options;
    bool from_memory;
    sinew_error first_error;
    sinew_model *model;
    sinew_builder *builder;
} graph_loader;

/* Passes on an error or a warning, with the graph file's name before it. `user` is the loader. */
void sio_graph_problem(const sinew_error *problem, void *user);

/* Loads the file that `name` gives: as a model, or with `bare`, as exact clips bound to that. */
sinew_result sio_graph_read_file(graph_loader *loader, const char *name, const sinew_model *bare,
                                 sinew_model **out, sinew_error *error);

/* Gives the builder a clip for each entry of `clips` that has a "file". */
void sio_graph_add_clips(graph_loader *loader, json_t *clips);

#endif
