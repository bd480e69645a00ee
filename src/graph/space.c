#include "graph/space.h"

#include "graph/build/compiler.h"
#include "graph/run/players.h"
#include "graph/run/values.h"

static bool read_points(sinew_build *b, const sn_space *space, const char *second_axis,
                        sn_point *points) {
    const sn_sample_keys *samples = space->samples.items;
    EACH_ITEM(item, sinew_item_get(b->at.node->item, "samples")) {
        const sinew_list *at = &samples[item->index].at;
        if (at->count == space->dimensions) {
            points[item->index] = (sn_point){*(const double *)at->items,
                                             at->count == 2 ? ((const double *)at->items)[1] : 0};
        } else {
            sn_refuse(b, sinew_item_get(item, "at"), SINEW_ERROR_BAD_DATA,
                      "expected %s, as the node has %s \"%s\"",
                      at->count == 1 ? "[x, y]" : "one number", at->count == 1 ? "a" : "no",
                      second_axis);
        }
    }
    return !b->at.own_errors;
}

static int32_t find_point(const sn_point *points, uint32_t count, sn_point point) {
    for (uint32_t i = 0; i < count; i++) {
        if (fabs(points[i].x - point.x) < 1e-6 && fabs(points[i].y - point.y) < 1e-6)
            return (int32_t)i;
    }
    return SINEW_NONE;
}

static void fit_unit_square(sinew_build *b, sn_space *space, sn_point *points, uint32_t count) {
    sn_point low = points[0], high = points[0];
    for (uint32_t i = 1; i < count; i++) {
        low = (sn_point){sn_min(low.x, points[i].x), sn_min(low.y, points[i].y)};
        high = (sn_point){sn_max(high.x, points[i].x), sn_max(high.y, points[i].y)};
    }
    if (space->wrap > 0 && high.x - low.x > space->wrap * (1 + 1e-9))
        sinew_build_fail(b, "wrap", "the samples span %g, which is more than one period",
                         high.x - low.x);
    double width = space->wrap > 0 ? space->wrap : high.x - low.x, height = high.y - low.y;
    space->origin[0] = low.x;
    space->origin[1] = low.y;
    space->scale[0] = width > 1e-20 ? 1 / width : 0;
    space->scale[1] = height > 1e-20 ? 1 / height : 0;
    for (uint32_t i = 0; i < count; i++)
        points[i] = (sn_point){(points[i].x - low.x) * space->scale[0],
                               (points[i].y - low.y) * space->scale[1]};
}

static void list_spans(sinew_build *b, sn_space *space) {
    const sn_sample_keys *samples = space->samples.items;
    const sn_triangulation *t = &space->mesh;
    sn_span *spans = SN_PILE_NEW(b->pile, sn_span, t->edge_count);
    for (uint32_t i = 0; spans && i < t->edge_count; i++) {
        const uint16_t *ends = t->edges[i];
        uint32_t first = space->samples_of[ends[0]], second = space->samples_of[ends[1]];
        if (first == second) continue;
        double from = t->points[ends[first > second]].x, to = t->points[ends[first < second]].x;
        sn_span span = {
            sn_min(from, to),
            from,
            1 / (to - from),
            {samples[sn_min_u32(first, second)].clip, samples[sn_max_u32(first, second)].clip}};
        uint32_t at = space->span_count++;
        for (; at > 0 && spans[at - 1].low > span.low; at--) spans[at] = spans[at - 1];
        spans[at] = span;
    }
    space->spans = spans;
}

void sn_space_build(sinew_build *b, sn_space *space, const char *second_axis,
                    sinew_node_needs *needs) {
    uint32_t sample_count = space->samples.count, count = sample_count;
    space->dimensions = sinew_build_has(b, second_axis) ? 2 : 1;
    space->players = needs->players = sn_min_u32(space->dimensions + 1, count);
    needs->state_size = (uint32_t)(space->players * sizeof(sinew_player) + sizeof(sn_space_state));
    sn_point *points = SN_PILE_NEW(b->pile, sn_point, 2 * count);
    space->samples_of = SN_PILE_NEW(b->pile, uint16_t, 2 * count);
    if (b->pile->failed || !read_points(b, space, second_axis, points)) return;
    fit_unit_square(b, space, points, count);
    EACH_ITEM(item, sinew_item_get(b->at.node->item, "samples")) {
        uint32_t i = item->index;
        int32_t twin = find_point(points, i, points[i]);
        if (twin != SINEW_NONE)
            sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "it is at the same place as samples[%d]",
                      twin);
        space->samples_of[i] = (uint16_t)i;

        /* The first column comes round again after one period. */
        sn_point again = {1, points[i].y};
        if (space->wrap == 0 || points[i].x > 1e-6 ||
            find_point(points, sample_count, again) != SINEW_NONE)
            continue;
        points[count] = again;
        space->samples_of[count++] = (uint16_t)i;
    }
    if (!b->at.own_errors && sn_triangulate(&space->mesh, points, count, b->pile, &b->scratch) &&
        space->dimensions == 1)
        list_spans(b, space);
}

static double read_axis(const sinew_update *u, const sn_space *space, uint32_t axis,
                        float *position) {
    double target = sn_read(u, &space->axes[axis]), period = axis ? 0 : space->wrap;
    if (period > 0 && !u->running->first)
        *position = (float)(*position - period * floor((*position - target) / period + 0.5));
    double place =
        (sn_smooth(u, (float)target, space->half_lives[axis], position) - space->origin[axis]) *
        space->scale[axis];
    return period > 0 ? place - floor(place) : sn_clamp(place, -1e4, 1e4);
}

sn_point sn_space_follow(const sinew_update *u, const sn_space *space, void *state) {
    float *position = sn_space_state_in(space, state)->position;
    sn_point point = {read_axis(u, space, 0, &position[0]), 0};
    if (space->dimensions == 2) point.y = read_axis(u, space, 1, &position[1]);
    return point;
}

/* In the order of the samples, which is the order of the sum and settles ties. */
static uint32_t list_clips(const sn_space *space, sn_corners corners, sinew_weighted_clip *clips) {
    const sn_sample_keys *samples = space->samples.items;
    uint32_t count = 0;
    for (int i = 0; i < 3; i++)
        corners.points[i] = corners.weights[i] > SN_WEIGHT_EPSILON
                                ? space->samples_of[corners.points[i]]
                                : UINT32_MAX;
    for (uint32_t next;
         (next = sn_min_u32(corners.points[0], sn_min_u32(corners.points[1], corners.points[2]))) !=
         UINT32_MAX;) {
        double weight = 0;
        for (int i = 0; i < 3; i++) {
            if (corners.points[i] != next) continue;
            weight += corners.weights[i];
            corners.points[i] = UINT32_MAX;
        }
        clips[count++] = (sinew_weighted_clip){samples[next].clip, sn_snap_weight((float)weight)};
    }
    return count;
}

void sn_space_play(sinew_update *u, const sn_space *space, void *state, sn_point point,
                   sinew_playing *playing) {
    sinew_weighted_clip clips[3];
    playing->clip_count =
        space->dimensions == 1 && sn_space_find_pair(space, point.x, clips) ? 2 : 0;
    if (!playing->clip_count)
        playing->clip_count = list_clips(space, sn_weigh_point(&space->mesh, point), clips);
    playing->clips = clips;
    playing->players = state;
    playing->player_count = space->players;
    sn_play_several(u, playing);
    playing->clips = NULL;
}
