#include "graph/run/notifies.h"

#include "graph/montage/montage.h"
#include "graph/run/values.h"

/* Chance and the host may turn some away, so more are kept than can be sent. */
enum { KEPT_FOR_EACH = 2 };

size_t sn_notify_scratch_size(const sinew_graph *graph, uint32_t max_events) {
    if (!graph->has_notifies) return 0;
    return KEPT_FOR_EACH * ((size_t)max_events + graph->max_windows) * sizeof(sn_crossing) +
           graph->max_windows * sizeof(sn_sighting);
}

const sn_notify *sn_notify_of(const sn_instance *instance, bool of_montage, uint32_t source,
                              uint32_t index) {
    return (of_montage ? instance->graph->montages[source].marks
                       : instance->graph->takes[source].marks)
               .notifies +
           index;
}

const char *sn_source_name(const sn_instance *instance, bool of_montage, uint32_t source) {
    return of_montage ? instance->graph->montages[source].name
                      : sn_take_numbered(instance, source)->name;
}

void sn_count_dropped(sn_state *state, double count) {
    state->dropped_events = (uint32_t)sn_min(state->dropped_events + count, UINT32_MAX);
}

bool sn_passes_filters(const sinew_update *u, const sn_sweep *sweep, const sn_notify *notify) {
    if (notify->branches) return !sweep->cancelled;
    return (!sweep->cancelled || notify->while_fading) && (!sweep->follows || notify->followers) &&
           notify->chance > 0 && sweep->origin.weight >= notify->min_weight - SN_WEIGHT_EPSILON &&
           u->state->view.lod <= notify->max_lod && sn_read(u, &notify->when) != 0;
}

bool sn_host_allows(const sinew_update *u, const sn_event *event) {
    return !u->instance->host->filter || u->instance->host->filter(u->instance, event);
}

bool sn_wins_draw(sinew_update *u, const sn_notify *notify) {
    return notify->chance == 1 || sinew_update_random(u) < notify->chance;
}

bool sn_add_crossing(sn_collector *c, sn_crossings *list, const sn_sweep *sweep,
                     const sn_notify *notify, double distance, bool left) {
    double when = sweep->when + sn_max(0, distance) * sweep->pace,
           tie = SN_TIME_EPSILON / sn_max(c->u->dt, 0.01);
    uint32_t at = list->count;
    while (at > 0 && list->items[at - 1].when > when + tie) at--;
    if (list->count == list->capacity) {
        sn_count_dropped(c->u->state, 1);
        if (at == list->count) return false;
        list->count--;
    }
    for (uint32_t i = list->count++; i > at; i--) list->items[i] = list->items[i - 1];
    list->items[at] = (sn_crossing){when, notify, sweep->origin, left};
    list->items[at].event.index = (uint16_t)(notify - sweep->marks->notifies);
    return true;
}

/* A notify fires as the playhead gets just past it, so that however a span of time is cut into
 * steps, exactly one of them has it. `distance` and `beyond` are from the step's two ends. One
 * step's `beyond` is the next one's `distance`, to the bit. */
static bool is_crossed(const sn_sweep *sweep, const sn_notify *notify, bool forward,
                       double distance, double beyond) {
    if (distance < -SN_TIME_EPSILON || (beyond >= -SN_TIME_EPSILON && !sweep->reaches_end) ||
        notify->time >= sweep->limit)
        return false;
    /* A playhead that was put where a loop's ends meet does not fire the side that it leaves. */
    bool behind =
        forward ? notify->time >= sweep->length - SN_TIME_EPSILON : notify->time <= SN_TIME_EPSILON;
    if (sweep->placed && sweep->loop && behind && distance <= 2 * SN_TIME_EPSILON) return false;
    return beyond <= SN_TIME_EPSILON;
}

typedef struct lap_count {
    uint32_t kept, dropped;
} lap_count;

