#include "pose/scratch.h"

#include <string.h>

/* Room for ordinary plans from the start, so that a game does not allocate as they come and go. */
enum { LEAST_OPS = 64, LEAST_POSES = 16 };

/* Without a block, it only adds up the sizes. */
typedef struct carver {
    char *block;
    uint64_t used;
} carver;

static void *carve(carver *c, uint64_t count, size_t item_size) {
    void *piece = c->block ? c->block + c->used : NULL;
    c->used += (count * item_size + SN_CACHE_LINE - 1) / SN_CACHE_LINE * SN_CACHE_LINE;
    return piece;
}

static uint64_t lay_out(sn_scratch *scratch) {
    const sn_scratch_size *size = &scratch->size;
    carver c = {scratch->block, 0};
    uint64_t pose_count = (uint64_t)SN_FIXED_POSES + size->poses;
    scratch->batch_poses = carve(&c, pose_count, sizeof(sn_locals));
    scratch->plan.inputs = carve(&c, size->ops, sizeof(sn_input));
    scratch->plan.terms = carve(&c, size->ops, sizeof(sn_term));
    scratch->places = carve(&c, size->places, sizeof(sn_place));
    scratch->curves.values = carve(&c, size->curves, sizeof(float));
    scratch->curves.present = carve(&c, size->curves, sizeof(bool));
    scratch->models = carve(&c, size->bones, sizeof(sinew_matrix[SN_LARGEST_BATCH]));
    size_t live_size = sn_channel_bits_size(size->groups);
    uint8_t *live = carve(&c, pose_count, live_size);
    sn_group *groups = carve(&c, pose_count * size->groups, sizeof(sn_group));
    if (!scratch->block) return c.used;

    scratch->plan.additive = scratch->batch_poses + SN_LARGEST_BATCH;
    scratch->plan.poses = scratch->batch_poses + SN_FIXED_POSES;
    for (size_t i = 0; i < pose_count; i++)
        scratch->batch_poses[i] =
            (sn_locals){groups + i * size->groups, live + i * live_size, NULL};
    return c.used;
}

void sn_scratch_size_include(sn_scratch_size *size, const sn_scratch_size *other) {
    *size = (sn_scratch_size){.groups = sn_max_u32(size->groups, other->groups),
                              .places = sn_max_u32(size->places, other->places),
                              .curves = sn_max_u32(size->curves, other->curves),
                              .bones = sn_max_u32(size->bones, other->bones),
                              .ops = sn_max_u32(size->ops, other->ops),
                              .poses = sn_max_u32(size->poses, other->poses)};
}

sinew_result sn_scratch_fit(sn_scratch *scratch, const sn_scratch_size *size,
                            const sinew_allocator *allocator, sinew_error *error) {
    sn_scratch fitted = {.size = {.ops = LEAST_OPS, .poses = LEAST_POSES}};
    sn_scratch_size_include(&fitted.size, size);
    if (memcmp(&fitted.size, &scratch->size, sizeof *size) == 0) return SINEW_OK;
    uint64_t bytes = lay_out(&fitted);
    if (bytes <= SIZE_MAX / 2) fitted.block = sinew_allocate(allocator, (size_t)bytes, 1);
    if (!fitted.block) return FAIL_MEMORY(error);
    lay_out(&fitted);
    sinew_free(allocator, scratch->block);
    *scratch = fitted;
    return SINEW_OK;
}

sinew_result sn_scratch_reserve(sn_scratch *scratch, const sn_scratch_size *size,
                                const sinew_allocator *allocator, sinew_error *error) {
    if (sn_scratch_holds(scratch, size)) return SINEW_OK;
    sn_scratch_size grown = scratch->size;
    sn_scratch_size_include(&grown, size);
    return sn_scratch_fit(scratch, &grown, allocator, error);
}
