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
    double length, buckets_a_second, last_bucket;
    sn_rigid start, end;
    const sinew_clip *locked;
} sn_travel;

enum { SN_BUCKETS_A_KEY = 4 };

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

SN_INLINE const sn_travel_key *sn_travel_key_before(const sn_travel *travel, double time) {
    const uint32_t *bucket = travel->buckets + (int32_t)sn_clamp(time * travel->buckets_a_second, 0,
                                                                 travel->last_bucket);
    uint32_t low = bucket[0], high = bucket[1];
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(travel->keys[middle].time <= time ? &low : &high) = middle;
    }
    return &travel->keys[low + (high - low) * (travel->keys[high].time <= time)];
}

/* The rotation is left a little short of unit. */
SN_INLINE sn_rigid sn_travel_roughly_at(const sn_travel *travel, double time, double *distance) {
    const sn_travel_key *a = sn_travel_key_before(travel, time), *b = a + 1;
    double share = sn_clamp((time - a->time) * a->pace, 0, 1);
    sn_rigid from = sn_rigid_from(a->translation, a->rotation),
             to = sn_rigid_from(b->translation, b->rotation);
    EACH(i, 3) from.t[i] += (to.t[i] - from.t[i]) * share;
    EACH(i, 4) from.q[i] += (to.q[i] - from.q[i]) * share;
    if (distance) *distance = a->distance + ((double)b->distance - a->distance) * share;
    return from;
}

/* A step that turns about Y alone: the y and w of its rotation, which is nearly unit. */
typedef struct sn_level_step {
    double x, y, z, sine, cosine;
} sn_level_step;

/* Nearly every step of nearly every clip. False for a path that pitches or rolls, or a wide turn.
 */
SN_INLINE bool sn_travel_on_the_level(const sn_travel *travel, double from, double to,
                                      sn_level_step *step) {
    if (!travel->turns_on_the_level) return false;
    sn_rigid a = sn_travel_roughly_at(travel, from, NULL),
             b = sn_travel_roughly_at(travel, to, NULL);
    double y = a.q[1], w = a.q[3], inverse = 1 / (y * y + w * w);
    double cosine = (w * w - y * y) * inverse, sine = 2 * y * w * inverse, x = b.t[0] - a.t[0],
           z = b.t[2] - a.t[2];
    double turn_y = w * b.q[1] - y * b.q[3], turn_w = w * b.q[3] + y * b.q[1];
    /* A step of Newton's is enough, as this only weighs the turn among others. */
    double scale = 1.5 - 0.5 * (turn_y * turn_y + turn_w * turn_w);
    *step = (sn_level_step){cosine * x - sine * z, b.t[1] - a.t[1], sine * x + cosine * z,
                            turn_y * scale, turn_w * scale};
    return turn_w > 0.99;
}

#endif
