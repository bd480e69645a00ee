/* Characters that take their pose from another: whole, as a follower, or as an input to their
 * graph. */
#include "pose/curves.h"
#include "rig/groups.h"
#include "rig/skinning.h"
#include "world/world.h"

#include <sinew/compose.h>

static sn_character *leader_of(const sn_character *character) {
    return sn_character_of((sinew_character){sn_world_of(&character->instance),
                                             character->settings.leader_index,
                                             character->settings.leader_generation});
}

/* NULL if one of the chain has been destroyed. */
static sn_character *top_of(sn_character *character) {
    while (character && sn_is_follower(character)) character = leader_of(character);
    return character;
}

static sinew_result map_to(sn_character *follower, const sinew_mesh *leader, sinew_error *error) {
    const sinew_mesh *mesh = follower->instance.mesh;
    TRY(sn_need_pose(follower, SN_SHOWN, error));
    sn_extras *extras = follower->extras;
    if (extras->leader_bones && extras->leader_mesh == leader->hash) return SINEW_OK;
    if (!extras->leader_bones)
        extras->leader_bones =
            sinew_allocate(&sn_world_of(&follower->instance)->allocator,
                           (size_t)mesh->bones.count + mesh->curve_count, sizeof(int32_t));
    if (!extras->leader_bones) return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < mesh->bones.count; i++)
        extras->leader_bones[i] = sinew_mesh_find_bone(leader, mesh->bones.items[i].name).index;
    for (uint32_t i = 0; i < mesh->curve_count; i++)
        extras->leader_bones[mesh->bones.count + i] =
            sinew_mesh_find_curve(leader, mesh->curves[i].name);
    extras->leader_mesh = leader->hash;
    return SINEW_OK;
}

sinew_result sn_link_followers(sinew_world *world, sinew_error *error) {
    if (!world->links_are_stale) return SINEW_OK;
    world->follower_count = 0;
    for (uint32_t i = 0; i < world->seat_count; i++) {
        sn_character *character = world->seats[i].character;
        if (character && character->first_follower) sn_mark_stale(character);
        if (character)
            character->top = character->first_follower = character->next_follower =
                character->seen = 0;
    }
    for (uint32_t i = 0; i < world->seat_count; i++) {
        sn_character *follower = world->seats[i].character,
                     *top = follower && sn_is_follower(follower) ? top_of(follower) : NULL;
        if (!top) continue;
        TRY(map_to(follower, top->instance.mesh, error));
        TRY(sn_world_reserve(world, &world->followers, &world->follower_capacity,
                             world->follower_count + 1, sizeof(sn_ranked), error));
        world->followers[world->follower_count++].index = i;
        follower->snaps |= follower->extras->leader_born != sn_seat_of(top)->born;
        follower->extras->leader_born = sn_seat_of(top)->born;
        follower->top = top->instance.seat + 1;
        follower->next_follower = top->first_follower;
        top->first_follower = i + 1;
        sn_mark_stale(top);
    }
    world->links_are_stale = false;
    return SINEW_OK;
}

void sn_show_followers(sinew_world *world) {
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < world->follower_count; i++) {
            const sn_seat *seat = &world->seats[world->followers[i].index];
            sn_character *top = world->seats[seat->character->top - 1].character;
            sn_view *view = &seat->character->instance.state->view;
            view->dark = view->hidden && view->when_hidden != SINEW_HIDDEN_EVALUATE;
            sn_extras *extras = seat->character->extras;
            seat->character->snaps |= extras->leader_teleports != top->settings.teleports;
            extras->leader_teleports = top->settings.teleports;
            top->seen = pass && (top->seen || !seat->hidden);
        }
    }
}

