/* Reading a clip's path. */
#include "pose/travel.h"

void sn_travel_release(const sn_travel *travel) {
    if (!sn_asset_drop(travel)) return;
    sinew_clip_release(travel->locked);
    sn_asset_free(travel);
}

uint32_t sn_travel_find(const sn_travel *travel, double time) {
    const sn_bucket *bucket = sn_travel_bucket(travel, time);
    uint32_t key = bucket[0].key;
    for (uint32_t left = bucket[1].key - key + 1; left > 1; left -= left / 2)
        key += travel->keys[key + left / 2].time <= time ? left / 2 : 0;
    return key;
}

/* The rotation is left a little short of unit. */
static sn_rigid roughly_at(const sn_travel *travel, double time, double *distance) {
    time = sn_clamp(time, 0, travel->length);
    const sn_travel_key *a = &travel->keys[sn_travel_find(travel, time)], *b = a + 1;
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

void sn_travel_step(const sn_travel *travel, double from, double to, double laps, sn_rigid *step) {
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
