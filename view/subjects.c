/* The list of watched characters. */
#include "state.h"

#include <stdlib.h>
#include <string.h>

static sv_subject *find_subject(const sinew_view *view, sinew_character character) {
    for (uint32_t i = 0; i < view->subject_count; i++) {
        if (sv_same_character(view->subjects[i].character, character)) return &view->subjects[i];
    }
    return NULL;
}

static void remember(const sinew_view *view, sv_subject *subject) {
    sv_history_add(&subject->history, subject->character, view->clock, view->desc.history,
                   !view->desc.no_recording);
    sv_timeline_observe(&subject->timeline, subject->character, view->clock);
    if (subject->history.count) {
        sv_timeline_forget_before(&subject->timeline,
                                  sv_history_at(&subject->history, 0)->clock.frame);
    }
}

void sv_remember_frame(sinew_view *view) {
    for (uint32_t i = 0; i < view->subject_count; i++) remember(view, &view->subjects[i]);
}

void sv_select(sinew_view *view, uint32_t index) {
    sv_show_present(view);
    sv_preview_close(&view->preview);
    view->selected = index;
    if (view->subject_count) view->subjects[index].timeline.changed = true;
    view->published.status_is_stale = view->published.frame_is_stale = true;
}

sinew_result sinew_view_watch(sinew_view *view, sinew_character character, const char *name,
                              sinew_error *error) {
    if (!sinew_character_exists(character))
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "the character does not exist");
    if (find_subject(view, character))
        return sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT, "it is watched already");
    sv_subject *subjects = realloc(view->subjects, (view->subject_count + 1) * sizeof *subjects);
    if (subjects) view->subjects = subjects;
    char *copy = subjects ? sv_copy(name ? name : "character") : NULL;
    if (!copy) return FAIL_MEMORY(error);
    sinew_result result =
        view->desc.no_recording ? SINEW_OK : sinew_character_record(character, true, error);
    if (result) {
        free(copy);
        return result;
    }
    sv_subject *subject = &subjects[view->subject_count++];
    *subject = (sv_subject){character, copy,
                            .loaded = sinew_graph_retain(sinew_character_graph(character))};
    remember(view, subject);
    subject->timeline.changed = view->published.status_is_stale = true;
    return SINEW_OK;
}

void sinew_view_unwatch(sinew_view *view, sinew_character character) {
    sv_subject *subject = find_subject(view, character);
    if (!subject) return;
    if (!view->desc.no_recording) sinew_character_record(character, false, NULL);
    sv_history_free(&subject->history);
    sv_timeline_free(&subject->timeline);
    sinew_graph_release(subject->loaded);
    free(subject->name);
    uint32_t index = (uint32_t)(subject - view->subjects);
    memmove(subject, subject + 1, (--view->subject_count - index) * sizeof *subject);
    view->published.status_is_stale = true;
    if (index == view->selected) {
        sv_select(view, 0);
    } else if (index < view->selected) {
        view->selected--;
    }
}

void sv_forget_the_destroyed(sinew_view *view) {
    for (uint32_t i = view->subject_count; i-- > 0;) {
        if (!sinew_character_exists(view->subjects[i].character))
            sinew_view_unwatch(view, view->subjects[i].character);
    }
}

void sinew_view_note_event(sinew_view *view, const sinew_event *event) {
    sv_subject *subject = find_subject(view, event->character);
    if (subject) sv_timeline_note_event(&subject->timeline, event);
}

void sinew_view_note_reload(sinew_view *view) {
    sv_forget_the_destroyed(view);
    view->clock.reloads++;
    if (view->preview.graph) sv_preview_follow(&view->preview, sv_selected(view)->character);
    view->published.status_is_stale = true;
    for (uint32_t i = 0; i < view->subject_count; i++) {
        sv_subject *subject = &view->subjects[i];
        sinew_graph_release(subject->loaded);
        subject->loaded = sinew_graph_retain(sinew_character_graph(subject->character));
        sv_timeline_add_instant(&subject->timeline, SV_MARK_RELOAD, "", "reload");
    }
}
