/* A graph turns a character's parameters into a pose. It is an immutable asset, made by a builder
 * or loaded from a file with io.h. To change one, copy it into a builder and make another. */
#ifndef SINEW_GRAPH_H
#define SINEW_GRAPH_H

#include "model.h"
#include "node.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The value of "sinew" in the graphs that this library writes. It reads this and earlier ones. */
#define SINEW_GRAPH_VERSION 1

typedef struct sinew_graph sinew_graph;
typedef struct sinew_builder sinew_builder;

#define SINEW_MAX_FUNCTION_ARGUMENTS 4

/* For expressions, as name(a, b), and for a node's "on_relevant" and "on_update", which pass its
 * weight and dt. It runs on any thread, and must not call the world. A result that is not finite
 * reads as 0. */
typedef struct sinew_function {
    const char *name;
    float (*call)(const float *arguments, void *character_user, void *user);
    void *user;
    uint32_t argument_count;
    uint64_t reserved[2];
} sinew_function;

/* What a host adds to the graph language. The lists are copied. */
typedef struct sinew_extensions {
    const sinew_node_type *const *node_types;
    const sinew_function *functions;
    uint32_t node_type_count, function_count;
    uint64_t reserved[4];
} sinew_extensions;

typedef struct sinew_builder_desc {
    const sinew_model *model; /* Required: the bones, and the clips to find by name. */
    const sinew_extensions *extensions;
    bool packed; /* Start from the graph that the model's pack holds, not from nothing. */
    uint64_t reserved[6];
} sinew_builder_desc;

SINEW_API sinew_result sinew_builder_create(const sinew_builder_desc *desc, sinew_builder **out,
                                            sinew_error *error);
SINEW_API sinew_result sinew_builder_from_graph(const sinew_graph *graph, sinew_builder **out,
                                                sinew_error *error);
SINEW_API void sinew_builder_destroy(sinew_builder *builder);

/* Finishing refuses a graph whose additives, mirrors, curves, root motion and contacts would take
 * more than about this much to make. A builder starts with 0, which is no limit. */
SINEW_API void sinew_builder_limit_memory(sinew_builder *builder, uint64_t bytes);

/* The object with "params", "clips", "root" and the rest. */
SINEW_API sinew_item *sinew_builder_top(sinew_builder *builder);

/* The node with that "name". Asking for one that is not there is a mistake. */
SINEW_API sinew_item *sinew_builder_find_node(sinew_builder *builder, const char *name);

/* Gives the entry `key` of "clips", and makes it play `clip` rather than one of the model's. */
SINEW_API sinew_item *sinew_builder_add_clip(sinew_builder *builder, const char *key,
                                             const sinew_clip *clip);

/* Copies a graph, with its clips and extensions, into the entry `key` of "graphs", and gives that.
 */
SINEW_API sinew_item *sinew_builder_add_graph(sinew_builder *builder, const char *key,
                                              const sinew_graph *graph);

typedef uint32_t sinew_param_type;
enum {
    SINEW_PARAM_FLOAT = 0,
    SINEW_PARAM_INT = 1, /* Up to 2^24 either way. */
    SINEW_PARAM_BOOL = 2,
    SINEW_PARAM_TRIGGER = 3,
    SINEW_PARAM_VECTOR = 4,
    SINEW_PARAM_QUATERNION = 5,
    SINEW_PARAM_TRANSFORM = 6
};

/* Declares a parameter that starts at 0 or the identity, and gives its object, for a "default". */
SINEW_API sinew_item *sinew_builder_add_param(sinew_builder *builder, const char *name,
                                              sinew_param_type type);

/* Told of every error and, with the code SINEW_OK, of every warning. */
typedef void (*sinew_problem_fn)(const sinew_error *problem, void *user);

/* Checks and compiles. `error` gets the first error, and `report`, which may be NULL, all of them.
 * The builder can be changed and finished again. */
SINEW_API sinew_result sinew_builder_finish(const sinew_builder *builder, sinew_problem_fn report,
                                            void *user, sinew_graph **out, sinew_error *error);

SINEW_API sinew_graph *sinew_graph_retain(const sinew_graph *graph);
SINEW_API void sinew_graph_release(const sinew_graph *graph);

SINEW_API const sinew_model *sinew_graph_model(const sinew_graph *graph);
SINEW_API const sinew_item *sinew_graph_top(const sinew_graph *graph);
/* Of the description and the assets; the same on every platform. */
SINEW_API uint64_t sinew_graph_hash(const sinew_graph *graph);
/* The bytes of a character's state: all that changes, apart from poses. */
SINEW_API size_t sinew_graph_state_size(const sinew_graph *graph);

/* A model to save as a pack: the graph's mesh and clips, with the graph inside. */
SINEW_API sinew_result sinew_graph_to_model(const sinew_graph *graph, sinew_model **out,
                                            sinew_error *error);
SINEW_API bool sinew_model_has_graph(const sinew_model *model);

/* Listing. Past the end, the first field is NULL or 0. Pointers last as long as the graph. */
typedef struct sinew_param_info {
    const char *name;
    sinew_param_type type;
    uint32_t size; /* Floats: 1, 3, 4 or 10. */
    const float *defaults;
    uint64_t reserved[3];
} sinew_param_info;

typedef struct sinew_graph_clip_info {
    const char *name;
    const sinew_clip *clip;
    bool loop;
    bool used; /* A node plays it, and it is not just there for overrides. */
    uint64_t reserved[3];
} sinew_graph_clip_info;

typedef struct sinew_node_info {
    const sinew_node_type *type;
    const char *name;       /* NULL if it has none. */
    const sinew_item *item; /* What was written. A state's key is its name. */
    int32_t parent;         /* An earlier node; SINEW_NONE for the root and for cached poses. */
    uint64_t reserved[4];
} sinew_node_info;

typedef struct sinew_lod_info {
    uint32_t rate; /* It runs once in this many frames. */
    bool interpolate;
    float screen_size; /* It is for characters below this share of the screen's height. */
    uint64_t reserved[4];
} sinew_lod_info;

SINEW_API sinew_param_info sinew_graph_get_param(const sinew_graph *graph, uint32_t index);
SINEW_API sinew_graph_clip_info sinew_graph_get_clip(const sinew_graph *graph, uint32_t index);
SINEW_API sinew_node_info sinew_graph_get_node(const sinew_graph *graph, uint32_t index);
SINEW_API sinew_lod_info sinew_graph_get_lod(const sinew_graph *graph, uint32_t index);

/* The inputs that run code, unlike constants and direct bindings; NULL past the last. */
SINEW_API const sinew_item *sinew_graph_get_expression(const sinew_graph *graph, uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
