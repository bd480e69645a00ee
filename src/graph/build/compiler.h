/* Turns a builder's items into a graph. It carries on past an error, to report them all. */
#ifndef SN_GRAPH_BUILD_COMPILER_H
#define SN_GRAPH_BUILD_COMPILER_H

#include "base/text.h"
#include "graph/graph.h"

/* Flags of built-in fields and types, beside the public ones. */
enum {
    SN_FIELD_CONDITION = 1 << 16,  /* An input that may ask about the state being left. */
    SN_FIELD_STATES = 1 << 17,     /* Nodes that each get a frame. */
    SN_FIELD_LATER = 1 << 18,      /* Nodes that `build` will compile; it gets their items. */
    SN_NODE_PASSES = 1 << 20,      /* It blends, but can be switched off by "max_lod". */
    SN_NODE_SLOT = 1 << 21,        /* Montages play in it. */
    SN_NODE_FADES = 1 << 16,       /* It blends bone by bone when a fade has a profile. */
    SN_NODE_OPENS_SUMS = 1 << 18,  /* It mostly blends, but may do more. */
    SN_NODE_SHARES_NAME = 1 << 19, /* Its name is not its own. */
    SN_NODE_TOLERANT = 1 << 17 /* Its `build` can run after errors in its fields, to find more. */
};

/* A frame is the state of the nodes that start together: a state's, or those outside all states. */
typedef struct sn_frame_needs {
    uint32_t size;
    sn_room room;
    uint32_t slots, spare_slots; /* For its machines: to run at all, and to run all their fades. */
} sn_frame_needs;

/* The graph, or one that is linked into it. */
typedef struct sn_scope {
    const sinew_item *document;
    const char *prefix;
    struct sn_scope *owner, *next;
    const sinew_item *bindings; /* Of its parameters. */
    const sinew_item *link;     /* The node that linked it last. */
} sn_scope;

/* Where in the graph the compiler is. */
typedef struct sn_position {
    sinew_node *node;
    sn_kind kind;        /* That a child must give, unless its field says otherwise. */
    uint32_t open_sums;  /* The most there can be when the node starts. */
    uint32_t inputs;     /* The node's children so far. */
    uint32_t own_errors; /* Not counting its children's. */
    const sn_machine *owner;
    uint32_t state;
    sn_frame_needs states; /* The largest among the node's states. */
    int32_t cache;
    sn_scope *scope;
    const sinew_item *link; /* The nearest node that hands poses in. */
} sn_position;

typedef struct sn_code sn_code;

/* An expression's mention of a node, which may come later in the graph. */
typedef struct sn_mention {
    sn_code *code;
    const sinew_item *item;
    const char *node, *state;
} sn_mention;

/* A node's mention of a clip. */
typedef struct sn_clip_use {
    const sinew_node *node;
    const sinew_item *item;
    uint32_t take;
} sn_clip_use;

typedef struct sn_mirror_keys {
    uint32_t axis;
    sinew_list pairs;
} sn_mirror_keys;

struct sinew_build {
    sinew_graph *graph;
    const sinew_graph *const *origins;
    uint32_t origin_count;
    sn_pile *pile;
    sn_pile scratch;
    sn_name_node *takes_by_name;
    uint64_t memory_limit;
    double clip_cost;

    sinew_problem_fn report;
    void *user;
    sinew_error first_error;
    uint32_t error_count, warning_count, names_compared;

    sn_position at;
    sn_frame_needs frame, largest_state;
    uint32_t latched_size, max_montages;
    sn_mention *mentions;
    sn_clip_use *uses;
    uint32_t mention_count, use_count;
    sn_interned windows; /* Their names. */
    sn_mirror_keys mirror;
    bool mirrors_voices; /* It has a "mirror" node. */
};

/* Reporting. */
void sn_refuse(sinew_build *b, const sinew_item *item, sinew_result code, const char *format, ...)
    SN_PRINTF(4, 5);
void sn_warn(sinew_build *b, const sinew_item *item, const char *format, ...) SN_PRINTF(3, 4);
/* Reports `cause` if `result` is a failure, and says whether it was not. */
bool sn_passes(sinew_build *b, const sinew_item *item, sinew_result result,
               const sinew_error *cause);
void sn_explain_missing(sinew_build *b, const sn_names *names, const char *what, const char *name,
                        sinew_error *cause);
/* Finds a name or reports that it is missing. */
int32_t sn_look_up(sinew_build *b, const sinew_item *item, const sn_names *names, const char *what,
                   const char *name);
/* Whether the item is of the kind; `wanted` is how to put that. */
bool sn_expect(sinew_build *b, const sinew_item *item, sinew_item_kind kind, const char *wanted);

