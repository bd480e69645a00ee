#include "describe.h"

static bool graph_lists(const sinew_graph *graph, const sinew_clip *clip) {
    sinew_graph_clip_info own;
    for (uint32_t i = 0; (own = sinew_graph_get_clip(graph, i)).name; i++) {
        if (own.clip == clip || strcmp(own.name, sinew_clip_name(clip)) == 0) return true;
    }
    return false;
}

/* The cursor counts among the graph's and among the model's. Start with zeros. */
static sinew_graph_clip_info next_clip(const sinew_graph *graph, uint32_t cursor[2]) {
    sinew_graph_clip_info own = sinew_graph_get_clip(graph, cursor[0]);
    if (own.name) {
        cursor[0]++;
        return own;
    }
    for (const sinew_clip *clip;
         (clip = sinew_model_clip(sinew_graph_model(graph), cursor[1]++));) {
        if (!graph_lists(graph, clip))
            return (sinew_graph_clip_info){sinew_clip_name(clip), .clip = clip};
    }
    return (sinew_graph_clip_info){0};
}

sinew_graph_clip_info sv_listed_clip(const sinew_graph *graph, uint32_t index) {
    uint32_t cursor[2] = {0};
    sinew_graph_clip_info info = sinew_graph_get_clip(graph, index);
    if (info.name) return info;
    do info = next_clip(graph, cursor);
    while (info.clip && index--);
    return info;
}

static json_t *clips_of(const sinew_graph *graph) {
    json_t *clips = json_array();
    uint32_t cursor[2] = {0};
    for (sinew_graph_clip_info info; (info = next_clip(graph, cursor)).clip;) {
        sv_append(clips, json_pack("{so so sb sb sb}", "name", sv_text(info.name), "duration",
                                   sv_number(sinew_clip_duration(info.clip)), "loop", info.loop,
                                   "additive", sinew_clip_get_info(info.clip).additive, "used",
                                   info.used));
    }
    return clips;
}

static json_t *slots_of(const sinew_item *montage) {
    json_t *slots = json_array();
    if (sv_text_of(montage, "slot")) sv_append(slots, sv_text(sv_text_of(montage, "slot")));
    EACH_ITEM(track, sinew_item_get(montage, "tracks"))
        sv_append(slots, sv_text(sv_text_of(track, "slot")));
    return slots;
}

static json_t *montages_of(const sinew_graph *graph) {
    json_t *montages = json_array();
    sinew_montage_info info;
    for (uint32_t i = 0; (info = sinew_graph_get_montage(graph, i)).name; i++) {
        json_t *sections = json_array();
        const sinew_item *entry = find_entry(sinew_graph_top(graph), "montages", info.name);
        EACH_ITEM(section, sinew_item_get(entry, "sections"))
            sv_append(sections, sv_text(sv_text_of(section, "name")));
        sv_append(montages, json_pack("{so so so so}", "name", sv_text(info.name), "duration",
                                      sv_number(info.duration), "sections", sections, "slots",
                                      slots_of(entry)));
    }
    return montages;
}

json_t *sv_describe_graph(const sinew_graph *graph, uint32_t id) {
    json_t *json = json_pack("{ss si so so}", "type", "graph", "id", (int)id, "clips",
                             clips_of(graph), "montages", montages_of(graph));
    sv_describe_nodes(json, graph);
    sv_describe_controls(json, graph);
    return json;
}
