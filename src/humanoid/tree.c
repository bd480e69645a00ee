/* A whole Rigify rig scatters its DEF- bones, which move the skin, among its controls. Each hangs
 * from the ORG- twin of its true parent, so the body is put together from those. */
#include "humanoid/tree.h"

#include <string.h>

enum { PREFIX = 4, LEAST_TWINS = 12, UNSEEN = 0, WAITING = -1 };

static bool is_deforming(const sinew_mesh *mesh, int32_t bone) {
    return strncmp(mesh->bones.items[bone].name, "DEF-", PREFIX) == 0;
}

static int32_t twin_of(const sinew_mesh *mesh, int32_t bone) {
    const char *own = mesh->bones.items[bone].name;
    char name[128] = "DEF-";
    size_t length = strlen(own);
    if (strncmp(own, "ORG-", PREFIX) != 0 || length >= sizeof name) return SINEW_NONE;
    memcpy(name + PREFIX, own + PREFIX, length - PREFIX + 1);
    return sn_names_find(&mesh->bones.names, name);
}

static int32_t true_parent(const sinew_mesh *mesh, int32_t bone) {
    for (int32_t up = mesh->bones.items[bone].parent; up > 0; up = mesh->bones.items[up].parent) {
        int32_t found = is_deforming(mesh, up) ? up : twin_of(mesh, up);
        if (found != SINEW_NONE && found != bone) return found;
    }
    return 0;
}

sinew_result sn_find_tree(const sinew_mesh *mesh, sn_arena *scratch, sn_branch **tree,
                          int32_t *count, sinew_error *error) {
    sn_branch *branches;
    ALLOCATE(branches, scratch, mesh->bones.count, error);
    *tree = branches;
    *count = (int32_t)mesh->bones.count;
    int32_t twins = 0, *places, *stack;
    for (int32_t i = 0; i < *count; i++) {
        branches[i] = (sn_branch){i, mesh->bones.items[i].parent};
        twins += twin_of(mesh, i) != SINEW_NONE;
    }
    if (twins < LEAST_TWINS) return SINEW_OK;

    ALLOCATE(places, scratch, mesh->bones.count, error);
    ALLOCATE(stack, scratch, mesh->bones.count, error);
    *count = 1;
    for (int32_t i = 1; i < (int32_t)mesh->bones.count; i++) {
        if (!is_deforming(mesh, i)) continue;
        int32_t depth = 0, at = i;
        for (; at > 0 && places[at] == UNSEEN; at = true_parent(mesh, at)) {
            places[at] = WAITING;
            stack[depth++] = at;
        }
        /* A loop is hung from the root. */
        for (int32_t parent = places[at] == WAITING ? 0 : places[at]; depth-- > 0;) {
            branches[*count] = (sn_branch){stack[depth], parent};
            parent = places[stack[depth]] = (*count)++;
        }
    }
    return SINEW_OK;
}
