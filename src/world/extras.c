/* Allocating what only some characters need. */
#include "base/hash.h"
#include "world/world.h"

#include <string.h>

static sinew_allocator *allocator_of(const sn_character *character) {
    return &sn_world_of(&character->instance)->allocator;
}

sinew_result sn_need_extras(sn_character *character, sinew_error *error) {
    if (!character->extras)
        character->extras = sinew_allocate(allocator_of(character), 1, sizeof(sn_extras));
    return character->extras ? SINEW_OK : FAIL_MEMORY(error);
}

sinew_result sn_need_pose(sn_character *character, uint32_t which, sinew_error *error) {
    if (which != SN_SHOWN) TRY(sn_need_pose(character, SN_SHOWN, error));
    TRY(sn_need_extras(character, error));
    sn_extras *extras = character->extras;
    if (extras->poses[which]) return SINEW_OK;
    const sinew_mesh *mesh = character->instance.mesh;
    size_t size = sinew_pose_bytes(mesh);
    /* The memory is aligned already, so the pose lies at its start. */
    sinew_pose *pose =
        sinew_pose_init(mesh, sinew_allocate(allocator_of(character), size, 1), size);
    if (!pose) return FAIL_MEMORY(error);
    if (which != SN_SHOWN) {
        sn_pose_copy(pose, extras->poses[SN_SHOWN]);
    } else if (character->evaluated && !sn_is_follower(character)) {
        sn_peek(character,
                (sinew_evaluation){.local = pose,
                                   .bones = sn_bones_at(character, character->front->lod)});
    } else if (character->front->revision && !sn_is_follower(character)) {
        /* Its plan has moved on from what it shows. */
        sn_pose_from_output(character, pose);
    }
    extras->poses[which] = pose;
    return SINEW_OK;
}

void sn_mark_stale(sn_character *character) {
    sn_seat_of(character)->stale = sn_world_of(&character->instance)->any_stale = true;
}

static sinew_result remake_lods(sinew_world *world, sn_character *character, sinew_error *error) {
    uint64_t wanted = character->settings.pin_changes;
    for (uint32_t seat = character->first_follower; seat;
         seat = world->seats[seat - 1].character->next_follower) {
        const sn_character *follower = world->seats[seat - 1].character;
        uint64_t words[] = {follower->kit->mesh->hash, follower->settings.pin_changes,
                            follower->settings.pin_changes ? world->seats[seat - 1].born : 0};
        wanted += sn_hash(follower->kit->graph->hash, words, sizeof words);
    }
    if (wanted) wanted = sn_hash(character->instance.graph->hash, &wanted, sizeof wanted) | 1;
    if (wanted == (character->extras ? character->extras->lods_made_for : 0)) return SINEW_OK;
    TRY(sn_need_extras(character, error));
    sn_lods lods = {{NULL}};
    if (wanted)
        TRY(sn_lods_make(&lods, character->instance.graph, character->instance.mesh, character,
                         error));
    sn_lods_release(&character->extras->lods);
    character->extras->lods = lods;
    character->extras->lods_made_for = wanted;

    return SINEW_OK;
}

static sinew_result outfit(sinew_world *world, const sn_seat *seat, sinew_error *error) {
    sn_character *character = seat->character;
    const sn_view *view = &character->instance.state->view;
    TRY(remake_lods(world, character, error));
    if (character->settings.keeps_pose || sn_is_follower(character))
        TRY(sn_need_pose(character, SN_SHOWN, error));
    if (view->interpolate || view->granted_interpolation || seat->interpolates ||
        character->kit->interpolates)
        TRY(sn_need_pose(character, SN_TARGET, error));
    for (uint32_t which = SN_BEFORE; character->settings.between_ticks && which <= SN_BLENDED;
         which++)
        TRY(sn_need_pose(character, which, error));
    if (!world->double_buffered || character->back) return SINEW_OK;
    character->back = character->spare =
        sinew_allocate(&world->allocator, character->kit->output_size, 1);
    return character->back ? SINEW_OK : FAIL_MEMORY(error);
}

sinew_result sn_outfit_stale(sinew_world *world, sinew_error *error) {
    if (!world->any_stale && !world->links_are_stale) return SINEW_OK;
    sn_job_join(world);
    TRY(sn_link_followers(world, error));
    for (uint32_t i = 0; i < world->seat_count; i++) {
        sn_seat *seat = &world->seats[i];
        if (seat->stale && seat->character) TRY(outfit(world, seat, error));
        seat->stale = false;
    }
    world->any_stale = false;
    return SINEW_OK;
}

void sn_extras_free(sinew_world *world, sn_extras *extras) {
    if (!extras) return;
    for (int i = 0; i < SN_KEPT_POSES; i++) sinew_free(&world->allocator, extras->poses[i]);
    sn_lods_release(&extras->lods);
    sn_packets_release(extras->packets);
    sinew_free(&world->allocator, extras->leader_bones);
    sinew_free(&world->allocator, extras);
}
