/* Writes the compressor's guess as a clip. */
#include "clip/compress/compressor.h"

#include <string.h>

/* Where one channel of one group goes. */
typedef struct target {
    uint32_t format, width;
    uint8_t *keys; /* In the first frame. */
    size_t frame_bytes;
    float *constants;
} target;

static int16_t to_key(double share) {
    return (int16_t)floor(sn_clamp(share, -1, 1) * SN_KEY_ONE + 0.5);
}

static void sample_frames(const sn_lane *lane, const sn_grid *grid, float (*values)[4]) {
    for (uint32_t frame = 0; frame < grid->frame_count; frame++) {
        memcpy(values[frame], lane->still, sizeof lane->still);
        if (lane->role != SN_MOVING) continue;
        sn_track_sample(lane->track, sn_grid_time(grid, frame), values[frame]);
        if (frame > 0 && lane->track->channel == SINEW_CHANNEL_ROTATION)
            sn_align_rotation(values[frame - 1], values[frame]);
    }
}

/* Stores the component's range, and gives the centre and the half-width that decoding will use. */
static void write_range(const target *to, float (*values)[4], uint32_t frame_count, uint32_t i,
                        uint32_t lane, double *centre, double *half) {
    const double steps = (double)SN_KEY_ONE * SN_FRACTION_ONE;
    double low = values[0][i], high = low;
    for (uint32_t frame = 1; frame < frame_count; frame++) {
        low = sn_min(low, values[frame][i]);
        high = sn_max(high, values[frame][i]);
    }
    *centre = to->constants[i * SN_LANES + lane] = (float)((low + high) / 2);
    float step = (float)(sn_max(high - *centre, *centre - low) / steps);
    /* Denormals are slow on some processors, and no motion is that small. */
    if (step < 1e-30f) step = 0;
    to->constants[(3 + i) * SN_LANES + lane] = step;
    *half = step * steps;
}

static void write_frames(const target *to, float (*values)[4], uint32_t frame_count,
                         uint32_t lane) {
    for (uint32_t i = 0; i < to->width; i++) {
        double centre = 0, half = 1;
        if (to->format == SN_FORMAT_LINE16 && to->width == 3)
            write_range(to, values, frame_count, i, lane, &centre, &half);
        for (uint32_t frame = 0; frame < frame_count; frame++) {
            void *keys = to->keys + frame * to->frame_bytes;
            if (to->format == SN_FORMAT_FLOAT) {
                ((float *)keys)[i * SN_LANES + lane] = values[frame][i];
            } else if (half > 0) {
                ((int16_t *)keys)[sn_key_index(to->width, i, lane)] =
                    to_key((values[frame][i] - centre) / half);
            }
        }
    }
}

static void write_entry(const sn_compressor *c, uint32_t group, uint32_t channel, const target *to,
                        float (*values)[4], sn_lane_bits *moving) {
    const sn_grid *grid = &c->grids[c->level];
    for (uint32_t i = 0; i < SN_LANES; i++) {
        const sn_lane *lane = &c->lanes[(group * SN_LANES + i) * SN_CHANNELS + channel];
        if (lane->role == SN_MOVING) moving[group].channels[channel] |= (uint8_t)(1u << i);
        if (to->format == SN_FORMAT_CONSTANT) {
            for (uint32_t k = 0; k < to->width; k++)
                to->constants[k * SN_LANES + i] = lane->still[k];
        } else if (to->format != SN_FORMAT_BASE) {
            sample_frames(lane, grid, values);
            write_frames(to, values, grid->frame_count, i);
        }
    }
}

static sinew_result write_grid(const sn_compressor *c, sn_blob_writer *writer,
                               sn_clip_header *header, sn_arena *scratch, sinew_error *error) {
    uint32_t groups = c->source->skeleton->group_count, count = groups * SN_CHANNELS;
    sn_entry *entries = sn_blob_reserve(writer, SECTION_ENTRIES, count, sizeof *entries, NULL);
    uint32_t constant_bytes = 0;
    for (uint32_t i = 0; entries && i < count; i++) {
        entries[i] = (sn_entry){c->formats[i] | header->frame_bytes << 8, constant_bytes};
        header->frame_bytes += sn_format_frame_bytes(c->formats[i], i % SN_CHANNELS);
        constant_bytes += sn_format_constant_bytes(c->formats[i], i % SN_CHANNELS);
    }
    if (header->frame_bytes) header->grid = c->grids[c->level];

    uint32_t frame_count = header->grid.frame_count;
    sn_blob_append(writer, SECTION_PRESENT, c->source->present, groups, sizeof(sn_lane_bits));
    sn_lane_bits *moving = sn_blob_reserve(writer, SECTION_MOVING, groups, sizeof *moving, NULL);
    uint8_t *constants = sn_blob_reserve(writer, SECTION_CONSTANTS, constant_bytes, 1, NULL);
    uint8_t *frames =
        sn_blob_reserve(writer, SECTION_FRAMES, frame_count, header->frame_bytes, NULL);
    if (!entries || !moving || !constants || !frames) return SINEW_OK; /* The writer knows why. */

    float(*values)[4];
    ALLOCATE(values, scratch, frame_count, error);
    for (uint32_t i = 0; i < count; i++) {
        target to = {c->formats[i], sn_channel_width(i % SN_CHANNELS),
                     frames + sn_entry_keys(entries[i]), header->frame_bytes,
                     (float *)(constants + entries[i].constants)};
        write_entry(c, i / SN_CHANNELS, i % SN_CHANNELS, &to, values, moving);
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
    sinew_result result = write_grid(c, &writer, &header, &work.scratch, error);
    if (!result) result = list_keyed(c, &parts, &work.scratch, error);
    return sn_work_end(&work, sn_clip_finish(&writer, result, &parts, header, out, error));
}
