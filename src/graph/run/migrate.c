/* Moves a character to another graph. Nodes are matched by identity, and all else by name. */
#include "graph/machine/machine.h"
#include "graph/montage/montage.h"
#include "graph/run/find.h"
#include "graph/run/history.h"
#include "graph/run/live.h"
#include "graph/run/notifies.h"
#include "pose/pose.h"

#include <string.h>

typedef struct migration {
    sinew_update to, from;
} migration;

int32_t sn_same_take(const sn_instance *to, const sn_instance *from, uint32_t number) {
    const sinew_graph *graph = to->graph;
    const sn_take *take = sn_take_numbered(from, number);
    if (number >= SN_FIRST_GUEST)
        return sn_skeletons_fit(take->clip->skeleton, to->mesh->skeleton) ? (int32_t)number
                                                                          : SINEW_NONE;
    if (number < graph->take_count && strcmp(graph->takes[number].name, take->name) == 0)
        return (int32_t)number;
    return sn_names_find(&SN_NAMES(graph->takes, graph->take_count), take->name);
}

static int32_t same_take(const migration *m, uint32_t number) {
    return sn_same_take(m->to.instance, m->from.instance, number);
}

static uint16_t same_state(const sn_machine *machine, const sn_machine *old, uint32_t state) {
    int32_t index = state == SN_NO_INDEX
                        ? SINEW_NONE
                        : sn_names_find(&machine->state_names, old->states[state].name);
    return index == SINEW_NONE || machine->states[index].conduit ? SN_NO_INDEX : (uint16_t)index;
}

static bool joins_the_same(const sn_transition *a, const sn_transition *b) {
    return strcmp(a->from, b->from) == 0 && strcmp(a->to, b->to) == 0;
}

/* Of several between the same states: the one with the same keys, or else the first. */
static uint16_t same_transition(const sn_machine *machine, const sn_machine *old, uint32_t link) {
    uint16_t found = SN_NO_INDEX;
    for (uint32_t i = 0; link != SN_NO_INDEX && i < machine->listed_transitions.count; i++) {
        const sn_transition *t = &machine->transitions[i], *before = &old->transitions[link];
        if (!joins_the_same(t, before)) continue;
        if (sn_item_hash(0, t->item) == sn_item_hash(0, before->item)) return (uint16_t)i;
        if (found == SN_NO_INDEX) found = (uint16_t)i;
    }
    return found;
}

static void move_nodes(migration *m, const sinew_node *top, uint8_t *frame,
                       const uint8_t *old_frame);

/* Serials alone would do, but that they come round again. */
static bool is_carried(const sn_activation *own, const sn_activation *before, uint16_t state) {
    return own->serial == before->serial && own->state == state;
}

/* Entries that are carried over lose their fading flag in the old state, so that ending what is
 * left there sends just the events that the new graph never will. */
static void move_machine(migration *m, const sn_machine *machine, sn_machine_state *s,
                         const sn_machine *old, sn_machine_state *old_s) {
    const sn_activation *current = sn_current_activation(&m->from, old_s);
    if (!current || same_state(machine, old, current->state) == SN_NO_INDEX) return;
    for (uint32_t i = 0; i < old_s->count; i++) {
        const sn_activation *before = sn_activation_at(&m->from, old_s, i);
        uint16_t state = same_state(machine, old, before->state);
        if (state == SN_NO_INDEX) continue;
        sn_entry_fade entry = old_s->entries[i];
        entry.from = same_state(machine, old, entry.from);
        entry.first_link = same_transition(machine, old, entry.first_link);
        entry.easing = (uint8_t)sn_fade_of(old, &old_s->entries[i]).curve.easing;
        entry.last_link = same_transition(machine, old, entry.last_link);
        entry.slot = SN_NO_INDEX;
        for (uint32_t k = 0; k < s->count; k++) {
            if (is_carried(sn_activation_at(&m->to, s, k), before, state))
                entry.slot = s->entries[k].slot;
        }
        if (s->count && entry.from != SN_NO_INDEX) {
            old_s->entries[i].flags = 0;
        } else {
            entry.flags &= (uint8_t)~SN_ENTRY_FADING;
            entry.duration = 0;
        }
        sn_activation *activation = sn_machine_push(&m->to, machine, s, entry, state);
        *activation = *before;
        activation->state = state;
    }
    for (uint32_t k = 0; k < s->count; k++) {
        sn_activation *activation = sn_activation_at(&m->to, s, k);
        for (uint32_t i = 0; sn_is_first_entry_of_slot(s, k) && i < old_s->count; i++) {
            const sn_activation *before = sn_activation_at(&m->from, old_s, i);
            if (is_carried(activation, before, same_state(machine, old, before->state)) &&
                sn_is_first_entry_of_slot(old_s, i))
                move_nodes(m, machine->states[activation->state].node, sn_frame_in(activation),
                           sn_frame_in(before));
        }
    }
    sn_machine_settle(&m->to, machine, s);
}

