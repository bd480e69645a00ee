/* Base colours, and the images that they use. */
#include "../gltf/format.h"
#include "../gltf/uri.h"
#include "fbx.h"

#include <math.h>
#include <string.h>

/* Each renderer has its own names, which go before the classic one. */
static const char *const color_names[] = {
    "Maya|baseColor",        "Maya|base_color", "3dsMax|Parameters|base_color",
    "3dsMax|main|basecolor", "DiffuseColor",    "Diffuse"};
static const char *const texture_names[] = {"Maya|baseColor", "Maya|TEX_color_map",
                                            "3dsMax|Parameters|base_color_map",
                                            "3dsMax|main|base_color_map", "DiffuseColor"};

static fbx_object *texture_on(const fbx_object *material, const char *property) {
    FBX_EACH_INPUT(link, material) {
        if (!sio_fbx_is(link->property, property)) continue;
        if (sio_fbx_is_a(link->from, "Texture", NULL)) return link->from;
        if (sio_fbx_is_a(link->from, "LayeredTexture", NULL))
            return sio_fbx_input(link->from, "Texture", NULL);
    }
    return NULL;
}

fbx_object *sio_fbx_texture(const fbx_object *material) {
    fbx_object *texture = NULL;
    for (size_t i = 0; material && !texture && i < SIO_COUNT(texture_names); i++)
        texture = texture_on(material, texture_names[i]);
    return texture;
}

/* Of a texture or a video. Never NULL. */
static const char *path_of(fbx *f, const fbx_object *object) {
    static const char *const keys[] = {"RelativeFilename", "FileName", "Filename"};
    sio_bytes stated = {0};
    for (size_t i = 0; object && !stated.size && i < SIO_COUNT(keys); i++)
        stated = sio_fbx_child_text(&f->file, object->record, keys[i]);
    char *path = (char *)sio_string(f->job, stated);
    for (char *at = path; at && (at = strchr(at, '\\'));) *at = '/';
    return path ? path : "";
}

/* In text it is pieces of base64. */
static sio_bytes content_of(fbx *f, const fbx_object *video) {
    const fbx_record *record = video ? sio_fbx_child(video->record, "Content") : NULL;
    if (!record || !f->file.text) return sio_fbx_value(&f->file, record, 0).bytes;
    sio_list all = {0};
    for (size_t i = 0; i < record->value_count; i++) {
        sio_bytes piece = sio_fbx_value(&f->file, record, i).bytes;
        size_t size = piece.size;
        char *at = size ? sio_append(f->job, &all, size, 1) : NULL;
        if (at && sio_decode_base64(f->job, memcpy(at, piece.data, size), &size))
            all.count -= piece.size - size;
    }
    sio_bytes bytes = {all.items, sio_ok(f->job) ? all.count : 0};
    sio_forgive(f->job, "an embedded image is left out");
    return bytes;
}

/* Of several videos of one file, only one holds it. */
static sio_bytes embedded(fbx *f, const fbx_object *video, const char *path) {
    sio_bytes bytes = content_of(f, video);
    FBX_EACH_OBJECT(other, f) {
        if (bytes.size || !sio_fbx_spend(&f->file, 1 + other->record->descendants)) break;
        if (other != video && sio_fbx_is_a(other, "Video", NULL) &&
            sio_fbx_child(other->record, "Content") && !strcmp(path_of(f, other), path))
            bytes = content_of(f, other);
    }
    return bytes;
}

