/* The debug dump: what the last update did, and what holds each transition back. */
#include "graph/machine/machine.h"
#include "graph/montage/montage.h"
#include "graph/run/notifies.h"
#include "graph/run/players.h"

#include <string.h>

typedef struct dumper {
    sinew_update u;
    sn_running machine; /* Whose conditions are being read. */
    sinew_dump_fn write;
    void *user;
    char buffer[1024];
    sn_text text;
} dumper;

static void flush(dumper *d, sinew_dump_line line) {
    line.text = d->buffer;
    if (!line.detail) line.detail = "";
    d->write(&line, d->user);
    d->text = sn_text_in(d->buffer, sizeof d->buffer);
}

/* Where the next text will go. */
static const char *end_of_line(const dumper *d) {
    return d->buffer + strlen(d->buffer);
}

static void dump_params(dumper *d) {
    for (uint32_t i = 0; i < d->u.graph->param_count; i++) {
        const sn_param *param = &d->u.graph->params[i];
        const float *values = d->u.state->params + param->offset;
        sn_write(&d->text, "param %s =", param->name);
        if (param->type == SINEW_PARAM_BOOL || param->type == SINEW_PARAM_TRIGGER) {
            sn_write(&d->text, values[0] != 0 ? " true" : " false");
        } else {
            for (uint32_t k = 0; k < param->size; k++) sn_write(&d->text, " %g", (double)values[k]);
        }
        flush(d, (sinew_dump_line){SINEW_DUMP_PARAM, 0, SINEW_NONE, .name = param->name,
                                   .item = param->item});
    }
}

static void dump_players(dumper *d, const sinew_node *node, const sinew_player *players,
                         uint32_t depth) {
    for (const sinew_player *player = players; player < players + node->needs.players; player++) {
        if (!player->id) continue;
        const sn_take *own = &d->u.graph->takes[player->clip],
                      *take = sn_take_for(d->u.instance, player->clip);
        sinew_player_info info = sn_describe_player(d->u.instance, player);
        sn_write(&d->text, "plays \"%s\"", take->name);
        if (take != own) sn_write(&d->text, " for \"%s\"", own->name);
        sn_write(&d->text, "  weight %.3f  at %.3f of %.3f s  rate %.3g", (double)info.weight,
                 info.time, take->length, (double)player->rate);
        if (info.laps) sn_write(&d->text, "  lap %d", info.laps);
        if (info.finished) sn_write(&d->text, "  finished");
        flush(d, (sinew_dump_line){SINEW_DUMP_CLIP, depth, (int32_t)node->index, info.weight,
                                   info.time, .name = take->name, .duration = take->length});
    }
}

static void dump_transitions(dumper *d, const sn_machine *m, const sn_machine_state *s,
                             sn_range range, uint32_t depth) {
    for (uint32_t i = range.first; i < range.end; i++) {
        const sn_transition *t = &m->transitions[i];
        sn_write(&d->text, "%s -> %s: ", t->from, t->to);
        const char *why = end_of_line(d);
        sn_explain_transition(&d->u, m, s, i, &d->text);
        flush(d, (sinew_dump_line){SINEW_DUMP_TRANSITION, depth, (int32_t)m->node->index,
                                   .name = t->to, .item = t->item, .detail = why});
    }
}

static void dump_node(dumper *d, const sinew_node *node, uint8_t *frame, uint32_t depth);

