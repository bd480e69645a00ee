/* Keeping one playhead in step with another: by the markers that they share, or else by normalised
 * time. Blend spaces do it among their clips, and sync groups among their members. */
#ifndef SN_GRAPH_RUN_SYNC_H
#define SN_GRAPH_RUN_SYNC_H

#include "graph/run/update.h"

/* A leader's step. */
typedef struct sn_beat {
    const sn_marks *marks;
    double length, from, to, laps;
    double share;      /* Of its step that it could take before an end stopped it. */
    int32_t lap_count; /* After the step. */
    float rate;
    bool loop, reversed, finished;
} sn_beat;

/* A leader that stands still. */
static inline sn_beat sn_beat_at(const sn_take *take, const sinew_player *player, bool loop) {
    return (sn_beat){&take->marks,
                     take->length,
                     player->time,
                     player->time,
                     0,
                     1,
                     player->laps,
                     player->rate,
                     loop,
                     take->rate < 0,
                     player->flags & SN_PLAYER_FINISHED};
}

/* A clip with a negative rate of its own keeps in step by playing backwards, without markers. */
static inline uint64_t sn_usable_markers(const sn_take *take) {
    return take->rate < 0 || take->length <= SN_TIME_EPSILON ? 0 : take->marks.marker_names;
}

/* Seeks to where the step starts. `names` are the markers to go by. */
void sn_join(sn_voice *voice, const sn_beat *beat, uint64_t names);

/* The same, and then takes the step. */
void sn_follow(sn_voice *voice, const sn_beat *beat, uint64_t names);

#endif
