#include "device.h"

#include <stdio.h>

#define NO_TYPE UINT32_MAX

static uint32_t find_type(const sgpu_device *device, uint32_t allowed,
                          VkMemoryPropertyFlags flags) {
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
        if ((allowed >> i & 1) && (device->memory.memoryTypes[i].propertyFlags & flags) == flags)
            return i;
    }
    return NO_TYPE;
}

/* Vulkan promises the second choice of each. The host's is cached if it can be, because the CPU
 * reads back the matrices that it writes there. */
static uint32_t choose_type(const sgpu_device *device, uint32_t allowed, sgpu_side side) {
    VkMemoryPropertyFlags needed = 0, liked = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    if (side == SGPU_HOST_SIDE) {
        needed = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        liked = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    }
    uint32_t type = find_type(device, allowed, needed | liked);
    return type != NO_TYPE ? type : find_type(device, allowed, needed);
}

static sinew_result create(const sgpu_device *device, sgpu_buffer *buffer, sgpu_side side,
                           sinew_error *error) {
    char action[64];
    snprintf(action, sizeof action, "make a buffer of %.1f MB", (double)buffer->size / 1e6);
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer->size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (side == SGPU_DEVICE_SIDE)
        info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    VkBuffer handle;
    TRY_VK(device->CreateBuffer(device->handle, &info, NULL, &handle), action, error);
    buffer->handle = handle;

    VkMemoryRequirements needs;
    device->GetBufferMemoryRequirements(device->handle, handle, &needs);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       choose_type(device, needs.memoryTypeBits, side)};
    VkDeviceMemory memory;
    TRY_VK(device->AllocateMemory(device->handle, &allocation, NULL, &memory), action, error);
    buffer->memory = memory;
    TRY_VK(device->BindBufferMemory(device->handle, handle, memory, 0), action, error);
    if (side == SGPU_DEVICE_SIDE) return SINEW_OK;
    return sgpu_check(
        device->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped), action,
        error);
}

sinew_result sgpu_buffer_reserve(const sgpu_device *device, sgpu_buffer *buffer, sgpu_side side,
                                 uint64_t size, sinew_error *error) {
    if (size <= buffer->size) return SINEW_OK;
    sgpu_buffer_free(device, buffer);
    buffer->size = size;
    sinew_result result = create(device, buffer, side, error);
    if (result) sgpu_buffer_free(device, buffer);
    return result;
}

void sgpu_buffer_free(const sgpu_device *device, sgpu_buffer *buffer) {
    if (buffer->handle) device->DestroyBuffer(device->handle, buffer->handle, NULL);
    if (buffer->memory) device->FreeMemory(device->handle, buffer->memory, NULL);
    *buffer = (sgpu_buffer){0};
}

sinew_result sgpu_stream_resize(const sgpu_device *device, sgpu_stream *stream, uint64_t size,
                                uint64_t most, sinew_error *error) {
    stream->size = size;
    if (size <= stream->resident.size && size <= stream->staging.size) return SINEW_OK;
    /* Plans grow and shrink a little from frame to frame. */
    size = sgpu_min(sgpu_quads(size + size / 4) * sizeof(sgpu_quad), most);
    TRY(sgpu_buffer_reserve(device, &stream->staging, SGPU_HOST_SIDE, size, error));
    return sgpu_buffer_reserve(device, &stream->resident, SGPU_DEVICE_SIDE, size, error);
}

void sgpu_stream_free(const sgpu_device *device, sgpu_stream *stream) {
    sgpu_buffer_free(device, &stream->staging);
    sgpu_buffer_free(device, &stream->resident);
}
