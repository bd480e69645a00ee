/* Root motion: each source's step, warped, and then blended. */
#include "graph/run/motion.h"

#include "base/motion_maths.h"
#include "graph/montage/montage.h"
#include "pose/mirror.h"

#include <sinew/root_motion.h>

/* A clip, or a montage's track. */
typedef struct path {
    const sn_take *take;
    const sn_track *track;
    const sn_marks *marks;
} path;

typedef struct mover {
    const sinew_graph *graph;
    const sn_instance *instance; /* NULL: nothing is overridden. */
    bool warps;
    bool moves; /* It met a clip with motion, or a warp. */
    sn_rigid step;
    double distance; /* Along the authored path; only kept while it does not warp. */
    bool mirrored;
} mover;

static void move_along(mover *m, const path *p, double from, double to, double end);

static void move_piece(const sn_piece *piece, void *context) {
    move_along(context, &(path){piece->take, NULL, &piece->take->marks}, piece->from, piece->to,
               piece->range_end);
}

static void move_plainly(mover *m, const path *p, double from, double to) {
    if (p->track) {
        sn_each_piece(m->graph, m->instance, p->track, from, to, move_piece, m);
    } else if (p->take->travel) {
        double near, far;
        sn_rigid a = sn_travel_at(p->take->travel, from, &near),
                 b = sn_travel_at(p->take->travel, to, &far), step = sn_rigid_between(&a, &b);
        if (m->mirrored) sn_mirror_step(m->graph->mirror, &step);
        m->step = sn_rigid_then(&m->step, &step);
        m->distance += fabs(far - near);
        m->moves = true;
    }
}

static mover authored(const mover *like, const path *p, double from, double to) {
    mover m = {like->graph, like->instance, false, false, SN_NO_MOTION, 0, like->mirrored};
    move_plainly(&m, p, from, to);
    return m;
}

static const sn_warp_target *target_of(const mover *m, const sn_warp *warp) {
    const sn_warp_target *target =
        (const sn_warp_target *)sn_part(m->instance->state, m->graph->layout.targets) + warp->index;
    return target->set ? target : NULL;
}

/* As seen from where the character is by now, with the motion that the host has yet to take. */
static sn_rigid seen_from_here(const mover *m, const sn_warp_target *target) {
    const sn_state *state = m->instance->state;
    sinew_transform goal = {target->position,
                            sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, target->yaw),
                            state->world.scale};
    goal = sn_transform_relative(state->world, goal);
    sn_rigid here = sn_rigid_then(&state->motion, &m->step),
             there = sn_rigid_from(goal.translation, goal.rotation);
    return sn_rigid_between(&here, &there);
}

/* The step takes its share of the gap between where the rest of the window leads and the target. */
static void move_warped(mover *m, const path *p, const sn_warp *warp, double from, double to,
                        double end) {
    mover part = authored(m, p, from, to), rest = authored(m, p, from, end);
    sn_rigid goal = seen_from_here(m, target_of(m, warp));
    double time_share = to >= end - SN_TIME_EPSILON ? 1 : (to - from) / (end - from);
    double share =
        time_share == 1 || rest.distance < 1e-6 ? time_share : part.distance / rest.distance;
    for (int i = 0; warp->translation && i < 3; i++) {
        if (i != 1 || warp->vertical) part.step.t[i] += (goal.t[i] - rest.step.t[i]) * share;
    }
    if (warp->yaw) {
        double off =
            2 * (sn_atan2(goal.q[1], goal.q[3]) - sn_atan2(rest.step.q[1], rest.step.q[3]));
        sn_rigid turn = sn_rigid_from(
            (sinew_vec3){0, 0, 0},
            sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, sn_wrap_angle(off) * time_share));
        sn_rigid unturned = part.step;
        sn_rigid_multiply(turn.q, 1, unturned.q, part.step.q);
        sn_rigid_normalize(&part.step);
    }
    m->step = sn_rigid_then(&m->step, &part.step);
    m->moves = true;
}

