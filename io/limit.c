#include "limit.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

#define MEBIBYTE 1048576.0

static const struct {
    const char *name, *unit;
    double unit_size, usual, most;
} limits[] = {
    /* A file and one byte more must fit in 32 bits. */
    [SIO_FILE] = {"file", " MiB", MEBIBYTE, 1024 * MEBIBYTE, 4095 * MEBIBYTE},
    [SIO_BONES] = {"bone", "", 1, 16384, SINEW_MAX_BONES},
    [SIO_KEYS] = {"key", "", 1, 1 << 22, UINT32_MAX},
    [SIO_DURATION] = {"duration", " s", 1, 24 * 3600, DBL_MAX},
    /* Reading and freeing JSON take stack for each level. */
    [SIO_DEPTH] = {"depth", "", 1, SINEW_MAX_ITEM_DEPTH, 2000},
};

double sio_limit_of(const sio_job *job, sio_limit limit) {
    const sinew_load_options *options = &job->options;
    double asked = limit == SIO_FILE       ? (double)options->file_limit
                   : limit == SIO_BONES    ? options->bone_limit
                   : limit == SIO_KEYS     ? options->key_limit
                   : limit == SIO_DURATION ? options->duration_limit
                                           : options->depth_limit;
    if (!(asked > 0)) return limits[limit].usual;
    return asked < limits[limit].most ? asked : limits[limit].most;
}

bool sio_within(sio_job *job, sio_limit limit, double amount, const char *format, ...) {
    double allowed = sio_limit_of(job, limit);
    if (!(amount > allowed)) return true;
    char subject[400], advice[128] = "the most that sinew takes";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    if (allowed < limits[limit].most)
        snprintf(advice, sizeof advice,
                 "if the file is sound, raise %s_limit, or --%s-limit on the command line",
                 limits[limit].name, limits[limit].name);
    return sio_fail(job, SINEW_ERROR_LIMIT, "%s than the limit of %.10g%s (%s)", subject,
                    allowed / limits[limit].unit_size, limits[limit].unit, advice);
}

bool sio_check_file_size(sio_job *job, uint64_t size) {
    return sio_within(job, SIO_FILE, (double)size, "the file is larger");
}

bool sio_check_duration(sio_job *job, const char *clip, double seconds) {
    return sio_within(job, SIO_DURATION, seconds, "clip \"%.200s\" lasts %g s, which is longer",
                      clip, seconds);
}
