/* Updates check nothing in a state. So each index, count and time that one relies on is checked
 * here, and so is each part that it takes to be zero. */
#include "graph/run/audit.h"

#include "graph/machine/machine.h"
#include "graph/montage/montage.h"
#include "graph/run/copy.h"
#include "graph/run/live.h"
#include "graph/run/notifies.h"

#include <float.h>
#include <string.h>

/* Far beyond any honest clock, and far below where arithmetic on it would overflow. */
#define LONGEST 1e100
/* A length that is kept as a float may have been rounded down. */
#define ROUNDING (1 + 1e-7)

typedef struct audit {
    sinew_update u;
    const sn_guest_list *guests;
    uint32_t mentions, spare_used;
    uint8_t owned[(UINT16_MAX + 1) / 8]; /* A bit for each slot. */
    bool misnumbered;
} audit;

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool is_time(double seconds) {
    return within(seconds, 0, LONGEST);
}

static bool bytes_at_most(const void *from, const void *end, uint8_t most) {
    uint8_t any = 0;
    for (const uint8_t *at = from; at < (const uint8_t *)end; at++) any |= *at;
    return any <= most;
}

#define ARE_BOOLS(first, last) bytes_at_most(&(first), &(last) + 1, 1)

/* From `used` bytes into a part, up to the next one. */
static bool rest_is_zero(const audit *a, uint32_t part, size_t used, uint32_t next) {
    return bytes_at_most((uint8_t *)sn_part(a->u.state, part) + used, sn_part(a->u.state, next), 0);
}

static bool is_none_or_below(uint32_t index, uint32_t count) {
    return index == SN_NO_INDEX || index < count;
}

/* Guests' numbers have been checked by then. */
static bool is_source(const audit *a, bool of_montage, uint32_t number) {
    return of_montage ? number < a->u.graph->montage_count
                      : number < a->u.graph->take_count || number >= SN_FIRST_GUEST;
}

static sn_take take_of(const audit *a, uint32_t number) {
    return number < SN_FIRST_GUEST ? a->u.graph->takes[number]
                                   : a->guests->take(number - SN_FIRST_GUEST, a->guests->context);
}

