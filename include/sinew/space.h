/* Converting output for hosts whose axes, handedness or units differ from sinew's. */
#ifndef SINEW_SPACE_H
#define SINEW_SPACE_H

#include "maths.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t sinew_axis;
enum {
    SINEW_AXIS_DEFAULT = 0,
    SINEW_AXIS_X = 1,
    SINEW_AXIS_Y = 2,
    SINEW_AXIS_Z = 3,
    SINEW_AXIS_MINUS_X = 4,
    SINEW_AXIS_MINUS_Y = 5,
    SINEW_AXIS_MINUS_Z = 6
};

/* A host's conventions. Unreal's are up Z, forward X, left-handed, 100 units to the metre. */
typedef struct sinew_space_desc {
    sinew_axis up;         /* 0: Y. */
    sinew_axis forward;    /* Where characters face. 0: Z, or -Y if up is Z, or Y if up is -Z. */
    float units_per_metre; /* 0: 1. */
    bool left_handed;      /* Triangles then need their winding reversed. */
    uint64_t reserved[2];
} sinew_space_desc;

/* Host component i is sinew's component source[i] times sign[i], and lengths grow by `scale`. */
typedef struct sinew_space {
    uint32_t source[3];
    float sign[3];
    float scale;
} sinew_space;

/* Fails if up and forward lie along one line. */
SINEW_API sinew_result sinew_space_init(const sinew_space_desc *desc, sinew_space *out,
                                        sinew_error *error);

/* The conversion from the host's space back to sinew's. */
SINEW_API sinew_space sinew_space_inverse(const sinew_space *space);

SINEW_API sinew_vec3 sinew_space_point(const sinew_space *space, sinew_vec3 point);
SINEW_API sinew_vec3 sinew_space_direction(const sinew_space *space, sinew_vec3 direction);
SINEW_API sinew_transform sinew_space_transform(const sinew_space *space,
                                                sinew_transform transform);

/* Converts model or skin matrices, which then act on converted points. `out` may be `matrices`. */
SINEW_API void sinew_space_matrices(const sinew_space *space, const sinew_matrix *matrices,
                                    size_t count, sinew_matrix *out);

#ifdef __cplusplus
}
#endif
#endif
