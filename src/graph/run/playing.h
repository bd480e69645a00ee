/* Registering a node's clips. Every update of every character comes through here, so it is compiled
 * into the commonest nodes, where the count and most settings are constants. */
#ifndef SN_GRAPH_RUN_PLAYING_H
#define SN_GRAPH_RUN_PLAYING_H

#include "graph/run/sync.h"

/* Gives each voice the player that had its clip, or a new one that joins in step. */
void sn_match_players(sinew_update *u, const sinew_playing *playing, sn_play *play,
                      bool became_relevant);

/* The lead's rate, for a phase that takes the weighted mean of the clips' durations. */
SN_INLINE double sn_rate_of(const sinew_update *u, const sinew_playing *playing,
                            const sn_play *play, uint32_t count) {
    double rate = (double)playing->rate * u->state->rate, total = 0, period = 0;
    if (count == 1) return rate * play->lead->take->rate;
    for (uint32_t i = 0; i < count; i++) {
        total += playing->clips[i].weight;
        period += playing->clips[i].weight * play->voices[i].take->period;
    }
    if (period <= SN_TIME_EPSILON * total) return 0;
    return (play->lead->take->rate < 0 ? -rate : rate) * play->lead->take->length * total / period;
}

/* One with a transition role joins its group once it has had full weight. */
SN_INLINE void sn_join_group(sn_play *play, bool grouped, bool became_relevant) {
    if (play->role >= SINEW_ROLE_TRANSITION_LEADER && !grouped &&
        play->weight < 1 - SN_WEIGHT_EPSILON)
        play->group = 0;
    play->joins = !grouped || became_relevant;
}

/* Most updates play what the last one did, in the same order or with two swapped. */
SN_INLINE bool sn_keep_players(const sinew_playing *playing, sn_play *play, uint32_t count) {
    sinew_player *players = playing->players;
    if (playing->player_count != count) return false;
    uint32_t swap = count == 2 && players[0].clip != playing->clips[0].clip.index, anchor = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sinew_player *player = &players[i ^ swap];
        if (!player->id || player->clip != playing->clips[i].clip.index ||
            player->length != (float)play->voices[i].take->length)
            return false;
        anchor = players[i].flags & SN_PLAYER_LEADS ? i : anchor;
    }
    for (uint32_t i = 0; i < count; i++) play->voices[i].player = &players[i ^ swap];
    sn_join_group(play, players[anchor].flags & SN_PLAYER_GROUPED, false);
    return true;
}

SN_INLINE void sn_list_voice(sinew_update *u, sn_voice *voice, sinew_weighted_clip clip) {
    const sn_flow *flow = &u->flow;
    uint32_t number = sn_overridden(u->instance, clip.clip.index);
    const sn_take *take = voice->take = sn_take_numbered(u->instance, number);
    voice->number = (uint16_t)number;
    voice->mirrored = false;
    voice->weight = flow->weight * clip.weight;
    voice->relative = flow->relative * clip.weight;
    voice->motion = flow->motion * clip.weight;
    voice->op = sn_emit(u, sinew_op_clip(sn_posed_clip(u, take), 0, flow->share * clip.weight));
}

SN_INLINE void sn_play_clips(sinew_update *u, const sinew_playing *playing, uint32_t count,
                             bool became_relevant) {
    /* A host's node that updates a child twice could leave no room. */
    if (count > u->graph->room.voices - u->voice_count) {
        u->broken = true;
        return;
    }
    const sinew_weighted_clip *clips = playing->clips;
    sn_voice *voices = u->voices + u->voice_count;
    uint32_t heaviest = 0, lead = 0, looping = u->flow.loop ? u->flow.loop : playing->loop;
    uint64_t markers = UINT64_MAX;
    float total = 0, most = clips[0].weight, leading = most;
    bool loop = false, lead_timed = false;
    uint32_t notifies = 0;
    for (uint32_t i = 0; i < count; i++) {
        sn_list_voice(u, &voices[i], clips[i]);
        const sn_take *take = voices[i].take;
        total += voices[i].weight;
        markers &= take->markers;
        loop |= take->loop;
        notifies |= take->marks.notify_count;

        /* A clip with no length cannot carry a phase. */
        float weight = clips[i].weight;
        bool timed = take->length > SN_TIME_EPSILON, heavier = weight > most + SN_WEIGHT_EPSILON,
             leads = !i || (timed != lead_timed ? timed : weight > leading + SN_WEIGHT_EPSILON);
        heaviest = heavier ? i : heaviest;
        most = heavier ? weight : most;
        lead = leads ? i : lead;
        leading = leads ? weight : leading;
        lead_timed |= timed;
    }
    loop = looping == SINEW_LOOP_DEFAULT ? loop : looping == SINEW_LOOP_ALWAYS;
    for (uint32_t i = 0; i < count; i++) voices[i].loop = loop;
    u->voice_count += count;
    sn_play *play = &u->plays[u->play_count++];
    *play = (sn_play){voices,
                      &voices[lead],
                      voices + (playing->notifying == SINEW_NOTIFY_HEAVIEST ? heaviest : 0),
                      count,
                      !notifies ? 0
                      : playing->notifying == SINEW_NOTIFY_ALL
                          ? count
                          : playing->notifying == SINEW_NOTIFY_HEAVIEST,
                      playing->time,
                      markers,
                      total,
                      (uint16_t)playing->sync_group,
                      (uint8_t)playing->role,
                      (uint8_t)playing->clock,
                      .cancelled = u->flow.flags & SN_FLOW_CANCELLED};
    if (playing->clock == SINEW_CLOCK_RUN) play->amount = sn_rate_of(u, playing, play, count);
    if (!became_relevant && sn_keep_players(playing, play, count)) return;

    /* A copy, so that the usual case can keep the original in registers. */
    sinew_playing copy = *playing;
    sn_match_players(u, &copy, play, became_relevant);
}

#endif
