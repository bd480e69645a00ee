/* Poses in model space, in doubles so that a take far from the origin is judged fairly. */
#include "clip/compress/compressor.h"

#include "rig/groups.h"

enum { FEWEST_SAMPLES = 512, SAMPLES_PER_GAP = 4, ORIGIN = 3 };

typedef struct frame {
    double columns[4][3];

} frame;

typedef struct poser {
    sn_sampler sampler;
    const sinew_clip *source;
    frame *frames; /* Per bone. */
} poser;

static sinew_result poser_init(poser *p, const sinew_clip *clip, const sinew_clip *source,
                               sn_arena *scratch, sinew_error *error) {
    p->source = source;
    ALLOCATE(p->frames, scratch, clip->bone_count, error);
    return sn_sampler_init(&p->sampler, clip, scratch, error);
}

static sinew_transform with_difference(sinew_transform base, sinew_transform change) {
    sinew_vec3 t = base.translation, by = change.translation, s = base.scale;
    return (sinew_transform){{t.x + by.x, t.y + by.y, t.z + by.z},
                             sinew_quat_multiply(base.rotation, change.rotation),
                             {s.x * change.scale.x, s.y * change.scale.y, s.z * change.scale.z}};
}

static sinew_transform local_of(const poser *p, const sn_group *groups, uint32_t bone) {
    const sinew_clip *source = p->source;
    uint32_t slot = source->skeleton->slots[bone];
    if (sn_clip_is_additive(source))
        return with_difference(*sn_clip_ground(source, bone), sn_read_transform(groups, slot));
    if (!source->ground) return sn_read_transform(groups, slot);
    sinew_transform local = source->ground[bone];
    for (uint32_t channel = 0; channel < SN_CHANNELS; channel++) {
        if (sn_lane_is_set(source->present, slot, channel))
            sn_read_channel(groups, slot, channel, (float *)&local + sn_channel_row(channel));
    }
    return local;
}

static void pose_at(poser *p, double time) {
    static const frame identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
    const sinew_skeleton *skeleton = p->sampler.clip->skeleton;
    const sn_group *groups = sn_sampler_run(&p->sampler, time);
    for (uint32_t bone = 0; bone < skeleton->bones.count; bone++) {
        const sinew_bone *about = &skeleton->bones.items[bone];
        sinew_matrix m = sinew_matrix_from_transform(local_of(p, groups, bone));

        const double(*parent)[3] = (bone ? &p->frames[about->parent] : &identity)->columns;
        frame *own = &p->frames[bone];
        for (int j = 0; j < 4; j++) {
            for (int i = 0; i < 3; i++) {
                own->columns[j][i] = parent[0][i] * m.rows[0][j] + parent[1][i] * m.rows[1][j] +
                                     parent[2][i] * m.rows[2][j] + (j == ORIGIN ? parent[j][i] : 0);
            }
        }
    }
}

/* The square of the largest distance; infinite if a pose is not finite. */
static double compare_poses(const sn_compressor *c, const frame *exact, const frame *candidate) {
    double worst = 0;
    for (uint32_t bone = 0; bone < c->source->bone_count; bone++) {
        const double(*a)[3] = exact[bone].columns, (*b)[3] = candidate[bone].columns;
        for (int j = 0; j < 4; j++) {
            const sinew_matrix *ground = &c->ground_model[bone];
            double resting = sn_length(ground->rows[0][j], ground->rows[1][j], ground->rows[2][j]);
            double axis =
                sn_max(sn_length(a[j][0], a[j][1], a[j][2]), resting * SN_SMALLEST_PROBED_SCALE);
            double along =
                j != ORIGIN && axis > 0 ? c->options.model_size * SN_PROBE_SHARE / axis : 0;
            double squared = 0;
            for (int i = 0; i < 3; i++) {
                double apart = (a[ORIGIN][i] - b[ORIGIN][i]) + (a[j][i] - b[j][i]) * along;
                squared += apart * apart;
            }
            worst = isnan(squared) ? INFINITY : sn_max(worst, squared);
        }
    }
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

static sinew_result measure(const sn_compressor *c, const sinew_clip *candidate, sn_arena *scratch,
                            double *distance, sinew_error *error) {
    poser exact, compressed;
    TRY(poser_init(&exact, c->source, c->source, scratch, error));
    TRY(poser_init(&compressed, candidate, c->source, scratch, error));
    size_t count = list_knots(c->source, &candidate->header.grid, NULL);
    sn_ranked *knots;
    ALLOCATE(knots, scratch, count, error);
    list_knots(c->source, &candidate->header.grid, knots);
    count = tidy_knots(knots, count, least_gap(c->source, &candidate->header.grid));

    size_t per_gap = SAMPLES_PER_GAP + FEWEST_SAMPLES / count;
    double worst = 0;
    for (size_t sample = 0; sample <= (count - 1) * per_gap; sample++) {
        size_t knot = sample / per_gap, step = sample % per_gap;
        double time = sn_key_to_double(knots[knot].key);
        if (step > 0) {
            /* A little off the even fractions, which integer interpolation gets exactly right. */
            double fraction = ((double)step + ((double)(sample % 7) - 3) / 31) / (double)per_gap;
            time += (sn_key_to_double(knots[knot + 1].key) - time) * fraction;
        }
        pose_at(&exact, time);
        pose_at(&compressed, time);
        worst = sn_max(worst, compare_poses(c, exact.frames, compressed.frames));
        if (sample % 1024 == 0) TRY(sn_compress_progress(c, (double)knot / (double)count, error));
    }
    *distance = sqrt(worst);
    return SINEW_OK;
}

sinew_result sn_compress_measure(const sn_compressor *c, const sinew_clip *candidate,
                                 double *distance, sinew_error *error) {
    sn_work work = sn_work_begin(&c->scratch->allocator);
    return sn_work_end(&work, measure(c, candidate, &work.scratch, distance, error));
}
