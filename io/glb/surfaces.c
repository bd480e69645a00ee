/* Surfaces as primitives, with their vertices back in the order that they were given in. */
#include "../scene.h"
#include "writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct primitive {
    glb *w;
    sinew_surface surface;
    const sinew_matrix *bind;
    json_t *json;
    float *scratch; /* Room for four floats a vertex. */
} primitive;

static size_t place_of(const primitive *p, size_t vertex) {
    return p->surface.source_vertices[vertex];
}

static float *reorder(const primitive *p, const void *values, size_t width) {
    for (size_t i = 0; i < p->surface.vertex_count; i++)
        memcpy(p->scratch + place_of(p, i) * width, (const float *)values + i * width,
               width * sizeof(float));
    return p->scratch;
}

static void put_attribute(const primitive *p, json_t *owner, const char *name, glb_data data) {
    data.count = p->surface.vertex_count;
    data.use = GLB_VERTICES;
    data.bounds = strcmp(name, "POSITION") == 0;
    sio_glb_set(p->w, owner, name, sio_glb_accessor(p->w, data));
}

static sinew_vec3 unit(sinew_vec3 v) {
    double length = sio_length(v);
    if (fabs(length - 1) < 1e-6) return v;
    if (!(length > 0)) return (sinew_vec3){0, 1, 0};
    return (sinew_vec3){(float)(v.x / length), (float)(v.y / length), (float)(v.z / length)};
}

static void write_vertices(const primitive *p, json_t *attributes, bool textured) {
    const sinew_surface *s = &p->surface;
    sinew_vec3 *vectors = (sinew_vec3 *)reorder(p, s->positions, 3);
    for (size_t i = 0; p->bind && i < s->vertex_count; i++)
        vectors[i] = sinew_matrix_point(p->bind, vectors[i]);
    put_attribute(p, attributes, "POSITION", (glb_data){.values = vectors, .width = 3});
    if (s->normals) {
        reorder(p, s->normals, 3);
        for (size_t i = 0; i < s->vertex_count; i++)
            vectors[i] = unit(p->bind ? sinew_matrix_direction(p->bind, vectors[i]) : vectors[i]);
        put_attribute(p, attributes, "NORMAL", (glb_data){.values = vectors, .width = 3});
    }
    if (s->uvs || textured)
        put_attribute(p, attributes, "TEXCOORD_0",
                      (glb_data){.values = s->uvs ? reorder(p, s->uvs, 2) : NULL, .width = 2});
    if (s->colors) {
        float *colors = reorder(p, s->colors, 4);
        for (size_t i = 0; i < (size_t)s->vertex_count * 4; i++)
            colors[i] = colors[i] > 0 ? (colors[i] < 1 ? colors[i] : 1) : 0;
        put_attribute(p, attributes, "COLOR_0", (glb_data){.values = colors, .width = 4});
    }
}

/* glTF wants each joint once in a vertex, and joint 0 where there is no weight. */
static void merge_influences(const sinew_surface *s, size_t vertex, uint16_t *joints,
                             float *weights) {
    size_t count = 0, first = vertex * s->influence_count;
    for (size_t i = first; i < first + s->influence_count; i++) {
        if (!(s->weights[i] > 0)) continue;
        size_t slot = 0;
        while (slot < count && joints[slot] != s->joints[i]) slot++;
        count += slot == count;
        joints[slot] = s->joints[i];
        weights[slot] += s->weights[i];
    }
}

static void write_influences(const primitive *p, json_t *attributes) {
    sio_job *job = p->w->job;
    size_t count = p->surface.vertex_count, sets = ((size_t)p->surface.influence_count + 3) / 4;
    uint16_t *joints = sio_allocate(job, count, sets * 4 * sizeof *joints);
    float *weights = sio_allocate(job, count, sets * 4 * sizeof *weights);
    if (!joints || !weights) return;
    for (size_t i = 0; i < count; i++) {
        size_t first = place_of(p, i) * sets * 4;
        merge_influences(&p->surface, i, joints + first, weights + first);
    }
    for (size_t set = 0; set < sets; set++) {
        char name[32], *packed = (char *)p->scratch;
        for (size_t i = 0; i < count; i++) memcpy(packed + i * 8, joints + (i * sets + set) * 4, 8);
        snprintf(name, sizeof name, "JOINTS_%zu", set);
        put_attribute(p, attributes, name,
                      (glb_data){.values = packed, .width = 4, .component = GLTF_UNSIGNED_SHORT});
        for (size_t i = 0; i < count; i++)
            memcpy(packed + i * 16, weights + (i * sets + set) * 4, 16);
        snprintf(name, sizeof name, "WEIGHTS_%zu", set);
        put_attribute(p, attributes, name, (glb_data){.values = packed, .width = 4});
    }
    sio_free(job, joints);
    sio_free(job, weights);
}

