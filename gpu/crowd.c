/* A crowd's buffers: making them, and finding and reading what is in them. */
#include "gpu.h"

enum { ALL_OUTPUTS = (1 << SGPU_OUTPUTS) - 1, MOST_READ_AT_ONCE = 16 << 20 };

static sinew_result choose_outputs(sinew_gpu_crowd *crowd, sinew_gpu_output outputs,
                                   sinew_error *error) {
    const sinew_mesh *mesh = crowd->mesh;
    if (outputs & ~(uint32_t)ALL_OUTPUTS)
        return FAIL(error, INVALID_ARGUMENT, "outputs %#x has bits that are unknown", outputs);
    if (!outputs || (outputs & SGPU_VERTICES)) outputs |= SINEW_GPU_SKIN_MATRICES;
    crowd->tables = sgpu_tables_lay_out(mesh, outputs & SGPU_VERTICES);
    crowd->constants =
        (sgpu_constants){.bones = sinew_mesh_bone_count(mesh),
                         .joints = (uint32_t)sgpu_max(sinew_mesh_joint_count(mesh), 1),
                         .rounds = crowd->tables.rounds,
                         .outputs = outputs};
    sgpu_shape_workgroup(&crowd->gpu->device.properties.limits, &crowd->constants);

    uint64_t vertex_bytes = crowd->tables.push.vertex_count * (uint64_t)sizeof(sinew_vec3);
    const uint64_t strides[SGPU_OUTPUTS] = {
        sinew_mesh_bone_count(mesh) * (uint64_t)sizeof(sinew_matrix),
        sinew_mesh_joint_count(mesh) * (uint64_t)sizeof(sinew_matrix), vertex_bytes, vertex_bytes};
    for (uint32_t i = 0; i < SGPU_OUTPUTS; i++) {
        if (!(outputs >> i & 1)) continue;
        crowd->strides[i] = strides[i];
        if (!strides[i])
            return FAIL(error, MISMATCH, "the mesh has no %s; ask for SINEW_GPU_MODEL_MATRICES",
                        i == 1 ? "skin" : "vertices");
    }
    return SINEW_OK;
}

/* A page's plans and given matrices must fit their buffers even at their largest. */
static sinew_result choose_pages(sinew_gpu_crowd *crowd, sinew_error *error) {
    const sinew_gpu *gpu = crowd->gpu;
    const uint32_t *most_groups = gpu->device.properties.limits.maxComputeWorkGroupCount;
    const sgpu_push *push = &crowd->tables.push;
    uint64_t plan_quads = 1 + SGPU_MOST_STEPS + sgpu_quads(push->morph_count * sizeof(float));
    uint64_t widest =
        sgpu_max(plan_quads * sizeof(sgpu_quad), crowd->constants.bones * sizeof(sinew_matrix));
    for (uint32_t i = 0; i < SGPU_OUTPUTS; i++) widest = sgpu_max(widest, crowd->strides[i]);
    uint64_t least = sgpu_max(widest, crowd->tables.bytes);
    if (least > gpu->max_buffer_bytes)
        return FAIL(error, LIMIT, "the mesh needs a buffer of %llu bytes, and the limit is %llu",
                    (unsigned long long)least, (unsigned long long)gpu->max_buffer_bytes);
    if (sgpu_divide_up(push->vertex_count, SKIN_GROUP_SIZE) > most_groups[0])
        return FAIL(error, LIMIT, "the device cannot skin %u vertices at once", push->vertex_count);

    uint64_t size = sgpu_min(gpu->max_buffer_bytes / widest,
                             (uint64_t)most_groups[0] * crowd->constants.group_characters);
    if (push->vertex_count) size = sgpu_min(size, most_groups[1]);
    crowd->page_size = (uint32_t)size;
    uint32_t count = (uint32_t)sgpu_divide_up(crowd->capacity, size);
    crowd->pages = sinew_allocate(&gpu->allocator, count, sizeof *crowd->pages);
    crowd->reasons = sinew_allocate(&gpu->allocator, crowd->capacity, 1);
    if (!crowd->pages || !crowd->reasons) return FAIL_MEMORY(error);
    crowd->page_count = count;
    return SINEW_OK;
}

