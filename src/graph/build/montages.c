#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"
#include "graph/montage/montage.h"

#define OWNER sn_segment
static const sinew_field segment_fields[] = {
    FIELD(clip, CLIP, "One of \"clips\", or of the model's.", .flags = REQUIRED),
    FIELD(start, NUMBER, "Seconds into the clip where the range starts.", SECONDS),
    FIELD(end, NUMBER, "Where it ends. By default, with the clip.", .fallback = -1, SECONDS),
    FIELD(rate, NUMBER, "Negative plays the range backwards.", .fallback = 1, .min = -1000,
          .max = 1000),
    FIELD(repeat, INTEGER, "How many times the range plays.", .fallback = 1, .min = 1, .max = 1000),
    FIELD(at, NUMBER, "Its place on the timeline. By default, right after the one before.",
          .fallback = -1, SECONDS),
    {0}};
#undef OWNER

#define SEGMENTS_FIELD(help)                                                         \
    FIELD(segments, OBJECT, help, .flags = SINEW_FIELD_LIST | SINEW_FIELD_SHORTHAND, \
          OF(sn_segment, segment_fields), .min_items = 1, .max_items = 1000)

#define OWNER sn_track_keys
static const sinew_field track_fields[] = {
    FIELD(slot, TEXT, "The slot that it plays in.", .flags = REQUIRED),
    FIELD(clip, CLIP, "A clip, as its one segment."),
    SEGMENTS_FIELD("Clips, or ranges of them, in order."),
    {0}};
#undef OWNER

#define OWNER sn_section
static const sinew_field section_fields[] = {
    FIELD(name, TEXT, "For jumps and links.", .flags = REQUIRED),
    FIELD(time, NUMBER, "Where it starts. It runs to the next one's.", .flags = REQUIRED, SECONDS),
    KEYED_FIELD(
        "next", next_name, TEXT,
        "The section that follows. By default the next in the list; null ends the montage."),
    {0}};
#undef OWNER

#define OWNER sn_blend_keys
static const sinew_field blend_fields[] = {FADE_FIELDS, {0}};
#undef OWNER

#define OWNER sn_montage_keys
#define BLEND_FIELD(key, index, help)                                             \
    KEYED_FIELD(key, blends[index], OBJECT, help, .flags = SINEW_FIELD_SHORTHAND, \
                OF(sn_blend_keys, blend_fields), .fallback = 0.25)
const sinew_field sn_montage_fields[] = {
    KEYED_FIELD("slot", track.slot, TEXT, "The slot that it plays in."),
    KEYED_FIELD("clip", track.clip, CLIP, "A clip, as its one segment."),
    KEYED_FIELD("segments", track.segments, OBJECT, "Clips, or ranges of them, in order.",
                .flags = SINEW_FIELD_LIST | SINEW_FIELD_SHORTHAND, OF(sn_segment, segment_fields),
                .min_items = 1, .max_items = 1000),
    FIELD(tracks, OBJECT, "More slots of the same group, each with its own segments.",
          .flags = SINEW_FIELD_LIST, OF(sn_track_keys, track_fields), .max_items = 16),
    FIELD(sections, OBJECT, "Named parts of the timeline, in order.", .flags = SINEW_FIELD_LIST,
          OF(sn_section, section_fields), .max_items = SN_MOST_SECTIONS - 1),
    BLEND_FIELD("blend_in", 0, "Seconds, or a fade with a curve or a profile."),
    BLEND_FIELD("blend_out", 1, "The same. It starts so as to finish with the montage."),
    FIELD(blend_out_at, NUMBER, "Start blending out when this many seconds are left instead.",
          .fallback = -1, SECONDS),
    FIELD(hold, FLAG, "Do not blend out at the end, but keep the last pose until it is stopped."),
    FIELD(rate, NUMBER, "Multiplies the rate that it is played at.", .fallback = 1, .min = -1000,
          .max = 1000),
    FIELD(sync, TEXT, "A sync group, which it leads while it plays."),
    MARKS_FIELDS,
    {0}};

