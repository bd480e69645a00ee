/* Reading an open file into memory, for posix.c and windows.c. */
#ifndef SINEW_IO_STREAM_H
#define SINEW_IO_STREAM_H

#include "bytes.h"

/* The most to ask of the system in one call. */
#define SIO_MAX_TRANSFER (1u << 30)

typedef struct sio_stream {
    /* Stops short only at the end of the file, or on failure. */
    size_t (*read)(sio_job *job, void *handle, uint8_t *out, size_t size);
    void *handle;
    uint64_t size; /* 0 for a pipe. */
} sio_stream;

/* These give what sio_read_file and sio_read_part do. */
void *sio_read_all(sio_job *job, sio_stream stream, size_t *size);
sio_bytes sio_read_start(sio_job *job, sio_stream stream, uint64_t limit);

#endif