/* `end` is as far as this play of the path will go. */
static void move_along(mover *m, const path *p, double from, double to, double end) {
    if (!m->warps || !p->marks->warp_count || to <= from) {
        move_plainly(m, p, from, to);
        return;
    }
    while (from < to) {
        const sn_warp *active = NULL;
        double next = to;
        for (const sn_warp *warp = p->marks->warps; warp < p->marks->warps + p->marks->warp_count;
             warp++) {
            if (!target_of(m, warp)) continue;
            if (warp->time > from + SN_TIME_EPSILON) {
                next = sn_min(next, warp->time);
            } else if (sn_min(warp->time + warp->duration, end) > from + SN_TIME_EPSILON) {
                active = warp;
            }
        }
        if (active) {
            double closes = sn_min(active->time + active->duration, end);
            next = sn_min(next, closes);
            move_warped(m, p, active, from, next, closes);
        } else {
            move_plainly(m, p, from, next);
        }
        from = next;
    }
}

static mover mover_for(const sinew_update *u) {
    return (mover){u->graph, u->instance, true, false, SN_NO_MOTION, 0, false};
}

/* Laps with a warp settle at once, so after two each gives the same step. */
static bool is_warped(const sinew_update *u, const sn_voice *voice) {
    const sn_marks *marks = &voice->take->marks;
    const sn_warp_target *targets = sn_part(u->state, u->graph->layout.targets);
    bool any = false;
    for (uint32_t i = 0; i < marks->warp_count; i++) any |= targets[marks->warps[i].index].set;
    return any && voice->laps >= 0;
}

SN_RARE sn_rigid warped_step(const sinew_update *u, const sn_voice *voice) {
    const sn_take *take = voice->take;
    mover m = mover_for(u);
    m.mirrored = voice->mirrored;
    path p = {take, NULL, &take->marks};
    int laps = (int)sn_min(voice->laps, 3);
    for (int lap = 0; lap <= laps; lap++) {
        sn_rigid before = m.step;
        move_along(&m, &p, lap ? 0 : voice->from, lap == laps ? voice->player->time : take->length,
                   take->length);
        if (lap == 2 && laps == 3)
            m.step = sn_rigid_repeat(m.step, sn_rigid_between(&before, &m.step), voice->laps - 3);
    }
    return m.step;
}

static mover step_of_track(const sinew_update *u, uint32_t show, const sn_montage *montage,
                           const sn_track *track, bool alone) {
    mover m = mover_for(u);
    for (const sn_stretch *stretch = u->stretches; stretch < u->stretches + u->stretch_count;
         stretch++) {
        if (stretch->show == show && stretch->from != stretch->to && !(alone && stretch->silent))
            move_along(&m, &(path){NULL, track, &montage->marks}, stretch->from, stretch->to,
                       montage->length);
    }
    return m;
}

typedef struct blender {
    sn_rigid sum;
    double weight;
} blender;

SN_INLINE void add_step(blender *b, const sn_rigid *step, double weight) {
    double dot = 0;
    for (int i = 0; i < 4; i++) dot += b->sum.q[i] * step->q[i];
    for (int i = 0; i < 3; i++) b->sum.t[i] += step->t[i] * weight;
    for (int i = 0; i < 4; i++) b->sum.q[i] += step->q[i] * (dot < 0 ? -weight : weight);
    b->weight += weight;
}

static bool has_motion(const sn_instance *instance, const sn_montage *montage,
                       const sn_track *track) {
    for (const sn_segment *segment = track->segments; segment < track->segments + track->count;
         segment++) {
        const sn_take *take = sn_take_of_segment(instance, segment);
        if (take->travel || take->marks.warp_count) return true;
    }
    return montage->marks.warp_count && track == montage->tracks;
}

bool sn_montage_moves(const sn_instance *instance) {
    for (uint32_t i = 0;
         instance->state->motion_mode <= SINEW_MOTION_MONTAGES && i < sn_show_count(instance);
         i++) {
        sn_montage_room room;
        const sn_montage *montage = sn_montage_of(instance, sn_show_at(instance, i), &room);
        for (uint32_t k = 0; k < montage->track_count; k++) {
            if (has_motion(instance, montage, &montage->tracks[k])) return true;
        }
    }
    return false;
}

