/* The entry points that write. */
#include "bvh/bvh.h"
#include "glb/writer.h"
#include "human/human.h"
#include "platform.h"

#include <math.h>

static bool check_given(sio_job *job, bool given) {
    if (!given) sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT, "a required argument is NULL or empty");
    return given && sio_ok(job);
}

sinew_result sinew_save_bytes(const char *path, const void *bytes, size_t size,
                              sinew_error *error) {
    sio_job job;
    sio_begin(&job, path, NULL);
    if (check_given(&job, path && *path && (bytes || !size)))
        sio_write_file(&job, path, (sio_bytes){bytes, size});
    return sio_end(&job, error);
}

sinew_result sinew_save_pack(const sinew_model *model, const char *path, sinew_error *error) {
    sio_job job;
    sio_begin(&job, path, NULL);
    if (check_given(&job, model && path && *path)) {
        size_t size = sinew_pack_size(model);
        uint8_t *bytes = sio_allocate(&job, size, 1);
        if (bytes && !sinew_pack_write(model, bytes, size, &job.failure))
            sio_write_file(&job, path, (sio_bytes){bytes, size});
    }
    return sio_end(&job, error);
}

static void begin_export(sio_job *job, const char *name, const sinew_export_options *options) {
    sio_begin(job, name, NULL);
    if (!options) return;
    job->options.warning = options->warning;
    job->options.user = options->user;
    job->options.allocator = options->allocator;
    sio_check_reserved(job, options->reserved, SIO_COUNT(options->reserved));
}

sinew_result sinew_save_glb(const sinew_model *model, const char *path,
                            const sinew_export_options *options, sinew_error *error) {
    sio_job job;
    begin_export(&job, path, options);
    if (check_given(&job, model && path && *path)) {
        size_t size = 0;
        uint8_t *bytes = sio_write_glb(&job, model, &size);
        if (bytes) sio_write_file(&job, path, (sio_bytes){bytes, size});
        sinew_free(job.options.allocator, bytes);
    }
    return sio_end(&job, error);
}

sinew_result sinew_export_glb(const sinew_model *model, const sinew_export_options *options,
                              void **bytes, size_t *size, sinew_error *error) {
    sio_job job;
    begin_export(&job, NULL, options);
    if (bytes) *bytes = NULL;
    if (size) *size = 0;
    if (check_given(&job, model && bytes && size)) *bytes = sio_write_glb(&job, model, size);
    return sio_end(&job, error);
}

typedef enum clip_format { BVH, VRMA } clip_format;

static double count_distinct_times(const sinew_track *track) {
    if (!track->times) return track->key_count;
    uint32_t count = 1;
    for (uint32_t i = 1; i < track->key_count; i++) count += track->times[i] != track->times[i - 1];
    return count;
}

/* Both formats have every bone on every frame, however few keys the clip has. One track's keys can
 * be shared by thousands in a small file, so the densest bounds what they all earn. */
static bool check_samples(sio_job *job, clip_format format, const sinew_mesh *mesh,
                          const sinew_clip *clip, double rate, uint64_t limit) {
    enum { FREE_SAMPLES = 1 << 22, SAMPLES_PER_KEY = 256, MOST_TRACKS = 16, USUAL_RATE = 30 };
    double keys = 0, densest = 0, width = sinew_mesh_bone_count(mesh);
    if (format == VRMA) width = fmax(width, SINEW_HUMAN_BONES);
    sinew_track track;
    for (uint32_t i = 0; (track = sinew_clip_get_track(clip, i)).name; i++) {
        double own = count_distinct_times(&track);
        keys += own;
        densest = fmax(densest, own);
        width += track.channel == SINEW_CHANNEL_CURVE;
    }
    /* A rate above the usual one is the caller's doing, not the file's. */
    double frames = format == BVH && rate > 0
                        ? ceil(sinew_clip_duration(clip) * fmin(rate, USUAL_RATE))
                        : sio_frames_of(job, clip, 0).count;
    double allowed =
        limit ? (double)limit : FREE_SAMPLES + SAMPLES_PER_KEY * fmin(keys, densest * MOST_TRACKS);
    if (frames * width > allowed)
        sio_fail(job, SINEW_ERROR_LIMIT,
                 "clip \"%.200s\" lasts %g s, and %.0f frames of %.0f bones and curves are more "
                 "samples than the limit of %.0f (trim it, export a GLB, or raise sample_limit, or "
                 "--sample-limit on the command line)",
                 sinew_clip_name(clip), sinew_clip_duration(clip), frames, width, allowed);
    return sio_ok(job);
}

