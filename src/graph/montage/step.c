/* Advancing montages, before the graph is walked. A step is cut at each section's edge and at each
 * branching point, and the stretches are kept for the notifies and the root motion. */
#include "graph/montage/montage.h"
#include "graph/run/values.h"

typedef struct stepper {
    sinew_update *u;
    const sn_montage *montage;
    sn_show *show;
    uint32_t index;
    double left; /* Seconds of the update. */

    double pace; /* Of a leader, in place of its own. */
    bool follows;
} stepper;

/* A montage of one segment takes as long as the clip that overrides it. */
SN_INLINE double speed_of(const stepper *s) {
    double speed = s->follows                        ? s->pace
                   : s->show->flags & SN_SHOW_PAUSED ? 0
                                                     : (double)s->show->rate * s->u->state->rate;
    const sn_segment *segment = s->montage->tracks->segments;
    if (s->montage->track_count > 1 || s->montage->tracks->count > 1 ||
        segment->clip.index >= SN_FIRST_GUEST)
        return speed;
    double length = sn_take_for(s->u->instance, segment->clip.index)->length;
    return length != segment->clip_length && sn_min(length, segment->clip_length) > SN_TIME_EPSILON
               ? speed * segment->clip_length / length
               : speed;
}

/* In reverse, it is a section that links here: itself, or else the earliest. */
static uint32_t section_after(const stepper *s, uint32_t section, bool forward) {
    if (forward || sn_next_section(s->montage, s->show, section) == section)
        return sn_next_section(s->montage, s->show, section);
    for (uint32_t i = 0; i < s->montage->section_count; i++) {
        if (sn_next_section(s->montage, s->show, i) == section) return i;
    }
    return SN_THE_END;
}

static double distance_to_edge(const stepper *s, bool forward) {
    const sn_section *section = &s->montage->sections[s->show->section];
    return sn_max(0,
                  forward ? section->end - s->show->position : s->show->position - section->time);
}

/* Along the links; infinite if they loop. */
static double distance_to_end(const stepper *s, bool forward) {
    double distance = distance_to_edge(s, forward);
    for (uint32_t i = 0, section = s->show->section; i < s->montage->section_count; i++) {
        section = section_after(s, section, forward);
        if (section == SN_THE_END) return distance;
        distance += s->montage->sections[section].end - s->montage->sections[section].time;
    }
    return INFINITY;
}

SN_INLINE void run_fades(const stepper *s, double seconds) {
    sn_show *show = s->show;
    if (show->flags & SN_SHOW_BLENDING_OUT) {
        show->elapsed[1] += seconds;
    } else if (!(show->flags & SN_SHOW_BLENDED_IN)) {
        show->elapsed[0] += seconds;
        if (!sn_fade_is_over(show->elapsed[0], sn_length_of_fade(&show->fades[0]))) return;
        show->flags |= SN_SHOW_BLENDED_IN;
        sn_announce(s->u, show, SINEW_EVENT_MONTAGE_BLENDED_IN);
    }
}

/* Runs the fades, and starts the automatic blend-out at its moment if that falls in this time. */
static void pass_time(stepper *s, double seconds, double speed) {
    sn_show *show = s->show;
    s->left = sn_max(0, s->left - seconds);
    if (speed != 0 && !(show->flags & (SN_SHOW_BLENDING_OUT | SN_SHOW_HOLDS))) {
        sn_fade_use fade = show->fades[1];
        double remaining = distance_to_end(s, speed > 0) / fabs(speed);
        double wait = remaining - (s->montage->trigger < 0 ? fade.duration : s->montage->trigger);
        if (wait <= seconds + SN_TIME_EPSILON) {
            if (s->montage->trigger < 0 && wait < 0) fade.duration = (float)remaining;
            wait = sn_clamp(wait, 0, seconds);
            run_fades(s, wait);
            sn_begin_blend_out(s->u, show, fade, SINEW_REASON_COMPLETED);
            seconds -= wait;
        }
    }
    run_fades(s, seconds);
}

