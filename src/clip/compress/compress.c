#include "clip/compress/compressor.h"

#include "rig/groups.h"

/* The measured error must stay this far inside the tolerance: it is measured at samples, and may be
 * a little more between them. */
#define MEASURED_SHARE 0.9

/* Many tracks may be nearly still, and their errors do not average out, so they get less. */
#define STILL_SHARE 0.125

/* A lower key rate may take this much of a track's allowance, which leaves the rest for its bits.
 */
#define THINNING_SHARE 0.25

enum { MOST_GUESSES = 12, MOST_PACKINGS = 5, MOST_HALVINGS = 4 };

sinew_result sn_compress_progress(const sn_compressor *c, double done, sinew_error *error) {
    float share = (float)(c->progress_from + (c->progress_to - c->progress_from) * done);
    if (!c->options.progress || c->options.progress(share, c->options.progress_user))
        return SINEW_OK;
    return FAIL(error, CANCELLED, "cancelled");
}

/* Nobody knows how many guesses are to come, so each step takes a share of what is left. */
static void begin_step(sn_compressor *c, float share) {
    c->progress_from = c->progress_to;
    c->progress_to += (1 - c->progress_to) * share;
}

static sinew_result prepare_lanes(sn_compressor *c, sinew_error *error) {
    const sinew_clip *source = c->source;
    c->lane_count = source->skeleton->group_count * SN_LANES * SN_CHANNELS;
    ALLOCATE(c->lanes, c->scratch, c->lane_count, error);
    ALLOCATE(c->formats, c->scratch, c->lane_count / SN_LANES, error);
    for (uint32_t i = 0; i < source->bone_track_count; i++)
        c->lanes[source->track_slots[i] * SN_CHANNELS + source->tracks[i].channel].track =
            &source->tracks[i];
    TRY(sn_compress_find_levers(c, error));
    for (uint32_t i = 0; i < c->lane_count; i++) {
        sn_lane *lane = &c->lanes[i];
        const sinew_track *track = lane->track;
        sn_read_channel(source->base, i / SN_CHANNELS, i % SN_CHANNELS, lane->still);
        if (!track) continue;
        lane->jumps = track->interpolation == SINEW_INTERPOLATION_STEP || sn_track_flips(track);
        lane->base_error = sn_track_spread(track, lane->still) * lane->lever;
        sn_compress_sample(track, 0, lane->still);
        lane->still_error = sn_track_spread(track, lane->still) * lane->lever;
    }
    return SINEW_OK;
}

static bool is_still(const sn_lane *lane, double allowance) {
    return !lane->track || lane->still_error <= allowance * STILL_SHARE;
}

static bool may_use_grid(const sn_lane *lane, double allowance) {
    return !is_still(lane, allowance) && !lane->jumps;
}

/* Halves the key rate for as long as every moving track stays close. */
static void thin_grid(sn_compressor *c, double allowance) {
    for (int i = 0; i < MOST_HALVINGS; i++) {
        sn_grid half = sn_grid_scaled(&c->grids[0], 0.5);
        if (half.frame_count == 0 || half.frame_count >= c->grids[0].frame_count) return;
        for (const sn_lane *lane = c->lanes; lane < c->lanes + c->lane_count; lane++) {
            if (may_use_grid(lane, allowance) &&
                sn_compress_grid_error(lane, &half) > allowance * THINNING_SHARE)
                return;
        }
        c->grids[0] = half;
    }
}

static sinew_result choose_grids(sn_compressor *c, double allowance, sinew_error *error) {
    const sinew_track **tracks;
    ALLOCATE(tracks, c->scratch, c->source->bone_track_count, error);
    uint32_t count = 0;
    for (uint32_t i = 0; i < c->lane_count; i++) {
        if (may_use_grid(&c->lanes[i], allowance)) tracks[count++] = c->lanes[i].track;
    }
    TRY(sn_grid_choose(tracks, count, c->source->header.duration, &c->scratch->allocator,
                       &c->grids[0], error));
    if (sn_compress_is_compact(c)) thin_grid(c, allowance);
    for (int level = 1; level < SN_GRID_LEVELS; level++)
        c->grids[level] = sn_grid_scaled(&c->grids[level - 1], 2);
    return SINEW_OK;
}

