/* Building a state machine. The rest of it is in graph/machine/. */
#include "graph/build/compiler.h"
#include "graph/build/tables.h"
#include "graph/expression.h"
#include "graph/machine/machine.h"

#include <string.h>

#define OWNER sn_transition
static const sinew_field transition_fields[] = {
    FIELD(from, TEXT, "A state, or \"*\" for any. Those from any state are tried first.",
          .flags = REQUIRED),
    FIELD(to, TEXT, "A state.", .flags = REQUIRED),
    FIELD(when, INPUT, "The condition. The triggers that it mentions are spent when it fires.",
          .flags = SN_FIELD_CONDITION, .fallback = 1),
    FIELD(at_end, FLAG, "Also wait until the state's heaviest clip has at most the duration left."),
    FIELD(exit_time, NUMBER, "Also wait until that clip has covered this many of its lengths.",
          .fallback = -1, SECONDS),
    FADE_FIELDS,
    FIELD(relative, FLAG, "The duration is a share of that clip's length."),
    FIELD(offset, NUMBER, "Seconds into the target's clips to start at.", .fallback = -1, SECONDS),
    FIELD(priority, INTEGER, "Lower numbers are tried first, and equal ones in the order written."),
    FIELD(reenter, FLAG,
          "It may fire when its target is the current state, which then fades into itself."),
    FIELD(interruption, CHOICE,
          "Whose transitions are tested while it fades, after those from any state.",
          .choices = "target|source|source_first|target_first|none"),
    FIELD(ordered, FLAG, "Of the source's, only those that rank before it may interrupt it."),
    {0}};
#undef OWNER

#define OWNER sn_machine
static const sinew_field fields[] = {
    KEYED_FIELD("states", nodes, NODE, "Each state's node, by name.",
                .flags = SINEW_FIELD_MAP | REQUIRED | SN_FIELD_STATES, .min_items = 1),
    FIELD(start, TEXT, "The state that it starts in. By default, the first."),
    KEYED_FIELD("transitions", listed_transitions, OBJECT, "The ways from state to state.",
                .flags = SINEW_FIELD_LIST, OF(sn_transition, transition_fields),
                .max_items = SN_NO_INDEX - 1),
    FIELD(max_transitions, INTEGER, "How many may fire in one update.", .fallback = 3, .min = 1,
          .max = SN_MOST_CHAINED),
    FIELD(max_active, INTEGER, "How many fades may overlap. One more drops the oldest.",
          .fallback = 8, .min = 2, .max = SN_MOST_ACTIVE),
    FIELD(keep_state, FLAG,
          "When it gains weight again, go on from where it was rather than from the start."),
    FIELD(skip_first_fade, FLAG, "Transitions in its first update are instant."),
    {0}};

static void list_states(sinew_build *b, const sn_machine *m, sn_state_info *states) {
    uint32_t conduits = 0;
    for (uint32_t i = 0; i < m->nodes.count; i++) {
        const sinew_node *node = ((const sinew_node *const *)m->nodes.items)[i];
        states[i] = (sn_state_info){m->nodes.names[i], node, .resume = node && node->resume,
                                    .final = node && node->final};
        if (!states[i].name[0] || strcmp(states[i].name, "*") == 0)
            sinew_build_fail(b, "states", "a state cannot be named \"%s\"", states[i].name);
        if (!node || node->type != &sn_conduit_node) continue;
        states[i].conduit = node->definition;
        states[i].conduit_index = (uint16_t)conduits++;
    }
    if (conduits > SN_MOST_CONDUITS)
        sinew_build_fail(b, "states", "it has more conduits than the limit of %d",
                         SN_MOST_CONDUITS);
}

static uint16_t find_state(sinew_build *b, const sn_machine *m, const sinew_item *name) {
    if (!sinew_item_text(name)) return 0;
    int32_t index = sn_look_up(b, name, &m->state_names, "state", name->text);
    return index == SINEW_NONE ? 0 : (uint16_t)index;
}

static uint16_t find_source(sinew_build *b, const sn_machine *m, const sinew_item *name) {
    const char *text = sinew_item_text(name);
    if (!text) return 0;
    if (strcmp(text, "*") == 0) return SN_NO_INDEX;
    bool means_any = !strcmp(text, "any") || !strcmp(text, "Any") || !strcmp(text, "all");
    if (!means_any || sn_names_find(&m->state_names, text) != SINEW_NONE)
        return find_state(b, m, name);
    sn_refuse(b, name, SINEW_ERROR_NOT_FOUND, "no state named \"%s\"; write \"*\" for any state",
              text);
    return 0;
}

static bool has_player(const sinew_graph *graph, const sinew_node *top) {
    for (uint32_t i = top ? top->index : 0; top && i < top->end; i++) {
        if (graph->nodes[i]->needs.players) return true;
    }
    return false;
}

