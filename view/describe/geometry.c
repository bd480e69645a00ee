#include "geometry.h"

#include <string.h>

enum { INFLUENCES = 4, ELEMENT = 4 };

/* One walk both places the arrays and writes them, so the two cannot disagree. */
typedef struct layout {
    char *bytes; /* NULL: only place them. */
    size_t size;
} layout;

static json_t *reserve(layout *l, size_t length) {
    size_t offset = l->size;
    l->size += length * ELEMENT;
    return json_pack("{sI sI}", "offset", (json_int_t)offset, "length", (json_int_t)length);
}

static json_t *add(layout *l, const void *values, size_t length) {
    if (!values && length) return json_null();
    if (l->bytes && length) memcpy(l->bytes + l->size, values, length * ELEMENT);
    return reserve(l, length);
}

static void write_influences(const sinew_surface *surface, uint32_t first_joint, char *bytes) {
    char *weight_bytes = bytes + (size_t)surface->vertex_count * INFLUENCES * ELEMENT;
    uint32_t kept = surface->influence_count < INFLUENCES ? surface->influence_count : INFLUENCES;
    for (size_t v = 0; v < surface->vertex_count; v++) {
        uint32_t joints[INFLUENCES] = {first_joint};
        float weights[INFLUENCES] = {1}, sum = 0;
        for (uint32_t k = 0; k < kept; k++) {
            joints[k] = first_joint + surface->joints[v * surface->influence_count + k];
            sum += weights[k] = surface->weights[v * surface->influence_count + k];
        }
        for (uint32_t k = 0; k < kept && sum > 0; k++) weights[k] /= sum;
        memcpy(bytes + v * sizeof joints, joints, sizeof joints);
        memcpy(weight_bytes + v * sizeof weights, weights, sizeof weights);
    }
}

static json_t *add_targets(layout *l, const sinew_surface *surface) {
    json_t *targets = json_array();
    for (uint32_t i = 0; i < surface->morph_target_count; i++) {
        const sinew_morph_target *target = &surface->morph_targets[i];
        size_t length = (size_t)target->vertex_count * 3;
        json_t *positions = add(l, target->positions, length);
        json_t *normals = target->normals ? add(l, target->normals, length) : json_null();
        sv_append(targets,
                  json_pack("{si si so so}", "morph", (int)target->morph, "firstVertex",
                            (int)target->first_vertex, "positions", positions, "normals", normals));
    }
    return targets;
}

static json_t *add_surface(layout *l, const sinew_mesh *mesh, const sinew_surface *surface) {
    size_t count = surface->vertex_count;
    json_t *json = json_pack("{so si si}", "name", sv_text(surface->name), "material",
                             sinew_mesh_material_count(mesh) ? (int)surface->material : -1,
                             "vertices", (int)count);
    json_object_set_new(json, "positions", add(l, surface->positions, 3 * count));
    json_object_set_new(json, "normals", add(l, surface->normals, 3 * count));
    json_object_set_new(json, "uvs", add(l, surface->uvs, 2 * count));
    json_object_set_new(json, "colors", add(l, surface->colors, 4 * count));
    json_object_set_new(json, "indices", add(l, surface->indices, surface->index_count));
    if (l->bytes) {
        write_influences(surface, sinew_mesh_get_skin(mesh, surface->skin).first_joint,
                         l->bytes + l->size);
    }
    json_object_set_new(json, "joints", reserve(l, INFLUENCES * count));
    json_object_set_new(json, "weights", reserve(l, INFLUENCES * count));
    json_object_set_new(json, "targets", add_targets(l, surface));
    return json;
}

static json_t *add_surfaces(layout *l, const sinew_mesh *mesh) {
    json_t *surfaces = json_array();
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        sv_append(surfaces, add_surface(l, mesh, &surface));
    }
    return surfaces;
}

json_t *sv_describe_surfaces(const sinew_mesh *mesh) {
    return add_surfaces(&(layout){0}, mesh);
}

sv_message *sv_geometry_bytes(const sinew_mesh *mesh) {
    layout measured = {0};
    json_decref(add_surfaces(&measured, mesh));
    sv_message *message = sv_message_create(measured.size);
    if (message) json_decref(add_surfaces(&(layout){.bytes = message->bytes}, mesh));
    return message;
}

const char *sv_image_type(sinew_image image) {
    const char *bytes = image.bytes;
    if (image.size < 12) return NULL;
    if (memcmp(bytes, "\x89PNG", 4) == 0) return "image/png";
    if (memcmp(bytes, "\xff\xd8\xff", 3) == 0) return "image/jpeg";
    return memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WEBP", 4) == 0 ? "image/webp" : NULL;
}
