#include "graph/run/sync.h"

/* The ends of a clip that does not loop stand in for any marker. */
enum { AN_END = SN_MOST_MARKER_NAMES };

/* The markers in use, as the edges of `count` intervals. A loop's last one runs into the next lap.
 */
typedef struct knots {
    sn_marker at[SN_MOST_MARKERS + 2];
    int32_t count;
    double length;
    bool loop;
} knots;

typedef struct place {
    int32_t interval;
    double lap, fraction;
} place;

static void find_knots(knots *k, const sn_marks *marks, double length, bool loop, uint64_t names) {
    k->at[1] = (sn_marker){length, AN_END};
    k->count = 0;
    k->length = length;
    k->loop = loop;
    if (!loop) k->at[k->count++] = (sn_marker){0, AN_END};
    for (const sn_marker *marker = marks->markers; marker < marks->markers + marks->marker_count;
         marker++) {
        if (names >> marker->name & 1) k->at[k->count++] = *marker;
    }
    k->at[k->count] = loop && k->count ? (sn_marker){k->at[0].time + length, k->at[0].name}
                                       : (sn_marker){length, AN_END};
}

static place locate(const knots *k, double time) {
    place p = {0, time < k->at[0].time ? -1 : 0, 0};
    time -= p.lap * k->length;
    while (p.interval + 1 < k->count && k->at[p.interval + 1].time <= time &&
           (k->loop || k->at[p.interval + 1].time < k->length))
        p.interval++;
    const sn_marker *edges = &k->at[p.interval];
    if (edges[1].time > edges[0].time)
        p.fraction = (time - edges[0].time) / (edges[1].time - edges[0].time);
    return p;
}

/* With its laps. */
static double time_at(const knots *k, place p) {
    const sn_marker *edges = &k->at[p.interval];
    return p.lap * k->length + edges[0].time + p.fraction * (edges[1].time - edges[0].time);
}

static bool matches(uint32_t a, uint32_t b) {
    return a == b || a == AN_END || b == AN_END;
}

/* The place between the same two markers that is nearest to `time`. */
static bool find_nearest(const knots *k, const sn_marker *edges, double fraction, double time,
                         place *out) {
    double least = INFINITY;
    for (int32_t i = 0; i < k->count; i++) {
        const sn_marker *own = &k->at[i];
        if (!matches(own[0].name, edges[0].name) || !matches(own[1].name, edges[1].name)) continue;
        if ((own[0].name == AN_END || edges[0].name == AN_END) &&
            (own[1].name == AN_END || edges[1].name == AN_END))
            continue;
        place p = {i, 0, fraction};
        double gap = fabs(time_at(k, p) - time);
        if (k->loop && gap > k->length / 2) gap = fabs(gap - k->length);
        if (gap >= least) continue;
        least = gap;
        *out = p;
    }
    return least < INFINITY;
}

static void shift(const knots *k, place *p, int32_t direction) {
    p->interval += direction;
    if (p->interval >= 0 && p->interval < k->count) return;
    p->interval -= direction * k->count;
    p->lap += direction;
}

/* Passes `count` of the leader's markers, from its interval `from`. A clip that does not loop shows
 * that it has run out by a lap. */
static void pass_markers(const knots *k, place *p, const knots *lead, int32_t from,
                         int32_t direction, int32_t count) {
    for (place at = {from, 0, 0}; count > 0 && (k->loop || p->lap == 0); count--) {
        uint32_t name = lead->at[at.interval + (direction > 0)].name;
        shift(lead, &at, direction);
        for (bool passed = false; !passed && (k->loop || p->lap == 0);) {
            passed = k->at[p->interval + (direction > 0)].name == name;
            shift(k, p, direction);
        }
    }
}

/* After enough of the leader's laps the follower's intervals repeat, so the rest can be skipped. */
static void pass_laps(const knots *k, place *p, const knots *lead, int32_t from, int32_t direction,
                      double laps) {
    place seen = *p;
    for (int32_t done = 0; laps > 0 && (k->loop || p->lap == 0);) {
        pass_markers(k, p, lead, from, direction, lead->count);
        laps--;
        if (++done == k->count) seen = *p;
        if (done <= k->count || p->interval != seen.interval) continue;
        double period = done - k->count, skipped = floor(laps / period);
        p->lap += skipped * (p->lap - seen.lap);
        laps = sn_clamp(laps - skipped * period, 0, period - 1);
        done = -2 * SN_MOST_MARKERS;
    }
}

/* Splits a time with laps. Gives the laps. */
static double settle(const knots *k, double *time) {
    double laps = k->loop ? floor((*time + SN_TIME_EPSILON * 1e-3) / k->length) : 0;
    *time = sn_clamp(*time - laps * k->length, 0, k->length);
    return laps;
}

