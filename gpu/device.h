/* A Vulkan device, the host's or our own, and buffers on it. */
#ifndef SGPU_DEVICE_H
#define SGPU_DEVICE_H

#include "support.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#define SGPU_INSTANCE_FUNCTIONS(X)       \
    X(DestroyInstance)                   \
    X(CreateDevice)                      \
    X(EnumeratePhysicalDevices)          \
    X(GetDeviceProcAddr)                 \
    X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceProperties)       \
    X(GetPhysicalDeviceQueueFamilyProperties)

#define SGPU_DEVICE_FUNCTIONS(X)   \
    X(DestroyDevice)               \
    X(AllocateCommandBuffers)      \
    X(AllocateDescriptorSets)      \
    X(AllocateMemory)              \
    X(BeginCommandBuffer)          \
    X(BindBufferMemory)            \
    X(CmdBindDescriptorSets)       \
    X(CmdBindPipeline)             \
    X(CmdCopyBuffer)               \
    X(CmdDispatch)                 \
    X(CmdPipelineBarrier)          \
    X(CmdPushConstants)            \
    X(CmdResetQueryPool)           \
    X(CmdWriteTimestamp)           \
    X(CreateBuffer)                \
    X(CreateCommandPool)           \
    X(CreateComputePipelines)      \
    X(CreateDescriptorPool)        \
    X(CreateDescriptorSetLayout)   \
    X(CreateFence)                 \
    X(CreatePipelineLayout)        \
    X(CreateQueryPool)             \
    X(CreateShaderModule)          \
    X(DestroyBuffer)               \
    X(DestroyCommandPool)          \
    X(DestroyDescriptorPool)       \
    X(DestroyDescriptorSetLayout)  \
    X(DestroyFence)                \
    X(DestroyPipeline)             \
    X(DestroyPipelineLayout)       \
    X(DestroyQueryPool)            \
    X(DestroyShaderModule)         \
    X(EndCommandBuffer)            \
    X(FreeMemory)                  \
    X(GetBufferMemoryRequirements) \
    X(GetDeviceQueue)              \
    X(GetQueryPoolResults)         \
    X(MapMemory)                   \
    X(QueueSubmit)                 \
    X(ResetCommandPool)            \
    X(ResetFences)                 \
    X(UpdateDescriptorSets)        \
    X(WaitForFences)

typedef struct sgpu_device {
    sinew_gpu_vulkan vulkan;
    VkDevice handle;
    bool owned;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t timestamp_bits;

    /* For what we submit ourselves, if there is a queue. */
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;

#define SGPU_DECLARE(name) PFN_vk##name name;
    SGPU_INSTANCE_FUNCTIONS(SGPU_DECLARE)
    SGPU_DEVICE_FUNCTIONS(SGPU_DECLARE)
#undef SGPU_DECLARE
} sgpu_device;

/* `action` goes after "could not". */
sinew_result sgpu_check(VkResult result, const char *action, sinew_error *error);
#define TRY_VK(call, action, error) TRY(sgpu_check(call, action, error))

/* Close it whether or not this fails. */
sinew_result sgpu_device_open(sgpu_device *device, const sinew_gpu_desc *desc, sinew_error *error);
void sgpu_device_close(sgpu_device *device);

/* Around recording into `commands`. The second submits them and waits. */
sinew_result sgpu_commands_begin(const sgpu_device *device, sinew_error *error);
sinew_result sgpu_commands_run(const sgpu_device *device, sinew_error *error);

void sgpu_barrier(const sgpu_device *device, VkCommandBuffer commands, VkPipelineStageFlags from,
                  VkAccessFlags written, VkPipelineStageFlags to, VkAccessFlags used);

/* buffer.c */

typedef struct sgpu_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint64_t size;
    void *mapped;
} sgpu_buffer;

typedef enum sgpu_side { SGPU_DEVICE_SIDE, SGPU_HOST_SIDE } sgpu_side;

/* Replaces a buffer that is too small, and its contents are lost. Zero is an empty buffer. */
sinew_result sgpu_buffer_reserve(const sgpu_device *device, sgpu_buffer *buffer, sgpu_side side,
                                 uint64_t size, sinew_error *error);
void sgpu_buffer_free(const sgpu_device *device, sgpu_buffer *buffer);

/* Bytes that the host writes and a frame copies to the device. */
typedef struct sgpu_stream {
    sgpu_buffer staging, resident;
    uint64_t size;
} sgpu_stream;

/* Sets its size, which is no more than `most`. */
sinew_result sgpu_stream_resize(const sgpu_device *device, sgpu_stream *stream, uint64_t size,
                                uint64_t most, sinew_error *error);
void sgpu_stream_free(const sgpu_device *device, sgpu_stream *stream);

#endif
