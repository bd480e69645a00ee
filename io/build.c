/* From a scene to a model, through the public builders. */
#include "scene.h"

#include <string.h>

enum { CLIP_BYTES = 1024, CLIP_BYTES_PER_BONE = 8, NAME_COPIES = 4, SURFACE_BYTES_PER_JOINT = 16 };

/* A scene shares one name among many parts, but the builders copy it for each. */
static bool charge_name(sio_job *job, const char *name) {
    return sio_ok(job) && (!name || sio_charge(job, strlen(name), NAME_COPIES));
}

static bool report_progress(float done, void *job) {
    return sio_progress(job, done);
}

sinew_compress_options sio_compress_options(sio_job *job, const sinew_mesh *mesh) {
    return (sinew_compress_options){.tolerance = job->options.tolerance,
                                    .model_size = sinew_mesh_size(mesh),
                                    .progress = job->options.progress ? report_progress : NULL,
                                    .progress_user = job,
                                    .compact = job->options.compact,
                                    .threads = job->options.threads};
}

/* Makes the clips that are not ready, all together so that threads can share them. */
static void build_clips(sio_job *job, const sinew_mesh *mesh, const sio_list *clips,
                        const sinew_clip *const *ready, const sinew_clip **out) {
    const sinew_clip **exact = sio_allocate(job, clips->count, sizeof(const sinew_clip *));
    sinew_clip **made = sio_allocate(job, clips->count, sizeof(sinew_clip *));
    if (!exact || !made) return;
    uint32_t count = 0;
    for (size_t i = 0; i < clips->count && sio_ok(job) && sio_progress(job, 0); i++) {
        if (ready && ready[i]) continue;
        sinew_clip_desc desc = ((const sinew_clip_desc *)clips->items)[i];
        desc.mesh = mesh;
        for (uint32_t k = 0; k < desc.track_count; k++) charge_name(job, desc.tracks[k].name);
        if (!sio_ok(job)) break;
        sinew_clip_create(&desc, &made[count], &job->failure);
        exact[count] = made[count];
        count++;
    }
    if (sio_ok(job) && !job->options.exact) {
        sinew_compress_options options = sio_compress_options(job, mesh);
        sinew_clips_compress(exact, count, &options, made, &job->failure);
        for (uint32_t i = 0; i < count; i++) sinew_clip_release(exact[i]);
    }
    for (size_t i = 0; i < clips->count; i++)
        out[i] = ready && ready[i] ? sinew_clip_retain(ready[i]) : *made++;
}

sinew_model *sio_build_model(sio_job *job, const sinew_mesh *mesh, const sinew_model *earlier,
                             const sio_list *clips, const sinew_clip *const *ready) {
    uint32_t kept = earlier ? sinew_model_clip_count(earlier) : 0,
             count = kept + (uint32_t)clips->count;
    const sinew_clip **all = sio_allocate(job, count, sizeof(const sinew_clip *));
    /* Even a clip with no tracks has a header, and tables by bone. */
    size_t bones = sinew_skeleton_bone_count(sinew_mesh_skeleton(mesh));
    if (!all || !sio_charge(job, clips->count, CLIP_BYTES + bones * CLIP_BYTES_PER_BONE))
        return NULL;
    for (uint32_t i = 0; i < kept; i++) all[i] = sinew_model_clip(earlier, i);
    build_clips(job, mesh, clips, ready, all + kept);

    sinew_model *model = NULL;
    sinew_model_desc desc = {.mesh = mesh, .clips = all, .clip_count = count};
    if (sio_ok(job) && sio_progress(job, 1)) sinew_model_create(&desc, &model, &job->failure);
    for (uint32_t i = kept; i < count; i++) sinew_clip_release(all[i]);
    return model;
}

/* Building a surface visits every joint of its skin. */
static bool charge_shared_parts(sio_job *job, const sinew_mesh_desc *desc) {
    for (uint32_t i = 0; i < desc->morph_count; i++) charge_name(job, desc->morphs[i].name);
    for (uint32_t i = 0; i < desc->surface_count && charge_name(job, desc->surfaces[i].name); i++)
        sio_charge(job, desc->skins[desc->surfaces[i].skin].joint_count, SURFACE_BYTES_PER_JOINT);
    return sio_ok(job);
}

sinew_model *sio_build_scene(sio_job *job, const sio_scene *scene) {
    sinew_mesh_desc desc = {
        .skeleton = job->options.skeleton,
        .allocator = job->options.allocator,
        .keep_vertex_order = job->options.keep_vertex_order,
        .avatar = scene->avatar,
        .bones = scene->bones.items,
        .bone_count = (uint32_t)scene->bones.count,
        .sockets = scene->sockets.items,
        .socket_count = (uint32_t)scene->sockets.count,
        .morphs = scene->morphs.items,
        .morph_count = (uint32_t)scene->morphs.count,
        .skins = scene->skins.items,
        .skin_count = (uint32_t)scene->skins.count,
        .surfaces = scene->surfaces.items,
        .surface_count = (uint32_t)scene->surfaces.count,
        .materials = scene->materials.items,
        .material_count = (uint32_t)scene->materials.count,
        .images = scene->images.items,
        .image_count = (uint32_t)scene->images.count,
    };
    sinew_mesh *mesh = NULL;
    if (!charge_shared_parts(job, &desc) || sinew_mesh_create(&desc, &mesh, &job->failure))
        return NULL;
    sinew_model *model = sio_build_model(job, mesh, NULL, &scene->clips, NULL);
    sinew_mesh_release(mesh);
    return model;
}
