#include "graph/machine/machine.h"
#include "graph/run/values.h"

static void separate(sn_text *text, bool *any) {
    sn_write(text, *any ? " and " : "needs ");
    *any = true;
}

/* False if they all hold. */
static bool explain_conditions(sinew_update *u, const sn_transition *t, sn_text *text) {
    bool any = false;
    u->tested_duration = sn_duration_of(t, u->tested);
    if (t->at_end && !sn_is_at_end(u->tested, u->tested_duration)) {
        separate(text, &any);
        sn_write(text, "at most %g s left", u->tested_duration);
        sn_explain_timing(u->tested, text);
    }
    if (t->exit_time >= 0 && !sn_has_reached(u->tested, t->exit_time)) {
        separate(text, &any);
        sn_write(text, "exit time %g", t->exit_time);
        sn_explain_timing(u->tested, text);
    }
    if (sn_read(u, &t->when) == 0) {
        separate(text, &any);
        sn_explain(u, &t->when, sinew_item_get(t->item, "when"), text);
    }
    return any;
}

static void explain_target(sinew_update *u, const sn_machine *m, const sn_state_info *target,
                           sn_text *text) {
    if (!target->conduit) {
        sn_write(text, "that is the current state, and it has no \"reenter\"");
    } else if (sn_read(u, target->conduit) == 0) {
        sn_write(text, "the conduit needs ");
        sn_explain(u, target->conduit, sinew_item_get(target->node->item, "when"), text);
    } else {
        sn_write(text, "the conduit has no way on");
        for (uint32_t i = target->ways_out.first; i < target->ways_out.end; i++) {
            sn_write(text, "; %s ", m->transitions[i].to);
            if (!explain_conditions(u, &m->transitions[i], text))
                sn_write(text, "leads to no new state");
        }
    }
}

void sn_explain_transition(sinew_update *u, const sn_machine *m, const sn_machine_state *s,
                           uint32_t transition, sn_text *text) {
    sn_candidates lists[3] = {{.source = NULL}};
    const sn_candidates *own = s->count ? NULL : lists;
    for (uint32_t i = s->count ? sn_list_candidates(u, m, s, lists) : 0; i-- > 0;) {
        if (transition >= lists[i].range.first && transition < lists[i].range.end &&
            transition != lists[i].left_out)
            own = &lists[i];
    }
    if (!own) {
        sn_write(text, "may not interrupt the running fade");
    } else if (sn_would_fire(u, m, s, own->source, transition)) {
        sn_write(text, "holds now");
    } else {
        const sn_transition *t = &m->transitions[transition];
        u->tested = own->source;
        if (!explain_conditions(u, t, text)) explain_target(u, m, &m->states[t->target], text);
        u->tested = NULL;
    }
}
