/* Clips as animations that play as they do on this mesh. */
#include "../scene.h"
#include "writer.h"

#include <math.h>
#include <string.h>

/* Keys closer than this at the start of a clip would be denormal, which many readers flush. */
#define LEAST_KEY_GAP 1e-7f
#define REMEMBERED_INPUTS 16
/* Playback does not scale the translations of a shorter bone. */
#define LEAST_BONE_LENGTH 1e-8f

typedef struct input {
    const float *times;
    uint32_t count;
    json_int_t accessor;
} input;

typedef struct animation {
    glb *w;
    json_t *json;
    float length_to_reach;           /* The next channel must last this long; 0 once one does. */
    input inputs[REMEMBERED_INPUTS]; /* Most tracks of a clip have the same times. */
    uint32_t input_count;
} animation;

/* glTF wants times that strictly increase. Of two equal ones the earlier moves back, so that the
 * value at that very time stays the later key's. */
static void separate(float *times, uint32_t count) {
    for (uint32_t i = count - 1; i-- > 0;) {
        if (times[i] >= times[i + 1]) times[i] = nextafterf(times[i + 1], 0);
    }
    for (uint32_t i = 1; i < count; i++) {
        if (times[i] <= times[i - 1]) times[i] = nextafterf(times[i - 1] + LEAST_KEY_GAP, INFINITY);
    }
}

static json_t *write_times(animation *a, const float *times, uint32_t count) {
    for (const input *known = a->inputs; known < a->inputs + REMEMBERED_INPUTS; known++) {
        if (known->times && known->count == count &&
            memcmp(known->times, times, count * sizeof *times) == 0)
            return json_integer(known->accessor);
    }
    glb_data data = {.values = times, .count = count, .width = 1, .use = GLB_KEYS, .bounds = true};
    json_t *accessor = sio_glb_accessor(a->w, data);
    a->inputs[a->input_count++ % REMEMBERED_INPUTS] =
        (input){times, count, json_integer_value(accessor)};
    return accessor;
}

/* Repeats the last value as one more key, with a flat span up to it. */
static void hold_last_key(const sinew_track *track, float *values, size_t width) {
    size_t per_key = sio_values_per_key(track);
    float *added = values + track->key_count * per_key * width, *last = added - per_key * width;
    if (per_key == 3) memset(last + 2 * width, 0, width * sizeof *values);
    memcpy(added + per_key / 2 * width, last + per_key / 2 * width, width * sizeof *values);
}

/* A value is `width` floats, which for weights is one for each morph. */
static void write_channel(animation *a, uint32_t node, sinew_track track, size_t width) {
    glb *w = a->w;
    if (track.key_count == 1 && track.interpolation == SINEW_INTERPOLATION_CUBIC) {
        track.interpolation = SINEW_INTERPOLATION_LINEAR;
        track.values += width;
    }
    uint32_t count = track.key_count;
    size_t key_floats = sio_values_per_key(&track) * width;
    float *times = sio_allocate(w->job, (uint64_t)count + 1, sizeof *times);
    float *values = sio_allocate(w->job, (uint64_t)count + 1, key_floats * sizeof *values);
    if (!times || !values) return;
    for (uint32_t i = 0; i < count; i++) times[i] = (float)sio_glb_key_time(&track, i);
    memcpy(values, track.values, count * key_floats * sizeof *values);
    if (times[count - 1] < a->length_to_reach) {
        hold_last_key(&track, values, width);
        times[count++] = a->length_to_reach;
    }
    a->length_to_reach = 0;
    separate(times, count);

    glb_data data = {.values = values, .width = sio_channel_width(track.channel), .use = GLB_KEYS};
    data.count = count * key_floats / data.width;
    json_t *sampler = json_pack("{so}", "input", write_times(a, times, count));
    sio_glb_set(w, sampler, "output", sio_glb_accessor(w, data));
    if (track.interpolation != SINEW_INTERPOLATION_LINEAR)
        sio_glb_set(w, sampler, "interpolation",
                    json_string(sio_gltf_interpolations[track.interpolation]));
    int index = (int)sio_glb_add(w, a->json, "samplers", sampler);
    sio_glb_add(w, a->json, "channels",
                json_pack("{sis{siss}}", "sampler", index, "target", "node", (int)node, "path",
                          sio_gltf_paths[track.channel]));
    sio_free(w->job, values);
}

