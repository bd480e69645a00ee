/* assimp is given a small FBX of our own, with one mesh whose indices have been checked. So it
 * never meets a damaged file, and spends nothing on takes. The first UV set carries each point's
 * number through it, for skins and blend shapes to find their vertices by. */
#include "assimp.h"

#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GEOMETRY_ID = 1, MODEL_ID, FIRST_MATERIAL_ID };
enum { RECORD_HEADER_BYTES = 13, BYTES_PER_CORNER_IN_ASSIMP = 256, MOST_CORNERS = 32767 };

enum { STEPS_PER_IMPORT = 8000, STEPS_PER_MATERIAL = 1000 };

/* A float holds each half of a point's number exactly. */
#define HALF_BITS 16

typedef struct writer {
    fbx_file *file;
    const fbx_polygons *mesh;
    fbx_array corners; /* Each is a point. The last of a polygon is stored as -1 - point. */
    size_t polygon_count, triangle_count;
    sio_list bytes;
    size_t record; /* Where the latest starts. */
    struct {
        const char *type;
        int number;
    } elements[5];
    int element_count;
} writer;

static uint8_t *put(writer *w, const void *bytes, size_t size) {
    uint8_t *at = sio_append(w->file->job, &w->bytes, size, 1);
    return at && bytes ? memcpy(at, bytes, size) : at;
}

static void add_to_header(writer *w, size_t field, size_t amount) {
    if (!sio_ok(w->file->job)) return;
    uint8_t *at = (uint8_t *)w->bytes.items + field;
    sio_write_unsigned(at, 4, sio_read_unsigned(at, 4) + (uint32_t)amount);
}

static size_t begin(writer *w, const char *name) {
    w->record = w->bytes.count;
    uint8_t header[RECORD_HEADER_BYTES] = {[12] = (uint8_t)strlen(name)};
    put(w, header, sizeof header);
    put(w, name, strlen(name));
    return w->record;
}

static void end(writer *w, size_t record) {
    if (record != w->record) put(w, NULL, RECORD_HEADER_BYTES);
    add_to_header(w, record, w->bytes.count);
}

/* Gives the place for its bytes. */
static uint8_t *put_value(writer *w, char type, size_t size) {
    add_to_header(w, w->record + 4, 1);
    add_to_header(w, w->record + 8, size + 1);
    put(w, &type, 1);
    return put(w, NULL, size);
}

static void put_whole(writer *w, char type, uint32_t number) {
    uint8_t *at = put_value(w, type, type == 'L' ? 8 : 4);
    if (at) sio_write_unsigned(at, 4, number);
}

static void put_text(writer *w, const char *text) {
    size_t length = strlen(text);
    uint8_t *at = put_value(w, 'S', 4 + length);
    if (!at) return;
    sio_write_unsigned(at, 4, (uint32_t)length);
    for (size_t i = 0; i < length; i++) at[4 + i] = (uint8_t)text[i];
}

static void text_record(writer *w, const char *name, const char *text) {
    size_t record = begin(w, name);
    put_text(w, text);
    end(w, record);
}

static void whole_record(writer *w, const char *name, uint32_t number) {
    size_t record = begin(w, name);
    put_whole(w, 'I', number);
    end(w, record);
}

/* `type` is 'i' or 'f'. */
static void array_record(writer *w, const char *name, char type, fbx_array array) {
    size_t record = begin(w, name);
    uint8_t *at = put_value(w, type, 12 + array.count * 4);
    if (!at) return;
    sio_write_unsigned(at, 4, (uint32_t)array.count);
    sio_write_unsigned(at + 8, 4, (uint32_t)array.count * 4);
    for (size_t i = 0; i < array.count; i++) {
        float number = (float)array.items[i];
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        sio_write_unsigned(at + 12 + i * 4, 4,
                           type == 'f' ? bits : (uint32_t)(int32_t)array.items[i]);
    }
    end(w, record);
}

static size_t begin_object(writer *w, const char *type, uint32_t id, const char *subtype) {
    char name[16];
    snprintf(name, sizeof name, "%u", id);
    size_t record = begin(w, type);
    put_whole(w, 'L', id);
    put_text(w, name);
    put_text(w, subtype);
    whole_record(w, "Version", 100);
    return record;
}