static void record(const stepper *s, double to, double speed, bool reaches_edge) {
    sinew_update *u = s->u;
    double when = u->dt > 0 ? 1 - s->left / u->dt : 0,
           pace = u->dt * speed != 0 ? 1 / (u->dt * fabs(speed)) : 0;
    u->stretches[u->stretch_count++] = (sn_stretch){s->show->position,
                                                    to,
                                                    when,
                                                    pace,
                                                    (uint16_t)s->index,
                                                    s->show->section,
                                                    reaches_edge,
                                                    speed >= 0,
                                                    s->show->flags & SN_SHOW_SILENT,
                                                    sn_show_weight(u->graph, s->show, SINEW_NONE)};
}

static void play_to(stepper *s, double to, double speed, bool reaches_edge) {
    record(s, to, speed, reaches_edge);
    pass_time(s, sn_min(s->left, fabs((to - s->show->position) / speed)), speed);
    s->show->position = to;
}

/* The first branching point that playing to `to` would fire, as an instant notify is fired. */
static const sn_notify *next_branch(const stepper *s, double to, bool forward, bool reaches_edge) {
    const sn_marks *marks = &s->montage->marks;
    const sn_section *section = &s->montage->sections[s->show->section];
    bool last = s->show->section + 1u == s->montage->section_count;
    const sn_notify *found = NULL;
    for (const sn_notify *notify = marks->notifies; notify < marks->notifies + marks->instant_count;
         notify++) {
        double time = notify->time + (forward ? SN_TIME_EPSILON : -SN_TIME_EPSILON),
               from = s->show->position;
        bool own = notify->time >= section->time - SN_TIME_EPSILON &&
                   (last || notify->time < section->end - SN_TIME_EPSILON);
        bool crossed = forward ? from <= time && (time < to || reaches_edge)
                               : time <= from && (to < time || reaches_edge);
        if (notify->branches && own && crossed &&
            (!found || (!forward && notify->time > found->time)))
            found = notify;
    }
    return found;
}

/* Gives whether it jumped. */
static bool branch(const stepper *s, const sn_notify *notify) {
    sinew_update *u = s->u;
    sn_show *show = s->show;
    const sn_branching *keys = &notify->branch;
    sinew_branch choice = {.rate = show->rate};
    if (sn_read(u, &keys->when) != 0) {
        sn_spend_triggers(u, &keys->when);
        choice = (sinew_branch){keys->jump, keys->next, false, keys->stop,
                                .rate = keys->rate != 0 ? (float)(keys->rate * s->montage->rate)
                                                        : show->rate};
        sn_event event = {.type = SINEW_EVENT_NOTIFY,
                          .of_montage = true,
                          .in_show = true,
                          .source = show->source,
                          .playhead = show->id,
                          .index = (uint16_t)(notify - s->montage->marks.notifies),
                          .weight = sn_show_weight(u->graph, show, SINEW_NONE)};
        if (keys->ask && u->instance->host->branch)
            u->instance->host->branch(u->instance, &event, &choice);
    }
    int32_t jump = sn_find_section(s->montage, choice.jump),
            next = sn_find_section(s->montage, choice.next);
    u->state->bad_branches +=
        (choice.jump && jump == SINEW_NONE) || (choice.next && next == SINEW_NONE);
    if (fabsf(choice.rate) <= 1e6f) show->rate = choice.rate;
    if (next != SINEW_NONE || choice.no_next)
        show->links[show->section] = (uint8_t)((choice.no_next ? SN_THE_END : next) + 1);
    if (jump != SINEW_NONE) sn_jump(u, s->montage, show, (uint32_t)jump);
    if (choice.stop) sn_begin_blend_out(u, show, show->fades[1], SINEW_REASON_STOPPED);
    return jump != SINEW_NONE;
}

/* Plays up to the branching points at one time and runs them. Gives whether one sent it elsewhere.
 */