static float length_of(sinew_vec3 v) {
    return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
}

static float translation_gain(const sinew_clip *clip, const sinew_bone *bone) {
    if (bone->translation_mode != SINEW_TRANSLATION_SCALED) return 1;
    float length = sinew_clip_bone_length(
        clip, sinew_skeleton_find_bone(sinew_clip_skeleton(clip), bone->name));
    return length > LEAST_BONE_LENGTH ? length_of(bone->reference.translation) / length : 1;
}

/* Applies the bone's translation mode, and puts differences onto the reference pose. */
static void bake_value(float *v, sinew_channel channel, bool tangent, float gain,
                       sinew_transform base) {
    sinew_vec3 offset = tangent ? (sinew_vec3){0, 0, 0} : base.translation;
    if (channel == SINEW_CHANNEL_TRANSLATION) {
        sinew_vec3 t = {v[0] * gain + offset.x, v[1] * gain + offset.y, v[2] * gain + offset.z};
        memcpy(v, &t, sizeof t);
    } else if (channel == SINEW_CHANNEL_SCALE) {
        sinew_vec3 s = {v[0] * base.scale.x, v[1] * base.scale.y, v[2] * base.scale.z};
        memcpy(v, &s, sizeof s);
    } else {
        sinew_quat q = sinew_quat_multiply(base.rotation, (sinew_quat){v[0], v[1], v[2], v[3]});
        /* A key that is unit already keeps its bits, which can decide the way round. */
        if (!tangent && fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) > 1e-4f)
            q = sinew_quat_normalize(q);
        memcpy(v, &q, sizeof q);
    }
}

static void write_bone_track(animation *a, const sinew_clip *clip, sinew_track track,
                             bool additive) {
    sinew_mesh_bone index = sinew_mesh_find_bone(a->w->mesh, track.name);
    if (index.index == SINEW_NONE) return;
    sinew_bone bone = sinew_mesh_get_bone(a->w->mesh, index);
    if (track.channel == SINEW_CHANNEL_TRANSLATION &&
        bone.translation_mode == SINEW_TRANSLATION_REFERENCE)
        return;

    size_t width = sio_channel_width(track.channel), per_key = sio_values_per_key(&track);
    float *values = sio_copy(a->w->job, track.values, sio_track_floats(&track), sizeof *values);
    if (!values) return;
    sinew_transform base = additive ? bone.reference : sinew_transform_identity();
    float gain = translation_gain(clip, &bone);
    for (size_t i = 0; i < track.key_count * per_key; i++)
        bake_value(values + i * width, track.channel, i % per_key != per_key / 2, gain, base);
    track.values = values;
    write_channel(a, (uint32_t)index.index, track, width);
    sio_free(a->w->job, values);
}

/* An animation needs a channel, and lasts until its last key. */
static void write_still_channel(animation *a) {
    sinew_vec3 t = sinew_mesh_get_bone(a->w->mesh, (sinew_mesh_bone){0}).reference.translation;
    float values[] = {t.x, t.y, t.z};
    write_channel(a, 0, (sinew_track){.key_count = 1, .values = values}, 3);
}

