/* A foot is down near the bottom of its range of heights, and must rise well clear of that before
 * it can come down again. */
#include "pose/probe.h"

#include <sinew/root_motion.h>

#define DOWN 0.15
#define CLEAR 0.4

typedef struct contacts {
    double *times;
    uint32_t capacity, count;
} contacts;

static sinew_result find(const sn_probe *probe, int32_t bone, bool loop, contacts *found,
                         sn_arena *scratch, sinew_error *error) {
    double length = probe->exact->header.duration, low = INFINITY, high = -INFINITY;
    uint32_t steps =
        (uint32_t)sn_clamp(ceil(length * SN_CONTACT_SAMPLES_A_SECOND), 1, SN_MOST_CONTACT_SAMPLES);
    float *heights;
    ALLOCATE(heights, scratch, steps + 1, error);
    for (uint32_t i = 0; i <= steps; i++) {
        heights[i] =
            sn_probe_model(probe, bone, loop && i == steps ? 0 : length * i / steps).translation.y;
        low = sn_min(low, heights[i]);
        high = sn_max(high, heights[i]);
    }
    if (!(high - low > 0.002 * probe->mesh->size)) return SINEW_OK;
    double down = low + DOWN * (high - low), clear = low + CLEAR * (high - low);

    /* A first lap only finds out whether a loop starts with the foot up. */
    bool up = !loop && heights[0] > clear;
    for (int lap = !loop; lap < 2; lap++) {
        for (uint32_t i = 1; i <= steps; i++) {
            up |= heights[i] > clear;
            if (!up || heights[i] > down) continue;
            up = false;
            double time =
                length * (i - (down - heights[i]) / ((double)heights[i - 1] - heights[i])) / steps;
            if (lap && found->count++ < found->capacity) found->times[found->count - 1] = time;
        }
    }
    return SINEW_OK;
}

sinew_result sinew_clip_find_contacts(const sinew_clip *clip, const sinew_mesh *mesh,
                                      const char *bone, bool loop, double *times, uint32_t capacity,
                                      uint32_t *count, sinew_error *error) {
    REQUIRE(clip, error);
    REQUIRE(mesh, error);
    REQUIRE(count, error);
    REQUIRE_ARRAY(times, capacity, error);
    int32_t index = sn_names_find(&mesh->bones.names, bone);
    if (index == SINEW_NONE) return sn_names_missing(&mesh->bones.names, "bone", bone, error);
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    sn_probe probe;
    contacts found = {times, capacity, 0};
    sinew_result result = sn_probe_open(&probe, mesh, clip, &work.scratch, error);
    if (!result) result = find(&probe, index, loop, &found, &work.scratch, error);
    sn_probe_close(&probe);
    *count = found.count;
    return sn_work_end(&work, result);
}
