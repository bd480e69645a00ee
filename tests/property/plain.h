/* A plain, slow graph evaluator in doubles, written from the rules of behaviour and sharing nothing
 * with the library. It interprets a graph's items afresh on each frame, and makes a pose for each
 * node. It knows the keys that generator.h writes.
 *
 * Where floats and doubles may fairly decide differently, it says so rather than guess. */
#ifndef SINEW_TESTS_PLAIN_H
#define SINEW_TESTS_PLAIN_H

#include "generator.h"
#include "oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EPSILON 1e-5 /* Of weights, and of times in seconds. */

enum { MOST_CHILDREN = 4, MOST_ENTRIES = 9, MOST_SAMPLES = 6, MOST_EVENTS = 2048 };
enum { MOST_CACHED = 2, MOST_READERS = 64 };

typedef const sinew_item *item;
#define EACH_ITEM(name, parent) \
    for (item name = sinew_item_first(parent); name; (name) = sinew_item_next(name))

typedef struct vec {
    double x, y, z, w;
} vec;

typedef struct transform {
    vec t, q, s;
} transform;

/* EITHER: the value is known, but not whether a curve that is all but gone still counts. */
typedef enum presence { ABSENT, EITHER, PRESENT } presence;

typedef struct pose {
    transform bones[GEN_BONES];
    double curves[GEN_CURVES];
    presence present[GEN_CURVES];
    double weight; /* Of the terms so far, while it is a sum. */
    bool doubtful; /* It depends on rounding, as between rotations half a turn apart. */
} pose;

typedef enum pose_kind { FULL_POSE, LOCAL_ADDITIVE, MODEL_ADDITIVE } pose_kind;

typedef struct fade {
    double elapsed, duration;
    item curve, profile;
    sinew_easing easing;
} fade;

typedef struct node node;

/* A clip, or the samples of a blend space, which share a phase. */
typedef struct playhead {
    item clips[MOST_SAMPLES];
    double shares[MOST_SAMPLES];
    uint32_t count;
    double axes[2];
    double phase, speed; /* In lengths, and lengths a second. */
    double laps, before; /* `before` is laps + phase before the last step. */
    bool loops, lapped;
} playhead;

typedef struct activation {
    item state;
    node *body;
    double time, offset;
    bool plays_out;
} activation;

/* An activation fading in over all the older entries. A resumed one has several. */
typedef struct entry {
    activation *target;
    fade fade;
    item transition; /* The first link; NULL for a command or the start. */
    const char *from;
    bool running, interrupted;
} entry;

typedef struct inertia {
    pose outputs[2]; /* The last one first. */
    uint32_t stored;
    double gap, since; /* Between the outputs, and since the last. */
    bool requested, running;
    fade request, blend;
    pose last, before, input; /* As they were when the blend began. */
    double step;              /* Between `before` and `last`; 0 for no velocity. */
    uint32_t evaluated_in;
} inertia;

struct node {
    item item;
    const char *type;
    uint32_t updated_in; /* The frame; 0 while it is fresh. */
    double alpha, memory;
    node *children[MOST_CHILDREN];
    double shares[MOST_CHILDREN];
    playhead playhead;
    inertia *inertia;

    int chosen; /* Of a selector, with the shares that it fades from: plain, then each bone's. */
    double old_shares[MOST_CHILDREN][1 + GEN_BONES];
    fade fade;

    entry entries[MOST_ENTRIES]; /* Of a machine, oldest first. */
    uint32_t entry_count;
    activation *parting[2 * MOST_ENTRIES]; /* Played out, and kept for the last update alone. */
    uint32_t parting_count;
};

typedef struct plain_event {
    sinew_event_type type;
    const char *machine, *name, *from;
    bool interrupted;
} plain_event;

typedef struct cached_pose {
    node *body;
    double weight;
    node *smoothers[MOST_READERS]; /* The inertial node above each reader, or NULL. */
    uint32_t readers, evaluated_in;
    bool reset;
    pose pose;
} cached_pose;

typedef struct command {
    const generated_state *state;
    sinew_play_options options;
} command;

typedef struct plain {
    item top;
    const sinew_model *model;
    const sinew_mesh *mesh;
    sinew_pose *scratch;
    int32_t parents[GEN_BONES];

    generated_frame frame;
    node *root;
    cached_pose cached[MOST_CACHED];
    command commands[GEN_MOST_STATES]; /* By the machine's number. */
    plain_event events[MOST_EVENTS];
    uint32_t event_count;

    /* Why nothing can be known from here on, such as a comparison on its threshold; or NULL. */
    const char *lost;
} plain;

plain *plain_create(const sinew_graph *graph);
void plain_destroy(plain *p);
void plain_update(plain *p, const generated_frame *frame);
pose plain_evaluate(plain *p); /* Once after each update. */
void plain_matrices(const plain *p, const pose *local, oracle_matrix *model);

/* The rest is shared between its files. */

/* What a node hands down to its children. */
typedef struct flow {
    double weight;
    double offset;    /* Where clips start, if it is not negative. */
    node **smoothers; /* The inertial nodes that take requests from here. */
    uint32_t smoother_count;
} flow;

static inline item get(item object, const char *key) {
    return sinew_item_get(object, key);
}

static inline double number(item object, const char *key, double otherwise) {
    return get(object, key) ? sinew_item_number(get(object, key)) : otherwise;
}

static inline bool flag(item object, const char *key) {
    return number(object, key, 0) != 0;
}

static inline const char *text(item object, const char *key, const char *otherwise) {
    return get(object, key) ? sinew_item_text(get(object, key)) : otherwise;
}

static inline bool same(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static inline item nth(item list, uint32_t index) {
    item at = sinew_item_first(list);
    while (index--) at = sinew_item_next(at);
    return at;
}

/* The digits that end a generated name. */
static inline uint32_t index_in(const char *name) {
    return (uint32_t)strtoul(name + strcspn(name, "0123456789"), NULL, 10);
}

static inline double clamp(double x, double low, double high) {
    return fmax(low, fmin(x, high));
}

/* plain_expression.c */
double read_input(plain *p, item input, double otherwise, double state_time);
void spend_triggers(plain *p, item condition);
bool at_least(plain *p, double time, double limit);
double snap_weight(plain *p, double weight);
double follow(const plain *p, double value, double target, double half_life);
double read_alpha(plain *p, node *n, const char *key, double otherwise);
fade fade_of(const plain *p, item keys);
/* `bone` is SINEW_NONE for the plain weight. */
double fade_alpha(const plain *p, const fade *f, int bone);
double profile_factor(const plain *p, item profile, int bone);
double mask_weight(const plain *p, const char *mask, int bone);

/* plain_update.c */
void update_node(plain *p, node **slot, item keys, flow f);
void free_node(plain *p, node *n);
double selected_share(const plain *p, const node *n, int input, int bone);
void request_inertia(plain *p, flow f, fade request);

/* plain_players.c */
void update_playhead(plain *p, node *n, flow f);
double clip_length(const plain *p, item clip);

/* plain_machine.c */
void update_machine(plain *p, node *n, flow f);
void clear_machine(plain *p, node *n);
double entry_share(const plain *p, const node *n, uint32_t index, int bone);

/* plain_inertia.c */
void inertialize(plain *p, node *n, pose *input);

/* plain_pose.c */
vec plus(vec a, vec b, double times); /* a + b * times */
double dot(vec a, vec b);
vec multiply(vec a, vec b);
vec inverse(vec q);
transform blend_bone(transform a, transform b, double share, bool *doubtful);

#endif
