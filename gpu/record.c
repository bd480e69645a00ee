/* A frame's commands: copy in, pose, skin. */
#include "gpu.h"

typedef struct recording {
    sinew_gpu_crowd *crowd;
    const sgpu_device *device;
    sgpu_frame *frame;
    VkCommandBuffer commands;
    uint64_t library_bytes, table_bytes; /* In the frame's assets, in this order. */
} recording;

static sinew_result stage_assets(recording *r, sinew_error *error) {
    const sinew_gpu_crowd *crowd = r->crowd;
    const sgpu_library *library = &crowd->gpu->library;
    r->library_bytes = (library->used - library->sent) * (uint64_t)sizeof(sgpu_quad);
    r->table_bytes = crowd->tables_sent ? 0 : crowd->tables.bytes;
    TRY(sgpu_buffer_reserve(r->device, &r->frame->assets, SGPU_HOST_SIDE,
                            r->library_bytes + r->table_bytes, error));
    char *bytes = r->frame->assets.mapped;
    if (r->library_bytes) memcpy(bytes, library->unsent.bytes, (size_t)r->library_bytes);
    if (r->table_bytes)
        sgpu_tables_write(&crowd->tables, crowd->mesh, (sgpu_quad *)(bytes + r->library_bytes));
    return SINEW_OK;
}

static void copy(const recording *r, const sgpu_buffer *from, const sgpu_buffer *to,
                 VkBufferCopy region) {
    if (region.size) r->device->CmdCopyBuffer(r->commands, from->handle, to->handle, 1, &region);
}

static void send_stream(const recording *r, const sgpu_stream *stream) {
    copy(r, &stream->staging, &stream->resident, (VkBufferCopy){0, 0, stream->size});
}

static void upload(const recording *r) {
    sinew_gpu_crowd *crowd = r->crowd;
    sinew_gpu *gpu = crowd->gpu;
    copy(r, &r->frame->assets, &gpu->library_buffer,
         (VkBufferCopy){0, gpu->library.sent * sizeof(sgpu_quad), r->library_bytes});
    copy(r, &r->frame->assets, &crowd->table_buffer,
         (VkBufferCopy){r->library_bytes, 0, r->table_bytes});
    sgpu_library_mark_sent(&gpu->library);
    crowd->tables_sent = true;
    for (uint32_t page = 0; sgpu_in_page(crowd, page, crowd->report.characters); page++) {
        send_stream(r, &sgpu_parcel_of(crowd, page)->plans);
        send_stream(r, &sgpu_parcel_of(crowd, page)->given);
        sgpu_bind_buffers(crowd, page);
    }
}

