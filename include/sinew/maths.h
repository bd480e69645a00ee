/* Small value types and the arithmetic on them.
 *
 * Space is glTF's: right-handed, Y up, characters facing +Z, metres, radians. These functions use
 * no platform trigonometry, so they give the same bits everywhere. They run in the caller's
 * floating-point mode; see sinew_float_mode_enter. */
#ifndef SINEW_MATHS_H
#define SINEW_MATHS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_PI 3.14159265358979323846

typedef struct sinew_vec3 {
    float x, y, z;
} sinew_vec3;

typedef struct sinew_quat {
    float x, y, z, w;
} sinew_quat;

/* Scales, then rotates, then translates. */
typedef struct sinew_transform {
    sinew_vec3 translation;
    sinew_quat rotation;
    sinew_vec3 scale;
} sinew_transform;

/* The top three rows of a 4x4 matrix that acts on column vectors: rows[i][3] is the translation.
 * A shader reads it as three vec4s. */
typedef struct sinew_matrix {
    float rows[3][4];
} sinew_matrix;

typedef struct sinew_box {
    sinew_vec3 min, max;
} sinew_box;

SINEW_API sinew_quat sinew_quat_identity(void);
/* `axis` must have length 1. */
SINEW_API sinew_quat sinew_quat_from_axis_angle(sinew_vec3 axis, double radians);
/* Applies `b` first. */
SINEW_API sinew_quat sinew_quat_multiply(sinew_quat a, sinew_quat b);
SINEW_API sinew_quat sinew_quat_conjugate(sinew_quat q);
/* A zero quaternion gives the identity. */
SINEW_API sinew_quat sinew_quat_normalize(sinew_quat q);
/* At constant speed along the shorter arc. */
SINEW_API sinew_quat sinew_quat_slerp(sinew_quat from, sinew_quat to, double fraction);
SINEW_API sinew_vec3 sinew_quat_rotate(sinew_quat q, sinew_vec3 v);

SINEW_API sinew_transform sinew_transform_identity(void);
/* The child in the parent's frame. Scales multiply per component, so unlike a product of matrices
 * it drops the shear under a parent with non-uniform scale. */
SINEW_API sinew_transform sinew_transform_compose(sinew_transform parent, sinew_transform child);

SINEW_API sinew_matrix sinew_matrix_identity(void);
SINEW_API sinew_matrix sinew_matrix_from_transform(sinew_transform transform);
/* Drops shear. A mirroring matrix gets a negative X scale. */
SINEW_API sinew_transform sinew_matrix_to_transform(const sinew_matrix *matrix);
/* Applies `b` first. */
SINEW_API sinew_matrix sinew_matrix_multiply(const sinew_matrix *a, const sinew_matrix *b);
/* False, with *out untouched, if there is no inverse. */
SINEW_API bool sinew_matrix_invert(const sinew_matrix *matrix, sinew_matrix *out);
SINEW_API sinew_vec3 sinew_matrix_point(const sinew_matrix *matrix, sinew_vec3 point);
SINEW_API sinew_vec3 sinew_matrix_direction(const sinew_matrix *matrix, sinew_vec3 direction);
SINEW_API sinew_vec3 sinew_matrix_translation(const sinew_matrix *matrix);

/* To and from 16 floats in column-major order, as glTF and OpenGL have them. */
SINEW_API void sinew_matrix_to_columns(const sinew_matrix *matrix, float columns[16]);
SINEW_API sinew_matrix sinew_matrix_from_columns(const float columns[16]);

#ifdef __cplusplus
}
#endif
#endif
