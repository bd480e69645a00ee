/* Shares a run's characters out in chunks. A chunk is updated and then evaluated while its state is
 * still in the cache. The caller can claim any chunk out of turn, which is how a call in the middle
 * of a frame gets its character without a queue or a lock. */
#include "base/thread_pool.h"
#include "graph/montage/montage.h"
#include "world/world.h"

/* A chunk is small while the caller may be waiting for it, and otherwise large, to fill batches. */
enum { MOST_IN_OPEN_CHUNK = 64, MOST_IN_CHUNK = 512, MOST_WAITING = 128 };

enum {
    PAGE_LEAD = 16,
    RECORD_LEAD = 10,
    STATE_LEAD = 5,
    HISTORY_LEAD = 2,
    FEW_CLIP_BYTES = 512 << 10
};

enum { RECORD_LINES = (sizeof(sn_character) + sizeof(sn_state)) / SN_CACHE_LINE + 2 };

enum { PLAN_SHAPES = 16, FEWER_BONES = PLAN_SHAPES, RESTING = 2 * PLAN_SHAPES, SHAPES };

/* A guess at the path that its next frame will take. */
static uint8_t shape_of(const sn_instance *instance) {
    const sn_view *view = &instance->state->view;
    if (view->rate_now > 1 && view->turn % view->rate_now) return RESTING;
    return (uint8_t)(sn_min_u32(instance->op_count, PLAN_SHAPES - 1) +
                     (view->lod ? FEWER_BONES : 0));
}

/* Alike characters go together, which lets the processor foresee their branches, and keeps those
 * with fewer bones out of the others' batches. Those of one mesh stay together. */
static void order_by_shape(const sinew_world *world, const sn_ranked *order, uint32_t count,
                           sn_seat **seats) {
    for (uint32_t first = 0, end; first < count; first = end) {
        uint16_t places[SHAPES + 1] = {(uint16_t)first};
        for (end = first; end < count && order[end].key == order[first].key; end++)
            places[world->seats[order[end].index].shape + 1]++;
        for (uint32_t shape = 1; shape < SHAPES; shape++) places[shape] += places[shape - 1];
        for (uint32_t i = first; i < end; i++) {
            sn_seat *seat = &world->seats[order[i].index];
            seats[places[seat->shape]++] = seat;
        }
    }
}

static void update_seat(const sinew_world *world, const sn_job *job, sn_seat *seat, void *scratch) {
    sn_character *character = seat->character;
    uint32_t before = character->instance.updated_in;
    character->instance.updated_in = world->runs;
    sn_take_turn(character, seat, job->amount, job->forced, scratch);
    if (!seat->ran) character->instance.updated_in = before;
    seat->has_events |= character->instance.event_count > 0;
    seat->shape = shape_of(&character->instance);
}

static bool pose_seat(const sn_job *job, sn_seat *seat, sn_hands hands,
                      sinew_evaluation *evaluation) {
    sn_character *character = seat->character;
    if (!character->wants_pose && !character->extras && !character->skin_is_stale) return false;
    if (!sn_pose_character(character, job->to_back ? character->back : character->front,
                           hands.worker, hands.scratch, evaluation))
        return false;
    if (job->to_back) seat->wrote = true;
    return true;
}

SN_INLINE void prefetch_lines(const void *start, uint32_t count) {
    EACH(line, count) sn_prefetch(start, (size_t)line * SN_CACHE_LINE);
}

/* Each character is on pages of its own. A processor waits while it finds a page, but can look for
 * several at once. */
static void find_pages(sn_seat *const *seats, uint32_t count, size_t plan) {
    for (uint32_t i = 0; i < count; i++) {
        sn_prefetch(seats[i]->character, 0);
        sn_prefetch(seats[i]->character, seats[i]->shape == RESTING ? 0 : plan);
    }
}

/* After the record, which says how much of the rest there is. */
static void prefetch_rest(const sn_job *job, const sn_character *next) {
    const sn_instance *instance = &next->instance;
    const sn_layout *layout = &instance->graph->layout;
    if (job->tasks & SN_UPDATE) {
        size_t used =
            sizeof *next +
            sn_min_u32(layout->slots + instance->state->slots_in_use * layout->slot_size, 2048);
        for (size_t line = RECORD_LINES; line * SN_CACHE_LINE < used; line += 3)
            EACH(i, 3) sn_prefetch(next, (line + i) * SN_CACHE_LINE);
        prefetch_lines(sn_part(instance->state, sn_show_count(instance) ? layout->shows : 0), 3);
    }
    prefetch_lines(instance->ops, 3);
    if (!(job->tasks & SN_EVALUATE)) return;
    sn_prefetch(next->front, 0);
    sn_prefetch(next->front, next->kit->lanes);
}

