/* One set of checks serves both a caller's descriptor and the contents of a pack. */
#include "base/maths.h"
#include "rig/bones.h"
#include "rig/geometry.h"

enum { MAX_JOINTS = 65535 };

/* `items` may be NULL. */
static sinew_result check_finite(const void *items, uint32_t count, size_t width, const char *what,
                                 sinew_error *error) {
    size_t bad = items ? sn_first_not_finite(items, count * width) / width : count;
    if (bad == count) return SINEW_OK;
    return FAIL(error, BAD_DATA, "%s[%u] is not finite", what, (uint32_t)bad);
}

static sinew_result check_index(uint32_t index, uint32_t count, const char *what,
                                sinew_error *error) {
    if (index < count) return SINEW_OK;
    return FAIL(error, BAD_DATA, "there is no %s %d; the mesh has %u", what, (int32_t)index, count);
}

static sinew_result check_skin(const sinew_skin *skin, uint32_t bone_count, sinew_error *error) {
    REQUIRE_DESC(skin, error);
    if (skin->joint_count == 0) return FAIL(error, BAD_DATA, "it has no joints");
    if (skin->joint_count > MAX_JOINTS) {
        return FAIL(error, LIMIT, "%u joints are over the limit of %d", skin->joint_count,
                    MAX_JOINTS);
    }
    REQUIRE(skin->bones, error);
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        TRY_AT(check_index((uint32_t)skin->bones[i].index, bone_count, "bone", error), error,
               "joint %u", i);
    }
    return check_finite(skin->inverse_binds, skin->joint_count, 12, "inverse_binds", error);
}

static sinew_result check_target(const sinew_morph_target *target, uint32_t vertex_count,
                                 uint32_t morph_count, sinew_error *error) {
    REQUIRE_DESC(target, error);
    TRY(check_index(target->morph, morph_count, "morph", error));
    if ((uint64_t)target->first_vertex + target->vertex_count > vertex_count)
        return FAIL(error, BAD_DATA, "it runs past the surface's %u vertices", vertex_count);
    REQUIRE_ARRAY(target->positions, target->vertex_count, error);
    TRY(check_finite(target->positions, target->vertex_count, 3, "positions", error));
    return check_finite(target->normals, target->vertex_count, 3, "normals", error);
}

static sinew_result check_influences(const sinew_surface *surface, uint32_t joint_count,
                                     bool stored, sinew_error *error) {
    size_t each = surface->influence_count;
    if (each == 0 || surface->vertex_count == 0) return SINEW_OK;
    REQUIRE(surface->joints, error);
    REQUIRE(surface->weights, error);
    TRY(check_finite(surface->weights, surface->vertex_count, each, "weights of vertex", error));
    for (size_t i = 0; i < surface->vertex_count * each; i++) {
        if (surface->joints[i] < joint_count || !(stored || surface->weights[i] > 0)) continue;
        return FAIL(error, BAD_DATA, "vertex %u follows joint %u, but the skin has %u",
                    (uint32_t)(i / each), surface->joints[i], joint_count);
    }
    return SINEW_OK;
}

static sinew_result check_indices(const sinew_surface *surface, sinew_error *error) {
    REQUIRE_ARRAY(surface->indices, surface->index_count, error);
    if (surface->index_count % 3)
        return FAIL(error, BAD_DATA, "%u indices are not whole triangles", surface->index_count);
    for (uint32_t i = 0; i < surface->index_count; i++) {
        if (surface->indices[i] < surface->vertex_count) continue;
        return FAIL(error, BAD_DATA, "indices[%u] is %u, but there are %u vertices", i,
                    surface->indices[i], surface->vertex_count);
    }
    return SINEW_OK;
}

static sinew_result check_surface(const sinew_surface *surface, const sinew_mesh_desc *desc,
                                  bool stored, sinew_error *error) {
    REQUIRE_DESC(surface, error);
    TRY(check_index(surface->skin, desc->skin_count, "skin", error));
    if (desc->material_count)
        TRY(check_index(surface->material, desc->material_count, "material", error));
    uint32_t count = surface->vertex_count;
    REQUIRE_ARRAY(surface->positions, count, error);
    TRY(check_finite(surface->positions, count, 3, "positions", error));
    TRY(check_finite(surface->normals, count, 3, "normals", error));
    TRY(check_finite(surface->uvs, count, 2, "uvs", error));
    TRY(check_finite(surface->colors, count, 4, "colors", error));
    TRY(check_indices(surface, error));
    TRY(check_influences(surface, desc->skins[surface->skin].joint_count, stored, error));
    REQUIRE_ARRAY(surface->morph_targets, surface->morph_target_count, error);
    for (uint32_t i = 0; i < surface->morph_target_count; i++) {
        TRY_AT(check_target(&surface->morph_targets[i], count, desc->morph_count, error), error,
               "morph target %u", i);
    }
    return SINEW_OK;
}

static sinew_result check_material(const sinew_material *material, uint32_t image_count,
                                   sinew_error *error) {
    REQUIRE_DESC(material, error);
    if (material->textured) TRY(check_index(material->image, image_count, "image", error));
    if (material->alpha_mode > SINEW_ALPHA_BLEND || material->wrap_u > SINEW_WRAP_MIRROR ||
        material->wrap_v > SINEW_WRAP_MIRROR)
        return FAIL(error, BAD_DATA, "its alpha mode or wrap mode is unknown");
    if (!isfinite(material->alpha_cutoff))
        return FAIL(error, BAD_DATA, "alpha_cutoff is not finite");
    return check_finite(material->base_color, 4, 1, "base_color", error);
}

static sinew_result check_image(const sinew_image *image, sinew_error *error) {
    REQUIRE_DESC(image, error);
    REQUIRE_ARRAY(image->bytes, image->size, error);
    return SINEW_OK;
}

sinew_result sn_geometry_check(const sinew_mesh_desc *desc, bool stored, sinew_error *error) {
    REQUIRE_ARRAY(desc->skins, desc->skin_count, error);
    REQUIRE_ARRAY(desc->surfaces, desc->surface_count, error);
    REQUIRE_ARRAY(desc->materials, desc->material_count, error);
    REQUIRE_ARRAY(desc->images, desc->image_count, error);
    for (uint32_t i = 0; i < desc->skin_count; i++)
        TRY_AT(check_skin(&desc->skins[i], desc->bone_count, error), error, "skin %u", i);
    for (uint32_t i = 0; i < desc->surface_count; i++) {
        const sinew_surface *surface = &desc->surfaces[i];
        TRY_AT(check_surface(surface, desc, stored, error), error, "surface %u \"%s\"", i,
               surface->name ? surface->name : "");
    }
    for (uint32_t i = 0; i < desc->material_count; i++) {
        TRY_AT(check_material(&desc->materials[i], desc->image_count, error), error, "material %u",
               i);
    }
    for (uint32_t i = 0; i < desc->image_count; i++)
        TRY_AT(check_image(&desc->images[i], error), error, "image %u", i);
    return SINEW_OK;
}
