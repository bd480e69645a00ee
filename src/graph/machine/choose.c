/* Choosing and firing transitions. */
#include "graph/machine/machine.h"
#include "graph/run/values.h"

#include <string.h>

typedef struct chooser {
    sinew_update *u;
    const sn_machine *m;
    const sn_machine_state *s;
    bool spends; /* A chain that holds takes its triggers. */
    uint32_t entered_count;
    uint16_t entered[SN_MOST_CHAINED];
    uint64_t conduits_seen[SN_MOST_CONDUITS / 64];
} chooser;

double sn_duration_of(const sn_transition *transition, const sn_activation *source) {
    if (!transition->relative) return transition->fade.duration;
    return source && (source->flags & SN_ACTIVATION_PLAYS)
               ? transition->fade.duration * source->length
               : 0;
}

static bool holds(sinew_update *u, const sn_transition *t) {
    u->tested_duration = sn_duration_of(t, u->tested);
    return (!t->at_end || sn_is_at_end(u->tested, u->tested_duration)) &&
           (t->exit_time < 0 || sn_has_reached(u->tested, t->exit_time)) &&
           sn_read(u, &t->when) != 0;
}

static bool may_enter(const chooser *c, uint32_t state, bool reenter) {
    const sn_activation *current = sn_current_activation(c->u, c->s);
    if (current && current->state == state && !reenter) return false;
    for (uint32_t i = 0; i < c->entered_count; i++) {
        if (c->entered[i] == state) return false;
    }
    return true;
}

static const sn_transition *follow(chooser *c, const sn_transition *t, bool reenter);

static const sn_transition *pass_conduit(chooser *c, const sn_state_info *conduit, bool reenter) {
    uint64_t *seen = &c->conduits_seen[conduit->conduit_index / 64],
             bit = UINT64_C(1) << conduit->conduit_index % 64;
    if ((*seen & bit) || sn_read(c->u, conduit->conduit) == 0) return NULL;
    *seen |= bit;
    for (uint32_t i = conduit->ways_out.first; i < conduit->ways_out.end; i++) {
        const sn_transition *last = follow(c, &c->m->transitions[i], reenter);
        if (last && c->spends) sn_spend_triggers(c->u, conduit->conduit);
        if (last) return last;
    }
    return NULL;
}

/* The last link of a chain that holds all the way to a state with a pose, or NULL. */
static const sn_transition *follow(chooser *c, const sn_transition *t, bool reenter) {
    if (!holds(c->u, t)) return NULL;
    const sn_state_info *target = &c->m->states[t->target];
    reenter |= t->reenter;
    const sn_transition *last = target->conduit ? pass_conduit(c, target, reenter)
                                : may_enter(c, t->target, reenter) ? t
                                                                   : NULL;
    if (last && c->spends) sn_spend_triggers(c->u, &t->when);
    return last;
}

static const sn_transition *try_transition(chooser *c, const sn_activation *source,
                                           uint32_t index) {
    memset(c->conduits_seen, 0, sizeof c->conduits_seen);
    c->u->tested = source;
    const sn_transition *last = follow(c, &c->m->transitions[index], false);
    c->u->tested = NULL;
    return last;
}

bool sn_would_fire(sinew_update *u, const sn_machine *m, const sn_machine_state *s,
                   const sn_activation *source, uint32_t transition) {
    return try_transition(&(chooser){.u = u, .m = m, .s = s}, source, transition);
}

static sn_candidates source_list(const sinew_update *u, const sn_machine *m,
                                 const sn_machine_state *s) {
    const sn_entry_fade *newest = &s->entries[s->count - 1];
    const sn_activation *source = sn_activation_at(u, s, s->count - 2);
    sn_range range = m->states[source->state].ways_out;
    if (m->transitions[newest->last_link].ordered) {
        bool own = newest->first_link >= range.first && newest->first_link < range.end;
        range.end = own ? newest->first_link : range.first;
    }
    return (sn_candidates){range, source, newest->first_link};
}

uint32_t sn_list_candidates(const sinew_update *u, const sn_machine *m, const sn_machine_state *s,
                            sn_candidates *lists) {
    const sn_entry_fade *newest = &s->entries[s->count - 1];
    const sn_activation *current = sn_current_activation(u, s);
    bool fading =
        s->count > 1 && (newest->flags & SN_ENTRY_FADING) && newest->last_link != SN_NO_INDEX;
    uint32_t by = fading ? m->transitions[newest->last_link].interruption : SN_BY_TARGET, count = 0;
    lists[count++] = (sn_candidates){m->from_any, current, SN_NO_INDEX};
    if (by == SN_BY_SOURCE || by == SN_BY_SOURCE_FIRST) lists[count++] = source_list(u, m, s);
    if (by != SN_BY_SOURCE && by != SN_BY_NOBODY)
        lists[count++] = (sn_candidates){m->states[current->state].ways_out, current, SN_NO_INDEX};
    if (by == SN_BY_TARGET_FIRST) lists[count++] = source_list(u, m, s);
    return count;
}

