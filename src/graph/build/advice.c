/* Warnings for a graph that has no errors, but cannot do what it seems to ask. */
#include "base/motion_maths.h"
#include "graph/build/compiler.h"
#include "graph/machine/machine.h"
#include "graph/montage/montage.h"
#include "graph/nodes/nodes.h"
#include "pose/probe.h"

#include <string.h>

/* Shares of the model's size. */
#define LEAST_MOTION 1e-3
#define LEAST_TRAVEL 0.05

static bool gives_motion(const sn_travel *travel, double size) {
    const sn_travel_key *first = travel->keys;
    for (const sn_travel_key *key = first; key < first + travel->key_count; key++) {
        sinew_quat turn = sn_quat_between(key->rotation, first->rotation);
        if (sn_distance(key->translation, first->translation) > LEAST_MOTION * size ||
            sn_length(turn.x, turn.y, turn.z) > LEAST_MOTION)
            return true;
    }
    return false;
}

/* Whether its pose ends somewhere else on the ground than it starts. */
static bool travels_in_pose(sinew_build *b, const sn_take *take) {
    if (take->travel || take->kind != SN_FULL_POSE) return false;
    const sinew_mesh *mesh = sn_graph_mesh(b->graph);
    sn_work work = sn_work_begin(sn_asset_allocator(b->graph));
    sn_probe probe;
    sinew_result result = sn_probe_open(&probe, mesh, take->clip, &work.scratch, NULL);
    bool travels = false;
    for (int32_t bone = 0; !result && bone < (int32_t)mesh->bones.count; bone++) {
        if (!sn_probe_moves(&probe, bone, SN_TRANSLATION)) continue;
        sinew_vec3 way = sn_subtract(sn_probe_model(&probe, bone, take->length).translation,
                                     sn_probe_model(&probe, bone, 0).translation);
        travels = sn_length(way.x, 0, way.z) > LEAST_TRAVEL * mesh->size;
        break;
    }
    sn_probe_close(&probe);
    b->scratch.failed |= sn_work_end(&work, result) == SINEW_ERROR_OUT_OF_MEMORY;
    return travels;
}

static bool warn_of_double_travel(sinew_build *b, const sinew_item *owner, const sn_take *take) {
    if (!travels_in_pose(b, take)) return false;
    sn_warn(b, sinew_item_get(owner, "warps"),
            "clip \"%s\" travels in its pose, so it will miss the target; give it \"root_motion\"",
            take->name);
    return true;
}

void sn_advise_on_clip(sinew_build *b, const sinew_item *item, const sn_take *take) {
    if (!b->report || b->error_count || b->pile->failed) return;
    if (take->marks.warp_count) {
        warn_of_double_travel(b, item, take);
    } else if (take->travel && !take->force_lock &&
               !gives_motion(take->travel, sn_graph_mesh(b->graph)->size)) {
        sn_warn(b, sinew_item_get(item, "root_motion"),
                "it gives none, as the motion bone \"%s\" neither travels nor turns in this clip",
                sinew_build_skeleton(b)->bones.items[take->motion.bone].name);
    }
}

static void check_warps(sinew_build *b, const sinew_item *item, const sn_montage *montage) {
    const sn_track *track = montage->tracks;
    for (const sn_segment *segment = track->segments; segment < track->segments + track->count;
         segment++) {
        bool warped = false;
        for (uint32_t i = 0; i < montage->marks.warp_count; i++) {
            const sn_warp *warp = &montage->marks.warps[i];
            warped |= warp->time < segment->at + segment->span * segment->repeat &&
                      warp->time + warp->duration > segment->at;
        }
        if (warped && warn_of_double_travel(b, item, &b->graph->takes[segment->clip.index])) return;
    }
}

static bool is_set(const sinew_item *object, const char *key) {
    return sinew_item_number(sinew_item_get(object, key)) != 0;
}

static bool is_inertial(const sn_fade *fade) {
    return fade->inertial && fade->duration > 0;
}

static const sinew_item *inertial_fade_in(const sinew_node *node) {
    const sn_machine *machine = sn_machine_of(node);
    for (uint32_t i = 0; machine && i < machine->listed_transitions.count; i++) {
        if (is_inertial(&machine->transitions[i].fade)) return machine->transitions[i].item;
    }
    bool selects = node->type == &sn_select_node && is_set(node->item, "inertial") &&
                   is_set(node->item, "duration");
    return selects ? node->item : NULL;
}

/* A graph that is made to be linked may count on its owner's inertial node. One warning is enough,
 * as there is one cure. */
static void check_inertia(sinew_build *b, const sinew_item *fade) {
    const sinew_graph *graph = b->graph;
    if (sn_item_given(graph->source.tree.top, "layers")) return;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const sinew_node *node = graph->nodes[i];
        if (node->type == &sn_inertial_node) return;
        const sinew_item *top = node->item;
        while (top->parent && top->parent->parent) top = top->parent;
        if (node->type == &sn_input_node && strcmp(top->key, "graphs") != 0) return;
        if (!fade) fade = inertial_fade_in(node);
    }
    if (fade)
        sn_warn(b, sinew_item_get(fade, "inertial"),
                "this fade will be a cut, as the graph has no \"inertial\" node; put one above it");
}