SN_RARE bool run_branches(stepper *s, const sn_notify *first, double speed, double to,
                          bool reaches_edge) {
    const sn_marks *marks = &s->montage->marks;
    double time =
        speed > 0 ? sn_max(first->time, s->show->position) : sn_min(first->time, s->show->position);
    play_to(s, time, speed, false);

    /* Going just past fires the notifies there, and keeps the points from firing again. */
    double past = first->time + (speed > 0 ? 1.001 : -1.001) * SN_TIME_EPSILON;
    bool at_edge = speed > 0 ? past >= to : past <= to;
    record(s, at_edge ? to : past, speed, at_edge && reaches_edge);
    bool jumped = false;
    for (const sn_notify *notify = first;
         !jumped && notify < marks->notifies + marks->instant_count &&
         notify->time <= first->time + 1e-9;
         notify++) {
        if (notify->branches && !(s->show->flags & SN_SHOW_SILENT)) jumped = branch(s, notify);
    }
    if (jumped) return true;
    if ((speed_of(s) < 0) != (speed < 0)) {
        /* It turned round, so it leaves the point on the side that it came from. */
        s->show->position = sn_clamp(2 * first->time - past, 0, s->montage->length);
        return true;
    }
    past = at_edge ? to : past;
    pass_time(s, sn_min(s->left, fabs((past - time) / speed)), speed);
    s->show->position = past;
    return false;
}

static void leave_section(stepper *s, bool forward) {
    uint32_t next = section_after(s, s->show->section, forward);
    if (next == SN_THE_END || s->montage->length <= SN_TIME_EPSILON) {
        s->show->flags |= SN_SHOW_AT_END;
    } else {
        sn_jump(s->u, s->montage, s->show, next);
    }
}

/* Plays to the next edge or branching point, or for all the time left. False when it is done. */
static bool play_on(stepper *s) {
    sn_show *show = s->show;
    double speed = speed_of(s), reach = s->left * fabs(speed);
    bool forward = speed > 0;
    if (reach == 0) return false;
    double to_edge = distance_to_edge(s, forward);
    if (to_edge > SN_TIME_EPSILON) show->flags &= (uint16_t)~SN_SHOW_AT_END;
    if (show->flags & SN_SHOW_AT_END) {
        leave_section(s, forward);
        return !(show->flags & SN_SHOW_AT_END);
    }
    bool reaches_edge = reach >= to_edge - SN_TIME_EPSILON;
    const sn_section *section = &s->montage->sections[show->section];
    double to = reaches_edge ? forward ? section->end : section->time
                             : show->position + (forward ? reach : -reach);
    const sn_notify *point = s->montage->branches && !(show->flags & SN_SHOW_SILENT)
                                 ? next_branch(s, to, forward, reaches_edge)
                                 : NULL;
    if (!point) {
        play_to(s, to, speed, reaches_edge);
    } else if (run_branches(s, point, speed, to, reaches_edge) || show->position != to) {
        return true;
    }
    if (reaches_edge) leave_section(s, forward);
    return reaches_edge;
}

/* Most steps go forward within a section, and meet no branching point and no start of a blend-out.
 */
SN_INLINE bool step_plainly(const stepper *s) {
    sinew_update *u = s->u;
    sn_show *show = s->show;
    double speed = speed_of(s), reach = u->dt * speed, clear = 2 * SN_TIME_EPSILON;
    if (!(reach > 0) || s->montage->branches || (show->flags & SN_SHOW_AT_END)) return false;
    if (show->flags & SN_SHOW_BLENDING_OUT) {
        if (sn_length_of_fade(&show->fades[1]) <= SN_TIME_EPSILON) return false;
    } else {
        clear += speed * (clear + (s->montage->trigger < 0 ? show->fades[1].duration
                                                           : s->montage->trigger));
    }
    double from = show->position, to = from + reach;
    if (to + clear >= s->montage->sections[show->section].end) return false;
    show->began = from;
    show->began_section = show->section;
    u->stretches[u->stretch_count++] = (sn_stretch){from,
                                                    to,
                                                    0,
                                                    1 / reach,
                                                    (uint16_t)s->index,
                                                    show->section,
                                                    .forward = true,
                                                    .silent = show->flags & SN_SHOW_SILENT};
    run_fades(s, u->dt);
    show->position = to;
    return true;
}

SN_RARE void advance(stepper *s) {
    sinew_update *u = s->u;
    sn_show *show = s->show;
    uint32_t first = u->stretch_count, changes = 0;
    show->began = show->position;
    show->began_section = show->section;
    while (changes++ <= SN_MOST_SECTION_CHANGES && play_on(s)) {
    }
    u->state->cut_steps += changes > SN_MOST_SECTION_CHANGES + 1;
    if (u->stretch_count == first) record(s, show->position, 0, false);
    pass_time(s, changes > SN_MOST_SECTION_CHANGES + 1 ? 0 : s->left, speed_of(s));
    run_fades(s, s->left);
}

