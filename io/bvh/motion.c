/* The MOTION half of a BVH file, which becomes one clip. */
#include "../names.h"
#include "bvh.h"

#include <math.h>
#include <string.h>

typedef struct motion {
    bvh_scanner *scanner;
    sio_job *job;
    const sinew_bone *bones;
    const bvh_column *columns;
    size_t width; /* Columns in a frame. */
    uint32_t frame_count;
    double frame_time;
    sio_list tracks;
    float *(*values)[3]; /* By bone and channel; NULL where there is no track. */
} motion;

static void skip_colon(bvh_scanner *scanner) {
    bvh_scanner ahead = *scanner;
    if (sio_bvh_next(&ahead) && sio_bvh_is(&ahead, ":")) *scanner = ahead;
}

static bool read_header(motion *m) {
    sio_bvh_keyword(m->scanner, "frames", "\"Frames:\"");
    skip_colon(m->scanner);
    m->frame_count = sio_bvh_count(m->scanner, UINT32_MAX, "the number of frames");
    sio_bvh_keyword(m->scanner, "frame", "\"Frame Time:\"");
    sio_bvh_keyword(m->scanner, "time", "\"Frame Time:\"");
    skip_colon(m->scanner);
    m->frame_time = sio_bvh_number(m->scanner, "the seconds between frames");
    if (m->frame_count <= 1 && m->frame_time == 0) m->frame_time = 1.0 / 30;
    m->scanner->in_frames = true;
    if (!(m->frame_time > 0)) sio_bvh_unexpected(m->scanner, "a Frame Time above 0");
    return sio_ok(m->job);
}

typedef struct census {
    uint64_t words;
    size_t first_line, last_line;
    size_t odd_line, odd_words; /* The first line that does not hold whole frames. */
} census;

static census count_words(bvh_scanner scanner, size_t width) {
    census found = {.last_line = scanner.line};
    size_t on_line = 0;
    for (bool more = true; more; on_line++) {
        more = sio_bvh_next(&scanner);
        if (!more || scanner.line != found.last_line) {
            if (on_line % width && !found.odd_line) {
                found.odd_line = found.last_line;
                found.odd_words = on_line;
            }
            on_line = 0;
        }
        if (!found.first_line) found.first_line = scanner.line;
        found.last_line = scanner.line;
        found.words += more;
    }
    return found;
}

static bool ends_with_line(sio_bytes text) {
    for (; text.size && text.data[text.size - 1] <= ' '; text.size--) {
        if (text.data[text.size - 1] == '\n' || text.data[text.size - 1] == '\r') return true;
    }
    return false;
}

/* Counting first means that no declared size is trusted, and that one missing number is reported
 * where it is missing rather than at the end of the file. */
static bool check_size(motion *m) {
    if (!m->width) return true;
    census found = count_words(*m->scanner, m->width);
    uint64_t expected = (uint64_t)m->frame_count * m->width, frames = found.words / m->width;
    bool cut_short = found.words < expected && found.odd_line == found.last_line;
    bool wrapped = found.words == expected && found.odd_line == found.first_line;
    if (found.odd_line && !cut_short && !wrapped) {
        /* A word that is no number explains more than the count does. */
        bvh_scanner from_start = *m->scanner, ahead = from_start;
        while (sio_ok(m->job) && sio_bvh_next(&ahead) && ahead.line <= found.odd_line)
            sio_bvh_number(&from_start, "a number");
        return sio_fail(m->job, SINEW_ERROR_BAD_DATA,
                        "line %zu: a frame of %zu numbers, but the joints have %zu channels",
                        found.odd_line, found.odd_words, m->width);
    }
    /* With no line end after it, the last number may have lost digits. */
    bool ends_whole = frames > 0 && !found.odd_line && ends_with_line(m->scanner->rest);
    if (found.words < expected && !ends_whole)
        return sio_fail(m->job, SINEW_ERROR_BAD_DATA,
                        "line %zu: the file ends after %llu of its %u frames; it is truncated%s",
                        found.last_line, (unsigned long long)frames, m->frame_count,
                        frames && !found.odd_line ? ", or else \"Frames:\" is wrong" : "");
    if (found.words != expected) {
        sio_warn(m->job, "\"Frames:\" says %u, but there are %llu; %s", m->frame_count,
                 (unsigned long long)frames,
                 found.words > expected ? "all of them are read" : "the file may be truncated");
        m->frame_count = frames < UINT32_MAX ? (uint32_t)frames : UINT32_MAX;
    }
    return true;
}

