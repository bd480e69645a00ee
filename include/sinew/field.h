/* Tables that describe the keys of a graph. They check and compile what a user wrote, fill a node's
 * definition struct, and give editors their JSON Schema. */
#ifndef SINEW_FIELD_H
#define SINEW_FIELD_H

#include "item.h"
#include "mask.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_node sinew_node;

/* A constant, a parameter or a compiled expression. Read it with sinew_update_read. */
typedef struct sinew_input {
    const void *code;
    float constant;
    uint32_t param;
} sinew_input;

typedef struct sinew_vector_input {
    sinew_input parts[4];
    uint32_t count; /* 0 if the key is absent. */
} sinew_vector_input;

/* One of a graph's clips, which a character may override. */
typedef struct sinew_graph_clip {
    uint32_t index;
} sinew_graph_clip;

typedef struct sinew_list {
    const void *items;
    const char *const *names; /* Of a map's items. */
    uint32_t count;
} sinew_list;

typedef uint32_t sinew_easing;
enum {
    SINEW_EASING_LINEAR = 0,
    SINEW_EASING_SMOOTHSTEP = 1,
    SINEW_EASING_IN = 2,
    SINEW_EASING_OUT = 3
};

/* Straight lines through points, or without any, an easing. */
typedef struct sinew_shape {
    const float *x, *y;
    uint32_t count;
    sinew_easing easing;
} sinew_shape;

/* Each comment gives the C type that the field fills, and what a user writes. */
typedef uint32_t sinew_field_kind;
enum {
    /* Constant. */
    SINEW_FIELD_FLAG = 1,    /* bool */
    SINEW_FIELD_INTEGER = 2, /* int32_t */
    SINEW_FIELD_NUMBER = 3,  /* double */
    SINEW_FIELD_TEXT = 4,    /* const char *, NULL if absent */
    SINEW_FIELD_CHOICE = 5,  /* uint32_t: the place of a word in `choices` */
    SINEW_FIELD_POINTS = 6,  /* sinew_shape: a number, or a list of [x, y] */
    SINEW_FIELD_FADE = 7,    /* sinew_shape: an easing's name, or a list from [0, 0] to [1, 1] */
    SINEW_FIELD_ANY = 8,     /* const sinew_item *, NULL if absent */

    /* Constant or bound. */
    SINEW_FIELD_INPUT = 9,     /* sinew_input: a number, a bool or an expression */
    SINEW_FIELD_VECTOR = 10,   /* sinew_vector_input: three of those, or a parameter */
    SINEW_FIELD_ROTATION = 11, /* The same with three angles in degrees, or a quaternion's four */

    /* A name. */
    SINEW_FIELD_CLIP = 12,    /* sinew_graph_clip */
    SINEW_FIELD_BONE = 13,    /* sinew_skeleton_bone, SINEW_NONE if absent */
    SINEW_FIELD_MASK = 14,    /* const sinew_mask *, NULL if absent */
    SINEW_FIELD_PROFILE = 15, /* int32_t, SINEW_NONE if absent */

    SINEW_FIELD_NODE = 16,   /* const sinew_node *; NULL, if absent, is the reference pose */
    SINEW_FIELD_OBJECT = 17, /* The struct that `fields` and `size` describe */
    SINEW_FIELD_ALPHA = 18   /* sinew_alpha: an input, or an object with the steps that shape it */
};

enum {
    SINEW_FIELD_REQUIRED = 1 << 0,
    SINEW_FIELD_BOUND = 1 << 1, /* An input that may not be a constant. */

    /* The field is a sinew_list of the kind. A lone number serves as a list of one. */
    SINEW_FIELD_LIST = 1 << 2,
    SINEW_FIELD_MAP = 1 << 3,

    /* Anything but an object stands for the object's first field, which also takes `fallback`. */
    SINEW_FIELD_SHORTHAND = 1 << 4,

    /* The kind of pose that a node or clip must give. With none, it is the kind asked of its owner.
     */
    SINEW_FIELD_FULL = 1 << 5,
    SINEW_FIELD_ADDITIVE = 1 << 6,
    SINEW_FIELD_MODEL_ADDITIVE = 1 << 7
};

/* A table ends with a zeroed field. Null in a file counts as absent. */
typedef struct sinew_field {
    const char *name;
    sinew_field_kind kind;
    uint32_t offset;
    const char *help;
    uint32_t flags;
    uint32_t size;
    const struct sinew_field *fields;
    const char *choices;           /* "a|b|c" */
    double fallback;               /* Of a flag, number, choice, input or alpha that is absent. */
    double min, max;               /* Of a constant number, if min < max. */
    uint32_t min_items, max_items; /* Of a list or map that is present. 0: no limit. */
    uint64_t reserved[4];
} sinew_field;

/* A weight from 0 to 1, with the steps that shape it. Read it with sinew_update_alpha. */
typedef struct sinew_alpha {
    sinew_input value;
    sinew_list from, to, clamp;
    double scale, bias, smooth, blend_in, blend_out;
    bool is_plain; /* It has none of those steps. */
    uint64_t reserved[3];
} sinew_alpha;

/* For editors: the keys at the top of a graph, those that every node has beside its type's, and
 * those of an alpha. */
SINEW_API const sinew_field *sinew_graph_fields(void);
SINEW_API const sinew_field *sinew_node_fields(void);
SINEW_API const sinew_field *sinew_alpha_fields(void);

#ifdef __cplusplus
}
#endif
#endif
