#include "graph/run/live.h"

#include "world/world.h"

#include <sinew/live.h>

#include <string.h>

typedef struct receiving {
    const sn_face *face;
    sn_live *live;
} receiving;

static void receive_weight(uint32_t entry, float weight, void *context) {
    const receiving *r = context;
    r->live->curves[r->face->entries[entry].curve] = (sn_live_curve){weight, true};
}

sinew_result sinew_character_set_capture(sinew_character character, const char *source,
                                         const sinew_capture *capture, sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(capture, error);
    const sinew_graph *graph = own->instance.graph;
    sn_names names = SN_NAMES(graph->live_sources.names, graph->live_sources.count);
    int32_t index = sn_names_find(&names, source);
    if (index == SINEW_NONE) return sn_names_missing(&names, "live source", source, error);
    sn_live *live = sn_live_at(&own->instance, (uint32_t)index);
    own->settings.touched = true;
    if (capture->frame && capture->frame == live->frame) {
        live->age = sn_max(live->age, sn_min(capture->age, 1e9));
        return SINEW_OK;
    }
    TRY(sn_check_capture(capture, error));
    if (!capture->bones && !capture->expression_count) return SINEW_OK;
    uint64_t mode = sinew_float_mode_enter();
    const sinew_mesh *mesh = sn_graph_mesh(graph);
    *live = (sn_live){capture->frame, live->frames + 1, sn_min(capture->age, 1e9),
                      .interval = sn_min(capture->interval, 1e9)};
    memset(live->curves, 0, mesh->curve_count * sizeof *live->curves);
    sn_body_of(capture, &live->body);
    sn_match_expressions(&mesh->face, capture, receive_weight, &(receiving){&mesh->face, live});
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

const char *sinew_graph_get_live_source(const sinew_graph *graph, uint32_t index) {
    return graph && index < graph->live_sources.count ? graph->live_sources.names[index] : NULL;
}
