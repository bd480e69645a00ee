/* Clips placed on one or two axes, as blend spaces and aim offsets have them. */
#ifndef SN_GRAPH_SPACE_H
#define SN_GRAPH_SPACE_H

#include "base/maths.h"
#include "graph/triangulate.h"

#include <sinew/node.h>

typedef struct sn_sample_keys {
    sinew_graph_clip clip;
    sinew_list at;
} sn_sample_keys;

/* Between neighbours on a lone axis. `from` is the place of the earlier sample. */
typedef struct sn_span {
    double low, from, pace;
    sinew_graph_clip clips[2];
} sn_span;

typedef struct sn_space {
    sinew_input axes[2];
    double half_lives[2];
    double wrap; /* The first axis's period, or 0. */
    sinew_list samples;

    /* Set by sn_space_build. */
    double origin[2], scale[2];
    uint32_t dimensions;
    uint32_t players;     /* The most clips that play at once. */
    uint16_t *samples_of; /* For each point, as a wrapping axis has some twice. */
    sn_triangulation mesh;
    const sn_span *spans;
    uint32_t span_count;
} sn_space;

/* It follows the node's players. */
typedef struct sn_space_state {
    float position[2];
    float alpha; /* For the node. */
} sn_space_state;

#define SAMPLE_FIELDS(kind_flags)                                                           \
    FIELD(clip, CLIP, "What plays there.", .flags = REQUIRED | (kind_flags)),               \
        FIELD(at, NUMBER, "Its place: x, or [x, y].", .flags = REQUIRED | SINEW_FIELD_LIST, \
              .min_items = 1, .max_items = 2)

#define SAMPLES_FIELD(table)                                                                     \
    KEYED_FIELD("samples", space.samples, OBJECT, "Clips and their places.",                     \
                .flags = REQUIRED | SINEW_FIELD_LIST, OF(sn_sample_keys, table), .min_items = 1, \
                .max_items = SN_MOST_POINTS / 2)

/* `second_axis` is the key that makes it two-dimensional. */
void sn_space_build(sinew_build *b, sn_space *space, const char *second_axis,
                    sinew_node_needs *needs);

static inline sn_space_state *sn_space_state_in(const sn_space *space, const void *state) {
    return (sn_space_state *)((const sinew_player *)state + space->players);
}

/* False unless `x` is between two samples, and clear of both. */
static inline bool sn_space_find_pair(const sn_space *space, double x,
                                      sinew_weighted_clip clips[2]) {
    if (!space->span_count) return false;
    const sn_span *span = space->spans;
    for (uint32_t i = 1; i < space->span_count; i++) span += space->spans[i].low <= x;
    double along = (x - span->from) * span->pace;
    clips[0] = (sinew_weighted_clip){span->clips[0], (float)(1 - along)};
    clips[1] = (sinew_weighted_clip){span->clips[1], (float)along};
    return along >= 2 * SN_WEIGHT_EPSILON && along <= 1 - 2 * SN_WEIGHT_EPSILON;
}

/* Reads and smooths the axes. */
sn_point sn_space_follow(const sinew_update *u, const sn_space *space, void *state);

/* Plays the clips around that point. `playing` has the other settings. */
void sn_space_play(sinew_update *u, const sn_space *space, void *state, sn_point point,
                   sinew_playing *playing);

#endif