static uint32_t find_slot(sinew_build *b, const sinew_item *owner) {
    const sinew_item *name = sn_item_given(owner, "slot");
    const sn_interned *slots = &b->graph->slots;
    if (!name) sn_refuse(b, owner, SINEW_ERROR_BAD_DATA, "\"slot\" is missing");
    int32_t index =
        name ? sn_look_up(b, name, &SN_NAMES(slots->names, slots->count), "slot", name->text) : 0;
    return index == SINEW_NONE ? 0 : (uint32_t)index;
}

/* Gives where it ends on the timeline. */
static double place_segment(sinew_build *b, const sinew_item *item, sn_segment *segment,
                            double after) {
    const sn_take *take = &b->graph->takes[segment->clip.index];
    segment->clip_length = take->length;
    segment->rate *= take->rate;
    if (segment->end > take->length + SN_TIME_EPSILON)
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "it ends at %g s, but the clip at %g s",
                  segment->end, take->length);
    if (segment->end < 0 || segment->end > take->length) segment->end = take->length;
    if (segment->start > segment->end)
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "it starts at %g s, after its end at %g s",
                  segment->start, segment->end);
    if (fabs(segment->rate) < 1e-6)
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "at a rate of 0 it would never end");
    if (segment->at >= 0 && segment->at < after - SN_TIME_EPSILON)
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "it is at %g s, but the one before runs to %g s",
                  segment->at, after);
    if (b->at.own_errors) return after;
    segment->at = sn_max(segment->at, after);
    segment->span = (segment->end - segment->start) / fabs(segment->rate);
    return segment->at + segment->span * segment->repeat;
}

static void compile_track(sinew_build *b, const sinew_item *item, const sn_track_keys *keys,
                          sn_montage *montage, sn_track *track) {
    bool lone = sn_item_given(item, "clip");
    if (lone == (keys->segments.count > 0))
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "it needs either \"clip\" or \"segments\"");
    sn_segment *segments =
        lone ? SN_PILE_NEW(b->pile, sn_segment, 1) : (sn_segment *)keys->segments.items;
    *track = (sn_track){segments, lone ? 1 : keys->segments.count, find_slot(b, item)};
    if (!segments || b->at.own_errors) return;
    if (lone) *segments = (sn_segment){keys->clip, 0, -1, 1, 1, .at = -1};
    const sinew_item *own = lone ? item : sinew_item_get(item, "segments")->first;
    double end = 0;
    for (uint32_t i = 0; i < track->count; i++, own = own->next)
        end = place_segment(b, own, &segments[i], end);
    montage->length = sn_max(montage->length, end);

    const sinew_graph *graph = b->graph;
    for (const sn_track *other = montage->tracks; other < track; other++) {
        if (other->slot != track->slot &&
            graph->slot_groups[other->slot] == graph->slot_groups[track->slot])
            continue;
        sn_refuse(b, item, SINEW_ERROR_MISMATCH,
                  "a montage's slots must differ, and be in one of \"slot_groups\"; \"%s\" and "
                  "\"%s\" are not",
                  graph->slots.names[other->slot], graph->slots.names[track->slot]);
    }
    montage->group = graph->slot_groups[track->slot];
}

static void compile_tracks(sinew_build *b, const sinew_item *item, const sn_montage_keys *keys,
                           sn_montage *montage) {
    sn_track *tracks = SN_PILE_NEW(b->pile, sn_track, keys->tracks.count + 1);
    montage->tracks = tracks;
    if (!tracks) return;
    if (!keys->tracks.count || keys->track.slot || keys->track.segments.count ||
        sn_item_given(item, "clip"))
        compile_track(b, item, &keys->track, montage, &tracks[montage->track_count++]);
    EACH_ITEM(own, keys->tracks.count ? sinew_item_get(item, "tracks") : NULL)
        compile_track(b, own, (const sn_track_keys *)keys->tracks.items + own->index, montage,
                      &tracks[montage->track_count++]);
}

