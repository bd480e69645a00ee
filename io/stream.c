#include "stream.h"

#include "limit.h"

#include <string.h>

void *sio_read_all(sio_job *job, sio_stream stream, size_t *size) {
    /* A pipe has no size, so read until there is room left over. */
    uint8_t *bytes = NULL;
    uint64_t too_many = (uint64_t)sio_limit_of(job, SIO_FILE) + 1;
    *size = 0;
    while (sio_ok(job) && sio_check_file_size(job, stream.size > *size ? stream.size : *size)) {
        uint64_t room = bytes || !stream.size ? (uint64_t)*size * 2 + 65536 : stream.size + 1;
        if (room > too_many) room = too_many;
        uint8_t *larger = sinew_allocate(job->options.allocator, (size_t)room, 1);
        if (larger && bytes) memcpy(larger, bytes, *size);
        sinew_free(job->options.allocator, bytes);
        bytes = larger;
        if (!bytes) sio_fail(job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        if (bytes) *size += stream.read(job, stream.handle, bytes + *size, (size_t)room - *size);
        if (*size < room) break;
    }
    if (sio_ok(job)) return bytes;
    sinew_free(job->options.allocator, bytes);
    return NULL;
}

sio_bytes sio_read_start(sio_job *job, sio_stream stream, uint64_t limit) {
    uint64_t size = stream.size < limit ? stream.size : limit;
    if (!sio_check_file_size(job, size)) return (sio_bytes){0};
    sio_count_input(job, (size_t)size);
    uint8_t *data = sio_allocate(job, size, 1);
    return (sio_bytes){data, data ? stream.read(job, stream.handle, data, (size_t)size) : 0};
}
