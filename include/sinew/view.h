/* libsinew_view: serves a game's characters to the viewer's page in a browser. See docs/attach.md.
 *
 * Call everything on the thread that steps the world, between steps. The view's own threads never
 * touch a world, and no call here waits for a browser. */
#ifndef SINEW_VIEW_H
#define SINEW_VIEW_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_view sinew_view;

struct sinew_vmc_port_status; /* See vmc_udp.h. */

typedef struct sinew_view_desc {
    const char *title; /* NULL: "sinew". */

    /* An IPv4 address of this machine, or "0.0.0.0" for all. NULL: 127.0.0.1. There is no password,
     * so whoever reaches the port gets the assets and the controls. */
    const char *address;
    uint16_t port;  /* 0: the system picks one. */
    double history; /* Seconds to keep, in at most 8192 frames. 0: 30. */

    /* What the game promises about sinew_view_get_wishes; the page hides the rest. */
    bool can_pause;
    uint32_t max_crowd;

    /* Lets the page restore the watched characters to a past frame. */
    bool can_rewind;

    /* Leave sinew_character_record to the game. The page then cannot export scripts. */
    bool no_recording;

    /* For work on the page: a folder to read index.html, app.js and app.css from. */
    const char *page_folder;
    uint64_t reserved[12];
} sinew_view_desc;

/* `desc` may be NULL. A port in use is SINEW_ERROR_IO. */
SINEW_API sinew_result sinew_view_create(const sinew_view_desc *desc, sinew_view **out,
                                         sinew_error *error);
/* Waits for its threads. Call it before destroying a world whose characters it knows. */
SINEW_API void sinew_view_destroy(sinew_view *view);

/* Such as "http://127.0.0.1:7463/". */
SINEW_API const char *sinew_view_url(const sinew_view *view);

/* Lists a character in the page and keeps its history, until it is destroyed or unwatched. */
SINEW_API sinew_result sinew_view_watch(sinew_view *view, sinew_character character,
                                        const char *name, sinew_error *error);
SINEW_API void sinew_view_unwatch(sinew_view *view, sinew_character character);

/* Call it after each step of `dt` seconds, once the characters have been placed. It adds a frame to
 * the history, carries out the page's commands, and publishes what is to be shown. */
SINEW_API void sinew_view_update(sinew_view *view, double dt);

/* The same with no new frame, for while the game is not stepping. */
SINEW_API void sinew_view_idle(sinew_view *view);

/* The rest is optional. */

/* Pass on every event, before that step's update, to see notifies and sections on the timeline. */
SINEW_API void sinew_view_note_event(sinew_view *view, const sinew_event *event);

/* What the page asks for. The game keeps its own clock, and is free to ignore all of it. */
typedef struct sinew_view_wishes {
    bool paused;
    uint32_t steps; /* To take although it is paused. Each update counts one off. */
    double speed;   /* To multiply dt by. */

    /* The number of updates so far, which a rewind takes back. */
    uint64_t frame;

    uint32_t crowd;         /* How many others to show. */
    sinew_vec3 camera;      /* In world space. */
    float field_of_view;    /* Vertical, in radians. 0: the page has not said. */
    const sinew_clip *clip; /* That the page is previewing, or NULL. It lasts until an update. */
    uint64_t reserved[8];
} sinew_view_wishes;

SINEW_API sinew_view_wishes sinew_view_get_wishes(const sinew_view *view);

/* As the page's own controls do. The clip is one of the selected character's graph or model, and
 * NULL goes back to the character. */
SINEW_API void sinew_view_pause(sinew_view *view, bool paused);
SINEW_API sinew_result sinew_view_preview(sinew_view *view, const sinew_clip *clip,
                                          sinew_error *error);

/* Others to draw around the selected character, with no history. The list is copied, and may
 * hold that one too. One with another mesh is drawn as a marker. */
SINEW_API sinew_result sinew_view_set_crowd(sinew_view *view, const sinew_character *characters,
                                            uint32_t count, sinew_error *error);

/* The seconds that the last step took. */
SINEW_API void sinew_view_report_cost(sinew_view *view, double seconds);

/* The state of a VMC receiver's port. Call it before every update. */
SINEW_API void sinew_view_report_vmc(sinew_view *view, uint16_t port,
                                     const struct sinew_vmc_port_status *status);

/* Call it after giving the watched characters graphs that were loaded anew. They keep those through
 * a rewind, and exported scripts start no earlier. */
SINEW_API void sinew_view_note_reload(sinew_view *view);

/* Text for the page to show, a problem a line, in place of the last. Either may be NULL. */
SINEW_API void sinew_view_set_problems(sinew_view *view, const char *errors, const char *warnings);

#ifdef __cplusplus
}
#endif
#endif
