/* The two shaders, specialised for a crowd's mesh, and their descriptors. */
#include "gpu.h"

#include "pose.spv.h"
#include "skin.spv.h"

/* Threads come in warps. Small workgroups wait less at barriers, and more fit on a processor. */
enum { WARP = 32, LARGEST_LIKED_GROUP = 256 };

static sinew_result create_shader(const sgpu_device *device, const uint32_t *code, size_t size,
                                  VkShaderModule *out, sinew_error *error) {
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                     .pCode = code};
    return sgpu_check(device->CreateShaderModule(device->handle, &info, NULL, out), "load a shader",
                      error);
}

sinew_result sgpu_shaders_create(sinew_gpu *gpu, sinew_error *error) {
    const sgpu_device *device = &gpu->device;
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = BINDING_COUNT, .pBindings = bindings};
    TRY_VK(device->CreateDescriptorSetLayout(device->handle, &set, NULL, &gpu->set_layout),
           "lay out descriptors", error);
    VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(sgpu_push)};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, .pSetLayouts = &gpu->set_layout,
                                         .pushConstantRangeCount = 1, .pPushConstantRanges = &push};
    TRY_VK(device->CreatePipelineLayout(device->handle, &layout, NULL, &gpu->pipeline_layout),
           "lay out a pipeline", error);
    TRY(create_shader(device, pose_spirv, sizeof pose_spirv, &gpu->pose_shader, error));
    return create_shader(device, skin_spirv, sizeof skin_spirv, &gpu->skin_shader, error);
}

void sgpu_shaders_destroy(sinew_gpu *gpu) {
    const sgpu_device *device = &gpu->device;
    device->DestroyShaderModule(device->handle, gpu->pose_shader, NULL);
    device->DestroyShaderModule(device->handle, gpu->skin_shader, NULL);
    device->DestroyPipelineLayout(device->handle, gpu->pipeline_layout, NULL);
    device->DestroyDescriptorSetLayout(device->handle, gpu->set_layout, NULL);
}

void sgpu_shape_workgroup(const VkPhysicalDeviceLimits *limits, sgpu_constants *constants) {
    uint64_t most = sgpu_min(
        sgpu_min(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]),
        limits->maxComputeSharedMemorySize / sizeof(sinew_matrix));
    most -= most % WARP;
    uint32_t liked = (uint32_t)sgpu_min(most, LARGEST_LIKED_GROUP), bones = constants->bones;
    constants->poses = bones <= most;
    constants->group_characters = (uint32_t)sgpu_max(liked / bones, 1);
    constants->group_size =
        constants->poses
            ? (uint32_t)sgpu_divide_up(constants->group_characters * bones, WARP) * WARP
            : liked;
}

static sinew_result create_pipeline(const sinew_gpu_crowd *crowd, VkShaderModule shader,
                                    VkPipeline *out, sinew_error *error) {
    const sgpu_device *device = &crowd->gpu->device;
    VkSpecializationMapEntry entries[sizeof(sgpu_constants) / sizeof(uint32_t)];
    for (uint32_t i = 0; i < LENGTH_OF(entries); i++)
        entries[i] = (VkSpecializationMapEntry){i, 4 * i, sizeof(uint32_t)};
    VkSpecializationInfo constants = {LENGTH_OF(entries), entries, sizeof crowd->constants,
                                      &crowd->constants};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = shader, .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = crowd->gpu->pipeline_layout};
    return sgpu_check(
        device->CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, out),
        "compile a shader", error);
}

sinew_result sgpu_pipelines_create(sinew_gpu_crowd *crowd, sinew_error *error) {
    const sinew_gpu *gpu = crowd->gpu;
    const sgpu_device *device = &gpu->device;
    TRY(create_pipeline(crowd, gpu->pose_shader, &crowd->pose_pipeline, error));
    if (crowd->constants.outputs & SGPU_VERTICES)
        TRY(create_pipeline(crowd, gpu->skin_shader, &crowd->skin_pipeline, error));

    uint32_t sets = crowd->page_count * gpu->frames_in_flight;
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets * BINDING_COUNT};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = sets, .poolSizeCount = 1, .pPoolSizes = &size};
    TRY_VK(device->CreateDescriptorPool(device->handle, &pool, NULL, &crowd->descriptors),
           "make descriptors", error);
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        crowd->descriptors, 1, &gpu->set_layout};
    for (uint32_t i = 0; i < sets; i++) {
        sgpu_parcel *parcel = &crowd->pages[i % crowd->page_count].parcels[i / crowd->page_count];
        TRY_VK(device->AllocateDescriptorSets(device->handle, &info, &parcel->set),
               "make descriptors", error);
    }
    return SINEW_OK;
}

void sgpu_pipelines_destroy(sinew_gpu_crowd *crowd) {
    const sgpu_device *device = &crowd->gpu->device;
    device->DestroyDescriptorPool(device->handle, crowd->descriptors, NULL);
    device->DestroyPipeline(device->handle, crowd->pose_pipeline, NULL);
    device->DestroyPipeline(device->handle, crowd->skin_pipeline, NULL);
}

void sgpu_bind_buffers(const sinew_gpu_crowd *crowd, uint32_t page) {
    const sinew_gpu *gpu = crowd->gpu;
    const sgpu_parcel *parcel = sgpu_parcel_of(crowd, page);
    VkBuffer handles[BINDING_COUNT] = {[BINDING_LIBRARY] = gpu->library_buffer.handle,
                                       [BINDING_TABLES] = crowd->table_buffer.handle,
                                       [BINDING_PLANS] = parcel->plans.resident.handle,
                                       [BINDING_GIVEN] = parcel->given.resident.handle};
    for (uint32_t i = 0; i < SGPU_OUTPUTS; i++)
        handles[BINDING_OUTPUTS + i] = crowd->pages[page].outputs[i].handle;
    VkDescriptorBufferInfo buffers[BINDING_COUNT];
    VkWriteDescriptorSet writes[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++) {
        buffers[i] =
            (VkDescriptorBufferInfo){handles[i] ? handles[i] : gpu->spare.handle, 0, VK_WHOLE_SIZE};
        writes[i] = (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = parcel->set,
                                           .dstBinding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .pBufferInfo = &buffers[i]};
    }
    gpu->device.UpdateDescriptorSets(gpu->device.handle, BINDING_COUNT, writes, 0, NULL);
}
