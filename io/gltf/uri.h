/* Reading the files that a model names, for glTF and FBX alike. */
#ifndef SINEW_IO_GLTF_URI_H
#define SINEW_IO_GLTF_URI_H

#include "../names.h"
#include "../scene.h"

/* As sio_read_companion, but bytes that `seen` has met before do not raise the memory limit again.
 */
sio_bytes sio_read_named_file(sio_job *job, const sio_source *source, sio_names *seen,
                              const char *path, uint64_t limit);

#endif
