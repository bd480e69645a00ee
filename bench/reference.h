/* Animation done the slow, obvious way in double precision, with none of sinew's arithmetic. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include "source.h"

typedef enum rotation_rule { SLERP, NLERP } rotation_rule;

typedef struct reference_transform {
    double channels[CHANNEL_COUNT][4];
} reference_transform;

typedef struct reference_matrix {
    double rows[3][4];
} reference_matrix;

reference_transform reference_from_transform(const sinew_transform *transform);
reference_matrix reference_from_matrix(const sinew_matrix *matrix);

void reference_track(const source_track *track, double time, rotation_rule rule, double value[4]);
reference_transform reference_sample(const source_clip *clip, uint32_t bone, double time,
                                     rotation_rule rule);

/* The weights add up to 1. NLERP sums the rotations; SLERP moves towards each in turn. False if two
 * are so near half a turn apart that the shorter arc is a matter of rounding. */
bool reference_blend(const reference_transform *inputs, const float *weights, uint32_t count,
                     rotation_rule rule, reference_transform *out);

/* Of quaternions. `out` may be either. */
void reference_multiply(const double a[4], const double b[4], double out[4]);

/* False if the difference is so near half a turn that its direction is a matter of rounding. */
bool reference_add(reference_transform *pose, const reference_transform *difference, double weight);

void reference_to_model(const sinew_bone *bones, uint32_t bone_count,
                        const reference_transform *locals, reference_matrix *model);

/* `w` is 1 for a position and 0 for a normal. */
void reference_skin(const sinew_surface *surface, const sinew_matrix *palette, uint32_t vertex,
                    sinew_vec3 input, double w, double out[3]);

#endif