static bool fits_grid(const sn_compressor *c, sn_lane *lane, uint32_t level, double allowance) {
    return c->grids[level].frame_count &&
           sn_compress_estimate(c, lane, level)->errors[SN_FORMAT_FLOAT] <= allowance;
}

/* Every moving lane needs its estimate for the first grid, so those are made together. */
static sinew_result estimate_lane(void *context, uint32_t lane, uint32_t worker,
                                  sinew_error *error) {
    const sn_compressor *c = context;
    if (c->lanes[lane].role != SN_KEYED) return SINEW_OK;
    sn_compress_estimate(c, &c->lanes[lane], 0);
    return worker ? SINEW_OK : sn_compress_progress(c, (double)lane / c->lane_count, error);
}

/* Raises the key rate for as long as the tracks that it brings onto the grid are worth the bytes. A
 * keyed track is slow, and is priced so that the rate doubles to save one track in 25. */
static sinew_result choose_level(sn_compressor *c, double allowance, sinew_error *error) {
    uint32_t moving = 0;
    for (uint32_t i = 0; i < c->lane_count; i++) {
        c->lanes[i].role = may_use_grid(&c->lanes[i], allowance) ? SN_KEYED : SN_STILL;
        moving += c->lanes[i].role == SN_KEYED;
    }
    double keyed_price = 25.0 * c->grids[0].frame_count + 256, best = INFINITY;
    /* The first keeps a clip out of the fused pass. That is worth a doubling, if it was in before.
     */
    double first_price =
        c->like && !c->like->header.keyed_tracks ? (double)moving * c->grids[0].frame_count : 0;
    c->level = 0;
    for (uint32_t level = 0; level < SN_GRID_LEVELS && c->grids[level].frame_count; level++) {
        double cost = (double)moving * c->grids[level].frame_count, extra = first_price;
        if (level == 0) TRY(sn_crew_run(c->crew, c->lane_count, estimate_lane, c, error));
        for (uint32_t i = 0; i < c->lane_count && cost < best; i++) {
            sn_lane *lane = &c->lanes[i];
            if (lane->role != SN_KEYED) continue;
            if (fits_grid(c, lane, level, allowance)) lane->role = SN_MOVING;
            if (lane->role == SN_KEYED) {
                cost += keyed_price + extra;
                extra = 0;
            }
        }
        if (cost >= best) continue;
        best = cost;
        c->level = level;
    }
    return SINEW_OK;
}

static bool format_will_do(const sn_compressor *c, sn_lane *lane, uint32_t channel, uint32_t format,
                           double allowance) {
    if (lane->role == SN_KEYED) return true;
    if (lane->role == SN_MOVING) {
        return format > SN_FORMAT_CONSTANT &&
               sn_compress_estimate(c, lane, c->level)->errors[format] <= allowance;
    }
    if (format == SN_FORMAT_BASE)
        return !lane->track || lane->base_error <= allowance * STILL_SHARE;
    bool rounded = channel == SN_ROTATION && format != SN_FORMAT_CONSTANT;
    return !rounded || SN_ROTATION_ROUNDING * lane->lever <= allowance;
}

/* Each channel of each group takes the first format that will do for all of its lanes. */
static void choose_formats(sn_compressor *c, double allowance) {
    for (sn_lane *lane = c->lanes; lane < c->lanes + c->lane_count; lane++) {
        bool moves = may_use_grid(lane, allowance) && fits_grid(c, lane, c->level, allowance);
        lane->role = moves ? SN_MOVING : is_still(lane, allowance) ? SN_STILL : SN_KEYED;
    }
    for (uint32_t entry = 0; entry < c->lane_count / SN_LANES; entry++) {
        uint32_t channel = entry % SN_CHANNELS;
        sn_lane *lanes = &c->lanes[sn_lane_of_entry(entry, 0)];
        uint32_t format = SN_FORMAT_BASE;
        for (uint32_t i = 0; i < SN_LANES && format != SN_FORMAT_FLOAT;) {
            bool fine = format_will_do(c, &lanes[i * SN_CHANNELS], channel, format, allowance);
            i = fine ? i + 1 : 0;
            format += !fine;
        }
        c->formats[entry] = (uint8_t)format;
    }
}

