#include "race.h"

#include "verify.h"

#include <math.h>

void race_enter(race *r, const contender *who, const workload *w) {
    for (uint32_t variant = 0;; variant++) {
        void *job = who->start(w, variant);
        if (!job) return;
        if (r->runner_count == MAX_RUNNERS) fail("too many jobs in one race");
        r->runners[r->runner_count++] = (runner){who,
                                                 w,
                                                 job,
                                                 new_array(r->rounds, sizeof(double)),
                                                 new_array(r->rounds, PART_COUNT * sizeof(double)),
                                                 0,
                                                 0};
    }
}

/* Reading the thread's clock is a system call, long enough to show in the smallest workloads. */
static double cost_of_reading(clock_fn now) {
    double least = INFINITY;
    for (int i = 0; i < 100; i++) {
        double start = now();
        least = fmin(least, now() - start);
    }
    return least;
}

static uint64_t allocations_so_far(const contender *who) {
    return who->allocated ? who->allocated().allocations : 0;
}

static void take_turn(runner *r, uint32_t round, uint32_t rounds, clock_fn now, double clock_cost) {
    uint32_t items = items_done_by(r->who, r->w);
    for (uint32_t frame = 0; frame < ROUND_FRAMES; frame++) {
        workload_seek(r->w, round * ROUND_FRAMES + frame);
        r->who->seek(r->job);
        uint64_t allocations = allocations_so_far(r->who);
        double start = now();
        r->who->run(r->job, 0, items);
        double elapsed = now() - start - clock_cost;
        if (frame < UNTIMED_FRAMES) continue;
        if (r->who->elapsed) elapsed = r->who->elapsed(r->job);
        if (r->w->game && r->who->split) {
            double parts[PART_COUNT];
            r->who->split(r->job, parts);
            elapsed = parts[WHOLE];
            for (size_t i = 0; i < PART_COUNT; i++)
                r->parts[i * rounds + round] += parts[i] / TIMED_FRAMES / items;
        }
        r->times[round] += fmax(elapsed, 1) / TIMED_FRAMES / items;
        r->allocations += allocations_so_far(r->who) - allocations;
    }
}

bool race_run(race *r, clock_fn now, const char *row) {
    double clock_cost = cost_of_reading(now);
    for (uint32_t round = 0; round < r->rounds; round++)
        for (uint32_t i = 0; i < r->runner_count; i++)
            take_turn(&r->runners[i], round, r->rounds, now, clock_cost);

    bool right = true;
    for (const runner *each = r->runners; each < r->runners + r->runner_count; each++)
        right &= output_is_right(each->who, each->job, each->w, row);
    return right;
}

void race_finish(race *r) {
    for (uint32_t i = 0; i < r->runner_count; i++) {
        uint64_t held = counting_allocator_held();
        r->runners[i].who->finish(r->runners[i].job);
        r->runners[i].bytes = held - counting_allocator_held();
        free_array(r->runners[i].times);
        free_array(r->runners[i].parts);
    }
}

runner race_part(const race *r, const runner *of, part which) {
    runner narrowed = *of;
    narrowed.times = of->parts + (size_t)which * r->rounds;
    return narrowed;
}

static double median_quotient(const double *dividends, const double *divisors, uint32_t count) {
    double *values = new_array(count, sizeof *values);
    for (uint32_t i = 0; i < count; i++) values[i] = dividends[i] / (divisors ? divisors[i] : 1);
    sort_numbers(values, count);
    double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    free_array(values);
    return median;
}

double race_median(const race *r, const runner *of) {
    return median_quotient(of->times, NULL, r->rounds);
}

double race_best(const race *r, const runner *of) {
    double best = INFINITY;
    for (uint32_t i = 0; i < r->rounds; i++) best = fmin(best, of->times[i]);
    return best;
}

double race_ratio(const race *r, const runner *slow, const runner *fast) {
    return median_quotient(slow->times, fast->times, r->rounds);
}
