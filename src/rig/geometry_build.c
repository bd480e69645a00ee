#include "base/maths.h"
#include "rig/geometry_format.h"

static void write_skin(sn_blob_writer *writer, const sinew_skin *skin,
                       const sn_joint_extent *extents) {
    uint32_t count = skin->joint_count;
    skin_record record = {.name = sn_blob_append_string(writer, skin->name), .joint_count = count};
    record.bones = sn_blob_append(writer, SECTION_DATA, skin->bones, count, sizeof *skin->bones);
    record.extents = sn_blob_append(writer, SECTION_DATA, extents, count, sizeof *extents);
    sinew_matrix *binds =
        sn_blob_reserve(writer, SECTION_DATA, count, sizeof *binds, &record.inverse_binds);
    for (uint32_t i = 0; binds && i < count; i++)
        binds[i] = skin->inverse_binds ? skin->inverse_binds[i] : sinew_matrix_identity();
    sn_blob_append(writer, SECTION_SKINS, &record, 1, sizeof record);
}

static void write_material(sn_blob_writer *writer, const sinew_material *material) {
    const float *color = material->base_color;
    material_record record = {.name = sn_blob_append_string(writer, material->name),
                              .base_color = {color[0], color[1], color[2], color[3]},
                              .alpha_cutoff = material->alpha_cutoff,
                              .image = material->textured ? material->image : 0,
                              .textured = material->textured,
                              .double_sided = material->double_sided,
                              .alpha_mode = (uint8_t)material->alpha_mode,
                              .wrap_u = (uint8_t)material->wrap_u,
                              .wrap_v = (uint8_t)material->wrap_v};
    sn_blob_append(writer, SECTION_MATERIALS, &record, 1, sizeof record);
}

static void write_image(sn_blob_writer *writer, const sinew_image *image) {
    image_record record = {.size = (uint32_t)image->size};
    record.name = sn_blob_append_string(writer, image->name);
    record.mime_type = sn_blob_append_string(writer, image->mime_type);
    record.bytes = sn_blob_append(writer, SECTION_DATA, image->bytes, image->size, 1);
    sn_blob_append(writer, SECTION_IMAGES, &record, 1, sizeof record);
}

static sinew_result write_geometry(sn_blob_writer *writer, const sinew_mesh_desc *desc,
                                   sn_arena *scratch, sinew_error *error) {
    sn_joint_extent **extents;
    ALLOCATE(extents, scratch, desc->skin_count, error);
    for (uint32_t i = 0; i < desc->skin_count; i++) {
        ALLOCATE(extents[i], scratch, desc->skins[i].joint_count, error);
        for (uint32_t j = 0; j < desc->skins[i].joint_count; j++)
            extents[i][j].box = sn_box_empty();
    }
    for (uint32_t i = 0; i < desc->surface_count; i++) {
        uint32_t skin = desc->surfaces[i].skin;
        TRY(sn_surface_write(writer, &desc->surfaces[i], desc->skins[skin].joint_count,
                             desc->keep_vertex_order, extents[skin], error));
    }
    for (uint32_t i = 0; i < desc->skin_count; i++) write_skin(writer, &desc->skins[i], extents[i]);
    for (uint32_t i = 0; i < desc->material_count; i++) write_material(writer, &desc->materials[i]);
    for (uint32_t i = 0; i < desc->image_count; i++) write_image(writer, &desc->images[i]);
    return SINEW_OK;
}

sinew_result sn_geometry_create(const sinew_mesh_desc *desc, sn_arena *scratch, sn_geometry **out,
                                sinew_error *error) {
    TRY(sn_geometry_check(desc, false, error));
    sn_blob_writer writer;
    sn_blob blob;
    sn_blob_begin(&writer, &scratch->allocator);
    TRY(sn_blob_finish(&writer, write_geometry(&writer, desc, scratch, error), &blob, error));
    sinew_result result = sn_geometry_open(&blob, out, error);
    sn_storage_release(blob.storage);
    return result;
}
