/* The entry points that read: they tell the format and pass the bytes to its importer. */
#include "bvh/bvh.h"
#include "human/human.h"
#include "json_text.h"
#include "platform.h"
#include "scene.h"

#include <math.h>
#include <string.h>

static bool check_call(sio_job *job, bool arguments_given, sinew_model **out) {
    if (out) *out = NULL;
    if (!arguments_given || !out) {
        sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT, "a required argument is NULL");
        return false;
    }
    if (!(job->options.tolerance >= 0) || !isfinite(job->options.tolerance))
        return sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
                        "the tolerance is %g; it must be a positive distance",
                        job->options.tolerance);
    if (!(job->options.duration_limit >= 0))
        return sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
                        "duration_limit is %g; it must be a positive time",
                        job->options.duration_limit);
    return sio_check_conversion(job);
}

static bool refuse_format(sio_job *job, sio_bytes text) {
    static const struct {
        const char *start, *message;
    } known[] = {
        {"version https://git-lfs",
         "this is a Git LFS pointer, not the file; run \"git lfs pull\""},
        {"PK\x03\x04", "this is a ZIP archive; unpack it first"},
        {"\x1F\x8B", "this is a gzip archive; unpack it first"},
        {"BLENDER", "this is a Blender file; export it as glTF 2.0"},
    };
    if (!text.size) return sio_fail(job, SINEW_ERROR_BAD_DATA, "the file is empty");
    for (size_t i = 0; i < SIO_COUNT(known); i++) {
        if (sio_starts_with(text, known[i].start))
            return sio_fail(job, SINEW_ERROR_UNSUPPORTED, "%s", known[i].message);
    }
    /* A recording has no header, so only its name tells. */
    const char *ending = job->name ? strrchr(job->name, '.') : NULL;
    if (ending &&
        sio_starts_with_word((sio_bytes){(const uint8_t *)ending, strlen(ending)}, ".vmcrec"))
        return sio_fail(job, SINEW_ERROR_UNSUPPORTED,
                        "this is a recording of live capture; make a clip of it with 'sinew vmc "
                        "convert', or send it with 'sinew vmc replay'");
    return sio_fail(
        job, SINEW_ERROR_BAD_DATA,
        "byte 0: unknown format; sinew reads glTF, GLB, VRM, VRMA, FBX, BVH and .sinew files");
}

/* As text, it may start with any comments. */
static bool is_fbx(sio_bytes start) {
    if (sio_starts_with(start, "Kaydara FBX") || sio_starts_with(start, "; FBX")) return true;
    for (bool comment = false; start.size; start = sio_skip(start, 1)) {
        uint8_t c = start.data[0];
        comment = c != '\n' && c != '\r' && (comment || c == ';');
        if (!comment && c > ' ') break;
    }
    return sio_starts_with(start, "FBXHeaderExtension:");
}

static bool read_fbx(sio_job *job, const sio_source *source, sio_scene *scene) {
#ifdef SINEW_FBX
    return sio_read_fbx(job, source, scene);
#else
    (void)source, (void)scene;
    return sio_fail(job, SINEW_ERROR_UNSUPPORTED,
                    "this is an FBX file, and sinew was built without assimp; convert it to glTF, "
                    "for example with Blender or FBX2glTF, or on Linux install assimp "
                    "(libassimp-dev on Debian) and build again with -DSINEW_FBX=ON");
#endif
}

static sio_bytes skip_space(sio_bytes text) {
    while (text.size && text.data[0] && text.data[0] <= ' ') text = sio_skip(text, 1);
    return text;
}

sio_model_format sio_model_format_of(sio_bytes bytes) {
    sio_bytes start = skip_space(bytes);
    if (sio_starts_with(bytes, "glTF") || sio_json_format_of(start) == SIO_JSON_GLTF)
        return SIO_GLTF;
    bvh_scanner words = {.rest = start};
    if (sio_bvh_next(&words) && sio_starts_with_word(words.word, "hierarchy")) return SIO_BVH;
    return is_fbx(start) ? SIO_FBX : SIO_NO_MODEL;
}

static bool read_scene(sio_job *job, sio_source source, sio_scene *scene) {
    source.bytes = sio_decode_text(job, source.bytes);
    sio_model_format format = sio_model_format_of(source.bytes);
    if (format == SIO_GLTF) return sio_read_gltf(job, &source, scene);
    if (format == SIO_BVH) return sio_read_bvh(job, source.bytes, scene);
    if (format == SIO_FBX) return read_fbx(job, &source, scene);
    sio_bytes start = skip_space(source.bytes);
    if (sio_json_format_of(start) == SIO_JSON_GRAPH)
        return sio_fail(job, SINEW_ERROR_MISMATCH,
                        "this is a graph file, not a model; load it as a graph, or give "
                        "it to sinew run, check, graph, render or pack");
    /* Its reader can say what is wrong with other JSON. */
    if (sio_starts_with(start, "{")) return sio_read_gltf(job, &source, scene);
    return refuse_format(job, start);
}