static void write_indices(const primitive *p) {
    const sinew_surface *s = &p->surface;
    if (!s->index_count) {
        sio_glb_set(p->w, p->json, "mode", json_integer(GLTF_POINTS));
        return;
    }
    glb_data data = {.count = s->index_count, .width = 1, .use = GLB_INDICES};
    data.component = s->vertex_count <= UINT16_MAX ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT;
    size_t size = sio_gltf_component_size(data.component);
    uint8_t *indices = sio_allocate(p->w->job, s->index_count, size);
    for (size_t i = 0; indices && i < s->index_count; i++)
        sio_write_unsigned(indices + i * size, size, (uint32_t)place_of(p, s->indices[i]));
    data.values = indices;
    sio_glb_set(p->w, p->json, "indices", sio_glb_accessor(p->w, data));
    sio_free(p->w->job, indices);
}

/* Sums the morph's runs into the scratch. False if the surface has none. */
static bool gather_offsets(const primitive *p, uint32_t morph, bool normals) {
    sinew_vec3 *sums = memset(p->scratch, 0, p->surface.vertex_count * sizeof *sums);
    bool found = false;
    for (uint32_t t = 0; t < p->surface.morph_target_count; t++) {
        const sinew_morph_target *target = &p->surface.morph_targets[t];
        const sinew_vec3 *offsets = normals ? target->normals : target->positions;
        if (target->morph != morph || !offsets) continue;
        for (size_t i = 0; i < target->vertex_count; i++) {
            sinew_vec3 v = p->bind ? sinew_matrix_direction(p->bind, offsets[i]) : offsets[i];
            sinew_vec3 *sum = &sums[place_of(p, target->first_vertex + i)];
            *sum = (sinew_vec3){sum->x + v.x, sum->y + v.y, sum->z + v.z};
        }
        found = true;
    }
    return found;
}

static void write_target(const primitive *p, uint32_t morph) {
    json_t *target = json_object();
    glb_data offsets = {.values = p->scratch, .width = 3, .sparse = true};
    gather_offsets(p, morph, false);
    put_attribute(p, target, "POSITION", offsets);
    if (p->surface.normals && gather_offsets(p, morph, true))
        put_attribute(p, target, "NORMAL", offsets);
    sio_glb_add(p->w, p->json, "targets", target);
}

static json_t *write_primitive(glb *w, const glb_part *part, uint32_t surface,
                               const sinew_matrix *bind) {
    primitive p = {.w = w, .surface = sinew_mesh_get_surface(w->mesh, surface), .bind = bind};
    p.scratch = sio_allocate(w->job, p.surface.vertex_count, 4 * sizeof(float));
    if (!p.scratch) return NULL;
    p.json = json_pack("{s{}}", "attributes");
    json_t *attributes = json_object_get(p.json, "attributes");
    bool has_material = sinew_mesh_material_count(w->mesh) > 0;
    write_vertices(&p, attributes, has_material && w->textured[p.surface.material]);
    if (p.surface.influence_count) write_influences(&p, attributes);
    write_indices(&p);
    if (has_material) sio_glb_set(w, p.json, "material", json_integer(p.surface.material));
    for (uint32_t i = 0; i < part->morph_count; i++) write_target(&p, part->morphs[i]);
    sio_free(w->job, p.scratch);
    return p.json;
}

uint32_t sio_glb_write_mesh(glb *w, const glb_part *part, const sinew_matrix *bind) {
    uint32_t index;
    const char *name = sinew_mesh_get_surface(w->mesh, part->first_surface).name;
    json_t *mesh = sio_glb_item(w, "meshes", name, &index);
    for (uint32_t i = 0; i < part->surface_count; i++)
        sio_glb_add(w, mesh, "primitives", write_primitive(w, part, part->first_surface + i, bind));
    if (part->morph_count) sio_glb_set(w, mesh, "extras", json_object());
    for (uint32_t i = 0; i < part->morph_count; i++) {
        sinew_morph morph = sinew_mesh_get_morph(w->mesh, (int32_t)part->morphs[i]);
        sio_glb_add(w, mesh, "weights", json_real(morph.default_weight));
        sio_glb_add(w, json_object_get(mesh, "extras"), "targetNames", sio_glb_text(w, morph.name));
    }
    return index;
}