static void copy_curves(sn_character *follower, const sn_character *top) {
    const sinew_mesh *mesh = follower->instance.mesh;
    const int32_t *theirs = follower->extras->leader_bones + mesh->bones.count;
    sinew_pose *pose = follower->extras->poses[SN_SHOWN];
    for (uint32_t i = 0; i < mesh->curve_count; i++) {
        const char *name = mesh->curves[i].name;
        pose->curves.values[i] = 0;
        if (theirs[i] != SINEW_NONE) {
            pose->curves.values[i] =
                ((const float *)sn_output_part(top->front, top->kit->curves))[theirs[i]];
            pose->curves.present[i] =
                ((const bool *)sn_output_part(top->front, top->kit->present))[theirs[i]];
        } else {
            pose->curves.present[i] =
                !sn_curve_is_dropped(top->instance.graph, top->instance.mesh,
                                     sn_bones_at(top, top->front->lod), top->front->lod, name) &&
                sn_plan_curve(top->instance.ops, top->instance.op_count, NULL, name,
                              &pose->curves.values[i]);
        }
    }
    memcpy(sn_output_part(follower->front, follower->kit->curves), pose->curves.values,
           mesh->curve_count * sizeof(float));
    memcpy(sn_output_part(follower->front, follower->kit->present), pose->curves.present,
           mesh->curve_count);
    sinew_pose_morph_weights(pose, sn_output_part(follower->front, follower->kit->morphs));
}

static void copy_bones(sn_character *follower, const sn_character *top) {
    const sinew_mesh *mesh = follower->instance.mesh;
    sinew_matrix *matrices = sn_matrices_of(follower->front);
    uint8_t *lanes =
        memset(sn_lanes_of(follower, follower->front), SN_ALL_LANES, sn_mesh_group_count(mesh));
    for (int32_t i = 0; i < (int32_t)mesh->bones.count; i++) {
        sinew_mesh_bone theirs = {follower->extras->leader_bones[i]};
        uint32_t slot = sn_mesh_slot(mesh, (sinew_mesh_bone){i});
        if (theirs.index != SINEW_NONE) {
            matrices[i] = sn_matrices_of(top->front)[theirs.index];
            if (!sn_has_lane(sn_lanes_of(top, top->front),
                             sn_mesh_slot(top->instance.mesh, theirs)))
                lanes[slot / SN_LANES] &= (uint8_t)~sn_lane_bit(slot);
            continue;
        }
        matrices[i] = mesh->binding.hierarchy.rest_matrices[slot];
        if (i)
            matrices[i] =
                sinew_matrix_multiply(&matrices[mesh->bones.items[i].parent], &matrices[i]);
    }
}

void sn_refresh_skin(sn_character *character, const sn_kernels *kernels) {
    if (character->skin_is_stale)
        sn_all_skin_matrices(kernels, character->instance.mesh, sn_matrices_of(character->front),
                             character->settings.skin_buffer);
    character->skin_is_stale = false;
}

void sn_copy_leader(sn_character *follower, const sn_kernels *kernels) {
    const sn_view *view = &follower->instance.state->view;
    const sn_character *top = sn_world_of(&follower->instance)->seats[follower->top - 1].character;
    sn_extras *extras = follower->extras;
    bool dark = view->dark;
    follower->snaps |= dark || extras->leader_cuts != top->front->cuts;
    if (!dark && (follower->snaps || extras->leader_revision != top->front->revision)) {
        copy_bones(follower, top);
        copy_curves(follower, top);
        *follower->front =
            (sn_output){follower->front->revision + 1, follower->front->cuts + follower->snaps,
                        sn_min_u32(top->front->lod, follower->instance.graph->lods.count - 1)};
        extras->leader_revision = top->front->revision;
        extras->leader_cuts = top->front->cuts;
        follower->snaps = false;
        follower->skin_is_stale = follower->settings.skin_buffer != NULL;
    }
    sn_refresh_skin(follower, kernels);
}

void sn_update_followers_of(sn_character *character) {
    sinew_world *world = sn_world_of(&character->instance);
    if (!character->top && !character->first_follower) return;
    sn_job_join(world);
    uint64_t mode = sinew_float_mode_enter();
    const sn_kernels *kernels = sn_callers_hands(world).worker->kernels;
    if (character->top) sn_copy_leader(character, kernels);
    for (uint32_t seat = character->first_follower; seat;
         seat = world->seats[seat - 1].character->next_follower)
        sn_copy_leader(world->seats[seat - 1].character, kernels);
    sinew_float_mode_leave(mode);
}

