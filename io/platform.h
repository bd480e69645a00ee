/* All that libsinew_io asks of the operating system. */
#ifndef SINEW_IO_PLATFORM_H
#define SINEW_IO_PLATFORM_H

#include "bytes.h"

/* Reads a file or a pipe whole. Free the result with sinew_free and the job's allocator. */
void *sio_read_file(sio_job *job, const char *path, size_t *size);

/* Reads at most `limit` bytes of the regular file `path` into scratch memory. With a `folder`, the
 * file must be inside it once links are followed; if it is not, *outside is set and nothing fails.
 */
sio_bytes sio_read_part(sio_job *job, const char *path, uint64_t limit, const char *folder,
                        bool *outside);

/* Replaces the file in one step, following links. Devices and pipes are written to instead. */
bool sio_write_file(sio_job *job, const char *path, sio_bytes bytes);

/* Runs `work` with this thread in the C locale and rounding to nearest, as jansson needs for its
 * numbers. */
bool sio_in_c_locale(sio_job *job, void (*work)(void *context), void *context);

#endif
