/* Runs the built command in a folder of generated files. */
#ifndef SINEW_TESTS_CLI_HARNESS_H
#define SINEW_TESTS_CLI_HARNESS_H

#include "check.h"

#include <jansson.h>

/* cmocka group set-up and tear-down: a fresh working folder that holds these.
 *
 * arm.gltf: a red quad, 0.5 wide and 1 tall, on node 0. Its bottom follows Root (node 1, at the
 * origin), and its top follows Tip (node 2, at y = 1). The vertices are top left, bottom left,
 * bottom right, top right; a morph moves the first by 0.5 along Z. Clips, all linear:
 *   Slide  1 s  Root from x = 0 to 2          Lift   2 s  Tip from y = 1 to 3
 *   Turn   1 s  Root by 90 degrees about Z    Smile  1 s  the morph from 0 to 1
 *
 * take.bvh: Root, Tip and Tail, each 100 above the last. Over 2 s Root goes from z = 0 to 400. */
int enter_workspace(void **state);
int leave_workspace(void **state);

/* arm.gltf under another path, with Tip's name given as the inside of a JSON string. */
void write_arm(const char *path, const char *tip_name);
void write_take(const char *path);

void write_file(const char *path, const void *bytes, size_t size);
/* In the text, ' stands for ". */
void write_json(const char *path, const char *text);
/* A graph file for arm.gltf; `rest` is what follows "sinew" and "model", in the same form. */
void write_graph(const char *path, const char *rest);
/* Zero-terminated, for the caller to free. `size` may be NULL. */
char *read_file(const char *path, size_t *size);
bool file_exists(const char *path);

/* $SINEW_COMMAND may name another platform's build, in its emulator. This skips a test that
 * holds for this one alone. */
void needs_native_command(void);

/* What the latest run printed. */
extern char *out, *err;

/* `words` are split at spaces; no shell is involved. Gives the exit status. */
int run_into(const char *output_path, const char *words);
/* Fails the test on any other exit status. */
void run(int status, const char *words);
/* Expects that status, nothing on standard output, and `text` on standard error. */
void refused(int status, const char *words, const char *text);

/* Expects success and strict JSON, which lives until the next run. */
json_t *run_json(const char *words);
/* The same for a line a frame, which become "samples", and for any exit status. */
void run_lines(int status, const char *words);

/* run_into and run_lines in two halves, for a command that the test talks to meanwhile. The first
 * gives its process id. */
int start_into(const char *output_path, const char *words);
/* Calls `prepare` in the new process first, as to set its limits. */
int start_after(void (*prepare)(void), const char *words);
int finish(int child);
void finish_lines(int status, int child);

/* Follows a path such as "samples.0.time" through the latest JSON, and fails if it leads nowhere.
 */
json_t *at(const char *path);
double number_at(const char *path);
const char *text_at(const char *path);

/* The model matrix of the joint with that name, in a sample of `sinew pose`. */
sinew_matrix joint_matrix(size_t sample, const char *name);
sinew_vec3 joint_position(size_t sample, const char *name);

void expect_text(const char *whole, const char *part);

#endif