static float total_in_slot(const sinew_update *u, uint32_t slot) {
    float total = 0;
    for (uint32_t i = 0; i < sn_show_count(u->instance); i++) {
        double time;
        const sn_show *show = sn_show_at(u->instance, i);
        const sn_take *take = sn_take_in_slot(u->instance, show, slot, &time);
        if (take && take->kind == SN_FULL_POSE) total += sn_show_weight(u->graph, show, SINEW_NONE);
    }
    return total;
}

static const sn_stretch *first_stretch(const sinew_update *u, uint32_t show) {
    const sn_stretch *stretch = u->stretches;
    while (stretch->show != show) stretch++;
    return stretch;
}

/* One that ended by a cut had its weight for all that it played. */
static float weight_in_step(const sinew_update *u, uint32_t index) {
    const sn_show *show = sn_show_at(u->instance, index);
    bool cut =
        (show->flags & SN_SHOW_ENDED) && sn_length_of_fade(&show->fades[1]) <= SN_TIME_EPSILON;
    return cut ? first_stretch(u, index)->weight : sn_show_weight(u->graph, show, SINEW_NONE);
}

/* With `alone`, the newest that is not interrupted gives all of its motion. */
SN_RARE void add_montages(const sinew_update *u, blender *b, bool alone) {
    for (uint32_t i = sn_show_count(u->instance); i-- > 0;) {
        sn_montage_room room;
        const sn_show *show = sn_show_at(u->instance, i);
        const sn_montage *montage = sn_montage_of(u->instance, show, &room);
        for (const sn_track *track = montage->tracks;
             track < montage->tracks + montage->track_count; track++) {
            double weight = alone ? (float)!first_stretch(u, i)->silent
                                  : sn_slot_uses(u->instance)[track->slot].motion;
            if (weight == 0 || !has_motion(u->instance, montage, track)) continue;
            if (!alone) weight *= weight_in_step(u, i) / sn_max(1, total_in_slot(u, track->slot));
            mover m = step_of_track(u, i, montage, track, alone);
            if (m.moves) add_step(b, &m.step, weight);
            if (alone) return;
        }
    }
}

SN_INLINE bool has_step(const sn_voice *voice) {
    const sn_take *take = voice->take;
    return (take->travel || take->marks.warp_count) && voice->motion > SN_WEIGHT_EPSILON &&
           take->length > SN_TIME_EPSILON &&
           (voice->from != voice->player->time || voice->laps != 0);
}

SN_RARE void collect_any(sinew_update *u) {
    sn_state *state = u->state;
    blender b = {{{0}, {0}}, 0};
    if (!state->view.montages_stay)
        add_montages(u, &b, state->motion_mode == SINEW_MOTION_MONTAGES);
    for (const sn_voice *voice = u->voices;
         state->motion_mode == SINEW_MOTION_EVERYTHING && voice < u->voices + u->voice_count;
         voice++) {
        if (!has_step(voice)) continue;
        sn_rigid step = SN_NO_MOTION;
        if (is_warped(u, voice)) {
            step = warped_step(u, voice);
        } else if (voice->take->travel) {
            sn_travel_step(voice->take->travel, voice->from, voice->player->time, voice->laps,
                           &step);
            if (voice->mirrored) sn_mirror_step(u->graph->mirror, &step);
        }
        add_step(&b, &step, voice->motion);
    }
    if (b.weight == 0) return;
    if (b.weight < 1 - SN_WEIGHT_EPSILON) add_step(&b, &SN_NO_MOTION, 1 - b.weight);
    double scale = 1 / b.weight;
    for (int i = 0; i < 3; i++) b.sum.t[i] = sn_clamp(b.sum.t[i] * scale, -1e18, 1e18);
    sn_rigid_normalize(&b.sum);
    state->motion = sn_rigid_then(&state->motion, &b.sum);
}

