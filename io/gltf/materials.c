/* Base colours, the images that they use, and the texture coordinates that go with them. */
#include "gltf.h"

#include <stdio.h>
#include <string.h>

#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"

static const sinew_material default_material = {.base_color = {1, 1, 1, 1}, .alpha_cutoff = 0.5f};

/* Older files keep the base colour in an extension, under other keys. */
static sio_json base_color(sio_json material, bool texture) {
    sio_json old = sio_json_extension(material, SPECULAR_GLOSSINESS);
    if (old.value) return sio_json_get(old, texture ? "diffuseTexture" : "diffuseFactor");
    return sio_json_get(sio_json_get(material, "pbrMetallicRoughness"),
                        texture ? "baseColorTexture" : "baseColorFactor");
}

/* A plain source is the one that most hosts can decode. */
static sio_json image_source(sio_json texture) {
    static const char *const extensions[] = {"EXT_texture_webp", "KHR_texture_basisu",
                                             "EXT_texture_avif", "MSFT_texture_dds"};
    sio_json source = sio_json_get(texture, "source");
    for (size_t i = 0; !source.value && i < SIO_COUNT(extensions); i++)
        source = sio_json_get(sio_json_extension(texture, extensions[i]), "source");
    return source;
}

static sinew_image read_image(gltf *g, sio_json json) {
    sio_json uri = sio_json_get(json, "uri");
    const char *address = sio_json_string(uri);
    bool is_file = *address && strncmp(address, "data:", 5) != 0;
    sinew_image image = {.name = is_file ? sio_format(g->job, "%s", address) : sio_json_name(json)};
    image.mime_type = sio_format(g->job, "%s", sio_json_string(sio_json_get(json, "mimeType")));

    sio_bytes bytes = uri.value ? sio_gltf_uri(g, uri, UINT64_MAX)
                                : sio_gltf_view(g, sio_json_need(json, "bufferView"));
    if (bytes.data && !bytes.size) sio_json_fail(json, "the image is empty");
    sio_forgive(g->job, "the model loads without this image");
    if (sio_ok(g->job) && !sio_charge(g->job, bytes.size, 1)) sio_json_blame(json);
    const char *detected = sio_gltf_image_kind(bytes).mime_type;
    if (detected) image.mime_type = detected;
    image.bytes = bytes.data;
    image.size = bytes.size;
    return image;
}

static sinew_wrap read_wrap(sio_json wrap) {
    uint32_t code = sio_json_size(wrap, 0);
    for (sinew_wrap i = 0; i < SIO_COUNT(sio_gltf_wraps); i++) {
        if (code == sio_gltf_wraps[i]) return i;
    }
    return SINEW_WRAP_REPEAT;
}

/* `kept` holds each glTF image's index in the scene, plus 1. */
static void read_texture(gltf *g, sio_json use, uint32_t *kept, sinew_material *material) {
    sio_json texture = sio_json_follow(sio_json_need(use, "index"), "textures");
    sio_json sampler = sio_json_follow(sio_json_get(texture, "sampler"), "samplers");
    material->wrap_u = read_wrap(sio_json_get(sampler, "wrapS"));
    material->wrap_v = read_wrap(sio_json_get(sampler, "wrapT"));
    sio_json source = image_source(texture);
    int32_t index = sio_json_index(source, "images");
    if (index == SINEW_NONE) return;
    if (!kept[index]) {
        sinew_image *image = sio_append(g->job, &g->scene->images, 1, sizeof *image);
        if (image) *image = read_image(g, sio_json_follow(source, "images"));
        kept[index] = (uint32_t)g->scene->images.count;
    }
    material->textured = true;
    material->image = kept[index] - 1;
}

bool sio_gltf_read_materials(gltf *g) {
    sio_json list = sio_json_get(g->root, "materials");
    uint32_t *kept =
        sio_allocate(g->job, sio_json_count(sio_json_get(g->root, "images")), sizeof *kept);
    for (uint32_t i = 0, count = sio_json_count(list); kept && i < count; i++) {
        sio_json json = sio_json_item(list, i);
        sinew_material *material = sio_append(g->job, &g->scene->materials, 1, sizeof *material);
        if (!material) break;
        *material = default_material;
        material->name = sio_json_name(json);
        sio_json_floats(base_color(json, false), material->base_color, 4);
        material->alpha_mode =
            sio_json_choice(sio_json_get(json, "alphaMode"), sio_gltf_alpha_modes);
        material->alpha_cutoff = sio_json_float(sio_json_get(json, "alphaCutoff"), 0.5f);
        material->double_sided = sio_json_bool(sio_json_get(json, "doubleSided"));
        sio_json use = base_color(json, true);
        if (!use.value || !sio_ok(g->job)) continue;
        read_texture(g, use, kept, material);
        sio_forgive(g->job, "the model loads without this texture");
    }
    return sio_ok(g->job);
}

uint32_t sio_gltf_material(gltf *g, sio_json primitive) {
    int32_t index = sio_json_index(sio_json_get(primitive, "material"), "materials");
    if (index != SINEW_NONE) return (uint32_t)index;
    uint32_t in_file = sio_json_count(sio_json_get(g->root, "materials"));
    if (in_file && g->scene->materials.count == in_file) {
        sinew_material *added = sio_append(g->job, &g->scene->materials, 1, sizeof *added);
        if (added) *added = default_material;
    }
    return in_file;
}

static void transform_uvs(sio_json transform, float *uvs, size_t count) {
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    sio_json_floats(sio_json_get(transform, "offset"), offset, 2);
    sio_json_floats(sio_json_get(transform, "scale"), scale, 2);
    /* A quaternion holds the sine and cosine of half its angle, the same on every platform. */
    double angle = sio_json_float(sio_json_get(transform, "rotation"), 0);
    sinew_quat twice = sinew_quat_from_axis_angle((sinew_vec3){0, 0, 1}, 2 * angle);
    float sine = twice.z, cosine = twice.w;
    for (float *uv = uvs; uv < uvs + count * 2; uv += 2) {
        float u = uv[0] * scale[0], v = uv[1] * scale[1];
        uv[0] = offset[0] + (cosine * u + sine * v);
        uv[1] = offset[1] + (cosine * v - sine * u);
    }
}

float *sio_gltf_uvs(gltf_vertices *v) {
    sio_json use =
        base_color(sio_json_follow(sio_json_get(v->primitive, "material"), "materials"), true);
    sio_json transform = sio_json_extension(use, "KHR_texture_transform");
    uint32_t set = sio_json_size(sio_json_get(use, "texCoord"), 0);
    char name[24];
    snprintf(name, sizeof name, "TEXCOORD_%u",
             sio_json_size(sio_json_get(transform, "texCoord"), set));
    float *uvs = sio_gltf_attribute(v, v->attributes, name, 2);
    if (uvs && transform.value) transform_uvs(transform, uvs, v->count);
    return uvs;
}
