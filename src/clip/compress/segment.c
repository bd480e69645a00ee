#include "clip/compress/segment.h"

#include "rig/groups.h"

/* The dropped component's error is the others' divided by its size, so it must stay this large. */
#define SMALLEST_DROPPED 0.25

/* Between quaternions further apart than this, the packed formats' short series leaves the arc. */
#define LONGEST_STEP 0.6

/* Smaller steps would be denormal, and no motion is that small. */
#define SMALLEST_RANGE 1e-15

sinew_result sn_segment_init(sn_segment_draft *s, const sn_compressor *c, uint32_t most_frames,
                             sn_arena *scratch, sinew_error *error) {
    *s = (sn_segment_draft){.compressor = c};
    ALLOCATE(s->poses, scratch, (size_t)most_frames * c->source->skeleton->group_count, error);
    ALLOCATE(s->formats, scratch, c->lane_count / SN_LANES, error);
    ALLOCATE(s->fields, scratch, c->lane_count, error);
    return sn_sampler_init(&s->sampler, c->source, scratch, error);
}

static void unrounded(const sn_segment_draft *s, uint32_t lane, uint32_t frame, float *value) {
    const sn_compressor *c = s->compressor;
    uint32_t channel = lane % SN_CHANNELS;
    const sn_group *pose = s->poses + (size_t)frame * c->source->skeleton->group_count;
    if (c->lanes[lane].role == SN_STILL) {
        memcpy(value, c->lanes[lane].still, sn_channel_width(channel) * sizeof(float));
        if (c->formats[sn_entry_of_lane(lane)] != SN_FORMAT_BASE) return;
        pose = c->source->base;
    }
    sn_read_channel(pose, lane / SN_CHANNELS, channel, value);
}

/* A keyed lane's place in the grid is never read, so it takes no bits. */
static void grid_value(const sn_segment_draft *s, uint32_t lane, uint32_t frame, float *value) {
    unrounded(s, lane, s->compressor->lanes[lane].role == SN_MOVING ? frame : 0, value);
}

/* Moves a rotation's dropped component to the end, or back. */
static void exchange(float *q, uint32_t dropped) {
    float w = q[3];
    q[3] = q[dropped];
    q[dropped] = w;
}

static void stored_value(const sn_segment_draft *s, uint32_t lane, uint32_t frame, float value[4]) {
    grid_value(s, lane, frame, value);
    if (lane % SN_CHANNELS != SN_ROTATION) return;
    exchange(value, s->fields[lane].dropped);
    float sign = value[3] < 0 ? -1.0f : 1.0f;
    for (int i = 0; i < 4; i++) value[i] = sn_without_dust(sign * value[i]);
}

/* Chooses the component that stays furthest from zero, and gives how far that is. */
static double choose_dropped(sn_segment_draft *s, uint32_t lane) {
    double least[4] = {1, 1, 1, 1};
    float before[4], q[4];
    grid_value(s, lane, 0, q);
    for (uint32_t frame = 0; frame < s->count; frame++) {
        memcpy(before, q, sizeof q);
        grid_value(s, lane, frame, q);
        sn_align_rotation(before, q);
        double step = 0;
        for (int i = 0; i < 4; i++) {
            least[i] = (q[i] < 0) != (before[i] < 0) ? 0 : sn_min(least[i], fabsf(q[i]));
            step += (double)(q[i] - before[i]) * (q[i] - before[i]);
        }
        if (step > LONGEST_STEP * LONGEST_STEP) return 0;
    }
    uint32_t best = 3;
    for (uint32_t i = 0; i < 3; i++) best = least[i] > least[best] ? i : best;
    s->fields[lane].dropped = best;
    return least[best];
}

/* False if the lane cannot be packed. */
static bool find_ranges(sn_segment_draft *s, uint32_t lane) {
    bool turns = lane % SN_CHANNELS == SN_ROTATION;
    s->fields[lane] = (sn_fields){.dropped = 3};
    double clearance = turns ? choose_dropped(s, lane) : 1;
    if (clearance < SMALLEST_DROPPED) return false;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t frame = 0; frame < s->count; frame++) {
        float value[4];
        stored_value(s, lane, frame, value);
        for (int i = 0; i < 3; i++) {
            low[i] = sn_min(low[i], value[i]);
            high[i] = sn_max(high[i], value[i]);
        }
    }
    for (int i = 0; i < 3; i++) {
        double range = high[i] - low[i], slope = sn_max(high[i], -low[i]) / clearance;
        if (range > FLT_MAX / 2) return false;
        s->fields[lane].items[i] = (sn_field){.low = low[i],
                                              .range = range < SMALLEST_RANGE ? 0 : range,
                                              .lever = s->compressor->lanes[lane].lever *
                                                       (turns ? 2 * sqrt(1 + slope * slope) : 1)};
    }
    return true;
}

