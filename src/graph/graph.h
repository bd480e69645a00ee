/* A compiled graph. Everything in it is constant once it is built. */
#ifndef SN_GRAPH_GRAPH_H
#define SN_GRAPH_GRAPH_H

#include "graph/item.h"
#include "graph/marks.h"
#include "humanoid/humanoid.h"
#include "pack/model.h"
#include "pose/travel.h"

#include <sinew/detail.h>
#include <sinew/mirror.h>

typedef enum sn_kind { SN_FULL_POSE, SN_LOCAL_ADDITIVE, SN_MODEL_ADDITIVE, SN_ANY_POSE } sn_kind;

typedef struct sn_param {
    const char *name;
    const sinew_item *item;
    sinew_param_type type;
    uint32_t offset, size; /* Among a character's floats. */
    bool used;
} sn_param;

/* A clip with the settings that a graph gives it. */
typedef struct sn_take {
    const char *name;
    const sinew_clip *clip;
    const sinew_clip *authored; /* Before it was made additive or given curves. Borrowed. */
    double length;
    double period;    /* Of a lap at its own rate, or 0. */
    uint64_t markers; /* The names that it can keep in step by. */
    float rate;
    bool loop, used, force_lock;
    bool is_level; /* It has root motion that only turns about Y, and no warps. */
    uint8_t kind;
    uint16_t twin;           /* Plus 1: the same take with left and right swapped in its marks. */
    const sn_travel *travel; /* If it has root motion. */
    sn_marks marks;
    sn_travel_settings motion;
    uint64_t recipe; /* What `clip` was made from, so that an edit need not make it again. */
} sn_take;

/* Characters name takes in 16 bits; those from here on are the world's guests. */
enum { SN_FIRST_GUEST = 0x8000 };

typedef struct sn_named_mask {
    const char *name;
    const sinew_mask *mask;
} sn_named_mask;

/* Bones that have the same factor in every profile form a class, so that an update can work out
 * each bone's share of a fade without touching a bone. */
typedef struct sn_profile {
    const char *name;
    bool by_weight;
    const float *slot_factors, *class_factors;
} sn_profile;

typedef struct sn_cache {
    const char *name;
    const sinew_item *item;
    const sinew_node *node;
    uint64_t reads; /* A bit for each cache that it reads. */
    sn_kind kind;
    bool wanted, compiled;
    void *scope; /* While it is built: where it was written. */
    const sinew_item *link;
} sn_cache;

typedef struct sn_lod {
    double detail, screen_size;
    sinew_list bones, without;
    int32_t rate;
    bool interpolate;
} sn_lod;

typedef struct sn_curve_lod {
    int32_t max_lod;
    sinew_list bones;
} sn_curve_lod;

/* Names that a graph declares by using them. */
typedef struct sn_interned {
    const char **names;
    uint32_t count;
} sn_interned;

typedef struct sn_machine sn_machine;
typedef struct sn_montage sn_montage;

struct sinew_node {
    void (*run)(sinew_update *update, const sinew_node *node);
    const void *definition;
    uint32_t offset; /* Of its header in its frame. The state follows. */
    bool has_hooks;  /* Any of the rarer things that come before its type's update. */
    uint8_t kind, max_lod;
    bool resume, final;

    const sinew_node_type *type;
    sinew_node_needs needs;
    const char *name;
    const sinew_item *item;
    const sinew_node *parent;
    uint64_t identity; /* Of its name, or else of its path. */

    /* The nodes under it run up to `end`. Those of its own frame start at `first_offset`. */
    uint32_t index, end, first_offset;

    /* The frame that holds it: a state's, or with no owner, the character's own. */
    const sn_machine *owner;
    uint32_t state;

    int32_t on_relevant, on_update; /* Functions. */
    uint32_t history;               /* Its place among the nodes that keep one. */
    uint32_t latched;               /* Offset in the state block. */
};

/* The most that an update can produce. */
typedef struct sn_room {
    uint32_t ops, argument_bytes, voices, reads, events;
} sn_room;

