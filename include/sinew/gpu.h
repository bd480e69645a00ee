/* libsinew_gpu: runs plans and skins vertices with Vulkan compute. See docs/gpu.md.
 *
 * Vulkan is loaded at run time, and this header needs none of its own: a handle such as a VkDevice
 * is a `void *` here. Use a sinew_gpu and its crowds from one thread at a time. */
#ifndef SINEW_GPU_H
#define SINEW_GPU_H

#include "character.h"
#include "evaluate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A device, and the clips, masks and bone sets that have been sent to it. */
typedef struct sinew_gpu sinew_gpu;

/* Characters of one mesh, and their buffers on the device. */
typedef struct sinew_gpu_crowd sinew_gpu_crowd;

#define SINEW_GPU_MAX_FRAMES_IN_FLIGHT 8

typedef struct sinew_gpu_vulkan {
    void *instance, *physical_device, *device;
    uint32_t queue_family; /* Of your command buffers. It must do compute. */
    void *queue; /* Optional. Only sinew_gpu_crowd_run and sinew_gpu_crowd_read submit, and they
                    need it. */
    void (*get_instance_proc_addr)(void); /* Your vkGetInstanceProcAddr. NULL: the system's. */
    uint64_t reserved[4];
} sinew_gpu_vulkan;

typedef struct sinew_gpu_desc {
    /* Your device, which needs no feature or extension. NULL: make one. */
    const sinew_gpu_vulkan *vulkan;
    const char *device_name; /* To make one: a part of its name. NULL: a discrete one first. */

    uint32_t frames_in_flight; /* The most that you have recorded and unfinished. 0: 2. */
    uint64_t library_bytes;    /* Device memory for clips, masks and bone sets. 0: 64 MiB. */
    uint64_t max_buffer_bytes; /* 0: the device's limit, up to 1 GiB. */

    /* For the CPU's share: encoding plans, and running those that the device cannot. Its allocator
     * serves this library too. NULL: the defaults. */
    const sinew_evaluator_desc *cpu;
    uint64_t reserved[8];
} sinew_gpu_desc;

/* `desc` may be NULL. SINEW_ERROR_UNSUPPORTED says why there is no Vulkan or no device. */
SINEW_API sinew_result sinew_gpu_create(const sinew_gpu_desc *desc, sinew_gpu **out,
                                        sinew_error *error);
/* Destroys its crowds too. What you submitted of theirs must have finished. */
SINEW_API void sinew_gpu_destroy(sinew_gpu *gpu);

typedef struct sinew_gpu_info {
    const char *device_name;
    sinew_gpu_vulkan vulkan;
    bool software; /* The device is a program on the CPU. */
    uint64_t max_buffer_bytes, library_bytes, library_bytes_used;
    uint64_t reserved[8];
} sinew_gpu_info;

SINEW_API sinew_gpu_info sinew_gpu_get_info(const sinew_gpu *gpu);

/* Clips, masks and bone sets go to the device with the first frame that uses them, and are kept
 * alive. This sends a model's clips with the next frame instead. On SINEW_ERROR_LIMIT, those that
 * fit are still sent. */
SINEW_API sinew_result sinew_gpu_upload(sinew_gpu *gpu, const sinew_model *model,
                                        sinew_error *error);

/* Lets go of them all, and of any frame that is set and not recorded. Frames in flight are not
 * harmed. Call it too if you drop a recorded command buffer, as uploads may have been in it. */
SINEW_API void sinew_gpu_forget(sinew_gpu *gpu);

/* What a crowd writes for each character, in model space. */
typedef uint32_t sinew_gpu_output;
enum {
    SINEW_GPU_MODEL_MATRICES = 1 << 0, /* A sinew_matrix per mesh bone. */
    SINEW_GPU_SKIN_MATRICES = 1 << 1,  /* A sinew_matrix per joint, of all skins. */

    /* A sinew_vec3 per vertex, one surface after another, as sinew_skin_vertices gives them. Both
     * bring the skin matrices with them. A surface with no normals gets zeros. */
    SINEW_GPU_POSITIONS = 1 << 2,
    SINEW_GPU_NORMALS = 1 << 3
};

typedef struct sinew_gpu_crowd_desc {
    const sinew_mesh *mesh;
    uint32_t capacity;        /* The most characters in a frame. */
    sinew_gpu_output outputs; /* Any of them together. 0: the skin matrices. */
    uint64_t reserved[6];
} sinew_gpu_crowd_desc;

SINEW_API sinew_result sinew_gpu_crowd_create(sinew_gpu *gpu, const sinew_gpu_crowd_desc *desc,
                                              sinew_gpu_crowd **out, sinew_error *error);
/* What you submitted of it must have finished. */
SINEW_API void sinew_gpu_crowd_destroy(sinew_gpu_crowd *crowd);