/* A player whose clip is gone keeps its phase, for whatever its node plays now. */
static void move_players(const migration *m, sinew_player *players, uint32_t count) {
    for (sinew_player *player = players; player < players + count; player++) {
        int32_t take = player->id ? same_take(m, player->clip) : 0;
        player->clip = take == SINEW_NONE ? 0 : (uint16_t)take;
        if (!m->to.graph->take_count) *player = (sinew_player){0};
    }
}

static bool in_the_same_frame(const sinew_node *a, const sinew_node *b) {
    if (!a->owner || !b->owner) return !a->owner && !b->owner;
    return a->owner->node->identity == b->owner->node->identity &&
           strcmp(a->owner->states[a->state].name, b->owner->states[b->state].name) == 0;
}

static void move_nodes(migration *m, const sinew_node *top, uint8_t *frame,
                       const uint8_t *old_frame) {
    for (uint32_t i = top ? top->index : 0; top && i < top->end;) {
        const sinew_node *node = m->to.graph->nodes[i],
                         *old = sn_graph_find_identity(m->from.graph, node->identity);
        const sn_machine *machine = sn_machine_of(node);
        i = machine ? node->end : i + 1;
        if (!old || old->type != node->type || !in_the_same_frame(node, old)) continue;
        if (machine) {
            move_machine(m, machine, sn_state_of(node, frame), sn_machine_of(old),
                         sn_state_of(old, old_frame));
        } else if (old->needs.state_size == node->needs.state_size &&
                   old->needs.players == node->needs.players) {
            memcpy(sn_state_of(node, frame), sn_state_of(old, old_frame), node->needs.state_size);
            move_players(m, sn_state_of(node, frame), node->needs.players);
        } else {
            continue;
        }
        *sn_header_of(node, frame) = *sn_header_of(old, old_frame);
    }
}

static void move_values(const migration *m) {
    const sinew_graph *graph = m->to.graph, *old = m->from.graph;
    for (uint32_t i = 0; i < graph->param_count; i++) {
        const sn_param *param = &graph->params[i];
        int32_t index = sn_names_find(&old->param_names, param->name);
        if (index == SINEW_NONE || old->params[index].type != param->type) continue;
        memcpy(m->to.state->params + param->offset,
               m->from.state->params + old->params[index].offset, param->size * sizeof(float));
    }
    float *curves = sn_part(m->to.state, graph->layout.curves);
    for (uint32_t i = 0; i < graph->curves.count; i++) {
        int32_t index = sn_same_name(&old->curves, &graph->curves, i);
        if (index != SINEW_NONE)
            curves[i] = ((const float *)sn_part(m->from.state, old->layout.curves))[index];
    }
    sn_warp_target *targets = sn_part(m->to.state, graph->layout.targets);
    for (uint32_t i = 0; i < graph->targets.count; i++) {
        int32_t index = sn_same_name(&old->targets, &graph->targets, i);
        if (index != SINEW_NONE)
            targets[i] =
                ((const sn_warp_target *)sn_part(m->from.state, old->layout.targets))[index];
    }
    if (graph->motion_mode != old->motion_mode)
        m->to.state->motion_mode = (uint8_t)graph->motion_mode;
}

static void move_sync_groups(const migration *m) {
    const sinew_graph *graph = m->to.graph, *old = m->from.graph;
    for (uint32_t i = 0; i < graph->sync_groups.count; i++) {
        int32_t index = sn_same_name(&old->sync_groups, &graph->sync_groups, i);
        const sn_sync_group *before =
            index == SINEW_NONE
                ? NULL
                : (const sn_sync_group *)sn_part(m->from.state, old->layout.groups) + index;
        if (!before || !before->stamp) continue;
        int32_t source = before->of_montage
                             ? sn_names_find(&SN_NAMES(graph->montages, graph->montage_count),
                                             old->montages[before->source].name)
                             : same_take(m, before->source);
        if (source == SINEW_NONE) continue;
        sn_sync_group *group = (sn_sync_group *)sn_part(m->to.state, graph->layout.groups) + i;
        *group = *before;
        group->source = (uint16_t)source;
    }
}

