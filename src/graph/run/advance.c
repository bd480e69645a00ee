/* Advancing the players, each on its own or with its sync group. */
#include "clip/playhead.h"
#include "graph/montage/montage.h"
#include "graph/run/players.h"
#include "graph/run/sync.h"

SN_RARE void step_near_an_end(sn_voice *voice, double seconds) {
    sinew_player *player = voice->player;
    bool was_finished = player->flags & SN_PLAYER_FINISHED;
    sinew_playhead head = {player->time, player->laps, was_finished};
    voice->from = player->time;
    voice->laps = sn_playhead_step(&head, voice->take->length, seconds, voice->loop);
    voice->share =
        head.finished && seconds != 0 ? sn_min(1, fabs((head.time - voice->from) / seconds)) : 1;
    voice->finishes = head.finished && (head.time != voice->from ||
                                        (!was_finished && voice->take->length <= SN_TIME_EPSILON));
    player->time = head.time;
    player->laps = head.laps;
    sn_set_player_flag(player, SN_PLAYER_FINISHED, head.finished);
}

SN_INLINE void step(sn_voice *voice, double seconds) {
    sinew_player *player = voice->player;
    if (!sn_is_plain_step(player->time + seconds, voice->take->length, seconds)) {
        step_near_an_end(voice, seconds);
        return;
    }
    voice->from = player->time;
    voice->laps = 0;
    voice->share = 1;
    voice->finishes = false;
    player->time += seconds;
    player->flags &= (uint16_t)~SN_PLAYER_FINISHED;
}

SN_INLINE void step_lead(const sinew_update *u, const sn_play *play) {
    sn_voice *lead = play->lead;
    if (play->clock == SINEW_CLOCK_RUN) {
        lead->player->rate = (float)sn_clamp(play->amount, -FLT_MAX, FLT_MAX);
        step(lead, play->amount * u->dt);
        return;
    }
    double length = lead->take->length, target = sn_place_in(lead->take, play->amount, lead->loop);
    if (play->clock == SINEW_CLOCK_SEEK) lead->player->time = target;
    double way = target - lead->player->time;
    if (lead->loop && way > length / 2 + SN_TIME_EPSILON) way -= length;
    if (lead->loop && way <= SN_TIME_EPSILON - length / 2) way += length;
    step(lead, way);
}

SN_INLINE sn_beat beat_of(const sn_voice *lead) {
    sn_beat beat = sn_beat_at(lead->take, lead->player, lead->loop);
    beat.from = lead->from;
    beat.laps = lead->laps;
    beat.share = lead->share;
    return beat;
}

SN_RARE void follow_lead(sn_voice *voice, const sn_voice *lead, uint64_t names) {
    sn_beat beat = beat_of(lead);
    sn_follow(voice, &beat, names);
}

SN_INLINE void lead_play(const sinew_update *u, const sn_play *play, uint32_t count,
                         uint64_t names) {
    step_lead(u, play);
    sn_beat beat = beat_of(play->lead);
    for (sn_voice *voice = play->voices; voice < play->voices + count - 1; voice++) {
        sn_voice *follower = voice + (voice >= play->lead);
        if (!sn_stay_between_markers(follower, &beat, names))
            follow_lead(follower, play->lead, names);
    }
}

static void join_play(const sn_play *play, const sn_beat *beat, uint64_t names) {
    for (uint32_t i = 0; i < play->count; i++) sn_join(&play->voices[i], beat, names);
}

static bool has_player(const sn_play *play, uint32_t id) {
    for (uint32_t i = 0; i < play->count; i++) {
        if (play->voices[i].player->id == id) return true;
    }
    return false;
}

/* Among followers alone, the first leads. */
static sn_play *choose_leader(const sinew_update *u, uint32_t group, uint32_t previous,
                              uint64_t *names) {
    sn_play *leader = NULL;
    int best_rank = -1;
    for (sn_play *play = u->plays; play < u->plays + u->play_count; play++) {
        if (play->group != group) continue;
        *names &= play->markers;
        int rank = play->role == SINEW_ROLE_CAN_LEAD ? 1
                   : play->role == SINEW_ROLE_LEADER || play->role == SINEW_ROLE_TRANSITION_LEADER
                       ? 2
                       : 0;
        if (rank < best_rank || (rank == best_rank && rank == 0)) continue;
        float ahead = rank > best_rank ? 1 : play->weight - leader->weight;
        if (ahead < -SN_WEIGHT_EPSILON ||
            (ahead <= SN_WEIGHT_EPSILON && !has_player(play, previous)))
            continue;
        leader = play;
        best_rank = rank;
    }
    return leader;
}

static int32_t choose_montage(const sinew_update *u, uint32_t group, uint32_t previous) {
    int32_t leader = SINEW_NONE;
    float most = 0;
    for (uint32_t i = 0; i < sn_show_count(u->instance); i++) {
        const sn_show *show = sn_show_at(u->instance, i);
        float weight = show->sync == group ? sn_show_weight(u->graph, show, SINEW_NONE) : 0;
        if (weight == 0 || weight < most - SN_WEIGHT_EPSILON ||
            (most > 0 && weight <= most + SN_WEIGHT_EPSILON && show->id != previous))
            continue;
        most = weight;
        leader = (int32_t)i;
    }
    return leader;
}

/* Its last stretch, with any laps of a loop. What came before a jump is a seek for the followers.
 */
