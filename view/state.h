/* The inside of a view. All but its server belongs to the world's thread. */
#ifndef SINEW_VIEW_STATE_H
#define SINEW_VIEW_STATE_H

#include "preview.h"
#include "server/server.h"
#include "timeline.h"

#include <sinew/vmc_udp.h>

/* A character that is watched. */
typedef struct sv_subject {
    sinew_character character;
    char *name;
    sinew_graph *loaded; /* As its file gives it, before any edits. */
    sv_history history;
    sv_timeline timeline;
} sv_subject;

/* A frame of the history, restored to a copy of the character in a world of the view's own. */
typedef struct sv_past {
    sinew_world *world;
    sinew_character copy; /* Zero while the present is shown. */
    sv_clock clock;
    bool altered; /* The page has told the copy something. */
} sv_past;

typedef struct sv_vmc {
    uint16_t port; /* 0: none. */
    sinew_vmc_port_status status;
    double rate, counted_at;
    uint64_t counted_frames;
} sv_vmc;

/* What the pages have been told. */
typedef struct sv_published {
    sinew_mesh *mesh;
    sinew_graph *graph;
    uint32_t scene_id, graph_id;
    double frame_at, timeline_at;
    bool status_is_stale, frame_is_stale;
} sv_published;

struct sinew_view {
    sv_server server;
    sinew_view_desc desc; /* Without its pointers. */
    char *title, *errors, *warnings;

    sv_subject *subjects;
    uint32_t subject_count, selected;
    sinew_character *crowd;
    uint32_t crowd_count;

    sv_clock clock;
    double attended_at; /* By sos_seconds. */
    sinew_view_wishes wishes;
    double cost; /* 0: unknown. */
    sv_vmc vmc;

    sv_past past;
    sv_preview preview;
    sv_published published;
};

/* NULL if none is watched. */
static inline sv_subject *sv_selected(const sinew_view *view) {
    return view->subject_count ? &view->subjects[view->selected] : NULL;
}

static inline bool sv_shows_past(const sinew_view *view) {
    return view->past.copy.world != NULL;
}

/* One must be watched. */
static inline sinew_character sv_shown(const sinew_view *view) {
    return sv_shows_past(view) ? view->past.copy : view->subjects[view->selected].character;
}

/* subjects.c */
void sv_select(sinew_view *view, uint32_t index);
void sv_forget_the_destroyed(sinew_view *view);
void sv_remember_frame(sinew_view *view);

/* past.c. The first gives a new character in the view's own world, for the caller to destroy. */
sinew_result sv_copy_at(sinew_view *view, const sv_moment *moment, sinew_character *out,
                        sinew_error *error);
sinew_result sv_show_past(sinew_view *view, const sv_moment *moment, sinew_error *error);
void sv_show_present(sinew_view *view);
/* Makes the past that is shown the present. */
sinew_result sv_rewind(sinew_view *view, sinew_error *error);

/* commands.c: it takes over the command, and answers the sender. */
void sv_obey(sinew_view *view, json_t *command, sv_page sender);

/* targets.c */
typedef struct sv_move {
    const char *node, *key; /* The first is its path. */
    double value[3];
} sv_move;

json_t *sv_describe_targets(const sinew_view *view);
sinew_result sv_move_target(const sinew_view *view, sinew_character character, const sv_move *move,
                            sinew_error *error);
/* Has its solvers follow its parameters now, as no step may come. With none, it does nothing. */
sinew_result sv_solve_again(sinew_character character, sinew_error *error);

/* script.c */
sinew_result sv_export(sinew_view *view, double first, double last, json_t **out,
                       sinew_error *error);

/* publish.c */
void sv_publish(sinew_view *view, double now);

/* frame.c */
sv_message *sv_make_frame(const sinew_view *view);

#endif