static bool follow_markers(sn_voice *voice, const sn_beat *beat, uint64_t names) {
    sinew_player *player = voice->player;
    knots own, lead;
    find_knots(&own, &voice->take->marks, voice->take->length, voice->loop, names);
    find_knots(&lead, beat->marks, beat->length, beat->loop, names);
    if (own.count < 1 || lead.count < 1) return false;
    place from = locate(&lead, beat->from), to = locate(&lead, beat->to), p = {0};
    if (!voice->loop && beat->loop && (player->flags & SN_PLAYER_FINISHED)) {
        voice->from = player->time;
        return true;
    }
    if (!find_nearest(&own, &lead.at[from.interval], from.fraction, player->time, &p)) return false;
    voice->from = time_at(&own, p);
    p.lap -= settle(&own, &voice->from);

    double passed = (beat->laps + to.lap - from.lap) * lead.count + to.interval - from.interval;
    int32_t direction = passed < 0 ? -1 : 1;
    if (passed != 0) {
        double laps = floor(fabs(passed) / lead.count);
        pass_laps(&own, &p, &lead, from.interval, direction, laps);
        pass_markers(&own, &p, &lead, from.interval, direction,
                     (int32_t)sn_clamp(fabs(passed) - laps * lead.count, 0, lead.count));
    }
    p.fraction = to.fraction;
    bool ran_out = !own.loop && p.lap != 0;
    player->time = ran_out ? direction > 0 ? own.length : 0 : time_at(&own, p);
    voice->laps = settle(&own, &player->time);
    player->laps = (int32_t)sn_clamp(player->laps + voice->laps, INT32_MIN, INT32_MAX);
    sn_set_player_flag(player, SN_PLAYER_FINISHED, ran_out || (!own.loop && beat->finished));
    return true;
}

static double matching_time(const sn_voice *voice, const sn_beat *beat, double time) {
    if (voice->take->length <= SN_TIME_EPSILON) return 0;
    double progress = beat->length > SN_TIME_EPSILON ? time / beat->length : 0;
    bool opposed = (voice->take->rate < 0) != beat->reversed;
    return !opposed && voice->take->length == beat->length
               ? time
               : (opposed ? 1 - progress : progress) * voice->take->length;
}

static void follow_progress(sn_voice *voice, const sn_beat *beat, double sign) {
    sinew_player *player = voice->player;
    voice->loop = beat->loop;
    voice->from = matching_time(voice, beat, beat->from);
    voice->laps = voice->take->length > SN_TIME_EPSILON ? sign * beat->laps : 0;
    player->time = matching_time(voice, beat, beat->to);
    player->laps = (int32_t)sn_clamp(sign * beat->lap_count, INT32_MIN, INT32_MAX);
    bool instant = voice->take->length <= SN_TIME_EPSILON &&
                   (beat->from != beat->to || (player->flags & SN_PLAYER_FINISHED));
    sn_set_player_flag(player, SN_PLAYER_FINISHED, beat->finished || instant);
}

void sn_follow(sn_voice *voice, const sn_beat *beat, uint64_t names) {
    sinew_player *player = voice->player;
    double sign = (voice->take->rate < 0) != beat->reversed ? -1 : 1;
    bool was_finished = player->flags & SN_PLAYER_FINISHED;
    voice->laps = 0;
    if (!names || !follow_markers(voice, beat, names)) follow_progress(voice, beat, sign);
    double ratio = beat->length > SN_TIME_EPSILON ? voice->take->length / beat->length : 1;
    player->rate = (float)sn_clamp(sign * beat->rate * ratio, -FLT_MAX, FLT_MAX);
    voice->share = beat->share;
    voice->finishes = !was_finished && (player->flags & SN_PLAYER_FINISHED);
}

void sn_join(sn_voice *voice, const sn_beat *beat, uint64_t names) {
    sn_beat still = *beat;
    still.to = still.from;
    still.lap_count = (int32_t)sn_clamp(beat->lap_count - beat->laps, INT32_MIN, INT32_MAX);
    still.laps = 0;
    still.finished = false;
    bool loop = voice->loop;
    sinew_player *player = voice->player;

    /* With no place of its own yet, the nearest markers are those at the same normalised time. */
    if (player->flags & SN_PLAYER_PLACED) player->time = matching_time(voice, beat, beat->from);
    player->flags = (uint16_t)((player->flags & ~SN_PLAYER_FINISHED) | SN_PLAYER_PLACED);
    sn_follow(voice, &still, names);
    voice->loop = loop;
}