static void link_record(writer *w, uint32_t from, uint32_t to) {
    size_t record = begin(w, "C");
    put_text(w, "OO");
    put_whole(w, 'L', from);
    put_whole(w, 'L', to);
    end(w, record);
}

static size_t begin_element(writer *w, const char *type, int number, const char *mapping) {
    w->elements[w->element_count].type = type;
    w->elements[w->element_count++].number = number;
    size_t record = begin(w, type);
    put_whole(w, 'I', (uint32_t)number);
    text_record(w, "MappingInformationType", mapping);
    text_record(w, "ReferenceInformationType", "IndexToDirect");
    return record;
}

static size_t point_at(const writer *w, size_t corner) {
    double stored = w->corners.items[corner];
    return (size_t)(stored < 0 ? -1 - stored : stored);
}

static bool read_corners(writer *w) {
    const fbx_record *geometry = w->mesh->geometry;
    w->corners = sio_fbx_array(w->file, geometry, "PolygonVertexIndex");
    double *corners = w->corners.items;
    size_t point_count = w->mesh->points.count / 3;
    for (size_t i = 0, first = 0; i < w->corners.count; i++) {
        corners[i] = floor(corners[i]);
        double point = corners[i] < 0 ? -1 - corners[i] : corners[i];
        if (point >= (double)point_count)
            return sio_fbx_fail(w->file, geometry,
                                "polygon %zu of \"%s\" uses point %.0f, but there are only %zu",
                                w->polygon_count, w->mesh->name, point, point_count);
        if (i - first == MOST_CORNERS)
            return sio_fail(w->file->job, SINEW_ERROR_LIMIT,
                            "polygon %zu of \"%s\" has more corners than the limit of %d; export "
                            "it triangulated",
                            w->polygon_count, w->mesh->name, MOST_CORNERS);
        if (i + 1 == w->corners.count) corners[i] = -1 - point;
        if (corners[i] >= 0) continue;
        fbx_array polygon = {corners + first, i + 1 - first};
        if (!sio_fbx_charge_polygon(w->file, w->mesh, polygon)) {
            sinew_error_prefix(&w->file->job->failure,
                               "filling polygon %zu of \"%.200s\", which has %zu corners",
                               w->polygon_count, w->mesh->name, polygon.count);
            return false;
        }
        w->polygon_count++;
        w->triangle_count += i - first >= 2 ? i - first - 1 : 0;
        first = i + 1;
    }
    return sio_charge(w->file->job, w->corners.count, BYTES_PER_CORNER_IN_ASSIMP);
}

typedef struct attribute {
    const char *type, *values, *indices;
    size_t width;
} attribute;

static const attribute normals = {"LayerElementNormal", "Normals", "NormalsIndex", 3},
                       colors = {"LayerElementColor", "Colors", "ColorIndex", 4},
                       uvs = {"LayerElementUV", "UV", "UVIndex", 2};

static void put_attribute(writer *w, const attribute *kind, int number, fbx_array values,
                          fbx_array indices) {
    size_t record = begin_element(w, kind->type, number, "ByPolygonVertex");
    array_record(w, kind->values, 'f', values);
    array_record(w, kind->indices, 'i', indices);
    end(w, record);
    sio_free(w->file->job, values.items);
}

/* assimp knows only some of the ways to map values, so each becomes an index for every corner. */
static void copy_attribute(writer *w, const attribute *kind, const fbx_record *element,
                           fbx_array by_corner) {
    fbx_file *file = w->file;
    sio_bytes mapping = sio_fbx_child_text(file, element, "MappingInformationType");
    bool direct =
        sio_fbx_is(sio_fbx_child_text(file, element, "ReferenceInformationType"), "Direct");
    bool by_point = sio_starts_with(mapping, "ByVert") || sio_fbx_is(mapping, "ByControlPoint");
    bool by_polygon = sio_fbx_is(mapping, "ByPolygon"), same = sio_fbx_is(mapping, "AllSame");
    fbx_array values = sio_fbx_untidy_array(file, element, kind->values);
    fbx_array indices = sio_fbx_untidy_array(file, direct ? NULL : element, kind->indices);
    size_t count = values.count / kind->width, polygon = 0, missing = 0;
    if (!count) return;
    values.count = count * kind->width;
    for (size_t corner = 0; corner < w->corners.count; corner++) {
        size_t at = by_point ? point_at(w, corner) : by_polygon ? polygon : same ? 0 : corner;
        double index = !indices.count       ? (double)at
                       : at < indices.count ? indices.items[at]
                                            : INFINITY;
        missing += index >= (double)count;
        by_corner.items[corner] = index >= 0 && index < (double)count ? index : 0;
        polygon += w->corners.items[corner] < 0;
    }
    if (missing)
        sio_warn(file->job, "mesh \"%s\" lacks %s for %zu corners, which may look wrong",
                 w->mesh->name, kind->values, missing);
    sio_free(file->job, indices.items);
    put_attribute(w, kind, kind == &uvs, values, by_corner);
}

