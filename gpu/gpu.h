#ifndef SGPU_GPU_H
#define SGPU_GPU_H

#include "device.h"
#include "steps.h"
#include "tables.h"

struct sinew_gpu {
    sinew_allocator allocator;
    sgpu_device device;
    sinew_evaluator *evaluator;
    uint32_t frames_in_flight;
    uint64_t max_buffer_bytes;

    sgpu_library library;
    sgpu_buffer library_buffer;
    sgpu_buffer spare; /* For the bindings that a crowd does not use. */
    sgpu_buffer readback;

    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    VkShaderModule pose_shader, skin_shader;
    sinew_gpu_crowd *crowds;
};

enum { SGPU_OUTPUTS = 4 };
enum { SGPU_VERTICES = SINEW_GPU_POSITIONS | SINEW_GPU_NORMALS };
enum { SGPU_STARTED, SGPU_UPLOADED, SGPU_POSED, SGPU_SKINNED, SGPU_TIMESTAMPS };

/* The shaders' specialisation constants, in the order of their ids. */
typedef struct sgpu_constants {
    uint32_t group_size, bones, joints;
    uint32_t group_characters;
    uint32_t rounds, outputs;
    uint32_t poses; /* 0 if a character does not fit a workgroup, so that the CPU poses them all. */
} sgpu_constants;

/* What a frame sends for one page. */
typedef struct sgpu_parcel {
    sgpu_stream plans, given;
    VkDescriptorSet set;
} sgpu_parcel;

/* A run of characters that is short enough for one dispatch, and one buffer of each kind. */
typedef struct sgpu_page {
    sgpu_buffer outputs[SGPU_OUTPUTS];
    sgpu_parcel parcels[SINEW_GPU_MAX_FRAMES_IN_FLIGHT];
} sgpu_page;

typedef struct sgpu_frame {
    sgpu_buffer assets; /* On their way to the library and the tables. */
    VkQueryPool timestamps;
    bool stamped;
} sgpu_frame;

struct sinew_gpu_crowd {
    sinew_gpu *gpu;
    sinew_gpu_crowd *next;
    const sinew_mesh *mesh;
    uint32_t capacity;
    uint64_t strides[SGPU_OUTPUTS]; /* 0 for an output that it lacks. */

    sgpu_tables tables;
    sgpu_buffer table_buffer;
    bool tables_sent;

    sgpu_constants constants;
    VkPipeline pose_pipeline, skin_pipeline;
    VkDescriptorPool descriptors;

    sgpu_page *pages;
    uint32_t page_count, page_size;
    sgpu_frame frames[SINEW_GPU_MAX_FRAMES_IN_FLIGHT];
    uint32_t turn; /* The frame and the parcels to fill next. */

    bool is_set;
    uint32_t written; /* How many characters have ever had their outputs recorded. */
    sinew_gpu_report report;
    uint8_t *reasons; /* Per character. */
    sgpu_block chunks, taken, for_cpu, for_world;
};

/* How many of the first `count` characters lie in the page. */
static inline uint32_t sgpu_in_page(const sinew_gpu_crowd *crowd, uint32_t page, uint32_t count) {
    uint64_t first = (uint64_t)page * crowd->page_size;
    return first < count ? (uint32_t)sgpu_min(count - first, crowd->page_size) : 0;
}

static inline sgpu_parcel *sgpu_parcel_of(const sinew_gpu_crowd *crowd, uint32_t page) {
    return &crowd->pages[page].parcels[crowd->turn];
}

/* pipelines.c */
sinew_result sgpu_shaders_create(sinew_gpu *gpu, sinew_error *error);
void sgpu_shaders_destroy(sinew_gpu *gpu);
/* Fills the constants that say how bones become threads. */
void sgpu_shape_workgroup(const VkPhysicalDeviceLimits *limits, sgpu_constants *constants);
sinew_result sgpu_pipelines_create(sinew_gpu_crowd *crowd, sinew_error *error);
void sgpu_pipelines_destroy(sinew_gpu_crowd *crowd);
/* Points this turn's descriptors at the page's buffers as they are now. */
void sgpu_bind_buffers(const sinew_gpu_crowd *crowd, uint32_t page);

/* record.c: puts a finished frame's times in the report. */
void sgpu_collect_times(sinew_gpu_crowd *crowd, sgpu_frame *frame);

/* encode.c: writes this turn's headers and steps, and the reasons. Plans with no `ops` are kept
 * poses if they are `of_world`. */
sinew_result sgpu_encode(sinew_gpu_crowd *crowd, const sinew_evaluation *evaluations,
                         uint32_t count, bool of_world, sinew_error *error);

#endif
