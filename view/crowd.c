#include "crowd.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_POSED = 1000, MOST_MATRICES = 65536 };

typedef struct sv_member {
    sinew_character character;
    sinew_vec3 position;
    uint32_t lod;
    float distance; /* Squared. Infinite with another mesh. */
} member;

static int compare_distances(const void *first, const void *second) {
    const member *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

sv_crowd sv_gather_crowd(const sinew_view *view, const sinew_mesh *mesh) {
    sv_crowd crowd = {.members = calloc(view->crowd_count + 1, sizeof(member))};
    uint32_t joints = sinew_mesh_joint_count(mesh), most = joints ? MOST_MATRICES / joints : 0;
    sinew_vec3 eye = view->wishes.camera;
    for (uint32_t i = 0; crowd.members && i < view->crowd_count; i++) {
        const sinew_mesh *own = sinew_character_mesh(view->crowd[i]);
        if (!own || sv_same_character(view->crowd[i], sv_selected(view)->character)) continue;
        sinew_vec3 at = sinew_character_placement(view->crowd[i]).translation;
        float x = at.x - eye.x, y = at.y - eye.y, z = at.z - eye.z;
        member m = {view->crowd[i], at, sinew_character_get_activity(view->crowd[i]).lod,
                    sinew_mesh_hash(own) == sinew_mesh_hash(mesh) ? x * x + y * y + z * z
                                                                  : INFINITY};
        crowd.posed += isfinite(m.distance) && crowd.posed < most && crowd.posed < MOST_POSED;
        crowd.lods[m.lod % SINEW_MAX_LODS]++;
        crowd.members[crowd.count++] = m;
    }
    if (crowd.posed < crowd.count)
        qsort(crowd.members, crowd.count, sizeof(member), compare_distances);
    return crowd;
}

json_t *sv_describe_crowd(const sv_crowd *crowd) {
    if (!crowd->count) return json_null();
    uint32_t levels = SINEW_MAX_LODS;
    while (levels > 1 && !crowd->lods[levels - 1]) levels--;
    json_t *lods = json_array();
    for (uint32_t i = 0; i < levels; i++) sv_append(lods, json_integer(crowd->lods[i]));
    return json_pack("{si si so}", "count", (int)crowd->count, "posed", (int)crowd->posed, "lods",
                     lods);
}

static sinew_matrix *write_skin(sinew_character character, sinew_matrix *skin) {
    const sinew_mesh *mesh = sinew_character_mesh(character);
    sinew_matrix place = sinew_matrix_from_transform(sinew_character_placement(character));
    sinew_matrix *end = skin + sinew_mesh_joint_count(mesh);
    sinew_skin_matrices(mesh, SINEW_ALL_SKINS, sinew_character_matrices(character), skin, NULL);
    for (; skin < end; skin++) *skin = sinew_matrix_multiply(&place, skin);
    return end;
}

void sv_write_crowd(const sv_crowd *crowd, float *markers, sinew_matrix *skins) {
    for (uint32_t i = 0; i < crowd->count; i++) {
        const member *m = &crowd->members[i];
        *markers++ = m->position.x;
        *markers++ = m->position.y;
        *markers++ = m->position.z;
        *markers++ = (float)m->lod;
        if (i < crowd->posed) skins = write_skin(m->character, skins);
    }
}
