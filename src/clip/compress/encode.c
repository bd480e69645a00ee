/* Writes the compressor's guess as a clip. */
#include "clip/compress/compressor.h"

#include "rig/groups.h"

static int16_t to_key(double share) {
    return (int16_t)floor(sn_clamp(share, -1, 1) * SN_KEY_ONE + 0.5);
}

void sn_compress_sample(const sinew_track *track, double time, float *value) {
    sn_track_sample(track, time, value);
    for (int i = 0; i < 4 && track->channel == SINEW_CHANNEL_ROTATION; i++)
        value[i] = sn_without_dust(value[i]);
}

static void sample_frames(const sn_lane *lane, const sn_grid *grid, const sn_entry_target *to) {
    for (uint32_t frame = 0; frame < to->count; frame++) {
        memcpy(to->values[frame], lane->still, sizeof lane->still);
        if (lane->role != SN_MOVING) continue;
        sn_compress_sample(lane->track, sn_grid_time(grid, to->first + frame), to->values[frame]);
        if (frame > 0 && lane->track->channel == SINEW_CHANNEL_ROTATION)
            sn_align_rotation(to->values[frame - 1], to->values[frame]);
    }
}

/* Stores the component's range, and gives the centre and the half-width that decoding will use. */
static void write_range(const sn_entry_target *to, uint32_t i, uint32_t lane, double *centre,
                        double *half) {
    const double steps = (double)SN_KEY_ONE * SN_FRACTION_ONE;
    double low = to->values[0][i], high = low;
    for (uint32_t frame = 1; frame < to->count; frame++) {
        low = sn_min(low, to->values[frame][i]);
        high = sn_max(high, to->values[frame][i]);
    }
    *centre = to->constants[i * SN_LANES + lane] = (float)((low + high) / 2);
    float step = (float)(sn_max(high - *centre, *centre - low) / steps);
    /* Denormals are slow on some processors, and no motion is that small. */
    if (step < 1e-30f) step = 0;
    to->constants[(3 + i) * SN_LANES + lane] = step;
    *half = step * steps;
}

static void write_frames(const sn_entry_target *to, uint32_t width, uint32_t lane) {
    for (uint32_t i = 0; i < width; i++) {
        double centre = 0, half = 1;
        if (to->format == SN_FORMAT_LINE16 && width == 3) write_range(to, i, lane, &centre, &half);
        for (uint32_t frame = 0; frame < to->count; frame++) {
            void *keys = to->keys + frame * to->frame_bytes;
            if (to->format == SN_FORMAT_FLOAT) {
                ((float *)keys)[i * SN_LANES + lane] = to->values[frame][i];
            } else if (half > 0) {
                ((int16_t *)keys)[sn_key_index(width, i, lane)] =
                    to_key((to->values[frame][i] - centre) / half);
            }
        }
    }
}

void sn_compress_write_entry(const sn_compressor *c, uint32_t entry, const sn_entry_target *to) {
    uint32_t width = sn_channel_width(entry % SN_CHANNELS);
    for (uint32_t i = 0; i < SN_LANES; i++) {
        const sn_lane *lane = &c->lanes[sn_lane_of_entry(entry, i)];
        if (to->format == SN_FORMAT_CONSTANT) {
            for (uint32_t k = 0; k < width; k++) to->constants[k * SN_LANES + i] = lane->still[k];
        } else if (to->format != SN_FORMAT_BASE) {
            sample_frames(lane, &c->grids[c->level], to);
            write_frames(to, width, i);
        }
    }
}

static void write_lane_bits(const sn_compressor *c, sn_blob_writer *writer) {
    uint32_t groups = c->source->skeleton->group_count;
    sn_blob_append(writer, SECTION_PRESENT, c->source->present, groups, sizeof(sn_lane_bits));
    sn_lane_bits *moving = sn_blob_reserve(writer, SECTION_MOVING, groups, sizeof *moving, NULL);
    for (uint32_t i = 0; moving && i < c->lane_count; i++) {
        uint32_t slot = i / SN_CHANNELS;
        if (c->lanes[i].role == SN_MOVING)
            moving[slot / SN_LANES].channels[i % SN_CHANNELS] |= sn_lane_bit(slot);
    }
}

