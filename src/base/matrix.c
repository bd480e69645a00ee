/* The kernels repeat from_transform and multiply operation for operation, so that all paths give
 * the same bits. Change them together. */
#include "base/maths.h"

sinew_matrix sinew_matrix_identity(void) {
    return (sinew_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

sinew_matrix sinew_matrix_from_transform(sinew_transform transform) {
    sinew_vec3 t = transform.translation, s = transform.scale;
    sinew_quat q = transform.rotation;
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    float xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (sinew_matrix){{{((1 - yy) - zz) * s.x, (xy - wz) * s.y, (xz + wy) * s.z, t.x},
                           {(xy + wz) * s.x, ((1 - xx) - zz) * s.y, (yz - wx) * s.z, t.y},
                           {(xz - wy) * s.x, (yz + wx) * s.y, ((1 - xx) - yy) * s.z, t.z}}};
}

sinew_matrix sinew_matrix_multiply(const sinew_matrix *a, const sinew_matrix *b) {
    sinew_matrix product;
    for (int i = 0; i < 3; i++) {
        const float *row = a->rows[i];
        for (int j = 0; j < 4; j++) {
            product.rows[i][j] =
                (row[0] * b->rows[0][j] + row[1] * b->rows[1][j]) + row[2] * b->rows[2][j];
        }
        product.rows[i][3] += row[3];
    }
    return product;
}

static double cofactor(const sinew_matrix *m, int i, int j) {
    int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
    return (double)m->rows[i1][j1] * m->rows[i2][j2] - (double)m->rows[i1][j2] * m->rows[i2][j1];
}

static double determinant(const sinew_matrix *m) {
    return m->rows[0][0] * cofactor(m, 0, 0) + m->rows[0][1] * cofactor(m, 0, 1) +
           m->rows[0][2] * cofactor(m, 0, 2);
}

bool sinew_matrix_invert(const sinew_matrix *matrix, sinew_matrix *out) {
    double volume = determinant(matrix);
    if (volume == 0) return false;
    sinew_matrix inverse;
    for (int i = 0; i < 3; i++) {
        double translation = 0;
        for (int j = 0; j < 3; j++) {
            double element = cofactor(matrix, j, i) / volume;
            inverse.rows[i][j] = (float)element;
            translation -= element * matrix->rows[j][3];
        }
        inverse.rows[i][3] = (float)translation;
    }
    if (!sn_all_finite(&inverse, 12)) return false;
    *out = inverse;
    return true;
}

/* Scales a vector to length 1 and gives its old length; a zero vector stays. */
static double normalize(double v[3]) {
    double length = sn_length(v[0], v[1], v[2]);
    for (int i = 0; i < 3 && length > 0; i++) v[i] /= length;
    return length;
}

static void unit_cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    normalize(out);
}

/* An axis of scale 0 has no direction, so it gets one that completes a rotation. */
static void complete_axes(double axes[3][3], const double scale[3]) {
    int known = (scale[0] != 0) + (scale[1] != 0) + (scale[2] != 0);
    for (int i = 0; i < 3; i++) {
        double *next = axes[(i + 1) % 3], *last = axes[(i + 2) % 3];
        if (known == 0) axes[i][i] = 1;
        if (known == 2 && scale[i] == 0) unit_cross(next, last, axes[i]);
        if (known == 1 && scale[i] != 0) {
            bool near_x = fabs(axes[i][0]) > 0.5;
            unit_cross(axes[i], (double[3]){!near_x, near_x, 0}, next);
            unit_cross(axes[i], next, last);
        }
    }
}

static sinew_quat quat_from_axes(double axes[3][3]) {
    const double *x = axes[0], *y = axes[1], *z = axes[2];
    /* Each row is a multiple of the quaternion; the one with the largest diagonal is precise. */
    double rows[4][4] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
                         {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                         {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                         {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
    int best = 3;
    for (int i = 0; i < 3; i++) {
        if (rows[i][i] > rows[best][best]) best = i;
    }
    const double *q = rows[best];
    return sinew_quat_normalize((sinew_quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]});
}

sinew_transform sinew_matrix_to_transform(const sinew_matrix *matrix) {
    double axes[3][3], scale[3];
    bool mirrors = determinant(matrix) < 0;
    for (int j = 0; j < 3; j++) {
        double sign = j == 0 && mirrors ? -1 : 1;
        for (int i = 0; i < 3; i++) axes[j][i] = sign * matrix->rows[i][j];
        scale[j] = sign * normalize(axes[j]);
    }
    complete_axes(axes, scale);
    return (sinew_transform){sinew_matrix_translation(matrix),
                             quat_from_axes(axes),
                             {(float)scale[0], (float)scale[1], (float)scale[2]}};
}

static float row_times(const float row[4], sinew_vec3 v) {
    return (row[0] * v.x + row[1] * v.y) + row[2] * v.z;
}

sinew_vec3 sinew_matrix_direction(const sinew_matrix *matrix, sinew_vec3 direction) {
    return (sinew_vec3){row_times(matrix->rows[0], direction),
                        row_times(matrix->rows[1], direction),
                        row_times(matrix->rows[2], direction)};
}

sinew_vec3 sinew_matrix_point(const sinew_matrix *matrix, sinew_vec3 point) {
    sinew_vec3 turned = sinew_matrix_direction(matrix, point);
    sinew_vec3 offset = sinew_matrix_translation(matrix);
    return (sinew_vec3){turned.x + offset.x, turned.y + offset.y, turned.z + offset.z};
}

sinew_vec3 sinew_matrix_translation(const sinew_matrix *matrix) {
    return (sinew_vec3){matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]};
}

void sinew_matrix_to_columns(const sinew_matrix *matrix, float columns[16]) {
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 3; i++) columns[4 * j + i] = matrix->rows[i][j];
        columns[4 * j + 3] = j == 3 ? 1.0f : 0.0f;
    }
}

sinew_matrix sinew_matrix_from_columns(const float columns[16]) {
    sinew_matrix matrix;
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 3; i++) matrix.rows[i][j] = columns[4 * j + i];
    }
    return matrix;
}