/* Sets the next frame, in which character i runs evaluations[i]. Only their `mesh`, `ops`,
 * `op_count` and `bones` are read, during the call. Plans that need the CPU are run now.
 *
 * The frame that the crowd recorded `frames_in_flight` ago must have finished. After a failure no
 * frame is set. */
SINEW_API sinew_result sinew_gpu_crowd_set_plans(sinew_gpu_crowd *crowd,
                                                 const sinew_evaluation *evaluations,
                                                 uint32_t count, sinew_error *error);

/* The same for characters of one world, in place of sinew_world_evaluate. The world evaluates and
 * publishes those that need the CPU, and no others. */
SINEW_API sinew_result sinew_gpu_crowd_set_characters(sinew_gpu_crowd *crowd,
                                                      const sinew_character *characters,
                                                      uint32_t count, sinew_error *error);

/* Records the frame that is set into a VkCommandBuffer, outside a render pass, with barriers
 * against all work before and after it. It changes the bound compute pipeline, descriptors and push
 * constants. Submit the frames of a sinew_gpu to one queue, in the order of recording. */
SINEW_API sinew_result sinew_gpu_crowd_record(sinew_gpu_crowd *crowd, void *command_buffer,
                                              sinew_error *error);

/* In place of that: records it, submits it and waits. */
SINEW_API sinew_result sinew_gpu_crowd_run(sinew_gpu_crowd *crowd, sinew_error *error);

/* Where an output lies, for as long as the crowd lives. A large crowd takes several buffers. */
typedef struct sinew_gpu_range {
    uint64_t buffer; /* A VkBuffer for storage, vertices and copying from; 0 if there is none. */
    uint64_t offset; /* Of the character, in bytes. */
    uint64_t stride; /* From one character to the next. */
    uint32_t count;  /* The characters in this buffer, from that one on. */
    uint64_t reserved[4];
} sinew_gpu_range;

SINEW_API sinew_gpu_range sinew_gpu_crowd_locate(const sinew_gpu_crowd *crowd,
                                                 sinew_gpu_output output, uint32_t character);

/* Waits for the frames submitted so far, and copies count times the stride to `out`. */
SINEW_API sinew_result sinew_gpu_crowd_read(sinew_gpu_crowd *crowd, sinew_gpu_output output,
                                            uint32_t first, uint32_t count, void *out,
                                            sinew_error *error);

/* Why a character was posed on the CPU. */
typedef uint32_t sinew_gpu_reason;
enum {
    SINEW_GPU_ON_DEVICE = 0,           /* It was not. */
    SINEW_GPU_REASON_OPERATION = 1,    /* A modify or merge: IK, springs, inertia, custom nodes. */
    SINEW_GPU_REASON_POSE = 2,         /* A pose as a term, such as a snapshot. */
    SINEW_GPU_REASON_MODEL_SPACE = 3,  /* A layer or difference with SINEW_OP_MODEL_SPACE. */
    SINEW_GPU_REASON_KEYED_TRACKS = 4, /* An exact clip, or one with keyed tracks on bones. */
    SINEW_GPU_REASON_KEY_FORMAT = 5,   /* A clip from a core that is newer than this library. */
    SINEW_GPU_REASON_LIBRARY_FULL = 6, /* No room in `library_bytes`. */
    SINEW_GPU_REASON_LARGE_PLAN = 7,   /* Over 256 operations, or 12 open and stored sums. */
    SINEW_GPU_REASON_LARGE_MESH = 8,   /* More bones than the device has room for in a workgroup. */
    SINEW_GPU_REASON_KEPT_POSE = 9     /* See sinew_character_take_plan. */
};

#define SINEW_GPU_MAX_REASONS 16

/* Such as "keyed_tracks"; NULL past the last. */
SINEW_API const char *sinew_gpu_reason_name(sinew_gpu_reason reason);

/* In the frame last set: the first reason found. */
SINEW_API sinew_gpu_reason sinew_gpu_crowd_get_reason(const sinew_gpu_crowd *crowd,
                                                      uint32_t character);

typedef struct sinew_gpu_report {
    /* Of the frame last set. */
    uint32_t characters, on_cpu;
    uint32_t by_reason[SINEW_GPU_MAX_REASONS];
    uint64_t upload_bytes; /* Its plans, morph weights and the CPU's matrices. */

    /* By the device's timestamps, of the last frame known to have finished: one that was run, or
     * one recorded `frames_in_flight` before the last that was set. */
    bool timed;
    double upload_seconds, pose_seconds, skin_seconds;
    uint64_t reserved[8];
} sinew_gpu_report;

SINEW_API sinew_gpu_report sinew_gpu_crowd_get_report(const sinew_gpu_crowd *crowd);

#ifdef __cplusplus
}
#endif
#endif
