#include "mirror.h"

#include "text.h"

static bool has_pairs(const sinew_mirror *mirror, const sinew_mesh *mesh) {
    for (int32_t bone = 0; bone < (int32_t)sinew_mesh_bone_count(mesh); bone++) {
        int32_t other = sinew_mirror_bone(mirror, (sinew_mesh_bone){bone}).index;
        if (other != bone && other != SINEW_NONE) return true;
    }
    return false;
}

static sinew_result replace_clips(cli_asset *asset, const sinew_mirror *mirror,
                                  sinew_error *error) {
    if (!has_pairs(mirror, asset->mesh)) {
        sinew_error note;
        sinew_error_set(&note, SINEW_OK,
                        "%s: --mirror: no two bones are named as left and right, so none swap",
                        asset->path);
        cli_warn(note.message, NULL);
    }
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        sinew_clip *mirrored;
        TRY(sinew_clip_mirror(asset->clips[i], mirror, NULL, &mirrored, error));
        sinew_clip_release(asset->clips[i]);
        asset->clips[i] = mirrored;
    }
    return SINEW_OK;
}

sinew_result cli_mirror_clips(cli_asset *asset, sinew_error *error) {
    if (asset->clip_count == 0) {
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "%s: --mirror: there is no clip",
                               asset->path);
    }
    sinew_mirror *mirror = NULL;
    sinew_result result = sinew_mirror_create(asset->mesh, NULL, &mirror, error);
    if (!result) result = replace_clips(asset, mirror, error);
    if (result) sinew_error_prefix(error, "%s: --mirror", asset->path);
    sinew_mirror_destroy(mirror);
    return result;
}