/* A software device would grant any amount, and the system would then end the program. */
static sinew_result check_memory(const sinew_gpu_crowd *crowd, sinew_error *error) {
    const sgpu_device *device = &crowd->gpu->device;
    double needed = 0, largest = 0;
    for (uint32_t i = 0; i < SGPU_OUTPUTS; i++)
        needed += (double)crowd->strides[i] * crowd->capacity;
    for (uint32_t i = 0; i < device->memory.memoryHeapCount; i++) {
        const VkMemoryHeap *heap = &device->memory.memoryHeaps[i];
        if ((heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) && (double)heap->size > largest)
            largest = (double)heap->size;
    }
    if (needed <= largest) return SINEW_OK;
    return FAIL(error, OUT_OF_MEMORY, "%u characters need %.0f MB, and %s has %.0f MB",
                crowd->capacity, needed / 1e6, device->properties.deviceName, largest / 1e6);
}

static sinew_result create_buffers(sinew_gpu_crowd *crowd, sinew_error *error) {
    const sgpu_device *device = &crowd->gpu->device;
    TRY(sgpu_buffer_reserve(device, &crowd->table_buffer, SGPU_DEVICE_SIDE, crowd->tables.bytes,
                            error));
    for (uint32_t page = 0; page < crowd->page_count; page++) {
        for (uint32_t i = 0; i < SGPU_OUTPUTS; i++)
            TRY(sgpu_buffer_reserve(device, &crowd->pages[page].outputs[i], SGPU_DEVICE_SIDE,
                                    crowd->strides[i] * sgpu_in_page(crowd, page, crowd->capacity),
                                    error));
    }
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = SGPU_TIMESTAMPS};
    for (uint32_t i = 0; device->timestamp_bits && i < crowd->gpu->frames_in_flight; i++)
        TRY_VK(device->CreateQueryPool(device->handle, &info, NULL, &crowd->frames[i].timestamps),
               "make timestamps", error);
    return SINEW_OK;
}

static sinew_result set_up(sinew_gpu_crowd *crowd, sinew_gpu_output outputs, sinew_error *error) {
    TRY(choose_outputs(crowd, outputs, error));
    TRY(check_memory(crowd, error));
    TRY(choose_pages(crowd, error));
    TRY(create_buffers(crowd, error));
    return sgpu_pipelines_create(crowd, error);
}

sinew_result sinew_gpu_crowd_create(sinew_gpu *gpu, const sinew_gpu_crowd_desc *desc,
                                    sinew_gpu_crowd **out, sinew_error *error) {
    REQUIRE(out, error);
    *out = NULL;
    REQUIRE(gpu, error);
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->mesh, error);
    if (desc->capacity == 0) return FAIL(error, INVALID_ARGUMENT, "the capacity is 0");
    sinew_gpu_crowd *crowd = sinew_allocate(&gpu->allocator, 1, sizeof *crowd);
    if (!crowd) return FAIL_MEMORY(error);
    crowd->gpu = gpu;
    crowd->next = gpu->crowds;
    gpu->crowds = crowd;
    crowd->mesh = sinew_mesh_retain(desc->mesh);
    crowd->capacity = desc->capacity;
    sinew_result result = set_up(crowd, desc->outputs, error);
    if (result) sinew_gpu_crowd_destroy(crowd);
    *out = result ? NULL : crowd;
    return result;
}

void sinew_gpu_crowd_destroy(sinew_gpu_crowd *crowd) {
    if (!crowd) return;
    sinew_gpu *gpu = crowd->gpu;
    const sgpu_device *device = &gpu->device;
    sinew_gpu_crowd **link = &gpu->crowds;
    while (*link != crowd) link = &(*link)->next;
    *link = crowd->next;

    sgpu_pipelines_destroy(crowd);
    for (uint32_t i = 0; i < crowd->page_count; i++) {
        sgpu_page *page = &crowd->pages[i];
        for (uint32_t k = 0; k < SGPU_OUTPUTS; k++) sgpu_buffer_free(device, &page->outputs[k]);
        for (uint32_t turn = 0; turn < gpu->frames_in_flight; turn++) {
            sgpu_stream_free(device, &page->parcels[turn].plans);
            sgpu_stream_free(device, &page->parcels[turn].given);
        }
    }
    for (uint32_t turn = 0; turn < gpu->frames_in_flight; turn++) {
        sgpu_buffer_free(device, &crowd->frames[turn].assets);
        device->DestroyQueryPool(device->handle, crowd->frames[turn].timestamps, NULL);
    }
    sgpu_buffer_free(device, &crowd->table_buffer);
    sinew_mesh_release(crowd->mesh);
    void *blocks[] = {crowd->pages,
                      crowd->reasons,
                      crowd->chunks.bytes,
                      crowd->taken.bytes,
                      crowd->for_cpu.bytes,
                      crowd->for_world.bytes,
                      crowd};
    for (uint32_t i = 0; i < LENGTH_OF(blocks); i++) sinew_free(&gpu->allocator, blocks[i]);
}