/* Builds the present guess, and gives it if it keeps the tolerance. */
static sinew_result try_guess(sn_compressor *c, sinew_clip **out, double *distance,
                              sinew_error *error) {
    sinew_clip *candidate;
    TRY(sn_compress_encode(c, &candidate, error));
    begin_step(c, sn_compress_is_compact(c) && c->packing_target == 0 ? 0.1f : 0.6f);
    sinew_result result = sn_compress_measure(c, candidate, distance, error);
    if (!result && *distance <= c->options.tolerance * MEASURED_SHARE) {
        sn_clip_set_error(candidate, (float)*distance);
        *out = sinew_clip_retain(candidate);
    }
    sinew_clip_release(candidate);
    return result;
}

/* Replaces the clip of the present guess by its compact form, if that is smaller. The widths are
 * chosen at the frames, so what goes wrong between those is taken off their target. */
static sinew_result make_compact(sn_compressor *c, sinew_clip **clip, sinew_error *error) {
    double limit = c->options.tolerance * MEASURED_SHARE, target = 0.98 * limit;
    sinew_clip *packed = NULL;
    for (int i = 0; i < MOST_PACKINGS && !packed; i++) {
        double distance = 0;
        c->packing_target = target;
        begin_step(c, 0.7f);
        TRY(try_guess(c, &packed, &distance, error));
        target -= sn_min((distance - 0.98 * limit) * (1 + i), target / 2);
    }
    bool smaller = packed && packed->asset.blob.size < (*clip)->asset.blob.size;
    sinew_clip_release(smaller ? *clip : packed);
    if (smaller) *clip = packed;
    return SINEW_OK;
}

static sinew_result finish(sn_compressor *c, sinew_clip *clip, sinew_clip **out,
                           sinew_error *error) {
    sinew_result result = sn_compress_is_compact(c) && clip->header.grid.frame_count
                              ? make_compact(c, &clip, error)
                              : SINEW_OK;
    if (result) sinew_clip_release(clip);
    *out = result ? NULL : clip;
    return result;
}

static sinew_result resolve_defaults(sn_compressor *c, sinew_error *error) {
    uint32_t count = c->source->bone_count;
    sinew_bone *bones;
    ALLOCATE(bones, c->scratch, count, error);
    ALLOCATE(c->ground_model, c->scratch, count, error);
    for (uint32_t i = 0; i < count; i++) {
        bones[i] = c->source->skeleton->bones.items[i];
        bones[i].reference = *sn_clip_ground(c->source, i);
    }
    sn_bones_to_model(bones, count, c->ground_model);
    if (c->options.model_size == 0) c->options.model_size = sn_bones_size(c->ground_model, count);
    if (c->options.tolerance == 0)
        c->options.tolerance = c->options.model_size * SINEW_DEFAULT_TOLERANCE;
    return SINEW_OK;
}

static sinew_result compress(sn_compressor *c, sinew_clip **out, sinew_error *error) {
    TRY(resolve_defaults(c, error));
    TRY(prepare_lanes(c, error));
    double allowance = c->options.tolerance * (c->like ? MEASURED_SHARE : 0.5);
    TRY(choose_grids(c, allowance, error));
    for (int guess = 0; guess < MOST_GUESSES; guess++) {
        double distance = 0;
        sinew_clip *clip = NULL;
        begin_step(c, sn_compress_is_compact(c) ? 0.05f : 0.3f);
        TRY(choose_level(c, allowance, error));
        choose_formats(c, allowance);
        TRY(try_guess(c, &clip, &distance, error));
        if (clip) return finish(c, clip, out, error);
        allowance *= sn_clamp(0.8 * c->options.tolerance / distance, 0.1, 0.7);
    }
    /* The tolerance is finer than floats: keep every key, which is the exact form. */
    choose_formats(c, -1);
    return sn_compress_encode(c, out, error);
}

sinew_result sn_compress_clip(const sinew_clip *clip, const sinew_compress_options *options,
                              const sinew_clip *like, const sinew_job_system *crew,
                              sinew_clip **out, sinew_error *error) {
    sinew_clip *exact;
    TRY(sinew_clip_decompress(clip, &exact, error));
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    sn_compressor c = {exact, like, *options, crew, .scratch = &work.scratch};
    sinew_result result = sn_work_end(&work, compress(&c, out, error));
    sinew_clip_release(exact);
    TRY_AT(result, error, "compressing clip \"%s\"", clip->name);
    return SINEW_OK;
}
