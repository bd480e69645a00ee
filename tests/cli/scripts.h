/* Runs g.json, a graph for arm.gltf, under the script s.json. `graph` is as write_graph takes it,
 * and `entries` are those of the script's "do". */
#ifndef SINEW_TESTS_CLI_SCRIPTS_H
#define SINEW_TESTS_CLI_SCRIPTS_H

#include "harness.h"

void write_script(double dt, int frames, const char *entries);

/* With exact clips. Its frames become "samples". */
void play_script(const char *graph, double dt, int frames, const char *entries);

/* In a script of one frame. */
void refuse_script(const char *graph, const char *entries, const char *message);

/* The value at that path of the latest JSON, with no spaces and with ' for ". */
void expect_json(const char *path, const char *want);

#endif
