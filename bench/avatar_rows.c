#include "avatar_rows.h"

#include "avatar_gaps.h"
#include "latency.h"
#include "race.h"
#include "with_three_vrm.h"

#include <math.h>
#include <string.h>

/* sinew repeats its frames, so that its turns last about as long as three-vrm's. */
enum { MOST_FRAMES = 120, REPEATS = 12 };
#define JITTER 0.2

/* Between the two libraries. three-vrm measures a joint's length to where its child was in the last
 * frame, which moves the tips of long chains by a centimetre or two. */
#define BONE_TOLERANCE 0.002
#define SPRING_TOLERANCE 0.03
#define MORPH_TOLERANCE 0.01

typedef struct performance {
    sinew_world *world;
    sinew_character character;
    const char *clip;
    double frames[MOST_FRAMES];
    uint32_t frame_count;
    uint64_t allocations;
} performance;

static sinew_error error;

static performance start(const avatar_bench *b, double jitter) {
    const sinew_clip *clip = sinew_model_clip(b->model, sinew_model_clip_count(b->model) - 1);
    performance p = {.clip = sinew_clip_name(clip)};
    for (double time = 0; p.frame_count < MOST_FRAMES; p.frame_count++) {
        p.frames[p.frame_count] = FRAME_TIME * (1 + jitter * (2 * random_at(0, p.frame_count) - 1));
        time += p.frames[p.frame_count];
        if (time > sinew_clip_duration(clip) - FRAME_TIME) break;
    }
    if (p.frame_count == 0) fail("the motion is too short to time");
    sinew_world_desc world = {.allocator = &counting_allocator, .isa = b->isa};
    require(sinew_world_create(&world, &p.world, &error), &error);
    require(sinew_character_create(p.world, &(sinew_character_desc){.model = b->model},
                                   &p.character, &error),
            &error);
    return p;
}

/* Plays the frames from the start of the motion, and gives its nanoseconds. */
static double play(performance *p) {
    require(sinew_character_play(p->character, p->clip, NULL, &error), &error);
    require(sinew_character_place(p->character, sinew_transform_identity(), true, &error), &error);
    require(sinew_world_step(p->world, 0, &error), &error);
    uint64_t allocations = counting_allocator_tally().allocations;
    double began = thread_clock();
    for (uint32_t i = 0; i < p->frame_count; i++)
        require(sinew_world_step(p->world, p->frames[i], &error), &error);
    double elapsed = thread_clock() - began;
    p->allocations += counting_allocator_tally().allocations - allocations;
    return elapsed;
}

static double take_turn(performance *p) {
    double sum = 0;
    for (int i = 0; i < REPEATS; i++) sum += play(p);
    return sum / REPEATS / p->frame_count;
}

static pose_gaps gaps_from_peer(sinew_character character) {
    const sinew_mesh *mesh = sinew_character_mesh(character);
    uint32_t bone_count = sinew_mesh_bone_count(mesh);
    sinew_matrix *matrices = new_array(bone_count, sizeof *matrices);
    float *weights = new_array(sinew_mesh_morph_count(mesh) + 1, sizeof *weights);
    memcpy(matrices, sinew_character_matrices(character), bone_count * sizeof *matrices);
    three_vrm_read(mesh, matrices, weights);
    pose_gaps worst = avatar_gaps(character, matrices, weights);
    free_array(weights);
    free_array(matrices);
    return worst;
}

static bool is_right(const performance *p, pose_gaps worst, const char *name) {
    if (p->allocations > 0) {
        note("%s: steady frames allocated %llu times", name, (unsigned long long)p->allocations);
        return false;
    }
    bool same = worst.bones <= BONE_TOLERANCE && worst.springs <= SPRING_TOLERANCE &&
                worst.morphs <= MORPH_TOLERANCE;
    if (!same)
        note("%s: sinew and three-vrm differ by %.3g mm in bones, %.3g mm in springs and %.3g in "
             "morph weights",
             name, 1000 * worst.bones, 1000 * worst.springs, worst.morphs);
    return same;
}

/* three-vrm's springs take one step a frame, whatever its length, so only even frames give springs
 * that can be compared. */
static bool measure_frame(avatar_bench *b, const char *name, bool even) {
    performance p = start(b, even ? 0 : JITTER);
    bool has_peer = b->report.peer;
    race contest = {.rounds = b->rounds};
    runner ours = {.times = new_array(b->rounds, sizeof(double))},
           theirs = {.times = new_array(b->rounds, sizeof(double))};
    if (has_peer) three_vrm_start(p.frames, p.frame_count);
    for (uint32_t round = 0; round < b->rounds; round++) {
        /* The first of each pair refills the caches. */
        for (int i = 0; i < 2; i++) ours.times[round] = take_turn(&p);
        for (int i = 0; has_peer && i < 2; i++)
            theirs.times[round] = three_vrm_run() / p.frame_count;
    }
    pose_gaps worst = has_peer ? gaps_from_peer(p.character) : (pose_gaps){0};
    if (!even) worst.springs = 0;
    bool right = is_right(&p, worst, name);
    if (right) {
        figure f = {"ns", "ns per frame", race_median(&contest, &ours), NAN, NAN};
        if (has_peer) f.theirs = race_median(&contest, &theirs);
        if (has_peer) f.ratio = race_ratio(&contest, &theirs, &ours);
        report_begin(&b->report, name);
        report_figure(&b->report, f);
        if (has_peer)
            report_value(&b->report, "bones_mm", "  mm apart, in bones", 1000 * worst.bones);
        if (has_peer && even)
            report_value(&b->report, "springs_mm", "  mm apart, in springs", 1000 * worst.springs);
        report_end(&b->report);
    }
    free_array(ours.times);
    free_array(theirs.times);
    sinew_world_destroy(p.world);
    return right;
}

static bool even_frames(avatar_bench *b, const char *name) {
    return measure_frame(b, name, true);
}

static bool uneven_frames(avatar_bench *b, const char *name) {
    return measure_frame(b, name, false);
}

const avatar_row avatar_rows[] = {{"avatar-even", even_frames},
                                  {"avatar-uneven", uneven_frames},
                                  {"live-latency", live_latency},
                                  {0}};
