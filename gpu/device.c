#include "device.h"

#include "platform.h"
#include "shaders/layout.h"

#include <stdio.h>

enum { MOST_DEVICES = 32, MOST_FAMILIES = 32 };

#define NO_FAMILY UINT32_MAX

sinew_result sgpu_check(VkResult result, const char *action, sinew_error *error) {
    switch (result) {
    case VK_SUCCESS:
    case VK_INCOMPLETE:
        return SINEW_OK;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return FAIL(error, OUT_OF_MEMORY, "Vulkan could not %s: out of memory", action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return FAIL(error, OUT_OF_MEMORY, "Vulkan could not %s: the device is out of memory",
                    action);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
    case VK_ERROR_INITIALIZATION_FAILED:
        return FAIL(error, UNSUPPORTED, "Vulkan could not %s: it found no driver that works",
                    action);
    case VK_ERROR_DEVICE_LOST:
        return FAIL(error, IO, "Vulkan could not %s: the device was lost", action);
    default:
        return FAIL(error, UNSUPPORTED, "Vulkan could not %s: VkResult %d", action, (int)result);
    }
}

static sinew_result lacks(const char *function, sinew_error *error) {
    return FAIL(error, UNSUPPORTED, "the Vulkan driver has no %s", function);
}

#define LOAD(name) \
    if (!(device->name = (PFN_vk##name)find(owner, "vk" #name))) return lacks("vk" #name, error);

static sinew_result open_instance(sgpu_device *device, sinew_error *error) {
    sinew_gpu_vulkan *vulkan = &device->vulkan;
    if (!vulkan->get_instance_proc_addr) vulkan->get_instance_proc_addr = sgpu_open_loader();
    PFN_vkGetInstanceProcAddr find = (PFN_vkGetInstanceProcAddr)vulkan->get_instance_proc_addr;
    if (!find)
        return FAIL(error, UNSUPPORTED, "Vulkan is not installed: %s could not be loaded",
                    sgpu_loader_name);
    VkInstance owner = vulkan->instance;
    if (device->owned) {
        PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
        if (!create) return lacks("vkCreateInstance", error);
        VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "sinew",
                                         .apiVersion = VK_API_VERSION_1_0};
        VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
        TRY_VK(create(&info, NULL, &owner), "start", error);
        vulkan->instance = owner;
    }
    SGPU_INSTANCE_FUNCTIONS(LOAD)
    return SINEW_OK;
}

/* Zeros for a family that is not there. */
static VkQueueFamilyProperties family_of(const sgpu_device *device, VkPhysicalDevice physical,
                                         uint32_t index) {
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    device->GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    return index < count ? families[index] : (VkQueueFamilyProperties){0};
}

static uint32_t compute_family(const sgpu_device *device, VkPhysicalDevice physical) {
    for (uint32_t i = 0; i < MOST_FAMILIES; i++) {
        if (family_of(device, physical, i).queueFlags & VK_QUEUE_COMPUTE_BIT) return i;
    }
    return NO_FAMILY;
}

static int rank_of(VkPhysicalDeviceType type) {
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU        ? 1
                                                        : 2;
}

static sinew_result choose_device(sgpu_device *device, const char *name, sinew_error *error) {
    VkPhysicalDevice all[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    TRY_VK(device->EnumeratePhysicalDevices(device->vulkan.instance, &count, all),
           "list its devices", error);
    char names[sizeof error->message] = "";
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        device->GetPhysicalDeviceProperties(all[i], &properties);
        uint32_t family = compute_family(device, all[i]);
        if (family == NO_FAMILY) continue;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s\"%s\"", used ? ", " : "",
                 properties.deviceName);
        if (rank_of(properties.deviceType) <= best ||
            (name && !strstr(properties.deviceName, name)))
            continue;
        best = rank_of(properties.deviceType);
        device->vulkan.physical_device = all[i];
        device->vulkan.queue_family = family;
    }
    if (best) return SINEW_OK;
    if (!*names) return FAIL(error, UNSUPPORTED, "Vulkan found no device that does compute");
    return FAIL(error, NOT_FOUND, "no Vulkan device has \"%s\" in its name; there is %s", name,
                names);
}

static sinew_result describe_device(sgpu_device *device, sinew_error *error) {
    VkPhysicalDevice physical = device->vulkan.physical_device;
    device->GetPhysicalDeviceProperties(physical, &device->properties);
    device->GetPhysicalDeviceMemoryProperties(physical, &device->memory);
    VkQueueFamilyProperties family = family_of(device, physical, device->vulkan.queue_family);
    device->timestamp_bits = family.timestampValidBits;
    if (!(family.queueFlags & VK_QUEUE_COMPUTE_BIT))
        return FAIL(error, INVALID_ARGUMENT, "%s has no queue family %u that does compute",
                    device->properties.deviceName, device->vulkan.queue_family);
    uint32_t buffers = device->properties.limits.maxPerStageDescriptorStorageBuffers;
    if (buffers < BINDING_COUNT)
        return FAIL(error, UNSUPPORTED, "%s gives a shader %u storage buffers, and %d are needed",
                    device->properties.deviceName, buffers, BINDING_COUNT);
    return SINEW_OK;
}

static sinew_result open_device(sgpu_device *device, sinew_error *error) {
    sinew_gpu_vulkan *vulkan = &device->vulkan;
    VkDevice owner = vulkan->device;
    if (device->owned) {
        VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = vulkan->queue_family, .queueCount = 1,
                                         .pQueuePriorities = &(float){1}};
        VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue};
        TRY_VK(device->CreateDevice(vulkan->physical_device, &info, NULL, &owner),
               "open the device", error);
        vulkan->device = owner;
    }
    PFN_vkGetDeviceProcAddr find = device->GetDeviceProcAddr;
    SGPU_DEVICE_FUNCTIONS(LOAD)
    device->handle = owner;
    if (!device->owned) return SINEW_OK;
    VkQueue queue;
    device->GetDeviceQueue(owner, vulkan->queue_family, 0, &queue);
    vulkan->queue = queue;
    return SINEW_OK;
}

