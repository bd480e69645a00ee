/* A machine's update: choose, advance the fades, and update the activations by their weights. */
#include "graph/machine/machine.h"

/* The weight of each entry: its alpha, less what the later ones take. */
static void weigh(const sinew_update *u, const sn_machine *m, const sn_machine_state *s,
                  int32_t bone_class, float *weights) {
    float left = 1;
    for (uint32_t i = s->count; i-- > 1;) {
        sn_fade fade = sn_fade_of(m, &s->entries[i]);
        double elapsed = s->entries[i].elapsed;
        float alpha = bone_class == SINEW_NONE
                          ? sn_fade_alpha(&fade, elapsed)
                          : sn_fade_alpha_in_class(u->graph, &fade, elapsed, (uint32_t)bone_class);
        weights[i] = left * alpha;
        left *= 1 - alpha;
    }
    weights[0] = left;
}

/* Over this entry and the later ones that resume it. */
static float weight_of_slot(const sn_machine_state *s, uint32_t entry, const float *weights) {
    float weight = 0;
    for (uint32_t i = entry; i < s->count; i++) {
        if (s->entries[i].slot == s->entries[entry].slot) weight += weights[i];
    }
    return weight;
}

static bool has_profile(const sinew_update *u, const sn_machine *m, const sn_machine_state *s) {
    for (uint32_t i = 1; u->graph->profile_count && i < s->count; i++) {
        if ((s->entries[i].flags & SN_ENTRY_FADING) &&
            sn_fade_of(m, &s->entries[i]).profile != SINEW_NONE)
            return true;
    }
    return false;
}

/* Has the heaviest voice since `first` watched, and makes their weights relative to the outer
 * state. */
SN_INLINE void watch_heaviest(sinew_update *u, sn_activation *activation, uint32_t first,
                              float outer_weight) {
    uint32_t heaviest = first;
    float most = -1;
    for (uint32_t i = first; i < u->voice_count; i++) {
        float weight = u->voices[i].relative;
        heaviest += (i - heaviest) * (weight > most);
        most = weight > most ? weight : most;
        u->voices[i].relative = weight * outer_weight;
    }
    if (first < u->voice_count && u->watch_count < u->graph->layout.slot_count)
        u->watches[u->watch_count++] = (sn_watch){activation, &u->voices[heaviest]};
}

SN_INLINE void run_activation(sinew_update *u, const sn_machine *m, sn_activation *activation) {
    sn_flow *flow = &u->flow;
    float relative = flow->relative;
    flow->relative = 1;
    flow->frame = sn_frame_in(activation);
    flow->activation = activation;
    if (activation->loop) flow->loop = activation->loop;
    if (activation->flags & SN_ACTIVATION_UPDATED) {
        flow->start = -1;
    } else if (activation->start >= 0) {
        flow->start = activation->start;
    }
    if (activation->flags & SN_ACTIVATION_PLAYS_OUT) flow->flags |= SN_FLOW_LEAVING;
    if (activation->flags & SN_ACTIVATION_CANCELLED)
        flow->flags |= SN_FLOW_LEAVING | SN_FLOW_CANCELLED;
    activation->flags = (uint8_t)((activation->flags | SN_ACTIVATION_UPDATED) &
                                  ~(SN_ACTIVATION_PLAYS | SN_ACTIVATION_LOOPS));
    activation->time += u->dt;

    uint32_t first_voice = u->voice_count;
    sn_run_node(u, m->states[activation->state].node);
    watch_heaviest(u, activation, first_voice, relative);
}

SN_RARE void run_activations(sinew_update *u, const sn_machine *m, const sn_machine_state *s) {
    float weights[SN_MOST_ACTIVE], in_class[SN_MOST_ACTIVE];
    weigh(u, m, s, SINEW_NONE, weights);
    sn_mix mix;
    sn_mix_begin(u, &mix, has_profile(u, m, s));
    for (uint32_t i = 0; i < s->count; i++) {
        if (!sn_is_first_entry_of_slot(s, i)) continue;
        float *classes = sn_mix_classes(u, &mix);
        for (uint32_t k = 0; classes && k < u->graph->class_count; k++) {
            weigh(u, m, s, (int32_t)k, in_class);
            classes[k] = weight_of_slot(s, i, in_class);
        }
        sn_activation *activation = sn_activation_at(u, s, i);
        activation->weight = weight_of_slot(s, i, weights);
        sn_mix_enter(u, &mix, activation->weight, classes);
        for (uint32_t k = i + 1; u->graph->historian_count && k < s->count && u->flow.newer < 2;
             k++) {
            if (sn_activation_at(u, s, k)->state == activation->state &&
                sn_is_first_entry_of_slot(s, k))
                u->flow.newer++;
        }
        run_activation(u, m, activation);
        sn_mix_leave(u, &mix);
    }
}

SN_INLINE void run_alone(sinew_update *u, const sn_machine *m, sn_activation *activation) {
    sn_flow *flow = &u->flow;
    const sn_flow outer = *flow;
    activation->weight = 1;
    if (outer.share <= SN_WEIGHT_EPSILON) flow->flags |= SN_FLOW_MUTED;
    run_activation(u, m, activation);
    flow->relative = outer.relative;
    flow->start = outer.start;
    flow->frame = outer.frame;
    flow->activation = outer.activation;
    flow->flags = outer.flags;
    flow->loop = outer.loop;
}

void sn_machine_update(sinew_update *u, const void *definition, void *state) {
    const sn_machine *m = definition;
    sn_machine_state *s = state;
    if (u->running->became_relevant && !m->keep_state) sn_machine_clear(u, m, s);
    while (s->count && (s->entries[0].flags & SN_ENTRY_SPENT)) sn_machine_remove(u, m, s, 0);
    sn_machine_choose(u, m, s);
    if (!s->count) {
        sn_run_node(u, NULL);
        return;
    }
    if (s->count == 1) {
        run_alone(u, m, sn_activation_at(u, s, 0));
        return;
    }
    for (uint32_t i = 1; i < s->count; i++) {
        if (s->entries[i].flags & SN_ENTRY_FADING) s->entries[i].elapsed += u->dt;
    }
    sn_machine_settle(u, m, s);
    run_activations(u, m, s);
}

/* True only if each has a plain parameter, or its negation, for a condition, and that is false. */
SN_INLINE bool are_all_false(const sinew_update *u, const sn_machine *m, sn_range range) {
    for (uint32_t i = range.first; i < range.end; i++) {
        const sn_transition *t = &m->transitions[i];
        if (!t->flag || (u->state->params[t->flag - 1] != 0) != t->negated) return false;
    }
    return true;
}

void sn_machine_shortcut(sinew_update *u, const sinew_node *node) {
    const sn_machine *m = node->definition;
    sn_node_header *header = sn_header_of(node, u->flow.frame);
    const sn_machine_state *s = (const sn_machine_state *)(header + 1);
    sn_activation *activation = s->count == 1 ? sn_activation_at(u, s, 0) : NULL;
    if (!activation || !sn_is_live(u, header) || (s->entries[0].flags & SN_ENTRY_SPENT) ||
        sn_command_for(u, m)->given || !are_all_false(u, m, m->from_any) ||
        !are_all_false(u, m, m->states[activation->state].ways_out)) {
        sn_run_in_full(u, node);
        return;
    }
    sn_stamp(u, header);
    run_alone(u, m, activation);
}
