#include "gpu.h"

enum { DEFAULT_FRAMES_IN_FLIGHT = 2, DEFAULT_LIBRARY_BYTES = 64 << 20 };

/* Any device can allocate this much at once, and a step can address it. */
enum { MOST_BUFFER_BYTES = 1 << 30 };

static sinew_result set_up(sinew_gpu *gpu, const sinew_gpu_desc *desc, sinew_error *error) {
    const sgpu_device *device = &gpu->device;
    TRY(sgpu_device_open(&gpu->device, desc, error));
    TRY(sinew_evaluator_create(desc->cpu, &gpu->evaluator, error));
    TRY(sgpu_shaders_create(gpu, error));
    gpu->frames_in_flight =
        desc->frames_in_flight ? desc->frames_in_flight : DEFAULT_FRAMES_IN_FLIGHT;

    uint64_t most = sgpu_min(device->properties.limits.maxStorageBufferRange, MOST_BUFFER_BYTES);
    if (desc->max_buffer_bytes) most = sgpu_min(most, desc->max_buffer_bytes);
    gpu->max_buffer_bytes = most;
    if (desc->library_bytes > most)
        return FAIL(error, LIMIT, "library_bytes is %llu, and the limit on a buffer is %llu",
                    (unsigned long long)desc->library_bytes, (unsigned long long)most);
    uint64_t bytes =
        desc->library_bytes ? desc->library_bytes : sgpu_min(DEFAULT_LIBRARY_BYTES, most);
    sgpu_library_init(&gpu->library, &gpu->allocator, bytes);
    TRY(sgpu_buffer_reserve(device, &gpu->library_buffer, SGPU_DEVICE_SIDE, bytes, error));
    return sgpu_buffer_reserve(device, &gpu->spare, SGPU_DEVICE_SIDE, sizeof(sgpu_quad), error);
}

sinew_result sinew_gpu_create(const sinew_gpu_desc *desc, sinew_gpu **out, sinew_error *error) {
    static const sinew_gpu_desc defaults = {0};
    REQUIRE(out, error);
    *out = NULL;
    if (!desc) desc = &defaults;
    REQUIRE_DESC(desc, error);
    if (desc->frames_in_flight > SINEW_GPU_MAX_FRAMES_IN_FLIGHT)
        return FAIL(error, LIMIT, "frames_in_flight is %u, and the limit is %d",
                    desc->frames_in_flight, SINEW_GPU_MAX_FRAMES_IN_FLIGHT);
    const sinew_allocator *allocator = desc->cpu ? desc->cpu->allocator : NULL;
    sinew_gpu *gpu = sinew_allocate(allocator, 1, sizeof *gpu);
    if (!gpu) return FAIL_MEMORY(error);
    if (allocator) gpu->allocator = *allocator;
    sinew_result result = set_up(gpu, desc, error);
    if (result) sinew_gpu_destroy(gpu);
    *out = result ? NULL : gpu;
    return result;
}

void sinew_gpu_destroy(sinew_gpu *gpu) {
    if (!gpu) return;
    while (gpu->crowds) sinew_gpu_crowd_destroy(gpu->crowds);
    sgpu_library_clear(&gpu->library);
    sinew_evaluator_destroy(gpu->evaluator);
    sgpu_buffer_free(&gpu->device, &gpu->library_buffer);
    sgpu_buffer_free(&gpu->device, &gpu->spare);
    sgpu_buffer_free(&gpu->device, &gpu->readback);
    if (gpu->device.handle) sgpu_shaders_destroy(gpu);
    sgpu_device_close(&gpu->device);
    sinew_allocator allocator = gpu->allocator;
    sinew_free(&allocator, gpu);
}

sinew_gpu_info sinew_gpu_get_info(const sinew_gpu *gpu) {
    if (!gpu) return (sinew_gpu_info){0};
    const VkPhysicalDeviceProperties *properties = &gpu->device.properties;
    return (sinew_gpu_info){.device_name = properties->deviceName,
                            .vulkan = gpu->device.vulkan,
                            .software = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                            .max_buffer_bytes = gpu->max_buffer_bytes,
                            .library_bytes = gpu->library_buffer.size,
                            .library_bytes_used = (gpu->library.used - 1) * sizeof(sgpu_quad)};
}

sinew_result sinew_gpu_upload(sinew_gpu *gpu, const sinew_model *model, sinew_error *error) {
    REQUIRE(gpu, error);
    REQUIRE(model, error);
    const sinew_clip *left_out = NULL;
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        const sgpu_item *item = sgpu_library_add(&gpu->library, SGPU_CLIP, (sgpu_key){clip, NULL});
        if (!item) return FAIL_MEMORY(error);
        if (item->reason == SINEW_GPU_REASON_LIBRARY_FULL && !left_out) left_out = clip;
    }
    if (!left_out) return SINEW_OK;
    return FAIL(error, LIMIT, "clip \"%s\" does not fit in library_bytes, which is %llu",
                sinew_clip_name(left_out), (unsigned long long)gpu->library_buffer.size);
}

void sinew_gpu_forget(sinew_gpu *gpu) {
    if (!gpu) return;
    sgpu_library_clear(&gpu->library);
    for (sinew_gpu_crowd *crowd = gpu->crowds; crowd; crowd = crowd->next) {
        crowd->is_set = crowd->tables_sent = false;
        for (uint32_t i = 0; i < gpu->frames_in_flight; i++) crowd->frames[i].stamped = false;
    }
}
