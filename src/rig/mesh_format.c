/* Writing and opening a mesh's own blob: its bones, sockets, morphs and curves. */
#include "base/hash.h"
#include "base/maths.h"
#include "rig/mesh.h"

enum { SECTION_SIZE = 1, SECTION_BONES, SECTION_SOCKETS, SECTION_MORPHS, SECTION_CURVES };
enum { CURVE_MATERIAL = 1 };

typedef struct socket_record {
    uint32_t name;
    int32_t bone;
    sinew_transform offset;
} socket_record;

typedef struct morph_record {
    uint32_t name;
    float default_weight;
    uint32_t tag;
} morph_record;

typedef struct curve_record {
    uint32_t name, flags;
} curve_record;

sinew_result sn_mesh_write(sn_blob_writer *writer, const sinew_mesh_desc *desc, float size,
                           sinew_error *error) {
    REQUIRE_ARRAY(desc->sockets, desc->socket_count, error);
    REQUIRE_ARRAY(desc->morphs, desc->morph_count, error);
    REQUIRE_ARRAY(desc->curves, desc->curve_count, error);
    sn_blob_append(writer, SECTION_SIZE, &size, 1, sizeof size);
    TRY(sn_bones_write(writer, SECTION_BONES, desc->bones, desc->bone_count, true, error));
    for (uint32_t i = 0; i < desc->socket_count; i++) {
        const sinew_socket *socket = &desc->sockets[i];
        REQUIRE_DESC(socket, error);
        socket_record record = {sn_blob_append_string(writer, socket->name), socket->bone.index,
                                sn_transform_completed(socket->offset)};
        sn_blob_append(writer, SECTION_SOCKETS, &record, 1, sizeof record);
    }
    for (uint32_t i = 0; i < desc->morph_count; i++) {
        const sinew_morph *morph = &desc->morphs[i];
        REQUIRE_DESC(morph, error);
        morph_record record = {sn_blob_append_string(writer, morph->name), morph->default_weight,
                               morph->tag};
        sn_blob_append(writer, SECTION_MORPHS, &record, 1, sizeof record);
    }
    for (uint32_t i = 0; i < desc->curve_count; i++) {
        const sinew_curve *curve = &desc->curves[i];
        REQUIRE_DESC(curve, error);
        curve_record record = {sn_blob_append_string(writer, curve->name),
                               curve->material ? CURVE_MATERIAL : 0};
        sn_blob_append(writer, SECTION_CURVES, &record, 1, sizeof record);
    }
    return desc->avatar ? sn_avatar_write(writer, desc->avatar, error) : SINEW_OK;
}

static sinew_result open_sockets(sinew_mesh *mesh, sinew_error *error) {
    const sn_blob *blob = &mesh->asset.blob;
    const socket_record *record =
        sn_blob_section(blob, SECTION_SOCKETS, sizeof *record, &mesh->socket_count);
    ALLOCATE(mesh->sockets, &mesh->asset.arena, mesh->socket_count, error);
    for (uint32_t i = 0; i < mesh->socket_count; i++, record++) {
        const char *name = sn_blob_string(blob, record->name);
        if (!sn_index_below(record->bone, mesh->bones.count))
            return FAIL(error, BAD_DATA, "socket \"%s\": there is no bone %d", name, record->bone);
        TRY_AT(sn_transform_check(&record->offset, error), error, "socket \"%s\"", name);
        mesh->sockets[i] =
            (sinew_socket){.name = name, .bone = {record->bone}, .offset = record->offset};
    }
    mesh->socket_names = SN_NAMES(mesh->sockets, mesh->socket_count);
    return sn_names_index(&mesh->socket_names, "socket", &mesh->asset.arena, error);
}

static sinew_result open_morphs(sinew_mesh *mesh, sinew_error *error) {
    const sn_blob *blob = &mesh->asset.blob;
    const morph_record *record =
        sn_blob_section(blob, SECTION_MORPHS, sizeof *record, &mesh->morph_count);
    ALLOCATE(mesh->morphs, &mesh->asset.arena, mesh->morph_count, error);
    for (uint32_t i = 0; i < mesh->morph_count; i++, record++) {
        const char *name = sn_blob_string(blob, record->name);
        if (!name[0]) return FAIL(error, BAD_DATA, "morph %u has no name", i);
        if (!isfinite(record->default_weight))
            return FAIL(error, BAD_DATA, "morph \"%s\": the default weight is not finite", name);
        mesh->morphs[i] = (sinew_morph){
            .name = name, .default_weight = record->default_weight, .tag = record->tag};
    }
    return SINEW_OK;
}

