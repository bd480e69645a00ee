#include "base/maths.h"
#include "rig/geometry_format.h"

typedef struct reader {
    sn_geometry *geometry;
    const sn_blob *blob;
    sn_arena *arena;
    /* Arrays never overlap. Holding them to that keeps the checks linear in the blob's size. */
    uint64_t unclaimed_bytes;
    bool broken;
} reader;

static const void *array(reader *r, uint32_t offset, uint64_t count, size_t item_size) {
    const void *items = sn_blob_array(r->blob, SECTION_DATA, offset, count, item_size);
    if (items && count * item_size <= r->unclaimed_bytes) {
        r->unclaimed_bytes -= count * item_size;
        return items;
    }
    r->broken = true;
    return NULL;
}

static const void *optional_array(reader *r, uint32_t offset, uint64_t count, size_t item_size) {
    return offset == NO_ARRAY ? NULL : array(r, offset, count, item_size);
}

static sinew_result check_arrays(const reader *r, sinew_error *error) {
    return r->broken ? FAIL(error, BAD_DATA, "an array runs past the end of the data") : SINEW_OK;
}

static sinew_result open_skins(reader *r, sinew_error *error) {
    sn_geometry *g = r->geometry;
    const skin_record *record =
        sn_blob_section(r->blob, SECTION_SKINS, sizeof *record, &g->skin_count);
    ALLOCATE(g->skins, r->arena, g->skin_count, error);
    ALLOCATE(g->extents, r->arena, g->skin_count, error);
    for (uint32_t i = 0; i < g->skin_count; i++, record++) {
        uint32_t count = record->joint_count;
        sinew_skin *skin = &g->skins[i];
        *skin = (sinew_skin){.name = sn_blob_string(r->blob, record->name), .joint_count = count};
        skin->bones = array(r, record->bones, count, sizeof(sinew_mesh_bone));
        skin->inverse_binds = array(r, record->inverse_binds, count, sizeof(sinew_matrix));
        g->extents[i] = array(r, record->extents, count, sizeof(sn_joint_extent));
        TRY_AT(check_arrays(r, error), error, "skin %u", i);
        skin->first_joint = g->joint_count;
        g->joint_count += count;
        for (uint32_t j = 0; j < count; j++)
            g->bones_needed = sn_max_u32(g->bones_needed, (uint32_t)skin->bones[j].index + 1);
    }
    return SINEW_OK;
}

static sinew_result open_targets(reader *r, const surface_record *owner, sinew_surface *surface,
                                 sinew_error *error) {
    const target_record *record = array(r, owner->targets, owner->target_count, sizeof *record);
    if (!record) return check_arrays(r, error);
    sinew_morph_target *targets;
    ALLOCATE(targets, r->arena, owner->target_count, error);
    surface->morph_targets = targets;
    surface->morph_target_count = owner->target_count;
    for (uint32_t i = 0; i < owner->target_count; i++, record++) {
        uint32_t count = record->vertex_count;
        targets[i] = (sinew_morph_target){
            .morph = record->morph, .first_vertex = record->first_vertex, .vertex_count = count};
        targets[i].positions = optional_array(r, record->positions, count, sizeof(sinew_vec3));
        targets[i].normals = optional_array(r, record->normals, count, sizeof(sinew_vec3));
        r->geometry->morphs_needed = sn_max_u32(r->geometry->morphs_needed, record->morph + 1);
    }
    return check_arrays(r, error);
}

static sinew_result open_blocks(reader *r, const surface_record *record, sn_skin_blocks *blocks,
                                sinew_error *error) {
    uint32_t block_count = sn_group_count(record->vertex_count), items = record->block_item_count;
    blocks->starts = array(r, record->block_starts, block_count + 1, sizeof(uint32_t));
    blocks->joints = array(r, record->block_joints, items, sizeof(uint16_t));
    blocks->weights = array(r, record->block_weights, items, sizeof(float[SN_LANES]));
    TRY(check_arrays(r, error));

    const sn_geometry *g = r->geometry;
    uint32_t joint_count = record->skin < g->skin_count ? g->skins[record->skin].joint_count : 0;
    bool sound = blocks->starts[block_count] == items;
    for (uint32_t i = 0; i < block_count; i++) sound &= blocks->starts[i] < blocks->starts[i + 1];
    for (uint32_t i = 0; i < items; i++) sound &= blocks->joints[i] < joint_count;
    return sound ? SINEW_OK : FAIL(error, BAD_DATA, "its skinning blocks do not fit its skin");
}