static lap_count sweep_lap(sn_collector *c, const sn_sweep *sweep, bool forward, double lap) {
    const sn_notify *notifies = sweep->marks->notifies;
    uint32_t count = sweep->marks->instant_count;
    double sign = forward ? 1 : -1, last_lap = lap - fabs(sweep->laps);
    lap_count found = {0, 0};
    /* In reverse it takes the times from the last, but the notifies at one time still in order. */
    for (uint32_t done = 0, first = 0, end = count; done < count; done += end - first) {
        if (!forward) {
            first = end = count - done;
            while (first > 0 && notifies[first - 1].time >= notifies[end - 1].time) first--;
        }
        for (const sn_notify *notify = notifies + first; notify < notifies + end; notify++) {
            double distance = lap * sweep->length + sign * (notify->time - sweep->from);
            double beyond = last_lap * sweep->length + sign * (notify->time - sweep->to);
            if (!is_crossed(sweep, notify, forward, distance, beyond) ||
                !sn_passes_filters(c->u, sweep, notify))
                continue;
            ++*(sn_add_crossing(c, &c->instants, sweep, notify, distance, false) ? &found.kept
                                                                                 : &found.dropped);
        }
    }
    return found;
}

static void sweep_instants(sn_collector *c, const sn_sweep *sweep) {
    bool forward = sn_is_forward(sweep);
    bool on_seam = sweep->loop && (forward ? sweep->from <= SN_TIME_EPSILON
                                           : sweep->from >= sweep->length - SN_TIME_EPSILON);
    int64_t last = (int64_t)sn_min(fabs(sweep->laps), 1e15);
    for (int64_t lap = on_seam ? -1 : 0; lap <= last; lap++) {
        lap_count found = sweep_lap(c, sweep, forward, (double)lap);
        if (lap < 1 || found.kept || lap + 2 >= last) continue;
        /* The laps to come would give nothing either. */
        sn_count_dropped(c->u->state, (double)found.dropped * (double)(last - 2 - lap));
        lap = last - 2;
    }
}

static void run_sweep(sn_collector *c, const sn_sweep *sweep) {
    if (sweep->marks->instant_count &&
        (sweep->from != sweep->to || sweep->laps != 0 || sweep->reaches_end))
        sweep_instants(c, sweep);
    if (sweep->marks->notify_count > sweep->marks->instant_count) sn_sight_windows(c, sweep);
}

/* Most steps pass nothing. */
SN_INLINE bool may_meet_any(const sn_marks *marks, double from, double to) {
    bool any = marks->notify_count > marks->instant_count;
    double low = sn_min(from, to) - 3 * SN_TIME_EPSILON,
           high = sn_max(from, to) + 3 * SN_TIME_EPSILON;
    for (uint32_t i = 0; i < marks->instant_count; i++)
        any |= (marks->notifies[i].time >= low) & (marks->notifies[i].time <= high);
    return any;
}

SN_INLINE bool may_fire(const sn_voice *voice) {
    const sn_take *take = voice->take;
    return take->marks.notify_count &&
           (voice->laps != 0 || voice->from <= SN_TIME_EPSILON ||
            voice->from >= take->length - SN_TIME_EPSILON ||
            may_meet_any(&take->marks, voice->from, voice->player->time));
}

SN_INLINE bool has_notifies(const sn_instance *instance, const sn_montage *montage) {
    bool any = montage->marks.notify_count;
    for (const sn_track *track = montage->tracks;
         !any && track < montage->tracks + montage->track_count; track++) {
        for (uint32_t i = 0; i < track->count; i++)
            any |= sn_take_of_segment(instance, &track->segments[i])->marks.notify_count > 0;
    }
    return any;
}

static void sweep_voice(sn_collector *c, const sn_play *play, const sn_voice *voice) {
    double distance = fabs(sn_distance_of(voice));
    sn_sweep sweep = {
        &voice->take->marks,
        voice->take->length,
        voice->from,
        voice->player->time,
        voice->laps,
        0,
        distance > 0 ? voice->share / distance : 0,
        INFINITY,
        {.playhead = voice->player->id, .weight = voice->weight, .source = voice->number},
        voice->loop && voice->take->length > SN_TIME_EPSILON,
        voice->placed,
        voice->finishes,
        play->follows,
        play->cancelled};
    run_sweep(c, &sweep);
}

typedef struct piece_context {
    sn_collector *c;
    sn_sweep montage;
} piece_context;

static void sweep_piece(const sn_piece *piece, void *data) {
    const piece_context *context = data;
    if (!piece->take->marks.notify_count) return;
    sn_sweep sweep = context->montage;
    sweep.when += fabs(piece->entered - sweep.from) * sweep.pace;
    sweep.pace = piece->scale > 0 ? sweep.pace / piece->scale : 0;
    sweep.marks = &piece->take->marks;
    sweep.length = piece->take->length;
    sweep.from = piece->from;
    sweep.to = piece->to;
    sweep.limit = INFINITY;
    sweep.reaches_end =
        piece->reaches_clip_end || (sweep.reaches_end && piece->take->length <= SN_TIME_EPSILON);
    sweep.origin.source = (uint16_t)piece->take_number;
    sweep.origin.of_montage = false;
    run_sweep(context->c, &sweep);
}