static void evaluate(const sinew_world *world, sn_worker *worker,
                     const sinew_evaluation *evaluations, uint32_t count) {
    /* A graph's plans are sound by construction, and one with a host's nodes is vetted in its
     * update. */
    worker->trusts = true;
    worker->clips_are_few = world->clip_bytes <= FEW_CLIP_BYTES && !world->guest_count;
    sn_worker_run(worker, evaluations, count);
    worker->trusts = false;
}

static void run_chunk(sinew_world *world, uint32_t chunk, sn_hands hands) {
    const sn_job *job = &world->job;
    sn_seat *seats[MOST_IN_CHUNK];
    sinew_evaluation evaluations[MOST_WAITING];
    uint32_t first = chunk * job->chunk_size,
             count = sn_min_u32(job->chunk_size, job->count - first), waiting = 0;
    order_by_shape(world, job->order + first, count, seats);
    for (uint32_t i = 0; i < sn_min_u32(count, RECORD_LEAD); i++)
        prefetch_lines(seats[i]->character, RECORD_LINES);
    for (uint32_t i = 0; i < count; i++) {
        if (i % PAGE_LEAD == 0 && i + PAGE_LEAD < count)
            find_pages(seats + i + PAGE_LEAD, sn_min_u32(PAGE_LEAD, count - i - PAGE_LEAD),
                       seats[i]->character->kit->ops);
        if (i + RECORD_LEAD < count)
            prefetch_lines(seats[i + RECORD_LEAD]->character, RECORD_LINES);
        if (i + STATE_LEAD < count && seats[i + STATE_LEAD]->shape != RESTING)
            prefetch_rest(job, seats[i + STATE_LEAD]->character);
        sn_seat *seat = seats[i];
        sn_character *character = seat->character;
        if (job->tasks & SN_FOLLOW) sn_copy_leader(character, hands.worker->kernels);
        if (sn_is_follower(character)) {
            if (!character->top) sn_refresh_skin(character, hands.worker->kernels);
            continue;
        }
        if (job->tasks & SN_INTERPOLATE)
            waiting += sn_pose_between_ticks(character, (float)job->amount, &evaluations[waiting]);
        if ((job->tasks & SN_UPDATE) && !seat->updated)
            update_seat(world, job, seat, hands.scratch);
        if (seat->updated) seat->updated = false;
        /* Apart from the rest, as a processor drops what is asked for in too large a burst. */
        if (i + HISTORY_LEAD < count && character->instance.graph->historian_count) {
            const sn_instance *next = &seats[i + HISTORY_LEAD]->character->instance;
            prefetch_lines(next->history, 2);
            prefetch_lines(next->arguments, 2);
        }
        if ((job->tasks & SN_EVALUATE) && !character->settings.on_caller)
            waiting += pose_seat(job, seat, hands, &evaluations[waiting]);
        if (waiting < MOST_WAITING) continue;
        evaluate(world, hands.worker, evaluations, waiting);
        waiting = 0;
    }
    evaluate(world, hands.worker, evaluations, waiting);
}

static bool try_chunk(sinew_world *world, uint32_t index, sn_hands hands) {
    sn_chunk *chunk = &world->chunks[index];
    if (sn_atomic_load(&chunk->claims) || sn_atomic_add(&chunk->claims, 1)) return false;
    uint64_t mode = sinew_float_mode_enter();
    run_chunk(world, index, hands);
    sinew_float_mode_leave(mode);
    sn_atomic_add(&chunk->done, 1);
    return true;
}

static void run_chunks(sinew_world *world, sn_hands hands) {
    sn_job *job = &world->job;
    for (uint32_t chunk; (chunk = (uint32_t)sn_atomic_add(&job->next_chunk, 1)) < job->chunk_count;)
        try_chunk(world, chunk, hands);
}

static void work(void *context, uint32_t index) {
    sinew_world *world = context;
    run_chunks(world, (sn_hands){sn_evaluator_worker(world->evaluator, index),
                                 world->scratch + (index + 1) * world->scratch_size});
}

