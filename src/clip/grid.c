#include "clip/grid.h"

#include "base/memory.h"
#include "base/sort.h"

/* How far from a frame, in frames, a key may be and still count as on it. Files round times. */
#define ON_FRAME 0.02
#define MAX_FRAMES (1 << 28)

bool sn_grid_is_sound(const sn_grid *grid) {
    if (grid->frame_count == 0) return true;
    double last_frame = grid->frame_count - 1.0;
    return grid->frame_count >= 2 && grid->frame_count <= MAX_FRAMES && isfinite(grid->origin) &&
           isfinite(grid->rate) && grid->rate > 0 && fabs(grid->first) < 1 &&
           fabs(grid->last - last_frame) < 1 && grid->first < grid->last;
}

/* From `start` to `end`, on the lattice through `anchor`. */
static sn_grid grid_through(double anchor, double rate, double start, double end) {
    double origin = anchor + floor((start - anchor) * rate + ON_FRAME) / rate;
    sn_grid grid = {origin, rate, (start - origin) * rate, (end - origin) * rate, 0, 0};
    grid.frame_count = (uint32_t)sn_clamp(ceil(grid.last - ON_FRAME), 1, MAX_FRAMES) + 1;
    return sn_grid_is_sound(&grid) ? grid : (sn_grid){0};
}

sn_grid sn_grid_scaled(const sn_grid *grid, double factor) {
    if (grid->frame_count == 0) return *grid;
    return grid_through(grid->origin, factor * grid->rate, sn_grid_time(grid, 0),
                        sn_grid_time(grid, grid->frame_count - 1));
}

static bool lies_on(const sinew_track *track, const sn_grid *grid) {
    for (uint32_t key = 0; key < track->key_count; key++) {
        double position = (sn_key_time(track, key) - grid->origin) * grid->rate;
        bool inside = position > grid->first + ON_FRAME && position < grid->last - ON_FRAME;
        if (inside && fabs(position - floor(position + 0.5)) > ON_FRAME) return false;
    }
    return true;
}

/* The grid whose interval is the gap after `key`. One gap is too rough to hold over many frames, so
 * each later key that lands on the lattice sharpens it. */
static sn_grid grid_from_gap(const sinew_track *track, uint32_t key, double start, double end) {
    double anchor = sn_key_time(track, key), interval = sn_key_time(track, key + 1) - anchor;
    if (interval <= 0) return (sn_grid){0};
    for (uint32_t later = key + 2; later < track->key_count; later++) {
        double span = sn_key_time(track, later) - anchor, frames = floor(span / interval + 0.5);
        if (fabs(span / interval - frames) <= ON_FRAME) interval = span / frames;
    }
    return grid_through(anchor, 1 / interval, start, end);
}

/* Guesses from the track's usual gap and from its smallest. The gaps at the ends are left out,
 * since trimming cuts them. */
static sinew_result guess_grids(const sinew_track *track, double start, double end,
                                sn_arena *scratch, sn_grid guesses[2], sinew_error *error) {
    uint32_t skipped = track->key_count > 3, count = track->key_count - 1 - 2 * skipped;
    if (count == 0) return SINEW_OK;
    sn_ranked *gaps;
    ALLOCATE(gaps, scratch, count, error);
    for (uint32_t i = 0; i < count; i++) {
        double gap = sn_key_time(track, skipped + i + 1) - sn_key_time(track, skipped + i);
        gaps[i] = (sn_ranked){sn_key_from_double(gap), skipped + i};
    }
    sn_sort(gaps, count);
    for (uint32_t i = 0; i < 2; i++) {
        /* The first such gap, which has the most keys after it. */
        double gap = sn_key_to_double(gaps[i ? 0 : count / 2].key);
        uint32_t key = skipped;
        while (fabs(sn_key_time(track, key + 1) - sn_key_time(track, key) - gap) > ON_FRAME * gap)
            key++;
        guesses[i] = grid_from_gap(track, key, start, end);
    }
    return SINEW_OK;
}

static sn_grid best_grid(const sinew_track *const *tracks, uint32_t count, const sn_grid *grids,
                         sn_ranked *order, uint32_t grid_count, uint64_t most_frames) {
    for (uint32_t i = 0; i < grid_count; i++) order[i] = (sn_ranked){grids[i].frame_count, i};
    sn_sort(order, grid_count);
    sn_grid best = {0};
    uint32_t needed = (count + 1) / 2;
    for (uint32_t i = 0; i < grid_count && order[i].key <= most_frames && needed <= count; i++) {
        const sn_grid *grid = &grids[order[i].index];
        if (grid->frame_count == 0) continue;
        uint32_t aligned = 0;
        for (uint32_t t = 0; t < count; t++) aligned += lies_on(tracks[t], grid);
        if (aligned < needed) continue;
        best = *grid;
        needed = aligned + 1 + count / 25; /* More frames must gain more than a stray track. */
    }
    return best;
}

sinew_result sn_grid_choose(const sinew_track *const *tracks, uint32_t count, double duration,
                            const sinew_allocator *allocator, sn_grid *grid, sinew_error *error) {
    *grid = (sn_grid){0};
    if (count == 0) return SINEW_OK;
    const sinew_track *densest = tracks[0];
    double start = duration, end = 0;
    for (uint32_t i = 0; i < count; i++) {
        start = sn_min(start, sn_key_time(tracks[i], 0));
        end = sn_max(end, sn_min(sn_track_end(tracks[i]), duration));
        if (tracks[i]->key_count > densest->key_count) densest = tracks[i];
    }
    if (end <= start) return SINEW_OK;

    static const double usual_rates[] = {24, 25, 30, 50, 60, 120};
    enum { USUAL = sizeof usual_rates / sizeof *usual_rates, GRIDS = USUAL + 3 };
    sn_grid grids[GRIDS] = {0};
    sn_ranked order[GRIDS];
    sn_work work = sn_work_begin(allocator);
    TRY(sn_work_end(&work, guess_grids(densest, start, end, &work.scratch, grids, error)));
    grids[2] = grid_through(start, 1 / (end - start), start, end);
    for (uint32_t i = 0; i < USUAL; i++) grids[3 + i] = grid_through(0, usual_rates[i], start, end);

    /* A few keys that lie far apart must not turn into a great many frames. */
    *grid = best_grid(tracks, count, grids, order, GRIDS, 16 * (uint64_t)densest->key_count + 256);
    if (grid->frame_count == 0)
        *grid = grid_through(start, sn_max(densest->key_count - 1, 1) / (end - start), start, end);
    return SINEW_OK;
}
