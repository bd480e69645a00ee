#include "generator.h"

#include <string.h>

enum { KEYS = 7, TRACKS = 3 * GEN_BONES + GEN_CURVES };

typedef struct parts {
    rng r;
    short_name bone_names[GEN_BONES], curve_names[GEN_CURVES];
    sinew_bone bones[GEN_BONES];
    sinew_mesh *mesh;
    float spread; /* How far, in radians, a clip may be from the reference pose. */
} parts;

short_name numbered(const char *stem, uint32_t number) {
    short_name name;
    snprintf(name.text, sizeof name.text, "%s%u", stem, number);
    return name;
}

static void make_mesh(parts *p, const sinew_allocator *allocator) {
    for (uint32_t i = 0; i < GEN_BONES; i++) {
        p->bone_names[i] = numbered("bone", i);
        sinew_bone *bone = &p->bones[i];
        *bone =
            (sinew_bone){.name = p->bone_names[i].text, .reference = sinew_transform_identity()};
        bone->parent = i ? (int32_t)(i - 1 - rng_below(&p->r, i < 5 ? i : 5)) : SINEW_NONE;
        bone->reference.translation = rng_vec3(&p->r, 0.2f);
        bone->reference.rotation = rng_turn(&p->r, 3);
        if (one_in(&p->r, 6)) bone->reference.scale = (sinew_vec3){1.1f, 0.9f, 1};
    }
    sinew_morph morphs[GEN_CURVES];
    for (uint32_t i = 0; i < GEN_CURVES; i++) {
        p->curve_names[i] = numbered("curve", i);
        morphs[i] = (sinew_morph){.name = p->curve_names[i].text};
    }
    sinew_mesh_desc desc = {.allocator = allocator,
                            .bones = p->bones,
                            .bone_count = GEN_BONES,
                            .morphs = morphs,
                            .morph_count = GEN_CURVES};
    expect_ok(sinew_mesh_create(&desc, &p->mesh, &last_error));
}

/* Keys wander slowly from a random start, and a rotation's have either sign. */
static void fill_keys(parts *p, sinew_transform at, sinew_channel channel, float *values) {
    sinew_quat q = sinew_quat_multiply(at.rotation, rng_turn(&p->r, p->spread));
    sinew_vec3 v = channel == SINEW_CHANNEL_SCALE ? at.scale : at.translation;
    if (channel == SINEW_CHANNEL_CURVE) v = rng_vec3(&p->r, 0.8f);
    size_t width = channel == SINEW_CHANNEL_CURVE ? 1 : channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
    for (size_t key = 0; key < KEYS; key++) {
        sinew_vec3 by = rng_vec3(&p->r, 0.04f);
        v = (sinew_vec3){v.x + by.x, v.y + by.y, v.z + by.z};
        q = sinew_quat_multiply(q, rng_turn(&p->r, 0.1f));
        if (one_in(&p->r, 4)) q = (sinew_quat){-q.x, -q.y, -q.z, -q.w};
        memcpy(values + key * width, width == 4 ? (void *)&q : (void *)&v, width * sizeof(float));
    }
}

static sinew_clip *make_clip(parts *p, const char *name, uint32_t key_count) {
    static const uint32_t tenths[] = {4, 8, 1, 5}; /* How often each channel has a track. */
    sinew_track tracks[TRACKS];
    float values[TRACKS][4 * KEYS];
    double length = 0.05 * (8 + rng_below(&p->r, 20));
    uint32_t count = 0;
    for (uint32_t i = 0; i < TRACKS; i++) {
        bool curve = i >= 3 * GEN_BONES;
        const sinew_bone *bone = &p->bones[i / 3 % GEN_BONES];
        sinew_channel channel = curve ? SINEW_CHANNEL_CURVE : i % 3;
        if (rng_below(&p->r, 10) >= tenths[channel]) continue;
        fill_keys(p, bone->reference, channel, values[count]);
        tracks[count] =
            (sinew_track){.name = curve ? p->curve_names[i - 3 * GEN_BONES].text : bone->name,
                          .channel = channel,
                          .key_count = key_count,
                          .frame_time = length / (KEYS - 1),
                          .values = values[count]};
        count++;
    }
    sinew_clip_desc desc = {
        .mesh = p->mesh, .name = name, .tracks = tracks, .track_count = count, .duration = length};
    sinew_clip *clip;
    expect_ok(sinew_clip_create(&desc, &clip, &last_error));
    return clip;
}

sinew_model *generate_model(uint64_t seed, const sinew_allocator *allocator) {
    /* Mostly gentle, so that few blends meet rotations half a turn apart. The wild ones are there
     * because only they show in which order rotations were summed. */
    parts p = {.r = {seed}, .spread = seed % 4 == 3 ? 2.2f : 0.6f};
    make_mesh(&p, allocator);
    const sinew_clip *clips[GEN_MOVING_CLIPS + GEN_STILL_CLIPS];
    for (uint32_t i = 0; i < GEN_MOVING_CLIPS; i++) {
        sinew_clip *clip = make_clip(&p, numbered("moving", i).text, KEYS), *exact = clip;
        if (i >= GEN_MOVING_CLIPS - 2) {
            expect_ok(sinew_clip_compress(exact, NULL, &clip, &last_error));
            assert_true(sinew_clip_get_info(clip).fast_tracks > 0);
            sinew_clip_release(exact);
        }
        clips[i] = clip;
    }
    for (uint32_t i = 0; i < GEN_STILL_CLIPS; i++)
        clips[GEN_MOVING_CLIPS + i] = make_clip(&p, numbered("still", i).text, 1);

    sinew_model *model;
    sinew_model_desc desc = {.mesh = p.mesh, .clips = clips, .clip_count = COUNT(clips)};
    expect_ok(sinew_model_create(&desc, &model, &last_error));
    for (uint32_t i = 0; i < COUNT(clips); i++) sinew_clip_release(clips[i]);
    sinew_mesh_release(p.mesh);
    return model;
}
