/* The kernels, as a table for each instruction set. All tables give the same bits. */
#ifndef SN_KERNELS_KERNELS_H
#define SN_KERNELS_KERNELS_H

#include "kernels/layout.h"

/* A weight for each slot: `weight` times the mask's, and 0 past the mask's end. */
typedef struct sn_slot_weights {
    const float *mask; /* NULL: all 1. */
    uint32_t group_count;
    float weight;
} sn_slot_weights;

/* How a mesh whose proportions are not the skeleton's reads a clip. All are per group. */
typedef struct sn_proportions {
    const sn_lane_bits *from_clip; /* The other lanes keep the mesh's reference. */
    const uint8_t *sampled;        /* Channel bits: where any lane comes from the clip. */
    const uint8_t *differs;        /* Of those, where the skeleton's pose is not the mesh's. */
    const uint8_t *scaled; /* The lanes whose translation is scaled to the mesh's bone length. */
    const float *lengths;  /* SN_LANES each. */
} sn_proportions;

typedef struct sn_sum {
    const sn_term *terms; /* Their weights add up to 1. */
    uint32_t term_count, group_count;
    const uint8_t *wanted;     /* Channel bits, per group; the other channels go to rest. */
    const sn_proportions *fit; /* For sum_fitting. */
} sn_sum;

/* Characters of one mesh. None is additive, and a character may be repeated. */
typedef struct sn_batch {
    const sn_locals *poses[SN_LARGEST_BATCH];
    sinew_matrix *models[SN_LARGEST_BATCH];
    const sinew_matrix
        *upcoming[SN_LARGEST_BATCH]; /* Matrices that will be written soon; [0] NULL: none. */
} sn_batch;

typedef struct sn_vertex_arrays {
    const float *positions, *normals;   /* Packed triples. Normals may be NULL. */
    float *out_positions, *out_normals; /* They may be the inputs. */
    uint32_t count;
} sn_vertex_arrays;

typedef struct sn_kernels {
    /* Each samples, blends and normalises in one pass, and `out` may be a term. The first takes
     * only poses. The second also takes clips that have every group and whose base is the rest
     * pose. The third fits any clip to the mesh. */
    void (*sum_poses)(const sn_sum *sum, sn_locals *out);
    void (*sum_clips)(const sn_sum *sum, sn_locals *out);
    void (*sum_fitting)(const sn_sum *sum, sn_locals *out);

    /* Returns the lanes whose bit, per group, is clear to rest. */
    void (*keep_lanes)(sn_locals *pose, const uint8_t *lanes, uint32_t group_count);

    void (*layer)(sn_locals *pose, const sn_locals *layer, sn_slot_weights weights);
    void (*add)(sn_locals *pose, const sn_locals *additive, sn_slot_weights weights);
    void (*subtract)(sn_locals *pose, const sn_locals *base, const sn_group *identity,
                     uint32_t group_count);

    /* One character, a row of a matrix at a time. */
    void (*to_model)(const sn_hierarchy *hierarchy, const sn_locals *pose, sinew_matrix *model);

    /* `batch_size` characters, one a lane. */
    void (*to_model_batch)(const sn_hierarchy *hierarchy, const sn_batch *batch, sn_place *places);
    uint32_t batch_size;
    const struct sn_kernels *narrower; /* For a batch of half the size, or NULL. */

    /* Brings two points into the frame of slots[0], without that bone's own scale.
     * Each slot is the child of the next, and the points start in the frame above the last. */
    void (*descend)(const sn_group *groups, const uint32_t *slots, uint32_t count,
                    float points[2][3]);

    void (*skin_matrices)(const sinew_matrix *model, const int32_t *bones,
                          const sinew_matrix *inverse_binds, uint32_t count, sinew_matrix *out);
    void (*skin)(const sn_skin_blocks *blocks, const sinew_matrix *matrices,
                 const sn_vertex_arrays *vertices);
    void (*add_scaled)(float *values, const float *offsets, float weight, size_t count);
} sn_kernels;

/* Only this kernel has sixteen things to do at once. The rest of that table is AVX2's. */
void sn_to_model_batch_avx512(const sn_hierarchy *hierarchy, const sn_batch *batch,
                              sn_place *places);

const sn_kernels *sn_kernels_best(void);
sinew_result sn_kernels_select(sinew_isa isa, const sn_kernels **out, sinew_error *error);

#endif
