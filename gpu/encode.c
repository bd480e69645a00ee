/* Writes a frame's plans for the device, on all workers. Characters go in chunks, which are first
 * measured, so that each knows where its steps start. */
#include "gpu.h"

enum { CHUNK_SIZE = 256 };

typedef struct chunk {
    uint32_t page, first, count; /* `first` counts from the crowd's start. */
    uint32_t first_step, step_count;
    uint32_t on_cpu;
    bool done;
} chunk;

typedef struct encoder {
    sinew_gpu_crowd *crowd;
    const sinew_evaluation *evaluations;
    bool of_world;
    chunk *chunks;
    uint32_t chunk_count, task_count;
    void (*work)(const struct encoder *e, chunk *c);
} encoder;

static void run_task(void *context, uint32_t task) {
    const encoder *e = context;
    for (uint32_t i = task; i < e->chunk_count; i += e->task_count) e->work(e, &e->chunks[i]);
}

static void for_each_chunk(encoder *e, void (*work)(const encoder *e, chunk *c)) {
    const sinew_job_system *jobs = sinew_evaluator_jobs(e->crowd->gpu->evaluator);
    e->work = work;
    e->task_count = jobs->start ? (uint32_t)sgpu_min(jobs->worker_count, e->chunk_count) : 1;
    if (e->task_count > 1) {
        jobs->wait(jobs->start(run_task, e, e->task_count, jobs->user), jobs->user);
    } else {
        run_task(e, 0);
    }
}

static sinew_result cut_chunks(encoder *e, uint32_t count, sinew_error *error) {
    sinew_gpu_crowd *crowd = e->crowd;
    uint64_t most = (uint64_t)count / CHUNK_SIZE + crowd->page_count;
    if (!sgpu_reserve(&crowd->gpu->allocator, &crowd->chunks, most * sizeof(chunk), 0))
        return FAIL_MEMORY(error);
    e->chunks = crowd->chunks.bytes;
    for (uint32_t first = 0, size; first < count; first += size) {
        size = (uint32_t)sgpu_min(sgpu_min(CHUNK_SIZE, count - first),
                                  crowd->page_size - first % crowd->page_size);
        e->chunks[e->chunk_count++] =
            (chunk){.page = first / crowd->page_size, .first = first, .count = size};
    }
    return SINEW_OK;
}

static void measure(const encoder *e, chunk *c) {
    uint32_t steps = 0;
    for (uint32_t i = c->first; i < c->first + c->count; i++) {
        if (e->evaluations[i].op_count <= SGPU_MOST_STEPS) steps += e->evaluations[i].op_count;
    }
    c->step_count = steps;
}

static sinew_result lay_out(const encoder *e, uint32_t count, sinew_error *error) {
    const sinew_gpu_crowd *crowd = e->crowd;
    for (uint32_t i = 0; i < e->chunk_count;) {
        uint32_t page = e->chunks[i].page;
        uint64_t characters = sgpu_in_page(crowd, page, count);
        uint64_t quads =
            characters + sgpu_quads(characters * crowd->tables.push.morph_count * sizeof(float));
        for (; i < e->chunk_count && e->chunks[i].page == page; i++) {
            e->chunks[i].first_step = (uint32_t)quads;
            quads += e->chunks[i].step_count;
        }
        TRY(sgpu_stream_resize(&crowd->gpu->device, &sgpu_parcel_of(crowd, page)->plans,
                               quads * sizeof(sgpu_quad), crowd->gpu->max_buffer_bytes, error));
    }
    return SINEW_OK;
}

