#include "rows.h"

#include "../common/workers.h"
#include "game_rows.h"
#include "verify.h"

#include <math.h>

/* Clip error is measured at points this far along each bone's axes, at this many times a clip. */
#define ERROR_PROBE 0.1
enum { ERROR_TIMES = 1201 };

static race start_race(const bench *b, const workload *w, const contender *peer, uint32_t rounds) {
    race r = {.rounds = rounds};
    race_enter(&r, b->ours, w);
    if (peer) race_enter(&r, peer, w);
    return r;
}

static bool allocated_nothing(const race *r, const bench *b, const char *name) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < r->runner_count; i++)
        if (r->runners[i].who == b->ours) count += r->runners[i].allocations;
    if (count > 0) note("%s: steady frames allocated %llu times", name, (unsigned long long)count);
    return count == 0;
}

bool run_and_check(race *r, const bench *b, clock_fn now, const char *name) {
    return race_run(r, now, name) && allocated_nothing(r, b, name);
}

bool is_skipped(const bench *b, const row *r) {
    const char *lack = workload_lack(r->desc, b->subject);
    if (lack) note("%s: skipped, as the model has no %s", r->name, lack);
    return lack != NULL;
}

static const runner *fastest_peer(const race *r) {
    const runner *fastest = NULL;
    for (const runner *each = r->runners + 1; each < r->runners + r->runner_count; each++)
        if (!fastest || race_median(r, each) < race_median(r, fastest)) fastest = each;
    return fastest;
}

typedef double (*summary_fn)(const race *r, const runner *of);

static figure speed_figure(const race *r, summary_fn summary) {
    const runner *ours = &r->runners[0], *theirs = fastest_peer(r);
    const workload *w = ours->w;
    figure f = {"ns", "ns per joint", NAN, NAN, NAN};
    double parts = w->subject->bone_count;
    if (w->desc.kind == CROWD) {
        f.unit = summary == race_best ? "ns per character, best" : "ns per character";
        parts = 1;
    } else if (w->desc.kind == SKIN) {
        f.unit = "ns per vertex";
        parts = w->surface.vertex_count;
    } else if (w->desc.kind == LIMBS) {
        f.unit = "ns per limb";
        parts = 1;
    }
    f.ours = summary(r, ours) / parts;
    if (theirs) {
        f.theirs = summary(r, theirs) / parts;
        f.ratio = race_ratio(r, theirs, ours);
    }
    return f;
}

static bool measure_speed(bench *b, const row *r, summary_fn summary) {
    if (is_skipped(b, r)) return true;
    workload w = workload_create(r->desc, b->subject, b->isa);
    race contest = start_race(b, &w, b->peer, b->rounds);
    bool right = run_and_check(&contest, b, thread_clock, r->name);
    if (right) {
        report_begin(&b->report, r->name);
        report_figure(&b->report, speed_figure(&contest, summary));
        report_end(&b->report);
    }
    race_finish(&contest);
    workload_destroy(&w);
    return right;
}

static bool median_speed(bench *b, const row *r) {
    return measure_speed(b, r, race_median);
}

static bool best_speed(bench *b, const row *r) {
    return measure_speed(b, r, race_best);
}

static bool measure_scaling(bench *b, const row *r, uint32_t threads) {
    workload alone = workload_create(r->desc, b->subject, b->isa), together = alone;
    together.threads = threads;
    /* On a shared machine, seconds can pass before all the cores are undisturbed at once. */
    race contest = start_race(b, &alone, NULL, 10 * b->rounds);
    race_enter(&contest, b->ours, &together);
    bool right = run_and_check(&contest, b, wall_clock, r->name);
    if (right) {
        double one = race_best(&contest, &contest.runners[0]);
        double many = race_best(&contest, &contest.runners[1]);
        report_begin(&b->report, r->name);
        report_value(&b->report, "ns", "ns per character, best", many);
        report_value(&b->report, "one_thread_ns", NULL, one);
        report_value(&b->report, "threads", "threads", threads);
        report_value(&b->report, "speedup", "times as fast as one", one / many);
        report_end(&b->report);
    }
    race_finish(&contest);
    workload_destroy(&alone);
    return right;
}

static bool two_threads(bench *b, const row *r) {
    return measure_scaling(b, r, 2);
}

static bool all_threads(bench *b, const row *r) {
    return measure_scaling(b, r, most_workers());
}