static void *write_clip(sio_job *job, clip_format format, const sinew_mesh *mesh,
                        const sinew_clip *clip, const sinew_export_options *options, size_t *size) {
    double rate = options ? options->frame_rate : 0;
    if (!(rate == 0 || (rate >= 0.01 && rate <= 10000)))
        sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
                 "the frame rate is %g; it must be from 0.01 to 10000", rate);
    if (sinew_clip_get_info(clip).additive)
        sio_fail(job, SINEW_ERROR_UNSUPPORTED, "clip \"%s\" is additive, which %s cannot hold",
                 sinew_clip_name(clip), format == BVH ? "BVH" : "VRMA");
    sinew_clip *exact = NULL;
    if (!sio_ok(job) || sinew_clip_decompress(clip, &exact, &job->failure)) return NULL;
    void *bytes = NULL;
    if (check_samples(job, format, mesh, exact, rate, options ? options->sample_limit : 0))
        bytes = format == BVH ? sio_write_bvh(job, mesh, exact, rate, size)
                              : sio_write_vrma(job, mesh, exact, size);
    sinew_clip_release(exact);
    return bytes;
}

static sinew_result save_clip(clip_format format, const sinew_mesh *mesh, const sinew_clip *clip,
                              const char *path, const sinew_export_options *options,
                              sinew_error *error) {
    sio_job job;
    begin_export(&job, path, options);
    if (check_given(&job, mesh && clip && path && *path)) {
        size_t size = 0;
        uint8_t *bytes = write_clip(&job, format, mesh, clip, options, &size);
        if (bytes) sio_write_file(&job, path, (sio_bytes){bytes, size});
        sinew_free(job.options.allocator, bytes);
    }
    return sio_end(&job, error);
}

static sinew_result export_clip(clip_format format, const sinew_mesh *mesh, const sinew_clip *clip,
                                const sinew_export_options *options, void **bytes, size_t *size,
                                sinew_error *error) {
    sio_job job;
    begin_export(&job, NULL, options);
    if (bytes) *bytes = NULL;
    if (size) *size = 0;
    if (check_given(&job, mesh && clip && bytes && size))
        *bytes = write_clip(&job, format, mesh, clip, options, size);
    return sio_end(&job, error);
}

sinew_result sinew_save_bvh(const sinew_mesh *mesh, const sinew_clip *clip, const char *path,
                            const sinew_export_options *options, sinew_error *error) {
    return save_clip(BVH, mesh, clip, path, options, error);
}

sinew_result sinew_export_bvh(const sinew_mesh *mesh, const sinew_clip *clip,
                              const sinew_export_options *options, void **bytes, size_t *size,
                              sinew_error *error) {
    return export_clip(BVH, mesh, clip, options, bytes, size, error);
}

sinew_result sinew_save_vrma(const sinew_mesh *mesh, const sinew_clip *clip, const char *path,
                             const sinew_export_options *options, sinew_error *error) {
    return save_clip(VRMA, mesh, clip, path, options, error);
}

sinew_result sinew_export_vrma(const sinew_mesh *mesh, const sinew_clip *clip,
                               const sinew_export_options *options, void **bytes, size_t *size,
                               sinew_error *error) {
    return export_clip(VRMA, mesh, clip, options, bytes, size, error);
}
