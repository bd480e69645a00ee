/* What the files of the graph generator share. */
#ifndef SINEW_TESTS_GENERATOR_WRITER_H
#define SINEW_TESTS_GENERATOR_WRITER_H

#include "generator.h"

typedef struct writer {
    rng r;
    generated_graph *out;
    bool open;       /* Cases that the rules leave open are allowed. */
    bool timed;      /* Transitions may wait for a clip. */
    bool exit_times; /* ...also by exit time. */
    bool profiles;
    bool eventful;     /* Notifies, montages, sync groups and root motion. */
    uint64_t *updates; /* If set, every node counts its updates here. */
    int budget;        /* Inner nodes left. */
    uint32_t machines, poses, first_readable_pose, activations;
} writer;

#define CHANCE(count) one_in(&w->r, count)
#define BELOW(count) rng_below(&w->r, count)
#define BETWEEN(low, high) rng_between(&w->r, low, high)
#define ONE_OF(...) one_of(w, (const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))

static inline const char *one_of(writer *w, const char *const *words, uint32_t count) {
    return words[BELOW(count)];
}

static inline void set_name(writer *w, sinew_item *item, const char *key, const char *stem,
                            uint32_t of) {
    sinew_item_set_text(item, key, numbered(stem, BELOW(of)).text);
}

static inline void maybe_flag(writer *w, sinew_item *item, const char *key, uint32_t odds) {
    if (CHANCE(odds)) sinew_item_set_bool(item, key, true);
}

void set_fade(writer *w, sinew_item *item);

/* These draw nothing unless the graph is eventful. */
void maybe_sync(writer *w, sinew_item *node);
void write_timelines(writer *w, const sinew_model *model, sinew_item *top);

#endif
