/* The inputs of a workload, which every contender gets alike. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "platform.h"
#include "subject.h"

/* A frame does `items` of these. What one item gives is on the right. */
typedef enum workload_kind {
    SAMPLE,   /* A local pose. */
    BLEND,    /* A local pose. */
    TO_MODEL, /* Model matrices. */
    CROWD,    /* Model matrices. */
    GAME,     /* Model matrices. */
    SKIN,     /* Every position, then every normal. */
    LIMBS     /* The local pose that has the item's limb. */
} workload_kind;

typedef enum playback {
    FORWARD, /* 1/60 s a frame, looping. */
    STEPPED, /* The same for a crowd, but sinew plays a graph and moves the clocks itself. */
    RANDOM,
    SWEEP, /* The items are evenly spread over each clip, and stay there. */

    /* A GAME is STEPPED, or one of these. */
    FAR,      /* Most of the crowd has fewer bones and frames. */
    LOGIC,    /* No poses. */
    ROLLBACK, /* The same, and each frame is first saved, played and taken back. */
    TASKED,   /* The world's parallel work goes through the host's job system. */
    UNEVEN,   /* The crowd travels over hills, and its feet are placed on them. */

    /* LIMBS are RANDOM, or this: a peer that solves on model matrices gets them for nothing. With
     * SKIN, a peer may split the surface by count of influences. */
    PREPARED
} playback;

enum { MAX_INPUTS = 4 };
enum { UNTIMED_FRAMES = 2, TIMED_FRAMES = 2, ROUND_FRAMES = UNTIMED_FRAMES + TIMED_FRAMES };
#define FRAME_TIME (1.0 / 60)

typedef struct workload_desc {
    workload_kind kind;
    uint32_t items;
    uint32_t outputs; /* Item i writes output i % outputs. */
    uint32_t inputs;  /* Layers of an item, or poses to blend. */
    set_id set;
    enum playback playback;
    uint32_t copies; /* Of the set, each stored apart. */
} workload_desc;

typedef struct layer {
    uint32_t clip; /* copy * SET_SIZE + the clip's place in the set. */
    float weight;
    double time;
} layer;

typedef struct workload {
    workload_desc desc;
    const struct subject *subject;
    const clip_set *set;
    sinew_isa isa;
    uint32_t threads;
    clock_fn clock; /* For a job that times the parts of its frame. */

    layer *layers; /* SAMPLE and CROWD: `inputs` for each item. */
    size_t layer_count;

    sinew_transform *poses[MAX_INPUTS]; /* BLEND and TO_MODEL. */
    float weights[MAX_INPUTS];

    sinew_surface surface; /* SKIN. */
    uint32_t surface_index, joint_count;
    sinew_matrix *palette;

    struct game *game; /* GAME. */
    struct recording *recording;

    struct limb_poses *limbs; /* LIMBS. */
} workload;

/* What the workload needs and the subject lacks, or NULL. */
const char *workload_lack(workload_desc desc, const subject *s);
workload workload_create(workload_desc desc, const subject *s, sinew_isa isa);
void workload_destroy(workload *w);

/* Sets the layers' times, which depend on the frame's number alone. */
void workload_seek(const workload *w, uint32_t frame);

#endif