static bool lists_fit(const audit *a) {
    const sinew_graph *graph = a->u.graph;
    const sn_layout *layout = &graph->layout;
    uint32_t slots = a->u.state->slots_in_use, windows = sn_windows_on_record(a->u.instance),
             shows = sn_show_count(a->u.instance),
             waiting = graph->max_montages ? sn_stage_of(a->u.instance)->waiting : 0;
    return slots <= layout->slot_count && windows <= graph->max_windows &&
           shows <= graph->max_montages && waiting <= sn_most_waiting(graph) &&
           rest_is_zero(a, layout->slots, (size_t)slots * layout->slot_size, layout->windows) &&
           (!graph->max_windows ||
            rest_is_zero(a, layout->windows, sizeof windows + windows * sizeof(sn_window),
                         layout->shows)) &&
           rest_is_zero(a, layout->shows, (size_t)shows * layout->show_size, layout->waiting) &&
           rest_is_zero(a, layout->waiting, waiting * sizeof(sn_event), layout->size);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is an sn_guest_fn. */
static void count_mention(uint16_t *number, void *context) {
    audit *a = context;
    a->misnumbered |= *number != SN_FIRST_GUEST + a->mentions++;
}

static bool clips_are_sound(audit *a) {
    sn_each_guest(a->u.graph, a->u.state, count_mention, a);
    bool sound = !a->misnumbered && a->mentions == a->guests->count;
    for (uint32_t i = 0; sound && i < a->u.graph->take_count; i++) {
        uint32_t number = sn_overridden(a->u.instance, i);
        sound = is_source(a, false, number) && take_of(a, number).kind == a->u.graph->takes[i].kind;
    }
    return sound;
}

static bool body_is_finite(const sn_body *body) {
    size_t bytes = offsetof(sn_body, has_hips) - offsetof(sn_body, rotations);
    return sn_all_finite((const char *)body + offsetof(sn_body, rotations), bytes / sizeof(float));
}

static bool values_are_sound(const audit *a) {
    const sinew_graph *graph = a->u.graph;
    const sn_state *state = a->u.state;
    const sn_view *view = &state->view;
    bool sound = view->lod < graph->lods.count && view->when_hidden <= SINEW_HIDDEN_PAUSE &&
                 ARE_BOOLS(view->granted_interpolation, view->montages_stay) &&
                 ARE_BOOLS(state->paused, state->paused) &&
                 state->motion_mode <= SINEW_MOTION_OFF && within(state->owed, 0, 1e12) &&
                 fabsf(state->rate) <= 1e6f && sn_all_finite(&state->world, 10) &&
                 sn_all_finite(state->params, graph->float_count);
    for (int i = 0; i < 4; i++)
        sound &= is_time(fabs(state->motion.t[i % 3])) && fabs(state->motion.q[i]) <= 2;
    const sn_warp_target *targets = sn_part(state, graph->layout.targets);
    for (uint32_t i = 0; i < graph->targets.count; i++) sound &= sn_all_finite(&targets[i], 4);
    for (uint32_t i = 0; i < graph->live_sources.count; i++) {
        const sn_live *live = sn_live_at(a->u.instance, i);
        sound &= is_time(live->age) && is_time(live->interval) && body_is_finite(&live->body);
    }
    return sound;
}

static bool groups_are_sound(const audit *a) {
    const sn_sync_group *groups = sn_part(a->u.state, a->u.graph->layout.groups);
    for (const sn_sync_group *g = groups; g < groups + a->u.graph->sync_groups.count; g++) {
        if (!ARE_BOOLS(g->of_montage, g->reversed) || !within(g->progress, 0, ROUNDING) ||
            (g->stamp && !is_source(a, g->of_montage, g->source)))
            return false;
    }
    return true;
}

static bool windows_are_sound(const audit *a) {
    const sinew_graph *graph = a->u.graph;
    for (uint32_t i = 0; i < sn_windows_on_record(a->u.instance); i++) {
        const sn_window *w = &sn_windows(a->u.instance)[i];
        if (!ARE_BOOLS(w->of_montage, w->left) || w->status > SN_WINDOW_LOST ||
            w->source >= (w->of_montage ? graph->montage_count : graph->take_count))
            return false;
        const sn_marks *marks =
            w->of_montage ? &graph->montages[w->source].marks : &graph->takes[w->source].marks;
        if (w->index < marks->instant_count || w->index >= marks->notify_count) return false;
    }
    return true;
}

static bool place_is_sound(const sn_show *show, const sn_section *sections, uint32_t count) {
    const double slack = 3 * SN_TIME_EPSILON;
    if (show->section >= count || show->began_section >= count) return false;
    const sn_section *own = &sections[show->section];
    bool sound = within(show->position, own->time - slack, own->end + slack) &&
                 within(show->position, 0, sections[count - 1].end) &&
                 within(show->began, sections[show->began_section].time - slack, LONGEST);
    for (uint32_t i = 0; i < count; i++)
        sound &= show->links[i] <= count || show->links[i] == SN_THE_END + 1;
    return sound;
}

static bool show_is_sound(const audit *a, const sn_show *show) {
    const sinew_graph *graph = a->u.graph;
    bool of_montage = show->slot == SN_NO_INDEX;
    bool sound = is_source(a, of_montage, show->source) &&
                 is_none_or_below(show->slot, graph->slots.count) &&
                 !(show->flags & (SN_SHOW_ENDED | SN_SHOW_STEPPED)) &&
                 show->reason <= SINEW_REASON_DESTROYED && fabsf(show->rate) <= 1e6f &&
                 within(show->kept, 0, 1) && show->sync <= graph->sync_groups.count;
    for (int i = 0; i < 2; i++)
        sound &= is_time(show->elapsed[i]) && is_time(show->fades[i].duration) &&
                 is_none_or_below(show->fades[i].montage, graph->montage_count);
    if (!sound) return false;
    if (of_montage) {
        const sn_montage *montage = &graph->montages[show->source];
        return place_is_sound(show, montage->sections, montage->section_count);
    }
    sn_take take = take_of(a, show->source);
    return place_is_sound(show, &(sn_section){.end = sn_length_as_montage(&take)}, 1);
}

static bool montages_are_sound(const audit *a) {
    const sinew_graph *graph = a->u.graph;
    if (!graph->max_montages) return true;
    bool sound = true;
    for (uint32_t i = 0; i < graph->slots.count; i++) {
        const sn_slot_use *use = &sn_slot_uses(a->u.instance)[i];
        sound &= within(use->weight, 0, 1) && within(use->motion, 0, 1);
    }
    for (uint32_t i = 0; i < sn_show_count(a->u.instance); i++)
        sound &= show_is_sound(a, sn_show_at(a->u.instance, i));
    const sn_event *waiting = sn_part(a->u.state, graph->layout.waiting);
    for (const sn_event *e = waiting; e < waiting + sn_stage_of(a->u.instance)->waiting; e++) {
        sound &= ARE_BOOLS(e->of_montage, e->in_show) && e->type >= SINEW_EVENT_MONTAGE_START &&
                 e->type <= SINEW_EVENT_MONTAGE_END && e->reason <= SINEW_REASON_DESTROYED &&
                 is_source(a, e->of_montage, e->source) &&
                 (!e->of_montage || e->index < graph->montages[e->source].section_count);
    }
    return sound;
}

static bool can_be_entered(const sn_machine *m, uint32_t state) {
    return state < m->nodes.count && !m->states[state].conduit;
}

static bool commands_are_sound(const audit *a) {
    for (uint32_t i = 0; i < a->u.graph->machine_count; i++) {
        const sn_machine *m = a->u.graph->machines[i];
        const sn_command *c = sn_command_for(&a->u, m);
        if (!ARE_BOOLS(c->given, c->only_if_different) || !within(c->start, -1, 1e9) ||
            !is_time(c->fade) || c->loop > SINEW_LOOP_NEVER ||
            (c->given && !can_be_entered(m, c->state)))
            return false;
    }
    return true;
}

static bool nodes_are_sound(audit *a, const sinew_node *top, const uint8_t *frame);

/* Once for each activation, which takes its slot. */
static bool activation_is_sound(audit *a, const sn_machine *m, uint32_t slot) {
    const sn_activation *own = sn_slot(a->u.graph, a->u.state, slot);
    uint8_t bit = (uint8_t)(1 << slot % 8);
    if ((a->owned[slot / 8] & bit) || !own->serial || !can_be_entered(m, own->state)) return false;
    a->owned[slot / 8] |= bit;
    const sinew_node *node = m->states[own->state].node;
    const uint8_t *frame = sn_frame_in(own),
                  *end =
                      node ? (uint8_t *)sn_state_of(node, frame) + node->needs.state_size : frame;
    return own->loop <= SINEW_LOOP_NEVER && is_time(own->time) && is_time(fabs(own->before)) &&
           is_time(fabs(own->covered)) &&
           isfinite((double)own->weight + own->start + own->length + own->rate + own->left) &&
           bytes_at_most(end, sn_slot(a->u.graph, a->u.state, slot + 1), 0) &&
           nodes_are_sound(a, node, frame);
}

static bool machine_is_sound(audit *a, const sn_machine *m, const sn_machine_state *s) {
    if (s->count > (uint32_t)m->max_active) return false;
    uint32_t activations = 0, links = m->listed_transitions.count;
    for (uint32_t i = 0; i < s->count; i++) {
        const sn_entry_fade *e = &s->entries[i];
        if (e->slot >= a->u.state->slots_in_use || !is_time(e->elapsed) || !is_time(e->duration) ||
            !is_none_or_below(e->first_link, links) || !is_none_or_below(e->last_link, links) ||
            (e->from >= m->nodes.count && (e->from != SN_NO_INDEX || e->flags & SN_ENTRY_FADING)))
            return false;
        if (!sn_is_first_entry_of_slot(s, i)) continue;
        if (!activation_is_sound(a, m, e->slot)) return false;
        if (activations++) a->spare_used = sn_min_u32(a->spare_used + m->slots, UINT16_MAX + 1);
    }
    return s->activations == activations;
}

static bool player_is_sound(const sinew_graph *graph, const sinew_player *player) {
    return player->clip < (player->id ? graph->take_count : graph->take_count + 1) &&
           isfinite((double)player->length + player->rate + player->weight) &&
           within(player->time, 0, player->id ? player->length * ROUNDING + FLT_MIN : 1e9);
}

static bool is_builtin(const sinew_graph *graph, const sinew_node_type *type) {
    for (uint32_t i = 0; i < graph->source.node_type_count; i++) {
        if (graph->source.node_types[i] == type) return false;
    }
    return true;
}

static bool node_is_sound(const sinew_graph *graph, const sinew_node *node, const void *state) {
    const sinew_player *players = state, *end = players + node->needs.players;
    for (const sinew_player *player = players; player < end; player++) {
        if (!player_is_sound(graph, player)) return false;
    }
    if (node->type->check_state) return node->type->check_state(node->definition, state);
    /* The other built-in types keep only floats. */
    size_t rest = node->needs.state_size - node->needs.players * sizeof *players;
    return !is_builtin(graph, node->type) || sn_all_finite(end, rest / sizeof(float));
}

static bool nodes_are_sound(audit *a, const sinew_node *top, const uint8_t *frame) {
    for (uint32_t i = top ? top->index : 0; top && i < top->end;) {
        const sinew_node *node = a->u.graph->nodes[i];
        const sn_machine *machine = sn_machine_of(node);
        const void *state = sn_state_of(node, frame);
        i = machine ? node->end : i + 1;
        if (!isfinite(sn_header_of(node, frame)->weight) ||
            !(machine ? machine_is_sound(a, machine, state)
                      : node_is_sound(a->u.graph, node, state)))
            return false;
    }
    return true;
}

static bool frames_are_sound(audit *a) {
    const sinew_graph *graph = a->u.graph;
    bool sound = nodes_are_sound(a, graph->root, sn_root_frame(&a->u));
    for (uint32_t i = 0; i < graph->cache_count; i++)
        sound &= nodes_are_sound(a, graph->caches[i].node, sn_root_frame(&a->u));
    for (uint32_t i = 0; i < a->u.state->slots_in_use; i++)
        sound &= (a->owned[i / 8] >> i % 8 & 1) ||
                 bytes_at_most(sn_slot(graph, a->u.state, i), sn_slot(graph, a->u.state, i + 1), 0);
    return sound && a->spare_used == a->u.state->spare_used &&
           a->spare_used <= graph->layout.spare_slots;
}

const char *sn_audit_state(const sinew_graph *graph, sn_state *state, const sn_guest_list *guests) {
    const sn_instance instance = {.graph = graph, .state = state};
    audit a = {sn_update_at_rest(&instance), .guests = guests};
    return !lists_fit(&a)            ? "its lists"
           : !clips_are_sound(&a)    ? "its clips"
           : !values_are_sound(&a)   ? "its parameters, place or settings"
           : !groups_are_sound(&a)   ? "its sync groups"
           : !windows_are_sound(&a)  ? "its windows"
           : !montages_are_sound(&a) ? "its montages"
           : !commands_are_sound(&a) ? "the states that it asks for"
           : !frames_are_sound(&a)   ? "its nodes"
                                     : NULL;
}
