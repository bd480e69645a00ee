#include "rig/mesh.h"

sinew_mesh *sinew_mesh_retain(const sinew_mesh *mesh) {
    return sn_asset_retain(mesh);
}

void sinew_mesh_release(const sinew_mesh *mesh) {
    if (!sn_asset_drop(mesh)) return;
    sinew_skeleton_release(mesh->skeleton);
    sn_geometry_release(mesh->geometry);
    sn_asset_free(mesh);
}

const sinew_skeleton *sinew_mesh_skeleton(const sinew_mesh *mesh) {
    return mesh->skeleton;
}

uint64_t sinew_mesh_hash(const sinew_mesh *mesh) {
    return mesh->hash;
}

float sinew_mesh_size(const sinew_mesh *mesh) {
    return mesh->size;
}

uint32_t sinew_mesh_bone_count(const sinew_mesh *mesh) {
    return mesh->bones.count;
}

sinew_mesh_bone sinew_mesh_find_bone(const sinew_mesh *mesh, const char *name) {
    return (sinew_mesh_bone){sn_names_find(&mesh->bones.names, name)};
}

sinew_bone sinew_mesh_get_bone(const sinew_mesh *mesh, sinew_mesh_bone bone) {
    return sn_bones_get(&mesh->bones, bone.index);
}

sinew_skeleton_bone sinew_mesh_to_skeleton(const sinew_mesh *mesh, sinew_mesh_bone bone) {
    return (sinew_skeleton_bone){
        sn_map_index(mesh->binding.to_skeleton, mesh->bones.count, bone.index)};
}

sinew_mesh_bone sinew_mesh_from_skeleton(const sinew_mesh *mesh, sinew_skeleton_bone bone) {
    return (sinew_mesh_bone){
        sn_map_index(mesh->binding.from_skeleton, mesh->skeleton->bones.count, bone.index)};
}

uint32_t sinew_mesh_socket_count(const sinew_mesh *mesh) {
    return mesh->socket_count;
}

int32_t sinew_mesh_find_socket(const sinew_mesh *mesh, const char *name) {
    return sn_names_find(&mesh->socket_names, name);
}

sinew_socket sinew_mesh_get_socket(const sinew_mesh *mesh, int32_t socket) {
    if (sn_index_below(socket, mesh->socket_count)) return mesh->sockets[socket];
    return (sinew_socket){.bone = {SINEW_NONE}, .offset = sinew_transform_identity()};
}

uint32_t sinew_mesh_morph_count(const sinew_mesh *mesh) {
    return mesh->morph_count;
}

int32_t sinew_mesh_find_morph(const sinew_mesh *mesh, const char *name) {
    int32_t curve = sinew_mesh_find_curve(mesh, name);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        if ((int32_t)mesh->morph_curves[i] == curve) return (int32_t)i;
    }
    return SINEW_NONE;
}

sinew_morph sinew_mesh_get_morph(const sinew_mesh *mesh, int32_t morph) {
    return sn_index_below(morph, mesh->morph_count) ? mesh->morphs[morph] : (sinew_morph){0};
}

uint32_t sinew_mesh_curve_count(const sinew_mesh *mesh) {
    return mesh->curve_count;
}

int32_t sinew_mesh_find_curve(const sinew_mesh *mesh, const char *name) {
    return sn_names_find(&mesh->curve_names, name);
}

sinew_curve sinew_mesh_get_curve(const sinew_mesh *mesh, int32_t curve) {
    return sn_index_below(curve, mesh->curve_count) ? mesh->curves[curve] : (sinew_curve){0};
}

uint32_t sinew_mesh_skin_count(const sinew_mesh *mesh) {
    return mesh->geometry->skin_count;
}

uint32_t sinew_mesh_joint_count(const sinew_mesh *mesh) {
    return mesh->geometry->joint_count;
}

sinew_skin sinew_mesh_get_skin(const sinew_mesh *mesh, uint32_t skin) {
    return skin < mesh->geometry->skin_count ? mesh->geometry->skins[skin] : (sinew_skin){0};
}

uint32_t sinew_mesh_surface_count(const sinew_mesh *mesh) {
    return mesh->geometry->surface_count;
}

sinew_surface sinew_mesh_get_surface(const sinew_mesh *mesh, uint32_t surface) {
    const sn_geometry *geometry = mesh->geometry;
    return surface < geometry->surface_count ? geometry->surfaces[surface] : (sinew_surface){0};
}

uint32_t sinew_mesh_material_count(const sinew_mesh *mesh) {
    return mesh->geometry->material_count;
}

sinew_material sinew_mesh_get_material(const sinew_mesh *mesh, uint32_t material) {
    const sn_geometry *geometry = mesh->geometry;
    return material < geometry->material_count ? geometry->materials[material]
                                               : (sinew_material){0};
}

uint32_t sinew_mesh_image_count(const sinew_mesh *mesh) {
    return mesh->geometry->image_count;
}

sinew_image sinew_mesh_get_image(const sinew_mesh *mesh, uint32_t image) {
    return image < mesh->geometry->image_count ? mesh->geometry->images[image] : (sinew_image){0};
}