static const fbx_record *find_uv_set(const writer *w) {
    FBX_EACH_CHILD(element, w->mesh->geometry) {
        sio_bytes name = sio_fbx_child_text(w->file, element, "Name");
        if (sio_fbx_is(element->name, uvs.type) && sio_fbx_same(name, w->mesh->uv_set))
            return element;
    }
    return sio_fbx_child(w->mesh->geometry, uvs.type);
}

static void put_point_numbers(writer *w, fbx_array by_corner) {
    size_t count = w->mesh->points.count / 3;
    fbx_array halves = {sio_allocate(w->file->job, count, 2 * sizeof(double)), 2 * count};
    if (!halves.items) return;
    for (size_t i = 0; i < count; i++) {
        halves.items[2 * i] = (double)(i >> HALF_BITS);
        halves.items[2 * i + 1] = (double)(i & ((1u << HALF_BITS) - 1));
    }
    for (size_t i = 0; i < by_corner.count; i++) by_corner.items[i] = (double)point_at(w, i);
    put_attribute(w, &uvs, 0, halves, by_corner);
}

uint32_t sio_fbx_point_of(const struct aiMesh *part, uint32_t vertex) {
    struct aiVector3D halves = part->mTextureCoords[0][vertex];
    return (uint32_t)halves.x << HALF_BITS | (uint32_t)halves.y;
}

const struct aiVector3D *sio_fbx_uv_of(const struct aiMesh *part, uint32_t vertex) {
    return part->mTextureCoords[1] ? &part->mTextureCoords[1][vertex] : NULL;
}

static void copy_material_choices(writer *w, double *by_polygon) {
    const fbx_record *element = sio_fbx_child(w->mesh->geometry, "LayerElementMaterial");
    fbx_array chosen = sio_fbx_untidy_array(w->file, element, "Materials");
    bool same =
        sio_fbx_is(sio_fbx_child_text(w->file, element, "MappingInformationType"), "AllSame");
    for (size_t i = 0; i < w->polygon_count; i++) {
        size_t at = same ? 0 : i;
        double index = at < chosen.count ? chosen.items[at] : 0;
        by_polygon[i] = index >= 0 && index < w->mesh->material_count ? index : 0;
    }
    size_t record = begin_element(w, "LayerElementMaterial", 0, "ByPolygon");
    array_record(w, "Materials", 'i', (fbx_array){by_polygon, w->polygon_count});
    end(w, record);
    sio_free(w->file->job, chosen.items);
}

static void put_geometry(writer *w) {
    const fbx_record *own = w->mesh->geometry;
    fbx_array spare = {sio_allocate(w->file->job, w->corners.count, sizeof(double)),
                       w->corners.count};
    if (!spare.items) return;
    size_t geometry = begin_object(w, "Geometry", GEOMETRY_ID, "Mesh");
    array_record(w, "Vertices", 'f', w->mesh->points);
    array_record(w, "PolygonVertexIndex", 'i', w->corners);
    put_point_numbers(w, spare);
    copy_attribute(w, &uvs, find_uv_set(w), spare);
    copy_attribute(w, &normals, sio_fbx_child(own, normals.type), spare);
    copy_attribute(w, &colors, sio_fbx_child(own, colors.type), spare);
    copy_material_choices(w, spare.items);
    sio_free(w->file->job, spare.items);

    size_t layer = begin(w, "Layer");
    put_whole(w, 'I', 0);
    for (int i = 0; i < w->element_count; i++) {
        size_t element = begin(w, "LayerElement");
        text_record(w, "Type", w->elements[i].type);
        whole_record(w, "TypedIndex", (uint32_t)w->elements[i].number);
        end(w, element);
    }
    end(w, layer);
    end(w, geometry);
}

