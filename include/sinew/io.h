/* libsinew_io: reads glTF, GLB, FBX, BVH, graph files and packs, and writes GLB, BVH, VRMA and
 * packs. Paths are UTF-8. Every error message starts with the file's name and the place in it. */
#ifndef SINEW_IO_H
#define SINEW_IO_H

#include "sinew.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Something that did not stop the work, such as a missing image or a track with no bone. */
typedef void (*sinew_warning_fn)(const char *message, void *user);

/* Supplies a file that a glTF or FBX in memory refers to. `uri` is relative and percent-decoded.
 * The bytes must stay valid until the load returns. Return false if there is no such file. */
typedef bool (*sinew_read_fn)(const char *uri, const void **bytes, size_t *size, void *user);

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its layout is released. */
typedef struct sinew_load_options {
    bool exact;             /* Keep the clips' exact form; by default they are compressed. */
    bool keep_vertex_order; /* As in sinew_mesh_desc. */
    /* Let a glTF or FBX refer to files outside its own folder. Leave it off for files from
     * strangers, or one could copy any file of yours into the model as an image. */
    bool allow_outside_files;

    /* These and `threads` are as in sinew_compress_options. The tolerance applies after scaling. */
    bool compact;
    float tolerance;

    /* The file's conventions, which are converted to sinew's. A pack cannot be converted. An FBX
     * declares its scale and up axis, which these replace if they are set. */
    float scale;        /* Metres per file unit. 0: 1. */
    sinew_axis up;      /* Defaults as in sinew_space_desc. */
    sinew_axis forward; /* Where the file's character faces. */

    uint32_t threads;

    /* Merge the file's bones into this skeleton, so that the two share clips. */
    const sinew_skeleton *skeleton;

    /* The most bytes that a file may unpack to. 0: 64 MiB plus 256 times the bytes read. */
    uint64_t memory_limit;

    sinew_warning_fn warning;
    sinew_progress_fn progress;
    sinew_read_fn read; /* NULL: files beside the path, and none for a load from memory. */
    void *user;         /* For those three. */
    const sinew_allocator *allocator;

    /* The path of a mapping file for the rig that is being read; see sinew_load_mapping. */
    const char *mapping;

    /* For added clips: carry them from their humanoid to the model's, whatever the bones' names. A
     * `mapping` implies it, and a VRMA needs neither. */
    bool retarget;
    sinew_hips_mode hips;

    /* A file past one of these is refused with SINEW_ERROR_LIMIT; see docs/limits.md. */
    uint64_t file_limit;   /* Bytes of each file. 0: 1 GiB. */
    double duration_limit; /* Seconds of a clip. 0: a day. */
    uint32_t bone_limit;   /* 0: 16,384. */
    uint32_t key_limit;    /* Of one track. 0: 4,194,304. */
    uint32_t depth_limit;  /* How deeply JSON or an FBX's records may nest. 0: 200. */
    uint64_t reserved[6];
} sinew_load_options;

/* Tells the format from the content. `options` may be NULL. A pack gives its clips as they were
 * stored, with or without `exact`. A graph file is refused with SINEW_ERROR_MISMATCH.
 *
 * From a glTF, the `tag` of a bone, morph or surface is its node's index plus 1, and a surface's
 * `subtag` is its primitive's index. A root that had to be added has tag 0. From an FBX, nodes are
 * counted depth first.
 *
 * An FBX is refused with SINEW_ERROR_UNSUPPORTED if it is older than version 7, or if assimp is
 * missing. */
SINEW_API sinew_result sinew_load(const char *path, const sinew_load_options *options,
                                  sinew_model **out, sinew_error *error);

/* `name` is for messages, and names a clip that has no name of its own. The bytes may go once this
 * returns. */
SINEW_API sinew_result sinew_load_memory(const void *bytes, size_t size, const char *name,
                                         const sinew_load_options *options, sinew_model **out,
                                         sinew_error *error);

/* Gives a model with the mesh and clips of `model`, followed by the clips of another file, whose
 * tracks are bound by name unless they are retargeted. Whatever did not match goes to `warning`; it
 * is an error only if nothing did. `options->skeleton` is ignored. */
SINEW_API sinew_result sinew_load_clips(const sinew_model *model, const char *path,
                                        const sinew_load_options *options, sinew_model **out,
                                        sinew_error *error);

/* The same with the clips of a model that is already loaded, best with `exact`. Of the options it
 * uses `exact`, `tolerance`, `mapping`, `retarget`, `hips` and the callbacks. */
SINEW_API sinew_result sinew_bind_clips(const sinew_model *model, const sinew_model *source,
                                        const sinew_load_options *options, sinew_model **out,
                                        sinew_error *error);

/* Gives the model with the human bones and expressions that a mapping file names:
 *
 *     {"bones": {"hips": "Pelvis", "leftToes": null}, "expressions": {"happy": {"smile": 1}}}
 *
 * The rest stay as its avatar has them, or are guessed. The file comes from the options' `read` if
 * that is set; of the others, only `warning` and `allocator` count. */
SINEW_API sinew_result sinew_load_mapping(const sinew_model *model, const char *path,
                                          const sinew_load_options *options, sinew_model **out,
                                          sinew_error *error);
SINEW_API sinew_result sinew_load_mapping_memory(const sinew_model *model, const void *bytes,
                                                 size_t size, const char *name,
                                                 const sinew_load_options *options,
                                                 sinew_model **out, sinew_error *error);

