/* Puts the puppet on the graph harness's stage. Its bones have random axes, so nothing passes by
 * luck of a convention. It gains a socket "grip" at the right hand, and two clips of 1 s:
 *
 *     stroll    moves the root 1 along X and 2 along Z, turning it 60 degrees to the left
 *     sweep     moves the whole right arm 3 m along X, from 0.6 to the right of its place */
#ifndef SINEW_TESTS_STUDIO_H
#define SINEW_TESTS_STUDIO_H

#include "puppet.h"
#include "timeline.h"

#define STUDIO_TEST(test) cmocka_unit_test_setup_teardown(test, studio_open, studio_close)
#define BONE(index) ((sinew_skeleton_bone){index})
#define DEGREES (SINEW_PI / 180)

/* The graphs that are loaded next are for this, which a test may replace with its own. */
extern const sinew_model *studio_model;

int studio_open(void **state);
int studio_close(void **state);

const sinew_mesh *studio_mesh(void);
sinew_result try_in_studio(const char *text, sinew_graph **out);
FORMAT(1) sinew_graph *studio_graph(const char *format, ...);
#define enter(...) (hero = character_of(studio_graph(__VA_ARGS__)))
void set_vector(const char *param, float x, float y, float z);
void place_hero(float x, float y, float z, double degrees);

/* By matrices, which are exact under any scale. */
sinew_matrix matrix_of(const sinew_pose *pose, int bone);
sinew_vec3 place_in(const sinew_pose *pose, int bone);

sinew_vec3 minus(sinew_vec3 a, sinew_vec3 b);
sinew_vec3 plus(sinew_vec3 a, sinew_vec3 b, double times);
double dot(sinew_vec3 a, sinew_vec3 b);
double apart(sinew_vec3 a, sinew_vec3 b);
double degrees_between(sinew_vec3 a, sinew_vec3 b);

/* Where a direction of the reference pose points, once a bone has this matrix. */
sinew_vec3 carried_by(const sinew_mesh *mesh, int bone, sinew_matrix now, sinew_vec3 direction);

#define expect_at(got, want, tolerance) expect_near(apart(got, want), 0, tolerance)

#endif