static sinew_result write_grid(const sn_compressor *c, sn_blob_writer *writer,
                               sn_clip_header *header, sn_arena *scratch, sinew_error *error) {
    uint32_t count = c->lane_count / SN_LANES;
    sn_entry *entries = sn_blob_reserve(writer, SECTION_ENTRIES, count, sizeof *entries, NULL);
    uint32_t constant_bytes = 0;
    for (uint32_t i = 0; entries && i < count; i++) {
        entries[i] = (sn_entry){c->formats[i] | header->frame_bytes << 8, constant_bytes};
        header->frame_bytes += sn_format_frame_bytes(c->formats[i], i % SN_CHANNELS);
        constant_bytes += sn_format_constant_bytes(c->formats[i], i % SN_CHANNELS);
    }
    if (header->frame_bytes) header->grid = c->grids[c->level];

    sn_entry_target to = {.count = header->grid.frame_count, .frame_bytes = header->frame_bytes};
    uint8_t *constants = sn_blob_reserve(writer, SECTION_CONSTANTS, constant_bytes, 1, NULL);
    uint8_t *frames = sn_blob_reserve(writer, SECTION_FRAMES, to.count, to.frame_bytes, NULL);
    if (!entries || !constants || !frames) return SINEW_OK; /* The writer knows why. */

    ALLOCATE(to.values, scratch, to.count, error);
    for (uint32_t i = 0; i < count; i++) {
        to.format = c->formats[i];
        to.keys = frames + sn_entry_keys(entries[i]);
        to.constants = (float *)(constants + entries[i].constants);
        sn_compress_write_entry(c, i, &to);
    }
    return SINEW_OK;
}

/* Drops the keys that change nothing: those equal to both neighbours, or all but one. */
static sinew_result thin(sinew_track *track, sn_arena *scratch, sinew_error *error) {
    if (sn_track_is_constant(track)) track->key_count = 1;
    if (track->key_count < 3 || !track->times || track->interpolation == SINEW_INTERPOLATION_CUBIC)
        return SINEW_OK;
    size_t width = sn_track_width(track), bytes = width * sizeof(float);
    float *times, *values;
    ALLOCATE(times, scratch, track->key_count, error);
    ALLOCATE(values, scratch, track->key_count * width, error);
    uint32_t kept = 0;
    for (uint32_t key = 0; key < track->key_count; key++) {
        const float *value = sn_key_value(track, key);
        bool inner = key > 0 && key + 1 < track->key_count;
        if (inner && memcmp(value - width, value, 2 * bytes) == 0) continue;
        times[kept] = track->times[key];
        memcpy(values + kept++ * width, value, bytes);
    }
    track->key_count = kept;
    track->times = times;
    track->values = values;
    return SINEW_OK;
}

static sinew_result list_keyed(const sn_compressor *c, sn_clip_parts *parts, sn_arena *scratch,
                               sinew_error *error) {
    const sinew_clip *source = c->source;
    sinew_track *tracks;
    ALLOCATE(tracks, scratch, source->track_count, error);
    parts->tracks = tracks;
    for (uint32_t i = 0; i < source->track_count; i++) {
        const sinew_track *track = &source->tracks[i];
        if (i < source->bone_track_count &&
            c->lanes[source->track_slots[i] * SN_CHANNELS + track->channel].role != SN_KEYED)
            continue;
        tracks[parts->track_count] = *track;
        TRY(thin(&tracks[parts->track_count++], scratch, error));
    }
    return SINEW_OK;
}

sinew_result sn_compress_encode(const sn_compressor *c, sinew_clip **out, sinew_error *error) {
    sn_clip_parts parts = sn_clip_parts_of(c->source);
    sn_clip_header header = {.flags = SN_CLIP_COMPRESSED,
                             .tolerance = c->options.tolerance,
                             .model_size = c->options.model_size};
    sn_work work = sn_work_begin(&c->scratch->allocator);
    sn_blob_writer writer;
    sn_blob_begin(&writer, &c->scratch->allocator);
    write_lane_bits(c, &writer);
    sinew_result result = (sn_compress_is_compact(c) && c->packing_target > 0
                               ? sn_compress_write_compact
                               : write_grid)(c, &writer, &header, &work.scratch, error);
    if (!result) result = list_keyed(c, &parts, &work.scratch, error);
    return sn_work_end(&work, sn_clip_finish(&writer, result, &parts, header, out, error));
}
