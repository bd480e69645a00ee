#include "motion.h"

#include <string.h>

/* A rotation track for each bone, then the hips' translation, a curve for each morph, and in a
 * clip that travels, the root's translation. */
enum { HIPS_TRACK = BONE_COUNT, FIRST_CURVE, ROOT_TRACK = FIRST_CURVE + MORPH_COUNT, TRACK_COUNT };
enum { MAX_KEYS = 128 };

typedef struct recording {
    float rotations[BONE_COUNT][4 * MAX_KEYS];
    float hips[3 * MAX_KEYS], root[3 * MAX_KEYS];
    float curves[MORPH_COUNT][MAX_KEYS];
    bool travels;
} recording;

static void record_key(recording *keys, uint32_t key, controls pose) {
    sinew_quat rotations[BONE_COUNT];
    controls_solve(&pose, rotations);
    for (int bone = 0; bone < BONE_COUNT; bone++)
        memcpy(&keys->rotations[bone][4 * key], &rotations[bone], sizeof(sinew_quat));
    sinew_vec3 root = vec(0, 0, pose.travel),
               hips = subtract(add(bone_offset(HIPS), pose.shift), root);
    keys->travels |= pose.travel != 0;
    memcpy(&keys->root[3 * key], &root, sizeof root);
    memcpy(&keys->hips[3 * key], &hips, sizeof hips);
    for (int morph = 0; morph < MORPH_COUNT; morph++) keys->curves[morph][key] = pose.face[morph];
}

static sinew_track track_of(const motion *source, const char *name, sinew_channel channel,
                            const float *values) {
    return (sinew_track){.name = name,
                         .channel = channel,
                         .key_count = source->frames + 1,
                         .frame_time = 1.0 / source->frame_rate,
                         .values = values};
}

sinew_result motion_to_clip(const motion *source, const sinew_skeleton *skeleton, sinew_clip **out,
                            sinew_error *error) {
    if (source->frames >= MAX_KEYS)
        return sinew_error_set(error, SINEW_ERROR_LIMIT, "mannequin: %s has more than %d keys",
                               source->name, MAX_KEYS);
    recording *keys = sinew_allocate(NULL, 1, sizeof *keys);
    if (!keys) return sinew_error_set(error, SINEW_ERROR_OUT_OF_MEMORY, "mannequin: out of memory");
    keys->travels = false;
    for (uint32_t key = 0; key <= source->frames; key++)
        record_key(keys, key, source->pose((float)key / (float)source->frame_rate));

    sinew_track tracks[TRACK_COUNT];
    for (int bone = 0; bone < BONE_COUNT; bone++)
        tracks[bone] =
            track_of(source, name_of_bone(bone), SINEW_CHANNEL_ROTATION, keys->rotations[bone]);
    tracks[HIPS_TRACK] =
        track_of(source, name_of_bone(HIPS), SINEW_CHANNEL_TRANSLATION, keys->hips);
    for (int morph = 0; morph < MORPH_COUNT; morph++)
        tracks[FIRST_CURVE + morph] =
            track_of(source, morph_names[morph], SINEW_CHANNEL_CURVE, keys->curves[morph]);
    tracks[ROOT_TRACK] =
        track_of(source, name_of_bone(ROOT), SINEW_CHANNEL_TRANSLATION, keys->root);

    sinew_clip_desc desc = {.skeleton = skeleton,
                            .name = source->name,
                            .tracks = tracks,
                            .track_count = keys->travels ? TRACK_COUNT : ROOT_TRACK};
    sinew_result result = sinew_clip_create(&desc, out, error);
    sinew_free(NULL, keys);
    return result;
}
