#include "rig/binding.h"

#include "base/maths.h"
#include "rig/groups.h"

typedef struct binder {
    sn_binding *binding;
    const sinew_skeleton *skeleton;
    const sn_bones *bones;
    sn_arena *arena;
} binder;

static sinew_result match_names(const binder *b, sinew_error *error) {
    const sn_bones *all = &b->skeleton->bones;
    int32_t *to, *from;
    ALLOCATE(to, b->arena, b->bones->count, error);
    ALLOCATE(from, b->arena, all->count, error);
    for (uint32_t i = 0; i < all->count; i++) from[i] = SINEW_NONE;
    for (uint32_t i = 0; i < b->bones->count; i++) {
        const sinew_bone *bone = &b->bones->items[i];
        to[i] = sn_names_find(&all->names, bone->name);
        if (to[i] == SINEW_NONE || all->items[to[i]].parent != (i ? to[bone->parent] : SINEW_NONE))
            return FAIL(error, MISMATCH, "bone \"%s\" is not in the skeleton", bone->name);
        from[to[i]] = (int32_t)i;
    }
    b->binding->to_skeleton = to;
    b->binding->from_skeleton = from;
    return SINEW_OK;
}

static uint32_t slot_of(const binder *b, int32_t bone) {
    return b->skeleton->slots[b->binding->to_skeleton[bone]];
}

/* Hands out places as a compiler does registers: a matrix holds one until its last child is done.
 */
static sinew_result assign_places(const binder *b, sn_step *steps, sn_arena *scratch,
                                  sinew_error *error) {
    sn_hierarchy *hierarchy = &b->binding->hierarchy;
    int16_t *free_places, *children_left;
    ALLOCATE(free_places, scratch, b->bones->count, error);
    ALLOCATE(children_left, scratch, b->bones->count, error);
    for (uint32_t i = 1; i < b->bones->count; i++) children_left[b->bones->items[i].parent]++;

    uint32_t free_count = 0;
    for (sn_step *step = steps; step < steps + hierarchy->slot_count; step++) {
        if (step->bone == SINEW_NONE) continue;
        if (step->parent != SINEW_NONE) {
            step->parent_place = steps[slot_of(b, step->parent)].place;
            if (--children_left[step->parent] == 0) free_places[free_count++] = step->parent_place;
        }
        if (children_left[step->bone] == 0) continue;
        if (free_count == 0) free_places[free_count++] = (int16_t)hierarchy->place_count++;
        step->place = free_places[--free_count];
    }
    return SINEW_OK;
}

static sinew_result order_steps(const binder *b, sinew_error *error) {
    sn_hierarchy *hierarchy = &b->binding->hierarchy;
    uint32_t group_count = hierarchy->group_count = b->skeleton->group_count;
    sn_step *steps;
    uint8_t *wanted;
    ALLOCATE(steps, b->arena, group_count * SN_LANES, error);
    ALLOCATE(wanted, b->arena, sn_channel_bits_size(group_count), error);
    ALLOCATE(b->binding->pose_entries, b->arena, group_count * SN_CHANNELS, error);
    for (uint32_t slot = 0; slot < group_count * SN_LANES; slot++)
        steps[slot] = (sn_step){SINEW_NONE, SINEW_NONE, SINEW_NONE, SINEW_NONE};
    for (uint32_t i = 0; i < b->bones->count; i++) {
        uint32_t slot = slot_of(b, (int32_t)i);
        steps[slot].bone = (int16_t)i;
        steps[slot].parent = (int16_t)b->bones->items[i].parent;
        wanted[slot / SN_LANES] = SN_ALL_CHANNELS;
        hierarchy->slot_count = sn_max_u32(hierarchy->slot_count, slot + 1);
    }
    hierarchy->steps = steps;
    b->binding->wanted = wanted;
    sn_work work = sn_work_begin(&b->arena->allocator);
    return sn_work_end(&work, assign_places(b, steps, &work.scratch, error));
}