sinew_result sinew_character_follow(sinew_character character, sinew_character leader,
                                    sinew_error *error) {
    CHARACTER(own, character, error);
    TRY(sn_world_get(character.world, error));
    sn_character *other = NULL;
    if (leader.world && leader.world != character.world)
        return FAIL(error, MISMATCH, "the leader is in another world");
    if (leader.world) TRY_AT(sn_character_get(leader, &other, error), error, "the leader");
    for (const sn_character *link = other; link; link = leader_of(link)) {
        if (link == own)
            return FAIL(error, INVALID_ARGUMENT, "that would make a cycle of followers");
    }
    bool was_follower = sn_is_follower(own);
    sn_publish(own);
    own->settings.leader_index = other ? leader.index : 0;
    own->settings.leader_generation = other ? leader.generation : 0;
    own->snaps = character.world->links_are_stale = true;
    sn_seat_of(own)->ran = false;
    sn_seat_of(own)->follows = other;
    return was_follower == sn_is_follower(own) ? SINEW_OK : sinew_character_reset(character, error);
}

sinew_result sinew_character_set_pose_source(sinew_character character, const char *source,
                                             sinew_character other, sinew_error *error) {
    CHARACTER(own, character, error);
    sn_names names =
        SN_NAMES(own->instance.graph->snapshots.names, own->instance.graph->snapshots.count);
    if (sn_names_find(&names, source) == SINEW_NONE)
        return sn_names_missing(&names, "source", source, error);
    sn_character *giver;
    if (other.world && other.world != character.world)
        return FAIL(error, MISMATCH, "the other character is in another world");
    if (other.world) TRY_AT(sn_character_get(other, &giver, error), error, "the other character");
    if (!own->settings.sources)
        own->settings.sources =
            sinew_allocate(&character.world->allocator, SN_MOST_SOURCES, sizeof(sn_pose_source));
    if (!own->settings.sources) return FAIL_MEMORY(error);
    sn_pose_source *place = NULL;
    for (sn_pose_source *entry = own->settings.sources;
         entry < own->settings.sources + SN_MOST_SOURCES; entry++) {
        if (entry->name == sinew_id_of(source) || (!place && !sn_character_of(entry->character)))
            place = entry;
    }
    if (!place)
        return FAIL(error, LIMIT, "a character has at most %d pose sources", SN_MOST_SOURCES);
    *place = (sn_pose_source){sinew_id_of(source), other};
    if (other.world && (giver = top_of(sn_character_of(other)))) {
        giver->settings.keeps_pose = true;
        sn_mark_stale(giver);
    }
    sn_seat_of(own)->attended = character.world->any_attended = true;
    return SINEW_OK;
}

static void copy_by_name(sinew_pose *to, const sinew_pose *from) {
    const sinew_mesh *mesh = to->mesh;
    if (mesh->hash == from->mesh->hash) {
        sn_pose_copy(to, from);
        return;
    }
    sinew_pose_reset(to);
    for (int32_t i = 0; i < (int32_t)mesh->bones.count; i++) {
        sinew_mesh_bone theirs = sinew_mesh_find_bone(from->mesh, mesh->bones.items[i].name);
        if (theirs.index != SINEW_NONE)
            sinew_pose_set_local(to, (sinew_mesh_bone){i}, sinew_pose_get_local(from, theirs),
                                 NULL);
    }
    for (uint32_t i = 0; i < mesh->curve_count; i++)
        to->curves.present[i] = sinew_pose_get_curve(
            from, sinew_mesh_find_curve(from->mesh, mesh->curves[i].name), &to->curves.values[i]);
}

void sn_copy_pose_sources(sn_character *character) {
    const sn_interned *names = &character->instance.graph->snapshots;
    for (const sn_pose_source *source = character->settings.sources;
         source < character->settings.sources + SN_MOST_SOURCES; source++) {
        sn_character *giver = top_of(sn_character_of(source->character));
        if (giver && !giver->settings.keeps_pose) {
            giver->settings.keeps_pose = true;
            sn_mark_stale(giver);
        }
        /* What was drawn between ticks must not reach the simulation. */
        const sn_extras *extras = giver ? giver->extras : NULL;
        const sinew_pose *pose = !extras               ? NULL
                                 : extras->has_physics ? sn_shown_pose(giver)
                                                       : extras->poses[SN_SHOWN];
        for (uint32_t i = 0; pose && i < names->count; i++) {
            if (sinew_id_of(names->names[i]) == source->name)
                copy_by_name(character->instance.snapshots[i], pose);
        }
    }
}