/* Fields. `more` is a second table, or NULL. */
void sn_check_keys(sinew_build *b, const sinew_item *object, const sinew_field *fields,
                   const sinew_field *more);
void sn_read_field(sinew_build *b, const sinew_item *object, const sinew_field *field, void *into);
void sn_read_fields(sinew_build *b, const sinew_item *object, const sinew_field *fields,
                    void *into);
/* The same for an item that is the field's value itself. */
void sn_read_value(sinew_build *b, const sinew_item *item, const sinew_field *field, void *value);

/* The parts of a graph, in the order that they are compiled. */
void sn_compile_params(sinew_build *b, const sinew_item *object, const sinew_field *field);
void sn_compile_clips(sinew_build *b, const sinew_item *object, const sinew_field *field);
/* `list` has the entries of `object`, and `sources` their clips as authored. */
bool sn_affords_clips(sinew_build *b, const sinew_item *object, const sinew_list *list,
                      const sinew_clip *const *sources);
void sn_compile_masks(sinew_build *b, const sinew_item *object);
void sn_compile_profiles(sinew_build *b, const sinew_item *object, const sinew_field *field);
const sinew_node *sn_compile_node(sinew_build *b, const sinew_item *item, sn_kind kind);
const sinew_node *sn_compile_state(sinew_build *b, const sinew_item *item, sn_kind kind);
void sn_find_classes(sinew_build *b);
void sn_complete_lods(sinew_build *b);
void sn_compile_caches(sinew_build *b);
void sn_compile_slot_groups(sinew_build *b, const sn_scope *scopes);
void sn_compile_montages(sinew_build *b, const sinew_item *object, const sinew_field *field);
void sn_lay_out(sinew_build *b, uint32_t max_activations);

/* Warnings that take some work to find, so they are looked for only if someone listens. */
void sn_advise_on_clip(sinew_build *b, const sinew_item *item, const sn_take *take);
void sn_advise(sinew_build *b, const sn_scope *scopes);

/* The graph's own first, and each before those that it links. */
sn_scope *sn_list_scopes(sinew_build *b);
sn_scope *sn_find_scope(sinew_build *b, const sinew_item *name);
/* With the present scope's prefix. NULL stays NULL. */
const char *sn_scoped(sinew_build *b, const char *name);

void sn_declare_input(sinew_build *b, const sinew_item *item);
/* As sn_read_cache, for the one that was declared from `item`. */
int32_t sn_read_cache_at(sinew_build *b, const sinew_item *reader, const sinew_item *item);
void sn_declare_caches(sinew_build *b, const sinew_item *object);
/* Notes that the present node reads one, and gives its index. */
int32_t sn_read_cache(sinew_build *b, const sinew_item *name);

/* The graph's mesh as one, or NULL after refusing the present node. */
const sinew_humanoid *sn_build_humanoid(sinew_build *b);
/* The same where a node can do without. */
const sinew_humanoid *sn_try_humanoid(sinew_build *b, sinew_error *why_not);

/* The graph's mirror, or NULL after refusing. `user` is the first item that needs it. */
const sinew_mirror *sn_build_mirror(sinew_build *b, const sinew_item *user);
/* Gives a take's marks the names of the other side, and says whether any has one. */
bool sn_mirror_marks(sinew_build *b, const sinew_item *item, sn_take *take);
void sn_add_twins(sinew_build *b);
bool sn_has_room_for_take(sinew_build *b, const sinew_item *item);

/* A bone of the skeleton, by its own name or its human one. Reports one that is missing. */
int32_t sn_find_bone(sinew_build *b, const sinew_item *item, const char *name);
/* The bones at which an object's keys start branches, each with its member's index, in the order in
 * which they override each other. A human bone that is lacking gives the nearest below it. */
sn_ranked *sn_find_branches(sinew_build *b, const sinew_item *object, uint32_t *count);

/* Gives the name's place in the set, adding it if it is new. */
uint32_t sn_intern(sinew_build *b, sn_interned *set, const char *name);

/* Finds a clip of the graph's, or adds one of the model's. */
sinew_graph_clip sn_use_clip(sinew_build *b, const sinew_item *name, sn_kind kind);

void sn_compile_input(sinew_build *b, const sinew_item *item, uint32_t flags, sinew_input *input);
/* Binds a vector or quaternion that `item` names. */
void sn_bind_vector(sinew_build *b, const sinew_item *item, uint32_t size,
                    sinew_vector_input *input);
void sn_resolve_mentions(sinew_build *b);

/* Both saturate, so that a graph that is too large is found to be so at the end. */
uint32_t sn_sum_of(uint32_t a, uint64_t b);
void sn_room_add(sn_room *room, sn_room more, uint32_t times);

/* For a node that blends one more input bone by bone. */
sn_room sn_room_for_fade(const sinew_graph *graph);

#endif
