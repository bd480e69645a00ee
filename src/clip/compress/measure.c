/* A candidate's true error, over the whole of its time. */
#include "clip/compress/probes.h"

#include "rig/groups.h"

#include <string.h>

enum { FEWEST_SAMPLES = 512, SAMPLES_PER_GAP = 4, SAMPLES_PER_PIECE = 256 };

/* A bone at the last sample. */
typedef struct sighting {
    sinew_transform locals[2]; /* In the source and the candidate. */
    bool varies, moved;
} sighting;

typedef struct comparison {
    sn_sampler source, candidate;
    sn_probes *probes; /* Per bone. */
    sn_placed *placed;
    sighting *sightings;
    bool begun;
    double worst; /* The square of the largest distance so far. */
} comparison;

static bool may_vary(const sn_compressor *c, uint32_t slot) {
    bool varies = false;
    for (uint32_t lane = slot * SN_CHANNELS; lane < (slot + 1) * SN_CHANNELS; lane++)
        varies |= c->lanes[lane].track || c->formats[sn_entry_of_lane(lane)] != SN_FORMAT_BASE;
    return varies;
}

/* The square of the largest distance, among the bones that have moved since the last sample. */
static double compare_at(const sn_compressor *c, comparison *both, double time) {
    const sinew_skeleton *skeleton = c->source->skeleton;
    const sn_group *source = sn_sampler_run(&both->source, time),
                   *pose = sn_sampler_run(&both->candidate, time);
    double worst = 0;
    for (uint32_t bone = 0; bone < skeleton->bones.count; bone++) {
        sighting *last = &both->sightings[bone];
        int32_t parent = skeleton->bones.items[bone].parent;
        uint32_t slot = skeleton->slots[bone];
        last->moved = !both->begun || (bone && both->sightings[parent].moved);
        if (!both->begun || last->varies) {
            sighting now = {{sn_read_transform(source, slot), sn_read_transform(pose, slot)},
                            .varies = both->begun || may_vary(c, slot)};
            now.moved = last->moved || memcmp((const void *)now.locals, (const void *)last->locals,
                                              sizeof now.locals) != 0;
            *last = now;
        }
        if (!last->moved) continue;
        sn_place_probes(c, bone, last->locals[0], both->probes);
        sn_place_bone(c, bone, last->locals[1], bone ? &both->placed[parent] : NULL,
                      &both->placed[bone]);
        worst = sn_max(worst, sn_probe_error(&both->probes[bone], &both->placed[bone]));
    }
    both->begun = true;
    return worst;
}

enum { ESSENTIAL = 1 }; /* Marks the knots of the grid and of the ends. */

static bool same_times(const sinew_track *a, const sinew_track *b) {
    return a->times == b->times && a->frame_time == b->frame_time && a->key_count == b->key_count &&
           a->interpolation == b->interpolation;
}

/* Counts the times at which either clip may turn a corner, and lists them unless `knots` is NULL.
 */
static size_t list_knots(const sinew_clip *source, const sn_grid *grid, sn_ranked *knots) {
    enum { LOOK_BACK = 16 };
    size_t count = 0;
    for (uint32_t i = 0; i < grid->frame_count + 2; i++, count++) {
        double time = i < 2 ? i * source->header.duration : sn_grid_time(grid, i - 2);
        if (knots) knots[count] = (sn_ranked){sn_key_from_double(time), ESSENTIAL};
    }
    for (uint32_t t = 0; t < source->bone_track_count; t++) {
        const sinew_track *track = &source->tracks[t];
        bool listed = false;
        for (uint32_t back = 1; back <= sn_min_u32(t, LOOK_BACK); back++)
            listed |= same_times(track, track - back);
        uint32_t sides = track->interpolation == SINEW_INTERPOLATION_STEP ? 2 : 1;
        for (size_t i = 0; !listed && i < (size_t)track->key_count * sides; i++, count++) {
            double before_step = (double)(i % sides) * 2 * SN_TIME_EPSILON;
            double time = sn_key_time(track, (uint32_t)(i / sides)) - before_step;
            if (knots) knots[count].key = sn_key_from_double(sn_min(time, source->header.duration));
        }
    }
    return count;
}

/* Tracks with key times of their own would each add their knots, and make the work grow with the
 * square of the bones. So a key this near the knot before it is left to the samples around it. */
