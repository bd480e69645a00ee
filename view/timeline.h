/* What happened to a character, as marks on tracks. Spans come from looking at it after each frame,
 * so they need no events and stay true through a restore. */
#ifndef SINEW_VIEW_TIMELINE_H
#define SINEW_VIEW_TIMELINE_H

#include "history.h"

typedef enum sv_mark_kind {
    SV_MARK_STATE,
    SV_MARK_MONTAGE,
    SV_MARK_WINDOW,
    SV_MARK_NOTIFY,
    SV_MARK_SECTION,
    SV_MARK_TRIGGER,
    SV_MARK_RELOAD
} sv_mark_kind;

/* Start with zeros. */
typedef struct sv_timeline {
    struct sv_mark *marks;
    uint32_t count, capacity;
    bool changed; /* For its owner to clear. */
} sv_timeline;

void sv_timeline_free(sv_timeline *timeline);

/* These belong to the next frame that is observed. */
void sv_timeline_add_instant(sv_timeline *timeline, sv_mark_kind kind, const char *track,
                             const char *name);
void sv_timeline_note_event(sv_timeline *timeline, const sinew_event *event);

void sv_timeline_observe(sv_timeline *timeline, sinew_character character, sv_clock clock);
void sv_timeline_forget_before(sv_timeline *timeline, uint64_t frame);
void sv_timeline_forget_after(sv_timeline *timeline, uint64_t frame);

json_t *sv_describe_timeline(const sv_timeline *timeline);

#endif
