/* Checks a clip's blob, so that sampling it needs no checks. */
#include "clip/format.h"

uint32_t sn_format_frame_bytes(uint32_t format, uint32_t channel) {
    if (format >= SN_FORMAT_PACKED) return 0;
    uint32_t key_bytes = format == SN_FORMAT_FLOAT ? 4 : format > SN_FORMAT_CONSTANT ? 2 : 0;
    return key_bytes * sn_channel_width(channel) * SN_LANES;
}

uint32_t sn_format_constant_bytes(uint32_t format, uint32_t channel) {
    if (format >= SN_FORMAT_PACKED) return sizeof(sn_packing);
    bool ranged = format == SN_FORMAT_LINE16 && channel != SN_ROTATION;
    uint32_t rows = format == SN_FORMAT_CONSTANT ? sn_channel_width(channel) : ranged ? 6 : 0;
    return rows * SN_LANES * (uint32_t)sizeof(float);
}

static sinew_result open_header(sinew_clip *clip, sinew_error *error) {
    const sn_blob *blob = &clip->asset.blob;
    const sn_clip_header *header = sn_blob_array(blob, SECTION_HEADER, 0, 1, sizeof *header);
    if (!header) return FAIL(error, BAD_DATA, "it has no header");
    if (header->flags & ~(uint32_t)(SN_CLIP_ADDITIVE | SN_CLIP_COMPRESSED | SN_CLIP_COMPACT))
        return FAIL(error, UNSUPPORTED, "it uses a feature of a later version of sinew");
    if (header->skeleton_hash != sinew_skeleton_hash(clip->skeleton))
        return FAIL(error, BAD_DATA, "it is stored with another skeleton than its own");
    if (!(header->duration >= 0 && header->duration <= FLT_MAX))
        return FAIL(error, BAD_DATA, "the duration %g is not a length of time", header->duration);
    bool has_frames = header->grid.frame_count != 0;
    bool agrees = header->flags & SN_CLIP_COMPACT
                      ? has_frames && header->segment_shift <= SN_MOST_SEGMENT_SHIFT
                      : has_frames == (header->frame_bytes != 0);
    if (!sn_grid_is_sound(&header->grid) || !agrees)
        return FAIL(error, BAD_DATA, "its frames are inconsistent");
    clip->header = *header;
    clip->name = sn_blob_string(blob, header->name);
    clip->bone_count = clip->skeleton->bones.count;
    clip->base = sn_clip_is_additive(clip) ? clip->skeleton->identity : clip->skeleton->reference;
    clip->ground =
        sn_blob_array(blob, SECTION_GROUND, 0, clip->bone_count, sizeof(sinew_transform));
    clip->lengths = sn_blob_array(blob, SECTION_LENGTHS, 0, clip->skeleton->group_count,
                                  sizeof(float[SN_LANES]));
    if (!clip->lengths) clip->lengths = clip->skeleton->lengths;
    return SINEW_OK;
}

static bool packing_fits(const sn_packing *packing, uint32_t keys, uint32_t frame_bytes) {
    bool fits = true;
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t lane = 0; lane < SN_LANES; lane++) {
            fits &= packing->offsets[i][lane] <= SN_PACKED_WINDOW - 4 &&
                    keys + packing->starts[i][lane / 4] <= frame_bytes;
        }
    }
    return fits;
}

static sinew_result open_entry(sinew_clip *clip, sn_entry entry, sn_clip_segment segment,
                               uint32_t group, uint32_t channel, sinew_error *error) {
    uint32_t format = sn_entry_format(entry), keys = sn_entry_keys(entry);
    bool turns = format == SN_FORMAT_ARC16 || format == SN_FORMAT_NARROW;
    if (format >= SN_FORMAT_COUNT || (turns && channel != SN_ROTATION))
        return FAIL(error, UNSUPPORTED, "key format %u needs a later version of sinew", format);
    uint32_t bytes = sn_format_frame_bytes(format, channel);
    const void *constants = sn_blob_array(&clip->asset.blob, SECTION_CONSTANTS, entry.constants,
                                          sn_format_constant_bytes(format, channel), 1);
    bool fits = constants && keys + bytes <= segment.frame_bytes;
    if (format >= SN_FORMAT_PACKED) {
        fits = fits && clip->segments && packing_fits(constants, keys, segment.frame_bytes);
    } else if (format > SN_FORMAT_CONSTANT) {
        fits &= (keys | segment.frames | segment.frame_bytes) % 4 == 0;
    } else {
        fits &= !clip->moving[group].channels[channel];
    }
    if (!fits) return FAIL(error, BAD_DATA, "the keys of group %u are out of range", group);
    if (format != SN_FORMAT_BASE) clip->live[group] |= (uint8_t)(1u << channel);
    clip->has_arcs |= channel == SN_ROTATION && format >= SN_FORMAT_ARC16;
    return SINEW_OK;
}

static sinew_result open_segment(sinew_clip *clip, uint32_t index, sinew_error *error) {
    const sn_clip_header *header = &clip->header;
    sn_clip_segment segment = {0, header->frame_bytes};
    uint64_t end = (uint64_t)header->grid.frame_count * header->frame_bytes;
    if (clip->segments) {
        segment = clip->segments[index];
        uint64_t frames = sn_segment_frame_count(&header->grid, header->segment_shift, index);
        end = segment.frames + frames * segment.frame_bytes + SN_PACKED_WINDOW;
    }
    if (!sn_blob_array(&clip->asset.blob, SECTION_FRAMES, 0, end, 1))
        return FAIL(error, BAD_DATA, "a section is too short");
    uint32_t count = clip->skeleton->group_count * SN_CHANNELS;
    const sn_entry *entries = clip->entries + (size_t)index * count;
    for (uint32_t i = 0; i < count; i++)
        TRY(open_entry(clip, entries[i], segment, i / SN_CHANNELS, i % SN_CHANNELS, error));
    return SINEW_OK;
}