void sn_job_start(sinew_world *world, sn_job started) {
    const sinew_job_system *jobs = sn_evaluator_jobs(world->evaluator);
    sn_job *job = &world->job;
    *job = started;
    if (!job->order) job->order = &job->lone;
    uint32_t batches = jobs->worker_count == 1
                           ? MOST_IN_CHUNK
                           : job->count / (4 * SN_LARGEST_BATCH * jobs->worker_count);
    job->chunk_size = sn_min_u32(sn_max_u32(batches * SN_LARGEST_BATCH, SN_LANES),
                                 job->to_back ? MOST_IN_OPEN_CHUNK : MOST_IN_CHUNK);
    job->chunk_count = (job->count + job->chunk_size - 1) / job->chunk_size;
    for (uint32_t i = 0; i < job->chunk_count; i++) world->chunks[i] = (sn_chunk){0, 0};
    job->running = true;

    /* Waking a thread takes about as long as two batches, which only pays if the caller would wait.
     */
    uint32_t tasks = sn_min_u32(jobs->worker_count,
                                job->to_back ? job->chunk_count
                                             : (job->count + 2 * SN_LANES - 1) / (2 * SN_LANES));
    job->shared = jobs->start && tasks > !job->to_back;
    if (!job->shared) return;
    sn_phase phase = world->phase;
    world->phase = SN_WORKING;
    job->ticket = jobs->start(work, world, tasks, jobs->user);
    if (job->to_back) world->phase = phase;
    job->phase = phase;
}

void sn_job_await(sinew_world *world, uint32_t seat) {
    if (!world->job.running) return;
    uint32_t chunk = world->seats[seat].place / world->job.chunk_size;
    world->phase = SN_WORKING;
    try_chunk(world, chunk, sn_callers_hands(world));
    while (!sn_atomic_load(&world->chunks[chunk].done)) sn_thread_yield();
    world->phase = SN_OPEN;
}

void sn_job_join(sinew_world *world) {
    sn_job *job = &world->job;
    if (!job->running) return;
    const sinew_job_system *jobs = sn_evaluator_jobs(world->evaluator);
    sn_phase phase = job->shared && !job->to_back ? job->phase : world->phase;
    if (world->phase != SN_WORKING) world->phase = SN_WORKING;
    if (job->shared) {
        jobs->wait(job->ticket, jobs->user);
    } else {
        run_chunks(world, sn_callers_hands(world));
    }
    job->running = false;
    world->phase = phase;
}

bool sn_needs_caller(const sinew_world *world, const sn_character *character) {
    const sn_instance *instance = &character->instance;
    for (uint32_t i = 0; i < sn_show_count(instance); i++) {
        if (sn_show_at(instance, i)->leader_generation) return true;
    }
    return character->settings.on_caller || (world->filter && instance->graph->has_notifies) ||
           (world->on_branch && instance->graph->asks_host);
}

/* Its montages' leaders go first, if they are in this run. */
static void update_on_caller(sinew_world *world, const sn_job *job, sn_seat *seat) {
    const sn_instance *instance = &seat->character->instance;
    if (seat->updated || sn_is_follower(seat->character)) return;
    seat->updated = true;
    for (uint32_t i = 0; job->order && i < sn_show_count(instance); i++) {
        const sn_show *show = sn_show_at(instance, i);
        if (sn_character_of((sinew_character){world, show->leader_seat, show->leader_generation}))
            update_on_caller(world, job, &world->seats[show->leader_seat]);
    }
    update_seat(world, job, seat, world->scratch);
    seat->on_caller = sn_needs_caller(world, seat->character);
}

void sn_update_on_caller(sinew_world *world, const sn_job *job) {
    if (!world->any_on_caller) return;
    sn_phase phase = world->phase;
    world->phase = SN_WORKING;
    uint64_t mode = sinew_float_mode_enter();
    world->any_on_caller = !job->order || job->narrow;
    sn_hands hands = sn_callers_hands(world);
    for (uint32_t i = 0; i < job->count; i++) {
        sn_seat *seat = &world->seats[job->order ? job->order[i].index : job->lone.index];
        if (!seat->on_caller) continue;
        if (job->tasks & SN_UPDATE) update_on_caller(world, job, seat);
        world->any_on_caller |= seat->on_caller;
        sinew_evaluation evaluation;
        bool evaluates = (job->tasks & SN_EVALUATE) && seat->character->settings.on_caller &&
                         !sn_is_follower(seat->character);
        if (evaluates && pose_seat(job, seat, hands, &evaluation))
            sn_worker_run(hands.worker, &evaluation, 1);
    }
    sinew_float_mode_leave(mode);
    world->phase = phase;
}
