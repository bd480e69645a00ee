/* What the fuzzers share. Each defines fuzz_begin and fuzz_one, and is listed in CMakeLists.txt. */
#ifndef SINEW_TESTS_FUZZ_H
#define SINEW_TESTS_FUZZ_H

#include <sinew/io.h>

/* Makes what every run needs, and gives each seed to fuzz_seed. It may use tests/io/fixture.h. */
void fuzz_begin(void);

/* Reads the bytes and plays what they hold. False if they were refused. */
bool fuzz_one(const uint8_t *bytes, size_t size);

/* A seed must be accepted, or the fuzzer would spend its time on the first check. */
void fuzz_seed(const void *bytes, size_t size);

#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_stop(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_stop(const char *what, const char *file, int line);

/* True for SINEW_OK. A failure must come with its code and a message. */
bool fuzz_accepted(sinew_result result, const sinew_error *error);

/* In a folder that goes when the fuzzer ends. Each path lasts until the next call. */
const char *fuzz_path(const char *name);
const char *fuzz_file(const char *name, const uint8_t *bytes, size_t size);

/* The mannequin of the examples, made once. */
const sinew_model *fuzz_mannequin(void);

/* Steps and skins a character with each of the first clips. */
void fuzz_play_model(const sinew_model *model);

/* Steps a character while its parameters change and its montages play. */
void fuzz_play_graph(const sinew_graph *graph);

/* Loads a model's file, plays it, and checks that its pack opens. */
bool fuzz_model_file(const uint8_t *bytes, size_t size);

#endif