static double least_gap(const sinew_clip *source, const sn_grid *grid) {
    uint32_t most_keys = 1;
    for (uint32_t i = 0; i < source->bone_track_count; i++)
        most_keys = sn_max_u32(most_keys, source->tracks[i].key_count);
    double usual_gap = source->header.duration / most_keys;
    return (grid->frame_count ? sn_min(usual_gap, 1 / grid->rate) : usual_gap) / 16;
}

/* Sorts the knots and drops those that add nothing. Gives the new count. */
static size_t tidy_knots(sn_ranked *knots, size_t count, double least) {
    sn_sort(knots, count);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        double time = sn_key_to_double(knots[i].key), last = sn_key_to_double(knots[kept - 1].key);
        double rounding = sn_min(time * 2 * FLT_EPSILON, SN_TIME_EPSILON);
        if (time - last > (knots[i].index == ESSENTIAL ? rounding : least))
            knots[kept++] = knots[i];
    }
    return kept;
}

typedef struct measuring {
    const sn_compressor *compressor;
    comparison *comparisons; /* Per worker. */
    sn_ranked *knots;
    size_t per_gap, sample_count;
} measuring;

static double sample_time(const measuring *m, size_t sample) {
    size_t knot = sample / m->per_gap, step = sample % m->per_gap;
    double time = sn_key_to_double(m->knots[knot].key);
    if (step == 0) return time;
    /* A little off the even fractions, which integer interpolation gets exactly right. */
    double fraction = ((double)step + ((double)(sample % 7) - 3) / 31) / (double)m->per_gap;
    return time + (sn_key_to_double(m->knots[knot + 1].key) - time) * fraction;
}

static sinew_result measure_piece(void *context, uint32_t piece, uint32_t worker,
                                  sinew_error *error) {
    const measuring *m = context;
    comparison *both = &m->comparisons[worker];
    size_t first = (size_t)piece * SAMPLES_PER_PIECE;
    double worst = both->worst;
    for (size_t i = first; i < first + SAMPLES_PER_PIECE && i < m->sample_count; i++)
        worst = sn_max(worst, compare_at(m->compressor, both, sample_time(m, i)));
    both->worst = worst;
    if (worker) return SINEW_OK;
    return sn_compress_progress(m->compressor, (double)first / (double)m->sample_count, error);
}

static sinew_result measure(const sn_compressor *c, const sinew_clip *candidate, sn_arena *scratch,
                            double *distance, sinew_error *error) {
    measuring m = {.compressor = c};
    uint32_t workers = sn_crew_size(c->crew);
    ALLOCATE(m.comparisons, scratch, workers, error);
    for (comparison *both = m.comparisons; both < m.comparisons + workers; both++) {
        TRY(sn_sampler_init(&both->source, c->source, scratch, error));
        TRY(sn_sampler_init(&both->candidate, candidate, scratch, error));
        ALLOCATE(both->probes, scratch, c->source->bone_count, error);
        ALLOCATE(both->placed, scratch, c->source->bone_count, error);
        ALLOCATE(both->sightings, scratch, c->source->bone_count, error);
    }
    size_t count = list_knots(c->source, &candidate->header.grid, NULL);
    ALLOCATE(m.knots, scratch, count, error);
    list_knots(c->source, &candidate->header.grid, m.knots);
    count = tidy_knots(m.knots, count, least_gap(c->source, &candidate->header.grid));
    m.per_gap = SAMPLES_PER_GAP + FEWEST_SAMPLES / count;
    m.sample_count = (count - 1) * m.per_gap + 1;

    size_t pieces = (m.sample_count + SAMPLES_PER_PIECE - 1) / SAMPLES_PER_PIECE;
    TRY(sn_crew_run(c->crew, (uint32_t)pieces, measure_piece, &m, error));
    double worst = 0;
    for (uint32_t i = 0; i < workers; i++) worst = sn_max(worst, m.comparisons[i].worst);
    *distance = sqrt(worst);
    return SINEW_OK;
}

sinew_result sn_compress_measure(const sn_compressor *c, const sinew_clip *candidate,
                                 double *distance, sinew_error *error) {
    sn_work work = sn_work_begin(&c->scratch->allocator);
    return sn_work_end(&work, measure(c, candidate, &work.scratch, distance, error));
}
