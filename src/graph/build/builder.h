#ifndef SN_GRAPH_BUILD_BUILDER_H
#define SN_GRAPH_BUILD_BUILDER_H

#include "graph/graph.h"

struct sinew_builder {
    sn_arena arena;
    sn_source source;
    const sinew_graph **origins; /* Copied into it, and kept for the clips that they made. */
    uint32_t origin_count;
    uint64_t memory_limit;
};

/* Release it even if this fails. */
sinew_result sn_source_copy(sn_source *to, sn_arena *arena, const sn_source *from,
                            sinew_error *error);
void sn_source_release(const sn_source *source);

/* Binds a key of "clips" and leaves the tree alone. */
void sn_source_bind(sn_source *source, const char *key, const sinew_clip *clip);

/* Reads the graph that the source's model holds. */
sinew_result sn_source_unpack(sn_source *source, sinew_error *error);

extern const char *const sn_param_type_names[];

#endif
