/* A clip is an animation made for a skeleton. Its exact form keeps the keys it was given and
 * interpolates as glTF does. Its compressed form is many times faster to sample, and stays within a
 * stated distance of the exact form. Either plays at any time with no cursor or cache. */
#ifndef SINEW_CLIP_H
#define SINEW_CLIP_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_clip sinew_clip;

/* The default tolerance, as a share of the model's size: about half a millimetre on a person. */
#define SINEW_DEFAULT_TOLERANCE 2.5e-4f

typedef uint32_t sinew_channel;
enum {
    SINEW_CHANNEL_TRANSLATION = 0, /* 3 floats a value. */
    SINEW_CHANNEL_ROTATION = 1,    /* 4 floats. */
    SINEW_CHANNEL_SCALE = 2,       /* 3 floats. */
    SINEW_CHANNEL_CURVE = 3        /* 1 float. */
};

typedef uint32_t sinew_interpolation;
enum {
    SINEW_INTERPOLATION_LINEAR = 0, /* Rotations take the shorter arc, at constant speed. */
    SINEW_INTERPOLATION_STEP = 1,
    SINEW_INTERPOLATION_CUBIC = 2 /* Three values a key: in-tangent, value, out-tangent. */
};

/* The keys of one channel. Outside them the nearest key holds. */
typedef struct sinew_track {
    const char *name; /* Of the bone, or of the curve. */
    sinew_channel channel;
    sinew_interpolation interpolation;
    uint32_t key_count;
    const float *times; /* Seconds from 0, never decreasing. NULL: key i is at i * frame_time. */
    double frame_time;
    const float *values;
    uint64_t reserved[2];
} sinew_track;

typedef struct sinew_clip_desc {
    /* Set one. A mesh gives its skeleton, and also its own proportions: compression measures on
     * them, and SINEW_TRANSLATION_SCALED scales from them. */
    const sinew_mesh *mesh;
    const sinew_skeleton *skeleton;

    const char *name;          /* NULL: "". */
    const sinew_track *tracks; /* In any order. A channel without one keeps its reference value. */
    uint32_t track_count;
    bool additive;   /* The tracks hold differences; see sinew_clip_make_additive. */
    double duration; /* 0: up to the last key. */

    /* For a clip that was animated on yet other proportions: the length of each skeleton bone's
     * reference translation there. NULL: the mesh's or skeleton's own. */
    const float *bone_lengths;
    uint64_t reserved[8];
} sinew_clip_desc;

/* Makes the exact form. */
SINEW_API sinew_result sinew_clip_create(const sinew_clip_desc *desc, sinew_clip **out,
                                         sinew_error *error);

typedef struct sinew_compress_options {
    /* How far a bone's origin, or a point model_size / 20 from it along one of its axes, may be
     * from the exact form in model space. 0: SINEW_DEFAULT_TOLERANCE times model_size. */
    float tolerance;
    float model_size; /* Pass sinew_mesh_size. 0: the same measure of the bones alone. */
    sinew_progress_fn progress;
    void *progress_user;
    /* Favour size over speed: a third to a half of the bytes, within the same tolerance. Keys are
     * bit-packed only if that makes the clip smaller. */
    bool compact;
    /* Threads to work on, counting the caller's; 0: the caller's alone. They change no result.
     * `progress` is called on the caller's, and the clips' allocator on all of them. */
    uint32_t threads;
    uint64_t reserved[5];
} sinew_compress_options;

/* Makes the compressed form, which always keeps the tolerance. `options` may be NULL. The input
 * should be exact: the error is measured from it, so compressing twice adds up. */
SINEW_API sinew_result sinew_clip_compress(const sinew_clip *clip,
                                           const sinew_compress_options *options, sinew_clip **out,
                                           sinew_error *error);

/* The same for several, which keeps more threads busy. `out` is another array, and on
 * failure every one of it is NULL. */
SINEW_API sinew_result sinew_clips_compress(const sinew_clip *const *clips, uint32_t count,
                                            const sinew_compress_options *options, sinew_clip **out,
                                            sinew_error *error);

/* Gives an exact clip, whose tracks can be read. An exact input is just retained. */
SINEW_API sinew_result sinew_clip_decompress(const sinew_clip *clip, sinew_clip **out,
                                             sinew_error *error);

/* An exact clip of the part from `start` to `end` seconds. `name` NULL: the same name. */
SINEW_API sinew_result sinew_clip_trim(const sinew_clip *clip, double start, double end,
                                       const char *name, sinew_clip **out, sinew_error *error);

/* An exact clip of the differences from `base` at `base_time`, or from the clip's reference
 * pose if `base` is NULL. sinew_pose_subtract defines a difference. `base` may be `clip`. */
SINEW_API sinew_result sinew_clip_make_additive(const sinew_clip *clip, const sinew_clip *base,
                                                double base_time, sinew_clip **out,
                                                sinew_error *error);

SINEW_API sinew_clip *sinew_clip_retain(const sinew_clip *clip);
SINEW_API void sinew_clip_release(const sinew_clip *clip);

SINEW_API const char *sinew_clip_name(const sinew_clip *clip);
SINEW_API double sinew_clip_duration(const sinew_clip *clip);
SINEW_API const sinew_skeleton *sinew_clip_skeleton(const sinew_clip *clip);
SINEW_API uint64_t sinew_clip_hash(const sinew_clip *clip);

/* The bone's length in the proportions that the clip was animated on; 0 for an absent bone. */
SINEW_API float sinew_clip_bone_length(const sinew_clip *clip, sinew_skeleton_bone bone);

typedef struct sinew_clip_info {
    uint64_t bytes;
    uint32_t track_count; /* Bone channels and curves that the clip sets. */
    uint32_t curve_count;
    uint32_t fast_tracks;  /* Moving bone channels with even keys, sampled eight at a time. */
    uint32_t keyed_tracks; /* Moving bone channels that keep their own keys, sampled one by one. */
    uint32_t frame_count;  /* Even keys. */
    float frame_rate;
    float tolerance; /* These three are 0 in the exact form. */
    float model_size;
    float error; /* The largest distance that the compressor measured. */
    bool compressed;
    bool additive;
    bool compact; /* Its keys are bit-packed. */
    uint64_t reserved[6];
} sinew_clip_info;

SINEW_API sinew_clip_info sinew_clip_get_info(const sinew_clip *clip);

/* One of an exact clip's tracks, whose pointers live as long as the clip. The name is NULL for an
 * index out of range, and for a compressed clip: decompress it first. */
SINEW_API sinew_track sinew_clip_get_track(const sinew_clip *clip, uint32_t track);

/* False, with *value 0, if the clip has no such curve. */
SINEW_API bool sinew_clip_curve(const sinew_clip *clip, const char *name, double time,
                                float *value);

#ifdef __cplusplus
}
#endif
#endif
