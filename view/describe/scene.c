#include "describe.h"
#include "geometry.h"

#include <stdlib.h>

static json_t *bones_of(const sinew_mesh *mesh) {
    json_t *bones = json_array();
    for (int32_t i = 0; i < (int32_t)sinew_mesh_bone_count(mesh); i++) {
        sinew_bone bone = sinew_mesh_get_bone(mesh, (sinew_mesh_bone){i});
        sv_append(bones, json_pack("{so si sI}", "name", sv_text(bone.name), "parent", bone.parent,
                                   "node", (json_int_t)bone.tag - 1));
    }
    return bones;
}

static json_t *sockets_of(const sinew_mesh *mesh) {
    json_t *sockets = json_array();
    for (int32_t i = 0; i < (int32_t)sinew_mesh_socket_count(mesh); i++) {
        sinew_socket socket = sinew_mesh_get_socket(mesh, i);
        sv_append(sockets,
                  json_pack("{so si}", "name", sv_text(socket.name), "bone", socket.bone.index));
    }
    return sockets;
}

static json_t *morphs_of(const sinew_mesh *mesh) {
    json_t *morphs = json_array();
    for (int32_t i = 0; i < (int32_t)sinew_mesh_morph_count(mesh); i++)
        sv_append(morphs, sv_text(sinew_mesh_get_morph(mesh, i).name));
    return morphs;
}

static json_t *materials_of(const sinew_mesh *mesh) {
    static const char *const wraps[] = {"repeat", "clamp", "mirror"};
    static const char *const alphas[] = {"opaque", "mask", "blend"};
    json_t *materials = json_array();
    for (uint32_t i = 0; i < sinew_mesh_material_count(mesh); i++) {
        sinew_material m = sinew_mesh_get_material(mesh, i);
        sv_append(materials,
                  json_pack("{so so si s[ss] ss so sb}", "name", sv_text(m.name), "color",
                            sv_floats(m.base_color, 4), "image", m.textured ? (int)m.image : -1,
                            "wrap", wraps[m.wrap_u % 3], wraps[m.wrap_v % 3], "alpha",
                            alphas[m.alpha_mode % 3], "cutoff", sv_number(m.alpha_cutoff),
                            "doubleSided", m.double_sided));
    }
    return materials;
}

static json_t *images_of(const sinew_mesh *mesh, uint32_t id) {
    json_t *images = json_array();
    for (uint32_t i = 0; i < sinew_mesh_image_count(mesh); i++) {
        sinew_image image = sinew_mesh_get_image(mesh, i);
        json_t *url =
            sv_image_type(image) ? json_sprintf("/scenes/%u/images/%u", id, i) : json_null();
        sv_append(images, json_pack("{so so}", "name", sv_text(image.name), "url", url));
    }
    return images;
}

static json_t *avatar_of(const sinew_mesh *mesh) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    if (!avatar) return json_null();
    return json_pack("{so so so}", "title", sv_text(avatar->title), "authors",
                     sv_text(avatar->authors), "licence", sv_text(avatar->licence));
}

static json_t *forward_of(const sinew_mesh *mesh) {
    sinew_vec3 forward = {0, 0, 1};
    sinew_humanoid *humanoid;
    if (!sinew_humanoid_create(mesh, NULL, &humanoid, NULL))
        forward = sinew_quat_rotate(sinew_humanoid_facing(humanoid), forward);
    sinew_humanoid_release(humanoid);
    return sv_vector(forward);
}

static json_t *bounds_at_rest(const sinew_mesh *mesh) {
    sinew_matrix *model = calloc(sinew_mesh_bone_count(mesh), sizeof *model);
    sinew_pose *pose = NULL;
    json_t *box = NULL;
    if (model && !sinew_pose_create(mesh, &pose, NULL)) {
        sinew_pose_to_model(pose, model);
        box = sv_box(sinew_mesh_bounds(mesh, model, NULL));
    }
    sinew_pose_destroy(pose);
    free(model);
    return box;
}

json_t *sv_describe_scene(const sinew_mesh *mesh, uint32_t id) {
    return json_pack("{ss si so so so so so so si so so so so so}", "type", "scene", "id", (int)id,
                     "geometry", json_sprintf("/scenes/%u/geometry", id), "size",
                     sv_number(sinew_mesh_size(mesh)), "bounds", bounds_at_rest(mesh), "bones",
                     bones_of(mesh), "sockets", sockets_of(mesh), "morphs", morphs_of(mesh),
                     "joints", (int)sinew_mesh_joint_count(mesh), "surfaces",
                     sv_describe_surfaces(mesh), "materials", materials_of(mesh), "images",
                     images_of(mesh, id), "avatar", avatar_of(mesh), "forward", forward_of(mesh));
}
