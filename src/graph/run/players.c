#include "graph/run/players.h"

#include "graph/run/playing.h"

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

double sn_place_in(const sn_take *take, double time, bool loop) {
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

/* Where a node's first player starts. A seek may have got there before its first update. */
static double start_of(const sinew_update *u, const sinew_playing *playing, const sn_play *play) {
    const sinew_player *first = playing->players;
    double time = !first->id && (first->flags & SN_PLAYER_PLACED) ? first->time
                  : play->clock != SINEW_CLOCK_RUN                ? playing->time
                  : u->flow.start >= 0                            ? u->flow.start
                  : playing->time >= 0                            ? playing->time
                  : play->amount < 0                              ? play->lead->take->length
                                                                  : 0;
    return sn_place_in(play->lead->take, time, play->lead->loop);
}

void sn_match_players(sinew_update *u, const sinew_playing *playing, sn_play *play,
                      bool became_relevant) {
    sinew_player *players = playing->players, anchor = {0};
    const sn_take *anchor_take = NULL;
    uint32_t kept = 0, count = sn_min_u32(playing->player_count, 32);
    for (uint32_t i = 0; i < play->count; i++) play->voices[i].player = NULL;
    for (uint32_t k = 0; k < count; k++) {
        if (!players[k].id) continue;
        const sn_take *take = sn_take_for(u->instance, players[k].clip);
        fit(&players[k], take);
        if (became_relevant) players[k].weight = 0;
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
        sn_beat beat = sn_beat_at(anchor_take, &anchor, play->lead->loop);
        sn_join(&play->voices[i], &beat,
                play->voices[i].take == anchor_take ? 0 : play->markers & anchor_take->markers);
    }

    sn_join_group(play, anchor.flags & SN_PLAYER_GROUPED, became_relevant);
}

static bool is_playable(const sinew_update *u, const sinew_playing *playing) {
    bool good = playing->clip_count <= sn_min_u32(playing->player_count, 32) &&

                isfinite(playing->time + playing->rate) &&
                playing->sync_group <= u->graph->sync_groups.count;
    for (uint32_t i = 0; good && i < playing->clip_count; i++)
        good = playing->clips[i].clip.index < u->graph->take_count &&
               playing->clips[i].weight >= 0 && playing->clips[i].weight < 2;
    return good;
}

void sn_play_several(sinew_update *u, const sinew_playing *playing) {
    sn_play_clips(u, playing, playing->clip_count, u->running->became_relevant);
}

void sinew_update_play(sinew_update *u, const sinew_playing *playing) {
    if (playing->clip_count == 0) return;
    if (is_playable(u, playing)) {
        sn_play_several(u, playing);
    } else {
        u->broken = true;
    }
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
    const sinew_player *players = frame ? sn_state_of(node, frame) : NULL, *heaviest = NULL;
    for (uint32_t i = 0; players && i < node->needs.players; i++) {
        if (players[i].id && (!heaviest || players[i].weight > heaviest->weight))
            heaviest = &players[i];
    }
    if (!heaviest) return (sinew_player_info){.remaining = INFINITY};
    sinew_player_info info = sn_describe_player(u->instance, heaviest);
    if (!sn_is_live(u, sn_header_of(node, frame))) info.weight = 0;
    return info;
}

float sn_weight_of_node(const sinew_update *u, const sinew_node *node, const uint8_t *frame) {
    if (!frame || !sn_is_live(u, sn_header_of(node, frame))) return 0;
    float total = node->needs.players ? 0 : sn_header_of(node, frame)->weight;
    for (uint32_t i = 0; i < node->needs.players; i++)
        total += ((const sinew_player *)sn_state_of(node, frame))[i].weight;
    return total;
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
        player->time = sn_place_in(take, time, false);
        player->flags = (uint16_t)((player->flags & ~SN_PLAYER_FINISHED) | SN_PLAYER_PLACED);
        started = true;
    }
    if (node->needs.players && !started)
        *players = (sinew_player){.time = time, .flags = SN_PLAYER_PLACED};
}
