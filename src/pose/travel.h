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

/* The same for a path that never pitches or rolls, ready to use: a translation, and a turn about Y.
 */
enum { SN_TURN_Y = 3, SN_TURN_W, SN_LEVEL_VALUES };

typedef struct sn_level_key {
    double time, end, values[SN_LEVEL_VALUES], slopes[SN_LEVEL_VALUES];
} sn_level_key;

/* An even span of time: the key before its start, and the time of the next. */
typedef struct sn_bucket {
    uint32_t key;
    float next;
} sn_bucket;

typedef struct sn_travel {
    sn_asset asset;
    sn_travel_key *keys; /* At least two. */
    sn_level_key *level; /* For each but the last, or NULL. */
    sn_bucket *buckets;  /* With two past the end. */
    uint32_t key_count;
    double length, buckets_a_second;
    sn_rigid start, end;
    const sinew_clip *locked;
} sn_travel;

enum { SN_BUCKETS_A_KEY = 3 };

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

/* The key that starts the span with `time`, which is within the clip. */
uint32_t sn_travel_find(const sn_travel *travel, double time);

SN_INLINE const sn_bucket *sn_travel_bucket(const sn_travel *travel, double time) {
    return &travel->buckets[(int32_t)(time * travel->buckets_a_second)];
}

/* `time` is within the clip. */
SN_INLINE void sn_level_at(const sn_travel *travel, double time, double place[SN_LEVEL_VALUES]) {
    const sn_bucket *bucket = sn_travel_bucket(travel, time);
    /* This is nearly always right, and a processor cannot foresee a search. */
    const sn_level_key *key = &travel->level[bucket->key + (time > bucket->next)];
    if (time > key->end) key = &travel->level[sn_travel_find(travel, time)];
    EACH(i, SN_LEVEL_VALUES) place[i] = key->values[i] + key->slopes[i] * (time - key->time);
}

/* A step that turns about Y alone: the y and w of its rotation, which is nearly unit. */
typedef struct sn_level_step {
    double x, y, z, sine, cosine;
} sn_level_step;

/* Nearly every step of nearly every clip. It needs `level`, and is false for a wide turn.
 */
SN_INLINE bool sn_travel_on_the_level(const sn_travel *travel, double from, double to,
                                      sn_level_step *step) {

    double a[SN_LEVEL_VALUES], b[SN_LEVEL_VALUES];
    sn_level_at(travel, from, a);
    sn_level_at(travel, to, b);
    double y = a[SN_TURN_Y], w = a[SN_TURN_W], inverse = 1 / (y * y + w * w);
    double cosine = (w * w - y * y) * inverse, sine = 2 * y * w * inverse, x = b[0] - a[0],
           z = b[2] - a[2];
    double turn_y = w * b[SN_TURN_Y] - y * b[SN_TURN_W],
           turn_w = w * b[SN_TURN_W] + y * b[SN_TURN_Y];
    /* A step of Newton's is enough, as this only weighs the turn among others. */
    double scale = 1.5 - 0.5 * (turn_y * turn_y + turn_w * turn_w);
    *step = (sn_level_step){cosine * x - sine * z, b[1] - a[1], sine * x + cosine * z,
                            turn_y * scale, turn_w * scale};
    return turn_w > 0.99;
}

#endif
