/* What the readers of VRM 0.x, VRM 1.0 and VRMA share. They run before the bones are chosen, so
 * the avatar names nodes where it will name bones, until sio_vrm_finish. */
#ifndef SINEW_IO_VRM_H
#define SINEW_IO_VRM_H

#include "../gltf/gltf.h"

typedef enum vrm_kind { VRM_OLD, VRM_AVATAR, VRM_MOTION } vrm_kind;

struct vrm {
    gltf *g;
    sio_job *job;
    vrm_kind kind;
    sio_json root; /* The extension. */
    sinew_avatar *avatar;
    sio_list expressions, constraints, springs, colliders;
    sio_list expression_nodes; /* In a VRMA, an int32_t for each expression. */
};

void sio_vrm_read_meta(vrm *v);
void sio_vrm_read_human_bones(vrm *v);
void sio_vrm_read_expressions(vrm *v);
void sio_vrm_read_gaze(vrm *v);
void sio_vrm_read_constraints(vrm *v);
void sio_vrm_read_springs(vrm *v);

/* Adds a curve to the clips for each expression of a VRMA that they move. */
void sio_vrm_add_curves(vrm *v);

/* Makes the node a bone, and gives what stands for that bone meanwhile. */
sinew_mesh_bone sio_vrm_use(vrm *v, int32_t node);

/* A new item of a list that an avatar may have only so many of; NULL, with a warning, past that. */
void *sio_vrm_add_part(sio_json at, sio_list *list, size_t item_size);

/* Real files are untidy, and their models are of use without the odd part. So these getters never
 * fail the job: for a wrong value they warn, and then act as if it were absent. */
sio_json sio_vrm_object(sio_json parent, const char *key);
uint32_t sio_vrm_count(sio_json array);
sio_json sio_vrm_item(sio_json array, uint32_t index); /* An object. */
bool sio_vrm_flag(sio_json parent, const char *key);
const char *sio_vrm_text(sio_json parent, const char *key); /* Lives as long as the document. */
uint32_t sio_vrm_choice(sio_json parent, const char *key, const char *const *words);

/* Beyond this a number is nonsense, and the core might refuse it. */
#define VRM_LARGEST 1e6f
/* Clamped to the range. */
float sio_vrm_number(sio_json parent, const char *key, float fallback, float least, float most);
/* Up to four. Leaves `out` alone if there are none. */
void sio_vrm_numbers(sio_json parent, const char *key, float *out, uint32_t count);
/* An array, or in 0.x an object in Unity's axes. */
sinew_vec3 sio_vrm_vector(const vrm *v, sio_json parent, const char *key, sinew_vec3 fallback);

/* The index of one of `count` things called `what`. Otherwise SINEW_NONE, after a warning that the
 * `part` is left out. */
int32_t sio_vrm_index(sio_json value, uint32_t count, const char *what, const char *part);
/* The same for an item of an array, and for the "node" of an object that may be absent. */
int32_t sio_vrm_index_at(sio_json array, uint32_t at, uint32_t count, const char *what);
int32_t sio_vrm_node(const vrm *v, sio_json object, const char *part);

/* The extension, unless its specVersion is of another major version than `major`. */
sio_json sio_vrm_extension(sio_json owner, const char *name, char major);

#endif
