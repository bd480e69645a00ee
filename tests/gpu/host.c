/* A program with a Vulkan device, command buffers and frames in flight of its own. */
#include "compare.h"

#include <vulkan/vulkan.h>

enum { IN_FLIGHT = 3, FRAMES = 8, CHARACTERS = 5 };

#define expect_vk(call) assert_int_equal(call, VK_SUCCESS)

typedef struct host {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[FRAMES];
    VkFence fences[FRAMES];
    VkBuffer buffer;
    VkDeviceMemory memory;
    sinew_matrix (*results)[CHARACTERS][SCENE_JOINTS]; /* Per frame. */
} host;

static void make_buffer(host *h) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = FRAMES * sizeof *h->results,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    expect_vk(vkCreateBuffer(h->device, &info, NULL, &h->buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetBufferMemoryRequirements(h->device, h->buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(h->physical, &memory);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    while (!(needs.memoryTypeBits >> allocation.memoryTypeIndex & 1) ||
           !(memory.memoryTypes[allocation.memoryTypeIndex].propertyFlags &
             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        allocation.memoryTypeIndex++;
    expect_vk(vkAllocateMemory(h->device, &allocation, NULL, &h->memory));
    expect_vk(vkBindBufferMemory(h->device, h->buffer, h->memory, 0));
    void *mapped;
    expect_vk(vkMapMemory(h->device, h->memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    h->results = mapped;
}

static host open_host(void) {
    host h;
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    expect_vk(vkCreateInstance(&instance, NULL, &h.instance));
    VkPhysicalDevice all[16];
    uint32_t count;
    expect_vk(vkEnumeratePhysicalDevices(h.instance, &count, NULL));
    assert_in_range(count, 1, COUNT(all));
    expect_vk(vkEnumeratePhysicalDevices(h.instance, &count, all));
    h.physical = all[0];
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    expect_vk(vkCreateDevice(h.physical, &device, NULL, &h.device));
    vkGetDeviceQueue(h.device, 0, 0, &h.queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    expect_vk(vkCreateCommandPool(h.device, &pool, NULL, &h.pool));
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = h.pool, .commandBufferCount = FRAMES};
    expect_vk(vkAllocateCommandBuffers(h.device, &commands, h.commands));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    for (int i = 0; i < FRAMES; i++) {
        expect_vk(vkCreateFence(h.device, &fence, NULL, &h.fences[i]));
        expect_vk(vkBeginCommandBuffer(h.commands[i], &begin));
    }
    make_buffer(&h);
    return h;
}

static void close_host(const host *h) {
    for (int i = 0; i < FRAMES; i++) vkDestroyFence(h->device, h->fences[i], NULL);
    vkDestroyCommandPool(h->device, h->pool, NULL);
    vkDestroyBuffer(h->device, h->buffer, NULL);
    vkFreeMemory(h->device, h->memory, NULL);
    vkDestroyDevice(h->device, NULL);
    vkDestroyInstance(h->instance, NULL);
}

static void submit_and_wait(const host *h, int frame) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(h->commands[frame], VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    expect_vk(vkEndCommandBuffer(h->commands[frame]));
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &h->commands[frame]};
    expect_vk(vkQueueSubmit(h->queue, 1, &info, h->fences[frame]));
    expect_vk(vkWaitForFences(h->device, 1, &h->fences[frame], true, UINT64_MAX));
}

static void copy_out(const host *h, const sinew_gpu_crowd *crowd, VkCommandBuffer commands,
                     int frame) {
    sinew_gpu_range range = sinew_gpu_crowd_locate(crowd, SINEW_GPU_SKIN_MATRICES, 0);
    VkBuffer output;
    memcpy(&output, &range.buffer, sizeof range.buffer);
    VkBufferCopy region = {range.offset, (size_t)frame * sizeof *h->results, sizeof *h->results};
    vkCmdCopyBuffer(commands, output, h->buffer, 1, &region);
}

/* Plans grow with the frames, and new clips and more of the CPU's characters come in. */
static void write_plans(const scene *s, int frame, sinew_op (*ops)[FRAMES],
                        sinew_evaluation *plans) {
    for (int i = 0; i < CHARACTERS; i++) {
        for (int k = 0; k <= frame; k++) {
            const sinew_clip *clip = s->compressed[frame % 3 == 1 ? CLIP_FOR_OTHER : CLIP_GENTLE];
            ops[i][k] = sinew_op_clip(i < frame / 2 ? s->exact[CLIP_GENTLE] : clip,
                                      0.05 * frame + 0.01 * i, 1);
        }
        plans[i] =
            (sinew_evaluation){s->meshes[MESH_PLAIN], ops[i], .op_count = (uint32_t)frame + 1};
    }
}

/* No frame starts until the last moment that the rules allow, so any that was overwritten shows. */
static void frames_in_flight_keep_their_own_plans(void **state) {
    (void)state;
    host h = open_host();
    sinew_gpu_vulkan vulkan = {h.instance, h.physical, h.device,
                               .get_instance_proc_addr = (void (*)(void))vkGetInstanceProcAddr};
    open_gpu((sinew_gpu_desc){.vulkan = &vulkan, .frames_in_flight = IN_FLIGHT});
    const scene *s = scene_of(7);
    sinew_gpu_crowd *crowd = crowd_of(s->meshes[MESH_PLAIN], CHARACTERS, 0);

    sinew_op ops[CHARACTERS][FRAMES];
    sinew_evaluation plans[CHARACTERS];
    for (int frame = 0; frame < FRAMES + IN_FLIGHT; frame++) {
        if (frame >= IN_FLIGHT) submit_and_wait(&h, frame - IN_FLIGHT);
        if (frame >= FRAMES) continue;
        if (frame == 4) sinew_gpu_forget(gpu);
        write_plans(s, frame, ops, plans);
        expect_ok(sinew_gpu_crowd_set_plans(crowd, plans, CHARACTERS, &last_error));
        assert_int_equal(sinew_gpu_crowd_get_report(crowd).timed, frame >= IN_FLIGHT);
        expect_ok(sinew_gpu_crowd_record(crowd, h.commands[frame], &last_error));
        copy_out(&h, crowd, h.commands[frame], frame);
    }

    sinew_evaluator *evaluator;
    expect_ok(sinew_evaluator_create(NULL, &evaluator, &last_error));
    for (int frame = 0; frame < FRAMES; frame++) {
        sinew_matrix want[CHARACTERS * SCENE_JOINTS];
        write_plans(s, frame, ops, plans);
        for (int i = 0; i < CHARACTERS; i++) plans[i].skin_matrices = &want[i * SCENE_JOINTS];
        expect_ok(sinew_evaluate(evaluator, plans, CHARACTERS, &last_error));
        for (int i = 0; i < CHARACTERS; i++)
            expect_matrices(h.results[frame][i], plans[i].skin_matrices, SCENE_JOINTS);
    }
    sinew_evaluator_destroy(evaluator);
    expect_error(sinew_gpu_crowd_run(crowd, &last_error), SINEW_ERROR_INVALID_ARGUMENT, "`queue`");
    sinew_gpu_destroy(gpu);

    /* With a queue it can submit by itself. Two frames in one command buffer let the validation
     * layer see the barriers between them. */
    vulkan.queue = h.queue;
    open_gpu((sinew_gpu_desc){.vulkan = &vulkan});
    crowd = crowd_of(s->meshes[MESH_PLAIN], CHARACTERS, ALL_OUTPUTS);
    expect_vk(vkResetCommandPool(h.device, h.pool, 0));
    expect_vk(vkResetFences(h.device, 1, h.fences));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    expect_vk(vkBeginCommandBuffer(h.commands[0], &begin));
    for (int frame = 3; frame < 5; frame++) {
        write_plans(s, frame, ops, plans);
        expect_ok(sinew_gpu_crowd_set_plans(crowd, plans, CHARACTERS, &last_error));
        expect_ok(sinew_gpu_crowd_record(crowd, h.commands[0], &last_error));
        copy_out(&h, crowd, h.commands[0], frame);
    }
    submit_and_wait(&h, 0);
    for (uint32_t i = 0; i < CHARACTERS; i++) expect_plan(crowd, i, plans[i]);
    sinew_gpu_destroy(gpu);
    gpu = NULL;
    close_host(&h);
}

int plant_hazard(void) {
    host h = open_host();
    vkCmdFillBuffer(h.commands[0], h.buffer, 0, 4, 1);
    vkCmdFillBuffer(h.commands[0], h.buffer, 0, 4, 2);
    close_host(&h);
    return 0;
}

int test_host(void) {
    const struct CMUnitTest tests[] = {GPU_TEST(frames_in_flight_keep_their_own_plans)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
