/* Where a node is at one time: its layers are mixed, and its pivots folded into one transform. */
#include "fbx.h"

#include <math.h>
#include <string.h>

#define EVEN_WITHIN 2e-5
#define LEAST_SCALE 1e-3

bool sio_fbx_is_uneven(const double scale[3]) {
    double size = fabs(scale[0]);
    return size < LEAST_SCALE || fabs(scale[1] - scale[0]) > size * EVEN_WITHIN ||
           fabs(scale[2] - scale[0]) > size * EVEN_WITHIN;
}

static void sample(const fbx_motion *motion, double time, double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = motion->curves[i] ? sio_fbx_curve_at(motion->curves[i], time) : motion->values[i];
}

static double weight_of(const fbx_layer *layer, double time) {
    if (layer->blend == FBX_OVERRIDES) return 1;
    double percent[3] = {layer->weight.rest[0]};
    if (layer->weight.motions) sample(layer->weight.motions, time, percent);
    return fmin(fmax(percent[0] / 100, 0), 1);
}

/* Keeps a mirror, unless the exponent is 0. */
static double scale_power(double scale, double exponent) {
    if (exponent == 0 || exponent == 1) return exponent == 0 ? 1 : scale;
    return copysign(pow(fabs(scale), exponent), scale);
}

static void mix(const fbx_motion *motion, bool is_scale, double time, double below[3]) {
    double own[3], weight = weight_of(motion->layer, time);
    double kept = motion->layer->blend == FBX_ADDS ? 1 : 1 - weight;
    sample(motion, time, own);
    for (int i = 0; i < 3; i++) {
        below[i] = is_scale && motion->layer->whole_scales
                       ? scale_power(below[i], kept) * scale_power(own[i], weight)
                       : below[i] * kept + own[i] * weight;
    }
}

void sio_fbx_evaluate(const fbx_property *property, bool is_scale, double time, double out[3]) {
    memcpy(out, property->rest, sizeof property->rest);
    for (const fbx_motion *motion = property->motions; motion; motion = motion->next)
        mix(motion, is_scale, time, out);
}

static uint64_t cost_of_curves(const fbx_motion *motion) {
    enum { CURVE_STEPS = 3, WEIGHTED_CURVE_STEPS = 40 };
    uint64_t steps = 0;
    for (int i = 0; motion && i < 3; i++) {
        if (motion->curves[i])
            steps += motion->curves[i]->weighted ? WEIGHTED_CURVE_STEPS : CURVE_STEPS;
    }
    return steps;
}

uint64_t sio_fbx_cost(const fbx_property *property) {
    enum { MOTION_STEPS = 2, WHOLE_ROTATION_STEPS = 16 };
    uint64_t steps = 1;
    for (const fbx_motion *motion = property->motions; motion; motion = motion->next)
        steps += (motion->layer->whole_rotations ? WHOLE_ROTATION_STEPS : MOTION_STEPS) +
                 cost_of_curves(motion) + cost_of_curves(motion->layer->weight.motions);
    return steps;
}

static sinew_quat from_euler(const double degrees[3], int order) {
    /* The axes by RotationOrder, in the order that they act. */
    static const char orders[][4] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    static const sinew_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sinew_quat q = sinew_quat_identity();
    for (int i = 0; i < 3; i++) {
        int axis = orders[order][i] - 'X';
        if (degrees[axis] == 0) continue;
        double radians = fmod(degrees[axis], 720) * (SINEW_PI / 180);
        q = sinew_quat_multiply(sinew_quat_from_axis_angle(axes[axis], radians), q);
    }
    return q;
}

/* Layers mix as angles, up to the first that mixes as a whole rotation. */
static sinew_quat mixed_rotation(const fbx_node *node, double time) {
    const fbx_property *property = &node->parts[FBX_ROTATION];
    const fbx_motion *motion = property->motions;
    double degrees[3];
    memcpy(degrees, property->rest, sizeof degrees);
    for (; motion && !motion->layer->whole_rotations; motion = motion->next)
        mix(motion, false, time, degrees);
    sinew_quat q = from_euler(degrees, node->rotation_order);
    for (; motion; motion = motion->next) {
        sample(motion, time, degrees);
        sinew_quat own = from_euler(degrees, node->rotation_order);
        double weight = weight_of(motion->layer, time);
        q = motion->layer->blend == FBX_ADDS
                ? sinew_quat_multiply(q, sinew_quat_slerp(sinew_quat_identity(), own, weight))
                : sinew_quat_slerp(q, own, weight);
    }
    return q;
}