/* A mapping file that lists every human bone as it is declared or guessed, also for a mesh that is
 * no humanoid. Free the text with sinew_free and the allocator, which may be NULL. */
SINEW_API sinew_result sinew_export_mapping(const sinew_mesh *mesh,
                                            const sinew_allocator *allocator, char **out,
                                            sinew_error *error);

typedef struct sinew_graph_options {
    /* For the model and the clip files that the graph names. Its warnings include the graph's, and
     * its `mapping` is for the model, in place of the graph's "humanoid". */
    const sinew_load_options *load;

    /* Use this in place of the graph's "model", which is then not read: the quick way to reload. */
    const sinew_model *model;
    const sinew_extensions *extensions;

    /* Told of all the graph's errors and warnings, each starting with the file's name. Optional. */
    sinew_problem_fn report;
    void *user;
    uint64_t reserved[8];
} sinew_graph_options;

/* Reads a graph file, or a pack that holds a graph and so needs no `model`. `options` may be NULL.
 * The files that it names are relative to it, or come from the load options' `read` if that is set.
 * `error` gets the first error. */
SINEW_API sinew_result sinew_load_graph(const char *path, const sinew_graph_options *options,
                                        sinew_graph **out, sinew_error *error);

/* `name` is for messages. The files that it names come from the load options' `read`. */
SINEW_API sinew_result sinew_load_graph_memory(const void *bytes, size_t size, const char *name,
                                               const sinew_graph_options *options,
                                               sinew_graph **out, sinew_error *error);

/* Sets an item of a builder from JSON text, as the functions of item.h do from values. It replaces
 * what was there. As in a graph file, the text may have comments and trailing commas. */
SINEW_API sinew_result sinew_item_set_json(sinew_item *parent, const char *key, const char *json,
                                           sinew_error *error);

/* The same from a file, in any encoding that a graph file may have. Of the options, which may be
 * NULL, it uses the limits and `allocator`. */
SINEW_API sinew_result sinew_item_load_json(sinew_item *parent, const char *key, const char *path,
                                            const sinew_load_options *options, sinew_error *error);

/* The JSON Schema of graph files, as text that you free with sinew_free and the allocator. Both
 * `extensions` and `allocator` may be NULL. */
SINEW_API sinew_result sinew_graph_schema(const sinew_extensions *extensions,
                                          const sinew_allocator *allocator, char **text,
                                          sinew_error *error);

/* Saving replaces the file in one step, so a failure leaves the old one whole. */
SINEW_API sinew_result sinew_save_pack(const sinew_model *model, const char *path,
                                       sinew_error *error);

typedef struct sinew_export_options {
    sinew_warning_fn warning; /* Told of what the format cannot hold. */
    void *user;
    const sinew_allocator *allocator;
    double frame_rate; /* Of a BVH. 0: the clip's own if its keys are even, else at least 30. */
    /* The most frames times bones and curves in a BVH or VRMA. 0: it grows with the clip's keys. */
    uint64_t sample_limit;
    uint64_t reserved[4];
} sinew_export_options;

/* `options` may be NULL. */
SINEW_API sinew_result sinew_save_glb(const sinew_model *model, const char *path,
                                      const sinew_export_options *options, sinew_error *error);

/* The same into memory, which you free with sinew_free and the options' allocator. */
SINEW_API sinew_result sinew_export_glb(const sinew_model *model,
                                        const sinew_export_options *options, void **bytes,
                                        size_t *size, sinew_error *error);

/* One clip as it plays on the mesh, in the mesh's units, with every bone as a joint. BVH has no
 * rest rotations, so each joint's axes are the model's in the reference pose. */
SINEW_API sinew_result sinew_save_bvh(const sinew_mesh *mesh, const sinew_clip *clip,
                                      const char *path, const sinew_export_options *options,
                                      sinew_error *error);
SINEW_API sinew_result sinew_export_bvh(const sinew_mesh *mesh, const sinew_clip *clip,
                                        const sinew_export_options *options, void **bytes,
                                        size_t *size, sinew_error *error);

/* One clip of any humanoid as a VRM animation: its human bones, its gaze, and its expressions, or
 * on a mesh that has none, its curves. */
SINEW_API sinew_result sinew_save_vrma(const sinew_mesh *mesh, const sinew_clip *clip,
                                       const char *path, const sinew_export_options *options,
                                       sinew_error *error);
SINEW_API sinew_result sinew_export_vrma(const sinew_mesh *mesh, const sinew_clip *clip,
                                         const sinew_export_options *options, void **bytes,
                                         size_t *size, sinew_error *error);

typedef struct sinew_standard_desc {
    /* Gives the offsets of the bones that it has, if those include its legs', and the height. NULL:
     * an adult's. */
    const sinew_capture *proportions;
    float height; /* Of the hips; the whole body is scaled to it. 0: as the proportions have it. */

    /* A preset may have either spelling, in any case. Repeats and empty names are skipped. */
    const char *const *expressions;
    uint32_t expression_count;
    const sinew_allocator *allocator;
    uint64_t reserved[6];
} sinew_standard_desc;

/* A plain body with no geometry, for motion that has no avatar. It stands in a declared T-pose, and
 * bone i is human bone i, under that name. `desc` may be NULL. */
SINEW_API sinew_result sinew_standard_humanoid(const sinew_standard_desc *desc, sinew_mesh **out,
                                               sinew_error *error);

/* Saves any bytes in the same safe way. */
SINEW_API sinew_result sinew_save_bytes(const char *path, const void *bytes, size_t size,
                                        sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