static void dump_machine(dumper *d, const sn_machine *m, uint8_t *frame, uint32_t depth) {
    const sn_machine_state *s = sn_state_of(m->node, frame);
    const sn_activation *current = sn_current_activation(&d->u, s);
    for (uint32_t i = 0; i < s->count; i++) {
        const sn_activation *activation = sn_activation_at(&d->u, s, i);
        if (!sn_is_first_entry_of_slot(s, i)) continue;
        const sn_state_info *state = &m->states[activation->state];
        const sn_entry_fade *entry = &s->entries[activation == current ? s->count - 1 : i];
        float weight = sn_header_of(m->node, frame)->weight * activation->weight;
        sn_write(&d->text, "state \"%s\"  weight %.3f  for %.3f s  %s", state->name, (double)weight,
                 activation->time,
                 activation == current                         ? "current"
                 : activation->flags & SN_ACTIVATION_PLAYS_OUT ? "playing out"
                                                               : "cancelled");
        bool fading = entry->flags & SN_ENTRY_FADING;
        if (fading)
            sn_write(&d->text, "  fade %.3f of %.3f s", entry->elapsed, (double)entry->duration);
        flush(d, (sinew_dump_line){SINEW_DUMP_STATE, depth, (int32_t)m->node->index, weight,
                                   activation->time, .name = state->name,
                                   .item = entry->first_link == SN_NO_INDEX
                                               ? NULL
                                               : m->transitions[entry->first_link].item,
                                   .duration = fading ? entry->duration : 0,
                                   .faded = fading ? entry->elapsed : 0,
                                   .current = activation == current});
        dump_node(d, state->node, sn_frame_in(activation), depth + 1);
    }
    d->machine.node = m->node;
    d->u.flow.frame = frame;
    if (!current) {
        dump_transitions(d, m, s, m->states[m->entry].ways_out, depth);
        return;
    }
    sn_range own = m->states[current->state].ways_out;
    dump_transitions(d, m, s, m->from_any, depth);
    dump_transitions(d, m, s, own, depth);
    sn_candidates lists[3];
    for (uint32_t i = sn_list_candidates(&d->u, m, s, lists); i-- > 1;) {
        if (lists[i].source->state != current->state)
            dump_transitions(d, m, s, lists[i].range, depth);
    }
}

static void dump_node(dumper *d, const sinew_node *node, uint8_t *frame, uint32_t depth) {
    if (!node || !sn_is_live(&d->u, sn_header_of(node, frame))) return;
    float weight = sn_header_of(node, frame)->weight;
    if (node->item->key &&
        (!node->parent ? node != d->u.graph->root : !sn_machine_of(node->parent)))
        sn_write(&d->text, node->parent ? "%s: " : "cached pose \"%s\": ", node->item->key);
    sn_write(&d->text, "%s", node->type->name);
    if (node->name) sn_write(&d->text, " \"%s\"", node->name);
    sn_write(&d->text, "  weight %.3f", (double)weight);
    char detail[256] = "";
    if (node->type->describe)
        node->type->describe(node->definition, sn_state_of(node, frame), detail, sizeof detail);
    if (detail[0]) sn_write(&d->text, "  %s", detail);
    flush(d, (sinew_dump_line){SINEW_DUMP_NODE, depth, (int32_t)node->index, weight,
                               .name = node->type->name, .item = node->item, .detail = detail});

    dump_players(d, node, sn_state_of(node, frame), depth + 1);
    if (sn_machine_of(node)) {
        dump_machine(d, sn_machine_of(node), frame, depth + 1);
        return;
    }
    for (uint32_t i = node->index + 1; i < node->end; i = d->u.graph->nodes[i]->end)
        dump_node(d, d->u.graph->nodes[i], frame, depth + 1);
}

static void dump_montages_and_windows(dumper *d) {
    static const char *const phases[] = {"", "blending in", "playing", "blending out"};
    const sn_instance *instance = d->u.instance;
    for (uint32_t i = 0; i < sn_show_count(instance); i++) {
        sinew_montage_info info = sn_describe_show(instance, sn_show_at(instance, i));
        sn_write(&d->text, "montage \"%s\"  weight %.3f  at %.3f of %.3f s  rate %.3g", info.name,
                 (double)info.weight, info.time, info.duration, (double)info.rate);
        if (info.section[0]) sn_write(&d->text, "  section \"%s\"", info.section);
        sn_write(&d->text, "  %s%s%s", phases[info.phase], info.paused ? "  paused" : "",
                 info.interrupted ? "  interrupted" : "");
        flush(d, (sinew_dump_line){SINEW_DUMP_MONTAGE, 0, SINEW_NONE, info.weight, info.time,
                                   .name = info.name});
    }
    for (uint32_t i = 0; i < sn_windows_on_record(instance); i++) {
        const sn_window *window = &sn_windows(instance)[i];
        const sn_notify *notify =
            sn_notify_of(instance, window->of_montage, window->source, window->index);
        if (window->status != SN_WINDOW_OPEN) continue;
        sn_write(&d->text, "window \"%s\" of \"%s\"  from %.3f to %.3f s", notify->name,
                 sn_source_name(instance, window->of_montage, window->source), notify->time,
                 notify->time + notify->duration);
        flush(d, (sinew_dump_line){SINEW_DUMP_WINDOW, 0, SINEW_NONE, 0, notify->time,
                                   .name = notify->name, .item = notify->item});
    }
}

