#include "describe/describe.h"
#include "state.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_HISTORY 30.0

/* Of an update. The rest of a flood waits for the next. */
#define SECONDS_FOR_COMMANDS 0.004

static sinew_result check_desc(const sinew_view_desc *desc, sinew_error *error) {
    for (size_t i = 0; i < LENGTH_OF(desc->reserved); i++) {
        if (desc->reserved[i])
            return sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT, "reserved is not zero");
    }
    if (desc->history >= 0) return SINEW_OK;
    return sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT, "history: expected 0 or more");
}

static sinew_result start(sinew_view *view, const sinew_view_desc *desc, sinew_error *error) {
    view->desc = *desc;
    view->desc.title = view->desc.address = view->desc.page_folder = NULL;
    if (desc->history == 0) view->desc.history = DEFAULT_HISTORY;
    view->wishes.speed = 1;
    view->published.status_is_stale = true;
    view->title = sv_copy(desc->title ? desc->title : "sinew");
    if (!view->title) return FAIL_MEMORY(error);
    TRY(sinew_world_create(NULL, &view->past.world, error));
    return sv_server_start(&view->server, desc, error);
}

sinew_result sinew_view_create(const sinew_view_desc *desc, sinew_view **out, sinew_error *error) {
    static const sinew_view_desc defaults;
    if (!out) return sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT, "out is NULL");
    *out = NULL;
    if (!desc) desc = &defaults;
    TRY(check_desc(desc, error));
    sinew_view *view = calloc(1, sizeof *view);
    if (!view) return FAIL_MEMORY(error);
    sinew_result result = start(view, desc, error);
    if (result) sinew_view_destroy(view);
    if (!result) *out = view;
    return result;
}

void sinew_view_destroy(sinew_view *view) {
    if (!view) return;
    sv_server_stop(&view->server);
    while (view->subject_count) sinew_view_unwatch(view, view->subjects[0].character);
    sinew_world_destroy(view->past.world);
    sinew_mesh_release(view->published.mesh);
    sinew_graph_release(view->published.graph);
    free(view->subjects);
    free(view->crowd);
    free(view->title);
    free(view->errors);
    free(view->warnings);
    free(view);
}

const char *sinew_view_url(const sinew_view *view) {
    return view->server.url;
}

/* A preview runs on the wall clock, as the game's may be stopped. */
static void play_preview(sinew_view *view, double elapsed) {
    if (view->preview.graph) sv_preview_follow(&view->preview, sv_selected(view)->character);
    if (!view->preview.graph || view->wishes.paused) return;
    sv_preview_advance(&view->preview, fmin(elapsed, 0.25) * view->wishes.speed);
    view->published.frame_is_stale = true;
}

void sinew_view_idle(sinew_view *view) {
    void *locale = sos_enter_plain_locale();
    double now = sos_seconds();
    sv_forget_the_destroyed(view);
    play_preview(view, now - view->attended_at);
    view->attended_at = now;
    sv_page sender;
    for (json_t *command; (command = sv_post_take_command(view->server.post, &sender));) {
        sv_obey(view, command, sender);
        if (sos_seconds() - now > SECONDS_FOR_COMMANDS) break;
    }
    sv_publish(view, now);
    sos_leave_plain_locale(locale);
}

void sinew_view_update(sinew_view *view, double dt) {
    view->clock.frame++;
    if (isfinite(dt) && dt > 0) view->clock.time += dt;
    if (view->wishes.steps) view->wishes.steps--;
    view->published.frame_is_stale = true;
    sv_forget_the_destroyed(view);
    /* In a game that runs on, only a past frame or a clip can stand still. */
    if (!view->desc.can_pause && !sv_shows_past(view) && !view->preview.graph)
        view->wishes.paused = false;
    sv_remember_frame(view);
    sinew_view_idle(view);
}

sinew_view_wishes sinew_view_get_wishes(const sinew_view *view) {
    sinew_view_wishes wishes = view->wishes;
    wishes.frame = view->clock.frame;
    wishes.clip = view->preview.clip.clip;
    return wishes;
}

void sinew_view_pause(sinew_view *view, bool paused) {
    view->wishes.paused = paused;
    view->wishes.steps = 0;
    view->published.frame_is_stale = true;
    if (!paused) sv_show_present(view);
}

sinew_result sinew_view_preview(sinew_view *view, const sinew_clip *clip, sinew_error *error) {
    sv_forget_the_destroyed(view);
    view->published.frame_is_stale = true;
    if (!clip) {
        sv_preview_close(&view->preview);
        return SINEW_OK;
    }
    const sv_subject *subject = sv_selected(view);
    const sinew_clip *listed = NULL;
    for (uint32_t i = 0;
         subject && (listed = sv_listed_clip(sinew_character_graph(subject->character), i).clip);
         i++) {
        if (listed != clip) continue;
        sv_show_present(view);
        return sv_preview_open(&view->preview, subject->character, i, 0, error);
    }
    return sinew_error_set(error, SINEW_ERROR_NOT_FOUND,
                           "clip \"%s\" is not one of the selected character's",
                           sinew_clip_name(clip));
}

sinew_result sinew_view_set_crowd(sinew_view *view, const sinew_character *characters,
                                  uint32_t count, sinew_error *error) {
    if (count && !characters)
        return sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT, "characters is NULL");
    sinew_character *crowd = calloc((size_t)count + 1, sizeof *crowd);
    if (!crowd) return FAIL_MEMORY(error);
    if (count) memcpy(crowd, characters, count * sizeof *crowd);
    free(view->crowd);
    view->crowd = crowd;
    view->crowd_count = count;
    view->published.frame_is_stale = true;
    return SINEW_OK;
}

void sinew_view_report_cost(sinew_view *view, double seconds) {
    if (!isfinite(seconds) || seconds <= 0) return;
    view->cost += (view->cost > 0 ? 0.1 : 1) * (seconds - view->cost);
}

void sinew_view_report_vmc(sinew_view *view, uint16_t port, const sinew_vmc_port_status *status) {
    sv_vmc *vmc = &view->vmc;
    double now = sos_seconds();
    uint64_t frames = status->decoder.frames;
    bool counts_on = vmc->port == port && frames >= vmc->counted_frames;
    if (!counts_on || now - vmc->counted_at >= 1) {
        vmc->rate =
            counts_on ? (double)(frames - vmc->counted_frames) / (now - vmc->counted_at) : 0;
        vmc->counted_at = now;
        vmc->counted_frames = frames;
    }
    vmc->port = port;
    vmc->status = *status;
}

void sinew_view_set_problems(sinew_view *view, const char *errors, const char *warnings) {
    free(view->errors);
    free(view->warnings);
    view->errors = errors && *errors ? sv_copy(errors) : NULL;
    view->warnings = sv_copy(warnings);
    view->published.status_is_stale = true;
}