/* A member of a sync group loops if its leader does. */
static void check_exit_times(sinew_build *b, const sn_clip_use *use) {
    const sinew_node *node = use->node;
    const sn_machine *machine = node->owner;
    const sn_take *take = &b->graph->takes[use->take];
    if (node->type != &sn_clip_node || !machine || machine->states[node->state].node != node ||
        sn_item_given(node->item, "sync") ||
        (sn_item_given(node->item, "loop") ? is_set(node->item, "loop") : take->loop))
        return;
    for (sn_range ways = machine->states[node->state].ways_out; ways.first < ways.end;
         ways.first++) {
        const sn_transition *t = &machine->transitions[ways.first];
        if ((t->exit_time - 1) * take->length > SN_TIME_EPSILON)
            sn_warn(b, sinew_item_get(t->item, "exit_time"),
                    "it never comes: it counts lengths, not seconds, and \"%s\" does not loop",
                    take->name);
    }
}

/* A clip or montage that keeps in step with others. */
typedef struct member {
    const char *name;
    uint64_t markers;
} member;

/* `model` is the first with markers. One may have names to spare, which are just not used. */
static void compare_markers(sinew_build *b, const sinew_item *item, member own, member model) {
    uint64_t shared = own.markers & model.markers;
    if (model.markers && !own.markers) {
        sn_warn(b, item, "\"%s\" has no markers, so those of \"%s\" are not used while it plays",
                own.name, model.name);
    } else if (shared != own.markers && shared != model.markers) {
        sn_warn(b, item,
                "\"%s\" and \"%s\" name their markers differently, and only shared names count",
                own.name, model.name);
    }
}

static member member_of(const sinew_build *b, const sn_clip_use *use) {
    const sn_take *take = &b->graph->takes[use->take];
    return (member){take->name, take->marks.marker_names};
}

/* The sample at 0 on one axis is an idle. It has no steps to mark, and plays with one other. */
static bool is_idle(const sn_clip_use *use) {
    const sinew_item *at = sinew_item_get(use->item->parent, "at");
    return !sn_item_given(use->node->item, "y") && (at->first ? at->first : at)->number == 0;
}

/* The samples of a space are listed together. Gives the use after its last. */
static const sn_clip_use *check_space(sinew_build *b, const sn_clip_use *first) {
    const sn_clip_use *end = first;
    member model = {0};
    for (; end < b->uses + b->use_count && end->node == first->node; end++) {
        if (!model.markers) model = member_of(b, end);
    }
    for (const sn_clip_use *use = first; use < end; use++) {
        if (member_of(b, use).markers || !is_idle(use))
            compare_markers(b, use->item, member_of(b, use), model);
    }
    return end;
}

static int32_t group_of(const sinew_build *b, const sinew_node *node) {
    const sn_interned *groups = &b->graph->sync_groups;
    bool syncs = node->type == &sn_clip_node || node->type == &sn_clip_at_node ||
                 node->type == &sn_blend_space_node;
    return syncs ? sn_names_find(&SN_NAMES(groups->names, groups->count),
                                 sinew_item_text(sinew_item_get(node->item, "sync")))
                 : SINEW_NONE;
}

/* Gives each sync group's first member with markers. */
static member *find_models(sinew_build *b) {
    const sinew_graph *graph = b->graph;
    member *models = SN_PILE_NEW(&b->scratch, member, graph->sync_groups.count + 1);
    for (uint32_t i = 0; models && i < b->use_count; i++) {
        int32_t group = group_of(b, b->uses[i].node);
        if (group != SINEW_NONE && !models[group].markers)
            models[group] = member_of(b, &b->uses[i]);
    }
    for (uint32_t i = 0; models && i < graph->montage_count; i++) {
        const sn_montage *montage = &graph->montages[i];
        if (montage->sync && !models[montage->sync - 1].markers)
            models[montage->sync - 1] = (member){montage->name, montage->marks.marker_names};
    }
    return models;
}

static void check_players(sinew_build *b, const member *models) {
    for (const sn_clip_use *use = b->uses; use && use < b->uses + b->use_count;) {
        int32_t group = group_of(b, use->node);
        if (group != SINEW_NONE) compare_markers(b, use->item, member_of(b, use), models[group]);
        check_exit_times(b, use);
        bool is_space = group == SINEW_NONE && use->node->type == &sn_blend_space_node;
        use = is_space ? check_space(b, use) : use + 1;
    }
}

void sn_advise(sinew_build *b, const sn_scope *scopes) {
    const member *models = b->report ? find_models(b) : NULL;
    if (!models) return;
    check_players(b, models);
    const sinew_item *inertial = NULL;
    const sn_montage *montage = b->graph->montages;
    for (const sn_scope *scope = scopes; scope; scope = scope->next) {
        EACH_ITEM(item, sn_item_given(scope->document, "montages")) {
            check_warps(b, item, montage);
            if (montage->sync)
                compare_markers(b, item, (member){montage->name, montage->marks.marker_names},
                                models[montage->sync - 1]);
            for (int i = 0; i < 2 && !inertial; i++) {
                if (is_inertial(&montage->fades[i]))
                    inertial = sinew_item_get(item, i ? "blend_out" : "blend_in");
            }
            montage++;
        }
    }
    check_inertia(b, inertial);
}
