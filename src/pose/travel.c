/* Reading a clip's path. */
#include "pose/travel.h"

void sn_travel_release(const sn_travel *travel) {
    if (!sn_asset_drop(travel)) return;
    sinew_clip_release(travel->locked);
    sn_asset_free(travel);
}

sn_rigid sn_travel_at(const sn_travel *travel, double time, double *distance) {
    sn_rigid place = sn_travel_roughly_at(travel, time, distance);
    sn_rigid_normalize(&place);
    return place;
}

void sn_travel_step(const sn_travel *travel, double from, double to, double laps, sn_rigid *step) {
    sn_rigid a = sn_travel_roughly_at(travel, from, NULL),
             b = sn_travel_roughly_at(travel, to, NULL);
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