static void move_overrides(const migration *m) {
    const sn_instance *to = m->to.instance, *from = m->from.instance;
    for (uint32_t i = 0; i < from->graph->take_count; i++) {
        uint32_t with = sn_overridden(from, i);
        if (with == i) continue;
        int32_t own = same_take(m, i), other = same_take(m, with);
        if (own != SINEW_NONE && other != SINEW_NONE &&
            sn_take_numbered(to, (uint32_t)other)->kind == to->graph->takes[own].kind)
            sn_overrides(to)[own] = (uint16_t)(other + 1);
    }
}

static const sn_machine *same_machine(const sinew_graph *graph, const sn_machine *machine) {
    const sinew_node *node = sn_graph_find_identity(graph, machine->node->identity);
    return node ? sn_machine_of(node) : NULL;
}

static void move_commands(const migration *m) {
    for (uint32_t i = 0; i < m->from.graph->machine_count; i++) {
        const sn_machine *old = m->from.graph->machines[i],
                         *machine = same_machine(m->to.graph, old);
        sn_command command = *sn_command_for(&m->from, old);
        if (!machine || !command.given) continue;
        command.state = same_state(machine, old, command.state);
        if (command.state != SN_NO_INDEX) *sn_command_for(&m->to, machine) = command;
    }
}

static void move_snapshots(const sn_instance *to, const sn_instance *from) {
    for (uint32_t i = 0; to->mesh->hash == from->mesh->hash && i < to->graph->snapshots.count;
         i++) {
        int32_t old = sn_same_name(&from->graph->snapshots, &to->graph->snapshots, i);
        if (old != SINEW_NONE) sn_pose_copy(to->snapshots[i], from->snapshots[old]);
    }
}

static void move_captures(const sn_instance *to, const sn_instance *from) {
    const sn_interned *sources = &to->graph->live_sources;
    for (uint32_t i = 0;
         sn_graph_mesh(to->graph)->hash == sn_graph_mesh(from->graph)->hash && i < sources->count;
         i++) {
        int32_t old = sn_same_name(&from->graph->live_sources, sources, i);
        if (old != SINEW_NONE)
            memcpy(sn_live_at(to, i), sn_live_at(from, (uint32_t)old), sn_live_size(to->graph));
    }
}

void sn_instance_migrate(sn_instance *to, sn_instance *from) {
    sn_instance_init(to, 0);
    memcpy(to->state, from->state, sizeof(sn_state));
    to->state->view.montages_stay = false;
    to->state->spare_used = to->state->slots_in_use = 0;
    to->state->view.lod = (uint8_t)sn_min_u32(from->state->view.lod, to->graph->lods.count - 1);
    migration m = {sn_update_at_rest(to), sn_update_at_rest(from)};
    move_values(&m);
    move_overrides(&m);
    move_commands(&m);
    move_sync_groups(&m);
    sn_migrate_shows(&m.to, &m.from);
    sn_migrate_windows(&m.to, &m.from);
    move_nodes(&m, to->graph->root, m.to.flow.frame, m.from.flow.frame);
    for (uint32_t i = 0; i < to->graph->cache_count; i++)
        move_nodes(&m, to->graph->caches[i].node, m.to.flow.frame, m.from.flow.frame);
    sn_migrate_history(to, from);
    move_snapshots(to, from);
    move_captures(to, from);
    sn_instance_wind_down(from, SINEW_REASON_REPLACED);

    /* Pushing entries drew serials that their activations did not keep. */
    to->state->serial = from->state->serial;
}

sinew_result sn_instance_check_edit(const sn_instance *instance, const sinew_graph *graph,
                                    sinew_error *error) {
    sinew_update u = sn_update_at_rest(instance);
    for (uint32_t i = 0; i < u.graph->machine_count; i++) {
        const sn_machine *old = u.graph->machines[i], *machine = same_machine(graph, old);
        const uint8_t *frame = sn_frame_of(&u, old->node);
        const sn_machine_state *s = frame ? sn_state_of(old->node, frame) : NULL;
        for (uint32_t k = 0; s && k < s->count; k++) {
            uint32_t state = sn_activation_at(&u, s, k)->state;
            if ((s->entries[k].flags & SN_ENTRY_SPENT) ||
                (machine && same_state(machine, old, state) != SN_NO_INDEX))
                continue;
            return FAIL(
                error, BUSY,
                "state \"%s\" of \"%s\" is playing, so it cannot be removed; leave it first",
                old->states[state].name, old->node->name);
        }
    }
    return SINEW_OK;
}
