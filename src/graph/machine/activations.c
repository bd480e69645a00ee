/* A machine's list of fades, and the slots that their activations take.
 *
 * All machines share a character's slots. Each machine that can run has one activation set aside,
 * with those of the machines nested in it, and pays for any more out of the spare slots. So
 * entering a state never fails, and never disturbs another machine. */
#include "graph/machine/machine.h"

#include <string.h>

sn_activation *sn_newest_activation(const sinew_update *u, const sn_machine_state *s,
                                    uint32_t state) {
    for (uint32_t i = s->count; i-- > 0;) {
        if (sn_activation_at(u, s, i)->state == state) return sn_activation_at(u, s, i);
    }
    return NULL;
}

static uint32_t entries_with(const sn_machine_state *s, uint32_t slot, uint32_t first,
                             uint32_t end) {
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++) count += s->entries[i].slot == slot;
    return count;
}

bool sn_is_first_entry_of_slot(const sn_machine_state *s, uint32_t entry) {
    return !entries_with(s, s->entries[entry].slot, 0, entry);
}

float sn_state_weight(const sinew_update *u, const sn_machine_state *s, uint32_t state) {
    float weight = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        const sn_activation *activation = sn_activation_at(u, s, i);
        if (activation->state == state && sn_is_first_entry_of_slot(s, i))
            weight += activation->weight;
    }
    return weight;
}

sn_fade sn_fade_of(const sn_machine *m, const sn_entry_fade *entry) {
    sn_fade fade = {.curve.easing = entry->easing, .profile = SINEW_NONE};
    if (entry->last_link != SN_NO_INDEX) fade = m->transitions[entry->last_link].fade;
    fade.duration = entry->duration;
    return fade;
}

static void end_fade(sinew_update *u, const sn_machine *m, sn_machine_state *s, uint32_t index,
                     bool interrupted) {
    sn_entry_fade *entry = &s->entries[index];
    if (entry->flags & SN_ENTRY_FADING)
        sn_send(u, sn_machine_event(m, SINEW_EVENT_TRANSITION_ENDED, entry->from,
                                    sn_activation_at(u, s, index)->state, interrupted));
    entry->flags &= (uint8_t)~SN_ENTRY_FADING;
    entry->elapsed = entry->duration = 0;
}

void sn_machine_remove(sinew_update *u, const sn_machine *m, sn_machine_state *s, uint32_t entry) {
    end_fade(u, m, s, entry, true);
    if (entries_with(s, s->entries[entry].slot, 0, s->count) == 1) {
        sn_activation *activation = sn_activation_at(u, s, entry);
        sn_reset_node(u, m->states[activation->state].node, sn_frame_in(activation));
        memset(activation, 0, sizeof *activation);
        sn_state *state = u->state;
        if (--s->activations) state->spare_used = (uint16_t)(state->spare_used - m->slots);
        while (state->slots_in_use && !sn_slot(u->graph, state, state->slots_in_use - 1u)->serial)
            state->slots_in_use--;
    }
    memmove(&s->entries[entry], &s->entries[entry + 1], (--s->count - entry) * sizeof *s->entries);
    memset(&s->entries[s->count], 0, sizeof *s->entries);
}

void sn_machine_clear(sinew_update *u, const sn_machine *m, sn_machine_state *s) {
    while (s->count) sn_machine_remove(u, m, s, 0);
}

static bool has_room(const sinew_update *u, const sn_machine *m, const sn_machine_state *s,
                     bool resumes) {
    if (s->count == (uint32_t)m->max_active) return false;
    return resumes || !s->count || u->state->spare_used + m->slots <= u->graph->layout.spare_slots;
}

sn_activation *sn_machine_push(sinew_update *u, const sn_machine *m, sn_machine_state *s,
                               sn_entry_fade entry, uint32_t state) {
    while (!has_room(u, m, s, entries_with(s, entry.slot, 0, s->count))) {
        u->state->early_drops += entry.duration > 0;
        sn_machine_remove(u, m, s, 0);
        if (s->count) end_fade(u, m, s, 0, true);
    }
    if (!entries_with(s, entry.slot, 0, s->count)) {
        for (entry.slot = 0; sn_slot(u->graph, u->state, entry.slot)->serial;) entry.slot++;
        *sn_slot(u->graph, u->state, entry.slot) =
            (sn_activation){sn_next_serial(u->state), (uint16_t)state, .start = -1};
        if (s->activations++) u->state->spare_used = (uint16_t)(u->state->spare_used + m->slots);
        if (entry.slot >= u->state->slots_in_use)
            u->state->slots_in_use = (uint16_t)(entry.slot + 1);
    }
    if (!s->count) entry.duration = 0;
    s->entries[s->count++] = entry;
    return sn_current_activation(u, s);
}

void sn_machine_settle(sinew_update *u, const sn_machine *m, sn_machine_state *s) {
    uint32_t over = s->count - 1;
    while (over > 0 && !sn_fade_is_over(s->entries[over].elapsed, s->entries[over].duration))
        over--;
    for (uint32_t i = 0; i < over;) {
        bool plays_out = sn_activation_at(u, s, i)->flags & SN_ACTIVATION_PLAYS_OUT;
        if (plays_out && !entries_with(s, s->entries[i].slot, i + 1, s->count)) {
            end_fade(u, m, s, i, true);
            s->entries[i++].flags |= SN_ENTRY_SPENT;
        } else {
            sn_machine_remove(u, m, s, i);
            over--;
        }
    }
    end_fade(u, m, s, over, over + 1 < s->count);
}