/* Joins the morphs' names, the declared curves and the expressions' into one list without repeats.
 */
static sinew_result open_curves(sinew_mesh *mesh, sn_arena *scratch, sinew_error *error) {
    const sn_blob *blob = &mesh->asset.blob;
    sn_arena *arena = &mesh->asset.arena;
    uint32_t declared, morphs = mesh->morph_count;
    const curve_record *records = sn_blob_section(blob, SECTION_CURVES, sizeof *records, &declared);
    uint32_t own = morphs + declared,
             total = own + (mesh->avatar ? mesh->avatar->own.expression_count : 0);
    const char **names;
    sn_ranked *order;
    ALLOCATE(names, scratch, total, error);
    ALLOCATE(order, scratch, total, error);
    for (uint32_t i = 0; i < total; i++) {
        names[i] = i < morphs ? mesh->morphs[i].name
                   : i < own  ? sn_blob_string(blob, records[i - morphs].name)
                              : mesh->avatar->curve_names[i - own];
        if (!names[i][0]) return FAIL(error, BAD_DATA, "curve %u has no name", i - morphs);
        order[i] = (sn_ranked){sn_name_id(names[i]), i};
    }
    sn_sort(order, total);

    ALLOCATE(mesh->curves, arena, total, error);
    ALLOCATE(mesh->morph_curves, arena, morphs, error);
    for (uint32_t i = 0; i < total; i++) {
        if (i == 0 || order[i].key != order[i - 1].key) mesh->curve_count++;
        uint32_t curve = mesh->curve_count - 1, source = order[i].index;
        mesh->curves[curve].name = names[source];
        if (source < morphs) {
            mesh->morph_curves[source] = curve;
        } else if (source < own && records[source - morphs].flags & CURVE_MATERIAL) {
            mesh->curves[curve].material = true;
        }
    }
    mesh->curve_names = SN_NAMES(mesh->curves, mesh->curve_count);
    return sn_names_index(&mesh->curve_names, "curve", arena, error);
}

static sinew_result open_mesh(sinew_mesh *mesh, sn_arena *scratch, sinew_error *error) {
    const sn_blob *blob = &mesh->asset.blob;
    const float *size = sn_blob_array(blob, SECTION_SIZE, 0, 1, sizeof *size);
    if (!size || !isfinite(*size) || *size <= 0)
        return FAIL(error, BAD_DATA, "its size is not a positive number");
    mesh->size = *size;
    TRY(sn_bones_open(&mesh->bones, blob, SECTION_BONES, &mesh->asset.arena, error));
    TRY(sn_binding_init(&mesh->binding, mesh->skeleton, &mesh->bones, &mesh->asset.arena, error));
    TRY(open_sockets(mesh, error));
    TRY(open_morphs(mesh, error));
    if (mesh->geometry->bones_needed > mesh->bones.count ||
        mesh->geometry->morphs_needed > mesh->morph_count)
        return FAIL(error, BAD_DATA, "its geometry uses bones or morphs that it lacks");
    TRY(sn_avatar_open(mesh, scratch, error));
    TRY(open_curves(mesh, scratch, error));
    return sn_face_open(mesh, error);
}

sinew_result sn_mesh_open(const sn_blob *blob, const sinew_skeleton *skeleton,
                          const sn_geometry *geometry, sinew_mesh **out, sinew_error *error) {
    sinew_mesh *mesh = sn_asset_create_on(blob, sizeof *mesh);
    if (!mesh) return FAIL_MEMORY(error);
    mesh->skeleton = sinew_skeleton_retain(skeleton);
    mesh->geometry = sn_asset_retain(geometry);
    uint64_t parts[] = {skeleton->asset.blob.hash, geometry->asset.blob.hash};
    mesh->hash = sn_hash(blob->hash, parts, sizeof parts);
    sn_work work = sn_work_begin(sn_asset_allocator(mesh));
    sinew_result result = sn_work_end(&work, open_mesh(mesh, &work.scratch, error));
    if (result) sinew_mesh_release(mesh);
    *out = result ? NULL : mesh;
    return result;
}
