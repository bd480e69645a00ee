/* Holds a device's results against the CPU's. */
#ifndef SINEW_TESTS_GPU_COMPARE_H
#define SINEW_TESTS_GPU_COMPARE_H

#include "harness.h"

#include <sinew/gpu.h>

#define ALL_OUTPUTS \
    (SINEW_GPU_MODEL_MATRICES | SINEW_GPU_SKIN_MATRICES | SINEW_GPU_POSITIONS | SINEW_GPU_NORMALS)

/* The test's own, which its teardown destroys. */
extern sinew_gpu *gpu;

#define GPU_TEST(test) cmocka_unit_test_setup_teardown(test, stage_open, gpu_close)
int gpu_close(void **state);

/* Its memory comes from the stage, so a leak fails the test. */
void open_gpu(sinew_gpu_desc desc);
sinew_gpu_crowd *crowd_of(const sinew_mesh *mesh, uint32_t capacity, sinew_gpu_output outputs);

/* Within 0.1 mm, at each origin and 10 cm along each axis. */
void expect_matrices(const sinew_matrix *got, const sinew_matrix *want, size_t count);

/* Every output that the crowd has for that character, from its model matrices and morph weights. */
void expect_pose(sinew_gpu_crowd *crowd, uint32_t character, const sinew_mesh *mesh,
                 const sinew_matrix *model, const float *morph_weights);

/* The same for what the CPU makes of a plan. */
void expect_plan(sinew_gpu_crowd *crowd, uint32_t character, sinew_evaluation plan);

/* Sets and runs a frame, and compares all of it. */
sinew_gpu_report run_plans(sinew_gpu_crowd *crowd, const sinew_evaluation *plans, uint32_t count);

/* The largest distance so far. */
extern double farthest;

int test_plans(void), test_characters(void), test_limits(void), test_host(void);

/* Writes a buffer twice with no barrier, for the validation layer to report. */
int plant_hazard(void);

#endif