static uint32_t find_section(sinew_build *b, const sn_montage *montage, const sinew_item *name) {
    int32_t index = sinew_item_text(name)
                        ? sn_look_up(b, name, &SN_NAMES(montage->sections, montage->section_count),
                                     "section", name->text)
                        : SINEW_NONE;
    return index == SINEW_NONE ? SN_THE_END : (uint32_t)index;
}

/* What comes before the first named section is one with no name. */
static void compile_sections(sinew_build *b, const sinew_item *item, const sinew_list *list,
                             sn_montage *montage) {
    const sn_section *listed = list->items;
    uint32_t unnamed = !list->count || listed[0].time > SN_TIME_EPSILON,
             count = list->count + unnamed;
    sn_section *sections = SN_PILE_NEW(b->pile, sn_section, count);
    if (!sections) return;
    for (uint32_t i = 0; i < count; i++) {
        sections[i] = i < unnamed ? (sn_section){.name = ""} : listed[i - unnamed];
        sections[i].end = i + 1 < count ? listed[i + 1 - unnamed].time : montage->length;
        sections[i].next = i + 1 < count ? i + 1 : SN_THE_END;
    }
    sections[0].time = 0;
    montage->sections = sections;
    montage->section_count = count;
    b->graph->most_sections = sn_max_u32(b->graph->most_sections, count);
    EACH_ITEM(own, list->count ? sinew_item_get(item, "sections") : NULL) {
        sn_section *section = &sections[own->index + unnamed];
        if (section->end - section->time <= 2 * SN_TIME_EPSILON)
            sn_refuse(b, own, SINEW_ERROR_BAD_DATA,
                      "the section is empty: it starts at %g s, and what follows at %g s",
                      section->time, section->end);
        if (&sections[sn_find_section(montage, section->name)] != section)
            sn_refuse(b, own, SINEW_ERROR_BAD_DATA, "the name \"%s\" is taken", section->name);
        if (sinew_item_get(own, "next"))
            section->next = find_section(b, montage, sinew_item_get(own, "next"));
    }
}

/* With none of its own, it has those of its first track's clips. */
static void inherit_markers(sinew_build *b, const sinew_item *item, sn_montage *montage) {
    const sn_track *track = montage->tracks;
    for (const sn_segment *segment = track->segments; segment < track->segments + track->count;
         segment++) {
        const sn_marks *marks = &b->graph->takes[segment->clip.index].marks;
        for (uint32_t i = 0; i < marks->marker_count * (uint32_t)segment->repeat &&
                             montage->marks.marker_count < SN_MOST_MARKERS;
             i++) {
            sn_marker marker = marks->markers[i % marks->marker_count];
            if (marker.time < segment->start || marker.time > segment->end) continue;
            uint32_t repeat = i / marks->marker_count;
            marker.time =
                segment->at + repeat * segment->span +
                (marker.time - (segment->rate < 0 ? segment->end : segment->start)) / segment->rate;
            sn_add_marker(b, item, &montage->marks, marker);
        }
    }
}

static void check_branches(sinew_build *b, sn_montage *montage) {
    for (uint32_t i = 0; i < montage->marks.notify_count; i++) {
        const sn_notify *notify = &montage->marks.notifies[i];
        find_section(b, montage, sinew_item_get(sinew_item_get(notify->item, "branch"), "jump"));
        find_section(b, montage, sinew_item_get(sinew_item_get(notify->item, "branch"), "next"));
        montage->branches |= notify->branches;
        b->graph->asks_host |= notify->branch.ask;
    }
}