static void dispatch(const recording *r, VkPipeline pipeline) {
    const sinew_gpu_crowd *crowd = r->crowd;
    const sgpu_device *device = r->device;
    VkPipelineLayout layout = crowd->gpu->pipeline_layout;
    sgpu_push push = crowd->tables.push;
    device->CmdBindPipeline(r->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    for (uint32_t page = 0; (push.count = sgpu_in_page(crowd, page, crowd->report.characters));
         page++) {
        device->CmdBindDescriptorSets(r->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                      &sgpu_parcel_of(crowd, page)->set, 0, NULL);
        device->CmdPushConstants(r->commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push,
                                 &push);
        bool skins = pipeline == crowd->skin_pipeline;
        uint64_t groups = skins ? sgpu_divide_up(push.vertex_count, SKIN_GROUP_SIZE)
                                : sgpu_divide_up(push.count, crowd->constants.group_characters);
        device->CmdDispatch(r->commands, (uint32_t)groups, skins ? push.count : 1, 1);
    }
}

static void stamp(const recording *r, uint32_t moment) {
    if (!r->frame->timestamps) return;
    if (moment == SGPU_STARTED)
        r->device->CmdResetQueryPool(r->commands, r->frame->timestamps, 0, SGPU_TIMESTAMPS);
    r->device->CmdWriteTimestamp(r->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                 r->frame->timestamps, moment);
    r->frame->stamped = true;
}

static void write_commands(const recording *r) {
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               transfer = VK_PIPELINE_STAGE_TRANSFER_BIT,
                               compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    /* The frame before may still be drawn from these outputs, or be reading the library. */
    sgpu_barrier(r->device, r->commands, all, VK_ACCESS_MEMORY_WRITE_BIT, transfer | compute,
                 VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    stamp(r, SGPU_STARTED);
    upload(r);
    stamp(r, SGPU_UPLOADED);
    sgpu_barrier(r->device, r->commands, transfer, VK_ACCESS_TRANSFER_WRITE_BIT, compute,
                 VK_ACCESS_SHADER_READ_BIT);
    dispatch(r, r->crowd->pose_pipeline);
    stamp(r, SGPU_POSED);
    if (r->crowd->skin_pipeline) {
        sgpu_barrier(r->device, r->commands, compute, VK_ACCESS_SHADER_WRITE_BIT, compute,
                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
        dispatch(r, r->crowd->skin_pipeline);
    }
    stamp(r, SGPU_SKINNED);
    sgpu_barrier(r->device, r->commands, compute, VK_ACCESS_SHADER_WRITE_BIT, all,
                 VK_ACCESS_MEMORY_READ_BIT);
}

sinew_result sinew_gpu_crowd_record(sinew_gpu_crowd *crowd, void *command_buffer,
                                    sinew_error *error) {
    REQUIRE(crowd, error);
    REQUIRE(command_buffer, error);
    if (!crowd->is_set)
        return FAIL(error, INVALID_ARGUMENT,
                    "no frame is set; call sinew_gpu_crowd_set_plans or "
                    "sinew_gpu_crowd_set_characters first");
    recording r = {.crowd = crowd,
                   .device = &crowd->gpu->device,
                   .frame = &crowd->frames[crowd->turn],
                   .commands = command_buffer};
    TRY(stage_assets(&r, error));
    write_commands(&r);
    crowd->is_set = false;
    crowd->written = (uint32_t)sgpu_max(crowd->written, crowd->report.characters);
    crowd->turn = (crowd->turn + 1) % crowd->gpu->frames_in_flight;
    return SINEW_OK;
}

sinew_result sinew_gpu_crowd_run(sinew_gpu_crowd *crowd, sinew_error *error) {
    REQUIRE(crowd, error);
    const sgpu_device *device = &crowd->gpu->device;
    uint32_t turn = crowd->turn;
    TRY(sgpu_commands_begin(device, error));
    TRY(sinew_gpu_crowd_record(crowd, device->commands, error));
    sinew_result result = sgpu_commands_run(device, error);
    if (result) {
        sinew_gpu_forget(crowd->gpu);
        return result;
    }
    /* It has finished, so the next frame can have its buffers and no others need be made. */
    crowd->turn = turn;
    for (uint32_t i = 1; i <= crowd->gpu->frames_in_flight; i++)
        sgpu_collect_times(crowd, &crowd->frames[(turn + i) % crowd->gpu->frames_in_flight]);
    return SINEW_OK;
}

void sgpu_collect_times(sinew_gpu_crowd *crowd, sgpu_frame *frame) {
    const sgpu_device *device = &crowd->gpu->device;
    uint64_t ticks[SGPU_TIMESTAMPS];
    if (!frame->stamped) return;
    frame->stamped = false;
    if (device->GetQueryPoolResults(device->handle, frame->timestamps, 0, SGPU_TIMESTAMPS,
                                    sizeof ticks, ticks, sizeof *ticks,
                                    VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
        return;
    uint64_t valid = UINT64_MAX >> (64 - device->timestamp_bits);
    sinew_gpu_report *report = &crowd->report;
    double *spans[] = {&report->upload_seconds, &report->pose_seconds, &report->skin_seconds};
    for (uint32_t i = 0; i < LENGTH_OF(spans); i++)
        *spans[i] = (double)((ticks[i + 1] - ticks[i]) & valid) * 1e-9 *
                    device->properties.limits.timestampPeriod;
    if (!crowd->skin_pipeline) report->skin_seconds = 0;
    report->timed = true;
}
