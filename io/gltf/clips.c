/* Reads the keys of the channels into clips. */
#include "../names.h"
#include "gltf.h"

#include <string.h>

typedef struct clip_reader {
    gltf *g;
    sio_list tracks;       /* Of all clips, in order. */
    sio_list track_morphs; /* The morph of each curve among them. */
    uint64_t *motions;     /* For each morph, a hash of how all clips move it. */
} clip_reader;

static bool check_times(sio_json sampler, const float *times, uint32_t count) {
    if (times[0] < 0)
        return sio_json_fail(sampler,
                             "key 0 is at %g s, but glTF times start at 0; export the clip again "
                             "with its frames moved to 0 or later",
                             times[0]);
    for (uint32_t i = 1; i < count; i++) {
        if (times[i] < times[i - 1])
            return sio_json_fail(sampler,
                                 "key %u is at %g s, before key %u at %g s; key times must "
                                 "increase, so export the clip again with baked keys",
                                 i, times[i], i - 1, times[i - 1]);
    }
    double end = times[count - 1];
    if (sio_within(sampler.job, SIO_DURATION, end, "its last key is at %g s, which is later", end))
        return true;
    return sio_json_blame(sampler);
}

static void check_key_count(sio_json sampler, sio_json input) {
    uint32_t keys = sio_json_size(sio_json_get(sio_json_follow(input, "accessors"), "count"), 0);
    if (sio_ok(sampler.job) &&
        !sio_within(sampler.job, SIO_KEYS, keys, "it has %u keys, which is more", keys))
        sio_json_blame(sampler);
}

/* For weights the values hold `targets` curves, interleaved. */
static bool read_keys(gltf *g, sio_json sampler, uint32_t targets, sinew_track *track) {
    track->interpolation =
        sio_json_choice(sio_json_get(sampler, "interpolation"), sio_gltf_interpolations);
    sio_json input = sio_json_need(sampler, "input");
    check_key_count(sampler, input);
    track->times = sio_gltf_floats(g, input, 1, &track->key_count);
    uint32_t count = 0;
    track->values = sio_gltf_floats(g, sio_json_need(sampler, "output"),
                                    sio_channel_width(track->channel), &count);
    if (!track->times || !track->values) return false;
    unsigned long long needed = 1ull * track->key_count * sio_values_per_key(track) * targets;
    if (count != needed)
        return sio_json_fail(sampler, "%u key times need %llu values, but the output has %u",
                             track->key_count, needed, count);
    return check_times(sampler, track->times, track->key_count);
}

static void add_track(clip_reader *r, sinew_track track) {
    sinew_track *added = sio_append(r->g->job, &r->tracks, 1, sizeof *added);
    if (added) *added = track;
}

static void add_curves(clip_reader *r, const gltf_channel *channel, sinew_track all) {
    const gltf_node *node = &r->g->nodes[channel->node];
    size_t count = sio_track_floats(&all);
    uint32_t header[] = {channel->animation, all.interpolation, all.key_count};
    uint64_t timing = sio_hash(sio_hash(SIO_HASH_START, header, sizeof header), all.times,
                               all.key_count * sizeof(float));
    for (uint32_t target = 0; target < node->morph_count; target++) {
        float *values = sio_allocate(r->g->job, count, sizeof *values);
        uint32_t *morph = sio_append(r->g->job, &r->track_morphs, 1, sizeof *morph);
        if (!values || !morph) return;
        for (size_t i = 0; i < count; i++) values[i] = all.values[i * node->morph_count + target];
        *morph = node->first_morph + target;
        r->motions[*morph] = sio_hash(r->motions[*morph] ^ timing, values, count * sizeof *values);
        sinew_track curve = all;
        curve.values = values;
        add_track(r, curve);
    }
}

static void read_channel(clip_reader *r, sio_json animation, const gltf_channel *channel) {
    gltf *g = r->g;
    const gltf_node *node = &g->nodes[channel->node];
    sio_json sampler = sio_json_item(sio_json_get(animation, "samplers"), channel->sampler);
    sinew_track track = {.channel = channel->channel};
    if (track.channel != SINEW_CHANNEL_CURVE) {
        track.name = ((const sinew_bone *)g->scene->bones.items)[node->bone].name;
        if (read_keys(g, sampler, 1, &track)) add_track(r, track);
    } else if (!node->morph_count) {
        sio_json_warn(sampler, "left out, as nodes[%u] has no morph targets", channel->node);
    } else if (read_keys(g, sampler, node->morph_count, &track)) {
        add_curves(r, channel, track);
    }
}

/* Now that the morphs have their names, those that share one need only one track. */
static bool finish_tracks(clip_reader *r) {
    sio_scene *scene = r->g->scene;
    sinew_clip_desc *clips = scene->clips.items;
    sinew_track *from = r->tracks.items, *to = from;
    const uint32_t *morph = r->track_morphs.items;
    sio_names last_clips = {0};
    for (uint32_t clip = 0; from && clip < scene->clips.count; clip++) {
        clips[clip].tracks = to;
        for (sinew_track *end = from + clips[clip].track_count; from < end; from++) {
            if (morph && from->channel == SINEW_CHANNEL_CURVE) {
                from->name = ((const sinew_morph *)scene->morphs.items)[*morph++].name;
                if (!sio_charge(r->g->job, strlen(from->name), 1)) return false;
                sio_name *last = sio_names_add(r->g->job, &last_clips, from->name);
                if (!last || last->value == clip + 1) continue;
                last->value = clip + 1;
            }
            *to++ = *from;
        }
        clips[clip].track_count = (uint32_t)(to - clips[clip].tracks);
    }
    return sio_ok(r->g->job);
}

static bool name_clips(gltf *g, sio_json animations) {
    sinew_clip_desc *clips = g->scene->clips.items;
    sio_names names = {0};
    for (uint32_t i = 0; i < g->scene->clips.count; i++) {
        const char *name = sio_json_name(sio_json_item(animations, i));
        if (sio_names_claim(g->job, &names, name)) clips[i].name = name;
    }
    for (uint32_t i = 0; i < g->scene->clips.count; i++) {
        if (clips[i].name) continue;
        const char *name = sio_json_name(sio_json_item(animations, i));
        clips[i].name =
            sio_names_unique(g->job, &names, *name ? name : sio_format(g->job, "clip_%u", i));
    }
    return sio_ok(g->job);
}

bool sio_gltf_read_clips(gltf *g) {
    clip_reader r = {.g = g};
    r.motions = sio_allocate(g->job, g->scene->morphs.count, sizeof *r.motions);
    sio_json animations = sio_json_get(g->root, "animations");
    sinew_clip_desc *clips =
        sio_append(g->job, &g->scene->clips, sio_json_count(animations), sizeof *clips);
    if (!r.motions || !clips) return false;
    const gltf_channel *channels = g->channels.items;
    for (size_t i = 0; i < g->channels.count && sio_ok(g->job); i++) {
        size_t before = r.tracks.count;
        read_channel(&r, sio_json_item(animations, channels[i].animation), &channels[i]);
        clips[channels[i].animation].track_count += (uint32_t)(r.tracks.count - before);
    }
    return sio_ok(g->job) && sio_gltf_name_morphs(g, r.motions) && finish_tracks(&r) &&
           name_clips(g, animations);
}
