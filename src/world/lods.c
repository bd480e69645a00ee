/* The bones and curves that each level of detail needs. */
#include "world/world.h"

#include <string.h>

static int32_t bone_in(const sinew_mesh *mesh, const sinew_list *bones, uint32_t index) {
    return sinew_mesh_from_skeleton(mesh, ((const sinew_skeleton_bone *)bones->items)[index]).index;
}

static void set_bones(bool *flags, const sinew_mesh *mesh, const sinew_list *bones) {
    for (uint32_t i = 0; bones->items && i < bones->count; i++) {
        if (bone_in(mesh, bones, i) != SINEW_NONE) flags[bone_in(mesh, bones, i)] = true;
    }
}

static bool has_bone(const sinew_bone_set *set, int32_t bone) {
    return bone != SINEW_NONE && (!set || set->from_mesh[bone] != SINEW_NONE);
}

bool sn_curve_is_dropped(const sinew_graph *graph, const sinew_mesh *mesh,
                         const sinew_bone_set *set, uint32_t lod, const char *name) {
    int32_t index =
        sn_names_find(&SN_NAMES(graph->curve_lods.names, graph->curve_lods.count), name);
    if (index == SINEW_NONE) return false;
    const sn_curve_lod *rule = (const sn_curve_lod *)graph->curve_lods.items + index;
    bool animated = !rule->bones.count;
    for (uint32_t i = 0; i < rule->bones.count; i++)
        animated |= has_bone(set, bone_in(mesh, &rule->bones, i));
    return !animated || (int32_t)lod > rule->max_lod;
}

static void add_followers_bones(const sn_character *leader, uint32_t lod, bool *required) {
    const sn_seat *seats = sn_world_of(&leader->instance)->seats;
    for (uint32_t seat = leader->first_follower; seat;
         seat = seats[seat - 1].character->next_follower) {
        const sn_character *follower = seats[seat - 1].character;
        const sinew_bone_set *own =
            follower->kit->lods.sets[sn_min_u32(lod, follower->instance.graph->lods.count - 1)];
        for (int32_t i = 0; i < (int32_t)follower->instance.mesh->bones.count; i++) {
            int32_t bone = follower->extras->leader_bones[i];
            if (bone != SINEW_NONE && (has_bone(own, i) || sn_pins_of(follower)[i]))
                required[bone] = true;
        }
    }
}

static sinew_result make_set(const sinew_graph *graph, const sinew_mesh *mesh,
                             const sn_character *character, uint32_t index, sn_arena *scratch,
                             const sinew_bone_set **out, sinew_error *error) {
    const sn_lod *lod = (const sn_lod *)graph->lods.items + index;
    uint32_t count = 0, bone_count = mesh->bones.count;
    sinew_mesh_bone *list;
    bool *required, *dropped;
    ALLOCATE(list, scratch, bone_count, error);
    ALLOCATE(required, scratch, bone_count, error);
    ALLOCATE(dropped, scratch, bone_count, error);
    if (!lod->bones.items)
        TRY(sn_mark_reaching_bones(mesh, (float)lod->detail, required, scratch, error));
    set_bones(required, mesh, &lod->bones);
    set_bones(dropped, mesh, &lod->without);
    for (uint32_t i = 1; i < bone_count; i++) {
        dropped[i] |= dropped[mesh->bones.items[i].parent];
        required[i] = (required[i] && !dropped[i]) || (character && sn_pins_of(character)[i]);
    }
    set_bones(required, mesh, &graph->physics_bones);
    if (character) add_followers_bones(character, index, required);
    for (uint32_t i = 0; i < bone_count; i++) {
        if (required[i]) list[count++].index = (int32_t)i;
    }
    sinew_bone_set *set;
    TRY(sinew_bone_set_create(mesh, list, count, &set, error));
    *out = set;
    for (uint32_t i = 0; i < mesh->curve_count; i++) {
        if (!sn_curve_is_dropped(graph, mesh, set, index, mesh->curves[i].name)) continue;
        if (!set->dropped_curves)
            ALLOCATE(set->dropped_curves, &set->asset.arena, mesh->curve_count, error);
        set->dropped_curves[i] = true;
    }
    if (set->count < bone_count || set->dropped_curves) return SINEW_OK;
    sinew_bone_set_release(set);
    *out = NULL;
    return SINEW_OK;
}

sinew_result sn_lods_make(sn_lods *lods, const sinew_graph *graph, const sinew_mesh *mesh,
                          const sn_character *character, sinew_error *error) {
    sn_work work = sn_work_begin(sn_asset_allocator(mesh));
    sinew_result result = SINEW_OK;
    for (uint32_t i = 0; !result && i < graph->lods.count; i++)
        result = make_set(graph, mesh, character, i, &work.scratch, &lods->sets[i], error);
    if (result) sn_lods_release(lods);
    return sn_work_end(&work, result);
}

void sn_lods_release(sn_lods *lods) {
    for (int i = 0; i < SINEW_MAX_LODS; i++) sinew_bone_set_release(lods->sets[i]);
    memset((void *)lods, 0, sizeof *lods);
}

sinew_result sinew_character_pin_bone(sinew_character character, const char *bone, bool pinned,
                                      sinew_error *error) {
    CHARACTER(own, character, error);
    const sn_names *names = &own->instance.mesh->bones.names;
    int32_t index = sn_names_find(names, bone);
    if (index == SINEW_NONE) return sn_names_missing(names, "bone", bone, error);
    if (sn_pins_of(own)[index] == pinned) return SINEW_OK;
    sn_pins_of(own)[index] = pinned;
    own->settings.pin_changes++;
    character.world->links_are_stale |= sn_is_follower(own);
    sn_mark_stale(own);
    RECORD(own, "pin", "sn", bone, (double)pinned);
    return SINEW_OK;
}

const sinew_bone_set *sinew_character_bones(sinew_character character) {
    sn_character *own;
    if (sn_character_get(character, &own, NULL)) return NULL;
    sn_outfit_stale(character.world, NULL);
    return sn_bones_at(own, own->instance.state->view.lod);
}
