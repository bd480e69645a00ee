/* WebAssembly has no files and no locales. Loads from memory need neither. */
#include "platform.h"

static bool refuse(sio_job *job) {
    return sio_fail(job, SINEW_ERROR_UNSUPPORTED, "this build has no files; pass the bytes");
}

void *sio_read_file(sio_job *job, const char *path, size_t *size) {
    (void)path;
    *size = 0;
    refuse(job);
    return NULL;
}

sio_bytes sio_read_part(sio_job *job, const char *path, uint64_t limit, const char *folder,
                        bool *outside) {
    (void)path, (void)limit, (void)folder;
    *outside = false;
    refuse(job);
    return (sio_bytes){0};
}

bool sio_write_file(sio_job *job, const char *path, sio_bytes bytes) {
    (void)path, (void)bytes;
    return refuse(job);
}

bool sio_in_c_locale(sio_job *job, void (*work)(void *context), void *context) {
    (void)job;
    work(context);
    return true;
}
