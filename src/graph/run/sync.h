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

/* Seeks to where the step starts. `names` are the markers to go by. */
void sn_join(sn_voice *voice, const sn_beat *beat, uint64_t names);

/* The same, and then takes the step. */
void sn_follow(sn_voice *voice, const sn_beat *beat, uint64_t names);

/* It counts rather than searches, as a processor cannot guess where a search will end. */
SN_INLINE const sn_stride *sn_stride_around(const sn_marks *marks, double time) {
    const sn_stride *stride = marks->strides, *last = stride + marks->marker_count;
    size_t passed = 0;
    do {
        passed += stride->end <= time;
    } while (++stride < last);
    return marks->strides + passed;
}

/* sn_follow for most steps: two loops that are in step already, and neither passes a marker or its
 * end. */
SN_INLINE bool sn_stay_between_markers(sn_voice *voice, const sn_beat *beat, uint64_t names) {
    const sn_take *take = voice->take;
    sinew_player *player = voice->player;
    if (!beat->marks->strides || !voice->loop || !beat->loop || beat->laps != 0 || !names ||
        names != take->marks.marker_names || names != beat->marks->marker_names)
        return false;
    const sn_stride *lead = sn_stride_around(beat->marks, beat->from),
                    *own = sn_stride_around(&take->marks, player->time);
    if (lead->names != own->names || !(beat->to >= lead->start && beat->to < lead->end))
        return false;
    double pace = (own->end - own->start) * lead->pace,
           from = own->start + (beat->from - lead->start) * pace,
           to = own->start + (beat->to - lead->start) * pace;
    if (fabs(from - player->time) > 1e-9 || !(to >= 0 && to < take->length - SN_TIME_EPSILON))
        return false;
    voice->from = beat->from == beat->to ? to : player->time;
    voice->laps = 0;
    voice->share = beat->share;
    voice->finishes = false;
    player->time = to;
    player->rate = (float)sn_clamp(beat->rate * (take->length / beat->length), -FLT_MAX, FLT_MAX);
    player->flags &= (uint16_t)~SN_PLAYER_FINISHED;
    return true;
}

#endif