static sinew_result open_surface(reader *r, const surface_record *record, sinew_surface *surface,
                                 sn_skin_blocks *blocks, sinew_error *error) {
    uint32_t count = record->vertex_count;
    uint64_t influences = (uint64_t)count * record->influence_count;
    *surface = (sinew_surface){.name = sn_blob_string(r->blob, record->name),
                               .skin = record->skin,
                               .material = record->material,
                               .vertex_count = count,
                               .index_count = record->index_count,
                               .influence_count = record->influence_count,
                               .tag = record->tag,
                               .subtag = record->subtag};
    surface->positions = optional_array(r, record->positions, count, sizeof(sinew_vec3));
    surface->normals = optional_array(r, record->normals, count, sizeof(sinew_vec3));
    surface->uvs = optional_array(r, record->uvs, count, sizeof(float[2]));
    surface->colors = optional_array(r, record->colors, count, sizeof(float[4]));
    surface->indices = array(r, record->indices, record->index_count, sizeof(uint32_t));
    surface->joints = optional_array(r, record->joints, influences, sizeof(uint16_t));
    surface->weights = optional_array(r, record->weights, influences, sizeof(float));
    surface->source_vertices = array(r, record->source_vertices, count, sizeof(uint32_t));
    TRY(check_arrays(r, error));
    for (uint32_t i = 0; i < count; i++) {
        if (surface->source_vertices[i] >= count)
            return FAIL(error, BAD_DATA, "the source of vertex %u is out of range", i);
    }
    TRY(open_targets(r, record, surface, error));
    return open_blocks(r, record, blocks, error);
}

static sinew_result open_surfaces(reader *r, sinew_error *error) {
    sn_geometry *g = r->geometry;
    const surface_record *records =
        sn_blob_section(r->blob, SECTION_SURFACES, sizeof *records, &g->surface_count);
    ALLOCATE(g->surfaces, r->arena, g->surface_count, error);
    ALLOCATE(g->blocks, r->arena, g->surface_count, error);
    for (uint32_t i = 0; i < g->surface_count; i++) {
        TRY_AT(open_surface(r, &records[i], &g->surfaces[i], &g->blocks[i], error), error,
               "surface %u", i);
    }
    return SINEW_OK;
}

static sinew_result open_materials(reader *r, sinew_error *error) {
    sn_geometry *g = r->geometry;
    const material_record *record =
        sn_blob_section(r->blob, SECTION_MATERIALS, sizeof *record, &g->material_count);
    ALLOCATE(g->materials, r->arena, g->material_count, error);
    for (uint32_t i = 0; i < g->material_count; i++, record++) {
        const float *color = record->base_color;
        g->materials[i] = (sinew_material){.name = sn_blob_string(r->blob, record->name),
                                           .base_color = {color[0], color[1], color[2], color[3]},
                                           .image = record->image,
                                           .wrap_u = record->wrap_u,
                                           .wrap_v = record->wrap_v,
                                           .alpha_mode = record->alpha_mode,
                                           .alpha_cutoff = record->alpha_cutoff,
                                           .textured = record->textured != 0,
                                           .double_sided = record->double_sided != 0};
    }
    return SINEW_OK;
}

static sinew_result open_images(reader *r, sinew_error *error) {
    sn_geometry *g = r->geometry;
    const image_record *record =
        sn_blob_section(r->blob, SECTION_IMAGES, sizeof *record, &g->image_count);
    ALLOCATE(g->images, r->arena, g->image_count, error);
    for (uint32_t i = 0; i < g->image_count; i++, record++) {
        g->images[i] = (sinew_image){.name = sn_blob_string(r->blob, record->name),
                                     .mime_type = sn_blob_string(r->blob, record->mime_type),
                                     .bytes = array(r, record->bytes, record->size, 1),
                                     .size = record->size};
        TRY_AT(check_arrays(r, error), error, "image %u", i);
    }
    return SINEW_OK;
}

static sinew_result open_geometry(sn_geometry *g, sinew_error *error) {
    reader r = {g, &g->asset.blob, &g->asset.arena, g->asset.blob.size, false};
    TRY(open_skins(&r, error));
    TRY(open_surfaces(&r, error));
    TRY(open_materials(&r, error));
    TRY(open_images(&r, error));
    sinew_mesh_desc contents = {.skins = g->skins,
                                .surfaces = g->surfaces,
                                .materials = g->materials,
                                .images = g->images,
                                .bone_count = sn_min_u32(g->bones_needed, SINEW_MAX_BONES),
                                .morph_count = g->morphs_needed,
                                .skin_count = g->skin_count,
                                .surface_count = g->surface_count,
                                .material_count = g->material_count,
                                .image_count = g->image_count};
    return sn_geometry_check(&contents, true, error);
}

sinew_result sn_geometry_open(const sn_blob *blob, sn_geometry **out, sinew_error *error) {
    sn_geometry *geometry = sn_asset_create_on(blob, sizeof *geometry);
    if (!geometry) return FAIL_MEMORY(error);
    sinew_result result = open_geometry(geometry, error);
    if (result) sn_geometry_release(geometry);
    *out = result ? NULL : geometry;
    return result;
}

void sn_geometry_release(const sn_geometry *geometry) {
    if (sn_asset_drop(geometry)) sn_asset_free(geometry);
}