/* The peer, if it can say how much memory it uses. */
static const contender *accountable_peer(const bench *b) {
    return b->peer && b->peer->allocated ? b->peer : NULL;
}

typedef struct clip_costs {
    double bytes, slerp_error, nlerp_error;
} clip_costs;

static clip_costs cost_of_clips(const contender *who, const workload *w) {
    void *job = who ? who->start(w, 0) : NULL;
    if (!job) return (clip_costs){NAN, NAN, NAN};
    double millimetres[2];
    who->seek(job);
    for (rotation_rule rule = SLERP; rule <= NLERP; rule++) {
        who->run(job, 0, w->desc.items);
        yardstick against = {w->set->source, rule, NLERP, ERROR_PROBE, false};
        millimetres[rule] = 1000 * worst_error(who, job, w, against);
    }
    clip_costs costs = {(double)who->clip_bytes(job), millimetres[SLERP], millimetres[NLERP]};
    who->finish(job);
    return costs;
}

static bool size_and_error(bench *b, const row *r) {
    workload w = workload_create(r->desc, b->subject, b->isa);
    clip_costs ours = cost_of_clips(b->ours, &w), theirs = cost_of_clips(accountable_peer(b), &w);
    report_begin(&b->report, r->name);
    report_figure(&b->report, (figure){"bytes", "bytes", ours.bytes, theirs.bytes, NAN});
    report_figure(&b->report, (figure){"slerp_error_mm", "worst mm from slerp", ours.slerp_error,
                                       theirs.slerp_error, NAN});
    report_figure(&b->report, (figure){"nlerp_error_mm", "worst mm from nlerp", ours.nlerp_error,
                                       theirs.nlerp_error, NAN});
    report_end(&b->report);
    workload_destroy(&w);
    return true;
}

/* What the library allocates to set up a crowd and play a frame of it. */
static double bytes_for_crowd(const bench *b, const contender *who, workload_desc desc) {
    workload w = workload_create(desc, b->subject, b->isa);
    uint64_t before = who->allocated().bytes;
    void *job = who->start(&w, 0);
    who->seek(job);
    who->run(job, 0, desc.items);
    uint64_t bytes = who->allocated().bytes - before;
    who->finish(job);
    workload_destroy(&w);
    return (double)bytes;
}

/* Comparing two crowds leaves out the clips and the scratch memory, which all characters share. */
static double state_per_character(const bench *b, const contender *who, workload_desc desc) {
    if (!who) return NAN;
    workload_desc doubled = desc;
    doubled.items = doubled.outputs = 2 * desc.items;
    return (bytes_for_crowd(b, who, doubled) - bytes_for_crowd(b, who, desc)) / desc.items;
}

static bool memory_use(bench *b, const row *r) {
    const contender *peer = accountable_peer(b);
    workload w = workload_create(r->desc, b->subject, b->isa);
    race contest = start_race(b, &w, peer, b->rounds);
    bool right = run_and_check(&contest, b, thread_clock, r->name);
    figure allocations = {"allocations", "allocations in steady frames",
                          (double)contest.runners[0].allocations,
                          peer ? (double)contest.runners[1].allocations : NAN, NAN};
    race_finish(&contest);
    workload_destroy(&w);
    if (!right) return false;

    figure state = {"state_bytes", "state bytes per character",
                    state_per_character(b, b->ours, r->desc), state_per_character(b, peer, r->desc),
                    NAN};
    report_begin(&b->report, r->name);
    report_figure(&b->report, state);
    report_figure(&b->report, allocations);
    report_end(&b->report);
    return true;
}

const row scaling_row = {"scaling", game_threads, {GAME, 100000, 100000, 0, DENSE, STEPPED, 1}};

