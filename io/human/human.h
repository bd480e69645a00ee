/* What the parts of libsinew_io that deal with human bodies share. */
#ifndef SINEW_IO_HUMAN_H
#define SINEW_IO_HUMAN_H

#include "../names.h"
#include "../scene.h"

/* A failure starts with `whose`, unless that is NULL, and says how to name the bones. */
sinew_humanoid *sio_humanoid(sio_job *job, const sinew_mesh *mesh, const char *whose);

/* The avatar's, or else as many as can be guessed. */
void sio_known_human_bones(sio_job *job, const sinew_mesh *mesh, sinew_mesh_bone *bones);

/* The model with a mapping's avatar. The file comes from the host's `read` if there is one. */
sinew_model *sio_map(sio_job *job, const sinew_model *model, sio_bytes text);
sinew_model *sio_map_from_file(sio_job *job, const sinew_model *model, const char *path);

static inline bool sio_asks_to_retarget(const sinew_load_options *options) {
    return options->retarget || options->mapping;
}

/* It sets `ground_from` where the source needs it. */
sinew_clip *sio_retarget_clip(sio_job *job, sinew_retargeter_desc desc, const sinew_clip *clip);

/* Retargets the source's clips or binds them by name, as it and the options ask. */
sinew_model *sio_add_clips(sio_job *job, const sinew_model *model, const sinew_model *source);

/* The VRM 1.0 name of a preset in either spelling and any case, or NULL. */
const char *sio_preset_named(const char *name);

/* The whole file for an exact clip, to be freed with sinew_free and the job's allocator. */
void *sio_write_vrma(sio_job *job, const sinew_mesh *mesh, const sinew_clip *clip, size_t *size);

#endif