/* A world's plans are sound by construction. */
static sinew_result check(const encoder *e, const sinew_evaluation *evaluation,
                          sinew_error *error) {
    if (evaluation->mesh != e->crowd->mesh)
        return FAIL(error, MISMATCH, "its mesh is not the crowd's");
    if (e->of_world) return SINEW_OK;
    REQUIRE_DESC(evaluation, error);
    if (evaluation->bones && sinew_bone_set_mesh(evaluation->bones) != evaluation->mesh)
        return FAIL(error, MISMATCH, "the bone set is of another mesh");
    return sinew_plan_check(evaluation->mesh, evaluation->ops, evaluation->op_count, error);
}

static sinew_result translate(const encoder *e, const sgpu_translator *translator, uint32_t index,
                              sgpu_steps *steps, sinew_error *error) {
    const sinew_evaluation *evaluation = &e->evaluations[index];
    TRY(check(e, evaluation, error));
    sinew_gpu_reason reason = e->of_world && !evaluation->ops ? SINEW_GPU_REASON_KEPT_POSE
                              : !e->crowd->constants.poses
                                  ? SINEW_GPU_REASON_LARGE_MESH
                                  : sgpu_translate(translator, evaluation, steps);
    if (reason == SGPU_NOT_ADDED) return FAIL_MEMORY(error);
    if (reason == SGPU_ENDS_ADDITIVE)
        return FAIL(error, MISMATCH, "the plan ends in an additive pose, which has no matrices");
    e->crowd->reasons[index] = (uint8_t)reason;
    return SINEW_OK;
}

static sinew_result write_chunk(const encoder *e, chunk *c, bool adds, sinew_error *error) {
    const sinew_gpu_crowd *crowd = e->crowd;
    sgpu_translator translator = {&crowd->gpu->library, adds, crowd->mesh,
                                  crowd->tables.plain_bones};
    sgpu_quad *quads = sgpu_parcel_of(crowd, c->page)->plans.staging.mapped;
    sgpu_quad *header = quads + c->first % crowd->page_size;
    uint32_t next_step = c->first_step, on_cpu = 0;
    sgpu_steps steps;
    steps.count = steps.bone_set = 0;
    for (uint32_t i = c->first; i < c->first + c->count; i++, header++) {
        sinew_result result = translate(e, &translator, i, &steps, error);
        if (result) {
            sinew_error_prefix(error, "%s[%u]", e->of_world ? "characters" : "evaluations", i);
            return result;
        }
        on_cpu += crowd->reasons[i] != SINEW_GPU_ON_DEVICE;
        if (crowd->reasons[i]) continue;
        *header = (sgpu_quad){next_step, steps.count, steps.bone_set, 0};
        for (uint32_t k = 0; k < steps.count; k++) quads[next_step++] = steps.items[k];
    }
    c->on_cpu = on_cpu;
    return SINEW_OK;
}

/* A chunk that needs something added to the library, or that has an error, is left to the caller's
 * thread. */
static void try_writing(const encoder *e, chunk *c) {
    uint64_t mode = sinew_float_mode_enter();
    c->done = !write_chunk(e, c, false, NULL);
    sinew_float_mode_leave(mode);
}

static sinew_result finish_chunks(const encoder *e, sinew_error *error) {
    sinew_gpu_report *report = &e->crowd->report;
    for (uint32_t i = 0; i < e->chunk_count; i++) {
        chunk *c = &e->chunks[i];
        if (!c->done) TRY(write_chunk(e, c, true, error));
        report->on_cpu += c->on_cpu;
    }
    return SINEW_OK;
}

sinew_result sgpu_encode(sinew_gpu_crowd *crowd, const sinew_evaluation *evaluations,
                         uint32_t count, bool of_world, sinew_error *error) {
    encoder e = {.crowd = crowd, .evaluations = evaluations, .of_world = of_world};
    TRY(cut_chunks(&e, count, error));
    for_each_chunk(&e, measure);
    TRY(lay_out(&e, count, error));
    for_each_chunk(&e, try_writing);
    uint64_t mode = sinew_float_mode_enter();
    sinew_result result = finish_chunks(&e, error);
    sinew_float_mode_leave(mode);
    return result;
}