static sinew_result open_commands(sgpu_device *device, sinew_error *error) {
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = device->vulkan.queue_family};
    TRY_VK(device->CreateCommandPool(device->handle, &pool, NULL, &device->pool),
           "make a command pool", error);
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = device->pool, .commandBufferCount = 1};
    TRY_VK(device->AllocateCommandBuffers(device->handle, &commands, &device->commands),
           "make a command buffer", error);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return sgpu_check(device->CreateFence(device->handle, &fence, NULL, &device->fence),
                      "make a fence", error);
}

sinew_result sgpu_device_open(sgpu_device *device, const sinew_gpu_desc *desc, sinew_error *error) {
    device->owned = !desc->vulkan;
    if (desc->vulkan) {
        REQUIRE_DESC(desc->vulkan, error);
        REQUIRE(desc->vulkan->instance, error);
        REQUIRE(desc->vulkan->physical_device, error);
        REQUIRE(desc->vulkan->device, error);
        device->vulkan = *desc->vulkan;
    }
    TRY(open_instance(device, error));
    if (device->owned) TRY(choose_device(device, desc->device_name, error));
    TRY(describe_device(device, error));
    TRY(open_device(device, error));
    return device->vulkan.queue ? open_commands(device, error) : SINEW_OK;
}

void sgpu_device_close(sgpu_device *device) {
    if (device->handle) {
        device->DestroyFence(device->handle, device->fence, NULL);
        device->DestroyCommandPool(device->handle, device->pool, NULL);
    }
    if (!device->owned) return;
    if (device->DestroyDevice) device->DestroyDevice(device->vulkan.device, NULL);
    if (device->DestroyInstance) device->DestroyInstance(device->vulkan.instance, NULL);
}

sinew_result sgpu_commands_begin(const sgpu_device *device, sinew_error *error) {
    if (!device->vulkan.queue)
        return FAIL(error, INVALID_ARGUMENT, "this call needs a `queue` in sinew_gpu_vulkan");
    TRY_VK(device->ResetCommandPool(device->handle, device->pool, 0), "reset its commands", error);
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return sgpu_check(device->BeginCommandBuffer(device->commands, &info), "record", error);
}

sinew_result sgpu_commands_run(const sgpu_device *device, sinew_error *error) {
    TRY_VK(device->EndCommandBuffer(device->commands), "record", error);
    TRY_VK(device->ResetFences(device->handle, 1, &device->fence), "reset a fence", error);
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &device->commands};
    TRY_VK(device->QueueSubmit(device->vulkan.queue, 1, &info, device->fence), "submit", error);
    return sgpu_check(device->WaitForFences(device->handle, 1, &device->fence, true, UINT64_MAX),
                      "finish its work", error);
}

void sgpu_barrier(const sgpu_device *device, VkCommandBuffer commands, VkPipelineStageFlags from,
                  VkAccessFlags written, VkPipelineStageFlags to, VkAccessFlags used) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, written, used};
    device->CmdPipelineBarrier(commands, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
}
