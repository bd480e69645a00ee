#include "with_game.h"

#include "recording.h"

#include <math.h>
#include <string.h>

/* What the world is told that its job system has, so that it cuts the work as for a large machine.
 */
enum { PRETENDED_WORKERS = 16 };

struct game_job {
    const workload *w;
    host host;
    sinew_save **saves;
    bool posed;
    double parts[PART_COUNT], last_reading;
};

/* Adds the time since the last call to a part. */
static void charge(game_job *j, part to) {
    double now = j->w->clock();
    j->parts[to] += now - j->last_reading;
    j->last_reading = now;
}

/* A job system that runs its tasks on the spot, and so can time all that could run in parallel. */
static void *start_tasks(sinew_task_fn task, void *context, uint32_t count, void *user) {
    game_job *j = user;
    double start = j->w->clock();
    for (uint32_t i = 0; i < count; i++) task(context, i);
    j->parts[TASKS] += j->w->clock() - start;
    return NULL;
}

static void wait_for_tasks(void *ticket, void *user) {
    (void)ticket;
    (void)user;
}

static void save_all(game_job *j) {
    sinew_error error;
    for (uint32_t i = 0; i < j->host.count; i++)
        require(sinew_character_save(j->host.actors[i].character, j->saves[i],
                                     SINEW_SAVE_WITHOUT_POSES, &error),
                &error);
}

static void restore_all(game_job *j) {
    sinew_error error;
    for (uint32_t i = 0; i < j->host.count; i++)
        require(sinew_character_restore(j->host.actors[i].character, j->saves[i], 0, &error),
                &error);
}

game_job *game_job_start(const workload *w) {
    game_job *j = new_array(1, sizeof *j);
    j->w = w;
    sinew_job_system jobs = {start_tasks, wait_for_tasks, j, PRETENDED_WORKERS, {0}};
    sinew_world_desc settings = {.isa = w->isa, .allocator = &counting_allocator};
    if (w->desc.playback == TASKED)
        settings.jobs = &jobs;
    else
        settings.threads = w->threads;
    j->host = host_create(w->game, w->desc.items, w->desc.playback == FAR, settings);
    j->host.events = 0;
    if (w->desc.playback != ROLLBACK) return j;

    sinew_error error;
    j->saves = new_array(j->host.count, sizeof(sinew_save *));
    for (uint32_t i = 0; i < j->host.count; i++)
        require(sinew_save_create(&counting_allocator, &j->saves[i], &error), &error);
    save_all(j);
    return j;
}

void game_job_finish(game_job *j) {
    for (uint32_t i = 0; j->saves && i < j->host.count; i++) sinew_save_destroy(j->saves[i]);
    free_array(j->saves);
    host_destroy(&j->host);
    free_array(j);
}

/* The frame in between is thrown away, so a restore that does nothing leaves the crowd ahead. */
static void roll_back(game_job *j) {
    save_all(j);
    charge(j, SAVING);
    host_update(&j->host);
    for (sinew_event event; sinew_world_poll(j->host.world, &event);) continue;
    j->last_reading = j->w->clock();
    restore_all(j);
    charge(j, RESTORING);
}

void game_job_run(game_job *j) {
    playback mode = j->w->desc.playback;
    sinew_error error;
    memset(j->parts, 0, sizeof j->parts);
    j->last_reading = j->w->clock();
    if (mode == ROLLBACK) roll_back(j);
    host_set_inputs(&j->host);
    charge(j, INPUTS);
    j->posed = mode != LOGIC && mode != ROLLBACK;
    if (j->posed)
        require(sinew_world_step(j->host.world, FRAME_TIME, &error), &error);
    else
        host_update(&j->host);
    charge(j, STEP);
    host_read_results(&j->host);
    charge(j, RESULTS);
}

void game_job_split(const game_job *j, double parts[PART_COUNT]) {
    memcpy(parts, j->parts, sizeof j->parts);
    parts[WHOLE] =
        j->saves ? parts[SAVING] + parts[RESTORING] : parts[INPUTS] + parts[STEP] + parts[RESULTS];
}

const sinew_matrix *game_job_pose(game_job *j, uint32_t item) {
    sinew_error error;
    if (!j->posed) require(sinew_world_evaluate(j->host.world, &error), &error);
    j->posed = true;
    return sinew_character_matrices(j->host.actors[item].character);
}

bool game_job_results_are_right(game_job *j) {
    const host *expected = &j->w->recording->host;
    uint64_t notifies = 0;
    for (uint32_t i = 0; i < expected->count; i++) {
        const actor *a = &j->host.actors[i], *b = &expected->actors[i];
        if (a->notifies != b->notifies || a->travel.x != b->travel.x ||
            a->travel.z != b->travel.z || !(hypotf(a->travel.x, a->travel.z) > 0))
            return false;
        notifies += a->notifies;
    }
    return notifies > 0 && j->host.events == expected->events;
}
