/* Poses in model space, in doubles so that a take far from the origin is judged fairly. */
#include "clip/compress/compressor.h"

#include "rig/groups.h"

/* The probes on a bone's axes lie this share of the model's size from its origin. */
#define PROBE_SHARE (1.0 / 20)

/* A bone that shrinks keeps its probes at that distance, down to this share of its largest size. */
#define SMALLEST_PROBED_SCALE 0.01

enum { LEVER_SAMPLES = 48, FEWEST_SAMPLES = 512, SAMPLES_PER_GAP = 4, ORIGIN = 3 };

typedef struct frame {
    double columns[4][3];
    double smallest_scale; /* Of the local transform. */
} frame;

typedef struct poser {
    sn_sampler sampler;
    const sinew_transform *additive_base;
    frame *frames; /* Per bone. */
} poser;

static sinew_result poser_init(poser *p, const sinew_clip *clip, const sinew_clip *source,
                               sn_arena *scratch, sinew_error *error) {
    p->additive_base = source->additive_base;
    ALLOCATE(p->frames, scratch, clip->bone_count, error);
    return sn_sampler_init(&p->sampler, clip, scratch, error);
}

static sinew_transform with_difference(sinew_transform base, sinew_transform change) {
    sinew_vec3 t = base.translation, by = change.translation, s = base.scale;
    return (sinew_transform){{t.x + by.x, t.y + by.y, t.z + by.z},
                             sinew_quat_multiply(base.rotation, change.rotation),
                             {s.x * change.scale.x, s.y * change.scale.y, s.z * change.scale.z}};
}

static void pose_at(poser *p, double time) {
    static const frame identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}, 1};
    const sinew_skeleton *skeleton = p->sampler.clip->skeleton;
    const sn_group *groups = sn_sampler_run(&p->sampler, time);
    for (uint32_t bone = 0; bone < skeleton->bones.count; bone++) {
        const sinew_bone *about = &skeleton->bones.items[bone];
        sinew_transform local = sn_read_transform(groups, skeleton->slots[bone]);
        if (sn_clip_is_additive(p->sampler.clip))
            local = with_difference(p->additive_base ? p->additive_base[bone] : about->reference,
                                    local);
        sinew_matrix m = sinew_matrix_from_transform(local);
        const double(*parent)[3] = (bone ? &p->frames[about->parent] : &identity)->columns;
        frame *own = &p->frames[bone];
        for (int j = 0; j < 4; j++) {
            for (int i = 0; i < 3; i++) {
                own->columns[j][i] = parent[0][i] * m.rows[0][j] + parent[1][i] * m.rows[1][j] +
                                     parent[2][i] * m.rows[2][j] + (j == ORIGIN ? parent[j][i] : 0);
            }
        }
        own->smallest_scale =
            sn_min(fabsf(local.scale.x), sn_min(fabsf(local.scale.y), fabsf(local.scale.z)));
    }
}

static double length(const double v[3]) {
    return sn_length(v[0], v[1], v[2]);
}

static double longest_axis(const frame *f) {
    return sn_max(length(f->columns[0]), sn_max(length(f->columns[1]), length(f->columns[2])));
}

static void widen_levers(sn_compressor *c, const frame *frames, double *reach) {
    const sinew_skeleton *skeleton = c->source->skeleton;
    for (uint32_t bone = 0; bone < skeleton->bones.count; bone++)
        reach[bone] = c->options.model_size * PROBE_SHARE;
    for (uint32_t bone = skeleton->bones.count; bone-- > 0;) {
        int32_t parent = skeleton->bones.items[bone].parent;
        double levers[SN_CHANNELS] = {
            bone ? longest_axis(&frames[parent]) : 1, reach[bone],
            reach[bone] / sn_max(frames[bone].smallest_scale, SMALLEST_PROBED_SCALE)};
        sn_lane *lanes = &c->lanes[skeleton->slots[bone] * SN_CHANNELS];
        for (int i = 0; i < SN_CHANNELS; i++) lanes[i].lever = sn_max(lanes[i].lever, levers[i]);
        c->largest_axes[bone] = sn_max(c->largest_axes[bone], longest_axis(&frames[bone]));
        if (bone == 0) break;
        const double *own = frames[bone].columns[ORIGIN], *above = frames[parent].columns[ORIGIN];
        double span = sn_length(own[0] - above[0], own[1] - above[1], own[2] - above[2]);
        reach[parent] = sn_max(reach[parent], reach[bone] + span);
    }
}

sinew_result sn_compress_find_levers(sn_compressor *c, sinew_error *error) {
    poser exact;
    double *reach;
    TRY(poser_init(&exact, c->source, c->source, c->scratch, error));
    ALLOCATE(reach, c->scratch, c->source->bone_count, error);
    ALLOCATE(c->largest_axes, c->scratch, c->source->bone_count, error);
    for (int i = 0; i <= LEVER_SAMPLES; i++) {
        pose_at(&exact, c->source->header.duration * i / LEVER_SAMPLES);
        widen_levers(c, exact.frames, reach);
    }
    return SINEW_OK;
}

/* The square of the largest distance; infinite if a pose is not finite. */
static double compare_poses(const sn_compressor *c, const frame *exact, const frame *candidate) {
    double worst = 0;
    for (uint32_t bone = 0; bone < c->source->bone_count; bone++) {
        const double(*a)[3] = exact[bone].columns, (*b)[3] = candidate[bone].columns;
        for (int j = 0; j < 4; j++) {
            double axis = sn_max(length(a[j]), c->largest_axes[bone] * SMALLEST_PROBED_SCALE);
            double along = j != ORIGIN && axis > 0 ? c->options.model_size * PROBE_SHARE / axis : 0;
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
        if (knots) knots[count].key = sn_key_from_double(time);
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

/* Sorts the knots and drops those that only differ by a float's rounding. Gives the new count. */
static size_t tidy_knots(sn_ranked *knots, size_t count) {
    sn_sort(knots, count);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        double time = sn_key_to_double(knots[i].key), last = sn_key_to_double(knots[kept - 1].key);
        if (time - last > sn_min(time * 2 * FLT_EPSILON, SN_TIME_EPSILON)) knots[kept++] = knots[i];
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
    count = tidy_knots(knots, count);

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
