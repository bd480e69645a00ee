#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"

#include <sinew/root_motion.h>

#include <string.h>

#define OWNER sn_branching
static const sinew_field branch_fields[] = {
    FIELD(ask, FLAG, "Let the world's on_branch function decide."),
    FIELD(when, INPUT, "The condition for the keys below. Its triggers are spent.", .fallback = 1),
    FIELD(jump, TEXT, "A section to go to."),
    FIELD(next, TEXT, "A section to follow the present one."),
    FIELD(rate, NUMBER, "A new rate.", .min = -1000, .max = 1000),
    FIELD(stop, FLAG, "Stop the montage."),
    {0}};
#undef OWNER

#define OWNER sn_notify
const sinew_field sn_notify_fields[] = {
    FIELD(name, TEXT, "What the game listens for.", .flags = REQUIRED),
    FIELD(time, NUMBER, "Seconds from the start.", .flags = REQUIRED, SECONDS),
    FIELD(duration, NUMBER, "Makes it a window, with Begin, Tick and End.", .min = 1e-4,
          .max = 1e9),
    FIELD(payload, ANY, "Anything, which its events carry."),
    FIELD(min_weight, NUMBER, "It passes only from a source with this much weight.", .min = 0,
          .max = 1),
    FIELD(max_lod, INTEGER, "It passes only up to this level of detail.", .fallback = 255, .min = 0,
          .max = 255),
    FIELD(chance, NUMBER, "How likely it is to pass, by the character's seed.", .fallback = 1,
          .min = 0, .max = 1),
    FIELD(when, INPUT, "It passes only while this holds.", .fallback = 1),
    FIELD(followers, FLAG, "It also passes from a follower in a sync group."),
    FIELD(while_fading, FLAG,
          "It also passes from a state or montage that was cut short and is fading out."),
    FIELD(branch, OBJECT,
          "On a montage: makes it a branching point, which acts at this exact time.",
          .flags = SINEW_FIELD_SHORTHAND, OF(sn_branching, branch_fields)),
    {0}};
#undef OWNER

#define OWNER sn_marker_keys
const sinew_field sn_marker_fields[] = {
    FIELD(name, TEXT, "Clips keep in step by the names that they share.", .flags = REQUIRED),
    FIELD(time, NUMBER, "Seconds from the start.", .flags = REQUIRED, SECONDS),
    {0}};
#undef OWNER

#define OWNER sn_warp
const sinew_field sn_warp_fields[] = {
    FIELD(target, TEXT, "The name that the game sets it by.", .flags = REQUIRED),
    FIELD(time, NUMBER, "When the window opens.", SECONDS),
    FIELD(duration, NUMBER, "The character is on the target after this. By default, at the end.",
          .min = 1e-4, .max = 1e9),
    FIELD(translation, FLAG, "Whether to reach the position.", .fallback = 1),
    FIELD(vertical, FLAG, "Whether to reach its height too.", .fallback = 1),
    FIELD(yaw, FLAG, "Whether to reach the yaw.", .fallback = 1),
    {0}};

static void fit_in(sinew_build *b, const sinew_item *item, double length, double *time,
                   double *duration) {
    if (*time + *duration > length + SN_TIME_EPSILON) {
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "it %s at %g s, past the end at %g s",
                  *duration > 0 ? "ends" : "is", *time + *duration, length);
    }
    *time = sn_min(*time, length);
}

/* Moves `items` into the order of the keys. */
static void *sorted(sinew_build *b, const void *items, size_t size, sn_ranked *order,
                    uint32_t count) {
    char *result = sn_pile_allocate(b->pile, count, size);
    sn_sort(order, count);
    for (uint32_t i = 0; result && i < count; i++)
        memcpy(result + i * size, (const char *)items + order[i].index * size, size);
    return result;
}

static void compile_notifies(sinew_build *b, const sinew_item *owner, const sinew_list *list,
                             double length, sn_marks *marks) {
    sn_ranked *order = SN_PILE_NEW(&b->scratch, sn_ranked, list->count);
    if (!order || !list->count) return;
    EACH_ITEM(item, sinew_item_get(owner, "notifies")) {
        sn_notify *notify = (sn_notify *)list->items + item->index;
        notify->item = item;
        notify->id = sinew_id_of(notify->name);
        notify->branches = sn_item_given(item, "branch");
        if (notify->branches && notify->duration > 0)
            sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "a branching point has no duration");
        fit_in(b, item, length, &notify->time, &notify->duration);
        if (notify->duration == 0) marks->instant_count++;
        order[item->index] = (sn_ranked){
            sn_key_from_double(notify->time) | (uint64_t)(notify->duration > 0) << 63, item->index};
    }
    marks->notifies = sorted(b, list->items, sizeof(sn_notify), order, list->count);
    marks->notify_count = marks->notifies ? (uint16_t)list->count : 0;
    b->graph->has_notifies = true;
    b->graph->has_windows |= marks->instant_count < list->count;
    for (uint32_t i = marks->instant_count; i < marks->notify_count; i++)
        sn_intern(b, &b->windows, marks->notifies[i].name);
}