/* What a transition and a command both come down to. */
typedef struct move {
    sn_entry_fade entry;
    uint16_t state;
    uint8_t loop;
    double start;
    int32_t profile;
    bool inertial, plays_out;
} move;

static void enter(sinew_update *u, const sn_machine *m, sn_machine_state *s, move to) {
    sn_activation *old = sn_current_activation(u, s);
    to.entry.from = old ? old->state : SN_NO_INDEX;
    for (uint32_t type = old ? SINEW_EVENT_STATE_EXITED : SINEW_EVENT_STATE_ENTERED;
         type <= SINEW_EVENT_STATE_ENTERED; type++)
        sn_send(u, sn_machine_event(m, type, to.entry.from, to.state, false));
    if (old) {
        old->flags |=
            to.plays_out && !to.inertial ? SN_ACTIVATION_PLAYS_OUT : SN_ACTIVATION_CANCELLED;
        if (to.inertial) sn_request_inertia(u, to.entry.duration, to.profile);
        if (to.inertial) to.entry.duration = 0;
        to.entry.flags = SN_ENTRY_FADING;
    }

    to.entry.slot = SN_NO_INDEX;
    for (uint32_t i = 0;
         old && old->state != to.state && m->states[to.state].resume && i < s->count; i++) {
        if (sn_activation_at(u, s, i)->state == to.state && !(s->entries[i].flags & SN_ENTRY_SPENT))
            to.entry.slot = s->entries[i].slot;
    }
    sn_activation *activation = sn_machine_push(u, m, s, to.entry, to.state);
    activation->flags &= (uint8_t) ~(SN_ACTIVATION_PLAYS_OUT | SN_ACTIVATION_CANCELLED);
    activation->start = (float)to.start;
    if (to.loop) activation->loop = to.loop;
    sn_machine_settle(u, m, s);
}

static move move_by(const sn_machine *m, const sn_transition *first, const sn_transition *last,
                    double duration) {
    return (move){.entry = {.duration = (float)duration,
                            .first_link = (uint16_t)(first - m->transitions),
                            .last_link = (uint16_t)(last - m->transitions)},
                  .state = last->target,
                  .start = last->offset,
                  .profile = last->fade.profile,
                  .inertial = last->fade.inertial && duration > 0,
                  .plays_out = first->waits_for_clip || last->waits_for_clip};
}

static move move_to(uint16_t state) {
    return (move){.entry = {.first_link = SN_NO_INDEX, .last_link = SN_NO_INDEX},
                  .state = state,
                  .start = -1,
                  .profile = SINEW_NONE};
}

static void start(chooser *c, sn_machine_state *s) {
    const sn_state_info *entry = &c->m->states[c->m->entry];
    const sn_transition *last =
        entry->conduit && !c->u->preview ? pass_conduit(c, entry, false) : NULL;
    if (last || !entry->conduit)
        enter(c->u, c->m, s, last ? move_by(c->m, last, last, 0) : move_to(c->m->entry));
}

/* Gives whether it moved. */
static bool obey(sinew_update *u, const sn_machine *m, sn_machine_state *s, sn_command command,
                 bool instant) {
    sn_activation *current = sn_current_activation(u, s);
    if (command.only_if_different && current && current->state == command.state) {
        if (command.loop) current->loop = command.loop;
        return false;
    }
    move to = move_to(command.state);
    to.entry.duration = instant ? 0 : command.fade;
    to.entry.easing = command.easing;
    to.inertial = command.inertial && to.entry.duration > 0;
    to.loop = command.loop;
    to.start = command.start;
    enter(u, m, s, to);
    return true;
}

static bool fire_one(chooser *c, sn_machine_state *s, bool instant) {
    sn_candidates lists[3];
    uint32_t count = sn_list_candidates(c->u, c->m, s, lists);
    for (const sn_candidates *list = lists; list < lists + count; list++) {
        for (uint32_t i = list->range.first; i < list->range.end; i++) {
            const sn_transition *last =
                i == list->left_out ? NULL : try_transition(c, list->source, i);
            if (!last) continue;
            c->entered[c->entered_count++] = last->target;
            enter(c->u, c->m, s,
                  move_by(c->m, &c->m->transitions[i], last,
                          instant ? 0 : sn_duration_of(last, list->source)));
            return true;
        }
    }
    return false;
}

void sn_machine_choose(sinew_update *u, const sn_machine *m, sn_machine_state *s) {
    /* A nested machine that is fading out leaves a command to the one that replaces it. */
    bool leaving = (u->flow.flags & SN_FLOW_LEAVING) && m->node->owner;
    chooser c = {.u = u, .m = m, .s = s, .spends = true};
    sn_command *command = sn_command_for(u, m);
    bool commanded = command->given && !u->preview && !leaving;
    bool instant = !s->count && m->skip_first_fade;
    if (!s->count && !(commanded && m->states[m->entry].conduit)) start(&c, s);
    if (commanded) {
        bool moved = obey(u, m, s, *command, instant);
        memset(command, 0, sizeof *command);
        if (moved) return;
    }
    while (s->count && !u->preview && c.entered_count < (uint32_t)m->max_transitions &&
           fire_one(&c, s, instant)) {
    }
}
