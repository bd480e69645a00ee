/* The part of a save that only decides the picture: histories, snapshots, kept poses and the
 * output. */
#include "world/save.h"

#include <string.h>

enum { SAVED_POSES = SN_BLENDED };

typedef struct pose_header {
    float share;
    uint8_t kept; /* A bit for each of the extras' poses. */
    uint8_t lod, has_target, wants_pose, settled, snaps, blended, evaluated;
    uint8_t unused[4];
} pose_header;

/* With no bytes, it only adds up the sizes. */
typedef struct ferry {
    uint8_t *bytes;
    size_t size;
    bool restores;
} ferry;

static void carry(ferry *f, void *own, size_t size) {
    if (f->bytes && own)
        memcpy(f->restores ? own : f->bytes + f->size, f->restores ? f->bytes + f->size : own,
               size);
    f->size += size;
}

/* Bytes may have been forged, so it restores only the bits that can be set. */
static void carry_bits(ferry *f, void *own, size_t size, uint8_t bits) {
    carry(f, own, size);
    for (size_t i = 0; f->restores && f->bytes && own && i < size; i++) ((uint8_t *)own)[i] &= bits;
}

static void carry_pose(ferry *f, const sinew_mesh *mesh, sinew_pose *pose) {
    carry(f, pose ? pose->locals.groups : NULL, sn_mesh_group_count(mesh) * sizeof(sn_group));
    carry_bits(f, pose ? pose->locals.live : NULL, sn_mesh_group_count(mesh), SN_ALL_CHANNELS);
    carry(f, pose ? pose->curves.values : NULL, mesh->curve_count * sizeof(float));
    carry_bits(f, pose ? pose->curves.present : NULL, mesh->curve_count, true);
}

static size_t carry_all(const sn_character *character, uint8_t *bytes, bool restores,
                        uint8_t kept) {
    const sn_instance *instance = &character->instance;
    ferry f = {bytes, sizeof(pose_header), restores};
    carry_bits(&f, sn_pins_of(character), instance->mesh->bones.count, true);
    carry(&f, instance->history, instance->history_offsets[instance->graph->historian_count]);
    for (uint32_t i = 0; i < sn_snapshot_places(instance->graph); i++)
        carry_pose(&f, instance->mesh, instance->snapshots[i]);
    for (int i = 0; i < SAVED_POSES; i++) {
        if (kept >> i & 1)
            carry_pose(&f, instance->mesh, bytes ? character->extras->poses[i] : NULL);
    }
    if (kept) {
        sn_values overrides =
            bytes ? character->extras->poses[SN_SHOWN]->overrides : (sn_values){0};
        carry(&f, overrides.values, instance->mesh->morph_count * sizeof(float));
        carry_bits(&f, overrides.present, instance->mesh->morph_count, true);
    }
    /* In the middle of a frame, the pose that goes with the state is the one not yet published. */
    const sn_output *output =
        bytes && sn_seat_of(character)->wrote ? character->back : character->front;
    const sn_kit *kit = character->kit;
    carry(&f, sn_matrices_of(output), kit->present - sizeof *output);
    carry_bits(&f, sn_output_part(output, kit->present), kit->lanes - kit->present, true);
    carry(&f, sn_lanes_of(character, output), kit->output_size - kit->lanes);
    return f.size;
}

static uint8_t kept_poses(const sn_character *character) {
    uint8_t kept = 0;
    for (int i = 0; character->extras && i < SAVED_POSES; i++)
        kept |= (uint8_t)((character->extras->poses[i] != NULL) << i);
    return kept;
}

size_t sn_saved_pose_size(const sn_character *character) {
    return carry_all(character, NULL, false, kept_poses(character));
}

void sn_save_poses(sn_character *character, uint8_t *bytes) {
    const sn_extras *extras = character->extras;
    pose_header header = {
        character->share,
        kept_poses(character),
        (uint8_t)(sn_seat_of(character)->wrote ? character->back : character->front)->lod,

        extras && extras->has_target,
        character->wants_pose,
        character->settled,
        character->snaps,
        extras && extras->blended,
        character->evaluated,
        {0}};
    memcpy(bytes, &header, sizeof header);
    if (character->instance.graph->snapshots.count) sn_hold_pose(character);
    carry_all(character, bytes, false, header.kept);
}

static bool fits(const sn_character *character, const sinew_save *save, pose_header *header) {
    if (save->pose_size < sizeof *header || save->mesh_hash != character->instance.mesh->hash)
        return false;
    memcpy(header, save->poses, sizeof *header);
    return carry_all(character, NULL, true, header->kept) == save->pose_size;
}

sinew_result sn_make_room_for_poses(sn_character *character, const sinew_save *save,
                                    sinew_error *error) {
    pose_header header;
    for (uint32_t i = 0; fits(character, save, &header) && i < SAVED_POSES; i++) {
        if (header.kept >> i & 1) TRY(sn_need_pose(character, i, error));
    }
    return SINEW_OK;
}

void sn_restore_poses(sn_character *character, const sinew_save *save) {
    const sn_instance *instance = &character->instance;
    sn_extras *extras = character->extras;
    pose_header header;
    if (!fits(character, save, &header) || (header.kept & ~kept_poses(character))) {
        if (instance->graph->historian_count)
            memset(instance->history, 0,
                   instance->history_offsets[instance->graph->historian_count]);
        if (extras) extras->has_target = false;
        character->wants_pose = true;
        character->evaluated = character->holds_pose = false;
        return;
    }
    sn_publish(character);
    if (memcmp(sn_pins_of(character), save->poses + sizeof header, instance->mesh->bones.count) !=
        0) {
        character->settings.pin_changes++;
        sn_world_of(instance)->links_are_stale |= sn_is_follower(character);
        sn_mark_stale(character);
    }
    carry_all(character, save->poses, true, header.kept);
    character->front->revision++;
    character->holds_pose = instance->graph->snapshots.count;
    character->front->lod = sn_min_u32(header.lod, instance->graph->lods.count - 1);
    character->share = (float)sn_clamp(header.share, 0, 1);
    character->wants_pose = header.wants_pose;
    character->settled = header.settled;
    character->snaps = header.snaps;
    character->evaluated = header.evaluated;
    character->skin_is_stale = character->settings.skin_buffer != NULL;
    if (!extras) return;
    extras->has_target = header.has_target;
    extras->blended = false;

    /* It came to keep a local pose only after the save was made. */
    if (extras->poses[SN_SHOWN] && !header.kept) {
        sn_pose_from_output(character, extras->poses[SN_SHOWN]);
        memset(extras->poses[SN_SHOWN]->overrides.present, 0, instance->mesh->morph_count);
    }
    if (header.blended && header.kept) sn_publish_kept(character, SN_SHOWN);
}
