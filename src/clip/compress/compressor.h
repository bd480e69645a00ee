/* The compressor guesses, then checks.
 *
 * It estimates what each way of storing a track would cost in model space, and gives every track
 * the same allowance. Errors down a chain of bones partly add up and partly cancel, so it then
 * builds that clip, measures its true error, and tries again with less allowance until the
 * tolerance holds. With no allowance every track keeps its own keys, so it always gets there. */
#ifndef SN_CLIP_COMPRESS_COMPRESSOR_H
#define SN_CLIP_COMPRESS_COMPRESSOR_H

#include "clip/compress/crew.h"
#include "clip/format.h"
#include "clip/sample.h"

/* Level n is the grid that the source's keys lie on, at 2^n times the rate. */
enum { SN_GRID_LEVELS = 10 };

typedef struct sn_estimate {
    bool known;
    float errors[SN_FORMAT_PACKED]; /* Of the formats that have frames. */
} sn_estimate;

typedef enum sn_role { SN_STILL, SN_MOVING, SN_KEYED } sn_role;

/* One channel of one slot. */
typedef struct sn_lane {
    const sinew_track *track; /* NULL if the clip does not set it. */
    float still[4];           /* Its value, if it is to be a constant. */
    double lever;             /* Distance in model space per unit of sn_value_distance. */
    double still_error, base_error;
    sn_estimate estimates[SN_GRID_LEVELS];
    sn_role role;
    bool jumps; /* Between frames, where no even keys can follow. */
} sn_lane;

typedef struct sn_compressor {
    const sinew_clip *source; /* Exact. */
    const sinew_clip *like; /* Or NULL. The source was made from it, so most tracks fit its grid. */
    sinew_compress_options options;
    const sinew_job_system *crew; /* Or NULL. */
    sn_arena *scratch;

    sn_lane *lanes; /* SN_CHANNELS per slot, up to a whole group. */
    uint32_t lane_count;
    sinew_matrix *ground_model; /* Per bone: sn_clip_ground in model space. */
    sn_grid grids[SN_GRID_LEVELS];

    /* The present guess. */
    uint32_t level;
    uint8_t *formats; /* SN_CHANNELS per group. */
    double
        packing_target; /* The error that the compact form may have at its frames. 0: not that. */

    /* The current step fills this part of the progress bar. */
    float progress_from, progress_to;
} sn_compressor;

/* A build for pages plays compact clips, but is spared the code that makes them. */
static inline bool sn_compress_is_compact(const sn_compressor *c) {
#ifdef SN_NO_COMPACTING
    (void)c;
    return false;
#else
    return c->options.compact;
#endif
}

static inline uint32_t sn_lane_of_entry(uint32_t entry, uint32_t lane) {
    return (entry / SN_CHANNELS * SN_LANES + lane) * SN_CHANNELS + entry % SN_CHANNELS;
}

static inline uint32_t sn_entry_of_lane(uint32_t lane) {
    return lane / (SN_LANES * SN_CHANNELS) * SN_CHANNELS + lane % SN_CHANNELS;
}

/* The options have been checked. */
sinew_result sn_compress_clip(const sinew_clip *clip, const sinew_compress_options *options,
                              const sinew_clip *like, const sinew_job_system *crew,
                              sinew_clip **out, sinew_error *error);

/* Fails if the caller cancels. Only for worker 0. */
sinew_result sn_compress_progress(const sn_compressor *c, double done, sinew_error *error);

/* The probes on a bone's axes lie this share of the model's size from its origin. */
#define SN_PROBE_SHARE (1.0 / 20)

/* A bone that shrinks keeps its probes at that distance, down to this share of its size at rest. */
#define SN_SMALLEST_PROBED_SCALE 0.01

/* Sets the levers of lanes that know their tracks. */
sinew_result sn_compress_find_levers(sn_compressor *c, sinew_error *error);

/* The estimate for a lane that has a track, made when it is first asked for. */
const sn_estimate *sn_compress_estimate(const sn_compressor *c, sn_lane *lane, uint32_t level);

/* What such a lane would lose on a grid with no rounding. */
double sn_compress_grid_error(const sn_lane *lane, const sn_grid *grid);

/* What rounding to 16 bits can do to a rotation, in the units of sn_value_distance. */
#define SN_ROTATION_ROUNDING (1.74 / SN_KEY_ONE)

/* Negates `q` if need be, so that the straight way to it from `previous` is the short way. */
static inline void sn_align_rotation(const float *previous, float *q) {
    if (sn_quat_dot(sn_quat_from(previous), sn_quat_from(q)) >= 0) return;
    for (int i = 0; i < 4; i++) q[i] = -q[i];
}

/* A value as it is to be stored. */
void sn_compress_sample(const sinew_track *track, double time, float *value);

/* Where some frames of one channel of one group go, in a format that is not packed. */
typedef struct sn_entry_target {
    uint32_t format, first, count;
    uint8_t *keys; /* In the first of those frames. */
    size_t frame_bytes;
    float *constants;
    float (*values)[4]; /* Room to work, for each frame. */
} sn_entry_target;

void sn_compress_write_entry(const sn_compressor *c, uint32_t entry, const sn_entry_target *to);

/* Writes the entries, constants, frames and segments of the compact form. */
sinew_result sn_compress_write_compact(const sn_compressor *c, sn_blob_writer *writer,
                                       sn_clip_header *header, sn_arena *scratch,
                                       sinew_error *error);

/* Builds the clip of the present guess. */
sinew_result sn_compress_encode(const sn_compressor *c, sinew_clip **out, sinew_error *error);

/* The largest distance between the two clips in model space. */
sinew_result sn_compress_measure(const sn_compressor *c, const sinew_clip *candidate,
                                 double *distance, sinew_error *error);

#endif
