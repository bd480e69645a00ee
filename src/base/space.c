#include "base/maths.h"

#include <sinew/space.h>

static sinew_axis default_forward(sinew_axis up) {
    if (up == SINEW_AXIS_Z) return SINEW_AXIS_MINUS_Y;
    return up == SINEW_AXIS_MINUS_Z ? SINEW_AXIS_Y : SINEW_AXIS_Z;
}

/* 1 if the conversion keeps handedness, else -1. */
static float handedness(const sinew_space *space) {
    float order = space->source[1] == (space->source[0] + 1) % 3 ? 1.0f : -1.0f;
    return order * space->sign[0] * space->sign[1] * space->sign[2];
}

sinew_result sinew_space_init(const sinew_space_desc *desc, sinew_space *out, sinew_error *error) {
    REQUIRE_DESC(desc, error);
    REQUIRE(out, error);
    sinew_axis up = desc->up ? desc->up : SINEW_AXIS_Y;
    sinew_axis forward = desc->forward ? desc->forward : default_forward(up);
    if (up > SINEW_AXIS_MINUS_Z || forward > SINEW_AXIS_MINUS_Z)
        return FAIL(error, INVALID_ARGUMENT, "up or forward is not an axis");
    uint32_t y = (up - 1) % 3, z = (forward - 1) % 3, x = 3 - y - z;
    if (y == z) return FAIL(error, INVALID_ARGUMENT, "up and forward lie along one line");
    if (!isfinite(desc->units_per_metre) || desc->units_per_metre < 0)
        return FAIL(error, INVALID_ARGUMENT, "the scale must be a positive number");

    sinew_space space = {.scale = desc->units_per_metre > 0 ? desc->units_per_metre : 1};
    space.source[x] = 0;
    space.source[y] = 1;
    space.source[z] = 2;
    space.sign[x] = 1;
    space.sign[y] = up >= SINEW_AXIS_MINUS_X ? -1.0f : 1.0f;
    space.sign[z] = forward >= SINEW_AXIS_MINUS_X ? -1.0f : 1.0f;
    space.sign[x] = desc->left_handed ? -handedness(&space) : handedness(&space);
    *out = space;
    return SINEW_OK;
}

sinew_space sinew_space_inverse(const sinew_space *space) {
    sinew_space inverse = {.scale = 1 / space->scale};
    for (uint32_t i = 0; i < 3; i++) {
        inverse.source[space->source[i]] = i;
        inverse.sign[space->source[i]] = space->sign[i];
    }
    return inverse;
}

static sinew_vec3 reordered(const sinew_space *space, sinew_vec3 v) {
    const float parts[3] = {v.x, v.y, v.z};
    return (sinew_vec3){parts[space->source[0]], parts[space->source[1]], parts[space->source[2]]};
}

static sinew_vec3 converted(const sinew_space *space, sinew_vec3 v, float factor) {
    v = reordered(space, v);
    return (sinew_vec3){v.x * space->sign[0] * factor, v.y * space->sign[1] * factor,
                        v.z * space->sign[2] * factor};
}

sinew_vec3 sinew_space_point(const sinew_space *space, sinew_vec3 point) {
    return converted(space, point, space->scale);
}

sinew_vec3 sinew_space_direction(const sinew_space *space, sinew_vec3 direction) {
    return converted(space, direction, 1);
}

sinew_transform sinew_space_transform(const sinew_space *space, sinew_transform transform) {
    sinew_quat q = transform.rotation;
    /* In a mirror, a turn about the mirrored axis runs the other way. */
    sinew_vec3 axis = converted(space, (sinew_vec3){q.x, q.y, q.z}, handedness(space));
    return (sinew_transform){sinew_space_point(space, transform.translation),
                             {axis.x, axis.y, axis.z, q.w},
                             reordered(space, transform.scale)};
}

void sinew_space_matrices(const sinew_space *space, const sinew_matrix *matrices, size_t count,
                          sinew_matrix *out) {
    const sinew_space to = *space;
    for (size_t n = 0; n < count; n++) {
        const sinew_matrix matrix = matrices[n];
        for (int i = 0; i < 3; i++) {
            const float *row = matrix.rows[to.source[i]];
            for (int j = 0; j < 3; j++)
                out[n].rows[i][j] = row[to.source[j]] * (to.sign[i] * to.sign[j]);
            out[n].rows[i][3] = row[3] * (to.sign[i] * to.scale);
        }
    }
}
