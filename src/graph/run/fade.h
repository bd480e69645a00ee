/* Fades, and mixing inputs whose weights differ from bone to bone. */
#ifndef SN_GRAPH_RUN_FADE_H
#define SN_GRAPH_RUN_FADE_H

#include "graph/run/update.h"

/* The keys that selectors and transitions share. */
typedef struct sn_fade {
    double duration;
    sinew_shape curve;
    int32_t profile;
    bool inertial;
} sn_fade;

#define FADE_FIELDS                                                                             \
    KEYED_FIELD("duration", fade.duration, NUMBER, "The fade's length in seconds.", SECONDS),   \
        KEYED_FIELD("curve", fade.curve, FADE,                                                  \
                    "linear, smoothstep, ease_in, ease_out, or points from [0, 0] to [1, 1]."), \
        KEYED_FIELD("profile", fade.profile, PROFILE,                                           \
                    "One of \"profiles\", to fade bones at different speeds."),                 \
        KEYED_FIELD(                                                                            \
            "inertial", fade.inertial, FLAG,                                                    \
            "Cut, and let an \"inertial\" node nearer the root smooth it over the duration.")

static inline bool sn_fade_is_over(double elapsed, double duration) {
    return elapsed >= duration - SN_TIME_EPSILON;
}

float sn_fade_alpha(const sn_fade *fade, double elapsed);
float sn_fade_alpha_in_class(const sinew_graph *graph, const sn_fade *fade, double elapsed,
                             uint32_t bone_class);

/* Refuses what an inertial fade cannot do. */
void sn_check_fade(sinew_build *b, const sinew_item *item, const sn_fade *fade);

/* Begin; then for each input enter, update it with the flow as it then is, and leave. A plain mix
 * is one sum. One that goes by bone folds its inputs in one at a time. */
typedef struct sn_mix {
    sn_flow outer;
    float total, *class_totals; /* NULL in a plain mix. */
    const sinew_call *merge;
    bool any;
} sn_mix;

void sn_mix_begin(sinew_update *u, sn_mix *mix, bool by_bone);

/* Zeroed room for the next input's weight in each class; NULL in a plain mix. */
float *sn_mix_classes(sinew_update *u, const sn_mix *mix);

/* Whether the input has any weight. Without, it may still be updated, but is muted. */
bool sn_mix_enter(sinew_update *u, sn_mix *mix, float weight, float *classes);
void sn_mix_leave(sinew_update *u, sn_mix *mix);

/* For each input, and once more for the mix. */
uint32_t sn_mix_argument_bytes(const sinew_graph *graph);

#endif