static sinew_result place_rest_pose(const binder *b, sinew_error *error) {
    sn_hierarchy *hierarchy = &b->binding->hierarchy;
    sn_group *rest;
    sinew_matrix *matrices;
    uint8_t *scaled;
    ALLOCATE(rest, b->arena, hierarchy->group_count, error);
    ALLOCATE(matrices, b->arena, hierarchy->group_count * SN_LANES, error);
    ALLOCATE(scaled, b->arena, hierarchy->group_count, error);
    memcpy(rest, b->skeleton->reference, hierarchy->group_count * sizeof *rest);
    for (uint32_t i = 0; i < b->bones->count; i++) {
        uint32_t slot = slot_of(b, (int32_t)i);
        sinew_transform reference = sn_transform_without_dust(b->bones->items[i].reference);
        sn_write_transform(rest, slot, reference);
        matrices[slot] = sinew_matrix_from_transform(reference);
        if (reference.scale.x != 1 || reference.scale.y != 1 || reference.scale.z != 1)
            scaled[slot / SN_LANES] |= sn_lane_bit(slot);
    }
    hierarchy->rest = rest;
    hierarchy->rest_matrices = matrices;
    hierarchy->scaled = scaled;
    return SINEW_OK;
}

static uint8_t differing_channels(const binder *b, uint32_t slot) {
    unsigned differs = 0;
    for (uint32_t channel = 0; channel < SN_CHANNELS; channel++) {
        float own[4], skeletons[4];
        sn_read_channel(b->binding->hierarchy.rest, slot, channel, own);
        sn_read_channel(b->skeleton->reference, slot, channel, skeletons);
        for (uint32_t i = 0; i < sn_channel_width(channel); i++)
            differs |= (unsigned)(own[i] != skeletons[i]) << channel;
    }
    return (uint8_t)differs;
}

static sinew_result compare_proportions(const binder *b, sinew_error *error) {
    uint32_t group_count = b->skeleton->group_count;
    sn_lane_bits *from_clip;
    uint8_t *sampled, *differs, *scaled;
    float *lengths;
    ALLOCATE(from_clip, b->arena, group_count, error);
    ALLOCATE(sampled, b->arena, sn_channel_bits_size(group_count), error);
    ALLOCATE(differs, b->arena, sn_channel_bits_size(group_count), error);
    ALLOCATE(scaled, b->arena, group_count, error);
    ALLOCATE(lengths, b->arena, group_count * SN_LANES, error);

    bool plain = true;
    for (uint32_t i = 0; i < b->bones->count; i++) {
        const sinew_bone *bone = &b->bones->items[i];

        uint32_t slot = slot_of(b, (int32_t)i), group = slot / SN_LANES;
        uint8_t channels = bone->translation_mode == SINEW_TRANSLATION_REFERENCE
                               ? SN_ROTATION_BIT | SN_SCALE_BIT
                               : SN_ALL_CHANNELS;
        for (uint32_t channel = 0; channel < SN_CHANNELS; channel++) {
            if (channels >> channel & 1) from_clip[group].channels[channel] |= sn_lane_bit(slot);
        }
        sampled[group] |= channels;
        differs[group] |= channels & differing_channels(b, slot);
        lengths[slot] = sn_bone_length(bone);
        if (bone->translation_mode == SINEW_TRANSLATION_SCALED) {
            scaled[group] |= sn_lane_bit(slot);
            differs[group] |= SN_TRANSLATION_BIT;
        }
        plain &= !differs[group] && channels == SN_ALL_CHANNELS;
    }
    b->binding->plain = plain;
    b->binding->proportions = (sn_proportions){from_clip, sampled, differs, scaled, lengths};
    return SINEW_OK;
}

sinew_result sn_binding_init(sn_binding *binding, const sinew_skeleton *skeleton,
                             const sn_bones *bones, sn_arena *arena, sinew_error *error) {
    const binder b = {binding, skeleton, bones, arena};
    TRY(match_names(&b, error));
    TRY(order_steps(&b, error));
    TRY(place_rest_pose(&b, error));
    return compare_proportions(&b, error);
}
