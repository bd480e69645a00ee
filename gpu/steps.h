/* From a plan to the steps that the shader runs. */
#ifndef SGPU_STEPS_H
#define SGPU_STEPS_H

#include "library.h"

enum { SGPU_MOST_STEPS = 256 };

/* Beside the public reasons: something is not in the library, or the plan cannot be run at all. */
enum { SGPU_NOT_ADDED = SINEW_GPU_MAX_REASONS, SGPU_ENDS_ADDITIVE };

typedef struct sgpu_translator {
    sgpu_library *library;
    bool adds; /* To the library, which only one thread may do. */
    const sinew_mesh *mesh;
    uint32_t plain_bones; /* A clip of this many bones or more needs no fitting to the mesh. */
} sgpu_translator;

typedef struct sgpu_steps {
    uint32_t count, bone_set;
    sgpu_quad items[SGPU_MOST_STEPS];
} sgpu_steps;

/* The plan must have passed sinew_plan_check. It takes no more steps than it has operations. */
sinew_gpu_reason sgpu_translate(const sgpu_translator *translator,
                                const sinew_evaluation *evaluation, sgpu_steps *out);

#endif