/* The path is often one on the artist's machine, so the usual places are tried too. */
static sio_bytes external(fbx *f, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *own = sio_name_after_file(f->job);
    const char *tries[] = {path, name, own ? sio_format(f->job, "%s.fbm/%s", own, name) : NULL,
                           sio_format(f->job, "textures/%s", name),
                           sio_format(f->job, "Textures/%s", name)};
    for (size_t i = 0; i < SIO_COUNT(tries) && sio_ok(f->job); i++) {
        sio_bytes bytes = sio_read_named_file(f->job, f->source, &f->files, tries[i], UINT64_MAX);
        sinew_result *code = &f->job->failure.code;
        if (!*code && bytes.size) return bytes;
        if (*code != SINEW_ERROR_OUT_OF_MEMORY && *code != SINEW_ERROR_LIMIT) *code = SINEW_OK;
    }
    sio_warn(f->job,
             "image \"%.300s\" is neither embedded nor in the file's folder, so the model loads "
             "without it; export with Embed Media, or put \"%.200s\" beside the file",
             path, name);
    return (sio_bytes){0};
}

static void use_texture(fbx *f, const fbx_object *texture, sinew_material *material) {
    const fbx_object *video = sio_fbx_input(texture, "Video", NULL);
    const char *path = path_of(f, texture), *video_path = path_of(f, video);
    if (*video_path) path = video_path;
    if (!*path && video) path = sio_fbx_name(f, video);
    sio_name *known = *path ? sio_names_add(f->job, &f->images, path) : NULL;
    if (!known) return;
    if (!known->value) {
        sio_bytes bytes = embedded(f, video, path);
        if (!bytes.size) bytes = external(f, path);
        sinew_image *image = sio_append(f->job, &f->scene->images, 1, sizeof *image);
        if (!image || !sio_charge(f->job, bytes.size, 1)) return;
        *image = (sinew_image){.name = path,
                               .mime_type = sio_gltf_image_kind(bytes).mime_type,
                               .bytes = bytes.data,
                               .size = bytes.size};
        known->value = (uint32_t)f->scene->images.count;
    }
    material->textured = true;
    material->image = known->value - 1;
    if (sio_fbx_scalar(f, texture, "WrapModeU", 0) != 0) material->wrap_u = SINEW_WRAP_CLAMP;
    if (sio_fbx_scalar(f, texture, "WrapModeV", 0) != 0) material->wrap_v = SINEW_WRAP_CLAMP;
}

/* A texture replaces the colour. Of the properties for transparency, exporters agree on Opacity. */
static void read_material(fbx *f, const fbx_object *object, sinew_material *material) {
    material->name = sio_fbx_name(f, object);
    const fbx_object *texture = sio_fbx_texture(object);
    if (texture) use_texture(f, texture, material);
    for (size_t i = 0; !material->textured && i < SIO_COUNT(color_names); i++) {
        double color[3];
        if (!sio_fbx_property(f, object, color_names[i])) continue;
        sio_fbx_vector(f, object, color_names[i], 1, color);
        for (int k = 0; k < 3; k++) material->base_color[k] = (float)fmin(fmax(color[k], 0), 1);
        break;
    }
    const fbx_object *cutout = texture_on(object, "TransparentColor");
    if (!cutout) cutout = texture_on(object, "TransparencyFactor");
    double opacity = cutout ? 1 : sio_fbx_scalar(f, object, "Opacity", 1);
    if (opacity > 0 && opacity < 1) material->base_color[3] = (float)opacity;
    if (material->base_color[3] < 1) material->alpha_mode = SINEW_ALPHA_BLEND;
    /* Whole bodies come with this, and would need sorting if they were blended. */
    if (texture && cutout && !strcmp(path_of(f, texture), path_of(f, cutout)))
        material->alpha_mode = SINEW_ALPHA_MASK;
}

uint32_t sio_fbx_material(fbx *f, fbx_object *object) {
    uint32_t *made = object ? &object->made : &f->plain_material;
    if (*made) return *made - 1;
    sinew_material *material = sio_append(f->job, &f->scene->materials, 1, sizeof *material);
    if (!material) return 0;
    *material = (sinew_material){.base_color = {1, 1, 1, 1}, .alpha_cutoff = 0.5f};
    if (object) read_material(f, object, material);
    *made = (uint32_t)f->scene->materials.count;
    return *made - 1;
}
