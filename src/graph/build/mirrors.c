/* The graph's mirror, and the takes that come from it. */
#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"
#include "pose/mirror.h"

/* Of the model's size. Rigs that are meant to be symmetric are well within it. */
#define LOPSIDED 0.01f

#define OWNER sn_mirror_keys
const sinew_field sn_mirror_fields[] = {
    FIELD(axis, CHOICE, "The model's axis that runs from side to side.", .choices = "auto|x|y|z"),
    FIELD(pairs, TEXT,
          "Bones, curves, markers and notifies whose names do not tell their side: each to its "
          "partner.",
          .flags = SINEW_FIELD_MAP),
    {0}};

static void advise(sinew_build *b, const sinew_item *user, const sinew_mirror *mirror) {
    const sinew_bone *bones = mirror->mesh->bones.items;
    if (!mirror->paired)
        sn_warn(
            b, user,
            "no two bones pair by their names or places, so each is mirrored onto itself; list the "
            "\"pairs\" under \"mirror\"");
    if (mirror->stray != SINEW_NONE)
        sn_warn(b, user, "\"%s\" and \"%s\" are not swapped, as their parents are no pair",
                bones[mirror->stray].name, bones[sn_namesake(mirror, mirror->stray)].name);
    if (mirror->lopsidedness > LOPSIDED * mirror->mesh->size)
        sn_warn(b, user,
                "the reference pose is not symmetric, so mirrored poses lean as it does: \"%s\" is "
                "%.3g from the image of \"%s\"",
                bones[mirror->most_lopsided].name, (double)mirror->lopsidedness,
                bones[mirror->bones[mirror->most_lopsided].partner].name);
}

const sinew_mirror *sn_build_mirror(sinew_build *b, const sinew_item *user) {
    sinew_graph *graph = b->graph;
    if (graph->mirror) return graph->mirror;
    const sinew_list *given = &b->mirror.pairs;
    sinew_name_pair *pairs = SN_PILE_NEW(&b->scratch, sinew_name_pair, given->count);
    if (!pairs) return NULL;
    for (uint32_t i = 0; i < given->count; i++)
        pairs[i] = (sinew_name_pair){given->names[i], ((const char *const *)given->items)[i]};
    const sinew_item *settings = sn_item_given(graph->source.tree.top, "mirror");
    sinew_error cause;
    if (sn_passes(
            b, settings ? settings : user,
            sinew_mirror_create(sn_graph_mesh(graph),
                                &(sinew_mirror_options){pairs, given->count, b->mirror.axis, {0}},
                                &graph->mirror, &cause),
            &cause))
        advise(b, user, graph->mirror);
    return graph->mirror;
}

static const char *other_name(sinew_build *b, const char *name) {
    char buffer[SN_LONGEST_MIRRORED_NAME];
    const char *other = sn_mirror_name(b->graph->mirror, name, buffer);
    other = other == buffer ? sn_pile_text(b->pile, other) : other;
    return other ? other : name;
}

bool sn_mirror_marks(sinew_build *b, const sinew_item *item, sn_take *take) {
    const sn_marks old = take->marks;
    sn_notify *notifies = SN_PILE_NEW(b->pile, sn_notify, old.notify_count);
    if (!notifies) return false;
    bool differs = false;
    for (uint32_t i = 0; i < old.notify_count; i++) {
        notifies[i] = old.notifies[i];
        notifies[i].name = other_name(b, old.notifies[i].name);
        notifies[i].id = sinew_id_of(notifies[i].name);
        differs |= notifies[i].id != old.notifies[i].id;
        if (i >= old.instant_count) sn_intern(b, &b->windows, notifies[i].name);
    }
    take->marks = (sn_marks){notifies, .warps = old.warps, .instant_count = old.instant_count,
                             .notify_count = old.notify_count, .warp_count = old.warp_count};
    sn_interned *names = &b->graph->marker_names;
    for (uint32_t i = 0; i < old.marker_count; i++) {
        const sn_marker *marker = &old.markers[i];
        uint32_t name = sn_intern(b, names, other_name(b, names->names[marker->name]));
        differs |= name != marker->name;
        sn_add_marker(b, item, &take->marks, (sn_marker){marker->time, name});
    }
    sn_list_strides(b, take);
    sn_take_complete(take);
    return differs;
}

void sn_add_twins(sinew_build *b) {
    sinew_graph *graph = b->graph;
    const sinew_item *top = graph->source.tree.top;
    for (uint32_t i = 0, count = graph->take_count; i < count; i++) {
        sn_take twin = graph->takes[i], *added;
        if (!twin.clip || !sn_mirror_marks(b, top, &twin) || !sn_has_room_for_take(b, top))
            continue;
        SN_APPEND(added, b->pile, graph->takes, graph->take_count);
        if (!added) return;
        *added = twin;
        added->name = sn_pile_join(b->pile, twin.name, " (mirrored)", "");
        added->twin = (uint16_t)(i + 1);
        added->used = true;
        graph->takes[i].twin = (uint16_t)graph->take_count;
        sinew_clip_retain(twin.clip);
        sn_asset_retain(twin.travel);
    }
}
