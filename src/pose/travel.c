/* Reading a clip's path. */
#include "pose/travel.h"

void sn_travel_release(const sn_travel *travel) {
    if (!sn_asset_drop(travel)) return;
    sinew_clip_release(travel->locked);
    sn_asset_free(travel);
}

SN_INLINE const sn_travel_key *key_before(const sn_travel *travel, double time) {
    const uint32_t *bucket = travel->buckets + (uint32_t)sn_clamp(time * travel->buckets_a_second,
                                                                  0, travel->bucket_count - 1);
    uint32_t low = bucket[0], high = bucket[1];
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(travel->keys[middle].time <= time ? &low : &high) = middle;
    }
    return &travel->keys[travel->keys[high].time <= time ? high : low];
}

/* The rotation is left a little short of unit. */
SN_INLINE sn_rigid roughly_at(const sn_travel *travel, double time, double *distance) {
    const sn_travel_key *a = key_before(travel, time), *b = a + 1;
    double share = sn_clamp((time - a->time) * a->pace, 0, 1);
    sn_rigid from = sn_rigid_from(a->translation, a->rotation),
             to = sn_rigid_from(b->translation, b->rotation);
    EACH(i, 3) from.t[i] += (to.t[i] - from.t[i]) * share;
    EACH(i, 4) from.q[i] += (to.q[i] - from.q[i]) * share;
    if (distance) *distance = a->distance + ((double)b->distance - a->distance) * share;
    return from;
}

sn_rigid sn_travel_at(const sn_travel *travel, double time, double *distance) {
    sn_rigid place = roughly_at(travel, time, distance);
    sn_rigid_normalize(&place);
    return place;
}

/* Nearly every step of nearly every clip, so it is written out for turns about Y alone. */
static void step_on_the_level(const sn_travel *travel, double from, double to, sn_rigid *step) {
    sn_rigid a = roughly_at(travel, from, NULL), b = roughly_at(travel, to, NULL);
    double y = a.q[1], w = a.q[3], square = y * y + w * w,
           other = b.q[1] * b.q[1] + b.q[3] * b.q[3];
    double scale = 1 / sqrt(square * other), inverse = scale * scale * other;
    double cosine = (w * w - y * y) * inverse, sine = 2 * y * w * inverse, x = b.t[0] - a.t[0],
           z = b.t[2] - a.t[2];
    *step =
        (sn_rigid){{cosine * x - sine * z, b.t[1] - a.t[1], sine * x + cosine * z},
                   {0, (w * b.q[1] - y * b.q[3]) * scale, 0, (w * b.q[3] + y * b.q[1]) * scale}};
}

static void step_anywhere(const sn_travel *travel, double from, double to, double laps,
                          sn_rigid *step) {
    sn_rigid a = roughly_at(travel, from, NULL), b = roughly_at(travel, to, NULL);
    sn_rigid_normalize(&a);
    sn_rigid_normalize(&b);
    if (laps == 0) {
        *step = sn_rigid_between(&a, &b);
        return;
    }
    const sn_rigid *leaves = laps > 0 ? &travel->end : &travel->start,
                   *enters = laps > 0 ? &travel->start : &travel->end;
    sn_rigid first = sn_rigid_between(&a, leaves), rest = sn_rigid_between(enters, &b);
    if (fabs(laps) > 1)
        first = sn_rigid_repeat(first, sn_rigid_between(enters, leaves), fabs(laps) - 1);
    *step = sn_rigid_then(&first, &rest);
}

void sn_travel_step(const sn_travel *travel, double from, double to, double laps, sn_rigid *step) {
    if (laps == 0 && travel->turns_on_the_level) {
        step_on_the_level(travel, from, to, step);
    } else {
        step_anywhere(travel, from, to, laps, step);
    }
}
