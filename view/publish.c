/* Tells the pages what has changed. A frame is made only when one of them is ready for it. */
#include "describe/describe.h"
#include "state.h"

/* Seconds between frames while nothing changes, and the least between timelines. */
#define HEARTBEAT 0.25
#define TIMELINE_INTERVAL 0.05

static json_t *lines_of(const char *text) {
    json_t *lines = json_array();
    for (size_t length; text && *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (length) sv_append(lines, sv_text_part(text, length));
    }
    return lines;
}

static json_t *describe_status(const sinew_view *view) {
    json_t *names = json_array();
    for (uint32_t i = 0; i < view->subject_count; i++)
        sv_append(names, sv_text(view->subjects[i].name));
    return json_pack("{ss so ss so si s{sb sb sI} so so si}", "type", "status", "title",
                     sv_text(view->title), "version", sinew_version(), "characters", names,
                     "selected", (int)view->selected, "can", "pause", view->desc.can_pause,
                     "rewind", view->desc.can_rewind, "crowd", (json_int_t)view->desc.max_crowd,
                     "error", sv_text(view->errors), "warnings", lines_of(view->warnings),
                     "reloads", (int)view->clock.reloads);
}

/* A reload that leaves the mesh as it was makes the page fetch nothing. */
static void add_assets(sinew_view *view, sv_news *news) {
    sv_published *p = &view->published;
    const sinew_mesh *mesh = sinew_character_mesh(sv_shown(view));
    const sinew_graph *graph = sinew_character_graph(sv_shown(view));
    if (!p->mesh || sinew_mesh_hash(mesh) != sinew_mesh_hash(p->mesh)) {
        sinew_mesh_release(p->mesh);
        p->mesh = sinew_mesh_retain(mesh);
        sv_post_offer_mesh(view->server.post, ++p->scene_id, mesh);
        news->messages[SV_SCENE] = sv_message_of(sv_describe_scene(mesh, p->scene_id));
        p->frame_is_stale = true;
    }
    if (!p->graph || sinew_graph_hash(graph) != sinew_graph_hash(p->graph)) {
        sinew_graph_release(p->graph);
        p->graph = sinew_graph_retain(graph);
        news->messages[SV_GRAPH] = sv_message_of(sv_describe_graph(graph, ++p->graph_id));
        p->frame_is_stale = true;
    }
}

static void add_frame(sinew_view *view, sv_news *news, double now) {
    sv_published *p = &view->published;
    sv_timeline *timeline = &sv_selected(view)->timeline;
    if (timeline->changed && (view->wishes.paused || now - p->timeline_at >= TIMELINE_INTERVAL)) {
        news->messages[SV_TIMELINE] = sv_message_of(sv_describe_timeline(timeline));
        timeline->changed = false;
        p->timeline_at = now;
    }
    if (!p->frame_is_stale && now - p->frame_at < HEARTBEAT) return;
    news->messages[SV_FRAME] = sv_make_frame(view);
    p->frame_is_stale = false;
    p->frame_at = now;
}

void sv_publish(sinew_view *view, double now) {
    sv_news news = {0};
    sv_forget_the_destroyed(view);
    if (view->published.status_is_stale)
        news.messages[SV_STATUS] = sv_message_of(describe_status(view));
    view->published.status_is_stale = false;
    if (view->subject_count) add_assets(view, &news);
    news.frame_is_stale = view->published.frame_is_stale;
    if (view->subject_count && sv_post_wants_frame(view->server.post)) add_frame(view, &news, now);
    sv_post_publish(view->server.post, &news);
}
