/* The evenly spaced frames of a compressed clip.
 *
 * Frame i lies at origin + i / rate, except that the first and last lie where the motion starts and
 * ends. So the grid can sit on the source's keys wherever a take was cut. */
#ifndef SN_CLIP_GRID_H
#define SN_CLIP_GRID_H

#include "clip/track.h"

typedef struct sn_grid {
    double origin, rate;
    double first, last;   /* Where the first and last frames lie, in frames from the origin. */
    uint32_t frame_count; /* 0 if nothing moves, else at least 2. */
    uint32_t unused;
} sn_grid;

static inline double sn_grid_position(const sn_grid *grid, uint32_t frame) {
    return frame == 0 ? grid->first : frame + 1 == grid->frame_count ? grid->last : frame;
}

static inline double sn_grid_time(const sn_grid *grid, uint32_t frame) {
    return grid->origin + sn_grid_position(grid, frame) / grid->rate;
}

/* Gives the frame before `time`, and the share of the way to the next. */
static inline uint32_t sn_grid_locate(const sn_grid *grid, double time, double *fraction) {
    double position = sn_clamp((time - grid->origin) * grid->rate, grid->first, grid->last);
    uint32_t frame = sn_min_u32((uint32_t)(int64_t)position, grid->frame_count - 2);
    *fraction = position - frame;
    if (frame == 0 || frame + 2 == grid->frame_count) {
        double from = sn_grid_position(grid, frame), to = sn_grid_position(grid, frame + 1);
        *fraction = (position - from) / (to - from);
    }
    return frame;
}

bool sn_grid_is_sound(const sn_grid *grid);

/* The coarsest grid that has most of these tracks' keys on its frames. */
sinew_result sn_grid_choose(const sinew_track *const *tracks, uint32_t count, double duration,
                            const sinew_allocator *allocator, sn_grid *grid, sinew_error *error);

/* The same span at `factor` times the rate; with no frames if they would be too many. */
sn_grid sn_grid_scaled(const sn_grid *grid, double factor);

#endif
