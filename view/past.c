/* Looking back leaves the game's characters alone. Only a rewind touches them. */
#include "state.h"

#include <stdlib.h>

sinew_result sv_copy_at(sinew_view *view, const sv_moment *moment, sinew_character *out,
                        sinew_error *error) {
    const sv_subject *subject = sv_selected(view);
    const sinew_mesh *mesh = sinew_character_mesh(subject->character);
    const sinew_model *model = sinew_graph_model(sinew_character_graph(subject->character));
    sinew_character_desc desc = {.graph = subject->loaded,
                                 .mesh = mesh == sinew_model_mesh(model) ? NULL : mesh,
                                 .user = sinew_character_user(subject->character),
                                 .no_first_pose = true};
    TRY(sinew_character_create(view->past.world, &desc, out, error));
    sinew_result result = sinew_character_restore(*out, moment->save, 0, error);
    if (result) sinew_character_destroy(*out);
    return result;
}

void sv_show_present(sinew_view *view) {
    sinew_character_destroy(view->past.copy);
    view->past = (sv_past){.world = view->past.world};
    for (sinew_event unwanted; view->past.world && sinew_world_poll(view->past.world, &unwanted);)
        continue;
}

sinew_result sv_show_past(sinew_view *view, const sv_moment *moment, sinew_error *error) {
    sinew_character copy;
    TRY(sv_copy_at(view, moment, &copy, error));
    sv_show_present(view);
    sv_preview_close(&view->preview);
    view->past.copy = copy;
    view->past.clock = moment->clock;
    return SINEW_OK;
}

static sinew_result restore(const sinew_view *view, const sv_subject *subject,
                            const sinew_save *save, sinew_error *error) {
    TRY(sinew_character_restore(subject->character, save, 0, error));
    if (view->past.clock.reloads == view->clock.reloads) return SINEW_OK;
    return sinew_character_set_graph(subject->character, subject->loaded, error);
}

static sinew_result rewind_subject(const sinew_view *view, sv_subject *subject,
                                   sinew_error *error) {
    uint64_t frame = view->past.clock.frame;
    const sv_moment *moment = sv_history_find(&subject->history, frame);
    sinew_result result = moment ? restore(view, subject, moment->save, error) : SINEW_OK;
    /* In the history that remains, it never left that frame. */
    if (!view->desc.no_recording) free(sv_take_calls(subject->character));
    sv_history_forget_after(&subject->history, frame);
    sv_timeline_forget_after(&subject->timeline, frame);
    if (view->past.clock.reloads != view->clock.reloads)
        sv_timeline_add_instant(&subject->timeline, SV_MARK_RELOAD, "", "reload");
    return result;
}

static sinew_result adopt_copy(const sinew_view *view, sinew_error *error) {
    sinew_save *save;
    TRY(sinew_save_create(NULL, &save, error));
    sinew_result result = sinew_character_save(view->past.copy, save, 0, error);
    if (!result) result = restore(view, sv_selected(view), save, error);
    sinew_save_destroy(save);
    return result;
}

sinew_result sv_rewind(sinew_view *view, sinew_error *error) {
    if (!sv_shows_past(view)) return SINEW_OK;
    if (!view->desc.can_rewind)
        return sinew_error_set(error, SINEW_ERROR_UNSUPPORTED, "this game cannot be rewound");
    if (!sv_history_find(&sv_selected(view)->history, view->past.clock.frame))
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "that frame has left the history");
    sinew_result result = SINEW_OK;
    for (uint32_t i = 0; i < view->subject_count; i++) {
        sinew_result own = rewind_subject(view, &view->subjects[i], error);
        if (own) result = own;
    }
    if (!result && view->past.altered) result = adopt_copy(view, error);
    view->clock.frame = view->past.clock.frame;
    view->clock.time = view->past.clock.time;
    sv_show_present(view);
    return result;
}
