/* One load of a graph. Unlike a model's load it goes on after an error, to report them all. */
#ifndef SINEW_IO_GRAPH_LOADER_H
#define SINEW_IO_GRAPH_LOADER_H

#include "text.h"

#define SIO_NO_VERSION "\"sinew\" is missing; a graph file gives its format as \"sinew\": %d"
#define SIO_NO_CALLBACK "a load from memory needs the read callback of its options to get this file"

#define SIO_EACH(child, parent)                                       \
    for (const sinew_item *(child) = sinew_item_first(parent); child; \
         (child) = sinew_item_next(child))

typedef struct graph_link graph_link;

typedef struct graph_loader {
    sio_job job; /* Its failure is one that ends the load. */
    sinew_graph_options options;
    bool from_memory;
    sinew_error first_error;
    sinew_model *model;
    sinew_builder *builder;
    const graph_link *links; /* The latest, in scratch memory. */
    uint32_t link_count;
} graph_loader;

/* Passes on an error or a warning, with the graph file's name before it. */
void sio_graph_report(graph_loader *loader, const sinew_error *problem);

/* The object that a graph file holds, to release with json_decref. */
json_t *sio_graph_parse(sio_job *job, sio_bytes bytes);

/* Loads the file that `name` gives: as a model, or with `bare`, as exact clips put on that in the
 * way that the clip's `entry` asks. */
sinew_result sio_graph_read_file(graph_loader *loader, const char *name, const sinew_model *bare,
                                 const sinew_item *entry, sinew_model **out, sinew_error *error);

/* Gives the model the load options' mapping, or else the one that `name` gives, if any. */
bool sio_graph_map_model(graph_loader *loader, const char *name);

/* Gives the builder a clip for each entry of "clips" that has a "file", in linked graphs too. */
void sio_graph_add_clips(graph_loader *loader);

/* Puts each file that the builder's "graphs" names in the place of its name. The paths of its clips
 * then start from the top file's folder. */
void sio_graph_embed_links(graph_loader *loader);

/* If the problem's place is in a linked file, adds that file's name after the place of the link. */
void sio_graph_name_link(const graph_loader *loader, sinew_error *problem);

#endif
