/* What the parts of libsinew_io that deal with human bodies share. */
#ifndef SINEW_IO_HUMANOID_H
#define SINEW_IO_HUMANOID_H

#include "../names.h"
#include "../scene.h"

/* A failure starts with `whose`, unless that is NULL, and says how to name the bones. */
sinew_humanoid *sio_humanoid(sio_job *job, const sinew_mesh *mesh, const char *whose);

/* Whether only its motion tells where its ground is, as with a BVH. */
bool sio_is_bare_capture(const sinew_mesh *mesh);

/* The VRM 1.0 name of a preset in either spelling and any case, or NULL. */
const char *sio_preset_named(const char *name);

/* The whole file for an exact clip, to be freed with sinew_free and the job's allocator. */
void *sio_write_vrma(sio_job *job, const sinew_mesh *mesh, const sinew_clip *clip, size_t *size);

#endif