static sinew_vec3 vec3_of(const double v[3]) {
    return (sinew_vec3){(float)v[0], (float)v[1], (float)v[2]};
}

/* T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1, in metres. */
static sinew_transform own_transform(const fbx *f, const fbx_node *node, double time) {
    double v[FBX_PART_COUNT][3], inner[3], outer[3];
    for (int part = 0; part < FBX_PART_COUNT; part++) {
        if (part != FBX_ROTATION)
            sio_fbx_evaluate(&node->parts[part], part == FBX_SCALING, time, v[part]);
    }
    sinew_quat q = mixed_rotation(node, time);
    if (node->oriented) {
        q = sinew_quat_multiply(from_euler(v[FBX_PRE_ROTATION], 0), q);
        q = sinew_quat_multiply(q, sinew_quat_conjugate(from_euler(v[FBX_POST_ROTATION], 0)));
    }
    q = sinew_quat_normalize(q);
    for (int i = 0; i < 3; i++) {
        inner[i] = f->unit * (v[FBX_SCALING_OFFSET][i] - v[FBX_ROTATION_PIVOT][i] +
                              v[FBX_SCALING_PIVOT][i] * (1 - v[FBX_SCALING][i]));
        outer[i] = f->unit *
                   (v[FBX_TRANSLATION][i] + v[FBX_ROTATION_OFFSET][i] + v[FBX_ROTATION_PIVOT][i]);
    }
    sinew_vec3 a = vec3_of(outer), b = sinew_quat_rotate(q, vec3_of(inner));
    return (sinew_transform){{a.x + b.x, a.y + b.y, a.z + b.z}, q, vec3_of(v[FBX_SCALING])};
}

static sinew_vec3 times(sinew_vec3 a, sinew_vec3 b) {
    return (sinew_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* Its own scale times those that it inherits by axis. NULL gives 1. */
static sinew_vec3 whole_scale(const fbx_node *node, double time) {
    sinew_vec3 whole = {1, 1, 1};
    for (; node; node = node->scale_source) {
        double own[3];
        sio_fbx_evaluate(&node->parts[FBX_SCALING], true, time, own);
        whole = times(whole, vec3_of(own));
    }
    return whole;
}

bool sio_fbx_needs_ancestors(const fbx_node *node) {
    if (node->inherit != FBX_SCALES_BY_AXIS) return node->inherit == FBX_DOES_NOT_SCALE;
    return node->split || node->parent->split;
}

static float ratio(float a, float b) {
    return b == 0 ? a : a / b;
}

fbx_local sio_fbx_local(const fbx *f, const fbx_node *node, double time) {
    fbx_local local = {own_transform(f, node, time), {1, 1, 1}};
    sinew_transform *bone = &local.bone;
    bool compensates = sio_fbx_needs_ancestors(node);
    if (compensates) bone->scale = whole_scale(node, time);
    if (node->split) {
        local.split_scale = bone->scale;
        bone->scale = (sinew_vec3){1, 1, 1};
    }
    if (compensates) {
        /* A split parent's bone has no scale. Any other's is even, so it can be divided out. */
        sinew_vec3 above = whole_scale(node->parent, time), own = bone->scale;
        if (node->parent->split)
            bone->translation = times(bone->translation, above);
        else
            bone->scale =
                (sinew_vec3){ratio(own.x, above.x), ratio(own.y, above.y), ratio(own.z, above.z)};
    }
    if (!node->parent) {
        bone->translation = sinew_quat_rotate(f->turn, bone->translation);
        bone->rotation = sinew_quat_multiply(f->turn, bone->rotation);
    }
    return local;
}

sinew_matrix sio_fbx_geometric_matrix(fbx *f, const fbx_node *node) {
    double place[3], degrees[3], scale[3];
    sio_fbx_vector(f, node->object, "GeometricTranslation", 0, place);
    sio_fbx_vector(f, node->object, "GeometricRotation", 0, degrees);
    sio_fbx_vector(f, node->object, "GeometricScaling", 1, scale);
    for (int i = 0; i < 3; i++) place[i] *= f->unit;
    return sinew_matrix_from_transform(
        (sinew_transform){vec3_of(place), from_euler(degrees, 0), vec3_of(scale)});
}