/* Takes the place in the section of the leader's name, if it has one. */
static void join(const stepper *s, const sn_montage *lead, uint32_t section, double position) {
    int32_t own = sn_find_section(s->montage, lead->sections[section].name);
    if (own == SINEW_NONE) return;
    const sn_section *target = &s->montage->sections[own];
    double time = sn_clamp(target->time + position - lead->sections[section].time, 0, target->end);
    if ((uint32_t)own != s->show->section) sn_move_show(s->u, s->show, (uint32_t)own, time);
    if (fabs(time - s->show->position) > SN_TIME_EPSILON) s->show->position = time;
}

SN_RARE void follow(stepper *s, const sn_instance *other, const sn_show *leader) {
    sn_montage_room room;
    const sn_montage *lead = sn_montage_of(other, leader, &room);
    sn_show *show = s->show;
    show->rate = leader->rate;

    for (uint32_t i = 0; i < lead->section_count; i++) {
        uint32_t next = sn_next_section(lead, leader, i);
        int32_t own = sn_find_section(s->montage, lead->sections[i].name);
        int32_t own_next = next == SN_THE_END
                               ? SN_THE_END
                               : sn_find_section(s->montage, lead->sections[next].name);
        if (own != SINEW_NONE && own_next != SINEW_NONE) show->links[own] = (uint8_t)(own_next + 1);
    }
    /* It repeats the leader's step in its own time. A leader that sat this frame out has none. */
    bool stepped = other == s->u->instance || other->updated_in == s->u->instance->updated_in;
    s->follows = true;
    if (stepped && s->u->dt > 0 && !(leader->flags & SN_SHOW_PAUSED))
        s->pace = (double)leader->rate * other->state->rate * other->dt / s->u->dt;
    if (stepped) join(s, lead, leader->began_section, leader->began);
    advance(s);
    join(s, lead, leader->section, leader->position);
}

static void step_show(sinew_update *u, uint32_t index) {
    sn_show *show = sn_show_at(u->instance, index);
    if (show->flags & SN_SHOW_STEPPED) return;
    show->flags |= SN_SHOW_STEPPED;
    const sn_instance *other =
        show->leader_generation
            ? u->instance->host->find(u->instance, show->leader_seat, show->leader_generation)
        : show->leader_id ? u->instance
                          : NULL;
    const sn_show *leader = other ? sn_find_show(other, show->leader_id) : NULL;
    for (uint32_t i = 0; other == u->instance && i < sn_show_count(other); i++) {
        if (sn_show_at(other, i) == leader) step_show(u, i);
    }
    sn_montage_room room;
    stepper s = {u, sn_montage_of(u->instance, show, &room), show, index, .left = u->dt};
    if (leader && !(leader->flags & SN_SHOW_SILENT)) {
        follow(&s, other, leader);
    } else {
        show->leader_id = show->leader_seat = show->leader_generation = 0;
        if (!step_plainly(&s)) advance(&s);
    }
    if (!(show->flags & SN_SHOW_BLENDING_OUT)) return;
    bool over = sn_fade_is_over(show->elapsed[1], sn_length_of_fade(&show->fades[1]));
    if (!over && !(show->flags & SN_SHOW_SILENT && sn_show_weight(u->graph, show, SINEW_NONE) == 0))
        return;
    show->flags |= SN_SHOW_ENDED;
    sn_announce(u, show, SINEW_EVENT_MONTAGE_END);
}

void sn_step_shows(sinew_update *u) {
    if (sn_stage_of(u->instance)->waiting) sn_send_waiting(u->instance);
    for (uint32_t i = 0; i < sn_show_count(u->instance); i++) step_show(u, i);
}

void sn_remove_ended_shows(sinew_update *u) {
    for (uint32_t i = sn_show_count(u->instance); i-- > 0;) {
        sn_show *show = sn_show_at(u->instance, i);
        show->flags &= (uint16_t) ~(SN_SHOW_STEPPED | SN_SHOW_ASKS);
        if (show->flags & SN_SHOW_ENDED) sn_cut_show(u, i, SINEW_REASON_COMPLETED);
    }
}
