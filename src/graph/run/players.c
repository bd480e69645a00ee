#include "graph/run/players.h"

#include "clip/playhead.h"

const sinew_clip *sinew_update_clip(const sinew_update *u, sinew_graph_clip clip) {
    return clip.index < u->graph->take_count ? sn_take_for(u->instance, clip.index)->clip : NULL;
}

/* After an override or an edit, a player keeps its normalised time. */
static void fit(sinew_player *player, const sn_take *take) {
    if (player->length == (float)take->length) return;
    player->time = player->length > SN_TIME_EPSILON
                       ? sn_min(player->time / player->length, 1) * take->length
                       : 0;
    player->length = (float)take->length;
}

static double progress_of(const sinew_player *player, const sn_take *take) {
    return take->length > SN_TIME_EPSILON ? player->time / take->length : 0;
}

/* A clip with a negative rate of its own keeps in step by playing backwards. */
static bool is_opposed(const sn_take *a, const sn_take *b) {
    return (a->rate < 0) != (b->rate < 0);
}

static void align(sinew_player *player, const sn_take *take, const sinew_player *lead,
                  const sn_take *lead_take) {
    double progress = progress_of(lead, lead_take);
    bool opposed = is_opposed(take, lead_take);
    player->time =
        take->length > SN_TIME_EPSILON ? (opposed ? 1 - progress : progress) * take->length : 0;
    player->laps = opposed && lead->laps != INT32_MIN ? -lead->laps : lead->laps;
}

static double place_in(const sn_take *take, double time, bool loop) {
    if (take->length <= SN_TIME_EPSILON) return 0;
    if (loop && (time < 0 || time > take->length))
        time -= take->length * floor(time / take->length);
    return sn_clamp(time, 0, take->length);
}

static void begin(sinew_update *u, sn_voice *voice, uint32_t clip, sinew_player *player) {
    *player = (sinew_player){.length = (float)voice->take->length,
                             .id = sn_next_serial(u->state),
                             .clip = (uint16_t)clip,
                             .flags = SN_PLAYER_PLACED};
    voice->player = player;
}

/* The lead's rate, for a phase that takes the weighted mean of the clips' durations. */
static double rate_of(const sinew_update *u, const sinew_playing *playing, const sn_play *play) {
    double rate = (double)playing->rate * u->state->rate, total = 0, period = 0;
    if (play->count == 1) return rate * play->lead->take->rate;
    for (uint32_t i = 0; i < play->count; i++) {
        const sn_take *take = play->voices[i].take;
        total += playing->clips[i].weight;
        if (take->rate != 0) period += playing->clips[i].weight * take->length / fabsf(take->rate);
    }
    if (period <= SN_TIME_EPSILON * total) return 0;
    return (play->lead->take->rate < 0 ? -rate : rate) * play->lead->take->length * total / period;
}

/* Where a node's first player starts. A seek may have got there before its first update. */
static double start_of(const sinew_update *u, const sinew_playing *playing, const sn_play *play) {
    const sinew_player *first = playing->players;
    double time = !first->id && (first->flags & SN_PLAYER_PLACED) ? first->time
                  : play->clock != SINEW_CLOCK_RUN                ? playing->time
                  : u->flow.start >= 0                            ? u->flow.start
                  : playing->time >= 0                            ? playing->time
                  : play->amount < 0                              ? play->lead->take->length
                                                                  : 0;
    return place_in(play->lead->take, time, play->lead->loop);
}

