/* A surface for each material of each node that has a mesh. */
#include "assimp.h"
#include "fbx.h"

#include <string.h>

#define NO_VERTEX UINT32_MAX
/* The corners at a point are compared with no more than this many of its vertices. */
#define MOST_COMPARISONS 64

typedef struct mesh_reader {
    fbx *f;
    const fbx_node *node;
    fbx_polygons polygons;
    fbx_weights weights;
    sio_list materials; /* Of fbx_object *; one NULL if it has none. */
    sio_list pieces;
    uint32_t *latest; /* For each point, the latest vertex that was made of it, plus 1. */
} mesh_reader;

typedef struct vertex {
    sinew_vec3 normal;
    float uv[2], color[4];
} vertex;

static vertex vertex_at(const struct aiMesh *part, uint32_t corner) {
    vertex v = {0};
    const struct aiVector3D *uv = sio_fbx_uv_of(part, corner);
    if (uv) memcpy(v.uv, uv, sizeof v.uv);
    if (part->mNormals) memcpy(&v.normal, &part->mNormals[corner], sizeof v.normal);
    if (part->mColors[0]) memcpy(v.color, &part->mColors[0][corner], sizeof v.color);
    return v;
}

static bool corners_match(const struct aiMesh *part, uint32_t a, uint32_t b) {
    uint8_t bytes[2][sizeof(vertex)];
    vertex both[2] = {vertex_at(part, a), vertex_at(part, b)};
    memcpy(bytes, both, sizeof bytes);
    return memcmp(bytes[0], bytes[1], sizeof *bytes) == 0;
}

typedef struct welder {
    const struct aiMesh *part;
    uint32_t *latest, *points;
    uint32_t *corners, *earlier; /* By vertex: its first corner, and its point's previous vertex. */
    uint32_t count;
} welder;

/* Corners of one point that look the same share a vertex. */
static uint32_t weld(welder *w, uint32_t corner) {
    uint32_t point = sio_fbx_point_of(w->part, corner), other = w->latest[point] - 1;
    for (int i = 0; other != NO_VERTEX && i < MOST_COMPARISONS; i++, other = w->earlier[other]) {
        if (corners_match(w->part, corner, w->corners[other])) return other;
    }
    w->points[w->count] = point;
    w->corners[w->count] = corner;
    w->earlier[w->count] = w->latest[point] - 1;
    w->latest[point] = w->count + 1;
    return w->count++;
}

/* FBX counts V from the bottom of the image. */
static const float *uvs_of(fbx *f, const welder *w, const fbx_object *texture) {
    double offset[3] = {0, 0, 0}, scale[3] = {1, 1, 1};
    if (texture) sio_fbx_vector(f, texture, "Translation", 0, offset);
    if (texture) sio_fbx_vector(f, texture, "Scaling", 1, scale);
    float *uvs = sio_allocate(f->job, w->count, 2 * sizeof *uvs);
    for (size_t i = 0; uvs && i < w->count; i++) {
        vertex v = vertex_at(w->part, w->corners[i]);
        uvs[2 * i] = (float)(v.uv[0] * scale[0] + offset[0]);
        uvs[2 * i + 1] = (float)(1 - (v.uv[1] * scale[1] + offset[1]));
    }
    return uvs;
}

static sinew_vec3 unit_vector(sinew_vec3 v) {
    double length = sio_length(v);
    if (length == 0) return (sinew_vec3){0, 1, 0};
    return (sinew_vec3){(float)(v.x / length), (float)(v.y / length), (float)(v.z / length)};
}

static void fill_vertices(const mesh_reader *r, const welder *w, sinew_surface *surface) {
    sio_job *job = r->f->job;
    size_t count = surface->vertex_count = w->count,
           width = surface->influence_count = r->weights.width;
    sinew_vec3 *positions = sio_allocate(job, count, sizeof *positions);
    sinew_vec3 *normals = w->part->mNormals ? sio_allocate(job, count, sizeof *normals) : NULL;
    float *colors = w->part->mColors[0] ? sio_allocate(job, count, 4 * sizeof *colors) : NULL;
    uint16_t *joints = sio_allocate(job, (uint64_t)count * width, sizeof *joints);
    float *weights = sio_allocate(job, (uint64_t)count * width, sizeof *weights);
    for (size_t i = 0; positions && joints && weights && i < count; i++) {
        size_t point = w->points[i];
        const double *at = r->polygons.points.items + point * 3, unit = r->f->unit;
        vertex v = vertex_at(w->part, w->corners[i]);
        positions[i] =
            (sinew_vec3){(float)(at[0] * unit), (float)(at[1] * unit), (float)(at[2] * unit)};
        if (normals) normals[i] = unit_vector(v.normal);
        if (colors) memcpy(colors + i * 4, v.color, sizeof v.color);
        memcpy(joints + i * width, r->weights.joints + point * width, width * sizeof *joints);
        memcpy(weights + i * width, r->weights.weights + point * width, width * sizeof *weights);
    }
    surface->positions = positions;
    surface->normals = normals;
    surface->colors = colors;
    surface->joints = width ? joints : NULL;
    surface->weights = width ? weights : NULL;
}

