// ozz's own copy of a workload; see contender.h.
#ifndef BENCH_OZZ_JOB_H
#define BENCH_OZZ_JOB_H

#include "import.h"

class job {
  public:
    virtual ~job() = default;
    virtual void seek() {
    }
    virtual void run(uint32_t first, uint32_t count) = 0;
    virtual void read(uint32_t item, void *out) const = 0;
};

template <typename Job> void run_job(const Job &job) {
    if (!job.Run()) fail("ozz refused a job");
}

// Null if there is no such variant.
job *start_limb_job(const ozz_rig &rig, const workload &w, uint32_t variant);

#endif