static void write_operands(dumper *d, const sinew_op *op) {
    const sinew_graph *graph = d->u.graph;
    if (op->kind == SINEW_OP_CLIP) {
        sn_write(&d->text, " \"%s\" at %.3f s", sinew_clip_name(op->source), op->time);
    } else if (op->kind == SINEW_OP_MERGE || op->kind == SINEW_OP_MODIFY) {
        const char *name = ((const sinew_call *)op->source)->operation->name;
        sn_write(&d->text, " by %s", name ? name : "a call");
    } else if (op->kind >= SINEW_OP_STORE) {
        sn_write(&d->text, " \"%s\"",
                 op->flags < graph->cache_count ? graph->caches[op->flags].name : "");
    } else if (op->flags & SINEW_OP_MODEL_SPACE) {
        sn_write(&d->text, " in model space");
    }
    for (uint32_t i = 0; op->source && i < graph->mask_count; i++) {
        if (op->source == graph->masks[i].mask)
            sn_write(&d->text, " under \"%s\"", graph->masks[i].name);
    }
    if (op->kind != SINEW_OP_BEGIN && op->kind != SINEW_OP_STORE && op->kind != SINEW_OP_SUBTRACT)
        sn_write(&d->text, "  weight %.3f", (double)op->weight);
}

static void dump_plan(dumper *d) {
    static const char *const names[] = {"",       "clip",  "pose", "reference", "begin",
                                        "end",    "layer", "add",  "subtract",  "merge",
                                        "modify", "store", "load"};
    const sn_instance *instance = d->u.instance;
    uint32_t depth = 0;
    for (const sinew_op *op = instance->ops; op < instance->ops + instance->op_count; op++) {
        depth -=
            op->kind > SINEW_OP_BEGIN && op->kind != SINEW_OP_MODIFY && op->kind != SINEW_OP_LOAD;
        sn_write(&d->text, "%s", names[op->kind]);
        write_operands(d, op);
        flush(d, (sinew_dump_line){SINEW_DUMP_OP, depth, SINEW_NONE, op->weight, op->time,
                                   .name = names[op->kind]});
        depth += op->kind == SINEW_OP_BEGIN;
    }
}

static void dump_warning(dumper *d, const char *name, uint32_t count, const char *what) {
    if (!count) return;
    sn_write(&d->text, "warning: %s: %u", what, count);
    flush(d, (sinew_dump_line){SINEW_DUMP_WARNING, 0, SINEW_NONE, .name = name,
                               .detail = d->buffer + strlen("warning: ")});
}

void sn_instance_dump(const sn_instance *instance, sinew_dump_fn write, void *user) {
    dumper d = {.u = sn_update_at_rest(instance), .write = write, .user = user};
    d.u.running = &d.machine;
    d.text = sn_text_in(d.buffer, sizeof d.buffer);
    const sinew_graph *graph = instance->graph;
    const sn_state *state = instance->state;
    dump_params(&d);
    dump_node(&d, graph->root, sn_root_frame(&d.u), 0);
    for (uint32_t i = 0; i < graph->cache_count; i++)
        dump_node(&d, graph->caches[graph->cache_order[i]].node, sn_root_frame(&d.u), 0);
    dump_montages_and_windows(&d);
    dump_plan(&d);
    dump_warning(&d, "inertial_cuts", state->inertial_cuts,
                 "inertial switches that were cuts, with no inertial node above them");
    dump_warning(&d, "early_drops", state->early_drops,
                 "states and montages dropped in mid-fade for lack of room");
    dump_warning(&d, "broken_plans", state->broken_plans,
                 "updates in which a custom node broke the plan");
    dump_warning(&d, "cut_steps", state->cut_steps,
                 "montage steps cut short after too many section changes");
    dump_warning(&d, "bad_branches", state->bad_branches,
                 "branches to sections that are not there");
    dump_warning(&d, "dropped_events", state->dropped_events, "events dropped for lack of room");
}
