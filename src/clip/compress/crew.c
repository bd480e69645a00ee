#include "clip/compress/crew.h"

#include "base/platform.h"

typedef struct shift {
    sn_crew_fn work;
    void *context;
    uint32_t count;
    int32_t taken, failures;
    sinew_result result; /* The first failure's, as is the error. */
    sinew_error *error;
} shift;

static void take_pieces(shift *s, uint32_t worker) {
    uint64_t float_mode = sinew_float_mode_enter();
    sinew_error error;
    while (!sn_atomic_load(&s->failures)) {
        uint32_t piece = (uint32_t)sn_atomic_add(&s->taken, 1);
        if (piece >= s->count) break;
        sinew_result result = s->work(s->context, piece, worker, &error);
        if (!result || sn_atomic_add(&s->failures, 1) > 0) continue;
        s->result = result;
        if (s->error) *s->error = error;
    }
    sinew_float_mode_leave(float_mode);
}

static void help(void *context, uint32_t index) {
    take_pieces(context, index + 1);
}

sinew_result sn_crew_run(const sinew_job_system *crew, uint32_t count, sn_crew_fn work,
                         void *context, sinew_error *error) {
    shift s = {.work = work, .context = context, .count = count, .error = error};
    bool helped = sn_crew_size(crew) > 1 && count > 1;
    void *ticket = helped ? crew->start(help, &s, crew->worker_count - 1, crew->user) : NULL;
    take_pieces(&s, 0);
    if (helped) crew->wait(ticket, crew->user);
    return s.result;
}
