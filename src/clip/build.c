#include "base/hash.h"
#include "clip/format.h"
#include "rig/groups.h"

enum { REMEMBERED_TIMES = 16 };

typedef struct builder {
    sn_blob_writer *writer;
    const sn_clip_parts *parts;
    sn_clip_header header;

    /* Tracks mostly repeat a few arrays of times, which are stored once. */
    struct {
        const sinew_track *track;
        uint32_t offset;
    } times[REMEMBERED_TIMES];
    uint32_t times_written;
} builder;

static uint32_t write_times(builder *b, const sinew_track *track) {
    if (!track->times) return EVEN_TIMES;
    size_t bytes = track->key_count * sizeof(float);
    for (uint32_t i = 0; i < sn_min_u32(b->times_written, REMEMBERED_TIMES); i++) {
        const sinew_track *seen = b->times[i].track;
        if (seen->key_count == track->key_count && memcmp(seen->times, track->times, bytes) == 0)
            return b->times[i].offset;
    }
    uint32_t at = b->times_written++ % REMEMBERED_TIMES;
    b->times[at].track = track;
    b->times[at].offset = sn_blob_append(b->writer, SECTION_KEYS, track->times, bytes, 1);
    return b->times[at].offset;
}

static void write_track(builder *b, const sinew_track *track, uint32_t target) {
    track_record record = {.frame_time = track->times ? 0 : track->frame_time,
                           .target = target,
                           .channel = (uint16_t)track->channel,
                           .interpolation = (uint16_t)track->interpolation,
                           .key_count = track->key_count,
                           .times = write_times(b, track)};
    size_t key_bytes = sn_track_stride(track) * sizeof(float);
    float *values =
        sn_blob_reserve(b->writer, SECTION_KEYS, track->key_count, key_bytes, &record.values);
    if (!values) return;
    memcpy(values, track->values, track->key_count * key_bytes);
    /* A cubic is normalised after interpolation, so its keys' lengths are part of its shape. */
    if (track->channel == SINEW_CHANNEL_ROTATION &&
        track->interpolation != SINEW_INTERPOLATION_CUBIC) {
        for (float *q = values; q < values + (size_t)4 * track->key_count; q += 4)
            sn_quat_to(sn_quat_make_unit(sn_quat_from(q)), q);
    }
    sn_blob_append(b->writer, SECTION_TRACKS, &record, 1, sizeof record);
}

static const char *channel_name(sinew_channel channel) {
    static const char *const names[] = {"translation", "rotation", "scale", "curve"};
    return channel <= SINEW_CHANNEL_CURVE ? names[channel] : "channel";
}

/* Bones' tracks rank by bone and channel, and curves by id. */
static sinew_result rank_track(const sinew_track *track, const sn_bones *bones, uint64_t *key,
                               sinew_error *error) {
    TRY(sn_track_check(track, error));
    if (track->channel == SINEW_CHANNEL_CURVE) {
        *key = sn_name_id(track->name);
        return SINEW_OK;
    }
    int32_t bone = sn_names_find(&bones->names, track->name);
    if (bone == SINEW_NONE) return sn_names_missing(&bones->names, "bone", track->name, error);
    *key = (uint64_t)bone * SN_CHANNELS + track->channel;
    return SINEW_OK;
}

static sinew_result write_tracks(builder *b, bool curves, sn_ranked *order, sn_lane_bits *present,
                                 sinew_error *error) {
    const sn_clip_parts *parts = b->parts;
    uint32_t count = 0;
    for (uint32_t i = 0; i < parts->track_count; i++) {
        const sinew_track *track = &parts->tracks[i];
        if ((track->channel == SINEW_CHANNEL_CURVE) != curves) continue;
        order[count].index = i;
        TRY_AT(rank_track(track, &parts->skeleton->bones, &order[count++].key, error), error,
               "track %u (%s \"%s\")", i, channel_name(track->channel),
               track->name ? track->name : "");
    }
    sn_sort(order, count);
    for (uint32_t i = 0; i < count; i++) {
        const sinew_track *track = &parts->tracks[order[i].index];
        if (i > 0 && order[i].key == order[i - 1].key) {
            return FAIL(error, BAD_DATA, "tracks %u and %u both set %s \"%s\"", order[i - 1].index,
                        order[i].index, channel_name(track->channel), track->name);
        }
        if (parts->duration == 0)
            b->header.duration = sn_max(b->header.duration, sn_track_end(track));
        if (curves) {
            write_track(b, track, sn_blob_append_string(b->writer, track->name));
            continue;
        }
        uint32_t bone = (uint32_t)(order[i].key / SN_CHANNELS), slot = parts->skeleton->slots[bone];
        write_track(b, track, bone);
        present[slot / SN_LANES].channels[track->channel] |= sn_lane_bit(slot);
        b->header.keyed_tracks += !sn_track_is_constant(track);
    }
    return SINEW_OK;
}

