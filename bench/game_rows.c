#include "game_rows.h"

#include "../common/workers.h"
#include "bandwidth.h"
#include "recording.h"
#include "verify.h"

#include <math.h>
#include <stdio.h>

static void report_part(bench *b, const race *contest, part which, const char *key,
                        const char *unit) {
    runner narrowed = race_part(contest, &contest->runners[0], which);
    report_value(&b->report, key, unit, race_median(contest, &narrowed));
}

static void report_frame_parts(bench *b, const race *contest) {
    report_part(b, contest, INPUTS, "inputs_ns", "  setting inputs");
    report_part(b, contest, STEP, "step_ns", "  the world's step");
    report_part(b, contest, RESULTS, "results_ns", "  reading events and motion");
}

static void report_speed(bench *b, const race *contest) {
    const runner *ours = &contest->runners[0], *theirs = ours + 1;
    figure f = {"ns", "ns per character", race_median(contest, ours), NAN, NAN};
    if (contest->runner_count > 1) {
        f.theirs = race_median(contest, theirs);
        f.ratio = race_ratio(contest, theirs, ours);
    }
    report_figure(&b->report, f);
    if (ours->w->desc.playback == ROLLBACK) {
        report_part(b, contest, SAVING, "save_ns", "  saving");
        report_part(b, contest, RESTORING, "restore_ns", "  restoring");
    } else {
        report_frame_parts(b, contest);
    }
}

static void report_load(bench *b, const workload *w) {
    const recording *r = w->recording;
    if (w->desc.playback == FAR) {
        uint32_t far = 0;
        while (far + 1 < r->host.count && !host_is_far(far)) far++;
        const sinew_bone_set *kept = sinew_character_bones(r->host.actors[far].character);
        report_value(&b->report, "far_bones", "bones of a far character",
                     kept ? sinew_bone_set_count(kept) : w->subject->bone_count);
    } else if (w->desc.playback == STEPPED) {
        double turns = (double)r->frame_count * r->host.count;
        report_value(&b->report, "clips", "clips per character", (double)r->clips / turns);
        report_value(&b->report, "events", "events a frame",
                     (double)r->host.events / r->frame_count);
    }
}

static bool race_against(bench *b, const row *r, workload_desc for_peer) {
    workload ours = workload_create(r->desc, b->subject, b->isa), theirs = {0};
    bool shared = for_peer.kind == r->desc.kind && for_peer.playback == r->desc.playback;
    race contest = {.rounds = b->rounds};
    race_enter(&contest, b->ours, &ours);
    if (b->peer && !shared) theirs = workload_create(for_peer, b->subject, b->isa);
    if (b->peer) race_enter(&contest, b->peer, shared ? &ours : &theirs);
    bool right = run_and_check(&contest, b, thread_clock, r->name);
    if (right) {
        report_begin(&b->report, r->name);
        report_speed(b, &contest);
        report_load(b, &ours);
        report_end(&b->report);
    }
    race_finish(&contest);
    workload_destroy(&theirs);
    workload_destroy(&ours);
    return right;
}

bool game_speed(bench *b, const row *r) {
    workload_desc near = r->desc;
    near.playback = STEPPED;
    return race_against(b, r, near);
}

static void report_footing(bench *b, footing f) {
    report_value(&b->report, "sole_error_mm", "mean mm from the ground", 1000 * f.placed / f.feet);
    report_value(&b->report, "unplaced_error_mm", "  without placement",
                 1000 * f.unplaced / f.feet);
    report_value(&b->report, "deepest_mm", "worst mm under the ground", 1000 * f.deepest);
}

bool game_feet(bench *b, const row *r) {
    if (is_skipped(b, r)) return true;
    workload_desc flat = r->desc;
    flat.playback = STEPPED;
    workload with = workload_create(r->desc, b->subject, b->isa);
    workload without = workload_create(flat, b->subject, b->isa);
    race contest = {.rounds = b->rounds};
    race_enter(&contest, b->ours, &with);
    race_enter(&contest, b->ours, &without);
    const runner *placed = &contest.runners[0], *plain = &contest.runners[1];
    bool right = run_and_check(&contest, b, thread_clock, r->name);
    footing feet = footing_of(placed->who, placed->job, &with);
    if (right && feet.feet == 0) {
        note("%s: skipped, as the clips put no foot on the floor at y = 0", r->name);
    } else if (right) {
        report_begin(&b->report, r->name);
        report_value(&b->report, "ns", "ns per character", race_median(&contest, placed));
        report_frame_parts(b, &contest);
        report_value(&b->report, "plain_ns", "ns without placement", race_median(&contest, plain));
        report_value(&b->report, "cost", "  times that", race_ratio(&contest, placed, plain));
        report_footing(b, feet);
        report_end(&b->report);
    }
    race_finish(&contest);
    workload_destroy(&without);
    workload_destroy(&with);
    return right;
}

bool game_logic(bench *b, const row *r) {
    uint32_t count = r->desc.items;
    return race_against(b, r, (workload_desc){CROWD, count, count, SET_SIZE, DENSE, FORWARD, 1});
}

