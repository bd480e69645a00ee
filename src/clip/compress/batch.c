/* The public calls. A clip that is a large part of the work gets all of the threads to itself, and
 * the others get one each. */
#include "clip/compress/compressor.h"

/* Progress is counted in these parts of the whole. */
enum { PARTS = 1 << 30 };

typedef struct batch {
    const sinew_clip *const *clips;
    sinew_clip **out;
    sinew_compress_options options;
    const sinew_job_system *crew;
    double total_bytes;
    int32_t finished;
    int32_t current; /* The parts of the calling thread's clip. */
    float reported;
} batch;

static int32_t parts_of(const batch *b, uint32_t index) {
    return (int32_t)((double)b->clips[index]->asset.blob.size / b->total_bytes * PARTS);
}

static bool report(float done, void *user) {
    batch *b = user;
    double parts = sn_atomic_load(&b->finished) + (double)done * b->current;
    b->reported = (float)sn_clamp(parts / PARTS, b->reported, 1);
    return b->options.progress(b->reported, b->options.progress_user);
}

static sinew_result compress_one(batch *b, uint32_t index, uint32_t worker,
                                 const sinew_job_system *crew, sinew_error *error) {
    sinew_compress_options options = b->options;
    options.progress = worker == 0 && options.progress ? report : NULL;
    options.progress_user = b;
    if (worker == 0) b->current = parts_of(b, index);
    TRY(sn_compress_clip(b->clips[index], &options, NULL, crew, &b->out[index], error));
    sn_atomic_add(&b->finished, parts_of(b, index));
    return SINEW_OK;
}

static sinew_result compress_small(void *context, uint32_t index, uint32_t worker,
                                   sinew_error *error) {
    batch *b = context;
    return b->out[index] ? SINEW_OK : compress_one(b, index, worker, NULL, error);
}

static sinew_result compress_batch(batch *b, uint32_t count, sinew_error *error) {
    for (uint32_t i = 0; sn_crew_size(b->crew) > 1 && i < count; i++) {
        if ((uint32_t)parts_of(b, i) > PARTS / b->crew->worker_count)
            TRY(compress_one(b, i, 0, b->crew, error));
    }
    return sn_crew_run(b->crew, count, compress_small, b, error);
}

static sinew_result with_crew(batch *b, uint32_t count, sinew_error *error) {
    if (!SN_HAS_CREWS || b->options.threads <= 1) return compress_batch(b, count, error);
    sn_work work = sn_work_begin(sn_asset_allocator(b->clips[0]));
    sn_thread_pool *pool;
    sinew_result result = sn_thread_pool_start(b->options.threads, &work.scratch, &pool, error);
    if (!result) {
        sinew_job_system crew = sn_thread_pool_jobs(pool);
        b->crew = &crew;
        result = compress_batch(b, count, error);
        b->crew = NULL;
        sn_thread_pool_stop(pool);
    }
    return sn_work_end(&work, result);
}

static sinew_result check_options(const sinew_compress_options *options, sinew_error *error) {
    REQUIRE_DESC(options, error);
    if (!isfinite(options->tolerance) || options->tolerance < 0 || !isfinite(options->model_size) ||
        options->model_size < 0)
        return FAIL(error, INVALID_ARGUMENT, "tolerance and model_size must be positive numbers");
    if (options->threads > SINEW_MAX_WORKERS) {
        return FAIL(error, LIMIT, "%u threads are more than the limit of %d", options->threads,
                    SINEW_MAX_WORKERS);
    }
    return SINEW_OK;
}

sinew_result sinew_clips_compress(const sinew_clip *const *clips, uint32_t count,
                                  const sinew_compress_options *options, sinew_clip **out,
                                  sinew_error *error) {
    if (count == 0) return SINEW_OK;
    REQUIRE(out, error);
    if ((const void *)out == clips)
        return FAIL(error, INVALID_ARGUMENT, "out must not be the array of clips");
    for (uint32_t i = 0; i < count; i++) out[i] = NULL;
    REQUIRE(clips, error);
    batch b = {.clips = clips, .out = out};
    if (options) b.options = *options;
    TRY(check_options(&b.options, error));
    for (uint32_t i = 0; i < count; i++) {
        const sinew_clip *clip = clips[i];
        REQUIRE(clip, error);
        b.total_bytes += (double)clip->asset.blob.size;
    }

    sinew_result result = with_crew(&b, count, error);
    for (uint32_t i = 0; result && i < count; i++) {
        sinew_clip_release(out[i]);
        out[i] = NULL;
    }
    /* The work is done, so it is too late to cancel. */
    if (!result && b.options.progress) b.options.progress(1, b.options.progress_user);
    return result;
}

sinew_result sinew_clip_compress(const sinew_clip *clip, const sinew_compress_options *options,
                                 sinew_clip **out, sinew_error *error) {
    return sinew_clips_compress(&clip, 1, options, out, error);
}

sinew_result sn_clip_compress_like(const sinew_clip *like, sinew_clip **clip, sinew_error *error) {
    if (!(like->header.flags & SN_CLIP_COMPRESSED)) return SINEW_OK;
    sinew_clip *exact = *clip;
    *clip = NULL;
    sinew_compress_options options = {.tolerance = like->header.tolerance,
                                      .model_size = like->header.model_size};
    sinew_result result = check_options(&options, error);
    if (!result) result = sn_compress_clip(exact, &options, like, NULL, clip, error);
    sinew_clip_release(exact);
    return result;
}