static bool put_file(writer *w) {
    put(w, FBX_BINARY_START "\0\x1A\0\xE8\x1C\0", sizeof FBX_BINARY_START + 6);
    size_t header = begin(w, "FBXHeaderExtension");
    whole_record(w, "FBXVersion", 7400);
    end(w, header);

    size_t objects = begin(w, "Objects");
    put_geometry(w);
    end(w, begin_object(w, "Model", MODEL_ID, "Mesh"));
    for (uint32_t i = 0; i < w->mesh->material_count; i++)
        end(w, begin_object(w, "Material", FIRST_MATERIAL_ID + i, ""));
    end(w, objects);

    size_t links = begin(w, "Connections");
    link_record(w, MODEL_ID, 0);
    link_record(w, GEOMETRY_ID, MODEL_ID);
    for (uint32_t i = 0; i < w->mesh->material_count; i++)
        link_record(w, FIRST_MATERIAL_ID + i, MODEL_ID);
    end(w, links);
    put(w, NULL, RECORD_HEADER_BYTES);
    return w->bytes.count <= INT32_MAX ? sio_ok(w->file->job)
                                       : sio_fail(w->file->job, SINEW_ERROR_LIMIT,
                                                  "mesh \"%s\" is over 2 GiB", w->mesh->name);
}

typedef struct functions {
    const struct aiScene *(*import)(const char *, unsigned, unsigned, const char *);
    void (*release)(const struct aiScene *);
    const char *(*error)(void);
    enum aiReturn (*material_text)(const struct aiMaterial *, const char *, unsigned, unsigned,
                                   struct aiString *);
} functions;

static bool find_functions(fbx_file *file, functions *ai) {
    sio_job *job = file->job;
    fbx_libraries *open = &file->libraries;
    return sio_fbx_find_function(job, open, FBX_ASSIMP, "aiImportFileFromMemory", &ai->import) &&
           sio_fbx_find_function(job, open, FBX_ASSIMP, "aiReleaseImport", &ai->release) &&
           sio_fbx_find_function(job, open, FBX_ASSIMP, "aiGetErrorString", &ai->error) &&
           sio_fbx_find_function(job, open, FBX_ASSIMP, "aiGetMaterialString", &ai->material_text);
}

bool sio_fbx_triangulate(fbx_file *file, const fbx_polygons *mesh, fbx_part_fn take, void *user) {
    writer w = {.file = file, .mesh = mesh};
    functions ai;
    if (!read_corners(&w) || !w.corners.count) return sio_ok(file->job);
    /* assimp passes over all the polygons for each material. */
    uint64_t steps = STEPS_PER_IMPORT +
                     mesh->material_count * (STEPS_PER_MATERIAL + (uint64_t)w.polygon_count / 4);
    if (!sio_fbx_spend(file, steps) || !find_functions(file, &ai) || !put_file(&w)) return false;
    const struct aiScene *scene =
        ai.import(w.bytes.items, (unsigned)w.bytes.count, aiProcess_Triangulate, "fbx");
    sio_free(file->job, w.bytes.items);
    sio_free(file->job, w.corners.items);
    if (!scene)
        return sio_fbx_fail(file, mesh->geometry, "assimp could not read \"%s\": %s", mesh->name,
                            ai.error());
    size_t made = 0;
    for (unsigned i = 0; i < scene->mNumMeshes && sio_ok(file->job); i++) {
        const struct aiMesh *part = scene->mMeshes[i];
        for (unsigned k = 0; k < part->mNumFaces; k++) made += part->mFaces[k].mNumIndices == 3;
        struct aiString name = {0};
        ai.material_text(scene->mMaterials[part->mMaterialIndex], AI_MATKEY_NAME, &name);
        unsigned long material = strtoul(name.data, NULL, 10) - FIRST_MATERIAL_ID;
        take(part, material < mesh->material_count ? (uint32_t)material : 0, user);
    }
    ai.release(scene);
    if (made < w.triangle_count)
        sio_warn(file->job,
                 "assimp could not fill some polygons of \"%s\", so %zu of its %zu triangles are "
                 "missing; export it triangulated",
                 mesh->name, w.triangle_count - made, w.triangle_count);
    return sio_ok(file->job);
}