static void compile_warps(sinew_build *b, const sinew_item *owner, const sinew_list *list,
                          double length, sn_marks *marks) {
    sn_ranked *order = SN_PILE_NEW(&b->scratch, sn_ranked, list->count);
    if (!order || !list->count) return;
    b->graph->has_motion = true;
    EACH_ITEM(item, sinew_item_get(owner, "warps")) {
        sn_warp *warp = (sn_warp *)list->items + item->index;
        fit_in(b, item, length, &warp->time, &warp->duration);
        warp->duration =
            warp->duration > 0 ? sn_min(warp->duration, length - warp->time) : length - warp->time;
        warp->index = sn_intern(b, &b->graph->targets, warp->target);
        order[item->index] = (sn_ranked){sn_key_from_double(warp->time), item->index};
    }
    marks->warps = sorted(b, list->items, sizeof(sn_warp), order, list->count);
    marks->warp_count = marks->warps ? (uint16_t)list->count : 0;
}

void sn_add_marker(sinew_build *b, const sinew_item *item, sn_marks *marks, sn_marker marker) {
    if (marks->marker_count == SN_MOST_MARKERS || marker.name >= SN_MOST_MARKER_NAMES) {
        sn_refuse(b, item, SINEW_ERROR_LIMIT,
                  "the limits are %d markers on a clip and %d names for them in a graph",
                  SN_MOST_MARKERS, SN_MOST_MARKER_NAMES);
        return;
    }
    sn_marker *markers = (sn_marker *)marks->markers, *at;
    SN_APPEND(at, b->pile, markers, marks->marker_count);
    if (!at) return;
    for (; at > markers && at[-1].time > marker.time; at--) *at = at[-1];
    *at = marker;
    marks->markers = markers;
    marks->marker_names |= UINT64_C(1) << marker.name;
}

void sn_compile_marks(sinew_build *b, const sinew_item *owner, const sn_marks_keys *keys,
                      double length, sn_marks *marks) {
    compile_notifies(b, owner, &keys->notifies, length, marks);
    compile_warps(b, owner, &keys->warps, length, marks);
    EACH_ITEM(item, keys->markers.count ? sinew_item_get(owner, "markers") : NULL) {
        sn_marker_keys marker = ((const sn_marker_keys *)keys->markers.items)[item->index];
        fit_in(b, item, length, &marker.time, &(double){0});
        sn_add_marker(b, item, marks,
                      (sn_marker){marker.time, sn_intern(b, &b->graph->marker_names, marker.name)});
    }
}

void sn_list_strides(sinew_build *b, sn_take *take) {
    const sn_marker *markers = take->marks.markers;
    uint32_t count = take->marks.marker_count;
    sn_stride *strides = count ? SN_PILE_NEW(b->pile, sn_stride, count + 1) : NULL;
    for (uint32_t i = 0; strides && i <= count; i++) {
        sn_marker before = markers[(i + count - 1) % count], after = markers[i % count];
        double start = before.time - (i == 0 ? take->length : 0),
               end = after.time + (i == count ? take->length : 0);
        strides[i] = (sn_stride){start, end, end > start ? 1 / (end - start) : 0,
                                 before.name << 8 | after.name};
    }
    take->marks.strides = strides;
}

void sn_detect_markers(sinew_build *b, const sinew_item *contacts, sn_take *take) {
    EACH_ITEM(foot, contacts) {
        double times[SN_MOST_MARKERS + 1];
        uint32_t count;
        sinew_error cause;
        int32_t bone = sn_find_bone(b, foot, foot->text);
        if (bone == SINEW_NONE) continue;
        const char *name = sinew_build_skeleton(b)->bones.items[bone].name;
        if (!sn_passes(b, foot,
                       sinew_clip_find_contacts(take->clip, sn_graph_mesh(b->graph), name,
                                                take->loop, times, SN_MOST_MARKERS + 1, &count,
                                                &cause),
                       &cause))
            continue;
        if (!count)
            sn_warn(b, foot,
                    "\"%s\" never lifts and comes down in this clip, so it gives no marker",
                    foot->text);
        for (uint32_t i = 0; i < count && i <= SN_MOST_MARKERS; i++)
            sn_add_marker(b, foot, &take->marks,
                          (sn_marker){times[i], sn_intern(b, &b->graph->marker_names, foot->key)});
    }
}
