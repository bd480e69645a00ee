/* From a scene to a model, through the public builders. */
#include "scene.h"

/* One clip's stretch of the whole progress. */
typedef struct stretch {
    sio_job *job;
    double start, length;
} stretch;

static bool report_stretch(float done, void *user) {
    const stretch *part = user;
    double whole = part->start + part->length * done;
    return sio_progress(part->job, whole < 1 ? (float)whole : 1.0f);
}

static double work_in(const sinew_clip_desc *clip) {
    double keys = 1;
    for (uint32_t i = 0; i < clip->track_count; i++) keys += clip->tracks[i].key_count;
    return keys;
}

static sinew_clip *build_clip(sio_job *job, const sinew_mesh *mesh, sinew_clip_desc desc,
                              stretch *part) {
    sinew_clip *exact = NULL, *compressed = NULL;
    desc.mesh = mesh;
    if (sinew_clip_create(&desc, &exact, &job->failure) || job->options.exact) return exact;

    sinew_compress_options options = {.tolerance = job->options.tolerance,
                                      .model_size = sinew_mesh_size(mesh),
                                      .progress = job->options.progress ? report_stretch : NULL,
                                      .progress_user = part};
    sinew_clip_compress(exact, &options, &compressed, &job->failure);
    sinew_clip_release(exact);
    return compressed;
}

sinew_model *sio_build_model(sio_job *job, const sinew_mesh *mesh, const sinew_model *earlier,
                             const sio_list *clips, const sinew_clip *const *ready) {
    uint32_t kept = earlier ? sinew_model_clip_count(earlier) : 0, count = 0;
    const sinew_clip **all = sio_allocate(job, kept + clips->count, sizeof(const sinew_clip *));
    if (!all) return NULL;
    for (; count < kept; count++) all[count] = sinew_model_clip(earlier, count);

    const sinew_clip_desc *descs = clips->items;
    double total = 0;
    for (size_t i = 0; i < clips->count; i++) total += work_in(&descs[i]);
    stretch part = {.job = job};
    for (size_t i = 0; i < clips->count && sio_ok(job); i++) {
        part.start += part.length;
        part.length = work_in(&descs[i]) / total;
        if (!report_stretch(0, &part)) break;
        all[count++] = ready && ready[i] ? sinew_clip_retain(ready[i])
                                         : build_clip(job, mesh, descs[i], &part);
    }

    sinew_model *model = NULL;
    sinew_model_desc desc = {.mesh = mesh, .clips = all, .clip_count = count};
    if (sio_ok(job) && sio_progress(job, 1)) sinew_model_create(&desc, &model, &job->failure);
    for (uint32_t i = kept; i < count; i++) sinew_clip_release(all[i]);
    return model;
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
    if (sinew_mesh_create(&desc, &mesh, &job->failure)) return NULL;
    sinew_model *model = sio_build_model(job, mesh, NULL, &scene->clips, NULL);
    sinew_mesh_release(mesh);
    return model;
}