/* Every key starts as the reference value, so a position channel replaces its part of OFFSET. */
static bool add_track(motion *m, bvh_column column) {
    const sinew_transform *reference = &m->bones[column.bone].reference;
    const void *starts[] = {&reference->translation, &reference->rotation, &reference->scale};
    size_t width = sio_channel_width(column.channel);
    float *values = sio_allocate(m->job, m->frame_count, width * sizeof *values);
    sinew_track *track = sio_append(m->job, &m->tracks, 1, sizeof *track);
    if (!values || !track) return false;
    for (size_t frame = 0; frame < m->frame_count; frame++)
        memcpy(values + frame * width, starts[column.channel], width * sizeof *values);
    *track = (sinew_track){.name = m->bones[column.bone].name,
                           .channel = column.channel,
                           .key_count = m->frame_count,
                           .frame_time = m->frame_time,
                           .values = values};
    m->values[column.bone][column.channel] = values;
    return true;
}

static void read_value(motion *m, bvh_column column, size_t frame) {
    static const sinew_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double number = sio_bvh_number(m->scanner, "a number");
    float *key = m->values[column.bone][column.channel] + frame * sio_channel_width(column.channel);
    if (column.channel != SINEW_CHANNEL_ROTATION) {
        key[column.axis] = (float)number;
        return;
    }
    double radians = fmod(number, 360) * (SINEW_PI / 180);
    sinew_quat turned = sinew_quat_multiply((sinew_quat){key[0], key[1], key[2], key[3]},
                                            sinew_quat_from_axis_angle(axes[column.axis], radians));
    memcpy(key, &turned, sizeof turned);
}

static bool all_zero(const float *values, size_t count) {
    while (count > 0 && values[count - 1] == 0) count--;
    return count == 0;
}

/* MakeHuman writes zeros in every position channel, and means them as additions to OFFSET. */
static void restore_collapsed_offsets(motion *m, int32_t first_joint, size_t bone_count) {
    size_t collapsed = 0;
    for (size_t i = 0; i < bone_count; i++) {
        const float *positions = m->values[i][SINEW_CHANNEL_TRANSLATION];
        if (!positions || m->bones[i].parent < first_joint) continue;
        if (!all_zero(positions, (size_t)m->frame_count * 3)) return;
        sinew_vec3 offset = m->bones[i].reference.translation;
        collapsed += offset.x != 0 || offset.y != 0 || offset.z != 0;
    }
    if (collapsed < 2) return;
    sio_warn(m->job, "all position channels below the root are 0, which would collapse the "
                     "skeleton; the joints keep their OFFSET");
    for (size_t i = 0; i < bone_count; i++) {
        float *positions = m->values[i][SINEW_CHANNEL_TRANSLATION];
        if (!positions || m->bones[i].parent < first_joint) continue;
        for (size_t frame = 0; frame < m->frame_count; frame++)
            memcpy(positions + frame * 3, &m->bones[i].reference.translation, sizeof(sinew_vec3));
    }
}

bool sio_bvh_motion(bvh_scanner *scanner, const sio_list *columns, int32_t first_joint,
                    sio_scene *scene) {
    motion m = {.scanner = scanner,
                .job = scanner->job,
                .bones = scene->bones.items,
                .columns = columns->items,
                .width = columns->count};
    m.values = sio_allocate(m.job, scene->bones.count, sizeof *m.values);
    if (!m.values || !read_header(&m) || !check_size(&m)) return false;
    if (!m.frame_count) return true;
    const char *name = sio_name_after_file(m.job);
    double duration = (m.frame_count - 1) * m.frame_time;
    if (!name ||
        !sio_within(m.job, SIO_KEYS, m.frame_count, "it has %u frames, which is more",
                    m.frame_count) ||
        !sio_check_duration(m.job, name, duration))
        return false;

    for (size_t i = 0; i < m.width; i++) {
        bvh_column column = m.columns[i];
        if (!m.values[column.bone][column.channel] && !add_track(&m, column)) return false;
    }
    for (size_t frame = 0; m.width && frame < m.frame_count && sio_ok(m.job); frame++) {
        for (size_t i = 0; i < m.width; i++) read_value(&m, m.columns[i], frame);
    }
    restore_collapsed_offsets(&m, first_joint, scene->bones.count);

    sinew_clip_desc *clip = sio_append(m.job, &scene->clips, 1, sizeof *clip);
    if (!clip) return false;
    *clip = (sinew_clip_desc){.name = name,
                              .tracks = m.tracks.items,
                              .track_count = (uint32_t)m.tracks.count,
                              .duration = duration};
    return sio_ok(m.job);
}
