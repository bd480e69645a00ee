/* Reading a clip's path. */
#include "pose/travel.h"

void sn_travel_release(const sn_travel *travel) {
    if (!sn_asset_drop(travel)) return;
    sinew_clip_release(travel->locked);
    sn_asset_free(travel);
}

/* Keys are mostly even, so the first guess mostly holds. */
static const sn_travel_key *key_before(const sn_travel *travel, double time) {
    const sn_travel_key *keys = travel->keys;
    uint32_t low = 0, high = travel->key_count - 2,
             guess = (uint32_t)sn_clamp(time * travel->keys_a_second, 0, high);
    while (low < high) {
        if (keys[guess].time > time && guess > low) {
            high = guess - 1;
        } else if (keys[guess + 1].time < time && guess < high) {
            low = guess + 1;
        } else {
            return &keys[guess];
        }
        guess = (low + high) / 2;
    }
    return &keys[low];
}

sn_rigid sn_travel_at(const sn_travel *travel, double time, double *distance) {
    const sn_travel_key *a = key_before(travel, time), *b = a + 1;
    double share = sn_clamp((time - a->time) * a->pace, 0, 1);
    sn_rigid from = sn_rigid_from(a->translation, a->rotation),
             to = sn_rigid_from(b->translation, b->rotation);
    for (int i = 0; i < 3; i++) from.t[i] += (to.t[i] - from.t[i]) * share;
    for (int i = 0; i < 4; i++) from.q[i] += (to.q[i] - from.q[i]) * share;
    sn_rigid_normalize(&from);
    if (distance) *distance = a->distance + ((double)b->distance - a->distance) * share;
    return from;
}

sn_rigid sn_travel_step(const sn_travel *travel, double from, double to, double laps) {
    sn_rigid a = sn_travel_at(travel, from, NULL), b = sn_travel_at(travel, to, NULL);
    if (laps == 0) return sn_rigid_between(&a, &b);
    const sn_rigid *leaves = laps > 0 ? &travel->end : &travel->start,
                   *enters = laps > 0 ? &travel->start : &travel->end;
    sn_rigid step = sn_rigid_between(&a, leaves), lap = sn_rigid_between(enters, leaves),
             rest = sn_rigid_between(enters, &b);
    step = sn_rigid_repeat(step, lap, fabs(laps) - 1);
    return sn_rigid_then(&step, &rest);
}
