/* Reading and writing one bone among the groups of kernels/layout.h. */
#ifndef SN_RIG_GROUPS_H
#define SN_RIG_GROUPS_H

#include "kernels/layout.h"

#include <string.h>

_Static_assert(sizeof(sinew_transform) == SN_ROWS * sizeof(float), "a row for each float");

static inline void sn_read_channel(const sn_group *groups, uint32_t slot, uint32_t channel,
                                   float *values) {
    for (uint32_t i = 0; i < sn_channel_width(channel); i++)
        values[i] = groups[slot / SN_LANES].rows[sn_channel_row(channel) + i][slot % SN_LANES];
}

static inline void sn_write_channel(sn_group *groups, uint32_t slot, uint32_t channel,
                                    const float *values) {
    for (uint32_t i = 0; i < sn_channel_width(channel); i++)
        groups[slot / SN_LANES].rows[sn_channel_row(channel) + i][slot % SN_LANES] = values[i];
}

static inline sinew_transform sn_read_transform(const sn_group *groups, uint32_t slot) {
    float values[SN_ROWS];
    for (int i = 0; i < SN_ROWS; i++) values[i] = groups[slot / SN_LANES].rows[i][slot % SN_LANES];
    sinew_transform transform;
    memcpy(&transform, values, sizeof transform);
    return transform;
}

static inline void sn_write_transform(sn_group *groups, uint32_t slot, sinew_transform transform) {
    float values[SN_ROWS];
    memcpy(values, &transform, sizeof values);
    for (int i = 0; i < SN_ROWS; i++) groups[slot / SN_LANES].rows[i][slot % SN_LANES] = values[i];
}

/* Exporters leave dust such as 1e-22 in rotations. It turns nothing that a float could show, but
 * its products are denormal, and each of those costs a processor as much as a whole bone. */
static inline float sn_without_dust(float component) {
    return component > -1e-8f && component < 1e-8f ? component * 0 : component;
}

static inline sinew_transform sn_transform_without_dust(sinew_transform transform) {
    sinew_quat q = transform.rotation;
    transform.rotation = (sinew_quat){sn_without_dust(q.x), sn_without_dust(q.y),
                                      sn_without_dust(q.z), sn_without_dust(q.w)};
    return transform;
}

static inline uint8_t sn_lane_bit(uint32_t slot) {
    return (uint8_t)(1u << slot % SN_LANES);
}

#endif