static sinew_result open_grid(sinew_clip *clip, sinew_error *error) {
    const sn_blob *blob = &clip->asset.blob;
    uint32_t groups = clip->skeleton->group_count;
    bool compact = clip->header.flags & SN_CLIP_COMPACT;
    uint32_t count = compact ? sn_segment_count(&clip->header.grid, clip->header.segment_shift) : 1;
    clip->entries = sn_blob_array(blob, SECTION_ENTRIES, 0, (uint64_t)count * groups,
                                  sizeof(sn_entry[SN_CHANNELS]));
    clip->present = sn_blob_array(blob, SECTION_PRESENT, 0, groups, sizeof(sn_lane_bits));
    clip->moving = sn_blob_array(blob, SECTION_MOVING, 0, groups, sizeof(sn_lane_bits));
    clip->constants = sn_blob_array(blob, SECTION_CONSTANTS, 0, 0, 1);
    clip->frames = sn_blob_array(blob, SECTION_FRAMES, 0, 0, 1);
    if (compact)
        clip->segments = sn_blob_array(blob, SECTION_SEGMENTS, 0, count, sizeof(sn_clip_segment));
    if (!clip->entries || !clip->present || !clip->moving || (compact && !clip->segments))
        return FAIL(error, BAD_DATA, "a section is too short");
    const uint8_t *table = (const uint8_t *)clip->entries;
    clip->table_bytes = count == 1 && clip->frames > table ? (uint32_t)(clip->frames - table) : 0;
    for (uint32_t i = 0; i < count; i++) TRY(open_segment(clip, i, error));
    return SINEW_OK;
}

static sinew_result open_track(const sinew_clip *clip, const track_record *record,
                               sinew_track *track, sinew_error *error) {
    const sn_blob *blob = &clip->asset.blob;
    *track = (sinew_track){.channel = record->channel,
                           .interpolation = record->interpolation,
                           .key_count = record->key_count,
                           .frame_time = record->frame_time};
    track->name = record->channel == SINEW_CHANNEL_CURVE
                      ? sn_blob_string(blob, record->target)
                      : sn_bones_get(&clip->skeleton->bones, (int32_t)record->target).name;
    track->values = sn_blob_array(blob, SECTION_KEYS, record->values, record->key_count,
                                  sn_track_stride(track) * sizeof(float));
    if (record->times != EVEN_TIMES)
        track->times = sn_blob_array(blob, SECTION_KEYS, record->times, record->key_count, 4);
    if (!track->values || (record->times != EVEN_TIMES && !track->times))
        return FAIL(error, BAD_DATA, "its keys run past the end");
    return sn_track_check(track, error);
}

static sinew_result open_tracks(sinew_clip *clip, sinew_error *error) {
    sn_arena *arena = &clip->asset.arena;
    const track_record *records =
        sn_blob_section(&clip->asset.blob, SECTION_TRACKS, sizeof *records, &clip->track_count);
    /* Even for none, as loops add to these pointers. */
    ALLOCATE(clip->tracks, arena, clip->track_count, error);
    ALLOCATE(clip->track_slots, arena, clip->track_count, error);
    ALLOCATE(clip->curve_ids, arena, clip->track_count, error);
    uint64_t value_bytes = 0;
    for (uint32_t i = 0, curves = 0; i < clip->track_count; i++) {
        sinew_track *track = &clip->tracks[i];
        TRY_AT(open_track(clip, &records[i], track, error), error, "track %u", i);
        /* Tracks share no values, which keeps these checks linear in the blob's size. */
        value_bytes += track->key_count * sn_track_stride(track) * sizeof(float);
        bool sound = value_bytes <= clip->asset.blob.size;
        if (track->channel == SINEW_CHANNEL_CURVE) {
            clip->curve_ids[curves] = sn_name_id(track->name);
            sound &= curves == 0 || clip->curve_ids[curves - 1] < clip->curve_ids[curves];
            curves++;
        } else {
            uint32_t slot = clip->track_slots[i] = clip->skeleton->slots[records[i].target];
            clip->live[slot / SN_LANES] |= (uint8_t)(1u << track->channel);
            sound &= clip->bone_track_count++ == i;
        }
        if (!sound) return FAIL(error, BAD_DATA, "track %u is out of order or overlaps another", i);
    }
    return SINEW_OK;
}

static sinew_result open_clip(sinew_clip *clip, sinew_error *error) {
    TRY(open_header(clip, error));
    TRY(open_grid(clip, error));
    return open_tracks(clip, error);
}

sinew_result sn_clip_open(const sn_blob *blob, const sinew_skeleton *skeleton, sinew_clip **out,
                          sinew_error *error) {
    sinew_clip *clip =
        sn_asset_create_on(blob, sizeof *clip + sn_channel_bits_size(skeleton->group_count));
    if (!clip) return FAIL_MEMORY(error);
    clip->skeleton = sinew_skeleton_retain(skeleton);
    sinew_result result = open_clip(clip, error);
    if (result) sinew_clip_release(clip);
    *out = result ? NULL : clip;
    return result;
}