bool game_serial(bench *b, const row *r) {
    workload w = workload_create(r->desc, b->subject, b->isa);
    race contest = {.rounds = b->rounds};
    race_enter(&contest, b->ours, &w);
    bool right = run_and_check(&contest, b, thread_clock, r->name);
    if (right) {
        const runner *whole = &contest.runners[0];
        runner tasks = race_part(&contest, whole, TASKS), step = race_part(&contest, whole, STEP);
        report_begin(&b->report, r->name);
        report_value(&b->report, "serial_percent", "% of the step is serial",
                     100 * (1 - race_ratio(&contest, &tasks, &step)));
        report_value(&b->report, "serial_with_host_percent", "% with the game's own calls",
                     100 * (1 - race_ratio(&contest, &tasks, whole)));
        report_value(&b->report, "ns", "ns per character", race_median(&contest, whole));
        report_frame_parts(b, &contest);
        report_part(b, &contest, TASKS, "tasks_ns", "ns in the step's tasks");
        report_end(&b->report);
    }
    race_finish(&contest);
    workload_destroy(&w);
    return right;
}

static void report_threads(bench *b, const race *contest, const runner *of, const char *prefix) {
    const runner *alone = &contest->runners[0];
    runner step = race_part(contest, of, STEP), step_alone = race_part(contest, alone, STEP);
    char name[64];
    snprintf(name, sizeof name, "%s-%u", prefix, of->w->threads);
    report_begin(&b->report, name);
    report_value(&b->report, "ns", "ns per character, best", race_best(contest, of));
    report_value(&b->report, "step_ns", "  the world's step", race_best(contest, &step));
    report_value(&b->report, "threads", NULL, of->w->threads);
    report_value(&b->report, "speedup", of == alone ? NULL : "times as fast as one",
                 race_best(contest, alone) / race_best(contest, of));
    report_value(&b->report, "step_speedup", of == alone ? NULL : "  the world's step",
                 race_best(contest, &step_alone) / race_best(contest, &step));
    size_t each = b->subject->bone_count * sizeof(sinew_matrix);
    report_value(&b->report, "written_gb_s", "GB/s of matrices",
                 (double)each / race_best(contest, &step));
    report_value(&b->report, "bandwidth_gb_s", "  the machine can write",
                 write_bandwidth(each * of->w->desc.items, of->w->threads));
    report_end(&b->report);
}

bool game_threads(bench *b, const row *r) {
    uint32_t most = most_workers();
    workload w = workload_create(r->desc, b->subject, b->isa), crews[MAX_RUNNERS];
    w.clock = wall_clock;
    race contest = {.rounds = 3 * b->rounds};
    for (uint32_t i = 0, threads = 1; threads < 2 * most; i++, threads *= 2) {
        crews[i] = w;
        crews[i].threads = threads < most ? threads : most;
        race_enter(&contest, b->ours, &crews[i]);
    }
    bool right = run_and_check(&contest, b, wall_clock, r->name);
    for (uint32_t i = 0; right && i < contest.runner_count; i++)
        report_threads(b, &contest, &contest.runners[i], r->name);
    race_finish(&contest);
    workload_destroy(&w);
    return right;
}

/* Of a finished race: the world and all in it, and the graph with its clips. */
static double bytes_per_character(const runner *of) {
    return (double)(of->bytes + of->w->game->bytes) / of->w->desc.items;
}

bool game_growth(bench *b, const row *r) {
    workload_desc tenth = r->desc;
    tenth.items = tenth.outputs = (r->desc.items + 9) / 10;
    workload large = workload_create(r->desc, b->subject, b->isa);
    workload small = workload_create(tenth, b->subject, b->isa);
    race contest = {.rounds = b->rounds};
    race_enter(&contest, b->ours, &large);
    race_enter(&contest, b->ours, &small);
    const runner *many = &contest.runners[0], *few = &contest.runners[1];
    bool right = run_and_check(&contest, b, thread_clock, r->name);
    if (right) {
        report_begin(&b->report, r->name);
        report_value(&b->report, "ns", "ns per character", race_median(&contest, many));
        report_value(&b->report, "tenth_ns", "  in a tenth as many", race_median(&contest, few));
        report_value(&b->report, "time_growth", "  times that", race_ratio(&contest, many, few));
    }
    race_finish(&contest);
    if (right) {
        double bytes = bytes_per_character(many), tenth_bytes = bytes_per_character(few);
        report_value(&b->report, "bytes", "bytes per character", bytes);
        report_value(&b->report, "tenth_bytes", "  in a tenth as many", tenth_bytes);
        report_value(&b->report, "memory_growth", "  times that", bytes / tenth_bytes);
        report_end(&b->report);
    }
    workload_destroy(&small);
    workload_destroy(&large);
    return right;
}

bool game_memory(bench *b, const row *r) {
    workload w = workload_create(r->desc, b->subject, b->isa);
    race contest = {.rounds = b->rounds};
    race_enter(&contest, b->ours, &w);
    bool right = run_and_check(&contest, b, thread_clock, r->name);
    race_finish(&contest);
    if (right) {
        report_begin(&b->report, r->name);
        report_value(&b->report, "bytes", "bytes per character",
                     bytes_per_character(&contest.runners[0]));
        report_value(&b->report, "state_bytes", "  of which the graph's state",
                     (double)sinew_graph_state_size(w.game->graph));
        report_end(&b->report);
    }
    workload_destroy(&w);
    return right;
}
