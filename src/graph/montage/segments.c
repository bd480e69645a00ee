/* From a montage's timeline to its clips. */
#include "graph/montage/montage.h"

/* `offset` is seconds of the timeline into one repeat. */
SN_INLINE double clip_time(const sn_segment *segment, double stretch, double offset) {
    double played = sn_clamp(offset * fabs(segment->rate), 0, segment->end - segment->start);
    return (segment->rate < 0 ? segment->end - played : segment->start + played) * stretch;
}

SN_INLINE sn_piece piece_of(const sinew_graph *graph, const sn_instance *instance,
                            const sn_segment *segment, double origin, double from, double to) {
    uint32_t number = segment->clip.index;
    if (instance && number < SN_FIRST_GUEST) number = sn_overridden(instance, number);
    const sn_take *take = instance ? sn_take_numbered(instance, number) : &graph->takes[number];
    double stretch =
        segment->clip_length > SN_TIME_EPSILON ? take->length / segment->clip_length : 0;
    bool onwards = to >= from;
    double edge = onwards ? origin + segment->span : origin,
           range_end = clip_time(segment, stretch, edge - origin);
    bool reaches_edge = fabs(edge - to) <= SN_TIME_EPSILON && fabs(edge - from) > SN_TIME_EPSILON;
    bool is_clip_end = onwards == (segment->rate > 0) ? range_end >= take->length - SN_TIME_EPSILON
                                                      : range_end <= SN_TIME_EPSILON;
    return (sn_piece){take,
                      number,
                      clip_time(segment, stretch, from - origin),
                      clip_time(segment, stretch, to - origin),
                      from,
                      fabs(segment->rate) * stretch,
                      range_end,
                      reaches_edge && is_clip_end};
}

SN_INLINE bool piece_at(const sinew_graph *graph, const sn_instance *instance,
                        const sn_track *track, double time, bool from_before, sn_piece *piece) {
    double probe = time + (from_before ? -SN_TIME_EPSILON : SN_TIME_EPSILON);
    const sn_segment *segment = track->segments + track->count - 1;
    while (segment > track->segments && probe < segment->at) segment--;
    if (time < segment->at - SN_TIME_EPSILON ||
        time > segment->at + segment->span * segment->repeat + SN_TIME_EPSILON)
        return false;
    double repeat =
        segment->repeat > 1 && segment->span > 0
            ? sn_clamp(floor((probe - segment->at) / segment->span), 0, segment->repeat - 1)
            : 0;
    *piece = piece_of(graph, instance, segment, segment->at + repeat * segment->span, time, time);
    return true;
}

bool sn_piece_at(const sinew_graph *graph, const sn_instance *instance, const sn_track *track,
                 double time, sn_piece *piece) {
    return piece_at(graph, instance, track, time, false, piece);
}

void sn_each_piece(const sinew_graph *graph, const sn_instance *instance, const sn_track *track,
                   double from, double to, sn_piece_fn visit, void *context) {
    bool forward = to > from;
    double low = sn_min(from, to), high = sn_max(from, to);
    for (uint32_t i = 0; i < track->count; i++) {
        const sn_segment *segment = &track->segments[forward ? i : track->count - 1 - i];
        if (segment->span <= 0) continue;
        int32_t first =
            (int32_t)sn_clamp(floor((low - segment->at) / segment->span), 0, segment->repeat);
        int32_t last =
            (int32_t)sn_clamp(floor((high - segment->at) / segment->span), -1, segment->repeat - 1);
        for (int32_t k = 0; k <= last - first; k++) {
            double origin = segment->at + (forward ? first + k : last - k) * segment->span;
            double a = sn_max(low, origin), b = sn_min(high, origin + segment->span);
            if (a >= b) continue;
            sn_piece piece =
                piece_of(graph, instance, segment, origin, forward ? a : b, forward ? b : a);
            visit(&piece, context);
        }
    }
}

const sn_take *sn_take_in_slot(const sn_instance *instance, const sn_show *show, uint32_t slot,
                               double *time) {
    if (show->slot != SN_NO_INDEX && show->slot != slot) return NULL;
    sn_montage_room room;
    const sn_montage *montage = sn_montage_of(instance, show, &room);
    const sn_track *track = montage->tracks, *end = track + montage->track_count;
    while (track < end && track->slot != slot) track++;
    bool at_section_end = show->position >= montage->sections[show->section].end - SN_TIME_EPSILON;
    sn_piece piece;
    if (track == end ||
        !piece_at(instance->graph, instance, track, show->position, at_section_end, &piece))
        return NULL;
    *time = piece.from;
    return piece.take;
}