/* The same for clips that only turn about Y, by a little, and within a lap. Otherwise false. */
static bool collect_on_the_level(sinew_update *u) {
    sn_rigid *motion = &u->state->motion;
    if (motion->q[0] != 0 || motion->q[2] != 0) return false;
    sn_level_step sum = {0, 0, 0, 0, 0}, step;
    double total = 0;
    for (const sn_voice *voice = u->voices, *end = voice + u->voice_count; voice != end; voice++) {
        const sn_take *take = voice->take;
        double from = voice->from, to = voice->player->time;
        if (!take->is_level || voice->laps != 0 || voice->mirrored) {
            if (has_step(voice)) return false;
            continue;
        }
        if (voice->motion <= SN_WEIGHT_EPSILON || from == to) continue;
        if (!sn_travel_on_the_level(take->travel, from, to, &step)) return false;
        double weight = voice->motion;
        sum = (sn_level_step){sum.x + step.x * weight, sum.y + step.y * weight,
                              sum.z + step.z * weight, sum.sine + step.sine * weight,
                              sum.cosine + step.cosine * weight};
        total += weight;
    }
    if (total == 0) return true;
    double scale = 1;
    if (total < 1 - SN_WEIGHT_EPSILON) {
        sum.cosine += 1 - total;
    } else {
        scale = 1 / total;
    }
    double y = motion->q[1], w = motion->q[3], cosine = 1 - 2 * y * y, sine = 2 * y * w,
           unit = 1 / sqrt(sum.sine * sum.sine + sum.cosine * sum.cosine);
    motion->t[0] += (cosine * sum.x + sine * sum.z) * scale;
    motion->t[1] += sum.y * scale;
    motion->t[2] += (cosine * sum.z - sine * sum.x) * scale;
    motion->q[1] = (w * sum.sine + y * sum.cosine) * unit;
    motion->q[3] = (w * sum.cosine - y * sum.sine) * unit;
    return true;
}

void sn_collect_motion(sinew_update *u) {
    const sn_state *state = u->state;
    if (state->motion_mode > SINEW_MOTION_MONTAGES) return;
    if (state->motion_mode != SINEW_MOTION_EVERYTHING || !state->view.montages_stay ||
        !collect_on_the_level(u))
        collect_any(u);
}

static sn_rigid step_of_clip(const sn_take *take, double from, double to) {
    if (!take->travel || take->length <= SN_TIME_EPSILON) return SN_NO_MOTION;
    double first = take->loop ? floor(from / take->length) : 0,
           last = take->loop ? floor(to / take->length) : 0;
    sn_rigid step;
    sn_travel_step(take->travel, from - first * take->length, to - last * take->length,
                   last - first, &step);
    return step;
}

sinew_result sinew_graph_get_motion(const sinew_graph *graph, const char *name, double from,
                                    double to, sinew_transform *out, sinew_error *error) {
    REQUIRE(graph, error);
    REQUIRE(out, error);
    if (!(fabs(from) <= 1e9 && fabs(to) <= 1e9))
        return FAIL(error, INVALID_ARGUMENT, "the times must be within 1e9 seconds of 0");
    sn_names takes = SN_NAMES(graph->takes, graph->take_count);
    int32_t montage = sn_names_find(&SN_NAMES(graph->montages, graph->montage_count), name),
            take = sn_names_find(&takes, name);
    if (montage == SINEW_NONE && take == SINEW_NONE)
        return sn_missing_playable(graph, name, false, error);
    uint64_t mode = sinew_float_mode_enter();
    mover m = {graph,
               NULL,
               false,
               false,
               montage == SINEW_NONE ? step_of_clip(&graph->takes[take], from, to) : SN_NO_MOTION,
               0,
               false};
    for (uint32_t i = 0;
         montage != SINEW_NONE && !m.moves && i < graph->montages[montage].track_count; i++)
        move_plainly(&m, &(path){.track = &graph->montages[montage].tracks[i]}, from, to);
    *out = sn_rigid_to_transform(&m.step);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}
