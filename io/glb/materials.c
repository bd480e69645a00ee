/* Materials, with their images embedded. */
#include "writer.h"

typedef struct written_image {
    bool tried, written;
    uint32_t index;
    const char *extension;
} written_image;

static written_image write_image(glb *w, uint32_t index) {
    sinew_image image = sinew_mesh_get_image(w->mesh, index);
    gltf_image_kind kind = sio_gltf_image_kind((sio_bytes){image.bytes, image.size});
    written_image result = {.tried = true, .written = kind.mime_type, .extension = kind.extension};
    if (!result.written) {
        sio_warn(w->job, "image %u \"%s\" was left out: %s", index, image.name,
                 image.size ? "glTF cannot hold its format" : "its file was missing");
        return result;
    }
    json_t *json = sio_glb_item(w, "images", image.name, &result.index);
    sio_glb_set(w, json, "mimeType", json_string(kind.mime_type));
    sio_glb_set(w, json, "bufferView", sio_glb_view(w, image.bytes, image.size));
    return result;
}

static json_t *write_texture(glb *w, const sinew_material *material, written_image image,
                             sio_names *extensions) {
    int sampler =
        (int)sio_glb_add(w, w->root, "samplers",
                         json_pack("{sisi}", "wrapS", (int)sio_gltf_wraps[material->wrap_u],
                                   "wrapT", (int)sio_gltf_wraps[material->wrap_v]));
    json_t *texture = json_pack("{si}", "source", (int)image.index);
    if (image.extension) texture = json_pack("{s{so}}", "extensions", image.extension, texture);
    sio_glb_set(w, texture, "sampler", json_integer(sampler));
    if (sio_names_claim(w->job, extensions, image.extension)) {
        sio_glb_add(w, w->root, "extensionsUsed", json_string(image.extension));
        sio_glb_add(w, w->root, "extensionsRequired", json_string(image.extension));
    }
    return json_pack("{si}", "index", (int)sio_glb_add(w, w->root, "textures", texture));
}

/* glTF's default is a metal, which most viewers show nearly black. */
static json_t *plain_surface(const sinew_material *material) {
    float color[4];
    for (int i = 0; i < 4; i++) {
        float value = material->base_color[i];
        color[i] = value > 0 ? (value < 1 ? value : 1) : 0;
    }
    return json_pack("{sosi}", "baseColorFactor", sio_glb_numbers(color, 4), "metallicFactor", 0);
}

static void write_alpha(glb *w, json_t *json, const sinew_material *material) {
    if (material->alpha_mode != SINEW_ALPHA_OPAQUE)
        sio_glb_set(w, json, "alphaMode", json_string(sio_gltf_alpha_modes[material->alpha_mode]));
    if (material->alpha_mode == SINEW_ALPHA_MASK)
        sio_glb_set(w, json, "alphaCutoff",
                    json_real(material->alpha_cutoff > 0 ? material->alpha_cutoff : 0));
}

bool sio_glb_write_materials(glb *w) {
    uint32_t count = sinew_mesh_material_count(w->mesh);
    written_image *images = sio_allocate(w->job, sinew_mesh_image_count(w->mesh), sizeof *images);
    w->textured = sio_allocate(w->job, count, sizeof *w->textured);
    sio_names extensions = {0};
    for (uint32_t i = 0; images && w->textured && i < count; i++) {
        sinew_material material = sinew_mesh_get_material(w->mesh, i);
        json_t *json = sio_glb_item(w, "materials", material.name, NULL);
        json_t *surface = plain_surface(&material);
        if (material.textured && !images[material.image].tried)
            images[material.image] = write_image(w, material.image);
        w->textured[i] = material.textured && images[material.image].written;
        if (w->textured[i])
            sio_glb_set(w, surface, "baseColorTexture",
                        write_texture(w, &material, images[material.image], &extensions));
        sio_glb_set(w, json, "pbrMetallicRoughness", surface);
        write_alpha(w, json, &material);
        if (material.double_sided) sio_glb_set(w, json, "doubleSided", json_true());
    }
    return sio_ok(w->job);
}
