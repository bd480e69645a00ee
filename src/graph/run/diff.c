/* Says where two states of one graph differ, to track a desync down. */
#include "graph/machine/machine.h"
#include "graph/montage/montage.h"
#include "graph/run/copy.h"
#include "graph/run/notifies.h"

#include <string.h>

typedef struct differ {
    sinew_update a, b;
    sn_text *text;
} differ;

static bool differs(const differ *d, size_t offset, size_t size) {
    return memcmp(sn_part(d->a.state, (uint32_t)offset), sn_part(d->b.state, (uint32_t)offset),
                  size) != 0;
}

static void diff_part(const differ *d, size_t offset, size_t end, const char *what) {
    if (differs(d, offset, end - offset)) sn_write(d->text, "%s\n", what);
}

static void name_node(const differ *d, const sinew_node *node) {
    char path[256];
    sinew_item_path(node->item, path, sizeof path);
    sn_write(d->text, "node %s (%s", path, node->type->name);
    if (node->name) sn_write(d->text, " \"%s\"", node->name);
    sn_write(d->text, ")");
}

static void diff_nodes(const differ *d, const sinew_node *top, const uint8_t *a, const uint8_t *b);

static void diff_machine(const differ *d, const sn_machine *m, const sn_machine_state *a,
                         const sn_machine_state *b) {
    const sn_activation *one = sn_current_activation(&d->a, a),
                        *other = sn_current_activation(&d->b, b);
    bool same = a->count == b->count && memcmp(a, b, m->node->needs.state_size) == 0;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = memcmp((const void *)sn_activation_at(&d->a, a, i),
                      (const void *)sn_activation_at(&d->b, b, i), sizeof *one) == 0;
    if (!same) {
        name_node(d, m->node);
        sn_write(d->text, ": in \"%s\" for %.9g s, and in \"%s\" for %.9g s\n",
                 one ? m->states[one->state].name : "", one ? one->time : 0,
                 other ? m->states[other->state].name : "", other ? other->time : 0);
    }
    for (uint32_t i = 1; i <= a->count && i <= b->count; i++) {
        one = sn_activation_at(&d->a, a, a->count - i);
        other = sn_activation_at(&d->b, b, b->count - i);
        if (one->state == other->state)
            diff_nodes(d, m->states[one->state].node, sn_frame_in(one), sn_frame_in(other));
    }
}

static void diff_nodes(const differ *d, const sinew_node *top, const uint8_t *a, const uint8_t *b) {
    for (uint32_t i = top ? top->index : 0; top && i < top->end;) {
        const sinew_node *node = d->a.graph->nodes[i];
        const sn_machine *machine = sn_machine_of(node);
        i = machine ? node->end : i + 1;
        if (machine) {
            diff_machine(d, machine, sn_state_of(node, a), sn_state_of(node, b));
        } else if (memcmp(sn_state_of(node, a), sn_state_of(node, b), node->needs.state_size) !=
                   0) {
            name_node(d, node);
            const sinew_player *one = sn_state_of(node, a), *other = sn_state_of(node, b);
            if (node->needs.players)
                sn_write(d->text, ": at %.9g s and at %.9g s", one->time, other->time);
            sn_write(d->text, "\n");
        }
    }
}

static void diff_shows(const differ *d) {
    const sn_instance *a = d->a.instance, *b = d->b.instance;
    for (uint32_t i = 0; i < sn_max_u32(sn_show_count(a), sn_show_count(b)); i++) {
        if (!differs(d, a->graph->layout.shows + i * a->graph->layout.show_size,
                     a->graph->layout.show_size))
            continue;
        for (int k = 0; k < 2; k++) {
            const sn_instance *own = k ? b : a;
            sinew_montage_info info = i < sn_show_count(own)
                                          ? sn_describe_show(own, sn_show_at(own, i))
                                          : (sinew_montage_info){0};
            sn_write(d->text, k ? ", and " : "montage: ");
            if (info.name)
                sn_write(d->text, "\"%s\" at %.9g s with weight %g", info.name, info.time,
                         (double)info.weight);
            if (!info.name) sn_write(d->text, "none");
        }
        sn_write(d->text, "\n");
    }
}

void sn_diff_states(const sn_instance *a, const sn_instance *b, sn_text *text) {
    const differ d = {sn_update_at_rest(a), sn_update_at_rest(b), text};
    const sinew_graph *graph = a->graph;
    const sn_layout *layout = &graph->layout;
    size_t length = text->length;
    if (a->state->updates != b->state->updates)
        sn_write(text, "updates: %u and %u\n", a->state->updates, b->state->updates);
    for (uint32_t i = 0; i < graph->param_count; i++) {
        const sn_param *param = &graph->params[i];
        if (!differs(&d, sizeof(sn_state) + param->offset * sizeof(float),
                     param->size * sizeof(float)))
            continue;
        sn_write(text, "parameter \"%s\"", param->name);
        if (param->size == 1)
            sn_write(text, ": %.9g and %.9g", (double)a->state->params[param->offset],
                     (double)b->state->params[param->offset]);
        sn_write(text, "\n");
    }
    diff_part(&d, offsetof(sn_state, world), offsetof(sn_state, motion), "transform");
    diff_part(&d, offsetof(sn_state, motion), offsetof(sn_state, owed),
              "root motion that has not been taken");
    diff_part(&d, offsetof(sn_state, owed), offsetof(sn_state, random),
              "time owed for skipped frames");
    diff_part(&d, offsetof(sn_state, random), offsetof(sn_state, stamp), "random numbers");
    diff_part(&d, offsetof(sn_state, rate), sizeof(sn_state), "rate, pause or root motion mode");
    diff_part(&d, layout->overrides, layout->targets, "clip overrides");
    diff_part(&d, layout->targets, layout->curves, "warp targets");
    diff_part(&d, layout->curves, layout->groups, "curves that expressions read");
    diff_part(&d, layout->groups, layout->commands, "sync groups");
    diff_part(&d, layout->commands, layout->latched, "states asked for but not yet entered");
    diff_part(&d, layout->latched, layout->live, "what custom nodes latched");
    diff_part(&d, layout->live, layout->stage, "live captures");
    diff_nodes(&d, graph->root, d.a.flow.frame, d.b.flow.frame);
    for (uint32_t i = 0; i < graph->cache_count; i++)
        diff_nodes(&d, graph->caches[i].node, d.a.flow.frame, d.b.flow.frame);
    diff_shows(&d);
    diff_part(&d, layout->windows, layout->shows, "open windows");
    if (text->length == length)
        diff_part(&d, offsetof(sn_state, world), layout->size,
                  "how much has started so far, or which nodes had weight");
}