static sinew_model *import(sio_job *job, const sio_source *source) {
    sio_scene scene = {0};
    if (!sio_check_file_size(job, source->bytes.size)) return NULL;
    sio_limit_memory(job);
    sio_count_input(job, source->bytes.size);
    if (!read_scene(job, *source, &scene) || !sio_convert(job, &scene)) return NULL;
    return sio_build_scene(job, &scene);
}

static bool check_pack_options(sio_job *job) {
    return !sio_asks_for_conversion(&job->options) ||
           sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
                    "a pack cannot be scaled or turned; set scale, up and forward when packing "
                    "the original file");
}

/* The pack's clips stay valid only on a skeleton that grew from the pack's own. */
static sinew_model *merge_pack(sio_job *job, sinew_model *packed) {
    const sinew_mesh *own = sinew_model_mesh(packed);
    sinew_mesh_changes changes = {.skeleton = job->options.skeleton};
    sinew_mesh *mesh = NULL;
    sinew_model *bare = NULL, *model = NULL;
    if (sinew_model_has_graph(packed))
        sio_warn(job, "its graph is left out, as it was made for the pack's own skeleton");
    if (!sinew_mesh_derive(own, &changes, &mesh, &job->failure) &&
        !sinew_model_create(&(sinew_model_desc){.mesh = mesh}, &bare, &job->failure))
        model =
            sinew_model_clip_count(packed) ? sio_bind(job, bare, packed) : sinew_model_retain(bare);
    sinew_model_release(bare);
    sinew_mesh_release(mesh);
    sinew_model_release(packed);
    return model;
}

static bool check_pack(sio_job *job, const sinew_model *model) {
    sio_limit_memory(job);
    sio_count_input(job, sinew_pack_size(model));
    sio_within(job, SIO_BONES, sinew_mesh_bone_count(sinew_model_mesh(model)), "it has more bones");
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        sinew_clip_info info = sinew_clip_get_info(clip);
        sio_check_duration(job, sinew_clip_name(clip), sinew_clip_duration(clip));
        sio_within(job, SIO_KEYS, info.frame_count, "clip \"%s\" has more frames",
                   sinew_clip_name(clip));
        /* Its keys may take no bits at all, but exporting or deriving from it spells each one out.
         */
        if (info.compact)
            sio_charge(job, (uint64_t)info.frame_count * info.fast_tracks, sizeof(sinew_quat));
    }
    return sio_ok(job);
}

static sinew_model *open_pack(sio_job *job, sio_bytes bytes, sinew_pack_options options) {
    sinew_model *model = NULL;
    options.allocator = job->options.allocator;
    if (sinew_pack_open(bytes.data, bytes.size, &options, &model, &job->failure)) return NULL;
    if (check_pack(job, model)) return job->options.skeleton ? merge_pack(job, model) : model;
    sinew_model_release(model);
    return NULL;
}

sinew_model *sio_copy_pack(sio_job *job, sio_bytes bytes) {
    if (!check_pack_options(job) || !sio_check_file_size(job, bytes.size)) return NULL;
    return open_pack(job, bytes, (sinew_pack_options){.copy = true});
}

/* For this and load_file, `source` has only its switches set. */
static sinew_model *load_bytes(sio_job *job, sio_bytes bytes, sio_source source) {
    if (sinew_pack_detect(bytes.data, bytes.size)) return sio_copy_pack(job, bytes);
    source.bytes = bytes;
    return import(job, &source);
}

typedef struct owned_bytes {
    sinew_allocator allocator;
    void *bytes;
} owned_bytes;

static void release_bytes(void *user) {
    owned_bytes owned = *(owned_bytes *)user;
    sinew_free(&owned.allocator, owned.bytes);
    sinew_free(&owned.allocator, user);
}

