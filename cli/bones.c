#include "bones.h"

const char *cli_bone_name(const sinew_mesh *mesh, const char *name) {
    int32_t human = sinew_find_human_bone(name);
    if (human == SINEW_NONE || sinew_mesh_find_bone(mesh, name).index != SINEW_NONE ||
        sinew_mesh_find_socket(mesh, name) != SINEW_NONE)
        return name;
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    sinew_mesh_bone guessed[SINEW_HUMAN_BONES];
    const sinew_mesh_bone *bones = avatar && avatar->human_bones ? avatar->human_bones : guessed;
    if (bones == guessed && sinew_mesh_guess_human_bones(mesh, guessed, NULL)) return name;
    return bones[human].index == SINEW_NONE ? name : sinew_mesh_get_bone(mesh, bones[human]).name;
}