/* Gives each voice the player that had its clip, or a new one that joins in step. */
static void match_players(sinew_update *u, const sinew_playing *playing, const sn_play *play) {
    sinew_player *players = playing->players, anchor = {0};
    const sn_take *anchor_take = NULL;
    uint32_t kept = 0, count = sn_min_u32(playing->player_count, 32);
    for (uint32_t k = 0; k < count; k++) {
        if (!players[k].id) continue;
        const sn_take *take = sn_take_for(u->instance, players[k].clip);
        fit(&players[k], take);
        if (!anchor_take || (players[k].flags & SN_PLAYER_LEADS)) {
            anchor = players[k];
            anchor_take = take;
        }
        for (uint32_t i = 0; i < play->count && !(kept >> k & 1); i++) {
            if (play->voices[i].player || playing->clips[i].clip.index != players[k].clip) continue;
            play->voices[i].player = &players[k];
            kept |= 1u << k;
        }
    }
    if (!anchor_take) {
        anchor.time = start_of(u, playing, play);
        anchor_take = play->lead->take;
    }
    for (uint32_t k = 0, i = 0; k < count; k++) {
        if (kept >> k & 1) continue;
        while (i < play->count && play->voices[i].player) i++;
        players[k] = (sinew_player){0};
        if (i == play->count) continue;
        begin(u, &play->voices[i], playing->clips[i].clip.index, &players[k]);
        align(&players[k], play->voices[i].take, &anchor, anchor_take);
        if (play->voices[i].take == anchor_take) players[k].time = anchor.time;
    }
}

static bool is_playable(const sinew_update *u, const sinew_playing *playing) {
    bool good = playing->clip_count <= sn_min_u32(playing->player_count, 32) &&
                playing->clip_count <= u->graph->room.voices - u->voice_count &&
                isfinite(playing->time + playing->rate);
    for (uint32_t i = 0; good && i < playing->clip_count; i++)
        good = playing->clips[i].clip.index < u->graph->take_count &&
               playing->clips[i].weight >= 0 && playing->clips[i].weight < 2;
    return good;
}

void sinew_update_play(sinew_update *u, const sinew_playing *playing) {
    if (playing->clip_count == 0) return;
    if (!is_playable(u, playing)) {
        u->broken = true;
        return;
    }
    sn_play *play = &u->plays[u->play_count++];
    sn_voice *voices = u->voices + u->voice_count;
    u->voice_count += playing->clip_count;
    uint32_t lead = 0, looping = u->flow.loop ? u->flow.loop : playing->loop;
    bool loop = looping == SINEW_LOOP_ALWAYS;
    for (uint32_t i = 0; i < playing->clip_count; i++) {
        float weight = playing->clips[i].weight;
        const sn_take *take = sn_take_for(u->instance, playing->clips[i].clip.index);
        voices[i] =
            (sn_voice){.take = take,
                       .op = sn_emit(u, sinew_op_clip(take->clip, 0, u->flow.share * weight)),
                       .weight = u->flow.weight * weight,
                       .relative = u->flow.relative * weight};
        loop |= take->loop && looping == SINEW_LOOP_DEFAULT;
        /* A clip with no length cannot carry a phase. */
        bool timed = take->length > SN_TIME_EPSILON,
             lead_timed = voices[lead].take->length > SN_TIME_EPSILON;
        if (timed != lead_timed ? timed : weight > playing->clips[lead].weight) lead = i;
    }
    for (uint32_t i = 0; i < playing->clip_count; i++) voices[i].loop = loop;
    *play = (sn_play){voices, voices + lead, playing->clip_count, playing->clock, playing->time};
    if (play->clock == SINEW_CLOCK_RUN) play->amount = rate_of(u, playing, play);
    match_players(u, playing, play);
}

static void set_flag(sinew_player *player, uint16_t flag, bool on) {
    player->flags = (uint16_t)(on ? player->flags | flag : player->flags & ~flag);
}

static void step(sn_voice *voice, double seconds) {
    sinew_player *player = voice->player;
    sinew_playhead head = {player->time, player->laps, player->flags & SN_PLAYER_FINISHED};
    voice->from = player->time;
    voice->laps = sn_playhead_step(&head, voice->take->length, seconds, voice->loop);
    player->time = head.time;
    player->laps = head.laps;
    set_flag(player, SN_PLAYER_FINISHED, head.finished);
}

static void advance_lead(const sinew_update *u, const sn_play *play) {
    sn_voice *lead = play->lead;
    if (play->clock == SINEW_CLOCK_RUN) {
        lead->player->rate = (float)sn_clamp(play->amount, -FLT_MAX, FLT_MAX);
        step(lead, play->amount * u->dt);
        return;
    }
    double length = lead->take->length, target = place_in(lead->take, play->amount, lead->loop);
    if (play->clock == SINEW_CLOCK_SEEK) lead->player->time = target;
    double way = target - lead->player->time;
    if (lead->loop && way > length / 2 + SN_TIME_EPSILON) way -= length;
    if (lead->loop && way <= SN_TIME_EPSILON - length / 2) way += length;
    step(lead, way);
}