void sn_segment_survey(sn_segment_draft *s, uint32_t shift, uint32_t index) {
    const sn_compressor *c = s->compressor;
    const sn_grid *grid = &c->grids[c->level];
    size_t groups = c->source->skeleton->group_count;
    s->first = index << shift;
    s->count = sn_segment_frame_count(grid, shift, index);
    for (uint32_t frame = 0; frame < s->count; frame++) {
        const sn_group *pose = sn_sampler_run(&s->sampler, sn_grid_time(grid, s->first + frame));
        memcpy(s->poses + frame * groups, pose, groups * sizeof *pose);
    }
    for (uint32_t entry = 0; entry < groups * SN_CHANNELS; entry++) {
        uint8_t format = c->formats[entry];
        bool packed = format > SN_FORMAT_CONSTANT;
        for (uint32_t i = 0; i < SN_LANES && packed; i++)
            packed = find_ranges(s, sn_lane_of_entry(entry, i));
        s->formats[entry] = packed ? SN_FORMAT_PACKED : format;
    }
}

static bool is_packed(const sn_segment_draft *s, uint32_t lane) {
    return s->formats[sn_entry_of_lane(lane)] == SN_FORMAT_PACKED;
}

void sn_segment_allow(sn_segment_draft *s, double allowance) {
    for (uint32_t i = 0; i < s->compressor->lane_count * 3; i++) {
        sn_field *field = &s->fields[i / 3].items[i % 3];
        double error = is_packed(s, i / 3) ? field->range * field->lever / 2 : 0;
        for (field->width = 0; field->width < SN_WIDEST_FIELD && error > allowance; field->width++)
            error /= 2;
    }
}

uint64_t sn_segment_bytes(const sn_segment_draft *s) {
    uint64_t frame_bits = 0, bytes = 0;
    for (uint32_t i = 0; i < s->compressor->lane_count * 3; i++)
        frame_bits += s->fields[i / 3].items[i % 3].width;
    for (uint32_t entry = 0; entry < s->compressor->lane_count / SN_LANES; entry++) {
        uint32_t format = s->formats[entry], channel = entry % SN_CHANNELS;
        frame_bits += 8 * sn_format_frame_bytes(format, channel);
        bytes += sizeof(sn_entry);
        if (format > SN_FORMAT_CONSTANT) bytes += sn_format_constant_bytes(format, channel);
    }
    return bytes + (frame_bits + 7) / 8 * s->count;
}

void sn_segment_cells(const sn_segment_draft *s, uint32_t lane, uint32_t frame, uint32_t cells[3]) {
    float value[4];
    stored_value(s, lane, frame, value);
    for (int i = 0; i < 3; i++) {
        const sn_field *field = &s->fields[lane].items[i];
        double count = 1u << field->width;
        double cell = field->width ? (value[i] - field->low) / field->range * count : 0;
        cells[i] = (uint32_t)sn_clamp(cell, 0, count - 1);
    }
}

void sn_segment_value(const sn_segment_draft *s, uint32_t lane, uint32_t frame, float *value) {
    bool turns = lane % SN_CHANNELS == SN_ROTATION;
    if (!is_packed(s, lane) || s->compressor->lanes[lane].role != SN_MOVING) {
        unrounded(s, lane, frame, value);
        uint32_t format = s->formats[sn_entry_of_lane(lane)];
        if (!turns || (format != SN_FORMAT_LINE16 && format != SN_FORMAT_ARC16)) return;
        for (int i = 0; i < 4; i++) value[i] = (float)floor(value[i] * (double)SN_KEY_ONE + 0.5);
        sn_quat_to(sinew_quat_normalize(sn_quat_from(value)), value);
        return;
    }
    uint32_t cells[3];
    sn_segment_cells(s, lane, frame, cells);
    double left = 1;
    for (int i = 0; i < 3; i++) {
        const sn_field *field = &s->fields[lane].items[i];
        value[i] = (float)(field->low + field->range * (cells[i] + 0.5) / (1u << field->width));
        left -= (double)value[i] * value[i];
    }
    if (!turns) return;
    value[3] = left > 0 ? (float)sqrt(left) : NAN;
    exchange(value, s->fields[lane].dropped);
}
