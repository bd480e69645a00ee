/* A model is a mesh with clips that fit it: what a file holds. */
#ifndef SINEW_MODEL_H
#define SINEW_MODEL_H

#include "clip.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_model sinew_model;

typedef struct sinew_model_desc {
    const sinew_mesh *mesh; /* The model keeps a reference to this and to each clip. */
    const sinew_clip *const *clips;
    uint32_t clip_count;
    uint64_t reserved[8];
} sinew_model_desc;

SINEW_API sinew_result sinew_model_create(const sinew_model_desc *desc, sinew_model **out,
                                          sinew_error *error);
SINEW_API sinew_model *sinew_model_retain(const sinew_model *model);
SINEW_API void sinew_model_release(const sinew_model *model);

SINEW_API const sinew_mesh *sinew_model_mesh(const sinew_model *model);
SINEW_API uint32_t sinew_model_clip_count(const sinew_model *model);

/* NULL for an index out of range. */
SINEW_API const sinew_clip *sinew_model_clip(const sinew_model *model, uint32_t clip);

/* The first clip of that name. If there is none: NULL, and the error offers the nearest name. */
SINEW_API const sinew_clip *sinew_model_find_clip(const sinew_model *model, const char *name,
                                                  sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