/* Byte offsets in a character's state block. */
typedef struct sn_layout {
    uint32_t curves, overrides, commands, latched, live, frame, slots;
    uint32_t stage, shows, waiting, windows, groups, targets;
    uint32_t show_size, slot_size, slot_count;
    uint32_t spare_slots; /* Beyond one activation for each machine that can run. */
    uint32_t size;
} sn_layout;

typedef struct sn_bound_clip {
    const char *name;
    const sinew_clip *clip;
} sn_bound_clip;

/* What a builder and a graph both hold: all that the user gave. */
typedef struct sn_source {
    sn_tree tree;
    const sinew_model *model;
    sn_bound_clip *clips;
    const sinew_node_type **node_types;
    sinew_function *functions;
    uint32_t clip_count, node_type_count, function_count;
} sn_source;

struct sinew_graph {
    sn_asset asset;

    /* What an update reads comes first. */
    const sinew_node *root;
    sn_layout layout;
    sn_room room;
    sn_take *takes;
    uint32_t *triggers; /* Offsets among the floats. */
    sn_interned curves; /* Those that expressions read. */
    sn_cache *caches;
    uint8_t *cache_order; /* Each after all that read it. */
    uint32_t take_count, trigger_count, cache_count;
    bool has_notifies, has_windows, has_motion, asks_host;
    uint32_t max_windows, max_montages; /* 0 if it has no windows, and no slots. */
    int32_t motion_bone;
    uint32_t motion_mode;
    sn_interned sync_groups, slots, targets, marker_names, snapshots, live_sources;
    sinew_humanoid *humanoid; /* If a node needs it. */
    sinew_mirror *mirror;     /* The same. */
    sn_montage *montages;
    uint32_t *slot_groups;
    uint32_t montage_count, most_sections;

    sinew_list lods, curve_lods, physics_bones;

    sn_param *params;
    sn_names param_names;
    float *defaults;
    uint32_t param_count, float_count;

    sn_named_mask *masks;
    sn_profile *profiles;
    const float **profile_slots; /* The profiles' slot_factors. */
    const uint16_t *slot_classes;
    uint32_t mask_count, profile_count, class_count, slot_count;

    sinew_node **nodes; /* Depth first: the root's, and then each cached pose's. */
    sn_ranked *by_identity;
    uint64_t *identities; /* In that order. */
    sn_machine **machines;
    const sinew_node **historians, **pre_updated;

    const sinew_item **expressions;
    uint32_t node_count, machine_count, historian_count, pre_updated_count;
    uint32_t expression_count;

    sn_source source;
    uint64_t hash;
};

static inline const sinew_mesh *sn_graph_mesh(const sinew_graph *graph) {
    return graph->source.model->mesh;
}

/* NULL if there is none. */
const sinew_node *sn_graph_find_identity(const sinew_graph *graph, uint64_t identity);
const sinew_node *sn_graph_find_node(const sinew_graph *graph, const char *name);

/* Fails with the nearest node's name. */
sinew_result sn_graph_missing_node(const sinew_graph *graph, const char *name, sinew_error *error);

/* The same among its montages and clips, and with `of_model` the model's clips too. */
sinew_result sn_missing_playable(const sinew_graph *graph, const char *name, bool of_model,
                                 sinew_error *error);

/* By its key, or else the first that plays the model's clip of that name as it is; or SINEW_NONE.
 */
int32_t sn_find_take(const sinew_graph *graph, const char *name);

/* Where a name of one set is in another, or SINEW_NONE. */
static inline int32_t sn_same_name(const sn_interned *in, const sn_interned *of, uint32_t index) {
    return sn_names_find(&SN_NAMES(in->names, in->count), of->names[index]);
}

/* Whether either can stand in for the other. */
bool sn_graphs_equal(const sinew_graph *a, const sinew_graph *b);

/* "a full pose" and so on. */
const char *sn_kind_name(sn_kind kind);

/* A take with default settings, which borrows the clip. */
sn_take sn_plain_take(const sinew_clip *clip);
/* Once its rate, marks and travel are set. */
void sn_take_complete(sn_take *take);
void sn_take_release(const sn_take *take);

#endif