static void follow(sn_voice *voice, const sn_voice *lead) {
    sinew_player *player = voice->player;
    double sign = is_opposed(voice->take, lead->take) ? -1 : 1;
    voice->from = player->time;
    voice->laps = sign * lead->laps;
    align(player, voice->take, lead->player, lead->take);
    double ratio =
        lead->take->length > SN_TIME_EPSILON ? voice->take->length / lead->take->length : 1;
    player->rate = (float)sn_clamp(sign * lead->player->rate * ratio, -FLT_MAX, FLT_MAX);
    set_flag(player, SN_PLAYER_FINISHED, lead->player->flags & SN_PLAYER_FINISHED);
}

static void record(const sn_watch *watch) {
    const sn_voice *voice = watch->voice;
    const sinew_player *player = voice->player;
    sn_activation *activation = watch->activation;
    double length = voice->take->length, moved = voice->laps * length + player->time - voice->from;
    double position = player->laps * length + player->time;
    activation->covered = player->rate < 0 ? length - position : position;
    activation->before = activation->covered - fabs(moved);
    activation->length = (float)length;
    activation->rate = player->rate;
    activation->flags |= SN_ACTIVATION_PLAYS | (voice->loop ? SN_ACTIVATION_LOOPS : 0);
}

void sn_advance_players(sinew_update *u) {
    for (const sn_play *play = u->plays; play < u->plays + u->play_count; play++) {
        advance_lead(u, play);
        for (sn_voice *voice = play->voices; voice < play->voices + play->count; voice++) {
            if (voice != play->lead) follow(voice, play->lead);
            set_flag(voice->player, SN_PLAYER_LEADS, voice == play->lead);
            voice->player->weight = voice->weight;
            if (voice->op) voice->op->time = voice->player->time;
        }
    }
    for (uint32_t i = 0; i < u->watch_count; i++) record(&u->watches[i]);
}

sinew_player_info sn_describe_player(const sn_instance *instance, const sinew_player *player) {
    const sn_take *take = sn_take_for(instance, player->clip);
    sinew_player fitted = *player;
    fit(&fitted, take);
    double left = player->rate < 0 ? fitted.time : take->length - fitted.time;
    return (sinew_player_info){take->clip,
                               fitted.time,
                               progress_of(&fitted, take),
                               player->rate == 0 ? INFINITY : left / fabsf(player->rate),
                               player->laps,
                               player->weight,
                               .finished = player->flags & SN_PLAYER_FINISHED};
}

sinew_player_info sn_describe_players(const sinew_update *u, const sinew_node *node,
                                      const uint8_t *frame) {
    sinew_player_info info = {.remaining = INFINITY};
    if (!frame) return info;
    const sn_node_header *header = sn_header_of(node, frame);
    const sinew_player *players = sn_state_of(node, frame), *heaviest = NULL;
    float total = node->needs.players ? 0 : header->weight;
    for (const sinew_player *player = players; player < players + node->needs.players; player++) {
        if (player->id && (!heaviest || player->weight > heaviest->weight)) heaviest = player;
        total += player->weight;
    }
    if (heaviest) info = sn_describe_player(u->instance, heaviest);
    info.weight = sn_is_live(u, header) ? total : 0;
    return info;
}

void sn_seek_players(const sinew_update *u, const sinew_node *node, const uint8_t *frame,
                     double time) {
    sinew_player *players = sn_state_of(node, frame);
    bool started = false;
    for (sinew_player *player = players; player < players + node->needs.players; player++) {
        /* The others join the lead again in the next update. */
        if (!(player->flags & SN_PLAYER_LEADS)) *player = (sinew_player){0};
        if (!player->id) continue;
        const sn_take *take = sn_take_for(u->instance, player->clip);
        player->length = (float)take->length;
        player->time = place_in(take, time, false);
        player->flags = SN_PLAYER_LEADS | SN_PLAYER_PLACED;
        started = true;
    }
    if (node->needs.players && !started)
        *players = (sinew_player){.time = time, .flags = SN_PLAYER_PLACED};
}