static sinew_result write_rest(builder *b, sn_arena *scratch, sinew_error *error) {
    const sn_clip_parts *parts = b->parts;
    uint32_t group_count = parts->skeleton->group_count;
    b->header.duration = parts->duration;
    b->header.flags |= parts->additive ? SN_CLIP_ADDITIVE : 0;
    b->header.skeleton_hash = sinew_skeleton_hash(parts->skeleton);
    b->header.name = sn_blob_append_string(b->writer, parts->name);

    sn_ranked *order;
    sn_lane_bits *present;
    ALLOCATE(order, scratch, parts->track_count, error);
    ALLOCATE(present, scratch, group_count, error);
    TRY(write_tracks(b, false, order, present, error));
    TRY(write_tracks(b, true, order, present, error));
    if (!(b->header.flags & SN_CLIP_COMPRESSED)) {
        sn_blob_append(b->writer, SECTION_PRESENT, present, group_count, sizeof *present);
        sn_blob_reserve(b->writer, SECTION_MOVING, group_count, sizeof(sn_lane_bits), NULL);
        sn_blob_reserve(b->writer, SECTION_ENTRIES, group_count, sizeof(sn_entry[3]), NULL);
    }
    size_t length_bytes = group_count * sizeof(float[SN_LANES]);
    if (memcmp(parts->lengths, parts->skeleton->lengths, length_bytes) != 0)
        sn_blob_append(b->writer, SECTION_LENGTHS, parts->lengths, length_bytes, 1);
    sn_blob_append(b->writer, SECTION_HEADER, &b->header, 1, sizeof b->header);
    return SINEW_OK;
}

sinew_result sn_clip_finish(sn_blob_writer *writer, sinew_result written,
                            const sn_clip_parts *parts, sn_clip_header header, sinew_clip **out,
                            sinew_error *error) {
    builder b = {.writer = writer, .parts = parts, .header = header};
    sn_work work = sn_work_begin(&writer->allocator);
    if (!written) written = write_rest(&b, &work.scratch, error);
    sn_blob blob;
    sinew_result result = sn_blob_finish(writer, written, &blob, error);
    if (!result) {
        result = sn_clip_open(&blob, parts->skeleton, out, error);
        sn_storage_release(blob.storage);
    }
    return sn_work_end(&work, result);
}

sinew_result sn_clip_build(const sn_clip_parts *parts, sinew_clip **out, sinew_error *error) {
    sn_blob_writer writer;
    sn_blob_begin(&writer, sn_asset_allocator(parts->skeleton));
    if (parts->ground) {
        sn_blob_append(&writer, SECTION_GROUND, parts->ground, parts->skeleton->bones.count,
                       sizeof *parts->ground);
    }
    return sn_clip_finish(&writer, SINEW_OK, parts, (sn_clip_header){0}, out, error);
}

sn_clip_parts sn_clip_parts_of(const sinew_clip *clip) {
    return (sn_clip_parts){.skeleton = clip->skeleton,
                           .name = clip->name,
                           .additive = sn_clip_is_additive(clip),
                           .duration = clip->header.duration,
                           .ground = clip->ground,
                           .lengths = clip->lengths};
}

void sn_clip_set_error(sinew_clip *clip, float error) {
    sn_blob *blob = &clip->asset.blob;
    clip->header.error = error;
    void *stored = (void *)sn_blob_array(blob, SECTION_HEADER, 0, 1, sizeof clip->header);
    memcpy(stored, &clip->header, sizeof clip->header);
    blob->hash = sn_hash(0, blob->bytes, blob->size);
}
