/* What an importer found, in scratch memory and in the file's own units, before it is a model. */
#ifndef SINEW_IO_SCENE_H
#define SINEW_IO_SCENE_H

#include "bytes.h"
#include "limit.h"

#include <sinew/avatar.h>

typedef struct sio_scene {
    sio_list bones, sockets, morphs, skins, surfaces, materials, images; /* Of sinew_bone etc. */
    sio_list clips;       /* Of sinew_clip_desc, with no mesh yet. */
    sinew_avatar *avatar; /* NULL if it has none. */
} sio_scene;

typedef struct sio_source {
    sio_bytes bytes;
    const char *path;       /* NULL for a load from memory. */
    bool clips_only;        /* Geometry and images would go unused. */
    bool for_another_model; /* Its clips are to be bound or retargeted. */
} sio_source;

typedef enum sio_model_format { SIO_NO_MODEL, SIO_GLTF, SIO_BVH, SIO_FBX } sio_model_format;

/* Judges by the content, which is UTF-8 if it is text. Cannot fail. */
sio_model_format sio_model_format_of(sio_bytes bytes);

/* A file that the source names by a relative path, up to `limit` bytes and as the options allow. */
sio_bytes sio_read_companion(sio_job *job, const sio_source *source, const char *path,
                             uint64_t limit);

/* The importers give every array of values to one owner, so that sio_convert may change them. */
bool sio_read_gltf(sio_job *job, const sio_source *source, sio_scene *scene);
bool sio_read_fbx(sio_job *job, const sio_source *source, sio_scene *scene);
bool sio_read_bvh(sio_job *job, sio_bytes text, sio_scene *scene);

/* The options' scale, up and forward. */
bool sio_check_conversion(sio_job *job);
bool sio_asks_for_conversion(const sinew_load_options *options);
bool sio_convert(sio_job *job, sio_scene *scene);

double sio_length(sinew_vec3 v);
uint32_t sio_channel_width(sinew_channel channel);
uint32_t sio_values_per_key(const sinew_track *track);
size_t sio_track_floats(const sinew_track *track);

/* Even frames that span an exact clip. */
typedef struct sio_frames {
    uint32_t count; /* 0 if there would be too many. */
    double step;
} sio_frames;

/* With a `rate` of 0, they fall on the clip's keys if those are even and close enough. */
sio_frames sio_frames_of(sio_job *job, const sinew_clip *clip, double rate);

/* Turns the `values` of a translation or rotation track in its parent's frame. */
void sio_turn_track(const sinew_track *track, float *values, sinew_quat turn);

sinew_compress_options sio_compress_options(sio_job *job, const sinew_mesh *mesh);

/* Gives a model with the mesh, the clips of `earlier` (which may be NULL), and `clips`, compressed
 * as the options say. Where `ready` (which may be NULL) has a clip, it stands in for the desc. */
sinew_model *sio_build_model(sio_job *job, const sinew_mesh *mesh, const sinew_model *earlier,
                             const sio_list *clips, const sinew_clip *const *ready);
sinew_model *sio_build_scene(sio_job *job, const sio_scene *scene);

sinew_model *sio_bind(sio_job *job, const sinew_model *model, const sinew_model *source);

/* Opens a pack whose bytes may go afterwards. */
sinew_model *sio_copy_pack(sio_job *job, sio_bytes bytes);

/* As sinew_load_clips. */
sinew_result sio_load_clips_memory(const sinew_model *model, sio_bytes bytes, const char *name,
                                   const sinew_load_options *options, sinew_model **out,
                                   sinew_error *error);

#endif