/* clang-format off */
const row rows[] = {
    /*                                       kind      items  outputs inputs set  playback copies */
    {"sample-forward-loco",  median_speed,   {SAMPLE,   1000,  1,     1, LOCO,  FORWARD, 1}},
    {"sample-forward-dense", median_speed,   {SAMPLE,   1000,  1,     1, DENSE, FORWARD, 1}},
    {"sample-random-loco",   median_speed,   {SAMPLE,   1000,  1,     1, LOCO,  RANDOM,  1}},
    {"sample-random-dense",  median_speed,   {SAMPLE,   1000,  1,     1, DENSE, RANDOM,  1}},
    {"blend2",               median_speed,   {BLEND,    1000,  1,     2, LOCO,  FORWARD, 1}},
    {"blend4",               median_speed,   {BLEND,    1000,  1,     4, LOCO,  FORWARD, 1}},
    {"local-to-model-lone",  median_speed,   {TO_MODEL, 1000,  1,     1, LOCO,  FORWARD, 1}},
    {"local-to-model-batch", median_speed,   {TO_MODEL, 1000,  8,     1, LOCO,  FORWARD, 1}},
    {"skin",                 median_speed,   {SKIN,     20,    1,     0, LOCO,  FORWARD, 1}},
    {"skin-split",           median_speed,   {SKIN,     20,    1,     0, LOCO,  PREPARED, 1}},
    {"two-bone-ik",          median_speed,   {LIMBS,    256,   256,   0, LOCO,  PREPARED, 1}},
    {"two-bone-ik-local",    median_speed,   {LIMBS,    256,   256,   0, LOCO,  RANDOM,  1}},
    {"crowd-dense-16",       best_speed,     {CROWD,    16,    16,    3, DENSE, FORWARD, 1}},
    {"crowd-loco-1000",      median_speed,   {CROWD,    1000,  1000,  3, LOCO,  FORWARD, 1}},
    {"crowd-dense-1000",     median_speed,   {CROWD,    1000,  1000,  3, DENSE, FORWARD, 1}},
    {"crowd-loco-10000",     median_speed,   {CROWD,    10000, 10000, 3, LOCO,  FORWARD, 1}},
    {"crowd-dense-10000",    median_speed,   {CROWD,    10000, 10000, 3, DENSE, FORWARD, 1}},
    {"crowd-many-10000",     median_speed,   {CROWD,    10000, 10000, 3, DENSE, FORWARD, 100}},
    {"crowd-compact-10000",  median_speed,   {CROWD,    10000, 10000, 3, COMPACT_DENSE, FORWARD, 1}},
    {"graph-dense-10000",    median_speed,   {CROWD,    10000, 10000, 3, DENSE, STEPPED, 1}},
    {"threads-2",            two_threads,    {CROWD,    10000, 10000, 3, DENSE, FORWARD, 1}},
    {"threads-all",          all_threads,    {CROWD,    10000, 10000, 3, DENSE, FORWARD, 1}},
    {"game-10000",           game_speed,     {GAME,     10000, 10000, 0, DENSE, STEPPED, 1}},
    {"game-feet-10000",      game_feet,      {GAME,     10000, 10000, 0, DENSE, UNEVEN,  1}},
    {"game-far-10000",       game_speed,     {GAME,     10000, 10000, 0, DENSE, FAR,     1}},
    {"game-logic-10000",     game_logic,     {GAME,     10000, 10000, 0, DENSE, LOGIC,   1}},
    {"game-rollback-10000",  game_logic,     {GAME,     10000, 10000, 0, DENSE, ROLLBACK, 1}},
    {"game-serial",          game_serial,    {GAME,     10000, 10000, 0, DENSE, TASKED,  1}},
    {"game-threads",         game_threads,   {GAME,     10000, 10000, 0, DENSE, STEPPED, 1}},
    {"game-100000",          game_growth,    {GAME,     100000, 100000, 0, DENSE, STEPPED, 1}},
    {"clips-loco",           size_and_error, {SAMPLE,   SET_SIZE * ERROR_TIMES, 1, 1, LOCO,  SWEEP, 1}},
    {"clips-dense",          size_and_error, {SAMPLE,   SET_SIZE * ERROR_TIMES, 1, 1, DENSE, SWEEP, 1}},
    {"clips-compact-loco",   size_and_error, {SAMPLE,   SET_SIZE * ERROR_TIMES, 1, 1, COMPACT_LOCO,  SWEEP, 1}},
    {"clips-compact-dense",  size_and_error, {SAMPLE,   SET_SIZE * ERROR_TIMES, 1, 1, COMPACT_DENSE, SWEEP, 1}},
    {"game-memory",          game_memory,    {GAME,     10000, 10000, 0, DENSE, STEPPED, 1}},
    {"memory",               memory_use,     {CROWD,    256,   256,   3, DENSE, FORWARD, 1}},
    {0}};
/* clang-format on */
