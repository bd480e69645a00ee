/* Finds what each animation channel moves. This comes first, as an animated node is a bone. */
#include "gltf.h"

#include <string.h>

static int32_t find_path(const char *path) {
    for (int32_t i = 0; sio_gltf_paths[i]; i++) {
        if (strcmp(path, sio_gltf_paths[i]) == 0) return i;
    }
    return SINEW_NONE;
}

/* KHR_animation_pointer names the same targets as "/nodes/3/rotation". Gives the path, or "". */
static const char *follow_pointer(gltf *g, sio_json pointer, int32_t *node) {
    static const char start[] = "/nodes/";
    const char *at = sio_json_string(pointer);
    if (strncmp(at, start, sizeof start - 1) != 0) return "";
    at += sizeof start - 1;
    size_t digits = strspn(at, "0123456789");
    if (!digits || at[digits] != '/') return "";
    uint64_t index = 0;
    for (size_t i = 0; i < digits && index < g->node_count; i++)
        index = index * 10 + (uint64_t)(at[i] - '0');
    if (index >= g->node_count)
        sio_json_fail(pointer, "the file has only %u nodes", g->node_count);
    else
        *node = (int32_t)index;
    return at + digits + 1;
}

/* False if the channel moves nothing that sinew has. `ignored` counts those worth a warning. */
static bool read_target(gltf *g, sio_json target, gltf_channel *out, uint32_t *ignored) {
    int32_t node = sio_json_index(sio_json_get(target, "node"), "nodes");
    const char *path = sio_json_string(sio_json_need(target, "path"));
    sio_json pointer = sio_json_extension(target, "KHR_animation_pointer");
    if (pointer.value) path = follow_pointer(g, sio_json_need(pointer, "pointer"), &node);
    int32_t channel = find_path(path);
    if (channel == SINEW_NONE) ++*ignored;
    if (channel == SINEW_NONE || node == SINEW_NONE) return false;
    out->node = (uint32_t)node;
    out->channel = (sinew_channel)channel;
    return true;
}

/* `moved_by` holds, for each node and channel, the last animation to move it, plus 1. */
static void read_animation(gltf *g, sio_json animation, uint32_t index, uint32_t (*moved_by)[4]) {
    sio_json channels = sio_json_get(animation, "channels");
    uint32_t sampler_count = sio_json_count(sio_json_get(animation, "samplers")), ignored = 0;
    for (uint32_t i = 0, count = sio_json_count(channels); i < count && sio_ok(g->job); i++) {
        sio_json json = sio_json_item(channels, i);
        gltf_channel channel = {.animation = index};
        channel.sampler = sio_json_size(sio_json_need(json, "sampler"), 0);
        if (channel.sampler >= sampler_count)
            sio_json_fail(json, "it uses samplers[%u], but the animation has only %u",
                          channel.sampler, sampler_count);
        if (!read_target(g, sio_json_need(json, "target"), &channel, &ignored)) continue;
        if (moved_by[channel.node][channel.channel] == index + 1)
            sio_json_fail(json, "an earlier channel already animates the %s of nodes[%u]",
                          sio_gltf_paths[channel.channel], channel.node);
        moved_by[channel.node][channel.channel] = index + 1;
        if (channel.channel != SINEW_CHANNEL_CURVE) g->nodes[channel.node].animated = true;
        gltf_channel *kept = sio_append(g->job, &g->channels, 1, sizeof *kept);
        if (kept) *kept = channel;
    }
    if (ignored)
        sio_json_warn(animation,
                      "%u of its channels were left out: they animate something other than a "
                      "node's translation, rotation, scale or weights",
                      ignored);
}

bool sio_gltf_find_channels(gltf *g) {
    uint32_t(*moved_by)[4] = sio_allocate(g->job, g->node_count, sizeof *moved_by);
    sio_json animations = sio_json_get(g->root, "animations");
    for (uint32_t i = 0, count = sio_json_count(animations); moved_by && i < count; i++)
        read_animation(g, sio_json_item(animations, i), i, moved_by);
    return sio_ok(g->job);
}