static sn_beat beat_of_show(const sinew_update *u, uint32_t index, const sn_montage *montage) {
    const sn_show *show = sn_show_at(u->instance, index);
    bool loop = montage->section_count == 1 && sn_next_section(montage, show, 0) == 0;
    sn_beat beat = {&montage->marks,
                    montage->length,
                    show->position,
                    show->position,
                    0,
                    1,
                    0,
                    show->rate,
                    loop,
                    false,
                    show->flags & SN_SHOW_AT_END};
    double reached = NAN;
    for (const sn_stretch *stretch = u->stretches; stretch < u->stretches + u->stretch_count;
         stretch++) {
        if (stretch->show != index) continue;
        if (isnan(reached) || (!loop && fabs(stretch->from - reached) > 2 * SN_TIME_EPSILON))
            beat.from = stretch->from;
        if (loop && stretch->reaches_edge) beat.laps += stretch->to > stretch->from ? 1 : -1;
        reached = stretch->to;
    }
    if (!loop && !isnan(reached)) beat.to = reached;
    return beat;
}

static void join_last_phase(const sinew_update *u, const sn_sync_group *state, const sn_play *play,
                            uint64_t names) {
    const sn_montage *montage = state->of_montage ? &u->graph->montages[state->source] : NULL;
    const sn_take *take = montage ? NULL : sn_take_numbered(u->instance, state->source);
    double length = montage ? montage->length : take->length, time = state->progress * length;
    sn_beat beat = {montage ? &montage->marks : &take->marks,
                    length,
                    time,
                    time,
                    0,
                    1,
                    state->laps,
                    0,
                    state->loop,
                    state->reversed,
                    false};
    join_play(play, &beat, names & (montage ? montage->marks.marker_names : take->markers));
}

SN_RARE void advance_group(sinew_update *u, uint32_t group) {
    sn_sync_group *state = (sn_sync_group *)sn_part(u->state, u->graph->layout.groups) + group - 1;
    bool ran = state->stamp && state->stamp == u->previous_stamp;
    uint64_t names = UINT64_MAX;
    sn_play *leader = choose_leader(u, group, ran ? state->leader : 0, &names);
    int32_t montage = choose_montage(u, group, ran ? state->leader : 0);
    sn_montage_room room;
    sn_beat beat;
    if (montage != SINEW_NONE) {
        const sn_show *show = sn_show_at(u->instance, (uint32_t)montage);
        beat = beat_of_show(u, (uint32_t)montage, sn_montage_of(u->instance, show, &room));
        names &= beat.length > SN_TIME_EPSILON ? beat.marks->marker_names : 0;
        *state = (sn_sync_group){
            .leader = show->id, .source = show->source, .of_montage = show->slot == SN_NO_INDEX};
        leader = NULL;
    } else if (leader) {
        if (ran && leader->joins) join_last_phase(u, state, leader, names);
        lead_play(u, leader, leader->count, names);
        beat = beat_of(leader->lead);
        *state =
            (sn_sync_group){.leader = leader->lead->player->id, .source = leader->lead->number};
    } else {
        *state = (sn_sync_group){0};
        return;
    }
    state->stamp = u->stamp;
    state->progress = beat.length > SN_TIME_EPSILON ? beat.to / beat.length : 0;
    state->laps = beat.lap_count;
    state->loop = beat.loop;
    state->reversed = beat.reversed;
    for (sn_play *play = u->plays; play < u->plays + u->play_count; play++) {
        if (play->group != group || play == leader) continue;
        play->follows = true;
        if (play->joins) join_play(play, &beat, names);
        for (uint32_t i = 0; i < play->count; i++) {
            if (!sn_stay_between_markers(&play->voices[i], &beat, names))
                sn_follow(&play->voices[i], &beat, names);
        }
    }
}

static void record(const sn_watch *watch) {
    const sn_voice *voice = watch->voice;

    const sinew_player *player = voice->player;
    sn_activation *activation = watch->activation;
    double length = voice->take->length, position = player->laps * length + player->time;
    activation->covered = player->rate < 0 ? length - position : position;
    activation->before = activation->covered - fabs(sn_distance_of(voice));
    activation->left = (float)(player->rate < 0 ? player->time : length - player->time);
    activation->length = (float)length;
    activation->rate = player->rate;
    activation->flags |= SN_ACTIVATION_PLAYS | (voice->loop ? SN_ACTIVATION_LOOPS : 0);
}

SN_INLINE void finish_voice(const sn_play *play, sn_voice *voice) {
    sinew_player *player = voice->player;
    voice->placed = player->flags & SN_PLAYER_PLACED;
    /* It matters where a loop's ends meet, and until the playhead has got clear of there. */
    bool stays =
        voice->placed && fabs(sn_distance_of(voice)) <= 2 * SN_TIME_EPSILON &&
        (player->time <= SN_TIME_EPSILON || player->time >= voice->take->length - SN_TIME_EPSILON);
    player->flags =
        (uint16_t)((player->flags & SN_PLAYER_FINISHED) | (stays ? SN_PLAYER_PLACED : 0) |
                   (voice == play->lead) * SN_PLAYER_LEADS | (play->group ? SN_PLAYER_GROUPED : 0));
    player->weight = voice->weight;
    if (voice->op) voice->op->time = player->time;
}

SN_INLINE void advance_play(const sinew_update *u, const sn_play *play, uint32_t count) {
    if (!play->group) lead_play(u, play, count, play->markers);
    for (uint32_t i = 0; i < count; i++) finish_voice(play, &play->voices[i]);
}

void sn_advance_players(sinew_update *u) {
    for (uint32_t group = 1; group <= u->graph->sync_groups.count; group++) advance_group(u, group);
    for (const sn_play *play = u->plays, *end = play + u->play_count; play != end; play++) {
        if (play->count == 1) {
            advance_play(u, play, 1);
        } else if (play->count == 2) {
            advance_play(u, play, 2);
        } else {
            advance_play(u, play, play->count);
        }
    }
    for (uint32_t i = 0; i < u->watch_count; i++) record(&u->watches[i]);
}
