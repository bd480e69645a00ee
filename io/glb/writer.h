/* What the parts of the GLB exporter share. Bone i becomes node i. */
#ifndef SINEW_IO_GLB_WRITER_H
#define SINEW_IO_GLB_WRITER_H

#include "../gltf/format.h"
#include "../names.h"

#include <jansson.h>

/* Neighbouring surfaces that become the primitives of one node's mesh. */
typedef struct glb_part {
    uint32_t first_surface, surface_count;
    uint32_t node;
    uint32_t *morphs; /* The mesh's morphs that are its targets, ascending. */
    uint32_t morph_count;
} glb_part;

typedef struct glb {
    sio_job *job;
    const sinew_model *model;
    const sinew_mesh *mesh;
    json_t *root;
    sio_list binary;
    sio_list parts;
    const char **expression_curves; /* The curve of each of the avatar's expressions. */
    bool *textured;                 /* For each material, whether its texture was written. */
    bool in_keys_view;              /* The last buffer view is open to more keys. */
} glb;

/* The whole file, to be freed with sinew_free and the job's allocator. */
void *sio_write_glb(sio_job *job, const sinew_model *model, size_t *size);

/* The same in two halves, between which the document can be added to. */
void sio_glb_begin(glb *w, sio_job *job, const sinew_model *model);
void *sio_glb_finish(glb *w, size_t *size);

/* The steps of an export, in order. */
bool sio_glb_write_materials(glb *w);
bool sio_glb_write_rig(glb *w);
bool sio_glb_write_clips(glb *w);

/* Gives the index of the mesh. Rigid vertices go through `bind` unless it is NULL. */
uint32_t sio_glb_write_mesh(glb *w, const glb_part *part, const sinew_matrix *bind);

/* These take over the value, and fail the job if it is NULL. sio_glb_add appends to the array
 * under `key`, making it if need be, and gives the new item's index. */
void sio_glb_set(glb *w, json_t *object, const char *key, json_t *value);
uint32_t sio_glb_add(glb *w, json_t *object, const char *key, json_t *item);

/* Appends an object to a top-level list, and lends it. An empty name is left out. */
json_t *sio_glb_item(glb *w, const char *list, const char *name, uint32_t *index);
json_t *sio_glb_text(glb *w, const char *text);
json_t *sio_glb_numbers(const float *numbers, size_t count);

typedef enum glb_use { GLB_OTHER, GLB_KEYS, GLB_VERTICES = 34962, GLB_INDICES = 34963 } glb_use;

typedef struct glb_data {
    const void *values; /* NULL: zeros, which take no room. */
    size_t count;
    uint32_t width, component;
    glb_use use;
    bool bounds; /* Of floats with a width of at most 3. */
    bool sparse; /* Likewise; if most elements are zero, only the others are stored. */
} glb_data;

/* Each gives the index as a new JSON value. */
json_t *sio_glb_view(glb *w, const void *bytes, size_t size);
json_t *sio_glb_accessor(glb *w, glb_data data);

/* The time of a key, however the track stores it. */
double sio_glb_key_time(const sinew_track *track, uint32_t key);

/* Interleaves the curves of a part's morphs into one track. `curves` maps a name to its track's
 * index plus 1. False, which is no failure, if the clip has none of them. */
bool sio_glb_merge_curves(glb *w, const glb_part *part, const sinew_clip *clip, sio_names *curves,
                          sinew_track *merged);
/* The same with the expressions added in. False if none in the clip moves the part. */
bool sio_glb_bake_expressions(glb *w, const glb_part *part, const sinew_clip *clip,
                              sio_names *curves, sinew_track *baked);

#endif