static sinew_model *load_file(sio_job *job, const char *path, sio_source source) {
    const sinew_allocator *allocator = job->options.allocator;
    size_t size = 0;
    void *bytes = sio_read_file(job, path, &size);
    if (!bytes) return NULL;

    source.bytes = (sio_bytes){bytes, size};
    source.path = path;
    sinew_model *model = NULL;
    if (!sinew_pack_detect(bytes, size)) {
        model = import(job, &source);
    } else if (check_pack_options(job)) {
        owned_bytes *owned = sinew_allocate(allocator, 1, sizeof *owned);
        if (owned) {
            if (allocator) owned->allocator = *allocator;
            owned->bytes = bytes;
            return open_pack(job, source.bytes,
                             (sinew_pack_options){.release = release_bytes, .release_user = owned});
        }
        sio_fail(job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    sinew_free(allocator, bytes);
    return model;
}

/* Takes over the model, which may be NULL, and applies the options' mapping. */
static sinew_model *mapped(sio_job *job, sinew_model *model) {
    const char *path = job->options.mapping;
    if (!model || !path) return model;
    sinew_model *changed = sio_map_from_file(job, model, path);
    if (!changed) sinew_error_prefix(&job->failure, "%s", path);
    sinew_model_release(model);
    return changed;
}

sinew_result sinew_load(const char *path, const sinew_load_options *options, sinew_model **out,
                        sinew_error *error) {
    sio_job job;
    sio_begin(&job, path, options);
    if (check_call(&job, path, out)) *out = mapped(&job, load_file(&job, path, (sio_source){0}));
    return sio_end(&job, error);
}

sinew_result sinew_load_memory(const void *bytes, size_t size, const char *name,
                               const sinew_load_options *options, sinew_model **out,
                               sinew_error *error) {
    sio_job job;
    sio_begin(&job, name && *name ? name : "memory", options);
    if (check_call(&job, bytes || !size, out))
        *out =
            mapped(&job, load_bytes(&job, (sio_bytes){bytes ? bytes : "", size}, (sio_source){0}));
    return sio_end(&job, error);
}

/* From `bytes`, or with none, from the file that the job is named after. */
static sinew_model *load_clips(sio_job *job, const sinew_model *model, const sio_bytes *bytes) {
    /* Compression, which is the long part, waits until the clips are on their new bones. */
    sinew_load_options asked = job->options;
    job->options.exact = true;
    job->options.skeleton = NULL;
    job->options.progress = NULL;
    /* Retargeting measures the soles. */
    sio_source use = {.clips_only = !sio_asks_to_retarget(&asked), .for_another_model = true};
    sinew_model *source =
        mapped(job, bytes ? load_bytes(job, *bytes, use) : load_file(job, job->name, use));
    job->options = asked;
    job->spent = 0;
    sinew_model *bound = source ? sio_add_clips(job, model, source) : NULL;
    sinew_model_release(source);
    return bound;
}

sinew_result sinew_load_clips(const sinew_model *model, const char *path,
                              const sinew_load_options *options, sinew_model **out,
                              sinew_error *error) {
    sio_job job;
    sio_begin(&job, path, options);
    if (check_call(&job, model && path, out)) *out = load_clips(&job, model, NULL);
    return sio_end(&job, error);
}

sinew_result sio_load_clips_memory(const sinew_model *model, sio_bytes bytes, const char *name,
                                   const sinew_load_options *options, sinew_model **out,
                                   sinew_error *error) {
    sio_job job;
    sio_begin(&job, name, options);
    if (check_call(&job, model, out)) *out = load_clips(&job, model, &bytes);
    return sio_end(&job, error);
}

sinew_result sinew_bind_clips(const sinew_model *model, const sinew_model *source,
                              const sinew_load_options *options, sinew_model **out,
                              sinew_error *error) {
    sio_job job;
    sio_begin(&job, NULL, options);
    sinew_model *own =
        check_call(&job, model && source, out) ? mapped(&job, sinew_model_retain(source)) : NULL;
    if (own) *out = sio_add_clips(&job, model, own);
    sinew_model_release(own);
    return sio_end(&job, error);
}

sinew_result sinew_load_mapping(const sinew_model *model, const char *path,
                                const sinew_load_options *options, sinew_model **out,
                                sinew_error *error) {
    sio_job job;
    sio_begin(&job, path, options);
    sio_limit_memory(&job);
    if (check_call(&job, model && path, out)) *out = sio_map_from_file(&job, model, path);
    return sio_end(&job, error);
}

sinew_result sinew_load_mapping_memory(const sinew_model *model, const void *bytes, size_t size,
                                       const char *name, const sinew_load_options *options,
                                       sinew_model **out, sinew_error *error) {
    sio_job job;
    sio_begin(&job, name && *name ? name : "memory", options);
    sio_limit_memory(&job);
    if (check_call(&job, model && (bytes || !size), out))
        *out = sio_map(&job, model, (sio_bytes){bytes ? bytes : "", size});
    return sio_end(&job, error);
}