static void sweep_stretch(sn_collector *c, const sn_show *show, const sn_montage *montage,
                          const sn_stretch *stretch) {
    const sn_instance *instance = c->u->instance;
    bool last = stretch->section + 1u == montage->section_count;
    float weight = sn_show_weight(instance->graph, show, SINEW_NONE);
    piece_context context = {
        c,
        {&montage->marks,
         montage->length,
         stretch->from,
         stretch->to,
         0,
         stretch->when,
         stretch->pace,
         last ? INFINITY : montage->sections[stretch->section].end - SN_TIME_EPSILON,
         {.playhead = show->id,
          .weight = weight,
          .source = show->source,
          .of_montage = true,
          .in_show = true},
         .reaches_end = stretch->reaches_edge && (last || !stretch->forward),
         .cancelled = stretch->silent}};
    run_sweep(c, &context.montage);
    for (const sn_track *track = montage->tracks; track < montage->tracks + montage->track_count;
         track++) {
        const sn_slot_use *use = &sn_slot_uses(instance)[track->slot];
        context.montage.origin.weight = weight * use->weight;
        sn_piece piece;
        if (!use->relevant) continue;
        if (stretch->from != stretch->to) {
            sn_each_piece(instance->graph, instance, track, stretch->from, stretch->to, sweep_piece,
                          &context);
        } else if (sn_piece_at(instance->graph, instance, track, stretch->from, &piece)) {
            sweep_piece(&piece, &context);
        }
    }
}

static void send_instants(sn_collector *c) {
    sinew_update *u = c->u;
    uint32_t room = u->instance->max_events - u->section_events;
    for (sn_crossing *crossing = c->instants.items;
         crossing < c->instants.items + c->instants.count; crossing++) {
        crossing->event.type = SINEW_EVENT_NOTIFY;
        if (!crossing->notify->branches &&
            (!sn_host_allows(u, &crossing->event) || !sn_wins_draw(u, crossing->notify)))
            continue;
        if (!room) {
            sn_count_dropped(u->state, 1);
            continue;
        }
        room--;
        sn_send(u, crossing->event);
    }
}

SN_RARE void collect(sinew_update *u, void *scratch) {
    const sn_instance *instance = u->instance;
    sn_collector c = {u,
                      {scratch, 0, KEPT_FOR_EACH * instance->max_events},
                      {NULL, 0, KEPT_FOR_EACH * u->graph->max_windows},
                      NULL};
    c.begins.items = c.instants.items + c.instants.capacity;
    c.sightings = (sn_sighting *)(c.begins.items + c.begins.capacity);
    for (uint32_t i = 0; i < sn_windows_on_record(instance); i++)
        c.sightings[i] = (sn_sighting){SN_UNSEEN, 0, false};

    for (uint32_t i = 0; i < sn_show_count(instance); i++) {
        sn_montage_room room;
        const sn_show *show = sn_show_at(instance, i);
        const sn_montage *montage = sn_montage_of(instance, show, &room);
        for (const sn_stretch *stretch = u->stretches; stretch < u->stretches + u->stretch_count;
             stretch++) {
            if (stretch->show == i) sweep_stretch(&c, show, montage, stretch);
        }
    }
    for (const sn_play *play = u->plays; play < u->plays + u->play_count; play++) {
        for (const sn_voice *voice = play->heard; voice < play->heard + play->heard_count;
             voice++) {
            if (may_fire(voice)) sweep_voice(&c, play, voice);
        }
    }
    send_instants(&c);
    if (u->graph->max_windows) sn_settle_windows(&c);
}

void sn_collect_notifies(sinew_update *u, void *scratch) {
    const sn_instance *instance = u->instance;
    bool any = sn_windows_on_record(instance);
    for (const sn_play *play = u->plays, *end = play + u->play_count; play != end; play++) {
        for (uint32_t i = 0; i < play->heard_count; i++) any |= may_fire(&play->heard[i]);
    }
    for (uint32_t i = 0; i < sn_show_count(instance) && !any; i++) {
        sn_montage_room room;
        any = has_notifies(instance, sn_montage_of(instance, sn_show_at(instance, i), &room));
    }
    if (any) collect(u, scratch);
}
