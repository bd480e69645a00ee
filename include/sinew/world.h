/* A world owns characters and runs their frames. Use it from one thread at a time. */
#ifndef SINEW_WORLD_H
#define SINEW_WORLD_H

#include "event.h"
#include "ground.h"
#include "jobs.h"
#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_world_desc {
    uint32_t threads; /* Of the built-in pool, counting the caller's. 0: the caller's alone. */
    sinew_isa isa;
    const sinew_job_system *jobs;     /* Use this, copied, in place of the pool. */
    const sinew_allocator *allocator; /* NULL: the C library's. */
    sinew_event_fn on_event;          /* Optional, as you can poll instead. */
    void *user;                       /* For that and the next three. */

    /* Optional. The characters that need them update on the caller's thread: with `filter`, all
     * whose graph has notifies, and with `on_branch`, those whose graph has a branch that asks. */
    sinew_filter_fn filter;
    sinew_branch_fn on_branch;

    sinew_ground_fn ground; /* For foot placement. NULL: the ground is flat, at each character. */
    uint64_t reserved[11];
} sinew_world_desc;

/* `desc` may be NULL. */
SINEW_API sinew_result sinew_world_create(const sinew_world_desc *desc, sinew_world **out,
                                          sinew_error *error);
/* Destroys its characters too. */
SINEW_API void sinew_world_destroy(sinew_world *world);

/* One frame of `dt` seconds, which may be 0, for every character: update, evaluate and finish. From
 * a handler it returns SINEW_DEFERRED, and runs when the present events have been delivered. */
SINEW_API sinew_result sinew_world_step(sinew_world *world, double dt, sinew_error *error);

/* The same in phases, with the same results. Updating moves clocks and decides; evaluating computes
 * poses, and may be left out or repeated; finishing delivers the events. */
SINEW_API sinew_result sinew_world_update(sinew_world *world, double dt, sinew_error *error);
SINEW_API sinew_result sinew_world_evaluate(sinew_world *world, sinew_error *error);
SINEW_API sinew_result sinew_world_finish(sinew_world *world, sinew_error *error);

/* The same around work of your own: the workers run from one call to the other. Meanwhile poses
 * read as the last frame left them. Any other call on a character first lets that character's share
 * of the work end, which takes microseconds, and then acts as it would after the frame, so results
 * never depend on timing; only that character's events may come earlier in the list. Creating or
 * editing a character waits for all the work, and destroying one waits for the end. */
SINEW_API sinew_result sinew_world_begin(sinew_world *world, double dt, sinew_error *error);
SINEW_API sinew_result sinew_world_end(sinew_world *world, sinew_error *error);

#define SINEW_EVENT_PATIENCE 256

/* Takes the next event, in the order in which `on_event` gets them; false if there is none. Events
 * wait through SINEW_EVENT_PATIENCE frames, so you can take several steps between polls. With
 * `on_event` set, or beyond 128 events before your first poll, the next update forgets them. */
SINEW_API bool sinew_world_poll(sinew_world *world, sinew_event *event);

SINEW_API uint32_t sinew_world_character_count(const sinew_world *world);

#ifdef __cplusplus
}
#endif
#endif
