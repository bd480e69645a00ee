/* Runs a tour of calls with plenty of memory, and then with every allocation of every call refused
 * in turn. Each refusal must be an error that changes nothing, so both runs must end alike. */
#ifndef SINEW_TESTS_MEMORY_ATTEMPT_H
#define SINEW_TESTS_MEMORY_ATTEMPT_H

#include "digest.h"
#include "rigs.h"

#define ERROR (&last_error)

extern const sinew_allocator scarce;

/* While this is set, `scarce` refuses everything. */
extern bool starved;
extern size_t bytes_held;

/* A tour absorbs its results into this. */
extern uint64_t outcome;

/* Optional: a hash of all that a call which fails must leave as it was. */
extern uint64_t (*observe)(void);

/* Makes the call until it has memory enough. */
#define ATTEMPT(call) \
    for (attempt_begin(); attempt_again(call, NULL, __FILE__, __LINE__);) continue
/* The same for one that gives an object in `out`, which a failure must clear. */
#define MAKE(out, call) \
    for (attempt_begin(); attempt_again(call, &(out), __FILE__, __LINE__);) continue

void attempt_begin(void);
bool attempt_again(sinew_result result, const void *out, const char *file, int line);

/* The tour must free all that it makes. */
void run_with_scarce_memory(void (*tour)(void));

#endif
