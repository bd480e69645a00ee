/* Bits for each field, from the true error at the probes.
 *
 * Every field first gets one allowance, the largest that keeps the target. Few of them are then at
 * their limit, so bits are taken away one by one wherever the bones below can bear it. */
#include "clip/compress/segment.h"

#include "rig/groups.h"

enum {
    MOST_ALLOWANCES = 40,
    MOST_PASSES = 8,
    /* Trying a field costs as much as the bones below it, which for a long chain would be the
     * square of its length. Such bones are few among the rest, so they keep their first widths. */
    LARGEST_TRIED_BRANCH = 128
};

typedef struct search {
    sn_segment_draft *segment;
    const sinew_skeleton *skeleton;
    double squared_target;
    uint32_t *order, *sizes; /* The bones depth first; and per bone, how many its branch has. */
    sn_placed *trial;        /* Per bone. */

    /* Per frame and bone. */
    sn_probes *exact;
    sinew_transform *stored;
    sn_placed *placed;
} search;

/* Parents come before their children, so each child takes the next free part of its parent's. */
static void order_bones(search *s, uint32_t *next_free) {
    const sinew_bone *bones = s->skeleton->bones.items;
    for (uint32_t bone = s->skeleton->bones.count; bone-- > 0;) {
        s->sizes[bone]++;
        if (bone) s->sizes[bones[bone].parent] += s->sizes[bone];
    }
    for (uint32_t bone = 0; bone < s->skeleton->bones.count; bone++) {
        uint32_t place = bone ? next_free[bones[bone].parent] : 0;
        if (bone) next_free[bones[bone].parent] += s->sizes[bone];
        s->order[place] = bone;
        next_free[bone] = place + 1;
    }
}

static sinew_transform stored_at(const search *s, uint32_t bone, uint32_t frame) {
    float rows[SN_ROWS];
    for (uint32_t channel = 0; channel < SN_CHANNELS; channel++) {
        sn_segment_value(s->segment, s->skeleton->slots[bone] * SN_CHANNELS + channel, frame,
                         rows + sn_channel_row(channel));
    }
    sinew_transform transform;
    memcpy(&transform, rows, sizeof transform);
    return transform;
}

/* Places every bone with the present widths. Unless `whole`, it stops at the first that fails. */
static bool place_all(search *s, bool whole) {
    uint32_t count = s->skeleton->bones.count;
    for (uint32_t frame = 0; frame < s->segment->count; frame++) {
        size_t row = (size_t)frame * count;
        for (uint32_t bone = 0; bone < count; bone++) {
            int32_t parent = s->skeleton->bones.items[bone].parent;
            s->stored[row + bone] = stored_at(s, bone, frame);
            sn_place_bone(s->segment->compressor, bone, s->stored[row + bone],
                          bone ? s->placed + row + parent : NULL, &s->placed[row + bone]);
            if (!whole &&
                sn_probe_error(&s->exact[row + bone], &s->placed[row + bone]) > s->squared_target)
                return false;
        }
    }
    return true;
}

/* Whether the branch that starts at order[start] keeps the target, now that its top has changed. */
static bool branch_holds(const search *s, uint32_t start) {
    uint32_t top = s->order[start];
    for (uint32_t frame = 0; frame < s->segment->count; frame++) {
        size_t row = (size_t)frame * s->skeleton->bones.count;
        for (uint32_t i = 0; i < s->sizes[top]; i++) {
            uint32_t bone = s->order[start + i];
            int32_t parent = s->skeleton->bones.items[bone].parent;
            const sn_placed *above = i ? s->trial + parent : bone ? s->placed + row + parent : NULL;
            sn_place_bone(s->segment->compressor, bone,
                          i ? s->stored[row + bone] : stored_at(s, bone, frame), above,
                          &s->trial[bone]);
            if (sn_probe_error(&s->exact[row + bone], &s->trial[bone]) > s->squared_target)
                return false;
        }
    }
    return true;
}

static bool narrow_bone(search *s, uint32_t start) {
    uint32_t bone = s->order[start];
    sn_fields *lanes = &s->segment->fields[s->skeleton->slots[bone] * SN_CHANNELS];
    bool any = false;
    for (uint32_t i = 0; i < SN_CHANNELS * 3; i++) {
        sn_field *field = &lanes[i / 3].items[i % 3];
        if (field->width == 0 || field->settled) continue;
        field->width--;
        field->settled = !branch_holds(s, start);
        field->width += field->settled;
        any |= !field->settled;
    }
    for (uint32_t frame = 0; any && frame < s->segment->count; frame++)
        s->stored[(size_t)frame * s->skeleton->bones.count + bone] = stored_at(s, bone, frame);
    return any;
}

/* From the leaves up, so that the bones above the one being tried are still where they were put. */
static bool narrow_all(search *s) {
    place_all(s, true);
    bool any = false;
    for (uint32_t i = s->skeleton->bones.count; i-- > 0;) {
        if (s->sizes[s->order[i]] <= LARGEST_TRIED_BRANCH) any |= narrow_bone(s, i);
    }
    return any;
}

static sinew_result choose(sn_segment_draft *segment, double target, sn_arena *scratch,
                           sinew_error *error) {
    search s = {segment, segment->compressor->source->skeleton, .squared_target = target * target};
    size_t bones = s.skeleton->bones.count;
    uint32_t *next_free;
    ALLOCATE(next_free, scratch, bones, error);
    ALLOCATE(s.order, scratch, bones, error);
    ALLOCATE(s.sizes, scratch, bones, error);
    ALLOCATE(s.trial, scratch, bones, error);
    ALLOCATE(s.exact, scratch, bones * segment->count, error);
    ALLOCATE(s.stored, scratch, bones * segment->count, error);
    ALLOCATE(s.placed, scratch, bones * segment->count, error);
    order_bones(&s, next_free);
    for (size_t frame = 0; frame < segment->count; frame++) {
        const sn_group *pose = segment->poses + frame * s.skeleton->group_count;
        for (uint32_t bone = 0; bone < bones; bone++)
            sn_place_probes(segment->compressor, bone,
                            sn_read_transform(pose, s.skeleton->slots[bone]),
                            s.exact + frame * bones);
    }

    double allowance = target;
    for (int i = 0; i < MOST_ALLOWANCES; i++) {
        sn_segment_allow(segment, allowance);
        if (place_all(&s, false)) break;
        allowance *= 0.8;
    }
    for (int pass = 0; pass < MOST_PASSES && narrow_all(&s);) pass++;
    return SINEW_OK;
}

sinew_result sn_segment_choose_widths(sn_segment_draft *s, double target, sinew_error *error) {
    sn_work work = sn_work_begin(&s->compressor->scratch->allocator);
    return sn_work_end(&work, choose(s, target, &work.scratch, error));
}
