/* Sets a frame: the device's share as steps, and the CPU's as matrices and morph weights. */
#include "gpu.h"

#include <sinew/inspect.h>

typedef struct frame {
    sinew_gpu_crowd *crowd;
    const sinew_evaluation *evaluations;
    const sinew_character *characters; /* NULL for plain plans. */
    uint32_t count;
    size_t pose_bytes, morph_bytes;
} frame;

static sgpu_quad *header_of(const frame *f, uint32_t character) {
    uint32_t page_size = f->crowd->page_size;
    sgpu_quad *quads = sgpu_parcel_of(f->crowd, character / page_size)->plans.staging.mapped;
    return quads + character % page_size;
}

static void *given_matrices(const frame *f, uint32_t character) {
    char *all = sgpu_parcel_of(f->crowd, character / f->crowd->page_size)->given.staging.mapped;
    return all + header_of(f, character)->x * f->pose_bytes;
}

static void *morph_weights(const frame *f, uint32_t character) {
    uint32_t page = character / f->crowd->page_size, place = character % f->crowd->page_size;
    sgpu_quad *quads = sgpu_parcel_of(f->crowd, page)->plans.staging.mapped;
    return (char *)(quads + sgpu_in_page(f->crowd, page, f->count)) + place * f->morph_bytes;
}

static sinew_result make_room_for_given(const frame *f, sinew_error *error) {
    sinew_gpu_crowd *crowd = f->crowd;
    sinew_gpu_report *report = &crowd->report;
    for (uint32_t page = 0; sgpu_in_page(crowd, page, f->count); page++) {
        uint32_t first = page * crowd->page_size, given = 0;
        uint32_t end = report->on_cpu ? first + sgpu_in_page(crowd, page, f->count) : first;
        for (uint32_t i = first; i < end; i++) {
            if (!crowd->reasons[i]) continue;
            report->by_reason[crowd->reasons[i]]++;
            *header_of(f, i) = (sgpu_quad){given++, GIVEN, 0, 0};
        }
        sgpu_parcel *parcel = sgpu_parcel_of(crowd, page);
        TRY(sgpu_stream_resize(&crowd->gpu->device, &parcel->given, (uint64_t)given * f->pose_bytes,
                               crowd->gpu->max_buffer_bytes, error));
        report->upload_bytes += parcel->plans.size + parcel->given.size;
    }
    return SINEW_OK;
}

/* Names the character, where the evaluator could only name its place in our list. */
static void find_failure(const frame *f, const sinew_evaluation *list, sinew_error *error) {
    for (uint32_t i = 0; error && !f->characters && i < f->count; i++) {
        if (!f->crowd->reasons[i] && !f->morph_bytes) continue;
        sinew_error own;
        if (!sinew_evaluate(f->crowd->gpu->evaluator, list++, 1, &own)) continue;
        const char *cause = strstr(own.message, "]: ");
        sinew_error_set(error, own.code, "evaluations[%u]: %s", i, cause ? cause + 3 : own.message);
        return;
    }
}

/* Poses the plain plans that need the CPU, and works out morph weights, which come from curves. */
static sinew_result evaluate_plans(const frame *f, sinew_error *error) {
    sinew_gpu_crowd *crowd = f->crowd;
    uint64_t most = f->morph_bytes ? f->count : f->characters ? 0 : crowd->report.on_cpu;
    if (most == 0) return SINEW_OK;
    if (!sgpu_reserve(&crowd->gpu->allocator, &crowd->for_cpu, most * sizeof(sinew_evaluation), 0))
        return FAIL_MEMORY(error);
    sinew_evaluation *list = crowd->for_cpu.bytes;
    size_t count = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        bool on_cpu = crowd->reasons[i];
        if (on_cpu ? f->characters != NULL : !f->morph_bytes) continue;
        const sinew_evaluation *plan = &f->evaluations[i];
        list[count++] =
            (sinew_evaluation){.mesh = plan->mesh,
                               .ops = plan->ops,
                               .op_count = plan->op_count,
                               .bones = plan->bones,
                               .model = on_cpu ? given_matrices(f, i) : NULL,
                               .morph_weights = f->morph_bytes ? morph_weights(f, i) : NULL};
    }
    sinew_result result = sinew_evaluate(crowd->gpu->evaluator, list, count, error);
    if (result) find_failure(f, list, error);
    return result;
}