static void sort_transitions(sinew_build *b, sn_machine *m, sn_state_info *states) {
    uint32_t count = m->listed_transitions.count;
    sn_transition *listed = (sn_transition *)m->listed_transitions.items,
                  *sorted = SN_PILE_NEW(b->pile, sn_transition, count);
    sn_ranked *order = SN_PILE_NEW(&b->scratch, sn_ranked, count);
    if (!sorted || !order) return;
    EACH_ITEM(item, count ? sinew_item_get(m->node->item, "transitions") : NULL) {
        sn_transition *t = &listed[item->index];
        t->item = item;
        t->source = find_source(b, m, sinew_item_get(item, "from"));
        t->target = find_state(b, m, sinew_item_get(item, "to"));
        t->waits_for_clip = t->at_end || t->exit_time >= 0 || sn_waits_for_clip(t->when.code);
        if (t->waits_for_clip && !b->error_count && t->source != SN_NO_INDEX &&
            !states[t->source].conduit && !has_player(b->graph, states[t->source].node))
            sn_warn(b, item, "it waits for a clip, but \"%s\" plays none of its own", t->from);
        const sn_code *code = t->when.code;
        t->negated = code && code->op == SN_NOT && code->first->op == SN_PARAM;
        t->flag = t->negated ? code->first->index + 1 : t->when.param;
        sn_check_fade(b, item, &t->fade);
        order[item->index] = (sn_ranked){
            (uint64_t)t->source << 32 | ((uint32_t)t->priority ^ 1u << 31), item->index};
    }
    sn_sort(order, count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = listed[order[i].index];
        sn_range *range =
            sorted[i].source == SN_NO_INDEX ? &m->from_any : &states[sorted[i].source].ways_out;
        if (!range->end) range->first = (uint16_t)i;
        range->end = (uint16_t)(i + 1);
    }
    m->transitions = sorted;
}

/* A machine with no transitions is there to be played from code. */
static void warn_of_unreachable(sinew_build *b, const sn_machine *m) {
    bool *reached = SN_PILE_NEW(&b->scratch, bool, m->nodes.count);
    sn_range *pending = SN_PILE_NEW(&b->scratch, sn_range, m->nodes.count + 1);
    if (!reached || !pending || !m->transitions || !m->listed_transitions.count) return;
    uint32_t count = 0;
    reached[m->entry] = true;
    pending[count++] = m->from_any;
    pending[count++] = m->states[m->entry].ways_out;
    while (count) {
        for (sn_range range = pending[--count]; range.first < range.end; range.first++) {
            uint32_t target = m->transitions[range.first].target;
            if (!reached[target]) pending[count++] = m->states[target].ways_out;
            reached[target] = true;
        }
    }
    EACH_ITEM(state, sinew_item_get(m->node->item, "states")) {
        if (!reached[state->index])
            sn_warn(b, state,
                    "this state is unreachable: no transitions lead to it from the start");
    }
}

static void reserve(sinew_build *b, sn_machine *m, sinew_node_needs *needs) {
    uint32_t active = (uint32_t)m->max_active;
    needs->state_size = (uint32_t)(sizeof(sn_machine_state) + active * sizeof(sn_entry_fade));
    m->slots = sn_sum_of(1, b->at.states.slots);
    b->frame.slots = sn_sum_of(b->frame.slots, m->slots);
    b->frame.spare_slots = sn_sum_of(b->frame.spare_slots,
                                     (uint64_t)(active - 1) * m->slots + b->at.states.spare_slots);
    sn_room room = sn_room_for_fade(b->graph);
    room.events = 4 * (uint32_t)m->max_transitions + active + 1;
    sn_room_add(&b->frame.room, room, 1);

    sn_machine **listed;
    m->index = b->graph->machine_count;
    SN_APPEND(listed, b->pile, b->graph->machines, b->graph->machine_count);
    if (listed) *listed = m;
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    sn_machine *m = definition;
    m->node = b->at.node;
    if (!m->node->name) sinew_build_fail(b, NULL, "\"name\" is missing");
    sn_state_info *states = SN_PILE_NEW(b->pile, sn_state_info, m->nodes.count);
    if (!states || !m->nodes.count) return;
    uint32_t errors = b->error_count;
    list_states(b, m, states);
    m->states = states;
    m->state_names = SN_NAMES(states, m->nodes.count);
    sinew_error cause;
    if (errors == b->error_count &&
        !sn_passes(b, m->node->item,
                   sn_names_index(&m->state_names, "state", &b->graph->asset.arena, &cause),
                   &cause))
        return;
    m->entry = find_state(b, m, sinew_item_get(m->node->item, "start"));
    sort_transitions(b, m, states);
    if (!b->at.own_errors) warn_of_unreachable(b, m);
    reserve(b, m, needs);
    b->at.node->run = sn_machine_shortcut;
}

const sinew_node_type sn_machine_node = {
    .name = "state_machine",
    .help = "Plays one of its states, and fades between them by its transitions. It needs a name.",
    .fields = fields,
    .definition_size = sizeof(sn_machine),
    .flags = SINEW_NODE_BLENDS | SN_NODE_FADES | SN_NODE_TOLERANT,
    .build = build,
    .update = sn_machine_update};
