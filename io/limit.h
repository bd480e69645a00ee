/* The limits of sinew_load_options, other than that on memory, which is the job's. */
#ifndef SINEW_IO_LIMIT_H
#define SINEW_IO_LIMIT_H

#include "job.h"

typedef enum sio_limit { SIO_FILE, SIO_BONES, SIO_KEYS, SIO_DURATION, SIO_DEPTH } sio_limit;

/* The option's value or its default, and never more than sinew can take. */
double sio_limit_of(const sio_job *job, sio_limit limit);

/* Past the limit it fails with the text, such as "line 5: more bones", and then "than the limit of"
 * and how to raise that. */
bool sio_within(sio_job *job, sio_limit limit, double amount, const char *format, ...)
    SIO_PRINTF(4, 5);

bool sio_check_file_size(sio_job *job, uint64_t size);
bool sio_check_duration(sio_job *job, const char *clip, double seconds);

#endif