/* The world does it, because it keeps what springs and feet remember, and knows the ground. */
static sinew_result evaluate_characters(const frame *f, sinew_error *error) {
    sinew_gpu_crowd *crowd = f->crowd;
    if (!sgpu_reserve(&crowd->gpu->allocator, &crowd->for_world,
                      crowd->report.on_cpu * (uint64_t)sizeof(sinew_character), 0))
        return FAIL_MEMORY(error);
    sinew_character *list = crowd->for_world.bytes;
    size_t count = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        if (crowd->reasons[i]) list[count++] = f->characters[i];
    }
    TRY(sinew_world_evaluate_only(f->characters->world, list, count, error));
    for (uint32_t i = 0; i < f->count; i++) {
        if (!crowd->reasons[i]) continue;
        sinew_character character = f->characters[i];
        if (sinew_character_mesh(character) != crowd->mesh)
            return FAIL(error, MISMATCH, "characters[%u]: a hook changed or destroyed it", i);
        memcpy(given_matrices(f, i), sinew_character_matrices(character), f->pose_bytes);
        if (f->morph_bytes)
            memcpy(morph_weights(f, i), sinew_character_morph_weights(character), f->morph_bytes);
    }
    return SINEW_OK;
}

static sinew_result fill(const frame *f, sinew_error *error) {
    TRY(sgpu_encode(f->crowd, f->evaluations, f->count, f->characters, error));
    TRY(make_room_for_given(f, error));
    TRY(evaluate_plans(f, error));
    return f->characters && f->crowd->report.on_cpu ? evaluate_characters(f, error) : SINEW_OK;
}

static void clear_counts(sinew_gpu_report *report) {
    report->characters = report->on_cpu = 0;
    report->upload_bytes = 0;
    memset(report->by_reason, 0, sizeof report->by_reason);
}

static sinew_result begin(sinew_gpu_crowd *crowd, uint32_t count, sinew_error *error) {
    REQUIRE(crowd, error);
    crowd->is_set = false;
    clear_counts(&crowd->report);
    sgpu_frame *oldest = &crowd->frames[crowd->turn];
    sgpu_collect_times(crowd, oldest);
    sgpu_buffer_free(&crowd->gpu->device, &oldest->assets);
    if (count <= crowd->capacity) return SINEW_OK;
    return FAIL(error, LIMIT, "there are %u characters, and the crowd's capacity is %u", count,
                crowd->capacity);
}

static sinew_result set(frame f, sinew_error *error) {
    sinew_gpu_report *report = &f.crowd->report;
    f.pose_bytes = f.crowd->constants.bones * sizeof(sinew_matrix);
    f.morph_bytes = f.crowd->tables.push.morph_count * sizeof(float);
    sinew_result result = fill(&f, error);
    if (result) {
        clear_counts(report);
        return result;
    }
    report->characters = f.count;
    report->by_reason[SINEW_GPU_ON_DEVICE] = f.count - report->on_cpu;
    f.crowd->is_set = true;
    return SINEW_OK;
}

sinew_result sinew_gpu_crowd_set_plans(sinew_gpu_crowd *crowd, const sinew_evaluation *evaluations,
                                       uint32_t count, sinew_error *error) {
    TRY(begin(crowd, count, error));
    if (count) REQUIRE(evaluations, error);
    return set((frame){.crowd = crowd, .evaluations = evaluations, .count = count}, error);
}

sinew_result sinew_gpu_crowd_set_characters(sinew_gpu_crowd *crowd,
                                            const sinew_character *characters, uint32_t count,
                                            sinew_error *error) {
    TRY(begin(crowd, count, error));
    if (count) REQUIRE(characters, error);
    if (!sgpu_reserve(&crowd->gpu->allocator, &crowd->taken,
                      count * (uint64_t)sizeof(sinew_evaluation), 0))
        return FAIL_MEMORY(error);
    sinew_evaluation *plans = crowd->taken.bytes;
    for (uint32_t i = 0; i < count; i++) {
        sinew_result result = sinew_character_take_plan(characters[i], &plans[i], error);
        if (!result && characters[i].world != characters->world)
            result = FAIL(error, MISMATCH, "it is in another world than the first");
        if (!result) continue;
        sinew_error_prefix(error, "characters[%u]", i);
        return result;
    }
    return set(
        (frame){.crowd = crowd, .evaluations = plans, .characters = characters, .count = count},
        error);
}
