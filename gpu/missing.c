/* The whole API of a build without Vulkan, in which there is never a sinew_gpu or a crowd. */
#include "support.h"

static sinew_result missing(sinew_error *error) {
    return FAIL(error, UNSUPPORTED, "this build of sinew cannot use Vulkan, as " SGPU_MISSING);
}

sinew_result sinew_gpu_create(const sinew_gpu_desc *desc, sinew_gpu **out, sinew_error *error) {
    (void)desc;
    if (out) *out = NULL;
    return missing(error);
}

void sinew_gpu_destroy(sinew_gpu *gpu) {
    (void)gpu;
}

sinew_gpu_info sinew_gpu_get_info(const sinew_gpu *gpu) {
    (void)gpu;
    return (sinew_gpu_info){0};
}

sinew_result sinew_gpu_upload(sinew_gpu *gpu, const sinew_model *model, sinew_error *error) {
    (void)gpu, (void)model;
    return missing(error);
}

void sinew_gpu_forget(sinew_gpu *gpu) {
    (void)gpu;
}

sinew_result sinew_gpu_crowd_create(sinew_gpu *gpu, const sinew_gpu_crowd_desc *desc,
                                    sinew_gpu_crowd **out, sinew_error *error) {
    (void)gpu, (void)desc;
    if (out) *out = NULL;
    return missing(error);
}

void sinew_gpu_crowd_destroy(sinew_gpu_crowd *crowd) {
    (void)crowd;
}

sinew_result sinew_gpu_crowd_set_plans(sinew_gpu_crowd *crowd, const sinew_evaluation *evaluations,
                                       uint32_t count, sinew_error *error) {
    (void)crowd, (void)evaluations, (void)count;
    return missing(error);
}

sinew_result sinew_gpu_crowd_set_characters(sinew_gpu_crowd *crowd,
                                            const sinew_character *characters, uint32_t count,
                                            sinew_error *error) {
    (void)crowd, (void)characters, (void)count;
    return missing(error);
}

sinew_result sinew_gpu_crowd_record(sinew_gpu_crowd *crowd, void *command_buffer,
                                    sinew_error *error) {
    (void)crowd, (void)command_buffer;
    return missing(error);
}

sinew_result sinew_gpu_crowd_run(sinew_gpu_crowd *crowd, sinew_error *error) {
    (void)crowd;
    return missing(error);
}

sinew_gpu_range sinew_gpu_crowd_locate(const sinew_gpu_crowd *crowd, sinew_gpu_output output,
                                       uint32_t character) {
    (void)crowd, (void)output, (void)character;
    return (sinew_gpu_range){0};
}

sinew_result sinew_gpu_crowd_read(sinew_gpu_crowd *crowd, sinew_gpu_output output, uint32_t first,
                                  uint32_t count, void *out, sinew_error *error) {
    (void)crowd, (void)output, (void)first, (void)count, (void)out;
    return missing(error);
}

sinew_gpu_reason sinew_gpu_crowd_get_reason(const sinew_gpu_crowd *crowd, uint32_t character) {
    (void)crowd, (void)character;
    return SINEW_GPU_ON_DEVICE;
}

sinew_gpu_report sinew_gpu_crowd_get_report(const sinew_gpu_crowd *crowd) {
    (void)crowd;
    return (sinew_gpu_report){0};
}