static void compile_montage(sinew_build *b, const sinew_item *item, const sinew_field *field,
                            sn_montage *montage) {
    sinew_field one = *field;
    one.flags = 0;
    sn_montage_keys keys = {0};
    b->at = (sn_position){.kind = SN_ANY_POSE, .cache = SINEW_NONE, .scope = b->at.scope};
    sn_read_value(b, item, &one, &keys);
    *montage =
        (sn_montage){sn_scoped(b, item->key), .fades = {keys.blends[0].fade, keys.blends[1].fade},
                     .trigger = keys.blend_out_at, .rate = keys.rate, .holds = keys.hold};
    if (b->at.own_errors || b->pile->failed) return;
    if (keys.sync) montage->sync = sn_intern(b, &b->graph->sync_groups, keys.sync) + 1;
    sn_check_fade(b, sinew_item_get(item, "blend_in"), &montage->fades[0]);
    sn_check_fade(b, sinew_item_get(item, "blend_out"), &montage->fades[1]);
    compile_tracks(b, item, &keys, montage);
    if (b->at.own_errors || b->pile->failed) return;
    compile_sections(b, item, &keys.sections, montage);
    sn_compile_marks(b, item, &keys.marks, montage->length, &montage->marks);
    if (!montage->marks.marker_count && montage->sync) inherit_markers(b, item, montage);
    check_branches(b, montage);
    if (!keys.hold && !keys.sections.count && keys.blend_out_at < 0 &&
        !montage->fades[0].inertial && montage->fades[0].duration > 0 &&
        montage->length <= montage->fades[1].duration * fabs(keys.rate))
        sn_warn(
            b, item,
            "it is no longer than its blend-out, so it never gains weight; shorten \"blend_out\"");
}

static void declare_slots(sinew_build *b, const sinew_item *object) {
    static const sinew_field names = {.kind = SINEW_FIELD_TEXT, .flags = SINEW_FIELD_LIST};
    if (!object || !sn_expect(b, object, SINEW_ITEM_OBJECT, "an object")) return;
    EACH_ITEM(group, object) {
        sinew_list list = {0};
        sn_read_value(b, group, &names, &list);
        for (uint32_t i = 0; i < list.count; i++)
            sn_intern(b, &b->graph->slots, ((const char *const *)list.items)[i]);
    }
}

/* Slots are shared with linked graphs, and an owner's grouping of them stands. */
void sn_compile_slot_groups(sinew_build *b, const sn_scope *scopes) {
    sinew_graph *graph = b->graph;
    for (const sn_scope *scope = scopes; scope; scope = scope->next)
        declare_slots(b, sn_item_given(scope->document, "slot_groups"));
    graph->slot_groups = SN_PILE_NEW(b->pile, uint32_t, graph->slots.count);
    if (!graph->slot_groups) return;
    uint32_t next = graph->slots.count;
    for (uint32_t i = 0; i < next; i++) graph->slot_groups[i] = i;
    for (const sn_scope *scope = scopes; scope; scope = scope->next) {
        EACH_ITEM(group, sn_item_given(scope->document, "slot_groups")) {
            EACH_ITEM(name, group) {
                int32_t slot =
                    sn_names_find(&SN_NAMES(graph->slots.names, graph->slots.count), name->text);
                if (slot != SINEW_NONE && graph->slot_groups[slot] == (uint32_t)slot) {
                    graph->slot_groups[slot] = next;
                } else if (slot != SINEW_NONE && !scope->owner) {
                    sn_refuse(b, name, SINEW_ERROR_BAD_DATA, "slot \"%s\" is in a group already",
                              name->text);
                }
            }
            next++;
        }
    }
}

void sn_compile_montages(sinew_build *b, const sinew_item *object, const sinew_field *field) {
    sinew_graph *graph = b->graph;
    if (!object || b->pile->failed || !sn_expect(b, object, SINEW_ITEM_OBJECT, "an object")) return;
    EACH_ITEM(item, object) {
        sn_montage *montage;
        SN_APPEND(montage, b->pile, graph->montages, graph->montage_count);
        if (montage) compile_montage(b, item, field, montage);
    }
}