static void add_piece(const struct aiMesh *part, uint32_t slot, void *user) {
    mesh_reader *r = user;
    fbx *f = r->f;
    size_t most = part->mNumVertices, index_count = 0;
    uint32_t *indices = sio_allocate(f->job, part->mNumFaces, 3 * sizeof *indices);
    uint32_t *lists = sio_allocate(f->job, most, 3 * sizeof *lists);
    if (!indices || !lists) return;
    welder w = {part, r->latest, lists, lists + most, lists + 2 * most, 0};
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        for (int i = 0; face->mNumIndices == 3 && i < 3; i++)
            indices[index_count++] = weld(&w, face->mIndices[i]);
    }
    for (uint32_t i = 0; i < w.count; i++) r->latest[w.points[i]] = 0;

    fbx_piece *piece = w.count ? sio_append(f->job, &r->pieces, 1, sizeof *piece) : NULL;
    if (!piece) return;
    fbx_object *material = ((fbx_object **)r->materials.items)[slot];
    piece->points = w.points;
    piece->surface = (sinew_surface){.name = r->node->name,
                                     .skin = r->weights.skin,
                                     .material = sio_fbx_material(f, material),
                                     .indices = indices,
                                     .index_count = (uint32_t)index_count,
                                     .tag = (uint32_t)(r->node - f->nodes) + 1,
                                     .subtag = slot};
    if (sio_fbx_uv_of(part, 0)) piece->surface.uvs = uvs_of(f, &w, sio_fbx_texture(material));
    fill_vertices(r, &w, &piece->surface);
}

static bool list_materials(mesh_reader *r) {
    fbx *f = r->f;
    FBX_EACH_INPUT(link, r->node->object) {
        if (!sio_fbx_is_a(link->from, "Material", NULL) || !sio_fbx_visit(f, link->from)) continue;
        fbx_object **slot = sio_append(f->job, &r->materials, 1, sizeof(fbx_object *));
        if (slot) *slot = link->from;
        const fbx_object *texture = sio_fbx_texture(link->from);
        if (texture && !r->polygons.uv_set.size)
            r->polygons.uv_set = sio_fbx_value(&f->file, sio_fbx_property(f, texture, "UVSet"),
                                               FBX_FIRST_PROPERTY_VALUE)
                                     .bytes;
    }
    if (!r->materials.count) sio_append(f->job, &r->materials, 1, sizeof(fbx_object *));
    r->polygons.material_count = (uint32_t)r->materials.count;
    return sio_ok(f->job);
}

static bool read_mesh(fbx *f, const fbx_node *node) {
    const fbx_record *geometry = node->geometry->record;
    mesh_reader r = {.f = f, .node = node, .polygons = {.name = node->name, .geometry = geometry}};
    r.polygons.points = sio_fbx_array(&f->file, geometry, "Vertices");
    size_t point_count = r.polygons.points.count / 3;
    if (r.polygons.points.count % 3)
        return sio_fbx_fail(
            &f->file, geometry,
            "the %zu numbers in the Vertices of \"%s\" are no whole number of points",
            r.polygons.points.count, node->name);
    if (!point_count) return sio_ok(f->job);
    r.latest = sio_allocate(f->job, point_count, sizeof *r.latest);
    if (!list_materials(&r) || !sio_fbx_read_skin(f, node, point_count, &r.weights) ||
        !sio_fbx_triangulate(&f->file, &r.polygons, add_piece, &r) ||
        !sio_fbx_add_morph_targets(f, node->geometry, point_count, r.pieces.items, r.pieces.count))
        return false;

    const fbx_piece *pieces = r.pieces.items;
    sinew_surface *added = sio_append(f->job, &f->scene->surfaces, r.pieces.count, sizeof *added);
    for (size_t i = 0; added && i < r.pieces.count; i++) {
        added[i] = pieces[i].surface;
        sio_free(f->job, pieces[i].points);
    }
    sio_free(f->job, r.polygons.points.items);
    sio_free(f->job, r.weights.joints);
    sio_free(f->job, r.weights.weights);
    sio_free(f->job, r.latest);
    return added != NULL;
}

bool sio_fbx_read_surfaces(fbx *f) {
    sio_mentions curved = {0};
    FBX_EACH_NODE(node, f) {
        if (node->geometry && !read_mesh(f, node)) return false;
        if (sio_fbx_is(node->object->subtype, "NurbsSurface") ||
            sio_fbx_is(node->object->subtype, "TrimNurbsSurface"))
            sio_mention(&curved, node->name);
    }
    if (curved.count)
        sio_warn(f->job, "NURBS surfaces are left out: %s; convert them to polygons",
                 sio_mentions_text(f->job, &curved));
    return sio_ok(f->job);
}