/* NULL if the crowd lacks the output or the character. */
static const sgpu_buffer *locate(const sinew_gpu_crowd *crowd, sinew_gpu_output output,
                                 uint32_t character, sinew_gpu_range *range) {
    *range = (sinew_gpu_range){0};
    for (uint32_t i = 0; crowd && character < crowd->capacity && i < SGPU_OUTPUTS; i++) {
        if (output != 1u << i || !crowd->strides[i]) continue;
        uint32_t page = character / crowd->page_size, place = character % crowd->page_size;
        const sgpu_buffer *buffer = &crowd->pages[page].outputs[i];
        memcpy(&range->buffer, &buffer->handle, sizeof range->buffer);
        range->stride = crowd->strides[i];
        range->offset = place * range->stride;
        range->count = sgpu_in_page(crowd, page, crowd->capacity) - place;
        return buffer;
    }
    return NULL;
}

sinew_gpu_range sinew_gpu_crowd_locate(const sinew_gpu_crowd *crowd, sinew_gpu_output output,
                                       uint32_t character) {
    sinew_gpu_range range;
    locate(crowd, output, character, &range);
    return range;
}

static sinew_result read_back(sinew_gpu *gpu, const sgpu_buffer *buffer, uint64_t offset,
                              uint64_t size, void *out, sinew_error *error) {
    const sgpu_device *device = &gpu->device;
    TRY(sgpu_buffer_reserve(device, &gpu->readback, SGPU_HOST_SIDE, size, error));
    TRY(sgpu_commands_begin(device, error));
    device->CmdCopyBuffer(device->commands, buffer->handle, gpu->readback.handle, 1,
                          &(VkBufferCopy){offset, 0, size});
    sgpu_barrier(device, device->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                 VK_ACCESS_TRANSFER_WRITE_BIT, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    TRY(sgpu_commands_run(device, error));
    memcpy(out, gpu->readback.mapped, (size_t)size);
    return SINEW_OK;
}

sinew_result sinew_gpu_crowd_read(sinew_gpu_crowd *crowd, sinew_gpu_output output, uint32_t first,
                                  uint32_t count, void *out, sinew_error *error) {
    REQUIRE(crowd, error);
    if (count) REQUIRE(out, error);
    if ((uint64_t)first + count > crowd->written)
        return FAIL(error, NOT_FOUND, "no frame has had character %llu; the largest had %u",
                    (unsigned long long)first + count - 1, crowd->written);
    for (char *to = out; count > 0;) {
        sinew_gpu_range range;
        const sgpu_buffer *buffer = locate(crowd, output, first, &range);
        if (!buffer) return FAIL(error, NOT_FOUND, "%#x is not one of the crowd's outputs", output);
        uint32_t now = (uint32_t)sgpu_min(sgpu_min(count, range.count),
                                          sgpu_divide_up(MOST_READ_AT_ONCE, range.stride));
        TRY(read_back(crowd->gpu, buffer, range.offset, now * range.stride, to, error));
        to += now * range.stride;
        first += now;
        count -= now;
    }
    return SINEW_OK;
}

sinew_gpu_reason sinew_gpu_crowd_get_reason(const sinew_gpu_crowd *crowd, uint32_t character) {
    return crowd && character < crowd->report.characters ? crowd->reasons[character]
                                                         : SINEW_GPU_ON_DEVICE;
}

sinew_gpu_report sinew_gpu_crowd_get_report(const sinew_gpu_crowd *crowd) {
    return crowd ? crowd->report : (sinew_gpu_report){0};
}
