/* A clip split in two: the path of its motion bone, and a clip that stays on the spot. Both are
 * made once, so that locking costs a frame nothing and an update needs no pose. */
#ifndef SN_POSE_TRAVEL_H
#define SN_POSE_TRAVEL_H

#include "clip/clip.h"
#include "pose/rigid.h"
#include "rig/mesh.h"

typedef enum sn_lock { SN_LOCK_REFERENCE, SN_LOCK_FIRST_FRAME, SN_LOCK_IDENTITY } sn_lock;

typedef struct sn_travel_settings {
    int32_t bone; /* Of the skeleton. */
    uint32_t lock;
    bool planar;
} sn_travel_settings;

typedef struct sn_travel_key {
    float time;
    sinew_vec3 translation;
    sinew_quat rotation; /* On the side of the key before. */
    float distance;      /* Along the path so far. */
    float pace;          /* 1 over the time to the next key. */
} sn_travel_key;

typedef struct sn_travel {
    sn_asset asset;
    sn_travel_key *keys; /* At least two. */
    uint32_t *buckets;   /* For each of `bucket_count` even spans of time, and for the end: the last
                            key at or before its start. */
    uint32_t key_count, bucket_count;
    bool turns_on_the_level; /* It never pitches or rolls. */
    double length, buckets_a_second;
    sn_rigid start, end;
    const sinew_clip *locked;
} sn_travel;

enum { SN_BUCKETS_A_KEY = 2 };

sinew_result sn_travel_create(const sinew_mesh *mesh, const sinew_clip *clip,
                              const sn_travel_settings *settings, sn_travel **out,
                              sinew_error *error);
void sn_travel_release(const sn_travel *travel);

/* The topmost bone whose translation changes in the clip; failing that its rotation, for which the
 * depth is made large. Keeps `*bone` unless it finds one above `*depth`. */
sinew_result sn_find_motion_bone(const sinew_mesh *mesh, const sinew_clip *clip, int32_t *bone,
                                 uint32_t *depth, sinew_error *error);

/* `distance` may be NULL. */
sn_rigid sn_travel_at(const sn_travel *travel, double time, double *distance);

/* The step from one time to another, wrapping `laps` times on the way. */
void sn_travel_step(const sn_travel *travel, double from, double to, double laps, sn_rigid *step);

#endif