/* `morph_names` holds those that are written; a curve of any other name is mentioned once. */
static void write_clip(glb *w, const sinew_clip *clip, sio_names *morph_names, sio_mentions *lost) {
    animation a = {.w = w, .length_to_reach = (float)sinew_clip_duration(clip)};
    a.json = sio_glb_item(w, "animations", sinew_clip_name(clip), NULL);
    w->in_keys_view = false;
    sinew_clip_info info = sinew_clip_get_info(clip);
    sio_names curves = {0};
    for (uint32_t i = 0; i < info.track_count && sio_ok(w->job); i++) {
        sinew_track track = sinew_clip_get_track(clip, i);
        if (track.channel != SINEW_CHANNEL_CURVE) {
            write_bone_track(&a, clip, track, info.additive);
            continue;
        }
        const char *name = sio_format(w->job, "%s", track.name); /* It outlives the clip. */
        sio_name *curve = sio_names_add(w->job, &curves, name);
        if (curve) curve->value = i + 1;
        if (sio_names_claim(w->job, morph_names, name)) sio_mention(lost, name);
    }
    const glb_part *parts = w->parts.items;
    for (size_t i = 0; curves.count && i < w->parts.count; i++) {
        sinew_track weights;
        if (sio_glb_bake_expressions(w, &parts[i], clip, &curves, &weights) ||
            sio_glb_merge_curves(w, &parts[i], clip, &curves, &weights))
            write_channel(&a, parts[i].node, weights, parts[i].morph_count);
    }
    if (!json_object_get(a.json, "channels")) write_still_channel(&a);
}

/* An exact clip with no keys past its end, as they would lengthen it in glTF. */
static sinew_clip *exact_form(glb *w, const sinew_clip *clip) {
    sinew_clip *exact = NULL, *trimmed = NULL;
    if (sinew_clip_decompress(clip, &exact, &w->job->failure)) return NULL;
    double duration = sinew_clip_duration(exact);
    for (uint32_t i = 0, count = sinew_clip_get_info(exact).track_count; i < count; i++) {
        sinew_track track = sinew_clip_get_track(exact, i);
        if (sio_glb_key_time(&track, track.key_count - 1) <= duration * (1 + 1e-6)) continue;
        sinew_clip_trim(exact, 0, duration, NULL, &trimmed, &w->job->failure);
        sinew_clip_release(exact);
        return trimmed;
    }
    return exact;
}

/* One that moves morphs is written as their weights, so it is not lost. */
static bool list_expressions(glb *w, sio_names *written) {
    const sinew_avatar *avatar = sinew_mesh_avatar(w->mesh);
    uint32_t count = avatar ? avatar->expression_count : 0;
    w->expression_curves = (const char **)sio_allocate(w->job, count, sizeof(const char *));
    for (uint32_t i = 0; w->expression_curves && i < count; i++) {
        w->expression_curves[i] =
            sio_format(w->job, SINEW_EXPRESSION_PREFIX "%s", avatar->expressions[i].name);
        if (avatar->expressions[i].morph_count)
            sio_names_add(w->job, written, w->expression_curves[i]);
    }
    return sio_ok(w->job);
}

bool sio_glb_write_clips(glb *w) {
    sio_names morph_names = {0};
    if (!list_expressions(w, &morph_names)) return false;
    const glb_part *parts = w->parts.items;
    for (size_t i = 0; i < w->parts.count; i++) {
        for (uint32_t m = 0; m < parts[i].morph_count; m++)
            sio_names_add(w->job, &morph_names,
                          sinew_mesh_get_morph(w->mesh, (int32_t)parts[i].morphs[m]).name);
    }
    sio_mentions lost = {0}, additive = {0};
    for (uint32_t i = 0; i < sinew_model_clip_count(w->model) && sio_ok(w->job); i++) {
        const sinew_clip *clip = sinew_model_clip(w->model, i);
        if (sinew_clip_get_info(clip).additive) sio_mention(&additive, sinew_clip_name(clip));
        sinew_clip *exact = exact_form(w, clip);
        if (exact) write_clip(w, exact, &morph_names, &lost);
        sinew_clip_release(exact);
    }
    if (lost.count)
        sio_warn(w->job, "glTF has no curves apart from morph weights, so these were left out: %s",
                 sio_mentions_text(w->job, &lost));
    if (additive.count)
        sio_warn(w->job,
                 "glTF has no additive clips, so these were added onto the reference pose: %s",
                 sio_mentions_text(w->job, &additive));
    return sio_ok(w->job);
}
