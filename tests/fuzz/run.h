/* What `sinew run` does with a script, in this process. */
#ifndef SINEW_TESTS_FUZZ_RUN_H
#define SINEW_TESTS_FUZZ_RUN_H

#include "fuzz.h"

/* Opens the timeline's stage, and gives the graph that the scripts run on. */
const sinew_graph *fuzz_begin_running(void);

/* Runs its first frames and prints them to nowhere. False if it was refused. */
bool fuzz_run_script(const uint8_t *bytes, size_t size);

#endif
