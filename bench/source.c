#include "source.h"

#include "reference.h"

#include <math.h>
#include <string.h>

#define RESAMPLING_RATE 60.0

static size_t floats_per_key(const source_track *track) {
    return track->interpolation == SINEW_INTERPOLATION_CUBIC ? 3 * track->width : track->width;
}

source_track source_track_create(uint32_t key_count, uint32_t width, sinew_interpolation kind) {
    source_track track = {key_count, width, kind, NULL, NULL};
    track.times = new_array(key_count, sizeof *track.times);
    track.values = new_array(key_count, floats_per_key(&track) * sizeof *track.values);
    return track;
}

static uint32_t channel_width(sinew_channel channel) {
    return channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
}

void transform_channel(const sinew_transform *transform, sinew_channel channel, float *value) {
    const void *channels[] = {&transform->translation, &transform->rotation, &transform->scale};
    memcpy(value, channels[channel], channel_width(channel) * sizeof *value);
}

static source_track copy_track(const sinew_track *from) {
    source_track to =
        source_track_create(from->key_count, channel_width(from->channel), from->interpolation);
    for (uint32_t key = 0; key < to.key_count; key++)
        to.times[key] = from->times ? from->times[key] : key * from->frame_time;
    memcpy(to.values, from->values, to.key_count * floats_per_key(&to) * sizeof *to.values);
    return to;
}

static source_track rest_track(const sinew_mesh *mesh, uint32_t index) {
    sinew_mesh_bone bone = {(int32_t)(index / CHANNEL_COUNT)};
    sinew_channel channel = index % CHANNEL_COUNT;
    sinew_transform rest = sinew_mesh_get_bone(mesh, bone).reference;
    source_track track = source_track_create(1, channel_width(channel), SINEW_INTERPOLATION_LINEAR);
    transform_channel(&rest, channel, track.values);
    return track;
}

source_clip source_clip_read(const sinew_mesh *mesh, const sinew_clip *clip) {
    uint32_t count = sinew_mesh_bone_count(mesh) * CHANNEL_COUNT;
    source_track *tracks = new_array(count, sizeof *tracks);
    for (uint32_t i = 0;; i++) {
        sinew_track track = sinew_clip_get_track(clip, i);
        if (!track.name) break;
        int32_t bone = sinew_mesh_find_bone(mesh, track.name).index;
        if (track.channel != SINEW_CHANNEL_CURVE && bone != SINEW_NONE)
            tracks[(uint32_t)bone * CHANNEL_COUNT + track.channel] = copy_track(&track);
    }
    for (uint32_t i = 0; i < count; i++)
        if (tracks[i].key_count == 0) tracks[i] = rest_track(mesh, i);
    return (source_clip){sinew_clip_duration(clip), count, tracks};
}

bool source_track_holds(const source_track *track, const float *value) {
    bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC;
    for (size_t i = 0; i < track->key_count * floats_per_key(track); i++) {
        bool tangent = cubic && i / track->width % 3 != 1;
        float held = tangent ? 0 : value[i % track->width];
        if (fabsf(track->values[i] - held) > 1e-5f) return false;
    }
    return true;
}

static source_track linearize(const source_track *from, double duration) {
    bool resample = from->interpolation != SINEW_INTERPOLATION_LINEAR &&
                    !source_track_holds(from, from->values);
    uint32_t count = resample ? (uint32_t)ceil(duration * RESAMPLING_RATE) + 1 : from->key_count;
    source_track to = source_track_create(count, from->width, SINEW_INTERPOLATION_LINEAR);
    to.key_count = 0;
    for (uint32_t key = 0; key < count; key++) {
        double time = fmin(resample ? key / RESAMPLING_RATE : from->times[key], duration);
        if (to.key_count > 0 && (float)time <= (float)to.times[to.key_count - 1]) continue;
        double value[4];
        reference_track(from, time, SLERP, value);
        for (uint32_t i = 0; i < to.width; i++)
            to.values[to.key_count * to.width + i] = (float)value[i];
        to.times[to.key_count++] = time;
    }
    return to;
}

source_clip source_clip_linearize(const source_clip *clip) {
    source_clip linear = *clip;
    linear.tracks = new_array(clip->track_count, sizeof *linear.tracks);
    for (uint32_t i = 0; i < clip->track_count; i++)
        linear.tracks[i] = linearize(&clip->tracks[i], clip->duration);
    return linear;
}

void source_track_free(source_track *track) {
    free_array(track->times);
    free_array(track->values);
}

void source_clip_free(source_clip *clip) {
    for (uint32_t i = 0; i < clip->track_count; i++) source_track_free(&clip->tracks[i]);
    free_array(clip->tracks);
}
