#include "game_rows.h"

#include "recording.h"

#include <math.h>

static void report_part(bench *b, const race *contest, part which, const char *key,
                        const char *unit) {
    runner narrowed = race_part(contest, &contest->runners[0], which);
    report_value(&b->report, key, unit, race_median(contest, &narrowed));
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
        return;
    }
    report_part(b, contest, INPUTS, "inputs_ns", "  setting inputs");
    report_part(b, contest, STEP, "step_ns", "  the world's step");
    report_part(b, contest, RESULTS, "results_ns", "  reading events and motion");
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

bool game_logic(bench *b, const row *r) {
    uint32_t count = r->desc.items;
    return race_against(b, r, (workload_desc){CROWD, count, count, SET_SIZE, DENSE, FORWARD, 1});
}
