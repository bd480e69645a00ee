/* The entry points that write. */
#include "glb/writer.h"
#include "platform.h"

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
